//! The shallow tasks, and their chunks, noun phrases and clauses in a Penn-style tree. Chunks follow the definition
//! of the CoNLL-2000 shared task (Tjong Kim Sang and Buchholz 2000).

use std::borrow::Cow;

use super::chunks::{Chunks, Layout, Table};
use super::clean::category;
use super::schemes::{self, Chunk, Scheme};
use super::tree::{Node, Tree};
use super::treebank::{Entry, Treebank};
use crate::base::error::{Error, Result};
use crate::base::options::Options;
use crate::base::settings::TASK;

/// A value of the `task` option.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Task {
    Chunks,
    Np,
    NpBrackets,
    Clauses,
    Parse,
}

impl Task {
    pub fn new(options: &Options) -> Self {
        match options.text(&TASK) {
            Some("np") => Self::Np,
            Some("np-brackets") => Self::NpBrackets,
            Some("clauses") => Self::Clauses,
            Some("parse") => Self::Parse,
            _ => Self::Chunks,
        }
    }

    /// Untyped chunks count for any task.
    fn wants(self, label: &str) -> bool {
        match self {
            _ if label.is_empty() => true,
            Self::Chunks | Self::Parse => true,
            Self::Np | Self::NpBrackets => label == "NP",
            Self::Clauses => matches!(label, "S" | "SBAR" | "SBARQ" | "SINV" | "SQ" | "IP" | "CP"),
        }
    }

    fn of_columns(self, own: &Chunks) -> Cow<'_, Chunks> {
        if matches!(self, Self::Chunks | Self::Parse) {
            return Cow::Borrowed(own);
        }
        let mut chunks = own.chunks();
        let all = chunks.len();
        chunks.retain(|chunk| self.wants(chunk.label));
        Cow::Owned(match own.tags().next() {
            _ if chunks.len() == all => return Cow::Borrowed(own),
            Some(first) if schemes::is_bracket(first) => {
                Chunks::marking(&own.input(), &chunks, Scheme::Brackets, own.layout.clone())
            }
            _ => {
                let is_wanted = |tag| schemes::labels(tag).into_iter().flatten().all(|label| self.wants(label));
                let tags = own.tags().map(|tag| if is_wanted(tag) { tag } else { "O" });
                Chunks::unchecked(&own.input().with(tags), own.layout.clone())
            }
        })
    }

    /// Words, tags and the task's own column. Clauses come after a column of chunks, as in CoNLL-2001.
    fn of_tree(self, entry: &Entry) -> Chunks {
        let tree = &entry.tree;
        let table = Table::of_tagged(tree.tagged());
        let phrases = tree.nodes().skip(1).filter(|node| !node.is_tag() && !node.span().is_empty());
        let mut chunks: Vec<_> = match self {
            Self::Chunks | Self::Np => base_chunks(tree, &entry.marked_clauses),
            _ => phrases
                .map(|node| Chunk { start: node.span().start, end: node.span().end, label: node.label() })
                .collect(),
        };
        if self != Self::Parse {
            chunks.retain(|chunk| self.wants(category(chunk.label)));
            let renamed = |label| if self == Self::Clauses { "S" } else { category(label) };
            chunks.iter_mut().for_each(|chunk| chunk.label = renamed(chunk.label));
            chunks.dedup();
        }
        let layout = Layout::default();
        match self {
            Self::Chunks | Self::Np => Chunks::marking(&table, &chunks, Scheme::Iob2, layout),
            Self::NpBrackets | Self::Parse => Chunks::marking(&table, &chunks, Scheme::Brackets, layout),
            Self::Clauses => {
                let base = Scheme::Iob2.tags(&base_chunks(tree, &entry.marked_clauses), table.len());
                Chunks::marking(&table.with(base.iter()), &chunks, Scheme::Brackets, layout)
            }
        }
    }
}

impl Entry {
    /// Its columns with only the chunks that a task wants, or those that its tree gives.
    pub(crate) fn to_chunks(&self, task: Task) -> Result<Cow<'_, Chunks>> {
        match &self.chunks {
            Some(own) => Ok(task.of_columns(own)),
            None if self.dependencies.is_some() && self.confidence.is_none() => {
                Err(Error::input("this is CoNLL-U, where columns with chunk tags or bracketed trees were expected"))
            }
            None => Ok(Cow::Owned(task.of_tree(self))),
        }
    }
}

impl Treebank {
    /// Each sentence that has words, as the `task` option sees it.
    pub(crate) fn to_chunks(&self, options: &Options) -> Result<Vec<Cow<'_, Chunks>>> {
        let task = Task::new(options);
        let all = self.entries.iter().map(|entry| entry.to_chunks(task).map_err(|error| self.blame(error)));
        all.filter(|own| own.as_ref().map_or(true, |own| !own.is_empty())).collect()
    }

    /// A column file of gold and guessed tags, without the guesses.
    pub(crate) fn without_guesses(&self) -> Result<Self> {
        let gold = |entry: &Entry| match &entry.chunks {
            Some(own) => own.without_guess().map(Entry::from),
            None => Err(Error::input("expected columns that end in gold tags and guessed tags")),
        };
        let entries = self.entries.iter().map(gold).collect::<Result<_>>().map_err(|error| self.blame(error))?;
        Ok(Self { entries, file: self.file.clone(), skipped: self.skipped })
    }
}

