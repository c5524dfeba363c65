//! Watching a run.

use std::time::Duration;

use super::{Budget, Generation};
use crate::Spec;

/// Sees each generation of a run, and may stop it. A closure is one.
///
/// In an MPI job, only the leader's observer is called.
///
/// ```
/// # use ethogram::policy::Mlp;
/// # use ethogram::tasks::CartPole;
/// # use ethogram::{Algorithm, Budget, Environment};
/// # let policy = Mlp::builder().hidden([8]).build(&CartPole::default().spec())?;
/// # let evolution = Algorithm::Es.evolution(CartPole::default(), policy)?;
/// use ethogram::{Control, Progress};
///
/// let mut stop_at_three = |progress: &Progress<'_>| {
///     if progress.generation.number < 3 { Control::Continue } else { Control::Stop }
/// };
/// let outcome = evolution.run_with(Budget::Generations(100), &mut stop_at_three)?;
/// assert_eq!((outcome.summary.generations, outcome.summary.complete), (3, false));
/// # Ok::<(), ethogram::Error>(())
/// ```
pub trait Observer {
    /// Called after each generation.
    fn observe(&mut self, progress: &Progress<'_>) -> Control;
}

impl<F: FnMut(&Progress<'_>) -> Control> Observer for F {
    fn observe(&mut self, progress: &Progress<'_>) -> Control {
        self(progress)
    }
}

/// Whether a run goes on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Control {
    /// Go on until the budget is spent.
    Continue,
    /// Save, test the champion so far and return.
    Stop,
}

/// Where a run stands after a generation.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress<'a> {
    /// The task. Scores come in the order of its [`score_names`](Spec::score_names).
    pub spec: &'a Spec,
    /// The name of the run's condition in a [`Study`](crate::Study). Empty for a run on its own.
    pub condition: &'a str,
    /// The run's seed.
    pub seed: u64,
    /// The generation that has just ended.
    pub generation: &'a Generation,
    /// The wall time since the run was started or resumed.
    pub elapsed: Duration,
    /// When the run will be over.
    pub budget: &'a Budget,
}

impl Progress<'_> {
    /// The share of the budget that has been spent, from 0 to 1.
    pub fn share_spent(&self) -> f64 {
        self.budget.spent(self).min(1.0)
    }
}
