//! Features of an arc from its own sentence, after McDonald, Crammer and Pereira (2005).

use super::arcs::distance_class;
use crate::classify::features::{folded, hash};
use crate::classify::linear::{feature, mix};
use crate::syntax::dependencies::{Column, Dependencies};

/// The words and tags of a sentence by node, the root first.
pub struct Tokens {
    forms: Vec<u64>,
    /// With one more before the root and after the last word.
    tags: Vec<u64>,
}

impl Tokens {
    pub fn new(sentence: &Dependencies) -> Self {
        let tags = (0..sentence.len()).map(|word| hash(0, sentence.tag(word).chars()));
        let forms = sentence.column(Column::Form).map(|form| hash(0, folded(form)));
        Self {
            forms: [0].into_iter().chain(forms).collect(),
            tags: [1, 2].into_iter().chain(tags).chain([3]).collect(),
        }
    }

    /// The same without its words, as another language may learn from it.
    pub fn unlexicalised(self) -> Self {
        Self { forms: vec![0; self.forms.len()], ..self }
    }

    pub fn len(&self) -> usize {
        self.forms.len() - 1
    }

    /// The tags of a word and of a head.
    pub fn tags(&self, word: usize, head: usize) -> [u64; 2] {
        [self.tags[word + 2], self.tags[head + 1]]
    }

    pub fn form(&self, word: usize) -> u64 {
        self.forms[word + 1]
    }

    /// Gives `fire` each feature of an arc, alone and with its direction and distance.
    pub fn features(&self, word: usize, head: usize, mut fire: impl FnMut(u64)) {
        // As in the paper, m is the tag of the modifier and h that of the head.
        let (node, direction) = (word + 1, u64::from(head > word));
        let around = |node: usize| [self.tags[node], self.tags[node + 1], self.tags[node + 2]];
        let ([before_m, m, after_m], [before_h, h, after_h]) = (around(node), around(head));
        let (form_m, form_h) = (self.forms[node], self.forms[head]);
        // Distances from 5 to 7 count as one, and so do all longer ones.
        let distance = distance_class(word, head) % 16;
        let reach = distance.min(5 + distance / 8) as u64 * 2 + direction;
        let templates = [
            feature(0, []),
            feature(1, [m]),
            feature(2, [h]),
            feature(3, [m, h]),
            feature(4, [form_m, h, m]),
            feature(5, [form_h, h, m]),
            feature(6, [form_m, form_h, h, m]),
            feature(7, [m, h, before_m]),
            feature(8, [m, h, after_m]),
            feature(9, [m, h, before_h]),
            feature(10, [m, h, after_h]),
            feature(11, [m, h, before_m, before_h]),
            feature(12, [m, h, before_m, after_h]),
            feature(13, [m, h, after_m, before_h]),
            feature(14, [m, h, after_m, after_h]),
        ];
        templates.into_iter().flat_map(|template| [template, mix(template, reach)]).for_each(&mut fire);
        // Each tag between the two fires once, as far as seven bits of its hash can tell.
        let mut seen = 0_u128;
        for &between in self.tags[node.min(head) + 2..=node.max(head)].iter().filter(|_| head > 0) {
            let bit = 1 << (mix(between, 0) >> 57);
            if seen & bit == 0 {
                seen |= bit;
                fire(feature(15, [m, h, between, direction]));
            }
        }
    }
}
