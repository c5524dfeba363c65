//! The results, in a few lines on standard output.

use std::path::Path;

use crate::scores::mean;
use crate::{StudyResults, Summary};

/// Like `println!`, but a closed pipe is no reason to panic: the results are in their files.
macro_rules! say {
    ($($arguments:tt)*) => {{
        use std::io::Write;
        writeln!(std::io::stdout(), $($arguments)*).ok();
    }};
}
pub(super) use say;

pub(super) fn run(summary: &Summary) {
    if summary.generations > 0 {
        let Summary { generations, seconds, .. } = summary;
        say!(
            "Trained for {generations} generations and {} steps in {seconds:.1} s.",
            count(summary.steps as f64)
        );
    }
    failures(summary);
    let any_varies = summary.test.episode_scores.values().any(|scores| varies(scores));
    say!("Test scores{}:", if any_varies { " (mean ± standard deviation)" } else { "" });
    for name in &summary.score_names {
        let scores = &summary.test.episode_scores[name];
        let episodes = match scores.len() {
            1 => "1 episode".to_owned(),
            count if varies(scores) => format!("{count} episodes"),
            _ => "the same in every test".to_owned(),
        };
        say!("  {:width$}  {}  ({episodes})", name, spread(scores), width = name_width(summary));
    }
}

pub(super) fn study(results: &StudyResults) {
    for condition in &results.conditions {
        let (runs, first) = (&condition.runs, &condition.runs[0]);
        say!("{}: test scores of {} runs (mean ± standard deviation):", condition.name, runs.len());
        for (column, name) in first.score_names.iter().enumerate() {
            let scores: Vec<_> = runs.iter().map(|run| run.scores()[column]).collect();
            say!("  {:width$}  {}", name, spread(&scores), width = name_width(first));
        }
        if let Some(threshold) = first.success_threshold {
            let successes = runs.iter().filter(|run| run.is_success() == Some(true)).count();
            say!("  {successes} of {} runs score above {threshold} on every behavior.", runs.len());
        }
        runs.iter().for_each(failures);
    }
}

pub(super) fn files(folder: &Path) {
    say!("Results: {}", folder.display());
    for (label, name) in [("Policy: ", "policy.json"), ("Report: ", "report.html")] {
        if folder.join(name).exists() {
            say!("{label} {}", folder.join(name).display());
        }
    }
}

fn failures(summary: &Summary) {
    let seed = summary.seed;
    if let Some(first) = &summary.failures.first {
        say!("Seed {seed}: {} episodes failed. The first was in {first}", summary.failures.count);
    }
    if summary.test.failed_test_episodes > 0 {
        say!(
            "Seed {seed}: {} test episodes failed, and are left out of the scores.",
            summary.test.failed_test_episodes
        );
    }
}

fn name_width(summary: &Summary) -> usize {
    summary.score_names.iter().map(|name| name.chars().count()).max().unwrap_or(0).min(40)
}

fn varies(values: &[f64]) -> bool {
    values.iter().any(|&value| value != values[0])
}

fn spread(values: &[f64]) -> String {
    let center = mean(values.iter().copied());
    let squares: f64 = values.iter().map(|value| (value - center).powi(2)).sum();
    if !varies(values) {
        return format!("{:>7}", score(center));
    }
    format!("{:>7} ± {}", score(center), score((squares / (values.len() - 1) as f64).sqrt()))
}

/// A score with three or four digits that matter.
pub(super) fn score(value: f64) -> String {
    match value.abs() {
        0.0 | 10.0..1e7 => format!("{value:.1}"),
        1.0..10.0 => format!("{value:.2}"),
        0.01..1.0 => format!("{value:.3}"),
        _ => format!("{value:.2e}"),
    }
}

/// A large count, such as `12.3 M`.
pub(super) fn count(value: f64) -> String {
    match value {
        ..1e4 => format!("{value:.0}"),
        ..1e6 => format!("{:.0} k", value / 1e3),
        ..1e9 => format!("{:.1} M", value / 1e6),
        _ => format!("{:.2} G", value / 1e9),
    }
}
