//! When a run is over.

use std::time::Duration;

use super::Progress;
use crate::error::check_range;
use crate::{Error, Result};

/// When a run is over. It is checked after each generation, so a run goes up to one past it.
///
/// A budget changes nothing but where the run stops: a finished run can be resumed with a larger one.
///
/// ```
/// use ethogram::Budget;
///
/// let budget = Budget::Score(700.0).or(Budget::Steps(50_000_000));
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Budget {
    /// This many steps of training and selection episodes, over the whole run.
    Steps(u64),
    /// This many generations, over the whole run.
    Generations(u64),
    /// This much wall time from the start or the resume, as a cluster's time limit counts it.
    Time(Duration),
    /// Until the champion has at least this score on every behavior, in its selection episodes.
    /// That may never happen, so add a limit with [`or`](Self::or).
    Score(f64),
    /// Whichever of these is spent first.
    Any(Vec<Budget>),
}

impl Budget {
    /// Whichever of the two is spent first.
    #[must_use]
    pub fn or(self, other: Budget) -> Self {
        Self::Any(vec![self, other])
    }

    pub(crate) fn check(&self) -> Result<()> {
        match self {
            Self::Steps(0) => Err(Error::setting("steps", "at least 1", 0)),
            Self::Generations(0) => Err(Error::setting("generations", "at least 1", 0)),
            Self::Time(Duration::ZERO) => Err(Error::setting("time", "above 0", 0)),
            Self::Score(target) if !target.is_finite() => {
                Err(Error::setting("target", "finite", target))
            }
            Self::Any(budgets) => {
                check_range("budgets in `Budget::Any`", budgets.len(), 1..=1000)?;
                budgets.iter().try_for_each(Self::check)
            }
            _ => Ok(()),
        }
    }

    /// The share that has been spent: 1 or more once it is over. A score is all or nothing.
    pub(crate) fn spent(&self, progress: &Progress<'_>) -> f64 {
        let generation = progress.generation;
        match self {
            Self::Steps(steps) => generation.steps as f64 / *steps as f64,
            Self::Generations(count) => generation.number as f64 / *count as f64,
            Self::Time(limit) => progress.elapsed.div_duration_f64(*limit),
            Self::Score(target) => {
                let scores = generation
                    .champion
                    .as_deref()
                    .and_then(|scores| scores.get(..progress.spec.behaviors.len()));
                scores.is_some_and(|scores| scores.iter().all(|score| score >= target)).into()
            }
            Self::Any(budgets) => {
                budgets.iter().map(|budget| budget.spent(progress)).fold(0.0, f64::max)
            }
        }
    }
}
