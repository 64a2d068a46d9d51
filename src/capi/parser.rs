//! Parsers.

use libc::{c_char, c_void};

use super::analysis::tw_analysis;
use super::buffer::tw_buffer;
use super::error::{tw_error, tw_status};
use super::grammar::tw_grammar;
use super::guard::{self, array, create, create_each, each, exclusive, free, guard, options_of, put, shared};
use super::options::tw_options;
use super::sentence::tw_sentence;
use super::stream::{to_file, to_memory};
use super::tree::tw_tree;
use crate::base::error::{Error, Result};
use crate::parse::parser::Parser;

/// One thread's working memory for parsing with a grammar, which it keeps alive.
///
/// Yours to free with tw_parser_free. One thread at a time may use it, and not from its own progress callback.
pub struct tw_parser(Parser);

/// A parser with a copy of the options.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_parser_new(
    grammar: *const tw_grammar,
    options: *const tw_options,
    parser: *mut *mut tw_parser,
    error: *mut *mut tw_error,
) -> tw_status {
    unsafe { create(parser, error, || Parser::new(shared(grammar)?.0.clone(), &options_of(options)).map(tw_parser)) }
}

/// The best tree for one sentence, in the form that the option "input" names: by default raw text for
/// the built-in model, and otherwise tokens between spaces. Every sentence within the limits gets a tree,
/// except that one outside the language of a written grammar gets "(())": see tw_tree_reason.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_parser_parse(
    parser: *mut tw_parser,
    sentence: *const c_char,
    length: usize,
    tree: *mut *mut tw_tree,
    error: *mut *mut tw_error,
) -> tw_status {
    unsafe { create(tree, error, || best_tree(&mut exclusive(parser)?.0, guard::text(sentence, length)?)) }
}

fn best_tree(parser: &mut Parser, text: &str) -> Result<tw_tree> {
    let sentence = parser.read(text)?;
    let mut parse = parser.parse(&sentence)?;
    Ok(tw_tree::of_parse(parse.candidates.swap_remove(0), &parse, &sentence))
}

/// Parses `count` sentences on the threads that the option "threads" gives, and fills `trees` in the
/// same order. Each tree is yours. A sentence that is refused fails the call, and the error's line is
/// its number, from 1; tw_parser_analyse_batch goes on past such sentences.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_parser_parse_batch(
    parser: *mut tw_parser,
    sentences: *const *const c_char,
    lengths: *const usize,
    count: usize,
    trees: *mut *mut tw_tree,
    error: *mut *mut tw_error,
) -> tw_status {
    let numbered = |index: usize| move |error| Error { line: Some(index + 1), ..error };
    unsafe {
        create_each(trees, count, error, || {
            let texts = array(sentences, count)?.iter().zip(array(lengths, count)?).enumerate();
            let texts = texts
                .map(|(index, (&text, &length))| guard::text(text, length).map_err(numbered(index)))
                .collect::<Result<Vec<_>>>()?;
            let parser = &mut exclusive(parser)?.0;
            let trees = parser.map(&texts, &parser.options.clone(), |parser, text| best_tree(parser, text))?;
            trees.into_iter().enumerate().map(|(index, tree)| tree.map_err(numbered(index))).collect()
        })
    }
}

/// Reads a sentence as tw_parser_parse does, so that you can add tags and constraints to it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_parser_read(
    parser: *const tw_parser,
    text: *const c_char,
    length: usize,
    sentence: *mut *mut tw_sentence,
    error: *mut *mut tw_error,
) -> tw_status {
    unsafe { create(sentence, error, || shared(parser)?.0.read(guard::text(text, length)?).map(tw_sentence)) }
}

/// Parses a sentence under its tags and constraints. The analysis holds as many trees as the option
/// "kbest" asks for, where there are so many, and span posteriors under the option "posteriors".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_parser_analyse(
    parser: *mut tw_parser,
    sentence: *const tw_sentence,
    analysis: *mut *mut tw_analysis,
    error: *mut *mut tw_error,
) -> tw_status {
    unsafe {
        create(analysis, error, || {
            let sentence = &shared(sentence)?.0;
            Ok(tw_analysis::new(Ok(exclusive(parser)?.0.parse(sentence)?), sentence))
        })
    }
}

/// Analyses `count` sentences on the threads that the option "threads" gives, and fills `analyses`
/// in the same order. Each analysis is yours. A sentence that is refused does not fail the call: see
/// tw_analysis_error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_parser_analyse_batch(
    parser: *mut tw_parser,
    sentences: *const *const tw_sentence,
    count: usize,
    analyses: *mut *mut tw_analysis,
    error: *mut *mut tw_error,
) -> tw_status {
    unsafe {
        create_each(analyses, count, error, || {
            let sentences = each(sentences, count, |sentence| &sentence.0)?;
            let parses = exclusive(parser)?.0.parse_batch(&sentences)?;
            Ok(parses.into_iter().zip(sentences).map(|(parse, sentence)| tw_analysis::new(parse, sentence)).collect())
        })
    }
}

/// Does what `treewright parse` does, from one file to another, in constant memory. A sentence that
/// cannot be read or passes a limit gets "(())", and `refused` receives how many did. If `refused` is
/// NULL, such a sentence fails the call instead.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_parser_parse_file(
    parser: *mut tw_parser,
    input: *const c_char,
    output: *const c_char,
    refused: *mut usize,
    error: *mut *mut tw_error,
) -> tw_status {
    unsafe {
        to_file((input, output), refused, error, |source, out, notify| {
            exclusive(parser)?.0.parse_stream(source, out, notify)
        })
    }
}

/// The same, from the bytes of a file to memory.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_parser_parse_memory(
    parser: *mut tw_parser,
    bytes: *const c_void,
    length: usize,
    output: *mut *mut tw_buffer,
    refused: *mut usize,
    error: *mut *mut tw_error,
) -> tw_status {
    unsafe {
        to_memory((bytes, length, output), refused, error, |source, out, notify| {
            exclusive(parser)?.0.parse_stream(source, out, notify)
        })
    }
}

/// The natural log of P(tree, words) for any tree: minus infinity if the grammar lacks one of its
/// rules, and NaN if the grammar defines no probability for it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_parser_log_probability(
    parser: *mut tw_parser,
    tree: *const tw_tree,
    log_probability: *mut f64,
    error: *mut *mut tw_error,
) -> tw_status {
    unsafe {
        guard(error, || {
            put(
                log_probability,
                exclusive(parser)?.0.log_probability(&shared(tree)?.candidate.tree).unwrap_or(f64::NAN),
            )
        })
    }
}

/// Frees a parser. Its trees and analyses stay valid.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_parser_free(parser: *mut tw_parser) {
    unsafe { free(parser) }
}
