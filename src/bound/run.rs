//! Solves the problems of one treebank in turn, within the time that there is.

use super::class::Problem;
use super::clock::Clock;
use super::optima::{Branching, Gold, Optima};
use super::report::Bound;
use crate::base::error::{Error, Result};
use crate::base::options::Options;
use crate::format::plot::{Axis, Plot, Series};
use crate::syntax::bracketing::{Bracketing, Conventions};
use crate::syntax::treebank::Treebank;

/// The lengths of a plot, before that of the longest sentence.
const LENGTHS: [usize; 12] = [3, 4, 5, 6, 8, 10, 12, 15, 20, 30, 40, 60];

impl Bound {
    /// The best that any UNTS grammar can score on a treebank. A time limit or cancelling does not fail the
    /// call: it gives the best sets so far, with bounds that still hold.
    pub fn compute(treebank: &Treebank, options: &Options) -> Result<Self> {
        Clock::run(4, options, |clock| {
            let (numbers, sentences) = bracketings(treebank, options)?;
            let (problem, golds) = (Problem::new(&sentences, options)?, Gold::without_and_with_root(&sentences));
            let w = clock.next(|stop| problem.linear([1, 1], stop))?;
            let plain = clock.next(|stop| problem.best_f1(w.set.clone(), golds[0], stop))?;
            let with_root = clock.next(|stop| problem.best_f1(plain.set.clone(), golds[1], stop))?;
            let hits = clock.next(|stop| problem.linear([1, 0], stop))?;
            let mut optima = Optima { w, f1: [plain, with_root], hits };
            optima.share(golds);
            Ok(Self::new(&sentences, &numbers, &problem, &optima))
        })
    }

    /// An SVG plot of the best F1 against the greatest sentence length, beside that of right-branching trees.
    pub fn plot(treebank: &Treebank, options: &Options) -> Result<String> {
        let (_, sentences) = bracketings(treebank, options)?;
        let lengths = || sentences.iter().map(|sentence| sentence.tagged.len());
        let (shortest, longest) = (lengths().min().unwrap_or(1), lengths().max().unwrap_or(1));
        let between = LENGTHS.into_iter().filter(|length| (shortest..longest * 9 / 10).contains(length));
        let lengths: Vec<_> = between.chain([longest]).collect();
        let points: Vec<_> = Clock::run(2 * lengths.len() as u32, options, |clock| {
            lengths.iter().map(|&length| Point::new(&sentences, length, options, clock)).collect()
        })?;
        Ok(plot(&points).to_svg())
    }
}

/// The place in the treebank of each sentence that the options keep, and those sentences.
fn bracketings<'a>(treebank: &'a Treebank, options: &Options) -> Result<(Vec<usize>, Vec<Bracketing<'a>>)> {
    treebank.check_phrases()?;
    let conventions = Conventions::new(options);
    let kept = (1..).zip(treebank.trees()).filter_map(|(number, tree)| Some((number, conventions.apply(tree)?)));
    let (numbers, sentences): (Vec<_>, Vec<_>) = kept.unzip();
    if sentences.is_empty() {
        return Err(Error::input("no sentence has words left and is within `max-length`"));
    }
    Ok((numbers, sentences))
}

/// The F1s on the sentences of up to some length.
struct Point {
    length: f64,
    upper: f64,
    found: f64,
    right_branching: f64,
}

impl Point {
    /// Solves two problems.
    fn new(all: &[Bracketing], length: usize, options: &Options, clock: &mut Clock) -> Result<Self> {
        let sentences: Vec<_> = all.iter().filter(|sentence| sentence.tagged.len() <= length).cloned().collect();
        let (problem, [gold, _]) = (Problem::new(&sentences, options)?, Gold::without_and_with_root(&sentences));
        let start = clock.next(|stop| problem.linear([1, 1], stop))?.set;
        let best = clock.next(|stop| problem.best_f1(start, gold, stop))?;
        let right_branching = gold.baseline(&sentences, Branching::Right).f1();
        Ok(Self { length: length as f64, upper: best.upper, found: gold.f1(&best.set), right_branching })
    }
}

fn plot(points: &[Point]) -> Plot<'static> {
    let line = |name, f1: fn(&Point) -> f64| Series {
        name,
        points: points.iter().map(|point| [point.length, f1(point)]).collect(),
    };
    let mut series =
        vec![line("UNTS bound", |point| point.upper), line("Right-branching", |point| point.right_branching)];
    if points.iter().any(|point| point.found != point.upper) {
        series.push(line("Best found, not proven", |point| point.found));
    }
    let lengths = points.iter().map(|point| point.length).collect();
    let x = Axis { title: "Sentences of at most this many words", ticks: lengths, logarithmic: true };
    let y = Axis { title: "Unlabelled F1", ticks: vec![0.0, 20.0, 40.0, 60.0, 80.0, 100.0], logarithmic: false };
    Plot { axes: [x, y], series }
}
