//! Trains a dependency parser.

use std::collections::BTreeSet;

use fastrand::Rng;

use super::arcs::{has_crossing, single_rooted};
use super::backward::{Common, Example, Learner, Word};
use super::model::{DependencyParser, place, tag_features};
use super::network::{Network, Shape, Weights};
use crate::base::error::{Error, Result};
use crate::base::options::Options;
use crate::base::settings::{EPOCHS, HIDDEN, SEED};
use crate::base::symbols::Symbols;
use crate::base::threads;
use crate::classify::features::Dictionary;
use crate::classify::fit::{Matrices, SHARES, Schedule, fill, fit};
use crate::classify::input::{Dropout, Rows};
use crate::numeric::float_mode::pool_thread;
use crate::numeric::matrix::Matrix;
use crate::numeric::simd::{Cpu, padded};
use crate::syntax::dependencies::{BLANK, Column, Dependencies};
use crate::syntax::spelling::canonical;
use crate::syntax::treebank::Treebank;

/// The most pairs of tags, and the most relations.
const MAX_CLASSES: usize = 10_000;
/// Trees may cross their arcs if more than this share of the training trees do.
const CROSSING_SHARE: f64 = 0.1;

/// At each site of the network.
const DROPOUT: [f32; 4] = [0.4, 0.3, 0.25, 0.1];
/// By default training reads about this many words, in 10 to 60 passes.
const WORDS_READ: usize = 3_600_000;

/// A sentence, and how many times it counts.
pub type Weighted<'a> = (&'a Dependencies, f32);

impl DependencyParser {
    /// Learns a tagger and parser. Words whose head is `_` are left to the parser, so trees may be partial.
    pub fn train(treebank: &Treebank, options: &Options) -> Result<Self> {
        let sentences = treebank.with_heads(options)?;
        threads::run(threads::count(options), options, pool_thread, |watch| {
            Self::learn(&sentences, None, options, |done| watch.advance(done))
        })
    }

    /// With `earlier`, it starts from what that parser has learned of the words, and needs fewer passes.
    pub(super) fn learn(
        sentences: &[Weighted],
        earlier: Option<&Self>,
        options: &Options,
        advance: impl Fn(f64) -> Result<()>,
    ) -> Result<Self> {
        let (cpu, mut random) = (Cpu::new(options), Rng::with_seed(options.get(&SEED)));
        let mut data = Data::default();
        let forms: Vec<_> = sentences.iter().map(|(sentence, _)| data.count(sentence)).collect();
        let earlier = earlier.map(|parser| &parser.network);
        let dictionary = earlier.map_or_else(|| data.dictionary(sentences), |network| network.dictionary.clone());
        let examples: Vec<_> =
            sentences.iter().zip(forms).map(|(&sentence, forms)| data.example(sentence, forms, &dictionary)).collect();
        data.check_classes()?;
        let Data { vocabulary, counts, tags, labels } = data;

        let shape = match earlier {
            Some(network) => Shape { tags: tags.len(), labels: labels.len(), ..network.shape },
            None => {
                let hidden = [options.chosen(&HIDDEN).map_or(96, padded); 2];
                Shape { embedding: 64, hidden, arc: 96, label: 64, tags: tags.len(), labels: labels.len() }
            }
        };
        let mut network = initial(shape, dictionary, earlier, &mut random);
        let longest = shape.embedding.max(2 * shape.hidden[0].max(shape.hidden[1]).max(shape.arc));
        let dropout = DROPOUT.map(|rate| Dropout::new(rate, longest, &mut random));
        let common = Common { cpu, rows: Rows::of(&network.dictionary, &vocabulary, &counts), dropout };
        let words = counts.iter().sum::<u32>() as usize;
        let epochs = options.chosen(&EPOCHS).unwrap_or((WORDS_READ / words).clamp(10, 60));
        let epochs = if earlier.is_some() { epochs.div_ceil(3) } else { epochs };
        let schedule = Schedule { epochs, batch_words: (words / 20).clamp(16, 400), rate: 0.004, embedding_rate: 0.06 };
        let shares = [(); SHARES].map(|()| Learner::new(&common, &network, random.fork()));
        fit(cpu, &mut network, shares, &examples, &schedule, &mut random, advance)?;

        let (places, projective) = (places(&examples, labels.len()), is_projective(&examples));
        let options = vec![(EPOCHS.name.into(), epochs.to_string()), (SEED.name.into(), options.get(&SEED))];
        Ok(Self { network, tags, labels, places, projective, options })
    }
}

