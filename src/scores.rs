//! What evaluation tells an optimizer: scores, and the measures that episodes report beside them.

use std::ops::Range;

use ndarray::{Array1, Array2, ArrayView1, ArrayView2, Axis};
use serde::{Deserialize, Serialize};

use crate::error::check_size;
use crate::{Error, Result};

/// What the columns of a table of [`Scores`] are: first the rewards, then the helpers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Columns {
    /// The task's own scores, one per behavior or objective. They compare across generations.
    pub rewards: usize,
    /// Helper objectives. They steer the search, and may compare only within a generation.
    pub helpers: usize,
    /// Whether each reward can be evaluated without the others, as behaviors can.
    pub separable: bool,
}

impl Columns {
    /// `rewards` separable columns, and no helper.
    pub const fn new(rewards: usize) -> Self {
        Self { rewards, helpers: 0, separable: true }
    }

    /// The same, followed by `helpers` helper columns.
    #[must_use]
    pub const fn with_helpers(self, helpers: usize) -> Self {
        Self { helpers, ..self }
    }

    /// The number of columns.
    pub const fn count(self) -> usize {
        self.rewards + self.helpers
    }
}

/// A generation's scores: a row per candidate and a column per objective. Higher is better.
///
/// A candidate with a NaN or infinite score has *failed*, and ranks last in every column. That is
/// not the same as a cell that was not asked for, which ranks nowhere.
///
/// ```
/// use ethogram::Scores;
/// use ethogram::ndarray::array;
///
/// let scores = Scores::new(array![[1.0, 3.0], [f64::NAN, 9.0]]);
/// assert_eq!(scores.mean_reward(0), Some(2.0));
/// assert!(scores.has_failed(1));
/// ```
#[derive(Clone, Debug)]
pub struct Scores {
    values: Array2<f64>,
    rewards: usize,
    only: Vec<Option<usize>>,
    measures: Array2<f64>,
    steps: u64,
}

impl Scores {
    /// Scores of shape (candidates, objectives), all of them rewards.
    pub fn new(values: Array2<f64>) -> Self {
        let (candidates, rewards) = values.dim();
        let measures = Array2::zeros((candidates, 0));
        Self { values, rewards, only: vec![None; candidates], measures, steps: 0 }
    }

    /// One score per candidate.
    pub fn single(values: impl IntoIterator<Item = f64>) -> Self {
        Self::new(Array1::from_iter(values).insert_axis(Axis(1)))
    }

    /// Appends a helper column.
    pub fn with_helper(mut self, column: ArrayView1<f64>) -> Result<Self> {
        check_size("helper scores, one per candidate", self.candidates(), column.len())?;
        self.values.push_column(column).map_err(Error::usage)?;
        Ok(self)
    }

    /// Says for each candidate which one reward it was evaluated on, or `None` for all of them.
    /// Its other rewards are then ignored, whatever they hold.
    pub fn with_only(mut self, only: Vec<Option<usize>>) -> Result<Self> {
        check_size("entries of `only`, one per candidate", self.candidates(), only.len())?;
        if let Some(column) = only.iter().flatten().find(|&&column| column >= self.rewards) {
            return Err(Error::setting("only", format!("below {}", self.rewards), column));
        }
        self.only = only;
        Ok(self)
    }

    /// Attaches each candidate's measures, of shape (candidates, values).
    pub fn with_measures(mut self, measures: Array2<f64>) -> Result<Self> {
        check_size("rows of measures, one per candidate", self.candidates(), measures.nrows())?;
        self.measures = measures;
        Ok(self)
    }

    /// Attaches the number of steps that the run has spent.
    #[must_use]
    pub fn with_steps(self, steps: u64) -> Self {
        Self { steps, ..self }
    }

