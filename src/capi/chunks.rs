//! Sentences with chunks.

use std::ffi::CString;
use std::ptr::null;

use libc::c_char;
use once_cell::sync::OnceCell;

use super::error::{tw_error, tw_status};
use super::guard::{array, c_string, create, free, offer, options_of, shared};
use super::options::tw_options;
use super::treebank::tw_treebank;
use crate::base::error::Result;
use crate::syntax::chunks::Chunks;
use crate::syntax::tasks::Task;
use crate::syntax::treebank::Treebank;

/// One sentence as a table with a row for each word and chunk tags in the last column, and the chunks that those mark.
///
/// Yours to free with tw_chunks_free. It never changes, so threads may share it.
pub struct tw_chunks {
    sentence: Chunks,
    chunks: OnceCell<Vec<(usize, usize, CString)>>,
    text: OnceCell<CString>,
    json: OnceCell<CString>,
}

impl tw_chunks {
    pub(super) fn new(sentence: Chunks) -> Self {
        Self { sentence, chunks: OnceCell::new(), text: OnceCell::new(), json: OnceCell::new() }
    }

    fn chunks(&self) -> &[(usize, usize, CString)] {
        self.chunks.get_or_init(|| {
            self.sentence.chunks().iter().map(|own| (own.start, own.end, c_string(own.label))).collect()
        })
    }
}

/// A copy of one sentence of a treebank. A tree gives what the option "task" names.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_treebank_get_chunks(
    treebank: *const tw_treebank,
    index: usize,
    options: *const tw_options,
    chunks: *mut *mut tw_chunks,
    error: *mut *mut tw_error,
) -> tw_status {
    unsafe {
        create(chunks, error, || {
            Ok(tw_chunks::new(
                shared(treebank)?.0.entry(index)?.to_chunks(Task::new(&options_of(options)))?.into_owned(),
            ))
        })
    }
}

/// Combines the last columns of `count` systems' outputs by the option "voting". `held_out` is NULL, or has each
/// system's guesses for other sentences, after a column of gold tags. Every way of voting but the majority needs it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_treebank_combine(
    systems: *const *const tw_treebank,
    held_out: *const *const tw_treebank,
    count: usize,
    options: *const tw_options,
    combined: *mut *mut tw_treebank,
    error: *mut *mut tw_error,
) -> tw_status {
    unsafe {
        create(combined, error, || {
            let all = |start, count| {
                array(start, count)?
                    .iter()
                    .map(|&own: &*const tw_treebank| Ok(&shared(own)?.0))
                    .collect::<Result<Vec<_>>>()
            };
            let (systems, held_out) =
                (all(systems, count)?, all(held_out, if held_out.is_null() { 0 } else { count })?);
            Treebank::combine(&systems, &held_out, &options_of(options)).map(tw_treebank)
        })
    }
}

/// The number of words.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_chunks_word_count(chunks: *const tw_chunks) -> usize {
    unsafe { chunks.as_ref() }.map_or(0, |own| own.sentence.len())
}

/// The number of columns.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_chunks_column_count(chunks: *const tw_chunks) -> usize {
    unsafe { chunks.as_ref() }.map_or(0, |own| own.sentence.width())
}

/// One column of a word, both counted from 0; NULL if there is none. `length`, unless NULL, receives its bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_chunks_column(
    chunks: *const tw_chunks,
    word: usize,
    column: usize,
    length: *mut usize,
) -> *const c_char {
    let field = unsafe { chunks.as_ref() }.and_then(|own| own.sentence.field(word, column));
    unsafe { offer(length, field.map_or(0, str::len)) };
    field.map_or(null(), |field| field.as_ptr().cast())
}

/// The number of chunks.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_chunks_count(chunks: *const tw_chunks) -> usize {
    unsafe { chunks.as_ref() }.map_or(0, |own| own.chunks().len())
}

/// The label of a chunk; NULL if there is none. `start` and `end`, unless NULL, receive its first word and the one
/// after its last. Chunks come from left to right, each before any inside it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_chunks_get(
    chunks: *const tw_chunks,
    index: usize,
    start: *mut usize,
    end: *mut usize,
) -> *const c_char {
    let Some(chunk) = unsafe { chunks.as_ref() }.and_then(|own| own.chunks().get(index)) else { return null() };
    unsafe {
        offer(start, chunk.0);
        offer(end, chunk.1);
    }
    chunk.2.as_ptr()
}

/// The sentence as columns, with the blank line that ends it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_chunks_text(chunks: *const tw_chunks) -> *const c_char {
    unsafe { chunks.as_ref() }.map_or(null(), |own| own.text.get_or_init(|| c_string(&own.sentence)).as_ptr())
}

/// The sentence as `treewright chunk tag --json` writes it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_chunks_json(chunks: *const tw_chunks) -> *const c_char {
    unsafe { chunks.as_ref() }.map_or(null(), |own| own.json.get_or_init(|| c_string(own.sentence.to_json())).as_ptr())
}

/// Frees a sentence.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_chunks_free(chunks: *mut tw_chunks) {
    unsafe { free(chunks) }
}
