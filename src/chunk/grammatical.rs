//! Finding chunks by parsing parts of speech with a PCFG, whose symbols are phrases with notes on them, or hidden.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::file::Loader;
use super::finder::{Example, Finder};
use crate::base::budget::Budget;
use crate::base::error::Result;
use crate::cfg::chart::{Chart, Item};
use crate::cfg::forest::Cells;
use crate::cfg::ranked::{Ranked, Step};
use crate::cfg::rules::{Cfg, Part, Production, Rules};
use crate::format::container::{Writer, impossible, require};
use crate::format::draw::printable;
use crate::numeric::simd::Cpu;
use crate::syntax::chunks::Table;
use crate::syntax::schemes::{self, Chunk};

pub const KIND: &str = "grammar";
pub const START: &str = "<sentence>";
/// The terminals for the start of a sentence, and for any tag that has none of its own.
pub const BEGIN: &str = "'(begin)";
pub const RARE: &str = "'(rare)";
const MOST_TERMINALS: usize = 200;
/// A longer sentence is parsed in pieces.
const MOST_WORDS: usize = 120;
const BUDGET: Budget = Budget { deadline: None, bytes: 1 << 28 };

/// The symbol of a phrase. Other symbols start with `'` if they are terminals, and with `<` if they are hidden.
pub fn phrase(label: &str, notes: &str) -> String {
    format!("[{label} {notes}]")
}

fn label_of(symbol: &str) -> Option<&str> {
    Some(symbol.strip_prefix('[')?.split_once(' ')?.0)
}

#[derive(Clone, Copy)]
pub enum Child<'a> {
    /// The number of its node.
    Phrase(usize),
    /// Its terminal.
    Word(&'a str),
}

/// A phrase or, without a label, the whole sentence.
pub struct Node<'a> {
    pub label: Option<&'a str>,
    pub parent: usize,
    pub children: Vec<Child<'a>>,
}

/// The terminal of each frequent tag.
pub struct Terminals<'a>(FxHashMap<&'a str, String>);

impl<'a> Terminals<'a> {
    pub fn new(examples: &[Example<'a>]) -> Self {
        let mut counts = BTreeMap::<&str, usize>::new();
        for Example { words, .. } in examples {
            (0..words.len()).for_each(|word| *counts.entry(words.tag(word)).or_default() += 1);
        }
        let mut tags: Vec<_> = counts.into_iter().collect();
        tags.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        Self(tags.into_iter().take(MOST_TERMINALS).map(|(tag, _)| (tag, format!("'{tag}"))).collect())
    }

    pub fn all(&self) -> Vec<&str> {
        let mut all: Vec<_> = self.0.values().map(String::as_str).chain([RARE]).collect();
        all.sort_unstable();
        all
    }

    /// The sentence and then its phrases, in preorder.
    pub fn nodes(&'a self, example: &Example<'a>) -> Vec<Node<'a>> {
        let mut nodes = vec![Node { label: None, parent: 0, children: Vec::new() }];
        // The nodes over the next word, each with its end.
        let mut open = vec![(0, usize::MAX)];
        let mut chunks = example.chunks.iter().peekable();
        for word in 0..example.words.len() {
            while let Some(chunk) = chunks.next_if(|chunk| chunk.start == word) {
                let (parent, number) = (open[open.len() - 1].0, nodes.len());
                nodes[parent].children.push(Child::Phrase(number));
                nodes.push(Node { label: Some(chunk.label), parent, children: Vec::new() });
                open.push((number, chunk.end));
            }
            let terminal = self.0.get(example.words.tag(word)).map_or(RARE, String::as_str);
            nodes[open[open.len() - 1].0].children.push(Child::Word(terminal));
            while open.pop_if(|(_, end)| *end == word + 1).is_some() {}
        }
        nodes
    }
}

/// How often each rule is used: its left side and then its right, with tabs between.
#[derive(Default)]
pub struct Counts(FxHashMap<String, f32>);

impl Counts {
    pub fn add(&mut self, rule: &[&str], weight: f32) {
        *self.0.entry(rule.join("\t")).or_default() += weight;
    }

    pub fn finish(self) -> Result<Grammatical> {
        let mut rules: Vec<_> = self.0.into_iter().collect();
        rules.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        Grammatical::new(rules, true)
    }
}

/// What parsing one piece of a sentence leaves for the next to use again.
#[derive(Default)]
struct Scratch {
    chart: Chart,
    cells: Cells,
    best: Vec<f64>,
}

pub struct Grammatical {
    counts: Vec<(String, f32)>,
    cfg: Cfg,
    /// The symbol of each tag that has one.
    terminals: FxHashMap<String, u32>,
    may_nest: bool,
}

