//! Recognition: which states derive which spans. Starts are visited from right to left, so everything that can
//! follow a prefix is known, and one OR of bit sets extends the prefix to all its ends at once.

use super::index::Index;
use crate::base::budget::{Budget, Stop};

/// A symbol that the word at a position can stand for, and the factor on that.
#[derive(Clone, Copy, Debug)]
pub struct Leaf {
    pub position: u32,
    pub symbol: u32,
    pub weight: f32,
}

impl Leaf {
    /// The leaves of a sentence of terminals.
    fn of(words: &[u32]) -> Vec<Self> {
        (0..).zip(words.iter().copied()).map(|(position, symbol)| Self { position, symbol, weight: 1.0 }).collect()
    }
}

/// A span of a state.
#[derive(Clone, Copy, Debug, Default)]
pub struct Item {
    pub state: u32,
    pub span: [u16; 2],
}

impl Item {
    pub fn new(state: u32, [start, end]: [u32; 2]) -> Self {
        Self { state, span: [start as u16, end as u16] }
    }
}

/// One span of a [cover](Chart::cover), with the items of the symbols that derive it.
pub struct Piece {
    pub start: usize,
    pub items: Vec<Item>,
}

/// The spans of one state that share a start or, for a symbol, also those that share an end. Line 0 has none.
#[derive(Clone, Copy, Default)]
pub(super) struct Line {
    /// A state for a line from a start, or the number of states plus a symbol for a line up to an end.
    pub key: u32,
    pub position: u32,
    /// The first of the ways to make a symbol from this start; 0 for none.
    pub ways: u32,
}

/// A link in a list of the ways to make a symbol from one start.
#[derive(Clone, Copy)]
pub(super) enum Way {
    Rule { rule: u32, prefix: u32, next: u32 },
    Word { weight: f32, next: u32 },
}

#[derive(Default)]
pub struct Chart {
    /// The number of words, and of 64-bit blocks in a set of positions.
    pub(super) words: usize,
    pub(super) blocks: usize,
    /// For each key met in this sentence, where its row of `table` starts. Row 0 holds only line 0.
    rows: Vec<u32>,
    table: Vec<u32>,
    pub(super) lines: Vec<Line>,
    /// The other ends of each line's spans.
    pub(super) bits: Vec<u64>,
    pub(super) ways: Vec<Way>,
    /// Each prefix and end that has been found from the present start, and not yet followed.
    pending: Vec<[u32; 2]>,
    /// How many spans of states there are.
    pub size: usize,
}

/// The positions in one block of a set.
#[inline(always)]
pub(super) fn positions(block: usize, mut bits: u64) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        if bits == 0 {
            return None;
        }
        let position = 64 * block as u32 + bits.trailing_zeros();
        bits &= bits - 1;
        Some(position)
    })
}

/// The positions in a set.
pub(super) fn members(set: &[u64]) -> impl Iterator<Item = u32> {
    set.iter().enumerate().flat_map(|(block, &bits)| positions(block, bits))
}

impl Chart {
    /// Fills the chart for a sentence whose leaves are in order of position.
    pub fn fill(&mut self, index: &Index, words: usize, mut leaves: &[Leaf], budget: &Budget) -> Result<(), Stop> {
        self.clear(index, words);
        for start in (0..=words as u32).rev() {
            budget.check_time()?;
            self.reserve(index, budget)?;
            self.add_prefix(index, index.root, start, start as usize / 64, 1 << (start % 64));
            while let [earlier @ .., Leaf { position, symbol, weight }] = leaves
                && *position == start
            {
                self.add_way(*symbol, start, |next| Way::Word { weight: *weight, next });
                self.add_symbol(index, *symbol, start, start + 1);
                leaves = earlier;
            }
            while let Some([state, end]) = self.pending.pop() {
                self.follow(index, state, start, end);
                self.size += 1;
            }
        }
        Ok(())
    }

    /// Fills the chart for a sentence of terminals, and says whether `symbol` derives all of it.
    pub fn recognise(&mut self, index: &Index, symbol: u32, words: &[u32], budget: &Budget) -> Result<bool, Stop> {
        self.fill(index, words.len(), &Leaf::of(words), budget)?;
        Ok(self.derives(symbol, 0, words.len() as u32))
    }

    /// Whether a state derives the words from `start` up to `end`.
    pub fn derives(&self, state: u32, start: u32, end: u32) -> bool {
        self.has(self.line(state, start), end)
    }

