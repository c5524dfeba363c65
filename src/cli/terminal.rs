//! Showing the progress of runs on standard error.

use std::collections::BTreeMap;
use std::io::{IsTerminal, Write};
use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressDrawTarget, ProgressStyle};

use super::collapse::CollapseWatch;
use super::print::{count, score};
use crate::scores::mean;
use crate::{Control, Observer, Progress};

const BAR_INTERVAL: Duration = Duration::from_millis(100);
const BAR_LENGTH: u64 = 1000;
/// Without a terminal, a line is printed this often, and after each tenth of the budget.
const LINE_INTERVAL: Duration = Duration::from_secs(30);

static SIGNALED: AtomicBool = AtomicBool::new(false);

/// An [`Observer`] that shows the progress, the speed, the time left and each behavior's score: as a
/// bar on a terminal, and else as plain lines. It says when one behavior collapses.
///
/// On Ctrl-C or SIGTERM it stops the run, which then saves. A second signal ends the process at once.
pub struct Terminal {
    expected_runs: usize,
    /// By condition and seed.
    runs: BTreeMap<(String, u64), Watched>,
    bar: Option<ProgressBar>,
    hidden: bool,
    started: Instant,
    shown: Instant,
    tenths_shown: u32,
}

struct Watched {
    /// The share of the budget and the steps when the run was first seen, which a resume makes large.
    first: (f64, u64),
    last: (f64, u64),
    generation: u64,
    scores: Vec<f64>,
    collapse: CollapseWatch,
}

impl Terminal {
    /// For one run, or for a study with this many runs in this process.
    pub fn new(runs: usize) -> Self {
        static HANDLER: Once = Once::new();
        HANDLER.call_once(|| {
            let stop = || {
                if SIGNALED.swap(true, Ordering::Relaxed) {
                    std::process::exit(130);
                }
            };
            // A program that has a handler of its own keeps it.
            ctrlc::set_handler(stop).ok();
        });
        let style = ProgressStyle::with_template("{bar:24} {prefix}\n{wide_msg}").ok();
        let style = style.filter(|_| {
            std::io::stderr().is_terminal() && std::env::var("TERM").as_deref() != Ok("dumb")
        });
        let bar = style.map(|style| ProgressBar::new(BAR_LENGTH).with_style(style));
        let now = Instant::now();
        Self {
            expected_runs: runs.max(1),
            runs: BTreeMap::new(),
            bar,
            hidden: false,
            started: now,
            shown: now,
            tenths_shown: 0,
        }
    }

    /// Prints nothing if `hidden`, as suits all ranks but the leader. It still heeds signals.
    #[must_use]
    pub fn hidden(mut self, hidden: bool) -> Self {
        self.hidden = hidden;
        self
    }

    fn follow(&mut self, progress: &Progress<'_>) {
        let (generation, spec) = (progress.generation, progress.spec);
        let now = (progress.share_spent(), generation.steps);
        let watched =
            self.runs.entry((progress.condition.to_owned(), progress.seed)).or_insert_with(|| {
                let first = if generation.number == 1 { (0.0, 0) } else { now };
                Watched {
                    first,
                    last: now,
                    generation: 0,
                    scores: Vec::new(),
                    collapse: CollapseWatch::default(),
                }
            });
        (watched.last, watched.generation) = (now, generation.number);
        watched.scores.clone_from(generation.champion.as_ref().unwrap_or(&generation.best));
        let collapse = watched
            .collapse
            .update(&generation.mean[..spec.behaviors.len()], spec.success_threshold);
        if let Some([lost, other]) = collapse {
            let describe = |behavior: usize| {
                format!(
                    "`{}` (mean {})",
                    spec.behaviors[behavior],
                    score(generation.mean[behavior])
                )
            };
            let run = format!(
                "{} seed {}, generation {}",
                progress.condition, progress.seed, generation.number
            );
            self.print(&format!(
                "{}: {} has collapsed while {} improves.",
                run.trim_start(),
                describe(lost),
                describe(other)
            ));
        }
    }

    fn show(&mut self, progress: &Progress<'_>) {
        let total = |of: &dyn Fn(&Watched) -> f64| self.runs.values().map(of).sum::<f64>();
        let share = (total(&|run| run.last.0) / self.expected_runs as f64).min(1.0);
        let tenths = (share * 10.0) as u32;
        let interval = if self.bar.is_some() { BAR_INTERVAL } else { LINE_INTERVAL };
        if self.shown.elapsed() < interval && tenths <= self.tenths_shown {
            return;
        }
        let seconds = self.started.elapsed().as_secs_f64();
        let gained = total(&|run| run.last.0 - run.first.0) / self.expected_runs as f64;
        let left = Duration::try_from_secs_f64((1.0 - share) * seconds / gained);
        let pace = format!(
            "{:3.0}%  {} steps  {} steps/s  {} left",
            share * 100.0,
            count(total(&|run| run.last.1 as f64)),
            count(total(&|run| (run.last.1 - run.first.1) as f64) / seconds),
            left.map_or("?".to_owned(), |left| format!("{:#}", HumanDuration(left))),
        );
        let alike: Vec<_> = self
            .runs
            .iter()
            .filter(|((condition, _), _)| condition == progress.condition)
            .map(|(_, run)| run)
            .collect();
        let scores = progress.spec.score_names().into_iter().enumerate().map(|(column, name)| {
            format!(
                "{name} {}",
                score(mean(alike.iter().filter_map(|run| run.scores.get(column).copied())))
            )
        });
        let whose = match alike.as_slice() {
            [only] if self.expected_runs == 1 => {
                format!("generation {}, champion", only.generation)
            }
            _ => format!("{}, mean of {} champions", progress.condition, alike.len()),
        };
        let mut scores = format!("{whose}: {}", scores.collect::<Vec<_>>().join("  "));
        if progress.generation.failures > 0 {
            scores += &format!("  ({} episodes failed)", progress.generation.failures);
        }
        match &self.bar {
            Some(bar) => {
                bar.set_prefix(pace);
                bar.set_message(scores);
                bar.set_position((share * BAR_LENGTH as f64) as u64);
            }
            None => self.print(&format!("{pace}  {scores}")),
        }
        (self.shown, self.tenths_shown) = (Instant::now(), tenths);
    }

    fn print(&self, line: &str) {
        match &self.bar {
            Some(bar) => bar.println(line),
            // A closed pipe must not end the run.
            None => drop(writeln!(std::io::stderr(), "{line}")),
        }
    }
}

impl Observer for Terminal {
    fn observe(&mut self, progress: &Progress<'_>) -> Control {
        if SIGNALED.load(Ordering::Relaxed) {
            // The terminal's echo of Ctrl-C has moved the cursor, so the bar can no longer be erased.
            if let Some(bar) = self.bar.take().filter(|_| !self.hidden) {
                bar.set_draw_target(ProgressDrawTarget::hidden());
                self.print("");
            }
            return Control::Stop;
        }
        if !self.hidden {
            self.follow(progress);
            self.show(progress);
        }
        Control::Continue
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        self.bar.iter().for_each(ProgressBar::finish_and_clear);
    }
}
