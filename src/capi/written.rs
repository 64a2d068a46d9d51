//! Making and using written grammars.

use super::buffer::tw_buffer;
use super::corpus::tw_corpus;
use super::error::{tw_error, tw_status};
use super::grammar::{handle, tw_grammar};
use super::guard::{create, options_of, shared};
use super::options::tw_options;
use super::rules::tw_rules;
use super::treebank::tw_treebank;
use crate::grammar::model::Grammar;

/// A written grammar of these rules. Each nonterminal's probabilities must sum to one, unless the option
/// "normalise" is set.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_grammar_from_rules(
    rules: *const tw_rules,
    options: *const tw_options,
    grammar: *mut *mut tw_grammar,
    error: *mut *mut tw_error,
) -> tw_status {
    unsafe {
        create(grammar, error, || Grammar::from_rules(shared(rules)?.0.clone(), &options_of(options)).map(handle))
    }
}

/// The written grammar of a treebank's own rules, with their relative frequencies.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_grammar_extract(
    treebank: *const tw_treebank,
    options: *const tw_options,
    grammar: *mut *mut tw_grammar,
    error: *mut *mut tw_error,
) -> tw_status {
    unsafe { create(grammar, error, || Grammar::extract(&shared(treebank)?.0, &options_of(options)).map(handle)) }
}

/// Learns a written grammar from plain sentences. It reports progress, and can be cancelled.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_grammar_induce(
    corpus: *const tw_corpus,
    options: *const tw_options,
    grammar: *mut *mut tw_grammar,
    error: *mut *mut tw_error,
) -> tw_status {
    unsafe { create(grammar, error, || Grammar::induce(&shared(corpus)?.0, &options_of(options)).map(handle)) }
}

/// A copy of a written grammar, with its probabilities fitted to the sentences that it generates by the
/// inside-outside algorithm. It reports progress, and can be cancelled.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_grammar_reestimate(
    grammar: *const tw_grammar,
    corpus: *const tw_corpus,
    options: *const tw_options,
    fitted: *mut *mut tw_grammar,
    error: *mut *mut tw_error,
) -> tw_status {
    unsafe {
        create(fitted, error, || shared(grammar)?.0.reestimate(&shared(corpus)?.0, &options_of(options)).map(handle))
    }
}

/// A written grammar made smaller and less ambiguous for the domain of some trees. It parses what it lacks with the
/// original. It reports progress, and can be cancelled.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_grammar_specialise(
    grammar: *const tw_grammar,
    treebank: *const tw_treebank,
    options: *const tw_options,
    specialised: *mut *mut tw_grammar,
    error: *mut *mut tw_error,
) -> tw_status {
    unsafe {
        create(specialised, error, || {
            shared(grammar)?.0.specialise(&shared(treebank)?.0, &options_of(options)).map(handle)
        })
    }
}

/// A copy of a written grammar in AND-OR form.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_grammar_and_or(
    grammar: *const tw_grammar,
    converted: *mut *mut tw_grammar,
    error: *mut *mut tw_error,
) -> tw_status {
    unsafe { create(converted, error, || shared(grammar)?.0.and_or().map(handle)) }
}

/// Random sentences of a written grammar, one a line; as many as the option "number" says.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_grammar_sample(
    grammar: *const tw_grammar,
    options: *const tw_options,
    text: *mut *mut tw_buffer,
    error: *mut *mut tw_error,
) -> tw_status {
    unsafe { create(text, error, || tw_buffer::written(|out| shared(grammar)?.0.sample(out, &options_of(options)))) }
}

/// What `treewright judge --json` gives: a written grammar's precision and recall against `target`, and its
/// likelihood of the sentences `held_out`. Either may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_grammar_judge(
    grammar: *const tw_grammar,
    target: *const tw_grammar,
    held_out: *const tw_corpus,
    options: *const tw_options,
    json: *mut *mut tw_buffer,
    error: *mut *mut tw_error,
) -> tw_status {
    unsafe {
        create(json, error, || {
            let (target, held_out) =
                (target.as_ref().map(|target| &*target.0), held_out.as_ref().map(|corpus| &corpus.0));
            Ok(tw_buffer::new(shared(grammar)?.0.judge(target, held_out, &options_of(options))?.to_string()))
        })
    }
}
