//! A list of trees, each with the weight it has in training.

use std::borrow::Cow;

use super::chunks::Chunks;
use super::clean::Cleaner;
use super::dependencies::{Column, Dependencies};
use super::sentence::Sentence;
use super::tree::{Node, ROOT, Tree};
use crate::base::error::{Error, Result};
use crate::base::options::Options;
use crate::base::settings::{KEEP_FUNCTION_TAGS, MAX_WORDS, WEIGHT};

/// One sentence of a treebank.
#[derive(Clone, Debug)]
pub struct Entry {
    /// Its cleaned tree, which has no words if the sentence has only dependencies.
    pub tree: Tree,
    /// Its dependencies, if it came with any.
    pub dependencies: Option<Dependencies>,
    /// Its columns, if it came with chunk tags. Its tree then has those chunks as phrases.
    pub chunks: Option<Box<Chunks>>,
    /// If its tree was converted from its dependencies, the share of their heads that the tree agrees with.
    pub confidence: Option<f64>,
    /// How many times it counts in training.
    pub weight: f32,
    /// The first word of each `S` that had a function tag, which keeps its verbs out of the chunk before it.
    pub(crate) marked_clauses: Box<[u32]>,
}

impl Entry {
    /// Its dependencies or, if it has only phrases, its tagged words with no heads.
    pub(crate) fn to_dependencies(&self) -> Result<Cow<'_, Dependencies>> {
        let tagged =
            || Sentence::from_tagged(self.tree.tagged()).map(|sentence| Cow::Owned(Dependencies::of(&sentence)));
        self.dependencies.as_ref().map_or_else(tagged, |own| Ok(Cow::Borrowed(own)))
    }

    /// Each tag with its word.
    pub(crate) fn tagged(&self) -> impl Iterator<Item = (&str, &str)> {
        let own = self
            .dependencies
            .iter()
            .flat_map(|own| (0..own.len()).map(|word| (own.tag(word), own.get(word, Column::Form))));
        self.tree.tagged().chain(own.filter(|_| self.tree.is_empty()))
    }
}

impl From<Tree> for Entry {
    fn from(tree: Tree) -> Self {
        Self { tree, dependencies: None, chunks: None, confidence: None, weight: 1.0, marked_clauses: Box::default() }
    }
}

impl From<Dependencies> for Entry {
    fn from(dependencies: Dependencies) -> Self {
        Self { dependencies: Some(dependencies), ..Tree::default().into() }
    }
}

impl From<Chunks> for Entry {
    fn from(chunks: Chunks) -> Self {
        let tree = chunks.to_tree();
        (chunks, tree).into()
    }
}

impl From<(Chunks, Tree)> for Entry {
    fn from((chunks, tree): (Chunks, Tree)) -> Self {
        Self { chunks: Some(Box::new(chunks)), ..tree.into() }
    }
}

impl<T: Into<Entry>> FromIterator<T> for Treebank {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Self { entries: items.into_iter().map(Into::into).collect(), ..Self::default() }
    }
}

/// Cleaned trees, dependencies or chunks, from files, folders or memory.
#[derive(Clone, Debug, Default)]
pub struct Treebank {
    pub(crate) entries: Vec<Entry>,
    /// The one file that it came from, for messages about its lines.
    pub(crate) file: Option<String>,
    pub(crate) skipped: usize,
}

impl Treebank {
    /// The sentences in the order they were read.
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// How many invalid sentences were passed over under the `skip-invalid` option.
    pub fn skipped(&self) -> usize {
        self.skipped
    }

    /// The trees in the order they were read.
    pub fn trees(&self) -> impl ExactSizeIterator<Item = &Tree> + Clone {
        self.entries.iter().map(|entry| &entry.tree)
    }

    /// The sentences that have dependencies and any words.
    pub fn dependencies(&self) -> impl Iterator<Item = &Dependencies> + Clone {
        self.entries.iter().filter_map(|entry| entry.dependencies.as_ref()).filter(|sentence| !sentence.is_empty())
    }

    /// Whether it holds dependencies that have not been converted to phrases.
    pub fn has_dependencies(&self) -> bool {
        self.entries.iter().any(|entry| entry.dependencies.is_some() && entry.confidence.is_none())
    }

    /// Whether it holds sentences of a column file.
    pub fn has_chunks(&self) -> bool {
        self.entries.iter().any(|entry| entry.chunks.is_some())
    }

    /// Adds the name of its file to an error.
    pub(crate) fn blame(&self, error: Error) -> Error {
        Error { file: error.file.or_else(|| self.file.clone()), ..error }
    }

    /// The sentences with dependencies and their weights, once none is found to pass `max-words`.
    pub(crate) fn weighted(&self, options: &Options) -> Result<Vec<(&Dependencies, f32)>> {
        let most = options.get(&MAX_WORDS);
        if let Some(long) = self.dependencies().find(|sentence| sentence.len() > most) {
            return Err(self.blame(Error::too_many_words(long.len(), most).at_line(long.line)));
        }
        let all = self.entries.iter().filter_map(|entry| Some((entry.dependencies.as_ref()?, entry.weight)));
        Ok(all.filter(|(sentence, _)| !sentence.is_empty()).collect())
    }

    /// The same, where it is an error if no word has a head.
    pub(crate) fn with_heads(&self, options: &Options) -> Result<Vec<(&Dependencies, f32)>> {
        self.check_heads().and_then(|()| self.weighted(options))
    }

    /// Fails unless some word has a head.
    pub fn check_heads(&self) -> Result<()> {
        let has_head = self.dependencies().any(|sentence| sentence.heads().iter().any(Option::is_some));
        has_head
            .then_some(())
            .ok_or_else(|| self.blame(Error::input("there are no dependency trees; expected CoNLL-U with heads")))
    }

    /// Fails unless some tree has words.
    pub fn check_phrases(&self) -> Result<()> {
        let hint = if self.has_dependencies() { "; this is CoNLL-U, which `deps train` learns from" } else { "" };
        (self.word_count() > 0)
            .then_some(())
            .ok_or_else(|| self.blame(Error::input(format!("there are no trees with words{hint}"))))
    }

    pub(crate) fn entry(&self, index: usize) -> Result<&Entry> {
        self.entries
            .get(index)
            .ok_or_else(|| Error::usage(format!("no tree {index} in a treebank of {}", self.entries.len())))
    }

    /// The number of words in all trees.
    pub fn word_count(&self) -> usize {
        self.trees().map(Tree::len).sum()
    }

    /// Adds a tree from a parser or another treebank, with a weight in the range of the `weight` option.
    /// A written grammar's tree gets the wrapper, loses its empty phrases, and has bare words tagged as themselves.
    pub fn push(&mut self, mut tree: Tree, weight: f64) -> Result<()> {
        WEIGHT.check(&weight.to_string())?;
        let is_odd = |node: Node| node.label().is_empty() || node.span().is_empty();
        if tree.node(0).is_some_and(|root| root.label() != ROOT || root.is_tag()) || tree.nodes().any(is_odd) {
            tree = Cleaner::new(&Options::new().with(KEEP_FUNCTION_TAGS.name, "true")?, false).clean(&tree);
        }
        self.entries.push(Entry { weight: weight as f32, ..tree.into() });
        Ok(())
    }

    /// Adds the trees of `other`, which keep their weights.
    pub fn append(&mut self, mut other: Treebank) {
        self.file = other.file.filter(|_| self.entries.is_empty());
        self.skipped += other.skipped;
        match self.entries.is_empty() {
            true => self.entries = other.entries,
            false => self.entries.append(&mut other.entries),
        }
    }
}
