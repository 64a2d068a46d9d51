//! The time and memory that one sentence may take.

use std::time::{Duration, Instant};

use super::error::Error;
use super::options::Options;
use super::settings::MAX_CHART_MIB;

/// Why a search ended without a tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    NoTree,
    /// The scores are so flat that the beams keep far more edges than any real sentence needs.
    Crowded,
    Time,
    Memory,
}

impl Stop {
    /// The refusal of a sentence that ran out of time or memory.
    pub fn error(self, options: &Options) -> Error {
        Error::limit(match self {
            Self::Time => "the sentence takes too long (the limit `time-limit`)".to_owned(),
            _ => format!(
                "the chart needs more than {} MiB (the limit `max-chart-mib`) or than the machine has",
                options.get::<usize>(&MAX_CHART_MIB)
            ),
        })
    }
}

impl From<std::collections::TryReserveError> for Stop {
    fn from(_: std::collections::TryReserveError) -> Self {
        Self::Memory
    }
}

/// What is left for one sentence.
#[derive(Clone, Copy)]
pub struct Budget {
    pub deadline: Option<Instant>,
    pub bytes: usize,
}

impl Budget {
    /// The memory that the options allow, with no deadline.
    pub fn for_chart(options: &Options) -> Self {
        Self { deadline: None, bytes: options.get::<usize>(&MAX_CHART_MIB).saturating_mul(1 << 20) }
    }

    /// The same memory, and from now on at most this time.
    pub fn lasting(self, time: Option<Duration>) -> Self {
        Self { deadline: time.map(|time| Instant::now() + time), ..self }
    }

    #[inline]
    pub fn check_time(&self) -> Result<(), Stop> {
        if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) { Err(Stop::Time) } else { Ok(()) }
    }

    #[inline]
    pub fn check_bytes(&self, bytes: usize) -> Result<(), Stop> {
        if bytes > self.bytes { Err(Stop::Memory) } else { Ok(()) }
    }
}
