//! The symbols of a binarised grammar. Tags and phrase labels are apart, as treebanks use some names for both.

use crate::base::error::{Error, Result};
use crate::base::symbols::Symbols;
use crate::syntax::spelling::escape;
use crate::syntax::tree::{ROOT, Tree};

/// The most tags, and the most phrase labels, in one grammar.
pub const MAX_NAMES: usize = 10_000;

/// A tag, a phrase label A, or the partial phrase @A that binarising makes. Tags come first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Symbol(pub u32);

impl Symbol {
    #[inline(always)]
    pub fn index(self) -> usize {
        self.0 as usize
    }

    /// @A, for the phrase label A.
    pub fn partial(self) -> Self {
        Self(self.0 + 1)
    }
}

/// The names of the symbols.
#[derive(Clone, Debug)]
pub struct Alphabet {
    pub tags: Symbols,
    /// Phrase labels, the wrapper first.
    pub labels: Symbols,
}

impl Alphabet {
    /// The names that cleaned trees use.
    pub fn of<'a>(trees: impl Iterator<Item = &'a Tree>) -> Result<Self> {
        let (mut tags, mut labels) = (Symbols::default(), Symbols::default());
        labels.intern(ROOT);
        for node in trees.flat_map(Tree::nodes) {
            if node.is_tag() { &mut tags } else { &mut labels }.intern(&escape(node.label()));
        }
        if tags.len().max(labels.len()) > MAX_NAMES {
            return Err(Error::limit(format!(
                "the treebank has more than {MAX_NAMES} different tags or phrase labels"
            )));
        }
        Ok(Self { tags, labels })
    }

    /// The number of symbols.
    pub fn len(&self) -> usize {
        self.tags.len() + 2 * self.labels.len()
    }

    pub fn symbols(&self) -> impl Iterator<Item = Symbol> + use<> {
        (0..self.len() as u32).map(Symbol)
    }

    pub fn tag_symbols(&self) -> impl Iterator<Item = Symbol> + use<> {
        (0..self.tags.len() as u32).map(Symbol)
    }

    pub fn root(&self) -> Symbol {
        Symbol(self.tags.len() as u32)
    }

    pub fn tag(&self, name: &str) -> Option<Symbol> {
        self.tags.get(&escape(name)).map(Symbol)
    }

    pub fn phrase(&self, name: &str) -> Option<Symbol> {
        self.labels.get(&escape(name)).map(|label| Symbol(self.root().0 + 2 * label))
    }

    pub fn is_tag(&self, symbol: Symbol) -> bool {
        symbol < self.root()
    }

    pub fn is_partial(&self, symbol: Symbol) -> bool {
        !self.is_tag(symbol) && (symbol.0 - self.root().0) % 2 == 1
    }

    /// `tag`, `phrase` or `partial`.
    pub fn kind(&self, symbol: Symbol) -> &'static str {
        if self.is_tag(symbol) {
            "tag"
        } else if self.is_partial(symbol) {
            "partial"
        } else {
            "phrase"
        }
    }

    /// The tag or label; for @A, that is A.
    pub fn name(&self, symbol: Symbol) -> &str {
        if self.is_tag(symbol) { self.tags.name(symbol.0) } else { self.labels.name((symbol.0 - self.root().0) / 2) }
    }
}
