//! Bytes that the library hands over.

use std::io::Write;
use std::ptr::null;

use libc::c_char;

use super::guard::free;
use crate::base::error::Result;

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
