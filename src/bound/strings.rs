//! The strings that are a constituent at least once, where each occurs, and how often it is one.

use std::borrow::Cow;
use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::base::symbols::Symbols;
use crate::syntax::bracketing::Bracketing;

/// The symbol that pads sentences, so that every span has its contexts. No token is empty.
const EDGE: &str = "";

pub struct Substring {
    /// Its first place in the text, contexts included.
    place: Range<usize>,
    /// c(s) and d(s): its occurrences that are gold spans, and the others. Whole sentences are neither.
    pub hits: i64,
    pub misses: i64,
}

#[derive(Clone, Copy)]
pub struct Occurrence {
    pub span: [u32; 2],
    pub string: u32,
}

pub struct Strings {
    pub all: Vec<Substring>,
    /// For each sentence, in order of span.
    pub occurrences: Vec<Vec<Occurrence>>,
    /// The string of each whole sentence of two or more words, if those were asked for.
    pub sentences: Vec<Option<u32>>,
    pub context: [usize; 2],
    alphabet: Symbols,
    text: Vec<u32>,
}

impl Strings {
    /// Two spans are the same string only if they also agree in `context` symbols to their left and right.
    /// `terminal` gives the symbol of a tag and its word.
    pub fn new(
        treebank: &[Bracketing],
        terminal: impl for<'a> Fn(&'a str, &'a str) -> Cow<'a, str>,
        context @ [left, right]: [usize; 2],
        with_sentences: bool,
    ) -> Self {
        let (mut alphabet, mut text, mut starts) = (Symbols::default(), Vec::new(), Vec::new());
        let edge = alphabet.intern(EDGE);
        for sentence in treebank {
            starts.push(text.len());
            text.extend(std::iter::repeat_n(edge, left));
            text.extend(sentence.tagged.iter().map(|(tag, word)| alphabet.intern(&terminal(tag, word))));
            text.extend(std::iter::repeat_n(edge, right));
        }
        let (mut trie, mut all, mut sentences) = (Trie::default(), Vec::new(), Vec::new());
        for (sentence, offset) in treebank.iter().zip(&starts) {
            let mut add = |&[start, end]: &[u32; 2]| {
                let place = offset + start as usize..offset + end as usize + left + right;
                *trie.insert(&text[place.clone()]).get_or_insert_with(|| {
                    all.push(Substring { place, hits: 0, misses: 0 });
                    all.len() as u32 - 1
                })
            };
            sentence.spans.iter().for_each(|span| _ = add(span));
            let length = sentence.tagged.len() as u32;
            sentences.push((with_sentences && length > 1).then(|| add(&[0, length])));
        }
        let find = |(sentence, &offset): (&Bracketing, &usize)| {
            let (length, mut found) = (sentence.tagged.len(), Vec::new());
            for start in 0..length {
                for (taken, string) in trie.prefixes(&text[offset + start..offset + length + left + right]) {
                    let span = [start as u32, (start + taken - left - right) as u32];
                    if span != [0, length as u32] {
                        let own = &mut all[string as usize];
                        let is_gold = sentence.spans.binary_search(&span).is_ok();
                        own.hits += i64::from(is_gold);
                        own.misses += i64::from(!is_gold);
                        found.push(Occurrence { span, string });
                    }
                }
            }
            found
        };
        let occurrences = treebank.iter().zip(&starts).map(find).collect();
        Self { all, occurrences, sentences, alphabet, text, context }
    }

    pub fn symbols(&self, string: u32) -> &[u32] {
        &self.text[self.all[string as usize].place.clone()]
    }

    /// Its left context, itself and its right context, each with spaces between its symbols. A context stops at
    /// the edge of the sentence.
    pub fn spell(&self, string: u32) -> [String; 3] {
        let (left, rest) = self.symbols(string).split_at(self.context[0]);
        let (own, right) = rest.split_at(rest.len() - self.context[1]);
        let names = |symbols: &[u32]| {
            let names = symbols.iter().map(|&symbol| self.alphabet.name(symbol));
            names.filter(|&name| name != EDGE).collect::<Vec<_>>().join(" ")
        };
        [left, own, right].map(names)
    }

    /// Visits each two occurrences that cross, of the strings that are `wanted`, with their sentence.
    pub fn crossings(&self, wanted: impl Fn(u32) -> bool, mut visit: impl FnMut([u32; 2], usize)) {
        let mut own = Vec::<Occurrence>::new();
        for (sentence, occurrences) in self.occurrences.iter().enumerate() {
            own.clear();
            own.extend(occurrences.iter().filter(|occurrence| wanted(occurrence.string)));
            for (index, first) in own.iter().enumerate() {
                for second in own[index + 1..].iter().take_while(|second| second.span[0] < first.span[1]) {
                    if second.span[0] > first.span[0] && second.span[1] > first.span[1] {
                        visit([first.string, second.string], sentence);
                    }
                }
            }
        }
    }

    /// For each string, a sentence in which it crosses itself, if there is one.
    pub fn self_crossings(&self) -> Vec<Option<usize>> {
        let (mut found, mut last) = (vec![None; self.all.len()], vec![(usize::MAX, 0); self.all.len()]);
        for (sentence, occurrences) in self.occurrences.iter().enumerate() {
            for &Occurrence { span: [start, end], string } in occurrences {
                let (before, until) = std::mem::replace(&mut last[string as usize], (sentence, end));
                if before == sentence && start < until {
                    found[string as usize].get_or_insert(sentence);
                }
            }
        }
        found
    }
}

/// Node 0 is the empty string.
#[derive(Default)]
struct Trie {
    children: FxHashMap<[u32; 2], u32>,
    strings: Vec<Option<u32>>,
}

impl Trie {
    fn insert(&mut self, symbols: &[u32]) -> &mut Option<u32> {
        let step = |node, &symbol| {
            let next = self.children.len() as u32 + 1;
            *self.children.entry([node, symbol]).or_insert(next)
        };
        let node = symbols.iter().fold(0, step);
        self.strings.resize(self.children.len() + 1, None);
        &mut self.strings[node as usize]
    }

    /// The length and number of each string that `symbols` start with.
    fn prefixes(&self, symbols: &[u32]) -> impl Iterator<Item = (usize, u32)> {
        let nodes = symbols.iter().scan(0, |node, &symbol| {
            *node = *self.children.get(&[*node, symbol])?;
            Some(*node)
        });
        (1..).zip(nodes).filter_map(|(length, node)| Some((length, self.strings[node as usize]?)))
    }
}
