//! Chooses again among the best trees, by features of whole trees after Charniak and Johnson (2005) and by the
//! votes of several parsers for their phrases.

use rustc_hash::FxHashMap;

use super::result::{Candidate, SpanPosterior};
use crate::classify::features::{folded, hash};
use crate::classify::linear::{feature, mix};
use crate::grammar::trained::Reranker;
use crate::syntax::heads::HeadTable;
use crate::syntax::tree::{Node, Tree};

/// How many trees are reranked.
pub const CANDIDATES: usize = 50;

/// Saved models hold weights for these hashes, so a template's number and parts must never change.
pub fn features(tree: &Tree, table: &HeadTable) -> Vec<u64> {
    let name = |text: &str| hash(0, text.chars());
    let labels: Vec<_> = tree.nodes().map(|node| name(node.label())).collect();
    let (tags, words): (Vec<_>, Vec<_>) = tree.tagged().map(|(tag, word)| (name(tag), hash(0, folded(word)))).unzip();
    let at = |all: &[u64], position: usize| all.get(position).copied().unwrap_or(0);
    let label = |node: Option<Node>| node.map_or(0, |node| labels[node.index()]);
    let (mut all, mut governors) = (Vec::new(), vec![usize::MAX; tree.len()]);
    let heads = table.head_words(tree, |[word, head], _, _| governors[word] = head);
    for node in tree.nodes().skip(1) {
        let (own, parent, grandparent) =
            (labels[node.index()], label(node.parent()), label(node.parent().and_then(Node::parent)));
        let (start, end, head) = (node.span().start, node.span().end, heads[node.index()]);
        if node.is_tag() {
            all.extend([feature(0, [words[start], own, parent]), feature(1, [words[start], parent, grandparent])]);
            continue;
        }
        let children: Vec<_> = node.children().collect();
        let rule = children.iter().fold(own, |rule, child| mix(rule, labels[child.index()]));
        let (size, rest) = (size_class(end - start), size_class(tree.len() - end + 1));
        let [before, first, last, after] = [start.wrapping_sub(1), start, end - 1, end];
        all.extend([
            feature(2, [rule]),
            feature(3, [rule, parent]),
            feature(4, [rule, words[head]]),
            feature(5, [rule, tags[head], parent]),
            feature(6, [own, parent, grandparent]),
            feature(7, [own, size, rest, at(&tags, after)]),
            feature(8, [own, size, at(&tags, before), at(&tags, after)]),
            feature(9, [own, at(&words, before), tags[first]]),
            feature(10, [own, tags[last], at(&words, after)]),
            feature(11, [own, words[first], parent]),
            feature(12, [own, words[last], at(&tags, after)]),
            feature(13, [own, parent, words[head]]),
            feature(14, [u64::from(rest <= 2)]),
        ]);
        for (place, child) in children.iter().enumerate() {
            let [previous, this, next] = [place.checked_sub(1), Some(place), Some(place + 1)]
                .map(|place| label(place.and_then(|place| children.get(place).copied())));
            let word = heads[child.index()];
            all.extend([feature(15, [own, previous, this, next]), feature(16, [own, parent, previous, this])]);
            if word != head {
                // The word that a phrase such as a PP is really about is the head of its last child.
                let (object, arc) = (
                    child.children().last().map_or(word, |last| heads[last.index()]),
                    mix(mix(own, this), u64::from(word < head)),
                );
                all.extend([
                    feature(17, [arc, words[word], words[head]]),
                    feature(18, [arc, words[word], tags[head]]),
                    feature(19, [arc, tags[word], words[head]]),
                    feature(20, [arc, tags[word], tags[head], size_class(word.abs_diff(head))]),
                    feature(21, [arc, words[word], words[object], tags[head]]),
                    feature(22, [arc, words[word], words[object], words[head]]),
                    feature(23, [arc, words[word], size_class(word.abs_diff(head)), at(&words, governors[head])]),
                    feature(24, [arc, words[word], previous, size_class(child.span().len())]),
                ]);
            }
            // Two children with one between them may be conjuncts, which tend to be alike.
            if let Some(other) = children.get(place + 2).filter(|_| children[place + 1].is_tag()) {
                let (joint, far) = (mix(own, next), heads[other.index()]);
                let below = |node: &Node| {
                    node.children().fold(labels[node.index()], |rule, child| mix(rule, labels[child.index()]))
                };
                let same = [this == labels[other.index()], below(child) == below(other), tags[word] == tags[far]]
                    .map(u64::from);
                let lengths = [child, other].map(|node| size_class(node.span().len()));
                let ends = [
                    words[child.span().start] == words[other.span().start],
                    words[child.span().end - 1] == words[other.span().end - 1],
                    words[word] == words[far],
                ];
                all.extend([
                    feature(25, [joint, same[0], same[1], same[2]]),
                    feature(26, [joint, lengths[0], lengths[1]]),
                    feature(27, [next, ends[0].into(), ends[1].into(), ends[2].into()]),
                    feature(28, [joint, words[word], words[far]]),
                ]);
            }
        }
    }
    all
}

fn size_class(size: usize) -> u64 {
    if size <= 4 { size as u64 } else { 3 + u64::from(size.ilog2()).min(6) }
}

/// What the parser's own score counts for: its distance below the best, which flattens out.
pub fn handicap(score: f64, top: f64) -> f32 {
    -((top - score) as f32).ln_1p()
}

/// Sorts candidates, which come best first, by the reranker, whose scores they take. Any past [`CANDIDATES`] stay
/// behind the others. A phrase counts for a tree if its mean posterior over the parsers is above a half.
pub fn rerank(reranker: &Reranker, table: &HeadTable, posteriors: &[Vec<SpanPosterior>], candidates: &mut [Candidate]) {
    let mut means = FxHashMap::<_, f32>::default();
    for own in posteriors.iter().flatten() {
        *means.entry((own.span.clone(), own.label.as_str())).or_default() +=
            own.probability as f32 / posteriors.len() as f32;
    }
    let (listed, rest) = candidates.split_at_mut(candidates.len().min(CANDIDATES));
    let (top, bottom, shift) = (listed[0].score, listed[listed.len() - 1].score, 64 - reranker.weights.len().ilog2());
    for Candidate { tree, score, .. } in listed.iter_mut() {
        let phrases = tree.nodes().skip(1).filter(|node| !node.is_tag());
        let votes: f32 = phrases.map(|node| means.get(&(node.span(), node.label())).unwrap_or(&0.0) - 0.5).sum();
        let own: f32 =
            features(tree, table).into_iter().map(|feature| reranker.weights[(feature >> shift) as usize]).sum();
        *score = f64::from(reranker.trust[0] * handicap(*score, top) + reranker.trust[1] * votes + own);
    }
    listed.sort_by(|a, b| b.score.total_cmp(&a.score));
    rest.iter_mut().for_each(|candidate| candidate.score += listed[listed.len() - 1].score - bottom);
}
