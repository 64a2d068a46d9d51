//! Trees as sequences of rules, and back.
//!
//! A → B C D becomes A → @A D and @A → B C. A chain of unary branches over one span, however long,
//! becomes one unary rule that remembers the labels in between. Each tree has exactly one derivation.

use super::symbol::{Alphabet, Symbol};
use crate::syntax::tree::{Event, Tree, TreeBuilder};

/// A binary rule, or a unary one if it has no right child.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Rule {
    pub parent: Symbol,
    pub left: Symbol,
    pub right: Option<Symbol>,
    /// The labels between the parent and child of a unary rule, from the top down.
    pub between: Vec<Symbol>,
}

impl Rule {
    /// How many substates its parent and children have. A missing child has one.
    pub fn sizes(&self, states: impl Fn(Symbol) -> usize) -> [usize; 3] {
        [states(self.parent), states(self.left), self.right.map_or(1, &states)]
    }
}

/// A rule's place in its grammar's list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RuleId(pub u32);

impl RuleId {
    #[inline(always)]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// How a step is made from earlier ones. The last child is always the step just before.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Made {
    Word,
    Unary(RuleId),
    Binary { rule: RuleId, left: u32 },
}

/// One node of a derivation, which lists its nodes in postorder.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step {
    pub symbol: Symbol,
    pub start: u32,
    pub end: u32,
    pub made: Made,
}

impl Step {
    /// The places of its children, where its own is `index`.
    pub fn children(&self, index: usize) -> impl Iterator<Item = usize> + use<> {
        let children = match self.made {
            Made::Word => [None, None],
            Made::Unary(_) => [Some(index - 1), None],
            Made::Binary { left, .. } => [Some(left as usize), Some(index - 1)],
        };
        children.into_iter().flatten()
    }
}

/// The tag of each word of a derivation.
pub fn tags(steps: &[Step]) -> impl Iterator<Item = Symbol> {
    steps.iter().filter(|step| step.made == Made::Word).map(|step| step.symbol)
}

/// An open phrase during [`derive`].
struct Frame {
    symbol: Symbol,
    children: usize,
    seen: usize,
    /// The step that covers the children seen so far.
    left: usize,
}

/// The derivation of a cleaned tree, or `None` if a name or rule has no id.
pub fn derive(tree: &Tree, alphabet: &Alphabet, mut id_of: impl FnMut(Rule) -> Option<RuleId>) -> Option<Vec<Step>> {
    let mut steps = Vec::<Step>::with_capacity(tree.len() * 5 / 2);
    // `chain` holds the labels stacked on the last step so far, from the bottom up.
    let (mut open, mut chain) = (Vec::<Frame>::new(), Vec::new());
    for event in tree.events() {
        match event {
            Event::Open(node) => {
                let symbol = alphabet.phrase(node.label())?;
                open.push(Frame { symbol, children: node.children().count(), seen: 0, left: 0 });
                continue;
            }
            Event::Leaf(tag, _) => {
                let start = steps.last().map_or(0, |step| step.end);
                steps.push(Step { symbol: alphabet.tag(tag)?, start, end: start + 1, made: Made::Word });
            }
            Event::Close => chain.extend(open.pop().filter(|frame| frame.children == 1).map(|frame| frame.symbol)),
        }
        if open.last().is_some_and(|frame| frame.children == 1) {
            continue;
        }
        if let Some(parent) = chain.pop() {
            let below = *steps.last()?;
            let between = chain.drain(..).rev().collect();
            let rule = id_of(Rule { parent, left: below.symbol, right: None, between })?;
            steps.push(Step { symbol: parent, made: Made::Unary(rule), ..below });
        }
        if let Some(frame) = open.last_mut() {
            frame.seen += 1;
            if frame.seen > 1 {
                let (left, right) = (steps[frame.left], *steps.last()?);
                let parent = if frame.seen == frame.children { frame.symbol } else { frame.symbol.partial() };
                let rule = id_of(Rule { parent, left: left.symbol, right: Some(right.symbol), between: Vec::new() })?;
                let made = Made::Binary { rule, left: frame.left as u32 };
                steps.push(Step { symbol: parent, start: left.start, end: right.end, made });
            }
            frame.left = steps.len() - 1;
        }
    }
    Some(steps)
}

/// The tree of a derivation. `leaf` gives the tag and word to write for a tag at a position.
pub fn to_tree<'a>(
    steps: &[Step],
    alphabet: &Alphabet,
    rules: &[Rule],
    leaf: impl Fn(Symbol, usize) -> (&'a str, &'a str),
) -> Tree {
    let mut builder = TreeBuilder::default();
    // Each step to visit, with the depth at which it hangs.
    let mut pending = vec![(steps.len() - 1, 0)];
    while let Some((index, depth)) = pending.pop() {
        let Step { symbol, start, made, .. } = steps[index];
        builder.close_to(depth);
        if made != Made::Word && !alphabet.is_partial(symbol) {
            builder.open(alphabet.name(symbol));
        }
        match made {
            Made::Word => {
                let (tag, word) = leaf(symbol, start as usize);
                builder.leaf(tag, word);
            }
            Made::Unary(rule) => {
                rules[rule.index()].between.iter().for_each(|&label| builder.open(alphabet.name(label)));
                pending.push((index - 1, builder.depth()));
            }
            Made::Binary { left, .. } => {
                pending.extend([(index - 1, builder.depth()), (left as usize, builder.depth())])
            }
        }
    }
    builder.finish()
}
