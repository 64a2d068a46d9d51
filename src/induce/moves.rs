//! The moves that generalise a draft. Each keeps all the sentences derivable, and carries the counts of their trees
//! along, so it is judged without parsing.

use std::slice::from_ref;

use super::draft::{Draft, Edit, Rule};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Move {
    /// Calls the second nonterminal by the name of the first.
    Merge(u32, u32),
    /// Makes strings rules of a nonterminal, or of a new one, and puts that in their place: everywhere, or
    /// only where it makes two rules the same.
    Fold { into: Option<u32>, strings: Vec<Rule>, everywhere: bool },
    /// Replaces a nonterminal by its rules, where it has only one, or is only used alone by one other.
    Unfold(u32),
}

/// What a move does to the draft as it is now; nothing, if it no longer applies. It adds to `work`.
pub fn edit(draft: &Draft, proposal: &Move, work: &mut usize) -> Edit {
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
    // A rule that rewrites a symbol as itself says nothing.
    edit.retain(|(rule, _)| rule.len() != 2 || rule[0] != rule[1]);
    *work += 4 + edit.iter().map(|(rule, _)| 1 + rule.len() / 2).sum::<usize>();
    edit
}

fn rewritten<'a>(rules: impl Iterator<Item = &'a (Rule, i64)>, rewrite: impl Fn(&Rule) -> Rule) -> Edit {
    rules.flat_map(|(rule, count)| [(rule.clone(), -count), (rewrite(rule), *count)]).collect()
}

fn unfold(draft: &Draft, symbol: u32) -> Edit {
    let (mut edit, (gone, count)) = if let Some(only @ (definition, _)) = sole(draft.rules_of(symbol)) {
        let expand = |rule: &Rule| {
            let parts = rule.iter().map(|part| if *part == symbol { &definition[1..] } else { from_ref(part) });
            parts.flatten().copied().collect()
        };
        (rewritten(draft.users_of(symbol), expand), only)
    } else if let Some(only @ (user, _)) = sole(draft.users_of(symbol))
        && user.len() == 2
    {
        (rewritten(draft.rules_of(symbol), |rule| rule_of(user[0], &rule[1..])), only)
    } else {
        return Edit::new();
    };
    edit.push((gone.clone(), -count));
    edit
}

fn sole<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}

fn rule_of(left: u32, right: &[u32]) -> Rule {
    [left].iter().chain(right).copied().collect()
}

/// Each rule that may hold one of the strings, once.
fn holders<'a>(draft: &'a Draft, strings: &[Rule]) -> Vec<&'a (Rule, i64)> {
    let of_rarest = |string: &Rule| string.iter().map(|&symbol| draft.users_of(symbol)).min_by_key(|users| users.len());
    let mut rules: Vec<_> = strings.iter().filter_map(of_rarest).flatten().collect();
    if strings.len() > 1 {
        rules.sort_unstable_by_key(|&rule| std::ptr::from_ref(rule));
        rules.dedup_by_key(|rule| std::ptr::from_ref(*rule));
    }
    rules
}

/// There are one or two `strings`.
fn fold(draft: &Draft, into: u32, strings: &[Rule], everywhere: bool, work: &mut usize) -> Edit {
    // Of two strings the longer is tried first.
    let first = usize::from(strings.get(1).is_some_and(|second| second.len() > strings[0].len()));
    let order = &[first, 1 - first][..strings.len()];
    let (mut edit, mut folded, mut probe) = (Edit::new(), [0; 2], Rule::new());
    for (rule, count) in holders(draft, strings) {
        let old = &rule[..];
        if old[0] == into && strings.iter().any(|string| old[1..] == string[..]) {
            continue;
        }
        let (mut new, mut copied) = (Rule::new(), 0);
        for at in 1..old.len() {
            let mut fits = |which: usize| {
                let (string, other) = (&strings[which][..], strings.get(1 - which).map(|other| &other[..]));
                // Whether the draft has this rule with `middle` in the string's place.
                let mut collides = |middle: &[u32]| {
                    probe.clear();
                    for part in [&old[..at], middle, &old[at + string.len()..]] {
                        probe.extend_from_slice(part);
                    }
                    *work += 1;
                    draft.count(&probe) > 0
                };
                old[at] == string[0]
                    && old[at..].starts_with(string)
                    && (everywhere || collides(&[into]) || other.is_some_and(collides))
            };
            if at >= copied
                && let Some(&which) = order.iter().find(|&&which| fits(which))
            {
                new.extend_from_slice(&old[copied..at]);
                new.push(into);
                copied = at + strings[which].len();
                folded[which] += count;
            }
        }
        if copied > 0 {
            new.extend_from_slice(&old[copied..]);
            edit.extend([(rule.clone(), -count), (new, *count)]);
        }
        *work += 1 + old.len() / 8;
    }
    edit.extend(strings.iter().zip(folded).map(|(string, count)| (rule_of(into, string), count)));
    edit
}
