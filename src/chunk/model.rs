//! A trained chunker: a finder, and taggers for the columns that its input may lack.

use std::borrow::Cow;

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use serde_json::{Map, Value, json};

use super::finder::{Example, Finder, any_nest};
use super::recipe::Recipe;
use crate::base::error::{Error, Result};
use crate::base::options::{Options, Setting};
use crate::base::settings::{CHUNKING, COMBINING, EPOCHS, LEARNER, SEED, TASK};
use crate::base::threads;
use crate::format::treebank::word_classes;
use crate::label::Job;
use crate::label::crf::{CRF, WORD_FEATURES};
use crate::label::tagger::Tagger;
use crate::numeric::float_mode::pool_thread;
use crate::numeric::simd::Cpu;
use crate::syntax::chunks::{Chunks, Table};
use crate::syntax::classes::WordClasses;
use crate::syntax::schemes::{self, Chunk, Scheme};
use crate::syntax::treebank::Treebank;

/// A column with more values than this, such as one of lemmas, gets no tagger.
const MOST_VALUES: usize = 300;
const TAGGER_EPOCHS: &str = "4";
pub(super) const MOST_COLUMNS: usize = 64;

/// A chunker or other shallow parser. It never changes, so threads may share it.
pub struct Chunker {
    /// The columns that it reads, and whether they came after one that counts the words.
    pub(super) width: usize,
    pub(super) numbered: bool,
    /// For the second column and those after it, as far as they can be predicted from those before.
    pub(super) taggers: Vec<Tagger>,
    /// With these it reads words alone, and takes their classes as a second column.
    pub(super) classes: Option<WordClasses>,
    pub(super) finder: Box<dyn Finder>,
    /// That of the training data, in which it answers by default.
    pub(super) scheme: Scheme,
    pub(super) nested: bool,
    /// How many different labels the training chunks had.
    pub(super) labels: usize,
    pub(super) options: Vec<(String, String)>,
}

/// The examples of these sentences, and whether a first column that counts the words was left out.
pub(super) fn examples<'a>(sentences: &'a [Cow<Chunks>]) -> Result<(Vec<Example<'a>>, bool)> {
    let mut examples: Vec<_> =
        sentences.iter().map(|own| Example { words: own.input(), chunks: own.chunks() }).collect();
    let width = examples.first().ok_or_else(|| Error::input("there are no sentences"))?.words.width;
    if let Some(other) = examples.iter().find(|example| example.words.width != width) {
        let cause = format!("some sentences have {} columns, and others {}", width + 1, other.words.width + 1);
        return Err(Error::input(cause));
    }
    if width > MOST_COLUMNS {
        return Err(Error::limit(format!("there are more than {MOST_COLUMNS} columns before the chunk tags")));
    }
    let numbered = examples.iter().all(|example| example.words.is_numbered());
    if numbered {
        examples.iter_mut().for_each(|example| example.words = example.words.columns(1..width));
    }
    Ok((examples, numbered))
}

/// The scheme for answers about sentences like these.
pub(super) fn scheme_of(sentences: &[Cow<Chunks>], nested: bool) -> Scheme {
    if nested { Scheme::Brackets } else { Scheme::of(sentences.iter().map(|own| own.tags().collect())) }
}

fn with_classes<'a>(words: &Table<'a>, classes: &'a WordClasses) -> Table<'a> {
    words.columns(0..1).with(words.column(0).map(|word| classes.of(word)))
}

/// A tagger that predicts one column from those before it.
fn learn_column(examples: &[Example], column: usize, job: Job) -> Result<Tagger> {
    let tables: Vec<_> = examples.iter().map(|example| example.words.columns(0..column)).collect();
    let values = examples.iter().flat_map(|example| example.words.column(column));
    let options =
        Options::new().with(EPOCHS.name, TAGGER_EPOCHS)?.with(SEED.name, &job.options.get::<String>(&SEED))?;
    let features = if column == 1 { WORD_FEATURES } else { CRF.features };
    Tagger::train(&CRF, features, &tables.iter().collect::<Vec<_>>(), values, job.with(&options))
}

