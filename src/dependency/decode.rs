//! The best tree with one root: without crossing arcs by Eisner's algorithm, or of any shape by Chu-Liu-Edmonds.

use super::arcs::{Arcs, has_crossing};
use crate::numeric::vector::{argmax, highest};
use crate::syntax::dependencies::cycle;

/// Each word's head.
pub fn best_tree(arcs: &Arcs, projective: bool) -> Vec<u32> {
    // Most often each word's best head makes such a tree already.
    let heads: Vec<_> = (0..arcs.words).map(|word| argmax(arcs.of(word)) as u32).collect();
    let is_tree = heads.iter().filter(|&&head| head == 0).count() == 1
        && cycle(heads.len(), |word| (heads[word] as usize).checked_sub(1)).is_none();
    if arcs.words == 0 || is_tree && !(projective && has_crossing(&heads)) {
        return heads;
    }
    if projective { eisner(arcs) } else { edmonds(arcs) }
}

/// For a head and a far end, `whole` is the best subtree that reaches just that far, and `open` the best that
/// has an arc to the far end, which still lacks its outer half. `mirror` is `whole` transposed, so that every
/// maximum runs over two slices.
fn eisner(arcs: &Arcs) -> Vec<u32> {
    let n = arcs.words;
    let [mut whole, mut mirror, mut open] = [(); 3].map(|()| vec![0.0; n * n]);
    let sums = |a: &[f32], b: &[f32], length: usize| highest(a[..length].iter().zip(b).map(|(a, b)| a + b));
    let facing = |whole: &[f32], left: usize, right: usize| {
        sums(&whole[left * n + left..], &whole[right * n + left + 1..], right - left)
    };
    // The split is the child through which the head reaches the far end.
    let through = |open: &[f32], mirror: &[f32], head: usize, far: usize| {
        let first = if head < far { head + 1 } else { far };
        let (score, offset) = sums(&open[head * n + first..], &mirror[far * n + first..], head.abs_diff(far));
        (score, first + offset)
    };
    for (left, right) in (1..n).flat_map(|width| (width..n).map(move |right| (right - width, right))) {
        let (inner, _) = facing(&whole, left, right);
        for (head, far) in [(left, right), (right, left)] {
            open[head * n + far] = inner + arcs.of(far)[head + 1];
            whole[head * n + far] = through(&open, &mirror, head, far).0;
            mirror[far * n + head] = whole[head * n + far];
        }
    }
    let (_, root) = highest((0..n).map(|root| arcs.of(root)[0] + whole[root * n] + whole[root * n + n - 1]));
    let (mut heads, mut pending) = (vec![0; n], vec![(root, 0), (root, n - 1)]);
    while let Some((head, far)) = pending.pop() {
        if head != far {
            let (_, child) = through(&open, &mirror, head, far);
            let (left, right) = (head.min(child), head.max(child));
            let split = left + facing(&whole, left, right).1;
            heads[child] = head as u32 + 1;
            pending.extend([(child, far), (left, split), (right, split + 1)]);
        }
    }
    heads
}

/// The best arc from one head into a group of words.
#[derive(Clone, Copy)]
struct Entry {
    score: f64,
    /// The word that it enters.
    word: usize,
}

/// A word, or a cycle of groups.
struct Group {
    /// One for each head.
    entries: Vec<Entry>,
    /// The head and the word of the arc that it takes.
    taken: (usize, usize),
    /// The cycle that it became part of.
    parent: Option<usize>,
}

impl Group {
    fn new(entries: Vec<Entry>) -> Self {
        Self { entries, taken: (0, 0), parent: None }
    }
}

/// Contracts cycles until one group is left, taking no arc from the root until then. That is the best tree
/// under a vast penalty on each such arc, and so the best with only one.
fn edmonds(arcs: &Arcs) -> Vec<u32> {
    let n = arcs.words;
    let entries = |word| arcs.of(word).iter().map(|&score| Entry { score: score.into(), word }).collect();
    let mut groups: Vec<_> = (0..n).map(entries).map(Group::new).collect();
    // The largest group of each word, and a chain of groups each of which takes its arc from the next.
    let (mut group_of, mut path) = (Vec::from_iter(0..n), vec![0]);
    while let Some(&group) = path.last() {
        let Group { entries, taken, .. } = &mut groups[group];
        let outside = |from: usize| if group_of[from] == group { f64::NEG_INFINITY } else { entries[from + 1].score };
        let (score, from) = highest((0..n).map(outside));
        if group_of[from] == group {
            *taken = (0, entries[0].word);
            break;
        }
        *taken = (from + 1, entries[from + 1].word);
        entries.iter_mut().for_each(|entry| entry.score -= score);
        match path.iter().position(|&earlier| earlier == group_of[from]) {
            None => path.push(group_of[from]),
            Some(first) => {
                let joined = contract(&mut groups, path.drain(first..), n);
                group_of.iter_mut().for_each(|group| *group = groups[*group].parent.unwrap_or(*group));
                path.push(joined);
            }
        }
    }
    expand(&groups, n)
}

