//! Trains a whole model: each grammar of a product and its span classifier, side by side.

use std::path::Path;
use std::sync::Arc;

use fastrand::Rng;
use rayon::prelude::*;

use super::corpus::Corpus;
use super::em;
use super::maximise::{Smoothing, probabilities};
use super::moments::{self, Estimate, Estimator, Kind};
use super::nodes::Nodes;
use super::recipe::{Member, Method, Recipe};
use super::reshape::Counts;
use super::search::{self, Found, Interruption, Limits};
use super::split_merge::{self, Rounds};
use super::states::{self, StateCounts};
use crate::base::error::{Error, Result};
use crate::base::options::{Options, Setting, Values};
use crate::base::settings::*;
use crate::base::threads::{self, Watch};
use crate::classify::network::{Network, Shape};
use crate::classify::train::{self, Plan};
use crate::grammar::latent::Latent;
use crate::grammar::trained::{Record, Trained};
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
                    return Err(foreign_dev(loaded.as_ref().and(options.text(&DEV))));
                }
                return job.run();
            }
            // The classifier must not have seen the trees that judge the search, so it is trained twice.
            let (kept, held_out) = hold_out(treebank);
            let searched = Job::new(&kept, Some(&held_out), &recipe, options, watch, 0.9)?.run()?;
            if searched.options.contains(&Interruption::Cancel.record()) {
                return Ok(searched);
            }
            (recipe.search, recipe.state_counts) = (None, StateCounts::of(&searched));
            Ok(Self { options: searched.options, ..Job::new(treebank, None, &recipe, options, watch, 0.1)?.run()? })
        })?;
        options.text(&SAVE_STATE_COUNTS).map(|path| StateCounts::of(&grammar).save(Path::new(path))).transpose()?;
        Ok(grammar)
    }
}

fn foreign_dev(file: Option<&str>) -> Error {
    let cause = "no dev tree can be built from the rules of the training trees; are they in the same scheme?";
    Error { file: file.map(String::from), ..Error::input(cause) }
}

/// A treebank without every tenth tree, or fewer where that makes 2,000, and those trees.
fn hold_out(treebank: &Treebank) -> (Treebank, Treebank) {
    let stride = (treebank.entries.len() / 2000).max(10);
    let (mut kept, mut held_out) = (Treebank::default(), Treebank::default());
    for (number, entry) in (1..).zip(&treebank.entries) {
        let part = if number % stride == 0 { &mut held_out } else { &mut kept };
        part.entries.push(entry.clone());
    }
    (kept, held_out)
}

/// One grammar of a product.
struct Fitted {
    latent: Latent,
    /// Of split-merge, if that made it.
    rounds: Option<usize>,
}

