//! Calls that need no handle.

use libc::c_char;

use super::buffer::tw_buffer;
use super::error::{tw_error, tw_status};
use super::guard::{self, create, file, guard, options_of, put};
use super::options::tw_options;
use crate::describe::describe;
use crate::format::split::split_sentences;

/// Checks a treebank, model or grammar file, and describes it as `treewright info --json` does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_file_describe(
    path: *const c_char,
    options: *const tw_options,
    json: *mut *mut tw_buffer,
    error: *mut *mut tw_error,
) -> tw_status {
    unsafe { create(json, error, || Ok(tw_buffer::new(describe(file(path)?, &options_of(options))?.to_string()))) }
}

/// Finds the sentences in running English text. `count` receives how many there are, and `starts` and
/// `ends` the byte ranges of the first `capacity` of them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_text_split(
    text: *const c_char,
    length: usize,
    capacity: usize,
    starts: *mut usize,
    ends: *mut usize,
    count: *mut usize,
    error: *mut *mut tw_error,
) -> tw_status {
    unsafe {
        guard(error, || {
            let sentences = split_sentences(guard::text(text, length)?);
            put(count, sentences.len())?;
            sentences.into_iter().take(capacity).enumerate().try_for_each(|(index, range)| {
                put(starts.wrapping_add(index), range.start)?;
                put(ends.wrapping_add(index), range.end)
            })
        })
    }
}
