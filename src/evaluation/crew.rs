//! Threads that do one short task each, all at once, again and again.
//!
//! A generation may last only milliseconds, so a thread that runs out of work stays awake for a
//! moment. That makes two threads 2.5% faster on a Hopper with a population of 400.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use super::Compute;
use crate::{Error, Result};

/// How long a thread stays awake. Beside a longer wait, waking costs little.
const PATIENCE: Duration = Duration::from_millis(1);

pub(super) struct Crew {
    /// The threads besides the caller's.
    pool: Option<rayon::ThreadPool>,
    /// How many times [`run`](Self::run) has handed out tasks.
    rounds: Arc<AtomicUsize>,
}

impl Crew {
    pub(super) fn new(threads: usize) -> Result<Self> {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads - 1)
            .stack_size(Compute::STACK_BYTES);
        let pool = (threads > 1).then(|| pool.build()).transpose();
        let pool =
            pool.map_err(|error| Error::usage(format!("cannot start {threads} threads: {error}")))?;
        Ok(Self { pool, rounds: Arc::default() })
    }

    /// Does `work` on each of `tasks`, the first on the caller's thread.
    pub(super) fn run<T: Send>(&self, tasks: &mut [T], work: impl Fn(&mut T) + Sync) {
        let (unfinished, count) = (&AtomicUsize::new(tasks.len()), tasks.len());
        let (Some(pool), [own, others @ ..]) = (&self.pool, &mut *tasks) else {
            return tasks.iter_mut().for_each(work);
        };
        let work = &|task: &mut T| {
            work(task);
            unfinished.fetch_sub(1, Ordering::Relaxed);
            stay_awake(|| unfinished.load(Ordering::Relaxed) > 0);
        };
        let round = pool.in_place_scope(|scope| {
            others.iter_mut().for_each(|task| scope.spawn(move |_| work(task)));
            let round = self.rounds.fetch_add(1, Ordering::Relaxed) + 1;
            work(own);
            round
        });
        for _ in 1..count {
            let rounds = Arc::clone(&self.rounds);
            pool.spawn(move || stay_awake(|| rounds.load(Ordering::Relaxed) == round));
        }
    }
}

fn stay_awake(is_waiting: impl Fn() -> bool) {
    let start = Instant::now();
    while is_waiting() && start.elapsed() < PATIENCE {
        thread::yield_now();
    }
}
