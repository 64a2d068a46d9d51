//! A treebank in the form that estimators work on: derivations, with an emission for each word.

use crate::base::error::{Error, Result};
use crate::base::symbols::Symbols;
use crate::classify::train::Example;
use crate::grammar::derivation::{Made, Step, tags};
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

impl Sample {
    /// What a step is made by, as one number: its rule or, after all the `rules`, its word's emission.
    #[inline]
    pub fn expansion(&self, step: &Step, rules: usize) -> usize {
        match step.made {
            Made::Word => rules + self.emissions[step.start as usize] as usize,
            Made::Unary(rule) | Made::Binary { rule, .. } => rule.index(),
        }
    }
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

impl Corpus {
    /// A word and tag seen together `own_from` times get an emission of their own.
    pub fn new(treebank: &Treebank, own_from: u32) -> Result<Self> {
        let entries = treebank.entries().iter().filter(|entry| !entry.tree.is_empty());
        let trees: Vec<_> = entries.map(|entry| (&entry.tree, entry.weight)).collect();
        if trees.is_empty() {
            return Err(Error::input("there are no trees with words to train on"));
        }
        let (skeleton, derivations) = Skeleton::learn(Alphabet::of(treebank.trees())?, &trees);
        let mut vocabulary = Symbols::default();
        let mut examples = Vec::with_capacity(trees.len());
        for (&(tree, weight), steps) in trees.iter().zip(&derivations) {
            let words = tree.words().map(|word| vocabulary.intern(&canonical(word))).collect();
            let tags = tags(steps).map(|tag| tag.0).collect();
            examples.push(Example { words, tags, spans: skeleton.classed_spans(steps), weight });
        }
        let tokens = examples.iter().flat_map(|example| {
            example.words.iter().zip(&example.tags).map(|(&word, &tag)| (word, Symbol(tag), example.weight))
        });
        let (lexicon, backoffs) = Lexicon::learn(vocabulary.clone(), skeleton.alphabet.tags.len(), tokens, own_from);

        let mut emission_counts = vec![0.0f64; backoffs.len()];
        let mut samples = Vec::with_capacity(examples.len());
        for (example, steps) in examples.iter().zip(derivations) {
            let entry = |(&word, tag)| lexicon.entries_of(word).iter().find(|entry| entry.tag == tag);
            let entries = example.words.iter().zip(tags(&steps)).filter_map(entry);
            let emissions: Vec<_> = entries.map(|entry| entry.emission).collect();
            emissions.iter().for_each(|&emission| emission_counts[emission as usize] += f64::from(example.weight));
            samples.push(Sample { steps, emissions, weight: example.weight });
        }
        let emission_counts = emission_counts.into_iter().map(|count| count as f32).collect();
        Ok(Self { skeleton, lexicon, backoffs, emission_counts, samples, examples, vocabulary })
    }

    /// The weighted count of each symbol.
    pub fn symbol_counts(&self) -> Vec<f32> {
        let mut counts = self.lexicon.tag_counts.clone();
        counts.resize(self.skeleton.alphabet.len(), 0.0);
        for (rule, count) in self.skeleton.rules.iter().zip(&self.skeleton.counts) {
            counts[rule.parent.index()] += count;
        }
        counts
    }

    /// A tree from elsewhere, if the grammar can derive it.
    pub fn sample(&self, tree: &Tree) -> Option<Sample> {
        let steps = self.skeleton.derive(tree)?;
        let emissions =
            tree.words().zip(tags(&steps)).map(|(word, tag)| self.lexicon.look_up(&canonical(word), tag).0).collect();
        Some(Sample { steps, emissions, weight: 1.0 })
    }
}
