//! Nested phrases by a cascade of chunkers (Tjong Kim Sang 2001). The lowest finds phrases of words, and each further
//! one phrases of what has been found.

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::file::{Loader, save_heads};
use super::finder::{Example, Finder, headed, word_count};
use super::level::{Level, WIDTH};
use super::recipe::Recipe;
use crate::base::error::Result;
use crate::base::settings::LEVELS;
use crate::format::container::{Writer, require};
use crate::format::treebank::head_table;
use crate::label::Job;
use crate::numeric::simd::Cpu;
use crate::syntax::chunks::Table;
use crate::syntax::heads::HeadTable;
use crate::syntax::schemes::{self, Chunk};

pub const KIND: &str = "cascade";
/// The most levels that have a chunker of their own, and the most in all.
const MOST_CHUNKERS: usize = 20;
const MOST_LEVELS: usize = 60;

struct Cascade {
    heads: HeadTable,
    /// From the bottom up. The last serves every further level.
    chunkers: Vec<Box<dyn Finder>>,
    /// Where nearly every training sentence is one phrase: the usual label of that, which goes over any leftovers.
    whole: Option<String>,
}

/// The chunks of each height, where one with no other inside it has height 0.
fn by_height<'a>(chunks: &[Chunk<'a>]) -> Vec<Vec<Chunk<'a>>> {
    let (mut levels, mut done) = (Vec::new(), Vec::<(Chunk, usize)>::new());
    for &chunk in chunks.iter().rev() {
        let mut height = 0;
        while let Some((_, below)) = done.pop_if(|(inner, _)| inner.end <= chunk.end) {
            height = height.max(below + 1);
        }
        done.push((chunk, height));
        levels.resize(levels.len().max(height + 1), Vec::new());
        levels[height].push(chunk);
    }
    levels.iter_mut().for_each(|level| level.reverse());
    levels
}

/// The most frequent label of a phrase over a whole sentence, if nine in ten sentences have one.
fn usual_whole(examples: &[Example]) -> Option<String> {
    let whole = examples
        .iter()
        .filter_map(|example| example.chunks.first().filter(|first| first.end - first.start == example.words.len()));
    let mut labels: Vec<_> = whole.map(|chunk| chunk.label).collect();
    labels.sort_unstable();
    let usual = labels.chunk_by(|a, b| a == b).max_by_key(|same| same.len());
    usual.filter(|_| labels.len() * 10 >= examples.len() * 9).map(|same| same[0].to_owned())
}

pub fn train(recipe: &Recipe, examples: &[Example], job: Job) -> Result<Box<dyn Finder>> {
    let (heads, mut levels) = (head_table(job.options)?, vec![Vec::new()]);
    let chunkers = if job.options.text(&LEVELS) == Some("separate") { MOST_CHUNKERS } else { 2 };
    for example in examples {
        let mut level = Level::of_words(&example.words);
        // After the top comes a level with nothing to find, so that the cascade learns to stop.
        let heights = by_height(&example.chunks).into_iter().chain([Vec::new()]);
        for (height, chunks) in heights.take(MOST_LEVELS).enumerate() {
            let chunks: Vec<_> = chunks.into_iter().map(|chunk| level.to_items(chunk)).collect();
            let words = if height == 0 { example.words.clone() } else { level.table() };
            level.join(&chunks, &heads);
            let chunker = height.min(chunkers - 1);
            levels.resize(levels.len().max(chunker + 1), Vec::new());
            levels[chunker].push(Example { words, chunks });
        }
    }
    let total: usize = levels.iter().map(|level| word_count(level)).sum();
    let chunkers = levels.par_iter().map(|level| recipe.flat(level, job.part(word_count(level) as f64 / total as f64)));
    Ok(Box::new(Cascade { heads, chunkers: chunkers.collect::<Result<_>>()?, whole: usual_whole(examples) }))
}

pub fn load(loader: Loader) -> Result<Box<dyn Finder>> {
    let (heads, whole) = (loader.heads()?, loader.file.lines("whole")?.next().map(String::from));
    let [count] = loader.file.array::<u8, 1>("chunkers")?;
    require(count > 0, "chunkers")?;
    let chunkers = (0..count).map(|height| loader.flat(if height == 0 { loader.width } else { WIDTH }));
    Ok(Box::new(Cascade { heads, chunkers: chunkers.collect::<Result<_>>()?, whole }))
}

impl Finder for Cascade {
    fn find(&self, cpu: Cpu, words: &Table) -> Vec<Chunk<'_>> {
        let (mut level, mut found, mut seen) = (Level::of_words(words), Vec::new(), FxHashSet::default());
        for height in 0..if self.chunkers.len() > 1 { MOST_LEVELS } else { 1 } {
            let chunker = &self.chunkers[height.min(self.chunkers.len() - 1)];
            let mut chunks = if height == 0 { chunker.find(cpu, words) } else { chunker.find(cpu, &level.table()) };
            chunks.retain(|&chunk| seen.insert(level.to_words(chunk)));
            if chunks.is_empty() && height + 1 >= self.chunkers.len() {
                break;
            }
            found.extend(chunks.iter().map(|&chunk| level.to_words(chunk)));
            level.join(&chunks, &self.heads);
        }
        let has_whole = found.iter().any(|chunk| chunk.end - chunk.start == words.len());
        if let Some(label) = &self.whole
            && !has_whole
        {
            found.push(Chunk { start: 0, end: words.len(), label });
        }
        // Of chunks over the same words, the one that was found later is the outer.
        found.reverse();
        schemes::sort(&mut found);
        found
    }

    fn save(&self, file: &mut Writer) {
        file.line("finder", KIND);
        save_heads(&self.heads, file);
        file.lines("whole", self.whole.as_deref().into_iter());
        file.numbers("chunkers", &[self.chunkers.len() as u8]);
        self.chunkers.iter().for_each(|chunker| chunker.save(file));
    }

    fn rules(&self) -> String {
        headed(self.chunkers.iter().enumerate().map(|(height, own)| (format!("Level {height}"), own.rules())))
    }
}
