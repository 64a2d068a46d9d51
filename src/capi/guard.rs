//! Where pointers become references, and errors and panics become statuses.

use std::borrow::Cow;
use std::ffi::{CStr, CString};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::ptr::null_mut;

use libc::{c_char, c_void};

use super::error::{tw_error, tw_status};
use super::options::tw_options;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::options::Options;
use crate::format::files::Source;

/// TW_NONE in the header.
pub(super) const NONE: usize = usize::MAX;

/// Runs the body of a call that can fail.
pub(super) unsafe fn guard(error: *mut *mut tw_error, body: impl FnOnce() -> Result<()>) -> tw_status {
    // The default hook prints. The message reaches the caller as an error instead.
    static QUIET: std::sync::Once = std::sync::Once::new();
    QUIET.call_once(|| std::panic::set_hook(Box::new(|_| {})));
    let failure = catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str).or_else(|| panic.downcast_ref::<&str>().copied());
        Err(Error::new(ErrorKind::Internal, format!("a fault in treewright: {}", text.unwrap_or("unknown"))))
    });
    let failure = failure.err().map(tw_error::new);
    let status = failure.as_ref().map_or(tw_status::TW_OK, |failure| failure.status);
    if !error.is_null() {
        // SAFETY: the caller's contract.
        unsafe { error.write(failure.map_or(null_mut(), own)) };
    }
    status
}

/// Runs the body of a call that gives a new handle.
pub(super) unsafe fn create<T>(
    out: *mut *mut T,
    error: *mut *mut tw_error,
    body: impl FnOnce() -> Result<T>,
) -> tw_status {
    // SAFETY: the caller's contract.
    unsafe {
        guard(error, || {
            put(out, null_mut())?;
            put(out, own(body()?))
        })
    }
}

/// Runs the body of a call that fills an array with `count` new handles.
pub(super) unsafe fn create_each<T>(
    out: *mut *mut T,
    count: usize,
    error: *mut *mut tw_error,
    body: impl FnOnce() -> Result<Vec<T>>,
) -> tw_status {
    // SAFETY: the caller's contract.
    unsafe {
        guard(error, || {
            (0..count).try_for_each(|index| put(out.wrapping_add(index), null_mut()))?;
            body()?.into_iter().take(count).enumerate().try_for_each(|(index, value)| put(out.add(index), own(value)))
        })
    }
}

pub(super) fn own<T>(value: T) -> *mut T {
    Box::into_raw(Box::new(value))
}

pub(super) unsafe fn free<T>(handle: *mut T) {
    if !handle.is_null() {
        // SAFETY: handles come from `own`, and the caller frees each once.
        drop(unsafe { Box::from_raw(handle) });
    }
}

fn null(what: &str) -> Error {
    Error::usage(format!("{what} is NULL"))
}

pub(super) unsafe fn put<T>(out: *mut T, value: T) -> Result<()> {
    if out.is_null() {
        return Err(null("the pointer for the result"));
    }
    // SAFETY: the caller's contract.
    unsafe { out.write(value) };
    Ok(())
}

/// Writes a result that the caller may not want.
pub(super) unsafe fn offer<T>(out: *mut T, value: T) {
    // SAFETY: the caller's contract.
    let _ = unsafe { put(out, value) };
}

/// Hands over a second handle, which the caller may not want.
pub(super) unsafe fn offer_handle<T>(out: *mut *mut T, value: T) {
    if !out.is_null() {
        // SAFETY: the caller's contract.
        unsafe { out.write(own(value)) };
    }
}

pub(super) unsafe fn shared<'a, T>(handle: *const T) -> Result<&'a T> {
    // SAFETY: the caller's contract.
    unsafe { handle.as_ref() }.ok_or_else(|| null("a handle"))
}

pub(super) unsafe fn exclusive<'a, T>(handle: *mut T) -> Result<&'a mut T> {
    // SAFETY: the caller's contract.
    unsafe { handle.as_mut() }.ok_or_else(|| null("a handle"))
}

pub(super) unsafe fn options_of<'a>(options: *const tw_options) -> Cow<'a, Options> {
    // SAFETY: the caller's contract.
    unsafe { options.as_ref() }.map_or_else(Cow::default, |options| Cow::Borrowed(&options.0))
}

/// An array, which may be NULL if it is empty.
pub(super) unsafe fn array<'a, T>(start: *const T, length: usize) -> Result<&'a [T]> {
    match length {
        0 => Ok(&[]),
        _ if start.is_null() => Err(null("an array or text")),
        _ if length > isize::MAX as usize / size_of::<T>() => {
            Err(Error::usage(format!("{length} is not a possible length")))
        }
        // SAFETY: the caller's contract.
        _ => Ok(unsafe { std::slice::from_raw_parts(start, length) }),
    }
}

/// What each handle of an array holds.
pub(super) unsafe fn each<'a, T: 'a, Held>(
    handles: *const *const T,
    count: usize,
    held: fn(&T) -> &Held,
) -> Result<Vec<&'a Held>> {
    // SAFETY: the caller's contract.
    unsafe { array(handles, count)?.iter().map(|&handle| shared(handle).map(held)).collect() }
}

pub(super) unsafe fn text<'a>(start: *const c_char, length: usize) -> Result<&'a str> {
    // SAFETY: the caller's contract.
    std::str::from_utf8(unsafe { array(start.cast(), length) }?)
        .map_err(|error| Error::input(format!("the text is not valid UTF-8: {error}")))
}

pub(super) unsafe fn name<'a>(start: *const c_char) -> Result<&'a str> {
    if start.is_null() {
        return Err(null("a string"));
    }
    // SAFETY: the caller's contract.
    unsafe { text(start, CStr::from_ptr(start).count_bytes()) }
}

pub(super) unsafe fn path_of<'a>(start: *const c_char) -> Result<&'a Path> {
    // SAFETY: the caller's contract.
    unsafe { name(start) }.map(Path::new)
}

pub(super) unsafe fn file<'a>(path: *const c_char) -> Result<Source<'a>> {
    // SAFETY: the caller's contract.
    unsafe { path_of(path) }.map(Source::Path)
}

pub(super) unsafe fn memory<'a>(bytes: *const c_void, length: usize) -> Result<Source<'a>> {
    // SAFETY: the caller's contract.
    unsafe { array(bytes.cast(), length) }.map(Source::Memory)
}

/// Lends text that a handle owns, and offers its length.
pub(super) unsafe fn lend(text: Option<&str>, length: *mut usize) -> *const c_char {
    // SAFETY: the caller's contract.
    unsafe { offer(length, text.map_or(0, str::len)) };
    text.map_or(std::ptr::null(), |text| text.as_ptr().cast())
}

/// Text for C, which cannot hold NUL.
pub(super) fn c_string(text: impl ToString) -> CString {
    CString::new(text.to_string()).unwrap_or_else(|_| c_string(text.to_string().replace('\0', "_")))
}
