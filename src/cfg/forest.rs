//! The part of a chart that some whole tree uses. Each span of a state is a numbered *cell*. Edges are not
//! stored: ANDing the ends of a prefix with the starts of a symbol lists them again whenever they are needed.

use super::chart::{Chart, Item, Way, members, positions};
use super::index::Index;
use crate::base::budget::{Budget, Stop};

/// The cell that stands for a missing child, and whose value is always one.
pub const NOTHING: u32 = 0;
/// What one cell takes here and in the passes over the forest.
const CELL_BYTES: usize = 48;
/// Far more rounds than any cycle needs that is left at least once in a thousand times.
pub(super) const MOST_ROUNDS: usize = 100_000;

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Made {
    /// A symbol from a word, with the weight of that.
    Word(f32),
    /// A symbol from the whole right side of a rule.
    Rule(u32),
    /// A prefix from a shorter one and a symbol.
    Join,
}

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub struct Edge {
    pub made: Made,
    pub children: [u32; 2],
}

/// A cell in its [group](Forest::groups).
#[derive(Clone, Copy)]
pub struct Member {
    pub cell: u32,
    /// Flips from one group to the next.
    parity: bool,
}

/// The memory of a forest, which serves one sentence after another.
#[derive(Default)]
pub struct Cells {
    /// Which of the chart's bits are used. A prefix's spans are marked by start, and a symbol's by end.
    used: Vec<u64>,
    /// For each line, what to add to a position to get its cell.
    offsets: Vec<u32>,
    items: Vec<Item>,
    /// The cells, each after those it is made from, but for cycles.
    order: Vec<Member>,
    pending: Vec<Item>,
    /// The [`sort_key`] of each item that is used.
    keys: Vec<u64>,
}

#[derive(Clone, Copy)]
pub struct Forest<'a> {
    pub index: &'a Index,
    chart: &'a Chart,
    cells: &'a Cells,
}

/// The line that numbers an item, and its position there.
#[inline]
fn place(index: &Index, chart: &Chart, item: Item) -> (usize, u32) {
    let [start, end] = item.span.map(u32::from);
    if item.state < index.root {
        (chart.line(index.states() as u32 + item.state, end), start)
    } else {
        (chart.line(item.state, start), end)
    }
}

/// An item as a number that sorts by width, start and rank, and so after those of the items it is made from.
#[inline]
fn sort_key(index: &Index, item: Item) -> u64 {
    let [start, end] = item.span.map(u64::from);
    (end - start) << 48 | start << 32 | u64::from(index.ranks[item.state as usize])
}

#[inline]
fn item_of(index: &Index, key: u64) -> Item {
    let (width, start, rank) = ((key >> 48) as u32, u32::from((key >> 32) as u16), key as u32);
    Item::new(index.by_rank[rank as usize], [start, start + width])
}

impl Cells {
    /// The forest below these items of a chart.
    pub fn select<'a>(
        &'a mut self,
        index: &'a Index,
        chart: &'a Chart,
        roots: &[Item],
        budget: &Budget,
    ) -> Result<Forest<'a>, Stop> {
        self.used.clear();
        self.used.try_reserve(chart.bits.len())?;
        self.used.resize(chart.bits.len(), 0);
        self.keys.clear();
        self.pending.clear();
        roots.iter().for_each(|&root| self.mark(index, chart, root));
        while let Some(item) = self.pending.pop() {
            if self.keys.len().is_multiple_of(4096) {
                budget.check_time()?;
                budget.check_bytes(2 * chart.bytes() + self.keys.len() * CELL_BYTES)?;
                self.keys.try_reserve(4096)?;
            }
            self.keys.push(sort_key(index, item));
            self.mark_children(index, chart, item);
        }
        self.number(index, chart, budget)?;
        Ok(Forest { index, chart, cells: self })
    }

    #[inline]
    fn mark(&mut self, index: &Index, chart: &Chart, item: Item) {
        let (line, position) = place(index, chart, item);
        self.mark_block(chart, line, position as usize / 64, 1 << (position % 64), |_| item);
    }

    #[inline]
    fn mark_block(&mut self, chart: &Chart, line: usize, block: usize, bits: u64, item: impl Fn(u32) -> Item) {
        let used = &mut self.used[line * chart.blocks + block];
        let new = bits & !*used;
        *used |= new;
        for position in positions(block, new) {
            self.pending.push(item(position));
        }
    }

    fn mark_children(&mut self, index: &Index, chart: &Chart, item: Item) {
        let [start, end] = item.span.map(u32::from);
        if item.state < index.root {
            return ways(chart, item, |_, line| {
                if line != 0 {
                    self.mark(index, chart, Item { state: chart.lines[line].key, ..item });
                }
            });
        }
        if item.state > index.root {
            let (prefix, [left, right]) = (index.prefix(item.state), halves(index, chart, item));
            for block in start as usize / 64..=end as usize / 64 {
                let splits = chart.set(left)[block] & chart.set(right)[block];
                self.mark_block(chart, left, block, splits, |split| Item::new(prefix.shorter, [start, split]));
                self.mark_block(chart, right, block, splits, |split| Item::new(prefix.last, [split, end]));
            }
        }
    }

    /// Gives each line the cells from its first used position to its last.
    fn number(&mut self, index: &Index, chart: &Chart, budget: &Budget) -> Result<(), Stop> {
        let mut count = 1_usize;
        self.offsets.clear();
        self.offsets.extend(self.used.chunks_exact(chart.blocks).map(|set| {
            let Some(top) = set.iter().rposition(|&block| block != 0) else { return 0 };
            let first = members(set).next().unwrap_or(0);
            let last = 64 * top as u32 + set[top].ilog2();
            let offset = (count as u32).wrapping_sub(first);
            count += (last - first + 1) as usize;
            offset
        }));
        budget.check_bytes(2 * chart.bytes() + count * CELL_BYTES)?;
        self.items.clear();
        self.items.try_reserve(count)?;
        self.items.resize(count, Item::default());
        self.order.clear();
        self.order.try_reserve(self.keys.len())?;
        self.keys.sort_unstable();
        let (mut last_group, mut parity) = (None, false);
        for &key in &self.keys {
            let item = item_of(index, key);
            let (line, position) = place(index, chart, item);
            let cell = self.offsets[line].wrapping_add(position);
            self.items[cell as usize] = item;
            let group = Some((item.span, index.cycles[item.state as usize]));
            parity ^= group != last_group;
            last_group = group;
            self.order.push(Member { cell, parity });
        }
        Ok(())
    }
}