    /// The table, of shape (candidates, objectives).
    pub fn values(&self) -> ArrayView2<'_, f64> {
        self.values.view()
    }

    /// The number of rows.
    pub fn candidates(&self) -> usize {
        self.values.nrows()
    }

    /// The number of columns, helpers included.
    pub fn objectives(&self) -> usize {
        self.values.ncols()
    }

    /// The number of leading columns that are rewards.
    pub fn rewards(&self) -> usize {
        self.rewards
    }

    /// Each candidate's measures, averaged over its episodes.
    pub fn measures(&self) -> ArrayView2<'_, f64> {
        self.measures.view()
    }

    /// The steps that the run has spent, this generation included. Schedules count in these.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// Whether this cell was asked for.
    #[inline]
    pub fn is_evaluated(&self, candidate: usize, objective: usize) -> bool {
        objective >= self.rewards || self.only[candidate].is_none_or(|only| only == objective)
    }

    /// Whether every cell was asked for.
    pub fn is_complete(&self) -> bool {
        self.rewards == 1 || self.only.iter().all(Option::is_none)
    }

    /// Whether one of the candidate's scores is NaN or infinite.
    #[inline]
    pub fn has_failed(&self, candidate: usize) -> bool {
        (0..self.objectives()).any(|objective| {
            !self.values[[candidate, objective]].is_finite()
                && self.is_evaluated(candidate, objective)
        })
    }

    /// The mean of the rewards that the candidate was evaluated on, or `None` if it has failed.
    pub fn mean_reward(&self, candidate: usize) -> Option<f64> {
        let evaluated = (0..self.rewards).filter(|&reward| self.is_evaluated(candidate, reward));
        let mean = mean(evaluated.map(|reward| self.values[[candidate, reward]]));
        (!self.has_failed(candidate)).then_some(mean)
    }

    /// The check that an optimizer's `tell` starts with: the table has the expected shape, and some
    /// candidate has not failed.
    pub fn check(&self, candidates: usize, columns: Columns) -> Result<()> {
        check_size("rows of scores, one per candidate", candidates, self.candidates())?;
        check_size("columns of scores, one per objective", columns.count(), self.objectives())?;
        check_size("columns of rewards", columns.rewards, self.rewards)?;
        if (0..candidates).all(|candidate| self.has_failed(candidate)) {
            let cause = "each has a score that is NaN or infinite".to_owned();
            return Err(Error::AllFailed { candidates, cause });
        }
        Ok(())
    }
}

/// The mean, summed in order so that it is the same everywhere. NaN if there are no values.
pub(crate) fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let (sum, count) =
        values.into_iter().fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    sum / count
}

/// The names of the measures that each episode reports, and where each lies in the list of values.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Measures(Vec<(String, usize)>);

impl Measures {
    /// Appends a measure that has `length` values.
    #[must_use]
    pub fn with(mut self, name: impl Into<String>, length: usize) -> Self {
        self.0.push((name.into(), length));
        self
    }

    /// The number of values of all measures together.
    pub fn value_count(&self) -> usize {
        self.0.iter().fold(0, |count, (_, length)| count.saturating_add(*length))
    }

    /// The names, in order.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|(name, _)| name.as_str())
    }

    /// Where the values of the measure `name` lie. The error lists the measures that there are.
    pub fn find(&self, name: &str) -> Result<Range<usize>> {
        let mut start = 0;
        for (known, length) in &self.0 {
            if known == name {
                return Ok(start..start + length);
            }
            start += length;
        }
        let known: Vec<_> = self.names().collect();
        Err(Error::setting(
            "measure",
            format!("one of the task's measures {known:?}"),
            format!("{name:?}"),
        ))
    }
}

/// Why an episode stopped.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ending {
    /// The environment ended it: a fall, or a goal reached.
    Ended,
    /// It reached its step limit.
    TimedOut,
    /// The environment gave this error, or a number was not finite.
    Failed(String),
}

/// What one episode came to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct EpisodeResult {
    /// The index of the behavior that it asked for.
    pub behavior: usize,
    /// The sum of its rewards. NaN if it failed.
    pub reward: f64,
    /// How many steps it took.
    pub steps: u32,
    /// Why it stopped.
    pub ending: Ending,
    /// The values of its [`Measures`].
    pub measures: Vec<f64>,
}

impl EpisodeResult {
    /// The result of an episode that its environment ended, for trying out a helper objective.
    pub fn new(behavior: usize, reward: f64, steps: u32, measures: Vec<f64>) -> Self {
        Self { behavior, reward, steps, ending: Ending::Ended, measures }
    }

    /// Why the episode failed, if it did.
    pub fn failure(&self) -> Option<&str> {
        match &self.ending {
            Ending::Failed(cause) => Some(cause),
            Ending::Ended | Ending::TimedOut => None,
        }
    }
}
