//! The report of one run.

use std::path::Path;

use super::plot::axis::range;
use super::sample::MAX_PLOTTED_SCORES;
use super::statistics::{mean, quartiles, standard_deviation};
use super::text::{count, number, shorten};
use super::{Cell, Curves, Document, Figure, Table};
use crate::evolution::{Archive, Generation};
use crate::scene::Replay;
use crate::{Result, Settings, Summary};

/// Writes `report.html` into `folder`: a page with all that [`Document::run`] adds.
///
/// A run with an output folder does this by itself.
pub fn write_run_report(folder: &Path, summary: &Summary, replays: &[Replay]) -> Result<()> {
    let title = format!("{}, seed {}", summary.task, summary.seed);
    Document::new(&title).run(summary, replays).write_html(folder)
}

impl Document {
    /// Adds a run's test scores, replays, learning curves, front or archive, and settings.
    pub fn run(&mut self, summary: &Summary, replays: &[Replay]) -> &mut Self {
        self.paragraph(&overview(summary));
        self.heading("Test scores").table(test_scores(summary));
        if let (Some(threshold), Some(success)) = (summary.success_threshold, summary.is_success())
        {
            let (subject, threshold) =
                (if success { "Every" } else { "Not every" }, number(threshold));
            self.paragraph(&format!("{subject} behavior is above the threshold of {threshold}."));
        }
        if summary.test.failed_test_episodes > 0 {
            let failed = summary.test.failed_test_episodes;
            self.paragraph(&format!("Test episodes that failed and are left out: {failed}."));
        }
        if replays.iter().any(|replay| !replay.frames.is_empty()) {
            self.heading("Replays").replays(replays);
        }
        if !summary.history.is_empty() {
            self.heading("Learning").plots(Figure::learning_curves(summary)).paragraph(
                "The champion's line shows the episodes that it was chosen by, so it can lie above \
                 the test score. The population's lines show training episodes.",
            );
            if summary.score_names.len() > MAX_PLOTTED_SCORES {
                self.paragraph(&format!("Only the first {MAX_PLOTTED_SCORES} scores are plotted."));
            }
        }
        if let Some(archive) = &summary.archive {
            self.elites(archive, summary.score_names.len());
        }
        let mut table = Table::new(
            "Everything besides seed and budget that decides the result",
            ["Setting", "Value"],
        );
        for (setting, value) in readable(&summary.settings) {
            table.row([setting.into(), value.into()]);
        }
        self.heading("Settings").table(table).paragraph(&versions(summary))
    }

    fn elites(&mut self, archive: &Archive, rewards: usize) -> &mut Self {
        let (members, names) = (archive.members.iter(), &archive.score_names);
        let size = count(members.len() as u64);
        if archive.grid.is_empty() {
            let scores: Vec<_> = members.map(|member| member.scores.clone()).collect();
            let figures = Figure::pareto_front(names, &scores);
            if figures.is_empty() {
                return self;
            }
            let text =
                format!("Solutions in the last front: {size}. The scores are from training.");
            return self.heading("Pareto front").plots(figures).paragraph(&text);
        }
        let cells = members.map(|member| {
            (member.cell.clone(), mean(&member.scores[..rewards.min(member.scores.len())]))
        });
        let label =
            if rewards == 1 { names.first().map_or("", String::as_str) } else { "Mean score" };
        let figures = Figure::archive(&archive.grid, label, &cells.collect::<Vec<_>>());
        let total =
            archive.grid.iter().fold(1, |total: u64, axis| total.saturating_mul(axis.cells as u64));
        let text =
            format!("{size} of {} cells are filled. The scores are from training.", count(total));
        self.heading("Archive").plots(figures).paragraph(&text)
    }
}

impl Figure {
    /// For each of a run's first eight scores, the champion's and the population's over the steps.
    pub fn learning_curves(summary: &Summary) -> Vec<Self> {
        let plot = |(score, name): (usize, &String)| {
            let line = |scores: fn(&Generation) -> Option<&Vec<f64>>| {
                let history = summary.history.iter();
                history.filter_map(move |at| Some([at.steps as f64, *scores(at)?.get(score)?]))
            };
            Curves::new("Steps", "Score")
                .line("champion", line(|at| at.champion.as_ref()))
                .thin_line("population mean", line(|at| Some(&at.mean)))
                .thin_line("population best", line(|at| Some(&at.best)))
                .threshold(summary.success_threshold.filter(|_| score < summary.behaviors))
                .figure(&format!("Learning: {name}"))
        };
        summary.score_names.iter().enumerate().take(MAX_PLOTTED_SCORES).map(plot).collect()
    }
}

fn overview(summary: &Summary) -> String {
    if summary.generations == 0 {
        return "A test of a policy, with no training.".to_owned();
    }
    let settings = readable(&summary.settings);
    let setting = |name: &str| {
        Some(&settings.iter().find(|(path, value)| path == name && value != "null")?.1)
    };
    let mut text = format!(
        "Evolved by {}{} for {} generations and {} steps, in {} s.",
        setting("optimizer").map_or("an optimizer", String::as_str),
        setting("optimizer.selection").map_or(String::new(), |name| format!(" with {name}")),
        count(summary.generations),
        count(summary.steps),
        number(summary.seconds),
    );
    if !summary.complete {
        text += " The run was stopped before its budget was spent.";
    }
    if let Some(first) = &summary.failures.first {
        let (failures, first) = (count(summary.failures.count), shorten(first, 1000));
        text += &format!(" Episodes that failed: {failures}. The first: {first}");
    }
    text
}

fn test_scores(summary: &Summary) -> Table {
    let columns = ["Score", "Mean", "SD", "Lowest", "Median", "Highest", "Tests"];
    let mut table = Table::new("In episodes that played no part in training or selection", columns);
    for (name, mean) in summary.score_names.iter().zip(summary.scores()) {
        let scores = summary.test.episode_scores.get(name).map_or(&[][..], Vec::as_slice);
        let [lowest, highest] = range(scores.iter().copied()).unwrap_or([f64::NAN; 2]);
        let numbers = [mean, standard_deviation(scores), lowest, quartiles(scores)[1], highest];
        let cells = [name.as_str().into()].into_iter().chain(numbers.map(Cell::from));
        table.row(cells.chain([scores.len().into()]));
    }
    table
}

pub(super) fn versions(summary: &Summary) -> String {
    let Summary { crate_version, task, task_version, .. } = summary;
    format!("Made with ethogram {crate_version}, on version {task_version} of {task}.")
}

/// Each setting's path and value, with no quotes around text and no list at its full length.
pub(super) fn readable(settings: &Settings) -> Vec<(String, String)> {
    let plain = |json: String| shorten(&serde_json::from_str(&json).unwrap_or(json), 300);
    settings.entries().into_iter().map(|(path, value)| (path, plain(value))).collect()
}
