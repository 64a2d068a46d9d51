//! The reranker's features of whole trees, after Charniak and Johnson (2005). Saved models hold weights for these
//! hashes, so a template's number and parts must never change.

use crate::classify::features::{folded, hash};
use crate::classify::linear::{feature, mix};
use crate::syntax::heads::HeadTable;
use crate::syntax::tree::{Node, Tree};

pub fn features(tree: &Tree, table: &HeadTable) -> Vec<u64> {
    let (hashed, mut all) = (Hashed::new(tree, table), Vec::new());
    for node in tree.nodes().skip(1) {
        if node.is_tag() {
            hashed.add_word(node, &mut all);
            continue;
        }
        hashed.add_phrase(node, &mut all);
        let children: Vec<_> = node.children().collect();
        for place in 0..children.len() {
            hashed.add_child(node, &children, place, &mut all);
            // Two children with a word between them may be conjuncts, which tend to be alike.
            if let [left, between, right, ..] = children[place..]
                && between.is_tag()
            {
                hashed.add_conjuncts(node, [left, between, right], &mut all);
            }
        }
    }
    all
}

/// The parts of a tree that features are made of.
struct Hashed {
    /// For each node, its label and the position of its head word.
    labels: Vec<u64>,
    heads: Vec<usize>,
    /// For each position, its tag, its word and the position of the word that it depends on.
    tags: Vec<u64>,
    words: Vec<u64>,
    governors: Vec<usize>,
}

impl Hashed {
    fn new(tree: &Tree, table: &HeadTable) -> Self {
        let name = |text: &str| hash(0, text.chars());
        let labels = tree.nodes().map(|node| name(node.label())).collect();
        let (tags, words) = tree.tagged().map(|(tag, word)| (name(tag), hash(0, folded(word)))).unzip();
        let mut governors = vec![usize::MAX; tree.len()];
        let heads = table.head_words(tree, |[word, head], _, _| governors[word] = head);
        Self { labels, heads, tags, words, governors }
    }

    /// 0 for a node that is not there.
    fn label(&self, node: Option<Node>) -> u64 {
        node.map_or(0, |node| self.labels[node.index()])
    }

    /// The labels of a node, its parent and its grandparent.
    fn ancestry(&self, node: Node) -> [u64; 3] {
        [Some(node), node.parent(), node.parent().and_then(Node::parent)].map(|node| self.label(node))
    }

    fn rule(&self, node: Node) -> u64 {
        node.children().fold(self.labels[node.index()], |rule, child| mix(rule, self.labels[child.index()]))
    }

    fn add_word(&self, node: Node, all: &mut Vec<u64>) {
        let (word, [tag, parent, grandparent]) = (self.words[node.span().start], self.ancestry(node));
        all.extend([feature(0, [word, tag, parent]), feature(1, [word, parent, grandparent])]);
    }

    fn add_phrase(&self, node: Node, all: &mut Vec<u64>) {
        let Self { tags, words, .. } = self;
        let [own, parent, grandparent] = self.ancestry(node);
        let (rule, head, span) = (self.rule(node), self.heads[node.index()], node.span());
        let (size, rest) = (size_class(span.len()), size_class(words.len() - span.end + 1));
        let [before, first, last, after] = [span.start.wrapping_sub(1), span.start, span.end - 1, span.end];
        all.extend([
            feature(2, [rule]),
            feature(3, [rule, parent]),
            feature(4, [rule, words[head]]),
            feature(5, [rule, tags[head], parent]),
            feature(6, [own, parent, grandparent]),
            feature(7, [own, size, rest, at(tags, after)]),
            feature(8, [own, size, at(tags, before), at(tags, after)]),
            feature(9, [own, at(words, before), tags[first]]),
            feature(10, [own, tags[last], at(words, after)]),
            feature(11, [own, words[first], parent]),
            feature(12, [own, words[last], at(tags, after)]),
            feature(13, [own, parent, words[head]]),
            feature(14, [u64::from(rest <= 2)]),
        ]);
    }

    /// A child among its siblings and, unless it is the head, as a dependent.
    fn add_child(&self, node: Node, children: &[Node], place: usize, all: &mut Vec<u64>) {
        let Self { heads, tags, words, governors, .. } = self;
        let (own, parent) = (self.labels[node.index()], self.label(node.parent()));
        let [previous, this, next] =
            [place.wrapping_sub(1), place, place + 1].map(|place| self.label(children.get(place).copied()));
        all.extend([feature(15, [own, previous, this, next]), feature(16, [own, parent, previous, this])]);
        let child = children[place];
        let (word, head) = (heads[child.index()], heads[node.index()]);
        if word == head {
            return;
        }
        // The word that a phrase such as a PP is really about is the head of its last child.
        let object = child.children().last().map_or(word, |last| heads[last.index()]);
        let (arc, distance) = (mix(mix(own, this), u64::from(word < head)), size_class(word.abs_diff(head)));
        all.extend([
            feature(17, [arc, words[word], words[head]]),
            feature(18, [arc, words[word], tags[head]]),
            feature(19, [arc, tags[word], words[head]]),
            feature(20, [arc, tags[word], tags[head], distance]),
            feature(21, [arc, words[word], words[object], tags[head]]),
            feature(22, [arc, words[word], words[object], words[head]]),
            feature(23, [arc, words[word], distance, at(words, governors[head])]),
            feature(24, [arc, words[word], previous, size_class(child.span().len())]),
        ]);
    }

    fn add_conjuncts(&self, node: Node, [left, between, right]: [Node; 3], all: &mut Vec<u64>) {
        let Self { labels, heads, tags, words, .. } = self;
        let same = |part: &dyn Fn(Node) -> u64| u64::from(part(left) == part(right));
        let same_label = same(&|node| labels[node.index()]);
        let same_rule = same(&|node| self.rule(node));
        let same_head_tag = same(&|node| tags[heads[node.index()]]);
        let same_head = same(&|node| words[heads[node.index()]]);
        let same_first = same(&|node| words[node.span().start]);
        let same_last = same(&|node| words[node.span().end - 1]);
        let conjunction = labels[between.index()];
        let joint = mix(labels[node.index()], conjunction);
        all.extend([
            feature(25, [joint, same_label, same_rule, same_head_tag]),
            feature(26, [joint, size_class(left.span().len()), size_class(right.span().len())]),
            feature(27, [conjunction, same_first, same_last, same_head]),
            feature(28, [joint, words[heads[left.index()]], words[heads[right.index()]]]),
        ]);
    }
}

/// 0 beyond the ends of the sentence.
fn at(hashes: &[u64], position: usize) -> u64 {
    hashes.get(position).copied().unwrap_or(0)
}

fn size_class(size: usize) -> u64 {
    if size <= 4 { size as u64 } else { 3 + u64::from(size.ilog2()).min(6) }
}
