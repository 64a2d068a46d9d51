//! Trains on trees together with sentences that have only dependencies, or only words. Those are converted by the
//! best parser so far and added with less weight, for as long as that raises F1 on dev trees.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::phrases::{convert, interpolations};
use super::reranker;
use crate::base::error::Result;
use crate::base::options::Options;
use crate::base::settings::*;
use crate::base::threads::covering;
use crate::grammar::model::{Grammar, Kind};
use crate::grammar::trained::Trained;
use crate::parse::parser::Parser;
use crate::score::score_trees;
use crate::syntax::dependencies::Column;
use crate::syntax::sentence::Sentence;
use crate::syntax::spelling::paired;
use crate::syntax::tree::Tree;
use crate::syntax::treebank::{Entry, Treebank};

/// The weights of a converted tree that are tried.
const WEIGHTS: [f64; 2] = [1.0, 0.2];

impl Grammar {
    /// Learns a model from a treebank. `dev`, or else the `dev` option, gives trees on which to make choices: the
    /// number of rounds, the numbers of substates in a search, and how to use sentences that have no trees.
    ///
    /// Cancelling fails the call, except during a search, which then ends with the best counts so far.
    pub fn train(treebank: &Treebank, dev: Option<&Treebank>, options: &Options) -> Result<Self> {
        let (trees, others) = divide(treebank, options)?;
        if others.entries.is_empty() && !options.get::<bool>(&RERANK) {
            return Trained::train(treebank, dev, options).map(Self::from);
        }
        let loaded = if dev.is_none() { Treebank::named_by(&DEV, options)? } else { None };
        let (dev, share) = (dev.or(loaded.as_ref()), if options.get(&RERANK) { 0.3 } else { 1.0 });
        let (mut grammar, used) = match others.entries.is_empty() {
            true => (Trained::train(&trees, dev, &covering(options, 0.0, share))?, trees),
            false => mixed(trees, &others, dev, &covering(options, 0.0, share))?,
        };
        if options.get(&RERANK) {
            // The folds need only make errors of the same kind, so they are spared the search and the product.
            let mut plain = covering(options, share, 1.0);
            [&SEARCH_STATES, &PRODUCT, &SAVE_STATE_COUNTS, &DEV].into_iter().for_each(|setting| plain.unset(setting));
            grammar.reranker = Some(reranker::learn(&used, &plain)?);
        }
        Ok(grammar.into())
    }
}

/// The sentences with trees, and the others with those of `self-train`. One that also comes with a tree goes.
fn divide(treebank: &Treebank, options: &Options) -> Result<(Treebank, Treebank)> {
    let as_lines = options.clone().with(KIND.name, "sentences")?.with(WEIGHT.name, "1")?;
    let text = Treebank::named_by(&SELF_TRAIN, &as_lines)?.unwrap_or_default();
    if !treebank.has_dependencies() && text.entries.is_empty() && !options.get::<bool>(&RERANK) {
        return Ok(Default::default());
    }
    treebank.check_phrases().and(treebank.weighted(options)).and(text.weighted(options))?;
    let known: FxHashSet<Vec<_>> = treebank.trees().map(|tree| tree.words().map(paired).collect()).collect();
    let is_new = |entry: &&Entry| {
        entry.dependencies.as_ref().is_some_and(|own| {
            !own.is_empty() && !known.contains(&own.column(Column::Form).map(paired).collect::<Vec<_>>())
        })
    };
    let trees = treebank.entries.iter().filter(|entry| !entry.tree.is_empty()).cloned().collect();
    Ok((trees, treebank.entries.iter().chain(&text.entries).filter(is_new).cloned().collect()))
}

/// A model, what it was made from, and its F1 on dev.
struct Attempt {
    grammar: Arc<Trained>,
    added: Vec<Entry>,
    settings: Option<[f64; 2]>,
    f1: f64,
}

