//! Grammars with local structural context (Belz 2001). A PCFG over tags is read off the phrases, with long rules cut
//! into steps that remember the last children. Each phrase's symbol notes its parent, its right sibling and its first
//! child. A label's symbols are then merged across one kind of note after another, wherever held-out F1 does not fall.

use std::collections::BTreeSet;

use super::finder::{Example, Finder, any_nest, each, score, word_count};
use super::grammatical::{BEGIN, Child, Counts, Grammatical, Node, START, Terminals, phrase};
use crate::base::error::Result;
use crate::label::Job;
use crate::label::folds::hold_out;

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
/// The step that stands for any start of a sentence.
const ANY: &str = "<sentence after anything>";

/// The names that one sentence's nodes have in the grammar.
struct Spelling<'a> {
    nodes: &'a [Node<'a>],
    /// Each phrase's symbol.
    symbols: Vec<String>,
    /// The label and first child of each phrase, which are what steps remember of it.
    stems: Vec<String>,
}

impl<'a> Spelling<'a> {
    fn new(nodes: &'a [Node<'a>], merged: &Merged) -> Self {
        let label = |node: usize| nodes[node].label.unwrap_or("sentence");
        let name = |child: Child<'a>| match child {
            Child::Phrase(node) => label(node),
            Child::Word(terminal) => terminal,
        };
        let mut nexts = vec!["end"; nodes.len()];
        for pair in nodes.iter().flat_map(|node| node.children.windows(2)) {
            match *pair {
                [Child::Phrase(node), Child::Phrase(next)] => nexts[node] = label(next),
                [Child::Phrase(node), Child::Word(_)] => nexts[node] = "word",
                _ => {}
            }
        }
        let note = |node: usize, kind: Note| match kind {
            _ if merged.contains(&(label(node), kind)) => String::new(),
            Note::Parent => format!("in:{} ", label(nodes[node].parent)),
            Note::Next => format!("before:{} ", nexts[node]),
            Note::First => format!("from:{} ", name(nodes[node].children[0])),
        };
        let (mut symbols, mut stems) = (vec![START.to_owned()], vec!["sentence ".to_owned()]);
        for node in 1..nodes.len() {
            let notes @ [_, _, first] = &[Note::Parent, Note::Next, Note::First].map(|kind| note(node, kind));
            symbols.push(phrase(label(node), notes.concat().trim_end()));
            stems.push(format!("{} {first}", label(node)));
        }
        Self { nodes, symbols, stems }
    }

    fn symbol(&self, child: Child<'a>) -> &str {
        match child {
            Child::Phrase(node) => &self.symbols[node],
            Child::Word(terminal) => terminal,
        }
    }

    /// The symbol for a node's children up to one at a place, which remembers the last `order` of them.
    fn step(&self, node: usize, place: usize, order: usize) -> String {
        let mut recent = String::new();
        for &child in &self.nodes[node].children[(place + 1).saturating_sub(order)..=place] {
            match child {
                Child::Phrase(inner) => recent += &self.stems[inner],
                Child::Word(terminal) => recent.extend([terminal, " "]),
            }
        }
        format!("<{}after{order} {}>", self.stems[node], recent.trim_end())
    }

    /// Counts the rules that spell out the sentence, where any step can also back off to [`ANY`].
    fn count_sentence(&self, counts: &mut Counts) {
        let mut before = BEGIN.to_owned();
        for (place, &child) in self.nodes[0].children.iter().enumerate() {
            let (step, symbol) = (self.step(0, place, 1), self.symbol(child));
            counts.add(&[&step, &before, symbol], 1.0);
            counts.add(&[&step, ANY, symbol], BACK_OFF * 0.01);
            counts.add(&[ANY, &step], 1.0);
            before = step;
        }
        counts.add(&[START, &before], 1.0);
    }

    /// Counts the rules that spell out a phrase in steps of one order.
    fn count_phrase(&self, node: usize, order: usize, weight: f32, counts: &mut Counts) {
        let children = &self.nodes[node].children;
        let mut before = self.step(node, 0, order);
        counts.add(&[&before, self.symbol(children[0])], weight);
        for (place, &child) in children.iter().enumerate().skip(1) {
            let step = self.step(node, place, order);
            counts.add(&[&step, &before, self.symbol(child)], weight);
            before = step;
        }
        counts.add(&[&self.symbols[node], &before], weight);
    }
}

fn grammar(trees: &[Vec<Node>], terminals: &Terminals, merged: &Merged, job: Job) -> Result<Grammatical> {
    let mut counts = Counts::default();
    for nodes in trees {
        job.check()?;
        let spelling = Spelling::new(nodes, merged);
        spelling.count_sentence(&mut counts);
        for node in 1..nodes.len() {
            spelling.count_phrase(node, 2, 1.0, &mut counts);
            spelling.count_phrase(node, 1, BACK_OFF, &mut counts);
        }
    }
    // Any sentence has some tree, if only one without phrases.
    counts.add(&[START, ANY], BACK_OFF);
    counts.add(&[ANY, BEGIN], trees.len() as f32);
    terminals.all().into_iter().for_each(|terminal| counts.add(&[ANY, ANY, terminal], BACK_OFF));
    counts.finish()
}

/// The merges to try, those of the most frequent label first.
fn trials<'a>(examples: &[Example<'a>]) -> Vec<(&'a str, Note)> {
    let mut labels: Vec<_> = examples.iter().flat_map(|example| &example.chunks).map(|chunk| chunk.label).collect();
    labels.sort_unstable();
    let mut labels: Vec<_> = labels.chunk_by(|a, b| a == b).collect();
    labels.sort_by_key(|same| std::cmp::Reverse(same.len()));
    labels.truncate(MOST_LABELS);
    labels.iter().flat_map(|same| [Note::Next, Note::Parent, Note::First].map(|kind| (same[0], kind))).collect()
}

pub fn train(examples: &[Example], job: Job) -> Result<Box<dyn Finder>> {
    let (terminals, trials) = (Terminals::new(examples), trials(examples));
    let trees: Vec<_> = examples.iter().map(|example| terminals.nodes(example)).collect();
    let (first, held_out) = hold_out(examples);
    let judged = held_out.len() * JUDGED_WORDS[usize::from(any_nest(examples))] / word_count(held_out);
    let held_out = &held_out[..judged.clamp(1, held_out.len())];
    let judge = |merged: &Merged| {
        let grammar = grammar(&trees[..first.len()], &terminals, merged, job)?;
        let found = each(held_out, job.each_of(trials.len() + 1), |example| grammar.find(job.cpu, &example.words));
        found.map(|found| score(held_out, &found).f1())
    };
    let mut merged = Merged::new();
    let mut best = judge(&merged)?;
    for &trial in &trials {
        merged.insert(trial);
        let f1 = judge(&merged)?;
        if f1 >= best {
            best = f1;
        } else {
            merged.remove(&trial);
        }
    }
    Ok(Box::new(grammar(&trees, &terminals, &merged, job)?))
}
