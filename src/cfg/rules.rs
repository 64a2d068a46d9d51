//! A written grammar, and how one is put together and checked.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use super::index::Index;
use crate::base::error::{Error, Result, excerpt};
use crate::base::options::Options;
use crate::base::settings::NORMALISE;
use crate::base::symbols::Symbols;
use crate::syntax::spelling::{canonical, escape};

/// How far from one the probabilities of a nonterminal may sum, as three times 0.33 does.
const TOLERANCE: f64 = 0.0100001;

/// One symbol of a rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part<'a> {
    /// A terminal.
    Word(&'a str),
    /// A nonterminal.
    Label(&'a str),
}

/// Terminals and nonterminals, numbered together. Each is kept behind a letter that says which it is.
#[derive(Clone, Debug, Default)]
pub struct Names(Symbols);

impl Names {
    fn key(part: Part) -> String {
        match part {
            Part::Word(word) => ["w", word].concat(),
            Part::Label(label) => ["l", label].concat(),
        }
    }

    pub fn intern(&mut self, part: Part) -> u32 {
        self.0.intern(&Self::key(part))
    }

    pub fn get(&self, part: Part) -> Option<u32> {
        self.0.get(&Self::key(part))
    }

    /// A new nonterminal, whose name starts with `stem`.
    pub fn fresh(&mut self, stem: &str) -> u32 {
        let mut names = (1..).map(|number| if number == 1 { stem.to_owned() } else { format!("{stem}_{number}") });
        let name = names.find(|name| self.get(Part::Label(name)).is_none()).expect("there are only so many names");
        self.intern(Part::Label(&name))
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_word(&self, symbol: u32) -> bool {
        self.0.name(symbol).starts_with('w')
    }

    pub fn name(&self, symbol: u32) -> &str {
        &self.0.name(symbol)[1..]
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Production {
    pub left: u32,
    pub right: Vec<u32>,
    pub probability: f64,
}

/// Rules on their way to becoming a grammar.
#[derive(Clone, Debug, Default)]
pub struct Rules {
    pub(crate) names: Names,
    start: Option<u32>,
    /// The line being read, if the rules come from a file.
    pub(super) line: Option<usize>,
    productions: Vec<Production>,
    places: FxHashMap<(u32, Vec<u32>), usize>,
    first_lines: FxHashMap<u32, usize>,
    weighted: bool,
}

impl Rules {
    /// No rules yet, over the symbols of another grammar.
    pub(crate) fn over(names: Names, start: u32) -> Self {
        Self { names, start: Some(start), ..Self::default() }
    }

    /// Adds a rule. Either every rule has a probability or none has. A repeated rule adds its probability to
    /// the earlier one. The left side of the first rule is the start symbol.
    pub fn add(&mut self, left: &str, right: &[Part], probability: Option<f64>) -> Result<()> {
        if left.is_empty() || right.iter().any(|part| matches!(part, Part::Word("") | Part::Label(""))) {
            return Err(Error::input("a symbol cannot be empty; for an empty rule, leave the right side out"));
        }
        if probability.is_some_and(|probability| !(probability >= 0.0 && probability.is_finite())) {
            return Err(Error::input("a probability must be a number from 0 up"));
        }
        if !self.productions.is_empty() && self.weighted != probability.is_some() {
            let (this, earlier) = if self.weighted { ("no", "have") } else { ("a", "do not") };
            return Err(Error::input(format!(
                "a rule for {} has {this} probability, but earlier rules {earlier}",
                excerpt(left)
            )));
        }
        let left = self.names.intern(Part::Label(left));
        let right = right.iter().map(|&part| self.names.intern(part)).collect();
        self.push(left, right, probability);
        Ok(())
    }

    pub(super) fn len(&self) -> usize {
        self.productions.len()
    }

    /// Names the start symbol.
    pub fn set_start(&mut self, start: &str) {
        self.start = Some(self.names.intern(Part::Label(start)));
    }

    /// [`add`](Self::add) for symbols that have numbers, without the checks.
    pub(crate) fn push(&mut self, left: u32, right: Vec<u32>, weight: Option<f64>) {
        self.weighted = weight.is_some();
        if let Some(line) = self.line {
            self.first_lines.entry(left).or_insert(line);
        }
        let place = *self.places.entry((left, right)).or_insert_with_key(|(_, right)| {
            self.productions.push(Production { left, right: right.clone(), probability: 0.0 });
            self.productions.len() - 1
        });
        let probability = &mut self.productions[place].probability;
        *probability = weight.map_or(1.0, |weight| *probability + weight);
    }

    /// The grammar, if each nonterminal's probabilities sum to one or the `normalise` option is set.
    pub(crate) fn finish(self, options: &Options) -> Result<Cfg> {
        let rescale = !self.weighted || options.get(&NORMALISE);
        self.checked(rescale)
    }

    /// The grammar of rules whose weights are counts.
    pub(crate) fn normalised(self) -> Result<Cfg> {
        self.checked(true)
    }

    /// The grammar, with each nonterminal's weights made to sum to one if `rescale`, and otherwise checked to do so.
    pub(super) fn checked(self, rescale: bool) -> Result<Cfg> {
        let Self { names, start, mut productions, first_lines, weighted, .. } = self;
        let first = productions.first().ok_or_else(|| Error::input("the grammar has no rules"))?;
        let start = start.unwrap_or(first.left);
        if productions.iter().all(|rule| rule.left != start) {
            return Err(Error::input(format!("the start symbol {} has no rules", excerpt(names.name(start)))));
        }
        let mut sums = vec![0.0; names.len()];
        productions.iter().for_each(|rule| sums[rule.left as usize] += rule.probability);
        for Production { left, probability, .. } in &mut productions {
            let sum = sums[*left as usize];
            let scalable = sum > 0.0 && sum.is_finite();
            if rescale && scalable {
                *probability /= sum;
            } else if (sum - 1.0).abs() > TOLERANCE {
                let (name, sum) = (excerpt(names.name(*left)), sum as f32);
                let remedy = if scalable { "; correct them, or use --normalise" } else { "" };
                let cause = format!("the probabilities for {name} sum to {sum}, not 1{remedy}");
                return Err(Error { line: first_lines.get(left).copied(), ..Error::input(cause) });
            }
        }
        let words = (0..names.len() as u32).rev().filter(|&symbol| names.is_word(symbol));
        let spellings = words.map(|word| (canonical(names.name(word)).into_owned(), word)).collect();
        let index = Index::new(names.len(), &productions);
        Ok(Cfg { names, start, productions, weighted, index, spellings, fallback: None })
    }
}

/// A context-free grammar. Where it was given no probabilities, a nonterminal's rules are equally likely.
#[derive(Clone, Debug)]
pub struct Cfg {
    pub names: Names,
    pub start: u32,
    pub productions: Vec<Production>,
    pub weighted: bool,
    pub index: Index,
    spellings: FxHashMap<String, u32>,
    /// For a specialised grammar: the one that parses the sentences which it lacks.
    pub fallback: Option<Arc<Cfg>>,
}

impl Cfg {
    /// The terminal that is spelled as `word` is or, failing that, has the same canonical spelling.
    pub fn word(&self, word: &str) -> Option<u32> {
        let alike = self.spellings.get(&*canonical(word)).copied()?;
        if self.names.name(alike) == word { Some(alike) } else { self.names.get(Part::Word(word)).or(Some(alike)) }
    }

    /// The nonterminal with this name.
    pub fn label(&self, name: &str) -> Option<u32> {
        self.names.get(Part::Label(name)).or_else(|| self.names.get(Part::Label(&escape(name))))
    }

    /// The label that a symbol has in trees. A specialised grammar's `NP^7` is its original's `NP`.
    pub fn shown(&self, symbol: u32) -> &str {
        let name = self.names.name(symbol);
        let is_new =
            self.fallback.as_ref().is_some_and(|original| name.contains('^') && original.label(name).is_none());
        name.rsplit_once('^').filter(|(stem, _)| is_new && !stem.is_empty()).map_or(name, |(stem, _)| stem)
    }

    /// The numbers of the rules of each symbol.
    pub fn rules_by_left(&self) -> Vec<Vec<usize>> {
        let mut rules = vec![Vec::new(); self.names.len()];
        self.productions.iter().enumerate().for_each(|(number, rule)| rules[rule.left as usize].push(number));
        rules
    }

    /// Its sizes, as a JSON object.
    pub fn describe(&self) -> Value {
        let (words, labels): (Vec<_>, Vec<_>) =
            (0..self.names.len() as u32).partition(|&symbol| self.names.is_word(symbol));
        let rules = self.rules_by_left();
        json!({
            "kind": "grammar",
            "rules": self.productions.len(),
            "start": self.names.name(self.start),
            "nonterminals": labels.len(),
            "terminals": words.len(),
            "undefined": labels.iter().filter(|&&label| rules[label as usize].is_empty()).count(),
            "weighted": self.weighted,
        })
    }
}