/// The best model, and the trees that it learned from. The first round tries each weight and interpolation that is
/// not given, and later rounds convert again with the best.
fn mixed(all: Treebank, others: &Treebank, dev: Option<&Treebank>, options: &Options) -> Result<(Trained, Treebank)> {
    // Trees from the same documents as the rest would understate what other text adds, so the last tenth judges.
    let (front, back) = all.entries.split_at(all.entries.len() - all.entries.len() / 10);
    let parts: Option<[Treebank; 2]> =
        (dev.is_none() && !back.is_empty()).then(|| [front, back].map(|part| part.iter().cloned().collect()));
    let (trees, judges) =
        parts.as_ref().map_or_else(|| (&all, dev.unwrap_or(&all)), |[kept, held_out]| (kept, held_out));
    let mut weights = options.chosen(&CONVERTED_WEIGHT).map_or(WEIGHTS.to_vec(), |weight| vec![weight]);
    let interpolations = interpolations(options);
    let rounds: usize = options.get(&CONVERSION_ROUNDS);
    let (steps, mut step) = ((2 * (weights.len() + interpolations.len() + rounds)) as f64, 0.0);
    let mut next = || {
        step += 1.0;
        covering(options, (step - 1.0) / steps, step / steps)
    };
    let joined = |trees: &Treebank, added: &[Entry]| trees.entries.iter().chain(added).cloned().collect::<Treebank>();
    let attempt = |added: Vec<Entry>, settings, options: &Options| {
        let grammar = Arc::new(Trained::train(&joined(trees, &added), dev, options)?);
        f1(&grammar, judges, options).map(|f1| Attempt { grammar, added, settings, f1 })
    };
    let mut best = attempt(Vec::new(), None, &next())?;
    let (alone, mut done) = (best.f1, 0);
    for round in 0..rounds {
        let (converter, before) = (best.grammar.clone(), best.f1);
        for interpolation in best.settings.map_or(interpolations.clone(), |[_, own]| vec![own]) {
            let converted =
                convert(&converter, others, trees, &next().with(INTERPOLATION.name, &interpolation.to_string())?)?;
            for &weight in &weights {
                let sure = converted.entries.iter().filter(|entry| entry.confidence >= options.chosen(&MIN_CONFIDENCE));
                let added = sure
                    .map(|entry| Entry { weight: entry.weight * weight as f32, dependencies: None, ..entry.clone() })
                    .collect();
                let new = attempt(added, Some([weight, interpolation]), &next())?;
                best = if new.f1 > best.f1 { new } else { best };
            }
            weights = vec![best.settings.map_or(weights[weights.len() - 1], |[own, _]| own)];
        }
        if best.f1 == before {
            break;
        }
        done = round + 1;
    }
    let used = joined(&all, &best.added);
    let mut grammar =
        if dev.is_some() { Arc::unwrap_or_clone(best.grammar) } else { Trained::train(&used, None, &next())? };
    let chosen = best
        .settings
        .into_iter()
        .flat_map(|values| [CONVERTED_WEIGHT.name, INTERPOLATION.name].into_iter().zip(values));
    let figures = [
        (CONVERSION_ROUNDS.name, done as f64),
        ("converted", best.added.len() as f64),
        ("dev-f1-alone", alone),
        ("dev-f1", best.f1),
    ];
    grammar.options.extend(
        chosen.chain(figures).map(|(name, value)| (name.to_owned(), ((value * 1e4).round() / 1e4).to_string())),
    );
    crate::base::threads::report(options, 1.0).map(|()| (grammar, used))
}

/// A sentence that is refused counts as missed.
fn f1(grammar: &Arc<Trained>, gold: &Treebank, options: &Options) -> Result<f64> {
    let sentences = gold.trees().map(|tree| Sentence::from_words(tree.words())).collect::<Result<Vec<_>>>()?;
    let mut plain = Options::new().with(THREADS.name, options.text(&THREADS).unwrap_or("1"))?;
    plain.progress = covering(options, 1.0, 1.0).progress;
    let parses = Parser::new(Arc::new(Grammar(Kind::Trained(grammar.clone()))), &plain)?
        .parse_batch(&sentences.iter().collect::<Vec<_>>())?;
    let trees: Vec<Tree> = parses
        .into_iter()
        .map(|parse| parse.map(|mut parse| parse.candidates.swap_remove(0).tree).unwrap_or_default())
        .collect();
    Ok(score_trees(gold.trees(), trees.iter(), &plain)?.all.labelled.f1())
}
