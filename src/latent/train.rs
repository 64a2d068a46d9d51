//! Trains a whole model: each grammar of a product and its span classifier, side by side.

use std::path::Path;
use std::sync::Arc;

use fastrand::Rng;
use rayon::prelude::*;

use super::corpus::Corpus;
use super::em;
use super::moments::{Estimate, Estimator, Kind};
use super::nodes::Nodes;
use super::recipe::{Member, Method, Recipe};
use super::reshape::Counts;
use super::search::{self, Found, Limits};
use super::split_merge::{self, Rounds};
use super::states::{self, StateCounts};
use crate::base::error::{Error, Result};
use crate::base::options::{Options, Setting, Values};
use crate::base::settings::*;
use crate::base::threads::{self, Watch};
use crate::classify::network::{Network, Shape};
use crate::classify::train::{self, Plan};
use crate::grammar::latent::Latent;
use crate::grammar::trained::Trained;
use crate::numeric::float_mode::pool_thread;
use crate::numeric::simd::{Cpu, padded};
use crate::parse::prepared::Prepared;
use crate::parse::pruned::Pruned;
use crate::syntax::treebank::Treebank;

/// For progress: the classifiers' share of training, and a search's share of all the work.
const CLASSIFIER_SHARE: f64 = 0.7;
const SEARCH_SHARE: f64 = 0.85;
/// A word seen less often with a tag takes the substates of its signature.
const OWN_EMISSION_FROM: u32 = 3;

impl Trained {
    /// Learns from the trees of a treebank, with no reranker.
    pub fn train(treebank: &Treebank, dev: Option<&Treebank>, options: &Options) -> Result<Self> {
        let mut recipe = Recipe::new(options)?;
        let loaded = if dev.is_none() { Treebank::named_by(&DEV, options)? } else { None };
        let dev = dev.or(loaded.as_ref());
        let grammar = threads::run(threads::count(options), options, pool_thread, |watch| {
            if recipe.search.is_none() || dev.is_some() {
                let job = Job::new(treebank, dev, &recipe, options, watch, 1.0)?;
                if dev.is_some_and(|dev| dev.trees().all(|tree| job.corpus.sample(tree).is_none())) {
                    let cause =
                        "no dev tree can be built from the rules of the training trees; are they in the same scheme?";
                    return Err(Error {
                        file: loaded.as_ref().and(options.text(&DEV)).map(String::from),
                        ..Error::input(cause)
                    });
                }
                return job.run();
            }
            // The classifier must not have seen the trees that judge the search, so it is trained twice.
            let (kept, held_out) = hold_out(treebank);
            let searched = Job::new(&kept, Some(&held_out), &recipe, options, watch, 0.9)?.run()?;
            if searched.options.contains(&(STOPPED_BY.into(), "cancel".into())) {
                return Ok(searched);
            }
            (recipe.search, recipe.state_counts) = (None, StateCounts::of(&searched));
            Ok(Self { options: searched.options, ..Job::new(treebank, None, &recipe, options, watch, 0.1)?.run()? })
        })?;
        options.text(&SAVE_STATE_COUNTS).map(|path| StateCounts::of(&grammar).save(Path::new(path))).transpose()?;
        Ok(grammar)
    }
}

/// Among a model's options, what cut its search short.
const STOPPED_BY: &str = "search-stopped-by";

/// A treebank without every tenth tree, or fewer where that makes 2,000, and those trees.
fn hold_out(treebank: &Treebank) -> (Treebank, Treebank) {
    let (stride, mut parts) = ((treebank.entries.len() / 2000).max(10), [Treebank::default(), Treebank::default()]);
    treebank
        .entries
        .iter()
        .enumerate()
        .for_each(|(index, entry)| parts[usize::from(index % stride == stride - 1)].entries.push(entry.clone()));
    parts.into()
}

struct Job<'a> {
    cpu: Cpu,
    corpus: Corpus,
    nodes: Option<Nodes>,
    dev: Option<&'a Treebank>,
    recipe: &'a Recipe,
    options: &'a Options,
    watch: &'a Watch,
    /// Of the whole call's progress.
    share: f64,
}

