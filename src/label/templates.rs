//! Feature templates, such as `word[-2..2]` or `tag[0]&class[-1]`. docs/chunking.md has the language.

use std::fmt;

use crate::base::error::{Error, Result, excerpt};
use crate::classify::features::{extend, folded, hash, shape};
use crate::classify::linear::mix;
use crate::syntax::chunks::Table;
use crate::syntax::spelling::canonical;

/// The greatest offset, and for classes the furthest back.
const REACH: isize = 16;
pub const HISTORY: usize = 4;
/// So that sums of small integer weights fit 16 bits.
const MOST_TEMPLATES: usize = 250;

/// What a template can read of one row.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Attribute {
    Column(usize),
    Lower,
    Shape,
    Prefix(usize),
    Suffix(usize),
}

impl Attribute {
    /// The attribute with a name, for rows of `width` columns. `more` is the column that this name stands for.
    fn named(name: &str, width: usize, more: usize) -> Option<Self> {
        let numbered = |stem| name.strip_prefix(stem)?.parse().ok().filter(|&number: &usize| number > 0);
        match name {
            "word" => Some(Self::Column(0)),
            "tag" => Some(Self::Column(usize::from(width > 1))),
            "more" => Some(Self::Column(more)),
            "last" => Some(Self::Column(width - 1)),
            "lower" => Some(Self::Lower),
            "shape" => Some(Self::Shape),
            _ => (numbered("column").filter(|&number| number <= width).map(|number| Self::Column(number - 1)))
                .or(numbered("prefix").map(Self::Prefix))
                .or(numbered("suffix").map(Self::Suffix)),
        }
    }

    /// Folds over the characters of its value, those of a suffix backwards. `word` is the canonical spelling of the
    /// first column.
    fn fold<T>(self, row: &[&str], word: &str, start: T, step: impl FnMut(T, char) -> T) -> T {
        match self {
            Self::Column(0) => word.chars().fold(start, step),
            Self::Column(column) => canonical(row[column]).chars().fold(start, step),
            Self::Lower => folded(word).fold(start, step),
            Self::Shape => shape(word).fold(start, step),
            Self::Prefix(length) => folded(word).take(length).fold(start, step),
            Self::Suffix(length) => folded(word).rev().take(length).fold(start, step),
        }
    }

    fn hash(self, row: &[&str], word: &str) -> u64 {
        self.fold(row, word, hash(0, "".chars()), extend)
    }

    fn text(self, row: &[&str]) -> String {
        let mut text = String::new();
        self.fold(row, &canonical(row[0]), (), |(), c| text.push(c));
        if matches!(self, Self::Suffix(_)) { text.chars().rev().collect() } else { text }
    }
}

impl fmt::Display for Attribute {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Column(0) => write!(out, "word"),
            Self::Column(1) => write!(out, "tag"),
            Self::Column(column) => write!(out, "column{}", column + 1),
            Self::Lower => write!(out, "lower"),
            Self::Shape => write!(out, "shape"),
            Self::Prefix(length) => write!(out, "prefix{length}"),
            Self::Suffix(length) => write!(out, "suffix{length}"),
        }
    }
}

#[derive(Clone, Default, PartialEq, Eq)]
pub struct Template {
    /// Each is a place among the attributes, and an offset.
    parts: Vec<(usize, isize)>,
    /// How far back each of its classes lies.
    pub history: Vec<usize>,
}

#[derive(Default)]
pub struct Templates {
    attributes: Vec<Attribute>,
    pub all: Vec<Template>,
}

/// A name, and its first and last offsets.
fn split_part(part: &str) -> Option<(&str, isize, isize)> {
    let (name, offsets) = part.strip_suffix(']')?.split_once('[')?;
    let (first, last) = offsets.split_once("..").unwrap_or((offsets, offsets));
    let offset = |text: &str| text.parse().ok().filter(|own| (-REACH..=REACH).contains(own));
    Some((name, offset(first)?, offset(last)?)).filter(|(_, first, last)| first <= last)
}

