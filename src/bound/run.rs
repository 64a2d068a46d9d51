//! Solves the problems of one treebank in turn, within the time that there is.

use std::cell::Cell;
use std::time::{Duration, Instant};

use super::class::Problem;
use super::independent::Stop;
use super::optima::{Gold, Optimum, Set};
use super::report::Bound;
use crate::base::error::{Error, Result};
use crate::base::options::Options;
use crate::base::settings::TIME_LIMIT;
use crate::base::threads::{self, Watch};
use crate::format::plot::{Axis, Plot, Series};
use crate::syntax::bracketing::{Bracketing, Conventions};
use crate::syntax::treebank::Treebank;

/// What each problem gets without a time limit.
const USUAL_TIME: Duration = Duration::from_secs(60);
/// The lengths of a plot, before that of the longest sentence.
const LENGTHS: [usize; 12] = [3, 4, 5, 6, 8, 10, 12, 15, 20, 30, 40, 60];

/// The optima, where those of F1 are without and with the root.
pub struct Optima {
    pub w: Optimum<i64>,
    pub f1: [Optimum<f64>; 2],
    pub hits: Optimum<i64>,
}

/// Shares out the time among problems. Cancelling ends them all with the best so far.
struct Clock<'a> {
    watch: &'a Watch,
    deadline: Option<Instant>,
    problems: u32,
    solved: u32,
    cancelled: Cell<bool>,
}

impl Clock<'_> {
    fn run<T: Send>(problems: u32, options: &Options, work: impl FnOnce(&mut Clock) -> Result<T> + Send) -> Result<T> {
        super::programme::check_available()?;
        let deadline = options.chosen(&TIME_LIMIT).map(|seconds| Instant::now() + Duration::from_secs_f64(seconds));
        // HiGHS keeps state for each thread, which ends with this one.
        threads::run(
            1,
            options,
            |life| life(),
            |watch| {
                let result = work(&mut Clock { watch, deadline, problems, solved: 0, cancelled: Cell::new(false) });
                watch.forgive();
                result
            },
        )
    }

    fn next<T>(&mut self, solve: impl FnOnce(Stop) -> T) -> T {
        let now = Instant::now();
        let end = now + self.deadline.map_or(USUAL_TIME, |deadline| (deadline - now) / (self.problems - self.solved));
        let advance = |share| self.cancelled.set(self.cancelled.get() || self.watch.advance(share).is_err());
        let solution = solve(&|| {
            advance(0.0);
            self.cancelled.get() || Instant::now() >= end
        });
        advance(1.0 / f64::from(self.problems));
        self.solved += 1;
        solution
    }
}

fn bracketings<'a>(treebank: &'a Treebank, options: &Options) -> Result<Vec<(usize, Bracketing<'a>)>> {
    treebank.check_phrases()?;
    let conventions = Conventions::new(options);
    let kept: Vec<_> =
        (1..).zip(treebank.trees()).filter_map(|(number, tree)| Some((number, conventions.apply(tree)?))).collect();
    if kept.is_empty() { Err(Error::input("no sentence has words left and is within `max-length`")) } else { Ok(kept) }
}

/// The gold spans alone, and with one more for each sentence of two or more words.
pub fn golds(sentences: &[Bracketing]) -> [Gold; 2] {
    let spans = sentences.iter().map(|sentence| sentence.spans.len() as i64).sum();
    [0, sentences.iter().filter(|sentence| sentence.tagged.len() > 1).count() as i64]
        .map(|further| Gold { spans, further })
}

/// The hits and misses of right-branching or left-branching trees.
pub fn branching(sentences: &[Bracketing], to_the_right: bool) -> [i64; 2] {
    let at_edge = |sentence: &Bracketing| {
        let is_hit =
            |&&[start, end]: &&[u32; 2]| if to_the_right { end as usize == sentence.tagged.len() } else { start == 0 };
        sentence.spans.iter().filter(is_hit).count() as i64
    };
    let hits = sentences.iter().map(at_edge).sum();
    [hits, sentences.iter().map(|sentence| sentence.tagged.len().saturating_sub(2) as i64).sum::<i64>() - hits]
}

