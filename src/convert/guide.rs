//! What a dependency tree says about each span of a phrase-structure tree over the same words.
//!
//! Before anything is learned, it says only that a phrase has one word whose head lies outside it, and that a whole
//! subtree is no mere part of a phrase. How the two schemes really relate is then learned from the trees that the
//! parser makes under that hint: linear models of whether a span is in the binarised tree, and of its class, from the
//! dependencies alone. The parser's own errors are not regular in those terms, so they mostly wash out.

use rustc_hash::FxHashMap;

use crate::classify::features::{folded, hash};
use crate::classify::linear::{Linear, feature, mix};
use crate::grammar::skeleton::Skeleton;
use crate::numeric::matrix::Matrix;
use crate::numeric::simd::{Cpu, Floats, padded};
use crate::parse::request::Guide;
use crate::syntax::dependencies::{Column, Dependencies};
use crate::syntax::tree::Tree;

const FEATURES: usize = 18;
/// The features from this one on say nothing that bears on a span's class.
const CLASS_FEATURES: usize = 14;
const MOST_EXAMPLES: usize = 8000;
/// A rarer feature gets no weights by class.
const LEAST_COUNT: u32 = 8;
const ODDS_RATE: f32 = 0.1;
const CLASS_RATE: f32 = 0.2;
/// What a span or class that goes against the dependencies loses, and the share of that kept beside a scheme.
const SPAN_PENALTY: f32 = 8.0;
const CLASS_PENALTY: f32 = 6.0;
const HINT_KEPT: f32 = 0.75;
const CLASS_WEIGHT: f32 = 2.0;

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

/// How the dependencies cross the edges of a span.
struct Shape {
    /// The first and last words whose heads lie outside, how many there are, and whether they share one head.
    tops: [usize; 2],
    count: usize,
    same_head: bool,
    /// Whether a word but the first of those has a dependent outside.
    leaks: bool,
    /// Whether it is one word with all that hangs from it, and something does.
    is_whole: bool,
}

impl Shapes {
    pub fn new(sentence: &Dependencies) -> Self {
        let word = |word: usize| Word {
            head: sentence.heads()[word].and_then(|head| (head as usize).checked_sub(1)).unwrap_or(sentence.len()),
            tag: hash(0, [Column::Upos, Column::Xpos].iter().flat_map(|&column| sentence.get(word, column).chars())),
            label: hash(0, sentence.get(word, Column::Deprel).chars()),
            form: hash(0, folded(sentence.get(word, Column::Form))),
        };
        let (mut words, mut children) =
            ((0..sentence.len()).map(word).collect::<Vec<_>>(), vec![Vec::new(); sentence.len() + 1]);
        words.iter().enumerate().for_each(|(index, word)| children[word.head].push(index));
        words.push(Word::default());
        Self { words, children }
    }

    fn shape(&self, start: usize, end: usize) -> Shape {
        let mut tops = (start..end).filter(|&word| !(start..end).contains(&self.words[word].head));
        let first = tops.next().expect("heads form no cycle");
        let mut shape = Shape { tops: [first; 2], count: 1, same_head: true, leaks: false, is_whole: false };
        for top in tops.take(8) {
            shape = Shape {
                tops: [first, top],
                count: shape.count + 1,
                same_head: shape.same_head && self.words[top].head == self.words[first].head,
                ..shape
            };
        }
        let reaches_out = |word: usize| {
            self.children[word].first().is_some_and(|&child| child < start)
                || self.children[word].last().is_some_and(|&child| child >= end)
        };
        let leaks = (start..end).any(|word| (word != first || shape.count > 1) && reaches_out(word));
        Shape { leaks, is_whole: shape.count == 1 && end - start > 1 && !leaks && !reaches_out(first), ..shape }
    }

