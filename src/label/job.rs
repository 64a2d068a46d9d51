//! What training code is handed: its options, and its share of the progress of the whole call.

use crate::base::error::Result;
use crate::base::options::Options;
use crate::base::threads::Watch;
use crate::numeric::simd::Cpu;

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

    /// The same part under other options.
    pub fn with<'b>(self, options: &'b Options) -> Job<'b>
    where
        'a: 'b,
    {
        Job { options, ..self }
    }

    /// A share of this part.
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
