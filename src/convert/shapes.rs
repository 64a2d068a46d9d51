//! How a dependency tree crosses the edges of each span of its words, and the features of a span that follow.

use crate::classify::features::{folded, hash};
use crate::classify::linear::{feature, mix};
use crate::syntax::dependencies::{Column, Dependencies};

const FEATURES: usize = 18;
/// The features from this one on say nothing that bears on a span's class.
pub const CLASS_FEATURES: usize = 14;

#[derive(Clone, Copy, Default)]
struct Word {
    /// The index of its head, or the length of the sentence for the root.
    head: usize,
    tag: u64,
    label: u64,
    form: u64,
}

/// A dependency tree, as features of spans.
pub struct Shapes {
    /// With one more, blank, for the root and the edges.
    words: Vec<Word>,
    children: Vec<Vec<usize>>,
}

/// How the dependencies cross the edges of a span. Its *tops* are the words whose heads lie outside it.
pub struct Shape {
    start: usize,
    end: usize,
    /// The first and the last of its first few tops, how many those are, and whether they share one head.
    tops: [usize; 2],
    pub count: usize,
    pub same_head: bool,
    /// Whether a word has a dependent outside, other than a sole top.
    pub leaks: bool,
    /// Whether it is one word with all that hangs from it, and something does.
    pub is_whole: bool,
}

impl Shapes {
    pub fn new(sentence: &Dependencies) -> Self {
        let word = |word: usize| Word {
            head: sentence.heads()[word].and_then(|head| (head as usize).checked_sub(1)).unwrap_or(sentence.len()),
            tag: hash(0, [Column::Upos, Column::Xpos].iter().flat_map(|&column| sentence.get(word, column).chars())),
            label: hash(0, sentence.get(word, Column::Deprel).chars()),
            form: hash(0, folded(sentence.get(word, Column::Form))),
        };
        let mut words: Vec<_> = (0..sentence.len()).map(word).collect();
        let mut children = vec![Vec::new(); sentence.len() + 1];
        words.iter().enumerate().for_each(|(index, word)| children[word.head].push(index));
        words.push(Word::default());
        Self { words, children }
    }

    /// The start and end of every span.
    pub fn spans(&self) -> impl Iterator<Item = (usize, usize)> + use<> {
        let words = self.words.len() - 1;
        (0..words).flat_map(move |start| (start + 1..=words).map(move |end| (start, end)))
    }

    pub fn shape(&self, start: usize, end: usize) -> Shape {
        let mut tops = (start..end).filter(|&word| !(start..end).contains(&self.words[word].head));
        let first = tops.next().expect("heads form no cycle");
        let (mut last, mut count, mut same_head) = (first, 1, true);
        for top in tops.take(8) {
            last = top;
            count += 1;
            same_head &= self.words[top].head == self.words[first].head;
        }
        let reaches_out = |word: usize| {
            self.children[word].first().is_some_and(|&child| child < start)
                || self.children[word].last().is_some_and(|&child| child >= end)
        };
        let leaks = (start..end).any(|word| (word != first || count > 1) && reaches_out(word));
        let is_whole = count == 1 && end - start > 1 && !leaks && !reaches_out(first);
        Shape { start, end, tops: [first, last], count, same_head, leaks, is_whole }
    }

    pub fn features(&self, shape: &Shape) -> [u64; FEATURES] {
        let &Shape { start, end, tops, count, same_head, leaks, .. } = shape;
        let blank = self.words.len() - 1;
        let [top, last_top] = tops.map(|word| self.words[word]);
        let kind = (count.min(3) * 8 + 4 * usize::from(same_head) + 2 * usize::from(leaks)) as u64
            + u64::from(end - start == 1);
        // The top's dependents: the nearest left out on each side, and the outermost taken in.
        let own = &self.children[tops[0]];
        let [from, to] = [start, end].map(|edge| own.partition_point(|&child| child < edge));
        let at = |index: Option<&usize>| self.words[*index.unwrap_or(&blank)];
        let [before, after] = [at(own[..from].last()), at(own.get(to))];
        let [first, last] = [
            at(own[from..to].first().filter(|&&child| child < tops[0])),
            at(own[from..to].last().filter(|&&child| child > tops[0])),
        ];
        let (governor, side) = (self.words[top.head], u64::from(top.head < start) + 2 * u64::from(top.head == end));
        let [left, opening, closing, right] =
            [start.checked_sub(1).unwrap_or(blank), start, end - 1, end].map(|word| self.words[word]);
        let inner = own[from..to].iter().take(6).fold(0, |all, &child| mix(all, self.words[child].label));
        [
            feature(0, [kind]),
            feature(1, [kind, top.tag, before.label, after.label]),
            feature(2, [kind, top.label, before.label, after.label]),
            feature(3, [kind, top.tag, top.label, side]),
            feature(4, [kind, top.tag, first.label, before.label]),
            feature(5, [kind, top.tag, last.label, after.label]),
            feature(6, [kind, first.label, last.label, before.label, after.label]),
            feature(7, [kind, top.label, last_top.label, side, governor.tag]),
            feature(8, [kind, top.tag, inner, u64::from(to - from == own.len())]),
            feature(9, [kind, opening.tag, left.tag]),
            feature(10, [kind, closing.tag, right.tag]),
            feature(11, [kind, top.form, top.label]),
            feature(12, [kind, top.label, governor.label, after.label, u64::from(from == 0)]),
            feature(13, [kind, first.tag, last.tag, top.tag, u64::from(to == own.len())]),
            feature(14, [kind, opening.label, left.label, side]),
            feature(15, [kind, closing.label, right.label, side]),
            feature(16, [kind, opening.label, closing.label, left.label, right.label]),
            feature(17, [kind, top.label, governor.label, opening.tag, closing.tag]),
        ]
    }
}