/// Visits each way to make a symbol's item, with the line of the right side; for a word, line 0.
#[inline]
fn ways(chart: &Chart, item: Item, mut visit: impl FnMut(Made, usize)) {
    let [start, end] = item.span.map(u32::from);
    let mut link = chart.lines[chart.line(item.state, start)].ways;
    while link != 0 {
        let way = chart.ways[link as usize];
        match way {
            Way::Rule { rule, prefix, .. } if chart.has(prefix as usize, end) => {
                visit(Made::Rule(rule), prefix as usize)
            }
            Way::Word { weight, .. } if end == start + 1 => visit(Made::Word(weight), 0),
            _ => {}
        }
        let (Way::Rule { next, .. } | Way::Word { next, .. }) = way;
        link = next;
    }
}

/// The lines of the shorter prefix and of the last symbol of a prefix's item.
#[inline]
fn halves(index: &Index, chart: &Chart, item: Item) -> [usize; 2] {
    let prefix = index.prefix(item.state);
    [
        chart.line(prefix.shorter, item.span[0].into()),
        chart.line(index.states() as u32 + prefix.last, item.span[1].into()),
    ]
}

impl Forest<'_> {
    /// One more than the highest cell.
    pub fn len(&self) -> usize {
        self.cells.items.len()
    }

    pub fn cell(&self, item: Item) -> u32 {
        let (line, position) = place(self.index, self.chart, item);
        self.cells.offsets[line].wrapping_add(position)
    }

    pub fn item(&self, cell: u32) -> Item {
        self.cells.items[cell as usize]
    }

    #[inline]
    pub fn edges(&self, cell: u32, mut visit: impl FnMut(Edge)) {
        let (Self { index, chart, cells }, item) = (*self, self.item(cell));
        let at = |line: usize, position: u32| cells.offsets[line].wrapping_add(position);
        if item.state < index.root {
            let child = |line| if line == 0 { NOTHING } else { at(line, item.span[1].into()) };
            return ways(chart, item, |made, line| visit(Edge { made, children: [child(line), NOTHING] }));
        }
        if item.state == index.root {
            return visit(Edge { made: Made::Join, children: [NOTHING; 2] });
        }
        let [left, right] = halves(index, chart, item);
        for block in usize::from(item.span[0]) / 64..=usize::from(item.span[1]) / 64 {
            for split in positions(block, chart.set(left)[block] & chart.set(right)[block]) {
                visit(Edge { made: Made::Join, children: [at(left, split), at(right, split)] });
            }
        }
    }

    /// The cells from the bottom up, one at a time, except that those of a cycle come together.
    pub fn groups(&self) -> impl DoubleEndedIterator<Item = &[Member]> {
        self.cells.order.chunk_by(|a, b| a.parity == b.parity)
    }

    /// Gives each cell its `value_of` those below it, going round each cycle until `same` says that nothing moves.
    #[inline]
    pub fn evaluate<T: Clone>(
        &self,
        values: &mut Vec<T>,
        [zero, one]: [T; 2],
        value_of: impl Fn(u32, &[T]) -> T,
        same: impl Fn(&T, &T) -> bool,
        budget: &Budget,
    ) -> Result<(), Stop> {
        values.clear();
        values.try_reserve(self.len())?;
        values.resize(self.len(), zero);
        values[NOTHING as usize] = one;
        for (number, group) in self.groups().enumerate() {
            if number % 256 == 0 {
                budget.check_time()?;
            }
            for _ in 0..MOST_ROUNDS {
                let mut settled = true;
                for &Member { cell, .. } in group {
                    let value = value_of(cell, values);
                    settled &= group.len() == 1 || same(&value, &values[cell as usize]);
                    values[cell as usize] = value;
                }
                if settled {
                    break;
                }
            }
        }
        Ok(())
    }
}
