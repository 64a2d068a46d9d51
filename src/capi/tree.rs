//! Trees.

use std::ffi::CString;
use std::ops::Range;
use std::ptr::null;

use libc::c_char;
use once_cell::sync::OnceCell;

use super::buffer::tw_buffer;
use super::error::{tw_error, tw_status};
use super::guard::{self, NONE, array, c_string, create, free, guard, lend, options_of, shared};
use super::options::tw_options;
use crate::base::error::{Error, Result};
use crate::format::draw::draw;
use crate::format::files::Source;
use crate::parse::result::{Candidate, Outcome, Parse};
use crate::syntax::clean::Cleaner;
use crate::syntax::sentence::Sentence;
use crate::syntax::tree::{Node, Tree};
use crate::syntax::treebank::Treebank;

/// How a parser came by a tree.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum tw_outcome {
    /// The ordinary search found it.
    TW_PARSED = 0,
    /// It took a wider search, or setting aside a given tag that the grammar does not know.
    TW_LOOSENED = 1,
    /// The grammar had no tree, so this one is the span classifier's.
    TW_FALLBACK = 2,
    /// The option "time-limit" ended the search, so this tree is the span classifier's.
    TW_TIMED_OUT = 3,
    /// The sentence is outside the language of a written grammar, so the tree is "(())".
    TW_REJECTED = 4,
    /// The same, but under the option "partial", so the tree holds the phrases that were found.
    TW_PARTIAL = 5,
}

/// A tree. Its nodes are numbered in preorder from the root, 0, and its leaves are
/// tags, each over one word. Asked about a node or word that is not there, it answers NULL or TW_NONE.
/// From a written grammar, a terminal that has siblings is a tag whose label is "", and an empty rule is a
/// node with no children whose start is its end.
///
/// Yours to free with tw_tree_free, unless it belongs to an analysis. It never changes, so threads may share it.
pub struct tw_tree {
    pub(super) candidate: Candidate,
    outcome: Outcome,
    reason: Option<CString>,
    offsets: Vec<Option<Range<usize>>>,
    brackets: OnceCell<CString>,
}

impl tw_tree {
    pub(super) fn of_treebank(tree: Tree) -> Self {
        let candidate = Candidate { tree, score: 0.0, log_probability: None };
        Self { candidate, outcome: Outcome::Parsed, reason: None, offsets: Vec::new(), brackets: OnceCell::new() }
    }

    pub(super) fn of_parse(candidate: Candidate, parse: &Parse, sentence: &Sentence) -> Self {
        let brackets =
            if sentence.tokens().is_empty() { OnceCell::with_value(CString::default()) } else { OnceCell::new() };
        Self {
            candidate,
            outcome: parse.outcome,
            reason: parse.reason.as_ref().map(c_string),
            offsets: sentence.tokens().iter().map(|token| token.offsets.clone()).collect(),
            brackets,
        }
    }
}

unsafe fn node_of<'a>(tree: *const tw_tree, node: usize) -> Option<Node<'a>> {
    unsafe { tree.as_ref() }?.candidate.tree.node(node)
}

/// A tree's labels and words are each followed by a NUL.
fn borrowed(piece: Option<&str>) -> *const c_char {
    piece.map_or(null(), |piece| piece.as_ptr().cast())
}

/// Reads exactly one bracketed tree, and cleans it as tw_treebank_load does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_tree_read(
    text: *const c_char,
    length: usize,
    options: *const tw_options,
    tree: *mut *mut tw_tree,
    error: *mut *mut tw_error,
) -> tw_status {
    unsafe {
        create(tree, error, || {
            match Treebank::load(Source::Memory(guard::text(text, length)?.as_bytes()), &options_of(options))?.entries()
            {
                [entry] => Ok(tw_tree::of_treebank(entry.tree.clone())),
                entries => Err(Error::input(format!("expected one tree, found {}", entries.len()))),
            }
        })
    }
}

