//! Sentences with chunks.

use std::ffi::CString;
use std::ptr::null;

use libc::c_char;
use once_cell::sync::OnceCell;

use super::guard::{c_string, free, lend, offer};
use crate::syntax::chunks::Chunks;

/// One sentence as a table with a row for each word and chunk tags in the last column, and the chunks that those mark.
///
/// Yours to free with tw_chunks_free. It never changes, so threads may share it.
pub struct tw_chunks {
    sentence: Chunks,
    chunks: OnceCell<Vec<(usize, usize, CString)>>,
    text: OnceCell<CString>,
}

impl tw_chunks {
    pub(super) fn new(sentence: Chunks) -> Self {
        Self { sentence, chunks: OnceCell::new(), text: OnceCell::new() }
    }

    fn chunks(&self) -> &[(usize, usize, CString)] {
        self.chunks.get_or_init(|| {
            self.sentence.chunks().iter().map(|own| (own.start, own.end, c_string(own.label))).collect()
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
    unsafe { lend(chunks.as_ref().and_then(|own| own.sentence.field(word, column)), length) }
}

/// The number of chunks.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_chunks_span_count(chunks: *const tw_chunks) -> usize {
    unsafe { chunks.as_ref() }.map_or(0, |own| own.chunks().len())
}

/// The label of a chunk; NULL if there is none. `start` and `end`, unless NULL, receive its first word and the one
/// after its last. Chunks come from left to right, each before any inside it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_chunks_span(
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

/// Frees a sentence.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_chunks_free(chunks: *mut tw_chunks) {
    unsafe { free(chunks) }
}
