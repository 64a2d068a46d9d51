//! The second pass: applies the plain grammar's rules over the chosen spans, and keeps the edges whose
//! best derivation is near the best of all.

use std::ops::Range;

use super::beams::Beams;
use super::forest::{Edge, Forest, Kind, NO_NODE, Node};
use super::request::Request;
use super::spans::SpanChart;
use crate::base::budget::{Budget, Stop};
use crate::classify::committee::Committee;
use crate::grammar::symbol::Symbol;
use crate::grammar::trained::Trained;

/// Marks, in [`Builder::slots`], a symbol that may be made but has no node yet.
const WANTED: u32 = u32::MAX - 1;

/// The weights of the plain grammar and of the classifier in the scores that prune.
const PRUNING_GRAMMAR: f32 = 0.7;
const PRUNING_CLASSIFIER: f32 = 0.8;
/// The exponent on the lexicon's count of a word with a tag, as a second opinion beside the tagger's.
const LEXICON_WEIGHT: f32 = 0.3;

/// The most edges before and after pruning. A short sentence may use those of some more words.
const DRAFT_EDGES_PER_WORD: usize = 2000;
const EDGES_PER_WORD: usize = 250;
const SPARE_WORDS: usize = 400;

/// What a forest is built from. The committee holds the classes of `spans`, which come narrowest first.
pub struct Evidence<'a> {
    pub grammar: &'a Trained,
    pub request: &'a Request<'a>,
    pub committee: &'a Committee,
    pub chart: &'a SpanChart,
    pub spans: &'a [[u32; 2]],
    pub span_weight: f32,
    pub beams: Beams,
}

/// The span whose nodes are being made.
struct Site<'a> {
    span: [u32; 2],
    /// The score of each class, and the least that is within the beam.
    classes: &'a [f32],
    floor: f32,
}

impl Evidence<'_> {
    fn site(&self, index: usize) -> Site<'_> {
        let span = self.spans[index];
        let classes = &self.committee.classes(index)[..self.grammar.skeleton.class_count()];
        // An unlikely span has used up part of the beam already.
        let beam = (self.beams.classes + self.chart.margin(span[0] as usize, span[1] as usize)).max(0.0);
        let floor = match self.request.demands_on(span) {
            Some(_) => f32::MIN,
            None => classes.iter().copied().fold(f32::MIN, f32::max) - beam,
        };
        Site { span, classes, floor }
    }
}

/// A node before pruning, with its Viterbi scores.
struct Draft {
    symbol: Symbol,
    span: [u32; 2],
    inside: f32,
    outside: f32,
}

#[derive(Default)]
pub struct Builder {
    nodes: Vec<Draft>,
    /// Edges with their scores under the plain grammar and the classifier. Children's come first.
    edges: Vec<(Edge, f32)>,
    /// For each start and end, its place in `tops`; 0, which has no nodes, for a span that was not chosen.
    cells: Vec<u32>,
    /// The nodes above each span.
    tops: Vec<Range<u32>>,
    /// For each symbol, its node in the layer being built.
    slots: Vec<u32>,
    touched: Vec<Symbol>,
    tags: Vec<(Symbol, f32)>,
    renumbered: Vec<u32>,
}

/// An edge whose parent [`Builder::add`] is yet to find.
#[inline]
fn unattached(kind: Kind, children: [u32; 2], weight: f32) -> Edge {
    Edge { kind, parent: NO_NODE, children, weight }
}

impl Builder {
    pub fn build(&mut self, evidence: &Evidence, budget: &Budget, forest: &mut Forest) -> Result<(), Stop> {
        let words = evidence.request.words.len();
        self.reset(words, evidence.grammar.skeleton.alphabet.len())?;
        for index in 0..evidence.spans.len() {
            budget.check_time()?;
            if self.edges.len() > DRAFT_EDGES_PER_WORD * (words + SPARE_WORDS) {
                return Err(Stop::Crowded);
            }
            let site = evidence.site(index);
            let [start, end] = site.span.map(|gap| gap as usize);
            let bottoms = self.nodes.len();
            if end - start == 1 {
                self.add_tags(evidence, start);
            } else {
                self.add_joins(evidence, &site, budget)?;
            }
            self.clear_slots();
            let tops = self.nodes.len();
            self.add_lifts(evidence, &site, bottoms..tops);
            self.clear_slots();
            self.cells[start * (words + 1) + end] = self.tops.len() as u32;
            self.tops.push(tops as u32..self.nodes.len() as u32);
        }
        if self.tops[self.cells[words] as usize].is_empty() {
            return Err(Stop::NoTree);
        }
        self.prune(evidence.beams.edges, &mut forest.edges)?;
        if forest.edges.len() > EDGES_PER_WORD * (words + SPARE_WORDS) {
            return Err(Stop::Crowded);
        }
        self.compact(forest)
    }

