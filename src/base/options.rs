//! Named options, checked against their tables when they are set.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use super::error::{Error, Result, excerpt};
use super::settings;

/// The values an option accepts.
#[derive(Clone, Copy, Debug)]
pub enum Values {
    /// `true` or `false`.
    Flag,
    /// A whole number in a closed range.
    Integer(u64, u64),
    /// A number in a closed range.
    Real(f64, f64),
    /// One of a few words.
    Choice(&'static [&'static str]),
    /// Any text; the field names what it stands for, such as `FILE`.
    Text(&'static str),
}

/// One row of an option table.
#[derive(Debug)]
pub struct Setting {
    /// The name, in the C API and (after `--`) on the command line.
    pub name: &'static str,
    /// What it accepts.
    pub values: Values,
    /// The value when it is not set. Empty where the library chooses, as the help says.
    pub default: &'static str,
    /// One or two sentences for users.
    pub help: &'static str,
}

impl fmt::Display for Values {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Flag => write!(out, "true or false"),
            Self::Integer(low, u64::MAX) => write!(out, "a whole number from {low}"),
            Self::Integer(low, high) => write!(out, "a whole number from {low} to {high}"),
            Self::Real(low, high) => write!(out, "a number from {low} to {high}"),
            Self::Choice(words) => write!(out, "one of {}", words.join(", ")),
            Self::Text(what) => write!(out, "a {}", what.to_lowercase()),
        }
    }
}

impl Setting {
    pub(crate) fn check(&self, value: &str) -> Result<()> {
        let valid = match self.values {
            Values::Flag => matches!(value, "true" | "false"),
            Values::Integer(low, high) => value.parse().is_ok_and(|n| (low..=high).contains(&n)),
            Values::Real(low, high) => value.parse().is_ok_and(|x| (low..=high).contains(&x)),
            Values::Choice(words) => words.contains(&value),
            Values::Text(_) => true,
        };
        if valid { Ok(()) } else { Err(refusal(self.name, self.values, value)) }
    }
}

fn refusal(name: &str, values: impl fmt::Display, value: &str) -> Error {
    Error::usage(format!("option `{name}` takes {values}, not `{}`", excerpt(value)))
}

/// Hears what share of a long call is done, from 0 to 1, and returns false to cancel it.
pub type Progress = Arc<dyn Fn(f64) -> bool + Send + Sync>;

/// A set of options. Each call reads those that concern it.
#[derive(Clone, Default)]
pub struct Options {
    values: BTreeMap<&'static str, String>,
    /// Called on the calling thread during long calls.
    pub progress: Option<Progress>,
}

impl Options {
    /// Options with every value at its default.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets an option. An unknown name fails and suggests the nearest known one.
    pub fn set(&mut self, name: &str, value: &str) -> Result<()> {
        let Some(setting) = settings::all().find(|setting| setting.name == name) else {
            let name = excerpt(name);
            let nearest = settings::all().map(|s| s.name).min_by_key(|known| strsim::damerau_levenshtein(known, &name));
            return Err(Error::usage(format!(
                "unknown option `{name}`; did you mean `{}`?",
                nearest.unwrap_or_default()
            )));
        };
        // Several calls can each have an option of one name, with values of their own.
        let mut namesakes = settings::all().filter(|setting| setting.name == name);
        namesakes.any(|setting| setting.check(value).is_ok()).then_some(()).ok_or_else(|| {
            let values =
                settings::all().filter(|setting| setting.name == name).map(|setting| setting.values.to_string());
            refusal(name, values.collect::<Vec<_>>().join("; or "), value)
        })?;
        self.values.insert(setting.name, value.to_owned());
        Ok(())
    }

    /// [`set`](Self::set), for chaining.
    pub fn with(mut self, name: &str, value: &str) -> Result<Self> {
        self.set(name, value)?;
        Ok(self)
    }

    pub(crate) fn unset(&mut self, setting: &Setting) {
        self.values.remove(setting.name);
    }

    /// The option's value or default, or `None` where the library chooses.
    pub fn text(&self, setting: &Setting) -> Option<&str> {
        let value = self.values.get(setting.name).map_or(setting.default, String::as_str);
        (!value.is_empty()).then_some(value)
    }

    /// The value of a number or flag, or `None` where the library chooses.
    pub fn chosen<T: std::str::FromStr>(&self, setting: &Setting) -> Option<T> {
        self.text(setting)?.parse().ok()
    }

    /// The value of a number or flag that has a default.
    pub fn get<T: std::str::FromStr>(&self, setting: &Setting) -> T {
        self.chosen(setting).expect("values are checked when set, and this option has a default")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_default_is_a_valid_value() {
        for setting in settings::all().filter(|setting| !setting.default.is_empty()) {
            assert!(setting.check(setting.default).is_ok(), "{}", setting.name);
        }
    }

    #[test]
    fn mistakes_are_named() {
        let fail = |name, value| Options::new().set(name, value).unwrap_err().to_string();
        assert_eq!(fail("thraeds", "2"), "unknown option `thraeds`; did you mean `threads`?");
        assert_eq!(fail("effort", "max"), "option `effort` takes one of fast, balanced, best, not `max`");
        assert!(fail("threads", "0").contains("from 1 to"));
        assert!(fail("weight", "NaN").contains("a number"));
    }
}
