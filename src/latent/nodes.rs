//! The nodes of a corpus by symbol, each with numbered features of its inside and outside trees.

use rustc_hash::FxHashMap;

use super::corpus::Corpus;
use super::templates::{Context, Feature};
use crate::grammar::derivation::Made;
use crate::syntax::heads::HeadTable;

/// The id of a feature that has not been met yet.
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

    /// Adds a node with these features, and numbers the new ones in `ids`.
    fn push_node(&mut self, features: &[Feature], ids: &mut FxHashMap<Feature, u32>, weight: f32) {
        for &feature in features {
            self.push(ids.entry(feature).or_insert(NONE), weight);
        }
        self.ends.push(self.ids.len() as u32);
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
        let mut rules = vec![Vec::new(); corpus.skeleton.rules.len()];
        let mut emissions = vec![Vec::new(); corpus.backoffs.len()];
        let mut ids = vec![[FxHashMap::default(), FxHashMap::default()]; symbols];
        // The number of each step of one tree within its group, and the features of one side of one step.
        let (mut numbers, mut found) = (Vec::new(), Vec::new());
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
                let [inside_ids, outside_ids] = &mut ids[step.symbol.index()];
                tree.inside(index, &mut found);
                group.inside.push_node(&found, inside_ids, sample.weight);
                tree.outside(index, &mut found);
                group.outside.push_node(&found, outside_ids, sample.weight);
            }
        }
        Self { groups, rules, emissions }
    }
}
