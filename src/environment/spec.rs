//! How a task describes itself.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use super::Episode;
use crate::error::{check_positive, check_range};
use crate::scores::{Columns, Measures};
use crate::{Error, Result, Seed, Settings};

/// The most observations, actions, trials or values of measures that a task may have.
pub(crate) const MAX_SIZE: usize = 1 << 20;
const MAX_BEHAVIORS: usize = 1 << 12;

/// What a policy decides in each step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Actions {
    /// This many real numbers. A plain count converts to this.
    Continuous(usize),
    /// One of this many choices. The policy has an output for each, the first of the largest wins,
    /// and the environment gets its index as the only action.
    Discrete(usize),
}

impl Actions {
    /// The number of outputs that a policy needs.
    pub const fn outputs(self) -> usize {
        match self {
            Self::Continuous(count) | Self::Discrete(count) => count,
        }
    }

    /// The number of values that the environment gets.
    pub const fn values(self) -> usize {
        match self {
            Self::Continuous(count) => count,
            Self::Discrete(_) => 1,
        }
    }
}

impl From<usize> for Actions {
    fn from(count: usize) -> Self {
        Self::Continuous(count)
    }
}

/// How many episodes make one score of a behavior, and how their rewards combine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Trials {
    /// The mean of this many episodes.
    Mean(usize),
    /// The sum of this many episodes.
    Sum(usize),
}

impl Trials {
    /// The number of episodes.
    pub const fn count(self) -> usize {
        match self {
            Self::Mean(count) | Self::Sum(count) => count,
        }
    }
}

/// The description of a task: its sizes, behaviors, episodes and measures.
///
/// The methods set the fields of the same names.
///
/// ```
/// use ethogram::{Actions, Spec, Trials};
///
/// let spec = Spec::new("maze", 12, Actions::Discrete(4))
///     .behaviors(["to-the-exit", "to-the-key"])
///     .max_steps(200)
///     .trials(Trials::Mean(3))
///     .measure("final_position", 2);
/// assert_eq!(spec.score_names(), ["to-the-exit", "to-the-key"]);
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Spec {
    /// The number of values in an observation.
    pub observations: usize,
    /// What a policy decides.
    pub actions: Actions,
    /// The names of the behaviors. Each has its own episodes and score. Default: one, `reward`.
    pub behaviors: Vec<String>,
    /// The names of the measures that are scored beside the behaviors.
    pub objectives: Vec<String>,
    /// What each episode reports beside its reward.
    pub measures: Measures,
    /// The step limit of an episode. Default: 1000.
    pub max_steps: u32,
    /// The episodes in one score of a behavior. Default: one.
    pub trials: Trials,
    /// Whether episodes ignore their seed, so that running one again tells nothing new. Default: no.
    pub deterministic: bool,
    /// The version of the task's rules, which results record. Default: 1.
    pub version: u32,
    /// The time that a step stands for, in seconds, which sets a replay's pace. Default: 0.02.
    pub step_duration: f64,
    /// The score that every behavior must exceed for a study to count a run as a success.
    pub success_threshold: Option<f64>,
    own: Settings,
}

impl Spec {
    /// A task with one behavior. `actions` is a count, or [`Actions::Discrete`].
    pub fn new(name: impl Into<String>, observations: usize, actions: impl Into<Actions>) -> Self {
        Self {
            observations,
            actions: actions.into(),
            behaviors: vec!["reward".to_owned()],
            objectives: Vec::new(),
            measures: Measures::default(),
            max_steps: 1000,
            trials: Trials::Mean(1),
            deterministic: false,
            version: 1,
            step_duration: 0.02,
            success_threshold: None,
            own: Settings::new(name),
        }
    }

    /// Names the behaviors.
    #[must_use]
    pub fn behaviors(self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { behaviors: names.into_iter().map(Into::into).collect(), ..self }
    }

    /// Appends a measure with `length` values, for helper objectives and archives to work on.
    #[must_use]
    pub fn measure(self, name: impl Into<String>, length: usize) -> Self {
        Self { measures: self.measures.with(name, length), ..self }
    }

    /// Appends a measure with one value that is maximized and reported like a behavior's reward.
    /// This is how one episode is scored on several objectives.
    #[must_use]
    pub fn objective(mut self, name: impl Into<String>) -> Self {
        let name = name.into();
        self.objectives.push(name.clone());
        self.measure(name, 1)
    }

