//! A sentence as one level of a cascade sees it: each phrase found so far stands as its head word, under its label.

use crate::syntax::chunks::Table;
use crate::syntax::heads::HeadTable;
use crate::syntax::schemes::Chunk;

/// The columns of [`Level::table`].
pub const WIDTH: usize = 6;

/// A word or phrase.
#[derive(Clone, Copy)]
pub struct Item<'a> {
    start: usize,
    end: usize,
    label: &'a str,
    head: usize,
    first_child: &'a str,
    /// Whether the level just below made it.
    is_new: bool,
}

pub struct Level<'a, 'b> {
    words: &'b Table<'a>,
    pub items: Vec<Item<'a>>,
}

impl<'a, 'b> Level<'a, 'b> {
    pub fn of_words(words: &'b Table<'a>) -> Self {
        let item = |word| Item {
            start: word,
            end: word + 1,
            label: words.tag(word),
            head: word,
            first_child: "-",
            is_new: false,
        };
        Self { words, items: (0..words.len()).map(item).collect() }
    }

    /// A row for each item: its head word, its label, its head's tag, its first word, its first child's label, and
    /// whether it is new.
    pub fn table(&self) -> Table<'a> {
        let row = |item: &Item<'a>| {
            let (head, first) = (self.words.get(item.head, 0), self.words.get(item.start, 0));
            let age = if item.is_new { "new" } else { "old" };
            [head, item.label, self.words.tag(item.head), first, item.first_child, age]
        };
        Table { width: WIDTH, fields: self.items.iter().flat_map(row).collect() }
    }

    /// A chunk of items as one of words.
    pub fn to_words<'c>(&self, chunk: Chunk<'c>) -> Chunk<'c> {
        Chunk { start: self.items[chunk.start].start, end: self.items[chunk.end - 1].end, ..chunk }
    }

    /// The items that hold the words of a chunk.
    pub fn to_items<'c>(&self, chunk: Chunk<'c>) -> Chunk<'c> {
        let start = self.items.partition_point(|item| item.end <= chunk.start);
        Chunk { start, end: self.items.partition_point(|item| item.start < chunk.end), ..chunk }
    }

    /// Makes each of these chunks of items, which do not nest, into one item.
    pub fn join(&mut self, chunks: &[Chunk<'a>], heads: &HeadTable) {
        let (mut joined, mut next) = (Vec::with_capacity(self.items.len()), 0);
        let old = |item: &Item<'a>| Item { is_new: false, ..*item };
        for &chunk in chunks {
            let children = &self.items[chunk.start..chunk.end];
            let head = heads.head_child(chunk.label, &children.iter().map(|child| child.label).collect::<Vec<_>>());
            let Chunk { start, end, label } = self.to_words(chunk);
            joined.extend(self.items[next..chunk.start].iter().map(old));
            let (head, first_child) = (children[head].head, children[0].label);
            joined.push(Item { start, end, label, head, first_child, is_new: true });
            next = chunk.end;
        }
        joined.extend(self.items[next..].iter().map(old));
        self.items = joined;
    }
}
