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

/// The index of a source word and of a target word, and how sure it is that they are aligned.
#[derive(Clone, Copy, PartialEq)]
pub struct Link {
    pub source: usize,
    pub target: usize,
    pub weight: f32,
}

/// What a target arc becomes in the source tree, through one link of each of its ends.
#[derive(Clone, Copy)]
pub struct Image {
    pub configuration: Configuration,
    /// The product of the weights of the two links.
    pub weight: f32,
    /// The source nodes of the dependent and of the head.
    pub ends: [usize; 2],
    /// The steps from each of those up to where they meet.
    steps: [usize; 2],
}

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
        let mut by_target = vec![Vec::new(); target_words + 1];
        by_target[0].push((0, 1.0));
        for Link { source, target, weight } in links {
            by_target[target + 1].push((source + 1, weight));
        }
        Self { nodes, links: by_target }
    }

    /// Each word is aligned to itself.
    pub fn identity(source: &Dependencies) -> Self {
        Self::new(source, source.len(), (0..source.len()).map(|word| Link { source: word, target: word, weight: 1.0 }))
    }

    /// Each image of a target arc. If one of its ends has no link, that is one null image.
    pub fn images(&self, word: usize, head: usize) -> impl Iterator<Item = Image> {
        const NULL: Image = Image { configuration: Configuration::Null, weight: 1.0, ends: [0; 2], steps: [0; 2] };
        let (below, above) = (&self.links[word + 1], &self.links[head]);
        let linked = below
            .iter()
            .flat_map(move |&(a, first)| above.iter().map(move |&(b, second)| self.image([a, b], first * second)));
        linked.chain((below.is_empty() || above.is_empty()).then_some(NULL))
    }

    /// Gives `fire` each feature of a target arc, and its value. `tags` are those of its dependent and head.
    pub fn features(&self, word: usize, head: usize, tags: [u64; 2], mut fire: impl FnMut(u64, f32)) {
        let direction = u64::from(head > word);
        for image in self.images(word, head) {
            let class = image.configuration as u64;
            let mut fire = |feature| fire(feature, image.weight);
            fire(feature(100, [class]));
            fire(feature(101, [class, direction, tags[0]]));
            fire(feature(102, [class, tags[0], tags[1]]));
            if image.configuration != Configuration::Null && image.steps[0] + image.steps[1] <= LONGEST_PATH {
                self.path_features(image, direction, fire);
            }
        }
    }

    /// Gives `fire` each feature of the path between the ends of an image.
    fn path_features(&self, Image { ends, steps: [up, down], .. }: Image, direction: u64, mut fire: impl FnMut(u64)) {
        let (shape, [dependent, governor]) = ((up * 8 + down) as u64, ends.map(|node| &self.nodes[node]));
        // So many nodes upwards from each end.
        let nodes = |up: usize, down: usize| self.upwards(ends[0]).take(up).chain(self.upwards(ends[1]).take(down));
        let labels = |up: usize, down: usize| nodes(up, down).fold(shape, |path, node| mix(path, node.label));
        let path = labels(up, down);
        // The topmost label on each side names the role of a whole phrase, which a change of style seldom heeds.
        let (short_up, short_down) = (labels(up.saturating_sub(1), down), labels(up, down.saturating_sub(1)));
        let places = nodes(up, down).fold(0, |path, node| mix(path, u64::from(node.is_last) + 2 * node.rank.min(1)));
        let top = self.upwards(ends[0]).nth(up).map_or(0, |node| node.tag);
        let are_peers = up == 1 && down == 1 && dependent.label == governor.label;
        let gap = if are_peers { dependent.rank.wrapping_sub(governor.rank) } else { 0 };
        fire(feature(103, [shape]));
        fire(feature(104, [shape, dependent.label]));
        fire(feature(105, [shape, governor.label]));
        fire(feature(106, [shape, dependent.label, governor.label]));
        fire(feature(107, [path]));
        fire(feature(108, [path, direction, gap]));
        fire(feature(109, [path, places]));
        fire(feature(110, [path, top]));
        fire(feature(111, [short_up]));
        fire(feature(112, [short_up, direction]));
        fire(feature(113, [short_down]));
        fire(feature(114, [shape, direction]));
        for (template, node) in (115..).zip(nodes(up + 1, down)) {
            node.below.iter().for_each(|&label| fire(feature(template, [shape, label])));
        }
    }

    /// A node and its ancestors, and then the root for ever.
    fn upwards(&self, node: usize) -> impl Iterator<Item = &Node> {
        std::iter::successors(Some(&self.nodes[node]), |node| Some(&self.nodes[node.parent]))
    }

    fn image(&self, ends: [usize; 2], weight: f32) -> Image {
        let (mut reached, mut steps, from_root) = (ends, [0; 2], ends[1] == 0);
        while reached[0] != reached[1] {
            let side = usize::from(self.nodes[reached[1]].depth > self.nodes[reached[0]].depth);
            reached[side] = self.nodes[reached[side]].parent;
            steps[side] += 1;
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
        Image { configuration, weight, ends, steps }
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
        let links = (0..8).map(|word| (word, word)).chain([(2, 8), (3, 9), (7, 9)]);
        let aligned = Aligned::new(&source, 11, links.map(|(source, target)| Link { source, target, weight: 1.0 }));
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
            let found: Vec<_> = aligned.images(dependent - 1, head).map(|image| image.configuration).collect();
            assert_eq!(found, expected, "{dependent} under {head}");
        }
    }
}
