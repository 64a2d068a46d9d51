//! The table of adjacent pairs of symbols, with the contexts of each: the expression-context matrix.

use std::ops::Range;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;

/// x ln x.
#[inline]
pub fn f(count: i64) -> f64 {
    static SMALL: LazyLock<[f64; 2048]> = LazyLock::new(|| std::array::from_fn(|x| x as f64 * (x.max(1) as f64).ln()));
    SMALL.get(count as usize).copied().unwrap_or_else(|| count as f64 * (count as f64).ln())
}

/// A pair of symbols between two others, and how many times that counts.
#[derive(Clone, Copy)]
pub struct Occurrence {
    pub pair: [u32; 2],
    pub context: [u32; 2],
    pub count: u32,
}

pub struct Cell {
    pub pair: [u32; 2],
    pub count: i64,
    /// The sum of f over its counts in each context.
    pub spread: f64,
    entries: Range<usize>,
}

pub struct Table {
    pub cells: Vec<Cell>,
    /// The cells of each row, and those of each column.
    pub lines: [Vec<Vec<u32>>; 2],
    pub contexts: FxHashMap<[u32; 2], u32>,
    /// For each cell in turn, the number of each of its contexts and the count there.
    entries: Vec<[u32; 2]>,
}

impl Table {
    pub fn new(symbols: usize, occurrences: impl Iterator<Item = Occurrence>) -> Self {
        let mut contexts = FxHashMap::default();
        // One number for each occurrence, so that a plain sort groups them by pair and then by context.
        let number = |Occurrence { pair, context, count }| {
            let next = contexts.len() as u32;
            let [left, right, context, count] =
                [pair[0], pair[1], *contexts.entry(context).or_insert(next), count].map(u128::from);
            left << 96 | right << 64 | context << 32 | count
        };
        let mut sorted: Vec<_> = occurrences.map(number).collect();
        sorted.sort_unstable();
        let mut table = Self {
            cells: Vec::new(),
            lines: [(); 2].map(|()| vec![Vec::new(); symbols]),
            contexts,
            entries: Vec::new(),
        };
        for own in sorted.chunk_by(|a, b| a >> 64 == b >> 64) {
            let (pair, first) = ([(own[0] >> 96) as u32, (own[0] >> 64) as u32], table.entries.len());
            let entry = |same: &[u128]| [(same[0] >> 32) as u32, same.iter().map(|&packed| packed as u32).sum()];
            table.entries.extend(own.chunk_by(|a, b| a >> 32 == b >> 32).map(entry));
            let counts = table.entries[first..].iter().map(|entry| i64::from(entry[1]));
            (0..2).for_each(|side| table.lines[side][pair[side] as usize].push(table.cells.len() as u32));
            table.cells.push(Cell {
                pair,
                count: counts.clone().sum(),
                spread: counts.map(f).sum(),
                entries: first..table.entries.len(),
            });
        }
        table
    }

    #[inline]
    pub fn entries(&self, cell: &Cell) -> &[[u32; 2]] {
        &self.entries[cell.entries.clone()]
    }

    /// The cells of a row, on side 0, or of a column.
    #[inline]
    pub fn line(&self, side: usize, symbol: u32) -> impl ExactSizeIterator<Item = &Cell> {
        self.lines[side][symbol as usize].iter().map(|&cell| &self.cells[cell as usize])
    }

    pub fn size(&self) -> usize {
        self.entries.len()
    }
}