/// Makes a tree from `count` nodes in preorder, and cleans it as tw_treebank_load does. Each node has a
/// label, a parent (TW_NONE for the root) and a word, which is NULL unless the node is a tag.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_tree_build(
    labels: *const *const c_char,
    parents: *const usize,
    words: *const *const c_char,
    count: usize,
    options: *const tw_options,
    tree: *mut *mut tw_tree,
    error: *mut *mut tw_error,
) -> tw_status {
    unsafe {
        create(tree, error, || {
            let raw = built(labels, parents, words, count)?;
            Ok(tw_tree::of_treebank(Cleaner::new(&options_of(options), false).clean(&raw)))
        })
    }
}

/// The same without any cleaning, as for a tree in the rules of a written grammar.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_tree_build_exact(
    labels: *const *const c_char,
    parents: *const usize,
    words: *const *const c_char,
    count: usize,
    tree: *mut *mut tw_tree,
    error: *mut *mut tw_error,
) -> tw_status {
    unsafe { create(tree, error, || built(labels, parents, words, count).map(tw_tree::of_treebank)) }
}

unsafe fn built(
    labels: *const *const c_char,
    parents: *const usize,
    words: *const *const c_char,
    count: usize,
) -> Result<Tree> {
    unsafe {
        let (labels, parents, words) = (array(labels, count)?, array(parents, count)?, array(words, count)?);
        let node = |index: usize| {
            let word = if words[index].is_null() { None } else { Some(guard::name(words[index])?) };
            Ok((guard::name(labels[index])?, Some(parents[index]).filter(|&parent| parent != NONE), word))
        };
        Tree::from_nodes(&(0..count).map(node).collect::<Result<Vec<_>>>()?)
    }
}

/// A picture of the tree: terminal text or, under the option "svg", an SVG document.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_tree_draw(
    tree: *const tw_tree,
    options: *const tw_options,
    picture: *mut *mut tw_buffer,
    error: *mut *mut tw_error,
) -> tw_status {
    unsafe {
        create(picture, error, || {
            tw_buffer::written(|out| draw([&shared(tree)?.candidate.tree].into_iter(), out, &options_of(options)))
        })
    }
}

/// The tree as one line of brackets; "" for the parse of a blank sentence.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_tree_brackets(tree: *const tw_tree) -> *const c_char {
    unsafe { tree.as_ref() }
        .map_or(null(), |tree| tree.brackets.get_or_init(|| c_string(&tree.candidate.tree)).as_ptr())
}

/// How the parser came by it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_tree_outcome(tree: *const tw_tree) -> tw_outcome {
    match unsafe { tree.as_ref() }.map(|tree| tree.outcome).unwrap_or_default() {
        Outcome::Parsed => tw_outcome::TW_PARSED,
        Outcome::Loosened => tw_outcome::TW_LOOSENED,
        Outcome::Fallback => tw_outcome::TW_FALLBACK,
        Outcome::TimedOut => tw_outcome::TW_TIMED_OUT,
        Outcome::Rejected => tw_outcome::TW_REJECTED,
        Outcome::Partial => tw_outcome::TW_PARTIAL,
    }
}

/// Why a written grammar has no tree for the sentence; NULL if it has one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_tree_reason(tree: *const tw_tree) -> *const c_char {
    unsafe { tree.as_ref() }.and_then(|tree| tree.reason.as_ref()).map_or(null(), |reason| reason.as_ptr())
}

/// The decoder's score, by which k-best trees are ordered; 0 for a tree that the decoder did not make.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_tree_score(tree: *const tw_tree) -> f64 {
    unsafe { tree.as_ref() }.map_or(f64::NAN, |tree| tree.candidate.score)
}

/// The natural log of P(tree, words), if it was parsed with the option "kbest" set and the grammar
/// defines one; otherwise NaN. tw_parser_log_probability computes it for any tree.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_tree_log_probability(tree: *const tw_tree) -> f64 {
    unsafe { tree.as_ref() }.and_then(|tree| tree.candidate.log_probability).unwrap_or(f64::NAN)
}

/// The number of words.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_tree_word_count(tree: *const tw_tree) -> usize {
    unsafe { tree.as_ref() }.map_or(0, |tree| tree.candidate.tree.len())
}

/// A word exactly as it was given, followed by a NUL. `length`, unless NULL, receives its bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_tree_word(tree: *const tw_tree, position: usize, length: *mut usize) -> *const c_char {
    unsafe { lend(tree.as_ref().and_then(|tree| tree.candidate.tree.word(position)), length) }
}

