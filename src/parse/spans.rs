//! The first pass: which spans are worth a look.
//!
//! A binary tree scores the sum of its spans' log odds. Viterbi inside and outside passes give each
//! span its *margin*: how far the best tree through it falls below the best of all. Tables have a row
//! for each width, so that one vector covers neighbouring starts.

use pulp::Simd;
use rustc_hash::FxHashMap;

use super::beams::Beams;
use super::request::Request;
use crate::base::budget::{Budget, Stop};
use crate::classify::committee::Committee;
use crate::grammar::skeleton::Skeleton;
use crate::grammar::trained::Trained;
use crate::numeric::simd::{Cpu, Floats, LINE, Lanes, padded, steps, vectorised};

/// The score of what cannot be. It is finite, so that sums and differences stay numbers.
const NEVER: f32 = -1e30;
/// The least log probability that constraints can leave a span.
const UNLIKELY: f32 = -30.0;

#[derive(Default)]
pub struct SpanChart {
    words: usize,
    stride: usize,
    odds: Floats,
    inside: Floats,
    /// The best outside score, plus the span's own odds.
    above: Floats,
    row: Vec<f32>,
    /// What was added to the odds of spans whose likely classes are forbidden. It serves only to prune.
    handicaps: FxHashMap<[usize; 2], f32>,
    /// Whether `inside` and `above` are filled.
    solved: bool,
}

impl SpanChart {
    /// The memory that a sentence needs here and in the table of its spans.
    pub fn bytes(words: usize) -> usize {
        (4 * size_of::<f32>() * (words + 1)).saturating_mul(padded(words) + 3 * LINE)
    }

    /// Asks the classifier about every span, and applies the constraints.
    pub fn score(
        &mut self,
        cpu: Cpu,
        grammar: &Trained,
        committee: &mut Committee,
        request: &Request,
    ) -> Result<(), Stop> {
        let words = request.words.len();
        (self.words, self.stride, self.solved) = (words, padded(words) + 3 * LINE, false);
        self.handicaps.clear();
        for table in [&mut self.odds, &mut self.inside, &mut self.above] {
            table.reserve((words + 1) * self.stride)?;
            table.fill_with((words + 1) * self.stride, NEVER);
        }
        for start in 0..words {
            self.row.resize(words - start, 0.0);
            committee.span_odds(cpu, &grammar.networks, start, &mut self.row);
            if let Some(guide) = request.guide {
                (start + 1..).zip(&mut self.row).for_each(|(end, odds)| *odds += guide.odds(start, end));
            }
            self.row[0] = 0.0;
            let first = self.at(start, start + 1);
            self.odds[first..].iter_mut().step_by(self.stride).zip(&self.row).for_each(|(cell, &odds)| *cell = odds);
        }
        self.set(0, words, 0.0);
        self.constrain(cpu, grammar, committee, request);
        Ok(())
    }

    fn constrain(&mut self, cpu: Cpu, grammar: &Trained, committee: &mut Committee, request: &Request) {
        let Skeleton { classes, alphabet, .. } = &grammar.skeleton;
        for (&span, demands) in &request.demands {
            let [start, end] = span.map(|gap| gap as usize);
            if demands.required.is_empty() {
                committee.classify(cpu, &grammar.networks, &[span]);
                let scored = classes.iter().zip(committee.classes(0));
                let allowed = scored.filter(|(chain, _)| demands.allow(chain, alphabet));
                let handicap = allowed.map(|(_, &score)| score).fold(UNLIKELY, f32::max);
                self.set(start, end, self.odds(start, end) + handicap);
                self.handicaps.insert([start, end], handicap);
                continue;
            }
            // A binary tree that crosses a span nowhere has that span.
            for inner in start + 1..end {
                (0..start).for_each(|before| self.set(before, inner, NEVER));
                (end + 1..=self.words).for_each(|after| self.set(inner, after, NEVER));
            }
        }
    }

    /// Runs the inside and outside passes.
    pub fn solve(&mut self, cpu: Cpu, budget: &Budget) -> Result<(), Stop> {
        let (first, whole) = (self.at(0, 1), self.at(0, self.words));
        self.inside[first..first + self.words].copy_from_slice(&self.odds[first..first + self.words]);
        for width in 2..=self.words {
            budget.check_time()?;
            vectorised!(cpu, |simd| self.inside_row(simd, width));
        }
        self.above[whole] = self.odds[whole];
        for width in (1..self.words).rev() {
            budget.check_time()?;
            vectorised!(cpu, |simd| self.outside_row(simd, width));
        }
        self.solved = true;
        Ok(())
    }