impl From<Latent> for Fitted {
    fn from(latent: Latent) -> Self {
        Self { latent, rounds: None }
    }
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
        let featured = recipe.members.iter().any(|member| member.method.moments().is_some());
        let nodes = featured.then(|| Nodes::new(&corpus, recipe.heads.as_ref()));
        Ok(Self { cpu: Cpu::new(options), corpus, nodes, dev, recipe, options, watch, share })
    }

    fn run(self) -> Result<Trained> {
        let members = &self.recipe.members;
        let unsearched = if self.recipe.search.is_some() { 1.0 - SEARCH_SHARE } else { 1.0 };
        let each = self.share * unsearched / members.len() as f64;
        let (network_share, latent_share) = (CLASSIFIER_SHARE * each, (1.0 - CLASSIFIER_SHARE) * each);
        let networks =
            || members.par_iter().map(|member| self.network(member, network_share)).collect::<Result<Vec<_>>>();
        let (networks, fitted, stopped_by) = match self.recipe.search {
            None => {
                let fit = |member| self.fit(member, &self.states(member), latent_share);
                let (networks, fitted) =
                    rayon::join(networks, || members.par_iter().map(fit).collect::<Result<Vec<_>>>());
                (networks?, fitted?, None)
            }
            Some(limits) => {
                let networks = networks()?;
                let (fitted, stopped_by) = self.search(limits, &networks, latent_share)?;
                (networks, fitted, stopped_by)
            }
        };
        let mut options = self.record(fitted.iter().find_map(|fitted| fitted.rounds));
        options.extend(stopped_by.map(Interruption::record));
        let latents = fitted.into_iter().map(|fitted| fitted.latent).collect();
        let Corpus { skeleton, lexicon, .. } = self.corpus;
        Ok(Trained { skeleton, lexicon, latents, networks, reranker: None, options })
    }

    /// A small treebank needs more passes to get enough steps. A product can bear more too, since
    /// averaging its classifiers offsets their overfitting.
    fn epochs(&self) -> usize {
        let words: usize = self.corpus.examples.iter().map(|example| example.words.len()).sum();
        let least = if self.recipe.members.len() > 1 { 16 } else { 8 };
        self.options.chosen(&EPOCHS).unwrap_or((150_000 / words).clamp(least, 150))
    }

    fn hidden(&self) -> usize {
        self.options.chosen(&HIDDEN).map_or(64, padded)
    }

    fn network(&self, member: &Member, share: f64) -> Result<Network> {
        let Corpus { skeleton, vocabulary, examples, .. } = &self.corpus;
        let (hidden, tags) = (self.hidden(), skeleton.alphabet.tags.len());
        let shape = Shape { embedding: 48, hidden, span: 128, tags, classes: skeleton.class_count() };
        let plan = Plan { shape, epochs: self.epochs(), seed: member.seed };
        train::train(self.cpu, vocabulary, examples, &plan, |done| self.watch.advance(share * done))
    }

    fn states(&self, member: &Member) -> Vec<u16> {
        self.recipe.state_counts.for_corpus(&self.corpus, member.states)
    }

    fn estimator(&self, member: &Member, kind: Kind, most: &[u16]) -> Result<Estimator<'_>> {
        let nodes = self.nodes.as_ref().expect("a member needs them");
        let plan = moments::Plan { kind, noise: member.noise, seed: member.seed };
        Estimator::new(self.cpu, &self.corpus, nodes, plan, most, &|| self.watch.advance(0.0))
    }

    fn fit(&self, member: &Member, states: &[u16], share: f64) -> Result<Fitted> {
        let (corpus, advance) = (&self.corpus, |done: f64| self.watch.advance(share * done));
        match member.method {
            Method::SplitMerge => {
                let rounds = match (self.options.chosen(&ROUNDS), self.dev) {
                    (Some(rounds), _) => Rounds::Exactly(rounds),
                    (None, Some(dev)) => Rounds::ByDev(dev.trees().filter_map(|tree| corpus.sample(tree)).collect()),
                    (None, None) => Rounds::ByHeldOut,
                };
                let (latent, rounds) = split_merge::train(self.cpu, corpus, &rounds, member.seed, advance)?;
                Ok(Fitted { latent, rounds: Some(rounds) })
            }
            Method::Plain => Ok(probabilities(self.cpu, corpus, &Counts::observed(corpus), Smoothing::NONE).into()),
            Method::Em => {
                let mut random = Rng::with_seed(member.seed);
                let counts =
                    Counts::observed(corpus).split(corpus, |symbol| states[symbol.index()].into(), &mut random);
                em::iterate(self.cpu, corpus, counts, member.em_iterations, advance).map(Fitted::from)
            }
            Method::Moments(kind) => {
                let estimator = self.estimator(member, kind, states)?;
                let estimate = estimator.estimate(states, &|| advance(0.0))?;
                self.finish(member, &estimator, &estimate, share).map(Fitted::from)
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

    /// Fits every member, each in `share` of the progress. The first that can be searched is, and the others then take
    /// the numbers of substates found.
    fn search(&self, limits: Limits, networks: &[Network], share: f64) -> Result<(Vec<Fitted>, Option<Interruption>)> {
        let members = &self.recipe.members;
        let searchable = |(index, member): (usize, &Member)| Some((index, member.method.moments()?));
        let (searched, kind) = members.iter().enumerate().find_map(searchable).expect("the recipe has checked for one");
        let (start, root) = (self.states(&members[searched]), self.corpus.skeleton.alphabet.root());
        let mut most: Vec<_> = start.iter().map(|&states| (2 * states + 1).min(states::MOST)).collect();
        most[root.index()] = 1;
        let estimator = self.estimator(&members[searched], kind, &most)?;
        let estimate = estimator.estimate(&start, &|| self.watch.advance(0.0))?;
        let dev = self.dev_forests(estimator.latent(&estimate), networks)?;
        let Found { estimate, stopped_by } =
            search::search(&estimator, estimate, &dev, limits, self.watch, self.share * SEARCH_SHARE);
        drop(dev);
        let fit = |(index, member)| {
            if index == searched {
                self.finish(member, &estimator, &estimate, share).map(Fitted::from)
            } else {
                self.fit(member, &estimate.states(), share)
            }
        };
        Ok((members.par_iter().enumerate().map(fit).collect::<Result<_>>()?, stopped_by))
    }

    fn dev_forests(&self, latent: Latent, networks: &[Network]) -> Result<Vec<Prepared<'a>>> {
        let grammar = Trained {
            skeleton: self.corpus.skeleton.clone(),
            lexicon: self.corpus.lexicon.clone(),
            latents: vec![latent],
            networks: networks.to_vec(),
            reranker: None,
            options: Record::new(),
        };
        let options = Options::new().with(SIMD.name, self.options.text(&SIMD).unwrap_or_default())?;
        let mut parser = Pruned::new(Arc::new(grammar), &options);
        let prepare = |gold| self.watch.advance(0.0).map(|()| Prepared::new(&mut parser, gold)).transpose();
        self.dev.into_iter().flat_map(Treebank::trees).filter_map(prepare).collect()
    }

    /// The options that made the model, with what was chosen for those left open. Paths are left out.
    fn record(&self, rounds: Option<usize>) -> Record {
        let value = |setting: &Setting| match setting.name {
            name if name == ROUNDS.name => rounds.map(|rounds| rounds.to_string()),
            name if name == EPOCHS.name => Some(self.epochs().to_string()),
            name if name == HIDDEN.name => Some(self.hidden().to_string()),
            name if name == METHOD.name && self.options.text(&PRODUCT_METHODS).is_some() => None,
            name if [METHOD.name, SEED.name].contains(&name) => self.options.text(setting).map(String::from),
            _ if matches!(setting.values, Values::Text("FILE")) => None,
            _ => {
                let changed = self.options.text(setting).filter(|&value| value != setting.default);
                changed.map(|value| value.replace(char::is_whitespace, ""))
            }
        };
        let settings = TRAINING.iter().chain(FIXED_STATES).filter(|setting| setting.name != WEIGHT.name);
        settings.filter_map(|setting| Some((setting.name.to_owned(), value(setting)?))).collect()
    }
}