fn starts_with_any(tag: &str, prefixes: &str) -> bool {
    prefixes.split(' ').any(|prefix| tag.starts_with(prefix))
}

fn is_verb(node: Node) -> bool {
    node.is_tag() && starts_with_any(node.label(), "VB MD TO AUX")
}

fn is_adverb(node: Node) -> bool {
    starts_with_any(node.label(), "RB ADVP")
}

fn is_possessor(node: Node) -> bool {
    node.children().last().is_some_and(|last| last.label() == "POS")
}

fn is_punctuation(tag: &str) -> bool {
    !tag.starts_with(|c: char| c.is_alphabetic() || c == '$' || c == '#')
}

/// Whether a word with this tag can be the head of a phrase.
fn can_head(phrase: &str, tag: &str) -> bool {
    match phrase.trim_start_matches("WH") {
        "NP" => starts_with_any(tag, "N CD PR JJ AD D EX IN RB VB FW SYM UH WP WDT"),
        "VP" => starts_with_any(tag, "VB MD TO AUX JJ NN POS FW SYM"),
        "PP" => tag == "P" || starts_with_any(tag, "IN TO RB VBG VBN JJ RP CC FW"),
        "SBAR" => starts_with_any(tag, "IN WDT"),
        "ADJP" | "ADVP" | "PRT" | "CONJP" | "INTJ" | "LST" | "UCP" => !is_punctuation(tag),
        _ => false,
    }
}

/// What is known of a phrase from the children so far.
#[derive(Clone, Copy, Default)]
struct SoFar {
    has_verb: bool,
    has_more_than_verbs: bool,
    /// One child is a phrase of its own kind, and so its likely head.
    has_head_phrase: bool,
    head: Option<usize>,
}

/// Whether the children of a phrase count as those of the phrase `above`.
fn dissolves(node: Node, above: &str, so_far: SoFar, marked_clauses: &[u32]) -> bool {
    let first_not_adverb = |from| std::iter::successors(from, |own: &Node| own.next_sibling()).find(|&n| !is_adverb(n));
    let is_verb_phrase = |node: Node| category(node.label()) == "VP";
    match (category(node.label()), above) {
        ("NAC" | "QP" | "NX" | "X" | "NML", _) => true,
        ("ADJP" | "UCP", "NP") | ("WHADJP", "WHNP") | ("ADVP", "ADJP") => !so_far.has_head_phrase,
        ("VP", "VP") => !so_far.has_more_than_verbs,
        ("S", "VP") => {
            let is_bare = node.label() == "S" && !marked_clauses.contains(&(node.span().start as u32));
            let lacks_subject = first_not_adverb(node.children().next()).is_some_and(is_verb_phrase);
            so_far.has_verb && !so_far.has_more_than_verbs && is_bare && lacks_subject
        }
        ("ADVP", "VP") => {
            let next = first_not_adverb(node.next_sibling());
            next.is_some_and(|next| is_verb(next) || is_verb_phrase(next) && !so_far.has_more_than_verbs)
        }
        _ => false,
    }
}

/// Each phrase's head word with the words of that phrase just before it.
fn base_chunks<'a>(tree: &'a Tree, marked_clauses: &[u32]) -> Vec<Chunk<'a>> {
    let label = |phrase: usize| tree.node(phrase).map_or("", |node| category(node.label()));
    // For each node, the nearest phrase at or above it that is not dissolved.
    let (mut owners, mut phrases) = (vec![0; tree.nodes().len()], vec![SoFar::default(); tree.nodes().len()]);
    let mut words = Vec::new();
    for node in tree.nodes().skip(1) {
        let above = owners[node.parent().map_or(0, Node::index)];
        let so_far = &mut phrases[above];
        if !node.is_tag() && dissolves(node, label(above), *so_far, marked_clauses) {
            owners[node.index()] = above;
            continue;
        }
        owners[node.index()] = node.index();
        so_far.has_verb |= is_verb(node);
        so_far.has_more_than_verbs |= !(is_verb(node) || node.is_tag() && is_adverb(node));
        so_far.has_head_phrase |= category(node.label()) == label(above) && !is_possessor(node);
        if node.is_tag() {
            so_far.head = can_head(label(above), node.label()).then_some(words.len()).or(so_far.head);
            words.push((above, node.label()));
        }
    }
    let chunk = |(phrase, so_far): (usize, &SoFar)| {
        let (head, label) = (so_far.head?, label(phrase).trim_start_matches("WH"));
        let first = words[..head].iter().rposition(|word| word.0 != phrase).map_or(0, |other| other + 1);
        let start = (first..head).find(|&word| !is_punctuation(words[word].1)).unwrap_or(head);
        let after_possessive = label == "NP" && start > 0 && words[start - 1].1 == "POS";
        Some(Chunk { start: start - usize::from(after_possessive), end: head + 1, label })
    };
    let mut chunks: Vec<_> = phrases.iter().enumerate().filter_map(chunk).collect();
    schemes::sort(&mut chunks);
    // A mistagged `'s` can head a verb phrase, and so belong to the chunk before.
    for index in 1..chunks.len() {
        chunks[index].start = chunks[index].start.max(chunks[index - 1].end);
    }
    chunks
}
