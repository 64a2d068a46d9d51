//! Clause identification (Tjong Kim Sang 2001). With each chunk reduced to its head, one chunker finds where clauses
//! start and another where they end, and rules pair them.

use super::file::{Loader, save_heads};
use super::finder::{Example, Finder, headed};
use super::level::{Level, WIDTH};
use super::recipe::Recipe;
use crate::base::error::Result;
use crate::format::container::Writer;
use crate::format::treebank::head_table;
use crate::label::Job;
use crate::numeric::simd::Cpu;
use crate::syntax::chunks::Table;
use crate::syntax::heads::HeadTable;
use crate::syntax::schemes::{self, Chunk};

pub const KIND: &str = "clauses";
/// How many clauses start or end at an item.
const COUNTS: [&str; 6] = ["0", "1", "2", "3", "4", "5"];

struct Clauses {
    heads: HeadTable,
    label: String,
    /// Each marks single items with their count.
    starts: Box<dyn Finder>,
    ends: Box<dyn Finder>,
}

fn name(count: usize) -> &'static str {
    COUNTS[count.min(COUNTS.len() - 1)]
}

/// The chunks are those of a third column, if there is one.
fn reduced<'a, 'b>(words: &'b Table<'a>, heads: &HeadTable) -> Level<'a, 'b> {
    let mut level = Level::of_words(words);
    if words.width > 2 {
        level.join(&schemes::flat(words.column(2)), heads);
    }
    level
}

/// The items with what the ends depend on: how many clauses start at each, and how many have started inside the
/// sentence by then.
fn with_starts<'a>(items: &Table<'a>, starts: &[usize]) -> Table<'a> {
    let so_far = starts.iter().scan(0, |total, count| {
        *total += count;
        Some(name(total.saturating_sub(1)))
    });
    items.with(starts.iter().map(|&count| name(count))).with(so_far)
}

fn marks(counts: &[usize]) -> Vec<Chunk<'static>> {
    let marked = counts.iter().enumerate().filter(|&(_, &count)| count > 0);
    marked.map(|(item, &count)| Chunk { start: item, end: item + 1, label: name(count) }).collect()
}

pub fn train(recipe: &Recipe, examples: &[Example], job: Job) -> Result<Box<dyn Finder>> {
    let (heads, mut of_starts, mut of_ends) = (head_table(job.options)?, Vec::new(), Vec::new());
    for example in examples {
        let level = reduced(&example.words, &heads);
        let [mut starts, mut ends] = [(); 2].map(|()| vec![0; level.items.len()]);
        for clause in example.chunks.iter().map(|&clause| level.to_items(clause)) {
            starts[clause.start] += 1;
            ends[clause.end - 1] += 1;
        }
        let items = level.table();
        of_ends.push(Example { words: with_starts(&items, &starts), chunks: marks(&ends) });
        of_starts.push(Example { words: items, chunks: marks(&starts) });
    }
    let (starts, ends) =
        rayon::join(|| recipe.flat(&of_starts, job.part(0.5)), || recipe.flat(&of_ends, job.part(0.5)));
    let label = examples.iter().find_map(|example| example.chunks.first()).map_or("S", |clause| clause.label);
    Ok(Box::new(Clauses { heads, label: label.to_owned(), starts: starts?, ends: ends? }))
}

pub fn load(loader: Loader) -> Result<Box<dyn Finder>> {
    let (heads, label) = (loader.heads()?, loader.file.line("label")?.to_owned());
    Ok(Box::new(Clauses { heads, label, starts: loader.flat(WIDTH)?, ends: loader.flat(WIDTH + 2)? }))
}

/// An end closes the innermost clause, but none closes a clause that began the sentence. What stays open closes before
/// any final punctuation, and the outermost at the very end.
fn pair(starts: &[usize], ends: &[usize], has_stop: bool) -> Vec<(usize, usize)> {
    let (mut clauses, mut open, last) = (Vec::new(), Vec::new(), starts.len() - 1);
    for item in 0..=last {
        open.extend(std::iter::repeat_n(item, starts[item]));
        let closing = if item + usize::from(has_stop) >= last { usize::MAX } else { ends[item] };
        let staying = usize::from(open.first() == Some(&0) && item < last);
        clauses.extend(open.drain(open.len().saturating_sub(closing).max(staying)..).map(|start| (start, item + 1)));
    }
    clauses
}

impl Finder for Clauses {
    fn find(&self, cpu: Cpu, words: &Table) -> Vec<Chunk<'_>> {
        let level = reduced(words, &self.heads);
        let counts = |finder: &dyn Finder, items: &Table| {
            let mut counts = vec![0; items.len()];
            for mark in finder.find(cpu, items) {
                counts[mark.start..mark.end].fill(COUNTS.iter().position(|&own| own == mark.label).unwrap_or(1));
            }
            counts
        };
        let items = level.table();
        let starts = counts(&*self.starts, &items);
        let ends = counts(&*self.ends, &with_starts(&items, &starts));
        let has_stop = !words.get(words.len() - 1, 0).contains(char::is_alphanumeric);
        let clause = |(start, end)| level.to_words(Chunk { start, end, label: &self.label });
        let mut clauses: Vec<_> = pair(&starts, &ends, has_stop).into_iter().map(clause).collect();
        schemes::sort(&mut clauses);
        clauses.dedup();
        clauses
    }

    fn save(&self, file: &mut Writer) {
        file.line("finder", KIND);
        save_heads(&self.heads, file);
        file.line("label", &self.label);
        self.starts.save(file);
        self.ends.save(file);
    }

    fn rules(&self) -> String {
        headed([("Starts".into(), self.starts.rules()), ("Ends".into(), self.ends.rules())])
    }
}
