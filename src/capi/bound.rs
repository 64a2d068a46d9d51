//! Bounds.

use std::ffi::CString;
use std::ptr::null;

use libc::c_char;

use super::buffer::tw_buffer;
use super::error::{tw_error, tw_status};
use super::guard::{c_string, create, free, guard, name, options_of, put, shared};
use super::options::tw_options;
use super::score::figure_of;
use super::treebank::tw_treebank;
use crate::bound::Bound;

/// The best that a class of UNTS grammars can score on a treebank.
///
/// Yours to free with tw_bound_free. It never changes, so threads may share it.
pub struct tw_bound {
    whole: Bound,
    json: CString,
    report: CString,
    strings: CString,
}

fn handle(whole: Bound) -> tw_bound {
    tw_bound { json: c_string(&whole.figures), report: c_string(&whole), strings: c_string(&whole.strings), whole }
}

/// Does what `treewright bound` does. It reports progress. Cancelling, like the option "time-limit", does not
/// fail the call: it gives the best so far, with bounds that still hold. A slim build answers TW_ERROR_UNSUPPORTED.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_bound_compute(
    treebank: *const tw_treebank,
    options: *const tw_options,
    bound: *mut *mut tw_bound,
    error: *mut *mut tw_error,
) -> tw_status {
    unsafe { create(bound, error, || Bound::compute(&shared(treebank)?.0, &options_of(options)).map(handle)) }
}

/// An SVG plot of the best F1 against the greatest sentence length. It reports progress, as tw_bound_compute does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_bound_plot(
    treebank: *const tw_treebank,
    options: *const tw_options,
    svg: *mut *mut tw_buffer,
    error: *mut *mut tw_error,
) -> tw_status {
    unsafe { create(svg, error, || Bound::plot(&shared(treebank)?.0, &options_of(options)).map(tw_buffer::new)) }
}

/// One figure, named by its path in the JSON: "best_f1", "table/best_w/recall", or "f1_proven", which is 1 or 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_bound_get(
    bound: *const tw_bound,
    figure: *const c_char,
    value: *mut f64,
    error: *mut *mut tw_error,
) -> tw_status {
    unsafe { guard(error, || put(value, figure_of(&shared(bound)?.whole.figures, name(figure)?)?)) }
}

/// Every figure, as `treewright bound --json` writes them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_bound_json(bound: *const tw_bound) -> *const c_char {
    unsafe { bound.as_ref() }.map_or(null(), |bound| bound.json.as_ptr())
}

/// The tables that `treewright bound` prints.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_bound_report(bound: *const tw_bound) -> *const c_char {
    unsafe { bound.as_ref() }.map_or(null(), |bound| bound.report.as_ptr())
}

/// The strings of the best F1, one a line, as `treewright bound --strings` writes them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_bound_strings(bound: *const tw_bound) -> *const c_char {
    unsafe { bound.as_ref() }.map_or(null(), |bound| bound.strings.as_ptr())
}

/// A copy of the sentences, as those strings bracket them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_bound_treebank(
    bound: *const tw_bound,
    treebank: *mut *mut tw_treebank,
    error: *mut *mut tw_error,
) -> tw_status {
    unsafe { create(treebank, error, || Ok(tw_treebank(shared(bound)?.whole.treebank.clone()))) }
}

/// Frees a bound.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_bound_free(bound: *mut tw_bound) {
    unsafe { free(bound) }
}
