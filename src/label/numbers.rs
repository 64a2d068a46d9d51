//! The number of each feature's key. Tagging looks up dozens for each word, so a lookup reads one cache line and
//! hardly ever branches.

use std::hint::select_unpredictable;

use super::examples::UNKNOWN;

const SLOTS: usize = 4;

/// A key's high bits choose a bucket. Each slot has the low bits of a key above its number, or is zero. A full bucket
/// spills into the next.
#[derive(Clone, Copy, Default)]
#[repr(C, align(32))]
struct Bucket([u64; SLOTS]);

pub struct Numbers(Vec<Bucket>);

impl Numbers {
    /// The keys are numbered from 1.
    pub fn new(keys: &[u64]) -> Self {
        let mut this = Self(vec![Bucket::default(); keys.len() + 1]);
        for (number, &key) in (1..).zip(keys) {
            let mut place = this.home(key);
            while this.0[place].0[SLOTS - 1] != 0 {
                place = (place + 1) % this.0.len();
            }
            let Bucket(slots) = &mut this.0[place];
            slots[slots.iter().filter(|&&slot| slot != 0).count()] = key << 32 | number;
        }
        this
    }

    #[inline]
    fn home(&self, key: u64) -> usize {
        (((key >> 32) * self.0.len() as u64) >> 32) as usize
    }

    #[inline]
    pub fn get(&self, key: u64) -> u32 {
        let mut place = self.home(key);
        loop {
            let Bucket(slots) = self.0[place];
            // Only the key's own slot is left with nothing above its number.
            let least = slots.iter().fold(u64::MAX, |least, slot| least.min(slot ^ key << 32));
            let number = select_unpredictable(least >> 32 == 0, least as u32, UNKNOWN);
            if (least >> 32).min(slots[SLOTS - 1]) == 0 {
                return number;
            }
            place = (place + 1) % self.0.len();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_are_found_even_where_they_crowd() {
        let mut random = fastrand::Rng::with_seed(1);
        let keys: Vec<_> =
            (0..2000).map(|place| random.u64(..) | if place % 20 == 0 { u64::MAX << 40 } else { 0 }).collect();
        let expected: Vec<_> = (1..=1000).chain([UNKNOWN; 1000]).collect();
        let numbers = Numbers::new(&keys[..1000]);
        assert_eq!(keys.iter().map(|&key| numbers.get(key)).collect::<Vec<_>>(), expected);
    }
}
