//! Word alignments: read from a file, or learned by EM for a model that favours the diagonal (Dyer, Chahuneau and
//! Smith 2013). Parallel text is often scarce, so words are also drawn together by like spelling and equal tags.

use rustc_hash::FxHashMap;

use super::quasi::Link;
use crate::base::error::{Error, Result, excerpt};
use crate::base::symbols::Symbols;
use crate::syntax::dependencies::{BLANK, Column, Dependencies};

const ITERATIONS: usize = 6;
/// In the log of a link's prior: the gain from equal tags and from equal spelling, and the loss from lying a whole
/// sentence off the diagonal.
const SAME_TAG: f32 = 2.0;
const COGNATE: f32 = 5.0;
const TENSION: f32 = 2.0;
/// The score of having no link, and the count added to each pair of types.
const NULL: f32 = 0.02;
const SMOOTHING: f32 = 0.01;
/// Lighter links are left out.
const LEAST_LINK: f32 = 0.1;

/// Reads a line of links such as `0-0 1-2` for each pair: the index of a source word, and of a target word.
pub fn read(text: &str, pairs: &[[&Dependencies; 2]]) -> Result<Vec<Vec<Link>>> {
    let (lines, filled) = (text.lines().count(), text.trim_end().lines().count());
    if lines < pairs.len() || filled > pairs.len() {
        let found = lines.min(filled.max(pairs.len()));
        return Err(Error::input(format!("there are {found} lines of links for {} pairs of sentences", pairs.len()))
            .at_line(found.min(pairs.len()) + 1));
    }
    let of_line = |(number, (line, &pair))| read_line(line, pair).map_err(|error| error.at_line(number));
    (1..).zip(text.lines().zip(pairs)).map(of_line).collect()
}

fn read_line(line: &str, pair: [&Dependencies; 2]) -> Result<Vec<Link>> {
    let [sources, targets] = pair.map(Dependencies::len);
    let mut links = Vec::new();
    for link in line.split_whitespace() {
        let ends = link.split_once('-').and_then(|(source, target)| source.parse().ok().zip(target.parse().ok()));
        let Some((source, target)) = ends else {
            return Err(Error::input(format!("`{}` is not a link such as `0-1`", excerpt(link))));
        };
        if source >= sources || target >= targets {
            return Err(Error::input(format!(
                "the link {link} is out of range for {sources} source and {targets} target words, counted from 0"
            )));
        }
        links.push(Link { source, target, weight: 1.0 });
    }
    links.sort_by_key(|link| (link.source, link.target));
    links.dedup();
    Ok(links)
}

/// Learns both directions together. A link's weight is the geometric mean of its two posteriors, and both directions
/// count only that (Liang, Taskar and Klein 2006). `check` can cancel.
pub fn learn(pairs: &[[&Dependencies; 2]], check: impl Fn() -> Result<()>) -> Result<Vec<Vec<Link>>> {
    let mut lexicon = Lexicon::default();
    let grids = pairs.iter().map(|&pair| check().map(|()| lexicon.grid(pair))).collect::<Result<Vec<_>>>()?;
    let (mut tables, mut links) = (vec![[SMOOTHING; 2]; lexicon.entries.len()], Vec::new());
    for _ in 0..ITERATIONS {
        let mut counts = vec![0.0; lexicon.entries.len()];
        links.clear();
        for grid in &grids {
            check()?;
            let weights = grid.weights(&tables);
            grid.cells.iter().zip(&weights).for_each(|(cell, weight)| counts[cell.entry as usize] += weight);
            links.push(grid.links(&weights));
        }
        tables = lexicon.probabilities(&counts);
    }
    Ok(links)
}

/// The types of word on each side, and an entry for each two that occur in one pair of sentences.
#[derive(Default)]
struct Lexicon {
    types: [Symbols; 2],
    entries: Vec<Entry>,
    numbers: FxHashMap<[u32; 2], u32>,
}

struct Entry {
    types: [u32; 2],
    likeness: f32,
}

