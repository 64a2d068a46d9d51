//! What every method becomes: something that finds the chunks of a sentence. Finders are made of other finders.

use rayon::prelude::*;

use crate::base::error::Result;
use crate::format::container::Writer;
use crate::label::Job;
use crate::numeric::simd::Cpu;
use crate::score::chunk_counts;
use crate::syntax::chunks::Table;
use crate::syntax::schemes::Chunk;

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

/// The F1 of these chunks, which were found in these examples.
pub fn f1<'a>(examples: &'a [Example], found: &'a [Vec<Chunk>]) -> f64 {
    chunk_counts(examples.iter().zip(found).map(|(example, found)| (&example.chunks[..], &found[..]))).f1()
}

/// The examples to learn from, and the last tenth to judge by. A single one serves as both.
pub fn hold_out<'a, 'b>(examples: &'a [Example<'b>]) -> (&'a [Example<'b>], &'a [Example<'b>]) {
    let (first, last) = examples.split_at(examples.len() * 9 / 10);
    (if first.is_empty() { last } else { first }, last)
}

/// The rules of several parts, each under its heading.
pub fn headed(parts: impl IntoIterator<Item = (String, String)>) -> String {
    let parts = parts.into_iter().filter(|(_, rules)| !rules.is_empty());
    parts.map(|(heading, rules)| format!("# {heading}\n{rules}")).collect()
}