/// Whether few enough of the whole trees have crossing arcs.
fn is_projective(examples: &[Example]) -> bool {
    let whole: Vec<Vec<_>> = examples.iter().filter_map(|example| example.heads.iter().copied().collect()).collect();
    whole.iter().filter(|heads| has_crossing(heads)).count() as f64 <= CROSSING_SHARE * whole.len() as f64
}

/// For each label, the bit of each place where it occurs.
fn places(examples: &[Example], labels: usize) -> Vec<u8> {
    let mut places = vec![0; labels];
    for (word, &head) in examples.iter().flat_map(|example| example.words.iter().zip(&example.heads)) {
        if let Some((label, head)) = word.label.zip(head) {
            places[label as usize] |= place(head);
        }
    }
    places
}

/// The names that the training sentences use.
#[derive(Default)]
struct Data {
    vocabulary: Symbols,
    counts: Vec<u32>,
    /// UPOS and XPOS, with a tab between.
    tags: Symbols,
    labels: Symbols,
}

impl Data {
    /// The numbers of a sentence's words.
    fn count(&mut self, sentence: &Dependencies) -> Vec<u32> {
        let forms: Vec<_> =
            sentence.column(Column::Form).map(|form| self.vocabulary.intern(&canonical(form))).collect();
        self.counts.resize(self.vocabulary.len(), 0);
        forms.iter().for_each(|&form| self.counts[form as usize] += 1);
        forms
    }

    /// The features of the words that were counted, and those of every given tag.
    fn dictionary(&self, sentences: &[Weighted]) -> Dictionary {
        let given = sentences
            .iter()
            .flat_map(|(sentence, _)| (0..sentence.len()).flat_map(|word| tag_features(sentence, word)));
        let given: BTreeSet<_> = given.map(|(_, feature)| feature).collect();
        let words = Dictionary::learn(self.vocabulary.iter().zip(self.counts.iter().copied()));
        Dictionary::new(words.hashes().iter().copied().chain(given).collect())
    }

    fn example(&mut self, (sentence, weight): Weighted, forms: Vec<u32>, dictionary: &Dictionary) -> Example {
        let heads = single_rooted(sentence.heads());
        let word = |(index, form)| {
            let mut given = [Vec::new(), Vec::new()];
            for (column, feature) in tag_features(sentence, index) {
                given[usize::from(column != Column::Upos)].extend(dictionary.row(feature));
            }
            let [upos, xpos, label] =
                [Column::Upos, Column::Xpos, Column::Deprel].map(|column| sentence.get(index, column));
            let tag = ([upos, xpos] != [BLANK; 2]).then(|| self.tags.intern(&[upos, xpos].join("\t")));
            let is_labelled = label != BLANK && heads[index].is_some() && heads[index] == sentence.heads()[index];
            Word { form, given, tag, label: is_labelled.then(|| self.labels.intern(label)) }
        };
        Example { words: forms.into_iter().enumerate().map(word).collect(), heads, weight }
    }

    /// Sees that there is a tag and a label to predict, and not too many.
    fn check_classes(&mut self) -> Result<()> {
        for (classes, blank) in [(&mut self.tags, "_\t_"), (&mut self.labels, "dep")] {
            if classes.len() == 0 {
                classes.intern(blank);
            }
            if classes.len() > MAX_CLASSES {
                let cause = format!("the treebank has more than {MAX_CLASSES} different tags or relations");
                return Err(Error::limit(cause));
            }
        }
        Ok(())
    }
}

/// A random network or, with `earlier`, that one with new layers for tags and labels.
pub(super) fn initial(shape: Shape, dictionary: Dictionary, earlier: Option<&Network>, random: &mut Rng) -> Network {
    let (mut embeddings, mut weights) = (Matrix::zeros(dictionary.rows(), shape.embedding), Weights::zeros(shape));
    fill(&mut embeddings, 0.05, random);
    weights.randomise(random);
    fill(&mut weights.queries.weights, 0.02, random);
    if let Some(earlier) = earlier {
        embeddings = earlier.embeddings.clone();
        weights = Weights { tags: weights.tags, labels: weights.labels, ..earlier.weights.clone() };
    }
    Network { shape, dictionary, embeddings, weights }
}
