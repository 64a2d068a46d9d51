//! The trees of a forest, likeliest first.

use super::chart::{Chart, Item, Piece};
use super::forest::{Cells, Edge, Forest, Made, NOTHING};
use super::index::Index;
use crate::base::budget::{Budget, Stop};
use crate::numeric::kbest::{Hypergraph, Ranker};

/// One node of a tree, which lists its nodes in preorder.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Step {
    /// The children of the rule follow.
    Rule(u32),
    /// The next word, as this symbol and with this weight.
    Word(u32, f32),
}

/// What one step takes on its way to being part of a tree.
const STEP_BYTES: usize = 128;

impl Hypergraph for Forest<'_> {
    type Edge = Edge;

    #[inline]
    fn for_each_edge(&self, node: u32, visit: impl FnMut(Edge)) {
        self.edges(node, visit);
    }

    #[inline]
    fn score(&self, edge: Edge) -> f64 {
        match edge.made {
            Made::Word(weight) => f64::from(weight).ln(),
            Made::Rule(rule) => self.index.rules[rule as usize].score,
            Made::Join => 0.0,
        }
    }

    #[inline]
    fn children(&self, edge: Edge) -> [Option<u32>; 2] {
        edge.children.map(|child| (child != NOTHING).then_some(child))
    }
}

pub struct Ranked<'a> {
    forest: Forest<'a>,
    ranker: Ranker<'a, Forest<'a>>,
    /// The score of each cell's best tree.
    best: &'a [f64],
}

impl<'a> Ranked<'a> {
    /// `best` is memory to use.
    pub fn new(forest: Forest<'a>, best: &'a mut Vec<f64>, budget: &Budget) -> Result<Self, Stop> {
        let highest = |cell, best: &[f64]| {
            let mut top = f64::NEG_INFINITY;
            forest.edges(cell, |edge| {
                let score = forest.score(edge) + best[edge.children[0] as usize] + best[edge.children[1] as usize];
                top = if score > top { score } else { top };
            });
            top
        };
        forest.evaluate(best, [f64::NEG_INFINITY, 0.0], highest, f64::eq, budget)?;
        Ok(Self { forest, ranker: Ranker::new(forest, best), best })
    }

    /// The tree of a cell at a rank, counted from 0, if it has that many.
    pub fn nth(&mut self, cell: u32, rank: usize, budget: &Budget) -> Result<Option<Vec<Step>>, Stop> {
        if self.ranker.reach(cell, rank).is_none() {
            return Ok(None);
        }
        let (mut steps, mut pending) = (Vec::new(), vec![(cell, rank)]);
        while let Some((cell, rank)) = pending.pop() {
            // Nested empty rules can make even the smallest tree enormous.
            budget.check_bytes(steps.len() * STEP_BYTES)?;
            let (edge, ranks) = self.ranker.choice(cell, rank);
            pending.extend(edge.children.into_iter().zip(ranks).rev().filter(|&(child, _)| child != NOTHING));
            match edge.made {
                Made::Word(weight) => steps.push(Step::Word(self.forest.item(cell).state, weight)),
                Made::Rule(rule) => steps.push(Step::Rule(rule)),
                Made::Join => {}
            }
        }
        Ok(Some(steps))
    }

    /// The likeliest tree of any of these items.
    pub fn likeliest(&mut self, items: &[Item], budget: &Budget) -> Result<Option<Vec<Step>>, Stop> {
        let cells = items.iter().map(|&item| self.forest.cell(item));
        let top = cells.min_by(|&a, &b| self.best[b as usize].total_cmp(&self.best[a as usize]));
        top.map_or(Ok(None), |cell| self.nth(cell, 0, budget))
    }
}

/// The likeliest tree of each piece of a cover, or `None` for one without items. `cells` and `best` are memory to use.
pub fn likeliest_pieces(
    index: &Index,
    chart: &Chart,
    cover: &[Piece],
    cells: &mut Cells,
    best: &mut Vec<f64>,
    budget: &Budget,
) -> Result<Vec<Option<Vec<Step>>>, Stop> {
    let roots: Vec<_> = cover.iter().flat_map(|piece| &piece.items).copied().collect();
    let mut ranked = Ranked::new(cells.select(index, chart, &roots, budget)?, best, budget)?;
    cover.iter().map(|piece| ranked.likeliest(&piece.items, budget)).collect()
}
