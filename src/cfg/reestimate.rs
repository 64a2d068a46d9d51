//! The likelihood of plain sentences, and inside-outside re-estimation from them.

use rayon::prelude::*;

use super::chart::{Chart, Item};
use super::forest::{Cells, Made};
use super::rules::{Cfg, Rules};
use super::sums::Sums;
use crate::base::budget::{Budget, Stop};
use crate::base::error::{Error, Result};
use crate::base::options::Options;
use crate::base::settings::ITERATIONS;
use crate::base::threads::{self, Watch};
use crate::numeric::float_mode::pool_thread;
use crate::syntax::corpus::{Corpus, Distinct};

/// Sentences are summed in this many parts, whatever the number of threads.
const PARTS: usize = 64;
/// Re-estimation ends when an iteration gains less than this, in nats a word.
const LEAST_GAIN: f64 = 1e-7;

/// Sums over the sentences that a grammar generates.
#[derive(Default)]
pub struct Fit {
    pub sentences: usize,
    pub words: usize,
    pub log_likelihood: f64,
    /// The expected uses of each rule, if they were asked for.
    counts: Vec<f64>,
}

impl Fit {
    fn add(&mut self, other: Self) {
        self.sentences += other.sentences;
        self.words += other.words;
        self.log_likelihood += other.log_likelihood;
        self.counts.iter_mut().zip(other.counts).for_each(|(count, more)| *count += more);
    }
}

#[derive(Default)]
struct Scratch {
    chart: Chart,
    cells: Cells,
    sums: Sums,
}

impl Cfg {
    /// The grammar after iterations of EM, and the fit of the last grammar before it. A rule that no sentence
    /// uses is dropped, unless no sentence uses its left side either.
    pub fn reestimate(&self, corpus: &Corpus, options: &Options) -> Result<(Self, Fit)> {
        let (distinct, iterations) = (corpus.distinct()?, options.get::<usize>(&ITERATIONS));
        threads::run(threads::count(options), options, pool_thread, |watch| {
            let (mut cfg, mut last) = (self.clone(), Fit { log_likelihood: f64::NEG_INFINITY, ..Fit::default() });
            for _ in 0..iterations {
                let fit = cfg.fit(corpus, &distinct, true, options, watch, 1.0 / iterations as f64)?;
                if fit.sentences == 0 {
                    return Err(corpus.blame(Error::input("the grammar generates none of the sentences")));
                }
                cfg = cfg.maximise(&fit.counts)?;
                let gain = fit.log_likelihood - last.log_likelihood;
                last = fit;
                if gain < LEAST_GAIN * last.words as f64 {
                    break;
                }
            }
            cfg.fallback.clone_from(&self.fallback);
            Ok((cfg, last))
        })
    }

    /// The fit of a corpus, whose work takes `share` of the progress.
    pub(super) fn fit(
        &self,
        corpus: &Corpus,
        distinct: &[Distinct],
        with_counts: bool,
        options: &Options,
        watch: &Watch,
        share: f64,
    ) -> Result<Fit> {
        let terminals: Vec<_> = corpus.vocabulary.iter().map(|word| self.word(word)).collect();
        let budget = Budget::for_chart(options);
        let empty =
            || Fit { counts: vec![0.0; if with_counts { self.productions.len() } else { 0 }], ..Fit::default() };
        let part = |sentences: &[Distinct]| {
            let (mut fit, mut scratch) = (empty(), Scratch::default());
            for sentence in sentences {
                watch.advance(share / distinct.len() as f64)?;
                let words: Option<Vec<_>> = sentence.words.iter().map(|&word| terminals[word as usize]).collect();
                if let Some(words) = words {
                    let refusal = |stop: Stop| corpus.blame(stop.error(options).at_line(sentence.line));
                    self.fit_sentence(&words, sentence.count, &mut fit, &mut scratch, &budget).map_err(refusal)?;
                }
            }
            Ok(fit)
        };
        let parts: Vec<Result<Fit>> = distinct.par_chunks(distinct.len().div_ceil(PARTS)).map(part).collect();
        let mut total = empty();
        for part in parts {
            total.add(part?);
        }
        Ok(total)
    }

    /// Adds a sentence that occurs `count` times to `fit`, if the grammar generates it.
    fn fit_sentence(
        &self,
        words: &[u32],
        count: usize,
        fit: &mut Fit,
        Scratch { chart, cells, sums }: &mut Scratch,
        budget: &Budget,
    ) -> Result<(), Stop> {
        if !chart.recognise(&self.index, self.start, words, budget)? {
            return Ok(());
        }
        let whole = Item::new(self.start, [0, words.len() as u32]);
        let forest = cells.select(&self.index, chart, &[whole], budget)?;
        fit.log_likelihood += count as f64 * sums.inside(&forest, forest.cell(whole), budget)?;
        fit.sentences += count;
        fit.words += count * words.len();
        if fit.counts.is_empty() {
            return Ok(());
        }
        sums.expect(&forest, forest.cell(whole), |_, made, uses| {
            if let Made::Rule(rule) = made {
                fit.counts[rule as usize] += count as f64 * uses;
            }
        })
    }

    fn maximise(&self, counts: &[f64]) -> Result<Self> {
        let (mut rules, mut is_used) = (Rules::over(self.names.clone(), self.start), vec![false; self.names.len()]);
        self.productions.iter().zip(counts).for_each(|(rule, &count)| is_used[rule.left as usize] |= count > 0.0);
        for (rule, &count) in self.productions.iter().zip(counts) {
            let weight = if is_used[rule.left as usize] { count } else { rule.probability };
            if weight > 0.0 {
                rules.push(rule.left, rule.right.clone(), Some(weight));
            }
        }
        rules.normalised()
    }
}
