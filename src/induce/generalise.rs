//! Greedy generalising of a draft: which moves are worth trying, and which of them are made.

use std::cmp::Reverse;

use fastrand::Rng;
use rustc_hash::FxHashMap;

use super::draft::{Draft, Rule};
use super::moves::{Move, edit};
use crate::base::error::Result;

const LEAST_GAIN: f64 = 1e-6;
/// How many minimal pairs and common strings one sweep tries, and how many neighbours a rule is compared with.
const PAIRS: usize = 20;
const CHUNKS: usize = 10;
const WINDOW: usize = 6;

/// A move that paid when it was proposed.
struct Paying {
    proposal: Move,
    gain: f64,
    /// The gain with some noise.
    priority: f64,
}

/// Makes the moves that pay, until none does or the work allowed is done, and gives the work. Each sweep makes
/// the better ones, in a slightly random order. `check` can cancel.
pub fn generalise(
    draft: &mut Draft,
    allowed: usize,
    random: &mut Rng,
    check: &impl Fn() -> Result<()>,
) -> Result<usize> {
    let mut work = 0;
    while work < allowed {
        let mut paying = Vec::new();
        for proposal in proposals(draft, &mut work) {
            check()?;
            let gain = draft.gain(&mut edit(draft, &proposal, &mut work));
            if gain > LEAST_GAIN {
                paying.push(Paying { proposal, gain, priority: gain * (1.0 + random.f64()) });
            }
            if work > allowed {
                break;
            }
        }
        paying.sort_by(|a, b| b.priority.total_cmp(&a.priority));
        let Some(best) = paying.first().map(|first| first.gain) else { break };
        for Paying { proposal, gain: promised, .. } in paying.into_iter().filter(|one| one.gain >= best / 2.0) {
            let mut edit = edit(draft, &proposal, &mut work);
            if draft.gain(&mut edit) > promised / 2.0 {
                draft.apply(edit);
            }
        }
    }
    Ok(work)
}

fn proposals(draft: &Draft, work: &mut usize) -> Vec<Move> {
    let mut moves: Vec<_> = draft.nonterminals().map(Move::Unfold).collect();
    propose_from_pairs(draft, &mut moves, work);
    propose_from_rules(draft, &mut moves);
    propose_chunks(draft, &mut moves);
    *work += draft.rules().map(|(rule, _)| 4 * rule.len()).sum::<usize>();
    moves.sort_unstable();
    moves.dedup();
    moves
}

/// Two strings that stand in the same places may be one nonterminal.
fn propose_from_pairs(draft: &Draft, moves: &mut Vec<Move>, work: &mut usize) {
    for [a, b] in commonest(minimal_pairs(draft, work), PAIRS) {
        let nonterminals = [a, b].map(|string| sole_nonterminal(draft, string));
        for (into, other) in nonterminals.into_iter().zip([b, a]).filter(|(into, _)| into.is_some()) {
            moves.extend(folds(into, &[other]));
        }
        if let [Some(a), Some(b)] = nonterminals {
            moves.push(merge(a, b));
        }
        moves.extend(folds(None, &[a, b]));
    }
}

/// Nonterminals may be one if they share a right side, or one rewrites as the other. A right side that may occur
/// elsewhere may be its nonterminal there too.
fn propose_from_rules(draft: &Draft, moves: &mut Vec<Move>) {
    let mut owners = FxHashMap::<_, Vec<_>>::default();
    for (rule, _) in draft.rules() {
        let (left, right) = (rule[0], &rule[1..]);
        let owners = owners.entry(right).or_default();
        moves.extend(owners.iter().rev().take(4).map(|&owner| merge(owner, left)));
        owners.push(left);
        moves.extend(sole_nonterminal(draft, right).map(|only| merge(left, only)));
        if right.iter().all(|&symbol| draft.users_of(symbol).len() > 1) {
            moves.extend(folds(Some(left), &[right]));
        }
    }
}

/// A string that would save more symbols than its own rule takes may be a new nonterminal.
fn propose_chunks(draft: &Draft, moves: &mut Vec<Move>) {
    let mut savings = FxHashMap::default();
    for (rule, _) in draft.rules() {
        for string in (2..=4).flat_map(|length| rule[1..].windows(length)) {
            *savings.entry(string).or_default() += string.len() - 1;
        }
    }
    savings.retain(|string, saved| *saved > string.len() + 1);
    let chunk = |string: &[u32]| Move::Fold { into: None, strings: vec![string.into()], everywhere: true };
    moves.extend(commonest(savings, CHUNKS).map(chunk));
}

fn sole_nonterminal(draft: &Draft, string: &[u32]) -> Option<u32> {
    if let [only] = *string { (only >= draft.words).then_some(only) } else { None }
}

fn merge(a: u32, b: u32) -> Move {
    Move::Merge(a.min(b), a.max(b))
}

fn folds(into: Option<u32>, strings: &[&[u32]]) -> [Move; 2] {
    let strings = || strings.iter().map(|string| Rule::from_slice(string)).collect();
    [true, false].map(|everywhere| Move::Fold { into, strings: strings(), everywhere })
}

fn commonest<T: Ord>(counts: FxHashMap<T, usize>, most: usize) -> impl Iterator<Item = T> {
    let mut ranked: Vec<_> = counts.into_iter().map(|(item, count)| (Reverse(count), item)).collect();
    if ranked.len() > most {
        ranked.select_nth_unstable(most);
    }
    ranked.into_iter().take(most).map(|(_, item)| item)
}

/// The pairs of strings in which two rules of one nonterminal differ, each with the number of symbols that
/// the rules share. Rules are compared with their neighbours when sorted from the front and from the back.
fn minimal_pairs<'a>(draft: &'a Draft, work: &mut usize) -> FxHashMap<[&'a [u32]; 2], usize> {
    let mut pairs = FxHashMap::default();
    for left in draft.nonterminals() {
        let mut rights: Vec<_> = draft.rules_of(left).map(|(rule, _)| &rule[1..]).collect();
        for from_back in [false, true] {
            rights.sort_unstable_by(|a, b| if from_back { a.iter().rev().cmp(b.iter().rev()) } else { a.cmp(b) });
            for (index, a) in rights.iter().enumerate() {
                for b in rights[index + 1..].iter().take(WINDOW) {
                    let (pair, shared) = difference(a, b, from_back);
                    if shared > 0 {
                        *pairs.entry(pair).or_default() += shared;
                    }
                    *work += 4;
                }
            }
        }
    }
    pairs
}

/// What is left of two strings, in order, without the symbols that they share at their ends; and how many those are.
/// Neither may be left empty, so an optional part takes a neighbour with it.
fn difference<'a>(a: &'a [u32], b: &'a [u32], back_first: bool) -> ([&'a [u32]; 2], usize) {
    let most = a.len().min(b.len()) - 1;
    let front = a.iter().zip(b).take(most).take_while(|(x, y)| x == y).count();
    let back = a.iter().rev().zip(b.iter().rev()).take(most).take_while(|(x, y)| x == y).count();
    let (front, back) = if back_first { (front.min(most - back), back) } else { (front, back.min(most - front)) };
    let mut pair = [&a[front..a.len() - back], &b[front..b.len() - back]];
    pair.sort_unstable();
    (pair, front + back)
}
