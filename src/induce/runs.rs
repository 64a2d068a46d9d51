//! Several runs, selected or averaged by their posteriors, and the grammar that they give.

use fastrand::Rng;
use rayon::prelude::*;

use super::bicluster::Prior;
use super::draft::Draft;
use super::export::to_cfg;
use super::groups::Groups;
use super::refine::refine;
use crate::base::error::{Error, Result};
use crate::base::options::Options;
use crate::base::settings::*;
use crate::base::threads::{self, Watch};
use crate::grammar::model::Grammar;
use crate::numeric::float_mode::pool_thread;
use crate::syntax::corpus::{Corpus, Distinct};

/// The runs take these in turn. No one value suits every grammar and size of corpus.
const REDUCTION_GAINS: [f64; 4] = [1.0, 0.5, 0.7, 0.25];
/// A run with less of the posterior has no part in an average.
const LEAST_WEIGHT: f64 = 1e-4;

/// The sentences that the runs see, and the factor from each sample to the next.
const FIRST_SAMPLE: usize = 250;
const GROWTH: usize = 8;
/// Each run learns from the shortest sentences first: from these shares of its sample in turn.
const CURRICULUM: [f64; 4] = [0.3, 0.53, 0.77, 1.0];
/// The work of the search for each step of that, and for each later sample. A unit is about one symbol handled.
const STEP_WORK: f64 = 2.5e6;
const SAMPLE_WORK: f64 = 3e7;
/// A large sample gets this much for each word, if that is more.
const WORK_PER_WORD: f64 = 100.0;

struct Run {
    draft: Draft,
    fully_reduced: f64,
    random: Rng,
}

impl Grammar {
    /// Learns a written grammar, with probabilities, from plain sentences.
    pub fn induce(corpus: &Corpus, options: &Options) -> Result<Self> {
        let (all, searched) = (corpus.distinct()?, options.text(&REFINE) == Some("search"));
        if searched && options.text(&START_RULES) == Some("drop") {
            return Err(Error::usage("dropping start rules needs `refine` to be none"));
        }
        let runs = threads::run(threads::count(options), options, pool_thread, |watch| {
            let job = Job { corpus, searched, options, watch };
            if searched { job.with_search() } else { job.runs(&all, 1.0, |_, _| Ok(())) }
        })?;
        let best = &runs[0];
        if best.draft.uses(best.draft.words) == 0 {
            return Err(corpus.blame(Error::input("no sentence was reduced to one symbol, so no start rule is left")));
        }
        let cfg = to_cfg(&runs.iter().map(|run| &run.draft).collect::<Vec<_>>(), &corpus.vocabulary)?;
        let figures = [("log-posterior", -best.draft.cost), ("fully-reduced", best.fully_reduced)];
        // After a search, the share that biclustering reduced says nothing about the grammar.
        let figures = &figures[..if searched { 1 } else { 2 }];
        Ok(Self::recording(cfg, figures.iter().map(|&(name, value)| (name, format!("{value:.4}")))))
    }
}

struct Job<'a> {
    corpus: &'a Corpus,
    /// Whether a search follows the biclustering.
    searched: bool,
    options: &'a Options,
    watch: &'a Watch,
}

impl Job<'_> {
    /// The runs on some sentences that are chosen, best first. `then` improves a run, in a share of the progress.
    fn runs(
        &self,
        sentences: &[Distinct],
        share: f64,
        then: impl Fn(&mut Run, f64) -> Result<()> + Sync,
    ) -> Result<Vec<Run>> {
        let (options, count) = (self.options, self.options.get::<usize>(&RUNS));
        let each = share / count as f64;
        let own = if self.searched { each / 10.0 } else { each };
        let run = |number: usize| {
            let reduction_gain =
                options.chosen(&REDUCTION_GAIN).unwrap_or(REDUCTION_GAINS[number % REDUCTION_GAINS.len()]);
            let prior = Prior { reduction_gain, member_cost: options.get(&MEMBER_COST) };
            let mut random = Rng::with_seed(options.get::<u64>(&SEED).wrapping_add((number as u64) << 32));
            let (words, most) = (self.corpus.vocabulary.len() as u32, options.get(&MAX_GROUPS));
            let groups =
                Groups::learn(sentences, words, prior, most, &mut random, |done| self.watch.advance(own * done))?;
            let mut run = Run { draft: groups.to_draft(usize::MAX), fully_reduced: groups.fully_reduced(), random };
            then(&mut run, each - own)?;
            if options.text(&START_RULES) == Some("drop") {
                // Runs are still compared by what all the sentences cost.
                let cost = std::mem::replace(&mut run.draft, groups.to_draft(1)).cost;
                run.draft.cost = cost;
            }
            Ok(run)
        };
        Ok(self.choose((0..count).into_par_iter().with_max_len(1).map(run).collect::<Result<_>>()?))
    }

    /// The runs see a small sample. Those chosen then go on to larger ones, and at last to the whole corpus.
    fn with_search(&self) -> Result<Vec<Run>> {
        let mut order: Vec<_> = (0..self.corpus.len()).collect();
        Rng::with_seed(self.options.get(&SEED)).shuffle(&mut order);
        let sample = |size: usize| self.corpus.distinct_of(order.iter().copied().take(size));
        let sizes: Vec<_> =
            std::iter::successors(Some(FIRST_SAMPLE), |&size| (size < order.len()).then_some(size * GROWTH)).collect();
        let improve = |run: &mut Run, sentences: &[Distinct], work: f64, share: f64| {
            let allowed = (work * self.options.get::<f64>(&SEARCH_WORK)) as usize;
            let advance = |done| self.watch.advance(share * done);
            run.draft = refine(&run.draft, sentences, allowed, &mut run.random, advance)?;
            Ok(())
        };
        let (mut first, share) = (sample(FIRST_SAMPLE), 1.0 / (sizes.len() + 1) as f64);
        first.sort_by_key(|sentence| sentence.words.len());
        let steps = CURRICULUM.map(|share| &first[..(first.len() as f64 * share).ceil() as usize]);
        let mut runs = self.runs(steps[0], share, |run, share| {
            steps.iter().try_for_each(|step| improve(run, step, STEP_WORK, share / steps.len() as f64))
        })?;
        for size in sizes {
            let (sentences, share) = (sample(size), share / runs.len() as f64);
            let words: usize = sentences.iter().map(|sentence| sentence.words.len()).sum();
            let work = SAMPLE_WORK.max(WORK_PER_WORD * words as f64);
            runs.par_iter_mut().try_for_each(|run| improve(run, &sentences, work, share))?;
        }
        Ok(self.choose(runs))
    }

    /// The best run or, for an average, each different one that has enough of the posterior.
    fn choose(&self, mut runs: Vec<Run>) -> Vec<Run> {
        runs.sort_by(|a, b| a.draft.cost.total_cmp(&b.draft.cost));
        // Runs of one cost have found the same grammar.
        runs.dedup_by(|a, b| (a.draft.cost - b.draft.cost).abs() < 1e-6);
        let most = runs[0].draft.cost - LEAST_WEIGHT.ln();
        runs.retain(|run| run.draft.cost <= most);
        runs.truncate(if self.options.text(&COMBINE) == Some("average") { usize::MAX } else { 1 });
        runs
    }
}
