//! What a dependency tree says about each span of a phrase-structure tree over the same words.
//!
//! Before anything is learned, it says only that a phrase has one word whose head lies outside it, and that a whole
//! subtree is no mere part of a phrase. How the two schemes really relate is then learned from the trees that the
//! parser makes under that hint: linear models of whether a span is in the binarised tree, and of its class, from the
//! dependencies alone. The parser's own errors are not regular in those terms, so they mostly wash out.

use rustc_hash::FxHashMap;

use super::shapes::{CLASS_FEATURES, Shapes};
use crate::classify::linear::Linear;
use crate::grammar::skeleton::Skeleton;
use crate::numeric::matrix::Matrix;
use crate::numeric::simd::{Cpu, Floats, padded};
use crate::parse::request::Guide;
use crate::syntax::tree::Tree;

const MOST_EXAMPLES: usize = 8000;
/// A rarer feature gets no weights by class.
const LEAST_COUNT: u32 = 8;
const ODDS_RATE: f32 = 0.1;
const CLASS_RATE: f32 = 0.2;
/// What a span or class that goes against the dependencies loses, and the share of that kept beside a scheme.
const SPAN_PENALTY: f32 = 8.0;
const CLASS_PENALTY: f32 = 6.0;
const HINT_KEPT: f32 = 0.75;
/// Of a scheme's log probability of a class.
const CLASS_WEIGHT: f32 = 2.0;

/// How one scheme's dependencies relate to a grammar's spans.
pub struct Scheme {
    cpu: Cpu,
    odds: Linear,
    /// For each common feature of the trees' spans, its row of weights by class.
    rows: FxHashMap<u64, usize>,
    classes: Matrix,
    class_count: usize,
}

/// A sentence's dependencies, and the start, end and class of each span of its tree, in that order.
struct Example<'a> {
    shapes: &'a Shapes,
    spans: Vec<[u32; 3]>,
}

impl Example<'_> {
    /// `None` for a span that the tree lacks.
    fn class(&self, start: usize, end: usize) -> Option<u32> {
        let found = self.spans.binary_search_by_key(&[start as u32, end as u32], |&[start, end, _]| [start, end]);
        found.ok().map(|index| self.spans[index][2])
    }
}

/// Numbers the features that are common enough to have weights by class.
fn common_features(examples: &[Example]) -> FxHashMap<u64, usize> {
    let mut counts = FxHashMap::<u64, u32>::default();
    for Example { shapes, spans } in examples {
        for &[start, end, _] in spans {
            for &feature in &shapes.features(&shapes.shape(start as usize, end as usize))[..CLASS_FEATURES] {
                *counts.entry(feature).or_default() += 1;
            }
        }
    }
    counts.into_iter().filter(|&(_, count)| count >= LEAST_COUNT).map(|(feature, _)| feature).zip(0..).collect()
}

impl Scheme {
    /// Learns from trees in the grammar's own rules, by one pass of Adagrad. It ends early once `goes_on` fails.
    pub fn learn<'a>(
        cpu: Cpu,
        skeleton: &Skeleton,
        pairs: impl Iterator<Item = (&'a Shapes, &'a Tree)>,
        goes_on: impl Fn() -> bool,
    ) -> Self {
        let example = |(shapes, tree)| Some(Example { shapes, spans: skeleton.classed_spans(&skeleton.derive(tree)?) });
        let mut examples: Vec<_> = pairs.filter_map(example).collect();
        fastrand::Rng::with_seed(1).shuffle(&mut examples);
        examples.truncate(MOST_EXAMPLES);
        let (rows, class_count) = (common_features(&examples), skeleton.class_count());
        let (mut squares, mut scores) = (vec![1.0; rows.len()], Floats::zeros(padded(class_count)));
        let classes = Matrix::zeros(rows.len(), scores.len());
        let mut scheme = Self { cpu, odds: Linear::new(20), rows, classes, class_count };
        for example in examples.iter().take_while(|_| goes_on()) {
            for (start, end) in example.shapes.spans() {
                let features = example.shapes.features(&example.shapes.shape(start, end));
                let class = example.class(start, end);
                scheme.step_odds(&features, class.is_some());
                if let Some(class) = class {
                    scheme.step_classes(&features, class, &mut squares, &mut scores);
                }
            }
        }
        scheme
    }

    fn step_odds(&mut self, features: &[u64], is_span: bool) {
        let error = 1.0 / (1.0 + (-self.odds(features)).exp()) - f32::from(is_span);
        if error.abs() > 1e-3 {
            features.iter().for_each(|&feature| self.odds.step(feature, error, ODDS_RATE));
        }
    }

    /// `squares` has the sum of each row's squared gradients, and `errors` is memory to use.
    fn step_classes(&mut self, features: &[u64], class: u32, squares: &mut [f32], errors: &mut [f32]) {
        self.classify(features, errors);
        self.cpu.softmax_error(errors, class, 1.0);
        let square = self.cpu.dot(errors, errors);
        for &row in features[..CLASS_FEATURES].iter().filter_map(|feature| self.rows.get(feature)) {
            squares[row] += square;
            self.cpu.add_scaled(self.classes.row_mut(row), -CLASS_RATE / squares[row].sqrt(), errors);
        }
    }

    /// The log odds that the tree has a span.
    fn odds(&self, features: &[u64]) -> f32 {
        features.iter().map(|&feature| self.odds.weight(feature)).sum()
    }

    /// Fills `scores` with the log probability of each class.
    fn classify(&self, features: &[u64], scores: &mut [f32]) {
        scores.fill(0.0);
        for &row in features[..CLASS_FEATURES].iter().filter_map(|feature| self.rows.get(feature)) {
            self.cpu.add_scaled(scores, 1.0, self.classes.row(row));
        }
        self.cpu.log_softmax(scores, self.class_count);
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
        let shape = self.shapes.shape(start, end);
        // The first children of a phrase, without its head, all hang from one word.
        let hint = -SPAN_PENALTY * f32::from(shape.leaks || shape.count > 1 && !shape.same_head);
        self.weight * self.scheme.map_or(hint, |scheme| HINT_KEPT * hint + scheme.odds(&self.shapes.features(&shape)))
    }

    fn add_classes(&self, [start, end]: [usize; 2], scores: &mut [f32]) {
        let shape = self.shapes.shape(start, end);
        // A whole subtree should be a phrase, and a span with several tops should not.
        if shape.count > 1 || shape.is_whole {
            let penalty = self.weight * CLASS_PENALTY * if self.scheme.is_some() { HINT_KEPT } else { 1.0 };
            for (score, chain) in scores.iter_mut().zip(&self.skeleton.classes) {
                let is_phrase = chain.iter().any(|&symbol| !self.skeleton.alphabet.is_partial(symbol));
                if is_phrase != shape.is_whole {
                    *score -= penalty;
                }
            }
        }
        if let Some(scheme) = self.scheme {
            let mut learned = Floats::zeros(scores.len());
            scheme.classify(&self.shapes.features(&shape), &mut learned);
            scheme.cpu.add_scaled(scores, self.weight * CLASS_WEIGHT, &learned);
        }
    }
}