impl<'a> Job<'a> {
    fn new(
        treebank: &Treebank,
        dev: Option<&'a Treebank>,
        recipe: &'a Recipe,
        options: &'a Options,
        watch: &'a Watch,
        share: f64,
    ) -> Result<Self> {
        let corpus = Corpus::new(treebank, OWN_EMISSION_FROM)?;
        watch.advance(0.0)?;
        let featured = recipe.members.iter().any(|member| matches!(member.method, Method::Moments(_)));
        let nodes = featured.then(|| Nodes::new(&corpus, recipe.heads.as_ref()));
        Ok(Self { cpu: Cpu::new(options), corpus, nodes, dev, recipe, options, watch, share })
    }

    fn run(self) -> Result<Trained> {
        let members = &self.recipe.members;
        let each =
            self.share * if self.recipe.search.is_some() { 1.0 - SEARCH_SHARE } else { 1.0 } / members.len() as f64;
        let networks = || {
            members.par_iter().map(|member| self.network(member, CLASSIFIER_SHARE * each)).collect::<Result<Vec<_>>>()
        };
        let (networks, latents, stopped_by) = match self.recipe.search {
            None => {
                let latent = |member| self.latent(member, &self.states(member), (1.0 - CLASSIFIER_SHARE) * each);
                let (networks, latents) =
                    rayon::join(networks, || members.par_iter().map(latent).collect::<Result<Vec<_>>>());
                (networks?, latents?, None)
            }
            Some(limits) => {
                let (networks, share) = (networks()?, (1.0 - CLASSIFIER_SHARE) * each);
                let (searched, estimator, Found { estimate, stopped_by }) = self.search(limits, &networks)?;
                let latent = |member: &Member| match member.seed == searched.seed {
                    true => self.finish(member, &estimator, &estimate, share).map(|latent| (latent, None)),
                    false => self.latent(member, &estimate.states(), share),
                };
                (networks, members.par_iter().map(latent).collect::<Result<_>>()?, stopped_by)
            }
        };
        let (latents, rounds): (_, Vec<_>) = latents.into_iter().unzip();
        let mut options = self.record(rounds.into_iter().flatten().next());
        options.extend(stopped_by.map(|cause| (STOPPED_BY.into(), cause.into())));
        Ok(Trained {
            skeleton: self.corpus.skeleton,
            lexicon: self.corpus.lexicon,
            latents,
            networks,
            reranker: None,
            options,
        })
    }

    /// A small treebank needs more passes to get enough steps. A product can bear more too, since
    /// averaging its classifiers offsets their overfitting.
    fn epochs(&self) -> usize {
        let words: usize = self.corpus.examples.iter().map(|example| example.words.len()).sum();
        self.options
            .chosen(&EPOCHS)
            .unwrap_or((150_000 / words).clamp(if self.recipe.members.len() > 1 { 16 } else { 8 }, 150))
    }

    fn hidden(&self) -> usize {
        self.options.chosen(&HIDDEN).map_or(64, padded)
    }

    fn network(&self, member: &Member, share: f64) -> Result<Network> {
        let Corpus { skeleton, vocabulary, examples, .. } = &self.corpus;
        let (hidden, tags) = (self.hidden(), skeleton.alphabet.tags.len());
        let shape = Shape { embedding: 48, hidden, span: 128, tags, classes: skeleton.class_count() };
        train::train(
            self.cpu,
            vocabulary,
            examples,
            &Plan { shape, epochs: self.epochs(), seed: member.seed },
            |done| self.watch.advance(share * done),
        )
    }

    fn states(&self, member: &Member) -> Vec<u16> {
        self.recipe.state_counts.for_corpus(&self.corpus, member.states)
    }

