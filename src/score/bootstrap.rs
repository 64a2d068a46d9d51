//! The paired bootstrap: whether one system beats another by more than the choice of sentences explains.

use std::fmt;

use fastrand::Rng;
use serde_json::{Value, json};

use super::counts::Counts;
use crate::base::error::{Error, Result};

const SAMPLES: usize = 10_000;

/// Two systems' F1 on the same sentences. For dependencies that is LAS.
pub struct Comparison {
    figures: [f64; 2],
    /// The middle 95% of the differences.
    interval: [f64; 2],
    /// Two-sided: twice the share of the samples on the rarer side of no difference.
    p: f64,
}

impl Comparison {
    /// From the counts of each sentence. The samples are always the same.
    pub fn of(first: &[Counts], second: &[Counts]) -> Result<Self> {
        if first.len() != second.len() || first.is_empty() {
            return Err(Error::usage("only scores of the same sentences can be compared"));
        }
        let figures = |picks: &mut dyn Iterator<Item = usize>| {
            let mut totals = [Counts::default(); 2];
            for pick in picks {
                totals[0].add(first[pick]);
                totals[1].add(second[pick]);
            }
            totals.map(|total| total.f1())
        };
        let (mut random, size) = (Rng::with_seed(1), first.len());
        let samples = (0..SAMPLES).map(|_| figures(&mut (0..size).map(|_| random.usize(..size))));
        let mut differences: Vec<_> = samples.map(|[a, b]| a - b).collect();
        differences.sort_by(f64::total_cmp);
        let rarer =
            differences.partition_point(|&own| own <= 0.0).min(SAMPLES - differences.partition_point(|&own| own < 0.0));
        Ok(Self {
            figures: figures(&mut (0..size)),
            interval: [differences[SAMPLES / 40], differences[SAMPLES - 1 - SAMPLES / 40]],
            p: (2.0 * (rarer + 1) as f64 / (SAMPLES + 1) as f64).min(1.0),
        })
    }

    pub fn to_json(&self) -> Value {
        let ([own, other], [low, high]) = (self.figures, self.interval);
        json!({ "score": own, "against": other, "difference": own - other, "low": low, "high": high, "p": self.p })
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let ([own, other], [low, high]) = (self.figures, self.interval);
        writeln!(
            out,
            "{own:.2} against {other:.2}: {:+.2} (95% from {low:+.2} to {high:+.2}), p = {:.4}",
            own - other,
            self.p
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// With one word a sentence, the difference is a sum of draws from +1, −1 and 0, whose law is known.
    #[test]
    fn it_agrees_with_the_normal_approximation() {
        let system = |right: &dyn Fn(usize) -> bool| {
            (0..1000).map(|index| Counts { gold: 1, test: 1, matched: right(index).into() }).collect::<Vec<_>>()
        };
        let (first, second) = (system(&|index| index < 110), system(&|index| (110..200).contains(&index)));
        let found = Comparison::of(&first, &second).unwrap();
        // 20 more wins than losses, with a deviation of √200: z = 1.41, or 1.38 with ties counted against it.
        assert!((found.p - 0.168).abs() < 0.02, "{}", found.p);
        assert!((found.interval[0] + 0.77).abs() < 0.15 && (found.interval[1] - 4.77).abs() < 0.15);
        assert_eq!(Comparison::of(&first, &first).unwrap().p, 1.0);
        assert!(Comparison::of(&first, &second[1..]).is_err());
    }
}
