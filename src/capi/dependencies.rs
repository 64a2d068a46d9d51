//! Dependency trees.

use std::ffi::CString;
use std::ptr::null;

use libc::c_char;
use once_cell::sync::OnceCell;

use super::guard::{NONE, c_string, free, lend};
use crate::dependency::model::DependencyParse;

/// One sentence with its tags, heads and relations. Its words are counted from 0, but a head is a number as in
/// CoNLL-U: 0 for the root, and 1 for the first word.
///
/// Yours to free with tw_dependencies_free. It never changes, so threads may share it.
pub struct tw_dependencies {
    parse: DependencyParse,
    text: OnceCell<CString>,
}

impl tw_dependencies {
    pub(super) fn new(parse: DependencyParse) -> Self {
        Self { parse, text: OnceCell::new() }
    }
}

/// The number of words. Multiword ranges and empty nodes are not words.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_dependencies_word_count(dependencies: *const tw_dependencies) -> usize {
    unsafe { dependencies.as_ref() }.map_or(0, |own| own.parse.tree.len())
}

/// A word's head; TW_NONE if it has none, or there is no such word.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_dependencies_head(dependencies: *const tw_dependencies, word: usize) -> usize {
    unsafe { dependencies.as_ref() }
        .and_then(|own| *own.parse.tree.heads().get(word)?)
        .map_or(NONE, |head| head as usize)
}

/// One column of a word, both counted from 0; NULL if there is none. Column 1 is FORM, 3 UPOS, 4 XPOS and 7 DEPREL.
/// No NUL follows it; `length` receives its bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_dependencies_column(
    dependencies: *const tw_dependencies,
    word: usize,
    column: usize,
    length: *mut usize,
) -> *const c_char {
    unsafe { lend(dependencies.as_ref().and_then(|own| own.parse.tree.field(word, column)), length) }
}

/// The probability that a word has a head, over all trees, if it was parsed with the option "posteriors";
/// otherwise NaN.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_dependencies_probability(
    dependencies: *const tw_dependencies,
    word: usize,
    head: usize,
) -> f64 {
    unsafe { dependencies.as_ref() }
        .and_then(|own| own.parse.posteriors(word)?.get(head))
        .map_or(f64::NAN, |&probability| probability.into())
}

/// The sentence as CoNLL-U, with the blank line that ends it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_dependencies_conllu(dependencies: *const tw_dependencies) -> *const c_char {
    unsafe { dependencies.as_ref() }.map_or(null(), |own| own.text.get_or_init(|| c_string(&own.parse.tree)).as_ptr())
}

/// Frees a sentence.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_dependencies_free(dependencies: *mut tw_dependencies) {
    unsafe { free(dependencies) }
}
