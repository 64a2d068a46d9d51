//! The best trees of a corpus under a draft, from which the next draft is read, whole or partly undone.

use rustc_hash::FxHashMap;

use super::draft::{Draft, Rule};
use crate::base::budget::{Budget, Stop};
use crate::base::error::Result;
use crate::cfg::chart::{Chart, Item, Leaf};
use crate::cfg::forest::Cells;
use crate::cfg::index::Index;
use crate::cfg::ranked::{Ranked, Step};
use crate::cfg::rules::Production;
use crate::syntax::corpus::Distinct;

/// A sentence whose chart needs more stays flat.
const BUDGET: Budget = Budget { deadline: None, bytes: 16 << 20 };

/// About what one symbol of a rule costs, in nats.
const USUAL_SYMBOL_COST: f64 = 2.75;

/// A symbol and its number of children.
type Node = [u32; 2];

/// What becomes of a node when the trees are read.
pub enum Fate {
    Keep,
    Rename(u32),
    /// Its children take its place.
    Dissolve,
}

pub struct Trees {
    words: u32,
    /// Each tree in preorder, and how often it occurs.
    trees: Vec<(Vec<Node>, i64)>,
    pub work: usize,
}

impl Trees {
    /// A sentence outside the language gets a start rule over the fewest phrases that cover it. Each use of a rule
    /// bears a share of the rule's cost, so rules that others can stand in for fall out of use. `check` can cancel.
    pub fn parse(draft: &Draft, corpus: &[Distinct], check: &impl Fn() -> Result<()>) -> Result<Self> {
        let weigh = |(rule, count): &(Rule, i64)| {
            let share = (rule.len() as f64 * USUAL_SYMBOL_COST / *count as f64).min(100.0);
            let probability = *count as f64 / draft.uses(rule[0]) as f64 * (-share).exp();
            Production { left: rule[0], right: rule[1..].to_vec(), probability }
        };
        let productions: Vec<_> = draft.rules().map(weigh).collect();
        let (index, mut scratch) = (Index::new(draft.unused() as usize, &productions), Scratch::default());
        let node = |step: Step| match step {
            Step::Rule(rule) => [productions[rule as usize].left, productions[rule as usize].right.len() as u32],
            Step::Word(word, _) => [word, 0],
        };
        let mut this = Self { words: draft.words, trees: Vec::new(), work: 10 * index.states() };
        for sentence in corpus {
            check()?;
            let flat = |_| sentence.words.iter().map(|&word| vec![Step::Word(word, 1.0)]).collect();
            let pieces = scratch.pieces(&index, draft.words, sentence.words).unwrap_or_else(flat);
            let mut nodes: Vec<_> = pieces.iter().flatten().copied().map(node).collect();
            if pieces.len() > 1 || nodes[0][0] != draft.words {
                nodes.insert(0, [draft.words, pieces.len() as u32]);
            }
            this.work += scratch.chart.size * (2 + sentence.words.len() / 16) + 6 * nodes.len();
            this.trees.push((nodes, sentence.count as i64));
        }
        Ok(this)
    }

    pub fn size(&self) -> usize {
        self.trees.iter().map(|(nodes, _)| nodes.len()).sum()
    }

    /// The draft of the trees' rules. `fate` hears each nonterminal below a root, with its parent and its place
    /// among its siblings.
    pub fn read(&self, mut fate: impl FnMut(u32, u32, u32) -> Fate) -> Draft {
        let (mut counts, mut numbers) = (FxHashMap::<Rule, i64>::default(), FxHashMap::default());
        // Nonterminals are numbered afresh, so that gaps do not pile up.
        let mut number = |symbol: u32| {
            let next = self.words + numbers.len() as u32;
            *numbers.entry(symbol).or_insert(next)
        };
        // Each open node, with the children it has had and whether it has a rule; and those rules so far.
        let (mut open, mut rules) = (Vec::<(Node, u32, bool)>::new(), Vec::<Rule>::new());
        for (nodes, count) in &self.trees {
            for &node @ [symbol, _] in nodes {
                let own = match open.last_mut().map(|(parent, seen, _)| (parent[0], std::mem::replace(seen, *seen + 1)))
                {
                    _ if symbol < self.words => Some(symbol),
                    None => Some(number(symbol)),
                    Some((parent, place)) => match fate(symbol, parent, place) {
                        Fate::Keep => Some(number(symbol)),
                        Fate::Rename(other) => Some(number(other)),
                        Fate::Dissolve => None,
                    },
                };
                rules.last_mut().into_iter().for_each(|rule| rule.extend(own));
                if symbol >= self.words {
                    open.push((node, 0, own.is_some()));
                    rules.extend(own.map(|left| Rule::from_slice(&[left])));
                }
                while let Some((_, _, has_rule)) = open.pop_if(|(node, seen, _)| *seen == node[1]) {
                    if let Some(rule) = rules.pop_if(|_| has_rule).filter(|rule| rule[1..] != rule[..1]) {
                        *counts.entry(rule).or_default() += count;
                    }
                }
            }
        }
        Draft::new(self.words, counts.into_iter().collect())
    }
}

#[derive(Default)]
struct Scratch {
    chart: Chart,
    cells: Cells,
    best: Vec<f64>,
}

impl Scratch {
    /// The best tree of a sentence or, if it has none, of each piece of its cover.
    fn pieces(&mut self, index: &Index, start: u32, words: &[u32]) -> Result<Vec<Vec<Step>>, Stop> {
        let Self { chart, cells, best } = self;
        chart.fill(index, words.len(), &Leaf::of(words.iter().copied()).collect::<Vec<_>>(), &BUDGET)?;
        let whole = [0, words.len() as u32];
        let cover = if chart.derives(start, 0, whole[1]) {
            vec![(0, vec![Item::new(start, whole)])]
        } else {
            chart.cover(index)
        };
        let roots: Vec<_> = cover.iter().flat_map(|(_, items)| items).copied().collect();
        let mut ranked = Ranked::new(cells.select(index, chart, &roots, &BUDGET)?, best, &BUDGET)?;
        cover.iter().map(|(_, items)| ranked.likeliest(items, &BUDGET)?.ok_or(Stop::NoTree)).collect()
    }
}
