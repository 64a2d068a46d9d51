//! A grammar with a count for each rule, and the cost in nats of describing it and the corpus: its negative
//! log posterior.
//!
//! The right sides are written out as M symbols and end marks, in which each kind occurs mᵢ times. That costs
//! ln M! − Σ ln mᵢ!, so naming a class costs nothing by itself, and a chunk pays only if it is commoner than chance.
//! A nonterminal with k rules, used n₁ … nₖ times and N in all, then costs ln C(N − 1, k − 1) + ln N! − Σ ln nᵢ!
//! to say the counts and their order. That integrates over its probabilities, so none has to be fitted.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// The left side, and then the right.
pub type Rule = SmallVec<[u32; 8]>;
/// Counts to add to rules, or to take from them. A rule whose count reaches zero goes.
pub type Edit = Vec<(Rule, i64)>;

/// Fixed costs beside those above, for each symbol of a rule and for each nonterminal.
const SYMBOL_COST: f64 = 0.25;
const NONTERMINAL_COST: f64 = 2.0;
/// The mark that ends a rule.
const END: u32 = u32::MAX;

fn ln_factorial(n: i64) -> f64 {
    static SMALL: LazyLock<[f64; 4096]> = LazyLock::new(|| {
        let mut sum = 0.0;
        std::array::from_fn(|n| {
            sum += (n.max(1) as f64).ln();
            sum
        })
    });
    let stirling = |x: f64| x * x.ln() - x + (std::f64::consts::TAU * x).ln() / 2.0 + 1.0 / (12.0 * x);
    SMALL.get(n as usize).copied().unwrap_or_else(|| stirling(n as f64))
}

/// Sorts an edit, and adds up the changes to each rule.
fn consolidate(edit: &mut Edit) {
    edit.sort_unstable_by(|a, b| a.0.cmp(&b.0));
    edit.dedup_by(|(rule, change), (earlier, sum)| {
        let is_same = rule == earlier;
        if is_same {
            *sum += *change;
        }
        is_same
    });
}

/// 1 if a change to its count makes a rule appear, −1 if it makes it go, and otherwise 0.
fn appearance(count: i64, change: i64) -> i64 {
    i64::from(count + change > 0) - i64::from(count > 0)
}

/// How often a symbol is rewritten, its number of rules, and how often it stands on a right side.
#[derive(Clone, Copy, Default)]
struct Totals {
    uses: i64,
    rules: i64,
    mentions: i64,
}

impl Totals {
    fn cost(self) -> f64 {
        let Self { uses, rules, .. } = self;
        if rules == 0 {
            return 0.0;
        }
        ln_factorial(uses - 1) - ln_factorial(rules - 1) - ln_factorial(uses - rules)
            + ln_factorial(uses)
            + NONTERMINAL_COST
    }
}

/// Symbols below `words` are terminals, and `words` itself is the start symbol.
#[derive(Clone)]
pub struct Draft {
    pub words: u32,
    pub cost: f64,
    /// Every rule that there has been, with its count now.
    rules: Vec<(Rule, i64)>,
    places: FxHashMap<Rule, u32>,
    /// For each symbol, the places of the rules that have it on the left, and of those that have it on the right.
    own: Vec<Vec<u32>>,
    users: Vec<Vec<u32>>,
    totals: Vec<Totals>,
    /// The number of rules, and M.
    live: i64,
    length: i64,
}

impl Draft {
    pub fn new(words: u32, rules: Edit) -> Self {
        let mut draft = Self {
            words,
            cost: 0.0,
            rules: Vec::new(),
            places: FxHashMap::default(),
            own: Vec::new(),
            users: Vec::new(),
            totals: Vec::new(),
            live: 0,
            length: 0,
        };
        draft.make_room(words);
        draft.apply(rules);
        draft
    }

    /// The rules, with their counts.
    pub fn rules(&self) -> impl Iterator<Item = &(Rule, i64)> + Clone {
        self.rules.iter().filter(|(_, count)| *count > 0)
    }

    pub fn rules_of(&self, left: u32) -> impl Iterator<Item = &(Rule, i64)> + Clone {
        self.own[left as usize].iter().map(|&place| &self.rules[place as usize])
    }

    /// The rules with a symbol on their right side.
    pub fn users_of(&self, symbol: u32) -> impl ExactSizeIterator<Item = &(Rule, i64)> + Clone {
        self.users[symbol as usize].iter().map(|&place| &self.rules[place as usize])
    }

    pub fn count(&self, rule: &Rule) -> i64 {
        self.places.get(rule).map_or(0, |&place| self.rules[place as usize].1)
    }

    /// How often a nonterminal is rewritten.
    pub fn uses(&self, symbol: u32) -> i64 {
        self.totals[symbol as usize].uses
    }

    pub fn nonterminals(&self) -> impl Iterator<Item = u32> {
        (self.words..self.unused()).filter(|&symbol| self.uses(symbol) > 0)
    }