impl Lexicon {
    /// The number of the entry for a source type and a target type, which is added if it is new.
    fn number(&mut self, types: [u32; 2]) -> u32 {
        *self.numbers.entry(types).or_insert_with(|| {
            let likeness = likeness(self.types[0].name(types[0]), self.types[1].name(types[1]));
            self.entries.push(Entry { types, likeness });
            self.entries.len() as u32 - 1
        })
    }

    fn grid(&mut self, pair @ [source, target]: [&Dependencies; 2]) -> Grid {
        let [from, to]: [Vec<_>; 2] = [0, 1]
            .map(|side| (0..pair[side].len()).map(|word| self.types[side].intern(&stem(pair[side], word))).collect());
        let mut cells = Vec::with_capacity(from.len() * to.len());
        for (i, &source_type) in from.iter().enumerate() {
            for (j, &target_type) in to.iter().enumerate() {
                let entry = self.number([source_type, target_type]);
                let offset = ((i as f32 + 0.5) / from.len() as f32 - (j as f32 + 0.5) / to.len() as f32).abs();
                let same_tag = source.tag(i) == target.tag(j) && source.tag(i) != BLANK;
                let fit = (SAME_TAG * f32::from(same_tag) - TENSION * offset).exp();
                cells.push(Cell { entry, prior: self.entries[entry as usize].likeness * fit });
            }
        }
        Grid { sources: from.len(), targets: to.len(), cells }
    }

    /// From a count for each entry, the probability of its target type given its source type, and the reverse.
    fn probabilities(&self, counts: &[f32]) -> Vec<[f32; 2]> {
        let mut totals = self.types.each_ref().map(|types| vec![1.0; types.len()]);
        for (entry, count) in self.entries.iter().zip(counts) {
            (0..2).for_each(|side| totals[side][entry.types[side] as usize] += count);
        }
        let both = |(entry, count): (&Entry, &f32)| {
            [0, 1].map(|side| (count + SMOOTHING) / totals[side][entry.types[side] as usize])
        };
        self.entries.iter().zip(counts).map(both).collect()
    }
}

/// One pair of sentences, with a row for each source word and a column for each target word.
struct Grid {
    sources: usize,
    targets: usize,
    cells: Vec<Cell>,
}

struct Cell {
    entry: u32,
    /// How likely a link is before any translations are known.
    prior: f32,
}

impl Grid {
    /// The weight of each cell's link, given the [`Lexicon::probabilities`].
    fn weights(&self, tables: &[[f32; 2]]) -> Vec<f32> {
        // In each direction, the word that chooses a partner, and its score for this one.
        let scores = || {
            self.cells.iter().enumerate().map(|(at, cell)| {
                ([at % self.targets, at / self.targets], tables[cell.entry as usize].map(|p| p * cell.prior))
            })
        };
        let mut sums = [self.targets, self.sources].map(|words| vec![NULL; words]);
        scores().for_each(|(word, score)| (0..2).for_each(|side| sums[side][word[side]] += score[side]));
        scores().map(|(word, score)| (score[0] / sums[0][word[0]] * score[1] / sums[1][word[1]]).sqrt()).collect()
    }

    fn links(&self, weights: &[f32]) -> Vec<Link> {
        let heavy = weights.iter().enumerate().filter(|&(_, &weight)| weight > LEAST_LINK);
        heavy.map(|(at, &weight)| Link { source: at / self.targets, target: at % self.targets, weight }).collect()
    }
}

/// A word's lemma if it has one, in lower case.
fn stem(sentence: &Dependencies, word: usize) -> String {
    Some(sentence.get(word, Column::Lemma))
        .filter(|&lemma| lemma != BLANK)
        .unwrap_or(sentence.get(word, Column::Form))
        .to_lowercase()
}

/// A factor for words that may be cognates.
fn likeness(a: &str, b: &str) -> f32 {
    let similarity = if a == b {
        1.0
    } else if (4..40).contains(&a.len()) && (4..40).contains(&b.len()) {
        strsim::sorensen_dice(a, b) as f32
    } else {
        0.0
    };
    (COGNATE * (similarity - 0.25).max(0.0)).exp()
}
