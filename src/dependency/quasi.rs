//! Quasi-synchronous features: how the two ends of a target arc stand to each other in a source tree, through an
//! alignment of any shape. Nodes are numbered as heads are, so node 0 is the root, and the roots are aligned.

use crate::classify::features::hash;
use crate::classify::linear::{feature, mix};
use crate::syntax::dependencies::{Column, Dependencies};

/// Paths up to this long are features.
const LONGEST_PATH: usize = 4;

/// Where the head's source word stands, seen from the dependent's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Configuration {
    /// One of the two has no source word.
    Null,
    SameWord,
    Monotonic,
    Swapped,
    Grandparent,
    Sibling,
    /// The parent of one is an ancestor of the other.
    CCommand,
    Other,
}

/// A source word's index, a target word's, and how sure the link is.
pub type Link = (u32, u32, f32);

#[derive(Clone, Default)]
struct Node {
    parent: usize,
    depth: usize,
    label: u64,
    tag: u64,
    /// Its place among its siblings with the same label, and whether it is the last of them.
    rank: u64,
    is_last: bool,
    /// The labels of its children, each once.
    below: Vec<u64>,
}

/// A source tree as a target sentence sees it.
pub struct Aligned {
    nodes: Vec<Node>,
    /// For each target node, its source nodes.
    links: Vec<Vec<(usize, f32)>>,
}

impl Aligned {
    /// A source word without a head counts as under the root.
    pub fn new(source: &Dependencies, target_words: usize, links: impl IntoIterator<Item = Link>) -> Self {
        let mut nodes = vec![Node::default(); source.len() + 1];
        for (word, head) in source.heads().iter().enumerate() {
            let (parent, label) = (head.unwrap_or(0) as usize, hash(0, source.get(word, Column::Deprel).chars()));
            let previous = nodes[1..=word].iter_mut().rfind(|node| node.parent == parent && node.label == label);
            let rank = previous.map_or(0, |previous| {
                previous.is_last = false;
                previous.rank + 1
            });
            let below = std::mem::take(&mut nodes[word + 1].below);
            nodes[word + 1] =
                Node { parent, depth: 0, label, tag: hash(0, source.tag(word).chars()), rank, is_last: true, below };
            nodes[parent].below.extend((rank == 0).then_some(label));
        }
        for node in 1..nodes.len() {
            nodes[node].depth = std::iter::successors(Some(node), |&node| Some(nodes[node].parent))
                .take_while(|&node| node > 0)
                .count();
        }
        let mut this = Self { nodes, links: vec![Vec::new(); target_words + 1] };
        this.links[0].push((0, 1.0));
        links
            .into_iter()
            .for_each(|(source, target, weight)| this.links[target as usize + 1].push((source as usize + 1, weight)));
        this
    }

    /// Each word is aligned to itself.
    pub fn identity(source: &Dependencies) -> Self {
        Self::new(source, source.len(), (0..source.len() as u32).map(|word| (word, word, 1.0)))
    }

    /// Each configuration of a target arc, with the weight of its two links and the source nodes of its dependent
    /// and head.
    pub fn configurations(&self, word: usize, head: usize) -> impl Iterator<Item = (Configuration, f32, [usize; 2])> {
        let (below, above) = (&self.links[word + 1], &self.links[head]);
        let null = (below.is_empty() || above.is_empty()).then_some((Configuration::Null, 1.0, [0; 2]));
        let pairs =
            below.iter().flat_map(move |&(a, first)| above.iter().map(move |&(b, second)| ([a, b], first * second)));
        pairs.map(|(ends, weight)| (self.path(ends).0, weight, ends)).chain(null)
    }

