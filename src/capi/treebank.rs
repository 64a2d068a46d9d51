//! Treebanks.

use libc::{c_char, c_void};

use super::buffer::tw_buffer;
use super::error::{tw_error, tw_status};
use super::guard::{array, create, exclusive, free, guard, options_of, own, path_of, shared};
use super::options::tw_options;
use super::tree::tw_tree;
use crate::base::error::Error;
use crate::format::files::Source;
use crate::syntax::treebank::Treebank;

/// Cleaned trees, dependencies or chunks, each with its weight in training.
///
/// Yours to free with tw_treebank_free. Threads may share it while none adds to it.
pub struct tw_treebank(pub(super) Treebank);

/// A treebank with no trees.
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
    unsafe {
        create(treebank, error, || Treebank::load(Source::Path(path_of(path)?), &options_of(options)).map(tw_treebank))
    }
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
    unsafe {
        create(treebank, error, || {
            Treebank::load(Source::Memory(array(bytes.cast(), length)?), &options_of(options)).map(tw_treebank)
        })
    }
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

/// A picture of all its trees, as `treewright draw` makes it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_treebank_draw(
    treebank: *const tw_treebank,
    options: *const tw_options,
    picture: *mut *mut tw_buffer,
    error: *mut *mut tw_error,
) -> tw_status {
    unsafe { create(picture, error, || tw_buffer::written(|out| shared(treebank)?.0.draw(out, &options_of(options)))) }
}

/// Adds copies of the trees of `other`, which keep their weights.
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

/// The number of trees.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_treebank_size(treebank: *const tw_treebank) -> usize {
    unsafe { treebank.as_ref() }.map_or(0, |treebank| treebank.0.entries().len())
}

/// A copy of one tree. For dependencies, see tw_treebank_get_dependencies.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_treebank_get(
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
