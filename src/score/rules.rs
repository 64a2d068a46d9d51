//! What counts in a score, as an EVALB parameter file states it.

use std::path::Path;

use crate::base::error::{Error, Result, excerpt};
use crate::base::options::Options;
use crate::base::settings::{PARAMS, RULES};
use crate::format::files::Source;
use crate::syntax::bracketing::Conventions;

/// The settings of Collins (1997), with `ROOT` deleted like `TOP`.
const COLLINS: &str = "DELETE_LABEL TOP\nDELETE_LABEL ROOT\nDELETE_LABEL -NONE-\nDELETE_LABEL ,\nDELETE_LABEL :\n\
    DELETE_LABEL ``\nDELETE_LABEL ''\nDELETE_LABEL .\nDELETE_LABEL_FOR_LENGTH -NONE-\nEQ_LABEL ADVP PRT";

#[derive(Default)]
pub struct Rules {
    /// Whether EVALB's quirks apply: trees are not cleaned, each side's own tags say what is
    /// punctuation, and a sentence whose words then differ is left out.
    pub evalb: bool,
    pub labelled: bool,
    pub cutoff: usize,
    /// Under the `unlabelled` option, what both trees are reduced to first.
    pub conventions: Option<Conventions>,
    deleted: Vec<String>,
    deleted_for_length: Vec<String>,
    quotes: Vec<String>,
    equal_labels: Vec<[String; 2]>,
    equal_words: Vec<[String; 2]>,
}

impl Rules {
    pub fn new(options: &Options) -> Result<Self> {
        if let conventions @ Some(_) = Conventions::if_asked(options)? {
            if options.text(&PARAMS).is_some() || options.text(&RULES) == Some("evalb") {
                return Err(Error::usage("`unlabelled` cannot be combined with EVALB's rules"));
            }
            return Ok(Self { conventions, ..Self::parse("DELETE_LABEL ROOT", false)? });
        }
        let Some(path) = options.text(&PARAMS) else {
            return Self::parse(COLLINS, options.text(&RULES) == Some("evalb"));
        };
        let file = Source::Path(Path::new(path));
        file.read_text(options).and_then(|text| Self::parse(&text, true)).map_err(|error| file.blame(error))
    }

    fn parse(text: &str, evalb: bool) -> Result<Self> {
        let mut rules = Self { evalb, labelled: true, cutoff: 40, ..Self::default() };
        for (index, line) in text.lines().enumerate().filter(|(_, line)| !line.starts_with('#')) {
            let fault = || Error::input(format!("`{}` is not an EVALB parameter", excerpt(line))).at_line(index + 1);
            match *line.split_ascii_whitespace().collect::<Vec<_>>() {
                [] | ["DEBUG" | "MAX_ERROR", ..] => {}
                ["CUTOFF_LEN", words, ..] => rules.cutoff = words.parse().map_err(|_| fault())?,
                ["LABELED", flag, ..] => rules.labelled = flag.parse::<i32>().map_err(|_| fault())? != 0,
                ["DELETE_LABEL"] => rules.deleted.push(String::new()),
                ["DELETE_LABEL", label] => rules.deleted.push(label.into()),
                ["DELETE_LABEL_FOR_LENGTH", label] => rules.deleted_for_length.push(label.into()),
                ["QUOTE_LABEL", label] => rules.quotes.push(label.into()),
                ["EQ_LABEL", a, b] => rules.equal_labels.push([a.into(), b.into()]),
                ["EQ_WORD", a, b] => rules.equal_words.push([a.into(), b.into()]),
                _ => return Err(fault()),
            }
        }
        Ok(rules)
    }

    pub fn deletes_tag(&self, tag: &str) -> bool {
        self.deleted.iter().any(|deleted| deleted == tag)
    }

    pub fn deletes_phrase(&self, label: &str) -> bool {
        self.deleted.iter().any(|deleted| self.same_label(deleted, label))
    }

    pub fn adds_to_length(&self, tag: &str) -> bool {
        !self.deleted_for_length.iter().any(|deleted| deleted == tag)
    }

    /// Whether this is a quote mark that is put back when only one side deletes it.
    pub fn is_quote(&self, tag: &str, word: &str) -> bool {
        matches!(word, "'" | "\"" | "/") && self.quotes.iter().any(|quote| quote == tag)
    }

    pub fn same_label(&self, a: &str, b: &str) -> bool {
        equal(&self.equal_labels, a, b)
    }

    pub fn same_word(&self, a: &str, b: &str) -> bool {
        equal(&self.equal_words, a, b)
    }
}

fn equal(pairs: &[[String; 2]], a: &str, b: &str) -> bool {
    a == b || pairs.iter().any(|[x, y]| (x == a && y == b) || (x == b && y == a))
}
