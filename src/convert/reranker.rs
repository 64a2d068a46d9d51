//! Trains a reranker on the best parses of each training tree by a parser that has not seen it.

use std::sync::Arc;

use fastrand::Rng;
use half::f16;
use rayon::prelude::*;

use crate::base::error::Result;
use crate::base::options::Options;
use crate::base::settings::{EFFORT, KBEST, SEED};
use crate::base::threads;
use crate::classify::linear::Linear;
use crate::grammar::trained::{Reranker, Trained};
use crate::numeric::float_mode::pool_thread;
use crate::parse::features::features;
use crate::parse::pruned::Pruned;
use crate::parse::rerank::{CANDIDATES, handicap};
use crate::score::score_trees;
use crate::syntax::heads::HeadTable;
use crate::syntax::tree::Tree;
use crate::syntax::treebank::Treebank;

const FOLDS: usize = 4;
/// The table of features has 2 to the power of this many weights.
const BITS: u32 = 21;
/// A longer sentence gives no list.
const MOST_WORDS: usize = 200;
const EPOCHS: usize = 5;
const RATE: f32 = 0.1;
/// The weight of the parser's own score while the features are fitted.
const HANDICAP: f32 = 1.5;
/// The weights of that score and of the votes afterwards.
const TRUST_IN_SCORE: f32 = 0.5;
const TRUST_IN_VOTES: f32 = 4.0;

/// One parse in a list.
struct Choice {
    handicap: f32,
    /// Brackets missed and brackets too many.
    errors: f32,
    /// The places in the table of the features that it has more than the first parse, and of those that it has fewer.
    gained: Box<[u32]>,
    lost: Box<[u32]>,
}

/// The folds divide the trees that were not converted, or all if there are none such. Their parsers become the voters.
pub fn learn(treebank: &Treebank, options: &Options) -> Result<Reranker> {
    let all = 0..treebank.entries.len();
    let mut judges: Vec<_> = all.clone().filter(|&index| treebank.entries[index].confidence.is_none()).collect();
    if judges.is_empty() {
        judges.extend(all.clone());
    }
    // Progress is counted in folds, and fitting takes a tenth of one.
    let whole = FOLDS as f64 + 0.1;
    let part = |from: f64, to: f64| threads::covering(options, from / whole, to / whole);
    let (mut lists, mut voters) = (Vec::new(), Vec::new());
    for (fold, held_out) in (0..).map(f64::from).zip(judges.chunks(judges.len().div_ceil(FOLDS))) {
        let kept = all.clone().filter(|index| held_out.binary_search(index).is_err());
        let kept: Treebank = kept.map(|index| treebank.entries[index].clone()).collect();
        if kept.word_count() == 0 {
            continue;
        }
        let voter = Arc::new(Trained::train(&kept, None, &part(fold, fold + 0.9))?);
        let golds: Vec<_> = held_out.iter().map(|&index| &treebank.entries[index].tree).collect();
        lists.extend(parse_lists(&voter, &golds, part(fold + 0.9, fold + 1.0))?);
        voters.push(voter);
    }
    let weights = fit(lists, &part(FOLDS as f64, whole))?;
    Ok(Reranker { trust_in_score: TRUST_IN_SCORE, trust_in_votes: TRUST_IN_VOTES, voters, weights })
}

fn parse_lists(grammar: &Arc<Trained>, golds: &[&Tree], options: Options) -> Result<Vec<Vec<Choice>>> {
    let options = options.with(KBEST.name, &CANDIDATES.to_string())?.with(EFFORT.name, "best")?;
    let table = HeadTable::english();
    let lists = threads::run(threads::count(&options), &options, pool_thread, |watch| {
        let one = |parser: &mut Pruned, gold: &&Tree| {
            watch.advance(1.0 / golds.len() as f64).map(|()| list(parser, gold, &table))
        };
        golds.par_iter().map_init(|| Pruned::new(grammar.clone(), &options), one).collect::<Result<Vec<_>>>()
    })?;
    Ok(lists.into_iter().flatten().collect())
}

