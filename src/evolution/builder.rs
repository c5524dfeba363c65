//! Putting a run together.

use std::path::PathBuf;
use std::sync::Arc;

use super::run::Run;
use super::search::{Search, Typed};
use super::{Budget, Control, Observer, Outcome, Progress, drive};
use crate::evaluation::{Compute, Evaluator};
use crate::policy::AnyPolicy;
use crate::{
    Cluster, Error, Objective, Optimizer, Policy, Result, Schedule, Seed, SimdLevel, TrainedPolicy,
    Worlds,
};

/// A run: an environment, a policy and an optimizer, and how they are to be run.
///
/// Each generation asks the optimizer for candidates, runs their episodes, adds the helper
/// objectives and tells the optimizer the scores. One genome of each generation challenges the
/// champion in fixed *selection* episodes, and the last champion is scored in fresh *test* episodes.
///
/// The same seed gives the same bits on any number of threads or ranks, on any SIMD level, and
/// across a resume.
///
/// ```
/// use ethogram::optimizer::OpenEs;
/// use ethogram::policy::Mlp;
/// use ethogram::tasks::CartPole;
/// use ethogram::{Budget, Environment, Evolution};
///
/// let task = CartPole::default();
/// let policy = Mlp::builder().hidden([8]).build(&task.spec())?;
/// let optimizer = OpenEs::builder().build()?;
/// let outcome = Evolution::new(task, policy, optimizer).seed(1).run(Budget::Steps(500_000))?;
/// assert!(outcome.summary.scores()[0] > 400.0);
/// # Ok::<(), ethogram::Error>(())
/// ```
#[must_use]
pub struct Evolution {
    pub(crate) worlds: Worlds,
    pub(crate) policy: Arc<dyn AnyPolicy>,
    pub(super) search: Box<dyn Search>,
    pub(super) helpers: Vec<Box<dyn Objective>>,
    pub(super) seed: Seed,
    pub(super) start_from: Option<TrainedPolicy>,
    pub(super) episode_limit: Option<Schedule>,
    pub(super) selection_episodes: usize,
    pub(super) selection_every: u64,
    pub(crate) test_episodes: usize,
    pub(crate) compute: Compute,
    pub(crate) storage: Storage,
}

/// Where and how a run is saved.
#[derive(Clone, Debug, Default)]
pub(crate) struct Storage {
    pub folder: Option<PathBuf>,
    pub resume: bool,
    pub checkpoint_every: Option<u64>,
}

impl Evolution {
    /// A run with seed 1 that uses all cores and saves nothing.
    ///
    /// `worlds` is an [`Environment`](crate::Environment) that is `Clone`, or a [`Worlds`].
    pub fn new<P: Policy>(
        worlds: impl Into<Worlds>,
        policy: P,
        optimizer: impl Optimizer<Genome = P::Genome> + 'static,
    ) -> Self {
        let policy = Arc::new(policy);
        Self {
            worlds: worlds.into(),
            search: Box::new(Typed { policy: Arc::clone(&policy), optimizer }),
            policy,
            helpers: Vec::new(),
            seed: Seed(1),
            start_from: None,
            episode_limit: None,
            selection_episodes: 2,
            selection_every: 1,
            test_episodes: 20,
            compute: Compute::default(),
            storage: Storage::default(),
        }
    }

