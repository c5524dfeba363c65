//! Conditions compared by the scores of their runs.

use super::sample::{MAX_PLOTTED_SCORES, Metric, Sample};
use super::statistics::{
    Alternative, bonferroni, bootstrap_interval, fisher_exact, mann_whitney, mean, quartiles,
    standard_deviation, welch,
};
use super::text::number;
use super::{Cell, Document, Figure, Table};
use crate::error::check_size;
use crate::{Result, Seed};

#[derive(Clone, Debug)]
struct Group {
    name: String,
    /// Each run's number and scores.
    runs: Vec<(u64, Vec<f64>)>,
}

/// The scores of several conditions' runs, your own or published ones, and what to make of them.
///
/// A run's *overall* score is the mean of its scores. A score that is not finite is a failure: it
/// ranks last and is no success, but means, intervals, plots and Welch's test leave it out.
///
/// ```
/// use ethogram::report::{Comparison, Document};
///
/// let mut comparison = Comparison::new(["forward", "upward"]).threshold(700.0);
/// comparison.add("es", [(1, [1210.0, 140.0]), (2, [980.0, 810.0]), (3, [1105.0, 95.0])])?;
/// comparison.add("mo-es", [(1, [905.0, 1010.0]), (2, [870.0, 930.0]), (3, [990.0, 760.0])])?;
///
/// let mut document = Document::new("Hopper");
/// document.heading("After 10⁷ steps").comparison(&comparison);
/// assert!(document.markdown().contains("Mann-Whitney"));
/// # Ok::<(), ethogram::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Comparison {
    names: Vec<String>,
    threshold: Option<f64>,
    /// How many of the leading scores the threshold is for.
    behaviors: usize,
    groups: Vec<Group>,
}

impl Comparison {
    /// A comparison of runs that each have scores of these names.
    pub fn new(names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let names: Vec<_> = names.into_iter().map(Into::into).collect();
        Self { behaviors: names.len(), names, threshold: None, groups: Vec::new() }
    }

    /// Counts a run as a success if every behavior's score is above `threshold`.
    #[must_use]
    pub fn threshold(self, threshold: impl Into<Option<f64>>) -> Self {
        Self { threshold: threshold.into(), ..self }
    }

    /// Says that only the first `count` scores are behaviors, and the rest further objectives.
    #[must_use]
    pub fn behaviors(self, count: usize) -> Self {
        Self { behaviors: count.min(self.names.len()), ..self }
    }

    /// Adds a condition. Each run is its seed or number, and a score for each name.
    pub fn add(
        &mut self,
        name: &str,
        runs: impl IntoIterator<Item = (u64, impl Into<Vec<f64>>)>,
    ) -> Result<&mut Self> {
        let runs: Vec<(u64, Vec<f64>)> =
            runs.into_iter().map(|(run, scores)| (run, scores.into())).collect();
        for (run, scores) in &runs {
            check_size(
                &format!("scores in run {run} of `{name}`"),
                self.names.len(),
                scores.len(),
            )?;
        }
        self.groups.push(Group { name: name.to_owned(), runs });
        Ok(self)
    }

    /// Each condition's overall scores, for statistics of your own.
    pub fn overall(&self) -> Vec<Sample> {
        self.samples(Metric::OVERALL)
    }

    /// A row per run: its scores, and whether it is a success.
    pub fn runs(&self) -> Table {
        let metrics = Metric::list(&self.names, usize::MAX);
        let scores = metrics.iter().map(|&metric| metric.label);
        let success = self.threshold.map(|_| "Success");
        let columns = ["Condition", "Run"].into_iter().chain(scores).chain(success);
        let mut table = Table::new("Each run", columns);
        for group in &self.groups {
            for (run, scores) in &group.runs {
                let values = metrics.iter().map(|&metric| metric.of(scores).into());
                let success = if self.is_success(scores) { "yes" } else { "no" };
                let cells = [group.name.as_str().into(), (*run).into()].into_iter().chain(values);
                table.row(cells.chain([success.into()]));
            }
        }
        table
    }

    /// A row per score and condition: mean, SD, bootstrap interval of the mean, and median.
    pub fn summary(&self) -> Table {
        let columns =
            ["Score", "Condition", "Runs", "Failed", "Mean", "SD", "95% from", "95% to", "Median"];
        let mut table = Table::new("Scores over runs", columns);
        for metric in self.metrics() {
            for sample in self.samples(metric) {
                let (values, runs) = (sample.finite(), sample.values.len());
                let [low, high] = bootstrap_interval(&values, Seed(0));
                let numbers =
                    [mean(&values), standard_deviation(&values), low, high, quartiles(&values)[1]];
                let cells = [
                    metric.label.into(),
                    sample.name.into(),
                    runs.into(),
                    (runs - values.len()).into(),
                ];
                table.row(cells.into_iter().chain(numbers.map(Cell::from)));
            }
        }
        table
    }

    /// A row per condition with its number of successes. Without a threshold it has no rows.
    pub fn successes(&self) -> Table {
        let caption = format!(
            "Runs with every behavior above {}",
            number(self.threshold.unwrap_or(f64::NAN))
        );
        let mut table = Table::new(&caption, ["Condition", "Runs", "Successes", "Share"]);
        for group in self.groups.iter().filter(|_| self.threshold.is_some()) {
            let ([successes, _], runs) = (self.outcomes(group), group.runs.len());
            let share = successes as f64 / runs as f64;
            table.row([group.name.as_str().into(), runs.into(), successes.into(), share.into()]);
        }
        table
    }

