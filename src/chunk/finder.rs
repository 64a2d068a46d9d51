//! What every method becomes: something that finds the chunks of a sentence. Finders are made of other finders.

use rayon::prelude::*;

use crate::base::error::Result;
use crate::format::container::Writer;
use crate::label::Job;
use crate::numeric::simd::Cpu;
use crate::score::{Counts, chunk_counts};
use crate::syntax::chunks::Table;
use crate::syntax::schemes::{self, Chunk};

pub trait Finder: Send + Sync {
    /// The sorted chunks of a sentence that is as wide as those it learned from. They never cross.
    fn find(&self, cpu: Cpu, words: &Table) -> Vec<Chunk<'_>>;

    /// Writes a `finder` section that names its kind, and then the rest.
    fn save(&self, file: &mut Writer);

    /// What it learned, for a person to read, if that is rules.
    fn rules(&self) -> String {
        String::new()
    }
}

/// A training sentence, of one or more words.
#[derive(Clone)]
pub struct Example<'a> {
    pub words: Table<'a>,
    pub chunks: Vec<Chunk<'a>>,
}

pub fn tables<'a>(examples: &'a [Example]) -> Vec<&'a Table<'a>> {
    examples.iter().map(|example| &example.words).collect()
}

/// What `work` gives for each example, on all threads.
pub fn each<'a, T: Send>(examples: &'a [Example], job: Job, work: impl Fn(&'a Example) -> T + Sync) -> Result<Vec<T>> {
    examples.par_iter().map(|example| job.each_of(examples.len()).done().map(|()| work(example))).collect()
}

/// How the chunks that were found in these examples compare with their own.
pub fn score(examples: &[Example], found: &[Vec<Chunk>]) -> Counts {
    chunk_counts(examples.iter().zip(found).map(|(example, found)| (&example.chunks[..], &found[..])))
}

pub fn word_count(examples: &[Example]) -> usize {
    examples.iter().map(|example| example.words.len()).sum()
}

/// Whether any example has a chunk inside another.
pub fn any_nest(examples: &[Example]) -> bool {
    examples.iter().any(|example| schemes::nest(&example.chunks))
}

/// The rules of several parts, each under its heading.
pub fn headed(parts: impl IntoIterator<Item = (String, String)>) -> String {
    let parts = parts.into_iter().filter(|(_, rules)| !rules.is_empty());
    parts.map(|(heading, rules)| format!("# {heading}\n{rules}")).collect()
}
