//! Grammars.

use std::sync::Arc;

use libc::{c_char, c_void};

use super::buffer::tw_buffer;
use super::error::{tw_error, tw_status};
use super::guard::{self, create, file, free, guard, memory, options_of, path_of, shared};
use super::options::tw_options;
use super::treebank::tw_treebank;
use crate::grammar::model::Grammar;

/// A trained model, or a written grammar.
///
/// Yours to free with tw_grammar_free, even while its parsers live. It never changes, so threads may
/// share it, each with a parser of its own.
pub struct tw_grammar(pub(super) Arc<Grammar>);

pub(super) fn handle(grammar: Grammar) -> tw_grammar {
    tw_grammar(Arc::new(grammar))
}

/// Learns a grammar, also from any dependencies among the trees, which it converts. It reports progress, and can be
/// cancelled. Cancelling during the search of the option "search-states" ends only the search: the call succeeds,
/// with the best numbers of substates so far.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_grammar_train(
    treebank: *const tw_treebank,
    options: *const tw_options,
    grammar: *mut *mut tw_grammar,
    error: *mut *mut tw_error,
) -> tw_status {
    unsafe { tw_grammar_train_with_dev(treebank, std::ptr::null(), options, grammar, error) }
}

/// The same, with `dev`, unless it is NULL, in place of the file that the option "dev" names.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_grammar_train_with_dev(
    treebank: *const tw_treebank,
    dev: *const tw_treebank,
    options: *const tw_options,
    grammar: *mut *mut tw_grammar,
    error: *mut *mut tw_error,
) -> tw_status {
    unsafe {
        create(grammar, error, || {
            Grammar::train(&shared(treebank)?.0, dev.as_ref().map(|dev| &dev.0), &options_of(options)).map(handle)
        })
    }
}

/// Writes a model file or grammar text, whole or not at all.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_grammar_save(
    grammar: *const tw_grammar,
    path: *const c_char,
    error: *mut *mut tw_error,
) -> tw_status {
    unsafe { guard(error, || shared(grammar)?.0.save(path_of(path)?)) }
}

/// The same, to memory.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_grammar_save_memory(
    grammar: *const tw_grammar,
    bytes: *mut *mut tw_buffer,
    error: *mut *mut tw_error,
) -> tw_status {
    unsafe { create(bytes, error, || Ok(tw_buffer::new(shared(grammar)?.0.to_bytes()))) }
}

/// Reads and checks a model file, or grammar text.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_grammar_load(
    path: *const c_char,
    options: *const tw_options,
    grammar: *mut *mut tw_grammar,
    error: *mut *mut tw_error,
) -> tw_status {
    unsafe { create(grammar, error, || Grammar::load(file(path)?, &options_of(options)).map(handle)) }
}

/// The same, from the bytes of a file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_grammar_load_memory(
    bytes: *const c_void,
    length: usize,
    options: *const tw_options,
    grammar: *mut *mut tw_grammar,
    error: *mut *mut tw_error,
) -> tw_status {
    unsafe { create(grammar, error, || Grammar::load(memory(bytes, length)?, &options_of(options)).map(handle)) }
}

/// The model built into the library under `name`. There is one, "english", whose parsers take raw text.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_grammar_builtin(
    name: *const c_char,
    grammar: *mut *mut tw_grammar,
    error: *mut *mut tw_error,
) -> tw_status {
    unsafe { create(grammar, error, || Grammar::builtin(guard::name(name)?).map(tw_grammar)) }
}

/// Its sizes and the options that made it, as `treewright info --json` gives them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_grammar_describe(
    grammar: *const tw_grammar,
    json: *mut *mut tw_buffer,
    error: *mut *mut tw_error,
) -> tw_status {
    unsafe { create(json, error, || Ok(tw_buffer::new(shared(grammar)?.0.describe().to_string()))) }
}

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

/// Frees a grammar. Parsers made from it go on working.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_grammar_free(grammar: *mut tw_grammar) {
    unsafe { free(grammar) }
}
