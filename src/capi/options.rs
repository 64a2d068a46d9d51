//! Options and progress.

use std::sync::Arc;

use libc::{c_char, c_int, c_void};

use super::buffer::tw_buffer;
use super::error::{tw_error, tw_status};
use super::guard::{self, create, exclusive, free, guard, own};
use crate::base::options::{Options, Progress};
use crate::base::settings;

/// Named options, with the names and values of the command line's flags. A flag is "true" or "false".
///
/// Yours to free with tw_options_free; calls copy what they need. Threads may share it while none sets it.
pub struct tw_options(pub(super) Options);

/// Hears what share of a long call is done, from 0 to 1, at least ten times a second. It runs on the
/// thread that made the call. Return 0 to go on, and anything else to cancel.
pub type tw_progress = Option<unsafe extern "C" fn(done: f64, data: *mut c_void) -> c_int>;

/// Options with every value at its default.
#[unsafe(no_mangle)]
pub extern "C" fn tw_options_new() -> *mut tw_options {
    own(tw_options(Options::new()))
}

/// Sets an option. An unknown name fails, and the error suggests the nearest.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_options_set(
    options: *mut tw_options,
    name: *const c_char,
    value: *const c_char,
    error: *mut *mut tw_error,
) -> tw_status {
    unsafe { guard(error, || exclusive(options)?.0.set(guard::name(name)?, guard::name(value)?)) }
}

/// Sets the progress callback, or removes it if `progress` is NULL. `data` must stay valid while
/// these options, or a parser made with them, are in use.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_options_set_progress(
    options: *mut tw_options,
    progress: tw_progress,
    data: *mut c_void,
    error: *mut *mut tw_error,
) -> tw_status {
    // As a number it may be stored anywhere; it is only ever used on the calling thread.
    let data = data.expose_provenance();
    let relay = progress.map(|progress| -> Progress {
        Arc::new(move |done| unsafe { progress(done, std::ptr::with_exposed_provenance_mut(data)) } == 0)
    });
    unsafe { guard(error, || exclusive(options).map(|options| options.0.progress = relay)) }
}

/// The name, values, default and meaning of every option, as Markdown tables.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_options_help(text: *mut *mut tw_buffer, error: *mut *mut tw_error) -> tw_status {
    unsafe { create(text, error, || Ok(tw_buffer::new(settings::reference()))) }
}

/// Frees options. What was made with them is not affected.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_options_free(options: *mut tw_options) {
    unsafe { free(options) }
}