    /// A symbol above all that there have been.
    pub fn unused(&self) -> u32 {
        self.totals.len() as u32
    }

    /// By how much an edit would lower the cost. It is left sorted, with each rule once.
    pub fn gain(&self, edit: &mut Edit) -> f64 {
        consolidate(edit);
        let (mut gain, mut mentions) = (0.0, SmallVec::<[(u32, i64); 64]>::new());
        for changes in edit.chunk_by(|a, b| a.0[0] == b.0[0]) {
            let before = self.totals(changes[0].0[0]);
            let mut after = before;
            for (rule, change) in changes {
                let count = self.count(rule);
                let more = appearance(count, *change);
                after.uses += change;
                after.rules += more;
                gain += ln_factorial(count + change) - ln_factorial(count);
                if more != 0 {
                    mentions.extend([END].iter().chain(&rule[1..]).map(|&symbol| (symbol, more)));
                }
            }
            gain += before.cost() - after.cost();
        }
        mentions.sort_unstable_by_key(|mention| mention.0);
        let mut longer = 0;
        for same in mentions.chunk_by(|a, b| a.0 == b.0) {
            let before = if same[0].0 == END { self.live } else { self.totals(same[0].0).mentions };
            let more: i64 = same.iter().map(|mention| mention.1).sum();
            gain = gain + ln_factorial(before + more) - ln_factorial(before);
            longer += more;
        }
        gain + ln_factorial(self.length) - ln_factorial(self.length + longer) - SYMBOL_COST * longer as f64
    }

    pub fn apply(&mut self, mut edit: Edit) {
        self.cost -= self.gain(&mut edit);
        for (rule, change) in edit.into_iter().filter(|(_, change)| *change != 0) {
            self.make_room(rule.iter().copied().max().unwrap_or(0));
            let place = *self.places.entry(rule).or_insert_with_key(|rule| {
                self.rules.push((rule.clone(), 0));
                self.rules.len() as u32 - 1
            });
            let (rule, count) = &mut self.rules[place as usize];
            let more = appearance(*count, change);
            *count += change;
            self.totals[rule[0] as usize].uses += change;
            self.totals[rule[0] as usize].rules += more;
            self.live += more;
            self.length += more * rule.len() as i64;
            rule[1..].iter().for_each(|&symbol| self.totals[symbol as usize].mentions += more);
            for (at, &symbol) in rule.iter().enumerate() {
                let lists = if at == 0 { &mut self.own } else { &mut self.users };
                let list = &mut lists[symbol as usize];
                match (more, list.binary_search(&place)) {
                    (1, Err(index)) => list.insert(index, place),
                    (-1, Ok(index)) => _ = list.remove(index),
                    _ => {}
                }
            }
        }
    }

    fn totals(&self, symbol: u32) -> Totals {
        self.totals.get(symbol as usize).copied().unwrap_or_default()
    }

    fn make_room(&mut self, symbol: u32) {
        let length = self.totals.len().max(symbol as usize + 1);
        self.own.resize(length, Vec::new());
        self.users.resize(length, Vec::new());
        self.totals.resize(length, Totals::default());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The formula itself.
    fn cost(rules: &[(Rule, i64)]) -> f64 {
        let factorial = |n: usize| (1..=n).map(|factor| (factor as f64).ln()).sum::<f64>();
        let written: Vec<_> = rules.iter().flat_map(|(rule, _)| rule[1..].iter().copied().chain([END])).collect();
        let kinds = (0..6).chain([END]).map(|kind| factorial(written.iter().filter(|&&symbol| symbol == kind).count()));
        let corpus = (3..6).map(|left| {
            let counts: Vec<_> =
                rules.iter().filter(|(rule, _)| rule[0] == left).map(|(_, count)| *count as usize).collect();
            let (k, n) = (counts.len(), counts.iter().sum::<usize>());
            if k == 0 {
                return 0.0;
            }
            NONTERMINAL_COST + factorial(n - 1) - factorial(k - 1) - factorial(n - k) + factorial(n)
                - counts.into_iter().map(factorial).sum::<f64>()
        });
        factorial(written.len()) - kinds.sum::<f64>() + SYMBOL_COST * written.len() as f64 + corpus.sum::<f64>()
    }

    #[test]
    fn edits_add_up_to_the_cost_computed_afresh() {
        let (mut random, mut draft) = (fastrand::Rng::with_seed(1), Draft::new(3, Edit::new()));
        for _ in 0..200 {
            let mut edit: Edit =
                draft.rules().filter(|_| random.u8(..4) == 0).map(|(rule, count)| (rule.clone(), -count)).collect();
            for _ in 0..3 {
                let right: Vec<_> = (0..random.usize(1..4)).map(|_| random.u32(..6)).collect();
                edit.push(([random.u32(3..6)].into_iter().chain(right).collect(), random.i64(1..2000)));
            }
            draft.apply(edit);
            assert!((draft.cost - cost(&draft.rules().cloned().collect::<Vec<_>>())).abs() < 1e-5);
        }
    }
}
