//! Greedy generalising of a draft. Every move keeps all the sentences derivable, and carries the counts of their
//! trees along, so it is judged without parsing.

use std::cmp::Reverse;

use fastrand::Rng;
use rustc_hash::FxHashMap;

use super::draft::{Draft, Edit, Rule};
use crate::base::error::Result;

const LEAST_GAIN: f64 = 1e-6;
/// How many minimal pairs and common strings one sweep tries, and how many neighbours a rule is compared with.
const PAIRS: usize = 20;
const CHUNKS: usize = 10;
const WINDOW: usize = 6;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Move {
    /// Calls the second nonterminal by the name of the first.
    Merge(u32, u32),
    /// Makes strings rules of a nonterminal, or of a new one, and puts that in their place: everywhere, or
    /// only where it makes two rules the same.
    Fold { into: Option<u32>, strings: Vec<Rule>, everywhere: bool },
    /// Replaces a nonterminal by its rules, where it has only one, or is only used alone by one other.
    Unfold(u32),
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
                paying.push((gain * (1.0 + random.f64()), gain, proposal));
            }
            if work > allowed {
                break;
            }
        }
        paying.sort_by(|a, b| b.0.total_cmp(&a.0));
        let Some(&(_, best, _)) = paying.first() else { break };
        for (_, promised, proposal) in paying.into_iter().filter(|&(_, promised, _)| promised >= best / 2.0) {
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
    let is_nonterminal = |string: &Rule| string.len() == 1 && string[0] >= draft.words;
    let mut fold = |into, strings: &[Rule]| {
        moves.extend([true, false].map(|everywhere| Move::Fold { into, strings: strings.into(), everywhere }))
    };
    let mut merges = Vec::new();
    for [a, b] in commonest(minimal_pairs(draft, work), PAIRS).map(|pair| pair.map(Rule::from_slice)) {
        for (one, other) in [(&a, &b), (&b, &a)].into_iter().filter(|(one, _)| is_nonterminal(one)) {
            fold(Some(one[0]), std::slice::from_ref(other));
        }
        merges.extend((is_nonterminal(&a) && is_nonterminal(&b)).then(|| [a[0], b[0]]));
        fold(None, &[a, b]);
    }
    let (mut owners, mut strings) = (FxHashMap::<_, Vec<_>>::default(), FxHashMap::default());
    for (rule, _) in draft.rules() {
        let right = &rule[1..];
        let owners = owners.entry(right).or_default();
        merges.extend(owners.iter().rev().take(4).map(|&owner| [owner, rule[0]]));
        owners.push(rule[0]);
        if let [only] = *right
            && only >= draft.words
        {
            merges.push([rule[0], only]);
        }
        if right.iter().all(|&symbol| draft.users_of(symbol).len() > 1) {
            fold(Some(rule[0]), &[right.into()]);
        }
        for string in (2..=4).flat_map(|length| right.windows(length)) {
            *strings.entry(string).or_default() += string.len() - 1;
        }
        *work += 4 * rule.len();
    }
    strings.retain(|string, saved| *saved > string.len() + 1);
    let chunk = |string: &[u32]| Move::Fold { into: None, strings: vec![string.into()], everywhere: true };
    moves.extend(commonest(strings, CHUNKS).map(chunk));
    moves.extend(merges.into_iter().map(|[a, b]| Move::Merge(a.min(b), a.max(b))));
    moves.sort_unstable();
    moves.dedup();
    moves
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
                    // Neither string may be empty, so an optional part takes a neighbour with it.
                    let most = a.len().min(b.len()) - 1;
                    let mut front = a.iter().zip(*b).take(most).take_while(|(x, y)| x == y).count();
                    let mut back = a.iter().rev().zip(b.iter().rev()).take(most).take_while(|(x, y)| x == y).count();
                    if from_back {
                        front = front.min(most - back)
                    } else {
                        back = back.min(most - front)
                    }
                    let mut pair = [&a[front..a.len() - back], &b[front..b.len() - back]];
                    pair.sort_unstable();
                    if front + back > 0 {
                        *pairs.entry(pair).or_default() += front + back;
                    }
                    *work += 4;
                }
            }
        }
    }
    pairs
}

