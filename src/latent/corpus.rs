//! A treebank in the form that estimators work on: derivations, with an emission for each word.

use crate::base::error::{Error, Result};
use crate::base::symbols::Symbols;
use crate::classify::train::Example;
use crate::grammar::derivation::{Made, Step};
use crate::grammar::lexicon::{Backoff, Lexicon};
use crate::grammar::skeleton::Skeleton;
use crate::grammar::symbol::{Alphabet, Symbol};
use crate::syntax::spelling::canonical;
use crate::syntax::tree::Tree;
use crate::syntax::treebank::Treebank;

/// One tree.
pub struct Sample {
    pub steps: Vec<Step>,
    pub emissions: Vec<u32>,
    pub weight: f32,
}

pub struct Corpus {
    pub skeleton: Skeleton,
    pub lexicon: Lexicon,
    pub backoffs: Vec<Backoff>,
    /// The weighted count of the tokens that use each emission.
    pub emission_counts: Vec<f32>,
    pub samples: Vec<Sample>,
    /// The same trees for the span classifier, with the canonical words that they number.
    pub examples: Vec<Example>,
    pub vocabulary: Symbols,
}

fn tags(steps: &[Step]) -> impl Iterator<Item = Symbol> {
    steps.iter().filter(|step| step.made == Made::Word).map(|step| step.symbol)
}

impl Corpus {
    /// A word and tag seen together `own_from` times get an emission of their own.
    pub fn new(treebank: &Treebank, own_from: u32) -> Result<Self> {
        let trees: Vec<_> = treebank
            .entries()
            .iter()
            .filter(|entry| !entry.tree.is_empty())
            .map(|entry| (&entry.tree, entry.weight))
            .collect();
        if trees.is_empty() {
            return Err(Error::input("there are no trees with words to train on"));
        }
        let (skeleton, derivations) = Skeleton::learn(Alphabet::of(treebank.trees())?, &trees);
        let mut vocabulary = Symbols::default();
        let example = |(&(tree, weight), steps): (&(&Tree, f32), &Vec<Step>)| {
            let mut spans: Vec<_> =
                skeleton.spans(steps).map(|(step, lift)| [step.start, step.end, lift.class]).collect();
            spans.sort_unstable();
            let words = tree.words().map(|word| vocabulary.intern(&canonical(word))).collect();
            Example { words, tags: tags(steps).map(|tag| tag.0).collect(), spans, weight }
        };
        let examples: Vec<_> = trees.iter().zip(&derivations).map(example).collect();
        let tokens = examples.iter().flat_map(|example| {
            example.words.iter().zip(&example.tags).map(|(&word, &tag)| (word, Symbol(tag), example.weight))
        });
        let (lexicon, backoffs) = Lexicon::learn(vocabulary.clone(), skeleton.alphabet.tags.len(), tokens, own_from);

        let mut emission_counts = vec![0.0f64; backoffs.len()];
        let sample = |(example, steps): (&Example, Vec<Step>)| {
            let entries = example
                .words
                .iter()
                .zip(&example.tags)
                .filter_map(|(&word, &tag)| lexicon.entries_of(word).iter().find(|entry| entry.tag.0 == tag));
            let emissions: Vec<_> = entries.map(|entry| entry.emission).collect();
            emissions.iter().for_each(|&emission| emission_counts[emission as usize] += f64::from(example.weight));
            Sample { steps, emissions, weight: example.weight }
        };
        let samples = examples.iter().zip(derivations).map(sample).collect();
        let emission_counts = emission_counts.into_iter().map(|count| count as f32).collect();
        Ok(Self { skeleton, lexicon, backoffs, emission_counts, samples, examples, vocabulary })
    }

    /// The weighted count of each symbol.
    pub fn symbol_counts(&self) -> Vec<f32> {
        let mut counts = self.lexicon.tag_counts.clone();
        counts.resize(self.skeleton.alphabet.len(), 0.0);
        self.skeleton
            .rules
            .iter()
            .zip(&self.skeleton.counts)
            .for_each(|(rule, count)| counts[rule.parent.index()] += count);
        counts
    }

    /// A tree from elsewhere, if the grammar can derive it.
    pub fn sample(&self, tree: &Tree) -> Option<Sample> {
        let steps = self.skeleton.derive(tree).filter(|steps| !steps.is_empty())?;
        let emissions =
            tree.words().zip(tags(&steps)).map(|(word, tag)| self.lexicon.look_up(&canonical(word), tag).0).collect();
        Some(Sample { steps, emissions, weight: 1.0 })
    }
}
