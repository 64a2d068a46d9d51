//! Phonotactics.

use libc::{c_char, c_int, c_void};

use super::buffer::tw_buffer;
use super::corpus::tw_corpus;
use super::error::{tw_error, tw_status};
use super::guard::{self, create, file, free, guard, memory, offer, options_of, path_of, put, shared};
use super::options::tw_options;
use crate::phonotactics::Phonotactics;

/// What tells possible words from other sequences.
///
/// Yours to free with tw_phonotactics_free. It never changes, so threads may share it.
pub struct tw_phonotactics(Phonotactics);

/// Learns from a corpus that has one word a line, with spaces between its symbols. It reports progress, and can be
/// cancelled.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_phonotactics_train(
    words: *const tw_corpus,
    options: *const tw_options,
    model: *mut *mut tw_phonotactics,
    error: *mut *mut tw_error,
) -> tw_status {
    unsafe {
        create(model, error, || Phonotactics::train(&shared(words)?.0, &options_of(options)).map(tw_phonotactics))
    }
}

/// Writes a model file, whole or not at all.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_phonotactics_save(
    model: *const tw_phonotactics,
    path: *const c_char,
    error: *mut *mut tw_error,
) -> tw_status {
    unsafe { guard(error, || shared(model)?.0.save(path_of(path)?)) }
}

/// The same, to memory.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_phonotactics_save_memory(
    model: *const tw_phonotactics,
    bytes: *mut *mut tw_buffer,
    error: *mut *mut tw_error,
) -> tw_status {
    unsafe { create(bytes, error, || Ok(tw_buffer::new(shared(model)?.0.to_bytes()))) }
}

/// Reads and checks a model file. No option concerns this yet.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_phonotactics_load(
    path: *const c_char,
    options: *const tw_options,
    model: *mut *mut tw_phonotactics,
    error: *mut *mut tw_error,
) -> tw_status {
    let _ = options;
    unsafe { create(model, error, || Phonotactics::load(file(path)?).map(tw_phonotactics)) }
}

/// The same, from the bytes of a file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_phonotactics_load_memory(
    bytes: *const c_void,
    length: usize,
    options: *const tw_options,
    model: *mut *mut tw_phonotactics,
    error: *mut *mut tw_error,
) -> tw_status {
    let _ = options;
    unsafe { create(model, error, || Phonotactics::load(memory(bytes, length)?).map(tw_phonotactics)) }
}

/// Its sizes and how it was made, as `treewright info --json` gives them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_phonotactics_describe(
    model: *const tw_phonotactics,
    json: *mut *mut tw_buffer,
    error: *mut *mut tw_error,
) -> tw_status {
    unsafe { create(json, error, || Ok(tw_buffer::new(shared(model)?.0.describe().to_string()))) }
}

/// Whether a sequence is a possible word. `score`, unless NULL, receives a number that is higher for likelier words.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_phonotactics_judge(
    model: *const tw_phonotactics,
    word: *const c_char,
    length: usize,
    options: *const tw_options,
    accepted: *mut c_int,
    score: *mut f64,
    error: *mut *mut tw_error,
) -> tw_status {
    unsafe {
        guard(error, || {
            let verdict = shared(model)?.0.judge(guard::text(word, length)?, &options_of(options))?;
            offer(score, verdict.score);
            put(accepted, verdict.accepted.into())
        })
    }
}

/// Frees a model.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_phonotactics_free(model: *mut tw_phonotactics) {
    unsafe { free(model) }
}
