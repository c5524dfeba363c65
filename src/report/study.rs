//! The report of a study.

use std::collections::BTreeSet;
use std::path::Path;

use super::run::{readable, versions};
use super::text::count;
use super::{Comparison, Document, Learning, Table};
use crate::evolution::Generation;
use crate::files::write_atomically;
use crate::study::StudyResults;
use crate::{Budget, Error, Result, Summary};

/// Writes a study's report into `folder`: what [`Document::write`] makes of [`Document::study`],
/// and `report.csv` with a row per run.
///
/// A study with an output folder does this by itself.
pub fn write_study_report(folder: &Path, results: &StudyResults) -> Result<()> {
    let mut document = Document::new(&format!("Study of {}", first_run(results)?.task));
    document.study(results)?.write(folder)?;
    let runs = Comparison::of_tests(results)?.runs().beside(&Learning::new(results).runs());
    write_atomically(&folder.join("report.csv"), runs.csv().as_bytes())
}

impl Document {
    /// Adds a study's test scores and their statistics, its course, and its settings.
    pub fn study(&mut self, results: &StudyResults) -> Result<&mut Self> {
        let comparison = Comparison::of_tests(results)?;
        let conditions = results.conditions.iter().map(|condition| {
            let runs = condition.runs.len();
            format!(
                "{} ({} run{})",
                condition.name,
                count(runs as u64),
                if runs == 1 { "" } else { "s" }
            )
        });
        self.paragraph(&format!("Conditions: {}.", conditions.collect::<Vec<_>>().join(", ")));
        if !results.is_complete() {
            self.paragraph("The study was stopped before all of its runs had spent their budget.");
        }
        self.heading("Test scores").comparison(&comparison);
        self.heading("Learning").learning(&Learning::new(results));
        let [different, shared] = settings(results);
        self.heading("Settings").table(different).table(shared);
        let versions: BTreeSet<_> = runs(results).map(versions).collect();
        Ok(self.paragraph(&Vec::from_iter(versions).join(" ")))
    }
}

impl Comparison {
    /// The test scores of a study's runs, with the task's threshold. You can [`add`](Self::add) more.
    pub fn of_tests(results: &StudyResults) -> Result<Self> {
        Self::of_study(results, |run| Some(run.scores()), "test scores")
    }

    /// The scores that the champions had after a `budget` of steps or generations, read from the
    /// first generation in each run's thinned history that had spent it.
    ///
    /// These come from the episodes that chose the champions, so they run higher than test scores.
    /// For test scores at several budgets, run the study to each in turn and resume it.
    pub fn of_champions(results: &StudyResults, budget: Budget) -> Result<Self> {
        let (amount, unit, spent): (_, _, fn(&Generation) -> u64) = match budget {
            Budget::Steps(steps) => (steps, "steps", |at| at.steps),
            Budget::Generations(generations) => (generations, "generations", |at| at.number),
            _ => {
                return Err(Error::setting(
                    "budget",
                    "steps or generations",
                    format!("{budget:?}"),
                ));
            }
        };
        let champion =
            |run: &Summary| run.history.iter().find(|at| spent(at) >= amount)?.champion.clone();
        Self::of_study(results, champion, &format!("champion after {} {unit}", count(amount)))
    }

    fn of_study(
        results: &StudyResults,
        scores: impl Fn(&Summary) -> Option<Vec<f64>>,
        what: &str,
    ) -> Result<Self> {
        let first = first_run(results)?;
        let mut comparison = Self::new(&first.score_names)
            .behaviors(first.behaviors)
            .threshold(shared_threshold(results));
        for condition in &results.conditions {
            let runs = condition.runs.iter().map(|run| {
                let missing = || format!("seed {} of `{}` has no {what}", run.seed, condition.name);
                Ok((run.seed, scores(run).ok_or_else(|| Error::usage(missing()))?))
            });
            comparison.add(&condition.name, runs.collect::<Result<Vec<_>>>()?)?;
        }
        Ok(comparison)
    }
}

fn runs(results: &StudyResults) -> impl Iterator<Item = &Summary> {
    results.conditions.iter().flat_map(|condition| &condition.runs)
}

fn first_run(results: &StudyResults) -> Result<&Summary> {
    runs(results).next().ok_or_else(|| Error::usage("the study has no runs to report on"))
}

/// The threshold of success, if all runs have the same. Successes cannot be compared otherwise.
pub(super) fn shared_threshold(results: &StudyResults) -> Option<f64> {
    let threshold = runs(results).next()?.success_threshold;
    threshold.filter(|_| runs(results).all(|run| run.success_threshold == threshold))
}

/// The settings in which the conditions differ, and those that they share.
fn settings(results: &StudyResults) -> [Table; 2] {
    let conditions = results.conditions.iter().filter_map(|condition| {
        Some((condition.name.as_str(), readable(&condition.runs.first()?.settings)))
    });
    let conditions: Vec<_> = conditions.collect();
    let sets = conditions.iter().map(|(_, entries)| BTreeSet::from_iter(entries));
    let common = sets.reduce(|common, set| &common & &set).unwrap_or_default();
    let mut different = Table::new("Settings that differ", ["Condition", "Setting", "Value"]);
    let mut shared = Table::new("Shared settings", ["Setting", "Value"]);
    for (index, (name, entries)) in conditions.iter().enumerate() {
        for entry @ (setting, value) in entries {
            if !common.contains(entry) {
                different.row([*name, setting, value].map(Into::into));
            } else if index == 0 {
                shared.row([setting.as_str(), value].map(Into::into));
            }
        }
    }
    [different, shared]
}