    /// Sets the step limit.
    #[must_use]
    pub fn max_steps(self, max_steps: u32) -> Self {
        Self { max_steps, ..self }
    }

    /// Sets the episodes per behavior.
    #[must_use]
    pub fn trials(self, trials: Trials) -> Self {
        Self { trials, ..self }
    }

    /// Promises that episodes ignore their seed, which spares survivors a second evaluation.
    #[must_use]
    pub fn deterministic(self) -> Self {
        Self { deterministic: true, ..self }
    }

    /// Sets the version. Raise it whenever the same actions would earn other rewards.
    #[must_use]
    pub fn version(self, version: u32) -> Self {
        Self { version, ..self }
    }

    /// Sets the seconds that a step stands for.
    #[must_use]
    pub fn step_duration(self, step_duration: f64) -> Self {
        Self { step_duration, ..self }
    }

    /// Sets the score that makes a run a success.
    #[must_use]
    pub fn success_threshold(self, threshold: f64) -> Self {
        Self { success_threshold: Some(threshold), ..self }
    }

    /// Records a setting of the task, so that results name it and a resume notices a change.
    #[must_use]
    pub fn setting(self, key: &str, value: impl Serialize) -> Self {
        Self { own: self.own.with(key, value), ..self }
    }

    /// The name of the task.
    pub fn name(&self) -> &str {
        self.own.name()
    }

    /// The names of the scores that are reported: the behaviors, then the objectives.
    pub fn score_names(&self) -> Vec<String> {
        [&self.behaviors[..], &self.objectives[..]].concat()
    }

    /// A first trial of full length.
    pub fn episode(&self, behavior: usize, seed: Seed) -> Episode {
        Episode { behavior, trial: 0, seed, max_steps: self.max_steps }
    }

    pub(crate) fn columns(&self) -> Columns {
        let mut columns = Columns::new(self.behaviors.len() + self.objectives.len());
        columns.separable = self.objectives.is_empty();
        columns
    }

    /// All that decides the scores.
    pub(crate) fn settings(&self) -> Settings {
        (self.own.clone().with("version", self.version))
            .with("observations", self.observations)
            .with("actions", self.actions)
            .with("behaviors", &self.behaviors)
            .with("objectives", &self.objectives)
            .with("measures", &self.measures)
            .with("max_steps", self.max_steps)
            .with("trials", self.trials)
            .with("deterministic", self.deterministic)
    }

    /// Refuses sizes that are zero or absurd, and names that are empty or used twice.
    pub(crate) fn check(&self) -> Result<()> {
        check_range("observations", self.observations, 1..=MAX_SIZE)?;
        check_range("actions", self.actions.outputs(), 1..=MAX_SIZE)?;
        check_range("behaviors", self.behaviors.len(), 1..=MAX_BEHAVIORS)?;
        check_range("trials", self.trials.count(), 1..=MAX_SIZE)?;
        check_range("values of measures", self.measures.value_count(), 0..=MAX_SIZE)?;
        check_range("max_steps", self.max_steps, 1..=u32::MAX)?;
        check_positive("step_duration", self.step_duration)?;
        if let Some(threshold) = self.success_threshold.filter(|threshold| !threshold.is_finite()) {
            return Err(Error::setting("success_threshold", "finite", threshold));
        }
        check_names("behaviors", self.score_names().iter().map(String::as_str))?;
        check_names("measures", self.measures.names())?;
        self.objectives.iter().try_for_each(|name| self.measures.find(name).map(drop))
    }

    /// Refuses an episode that this task does not have.
    pub(crate) fn check_episode(&self, episode: &Episode) -> Result<()> {
        check_range("behavior", episode.behavior, 0..=self.behaviors.len().saturating_sub(1))?;
        check_range("trial", episode.trial, 0..=self.trials.count().saturating_sub(1))?;
        check_range("max_steps", episode.max_steps, 1..=u32::MAX)
    }
}

fn check_names<'a>(what: &str, mut names: impl Iterator<Item = &'a str>) -> Result<()> {
    let mut seen = HashSet::new();
    match names.find(|name| name.is_empty() || !seen.insert(*name)) {
        Some("") => Err(Error::setting(what, "named", "an empty name")),
        Some(name) => Err(Error::setting(what, "named differently", format!("{name:?} twice"))),
        None => Ok(()),
    }
}
