//! Chunkers.

use std::ptr::null_mut;

use libc::{c_char, c_void};

use super::buffer::tw_buffer;
use super::chunks::tw_chunks;
use super::error::{tw_error, tw_status};
use super::guard::{self, create, file, free, guard, memory, offer, offer_handle, options_of, path_of, shared};
use super::options::tw_options;
use super::score::{self, tw_score};
use super::stream::{to_file, to_memory};
use super::treebank::tw_treebank;
use crate::chunk::model::Chunker;

/// A trained chunker, or another shallow parser.
///
/// Yours to free with tw_chunker_free. It never changes, so threads may share it.
pub struct tw_chunker(Chunker);

/// Learns from columns or trees what the option "task" names, by the learner that "method" names. It reports
/// progress, and can be cancelled.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_chunker_train(
    treebank: *const tw_treebank,
    options: *const tw_options,
    model: *mut *mut tw_chunker,
    error: *mut *mut tw_error,
) -> tw_status {
    unsafe { create(model, error, || Chunker::train(&shared(treebank)?.0, &options_of(options)).map(tw_chunker)) }
}

/// Trains and tests the learners that the option "members" names, by default all. The figures have names such as
/// "crf/f1". If `test` is NULL, a tenth of `train` is held out. `plot`, unless NULL, receives an SVG document. It
/// reports progress, and can be cancelled.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_chunker_compare(
    train: *const tw_treebank,
    test: *const tw_treebank,
    options: *const tw_options,
    figures: *mut *mut tw_score,
    plot: *mut *mut tw_buffer,
    error: *mut *mut tw_error,
) -> tw_status {
    unsafe {
        offer(plot, null_mut());
        create(figures, error, || {
            let (report, svg) =
                Chunker::compare(&shared(train)?.0, test.as_ref().map(|test| &test.0), &options_of(options))?;
            offer_handle(plot, tw_buffer::new(svg));
            Ok(score::handle(report))
        })
    }
}

/// Writes a model file, whole or not at all.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_chunker_save(
    model: *const tw_chunker,
    path: *const c_char,
    error: *mut *mut tw_error,
) -> tw_status {
    unsafe { guard(error, || shared(model)?.0.save(path_of(path)?)) }
}

/// The same, to memory.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_chunker_save_memory(
    model: *const tw_chunker,
    bytes: *mut *mut tw_buffer,
    error: *mut *mut tw_error,
) -> tw_status {
    unsafe { create(bytes, error, || Ok(tw_buffer::new(shared(model)?.0.to_bytes()))) }
}

/// Reads and checks a model file. No option concerns this yet.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_chunker_load(
    path: *const c_char,
    options: *const tw_options,
    model: *mut *mut tw_chunker,
    error: *mut *mut tw_error,
) -> tw_status {
    let _ = options;
    unsafe { create(model, error, || Chunker::load(file(path)?).map(tw_chunker)) }
}

/// The same, from the bytes of a file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_chunker_load_memory(
    bytes: *const c_void,
    length: usize,
    options: *const tw_options,
    model: *mut *mut tw_chunker,
    error: *mut *mut tw_error,
) -> tw_status {
    let _ = options;
    unsafe { create(model, error, || Chunker::load(memory(bytes, length)?).map(tw_chunker)) }
}

/// Its sizes and how it was made, as `treewright info --json` gives them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_chunker_describe(
    model: *const tw_chunker,
    json: *mut *mut tw_buffer,
    error: *mut *mut tw_error,
) -> tw_status {
    unsafe { create(json, error, || Ok(tw_buffer::new(shared(model)?.0.describe().to_string()))) }
}

/// The rules that it learned, for a person to read. It is an error if its method learns none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_chunker_rules(
    model: *const tw_chunker,
    text: *mut *mut tw_buffer,
    error: *mut *mut tw_error,
) -> tw_status {
    unsafe { create(text, error, || shared(model)?.0.rules().map(tw_buffer::new)) }
}

/// Chunks one sentence: a line of columns for each word, or the form that the option "input" names.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_chunker_tag(
    model: *const tw_chunker,
    sentence: *const c_char,
    length: usize,
    options: *const tw_options,
    chunks: *mut *mut tw_chunks,
    error: *mut *mut tw_error,
) -> tw_status {
    unsafe {
        create(chunks, error, || {
            shared(model)?.0.tag(guard::text(sentence, length)?, &options_of(options)).map(tw_chunks::new)
        })
    }
}

/// Adds its guesses to every sentence of a treebank as a last column, on the threads that the option "threads" gives.
/// It reports progress.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_chunker_tag_treebank(
    model: *const tw_chunker,
    treebank: *const tw_treebank,
    options: *const tw_options,
    tagged: *mut *mut tw_treebank,
    error: *mut *mut tw_error,
) -> tw_status {
    unsafe {
        create(tagged, error, || {
            shared(model)?.0.tag_treebank(&shared(treebank)?.0, &options_of(options)).map(tw_treebank)
        })
    }
}

/// Does what `treewright chunk tag` does, from one file to another, in constant memory. A sentence that cannot be
/// read is written as it came, and `refused` receives how many were. If `refused` is NULL, such a sentence fails the
/// call instead.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_chunker_tag_file(
    model: *const tw_chunker,
    input: *const c_char,
    output: *const c_char,
    options: *const tw_options,
    refused: *mut usize,
    error: *mut *mut tw_error,
) -> tw_status {
    unsafe {
        to_file((input, output), refused, error, |source, out, notify| {
            shared(model)?.0.tag_stream(source, out, &options_of(options), notify)
        })
    }
}

/// The same, from the bytes of a file to memory.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_chunker_tag_memory(
    model: *const tw_chunker,
    bytes: *const c_void,
    length: usize,
    options: *const tw_options,
    output: *mut *mut tw_buffer,
    refused: *mut usize,
    error: *mut *mut tw_error,
) -> tw_status {
    unsafe {
        to_memory((bytes, length, output), refused, error, |source, out, notify| {
            shared(model)?.0.tag_stream(source, out, &options_of(options), notify)
        })
    }
}

/// Frees a chunker. Its sentences stay valid.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_chunker_free(model: *mut tw_chunker) {
    unsafe { free(model) }
}
