//! Numbers labels, and remembers what the rules say of them.

use super::rules::Rules;
use crate::base::symbols::Symbols;

/// Enough that two common labels seldom share one.
const SLOTS: usize = 1024;

/// What the rules say of a label, as a tag and over a phrase.
#[derive(Clone, Copy)]
pub struct Label {
    pub tag: u32,
    pub keeps_word: bool,
    pub adds_to_length: bool,
    /// Under EVALB's rules, this leaves out any function tags.
    pub phrase: u32,
    pub is_bracket: bool,
}

pub struct Labels<'a> {
    rules: &'a Rules,
    pub names: Symbols,
    /// The last label, with its key, that fell in each slot.
    known: Box<[Option<(u64, Label)>; SLOTS]>,
}

impl<'a> Labels<'a> {
    pub fn new(rules: &'a Rules) -> Self {
        Self { rules, names: Symbols::default(), known: Box::new([None; SLOTS]) }
    }

    #[inline(always)]
    pub fn get(&mut self, name: &str) -> Label {
        let key = packed(name.as_bytes()).unwrap_or_else(|| self.names.intern(name).into());
        let slot = (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - SLOTS.ilog2())) as usize;
        match self.known[slot] {
            Some((known, label)) if known == key => label,
            _ => {
                let label = self.look_up(name);
                self.known[slot].insert((key, label)).1
            }
        }
    }

    /// Whether two numbered labels count as the same.
    #[inline]
    pub fn are_same(&self, a: u32, b: u32) -> bool {
        a == b || self.rules.same_label(self.names.name(a), self.names.name(b))
    }

    #[cold]
    fn look_up(&mut self, name: &str) -> Label {
        let rules = self.rules;
        let phrase = if rules.evalb { name.split(['-', '=']).next().unwrap_or_default() } else { name };
        Label {
            tag: self.names.intern(name),
            keeps_word: !rules.deletes_tag(name),
            adds_to_length: rules.adds_to_length(name),
            phrase: self.names.intern(phrase),
            is_bracket: !rules.deletes_phrase(phrase),
        }
    }
}

/// A name of one to five bytes as a number above any id. It does not branch on the length, which is unpredictable.
#[inline(always)]
fn packed(name: &[u8]) -> Option<u64> {
    let last = name.len().checked_sub(1).filter(|&last| last < 5)?;
    let places = [0, last.min(1), last / 2, last.saturating_sub(1), last];
    Some(places.into_iter().fold(name.len() as u64, |key, place| key << 8 | u64::from(name[place])))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::options::Options;

    #[test]
    fn different_names_get_different_numbers() {
        let rules = Rules::new(&Options::new()).unwrap();
        let mut labels = Labels::new(&rules);
        for (length, bits) in (0..8).flat_map(|length| (0..1 << length).map(move |bits| (length, bits))) {
            let name: String = (0..length).map(|place| ['\0', 'N'][bits >> place & 1]).collect();
            let tag = labels.get(&name).tag;
            assert_eq!(labels.names.name(tag), name);
        }
    }
}