/// What a move does to the draft as it is now; nothing, if it no longer applies.
fn edit(draft: &Draft, proposal: &Move, work: &mut usize) -> Edit {
    let is_gone = |&symbol: &u32| symbol >= draft.words && draft.uses(symbol) == 0;
    let mut edit = match *proposal {
        Move::Merge(kept, other) if kept != other && ![kept, other].iter().any(is_gone) => {
            let rules = draft.rules_of(other).chain(draft.users_of(other).filter(|(rule, _)| rule[0] != other));
            rewritten(rules, |rule| rule.iter().map(|&symbol| if symbol == other { kept } else { symbol }).collect())
        }
        Move::Unfold(symbol) if symbol != draft.words => unfold(draft, symbol),
        Move::Fold { into, ref strings, everywhere } if !into.iter().any(is_gone) => {
            fold(draft, into.unwrap_or(draft.unused()), strings, everywhere, work)
        }
        _ => Edit::new(),
    };
    edit.retain(|(rule, _)| rule.len() != 2 || rule[0] != rule[1]);
    *work += 4 + edit.iter().map(|(rule, _)| 1 + rule.len() / 2).sum::<usize>();
    edit
}

fn rewritten<'a>(rules: impl Iterator<Item = &'a (Rule, i64)>, rewrite: impl Fn(&Rule) -> Rule) -> Edit {
    rules.flat_map(|(rule, count)| [(rule.clone(), -count), (rewrite(rule), *count)]).collect()
}

fn unfold(draft: &Draft, symbol: u32) -> Edit {
    let (mut own, mut users) = (draft.rules_of(symbol), draft.users_of(symbol));
    let (mut edit, gone) = match ([own.next(), own.next()], [users.next(), users.next()]) {
        ([Some(only), None], _) => {
            let expand = |rule: &Rule| {
                rule.iter()
                    .flat_map(|part| if *part == symbol { &only.0[1..] } else { std::slice::from_ref(part) })
                    .copied()
                    .collect()
            };
            (rewritten(draft.users_of(symbol), expand), only)
        }
        (_, [Some(user), None]) if user.0.len() == 2 => {
            (rewritten(draft.rules_of(symbol), |rule| [user.0[0]].iter().chain(&rule[1..]).copied().collect()), user)
        }
        _ => return Edit::new(),
    };
    edit.push((gone.0.clone(), -gone.1));
    edit
}

fn fold(draft: &Draft, into: u32, strings: &[Rule], everywhere: bool, work: &mut usize) -> Edit {
    let users = |string: &Rule| string.iter().map(|&symbol| draft.users_of(symbol)).min_by_key(ExactSizeIterator::len);
    let mut rules: Vec<_> = strings.iter().filter_map(users).flatten().collect();
    if strings.len() > 1 {
        rules.sort_unstable_by_key(|&rule| std::ptr::from_ref(rule));
        rules.dedup_by_key(|rule| std::ptr::from_ref(*rule));
    }
    // Of two strings the longer is tried first.
    let first = usize::from(strings.get(1).is_some_and(|second| second.len() > strings[0].len()));
    let (mut edit, mut folded, mut probe) = (Edit::new(), [0; 2], Rule::new());
    for (rule, count) in
        rules.into_iter().filter(|(rule, _)| rule[0] != into || strings.iter().all(|string| rule[1..] != string[..]))
    {
        let (old, mut new, mut copied) = (&rule[..], Rule::new(), 0);
        for at in 1..old.len() {
            let mut fits = |which: usize| {
                let (string, other) = (&strings[which][..], strings.get(1 - which).map(|other| &other[..]));
                let mut collides = |middle: &[u32]| {
                    probe.clear();
                    [&old[..at], middle, &old[at + string.len()..]]
                        .into_iter()
                        .for_each(|part| probe.extend_from_slice(part));
                    *work += 1;
                    draft.count(&probe) > 0
                };
                old[at] == string[0]
                    && old[at..].starts_with(string)
                    && (everywhere || collides(&[into]) || other.is_some_and(collides))
            };
            if at >= copied
                && let Some(which) = [first, 1 - first].into_iter().take(strings.len()).find(|&which| fits(which))
            {
                new.extend_from_slice(&old[copied..at]);
                new.push(into);
                (copied, folded[which]) = (at + strings[which].len(), folded[which] + count);
            }
        }
        if copied > 0 {
            new.extend_from_slice(&old[copied..]);
            edit.extend([(rule.clone(), -count), (new, *count)]);
        }
        *work += 1 + old.len() / 8;
    }
    edit.extend(
        strings.iter().zip(folded).map(|(string, count)| ([into].iter().chain(string).copied().collect(), count)),
    );
    edit
}
