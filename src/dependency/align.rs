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
    let of_line = |(number, (line, [source, target])): (usize, (&str, &[&Dependencies; 2]))| {
        let link = |link: &str| match link.split_once('-').map(|(from, to)| (from.parse::<u32>(), to.parse::<u32>())) {
            Some((Ok(from), Ok(to))) if (from as usize) < source.len() && (to as usize) < target.len() => {
                Ok((from, to, 1.0))
            }
            Some((Ok(_), Ok(_))) => Err(format!(
                "the link {link} is out of range for {} source and {} target words, counted from 0",
                source.len(),
                target.len()
            )),
            _ => Err(format!("`{}` is not a link such as `0-1`", excerpt(link))),
        };
        let mut links = line
            .split_whitespace()
            .map(link)
            .collect::<Result<Vec<_>, _>>()
            .map_err(|cause| Error::input(cause).at_line(number))?;
        links.sort_by_key(|link| (link.0, link.1));
        links.dedup();
        Ok(links)
    };
    (1..).zip(text.lines().zip(pairs)).map(of_line).collect()
}

/// One pair of sentences: for each source word and each target word, the number of their pair of types, and how
/// likely a link is before any translations are known.
struct Grid {
    size: [usize; 2],
    cells: Vec<(u32, f32)>,
}

/// Learns both directions together. A link's weight is the geometric mean of its two posteriors, and both directions
/// count only that (Liang, Taskar and Klein 2006). `check` can cancel.
pub fn learn(pairs: &[[&Dependencies; 2]], check: impl Fn() -> Result<()>) -> Result<Vec<Vec<Link>>> {
    let (mut types, mut numbers, mut ends) =
        ([Symbols::default(), Symbols::default()], FxHashMap::default(), Vec::new());
    let mut grids = Vec::new();
    for &[source, target] in pairs {
        check()?;
        let [from, to] = [(0, source), (1, target)]
            .map(|(side, own)| (0..own.len()).map(|word| types[side].intern(&stem(own, word))).collect::<Vec<_>>());
        let mut cell = |i: usize, j: usize| {
            let number = *numbers.entry([from[i], to[j]]).or_insert_with(|| {
                ends.push((
                    [from[i], to[j]].map(|own| own as usize),
                    likeness(types[0].name(from[i]), types[1].name(to[j])),
                ));
                ends.len() as u32 - 1
            });
            let offset = ((i as f32 + 0.5) / from.len() as f32 - (j as f32 + 0.5) / to.len() as f32).abs();
            let same_tag = source.tag(i) == target.tag(j) && source.tag(i) != BLANK;
            (number, ends[number as usize].1 * (SAME_TAG * f32::from(same_tag) - TENSION * offset).exp())
        };
        let cells = (0..from.len()).flat_map(|i| (0..to.len()).map(move |j| (i, j))).map(|(i, j)| cell(i, j)).collect();
        grids.push(Grid { size: [from.len(), to.len()], cells });
    }
    let (mut tables, mut links) = (vec![[SMOOTHING; 2]; ends.len()], Vec::new());
    for _ in 0..ITERATIONS {
        let (mut counts, mut totals) = (vec![0.0; ends.len()], types.each_ref().map(|own| vec![1.0; own.len()]));
        links.clear();
        for grid in &grids {
            check()?;
            let weights = grid.weights(&tables);
            grid.cells.iter().zip(&weights).for_each(|(cell, weight)| counts[cell.0 as usize] += weight);
            let all =
                (0..).zip(weights).map(|(at, weight)| (at / grid.size[1] as u32, at % grid.size[1] as u32, weight));
            links.push(all.filter(|link| link.2 > LEAST_LINK).collect());
        }
        ends.iter().zip(&counts).for_each(|((own, _), count)| (0..2).for_each(|side| totals[side][own[side]] += count));
        for ((table, (own, _)), count) in tables.iter_mut().zip(&ends).zip(counts) {
            *table = [0, 1].map(|side| (count + SMOOTHING) / totals[side][own[side]]);
        }
    }
    Ok(links)
}

impl Grid {
    /// `tables` has the probability of the target word given the source word, and the reverse.
    fn weights(&self, tables: &[[f32; 2]]) -> Vec<f32> {
        let scores = || {
            self.cells.iter().enumerate().map(|(at, &(number, prior))| {
                ([at % self.size[1], at / self.size[1]], tables[number as usize].map(|p| p * prior))
            })
        };
        let mut sums = [self.size[1], self.size[0]].map(|words| vec![NULL; words]);
        scores().for_each(|(word, score)| (0..2).for_each(|side| sums[side][word[side]] += score[side]));
        scores().map(|(word, score)| (score[0] / sums[0][word[0]] * score[1] / sums[1][word[1]]).sqrt()).collect()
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
