//! Word classes that stand in for parts of speech.

use std::collections::BTreeMap;
use std::fmt;

use rustc_hash::FxHashMap;

use super::spelling::canonical;
use crate::base::error::{Error, Result, excerpt};

const LONGEST_ENDING: usize = 4;

/// The spelling under which a word has its class.
pub fn class_key(word: &str) -> String {
    canonical(word).to_lowercase()
}

/// A list of words with their classes. It displays as its file.
pub struct WordClasses {
    listed: Vec<(String, String)>,
    /// The place in the list of each word, and for each ending that of a word with its most usual class.
    words: FxHashMap<String, usize>,
    endings: FxHashMap<String, usize>,
}

/// The longest first, down to the empty one, with every digit as 0.
fn endings(word: &str) -> impl Iterator<Item = String> {
    let backwards =
        move |length| word.chars().rev().take(length).map(|c| if c.is_ascii_digit() { '0' } else { c }).collect();
    (0..=LONGEST_ENDING).rev().map(backwards)
}

impl WordClasses {
    /// Each line has a word and its class.
    pub fn parse(text: &str) -> Result<Self> {
        let mut listed = Vec::new();
        for (number, line) in (1..).zip(text.lines()) {
            match line.split_ascii_whitespace().collect::<Vec<_>>()[..] {
                [] => {}
                [word, class] => listed.push((class_key(word), class.to_owned())),
                _ => {
                    return Err(
                        Error::input(format!("expected a word and its class, not `{}`", excerpt(line))).at_line(number)
                    );
                }
            }
        }
        Self::new(listed)
    }

    /// Where a word is listed twice, the first counts.
    pub fn new(listed: Vec<(String, String)>) -> Result<Self> {
        if listed.is_empty() {
            return Err(Error::input("there are no words with classes"));
        }
        let mut votes = FxHashMap::<String, BTreeMap<&str, (usize, usize)>>::default();
        for (place, (word, class)) in listed.iter().enumerate() {
            endings(word).for_each(|ending| votes.entry(ending).or_default().entry(class).or_insert((0, place)).0 += 1);
        }
        let usual =
            |(ending, votes): (String, BTreeMap<_, (usize, usize)>)| Some((ending, votes.into_values().max()?.1));
        let endings = votes.into_iter().filter_map(usual).collect();
        let words = listed.iter().enumerate().rev().map(|(place, (word, _))| (word.clone(), place)).collect();
        Ok(Self { listed, words, endings })
    }

    /// A word that is not listed has the most usual class of those that end as it does.
    pub fn of(&self, word: &str) -> &str {
        let key = class_key(word);
        let place = self.words.get(&key).or_else(|| endings(&key).find_map(|ending| self.endings.get(&ending)));
        &self.listed[place.copied().unwrap_or(0)].1
    }
}

impl fmt::Display for WordClasses {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.listed.iter().try_for_each(|(word, class)| writeln!(out, "{word}\t{class}"))
    }
}
