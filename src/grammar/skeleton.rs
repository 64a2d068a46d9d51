//! The grammar without its substates: the treebank's rules and counts, indexed for parsing.
//!
//! Every span of a derivation has a symbol below, made by a binary rule or a word, and a symbol above,
//! reached by one *lift*: a unary rule, or none. The phrase labels that the span then carries are its
//! *chain*. The span classifier has a class for each frequent chain, and one for all the others.

use rustc_hash::FxHashMap;

use super::derivation::{Made, Rule, RuleId, Step, derive};
use super::symbol::{Alphabet, Symbol};
use crate::syntax::tree::Tree;

/// The most classes, and the fewest spans that earn a chain its own.
const MAX_CLASSES: usize = 96;
const MIN_CLASS_COUNT: u32 = 3;

/// A way from the symbol below a span to a symbol above it.
#[derive(Clone, Debug)]
pub struct Lift {
    pub rule: Option<RuleId>,
    pub top: Symbol,
    /// The span's labels from the top down, without the wrapper or a tag.
    pub chain: Vec<Symbol>,
    pub class: u32,
    /// The log probability of the rule, given its parent.
    pub log_probability: f32,
}

/// A binary rule, as found from its children.
#[derive(Clone, Copy, Debug)]
pub struct Join {
    pub rule: RuleId,
    pub parent: Symbol,
    pub log_probability: f32,
}

#[derive(Clone, Debug)]
pub struct Skeleton {
    pub alphabet: Alphabet,
    pub rules: Vec<Rule>,
    /// The weighted count of each rule.
    pub counts: Vec<f32>,
    /// The chains that have a class of their own. The class after them takes the rest.
    pub classes: Vec<Vec<Symbol>>,
    // The rest are indexes of the above.
    ids: FxHashMap<Rule, RuleId>,
    joins: FxHashMap<[Symbol; 2], Vec<Join>>,
    lifts: Vec<Vec<Lift>>,
    bottoms: Vec<Vec<Symbol>>,
}

impl Skeleton {
    /// Reads the rules off weighted, cleaned trees, and gives the trees' derivations too.
    pub fn learn(alphabet: Alphabet, trees: &[(&Tree, f32)]) -> (Self, Vec<Vec<Step>>) {
        let (mut ids, mut rules, mut counts) = (FxHashMap::default(), Vec::new(), Vec::<f64>::new());
        let mut derivations = Vec::with_capacity(trees.len());
        for &(tree, weight) in trees {
            let count = |rule| {
                let id = *ids.entry(rule).or_insert_with_key(|rule: &Rule| {
                    rules.push(rule.clone());
                    counts.push(0.0);
                    RuleId(rules.len() as u32 - 1)
                });
                counts[id.index()] += f64::from(weight);
                Some(id)
            };
            derivations.push(derive(tree, &alphabet, count).expect("the alphabet comes from these trees"));
        }
        let counts: Vec<_> = counts.into_iter().map(|count| count as f32).collect();
        let unclassed = Self::new(alphabet, rules, counts, Vec::new());
        let classes = unclassed.commonest_chains(&derivations);
        (Self::new(unclassed.alphabet, unclassed.rules, unclassed.counts, classes), derivations)
    }

    /// The chains that earn a class of their own, the commonest first.
    fn commonest_chains(&self, derivations: &[Vec<Step>]) -> Vec<Vec<Symbol>> {
        let mut uses = FxHashMap::<&[Symbol], u32>::default();
        for (_, lift) in derivations.iter().flat_map(|steps| self.spans(steps)) {
            *uses.entry(&lift.chain).or_default() += 1;
        }
        let mut chains: Vec<_> = uses.into_iter().filter(|&(_, uses)| uses >= MIN_CLASS_COUNT).collect();
        chains.sort_unstable_by_key(|&(chain, uses)| (std::cmp::Reverse(uses), chain));
        chains.iter().take(MAX_CLASSES - 1).map(|(chain, _)| chain.to_vec()).collect()
    }