    /// The fewest spans that cover the sentence, each one word or derived from a symbol. Of equal covers it gives the
    /// one whose later spans are longest.
    pub fn cover(&self, index: &Index) -> Vec<Piece> {
        let mut starting = vec![Vec::new(); self.words + 1];
        for (number, line) in self.lines.iter().enumerate().skip(1).filter(|(_, line)| line.key < index.root) {
            starting[line.position as usize].push(number);
        }
        // From each position, the number of spans still needed and the end of the first.
        let mut best = vec![(0, 0); self.words + 1];
        for start in (0..self.words).rev() {
            let ends = starting[start].iter().flat_map(|&line| members(self.set(line)));
            let ends = ends.filter(|&end| end as usize > start).chain([start as u32 + 1]);
            best[start] = ends.map(|end| (best[end as usize].0 + 1, end)).min().expect("one word is always a span");
        }
        let (mut cover, mut start) = (Vec::new(), 0);
        while start < self.words {
            let (_, end) = best[start];
            let lines = starting[start].iter().filter(|&&line| self.has(line, end));
            let items = lines.map(|&line| Item::new(self.lines[line].key, [start as u32, end])).collect();
            cover.push(Piece { start, items });
            start = end as usize;
        }
        cover
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.table[..])
            + size_of_val(&self.lines[..])
            + size_of_val(&self.bits[..])
            + size_of_val(&self.ways[..])
    }

    #[inline]
    pub(super) fn line(&self, key: u32, position: u32) -> usize {
        self.table[(self.rows[key as usize] + position) as usize] as usize
    }

    #[inline]
    pub(super) fn set(&self, line: usize) -> &[u64] {
        &self.bits[line * self.blocks..][..self.blocks]
    }

    #[inline]
    pub(super) fn has(&self, line: usize, position: u32) -> bool {
        self.bits[line * self.blocks + position as usize / 64] >> (position % 64) & 1 == 1
    }

    fn clear(&mut self, index: &Index, words: usize) {
        self.lines.drain(..).for_each(|line| self.rows[line.key as usize] = 0);
        self.rows.resize(index.states() + index.root as usize, 0);
        (self.words, self.blocks, self.size) = (words, words / 64 + 1, 0);
        self.table.clear();
        self.table.resize(words + 1, 0);
        self.bits.clear();
        self.bits.resize(self.blocks, 0);
        self.lines.push(Line::default());
        self.ways.clear();
        self.ways.push(Way::Word { weight: 0.0, next: 0 });
        self.pending.clear();
    }

    /// Makes room for about one more start, so that running out of memory is an error.
    fn reserve(&mut self, index: &Index, budget: &Budget) -> Result<(), Stop> {
        budget.check_bytes(self.bytes())?;
        self.table.try_reserve((index.states() * (self.words + 1)).min(self.table.len()))?;
        Ok(self.bits.try_reserve(index.states() * self.blocks)?)
    }

    /// The line, and whether it is new.
    #[inline]
    fn open(&mut self, key: u32, position: u32) -> (usize, bool) {
        let line = self.line(key, position);
        if line != 0 {
            return (line, false);
        }
        if self.rows[key as usize] == 0 {
            self.rows[key as usize] = self.table.len() as u32;
            self.table.resize(self.table.len() + self.words + 1, 0);
        }
        self.table[(self.rows[key as usize] + position) as usize] = self.lines.len() as u32;
        self.lines.push(Line { key, position, ways: 0 });
        (0..self.blocks).for_each(|_| self.bits.push(0));
        (self.lines.len() - 1, true)
    }

    fn add_way(&mut self, symbol: u32, start: u32, way: impl FnOnce(u32) -> Way) {
        let (line, _) = self.open(symbol, start);
        let next = std::mem::replace(&mut self.lines[line].ways, self.ways.len() as u32);
        self.ways.push(way(next));
    }

    /// Adds one block of ends to a prefix.
    #[inline]
    fn add_prefix(&mut self, index: &Index, state: u32, start: u32, block: usize, ends: u64) {
        let (line, is_new) = self.open(state, start);
        if is_new {
            for &rule in &index.prefix(state).completes {
                let left = index.rules[rule as usize].left;
                self.add_way(left, start, |next| Way::Rule { rule, prefix: line as u32, next });
            }
        }
        let known = &mut self.bits[line * self.blocks + block];
        let new = ends & !*known;
        *known |= new;
        for end in positions(block, new) {
            self.pending.push([state, end]);
        }
    }

    #[inline]
    fn add_symbol(&mut self, index: &Index, symbol: u32, start: u32, end: u32) {
        let from_start = self.line(symbol, start);
        if self.has(from_start, end) {
            return;
        }
        let (up_to_end, _) = self.open(index.states() as u32 + symbol, end);
        for (line, position) in [(from_start, end), (up_to_end, start)] {
            self.bits[line * self.blocks + position as usize / 64] |= 1 << (position % 64);
        }
        for &state in &index.openings[symbol as usize] {
            self.add_prefix(index, state, start, end as usize / 64, 1 << (end % 64));
        }
    }

    /// Completes and extends a prefix. What extends an empty one is not known yet, and finds it by its openings.
    fn follow(&mut self, index: &Index, state: u32, start: u32, end: u32) {
        let prefix = index.prefix(state);
        for &rule in &prefix.completes {
            self.add_symbol(index, index.rules[rule as usize].left, start, end);
        }
        if start == end {
            return;
        }
        for &[symbol, longer] in &prefix.longer {
            let line = self.line(symbol, end);
            if line == 0 {
                continue;
            }
            for block in end as usize / 64..self.blocks {
                let ends = self.bits[line * self.blocks + block];
                if ends != 0 {
                    self.add_prefix(index, longer, start, block, ends);
                }
            }
        }
    }
}
