//! Phrase-structure trees for sentences that have dependencies, or only words.

use std::sync::Arc;

use rayon::prelude::*;

use super::guide::{Hints, Scheme};
use super::learn_heads::learn;
use super::shapes::Shapes;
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

/// The length of a list of parses, unless `kbest` says otherwise.
const CANDIDATES: &str = "200";
/// How many times the sentences are parsed under a guide.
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

fn uses_lists(options: &Options) -> bool {
    options.text(&CONVERSION) == Some("kbest")
}

/// The weight of the parser beside the dependencies, and then any other that is worth trying.
pub fn interpolations(options: &Options) -> Vec<f64> {
    let usual = if uses_lists(options) { [0.02, 0.2] } else { [0.4, 0.65] };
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
        // Confidence is judged by the given table where that chose the trees, and otherwise by their own.
        let (trees, judge) = if uses_lists(options) {
            (job.by_lists(&table, weight)?, table)
        } else {
            let trees = job.by_forests(known, weight)?;
            let learned = learn(job.pairs(&trees));
            (trees, learned)
        };
        let confidences: Vec<_> = job.pairs(&trees).map(|(tree, sentence)| agreement(&judge, tree, sentence)).collect();
        Ok(trees.into_iter().zip(confidences))
    });
    for (entry, (tree, confidence)) in entries.iter_mut().zip(trees.map_err(|error| treebank.blame(error))?) {
        (entry.tree, entry.confidence) = (tree, Some(confidence));
    }
    Ok(converted)
}

/// The share of the words with heads, punctuation aside, to which the table gives the same heads in the tree.
fn agreement(table: &HeadTable, tree: &Tree, sentence: &Dependencies) -> f64 {
    let (mut counted, mut agreed) = (0, 0);
    for (((tag, _), found), &head) in tree.tagged().zip(table.heads(tree)).zip(sentence.heads()) {
        if head.is_some() && !table.is_punctuation(tag) {
            counted += 1;
            agreed += u32::from(head == Some(found));
        }
    }
    if counted == 0 { 1.0 } else { f64::from(agreed) / f64::from(counted) }
}

struct Job<'a> {
    grammar: &'a Arc<Trained>,
    sentences: Vec<&'a Dependencies>,
    options: &'a Options,
    watch: &'a Watch,
}

impl Job<'_> {
    /// Each sentence after its tree.
    fn pairs<'t>(&'t self, trees: &'t [Tree]) -> impl Iterator<Item = (&'t Tree, &'t Dependencies)> {
        trees.iter().zip(self.sentences.iter().copied())
    }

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
        let is_guided = |sentence: &Dependencies| weight < 1.0 && sentence.heads().iter().all(Option::is_some);
        let shapes: Vec<_> =
            self.sentences.iter().map(|sentence| is_guided(sentence).then(|| Shapes::new(sentence))).collect();
        let rounds = if shapes.iter().any(Option::is_some) { ROUNDS } else { 1 };
        let weight = ((1.0 - weight) / weight.max(0.02)) as f32;
        let parse_all = |scheme: Option<&Scheme>| {
            self.each(&options, 1.0 / f64::from(rounds), |parser, index| {
                let hints = shapes[index].as_ref().map(|shapes| Hints { shapes, skeleton, scheme, weight });
                self.parse(parser, index, hints.as_ref().map(|hints| hints as _)).map(Parse::into_tree)
            })
        };
        let mut trees = parse_all(None)?;
        for _ in 1..rounds {
            trees = parse_all(Some(&self.scheme(&shapes, &trees, known)))?;
        }
        Ok(trees)
    }

    /// What the known trees say of the scheme and, unless they are many, the sentences' trees so far.
    fn scheme(&self, shapes: &[Option<Shapes>], trees: &[Tree], known: &Treebank) -> Scheme {
        // A table learned from the trees so far gives the known ones dependencies in the other scheme.
        let table = (!known.entries.is_empty()).then(|| learn(self.pairs(trees)));
        let shaped = |tree| Some((Shapes::new(&table.as_ref()?.dependencies(tree).ok()?), tree));
        let known: Vec<_> = known.trees().filter_map(shaped).collect();
        let mut pairs: Vec<_> = known.iter().map(|(shapes, tree)| (shapes, *tree)).collect();
        if known.len() < ENOUGH_KNOWN {
            pairs.extend(shapes.iter().zip(trees).filter_map(|(shapes, tree)| Some((shapes.as_ref()?, tree))));
        }
        let goes_on = || self.watch.advance(0.0).is_ok();
        Scheme::learn(Cpu::new(self.options), &self.grammar.skeleton, pairs.into_iter(), goes_on)
    }

    /// The `tree` of each sentence, in `share` of the progress.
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
            let tags = [Column::Xpos, Column::Upos].map(|column| own.get(word, column));
            if let Some(tag) = tags.into_iter().find(|tag| self.grammar.skeleton.alphabet.tag(tag).is_some()) {
                sentence.allow_tag(word, tag, 1.0)?;
            }
        }
        parser
            .parse_guided(&sentence, guide, &Budget::for_chart(self.options))?
            .map_err(|stop| stop.error(self.options).at_line(own.line))
    }
}
