//! Phrase-structure trees, stored flat in preorder so that no walk needs recursion.

use std::ops::Range;

use crate::base::error::{Error, Result};

/// The label of the outer wrapper of every cleaned or parsed tree.
pub const ROOT: &str = "ROOT";

/// Whether `label` marks an outer wrapper rather than a phrase.
pub fn is_wrapper(label: &str) -> bool {
    matches!(label, "" | ROOT | "TOP" | "S1")
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Record {
    label: Range<u32>,
    span: Range<u32>,
    parent: u32,
    /// The first node after this one's subtree.
    after: u32,
}

const NO_PARENT: u32 = u32::MAX;

/// A tree whose leaves are tags, each over one word. A failed parse is a tree with no nodes.
///
/// A written grammar's trees can have two more things: a tag with an empty label, for a terminal that has
/// siblings, and a phrase over no words, for an empty rule.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tree {
    /// Labels and words, each followed by a NUL so that C can borrow them.
    text: String,
    nodes: Vec<Record>,
    words: Vec<Range<u32>>,
}

impl Tree {
    /// A tree from each node's label, parent and, if it is a tag, word. The nodes come in preorder.
    pub fn from_nodes(nodes: &[(&str, Option<usize>, Option<&str>)]) -> Result<Self> {
        let (mut builder, mut open) = (TreeBuilder::default(), Vec::new());
        for (index, &(label, parent, word)) in nodes.iter().enumerate() {
            let depth = match parent {
                None if index == 0 => Some(0),
                None => None,
                Some(parent) => open.iter().rposition(|&phrase| phrase == parent).map(|depth| depth + 1),
            };
            let depth = depth.ok_or_else(|| {
                Error::usage(format!("the parent of node {index} is not a phrase that is open there"))
            })?;
            open.truncate(depth);
            builder.close_to(depth);
            match word {
                Some("") => return Err(Error::usage(format!("node {index} has an empty word"))),
                Some(word) => builder.leaf(label, word),
                None if nodes.get(index + 1).is_none_or(|next| next.1 != Some(index)) => builder.empty(label),
                None => {
                    builder.open(label);
                    open.push(index);
                }
            }
        }
        Ok(builder.finish())
    }

    /// The nodes in preorder, the root first.
    pub fn nodes(&self) -> impl DoubleEndedIterator<Item = Node<'_>> + ExactSizeIterator + Clone {
        (0..self.nodes.len()).map(|index| Node { tree: self, index })
    }

    /// The node at a place in the preorder.
    pub fn node(&self, index: usize) -> Option<Node<'_>> {
        (index < self.nodes.len()).then_some(Node { tree: self, index })
    }

    /// The words, left to right.
    pub fn words(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.words.iter().map(|word| self.piece(word))
    }

    /// The word at a position.
    pub fn word(&self, position: usize) -> Option<&str> {
        self.words.get(position).map(|word| self.piece(word))
    }

    /// Each tag with its word, left to right.
    pub fn tagged(&self) -> impl Iterator<Item = (&str, &str)> {
        self.nodes().filter_map(|node| Some((node.label(), node.word()?)))
    }

    /// The number of words.
    pub fn len(&self) -> usize {
        self.words.len()
    }

    /// Whether the tree has no words.
    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    /// The tree as brackets opening and closing around tagged words.
    pub fn events(&self) -> impl Iterator<Item = Event<'_>> {
        let (mut next, mut open) = (0, None::<Node>);
        std::iter::from_fn(move || {
            if let Some(node) = open.filter(|node| node.record().after as usize == next) {
                open = node.parent();
                return Some(Event::Close);
            }
            let node = self.node(next)?;
            next += 1;
            Some(match node.word() {
                Some(word) => Event::Leaf(node.label(), word),
                None => {
                    open = Some(node);
                    Event::Open(node)
                }
            })
        })
    }

    fn piece(&self, range: &Range<u32>) -> &str {
        &self.text[range.start as usize..range.end as usize]
    }
}

/// One step of a left-to-right walk.
#[derive(Clone, Copy)]
pub enum Event<'a> {
    /// A phrase begins.
    Open(Node<'a>),
    /// A tag and its word.
    Leaf(&'a str, &'a str),
    /// The innermost open phrase ends.
    Close,
}

/// A phrase or tag of a [`Tree`].
#[derive(Clone, Copy)]
pub struct Node<'a> {
    tree: &'a Tree,
    index: usize,
}

impl<'a> Node<'a> {
    /// Its place in the preorder.
    pub fn index(self) -> usize {
        self.index
    }