    fn reset(&mut self, words: usize, symbols: usize) -> Result<(), Stop> {
        self.nodes.clear();
        self.edges.clear();
        self.touched.clear();
        self.tops.clear();
        self.tops.push(0..0);
        self.cells.clear();
        self.cells.try_reserve(words * (words + 1))?;
        self.cells.resize(words * (words + 1), 0);
        self.slots.clear();
        self.slots.resize(symbols, NO_NODE);
        Ok(())
    }

    fn add_tags(&mut self, Evidence { grammar, request, committee, beams, .. }: &Evidence, position: usize) {
        let mut tags = std::mem::take(&mut self.tags);
        tags.clear();
        tags.extend(request.given_tags(position));
        let guessed = tags.is_empty();
        if guessed {
            let scores = &committee.tags(position)[..grammar.lexicon.tag_counts.len()];
            let floor = scores.iter().copied().fold(f32::MIN, f32::max) - beams.tags;
            tags.extend((0..).map(Symbol).zip(scores.iter().copied()).filter(|&(_, score)| score >= floor));
        }
        for &(tag, score) in &tags {
            // By Bayes' rule, P(tag | words) / P(tag) stands in for P(word | tag).
            let (emission, probability) = grammar.lexicon.look_up(&request.words[position], tag);
            let count = grammar.lexicon.tag_counts[tag.index()];
            let weight = score - count.ln() + if guessed { LEXICON_WEIGHT * (probability * count).ln() } else { 0.0 };
            let edge = unattached(Kind::Word { emission }, [NO_NODE; 2], weight);
            self.add(tag, [position as u32, position as u32 + 1], edge, weight, weight);
        }
        self.tags = tags;
    }

    fn add_joins(&mut self, evidence: &Evidence, site: &Site, budget: &Budget) -> Result<(), Stop> {
        let &Site { span, classes, floor } = site;
        let (skeleton, [start, end]) = (&evidence.grammar.skeleton, span.map(|gap| gap as usize));
        for class in (0..classes.len()).filter(|&class| classes[class] >= floor) {
            for &symbol in skeleton.bottoms(class) {
                self.slots[symbol.index()] = WANTED;
                self.touched.push(symbol);
            }
        }
        let row = evidence.request.words.len() + 1;
        for split in start + 1..end {
            let cells = [self.cells[start * row + split], self.cells[split * row + end]];
            if cells.contains(&0) || evidence.chart.split_margin(start, split, end) < -evidence.beams.spans {
                continue;
            }
            let [lefts, rights] = cells.map(|cell| self.tops[cell as usize].clone());
            self.make_room(lefts.len() * rights.len(), budget)?;
            for left in lefts {
                for right in rights.clone() {
                    let (a, b) = (&self.nodes[left as usize], &self.nodes[right as usize]);
                    let below = a.inside + b.inside;
                    for join in skeleton.joins(a.symbol, b.symbol) {
                        if self.slots[join.parent.index()] != NO_NODE {
                            let edge = unattached(Kind::Join(join.rule), [left, right], 0.0);
                            let score = PRUNING_GRAMMAR * join.log_probability;
                            self.add(join.parent, span, edge, score, below + score);
                        }
                    }
                }
            }
        }
        Ok(())
    }

