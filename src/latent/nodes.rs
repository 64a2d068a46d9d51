//! The nodes of a corpus by symbol, each with indicator features of its inside and outside trees.

use rustc_hash::FxHashMap;

use super::corpus::{Corpus, Sample};
use crate::grammar::derivation::{Made, Step};
use crate::grammar::symbol::Symbol;
use crate::syntax::heads::HeadTable;

/// A template's number, and up to three values.
type Feature = [u32; 4];

/// Stands for a value that is not there, such as the rule above the root.
const NONE: u32 = u32::MAX;

/// The features of each node of one symbol, on one side.
#[derive(Clone, Default)]
pub struct Features {
    /// Node n has the ids up to `ends[n]`.
    ends: Vec<u32>,
    ids: Vec<u32>,
    /// The weighted count of each feature.
    pub counts: Vec<f32>,
}

impl Features {
    #[inline]
    pub fn of(&self, node: usize) -> &[u32] {
        &self.ids[if node == 0 { 0 } else { self.ends[node - 1] as usize }..self.ends[node] as usize]
    }

    /// Keeps the features seen `least` times, and of their occurrences those that `keep` accepts.
    pub fn filtered(&self, weights: &[f32], least: f32, mut keep: impl FnMut() -> bool) -> Self {
        let (mut kept, mut renumbered) = (Self::default(), vec![NONE; self.counts.len()]);
        for (node, &weight) in weights.iter().enumerate() {
            for &id in self.of(node).iter().filter(|&&id| self.counts[id as usize] >= least && keep()) {
                kept.push(&mut renumbered[id as usize], weight);
            }
            kept.ends.push(kept.ids.len() as u32);
        }
        kept
    }

    /// Adds a feature to the last node, and numbers it if its `id` is still `NONE`.
    fn push(&mut self, id: &mut u32, weight: f32) {
        if *id == NONE {
            *id = self.counts.len() as u32;
            self.counts.push(0.0);
        }
        self.counts[*id as usize] += weight;
        self.ids.push(*id);
    }
}

/// The nodes of one symbol.
#[derive(Default)]
pub struct Group {
    pub weights: Vec<f32>,
    pub inside: Features,
    pub outside: Features,
}

pub struct Nodes {
    pub groups: Vec<Group>,
    /// For each occurrence of each rule, the number of its parent and of each child within their groups.
    pub rules: Vec<Vec<[u32; 3]>>,
    /// The nodes that use each emission.
    pub emissions: Vec<Vec<u32>>,
}

impl Nodes {
    pub fn new(corpus: &Corpus, heads: Option<&HeadTable>) -> Self {
        let symbols = corpus.skeleton.alphabet.len();
        let mut groups: Vec<_> = (0..symbols).map(|_| Group::default()).collect();
        let (mut rules, mut emissions) =
            (vec![Vec::new(); corpus.skeleton.rules.len()], vec![Vec::new(); corpus.backoffs.len()]);
        let (mut ids, mut numbers, mut found) =
            (vec![FxHashMap::<Feature, u32>::default(); 2 * symbols], Vec::new(), Vec::new());
        for sample in &corpus.samples {
            let tree = Context::new(corpus, sample, heads);
            numbers.clear();
            for (index, step) in sample.steps.iter().enumerate() {
                let group = &mut groups[step.symbol.index()];
                let number = group.weights.len() as u32;
                numbers.push(number);
                group.weights.push(sample.weight);
                match step.made {
                    Made::Word => emissions[sample.emissions[step.start as usize] as usize].push(number),
                    Made::Unary(rule) => rules[rule.index()].push([number, numbers[index - 1], 0]),
                    Made::Binary { rule, left } => {
                        rules[rule.index()].push([number, numbers[left as usize], numbers[index - 1]])
                    }
                }
                for (side, features) in [&mut group.inside, &mut group.outside].into_iter().enumerate() {
                    if side == 0 {
                        tree.inside(index, &mut found)
                    } else {
                        tree.outside(index, &mut found)
                    }
                    for feature in found.drain(..) {
                        features
                            .push(ids[2 * step.symbol.index() + side].entry(feature).or_insert(NONE), sample.weight);
                    }
                    features.ends.push(features.ids.len() as u32);
                }
            }
        }
        Self { groups, rules, emissions }
    }
}

/// One derivation, with each step's parent and, given a head table, its head tag.
struct Context<'a> {
    corpus: &'a Corpus,
    sample: &'a Sample,
    parents: Vec<Option<usize>>,
    head_tags: Vec<Symbol>,
}

