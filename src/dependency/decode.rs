//! The best tree with one root: without crossing arcs by Eisner's algorithm, or of any shape by Chu-Liu-Edmonds.

use super::arcs::{Arcs, has_crossing};
use crate::syntax::dependencies::cycle;

/// Each word's head.
pub fn best_tree(arcs: &Arcs, projective: bool) -> Vec<u32> {
    // Most often each word's best head makes such a tree already.
    let heads: Vec<_> = (0..arcs.words).map(|word| highest(arcs.of(word).iter().copied()).1 as u32).collect();
    let is_tree = heads.iter().filter(|&&head| head == 0).count() == 1
        && cycle(heads.len(), |word| (heads[word] as usize).checked_sub(1)).is_none();
    match projective {
        _ if arcs.words == 0 || is_tree && !(projective && has_crossing(&heads)) => heads,
        true => eisner(arcs),
        false => edmonds(arcs),
    }
}

/// The first of the highest values, and its place.
#[inline]
pub fn highest<T: PartialOrd + Copy>(mut values: impl Iterator<Item = T>) -> (T, usize) {
    let first = (values.next().expect("there is a value"), 0);
    (1..).zip(values).fold(first, |best, (place, value)| if value > best.0 { (value, place) } else { best })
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

/// Contracts cycles until one group is left, taking no arc from the root until then. That is the best tree
/// under a vast penalty on each such arc, and so the best with only one.
fn edmonds(arcs: &Arcs) -> Vec<u32> {
    let n = arcs.words;
    // For each group and each head, the best score of an arc into the group, and the word that it enters.
    let mut entries: Vec<Vec<_>> =
        (0..n).map(|word| arcs.of(word).iter().map(|&score| (f64::from(score), word)).collect()).collect();
    let (mut group_of, mut parents, mut taken): (Vec<_>, _, _) =
        ((0..n).collect(), vec![None; 2 * n], vec![(0, 0); 2 * n]);
    let mut path = vec![0];
    while let Some(&group) = path.last() {
        let outside =
            (1..=n).map(|head| if group_of[head - 1] == group { f64::NEG_INFINITY } else { entries[group][head].0 });
        let (score, from) = highest(outside);
        if group_of[from] == group {
            taken[group] = (0, entries[group][0].1);
            break;
        }
        taken[group] = (from + 1, entries[group][from + 1].1);
        entries[group].iter_mut().for_each(|entry| entry.0 -= score);
        let Some(first) = path.iter().position(|&earlier| earlier == group_of[from]) else {
            path.push(group_of[from]);
            continue;
        };
        let (joined, mut merged) = (entries.len(), vec![(f64::NEG_INFINITY, 0); n + 1]);
        for member in path.drain(first..) {
            parents[member] = Some(joined);
            merged
                .iter_mut()
                .zip(std::mem::take(&mut entries[member]))
                .filter(|(best, own)| own.0 > best.0)
                .for_each(|(best, own)| *best = own);
        }
        group_of.iter_mut().for_each(|group| *group = parents[*group].unwrap_or(*group));
        entries.push(merged);
        path.push(joined);
    }
    // From the largest group down, each arc replaces those of the groups inside that hold the word it enters.
    let (mut heads, mut replaced) = (vec![0; n], vec![false; 2 * n]);
    for group in (0..entries.len()).rev() {
        if !replaced[group] {
            let (head, word) = taken[group];
            heads[word] = head as u32;
            std::iter::successors(Some(word), |&inner| parents[inner].filter(|_| inner != group))
                .for_each(|inner| replaced[inner] = true);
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