impl Grammatical {
    fn new(counts: Vec<(String, f32)>, may_nest: bool) -> Result<Self> {
        let part = |symbol| if str::starts_with(symbol, '\'') { Part::Word(symbol) } else { Part::Label(symbol) };
        let mut rules = Rules::default();
        rules.set_start(START);
        for (rule, count) in &counts {
            let (left, right) = rule.split_once('\t').ok_or_else(|| impossible("grammar"))?;
            rules.add(left, &right.split('\t').map(part).collect::<Vec<_>>(), Some((*count).into()))?;
        }
        let cfg = rules.normalised()?;
        let words = (0..cfg.names.len() as u32).filter(|&symbol| cfg.names.is_word(symbol));
        let terminals = words.map(|symbol| (cfg.names.name(symbol)[1..].to_owned(), symbol)).collect();
        Ok(Self { counts, cfg, terminals, may_nest })
    }

    /// The steps of the likeliest tree over these terminals, which begin with [`BEGIN`].
    fn parse(&self, terminals: &[u32], Scratch { chart, cells, best }: &mut Scratch) -> Option<Vec<Step>> {
        let (index, whole) = (&self.cfg.index, Item::new(self.cfg.start, [0, terminals.len() as u32]));
        chart.recognise(index, self.cfg.start, terminals, &BUDGET).ok()?.then_some(())?;
        let forest = cells.select(index, chart, &[whole], &BUDGET).ok()?;
        Ranked::new(forest, best, &BUDGET).ok()?.likeliest(&[whole], &BUDGET).ok()?
    }

    /// Adds the phrases of a tree whose first word is at `first`.
    fn read_off<'a>(&'a self, steps: Vec<Step>, first: usize, chunks: &mut Vec<Chunk<'a>>) {
        // For each open rule, how many children it still lacks, and its chunk. The first leaf is no word.
        let (mut open, mut leaves) = (Vec::<(usize, Option<usize>)>::new(), 0usize);
        for step in steps {
            if let Some((lacking, _)) = open.last_mut() {
                *lacking -= 1;
            }
            let position = |leaves: usize| first + leaves.saturating_sub(1);
            match step {
                Step::Word(..) => leaves += 1,
                Step::Rule(rule) => {
                    let rule = &self.cfg.productions[rule as usize];
                    let label = label_of(self.cfg.names.name(rule.left));
                    open.push((rule.right.len(), label.map(|_| chunks.len())));
                    chunks.extend(label.map(|label| Chunk { start: position(leaves), end: 0, label }));
                }
            }
            while let Some((_, chunk)) = open.pop_if(|(lacking, _)| *lacking == 0) {
                if let Some(chunk) = chunk {
                    chunks[chunk].end = position(leaves);
                }
            }
        }
    }
}

pub fn load(loader: Loader) -> Result<Box<dyn Finder>> {
    let rules: Vec<_> = loader.file.lines("grammar")?.map(String::from).collect();
    let counts = loader.file.floats("counts")?;
    require(rules.len() == counts.len(), "counts")?;
    let grammar = Grammatical::new(rules.into_iter().zip(counts).collect(), loader.nested);
    Ok(Box::new(grammar.map_err(|_| impossible("grammar"))?))
}

impl Finder for Grammatical {
    fn find(&self, _: Cpu, words: &Table) -> Vec<Chunk<'_>> {
        let (mut chunks, mut scratch) = (Vec::new(), Scratch::default());
        let terminal = |tag: &str| self.terminals.get(tag).or_else(|| self.terminals.get(&RARE[1..])).copied();
        for first in (0..words.len()).step_by(MOST_WORDS) {
            let tags = (first..words.len().min(first + MOST_WORDS)).map(|word| words.tag(word));
            let terminals: Option<Vec<_>> = [&BEGIN[1..]].into_iter().chain(tags).map(terminal).collect();
            if let Some(steps) = terminals.and_then(|terminals| self.parse(&terminals, &mut scratch)) {
                self.read_off(steps, first, &mut chunks);
            }
        }
        chunks.retain(|chunk| chunk.start < chunk.end);
        if !self.may_nest && schemes::nest(&chunks) {
            chunks.dedup_by(|inner, outer| inner.start < outer.end);
        }
        chunks
    }

    fn save(&self, file: &mut Writer) {
        file.line("finder", KIND);
        file.lines("grammar", self.counts.iter().map(|(rule, _)| rule.as_str()));
        file.numbers("counts", &self.counts.iter().map(|&(_, count)| count).collect::<Vec<_>>());
    }

    fn rules(&self) -> String {
        let line = |((rule, _), own): (&(String, f32), &Production)| {
            format!("{} ({:.3e})\n", printable(&rule.replacen('\t', " -> ", 1).replace('\t', " ")), own.probability)
        };
        let heading = "# 'X is a tag, [X notes] a phrase, and <X> a step inside one.\n".to_owned();
        self.counts.iter().zip(&self.cfg.productions).map(line).fold(heading, |text, line| text + &line)
    }
}
