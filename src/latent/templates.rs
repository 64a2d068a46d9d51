//! Indicator features of the inside and outside trees of each step of a derivation.

use std::iter::successors;

use super::corpus::{Corpus, Sample};
use crate::grammar::derivation::{Made, Step};
use crate::grammar::symbol::{Alphabet, Symbol};
use crate::syntax::heads::HeadTable;

/// A template's number, and up to three values.
pub type Feature = [u32; 4];

/// Stands for a value that is not there, such as the rule above the root.
const NONE: u32 = u32::MAX;

/// One derivation, with each step's parent and, given a head table, its head tag.
pub struct Context<'a> {
    corpus: &'a Corpus,
    sample: &'a Sample,
    parents: Vec<Option<usize>>,
    head_tags: Vec<Symbol>,
}

impl<'a> Context<'a> {
    pub fn new(corpus: &'a Corpus, sample: &'a Sample, heads: Option<&HeadTable>) -> Self {
        let mut parents = vec![None; sample.steps.len()];
        for (index, step) in sample.steps.iter().enumerate() {
            step.children(index).for_each(|child| parents[child] = Some(index));
        }
        let head_tags = heads.map_or(Vec::new(), |table| head_tags(&sample.steps, &corpus.skeleton.alphabet, table));
        Self { corpus, sample, parents, head_tags }
    }

    /// Fills `features` with those of what lies below a step.
    pub fn inside(&self, index: usize, features: &mut Vec<Feature>) {
        features.clear();
        let step @ Step { start, end, made, .. } = self.sample.steps[index];
        if made == Made::Word {
            // The word, and the signatures that it shares with other rare words.
            let pooled_in = |&emission: &u32| {
                let backoff = self.corpus.backoffs[emission as usize];
                backoff.parent.filter(|_| backoff.pooled)
            };
            let emissions = successors(Some(self.sample.emissions[start as usize]), pooled_in);
            features.extend(emissions.map(|emission| [0, emission, 0, 0]));
            return;
        }
        let own = self.expansion(index);
        features.extend([[1, own, 0, 0], [2, band(end - start), 0, 0]]);
        for (side, child) in (0..).zip(step.children(index)) {
            features.extend([[3, side, self.sample.steps[child].symbol.0, 0], [4, side, own, self.expansion(child)]]);
        }
        features.extend(self.head_tags.get(index).map(|tag| [5, tag.0, 0, 0]));
    }

    /// Fills `features` with those of what lies around a step.
    pub fn outside(&self, index: usize, features: &mut Vec<Feature>) {
        let steps = &self.sample.steps;
        let path = || successors(Some(index), |&step| self.parents[step]);
        // The rule above a step, with the step's place in it.
        let mut above = path().map_while(|step| {
            self.parents[step].map(|parent| 2 * self.expansion(parent) + u32::from(step + 1 == parent))
        });
        let [one, two, three] = [(); 3].map(|()| above.next().unwrap_or(NONE));
        let [parent, grandparent] = [1, 2].map(|up| path().nth(up).map_or(NONE, |step| steps[step].symbol.0));
        features.clear();
        features.extend([
            [0, one, 0, 0],
            [1, one, two, 0],
            [2, one, two, three],
            [3, parent, 0, 0],
            [4, parent, grandparent, 0],
            [5, band(steps[index].start), 0, 0],
            [6, band(self.sample.emissions.len() as u32 - steps[index].end), 0, 0],
        ]);
        if let Some(parent) = self.parents[index] {
            let siblings = steps[parent].children(parent).filter(|&child| child != index);
            features.extend(siblings.map(|sibling| [7, one, self.expansion(sibling), 0]));
        }
        if let Some(own) = self.head_tags.get(index) {
            let governor = path().map(|step| self.head_tags[step]).find(|tag| tag != own);
            features.push([8, governor.map_or(NONE, |tag| tag.0), 0, 0]);
        }
    }

    fn expansion(&self, index: usize) -> u32 {
        self.sample.expansion(&self.sample.steps[index], self.corpus.skeleton.rules.len()) as u32
    }
}

/// Small counts of words are exact, and larger ones fall into bands.
fn band(words: u32) -> u32 {
    if words <= 4 { words } else { (words * words).ilog2() + 1 }
}

fn head_tags(steps: &[Step], alphabet: &Alphabet, table: &HeadTable) -> Vec<Symbol> {
    // Each step also has the label under which it competes to be the head of its parent. A partial phrase competes
    // under that of its own head child.
    let (mut tags, mut labels) = (Vec::new(), Vec::new());
    for (index, step) in steps.iter().enumerate() {
        let better = |left: usize, right: usize| {
            let names = [left, right].map(|child| alphabet.name(labels[child]));
            if table.head_child(alphabet.name(step.symbol), &names) == 1 { right } else { left }
        };
        let head = step.children(index).reduce(better);
        tags.push(head.map_or(step.symbol, |head| tags[head]));
        labels.push(head.filter(|_| alphabet.is_partial(step.symbol)).map_or(step.symbol, |head| labels[head]));
    }
    tags
}
