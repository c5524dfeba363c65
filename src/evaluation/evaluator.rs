//! Sharing a list of episodes between ranks and threads.

use std::num::NonZero;
use std::sync::Arc;

use super::crew::Crew;
use super::job::{Finished, Job};
use super::queue::{Place, Queue, Ticket};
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
    queue: Queue,
    workers: Vec<Worker>,
    crew: Crew,
}

struct Setup {
    worlds: Worlds,
    policy: Arc<dyn AnyPolicy>,
    simd: SimdLevel,
}

/// One thread's rollout loop and the number of lanes that it has worlds for, once it is needed.
#[derive(Default)]
struct Worker(Option<(Box<dyn Rollout>, usize)>);

type Results = Vec<(Place, Finished)>;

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
        let crew = Crew::new(threads)?;
        let workers = std::iter::repeat_with(Worker::default).take(threads).collect();
        Ok(Self {
            setup: Setup { worlds, policy, simd },
            cluster,
            queue: Queue::default(),
            workers,
            crew,
        })
    }

    pub(crate) fn spec(&self) -> &Spec {
        self.setup.worlds.spec()
    }

    /// The results of `jobs`, in their order. Every rank calls this with the same jobs.
    pub(crate) fn evaluate(&mut self, jobs: Vec<Job>) -> Result<Vec<Finished>> {
        let ticket = self.submit(jobs);
        self.collect(ticket)
    }

    /// The first half of [`evaluate`](Self::evaluate). Until they are collected, these jobs fill the
    /// lanes that the last episodes of other tickets leave idle.
    pub(crate) fn submit(&mut self, jobs: Vec<Job>) -> Ticket {
        self.queue.submit(jobs, self.cluster, self.workers.len() * self.setup.simd.width())
    }

    /// The second half. It lets go of the jobs, so that optimizers can reuse their genomes.
    pub(crate) fn collect(&mut self, ticket: Ticket) -> Result<Vec<Finished>> {
        self.run_on_threads(ticket)?;
        let (count, ours) = self.queue.remove(ticket);
        let mut results: Vec<_> = std::iter::repeat_with(|| None).take(count).collect();
        for (index, finished) in self.cluster.gather(ours)? {
            if let Some(slot) = results.get_mut(index) {
                *slot = Some(finished);
            }
        }
        let results: Option<_> = results.into_iter().collect();
        results.ok_or_else(|| Error::usage("the ranks disagree on which episodes to run"))
    }

    /// The ticket whose episode caused `panic`.
    pub(crate) fn ticket_of(&self, panic: &EpisodePanic) -> Option<Ticket> {
        self.queue.ticket_of(&panic.policy.genome)
    }

    fn run_on_threads(&mut self, wanted: Ticket) -> Result<()> {
        let size = self.queue.size();
        // A thread that filled all its lanes might leave the others nothing.
        let lanes = size.div_ceil(self.workers.len()).min(self.setup.simd.width());
        for worker in &mut self.workers {
            if let Some((too_small, _)) = worker.0.take_if(|(_, capacity)| *capacity < lanes) {
                too_small.under_way().into_iter().for_each(|place| self.queue.put_back(place));
            }
        }

        let (setup, queue) = (&self.setup, &self.queue);
        let mut shares: Vec<_> = (self.workers.iter_mut().enumerate())
            .filter(|(index, worker)| *index < size || worker.is_busy())
            .map(|(_, worker)| (worker, Ok(Vec::new())))
            .collect();
        self.crew.run(&mut shares, |(worker, outcome)| {
            *outcome = worker.run(setup, queue, wanted, lanes, None);
        });
        for (_, outcome) in shares {
            outcome?.into_iter().for_each(|(place, finished)| self.queue.record(place, finished));
        }
        Ok(())
    }

    /// Runs one job on this rank, and records its frames. No ticket may be outstanding.
    pub(crate) fn film(&mut self, job: Job) -> Result<(Finished, Thinned<Frame>)> {
        let ((queue, ticket), mut film) = (Queue::of_one(job), Thinned::default());
        let mut results = self.workers[0].run(&self.setup, &queue, ticket, 1, Some(&mut film))?;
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
    fn blame(&self, suspects: &[&Job], message: String) -> Error {
        let panics_alone = |suspect: &&&Job| {
            let (queue, ticket) = Queue::of_one(Job::clone(suspect));
            let run = |mut rollout: Box<dyn Rollout>| {
                catch_panic(|| rollout.run(&queue, ticket, 1, None))
            };
            self.rollout(1).is_ok_and(|rollout| run(rollout).is_err_and(|again| again == message))
        };
        let culprit = suspects.iter().find(panics_alone);
        let Some(job) = culprit.or(suspects.first()).map(|&job| job.clone()) else {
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
    fn is_busy(&self) -> bool {
        self.0.as_ref().is_some_and(|(rollout, _)| !rollout.under_way().is_empty())
    }

    fn run(
        &mut self,
        setup: &Setup,
        queue: &Queue,
        wanted: Ticket,
        lanes: usize,
        film: Option<&mut Thinned<Frame>>,
    ) -> Result<Results> {
        let (mut rollout, capacity) = match self.0.take() {
            Some(ready) => ready,
            None => (setup.rollout(lanes).inspect_err(|_| queue.close())?, lanes),
        };
        match catch_panic(|| rollout.run(queue, wanted, lanes, film)) {
            Ok(results) => {
                self.0 = Some((rollout, capacity));
                Ok(results)
            }
            Err(message) => {
                queue.close();
                let suspects: Vec<_> =
                    rollout.under_way().into_iter().map(|place| queue.job(place)).collect();
                drop(rollout);
                Err(setup.blame(&suspects, message))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::ops::Range;

    use super::*;
    use crate::evaluation::Purpose;
    use crate::policy::{Mlp, Normalizer};
    use crate::tasks::CartPole;
    use crate::{Environment, Episode, Policy, Seed};

    fn evaluator(threads: usize) -> Evaluator {
        let policy = Mlp::builder().build(&CartPole::default().spec()).unwrap();
        let compute = Compute { threads, ..Compute::default() };
        Evaluator::new(CartPole::default().into(), Arc::new(policy), compute).unwrap()
    }

    /// Three episodes for each of `candidates`.
    fn jobs(candidates: Range<u64>, max_steps: u32) -> Vec<Job> {
        let spec = &CartPole::default().spec();
        let policy = Mlp::builder().build(spec).unwrap();
        let episodes = |candidate| {
            let genome = Arc::new(policy.initial_genome(Seed(candidate)));
            (0..3).map(move |trial| Job {
                episode: Episode { max_steps, ..spec.episode(0, Seed(candidate).at(trial)) },
                genome: genome.clone(),
                normalizer: Arc::new(Normalizer::identity(spec.observations)),
                purpose: Purpose::Training { generation: 1, candidate: 0 },
                sums_observations: true,
                expected_steps: 0,
            })
        };
        candidates.flat_map(episodes).collect()
    }

    #[test]
    fn tickets_that_overlap_give_what_each_gives_alone() {
        // The first two need few lanes, so the worlds are rebuilt with episodes under way.
        let batches =
            [(0..1, 2), (1..2, 100), (2..50, 100), (50..99, 5), (99..150, 100), (0..0, 1)];
        for threads in [1, 3] {
            let (mut together, mut tickets) = (evaluator(threads), Vec::new());
            let mut results = Vec::new();
            for (candidates, max_steps) in batches.clone() {
                tickets.push(together.submit(jobs(candidates, max_steps)));
                if tickets.len() == 2 {
                    results.push(together.collect(tickets[0]).unwrap());
                }
            }
            results.extend(tickets[1..].iter().map(|&ticket| together.collect(ticket).unwrap()));
            let alone =
                |(candidates, max_steps)| evaluator(1).evaluate(jobs(candidates, max_steps));
            let expected = batches.clone().map(|batch| alone(batch).unwrap());
            assert!(format!("{results:?}") == format!("{expected:?}"), "{threads} threads");
        }
    }
}
