//! Sentences, for callers with a tokeniser, tagger or chunker of their own.

use libc::c_char;

use super::error::{tw_error, tw_status};
use super::guard::{exclusive, free, guard, name, own, text};
use crate::syntax::sentence::{Constraint, Sentence};

/// Words to parse, with any tags and span constraints that you know.
///
/// Yours to free with tw_sentence_free. Threads may share it while none adds to it.
pub struct tw_sentence(pub(super) Sentence);

/// A sentence with no words.
#[unsafe(no_mangle)]
pub extern "C" fn tw_sentence_new() -> *mut tw_sentence {
    own(tw_sentence(Sentence::default()))
}

/// Adds a word at the end. It may hold any characters, spaces too.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_sentence_add_word(
    sentence: *mut tw_sentence,
    word: *const c_char,
    length: usize,
    error: *mut *mut tw_error,
) -> tw_status {
    unsafe { guard(error, || exclusive(sentence)?.0.push(text(word, length)?, None)) }
}

/// The number of words.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_sentence_word_count(sentence: *const tw_sentence) -> usize {
    unsafe { sentence.as_ref() }.map_or(0, |sentence| sentence.0.tokens().len())
}

/// Lets a word have `tag`, with a positive weight such as your tagger's probability. A word with given
/// tags takes no others, so one call fixes its tag and several give alternatives.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_sentence_allow_tag(
    sentence: *mut tw_sentence,
    position: usize,
    tag: *const c_char,
    weight: f64,
    error: *mut *mut tw_error,
) -> tw_status {
    unsafe { guard(error, || exclusive(sentence)?.0.allow_tag(position, name(tag)?, weight)) }
}

/// Requires a phrase over exactly these words, with `label` or, if that is NULL, any label. It fails
/// if no tree could also meet the earlier constraints.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_sentence_require(
    sentence: *mut tw_sentence,
    start: usize,
    end: usize,
    label: *const c_char,
    error: *mut *mut tw_error,
) -> tw_status {
    unsafe { constrain(sentence, start..end, label, true, error) }
}

/// Forbids a phrase over exactly these words, with `label` or, if that is NULL, any label.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_sentence_forbid(
    sentence: *mut tw_sentence,
    start: usize,
    end: usize,
    label: *const c_char,
    error: *mut *mut tw_error,
) -> tw_status {
    unsafe { constrain(sentence, start..end, label, false, error) }
}

unsafe fn constrain(
    sentence: *mut tw_sentence,
    span: std::ops::Range<usize>,
    label: *const c_char,
    required: bool,
    error: *mut *mut tw_error,
) -> tw_status {
    unsafe {
        guard(error, || {
            let label = if label.is_null() { None } else { Some(name(label)?.to_owned()) };
            exclusive(sentence)?.0.constrain(Constraint { span, label, required })
        })
    }
}

/// Frees a sentence.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_sentence_free(sentence: *mut tw_sentence) {
    unsafe { free(sentence) }
}