impl Chunker {
    /// Learns from column files or trees whatever the `task` option names, by the learner that `method` names.
    pub fn train(treebank: &Treebank, options: &Options) -> Result<Self> {
        let (recipe, sentences) = (Recipe::new(options)?, treebank.to_chunks(options)?);
        let classes = word_classes(options)?;
        let (mut examples, numbered) = examples(&sentences).map_err(|error| treebank.blame(error))?;
        let width = if classes.is_some() { 1 } else { examples[0].words.width };
        if let Some(classes) = &classes {
            examples.iter_mut().for_each(|example| example.words = with_classes(&example.words, classes));
        }
        let labels =
            examples.iter().flat_map(|own| &own.chunks).map(|chunk| chunk.label).collect::<FxHashSet<_>>().len();
        if labels == 0 {
            return Err(treebank.blame(Error::input("there are no chunks to learn from")));
        }
        let nested = any_nest(&examples);
        let values = |column| examples.iter().flat_map(|own| own.words.column(column)).collect::<FxHashSet<_>>().len();
        let columns: Vec<_> = (1..width).take_while(|&column| values(column) <= MOST_VALUES).collect();
        let (finder, taggers) = threads::run(threads::count(options), options, pool_thread, |watch| {
            let job = Job::new(options, watch);
            let tagger = |&column| learn_column(&examples, column, job.part(0.1).each_of(columns.len()));
            let taggers = || columns.par_iter().map(tagger).collect::<Result<_>>();
            let (finder, taggers) = rayon::join(|| recipe.train(&examples, nested, job.part(0.9)), taggers);
            Ok((finder?, taggers?))
        })?;
        let nested = nested || options.text(&TASK) == Some("clauses");
        let scheme = scheme_of(&sentences, nested);
        Ok(Self { width, numbered, taggers, classes, finder, scheme, nested, labels, options: record(options) })
    }

    /// Its sizes and how it was made, as a JSON object.
    pub fn describe(&self) -> Value {
        let options: Map<_, _> = self.options.iter().map(|(name, value)| (name.clone(), json!(value))).collect();
        json!({
            "kind": "chunker",
            "columns": self.width,
            "needs": if self.taggers.len() + 1 < self.width { self.width } else { 1 },
            "labels": self.labels,
            "scheme": self.scheme.name(),
            "nested": self.nested,
            "options": options,
        })
    }

    /// The rules that it learned, for a person to read. It is an error if its method learns none.
    pub fn rules(&self) -> Result<String> {
        let none = || Error::usage("this chunker has no rules; allis, ilp, tree, automaton, lscg and mdl learn some");
        Some(self.finder.rules()).filter(|rules| !rules.is_empty()).ok_or_else(none)
    }

    /// The columns that it reads of a sentence, without any gold tags, and with those that are missing predicted.
    pub(super) fn complete<'a>(&'a self, cpu: Cpu, given: &Table<'a>) -> Result<Table<'a>> {
        if given.len() == 0 {
            return Ok(given.clone());
        }
        let first = usize::from(self.numbered && given.is_numbered());
        let mut width = (given.width - first).min(self.width);
        if width > 1 && width == given.width - first && self.is_gold(given.column(given.width - 1), width - 1) {
            width -= 1;
        }
        let mut words = given.columns(first..first + width);
        while words.width < self.width {
            let missing = || Error::input(format!("the chunker reads {} columns, and there are {width}", self.width));
            words = words.with(self.taggers.get(words.width - 1).ok_or_else(missing)?.tag(cpu, &words));
        }
        Ok(self.classes.as_ref().map(|classes| with_classes(&words, classes)).unwrap_or(words))
    }

    /// Whether a last column holds chunk tags, and not what stood in that place in training.
    fn is_gold<'a>(&self, mut values: impl Iterator<Item = &'a str> + Clone, column: usize) -> bool {
        let is_usual = |value| self.taggers.get(column - 1).is_some_and(|own| own.classes.get(value).is_some());
        values.clone().all(|value| schemes::labels(value).is_some())
            && (values.clone().all(|value| value == "O") || !values.all(is_usual))
    }

    pub(super) fn find(&self, cpu: Cpu, words: &Table) -> Vec<Chunk<'_>> {
        if words.len() == 0 { Vec::new() } else { self.finder.find(cpu, words) }
    }
}

/// The options that made a model, apart from those left at their defaults.
fn record(options: &Options) -> Vec<(String, String)> {
    let value = |setting: &Setting| {
        let value = options.text(setting).filter(|&own| own != setting.default || setting.name == LEARNER.name)?;
        Some((setting.name.to_owned(), value.split_whitespace().collect::<Vec<_>>().join(" ")))
    };
    CHUNKING.iter().chain(COMBINING).chain(&[TASK, EPOCHS, SEED]).filter_map(value).collect()
}
