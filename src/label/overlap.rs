//! Exact nearest neighbours where values are either equal or wholly different.
//!
//! Rows that are alike lie together in blocks. A block can share with a query only those features that occur somewhere
//! in it, which bounds its distance. So blocks are scanned from the most promising, until no other could vote.

use std::ops::Range;

use super::memory::{BLOCK, Memory, Nearest};
use crate::numeric::simd::{Cpu, vectorised};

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

/// Which blocks of a memory hold each feature.
pub struct Overlap {
    /// The weights in units of `unit`, rounded up. They add up to at most 255.
    coarse: Vec<u8>,
    unit: u32,
    /// The number of blocks, rounded up to whole groups.
    length: usize,
    presence: Vec<Presence>,
    lists: Vec<u32>,
    maps: Vec<u8>,
}

impl Overlap {
    pub fn new(memory: &Memory) -> Self {
        let unit = memory.total_weight().div_ceil(255 - memory.shape.width as u32).max(1);
        let coarse: Vec<_> = memory.weights.iter().map(|weight| weight.div_ceil(unit) as u8).collect();
        // For each feature, its coarse weight and its blocks.
        let mut found = vec![(0, Vec::new()); memory.shape.features];
        for row in 0..memory.len() {
            let block = (row / BLOCK) as u32;
            for (column, feature) in memory.row(row).enumerate() {
                let (weight, list) = &mut found[feature as usize];
                *weight = coarse[column];
                if list.last() != Some(&block) {
                    list.push(block);
                }
            }
        }
        let length = memory.len().div_ceil(BLOCK).next_multiple_of(GROUP);
        let (mut lists, mut maps) = (Vec::new(), Vec::new());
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
        Self { coarse, unit, length, presence, lists, maps }
    }

    /// Offers every row that can vote. `bounds` is scratch.
    pub fn search(&self, cpu: Cpu, memory: &Memory, query: &[u32], bounds: &mut Vec<u8>, nearest: &mut Nearest) {
        let (rows, total) = (0..memory.len(), memory.total_weight());
        bounds.clear();
        bounds.resize(self.length + self.length / GROUP, 0);
        // How alike each block can be, and the greatest of each group of those.
        let (bounds, tops) = bounds.split_at_mut(self.length);
        vectorised!(cpu, |_simd| {
            self.add_bounds(query, bounds);
            let groups = bounds.as_chunks::<GROUP>().0;
            let mut highest = find_tops(groups, tops);
            // Each round takes a band of bounds, and ends the search if the next is too low.
            loop {
                let needed = total.saturating_sub(nearest.bound()).div_ceil(self.unit) as u8;
                let lowest = highest.saturating_sub(BAND).max(needed);
                if lowest > highest {
                    break;
                }
                for group in 0..groups.len() {
                    let mut chosen = if tops[group] < lowest { 0 } else { within(&groups[group], lowest, highest) };
                    while chosen != 0 {
                        let block = group * GROUP + chosen.trailing_zeros() as usize;
                        if block * BLOCK < rows.end {
                            memory.scan_block(block, &rows, query, total, nearest);
                        }
                        chosen &= chosen - 1;
                    }
                }
                let Some(next) = lowest.checked_sub(1) else { break };
                highest = next;
            }
        })
    }

    /// Adds the coarse weight of each feature of the query to the bound of each block that holds it.
    #[inline(always)]
    fn add_bounds(&self, query: &[u32], bounds: &mut [u8]) {
        for column in 0..query.len() {
            match self.presence[query[column] as usize] {
                Presence::Listed(Range { start, end }) => {
                    for &block in &self.lists[start as usize..end as usize] {
                        bounds[block as usize] = bounds[block as usize].wrapping_add(self.coarse[column]);
                    }
                }
                Presence::Mapped(start) => {
                    let map = &self.maps[start..][..bounds.len()];
                    for block in 0..bounds.len() {
                        bounds[block] = bounds[block].wrapping_add(map[block]);
                    }
                }
            }
        }
    }
}

/// Sets `tops` to the greatest bound of each group, and gives the greatest of all.
#[inline(always)]
fn find_tops(groups: &[[u8; GROUP]], tops: &mut [u8]) -> u8 {
    let mut highest = 0;
    for group in 0..groups.len() {
        let mut top = 0;
        for lane in 0..GROUP {
            top = top.max(groups[group][lane]);
        }
        (tops[group], highest) = (top, highest.max(top));
    }
    highest
}

/// A bit for each of these bounds that is from `lowest` to `highest`.
#[inline(always)]
fn within(bounds: &[u8; GROUP], lowest: u8, highest: u8) -> u64 {
    let mut bits = 0;
    for lane in 0..GROUP {
        bits |= u64::from(bounds[lane].wrapping_sub(lowest) <= highest - lowest) << lane;
    }
    bits
}