    /// Its phrase label or tag.
    pub fn label(self) -> &'a str {
        self.tree.piece(&self.record().label)
    }

    /// The positions of the words it covers.
    pub fn span(self) -> Range<usize> {
        self.record().span.start as usize..self.record().span.end as usize
    }

    /// Whether it is a tag.
    pub fn is_tag(self) -> bool {
        self.is_childless() && !self.record().span.is_empty()
    }

    /// Its word, if it is a tag.
    pub fn word(self) -> Option<&'a str> {
        self.is_tag().then(|| self.tree.piece(&self.tree.words[self.span().start]))
    }

    /// The node above it.
    pub fn parent(self) -> Option<Self> {
        self.tree.node(self.record().parent as usize)
    }

    /// The next child of its parent.
    pub fn next_sibling(self) -> Option<Self> {
        self.tree.node(self.record().after as usize).filter(|next| next.record().parent == self.record().parent)
    }

    /// The nodes directly below it, left to right.
    pub fn children(self) -> impl Iterator<Item = Self> {
        let first = self.tree.node(self.index + 1).filter(|_| !self.is_childless());
        std::iter::successors(first, |child| child.next_sibling())
    }

    fn is_childless(self) -> bool {
        self.record().after as usize == self.index + 1
    }

    fn record(self) -> &'a Record {
        &self.tree.nodes[self.index]
    }
}

/// Builds trees from left to right. Phrases that end up over no words are left out.
#[derive(Default)]
pub struct TreeBuilder {
    tree: Tree,
    open: Vec<u32>,
    /// No node before this one may be left out.
    kept: usize,
}

impl TreeBuilder {
    /// With room for these numbers of phrases and words, whose labels, tags and words have so many bytes in all.
    pub(crate) fn with_capacity(phrases: usize, words: usize, bytes: usize) -> Self {
        let (text, nodes) = (String::with_capacity(bytes + phrases + 2 * words), Vec::with_capacity(phrases + words));
        Self { tree: Tree { text, nodes, words: Vec::with_capacity(words) }, open: Vec::with_capacity(32), kept: 0 }
    }

    /// Begins a phrase.
    #[inline]
    pub fn open(&mut self, label: &str) {
        let (label, start) = (self.store(label), self.tree.words.len() as u32);
        let parent = self.open.last().copied().unwrap_or(NO_PARENT);
        self.open.push(self.tree.nodes.len() as u32);
        self.tree.nodes.push(Record { label, span: start..start, parent, after: 0 });
    }

    /// Adds a tag over a word.
    #[inline]
    pub fn leaf(&mut self, tag: &str, word: &str) {
        self.open(tag);
        let word = self.store(word);
        self.tree.words.push(word);
        self.close();
    }

    /// Adds a phrase over no words. Unlike one that is opened and closed, it stays.
    pub fn empty(&mut self, label: &str) {
        self.open(label);
        self.kept = self.tree.nodes.len();
        self.close();
    }

    /// Ends the innermost open phrase.
    #[inline]
    pub fn close(&mut self) {
        let Some(index) = self.open.pop() else { return };
        let (words, nodes) = (self.tree.words.len() as u32, self.tree.nodes.len() as u32);
        let node = &mut self.tree.nodes[index as usize];
        (node.span.end, node.after) = (words, nodes);
        if node.span.is_empty() && index as usize >= self.kept {
            self.tree.text.truncate(node.label.start as usize);
            self.tree.nodes.truncate(index as usize);
        }
    }

    /// Ends phrases until only `depth` are open.
    pub fn close_to(&mut self, depth: usize) {
        while self.depth() > depth {
            self.close();
        }
    }

    /// How many words there are so far.
    pub fn words(&self) -> usize {
        self.tree.len()
    }

    /// How many phrases are open.
    pub fn depth(&self) -> usize {
        self.open.len()
    }

    /// Closes what is open and gives the tree, leaving the builder ready for another.
    pub fn finish(&mut self) -> Tree {
        self.close_to(0);
        self.kept = 0;
        let mut tree = std::mem::take(&mut self.tree);
        tree.text.shrink_to_fit();
        tree.nodes.shrink_to_fit();
        tree.words.shrink_to_fit();
        tree
    }

    #[inline]
    fn store(&mut self, piece: &str) -> Range<u32> {
        let start = self.tree.text.len() as u32;
        self.tree.text.push_str(piece);
        self.tree.text.push('\0');
        start..start + piece.len() as u32
    }
}
