//! Words as rows of numbered features, in training and afterwards.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::numbers::Numbers;
use super::templates::{Template, Templates};
use super::{Job, Shape};
use crate::base::error::{Error, Result};
use crate::classify::linear::mix;
use crate::numeric::vector::argmax;
use crate::syntax::chunks::Table;

pub type Class = u16;

/// The number of any feature that a model does not know.
pub const UNKNOWN: u32 = 0;

/// A key with its template's classes mixed in. `before` ends with the class of the word before.
fn with_history(key: u64, template: &Template, before: &[Class]) -> u64 {
    let class = |back| before.len().checked_sub(back).map_or(u64::MAX, |word| before[word].into());
    template.history.iter().fold(key, |key, &back| mix(key, class(back)))
}

/// Training sentences. A feature belongs to one template, so equal numbers only ever meet in one place of a row.
#[derive(Default)]
pub struct Examples {
    /// Row after row.
    pub features: Vec<u32>,
    pub classes: Vec<Class>,
    pub sentences: Vec<Range<usize>>,
    /// For each feature: its key, how often it occurs, and its first place in `features`.
    pub keys: Vec<u64>,
    pub counts: Vec<u32>,
    pub firsts: Vec<usize>,
    pub width: usize,
    pub class_count: usize,
    /// Whether any feature holds the classes of earlier words.
    pub has_history: bool,
}

impl Examples {
    /// `classes` has the class of every word. They are numbered from the most frequent.
    pub fn new(templates: &Templates, tables: &[&Table], classes: Vec<Class>, job: Job) -> Result<Self> {
        let (width, mut numbers) = (templates.all.len(), FxHashMap::default());
        let mut this = Self { width, keys: vec![0], counts: vec![0], firsts: vec![0], ..Self::default() };
        this.features.try_reserve_exact(classes.len() * width)?;
        for table in tables {
            job.check()?;
            let start = this.features.len() / width;
            this.sentences.push(start..start + table.len());
            for (word, row) in templates.keys(table).chunks_exact(width).enumerate() {
                for (&key, template) in row.iter().zip(&templates.all) {
                    let key = with_history(key, template, &classes[start..start + word]);
                    let number = *numbers.entry(key).or_insert_with(|| {
                        this.keys.push(key);
                        this.firsts.push(this.features.len());
                        this.keys.len() as u32 - 1
                    });
                    this.features.push(number);
                }
            }
        }
        this.counts.resize(this.keys.len(), 0);
        this.features.iter().for_each(|&feature| this.counts[feature as usize] += 1);
        let class_count = classes.iter().max().map_or(0, |&last| usize::from(last) + 1);
        let has_history = templates.all.iter().any(|template| !template.history.is_empty());
        Ok(Self { classes, class_count, has_history, ..this })
    }

    pub fn len(&self) -> usize {
        self.classes.len()
    }

    pub fn row(&self, word: usize) -> &[u32] {
        &self.features[word * self.width..][..self.width]
    }

    /// The number of every word.
    pub fn words(&self) -> Range<u32> {
        0..self.len() as u32
    }

    /// A word's feature under one template.
    pub fn feature(&self, word: u32, template: usize) -> u32 {
        self.features[word as usize * self.width + template]
    }

    pub fn class(&self, word: u32) -> Class {
        self.classes[word as usize]
    }

    /// Sorts words by their feature under one template, and gives each feature with its words, in their old order.
    pub fn branches<'a>(&'a self, words: &'a mut [u32], template: usize) -> impl Iterator<Item = (u32, &'a mut [u32])> {
        let feature = move |word: u32| self.feature(word, template);
        words.sort_by_key(|&word| feature(word));
        words.chunk_by_mut(move |&a, &b| feature(a) == feature(b)).map(move |same| (feature(same[0]), same))
    }

    /// The template of a feature.
    pub fn template(&self, feature: u32) -> usize {
        self.firsts[feature as usize] % self.width
    }

    /// How many of these words have each class.
    pub fn tally(&self, words: impl IntoIterator<Item = u32>) -> Vec<u32> {
        let mut counts = vec![0; self.class_count];
        words.into_iter().for_each(|word| counts[usize::from(self.class(word))] += 1);
        counts
    }

    /// For a learner that weighs whole sequences of classes, and so cannot have them in its features.
    pub fn refuse_history(&self, learner: &str) -> Result<()> {
        if self.has_history {
            return Err(Error::usage(format!("{learner} relates classes itself; leave `class` out of its features")));
        }
        Ok(())
    }

    /// The shape of a model that has kept these features.
    pub fn shape(&self, kept: &Kept) -> Shape {
        Shape { features: kept.originals.len(), classes: self.class_count, width: self.width }
    }
}

/// The class with the greatest count. Of equals it is the first, and so the most frequent in training.
pub fn majority<T: PartialOrd + Copy>(counts: &[T]) -> Class {
    argmax(counts) as Class
}

/// The features that a model needs, numbered afresh from 1.
pub struct Kept {
    numbers: Vec<u32>,
    /// For each of the new numbers, the feature of the examples.
    pub originals: Vec<u32>,
}

impl Kept {
    pub fn new(examples: &Examples) -> Self {
        Self { numbers: vec![UNKNOWN; examples.keys.len()], originals: vec![UNKNOWN] }
    }

    /// The model's number for a feature of the examples.
    pub fn number(&mut self, feature: u32) -> u32 {
        if self.numbers[feature as usize] == UNKNOWN && feature != UNKNOWN {
            self.numbers[feature as usize] = self.originals.len() as u32;
            self.originals.push(feature);
        }
        self.numbers[feature as usize]
    }
}

/// The words of a sentence to label.
pub struct Rows<'a> {
    templates: &'a Templates,
    numbers: &'a Numbers,
    keys: Vec<u64>,
    features: Vec<u32>,
    /// The templates whose features must be looked up again for each choice of earlier classes.
    with_history: Vec<usize>,
}

impl<'a> Rows<'a> {
    pub fn new(templates: &'a Templates, numbers: &'a Numbers, table: &Table) -> Self {
        let keys = templates.keys(table);
        let features = keys.iter().map(|&key| numbers.get(key)).collect();
        let with_history = (0..templates.all.len()).filter(|&own| !templates.all[own].history.is_empty()).collect();
        Self { templates, numbers, keys, features, with_history }
    }

    pub fn len(&self) -> usize {
        self.keys.len() / self.templates.all.len()
    }

    /// Every row, for a model without classes in its features.
    pub fn all(&self) -> std::slice::ChunksExact<'_, u32> {
        self.features.chunks_exact(self.templates.all.len())
    }

    /// A word's features after the classes `before`, of which only the last few matter.
    pub fn row(&mut self, word: usize, before: &[Class]) -> &[u32] {
        let width = self.templates.all.len();
        for &template in &self.with_history {
            let key = with_history(self.keys[word * width + template], &self.templates.all[template], before);
            self.features[word * width + template] = self.numbers.get(key);
        }
        &self.features[word * width..][..width]
    }

    /// Classifies one word after another.
    pub fn greedily(&mut self, mut classify: impl FnMut(&[u32]) -> Class) -> Vec<Class> {
        let mut classes = Vec::with_capacity(self.len());
        for word in 0..self.len() {
            classes.push(classify(self.row(word, &classes)));
        }
        classes
    }
}
