//! Scores.

use std::ffi::CString;
use std::ptr::null;

use libc::{c_char, c_void};
use serde_json::Value;

use super::error::{tw_error, tw_status};
use super::guard::{c_string, create, file, free, guard, memory, name, options_of, put, shared};
use super::options::tw_options;
use super::treebank::tw_treebank;
use crate::base::error::{Error, excerpt};
use crate::score::Report;

/// Named figures: how well test sentences match gold ones, or how systems compare.
///
/// Yours to free with tw_score_free. It never changes, so threads may share it.
pub struct tw_score {
    whole: Report,
    json: CString,
    report: CString,
}

pub(super) fn handle(whole: Report) -> tw_score {
    tw_score { json: c_string(&whole.figures), report: c_string(&whole.text), whole }
}

/// Scores two files or folders of bracketed trees, dependencies or chunks, as `treewright score` does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_score_files(
    gold: *const c_char,
    test: *const c_char,
    options: *const tw_options,
    score: *mut *mut tw_score,
    error: *mut *mut tw_error,
) -> tw_status {
    unsafe { create(score, error, || Report::of_files(file(gold)?, file(test)?, &options_of(options)).map(handle)) }
}

/// The same, from the bytes of two files.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_score_memory(
    gold: *const c_void,
    gold_length: usize,
    test: *const c_void,
    test_length: usize,
    options: *const tw_options,
    score: *mut *mut tw_score,
    error: *mut *mut tw_error,
) -> tw_status {
    unsafe {
        create(score, error, || {
            Report::of_files(memory(gold, gold_length)?, memory(test, test_length)?, &options_of(options)).map(handle)
        })
    }
}

/// The same, from two treebanks. Their trees are already cleaned, which EVALB's rules would not do.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_score_treebanks(
    gold: *const tw_treebank,
    test: *const tw_treebank,
    options: *const tw_options,
    score: *mut *mut tw_score,
    error: *mut *mut tw_error,
) -> tw_status {
    unsafe {
        create(score, error, || {
            Report::of_treebanks(&shared(gold)?.0, &shared(test)?.0, &options_of(options)).map(handle)
        })
    }
}

/// Scores the last column of a column file against the one before it, as conlleval does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_score_guesses(
    both: *const tw_treebank,
    options: *const tw_options,
    score: *mut *mut tw_score,
    error: *mut *mut tw_error,
) -> tw_status {
    unsafe { create(score, error, || Report::of_guesses(&shared(both)?.0, &options_of(options)).map(handle)) }
}

/// Compares two systems' scores on the same gold sentences by the paired bootstrap, in F1 or else LAS. The figures
/// are "score", "against", their "difference", its 95% interval from "low" to "high", and the two-sided "p".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_score_against(
    score: *const tw_score,
    other: *const tw_score,
    comparison: *mut *mut tw_score,
    error: *mut *mut tw_error,
) -> tw_status {
    unsafe { create(comparison, error, || shared(score)?.whole.against(&shared(other)?.whole).map(handle)) }
}

/// One figure, named by its path in the JSON: "f1", "las", "short/exact_match" or "by_label/NP/recall".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_score_get(
    score: *const tw_score,
    figure: *const c_char,
    value: *mut f64,
    error: *mut *mut tw_error,
) -> tw_status {
    unsafe { guard(error, || put(value, figure_of(&shared(score)?.whole.figures, name(figure)?)?)) }
}

pub(super) fn figure_of(figures: &Value, path: &str) -> Result<f64, Error> {
    let found =
        figures.pointer(&format!("/{path}")).and_then(|value| value.as_f64().or(value.as_bool().map(f64::from)));
    found.ok_or_else(|| Error::usage(format!("there is no figure `{}`", excerpt(path))))
}

/// Every figure, as `treewright score --json` writes them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_score_json(score: *const tw_score) -> *const c_char {
    unsafe { score.as_ref() }.map_or(null(), |score| score.json.as_ptr())
}

/// The tables that `treewright score` prints.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_score_report(score: *const tw_score) -> *const c_char {
    unsafe { score.as_ref() }.map_or(null(), |score| score.report.as_ptr())
}

/// Frees a score.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_score_free(score: *mut tw_score) {
    unsafe { free(score) }
}
