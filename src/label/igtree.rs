//! IGTree (Daelemans, van den Bosch and Weijters 1997): a trie over the templates by falling gain ratio. A word gets
//! the most frequent class at the last node that it matches.

use bytemuck::{Pod, Zeroable};

use super::examples::{Class, Examples, Kept, Rows, majority};
use super::gain::gain_ratios;
use super::{Job, Labeller, Learner, Shape};
use crate::base::error::Result;
use crate::format::container::{Sections, Writer, require};
use crate::numeric::simd::Cpu;
use crate::syntax::schemes::Scheme;

pub const IGTREE: Learner = Learner {
    name: "igtree",
    features: "word[-2..2] tag[-2..2] more[0]",
    second_pass: "",
    scheme: Scheme::Iob2,
    train,
    load,
};

/// The most frequent class of each part of speech, which is the trie of one template.
pub const BASELINE: Learner = Learner { name: "baseline", features: "tag[0]", ..IGTREE };

/// A node's children lie together, in order of feature.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Node {
    feature: u32,
    class: u32,
    children: [u32; 2],
}

struct Trie {
    order: Vec<u32>,
    /// The root is the last.
    nodes: Vec<Node>,
}

impl Trie {
    /// The node over these words. The depth is at most the number of templates.
    fn grow(&mut self, examples: &Examples, words: &mut [u32], depth: usize, kept: &mut Kept) -> Node {
        let (counts, mut children) = (examples.tally(words.iter().copied()), Vec::new());
        let class = majority(&counts).into();
        if depth < self.order.len() && counts[class as usize] < words.len() as u32 {
            for (feature, same) in examples.branches(words, self.order[depth] as usize) {
                let child = self.grow(examples, same, depth + 1, kept);
                // A leaf that repeats its parent says nothing.
                if child.class != class || child.children[0] < child.children[1] {
                    children.push(Node { feature: kept.number(feature), ..child });
                }
            }
        }
        children.sort_unstable_by_key(|child| child.feature);
        let first = self.nodes.len() as u32;
        self.nodes.append(&mut children);
        Node { feature: 0, class, children: [first, self.nodes.len() as u32] }
    }
}

fn train(examples: &Examples, kept: &mut Kept, job: Job) -> Result<Box<dyn Labeller>> {
    let (ratios, mut order) = (gain_ratios(examples, job)?, (0..examples.width as u32).collect::<Vec<_>>());
    order.sort_by(|&a, &b| ratios[b as usize].total_cmp(&ratios[a as usize]));
    let mut trie = Trie { order, nodes: Vec::new() };
    let root = trie.grow(examples, &mut Vec::from_iter(examples.words()), 0, kept);
    trie.nodes.push(root);
    job.done().map(|()| Box::new(trie) as _)
}

fn load(file: &Sections, shape: Shape) -> Result<Box<dyn Labeller>> {
    let (order, nodes) = (file.indices("order", shape.width)?, file.records::<Node>("nodes")?);
    let is_sound = |&Node { class, children: [first, end], .. }| {
        (class as usize) < shape.classes && first <= end && end as usize <= nodes.len()
    };
    require(!nodes.is_empty() && nodes.iter().all(is_sound), "nodes")?;
    Ok(Box::new(Trie { order, nodes }))
}

impl Labeller for Trie {
    fn label(&self, _: Cpu, rows: &mut Rows) -> Vec<Class> {
        rows.greedily(|row| {
            let mut node = self.nodes[self.nodes.len() - 1];
            for &template in &self.order {
                let children = &self.nodes[node.children[0] as usize..node.children[1] as usize];
                match children.binary_search_by_key(&row[template as usize], |child| child.feature) {
                    Ok(child) => node = children[child],
                    Err(_) => break,
                }
            }
            node.class as Class
        })
    }

    fn save(&self, file: &mut Writer) {
        file.numbers("order", &self.order);
        file.records("nodes", &self.nodes);
    }
}
