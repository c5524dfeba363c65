//! Sharing a list of episodes between ranks and threads.

use std::cmp::Reverse;
use std::num::NonZero;
use std::sync::Arc;

use super::job::{Finished, Job, Queue};
use super::rollout::{Parts, Rollout};
use super::{Cluster, EpisodePanic, catch_panic};
use crate::environment::Worlds;
use crate::error::check_range;
use crate::policy::AnyPolicy;
use crate::scene::Frame;
use crate::thinned::Thinned;
use crate::{Error, Result, SimdLevel, Spec, TrainedPolicy};

/// What a run may compute on. None of it changes a result.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Compute {
    pub threads: usize,
    pub simd: SimdLevel,
    pub cluster: Cluster,
}

impl Compute {
    /// One lane of the calling thread.
    pub(crate) const MINIMAL: Self =
        Self { threads: 1, simd: SimdLevel::SCALAR, cluster: Cluster::ALONE };

    /// Unoptimized builds inline the kernels without sharing their stack slots.
    pub(crate) const STACK_BYTES: usize = 32 << 20;

    pub(crate) fn check(&self) -> Result<()> {
        check_range("threads", self.threads, 1..=4096)
    }
}

impl Default for Compute {
    fn default() -> Self {
        let threads = std::thread::available_parallelism().map_or(1, NonZero::get);
        Self { threads, simd: SimdLevel::best(), cluster: Cluster::ALONE }
    }
}

/// Runs episodes of one task and one policy.
pub(crate) struct Evaluator {
    setup: Setup,
    cluster: Cluster,
    workers: Vec<Worker>,
    /// The threads besides the caller's.
    pool: Option<rayon::ThreadPool>,
}

struct Setup {
    worlds: Worlds,
    policy: Arc<dyn AnyPolicy>,
    simd: SimdLevel,
}

/// One thread's rollout loop and the number of lanes that it has worlds for, once it is needed.
#[derive(Default)]
struct Worker(Option<(Box<dyn Rollout>, usize)>);

type Results = Vec<(usize, Finished)>;

impl Evaluator {
    pub(crate) fn new(
        worlds: Worlds,
        policy: Arc<dyn AnyPolicy>,
        compute: Compute,
    ) -> Result<Self> {
        compute.check()?;
        worlds.spec().check()?;
        policy.wiring().check()?;
        policy.wiring().check_fits(worlds.spec())?;
        let Compute { threads, simd, cluster } = compute;
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads - 1)
            .stack_size(Compute::STACK_BYTES);
        let pool = (threads > 1).then(|| pool.build()).transpose();
        let pool =
            pool.map_err(|error| Error::usage(format!("cannot start {threads} threads: {error}")))?;
        let workers = std::iter::repeat_with(Worker::default).take(threads).collect();
        Ok(Self { setup: Setup { worlds, policy, simd }, cluster, workers, pool })
    }

    pub(crate) fn spec(&self) -> &Spec {
        self.setup.worlds.spec()
    }

    /// The results of `jobs`, in their order. Every rank calls this with the same jobs.
    pub(crate) fn evaluate(&mut self, jobs: &[Job]) -> Result<Vec<Finished>> {
        let mut order: Vec<usize> = (0..jobs.len()).collect();
        order.sort_by_key(|&index| Reverse(jobs[index].expected_steps));
        let ours: Vec<_> =
            order.into_iter().skip(self.cluster.rank()).step_by(self.cluster.size()).collect();
        let ours = self.evaluate_on_threads(jobs, &ours)?;
        let mut results: Vec<Option<Finished>> = jobs.iter().map(|_| None).collect();
        for (index, finished) in self.cluster.gather(ours)? {
            if let Some(slot) = results.get_mut(index) {
                *slot = Some(finished);
            }
        }
        let results: Option<_> = results.into_iter().collect();
        results.ok_or_else(|| Error::usage("the ranks disagree on which episodes to run"))
    }

    fn evaluate_on_threads(&mut self, jobs: &[Job], order: &[usize]) -> Result<Results> {
        if order.is_empty() {
            return Ok(Vec::new());
        }
        let threads = self.workers.len().min(order.len());
        // A thread that filled all its lanes might leave the others nothing.
        let lanes = order.len().div_ceil(threads).min(self.setup.simd.width());
        let (setup, queue) = (&self.setup, &Queue::new(jobs, order));
        let mut outcomes: Vec<_> = (0..threads).map(|_| Ok(Vec::new())).collect();
        let mut shares = (self.workers.iter_mut().zip(&mut outcomes))
            .map(|(worker, outcome)| move || *outcome = worker.run(setup, queue, lanes, None));
        let own_share = shares.next();
        match &self.pool {
            Some(pool) => pool.in_place_scope(|scope| {
                shares.for_each(|mut share| scope.spawn(move |_| share()));
                own_share.into_iter().for_each(|mut share| share());
            }),
            None => own_share.into_iter().for_each(|mut share| share()),
        }
        let mut results = Vec::with_capacity(order.len());
        for outcome in outcomes {
            results.extend(outcome?);
        }
        Ok(results)
    }

    /// Runs one job on this rank, and records its frames.
    pub(crate) fn film(&mut self, job: Job) -> Result<(Finished, Thinned<Frame>)> {
        let (jobs, mut film) = ([job], Thinned::default());
        let mut results =
            self.workers[0].run(&self.setup, &Queue::new(&jobs, &[0]), 1, Some(&mut film))?;
        Ok((results.swap_remove(0).1, film))
    }
}

