//! Bytes that the library hands over, and the description of a file.

use std::io::Write;
use std::ptr::null;

use libc::c_char;

use super::error::{tw_error, tw_status};
use super::guard::{create, free, options_of, path_of};
use super::options::tw_options;
use crate::base::error::Result;
use crate::describe::describe;
use crate::format::files::Source;

/// Bytes or text made by the library.
///
/// Yours to free with tw_buffer_free. It never changes, so threads may share it.
pub struct tw_buffer(Vec<u8>);

impl tw_buffer {
    pub(super) fn new(bytes: impl Into<Vec<u8>>) -> Self {
        let mut bytes = bytes.into();
        bytes.push(0);
        Self(bytes)
    }

    pub(super) fn written(write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<Self> {
        let mut bytes = Vec::new();
        write(&mut bytes).map(|()| Self::new(bytes))
    }
}

/// The bytes, followed by a NUL that the size does not count.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_buffer_data(buffer: *const tw_buffer) -> *const c_char {
    unsafe { buffer.as_ref() }.map_or(null(), |buffer| buffer.0.as_ptr().cast())
}

/// The number of bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_buffer_size(buffer: *const tw_buffer) -> usize {
    unsafe { buffer.as_ref() }.map_or(0, |buffer| buffer.0.len() - 1)
}

/// Frees a buffer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_buffer_free(buffer: *mut tw_buffer) {
    unsafe { free(buffer) }
}

/// Checks a treebank, model or grammar file, and describes it as `treewright info --json` does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_file_describe(
    path: *const c_char,
    options: *const tw_options,
    json: *mut *mut tw_buffer,
    error: *mut *mut tw_error,
) -> tw_status {
    unsafe {
        create(json, error, || {
            Ok(tw_buffer::new(describe(Source::Path(path_of(path)?), &options_of(options))?.to_string()))
        })
    }
}
