//! Shares out the time among the problems of one call.

use std::cell::Cell;
use std::time::{Duration, Instant};

use super::independent::Stop;
use super::programme;
use crate::base::error::Result;
use crate::base::options::Options;
use crate::base::settings::TIME_LIMIT;
use crate::base::threads::{self, Watch};

/// What each problem gets without a time limit.
const USUAL_TIME: Duration = Duration::from_secs(60);

/// Cancelling ends every problem with the best so far.
pub struct Clock<'a> {
    watch: &'a Watch,
    deadline: Option<Instant>,
    problems: u32,
    solved: u32,
    cancelled: Cell<bool>,
}

impl Clock<'_> {
    /// Runs `work`, which is to solve so many `problems`.
    pub fn run<T: Send>(
        problems: u32,
        options: &Options,
        work: impl FnOnce(&mut Clock) -> Result<T> + Send,
    ) -> Result<T> {
        programme::check_available()?;
        let deadline = options.chosen(&TIME_LIMIT).map(|seconds| Instant::now() + Duration::from_secs_f64(seconds));
        let timed = |watch: &Watch| {
            let result = work(&mut Clock { watch, deadline, problems, solved: 0, cancelled: Cell::new(false) });
            watch.forgive();
            result
        };
        // HiGHS keeps state for each thread, which ends with this one.
        threads::run(1, options, |life| life(), timed)
    }

    /// Solves a problem in an equal share of the time that is left.
    pub fn next<T>(&mut self, solve: impl FnOnce(Stop) -> T) -> T {
        let now = Instant::now();
        let end = now + self.deadline.map_or(USUAL_TIME, |deadline| (deadline - now) / (self.problems - self.solved));
        let advance = |share| self.cancelled.set(self.cancelled.get() || self.watch.advance(share).is_err());
        let solution = solve(&|| {
            advance(0.0);
            self.cancelled.get() || Instant::now() >= end
        });
        advance(1.0 / f64::from(self.problems));
        self.solved += 1;
        solution
    }
}
