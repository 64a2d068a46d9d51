//! Grammar extension by minimum description length (after Osborne 1999). The first grammar spells out each phrase one
//! child at a time. It is extended by binary rules that join two neighbouring edges inside a phrase, so that no gold
//! bracket is crossed. A rule is kept if the grammar and the phrases together then take fewer bits.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::finder::{Example, Finder};
use super::grammatical::{BEGIN, Child, Counts, START, Terminals, phrase};
use crate::base::error::Result;
use crate::base::symbols::Symbols;
use crate::label::Job;
use crate::label::gain::n_ln_n;

const MOST_RULES: usize = 1000;
/// An edge that is inside fewer than this share of its kind's phrases is left out, or they could span almost anything.
const RARE: f64 = 0.002;
/// The first two edges of every kind of phrase, which mark its ends and cover no words.
const OPEN: u32 = 0;
const CLOSE: u32 = 1;

/// Some neighbouring children of a phrase.
#[derive(Clone, Default)]
struct Edge {
    /// That of its children, which is empty if it has none.
    symbol: String,
    opens: bool,
    closes: bool,
}

/// The phrases of one label.
struct Kind {
    edges: Vec<Edge>,
    /// Each distinct phrase as a sequence of edges, and how often it occurs.
    phrases: Vec<(Vec<u32>, f64)>,
}

impl Kind {
    fn new(phrases: BTreeMap<Vec<String>, f64>) -> Self {
        let mut names = Symbols::default();
        let spell = |(children, count): (Vec<String>, f64)| {
            let inner = children.iter().map(|child| names.intern(child) + 2);
            ([OPEN].into_iter().chain(inner).chain([CLOSE]).collect(), count)
        };
        let phrases = phrases.into_iter().map(spell).collect();
        let ends = [(true, false), (false, true)].map(|(opens, closes)| Edge { opens, closes, ..Edge::default() });
        let children = names.iter().map(|name| Edge { symbol: name.into(), ..Edge::default() });
        Self { edges: ends.into_iter().chain(children).collect(), phrases }
    }

    /// How often each edge occurs.
    fn uses(&self) -> Vec<f64> {
        let mut uses = vec![0.0; self.edges.len()];
        for (edges, count) in &self.phrases {
            edges.iter().for_each(|&edge| uses[edge as usize] += count);
        }
        uses
    }