impl Setup {
    fn rollout(&self, lanes: usize) -> Result<Box<dyn Rollout>> {
        let build = || {
            Ok(self.simd.dispatch(Parts {
                environment: self.worlds.batch(self.simd, lanes)?,
                policy: Arc::clone(&self.policy).batch(self.simd),
                wiring: self.policy.wiring(),
                measure_values: self.worlds.spec().measures.value_count(),
            }))
        };
        catch_panic(build).map_err(|message| {
            Error::Other(format!("panic while making a world: {message}").into())
        })?
    }

    /// Finds which of the episodes that shared a panic caused it, by running each alone.
    fn blame(&self, jobs: &[Job], suspects: &[usize], message: String) -> Error {
        let panics_alone = |&&suspect: &&usize| {
            let run = |mut rollout: Box<dyn Rollout>| {
                catch_panic(|| rollout.run(&Queue::new(jobs, &[suspect]), 1, None))
            };
            self.rollout(1).is_ok_and(|rollout| run(rollout).is_err_and(|again| again == message))
        };
        let culprit = suspects.iter().find(panics_alone);
        let Some(job) = culprit.or(suspects.first()).map(|&index| jobs[index].clone()) else {
            return Error::Other(format!("panic between episodes: {message}").into());
        };
        Error::Panic(Box::new(EpisodePanic {
            message,
            purpose: job.purpose.to_string(),
            behavior: self.worlds.spec().behaviors[job.episode.behavior].clone(),
            episode: job.episode,
            policy: TrainedPolicy {
                policy: Arc::clone(&self.policy),
                genome: job.genome,
                normalizer: job.normalizer,
            },
            repeats: culprit.is_some(),
        }))
    }
}

impl Worker {
    fn run(
        &mut self,
        setup: &Setup,
        queue: &Queue<'_>,
        lanes: usize,
        film: Option<&mut Thinned<Frame>>,
    ) -> Result<Results> {
        let (mut rollout, capacity) = match self.0.take().filter(|&(_, capacity)| capacity >= lanes)
        {
            Some(ready) => ready,
            None => (setup.rollout(lanes).inspect_err(|_| queue.close())?, lanes),
        };
        match catch_panic(|| rollout.run(queue, lanes, film)) {
            Ok(results) => {
                self.0 = Some((rollout, capacity));
                Ok(results)
            }
            Err(message) => {
                queue.close();
                let suspects = rollout.under_way();
                drop(rollout);
                Err(setup.blame(queue.jobs, &suspects, message))
            }
        }
    }
}