    /// A box plot of the overall score, and one of each score if there are several.
    pub fn box_plots(&self) -> Vec<Figure> {
        let plot = |metric: Metric| {
            let threshold = metric.threshold(self.threshold, self.behaviors);
            let title = format!("Scores: {}", metric.label);
            Figure::box_plot(&title, "Score", &self.samples(metric), threshold)
        };
        self.metrics().into_iter().map(plot).collect()
    }

    /// Two-sided tests of each pair of conditions, in a table each for the overall score, for the
    /// successes and for the single scores. Bonferroni's correction counts the rows of a table.
    pub fn tests(&self) -> Vec<Table> {
        let metrics = self.metrics();
        let (overall, single) = metrics.split_at(1);
        let tables = [
            self.test_scores("Tests of the overall score", overall),
            self.test_successes(),
            self.test_scores("Tests of each score", single),
        ];
        tables.into_iter().filter(|table| !table.rows().is_empty()).collect()
    }

    fn test_scores(&self, caption: &str, metrics: &[Metric]) -> Table {
        let columns = [
            "Score",
            "A",
            "B",
            "A − B",
            "U",
            "Mann-Whitney p",
            "Mann-Whitney corrected",
            "t",
            "Welch p",
            "Welch corrected",
        ];
        let mut table = Table::new(caption, columns);
        let tests = metrics.len() * pairs(&self.groups).count();
        for &metric in metrics {
            for [a, b] in pairs(&self.samples(metric)) {
                let ranks = mann_whitney(&a.ranked(), &b.ranked(), Alternative::TwoSided);
                let means = welch(&a.finite(), &b.finite(), Alternative::TwoSided);
                let results =
                    [ranks, means].map(|test| [test.statistic, test.p, bonferroni(test.p, tests)]);
                let difference = mean(&a.finite()) - mean(&b.finite());
                let numbers = [difference].into_iter().chain(results.into_iter().flatten());
                let names = [metric.label, &a.name, &b.name].map(Cell::from);
                table.row(names.into_iter().chain(numbers.map(Cell::from)));
            }
        }
        table
    }

    fn test_successes(&self) -> Table {
        let columns = ["A", "B", "Successes A", "Successes B", "Fisher p", "Fisher corrected"];
        let mut table = Table::new("Tests of the successes", columns);
        let tests = pairs(&self.groups).count();
        for pair in pairs(&self.groups).filter(|_| self.threshold.is_some()) {
            let outcomes = pair.map(|group| self.outcomes(group));
            let p = fisher_exact(outcomes[0], outcomes[1], Alternative::TwoSided).p;
            let names = pair.map(|group| Cell::from(group.name.as_str()));
            let counts = outcomes.map(|[won, lost]| Cell::from(format!("{won} of {}", won + lost)));
            table.row([names, counts, [p, bonferroni(p, tests)].map(Cell::from)].concat());
        }
        table
    }

    fn metrics(&self) -> Vec<Metric<'_>> {
        Metric::list(&self.names, MAX_PLOTTED_SCORES)
    }

    fn samples(&self, metric: Metric) -> Vec<Sample> {
        let sample = |group: &Group| {
            Sample::new(&group.name, group.runs.iter().map(|(_, scores)| metric.of(scores)))
        };
        self.groups.iter().map(sample).collect()
    }

    fn is_success(&self, scores: &[f64]) -> bool {
        let passes =
            |&score: &f64| score.is_finite() && self.threshold.is_some_and(|bar| score > bar);
        scores[..self.behaviors].iter().all(passes)
    }

    /// The numbers of successes and of other runs.
    fn outcomes(&self, group: &Group) -> [usize; 2] {
        let successes = group.runs.iter().filter(|(_, scores)| self.is_success(scores)).count();
        [successes, group.runs.len() - successes]
    }
}

impl Document {
    /// Adds all of a comparison's plots and tables, and says how to read them.
    pub fn comparison(&mut self, comparison: &Comparison) -> &mut Self {
        let mut notes = "Each point is a run. A box spans the quartiles and marks the median. The \
            95% interval of a mean is a percentile bootstrap, and too narrow with fewer than about \
            ten runs."
            .to_owned();
        if comparison.names.len() > 1 {
            notes += " The overall score is the mean of a run's scores.";
        }
        if comparison.names.len() > MAX_PLOTTED_SCORES {
            notes += &format!(" Only the first {MAX_PLOTTED_SCORES} scores are also shown singly.");
        }
        self.plots(comparison.box_plots()).paragraph(&notes);
        self.table(comparison.summary()).table(comparison.successes()).table(comparison.runs());
        let tests = comparison.tests();
        if !tests.is_empty() {
            self.paragraph(
                "The tests are two-sided. A corrected p-value is multiplied by the number of rows \
                 in its table (Bonferroni). A dash means that the test is not defined.",
            );
        }
        tests.into_iter().fold(self, Self::table)
    }
}

fn pairs<T>(items: &[T]) -> impl Iterator<Item = [&T; 2]> {
    (0..items.len()).flat_map(move |a| items[a + 1..].iter().map(move |b| [&items[a], b]))
}
