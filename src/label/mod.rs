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
pub mod folds;
pub mod gain;
pub mod ib1;
pub mod igtree;
pub mod ilp;
mod job;
pub mod machine;
mod maxent;
mod memory;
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
use crate::format::container::{Sections, Writer};
use crate::numeric::simd::Cpu;
use crate::syntax::schemes::Scheme;
use examples::{Class, Examples, Kept, Rows};
pub use job::Job;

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

/// A way to learn, and what it looks at by default.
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
    /// The class of each of one or more words.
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

/// The words for a model's numbers.
pub struct Names<'a> {
    pub feature: &'a dyn Fn(u32) -> String,
    pub class: &'a dyn Fn(Class) -> String,
}
