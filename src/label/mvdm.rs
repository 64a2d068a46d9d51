//! Exact nearest neighbours under the modified value difference metric: δ(a, b) = ½ Σ |P(class | a) − P(class | b)|.

use super::examples::UNKNOWN;
use super::ib1::{Memory, Nearest};

pub struct Mvdm {
    /// For each feature, the classes that it occurs with and their probabilities.
    shares: Vec<Vec<(usize, f32)>>,
    /// For each row and column, the next row that differs in this column or an earlier one.
    skips: Vec<u32>,
}

impl Mvdm {
    pub fn new(memory: &Memory) -> Self {
        let (rows, width) = (memory.classes.len(), memory.order.len());
        let (mut shares, mut skips) = (vec![Vec::new(); memory.shape.features], vec![rows as u32; rows * width]);
        for row in (0..rows).rev() {
            let (class, mut differs) = (usize::from(memory.classes[row]), false);
            for (column, &feature) in memory.row(row).iter().enumerate() {
                let own: &mut Vec<(usize, f32)> = &mut shares[feature as usize];
                match own.iter_mut().find(|(known, _)| *known == class) {
                    Some((_, count)) => *count += 1.0,
                    None => own.push((class, 1.0)),
                }
                if row + 1 < rows {
                    differs |= memory.row(row + 1)[column] != feature;
                    skips[row * width + column] =
                        if differs { row as u32 + 1 } else { skips[(row + 1) * width + column] };
                }
            }
        }
        for own in &mut shares {
            let total: f32 = own.iter().map(|(_, count)| count).sum();
            own.iter_mut().for_each(|(_, count)| *count /= total);
            own.sort_by_key(|&(class, _)| class);
        }
        Self { shares, skips }
    }

    /// Offers every row that can vote. Rows that begin alike are ruled out together.
    pub fn search(&self, memory: &Memory, query: &[u32], nearest: &mut Nearest) {
        let (rows, width, classes) = (memory.classes.len(), query.len(), memory.shape.classes);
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
        let (mut start, mut end) = (0, rows);
        while start < end {
            let middle = (start + end) / 2;
            (start, end) = if memory.row(middle) < query { (middle + 1, end) } else { (start, middle) };
        }
        let mut last = vec![(u32::MAX, 0); width];
        for (mut row, end) in [(start, rows), (0, start)] {
            'rows: while row < end {
                let mut distance = 0;
                for (column, &feature) in memory.row(row).iter().enumerate() {
                    if last[column].0 != feature {
                        last[column] = (feature, difference(column, feature));
                    }
                    distance += last[column].1;
                    if distance > nearest.bound() {
                        row = self.skips[row * width + column] as usize;
                        continue 'rows;
                    }
                }
                nearest.offer(distance, row);
                row += 1;
            }
        }
    }
}
