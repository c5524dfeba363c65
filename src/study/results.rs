//! The summaries of a study's runs.

use std::fs;
use std::path::Path;

use crate::evolution::{Folder, SUMMARY_FILE};
use crate::{Error, Result, Summary};

/// What each run of a study came to.
///
/// A [`Study`](crate::Study) gives these. They can also be put together from separate runs:
///
/// ```
/// # use ethogram::policy::Mlp;
/// # use ethogram::tasks::CartPole;
/// # use ethogram::{Algorithm, Budget, Environment};
/// use ethogram::StudyResults;
///
/// let run = |seed| {
///     let policy = Mlp::builder().hidden([8]).build(&CartPole::default().spec())?;
///     Algorithm::Es.evolution(CartPole::default(), policy)?.seed(seed).run(Budget::Generations(1))
/// };
/// let results = StudyResults::default().with("es", vec![run(2)?.summary, run(1)?.summary])?;
/// assert_eq!(results.conditions[0].runs[0].seed, 1);
/// # Ok::<(), ethogram::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct StudyResults {
    /// The conditions, in the order in which they were added.
    pub conditions: Vec<ConditionResults>,
    /// Whether some runs were never started.
    pub(super) stopped_early: bool,
}

/// The runs of one condition. They differ in nothing but their seeds.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ConditionResults {
    /// The name of the condition.
    pub name: String,
    /// At least one run, in the order of the seeds.
    pub runs: Vec<Summary>,
}

impl StudyResults {
    /// Adds a condition. Its runs must have the same settings and different seeds, and the same
    /// scores as those of the other conditions.
    pub fn with(mut self, name: impl Into<String>, mut runs: Vec<Summary>) -> Result<Self> {
        let name = name.into();
        let refuse = |problem: String| Err(Error::usage(format!("condition `{name}`: {problem}")));
        runs.sort_by_key(|run| run.seed);
        let Some(first) = runs.first() else { return refuse("it has no runs".to_owned()) };
        for (run, next) in runs.iter().zip(&runs[1..]) {
            if run.seed == next.seed {
                return refuse(format!("seed {} is there twice", run.seed));
            }
            if let Some([setting, one, other]) = run.settings.first_difference(&next.settings) {
                return refuse(format!(
                    "`{setting}` is {one} for seed {} but {other} for seed {}",
                    run.seed, next.seed
                ));
            }
        }
        if self.conditions.iter().any(|other| other.name == name) {
            return refuse("the name is taken".to_owned());
        }
        let others = self.conditions.iter().flat_map(|other| &other.runs);
        if let Some(other) =
            others.chain(&runs).find(|other| other.score_names != first.score_names)
        {
            return refuse(format!(
                "its scores {:?} cannot be compared with {:?}",
                first.score_names, other.score_names
            ));
        }
        self.conditions.push(ConditionResults { name, runs });
        Ok(self)
    }

    /// Adds a condition from the runs in the subfolders of `folder`, such as those of a job array.
    ///
    /// A run that has not finished is an error, since leaving it out would bias the statistics.
    pub fn gather(self, name: impl Into<String>, folder: impl AsRef<Path>) -> Result<Self> {
        let folder = folder.as_ref();
        let mut runs = Vec::new();
        for entry in fs::read_dir(folder).map_err(Error::io("read", folder))? {
            let path = entry.map_err(Error::io("read", folder))?.path();
            let summary = path.join(SUMMARY_FILE);
            if summary.exists() || Folder::has_checkpoint(&path) {
                let run = summary
                    .exists()
                    .then(|| Summary::load(&summary))
                    .transpose()?
                    .filter(|run| run.complete);
                runs.push(run.ok_or_else(|| {
                    Error::usage(format!(
                        "the run in {} has not finished; resume it",
                        path.display()
                    ))
                })?);
            }
        }
        if runs.is_empty() {
            return Err(Error::usage(format!("no subfolder of {} holds a run", folder.display())));
        }
        self.with(name, runs)
    }

    /// Writes the study's report into `folder` as HTML, Markdown and CSV, replacing an earlier one.
    #[cfg(feature = "report")]
    pub fn write_report(&self, folder: impl AsRef<Path>) -> Result<()> {
        let _claimed = Folder::claim_for_study(folder.as_ref())?;
        crate::report::write_study_report(folder.as_ref(), self)
    }

    /// Whether every run has spent its budget.
    pub fn is_complete(&self) -> bool {
        !self.stopped_early
            && self.conditions.iter().flat_map(|condition| &condition.runs).all(|run| run.complete)
    }
}
