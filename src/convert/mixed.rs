//! Trains on trees together with sentences that have only dependencies, or only words. Those are converted by the
//! best parser so far and added with less weight, for as long as that raises F1 on dev trees.

use std::sync::Arc;

use super::phrases::{convert, interpolations};
use crate::base::error::Result;
use crate::base::options::Options;
use crate::base::settings::{CONVERSION_ROUNDS, CONVERTED_WEIGHT, INTERPOLATION, MIN_CONFIDENCE, THREADS};
use crate::base::threads::{self, covering};
use crate::grammar::model::{Grammar, Kind};
use crate::grammar::trained::{Record, Trained};
use crate::parse::parser::Parser;
use crate::parse::result::Parse;
use crate::score::score_trees;
use crate::syntax::sentence::Sentence;
use crate::syntax::treebank::{Entry, Treebank};

/// The weights of a converted tree that are tried.
const WEIGHTS: [f64; 2] = [1.0, 0.2];

/// How sentences are converted, and how much they then count.
#[derive(Clone, Copy)]
struct Mixture {
    interpolation: f64,
    weight: f64,
}

/// A model, what was added to the trees to make it, and its F1 on dev.
struct Attempt {
    grammar: Arc<Trained>,
    added: Vec<Entry>,
    mixture: Option<Mixture>,
    f1: f64,
}

/// The best model, and the trees that it learned from. The first round tries each weight and interpolation that is
/// not given, and later rounds convert again with the best.
pub fn train(
    all: &Treebank,
    others: &Treebank,
    dev: Option<&Treebank>,
    options: &Options,
) -> Result<(Trained, Treebank)> {
    let parts = if dev.is_none() { hold_out(all) } else { None };
    let (trees, judges) = match &parts {
        Some([kept, held_out]) => (kept, held_out),
        None => (all, dev.unwrap_or(all)),
    };
    let mut weights = options.chosen(&CONVERTED_WEIGHT).map_or(WEIGHTS.to_vec(), |weight| vec![weight]);
    let interpolations = interpolations(options);
    let rounds: usize = options.get(&CONVERSION_ROUNDS);
    // Each conversion and each training takes one step of the progress.
    let (steps, mut step) = ((2 * (weights.len() + interpolations.len() + rounds)) as f64, 0.0);
    let mut next_step = || {
        step += 1.0;
        covering(options, (step - 1.0) / steps, step / steps)
    };
    let attempt = |added: Vec<Entry>, mixture, options: &Options| {
        let grammar = Arc::new(Trained::train(&joined(trees, &added), dev, options)?);
        f1(&grammar, judges, options).map(|f1| Attempt { grammar, added, mixture, f1 })
    };

    let mut best = attempt(Vec::new(), None, &next_step())?;
    let (f1_alone, mut done) = (best.f1, 0);
    while done < rounds {
        let (converter, before) = (best.grammar.clone(), best.f1);
        for interpolation in best.mixture.map_or(interpolations.clone(), |best| vec![best.interpolation]) {
            let converting = next_step().with(INTERPOLATION.name, &interpolation.to_string())?;
            let converted = convert(&converter, others, trees, &converting)?;
            for &weight in &weights {
                let added = confident(&converted, weight, options);
                let new = attempt(added, Some(Mixture { interpolation, weight }), &next_step())?;
                if new.f1 > best.f1 {
                    best = new;
                }
            }
            weights = vec![best.mixture.map_or(weights[weights.len() - 1], |best| best.weight)];
        }
        if best.f1 == before {
            break;
        }
        done += 1;
    }

    let (used, record) = (joined(all, &best.added), record(&best, done, f1_alone));
    let mut grammar =
        if dev.is_some() { Arc::unwrap_or_clone(best.grammar) } else { Trained::train(&used, None, &next_step())? };
    grammar.options.extend(record);
    threads::report(options, 1.0)?;
    Ok((grammar, used))
}

/// The first nine tenths and the last, if that has any trees. Trees from the same documents as the rest would
/// understate what other text adds.
fn hold_out(trees: &Treebank) -> Option<[Treebank; 2]> {
    let (front, back) = trees.entries.split_at(trees.entries.len() - trees.entries.len() / 10);
    (!back.is_empty()).then(|| [front, back].map(|part| part.iter().cloned().collect()))
}

fn joined(trees: &Treebank, added: &[Entry]) -> Treebank {
    trees.entries.iter().chain(added).cloned().collect()
}

/// The converted trees that reach `min-confidence`, each with a factor on its weight.
fn confident(converted: &Treebank, factor: f64, options: &Options) -> Vec<Entry> {
    let least = options.chosen(&MIN_CONFIDENCE);
    let weighed = |entry: &Entry| Entry { weight: entry.weight * factor as f32, dependencies: None, ..entry.clone() };
    converted.entries.iter().filter(|entry| entry.confidence >= least).map(weighed).collect()
}

/// What was chosen, and what it gained.
fn record(best: &Attempt, rounds: usize, f1_alone: f64) -> Record {
    let mut figures = Vec::new();
    if let Some(Mixture { interpolation, weight }) = best.mixture {
        figures.extend([(CONVERTED_WEIGHT.name, weight), (INTERPOLATION.name, interpolation)]);
    }
    figures.extend([
        (CONVERSION_ROUNDS.name, rounds as f64),
        ("converted", best.added.len() as f64),
        ("dev-f1-alone", f1_alone),
        ("dev-f1", best.f1),
    ]);
    figures.into_iter().map(|(name, value)| (name.to_owned(), ((value * 1e4).round() / 1e4).to_string())).collect()
}

/// A sentence that is refused counts as missed.
fn f1(grammar: &Arc<Trained>, gold: &Treebank, options: &Options) -> Result<f64> {
    let sentences = gold.trees().map(|tree| Sentence::from_words(tree.words())).collect::<Result<Vec<_>>>()?;
    let mut plain = Options::new().with(THREADS.name, options.text(&THREADS).unwrap_or("1"))?;
    plain.progress = covering(options, 1.0, 1.0).progress;
    let mut parser = Parser::new(Arc::new(Grammar(Kind::Trained(grammar.clone()))), &plain)?;
    let parses = parser.parse_batch(&sentences.iter().collect::<Vec<_>>())?;
    let trees: Vec<_> = parses.into_iter().map(|parse| parse.map(Parse::into_tree).unwrap_or_default()).collect();
    Ok(score_trees(gold.trees(), trees.iter(), &plain)?.all.labelled.f1())
}