    /// Sets the seed that all randomness comes from.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed: Seed(seed), ..self }
    }

    /// Adds a helper objective, as one more column of the scores that the optimizer is told.
    pub fn helper(mut self, objective: impl Objective + 'static) -> Self {
        self.helpers.push(Box::new(objective));
        self
    }

    /// Starts from a trained policy of the same kind and shape, and from its normalizer. It is also
    /// the first to stand as champion.
    pub fn start_from(self, policy: &TrainedPolicy) -> Self {
        Self { start_from: Some(policy.clone()), ..self }
    }

    /// Cuts training episodes short, to a number of steps that depends on the steps spent so far.
    /// Selection and test episodes keep the task's full length, which is also the upper limit.
    pub fn episode_limit(self, limit: impl Into<Schedule>) -> Self {
        Self { episode_limit: Some(limit.into()), ..self }
    }

    /// Sets the episodes per behavior in which a challenger meets the champion. Default: 2. More of
    /// them choose better, and their steps count towards the budget.
    pub fn selection_episodes(self, selection_episodes: usize) -> Self {
        Self { selection_episodes, ..self }
    }

    /// Lets a challenger meet the champion only after every so many generations, and at the end of
    /// the run. Default: 1. The steps that this saves can pay for more
    /// [`selection_episodes`](Self::selection_episodes).
    pub fn selection_every(self, generations: u64) -> Self {
        Self { selection_every: generations, ..self }
    }

    /// Sets the episodes per behavior that the reported scores come from. Default: 20.
    pub fn test_episodes(self, test_episodes: usize) -> Self {
        Self { test_episodes, ..self }
    }

    /// Sets the number of threads. Default: one per core.
    pub fn threads(mut self, threads: usize) -> Self {
        self.compute.threads = threads;
        self
    }

    /// Sets the instruction set that episodes run in. Default: the fastest.
    pub fn simd(mut self, level: SimdLevel) -> Self {
        self.compute.simd = level;
        self
    }

    /// Shares each generation's episodes between the ranks of an MPI job.
    pub fn cluster(mut self, cluster: Cluster) -> Self {
        self.compute.cluster = cluster;
        self
    }

    /// Saves checkpoints, the log and the results in `folder`.
    ///
    /// A folder that holds results, is in use by another run or cannot be written is refused before
    /// the training starts.
    pub fn output(mut self, folder: impl Into<PathBuf>) -> Self {
        self.storage.folder = Some(folder.into());
        self
    }

    /// Continues the run in the [output](Self::output) folder, or starts it if nothing was saved.
    ///
    /// The budget, the test episodes, the threads, the SIMD level and the ranks may differ from
    /// before. Any other change is refused by the name of the setting.
    pub fn resume(mut self) -> Self {
        self.storage.resume = true;
        self
    }

    /// Saves a checkpoint every so many generations. By default one is saved every five seconds,
    /// or less often if that would cost more than half a percent of the time.
    pub fn checkpoint_every(mut self, generations: u64) -> Self {
        self.storage.checkpoint_every = Some(generations);
        self
    }

    /// Refuses parts that do not fit together, without running or writing anything.
    pub(crate) fn check(self) -> Result<()> {
        Evaluator::new(self.worlds.clone(), Arc::clone(&self.policy), Compute::MINIMAL)?;
        Run::start(self).map(drop)
    }

    /// Runs until `budget` is spent.
    pub fn run(self, budget: Budget) -> Result<Outcome> {
        self.run_with(budget, &mut |_: &Progress<'_>| Control::Continue)
    }

    /// Runs until `budget` is spent or `observer` says to stop.
    ///
    /// ```
    /// # use ethogram::{optimizer::OpenEs, policy::Mlp, tasks::CartPole};
    /// use ethogram::{Budget, Control, Progress};
    /// # use ethogram::{Environment, Evolution};
    /// # let policy = Mlp::builder().build(&CartPole::default().spec())?;
    /// # let evolution = Evolution::new(CartPole::default(), policy, OpenEs::builder().build()?);
    ///
    /// let mut means = Vec::new();
    /// evolution.run_with(Budget::Generations(5), &mut |progress: &Progress| {
    ///     means.push(progress.generation.mean[0]);
    ///     Control::Continue
    /// })?;
    /// assert_eq!(means.len(), 5);
    /// # Ok::<(), ethogram::Error>(())
    /// ```
    pub fn run_with(self, budget: Budget, observer: &mut dyn Observer) -> Result<Outcome> {
        let mut outcome = None;
        drive(vec![self], &budget, observer, &mut |finished| outcome = Some(finished))?;
        outcome.ok_or_else(|| Error::usage("the run gave no outcome"))
    }
}