impl Bound {
    /// The best that any UNTS grammar can score on a treebank. A time limit or cancelling does not fail the
    /// call: it gives the best sets so far, with bounds that still hold.
    pub fn compute(treebank: &Treebank, options: &Options) -> Result<Self> {
        Clock::run(4, options, |clock| {
            let (numbers, sentences): (Vec<_>, Vec<_>) = bracketings(treebank, options)?.into_iter().unzip();
            let (problem, golds) = (Problem::new(&sentences, options)?, golds(&sentences));
            let w = clock.next(|stop| problem.linear([1, 1], stop))?;
            let plain = clock.next(|stop| problem.best_f1(w.set.clone(), golds[0], stop))?;
            let with_root = clock.next(|stop| problem.best_f1(plain.set.clone(), golds[1], stop))?;
            let mut optima =
                Optima { w, f1: [plain, with_root], hits: clock.next(|stop| problem.linear([1, 0], stop))? };
            optima.share(golds);
            Ok(Self::new(&sentences, &numbers, &problem, &optima))
        })
    }

    /// An SVG plot of the best F1 against the greatest sentence length, beside that of right-branching trees.
    pub fn plot(treebank: &Treebank, options: &Options) -> Result<String> {
        let all = bracketings(treebank, options)?;
        let lengths = || all.iter().map(|(_, sentence)| sentence.tagged.len());
        let (shortest, longest) = (lengths().min().unwrap_or(1), lengths().max().unwrap_or(1));
        let limits: Vec<_> = LENGTHS
            .into_iter()
            .filter(|length| (shortest..longest * 9 / 10).contains(length))
            .chain([longest])
            .collect();
        let points = Clock::run(2 * limits.len() as u32, options, |clock| {
            let point = |&limit: &usize| {
                let short = all.iter().map(|(_, sentence)| sentence).filter(|sentence| sentence.tagged.len() <= limit);
                let sentences: Vec<_> = short.cloned().collect();
                let (problem, [gold, _], [hits, misses]) =
                    (Problem::new(&sentences, options)?, golds(&sentences), branching(&sentences, true));
                let start = clock.next(|stop| problem.linear([1, 1], stop))?.set;
                let best = clock.next(|stop| problem.best_f1(start, gold, stop))?;
                Ok([best.upper, gold.f1(&best.set), gold.counts(hits, misses).f1()])
            };
            limits.iter().map(point).collect::<Result<Vec<_>>>()
        })?;
        let ticks: Vec<_> = limits.iter().map(|&limit| limit as f64).collect();
        let series = |(column, name)| Series {
            name,
            points: ticks.iter().zip(&points).map(|(&x, row): (_, &[f64; 3])| [x, row[column]]).collect(),
        };
        let proven = points.iter().all(|point| point[0] == point[1]);
        let names = [(0, "UNTS bound"), (2, "Right-branching"), (1, "Best found, not proven")];
        let series = names.into_iter().take(if proven { 2 } else { 3 }).map(series).collect();
        let y = Axis {
            title: "Unlabelled F1",
            ticks: (0..=5).map(|step| f64::from(20 * step)).collect(),
            logarithmic: false,
        };
        Ok(Plot { axes: [Axis { title: "Sentences of at most this many words", ticks, logarithmic: true }, y], series }
            .to_svg())
    }
}

impl Optima {
    /// Lets each measure have the best of all the sets, and F1 the paper's bound. This matters only where a search
    /// was cut short.
    fn share(&mut self, golds: [Gold; 2]) {
        let sets = [&self.w.set, &self.f1[0].set, &self.f1[1].set, &self.hits.set].map(Set::clone);
        let improve = |own: &mut Set, measure: &dyn Fn(&Set) -> f64| {
            for set in &sets {
                if measure(set) > measure(own) {
                    own.clone_from(set);
                }
            }
        };
        improve(&mut self.w.set, &|set| (set.hits - set.misses) as f64);
        improve(&mut self.hits.set, &|set| set.hits as f64);
        self.w.upper = self.w.upper.min(self.hits.upper);
        for (optimum, gold) in self.f1.iter_mut().zip(golds) {
            improve(&mut optimum.set, &|set| gold.f1(set));
            optimum.upper = optimum.upper.min(gold.bound(self.w.upper, self.hits.upper).f1());
        }
    }
}
