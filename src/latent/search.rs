//! Beam search over each symbol's number of substates, scored by F1 on dev trees (Narayan and Cohen 2016).
//!
//! Symbols are visited from the commonest down. Each grammar in the beam is tried with a few other counts
//! for the symbol, and the best few go on. The SVDs, the dev forests, the rules without the symbol and the
//! scores of the sentences without it are all reused.

use std::time::{Duration, Instant};

use rayon::prelude::*;

use super::moments::{Estimate, Estimator};
use crate::base::options::Options;
use crate::base::settings::SEARCH_SECONDS;
use crate::base::threads::Watch;
use crate::grammar::symbol::Symbol;
use crate::parse::prepared::{Posteriors, Prepared};
use crate::score::{Counts, score_trees};

const BEAM: usize = 3;

/// When a search ends, short of visiting every symbol.
#[derive(Clone, Copy)]
pub struct Limits {
    /// Grammars to try.
    pub trials: usize,
    pub time: Option<Duration>,
}

/// What ends a search before it has had its trials.
#[derive(Clone, Copy, PartialEq)]
pub enum Interruption {
    Cancel,
    Time,
}

impl Interruption {
    /// How a model's options say so.
    pub fn record(self) -> (String, String) {
        let cause = if self == Self::Cancel { "cancel" } else { SEARCH_SECONDS.name };
        ("search-stopped-by".into(), cause.into())
    }
}

pub struct Found {
    /// The best so far.
    pub estimate: Estimate,
    pub stopped_by: Option<Interruption>,
}

struct Candidate {
    estimate: Estimate,
    /// The brackets of each dev sentence.
    counts: Vec<Counts>,
    f1: f64,
}

/// Searches from `start`. The search takes `share` of the progress. Cancelling ends it with the best so far.
pub fn search(
    estimator: &Estimator,
    start: Estimate,
    dev: &[Prepared],
    limits: Limits,
    watch: &Watch,
    share: f64,
) -> Found {
    let deadline = limits.time.map(|time| Instant::now() + time);
    let mut beam = vec![judge(estimator, start, dev, None)];
    let (mut trials, mut stopped_by) = (0, None);
    for symbol in symbols(estimator, dev) {
        let mut tried = Vec::new();
        let changes = beam
            .iter()
            .flat_map(|base| others(base, symbol, estimator.most_states(symbol)).map(move |states| (base, states)));
        for (base, states) in changes.take(limits.trials - trials) {
            if watch.advance(share / limits.trials as f64).is_err() {
                watch.forgive();
                stopped_by = Some(Interruption::Cancel);
            } else if deadline.is_some_and(|deadline| Instant::now() >= deadline) {
                stopped_by = Some(Interruption::Time);
            }
            if stopped_by.is_some() {
                break;
            }
            tried.push(judge(estimator, estimator.changed(&base.estimate, symbol, states), dev, Some((base, symbol))));
        }
        trials += tried.len();
        // The sort is stable, so a tie goes to the grammar that was there first.
        beam.append(&mut tried);
        beam.sort_by(|a, b| b.f1.total_cmp(&a.f1));
        beam.truncate(BEAM);
        if stopped_by.is_some() || trials == limits.trials {
            break;
        }
    }
    Found { estimate: beam.swap_remove(0).estimate, stopped_by }
}

/// The symbols whose numbers of substates can change a dev tree, the commonest first.
fn symbols(estimator: &Estimator, dev: &[Prepared]) -> Vec<Symbol> {
    let matters = |&symbol: &Symbol| estimator.most_states(symbol) > 1 && dev.iter().any(|tree| tree.holds(symbol));
    let mut symbols: Vec<_> = estimator.corpus.skeleton.alphabet.symbols().filter(matters).collect();
    let counts = estimator.corpus.symbol_counts();
    symbols.sort_by(|a, b| counts[b.index()].total_cmp(&counts[a.index()]));
    symbols
}

/// The other counts to try for a symbol.
fn others(base: &Candidate, symbol: Symbol, most: usize) -> impl Iterator<Item = usize> + use<> {
    let now = usize::from(base.estimate.states()[symbol.index()]);
    let mut counts = [now / 4, now / 2, now * 3 / 2 + 1, now * 2 + 1].map(|count| count.clamp(1, most)).to_vec();
    counts.dedup();
    counts.into_iter().filter(move |&count| count != now)
}

/// Scores an estimate, which may differ from an earlier candidate in one symbol only.
fn judge(
    estimator: &Estimator,
    estimate: Estimate,
    dev: &[Prepared],
    earlier: Option<(&Candidate, Symbol)>,
) -> Candidate {
    let (latent, options) = (estimator.latent(&estimate), Options::new());
    let brackets = |posteriors: &mut Posteriors, (index, sentence): (usize, &Prepared)| match earlier {
        Some((base, symbol)) if !sentence.holds(symbol) => base.counts[index],
        _ => {
            let tree = sentence.decode(&estimator.corpus.skeleton, &latent, posteriors);
            score_trees([sentence.gold].into_iter(), [&tree].into_iter(), &options)
                .map(|score| score.all.labelled)
                .unwrap_or_default()
        }
    };
    let counts: Vec<_> = dev.par_iter().enumerate().map_init(|| Posteriors::new(estimator.cpu), brackets).collect();
    let mut total = Counts::default();
    counts.iter().for_each(|&own| total.add(own));
    Candidate { estimate, counts, f1: total.f1() }
}
