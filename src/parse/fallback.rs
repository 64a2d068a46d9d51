//! The tree of last resort, from the classifier alone. It needs no rule, so there always is one.

use super::request::{Demands, Request};
use super::spans::SpanChart;
use crate::classify::committee::Committee;
use crate::grammar::symbol::Symbol;
use crate::grammar::trained::Trained;
use crate::numeric::simd::Cpu;
use crate::syntax::tree::{ROOT, Tree, TreeBuilder};

/// The chart's best spans, each with its likeliest chain that meets the constraints.
pub fn tree(cpu: Cpu, grammar: &Trained, committee: &mut Committee, chart: &SpanChart, request: &Request) -> Tree {
    let (spans, alphabet) = (chart.best_tree(), &grammar.skeleton.alphabet);
    committee.classify(cpu, &grammar.networks, &spans);
    let mut builder = TreeBuilder::default();
    builder.open(ROOT);
    // The end of each open span, and the depth at which it began.
    let mut open = Vec::new();
    for (index, &[start, end]) in spans.iter().enumerate() {
        open.push((end, builder.depth()));
        let none = Demands::default();
        for label in chain(grammar, committee.classes(index), request.demands_on([start, end]).unwrap_or(&none)) {
            if !alphabet.is_partial(label) {
                builder.open(alphabet.name(label));
            }
        }
        if end - start > 1 {
            continue;
        }
        let position = start as usize;
        let guessed = alphabet.tag_symbols().zip(committee.tags(position).iter().copied());
        let tag = likeliest(request.given_tags(position)).or_else(|| likeliest(guessed)).unwrap_or_default();
        let (tag, word) = request.leaf(tag, position);
        builder.leaf(tag, word);
        while let Some((_, depth)) = open.pop_if(|(until, _)| *until == end) {
            builder.close_to(depth);
        }
    }
    builder.finish()
}

/// The likeliest class that meets the demands or, if there is none, a chain made up to meet them.
fn chain(grammar: &Trained, scores: &[f32], demands: &Demands) -> Vec<Symbol> {
    let (classes, alphabet) = (&grammar.skeleton.classes, &grammar.skeleton.alphabet);
    let allowed = classes.iter().zip(scores.iter().copied()).filter(|(chain, _)| demands.allow(chain, alphabet));
    if let Some(chain) = likeliest(allowed) {
        return chain.clone();
    }
    let mut chain: Vec<_> = demands.required.iter().flatten().copied().collect();
    chain.dedup();
    if !demands.allow(&chain, alphabet) {
        let mut labels = alphabet.symbols().skip(alphabet.root().index() + 1);
        chain.extend(labels.find(|&label| demands.allow(&[label], alphabet)));
    }
    chain
}

fn likeliest<T>(scored: impl Iterator<Item = (T, f32)>) -> Option<T> {
    scored.min_by(|a, b| b.1.total_cmp(&a.1)).map(|(item, _)| item)
}
