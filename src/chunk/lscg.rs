//! Grammars with local structural context (Belz 2001). A PCFG over tags is read off the phrases, with long rules cut
//! into steps that remember the last children. Each phrase's symbol notes its parent, its right sibling and its first
//! child. A label's symbols are then merged across one kind of note after another, wherever held-out F1 does not fall.

use std::collections::BTreeSet;

use super::finder::{Example, Finder, each, f1, hold_out};
use super::grammatical::{BEGIN, Counts, Grammatical, Node, START, Terminals, phrase};
use crate::base::error::Result;
use crate::label::Job;
use crate::syntax::schemes;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Note {
    Parent,
    Next,
    First,
}

/// The notes that are left out, by label.
type Merged<'a> = BTreeSet<(&'a str, Note)>;

/// Merging is tried for the most frequent labels, and judged on about so many words: fewer if phrases nest, since
/// parsing is then slower.
const MOST_LABELS: usize = 12;
const JUDGED_WORDS: [usize; 2] = [30_000, 3000];
/// What a rule counts for when it is only there to back off to.
const BACK_OFF: f32 = 0.05;
const ANY: &str = "<sentence after anything>";

fn name<'a>(nodes: &[Node<'a>], child: Result<usize, &'a str>) -> &'a str {
    child.map_or_else(|terminal| terminal, |node| nodes[node].label.unwrap_or("sentence"))
}

fn count(nodes: &[Node], merged: &Merged, counts: &mut Counts) {
    let mut nexts = vec!["end"; nodes.len()];
    for pair in nodes.iter().flat_map(|node| node.children.windows(2)) {
        pair[0].into_iter().for_each(|node| nexts[node] = if pair[1].is_ok() { name(nodes, pair[1]) } else { "word" });
    }
    let note = |node: usize, kind: Note| match kind {
        _ if merged.contains(&(name(nodes, Ok(node)), kind)) => String::new(),
        Note::Parent => format!("in:{} ", name(nodes, Ok(nodes[node].parent))),
        Note::Next => format!("before:{} ", nexts[node]),
        Note::First => format!("from:{} ", name(nodes, nodes[node].children[0])),
    };
    let symbol = |node| {
        phrase(
            name(nodes, Ok(node)),
            [Note::Parent, Note::Next, Note::First].map(|kind| note(node, kind)).concat().trim_end(),
        )
    };
    let symbols: Vec<_> = (0..nodes.len()).map(symbol).collect();
    // What a parent's steps remember of a child, and the child's own symbol.
    let seen = |child: Result<usize, &str>| {
        format!("{} {}", name(nodes, child), child.map_or(String::new(), |node| note(node, Note::First)))
    };
    for (number, node) in nodes.iter().enumerate() {
        let stem = if number == 0 {
            "sentence ".into()
        } else {
            format!("{} {}", name(nodes, Ok(number)), note(number, Note::First))
        };
        let orders: &[(usize, f32)] = if number == 0 { &[(1, 1.0)] } else { &[(2, 1.0), (1, BACK_OFF)] };
        for &(order, weight) in orders {
            let mut before = (number == 0).then(|| BEGIN.to_owned());
            for (place, &child) in node.children.iter().enumerate() {
                let recent: String =
                    node.children[(place + 1).saturating_sub(order)..=place].iter().map(|&own| seen(own)).collect();
                let (step, own) = (
                    format!("<{stem}after{order} {}>", recent.trim_end()),
                    child.map_or_else(|own| own, |own| &symbols[own]),
                );
                counts.add(
                    &[Some(&*step), before.as_deref(), Some(own)].into_iter().flatten().collect::<Vec<_>>(),
                    weight,
                );
                if number == 0 {
                    counts.add(&[&step, ANY, own], BACK_OFF * 0.01);
                    counts.add(&[ANY, &step], 1.0);
                }
                before = Some(step);
            }
            counts.add(&[if number == 0 { START } else { &symbols[number] }, &before.unwrap_or_default()], weight);
        }
    }
}

fn grammar(trees: &[Vec<Node>], terminals: &Terminals, merged: &Merged, job: Job) -> Result<Grammatical> {
    let mut counts = Counts::default();
    for nodes in trees {
        job.check()?;
        count(nodes, merged, &mut counts);
    }
    // Any sentence has some tree, if only one without phrases.
    counts.add(&[START, ANY], BACK_OFF);
    counts.add(&[ANY, BEGIN], trees.len() as f32);
    terminals.all().into_iter().for_each(|terminal| counts.add(&[ANY, ANY, terminal], BACK_OFF));
    counts.finish()
}

pub fn train(examples: &[Example], job: Job) -> Result<Box<dyn Finder>> {
    let (terminals, (first, held_out)) = (Terminals::new(examples), hold_out(examples));
    let trees: Vec<_> = examples.iter().map(|example| terminals.nodes(example)).collect();
    let nested = examples.iter().any(|example| schemes::nest(&example.chunks));
    let words: usize = held_out.iter().map(|example| example.words.len()).sum();
    let held_out = &held_out[..(held_out.len() * JUDGED_WORDS[usize::from(nested)] / words).clamp(1, held_out.len())];
    let mut labels: Vec<_> = examples.iter().flat_map(|example| &example.chunks).map(|chunk| chunk.label).collect();
    labels.sort_unstable();
    let mut labels: Vec<_> = labels.chunk_by(|a, b| a == b).collect();
    labels.sort_by_key(|same| std::cmp::Reverse(same.len()));
    let trials: Vec<_> = labels
        .iter()
        .take(MOST_LABELS)
        .flat_map(|same| [Note::Next, Note::Parent, Note::First].map(|kind| (same[0], kind)))
        .collect();
    let judge = |merged: &Merged| {
        let grammar = grammar(&trees[..first.len()], &terminals, merged, job)?;
        each(held_out, job.each_of(trials.len() + 1), |example| grammar.find(job.cpu, &example.words))
            .map(|found| f1(held_out, &found))
    };
    let mut merged = Merged::new();
    let mut best = judge(&merged)?;
    for &trial in &trials {
        merged.insert(trial);
        match judge(&merged)? {
            score if score >= best => best = score,
            _ => _ = merged.remove(&trial),
        }
    }
    Ok(Box::new(grammar(&trees, &terminals, &merged, job)?))
}
