//! A list of trees, each with the weight it has in training.

use super::clean::Cleaner;
use super::tree::{Node, ROOT, Tree};
use crate::base::error::Result;
use crate::base::options::Options;
use crate::base::settings::{KEEP_FUNCTION_TAGS, WEIGHT};

/// One sentence of a treebank.
#[derive(Clone, Debug)]
pub struct Entry {
    /// Its cleaned tree.
    pub tree: Tree,
    /// How many times it counts in training.
    pub weight: f32,
}

/// Cleaned trees from files, folders or memory.
#[derive(Clone, Debug, Default)]
pub struct Treebank {
    pub(crate) entries: Vec<Entry>,
}

impl Treebank {
    /// The sentences in the order they were read.
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// The trees in the order they were read.
    pub fn trees(&self) -> impl ExactSizeIterator<Item = &Tree> + Clone {
        self.entries.iter().map(|entry| &entry.tree)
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
        self.entries.push(Entry { tree, weight: weight as f32 });
        Ok(())
    }

    /// Adds the trees of `other`, which keep their weights.
    pub fn append(&mut self, mut other: Treebank) {
        self.entries.append(&mut other.entries);
    }
}
