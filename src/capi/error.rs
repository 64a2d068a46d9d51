//! The version, statuses and errors.

use std::ffi::CString;
use std::ptr::null;

use libc::c_char;

use super::guard::{c_string, free};
use crate::base::error::{Error, ErrorKind};

/// What a call that can fail returns. Later versions may add codes.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum tw_status {
    /// Success.
    TW_OK = 0,
    /// An argument or option is NULL, unknown or out of range.
    TW_ERROR_USAGE = 1,
    /// A file could not be read or written.
    TW_ERROR_IO = 2,
    /// Text is not in the form it should have.
    TW_ERROR_INPUT = 3,
    /// A model file is damaged, of another kind, or too new.
    TW_ERROR_MODEL = 4,
    /// Input passes a stated limit, or memory ran out.
    TW_ERROR_LIMIT = 5,
    /// The progress callback asked to stop.
    TW_ERROR_CANCELLED = 6,
    /// This build lacks the feature.
    TW_ERROR_UNSUPPORTED = 7,
    /// A fault in the library.
    TW_ERROR_INTERNAL = 8,
}

/// Why a call failed.
///
/// Yours to free with tw_error_free, unless it belongs to an analysis. It never changes, so threads may share it.
pub struct tw_error {
    pub(super) status: tw_status,
    message: CString,
    file: Option<CString>,
    line: usize,
}

impl tw_error {
    pub(super) fn new(error: Error) -> Self {
        let status = match error.kind {
            ErrorKind::Usage => tw_status::TW_ERROR_USAGE,
            ErrorKind::Io(_) => tw_status::TW_ERROR_IO,
            ErrorKind::Input => tw_status::TW_ERROR_INPUT,
            ErrorKind::Model => tw_status::TW_ERROR_MODEL,
            ErrorKind::Limit => tw_status::TW_ERROR_LIMIT,
            ErrorKind::Cancelled => tw_status::TW_ERROR_CANCELLED,
            ErrorKind::Unsupported => tw_status::TW_ERROR_UNSUPPORTED,
            ErrorKind::Internal => tw_status::TW_ERROR_INTERNAL,
        };
        Self { status, message: c_string(&error), file: error.file.map(c_string), line: error.line.unwrap_or(0) }
    }
}

/// The library's version, such as "0.1.0".
#[unsafe(no_mangle)]
pub extern "C" fn tw_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// The status that came with the error; TW_OK for NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_error_code(error: *const tw_error) -> tw_status {
    unsafe { error.as_ref() }.map_or(tw_status::TW_OK, |error| error.status)
}

/// "FILE:LINE: cause", with as much of the place as is known; "" for NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_error_message(error: *const tw_error) -> *const c_char {
    unsafe { error.as_ref() }.map_or(c"".as_ptr(), |error| error.message.as_ptr())
}

/// The file at fault, or NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_error_file(error: *const tw_error) -> *const c_char {
    unsafe { error.as_ref() }.and_then(|error| error.file.as_ref()).map_or(null(), |file| file.as_ptr())
}

/// The line at fault, counted from 1, or 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_error_line(error: *const tw_error) -> usize {
    unsafe { error.as_ref() }.map_or(0, |error| error.line)
}

/// Frees an error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_error_free(error: *mut tw_error) {
    unsafe { free(error) }
}
