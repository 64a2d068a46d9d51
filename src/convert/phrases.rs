//! Phrase-structure trees for sentences that have dependencies, or only words.

use std::sync::Arc;

use rayon::prelude::*;

use super::guide::{Hints, Scheme, Shapes};
use super::learn_heads::learn;
use crate::base::budget::Budget;
use crate::base::error::{Error, Result};
use crate::base::options::Options;
use crate::base::settings::{CONVERSION, EFFORT, INTERPOLATION, KBEST, KNOWN_TREES};
use crate::base::threads::{self, Watch};
use crate::format::treebank::head_table;
use crate::grammar::model::{Grammar, Kind};
use crate::grammar::trained::Trained;
use crate::numeric::float_mode::pool_thread;
use crate::numeric::simd::Cpu;
use crate::parse::pruned::Pruned;
use crate::parse::request::Guide;
use crate::parse::result::{Candidate, Parse};
use crate::syntax::dependencies::{Column, Dependencies};
use crate::syntax::heads::HeadTable;
use crate::syntax::sentence::Sentence;
use crate::syntax::tree::Tree;
use crate::syntax::treebank::Treebank;

const CANDIDATES: &str = "200";
const ROUNDS: u32 = 3;
/// With this many known trees, the scheme is learned from them alone.
const ENOUGH_KNOWN: usize = 1000;

impl Grammar {
    /// A copy of a treebank in which each sentence that has only dependencies also has a tree and a confidence.
    pub fn convert(&self, treebank: &Treebank, options: &Options) -> Result<Treebank> {
        let Kind::Trained(grammar) = &self.0 else {
            return Err(Error::usage("converting needs a trained model, not a written grammar"));
        };
        let known = Treebank::named_by(&KNOWN_TREES, options)?;
        known.iter().try_for_each(Treebank::check_phrases)?;
        convert(grammar, treebank, &known.unwrap_or_default(), options)
    }
}

/// The weight of the parser beside the dependencies, and then any other that is worth trying.
pub fn interpolations(options: &Options) -> Vec<f64> {
    let usual = if options.text(&CONVERSION) == Some("kbest") { [0.02, 0.2] } else { [0.4, 0.65] };
    options.chosen(&INTERPOLATION).map_or(usual.to_vec(), |weight| vec![weight])
}

/// `known` holds any true trees, which show how their scheme treats each shape of dependencies.
pub fn convert(grammar: &Arc<Trained>, treebank: &Treebank, known: &Treebank, options: &Options) -> Result<Treebank> {
    treebank.weighted(options)?;
    let (table, mut converted) = (head_table(options)?, treebank.clone());
    let mut entries: Vec<_> =
        converted.entries.iter_mut().filter(|entry| entry.tree.is_empty() && entry.dependencies.is_some()).collect();
    let sentences: Vec<_> = entries.iter().filter_map(|entry| entry.dependencies.as_ref()).collect();
    let weight = interpolations(options)[0];
    let trees = threads::run(threads::count(options), options, pool_thread, |watch| {
        let job = Job { grammar, sentences, options, watch };
        let trees = if options.text(&CONVERSION) == Some("kbest") {
            job.by_lists(&table, weight)
        } else {
            job.by_forests(known, weight)
        }?;
        let pairs = || trees.iter().zip(job.sentences.iter().copied());
        let judge = if options.text(&CONVERSION) == Some("kbest") { table } else { learn(pairs()) };
        let confidences: Vec<_> = pairs().map(|(tree, sentence)| agreement(&judge, tree, sentence)).collect();
        Ok(trees.into_iter().zip(confidences))
    });
    for (entry, (tree, confidence)) in entries.iter_mut().zip(trees.map_err(|error| treebank.blame(error))?) {
        (entry.tree, entry.confidence) = (tree, Some(confidence));
    }
    Ok(converted)
}

/// The share of the words with heads, punctuation aside, to which the table gives the same heads in the tree.
fn agreement(table: &HeadTable, tree: &Tree, sentence: &Dependencies) -> f64 {
    let words = tree.tagged().zip(table.heads(tree)).zip(sentence.heads());
    let counted: Vec<_> = words
        .filter(|(((tag, _), _), _)| !table.is_punctuation(tag))
        .filter_map(|((_, own), head)| Some(own == (*head)?))
        .collect();
    if counted.is_empty() { 1.0 } else { counted.iter().filter(|&&same| same).count() as f64 / counted.len() as f64 }
}

struct Job<'a> {
    grammar: &'a Arc<Trained>,
    sentences: Vec<&'a Dependencies>,
    options: &'a Options,
    watch: &'a Watch,
}