/// Adds a group for a cycle, with the best of its members' entries from each head, and gives its number.
fn contract(groups: &mut Vec<Group>, members: impl Iterator<Item = usize>, words: usize) -> usize {
    let (joined, mut entries) = (groups.len(), vec![Entry { score: f64::NEG_INFINITY, word: 0 }; words + 1]);
    for member in members {
        groups[member].parent = Some(joined);
        for (best, own) in entries.iter_mut().zip(std::mem::take(&mut groups[member].entries)) {
            if own.score > best.score {
                *best = own;
            }
        }
    }
    groups.push(Group::new(entries));
    joined
}

/// From the largest group down, each arc replaces those of the groups inside that hold the word it enters.
fn expand(groups: &[Group], words: usize) -> Vec<u32> {
    let (mut heads, mut replaced) = (vec![0; words], vec![false; groups.len()]);
    for (number, &Group { taken: (head, word), .. }) in groups.iter().enumerate().rev() {
        if !replaced[number] {
            heads[word] = head as u32;
            let holders = std::iter::successors(Some(word), |&inner| groups[inner].parent.filter(|_| inner != number));
            holders.for_each(|inner| replaced[inner] = true);
        }
    }
    heads
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::super::marginals::marginals;
    use super::*;

    /// Every way to give each word a head that makes a tree with one root.
    fn trees(n: usize) -> Vec<Vec<u32>> {
        let all = (0..(n + 1).pow(n as u32))
            .map(|code| (0..n).map(|word| (code / (n + 1).pow(word as u32) % (n + 1)) as u32).collect::<Vec<_>>());
        let reaches_root = |heads: &[u32], word: usize| {
            (0..n).try_fold(word, |word, _| (heads[word] as usize).checked_sub(1)).is_none()
        };
        all.filter(|heads| {
            heads.iter().filter(|&&head| head == 0).count() == 1 && (0..n).all(|word| reaches_root(heads, word))
        })
        .collect()
    }

    fn crosses(heads: &[u32]) -> bool {
        let spans = || (1..).zip(heads).map(|(word, &head): (u32, _)| (word.min(head), word.max(head)));
        spans().any(|a| spans().any(|b| a.0 < b.0 && b.0 < a.1 && a.1 < b.1))
    }

    #[test]
    fn decoders_and_marginals_agree_with_listing_every_tree() {
        let mut random = Rng::with_seed(1);
        for n in 1..=6 {
            let trees = trees(n);
            assert_eq!(trees.len(), n.pow(n as u32 - 1));
            assert!(trees.iter().all(|tree| has_crossing(tree) == crosses(tree)));
            for case in 0..40 {
                let mut arcs = Arcs::scored(n, |_, _| random.f32() * [3.0, 12.0][case % 2]);
                if case % 4 == 0 {
                    let known: Vec<_> =
                        trees[random.usize(..trees.len())].iter().map(|&head| random.bool().then_some(head)).collect();
                    arcs = arcs.constrained(&known);
                }
                let score =
                    |heads: &[u32]| (0..n).map(|word| f64::from(arcs.of(word)[heads[word] as usize])).sum::<f64>();
                for projective in [false, true].into_iter().take(if case % 4 == 0 { 1 } else { 2 }) {
                    let (allowed, found) =
                        (trees.iter().filter(|tree| !(projective && crosses(tree))), best_tree(&arcs, projective));
                    assert!(
                        allowed.clone().any(|tree| *tree == found)
                            && allowed.into_iter().all(|tree| score(tree) <= score(&found) + 1e-4)
                    );
                }
                let (mut sums, total) =
                    (vec![0.0; n * (n + 1)], trees.iter().map(|tree| score(tree).exp()).sum::<f64>());
                for tree in &trees {
                    (0..n).for_each(|word| sums[word * (n + 1) + tree[word] as usize] += score(tree).exp() / total);
                }
                assert!(
                    marginals(&arcs).values.iter().zip(sums).all(|(&found, sum)| (f64::from(found) - sum).abs() < 1e-4)
                );
            }
        }
    }
}