impl Templates {
    /// For rows of `width` columns.
    pub fn parse(text: &str, width: usize) -> Result<Self> {
        let mut this = Self::default();
        for template in text.split(|c: char| c.is_whitespace() || c == ',').filter(|own| !own.is_empty()) {
            let fault = |cause| Error::usage(format!("the feature template `{}` {cause}", excerpt(template)));
            for more in if template.contains("more[") { 2..width } else { 0..1 } {
                this.add(template, width, more).map_err(fault)?;
            }
            if this.all.len() > MOST_TEMPLATES {
                return Err(Error::limit(format!("there are more than {MOST_TEMPLATES} feature templates")));
            }
        }
        if this.all.is_empty() { Err(Error::usage("there are no feature templates")) } else { Ok(this) }
    }

    /// Adds a template for each step through the ranges of `text`, or says what is wrong with it.
    fn add(&mut self, text: &str, width: usize, more: usize) -> Result<(), String> {
        let parts: Option<Vec<_>> = text.split('&').map(split_part).collect();
        let parts =
            parts.ok_or(format!("is not of a form such as word[0] or tag[-1..0]&tag[0..1], within ±{REACH}"))?;
        let steps = parts.iter().map(|(_, first, last)| last - first).max().unwrap_or(0);
        for step in 0..=steps {
            let mut template = Template::default();
            for &(name, first, last) in &parts {
                if ![0, steps].contains(&(last - first)) {
                    return Err("has ranges of different lengths".into());
                }
                let offset = (first + step).min(last);
                if name == "class" {
                    if !(1..=HISTORY as isize).contains(&-offset) {
                        return Err(format!("can look only at the {HISTORY} classes before its word"));
                    }
                    template.history.push(offset.unsigned_abs());
                } else if let Some(attribute) = Attribute::named(name, width, more) {
                    template.parts.push((self.place_of(attribute), offset));
                } else {
                    return Err(format!(
                        "names none of word, tag, lower, shape, prefixN, suffixN, class, more, last, or column1 to \
                         column{width}"
                    ));
                }
            }
            if !self.all.contains(&template) {
                self.all.push(template);
            }
        }
        Ok(())
    }

    /// An attribute's place among those in use, to which it is added if it is new.
    fn place_of(&mut self, attribute: Attribute) -> usize {
        self.attributes.iter().position(|&known| known == attribute).unwrap_or_else(|| {
            self.attributes.push(attribute);
            self.attributes.len() - 1
        })
    }

    /// Each word's key for each template, before any classes are mixed in. Models store keys, so they must never
    /// change.
    pub fn keys(&self, table: &Table) -> Vec<u64> {
        let (words, margin, width) = (table.len(), REACH as usize, self.all.len());
        let stride = words + margin;
        // Each attribute's values, with zeros between for what lies outside the sentence.
        let mut values = vec![0; margin + self.attributes.len() * stride];
        for (word, row) in table.rows().enumerate() {
            let spelling = canonical(row[0]);
            for (place, attribute) in self.attributes.iter().enumerate() {
                values[margin + place * stride + word] = attribute.hash(row, &spelling);
            }
        }
        let (mut keys, mut own) = (vec![0; words * width], vec![0; words]);
        for (number, template) in self.all.iter().enumerate() {
            own.fill(mix(number as u64, 1));
            for &(place, offset) in &template.parts {
                let first = (margin + place * stride).saturating_add_signed(offset);
                own.iter_mut().zip(&values[first..]).for_each(|(key, &value)| *key = mix(*key, value));
            }
            (0..words).for_each(|word| keys[word * width + number] = own[word]);
        }
        keys
    }

    /// What one template says at a word, such as `tag[-1]=DT`. `class` names the class of an earlier word.
    pub fn describe(&self, template: usize, table: &Table, word: usize, class: impl Fn(usize) -> String) -> String {
        const OUTSIDE: &str = "(none)";
        let Template { parts, history } = &self.all[template];
        let part = |&(place, offset): &(usize, isize)| {
            let (attribute, row) = (self.attributes[place], word.checked_add_signed(offset));
            let value = row.and_then(|row| table.rows().nth(row)).map_or(OUTSIDE.into(), |row| attribute.text(row));
            format!("{attribute}[{offset}]={value}")
        };
        let earlier =
            |&back: &usize| format!("class[-{back}]={}", word.checked_sub(back).map_or(OUTSIDE.into(), &class));
        parts.iter().map(part).chain(history.iter().map(earlier)).collect::<Vec<_>>().join(" and ")
    }
}