impl Job<'_> {
    /// The paper's method: of the best parses, the one with the most weight · score + (1 − weight) · agreement,
    /// where the parser's scores are rescaled to run from 0 to 1 over the list.
    fn by_lists(&self, table: &HeadTable, weight: f64) -> Result<Vec<Tree>> {
        let options = self.options.clone().with(KBEST.name, self.options.text(&KBEST).unwrap_or(CANDIDATES))?;
        self.each(&options, 1.0, |parser, index| {
            let (sentence, candidates) = (self.sentences[index], self.parse(parser, index, None)?.candidates);
            let (top, bottom) = (candidates[0].score, candidates[candidates.len() - 1].score);
            let value = |own: &Candidate| {
                weight * (own.score - bottom) / (top - bottom).max(1e-12)
                    + (1.0 - weight) * agreement(table, &own.tree, sentence)
            };
            let best = candidates.into_iter().map(|own| (value(&own), own.tree)).min_by(|a, b| b.0.total_cmp(&a.0));
            Ok(best.expect("a parse has a tree").1)
        })
    }

    /// Parses under the guide, learns the scheme from the trees, and does so again.
    fn by_forests(&self, known: &Treebank, weight: f64) -> Result<Vec<Tree>> {
        let (skeleton, options) = (&self.grammar.skeleton, self.options.clone().with(EFFORT.name, "best")?);
        let has_heads = |sentence: &&Dependencies| weight < 1.0 && sentence.heads().iter().all(Option::is_some);
        let shapes: Vec<_> =
            self.sentences.iter().map(|sentence| has_heads(sentence).then(|| Shapes::new(sentence))).collect();
        let (rounds, weight) =
            (if shapes.iter().any(Option::is_some) { ROUNDS } else { 1 }, ((1.0 - weight) / weight.max(0.02)) as f32);
        let mut trees = Vec::<Tree>::new();
        for round in 0..rounds {
            // A table learned from the trees so far gives the known ones dependencies in the other scheme.
            let table = (round > 0 && !known.entries.is_empty())
                .then(|| learn(trees.iter().zip(self.sentences.iter().copied())));
            let shaped = |tree| Some((Shapes::new(&table.as_ref()?.dependencies(tree).ok()?), tree));
            let examples: Vec<_> = known.trees().filter_map(shaped).collect();
            let pairs = shapes.iter().zip(&trees).filter_map(|(shapes, tree)| Some((shapes.as_ref()?, tree)));
            let own = if examples.len() < ENOUGH_KNOWN { trees.len() } else { 0 };
            let pairs = examples.iter().map(|(shapes, tree)| (shapes, *tree)).chain(pairs.take(own));
            let scheme = (round > 0)
                .then(|| Scheme::learn(Cpu::new(&options), skeleton, pairs, || self.watch.advance(0.0).is_ok()));
            trees = self.each(&options, 1.0 / f64::from(rounds), |parser, index| {
                let hints =
                    shapes[index].as_ref().map(|shapes| Hints { shapes, skeleton, scheme: scheme.as_ref(), weight });
                Ok(self.parse(parser, index, hints.as_ref().map(|hints| hints as _))?.candidates.swap_remove(0).tree)
            })?;
        }
        Ok(trees)
    }

    fn each(
        &self,
        options: &Options,
        share: f64,
        tree: impl Fn(&mut Pruned, usize) -> Result<Tree> + Sync,
    ) -> Result<Vec<Tree>> {
        let one = |parser: &mut Pruned, index| {
            self.watch.advance(share / self.sentences.len() as f64).and_then(|()| tree(parser, index))
        };
        (0..self.sentences.len()).into_par_iter().map_init(|| Pruned::new(self.grammar.clone(), options), one).collect()
    }

    /// A word takes its XPOS, or else its UPOS, as its tag if the grammar knows that.
    fn parse(&self, parser: &mut Pruned, index: usize, guide: Option<&dyn Guide>) -> Result<Parse> {
        let own = self.sentences[index];
        let mut sentence = Sentence::from_words(own.column(Column::Form))?;
        for word in 0..own.len() {
            let known = [Column::Xpos, Column::Upos]
                .map(|column| own.get(word, column))
                .into_iter()
                .find(|tag| self.grammar.skeleton.alphabet.tag(tag).is_some());
            known.map(|tag| sentence.allow_tag(word, tag, 1.0)).transpose()?;
        }
        parser
            .parse_guided(&sentence, guide, &Budget::for_chart(self.options))?
            .map_err(|stop| stop.error(self.options).at_line(own.line))
    }
}