fn children(steps: &[Step], index: usize) -> impl Iterator<Item = usize> + use<> {
    match steps[index].made {
        Made::Word => [None, None],
        Made::Unary(_) => [Some(index - 1), None],
        Made::Binary { left, .. } => [Some(left as usize), Some(index - 1)],
    }
    .into_iter()
    .flatten()
}

/// Small counts of words are exact, and larger ones fall into bands.
fn band(words: u32) -> u32 {
    if words <= 4 { words } else { (words * words).ilog2() + 1 }
}

impl<'a> Context<'a> {
    fn new(corpus: &'a Corpus, sample: &'a Sample, heads: Option<&HeadTable>) -> Self {
        let (steps, alphabet) = (&sample.steps, &corpus.skeleton.alphabet);
        let mut parents = vec![None; steps.len()];
        (0..steps.len()).for_each(|index| children(steps, index).for_each(|child| parents[child] = Some(index)));
        // For each step, its head tag, and the label under which it competes to be the head of its parent.
        let mut found = Vec::<(Symbol, Symbol)>::new();
        for (table, (index, step)) in
            heads.into_iter().flat_map(|table| steps.iter().enumerate().map(move |step| (table, step)))
        {
            let own = step.symbol;
            let better = |a: (Symbol, Symbol), b: (Symbol, Symbol)| {
                if table.head_child(alphabet.name(own), &[alphabet.name(a.1), alphabet.name(b.1)]) == 1 { b } else { a }
            };
            let (tag, label) = children(steps, index).map(|child| found[child]).reduce(better).unwrap_or((own, own));
            found.push((tag, if alphabet.is_partial(own) { label } else { own }));
        }
        Self { corpus, sample, parents, head_tags: found.into_iter().map(|(tag, _)| tag).collect() }
    }

    /// What a step is made by: its rule or, for a tag, its word's emission.
    fn expansion(&self, index: usize) -> u32 {
        let step = &self.sample.steps[index];
        match step.made {
            Made::Word => self.corpus.skeleton.rules.len() as u32 + self.sample.emissions[step.start as usize],
            Made::Unary(rule) | Made::Binary { rule, .. } => rule.0,
        }
    }

    fn inside(&self, index: usize, features: &mut Vec<Feature>) {
        let (steps, own) = (&self.sample.steps, self.expansion(index));
        let Step { start, end, made, .. } = steps[index];
        if made == Made::Word {
            // The word, and the signatures that it shares with other rare words.
            let backoff = |&emission: &u32| {
                Some(self.corpus.backoffs[emission as usize]).filter(|backoff| backoff.pooled)?.parent
            };
            return features.extend(
                std::iter::successors(Some(self.sample.emissions[start as usize]), backoff)
                    .map(|emission| [0, emission, 0, 0]),
            );
        }
        features.extend([[1, own, 0, 0], [2, band(end - start), 0, 0]]);
        for (side, child) in (0..).zip(children(steps, index)) {
            features.extend([[3, side, steps[child].symbol.0, 0], [4, side, own, self.expansion(child)]]);
        }
        features.extend(self.head_tags.get(index).map(|tag| [5, tag.0, 0, 0]));
    }

    fn outside(&self, index: usize, features: &mut Vec<Feature>) {
        let steps = &self.sample.steps;
        let path = || std::iter::successors(Some(index), |&step| self.parents[step]);
        // The rule above a step, with the step's place in it.
        let mut above = path().map_while(|step| {
            self.parents[step].map(|parent| 2 * self.expansion(parent) + u32::from(step + 1 == parent))
        });
        let [one, two, three] = [(); 3].map(|()| above.next().unwrap_or(NONE));
        let [parent, grandparent] = [1, 2].map(|up| path().nth(up).map_or(NONE, |step| steps[step].symbol.0));
        features.extend([
            [0, one, 0, 0],
            [1, one, two, 0],
            [2, one, two, three],
            [3, parent, 0, 0],
            [4, parent, grandparent, 0],
        ]);
        features.extend([
            [5, band(steps[index].start), 0, 0],
            [6, band(self.sample.emissions.len() as u32 - steps[index].end), 0, 0],
        ]);
        let siblings =
            self.parents[index].into_iter().flat_map(|parent| children(steps, parent)).filter(|&child| child != index);
        features.extend(siblings.map(|sibling| [7, one, self.expansion(sibling), 0]));
        if let Some(own) = self.head_tags.get(index) {
            features.push([
                8,
                path().map(|step| self.head_tags[step]).find(|tag| tag != own).map_or(NONE, |tag| tag.0),
                0,
                0,
            ]);
        }
    }
}
