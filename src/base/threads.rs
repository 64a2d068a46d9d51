//! Long calls run on a private pool that ends with the call, while the caller's thread relays progress.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Condvar, Mutex};
use std::thread;
use std::time::Duration;

use rayon::prelude::*;

use super::error::{Error, ErrorKind, Result};
use super::options::Options;
use super::settings::THREADS;

/// Progress is counted in whole parts, so that threads can add to it.
const WHOLE: u64 = 1 << 40;
/// The longest wait between two calls of the progress callback, and so for a chance to cancel.
const TICK: Duration = Duration::from_millis(100);

/// What the workers and the calling thread share. A channel would do, but waiting on one leaves state
/// behind in the caller's thread.
#[derive(Default)]
pub struct Watch {
    done: AtomicU64,
    cancelled: AtomicBool,
    forgiven: AtomicBool,
    news: Mutex<News>,
    changed: Condvar,
}

#[derive(Default)]
struct News {
    /// Progress that the caller has not heard yet.
    marks: Vec<u64>,
    ended: bool,
}

impl Watch {
    /// Records that a further `share` of the whole call is done. Fails once the call is cancelled.
    pub fn advance(&self, share: f64) -> Result<()> {
        let parts = (share * WHOLE as f64) as u64;
        if parts == 0 {
            return self.check();
        }
        let before = self.done.fetch_add(parts, Relaxed);
        if before * 100 / WHOLE != (before + parts) * 100 / WHOLE {
            self.tell(|news| news.marks.push(before + parts));
        }
        self.check()
    }

    /// Lets a cancelled call go on to finish with what it has.
    pub fn forgive(&self) {
        self.forgiven.store(true, Relaxed);
    }

    fn check(&self) -> Result<()> {
        if self.cancelled.load(Relaxed) && !self.forgiven.load(Relaxed) { Err(cancelled()) } else { Ok(()) }
    }

    fn tell(&self, change: impl FnOnce(&mut News)) {
        change(&mut self.news.lock().expect("nothing panics with the lock held"));
        self.changed.notify_one();
    }

    /// Waits for news, or for one tick.
    fn listen(&self) -> News {
        let news = self.news.lock().expect("nothing panics with the lock held");
        let waited = self.changed.wait_timeout_while(news, TICK, |news| news.marks.is_empty() && !news.ended);
        let (mut news, wait) = waited.expect("nothing panics with the lock held");
        if wait.timed_out() {
            news.marks.push(self.done.load(Relaxed));
        }
        std::mem::take(&mut news)
    }
}

/// The error of a cancelled call.
fn cancelled() -> Error {
    Error::new(ErrorKind::Cancelled, "cancelled")
}

/// Tells the progress callback about work that runs on the calling thread. Fails if it cancels.
pub fn report(options: &Options, done: f64) -> Result<()> {
    if options.progress.as_ref().is_none_or(|progress| progress(done)) { Ok(()) } else { Err(cancelled()) }
}

/// Options whose progress runs over one part of the whole, and never past its end.
pub fn covering(options: &Options, from: f64, to: f64) -> Options {
    let mut options = options.clone();
    if let Some(whole) = options.progress.take() {
        options.progress = Some(Arc::new(move |done| whole((from + done * (to - from)).min(1.0))));
    }
    options
}

/// The number of threads that `options` ask for.
pub fn count(options: &Options) -> usize {
    options.chosen(&THREADS).unwrap_or(1)
}

/// Runs `work` where rayon's parallel calls use the private pool. `enter` wraps the life of each thread.
pub fn run<T: Send>(
    threads: usize,
    options: &Options,
    enter: fn(&mut dyn FnMut()),
    work: impl FnOnce(&Watch) -> Result<T> + Send,
) -> Result<T> {
    let (watch, mut shown) = (Watch::default(), 0);
    let mut report = |parts: u64| {
        shown = parts.clamp(shown, WHOLE);
        if let Some(progress) = &options.progress
            && !watch.cancelled.load(Relaxed)
            && !progress(shown as f64 / WHOLE as f64)
        {
            watch.cancelled.store(true, Relaxed);
        }
    };
    report(0);
    let (mut workers, mut outcome) = (Workers(Vec::new()), None);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).spawn_handler(|worker| {
        let mut worker = Some(worker);
        let life = move || enter(&mut || worker.take().into_iter().for_each(rayon::ThreadBuilder::run));
        workers.0.push(thread::Builder::new().spawn(life)?);
        Ok(())
    });
    pool.build().map_err(|error| Error::limit(format!("cannot start threads: {error}")))?.in_place_scope(|scope| {
        scope.spawn(|_| {
            outcome = Some(catch_unwind(AssertUnwindSafe(|| work(&watch))));
            watch.tell(|news| news.ended = true);
        });
        let mut news = News::default();
        while !news.ended {
            news = watch.listen();
            news.marks.iter().copied().for_each(&mut report);
        }
    });
    let value = outcome.expect("the work has ended").unwrap_or_else(|panic| resume_unwind(panic))?;
    report(WHOLE);
    watch.check().map(|()| value)
}

/// Applies `work` to each item, on the threads that the options give. `start` makes the scratch space that some share.
pub fn map<I: Sync, S, O: Send>(
    items: &[I],
    options: &Options,
    enter: fn(&mut dyn FnMut()),
    start: impl Fn() -> S + Sync,
    work: impl Fn(&mut S, &I) -> O + Sync,
) -> Result<Vec<O>> {
    run(count(options).min(items.len()).max(1), options, enter, |watch| {
        let each = |scratch: &mut S, item| watch.advance(1.0 / items.len() as f64).map(|()| work(scratch, item));
        items.par_iter().map_init(&start, each).collect()
    })
}

/// The threads of a pool. They are joined, not only told to stop, since the host may unload the library
/// as soon as the call returns.
struct Workers(Vec<thread::JoinHandle<()>>);

impl Drop for Workers {
    fn drop(&mut self) {
        for worker in self.0.drain(..) {
            let _ = worker.join();
        }
        // Rayon's queues keep a record for each thread until a later thread sweeps it away. Unswept,
        // leak checkers report them.
        let sweep = || (0..4).for_each(|_| crossbeam_epoch::pin().flush());
        let _ = thread::Builder::new().spawn(sweep).map(thread::JoinHandle::join);
    }
}
