//! A trained tagger and dependency parser, and parsing one sentence with it.

use serde_json::{Value, json};

use super::arcs::Arcs;
use super::decode::best_tree;
use super::marginals::marginals;
use super::network::{Activations, Network};
use crate::base::options::Options;
use crate::base::settings::{DECODER, KEEP_TAGS, POSTERIORS};
use crate::base::symbols::Symbols;
use crate::classify::features;
use crate::numeric::float_mode::flushing;
use crate::numeric::simd::Cpu;
use crate::numeric::vector::{argmax, highest};
use crate::syntax::dependencies::{BLANK, Change, Column, Dependencies};
use crate::syntax::spelling::canonical;

/// A trained tagger and dependency parser. It never changes, so threads can share it.
#[derive(Clone, Debug)]
pub struct DependencyParser {
    pub(super) network: Network,
    /// UPOS and XPOS, with a tab between.
    pub(super) tags: Symbols,
    pub(super) labels: Symbols,
    /// For each label, the bit of each [`place`] where it was seen.
    pub(super) places: Vec<u8>,
    /// Whether nearly all its training trees were without crossing arcs.
    pub(super) projective: bool,
    pub(super) options: Vec<(String, String)>,
}

/// The answer for one sentence.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct DependencyParse {
    /// The sentence, with its new tags, heads and relations.
    pub tree: Dependencies,
    pub(crate) posteriors: Arcs,
}

impl DependencyParse {
    /// Under the `posteriors` option, the probability of each head for a word: the root, and then each word.
    pub fn posteriors(&self, word: usize) -> Option<&[f32]> {
        (word < self.posteriors.words).then(|| self.posteriors.of(word))
    }

    /// The object that `deps parse --json` writes.
    pub fn to_json(&self) -> Value {
        let mut object = json!(self.tree);
        for word in 0..self.posteriors.words {
            let likely = self.posteriors.of(word).iter().enumerate().filter(|(_, probability)| **probability >= 1e-4);
            object["words"][word]["heads"] =
                likely.map(|(head, probability)| json!({ "head": head, "probability": probability })).collect();
        }
        object
    }
}

impl From<Dependencies> for DependencyParse {
    fn from(tree: Dependencies) -> Self {
        Self { tree, posteriors: Arcs::default() }
    }
}

/// The bit for a label under the root, or for one under a word.
pub(super) fn place(head: u32) -> u8 {
    if head == 0 { 1 } else { 2 }
}

/// The feature of each tag that a word is given, with its column.
pub(super) fn tag_features(sentence: &Dependencies, word: usize) -> impl Iterator<Item = (Column, u64)> {
    let tags = [Column::Upos, Column::Xpos].into_iter().map(move |column| (column, sentence.get(word, column)));
    let given = tags.chain(sentence.get(word, Column::Feats).split('|').map(|feature| (Column::Feats, feature)));
    given
        .filter(|&(_, value)| value != BLANK)
        .map(|(column, value)| (column, features::hash(16 + column as u64, value.chars())))
}

/// One thread's working memory for a parser.
pub struct Worker<'a> {
    parser: &'a DependencyParser,
    cpu: Cpu,
    keep_tags: bool,
    projective: bool,
    posteriors: bool,
    activations: Activations,
}

impl<'a> Worker<'a> {
    pub fn new(parser: &'a DependencyParser, options: &Options) -> Self {
        let projective = options.text(&DECODER).map_or(parser.projective, |name| name == "eisner");
        let (keep_tags, posteriors) = (options.get(&KEEP_TAGS), options.get(&POSTERIORS));
        Self { parser, cpu: Cpu::new(options), keep_tags, projective, posteriors, activations: Activations::default() }
    }

    pub fn parse(&mut self, sentence: &Dependencies) -> DependencyParse {
        let (arcs, heads) = flushing(|| self.decode(sentence));
        DependencyParse {
            tree: sentence.changed(|word| self.change(sentence, word, heads[word])),
            posteriors: if self.posteriors { marginals(&arcs) } else { Arcs::default() },
        }
    }

    /// The scores of the arcs, and the best heads. The scores of tags and labels are left in the activations.
    fn decode(&mut self, sentence: &Dependencies) -> (Arcs, Vec<u32>) {
        let (cpu, network, activations) = (self.cpu, &self.parser.network, &mut self.activations);
        let forms: Vec<_> = sentence.column(Column::Form).map(canonical).collect();
        let rows = forms.iter().enumerate().map(|(word, form)| {
            let given = self.keep_tags.then(|| tag_features(sentence, word)).into_iter().flatten();
            let all = features::of_word(form).chain(given.map(|(_, feature)| feature));
            all.filter_map(|feature| network.dictionary.row(feature))
        });
        activations.input.clear();
        activations.input.push(rows);
        activations.input.embed(cpu, &network.embeddings);
        network.encode(cpu, activations, |_, _| {});
        let arcs = network.score(cpu, activations, 0);
        let heads = best_tree(&arcs, self.projective);
        let chosen: Vec<_> = (1..).zip(&heads).map(|(row, &head)| [row, head as usize]).collect();
        network.label(cpu, activations, &chosen);
        (arcs, heads)
    }

    /// The best tags and label for a word of the sentence that was last decoded.
    fn change(&self, sentence: &Dependencies, word: usize, head: u32) -> Change<'a> {
        let DependencyParser { tags, labels, places, .. } = self.parser;
        let tag = argmax(&self.activations.tags.row(word + 1)[..tags.len()]);
        let (upos, xpos) = tags.name(tag as u32).split_once('\t').unwrap_or((BLANK, BLANK));
        let is_kept = self.keep_tags && sentence.tag(word) != BLANK;
        // A label that was seen in such a place comes before any that was not.
        let scores = places.iter().zip(self.activations.labels.row(word));
        let (_, label) = highest(scores.map(|(seen, &score)| (seen & place(head), score)));
        Change {
            tags: [upos, xpos].map(|tag| Some(tag).filter(|&tag| tag != BLANK && !is_kept)),
            arc: Some(Some((head, labels.name(label as u32)))),
        }
    }
}

impl DependencyParser {
    /// Its sizes and how it was made, as a JSON object.
    pub fn describe(&self) -> Value {
        json!({
            "kind": "dependency-parser",
            "tags": self.tags.len(),
            "labels": self.labels.len(),
            "features": self.network.dictionary.hashes().len(),
            "hidden": self.network.shape.hidden[1],
            "decoder": if self.projective { "eisner" } else { "edmonds" },
            "options": self.options.iter().cloned().collect::<Value>(),
        })
    }
}
