//! Trains a whole model: the grammar and the span classifier, side by side.

use std::path::Path;

use super::corpus::Corpus;
use super::split_merge::{self, Rounds};
use crate::base::error::{Error, Result};
use crate::base::options::Options;
use crate::base::settings::{DEV, EPOCHS, HIDDEN, METHOD, ROUNDS, SEED};
use crate::base::threads;
use crate::classify::network::Shape;
use crate::classify::train::{self, Plan};
use crate::format::files::Source;
use crate::grammar::model::Grammar;
use crate::numeric::float_mode::pool_thread;
use crate::numeric::simd::{Cpu, padded};
use crate::syntax::treebank::Treebank;

/// The classifier's share of the time, for progress.
const CLASSIFIER_SHARE: f64 = 0.7;
/// A word seen less often with a tag takes the substates of its signature.
const OWN_EMISSION_FROM: u32 = 3;

impl Grammar {
    /// Learns a model from a treebank. `dev`, or else the `dev` option, gives trees on which to choose
    /// the number of rounds.
    pub fn train(treebank: &Treebank, dev: Option<&Treebank>, options: &Options) -> Result<Self> {
        let named = options.text(&DEV).filter(|_| dev.is_none());
        let loaded = named.map(|path| Treebank::load(Source::Path(Path::new(path)), options)).transpose()?;
        let dev = dev.or(loaded.as_ref());
        let (cpu, method) = (Cpu::new(options), options.text(&METHOD).unwrap_or_default());
        threads::run(threads::count(options), options, pool_thread, |watch| {
            let corpus = Corpus::new(treebank, OWN_EMISSION_FROM)?;
            let rounds = match (options.chosen(&ROUNDS), dev) {
                _ if method == "plain" => Rounds::Exactly(0),
                (Some(rounds), _) => Rounds::Exactly(rounds),
                (None, Some(dev)) => Rounds::ByDev(dev.trees().filter_map(|tree| corpus.sample(tree)).collect()),
                (None, None) => Rounds::ByHeldOut,
            };
            if matches!(&rounds, Rounds::ByDev(samples) if samples.is_empty()) {
                let error = Error::input(
                    "no dev tree can be built from the rules of the training trees; are they in the same scheme?",
                );
                return Err(named.map_or(error.clone(), |path| error.in_file(path)));
            }
            let plan = plan(&corpus, treebank.word_count(), options);
            let (network, grammar) = rayon::join(
                || {
                    train::train(cpu, &corpus.vocabulary, &corpus.examples, &plan, |share| {
                        watch.advance(CLASSIFIER_SHARE * share)
                    })
                },
                || {
                    split_merge::train(cpu, &corpus, &rounds, plan.seed, |share| {
                        watch.advance((1.0 - CLASSIFIER_SHARE) * share)
                    })
                },
            );
            let (network, (latent, rounds)) = (network?, grammar?);
            let chosen = [
                (METHOD, method.to_owned()),
                (ROUNDS, rounds.to_string()),
                (EPOCHS, plan.epochs.to_string()),
                (HIDDEN, plan.shape.hidden.to_string()),
                (SEED, plan.seed.to_string()),
            ];
            let options = chosen.into_iter().map(|(setting, value)| (setting.name.to_owned(), value)).collect();
            Ok(Self { skeleton: corpus.skeleton, lexicon: corpus.lexicon, latent, network, options })
        })
    }
}

fn plan(corpus: &Corpus, words: usize, options: &Options) -> Plan {
    let (tags, classes) = (corpus.skeleton.alphabet.tags.len(), corpus.skeleton.class_count());
    let shape = Shape { embedding: 48, hidden: padded(options.get(&HIDDEN)), span: 128, tags, classes };
    // A small treebank needs more passes to get enough steps.
    let epochs = options.chosen(&EPOCHS).unwrap_or((150_000 / words).clamp(8, 150));
    Plan { shape, epochs, seed: options.get(&SEED) }
}
