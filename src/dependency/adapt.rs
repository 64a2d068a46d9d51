//! From a large treebank in one style and a few trees in another, a parser for the second style.

use std::path::Path;

use fastrand::Rng;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::arcs::single_rooted;
use super::decode::best_tree;
use super::marginals::errors;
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

/// Sentences by their words.
pub fn by_words<'a>(sentences: impl Iterator<Item = &'a Dependencies>) -> FxHashMap<Vec<&'a str>, &'a Dependencies> {
    sentences.map(|sentence| (sentence.column(Column::Form).collect(), sentence)).collect()
}

impl DependencyParser {
    /// A parser for the style of `target`, and `source` rewritten in that style.
    ///
    /// It learns how the styles differ from the target sentences' trees in the source style: their own, if `source`
    /// has the same words, and otherwise those of a parser trained on `source`.
    pub fn adapt(source: &Treebank, target: &Treebank, options: &Options) -> Result<(Self, Treebank)> {
        let (sources, targets) = (source.with_heads(options)?, target.with_heads(options)?);
        let given = options.text(&SOURCE_MODEL).map(|path| Self::load(Source::Path(Path::new(path)))).transpose()?;
        let shares = if given.is_some() { [0.0, 0.1, 0.9] } else { [0.72, 0.03, 0.25] };
        threads::run(threads::count(options), options, pool_thread, |watch| {
            let first = given
                .map_or_else(|| Self::learn(&sources, None, options, |done| watch.advance(shares[0] * done)), Ok)?;
            let (known, mut worker) =
                (by_words(source.dependencies()), Worker::new(&first, &options.clone().with(KEEP_TAGS.name, "true")?));
            let in_source_style = |&(sentence, _): &(&Dependencies, f32)| {
                let own = known.get(&sentence.column(Column::Form).collect::<Vec<_>>());
                watch.advance(0.0).map(|()| own.map_or_else(|| worker.parse(sentence).tree, |&own| own.clone()))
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

struct Converter {
    heads: Transfer,
    labels: Relabeller,
}

impl Converter {
    fn learn(pairs: &[(View, &Dependencies)], random: &mut Rng, watch: &Watch) -> Result<Self> {
        let (mut heads, mut order) = (Transfer::new(), pairs.iter().collect::<Vec<_>>());
        for _ in 0..EPOCHS {
            random.shuffle(&mut order);
            for (View { tokens, aligned, .. }, target) in &order {
                watch.advance(0.0)?;
                let errors = errors(&heads.scores(tokens, false, Some(aligned)), &single_rooted(target.heads()));
                heads.step(tokens, false, Some(aligned), &errors, RATE);
            }
        }
        Ok(Self { heads, labels: Relabeller::learn(pairs, random, || watch.advance(0.0).is_ok()) })
    }

    fn convert(&self, sentence: &Dependencies) -> Dependencies {
        let view = View::new(sentence);
        let heads = best_tree(&self.heads.scores(&view.tokens, false, Some(&view.aligned)), false);
        // A word that had no head gets none.
        let arc = |word: usize| {
            sentence.heads()[word].map(|_| (heads[word], self.labels.label(&view, word, heads[word] as usize)))
        };
        sentence.changed(|word| Change { arc: Some(arc(word)), ..Change::default() })
    }
}