    pub fn new(alphabet: Alphabet, rules: Vec<Rule>, counts: Vec<f32>, classes: Vec<Vec<Symbol>>) -> Self {
        let mut totals = vec![0.0; alphabet.len()];
        for (rule, count) in rules.iter().zip(&counts) {
            totals[rule.parent.index()] += count;
        }
        // A path runs from the symbol above a span down to the one below it.
        let lift = |rule, path: &[Symbol], log_probability| {
            let unwrapped = path.strip_prefix(&[alphabet.root()]).unwrap_or(path);
            let chain: Vec<_> = unwrapped.iter().copied().filter(|&symbol| !alphabet.is_tag(symbol)).collect();
            let class = classes.iter().position(|known| *known == chain).unwrap_or(classes.len()) as u32;
            Lift { rule, top: path[0], chain, class, log_probability }
        };
        let mut lifts: Vec<_> = alphabet.symbols().map(|symbol| vec![lift(None, &[symbol], 0.0)]).collect();
        let mut joins = FxHashMap::<_, Vec<_>>::default();
        let ids = || (0..).map(RuleId);
        for ((id, rule), count) in ids().zip(&rules).zip(&counts) {
            let log_probability = (count / totals[rule.parent.index()]).ln();
            if let Some(right) = rule.right {
                let join = Join { rule: id, parent: rule.parent, log_probability };
                joins.entry([rule.left, right]).or_default().push(join);
            } else {
                let path = [&[rule.parent], &rule.between[..], &[rule.left]].concat();
                lifts[rule.left.index()].push(lift(Some(id), &path, log_probability));
            }
        }
        let mut bottoms = vec![Vec::new(); classes.len() + 1];
        for symbol in alphabet.symbols().filter(|&symbol| !alphabet.is_tag(symbol)) {
            for lift in &lifts[symbol.index()] {
                bottoms[lift.class as usize].push(symbol);
            }
        }
        bottoms.iter_mut().for_each(Vec::dedup);
        let ids = rules.iter().cloned().zip(ids()).collect();
        Self { alphabet, rules, counts, classes, ids, joins, lifts, bottoms }
    }

    pub fn numbered_rules(&self) -> impl Iterator<Item = (RuleId, &Rule)> {
        (0..).map(RuleId).zip(&self.rules)
    }

    /// The derivation of a cleaned tree, if it has words and the grammar has all its rules.
    pub fn derive(&self, tree: &Tree) -> Option<Vec<Step>> {
        derive(tree, &self.alphabet, |rule| self.ids.get(&rule).copied()).filter(|steps| !steps.is_empty())
    }

    /// The lower step of each span of a derivation, with the span's lift.
    pub fn spans<'a>(&'a self, steps: &'a [Step]) -> impl Iterator<Item = (&'a Step, &'a Lift)> {
        steps.iter().enumerate().filter(|(_, step)| !matches!(step.made, Made::Unary(_))).map(move |(index, step)| {
            let rule = match steps.get(index + 1) {
                Some(&Step { made: Made::Unary(rule), .. }) => Some(rule),
                _ => None,
            };
            (step, self.lifts(step.symbol).iter().find(|lift| lift.rule == rule).expect("every unary rule is a lift"))
        })
    }

    /// The start, end and class of each span of a derivation, in that order.
    pub fn classed_spans(&self, steps: &[Step]) -> Vec<[u32; 3]> {
        let mut spans: Vec<_> = self.spans(steps).map(|(step, lift)| [step.start, step.end, lift.class]).collect();
        spans.sort_unstable();
        spans
    }

    /// The binary rules with these children.
    #[inline]
    pub fn joins(&self, left: Symbol, right: Symbol) -> &[Join] {
        self.joins.get(&[left, right]).map_or(&[], Vec::as_slice)
    }

    /// The lifts from a symbol, the empty one first.
    #[inline]
    pub fn lifts(&self, bottom: Symbol) -> &[Lift] {
        &self.lifts[bottom.index()]
    }

    /// The phrase symbols that can lie below a span of this class.
    pub fn bottoms(&self, class: usize) -> &[Symbol] {
        &self.bottoms[class]
    }

    /// The tags, and the symbols that have a rule.
    pub fn used_symbols(&self) -> impl Iterator<Item = Symbol> {
        let mut used = vec![false; self.alphabet.len()];
        self.rules.iter().for_each(|rule| used[rule.parent.index()] = true);
        self.alphabet.symbols().filter(move |&symbol| self.alphabet.is_tag(symbol) || used[symbol.index()])
    }

    pub fn class_count(&self) -> usize {
        self.classes.len() + 1
    }
}
