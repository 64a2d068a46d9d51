//! Chunking as tagging: a learner predicts each word's tag in one scheme, in one pass or two.

use rayon::prelude::*;

use super::finder::{Example, Finder, each, tables};
use crate::base::error::Result;
use crate::format::container::{Sections, Writer, require};
use crate::label::folds::fold;
use crate::label::tagger::Tagger;
use crate::label::{Job, Learner};
use crate::numeric::simd::Cpu;
use crate::syntax::chunks::Table;
use crate::syntax::schemes::{self, Chunk, Scheme, Tags};

pub const KIND: &str = "tagging";
const FOLDS: usize = 4;

/// Each pass after the first also sees the tags of the one before, as a last column.
pub struct Tagging(Vec<Tagger>);

/// How to train a [`Tagging`].
pub struct Plan<'a> {
    pub learner: &'static Learner,
    pub scheme: Scheme,
    pub features: &'a str,
    /// The templates of a second pass.
    pub second: Option<&'a str>,
}

impl Plan<'_> {
    pub fn train(&self, examples: &[Example], job: Job) -> Result<Tagging> {
        let gold: Vec<_> = examples.iter().map(|own| self.scheme.tags(&own.chunks, own.words.len())).collect();
        let learn = |features, tables: &[&Table], gold: &mut dyn Iterator<Item = &Tags>, job| {
            Tagger::train(self.learner, features, tables, gold.flat_map(Tags::iter), job)
        };
        let all = tables(examples);
        let Some(second) = self.second.filter(|_| examples.len() >= FOLDS) else {
            return Ok(Tagging(vec![learn(self.features, &all, &mut gold.iter(), job)?]));
        };
        // The second pass must learn from the mistakes that the first makes on sentences that it has not seen.
        let job = job.each_of(2 * FOLDS + 2);
        let guesses = |number: usize| {
            let rest: Vec<_> = fold(&all, number, FOLDS).0.copied().collect();
            let tagger = learn(self.features, &rest, &mut fold(&gold, number, FOLDS).0, job)?;
            each(fold(examples, number, FOLDS).1, job, |example| Tags::from_iter(tagger.tag(job.cpu, &example.words)))
        };
        let guesses = (0..FOLDS).into_par_iter().map(guesses).collect::<Result<Vec<_>>>()?;
        let wider: Vec<_> =
            all.iter().zip(guesses.iter().flatten()).map(|(words, tags)| words.with(tags.iter())).collect();
        let passes = [(self.features, all), (second, wider.iter().collect())];
        let passes = passes.par_iter().map(|(features, tables)| learn(features, tables, &mut gold.iter(), job));
        passes.collect::<Result<_>>().map(Tagging)
    }
}

impl Tagging {
    pub fn load(file: &Sections, width: usize) -> Result<Self> {
        let [passes] = file.array::<u8, 1>("passes")?;
        require(matches!(passes, 1 | 2), "passes")?;
        (0..passes.into()).map(|pass: usize| Tagger::load(file, width + pass)).collect::<Result<_>>().map(Self)
    }
}

impl Finder for Tagging {
    fn find(&self, cpu: Cpu, words: &Table) -> Vec<Chunk<'_>> {
        let first = self.0[0].tag(cpu, words);
        schemes::flat(self.0[1..].iter().fold(first, |guesses, pass| pass.tag(cpu, &words.with(guesses))).into_iter())
    }

    fn save(&self, file: &mut Writer) {
        file.line("finder", KIND);
        file.numbers("passes", &[self.0.len() as u8]);
        self.0.iter().for_each(|pass| pass.save(file));
    }

    fn rules(&self) -> String {
        self.0.iter().map(|pass| pass.rules.as_str()).collect()
    }
}
