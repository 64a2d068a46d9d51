//! Plain sentences.

use libc::{c_char, c_void};

use super::buffer::tw_buffer;
use super::error::{tw_error, tw_status};
use super::guard::{create, file, free, memory, options_of, shared};
use super::options::tw_options;
use crate::syntax::corpus::Corpus;

/// Plain sentences to learn from or to test on.
///
/// Yours to free with tw_corpus_free. It never changes, so threads may share it.
pub struct tw_corpus(pub(super) Corpus);

/// Reads sentences in the form that the option "input" names, by default tokens between spaces, and skips
/// blank lines. If the option "terminals" is "tags", it keeps their tags in place of their words.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_corpus_load(
    path: *const c_char,
    options: *const tw_options,
    corpus: *mut *mut tw_corpus,
    error: *mut *mut tw_error,
) -> tw_status {
    unsafe { create(corpus, error, || Corpus::load(file(path)?, &options_of(options)).map(tw_corpus)) }
}

/// The same, from the bytes of a file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_corpus_load_memory(
    bytes: *const c_void,
    length: usize,
    options: *const tw_options,
    corpus: *mut *mut tw_corpus,
    error: *mut *mut tw_error,
) -> tw_status {
    unsafe { create(corpus, error, || Corpus::load(memory(bytes, length)?, &options_of(options)).map(tw_corpus)) }
}

/// The number of sentences.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_corpus_size(corpus: *const tw_corpus) -> usize {
    unsafe { corpus.as_ref() }.map_or(0, |corpus| corpus.0.len())
}

/// How many invalid sentences were passed over under the option "skip-invalid".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_corpus_skipped(corpus: *const tw_corpus) -> usize {
    unsafe { corpus.as_ref() }.map_or(0, |corpus| corpus.0.skipped())
}

/// Learns word classes, and gives the text of the file that the option "word-classes" reads. It reports progress, and
/// can be cancelled.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_corpus_learn_classes(
    corpus: *const tw_corpus,
    options: *const tw_options,
    text: *mut *mut tw_buffer,
    error: *mut *mut tw_error,
) -> tw_status {
    unsafe { create(text, error, || shared(corpus)?.0.word_classes(&options_of(options)).map(tw_buffer::new)) }
}

/// Frees a corpus.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_corpus_free(corpus: *mut tw_corpus) {
    unsafe { free(corpus) }
}
