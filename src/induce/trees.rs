//! The best trees of a corpus under a draft, from which the next draft is read, whole or partly undone.

use rustc_hash::FxHashMap;

use super::draft::{Draft, Rule};
use crate::base::budget::{Budget, Stop};
use crate::base::error::Result;
use crate::cfg::chart::{Chart, Item, Piece};
use crate::cfg::forest::Cells;
use crate::cfg::index::Index;
use crate::cfg::ranked::{Step, likeliest_pieces};
use crate::cfg::rules::Production;
use crate::syntax::corpus::Distinct;

/// A sentence whose chart needs more stays flat.
const BUDGET: Budget = Budget { deadline: None, bytes: 16 << 20 };

/// About what one symbol of a rule costs, in nats.
const USUAL_SYMBOL_COST: f64 = 2.75;

#[derive(Clone, Copy)]
struct Node {
    symbol: u32,
    children: u32,
}

/// A nonterminal below a root, with its parent's symbol and its place among its siblings.
#[derive(Clone, Copy)]
pub struct Site {
    pub symbol: u32,
    pub parent: u32,
    pub place: u32,
}

/// A node some of whose children are still to be read.
struct Open {
    node: Node,
    seen: u32,
    /// False if it is dissolved.
    has_rule: bool,
}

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
    /// What parsing them took, in the units of the search.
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
            Step::Rule(rule) => {
                let Production { left, right, .. } = &productions[rule as usize];
                Node { symbol: *left, children: right.len() as u32 }
            }
            Step::Word(symbol, _) => Node { symbol, children: 0 },
        };
        let mut this = Self { words: draft.words, trees: Vec::new(), work: 10 * index.states() };
        for sentence in corpus {
            check()?;
            let flat = |_| sentence.words.iter().map(|&word| vec![Step::Word(word, 1.0)]).collect();
            let pieces = scratch.pieces(&index, draft.words, sentence.words).unwrap_or_else(flat);
            let mut nodes: Vec<_> = pieces.iter().flatten().copied().map(node).collect();
            if pieces.len() > 1 || nodes[0].symbol != draft.words {
                nodes.insert(0, Node { symbol: draft.words, children: pieces.len() as u32 });
            }
            this.work += scratch.chart.size * (2 + sentence.words.len() / 16) + 6 * nodes.len();
            this.trees.push((nodes, sentence.count as i64));
        }
        Ok(this)
    }

    pub fn size(&self) -> usize {
        self.trees.iter().map(|(nodes, _)| nodes.len()).sum()
    }

    /// The draft of the trees' rules, after each nonterminal below a root has met its `fate`.
    pub fn read(&self, mut fate: impl FnMut(Site) -> Fate) -> Draft {
        let (mut counts, mut numbers) = (FxHashMap::<Rule, i64>::default(), FxHashMap::default());
        // Nonterminals are numbered afresh, so that gaps do not pile up.
        let mut number = |symbol: u32| {
            let next = self.words + numbers.len() as u32;
            *numbers.entry(symbol).or_insert(next)
        };
        // The rules are those of the open nodes that have one, as far as they have been read.
        let (mut open, mut rules) = (Vec::<Open>::new(), Vec::<Rule>::new());
        for (nodes, count) in &self.trees {
            for &node @ Node { symbol, .. } in nodes {
                let site = open.last_mut().map(|parent| {
                    parent.seen += 1;
                    Site { symbol, parent: parent.node.symbol, place: parent.seen - 1 }
                });
                if symbol < self.words {
                    rules.last_mut().expect("a root has a rule").push(symbol);
                } else {
                    let left = match site.map_or(Fate::Keep, &mut fate) {
                        Fate::Keep => Some(number(symbol)),
                        Fate::Rename(other) => Some(number(other)),
                        Fate::Dissolve => None,
                    };
                    if let Some(above) = rules.last_mut() {
                        above.extend(left);
                    }
                    rules.extend(left.map(|left| Rule::from_slice(&[left])));
                    open.push(Open { node, seen: 0, has_rule: left.is_some() });
                }
                while let Some(Open { has_rule, .. }) = open.pop_if(|open| open.seen == open.node.children) {
                    // A rule that rewrites a symbol as itself says nothing.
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
        let cover = if chart.recognise(index, start, words, &BUDGET)? {
            vec![Piece { start: 0, items: vec![Item::new(start, [0, words.len() as u32])] }]
        } else {
            chart.cover(index)
        };
        let trees = likeliest_pieces(index, chart, &cover, cells, best, &BUDGET)?;
        trees.into_iter().map(|tree| tree.ok_or(Stop::NoTree)).collect()
    }
}