    #[inline(always)]
    fn inside_row<S: Simd>(&mut self, simd: S, width: usize) {
        for start in steps(simd, self.words - width + Lanes::<S>::COUNT) {
            let (end, mut best) = (start + width, Lanes::splat(simd, NEVER));
            for split in start + 1..end {
                best = best.max(
                    Lanes::load(simd, &self.inside, self.at(start, split))
                        + Lanes::load(simd, &self.inside, self.at(split, end)),
                );
            }
            let own = self.at(start, end);
            (best + Lanes::load(simd, &self.odds, own)).store(&mut self.inside, own);
        }
    }

    /// Lanes that run off either end of the sentence read [`NEVER`] from the padding.
    #[inline(always)]
    fn outside_row<S: Simd>(&mut self, simd: S, width: usize) {
        let lanes = Lanes::<S>::COUNT;
        for start in steps(simd, self.words - width + lanes) {
            let (end, mut best) = (start + width, Lanes::splat(simd, NEVER));
            for after in end + 1..self.words + 1 {
                best = best.max(
                    Lanes::load(simd, &self.above, self.at(start, after))
                        + Lanes::load(simd, &self.inside, self.at(end, after)),
                );
            }
            for sibling in 1..(start + lanes).min(self.words - width + 1) {
                let parent = self.at(start, end + sibling) - sibling;
                let left = self.at(start, start + sibling) - sibling;
                best = best.max(Lanes::load(simd, &self.above, parent) + Lanes::load(simd, &self.inside, left));
            }
            let own = self.at(start, end);
            (best + Lanes::load(simd, &self.odds, own)).store(&mut self.above, own);
        }
    }

    /// Lists the spans within the beam, the narrowest first. Those of the best tree are always there.
    pub fn select(&self, beams: &Beams, spans: &mut Vec<[u32; 2]>) {
        spans.clear();
        for width in 1..=self.words {
            let kept = (0..=self.words - width).filter(|&start| self.margin(start, start + width) >= -beams.spans);
            spans.extend(kept.map(|start| [start as u32, (start + width) as u32]));
        }
        let most = beams.spans_per_word * self.words;
        if spans.len() > most {
            let margin = |span: &[u32; 2]| self.margin(span[0] as usize, span[1] as usize);
            spans.select_nth_unstable_by(most, |a, b| margin(b).total_cmp(&margin(a)).then(a.cmp(b)));
            spans.truncate(most);
            spans.extend(self.best_tree());
            spans.sort_unstable_by_key(|&[start, end]| (end - start, start));
            spans.dedup();
        }
    }

    /// The spans of the best tree in preorder. If time ran out before it was found, those of a greedy one.
    pub fn best_tree(&self) -> Vec<[u32; 2]> {
        let table = if self.solved { &self.inside } else { &self.odds };
        let (mut spans, mut pending) = (Vec::new(), vec![(0, self.words)]);
        while let Some((start, end)) = pending.pop() {
            spans.push([start as u32, end as u32]);
            let score = |split: &usize| table[self.at(start, *split)] + table[self.at(*split, end)];
            if let Some(split) = (start + 1..end).max_by(|a, b| score(a).total_cmp(&score(b))) {
                pending.extend([(split, end), (start, split)]);
            }
        }
        spans
    }

    /// The classifier's log odds for a span.
    #[inline]
    pub fn odds(&self, start: usize, end: usize) -> f32 {
        self.odds[self.at(start, end)] - self.handicaps.get(&[start, end]).unwrap_or(&0.0)
    }

    #[inline]
    pub fn margin(&self, start: usize, end: usize) -> f32 {
        let own = self.at(start, end);
        self.above[own] - self.odds[own] + self.inside[own] - self.best()
    }

    /// The margin of the best tree that divides a span at `split`.
    #[inline]
    pub fn split_margin(&self, start: usize, split: usize, end: usize) -> f32 {
        self.above[self.at(start, end)] + self.inside[self.at(start, split)] + self.inside[self.at(split, end)]
            - self.best()
    }

    #[inline]
    fn best(&self) -> f32 {
        self.inside[self.at(0, self.words)]
    }

    fn set(&mut self, start: usize, end: usize, odds: f32) {
        let own = self.at(start, end);
        self.odds[own] = odds;
    }

    #[inline(always)]
    fn at(&self, start: usize, end: usize) -> usize {
        (end - start) * self.stride + LINE + start
    }
}
