//! From a large treebank in one style and a few trees in another, a parser for the second style.

use std::path::Path;

use fastrand::Rng;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::decode::best_tree;
use super::model::{DependencyParser, Worker};
use super::relabel::{Relabeller, View};
use super::transfer::Transfer;
use crate::base::error::Result;
use crate::base::options::Options;
use crate::base::settings::{KEEP_TAGS, SEED, SOURCE_MODEL};
use crate::base::threads::{self, Watch};
use crate::format::files::Source;
use crate::numeric::float_mode::pool_thread;
use crate::syntax::dependencies::{Change, Column, Dependencies};
use crate::syntax::treebank::Treebank;

/// The converter learns briefly. Longer, it learns to mend the source parser's errors, which a gold tree lacks.
const EPOCHS: usize = 4;
const RATE: f32 = 0.04;

/// Trees that can be found by their words.
pub struct KnownTrees<'a>(FxHashMap<Vec<&'a str>, &'a Dependencies>);

impl<'a> KnownTrees<'a> {
    pub fn new(trees: impl Iterator<Item = &'a Dependencies>) -> Self {
        Self(trees.map(|tree| (tree.column(Column::Form).collect(), tree)).collect())
    }

    /// A copy of the tree with this sentence's words.
    pub fn of(&self, sentence: &Dependencies) -> Option<Dependencies> {
        self.0.get(&sentence.column(Column::Form).collect::<Vec<_>>()).map(|&tree| tree.clone())
    }
}

impl DependencyParser {
    /// A parser for the style of `target`, and `source` rewritten in that style.
    ///
    /// It learns how the styles differ from the target sentences' trees in the source style: their own, if `source`
    /// has the same words, and otherwise those of a parser trained on `source`.
    pub fn adapt(source: &Treebank, target: &Treebank, options: &Options) -> Result<(Self, Treebank)> {
        let (sources, targets) = (source.with_heads(options)?, target.with_heads(options)?);
        let given = options.text(&SOURCE_MODEL).map(|path| Self::load(Source::Path(Path::new(path)))).transpose()?;
        // The shares of the work: the source parser, rewriting the source trees, and the target parser.
        let shares = if given.is_some() { [0.0, 0.1, 0.9] } else { [0.72, 0.03, 0.25] };
        threads::run(threads::count(options), options, pool_thread, |watch| {
            let first = match given {
                Some(parser) => parser,
                None => Self::learn(&sources, None, options, |done| watch.advance(shares[0] * done))?,
            };
            let known = KnownTrees::new(source.dependencies());
            let mut worker = Worker::new(&first, &options.clone().with(KEEP_TAGS.name, "true")?);
            let in_source_style = |&(sentence, _): &(&Dependencies, f32)| {
                watch.advance(0.0).map(|()| known.of(sentence).unwrap_or_else(|| worker.parse(sentence).tree))
            };
            let seen: Vec<_> = targets.iter().map(in_source_style).collect::<Result<_>>()?;
            let pairs: Vec<_> = seen.iter().map(View::new).zip(targets.iter().map(|(sentence, _)| *sentence)).collect();
            let converter = Converter::learn(&pairs, &mut Rng::with_seed(options.get(&SEED)), watch)?;
            let mut rewritten = Treebank { file: None, ..source.clone() };
            rewritten.entries.par_iter_mut().try_for_each(|entry| {
                entry.dependencies = entry.dependencies.as_ref().map(|sentence| converter.convert(sentence));
                watch.advance(shares[1] / source.entries.len() as f64)
            })?;
            let all = [rewritten.weighted(options)?, targets].concat();
            let parser = Self::learn(&all, Some(&first), options, |done| watch.advance(shares[2] * done))?;
            Ok((parser, rewritten))
        })
    }
}

/// Rewrites a tree in another style.
struct Converter {
    heads: Transfer,
    labels: Relabeller,
}

impl Converter {
    fn learn(pairs: &[(View, &Dependencies)], random: &mut Rng, watch: &Watch) -> Result<Self> {
        let (mut heads, mut order) = (Transfer::new(), pairs.iter().collect::<Vec<_>>());
        for _ in 0..EPOCHS {
            random.shuffle(&mut order);
            for (source, target) in &order {
                watch.advance(0.0)?;
                heads.supervise(source.evidence(), target, RATE);
            }
        }
        Ok(Self { heads, labels: Relabeller::learn(pairs, random, || watch.advance(0.0))? })
    }

    fn convert(&self, sentence: &Dependencies) -> Dependencies {
        let view = View::new(sentence);
        let heads = best_tree(&self.heads.scores(view.evidence()), false);
        // A word that had no head gets none.
        let arc = |word: usize| {
            sentence.heads()[word].map(|_| (heads[word], self.labels.label(&view, word, heads[word] as usize)))
        };
        sentence.changed(|word| Change { arc: Some(arc(word)), ..Change::default() })
    }
}