    fn estimator(&self, member: &Member, kind: Kind, most: &[u16]) -> Result<Estimator<'_>> {
        let data = (&self.corpus, self.nodes.as_ref().expect("a member needs them"));
        Estimator::new(self.cpu, data, kind, most, (member.noise, member.seed), &|| self.watch.advance(0.0))
    }

    /// One grammar, with its number of rounds if it has any.
    fn latent(&self, member: &Member, states: &[u16], share: f64) -> Result<(Latent, Option<usize>)> {
        let (corpus, advance) = (&self.corpus, |done: f64| self.watch.advance(share * done));
        match member.method {
            Method::SplitMerge => {
                let rounds = match (self.options.chosen(&ROUNDS), self.dev) {
                    (Some(rounds), _) => Rounds::Exactly(rounds),
                    (None, Some(dev)) => Rounds::ByDev(dev.trees().filter_map(|tree| corpus.sample(tree)).collect()),
                    (None, None) => Rounds::ByHeldOut,
                };
                let (latent, rounds) = split_merge::train(self.cpu, corpus, &rounds, member.seed, advance)?;
                Ok((latent, Some(rounds)))
            }
            Method::Plain => {
                Ok((split_merge::train(self.cpu, corpus, &Rounds::Exactly(0), member.seed, advance)?.0, None))
            }
            Method::Em => {
                let mut random = Rng::with_seed(member.seed);
                let counts =
                    Counts::observed(corpus).split(corpus, |symbol| states[symbol.index()].into(), &mut random);
                Ok((em::iterate(self.cpu, corpus, counts, member.em_iterations, advance)?, None))
            }
            Method::Moments(kind) => {
                let estimator = self.estimator(member, kind, states)?;
                let estimate = estimator.estimate(states, &|| advance(0.0))?;
                Ok((self.finish(member, &estimator, &estimate, share)?, None))
            }
        }
    }

    /// The grammar of an estimate, after any iterations of EM.
    fn finish(&self, member: &Member, estimator: &Estimator, estimate: &Estimate, share: f64) -> Result<Latent> {
        let advance = |done: f64| self.watch.advance(share * done);
        if estimator.kind == Kind::Spectral || member.em_iterations == 0 {
            return advance(1.0).map(|()| estimator.latent(estimate));
        }
        em::iterate(self.cpu, &self.corpus, estimator.counts(estimate), member.em_iterations, advance)
    }

    /// Searches with the first member that can be searched. The others then take the counts found.
    fn search(&self, limits: Limits, networks: &[Network]) -> Result<(&Member, Estimator<'_>, Found)> {
        let searchable =
            |member: &'a Member| if let Method::Moments(kind) = member.method { Some((member, kind)) } else { None };
        let (member, kind) =
            self.recipe.members.iter().find_map(searchable).expect("the recipe has checked that there is one");
        let (start, root) = (self.states(member), self.corpus.skeleton.alphabet.root());
        let mut most: Vec<_> = start.iter().map(|&states| (2 * states + 1).min(states::MOST)).collect();
        most[root.index()] = 1;
        let estimator = self.estimator(member, kind, &most)?;
        let estimate = estimator.estimate(&start, &|| self.watch.advance(0.0))?;

        let Corpus { skeleton, lexicon, .. } = &self.corpus;
        let latents = vec![estimator.latent(&estimate)];
        let grammar = Trained {
            skeleton: skeleton.clone(),
            lexicon: lexicon.clone(),
            latents,
            networks: networks.to_vec(),
            reranker: None,
            options: Vec::new(),
        };
        let mut parser = Pruned::new(
            Arc::new(grammar),
            &Options::new().with(SIMD.name, self.options.text(&SIMD).unwrap_or_default())?,
        );
        let prepare = |gold| self.watch.advance(0.0).map(|()| Prepared::new(&mut parser, gold)).transpose();
        let dev: Vec<_> = self.dev.into_iter().flat_map(Treebank::trees).filter_map(prepare).collect::<Result<_>>()?;
        let found = search::search(&estimator, estimate, &dev, limits, self.watch, self.share * SEARCH_SHARE);
        Ok((member, estimator, found))
    }

    /// The options that made the model, with what was chosen for those left open. Paths are left out.
    fn record(&self, rounds: Option<usize>) -> Vec<(String, String)> {
        let value = |setting: &Setting| match setting.name {
            name if name == ROUNDS.name => rounds.map(|rounds| rounds.to_string()),
            name if name == EPOCHS.name => Some(self.epochs().to_string()),
            name if name == HIDDEN.name => Some(self.hidden().to_string()),
            name if name == METHOD.name && self.options.text(&PRODUCT_METHODS).is_some() => None,
            name if [METHOD.name, SEED.name].contains(&name) => self.options.text(setting).map(String::from),
            _ if matches!(setting.values, Values::Text("FILE")) => None,
            _ => self
                .options
                .text(setting)
                .filter(|&value| value != setting.default)
                .map(|value| value.replace(char::is_whitespace, "")),
        };
        TRAINING
            .iter()
            .chain(FIXED_STATES)
            .filter(|setting| setting.name != WEIGHT.name)
            .filter_map(|setting| Some((setting.name.to_owned(), value(setting)?)))
            .collect()
    }
}
