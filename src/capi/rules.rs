//! Grammars built rule by rule.

use libc::c_char;

use super::error::{tw_error, tw_status};
use super::guard::{array, exclusive, free, guard, name, own};
use crate::cfg::rules::{Part, Rules};

/// Rules on their way to tw_grammar_from_rules.
///
/// Yours to free with tw_rules_free. One thread at a time may add to it.
pub struct tw_rules(pub(super) Rules);

/// No rules yet.
#[unsafe(no_mangle)]
pub extern "C" fn tw_rules_new() -> *mut tw_rules {
    own(tw_rules(Rules::default()))
}

/// Adds a rule with `count` symbols on its right. A terminal stands between single quotes, as in "'cat'",
/// and nothing between them is special. `probability` is NaN for every rule or for none. The left side of the
/// first rule is the start symbol.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_rules_add(
    rules: *mut tw_rules,
    left: *const c_char,
    right: *const *const c_char,
    count: usize,
    probability: f64,
    error: *mut *mut tw_error,
) -> tw_status {
    unsafe {
        guard(error, || {
            let right =
                array(right, count)?.iter().map(|&symbol| name(symbol).map(part)).collect::<Result<Vec<_>, _>>()?;
            exclusive(rules)?.0.add(name(left)?, &right, (!probability.is_nan()).then_some(probability))
        })
    }
}

fn part(symbol: &str) -> Part<'_> {
    let quoted = symbol.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\''));
    quoted.filter(|word| !word.is_empty()).map_or(Part::Label(symbol), Part::Word)
}

/// Frees rules. Grammars made from them stay valid.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_rules_free(rules: *mut tw_rules) {
    unsafe { free(rules) }
}