    fn features(&self, start: usize, end: usize) -> [u64; FEATURES] {
        let (Shape { tops, count, same_head, leaks, .. }, blank) = (self.shape(start, end), self.words.len() - 1);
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

/// How one scheme's dependencies relate to a grammar's spans.
pub struct Scheme {
    cpu: Cpu,
    odds: Linear,
    /// For each feature seen on a span of a tree, its row of weights by class.
    rows: FxHashMap<u64, usize>,
    classes: Matrix,
}

impl Scheme {
    /// Learns from trees in the grammar's own rules. `check` can cancel.
    pub fn learn<'a>(
        cpu: Cpu,
        skeleton: &Skeleton,
        pairs: impl Iterator<Item = (&'a Shapes, &'a Tree)>,
        check: impl Fn() -> bool,
    ) -> Self {
        let spans_of = |tree| {
            let mut spans: Vec<_> = skeleton
                .spans(&skeleton.derive(tree)?)
                .map(|(step, lift)| ([step.start as usize, step.end as usize], lift.class))
                .collect();
            spans.sort_unstable();
            Some(spans)
        };
        let mut examples: Vec<_> = pairs.filter_map(|(shapes, tree)| Some((shapes, spans_of(tree)?))).collect();
        fastrand::Rng::with_seed(1).shuffle(&mut examples);
        examples.truncate(MOST_EXAMPLES);
        let mut counts = FxHashMap::<u64, u32>::default();
        for (shapes, spans) in &examples {
            spans
                .iter()
                .flat_map(|&([start, end], _)| shapes.features(start, end).into_iter().take(CLASS_FEATURES))
                .for_each(|feature| *counts.entry(feature).or_default() += 1);
        }
        let rows: FxHashMap<_, _> = counts
            .into_iter()
            .filter(|&(_, count)| count >= LEAST_COUNT)
            .map(|(feature, _)| feature)
            .zip(0..)
            .collect();
        let (mut squares, mut scores) = (vec![1.0_f32; rows.len()], Floats::zeros(padded(skeleton.class_count())));
        let mut this = Self { cpu, odds: Linear::new(20), classes: Matrix::zeros(rows.len(), scores.len()), rows };
        for (shapes, spans) in examples.iter().take_while(|_| check()) {
            let words = shapes.words.len() - 1;
            for (start, end) in (0..words).flat_map(|start| (start + 1..=words).map(move |end| (start, end))) {
                let class = spans.binary_search_by_key(&[start, end], |span| span.0).ok().map(|index| spans[index].1);
                let features = shapes.features(start, end);
                let error = 1.0 / (1.0 + (-this.odds(&features)).exp()) - f32::from(class.is_some());
                features
                    .iter()
                    .filter(|_| error.abs() > 1e-3)
                    .for_each(|&feature| this.odds.step(feature, error, ODDS_RATE));
                let Some(class) = class else { continue };
                scores.fill(0.0);
                this.add_classes(&features, 1.0, &mut scores);
                cpu.log_softmax(&mut scores, skeleton.class_count());
                cpu.softmax_error(&mut scores, class, 1.0);
                let square = cpu.dot(&scores, &scores);
                for &row in features[..CLASS_FEATURES].iter().filter_map(|feature| this.rows.get(feature)) {
                    squares[row] += square;
                    cpu.add_scaled(this.classes.row_mut(row), -CLASS_RATE / squares[row].sqrt(), &scores);
                }
            }
        }
        this
    }

    fn odds(&self, features: &[u64]) -> f32 {
        features.iter().map(|&feature| self.odds.weight(feature)).sum()
    }

    fn add_classes(&self, features: &[u64], factor: f32, scores: &mut [f32]) {
        let rows = features[..CLASS_FEATURES].iter().filter_map(|feature| self.rows.get(feature));
        rows.for_each(|&row| self.cpu.add_scaled(scores, factor, self.classes.row(row)));
    }
}

/// The guide for one sentence.
pub struct Hints<'a> {
    pub shapes: &'a Shapes,
    pub skeleton: &'a Skeleton,
    pub scheme: Option<&'a Scheme>,
    /// Beside the span classifier's scores.
    pub weight: f32,
}

impl Guide for Hints<'_> {
    fn odds(&self, start: usize, end: usize) -> f32 {
        let Shape { count, same_head, leaks, .. } = self.shapes.shape(start, end);
        // The first children of a phrase, without its head, all hang from one word.
        let hint = -SPAN_PENALTY * f32::from(leaks || count > 1 && !same_head);
        self.weight
            * self.scheme.map_or(hint, |scheme| HINT_KEPT * hint + scheme.odds(&self.shapes.features(start, end)))
    }

    fn add_classes(&self, [start, end]: [usize; 2], scores: &mut [f32]) {
        let shape = self.shapes.shape(start, end);
        if shape.count > 1 || shape.is_whole {
            let phrases = self
                .skeleton
                .classes
                .iter()
                .map(|chain| chain.iter().any(|&symbol| !self.skeleton.alphabet.is_partial(symbol)));
            let penalty = self.weight * CLASS_PENALTY * if self.scheme.is_some() { HINT_KEPT } else { 1.0 };
            scores
                .iter_mut()
                .zip(phrases)
                .filter(|(_, is_phrase)| *is_phrase != shape.is_whole)
                .for_each(|(score, _)| *score -= penalty);
        }
        if let Some(scheme) = self.scheme {
            let mut own = Floats::zeros(scores.len());
            scheme.add_classes(&self.shapes.features(start, end), 1.0, &mut own);
            scheme.cpu.log_softmax(&mut own, self.skeleton.class_count());
            scheme.cpu.add_scaled(scores, self.weight * CLASS_WEIGHT, &own);
        }
    }
}
