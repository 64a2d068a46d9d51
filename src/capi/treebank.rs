//! Treebanks.

use libc::{c_char, c_void};

use super::buffer::tw_buffer;
use super::chunks::tw_chunks;
use super::dependencies::tw_dependencies;
use super::error::{tw_error, tw_status};
use super::guard::{create, each, exclusive, file, free, guard, memory, options_of, own, path_of, put, shared};
use super::options::tw_options;
use super::tree::tw_tree;
use crate::base::error::Error;
use crate::syntax::tasks::Task;
use crate::syntax::treebank::Treebank;

/// Cleaned trees, dependencies or chunks, each with its weight in training.
///
/// Yours to free with tw_treebank_free. Threads may share it while none adds to it.
pub struct tw_treebank(pub(super) Treebank);

/// A treebank with no sentences.
#[unsafe(no_mangle)]
pub extern "C" fn tw_treebank_new() -> *mut tw_treebank {
    own(tw_treebank(Treebank::default()))
}

/// Reads the bracketed trees, CoNLL-U or columns of a file or folder. Empty elements, function tags and indices go, and
/// each bracketed tree gets the wrapper ROOT. The option "weight" gives all of them their weight.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_treebank_load(
    path: *const c_char,
    options: *const tw_options,
    treebank: *mut *mut tw_treebank,
    error: *mut *mut tw_error,
) -> tw_status {
    unsafe { create(treebank, error, || Treebank::load(file(path)?, &options_of(options)).map(tw_treebank)) }
}

/// The same, from the bytes of a file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_treebank_load_memory(
    bytes: *const c_void,
    length: usize,
    options: *const tw_options,
    treebank: *mut *mut tw_treebank,
    error: *mut *mut tw_error,
) -> tw_status {
    unsafe { create(treebank, error, || Treebank::load(memory(bytes, length)?, &options_of(options)).map(tw_treebank)) }
}

/// Writes its sentences in the form that the option "to" names. The file appears whole or not at all.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_treebank_save(
    treebank: *const tw_treebank,
    path: *const c_char,
    options: *const tw_options,
    error: *mut *mut tw_error,
) -> tw_status {
    unsafe { guard(error, || shared(treebank)?.0.save(path_of(path)?, &options_of(options))) }
}

/// The same, to memory.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_treebank_save_memory(
    treebank: *const tw_treebank,
    options: *const tw_options,
    text: *mut *mut tw_buffer,
    error: *mut *mut tw_error,
) -> tw_status {
    unsafe { create(text, error, || tw_buffer::written(|out| shared(treebank)?.0.write(out, &options_of(options)))) }
}

/// A picture of all its sentences, as `treewright draw` makes it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_treebank_draw(
    treebank: *const tw_treebank,
    options: *const tw_options,
    picture: *mut *mut tw_buffer,
    error: *mut *mut tw_error,
) -> tw_status {
    unsafe { create(picture, error, || tw_buffer::written(|out| shared(treebank)?.0.draw(out, &options_of(options)))) }
}

/// Adds copies of the sentences of `other`, which keep their weights.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_treebank_append(
    treebank: *mut tw_treebank,
    other: *const tw_treebank,
    error: *mut *mut tw_error,
) -> tw_status {
    unsafe {
        guard(error, || {
            // Copied first, since the two may be the same handle.
            let copy = shared(other)?.0.clone();
            exclusive(treebank).map(|treebank| treebank.0.append(copy))
        })
    }
}

/// Adds a copy of one tree, with a weight in the range of the option "weight".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_treebank_add(
    treebank: *mut tw_treebank,
    tree: *const tw_tree,
    weight: f64,
    error: *mut *mut tw_error,
) -> tw_status {
    unsafe { guard(error, || exclusive(treebank)?.0.push(shared(tree)?.candidate.tree.clone(), weight)) }
}

/// The number of sentences.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_treebank_size(treebank: *const tw_treebank) -> usize {
    unsafe { treebank.as_ref() }.map_or(0, |treebank| treebank.0.entries().len())
}

/// How many invalid sentences were passed over under the option "skip-invalid".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_treebank_skipped(treebank: *const tw_treebank) -> usize {
    unsafe { treebank.as_ref() }.map_or(0, |treebank| treebank.0.skipped())
}

/// A copy of one sentence, as a tree. It fails for one that has only dependencies.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_treebank_get_tree(
    treebank: *const tw_treebank,
    index: usize,
    tree: *mut *mut tw_tree,
    error: *mut *mut tw_error,
) -> tw_status {
    unsafe {
        create(tree, error, || match shared(treebank)?.0.entry(index)? {
            entry if entry.dependencies.is_some() && entry.confidence.is_none() => {
                Err(Error::usage("this sentence has dependencies, and no phrases"))
            }
            entry => Ok(tw_tree::of_treebank(entry.tree.clone())),
        })
    }
}

/// A copy of one sentence, as dependencies. One that has only phrases gives its tagged words, with no heads.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_treebank_get_dependencies(
    treebank: *const tw_treebank,
    index: usize,
    dependencies: *mut *mut tw_dependencies,
    error: *mut *mut tw_error,
) -> tw_status {
    unsafe {
        create(dependencies, error, || {
            Ok(tw_dependencies::new(shared(treebank)?.0.entry(index)?.to_dependencies()?.into_owned().into()))
        })
    }
}

/// A copy of one sentence, as chunks. A tree gives what the option "task" names.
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

/// Combines the last columns of several systems' outputs by the option "voting". `held_out` is empty, or has each
/// system's guesses for other sentences, after a column of gold tags. Every way of voting but the majority needs it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_treebank_combine(
    systems: *const *const tw_treebank,
    system_count: usize,
    held_out: *const *const tw_treebank,
    held_out_count: usize,
    options: *const tw_options,
    combined: *mut *mut tw_treebank,
    error: *mut *mut tw_error,
) -> tw_status {
    unsafe {
        create(combined, error, || {
            let systems = each(systems, system_count, |treebank| &treebank.0)?;
            let held_out = each(held_out, held_out_count, |treebank| &treebank.0)?;
            Treebank::combine(&systems, &held_out, &options_of(options)).map(tw_treebank)
        })
    }
}

/// Its sizes, as `treewright info --json` gives them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_treebank_describe(
    treebank: *const tw_treebank,
    json: *mut *mut tw_buffer,
    error: *mut *mut tw_error,
) -> tw_status {
    unsafe { create(json, error, || Ok(tw_buffer::new(shared(treebank)?.0.describe().to_string()))) }
}

/// Frees a treebank.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_treebank_free(treebank: *mut tw_treebank) {
    unsafe { free(treebank) }
}