/// The byte at which a word began in the text that was parsed; TW_NONE if it came from no text.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_tree_word_offset(tree: *const tw_tree, position: usize) -> usize {
    unsafe { tree.as_ref() }.and_then(|tree| tree.offsets.get(position)?.as_ref()).map_or(NONE, |offsets| offsets.start)
}

/// The number of nodes: phrases, tags and the root.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_tree_node_count(tree: *const tw_tree) -> usize {
    unsafe { tree.as_ref() }.map_or(0, |tree| tree.candidate.tree.nodes().len())
}

/// A node's phrase label or tag.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_tree_label(tree: *const tw_tree, node: usize) -> *const c_char {
    borrowed(unsafe { node_of(tree, node) }.map(Node::label))
}

/// The position of a node's first word.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_tree_start(tree: *const tw_tree, node: usize) -> usize {
    unsafe { node_of(tree, node) }.map_or(NONE, |node| node.span().start)
}

/// The position after a node's last word.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_tree_end(tree: *const tw_tree, node: usize) -> usize {
    unsafe { node_of(tree, node) }.map_or(NONE, |node| node.span().end)
}

/// The node above; TW_NONE for the root.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_tree_parent(tree: *const tw_tree, node: usize) -> usize {
    unsafe { node_of(tree, node) }.and_then(Node::parent).map_or(NONE, Node::index)
}

/// The leftmost node below; TW_NONE for a tag.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_tree_first_child(tree: *const tw_tree, node: usize) -> usize {
    unsafe { node_of(tree, node) }.and_then(|node| node.children().next()).map_or(NONE, Node::index)
}

/// The next child of the same parent; TW_NONE for the last.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_tree_next_sibling(tree: *const tw_tree, node: usize) -> usize {
    unsafe { node_of(tree, node) }.and_then(Node::next_sibling).map_or(NONE, Node::index)
}

/// The label, start, end and parent of every node in one call. Each array may be NULL; otherwise it
/// has room for `capacity` items, which must be at least tw_tree_node_count.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_tree_nodes(
    tree: *const tw_tree,
    capacity: usize,
    labels: *mut *const c_char,
    starts: *mut usize,
    ends: *mut usize,
    parents: *mut usize,
    error: *mut *mut tw_error,
) -> tw_status {
    unsafe {
        guard(error, || {
            let nodes = shared(tree)?.candidate.tree.nodes();
            check_room(nodes.len(), "nodes", capacity)?;
            fill(labels, nodes.clone().map(|node| borrowed(Some(node.label()))));
            fill(starts, nodes.clone().map(|node| node.span().start));
            fill(ends, nodes.clone().map(|node| node.span().end));
            fill(parents, nodes.map(|node| node.parent().map_or(NONE, Node::index)));
            Ok(())
        })
    }
}

/// Every word and its number of bytes in one call. Each array may be NULL; otherwise it has room for
/// `capacity` items, which must be at least tw_tree_word_count.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_tree_words(
    tree: *const tw_tree,
    capacity: usize,
    words: *mut *const c_char,
    lengths: *mut usize,
    error: *mut *mut tw_error,
) -> tw_status {
    unsafe {
        guard(error, || {
            let all = shared(tree)?.candidate.tree.words();
            check_room(all.len(), "words", capacity)?;
            fill(words, all.clone().map(|word| borrowed(Some(word))));
            fill(lengths, all.map(str::len));
            Ok(())
        })
    }
}

fn check_room(count: usize, items: &str, capacity: usize) -> Result<(), Error> {
    let too_small = || Error::usage(format!("the tree has {count} {items}, but the arrays hold {capacity}"));
    if capacity < count { Err(too_small()) } else { Ok(()) }
}

/// `array` is NULL, or has room for the values.
unsafe fn fill<T>(array: *mut T, values: impl Iterator<Item = T>) {
    if !array.is_null() {
        values.enumerate().for_each(|(index, value)| unsafe { array.add(index).write(value) });
    }
}

/// Frees a tree that you own. Do not free one that belongs to an analysis.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_tree_free(tree: *mut tw_tree) {
    unsafe { free(tree) }
}