    /// Gives `fire` each feature of a target arc, and its value. `tags` are those of its dependent and head.
    pub fn features(&self, word: usize, head: usize, tags: [u64; 2], mut fire: impl FnMut(u64, f32)) {
        let direction = u64::from(head > word);
        for (configuration, weight, ends) in self.configurations(word, head) {
            let (class, [dependent, governor]) = (configuration as u64, ends.map(|node| &self.nodes[node]));
            let mut fire = |feature| fire(feature, weight);
            fire(feature(100, [class]));
            fire(feature(101, [class, direction, tags[0]]));
            fire(feature(102, [class, tags[0], tags[1]]));
            let (_, [up, down]) = self.path(ends);
            if configuration == Configuration::Null || up + down > LONGEST_PATH {
                continue;
            }
            let shape = (up * 8 + down) as u64;
            let way = |from: usize, steps: usize| {
                std::iter::successors(Some(&self.nodes[from]), |node| Some(&self.nodes[node.parent])).take(steps)
            };
            // The topmost label on each side names the role of a whole phrase, which a change of style seldom heeds.
            let labels = |skipped: [usize; 2]| {
                way(ends[0], up.saturating_sub(skipped[0]))
                    .chain(way(ends[1], down.saturating_sub(skipped[1])))
                    .fold(shape, |path, node| mix(path, node.label))
            };
            let places = way(ends[0], up)
                .chain(way(ends[1], down))
                .fold(0, |path, node| mix(path, u64::from(node.is_last) + 2 * node.rank.min(1)));
            let (path, top) = (labels([0, 0]), way(ends[0], up + 1).last().map_or(0, |node| node.tag));
            let gap = if up == 1 && down == 1 && dependent.label == governor.label {
                dependent.rank.wrapping_sub(governor.rank)
            } else {
                0
            };
            [
                feature(103, [shape]),
                feature(104, [shape, dependent.label]),
                feature(105, [shape, governor.label]),
                feature(106, [shape, dependent.label, governor.label]),
                feature(107, [path]),
                feature(108, [path, direction, gap]),
                feature(109, [path, places]),
                feature(110, [path, top]),
                feature(111, [labels([1, 0])]),
                feature(112, [labels([1, 0]), direction]),
                feature(113, [labels([0, 1])]),
                feature(114, [shape, direction]),
            ]
            .into_iter()
            .for_each(&mut fire);
            for (template, node) in (115..).zip(way(ends[0], up + 1).chain(way(ends[1], down))) {
                node.below.iter().for_each(|&label| fire(feature(template, [shape, label])));
            }
        }
    }

    /// The configuration of two source nodes, and the steps from each up to where they meet.
    fn path(&self, mut ends: [usize; 2]) -> (Configuration, [usize; 2]) {
        let (mut steps, from_root) = ([0; 2], ends[1] == 0);
        while ends[0] != ends[1] {
            let side = usize::from(self.nodes[ends[1]].depth > self.nodes[ends[0]].depth);
            (ends[side], steps[side]) = (self.nodes[ends[side]].parent, steps[side] + 1);
        }
        let configuration = match steps {
            [0, 0] => Configuration::SameWord,
            [1, 0] => Configuration::Monotonic,
            [0, 1] => Configuration::Swapped,
            [2, 0] => Configuration::Grandparent,
            [1, 1] => Configuration::Sibling,
            [0 | 1, _] | [_, 0 | 1] if !from_root => Configuration::CCommand,
            _ => Configuration::Other,
        };
        (configuration, steps)
    }
}

#[cfg(test)]
mod tests {
    use super::Configuration::*;
    use super::*;

    #[test]
    fn each_configuration_has_a_worked_example() {
        // "the old cat saw a very small dog", whose heads are cat, cat, saw, the root, dog, small, dog and saw.
        let lines: String =
            (1..).zip([3, 3, 4, 0, 8, 7, 8, 4]).map(|(id, head)| format!("{id} w _ _ _ _ {head} dep _ _\n")).collect();
        let source = Dependencies::read(&lines, true).unwrap();
        // Target words 0 to 7 follow the source. Word 8 is also "cat", 9 is both "saw" and "dog", and 10 has no link.
        let links = (0..8).map(|word| (word, word, 1.0)).chain([(2, 8, 1.0), (3, 9, 1.0), (7, 9, 1.0)]);
        let aligned = Aligned::new(&source, 11, links);
        let [the, old, cat, saw, a, very, root] = [1, 2, 3, 4, 5, 6, 0];
        let cases: [(usize, usize, &[Configuration]); 12] = [
            (the, cat, &[Monotonic]),
            (saw, root, &[Monotonic]),
            (cat, the, &[Swapped]),
            (the, saw, &[Grandparent]),
            (the, old, &[Sibling]),
            (very, a, &[CCommand]),
            (cat, very, &[CCommand]),
            (the, very, &[Other]),
            (very, root, &[Other]),
            (9, cat, &[SameWord]),
            (a, 10, &[Grandparent, Monotonic]),
            (11, saw, &[Null]),
        ];
        for (dependent, head, expected) in cases {
            let found: Vec<_> =
                aligned.configurations(dependent - 1, head).map(|(configuration, ..)| configuration).collect();
            assert_eq!(found, expected, "{dependent} under {head}");
        }
    }
}
