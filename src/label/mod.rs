//! Learners that give each word of a sentence a class, from features that templates pick out of its columns.
//!
//! A learner sees only numbers. To add one, write a file with a [`Learner`] in it, and name it in [`LEARNERS`] and
//! among the values of the `method` option.

// Kernels loop over indices, since iterator adaptors are often not inlined into vectorised code.
#![allow(clippy::needless_range_loop)]

mod allis;
mod automaton;
pub mod crf;
pub mod examples;
mod gain;
pub mod ib1;
mod igtree;
pub mod ilp;
pub mod machine;
mod maxent;
pub mod merging;
mod mvdm;
mod numbers;
mod overlap;
mod rules;
mod som;
pub mod srn;
pub mod tagger;
mod templates;
#[cfg(test)]
mod tests;
mod tree;
mod weights;

use crate::base::error::Result;
use crate::base::options::Options;
use crate::base::threads::Watch;
use crate::format::container::{Sections, Writer};
use crate::numeric::simd::Cpu;
use crate::syntax::schemes::Scheme;
use examples::{Class, Examples, Kept, Rows};

pub const LEARNERS: &[&Learner] = &[
    &crf::CRF,
    &igtree::BASELINE,
    &igtree::IGTREE,
    &ib1::IB1,
    &maxent::MAXENT,
    &maxent::MAXENT_TAGGER,
    &allis::ALLIS,
    &automaton::AUTOMATON,
    &tree::TREE,
    &som::SOM,
    &srn::SRN,
    &ilp::ILP,
];

pub struct Learner {
    pub name: &'static str,
    /// Its templates, unless the user gives others.
    pub features: &'static str,
    /// Further templates for a second pass, whose last column holds the guesses of the first. Empty for one pass.
    pub second_pass: &'static str,
    /// The tags that it chunks with.
    pub scheme: Scheme,
    /// The result refers to features by the numbers that [`Kept`] gives them.
    pub train: fn(&Examples, &mut Kept, Job) -> Result<Box<dyn Labeller>>,
    /// Reads what [`Labeller::save`] wrote, and checks every index in it.
    pub load: fn(&Sections, Shape) -> Result<Box<dyn Labeller>>,
}

impl Learner {
    pub fn named(name: &str) -> Option<&'static Self> {
        LEARNERS.iter().copied().find(|learner| learner.name == name)
    }
}

/// What a learner has learned.
pub trait Labeller: Send + Sync {
    fn label(&self, cpu: Cpu, rows: &mut Rows) -> Vec<Class>;

    /// The log probability of these classes. A learner without probabilities gives minus its disagreements.
    fn log_probability(&self, cpu: Cpu, rows: &mut Rows, classes: &[Class]) -> f64 {
        -(self.label(cpu, rows).iter().zip(classes).filter(|(own, given)| own != given).count() as f64)
    }

    fn save(&self, file: &mut Writer);

    /// What it learned, for a person to read, if that is rules.
    fn rules(&self, _: &Names) -> String {
        String::new()
    }
}

/// The numbers of features, of classes, and of features for each word.
#[derive(Clone, Copy)]
pub struct Shape {
    pub features: usize,
    pub classes: usize,
    pub width: usize,
}

pub struct Names<'a> {
    pub feature: &'a dyn Fn(u32) -> String,
    pub class: &'a dyn Fn(Class) -> String,
}

/// A part of a training call.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub options: &'a Options,
    pub cpu: Cpu,
    watch: &'a Watch,
    share: f64,
}

impl<'a> Job<'a> {
    pub fn new(options: &'a Options, watch: &'a Watch) -> Self {
        Self { options, cpu: Cpu::new(options), watch, share: 1.0 }
    }

    pub fn with<'b>(self, options: &'b Options) -> Job<'b>
    where
        'a: 'b,
    {
        Job { options, ..self }
    }

    pub fn part(self, share: f64) -> Self {
        Self { share: self.share * share, ..self }
    }

    /// One of so many equal parts.
    pub fn each_of(self, parts: usize) -> Self {
        self.part(1.0 / parts.max(1) as f64)
    }

    /// Records that this part is done. Fails once the call is cancelled.
    pub fn done(self) -> Result<()> {
        self.watch.advance(self.share)
    }

    /// Fails once the call is cancelled.
    pub fn check(self) -> Result<()> {
        self.watch.advance(0.0)
    }
}
