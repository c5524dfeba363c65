//! How a study's champions improved over their runs.

use super::sample::{MAX_PLOTTED_SCORES, Metric};
use super::statistics::{Wait, mean, median_wait, share_done, standard_deviation};
use super::study::shared_threshold;
use super::{Cell, Curves, Document, Figure, Table};
use crate::Summary;
use crate::evolution::Generation;
use crate::study::{ConditionResults, StudyResults};

/// The points that all curves share between them, which bounds the size of a page.
const TOTAL_POINTS: usize = 15_000;

/// The course of a study's runs: learning curves, and the steps until success.
///
/// All of it is read from the champions' scores in their selection episodes, which run somewhat
/// higher than test scores.
///
/// ```no_run
/// use ethogram::report::Learning;
/// use ethogram::study::StudyResults;
///
/// let results = StudyResults::default().gather("es", "results/es")?;
/// Learning::new(&results).by_generation().curves()[0].save("learning.svg")?;
/// # Ok::<(), ethogram::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Learning<'a> {
    results: &'a StudyResults,
    by_generation: bool,
}

impl<'a> Learning<'a> {
    /// The course of these runs, with curves over the steps.
    pub fn new(results: &'a StudyResults) -> Self {
        Self { results, by_generation: false }
    }

    /// Draws the learning curves over the generations instead.
    #[must_use]
    pub fn by_generation(self) -> Self {
        Self { by_generation: true, ..self }
    }

    /// A plot of the overall score, and one of each score if there are several.
    ///
    /// A condition's line is the mean over its runs, in a band of one SD. It ends with the shortest
    /// run, so that every point stands for all of them.
    pub fn curves(&self) -> Vec<Figure> {
        let conditions = &self.results.conditions;
        let Some(first) = conditions.iter().flat_map(|condition| &condition.runs).next() else {
            return Vec::new();
        };
        let metrics = Metric::list(&first.score_names, MAX_PLOTTED_SCORES);
        let points = (TOTAL_POINTS / (metrics.len() * conditions.len())).clamp(20, 200);
        let plot = |metric: Metric| {
            let threshold = metric.threshold(shared_threshold(self.results), first.behaviors);
            let x_label = if self.by_generation { "Generation" } else { "Steps" };
            let mut curves =
                Curves::new(x_label, "Champion's score (mean ± SD)").threshold(threshold);
            for condition in conditions {
                curves = curves.band(&condition.name, self.band(&condition.runs, metric, points));
            }
            curves.figure(&format!("Learning: {}", metric.label))
        };
        metrics.into_iter().map(plot).collect()
    }

    /// The share of each condition's runs that have succeeded, over the steps. Runs that ended
    /// without success count for as long as they ran. `None` if the task has no threshold.
    pub fn success_curve(&self) -> Option<Figure> {
        shared_threshold(self.results)?;
        let mut curves = Curves::new("Steps", "Runs that have succeeded (%)").spanning(0.0, 100.0);
        for condition in &self.results.conditions {
            let mut stairs = vec![[0.0, 0.0]];
            for (steps, share) in share_done(&waits(condition)) {
                let before = stairs[stairs.len() - 1][1];
                stairs.extend([[steps as f64, before], [steps as f64, 100.0 * share]]);
            }
            curves = curves.line(&condition.name, stairs);
        }
        Some(curves.figure("Success over time"))
    }

    /// A row per condition with the [`median_wait`] for success. Without a threshold it has no rows.
    pub fn steps_until_success(&self) -> Table {
        let columns = ["Condition", "Runs", "Reached it", "Fastest", "Median"];
        let mut table = Table::new("Steps until success", columns);
        let has_threshold = shared_threshold(self.results).is_some();
        for condition in self.results.conditions.iter().filter(|_| has_threshold) {
            let reached = condition.runs.iter().filter_map(Summary::steps_until_success);
            table.row([
                condition.name.as_str().into(),
                condition.runs.len().into(),
                reached.clone().count().into(),
                reached.min().into(),
                median_wait(&waits(condition)).into(),
            ]);
        }
        table
    }

    /// A row per run: how long it ran, and when it first succeeded.
    pub fn runs(&self) -> Table {
        let success = shared_threshold(self.results).map(|_| "Steps until success");
        let columns = ["Condition", "Run", "Generations", "Steps", "Failed episodes"];
        let mut table = Table::new("Length of each run", columns.into_iter().chain(success));
        for condition in &self.results.conditions {
            for run in &condition.runs {
                let counts = [run.seed, run.generations, run.steps, run.failures.count];
                let cells =
                    [condition.name.as_str().into()].into_iter().chain(counts.map(Cell::from));
                table.row(cells.chain([run.steps_until_success().into()]));
            }
        }
        table
    }

    /// Evenly spaced points of the mean curve, each with the edges of its band.
    fn band(&self, runs: &[Summary], metric: Metric, points: usize) -> Vec<[f64; 4]> {
        let time = |at: &Generation| if self.by_generation { at.number } else { at.steps } as f64;
        let start = |run: &Summary| run.history.iter().find(|at| at.champion.is_some()).map(time);
        let start = runs.iter().map(|run| start(run).unwrap_or(f64::INFINITY)).fold(0.0, f64::max);
        let ends = runs.iter().map(|run| run.history.last().map_or(0.0, time));
        let end = ends.fold(f64::INFINITY, f64::min);
        let point = |index: usize| {
            let now = (start + (end - start) * index as f64 / (points - 1) as f64).round();
            let scores = runs.iter().map(|run| {
                let past = &run.history[..run.history.partition_point(|at| time(at) <= now)];
                Some(metric.of(past.last()?.champion.as_ref()?))
            });
            let scores = scores.collect::<Option<Vec<_>>>()?;
            let (mean, deviation) = (mean(&scores), standard_deviation(&scores));
            Some([now, mean, mean - deviation, mean + deviation])
        };
        (0..points).filter(|_| start <= end).filter_map(point).collect()
    }
}

impl Document {
    /// Adds all the plots and tables of `learning`, and says how to read them.
    pub fn learning(&mut self, learning: &Learning) -> &mut Self {
        let success = learning.success_curve();
        let mut notes =
            "These are the champions' scores in the episodes that they were chosen by, \
            which run higher than test scores. A curve ends with its condition's shortest run."
                .to_owned();
        if success.is_some() {
            notes += " A run that never passes the threshold counts for as long as it ran \
                (Kaplan-Meier), so there is no median unless half of the runs pass.";
        }
        self.plots(learning.curves().into_iter().chain(success)).paragraph(&notes);
        self.table(learning.steps_until_success()).table(learning.runs())
    }
}

fn waits(condition: &ConditionResults) -> Vec<Wait> {
    let wait =
        |run: &Summary| run.steps_until_success().map_or(Wait::Censored(run.steps), Wait::Until);
    condition.runs.iter().map(wait).collect()
}
