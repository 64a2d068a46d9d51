//! Dependency parsers.

use std::ptr::null_mut;

use libc::{c_char, c_void};

use super::buffer::tw_buffer;
use super::dependencies::tw_dependencies;
use super::error::{tw_error, tw_status};
use super::guard::{self, create, file, free, guard, memory, offer, offer_handle, options_of, path_of, shared};
use super::options::tw_options;
use super::stream::{to_file, to_memory};
use super::treebank::tw_treebank;
use crate::dependency::model::DependencyParser;
use crate::syntax::treebank::Treebank;

/// A trained tagger and dependency parser.
///
/// Yours to free with tw_dependency_parser_free. It never changes, so threads may share it.
pub struct tw_dependency_parser(DependencyParser);

/// Hands over the treebank that was made beside a parser, if it is wanted.
unsafe fn with_treebank(
    (parser, treebank): (DependencyParser, Treebank),
    out: *mut *mut tw_treebank,
) -> tw_dependency_parser {
    unsafe { offer_handle(out, tw_treebank(treebank)) };
    tw_dependency_parser(parser)
}

/// Learns from a treebank of dependencies, in which heads may be missing. It reports progress, and can be cancelled.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_dependency_parser_train(
    treebank: *const tw_treebank,
    options: *const tw_options,
    model: *mut *mut tw_dependency_parser,
    error: *mut *mut tw_error,
) -> tw_status {
    unsafe {
        create(model, error, || {
            DependencyParser::train(&shared(treebank)?.0, &options_of(options)).map(tw_dependency_parser)
        })
    }
}

/// Learns a parser for the style of a few `target` trees from a large `source` treebank in another. `rewritten`,
/// unless NULL, receives the source in the target style. It reports progress, and can be cancelled.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_dependency_parser_adapt(
    source: *const tw_treebank,
    target: *const tw_treebank,
    options: *const tw_options,
    model: *mut *mut tw_dependency_parser,
    rewritten: *mut *mut tw_treebank,
    error: *mut *mut tw_error,
) -> tw_status {
    unsafe {
        offer(rewritten, null_mut());
        create(model, error, || {
            Ok(with_treebank(
                DependencyParser::adapt(&shared(source)?.0, &shared(target)?.0, &options_of(options))?,
                rewritten,
            ))
        })
    }
}

/// Learns a parser for the language of `translations`, whose own heads are never read, from their parsed `source`
/// sentences and any `trees` in that language, which may be NULL. `projected`, unless NULL, receives the
/// translations with their projected trees. It reports progress, and can be cancelled.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_dependency_parser_project(
    source: *const tw_treebank,
    translations: *const tw_treebank,
    trees: *const tw_treebank,
    options: *const tw_options,
    model: *mut *mut tw_dependency_parser,
    projected: *mut *mut tw_treebank,
    error: *mut *mut tw_error,
) -> tw_status {
    unsafe {
        offer(projected, null_mut());
        create(model, error, || {
            let (source, translations, trees) =
                (&shared(source)?.0, &shared(translations)?.0, trees.as_ref().map(|trees| &trees.0));
            Ok(with_treebank(DependencyParser::project(source, translations, trees, &options_of(options))?, projected))
        })
    }
}

/// Writes a model file, whole or not at all.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_dependency_parser_save(
    model: *const tw_dependency_parser,
    path: *const c_char,
    error: *mut *mut tw_error,
) -> tw_status {
    unsafe { guard(error, || shared(model)?.0.save(path_of(path)?)) }
}

/// The same, to memory.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_dependency_parser_save_memory(
    model: *const tw_dependency_parser,
    bytes: *mut *mut tw_buffer,
    error: *mut *mut tw_error,
) -> tw_status {
    unsafe { create(bytes, error, || Ok(tw_buffer::new(shared(model)?.0.to_bytes()))) }
}

/// Reads and checks a model file. No option concerns this yet.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_dependency_parser_load(
    path: *const c_char,
    options: *const tw_options,
    model: *mut *mut tw_dependency_parser,
    error: *mut *mut tw_error,
) -> tw_status {
    let _ = options;
    unsafe { create(model, error, || DependencyParser::load(file(path)?).map(tw_dependency_parser)) }
}

/// The same, from the bytes of a file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_dependency_parser_load_memory(
    bytes: *const c_void,
    length: usize,
    options: *const tw_options,
    model: *mut *mut tw_dependency_parser,
    error: *mut *mut tw_error,
) -> tw_status {
    let _ = options;
    unsafe { create(model, error, || DependencyParser::load(memory(bytes, length)?).map(tw_dependency_parser)) }
}

/// Its sizes and how it was made, as `treewright info --json` gives them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_dependency_parser_describe(
    model: *const tw_dependency_parser,
    json: *mut *mut tw_buffer,
    error: *mut *mut tw_error,
) -> tw_status {
    unsafe { create(json, error, || Ok(tw_buffer::new(shared(model)?.0.describe().to_string()))) }
}

/// Tags and parses one sentence in the form that the option "input" names, by default the lines of CoNLL-U.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_dependency_parser_parse(
    model: *const tw_dependency_parser,
    sentence: *const c_char,
    length: usize,
    options: *const tw_options,
    dependencies: *mut *mut tw_dependencies,
    error: *mut *mut tw_error,
) -> tw_status {
    unsafe {
        create(dependencies, error, || {
            shared(model)?.0.parse(guard::text(sentence, length)?, &options_of(options)).map(tw_dependencies::new)
        })
    }
}

/// Parses every sentence of a treebank, on the threads that the option "threads" gives. It reports progress.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_dependency_parser_parse_treebank(
    model: *const tw_dependency_parser,
    treebank: *const tw_treebank,
    options: *const tw_options,
    parsed: *mut *mut tw_treebank,
    error: *mut *mut tw_error,
) -> tw_status {
    unsafe {
        create(parsed, error, || {
            shared(model)?.0.parse_treebank(&shared(treebank)?.0, &options_of(options)).map(tw_treebank)
        })
    }
}

/// Does what `treewright deps parse` does, from one file to another, in constant memory. A sentence that cannot be
/// read or passes a limit is written as it came, and `refused` receives how many were. If `refused` is NULL, such
/// a sentence fails the call instead.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_dependency_parser_parse_file(
    model: *const tw_dependency_parser,
    input: *const c_char,
    output: *const c_char,
    options: *const tw_options,
    refused: *mut usize,
    error: *mut *mut tw_error,
) -> tw_status {
    unsafe {
        to_file((input, output), refused, error, |source, out, notify| {
            shared(model)?.0.parse_stream(source, out, &options_of(options), notify)
        })
    }
}

/// The same, from the bytes of a file to memory.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_dependency_parser_parse_memory(
    model: *const tw_dependency_parser,
    bytes: *const c_void,
    length: usize,
    options: *const tw_options,
    output: *mut *mut tw_buffer,
    refused: *mut usize,
    error: *mut *mut tw_error,
) -> tw_status {
    unsafe {
        to_memory((bytes, length, output), refused, error, |source, out, notify| {
            shared(model)?.0.parse_stream(source, out, &options_of(options), notify)
        })
    }
}

/// Frees a dependency parser. Its sentences stay valid.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_dependency_parser_free(model: *mut tw_dependency_parser) {
    unsafe { free(model) }
}