/// `None` if its parses are all equally good.
fn list(parser: &mut Pruned, gold: &Tree, table: &HeadTable) -> Option<Vec<Choice>> {
    if gold.len() > MOST_WORDS {
        return None;
    }
    let (candidates, options) = (parser.reparse(gold)?.candidates, Options::new());
    let places = |tree| {
        let mut places: Vec<_> = features(tree, table).into_iter().map(place_of).collect();
        places.sort_unstable();
        places
    };
    let (first, mut choices) = (places(&candidates[0].tree), Vec::new());
    for candidate in &candidates {
        let counts = score_trees([gold].into_iter(), [&candidate.tree].into_iter(), &options).ok()?.all.labelled;
        let own = places(&candidate.tree);
        choices.push(Choice {
            handicap: handicap(candidate.score, candidates[0].score),
            errors: (counts.gold + counts.test - 2 * counts.matched) as f32,
            gained: without(&own, &first),
            lost: without(&first, &own),
        });
    }
    choices.iter().any(|choice| choice.errors != choices[0].errors).then_some(choices)
}

/// Lists keep only a feature's place in the table, which takes half the memory.
fn place_of(feature: u64) -> u32 {
    (feature >> (64 - BITS)) as u32
}

fn feature_at(place: u32) -> u64 {
    u64::from(place) << (64 - BITS)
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
    let mut gradient = vec![0.0; 1 << BITS];
    for epoch in 0..EPOCHS {
        random.shuffle(&mut lists);
        for (index, list) in lists.iter().enumerate() {
            threads::report(options, (epoch * lists.len() + index) as f64 / (EPOCHS * lists.len()) as f64)?;
            add_gradient(&linear, list, &mut gradient);
            for &place in list.iter().flat_map(|choice| choice.gained.iter().chain(&choice.lost)) {
                let slope = std::mem::take(&mut gradient[place as usize]);
                if slope.abs() > 1e-3 {
                    linear.step(feature_at(place), slope, RATE);
                }
            }
        }
    }
    threads::report(options, 1.0)?;
    // The file holds half precision, and a model must parse alike before and after it is saved.
    Ok((0..1 << BITS).map(|place| f16::from_f32(linear.weight(feature_at(place))).to_f32()).collect())
}

/// Of the expected errors in a list, whose parses have the softmax of their scores as probabilities.
fn add_gradient(linear: &Linear, list: &[Choice], gradient: &mut [f32]) {
    let sum = |places: &[u32]| places.iter().map(|&place| linear.weight(feature_at(place))).sum::<f32>();
    let score = |choice: &Choice| HANDICAP * choice.handicap + sum(&choice.gained) - sum(&choice.lost);
    let mut shares: Vec<_> = list.iter().map(score).collect();
    let top = shares.iter().copied().fold(f32::MIN, f32::max);
    shares.iter_mut().for_each(|share| *share = (*share - top).exp());
    let total: f32 = shares.iter().sum();
    shares.iter_mut().for_each(|share| *share /= total);
    let expected: f32 = list.iter().zip(&shares).map(|(choice, share)| share * choice.errors).sum();
    for (choice, share) in list.iter().zip(shares) {
        let slope = share * (choice.errors - expected);
        choice.gained.iter().for_each(|&place| gradient[place as usize] += slope);
        choice.lost.iter().for_each(|&place| gradient[place as usize] -= slope);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Source;

    #[test]
    fn a_treebank_of_converted_trees_alone_still_has_folds() {
        let options = Options::new().with("epochs", "1").unwrap();
        let trees = "(S (NP (N owls)) (VP (V hunt)))".repeat(FOLDS);
        let mut treebank = Treebank::load(Source::Memory(trees.as_bytes()), &options).unwrap();
        treebank.entries.iter_mut().for_each(|entry| entry.confidence = Some(1.0));
        assert_eq!(learn(&treebank, &options).unwrap().voters.len(), FOLDS);
    }
}
