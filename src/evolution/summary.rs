//! What a run came to, as `summary.json` stores it.

use std::path::Path;

use serde::{Deserialize, Deserializer, Serialize};

use crate::error::check_size;
use crate::files::JsonFormat;
use crate::optimizer::GridAxis;
use crate::{Error, Result, Settings, TestScores};

const FORMAT: JsonFormat = JsonFormat { name: "ethogram-summary", version: 1 };

/// The results of a run, with all that is needed to repeat it.
///
/// ```
/// # use ethogram::policy::Mlp;
/// # use ethogram::tasks::CartPole;
/// # use ethogram::{Algorithm, Budget, Environment};
/// # let policy = Mlp::builder().hidden([8]).build(&CartPole::default().spec())?;
/// # let evolution = Algorithm::Es.evolution(CartPole::default(), policy)?;
/// # let folder = tempfile::tempdir().unwrap();
/// # let folder = folder.path();
/// use ethogram::Summary;
///
/// evolution.output(folder).run(Budget::Generations(2))?;
/// let summary = Summary::load(folder.join("summary.json"))?;
/// assert_eq!(summary.score_names, ["balance"]);
/// assert_eq!(summary.scores(), [summary.test.scores["balance"]]);
/// # Ok::<(), ethogram::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Summary {
    /// The name of the task.
    pub task: String,
    /// The version of the task's rules.
    pub task_version: u32,
    /// The version of this crate.
    pub crate_version: String,
    /// The run's seed.
    pub seed: u64,
    /// The steps of all training and selection episodes.
    pub steps: u64,
    /// The number of generations. It is 0 if a saved policy was only tested.
    pub generations: u64,
    /// The wall time of the training, over all resumes.
    pub seconds: f64,
    /// Whether the budget was spent, rather than the run stopped by an observer or a signal.
    pub complete: bool,
    /// The behaviors and then the objectives. Lists of scores come in this order.
    pub score_names: Vec<String>,
    /// How many of [`score_names`](Self::score_names) are behaviors.
    pub behaviors: usize,
    /// The score that every behavior must exceed for the run to count as a success.
    pub success_threshold: Option<f64>,
    /// The champion's scores in its test episodes.
    #[serde(flatten)]
    pub test: TestScores,
    /// The training and selection episodes that failed.
    pub failures: Failures,
    /// Everything besides the seed and the budget that decides the result.
    pub settings: Settings,
    /// The Pareto front or the archive, if the optimizer keeps one.
    pub archive: Option<Archive>,
    /// At most 1025 evenly spaced generations. The last is the end of the run, with the final
    /// champion. `log.csv` has them all.
    pub history: Vec<Generation>,
}

impl Summary {
    /// Reads a `summary.json`.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let summary: Self = serde_json::from_value(FORMAT.read(path)?.into())
            .map_err(|error| Error::format(path.display(), error))?;
        summary.check().map_err(|error| Error::format(path.display(), error))?;
        Ok(summary)
    }

    /// Writes it as JSON, replacing any file at `path`.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        FORMAT.write(path.as_ref(), self)
    }

    /// The champion's test scores, in the order of [`score_names`](Self::score_names).
    pub fn scores(&self) -> Vec<f64> {
        self.score_names
            .iter()
            .map(|name| self.test.scores.get(name).copied().unwrap_or(f64::NAN))
            .collect()
    }

    /// Whether every behavior's test score exceeds the task's threshold, if it has one.
    pub fn is_success(&self) -> Option<bool> {
        self.success_threshold.map(|_| self.passes(&self.scores()))
    }

    /// The steps after which the champion first exceeded the threshold on every behavior, in its
    /// selection episodes. `None` if it never did.
    pub fn steps_until_success(&self) -> Option<u64> {
        let passed = |generation: &&Generation| {
            generation.champion.as_ref().is_some_and(|scores| self.passes(scores))
        };
        self.history.iter().find(passed).map(|generation| generation.steps)
    }

    fn passes(&self, scores: &[f64]) -> bool {
        self.success_threshold.is_some_and(|threshold| {
            scores.iter().take(self.behaviors).all(|&score| score > threshold)
        })
    }

    /// Refuses lists whose lengths disagree, so that readers may index them.
    fn check(&self) -> Result<()> {
        let count = self.score_names.len();
        crate::error::check_range("behaviors", self.behaviors, 1..=count)?;
        let tested = |name: &&String| {
            self.test.scores.contains_key(*name) && self.test.episode_scores.contains_key(*name)
        };
        check_size("test scores", count, self.score_names.iter().filter(tested).count())?;
        for generation in &self.history {
            let mut lists =
                [&generation.mean, &generation.best].into_iter().chain(&generation.champion);
            lists.try_for_each(|scores| {
                check_size("scores in each list of the history", count, scores.len())
            })?;
        }
        if let Some(archive) = &self.archive {
            for member in &archive.members {
                check_size(
                    "scores of each member of the archive",
                    archive.score_names.len(),
                    member.scores.len(),
                )?;
                let inside = member
                    .cell
                    .iter()
                    .zip(&archive.grid)
                    .filter(|(index, axis)| **index < axis.cells);
                check_size(
                    "indices within the archive's grid",
                    archive.grid.len(),
                    inside.count(),
                )?;
            }
        }
        Ok(())
    }
}

/// One generation, as a row of `log.csv`. Scores come in the order of [`Summary::score_names`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Generation {
    /// Which one, from 1.
    pub number: u64,
    /// The steps that the run has spent up to its end.
    pub steps: u64,
    /// How many of its episodes failed.
    pub failures: u64,
    /// The mean of each score over the candidates. NaN if none has that score.
    #[serde(deserialize_with = "nan_for_null")]
    pub mean: Vec<f64>,
    /// The highest of each score among the candidates.
    #[serde(deserialize_with = "nan_for_null")]
    pub best: Vec<f64>,
    /// The champion's scores in its selection episodes, once there is one. A generation's challenger
    /// is scored along with the next generation, so this lags by one.
    pub champion: Option<Vec<f64>>,
}

/// JSON has no NaN, and writes `null` for it.
fn nan_for_null<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<f64>, D::Error> {
    let values = Vec::<Option<f64>>::deserialize(deserializer)?;
    Ok(values.into_iter().map(|value| value.unwrap_or(f64::NAN)).collect())
}

/// The episodes that gave an error or a number that is not finite.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Failures {
    /// How many there were.
    pub count: u64,
    /// Which the first one was, and why it failed.
    pub first: Option<String>,
}

/// The scores of an optimizer's Pareto front or archive at the end of a run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Archive {
    /// The names of each member's scores: the run's, and then those of its helper objectives.
    pub score_names: Vec<String>,
    /// The axes of an archive's grid. A Pareto front has none.
    pub grid: Vec<GridAxis>,
    /// The solutions, in the order of [`Outcome::elites`](super::Outcome::elites).
    pub members: Vec<ArchiveMember>,
}

/// One solution in an [`Archive`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ArchiveMember {
    /// Its scores in training. NaN for one that the optimizer does not keep.
    #[serde(deserialize_with = "nan_for_null")]
    pub scores: Vec<f64>,
    /// Its cell's index on each axis of the grid.
    pub cell: Vec<usize>,
}