    fn add_lifts(&mut self, evidence: &Evidence, site: &Site, bottoms: Range<usize>) {
        let &Site { span, classes, floor } = site;
        let (skeleton, demands) = (&evidence.grammar.skeleton, evidence.request.demands_on(span));
        let whole = (span[1] - span[0]) as usize == evidence.request.words.len();
        let odds = evidence.chart.odds(span[0] as usize, span[1] as usize);
        // A classifier that has no say in the tree has none in which edges survive.
        let pruning_weight = if evidence.span_weight == 0.0 { 0.0 } else { PRUNING_CLASSIFIER };
        for bottom in bottoms {
            let Draft { symbol, inside, .. } = self.nodes[bottom];
            for (index, lift) in (0..).zip(skeleton.lifts(symbol)) {
                let class = classes[lift.class as usize];
                if class < floor
                    || (lift.top == skeleton.alphabet.root()) != whole
                    || demands.is_some_and(|demands| !demands.allow(&lift.chain, &skeleton.alphabet))
                {
                    continue;
                }
                let weight = evidence.span_weight * (odds + class);
                let edge = unattached(Kind::Lift { index, rule: lift.rule }, [bottom as u32, NO_NODE], weight);
                let score = PRUNING_GRAMMAR * lift.log_probability + pruning_weight * (odds + class);
                self.add(lift.top, span, edge, score, inside + score);
            }
        }
    }

    #[inline]
    fn add(&mut self, symbol: Symbol, span: [u32; 2], edge: Edge, score: f32, inside: f32) {
        let slot = &mut self.slots[symbol.index()];
        if *slot >= WANTED {
            *slot = self.nodes.len() as u32;
            self.touched.push(symbol);
            self.nodes.push(Draft { symbol, span, inside, outside: f32::MIN });
        }
        let node = &mut self.nodes[*slot as usize];
        node.inside = node.inside.max(inside);
        self.edges.push((Edge { parent: *slot, ..edge }, score));
    }

    fn clear_slots(&mut self) {
        self.touched.drain(..).for_each(|symbol| self.slots[symbol.index()] = NO_NODE);
    }

    /// Grows the edge list ahead of need, so that running out of memory is not an abort.
    #[inline]
    fn make_room(&mut self, pairs: usize, budget: &Budget) -> Result<(), Stop> {
        let room = 4 * pairs + 1024;
        // A list that grows may double.
        budget.check_bytes(2 * (self.edges.len() + room) * size_of::<(Edge, f32)>())?;
        Ok(self.edges.try_reserve(room)?)
    }

    /// The Viterbi outside pass, which lists the edges that are within the beam, last first.
    fn prune(&mut self, beam: f32, kept: &mut Vec<Edge>) -> Result<(), Stop> {
        let root = self.nodes.len() - 1;
        let floor = self.nodes[root].inside - beam;
        self.nodes[root].outside = 0.0;
        kept.clear();
        kept.try_reserve(self.edges.len())?;
        for &(edge, score) in self.edges.iter().rev() {
            let below: f32 = edge.children().map(|child| self.nodes[child].inside).sum();
            let best = self.nodes[edge.parent as usize].outside + score + below;
            if best >= floor {
                kept.push(edge);
                for child in edge.children() {
                    let node = &mut self.nodes[child];
                    node.outside = node.outside.max(best - node.inside);
                }
            }
        }
        Ok(())
    }

    /// Groups the edges that pruning has left in a forest by parent, and gives it the nodes that they make.
    fn compact(&mut self, forest: &mut Forest) -> Result<(), Stop> {
        forest.nodes.clear();
        forest.edges.reverse();
        forest.edges.sort_by_key(|edge| edge.parent);
        self.renumbered.clear();
        self.renumbered.resize(self.nodes.len(), NO_NODE);
        let mut kept = 0;
        for index in 0..forest.edges.len() {
            let mut edge = forest.edges[index];
            // Rounding can drop a child's last edge right at the floor, and then its parent's must go too.
            if edge.children().any(|child| self.renumbered[child] == NO_NODE) {
                continue;
            }
            let parent = edge.parent as usize;
            if self.renumbered[parent] == NO_NODE {
                self.renumbered[parent] = forest.nodes.len() as u32;
                let Draft { symbol, span, .. } = self.nodes[parent];
                forest.nodes.push(Node { symbol, span, edges: kept..kept });
            }
            edge.parent = self.renumbered[parent];
            edge.children =
                edge.children.map(|child| if child == NO_NODE { child } else { self.renumbered[child as usize] });
            forest.edges[kept as usize] = edge;
            kept += 1;
            forest.nodes[edge.parent as usize].edges.end = kept;
        }
        forest.edges.truncate(kept as usize);
        let root = self.nodes.len() - 1;
        if self.renumbered[root] == NO_NODE { Err(Stop::NoTree) } else { Ok(()) }
    }
}
