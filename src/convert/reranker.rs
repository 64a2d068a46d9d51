//! Trains a reranker on the best parses of each training tree by a parser that has not seen it.

use std::sync::Arc;

use fastrand::Rng;
use half::f16;
use rayon::prelude::*;

use crate::base::budget::Budget;
use crate::base::error::Result;
use crate::base::options::Options;
use crate::base::settings::{EFFORT, KBEST, SEED};
use crate::base::threads;
use crate::classify::linear::Linear;
use crate::grammar::trained::{Reranker, Trained};
use crate::numeric::float_mode::pool_thread;
use crate::parse::pruned::Pruned;
use crate::parse::rerank::{CANDIDATES, features, handicap};
use crate::score::score_trees;
use crate::syntax::heads::HeadTable;
use crate::syntax::sentence::Sentence;
use crate::syntax::tree::Tree;
use crate::syntax::treebank::Treebank;

const FOLDS: usize = 4;
const BITS: u32 = 21;
const EPOCHS: usize = 5;
const RATE: f32 = 0.1;
/// The weight of the parser's own score while the features are fitted.
const HANDICAP: f32 = 1.5;
const TRUST: [f32; 2] = [0.5, 4.0];

/// One parse in a list.
struct Choice {
    handicap: f32,
    /// Brackets missed and brackets too many.
    errors: f32,
    /// The places in the table of the features that it has more than the first parse, and of those that it has fewer.
    difference: [Box<[u32]>; 2],
}

/// The folds divide the trees that were not converted, and their parsers become the voters.
pub fn learn(treebank: &Treebank, options: &Options) -> Result<Reranker> {
    let own: Vec<_> =
        (0..treebank.entries.len()).filter(|&index| treebank.entries[index].confidence.is_none()).collect();
    let (mut lists, mut voters) = (Vec::new(), Vec::new());
    let part = |from: f64, to: f64| threads::covering(options, from / (FOLDS as f64 + 0.1), to / (FOLDS as f64 + 0.1));
    for (fold, held) in (0..).map(f64::from).zip(own.chunks(own.len().div_ceil(FOLDS))) {
        let rest: Treebank = treebank
            .entries
            .iter()
            .enumerate()
            .filter(|(index, _)| held.binary_search(index).is_err())
            .map(|(_, entry)| entry.clone())
            .collect();
        if rest.word_count() == 0 {
            continue;
        }
        let voter = Arc::new(Trained::train(&rest, None, &part(fold, fold + 0.9))?);
        let parsing =
            part(fold + 0.9, fold + 1.0).with(KBEST.name, &CANDIDATES.to_string())?.with(EFFORT.name, "best")?;
        let found = threads::run(threads::count(options), &parsing, pool_thread, |watch| {
            let (table, parser) = (HeadTable::english(), || Pruned::new(voter.clone(), &parsing));
            let one = |parser: &mut Pruned, &index: &usize| {
                watch.advance(1.0 / held.len() as f64).map(|()| list(parser, &treebank.entries[index].tree, &table))
            };
            held.par_iter().map_init(parser, one).collect::<Result<Vec<_>>>()
        });
        lists.extend(found?.into_iter().flatten());
        voters.push(voter);
    }
    Ok(Reranker { trust: TRUST, voters, weights: fit(lists, &part(FOLDS as f64, FOLDS as f64 + 0.1))? })
}

/// `None` if its parses are all equally good.
fn list(parser: &mut Pruned, gold: &Tree, table: &HeadTable) -> Option<Vec<Choice>> {
    let (sentence, options) = (Sentence::from_words(gold.words()).ok().filter(|_| gold.len() <= 200)?, Options::new());
    let candidates = parser.parse(&sentence, &Budget::for_chart(&options)).ok()?.ok()?.candidates;
    let places = |tree| {
        let mut places: Vec<_> =
            features(tree, table).into_iter().map(|feature| (feature >> (64 - BITS)) as u32).collect();
        places.sort_unstable();
        places
    };
    let (first, mut choices) = (places(&candidates[0].tree), Vec::new());
    for candidate in &candidates {
        let counts = score_trees([gold].into_iter(), [&candidate.tree].into_iter(), &options).ok()?.all.labelled;
        let own = places(&candidate.tree);
        let errors = (counts.gold + counts.test - 2 * counts.matched) as f32;
        choices.push(Choice {
            handicap: handicap(candidate.score, candidates[0].score),
            errors,
            difference: [without(&own, &first), without(&first, &own)],
        });
    }
    choices.iter().any(|choice| choice.errors != choices[0].errors).then_some(choices)
}

/// The difference of two sorted multisets.
fn without(all: &[u32], others: &[u32]) -> Box<[u32]> {
    let mut others = others.iter().peekable();
    let is_left = |place: &&u32| {
        while others.next_if(|other| other < place).is_some() {}
        others.next_if_eq(place).is_none()
    };
    all.iter().filter(is_left).copied().collect()
}

/// Lowers the expected number of errors in each list. The voters have seen these trees, so they take no part.
fn fit(mut lists: Vec<Vec<Choice>>, options: &Options) -> Result<Vec<f32>> {
    let (mut linear, mut random) = (Linear::new(BITS), Rng::with_seed(options.get(&SEED)));
    let (feature, mut gradient) = (|place: u32| u64::from(place) << (64 - BITS), vec![0.0_f32; 1 << BITS]);
    for epoch in 0..EPOCHS {
        random.shuffle(&mut lists);
        for (index, list) in lists.iter().enumerate() {
            threads::report(options, (epoch * lists.len() + index) as f64 / (EPOCHS * lists.len()) as f64)?;
            let sum = |places: &[u32]| places.iter().map(|&place| linear.weight(feature(place))).sum::<f32>();
            let scores: Vec<_> = list
                .iter()
                .map(|own| HANDICAP * own.handicap + sum(&own.difference[0]) - sum(&own.difference[1]))
                .collect();
            let top = scores.iter().copied().fold(f32::MIN, f32::max);
            let total: f32 = scores.iter().map(|score| (score - top).exp()).sum();
            let shares = || list.iter().zip(scores.iter().map(|score| (score - top).exp() / total));
            let expected: f32 = shares().map(|(own, share)| share * own.errors).sum();
            for (own, share) in shares() {
                for (places, sign) in own.difference.iter().zip([1.0, -1.0]) {
                    places.iter().for_each(|&place| gradient[place as usize] += sign * share * (own.errors - expected));
                }
            }
            for &place in list.iter().flat_map(|own| own.difference.iter().flatten()) {
                let own = std::mem::take(&mut gradient[place as usize]);
                if own.abs() > 1e-3 {
                    linear.step(feature(place), own, RATE);
                }
            }
        }
    }
    threads::report(options, 1.0)?;
    // The file holds half precision, and a model must parse alike before and after it is saved.
    Ok((0..1 << BITS).map(|place| f16::from_f32(linear.weight(feature(place))).to_f32()).collect())
}
