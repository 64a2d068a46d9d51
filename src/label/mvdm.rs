//! Exact nearest neighbours under the modified value difference metric: δ(a, b) = ½ Σ |P(class | a) − P(class | b)|.

use super::examples::UNKNOWN;
use super::memory::{Memory, Nearest};

pub struct Mvdm {
    /// For each feature, the classes that it occurs with and their probabilities.
    shares: Vec<Vec<(usize, f32)>>,
    /// Row after row, since the search reads along rows and leaves each early.
    cells: Vec<Cell>,
}

/// One column of a stored row.
#[derive(Clone, Copy)]
struct Cell {
    feature: u32,
    /// The next row that differs in this column or an earlier one.
    skip: u32,
}

fn shares(memory: &Memory) -> Vec<Vec<(usize, f32)>> {
    let mut shares = vec![Vec::<(usize, f32)>::new(); memory.shape.features];
    for (row, class) in memory.classes.iter().copied().map(usize::from).enumerate() {
        for feature in memory.row(row) {
            let own = &mut shares[feature as usize];
            match own.binary_search_by_key(&class, |&(known, _)| known) {
                Ok(place) => own[place].1 += 1.0,
                Err(place) => own.insert(place, (class, 1.0)),
            }
        }
    }
    for own in &mut shares {
        let total: f32 = own.iter().map(|(_, count)| count).sum();
        own.iter_mut().for_each(|(_, count)| *count /= total);
    }
    shares
}

fn cells(memory: &Memory) -> Vec<Cell> {
    let (rows, width) = (memory.len(), memory.shape.width);
    let mut cells = Vec::with_capacity(rows * width);
    (0..rows).for_each(|row| cells.extend(memory.row(row).map(|feature| Cell { feature, skip: row as u32 + 1 })));
    for next in (1..rows).rev() {
        let (own, of_next) = cells[(next - 1) * width..].split_at_mut(width);
        for (cell, below) in own.iter_mut().zip(of_next).take_while(|(cell, below)| cell.feature == below.feature) {
            cell.skip = below.skip;
        }
    }
    cells
}

/// The first row that does not sort before the query.
fn place_of(memory: &Memory, query: &[u32]) -> usize {
    let (mut start, mut end) = (0, memory.len());
    while start < end {
        let middle = (start + end) / 2;
        (start, end) = if memory.row(middle).lt(query.iter().copied()) { (middle + 1, end) } else { (start, middle) };
    }
    start
}

impl Mvdm {
    pub fn new(memory: &Memory) -> Self {
        Self { shares: shares(memory), cells: cells(memory) }
    }

    /// Offers every row that can vote. Rows that begin alike are ruled out together.
    pub fn search(&self, memory: &Memory, query: &[u32], nearest: &mut Nearest) {
        let (rows, width, classes) = (memory.len(), query.len(), memory.shape.classes);
        let mut own = vec![0.0; width * classes];
        for (column, &feature) in query.iter().enumerate() {
            self.shares[feature as usize].iter().for_each(|&(class, share)| own[column * classes + class] = share);
        }
        // Since both sum to one, δ is one less what they have in common.
        let difference = |column: usize, feature: u32| match query[column] {
            same if same == feature => 0,
            UNKNOWN => memory.weights[column],
            _ => {
                let common = |&(class, share): &(usize, f32)| share.min(own[column * classes + class]);
                let differing = 1.0 - self.shares[feature as usize].iter().map(common).sum::<f32>();
                (f64::from(differing) * f64::from(memory.weights[column])) as u32
            }
        };
        // Starting where the query would be sorted gives a tight bound early.
        let start = place_of(memory, query);
        // The feature that each column had last, and its difference.
        let mut last = vec![(u32::MAX, 0); width];
        for (mut row, end) in [(start, rows), (0, start)] {
            'rows: while row < end {
                let mut distance = 0;
                for (column, &Cell { feature, skip }) in self.cells[row * width..][..width].iter().enumerate() {
                    if last[column].0 != feature {
                        last[column] = (feature, difference(column, feature));
                    }
                    distance += last[column].1;
                    if distance > nearest.bound() {
                        row = skip as usize;
                        continue 'rows;
                    }
                }
                nearest.offer(distance, row);
                row += 1;
            }
        }
    }
}
