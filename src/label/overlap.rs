//! Exact nearest neighbours where values are either equal or wholly different.
//!
//! Rows that are alike lie together in blocks. A block can share with a query only those features that occur somewhere
//! in it, which bounds its distance. So blocks are scanned from the most promising, until no other could vote.

use std::ops::Range;

use super::ib1::{Memory, Nearest};
use crate::numeric::simd::{Cpu, vectorised};

const BLOCK: usize = 32;
/// Bounds are bytes, and are compared so many at a time.
const GROUP: usize = 64;
/// Blocks whose bounds differ by no more than this are scanned in one round.
const BAND: u8 = 12;

/// The blocks in which a feature occurs.
enum Presence {
    /// Their numbers, in `lists`.
    Listed(Range<u32>),
    /// Its coarse weight or zero for every block, from here in `maps`.
    Mapped(usize),
}

pub struct Overlap {
    weights: Vec<u32>,
    /// The weights in units of `unit`, rounded up. They add up to at most 255.
    coarse: Vec<u8>,
    unit: u32,
    rows: usize,
    /// For each block, a line for each template.
    blocks: Vec<[u32; BLOCK]>,
    presence: Vec<Presence>,
    lists: Vec<u32>,
    maps: Vec<u8>,
}

impl Overlap {
    pub fn new(memory: &Memory) -> Self {
        let (rows, width, weights) = (memory.classes.len(), memory.order.len(), memory.weights.clone());
        let unit = weights.iter().sum::<u32>().div_ceil(255 - width as u32).max(1);
        let coarse: Vec<_> = weights.iter().map(|weight| weight.div_ceil(unit) as u8).collect();
        let mut blocks = vec![[u32::MAX; BLOCK]; rows.div_ceil(BLOCK) * width];
        let mut found = vec![(0, Vec::new()); memory.shape.features];
        for row in 0..rows {
            for (column, &feature) in memory.row(row).iter().enumerate() {
                blocks[row / BLOCK * width + column][row % BLOCK] = feature;
                let (weight, list) = &mut found[feature as usize];
                *weight = coarse[column];
                list.extend(Some((row / BLOCK) as u32).filter(|block| list.last() != Some(block)));
            }
        }
        let (length, mut lists, mut maps) = (rows.div_ceil(BLOCK).next_multiple_of(GROUP), Vec::new(), Vec::new());
        let store = |(weight, list): (u8, Vec<u32>)| {
            if list.len() < length / 32 {
                lists.extend(&list);
                return Presence::Listed((lists.len() - list.len()) as u32..lists.len() as u32);
            }
            let start = maps.len();
            maps.resize(start + length, 0);
            list.into_iter().for_each(|block| maps[start + block as usize] = weight);
            Presence::Mapped(start)
        };
        let presence = found.into_iter().map(store).collect();
        Self { weights, coarse, unit, rows, blocks, presence, lists, maps }
    }

    /// Offers every row that can vote. `bounds` is scratch.
    pub fn search(&self, cpu: Cpu, query: &[u32], bounds: &mut Vec<u8>, nearest: &mut Nearest) {
        let (blocks, total) = (self.rows.div_ceil(BLOCK), self.weights.iter().sum::<u32>());
        let length = blocks.next_multiple_of(GROUP);
        bounds.clear();
        bounds.resize(length + length / GROUP, 0);
        // How alike each block can be, and the greatest of each group of those.
        let (bounds, tops) = bounds.split_at_mut(length);
        vectorised!(cpu, |_simd| {
            for column in 0..query.len() {
                match self.presence[query[column] as usize] {
                    Presence::Listed(Range { start, end }) => {
                        for &block in &self.lists[start as usize..end as usize] {
                            bounds[block as usize] = bounds[block as usize].wrapping_add(self.coarse[column]);
                        }
                    }
                    Presence::Mapped(start) => {
                        let map = &self.maps[start..][..length];
                        for block in 0..length {
                            bounds[block] = bounds[block].wrapping_add(map[block]);
                        }
                    }
                }
            }
            let (groups, mut highest) = (bounds.as_chunks::<GROUP>().0, 0);
            for group in 0..groups.len() {
                let mut top = 0;
                for lane in 0..GROUP {
                    top = top.max(groups[group][lane]);
                }
                (tops[group], highest) = (top, highest.max(top));
            }
            // Each round takes a band of bounds, and ends the search if the next is too low.
            loop {
                let needed = |nearest: &Nearest| total.saturating_sub(nearest.bound()).div_ceil(self.unit) as u8;
                let lowest = highest.saturating_sub(BAND).max(needed(nearest));
                if lowest > highest {
                    break;
                }
                for group in 0..groups.len() {
                    if tops[group] < lowest {
                        continue;
                    }
                    let mut chosen = 0u64;
                    for lane in 0..GROUP {
                        chosen |= u64::from(groups[group][lane].wrapping_sub(lowest) <= highest - lowest) << lane;
                    }
                    while chosen != 0 {
                        self.scan(group * GROUP + chosen.trailing_zeros() as usize, query, total, nearest);
                        chosen &= chosen - 1;
                    }
                }
                let Some(next) = lowest.checked_sub(1) else { break };
                highest = next;
            }
        })
    }

    /// Offers the rows of the blocks that hold any of these rows.
    pub fn search_within(&self, cpu: Cpu, query: &[u32], rows: Range<usize>, nearest: &mut Nearest) {
        let total = self.weights.iter().sum();
        vectorised!(cpu, |_simd| for block in rows.start / BLOCK..rows.end.div_ceil(BLOCK) {
            self.scan_part(block, rows.start.max(block * BLOCK)..rows.end, query, total, nearest);
        })
    }

    #[inline(always)]
    fn scan(&self, block: usize, query: &[u32], total: u32, nearest: &mut Nearest) {
        if block * BLOCK < self.rows {
            self.scan_part(block, block * BLOCK..self.rows, query, total, nearest);
        }
    }

    #[inline(always)]
    fn scan_part(&self, block: usize, rows: Range<usize>, query: &[u32], total: u32, nearest: &mut Nearest) {
        let (lines, mut distances) = (&self.blocks[block * query.len()..][..query.len()], [total; BLOCK]);
        for column in 0..query.len() {
            let (feature, weight) = (query[column], self.weights[column]);
            for lane in 0..BLOCK {
                distances[lane] = distances[lane].wrapping_sub(if lines[column][lane] == feature { weight } else { 0 });
            }
        }
        let (bound, mut near) = (nearest.bound(), 0u32);
        for lane in 0..BLOCK {
            near |= u32::from(distances[lane] <= bound) << lane;
        }
        while near != 0 {
            let lane = near.trailing_zeros() as usize;
            if rows.contains(&(block * BLOCK + lane)) {
                nearest.offer(distances[lane], block * BLOCK + lane);
            }
            near &= near - 1;
        }
    }
}
