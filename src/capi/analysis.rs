//! The full answer for one sentence.

use std::ffi::CString;
use std::ptr::{from_ref, null};

use libc::c_char;

use super::error::tw_error;
use super::guard::{c_string, free, offer};
use super::tree::tw_tree;
use crate::base::error::Result;
use crate::parse::result::{Parse, SpanPosterior};
use crate::syntax::sentence::Sentence;

/// The trees and span posteriors of one sentence.
///
/// Yours to free with tw_analysis_free, which frees its trees too. It never changes, so threads may share it.
#[derive(Default)]
pub struct tw_analysis {
    trees: Vec<tw_tree>,
    posteriors: Vec<(CString, SpanPosterior)>,
    count: Option<CString>,
    log_probability: Option<f64>,
    error: Option<tw_error>,
}

impl tw_analysis {
    pub(super) fn new(parse: Result<Parse>, sentence: &Sentence) -> Self {
        match parse {
            Ok(mut parse) => Self {
                trees: std::mem::take(&mut parse.candidates)
                    .into_iter()
                    .map(|candidate| tw_tree::of_parse(candidate, &parse, sentence))
                    .collect(),
                posteriors: parse
                    .posteriors
                    .into_iter()
                    .map(|posterior| (c_string(&posterior.label), posterior))
                    .collect(),
                count: parse.count.map(c_string),
                log_probability: parse.log_probability,
                error: None,
            },
            Err(error) => Self { error: Some(tw_error::new(error)), ..Self::default() },
        }
    }
}

/// Why a sentence of a batch was refused, or NULL if it was parsed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_analysis_error(analysis: *const tw_analysis) -> *const tw_error {
    unsafe { analysis.as_ref() }.and_then(|analysis| analysis.error.as_ref()).map_or(null(), from_ref)
}

/// The number of trees: at least one, unless the sentence was refused.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_analysis_tree_count(analysis: *const tw_analysis) -> usize {
    unsafe { analysis.as_ref() }.map_or(0, |analysis| analysis.trees.len())
}

/// The tree at a rank, the best being 0; NULL past the last.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_analysis_tree(analysis: *const tw_analysis, rank: usize) -> *const tw_tree {
    unsafe { analysis.as_ref() }.and_then(|analysis| analysis.trees.get(rank)).map_or(null(), from_ref)
}

/// How many trees a written grammar has for the sentence, as decimal digits or "inf"; NULL without the option "count".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_analysis_count(analysis: *const tw_analysis) -> *const c_char {
    unsafe { analysis.as_ref() }.and_then(|analysis| analysis.count.as_ref()).map_or(null(), |count| count.as_ptr())
}

/// The natural log of the sentence's probability under a written grammar; NaN without the option "probability".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_analysis_log_probability(analysis: *const tw_analysis) -> f64 {
    unsafe { analysis.as_ref() }.and_then(|analysis| analysis.log_probability).unwrap_or(f64::NAN)
}

/// The number of labelled spans with a posterior of 0.0001 or more, under the option "posteriors".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_analysis_span_count(analysis: *const tw_analysis) -> usize {
    unsafe { analysis.as_ref() }.map_or(0, |analysis| analysis.posteriors.len())
}

/// The label of one such span; NULL past the last. Each other pointer, unless NULL, receives its part.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_analysis_span(
    analysis: *const tw_analysis,
    index: usize,
    start: *mut usize,
    end: *mut usize,
    posterior: *mut f64,
) -> *const c_char {
    let Some((label, found)) = unsafe { analysis.as_ref() }.and_then(|analysis| analysis.posteriors.get(index)) else {
        return null();
    };
    unsafe {
        offer(start, found.span.start);
        offer(end, found.span.end);
        offer(posterior, found.probability);
    }
    label.as_ptr()
}

/// Frees an analysis, and its trees.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_analysis_free(analysis: *mut tw_analysis) {
    unsafe { free(analysis) }
}