    /// The pair of edges whose rule saves the most, if any saves more than it costs. Edges are coded by their
    /// frequency, with one code for the first of a phrase and another for the rest.
    fn best_pair(&self) -> Option<[u32; 2]> {
        let (counts, mut pairs) = (self.uses(), FxHashMap::<[u32; 2], f64>::default());
        for (edges, count) in &self.phrases {
            let mut last = None;
            for pair in edges.windows(2).map(|pair| [pair[0], pair[1]]) {
                // In a run of one edge, pairs cannot overlap.
                last = Some(pair).filter(|_| last != Some(pair));
                *pairs.entry(pair).or_default() += last.map_or(0.0, |_| *count);
            }
        }
        let later: f64 = counts.iter().zip(&self.edges).filter(|(_, edge)| !edge.opens).map(|(count, _)| count).sum();
        let cost = 2.0 * (self.edges.len() as f64).ln() + later.ln() / 2.0;
        let saving = |[left, right]: [u32; 2], joined: f64| {
            let less = |edge: u32, by: f64| n_ln_n(counts[edge as usize] - by) - n_ln_n(counts[edge as usize]);
            let parts = if left == right { less(left, 2.0 * joined) } else { less(left, joined) + less(right, joined) };
            parts + n_ln_n(joined) + n_ln_n(later) - n_ln_n(later - joined) - cost
        };
        let savings = pairs.into_iter().map(|(pair, joined)| (saving(pair, joined), pair));
        savings
            .filter(|(saving, _)| *saving > 0.0)
            .max_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)))
            .map(|(_, pair)| pair)
    }

    /// Makes a pair of edges one wherever it occurs, and adds the rule for that.
    fn join(&mut self, pair: [u32; 2], counts: &mut Counts) {
        let ([left, right], new) = (pair.map(|edge| &self.edges[edge as usize]), self.edges.len() as u32);
        let mut symbol = [&*left.symbol, &right.symbol].concat();
        if !left.symbol.is_empty() && !right.symbol.is_empty() {
            symbol = format!("<{} {}>", left.symbol, right.symbol);
            counts.add(&[&symbol, &left.symbol, &right.symbol], 1.0);
        }
        self.edges.push(Edge { symbol, opens: left.opens, closes: right.closes });
        for (edges, _) in &mut self.phrases {
            edges.dedup_by(|second, first| {
                let is_pair = [*first, *second] == pair;
                *first = if is_pair { new } else { *first };
                is_pair
            });
        }
    }

    /// Adds the rules by which `whole` is made of edges. `step` is any start of it.
    fn count(&self, whole: &str, step: &str, counts: &mut Counts) {
        let (uses, total) = (self.uses(), self.phrases.iter().map(|(_, count)| count).sum::<f64>());
        let is_usual = |&edge: &u32| {
            uses[edge as usize] >= RARE * total || self.edges[edge as usize].opens || self.edges[edge as usize].closes
        };
        for (edges, count) in self.phrases.iter().filter(|(edges, _)| edges.iter().all(is_usual)) {
            let mut before = None;
            for Edge { symbol, closes, .. } in edges.iter().map(|&edge| &self.edges[edge as usize]) {
                let right: Vec<_> = before.into_iter().chain(Some(&**symbol).filter(|own| !own.is_empty())).collect();
                if !right.is_empty() {
                    counts.add(&[&[if *closes { whole } else { step }], &right[..]].concat(), *count as f32);
                    before = Some(step);
                }
            }
        }
    }
}

/// For the symbol of each kind of phrase, how often it has each sequence of children.
fn kinds(examples: &[Example], terminals: &Terminals) -> BTreeMap<String, BTreeMap<Vec<String>, f64>> {
    let mut kinds = BTreeMap::<_, BTreeMap<_, _>>::new();
    for nodes in examples.iter().map(|example| terminals.nodes(example)) {
        // Phrases of words alone, such as base noun phrases, are a kind of their own.
        let symbol = |node: usize| {
            let is_base = nodes[node].children.iter().all(|child| matches!(child, Child::Word(_)));
            nodes[node].label.map_or(START.into(), |label| phrase(label, if is_base { "base" } else { "higher" }))
        };
        for (number, node) in nodes.iter().enumerate() {
            let mut children = if number == 0 { vec![BEGIN.to_owned()] } else { Vec::new() };
            children.extend(node.children.iter().map(|&child| match child {
                Child::Phrase(inner) => symbol(inner),
                Child::Word(terminal) => terminal.to_owned(),
            }));
            *kinds.entry(symbol(number)).or_default().entry(children).or_default() += 1.0;
        }
    }
    kinds
}

pub fn train(examples: &[Example], job: Job) -> Result<Box<dyn Finder>> {
    let terminals = Terminals::new(examples);
    let kinds = kinds(examples, &terminals);
    let (mut counts, parts) = (Counts::default(), kinds.len());
    for (whole, phrases) in kinds {
        let (mut kind, step) = (Kind::new(phrases), format!("<start of {whole}>"));
        for _ in 0..if whole == START { 0 } else { MOST_RULES } {
            job.check()?;
            let Some(pair) = kind.best_pair() else { break };
            kind.join(pair, &mut counts);
        }
        kind.count(&whole, &step, &mut counts);
        if whole == START {
            // Any sentence has some tree, if only one without phrases.
            counts.add(&[&step, BEGIN], 0.01);
            counts.add(&[START, &step], 0.01);
            terminals.all().into_iter().for_each(|terminal| counts.add(&[&step, &step, terminal], 0.01));
        }
        job.each_of(parts).done()?;
    }
    Ok(Box::new(counts.finish()?))
}
