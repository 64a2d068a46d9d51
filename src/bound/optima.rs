//! The optima of the measures. With H hits, M misses and K gold spans, W = H − M and F1 = 2H / (H + M + K).

use super::class::Problem;
use super::independent::{Solution, Stop};
use crate::base::error::Result;
use crate::score::Counts;
use crate::syntax::bracketing::Bracketing;

/// A set of strings in the class.
#[derive(Clone)]
pub struct Set {
    pub chosen: Vec<bool>,
    pub hits: i64,
    pub misses: i64,
}

impl Set {
    pub fn w(&self) -> i64 {
        self.hits - self.misses
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Branching {
    Left,
    Right,
}

/// What a set is scored against: the gold spans, and further brackets that are always right.
#[derive(Clone, Copy)]
pub struct Gold {
    pub spans: i64,
    pub further: i64,
}

impl Gold {
    /// The gold spans alone, and with one more for each sentence of two or more words.
    pub fn without_and_with_root(sentences: &[Bracketing]) -> [Self; 2] {
        let spans = sentences.iter().map(|sentence| sentence.spans.len() as i64).sum();
        let roots = sentences.iter().filter(|sentence| sentence.tagged.len() > 1).count() as i64;
        [0, roots].map(|further| Self { spans, further })
    }

    /// The score of binary trees that always branch to one side.
    pub fn baseline(self, sentences: &[Bracketing], branching: Branching) -> Counts {
        let (mut hits, mut spans) = (0, 0);
        for sentence in sentences {
            let words = sentence.tagged.len();
            let is_hit = |&&[start, end]: &&[u32; 2]| match branching {
                Branching::Left => start == 0,
                Branching::Right => end as usize == words,
            };
            hits += sentence.spans.iter().filter(is_hit).count() as i64;
            spans += words.saturating_sub(2) as i64;
        }
        self.counts(hits, spans - hits)
    }

    pub fn counts(self, hits: i64, misses: i64) -> Counts {
        let [gold, test, matched] = [self.spans, hits + misses, hits].map(|count| (count + self.further) as usize);
        Counts { gold, test, matched }
    }

    pub fn f1(self, set: &Set) -> f64 {
        self.counts(set.hits, set.misses).f1()
    }

    /// F1 as a numerator and a denominator.
    fn ratio(self, set: &Set) -> [i64; 2] {
        [2 * (set.hits + self.further), (set.hits + set.misses + self.spans + 2 * self.further).max(1)]
    }

    /// The paper's bound on F1 from bounds on W and H, with the precision and recall that would reach it.
    pub fn bound(self, most_w: i64, most_hits: i64) -> Counts {
        self.counts(most_hits, (most_hits - most_w).max(0))
    }
}

/// The best set found, and a proven bound on its measure.
pub struct Optimum<T> {
    pub set: Set,
    pub upper: T,
}

impl Problem {
    /// The most of a·H − b·M.
    pub fn linear(&self, [a, b]: [i64; 2], stop: Stop) -> Result<Optimum<i64>> {
        let Solution { chosen, upper } = self.maximise(|string| a * string.hits - b * string.misses, stop)?;
        let own = self.strings.all.iter().zip(&chosen).filter(|(_, chosen)| **chosen);
        let (hits, misses) =
            own.fold((0, 0), |(hits, misses), (string, _)| (hits + string.hits, misses + string.misses));
        Ok(Optimum { set: Set { chosen, hits, misses }, upper })
    }

    /// Dinkelbach's iteration. A set with F1 = N / D beats one with n / d exactly when N·d − n·D is positive, and
    /// that is linear in H and M with whole coefficients. So each round either finds a better set or proves the last.
    pub fn best_f1(&self, mut set: Set, gold: Gold, stop: Stop) -> Result<Optimum<f64>> {
        let mut upper = 100.0_f64;
        loop {
            let [n, d] = gold.ratio(&set);
            let found = self.linear([2 * d - n, n], stop)?;
            // N·d − n·D is at most the margin, and D is at least what it is for a set with no spans.
            let margin = found.upper - ((2 * d - n) * set.hits - n * set.misses);
            let least = (gold.spans + 2 * gold.further).max(1);
            upper = upper.min(gold.f1(&set) + 100.0 * margin as f64 / (least * d) as f64);
            let [next_n, next_d] = gold.ratio(&found.set);
            if next_n * d <= n * next_d {
                return Ok(Optimum { upper: if margin == 0 { gold.f1(&set) } else { upper }, set });
            }
            set = found.set;
        }
    }
}

/// The optimum of each measure.
pub struct Optima {
    pub w: Optimum<i64>,
    /// Without and with the root.
    pub f1: [Optimum<f64>; 2],
    pub hits: Optimum<i64>,
}

impl Optima {
    /// Lets each measure have the best of all the sets, and F1 the paper's bound. This matters only where a search
    /// was cut short.
    pub fn share(&mut self, golds: [Gold; 2]) {
        let sets = [&self.w.set, &self.f1[0].set, &self.f1[1].set, &self.hits.set].map(Set::clone);
        let improve = |own: &mut Set, measure: &dyn Fn(&Set) -> f64| {
            for set in &sets {
                if measure(set) > measure(own) {
                    own.clone_from(set);
                }
            }
        };
        improve(&mut self.w.set, &|set| set.w() as f64);
        improve(&mut self.hits.set, &|set| set.hits as f64);
        self.w.upper = self.w.upper.min(self.hits.upper);
        for (optimum, gold) in self.f1.iter_mut().zip(golds) {
            improve(&mut optimum.set, &|set| gold.f1(set));
            optimum.upper = optimum.upper.min(gold.bound(self.w.upper, self.hits.upper).f1());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_papers_rows_give_its_bounds() {
        // BestW has precision 91.2 and recall 62.8, and BestR has recall 69.0.
        let (gold, w) = (Gold { spans: 1_000_000, further: 0 }, (628_000.0 * (2.0 - 1.0 / 0.912)) as i64);
        let row = |counts: Counts| format!("{:.1} {:.1} {:.1}", counts.precision(), counts.recall(), counts.f1());
        assert_eq!(row(gold.bound(w, 1_000_000)), "69.8 100.0 82.2");
        assert_eq!(row(gold.bound(w, 690_000)), "84.9 69.0 76.1");
    }
}
