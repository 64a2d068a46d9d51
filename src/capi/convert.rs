//! Between phrases and dependencies.

use super::buffer::tw_buffer;
use super::error::{tw_error, tw_status};
use super::grammar::tw_grammar;
use super::guard::{create, guard, options_of, put, shared};
use super::options::tw_options;
use super::treebank::tw_treebank;
use crate::base::error::Error;

/// A copy of a treebank in which each sentence that has only dependencies also has a tree and a confidence, given
/// by a trained model. It reports progress, and can be cancelled.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_grammar_convert(
    grammar: *const tw_grammar,
    treebank: *const tw_treebank,
    options: *const tw_options,
    converted: *mut *mut tw_treebank,
    error: *mut *mut tw_error,
) -> tw_status {
    unsafe {
        create(converted, error, || {
            shared(grammar)?.0.convert(&shared(treebank)?.0, &options_of(options)).map(tw_treebank)
        })
    }
}

/// The share of a converted sentence's heads that its tree agrees with, from 0 to 1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_treebank_confidence(
    treebank: *const tw_treebank,
    index: usize,
    confidence: *mut f64,
    error: *mut *mut tw_error,
) -> tw_status {
    let none = || Error::usage("only a converted sentence has a confidence");
    unsafe { guard(error, || put(confidence, shared(treebank)?.0.entry(index)?.confidence.ok_or_else(none)?)) }
}

/// The text of a head table, for the option "heads", learned from the trees and dependencies of the same sentences.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_treebank_learn_heads(
    trees: *const tw_treebank,
    dependencies: *const tw_treebank,
    table: *mut *mut tw_buffer,
    error: *mut *mut tw_error,
) -> tw_status {
    unsafe { create(table, error, || shared(trees)?.0.learn_heads(&shared(dependencies)?.0).map(tw_buffer::new)) }
}
