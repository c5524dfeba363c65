//! Runs the protocols of both papers, and writes one report with their figures beside ours.
//!
//!     cargo run --release --example reproduce -- --quick

mod claims;
mod collecting;
mod locomotion;
mod protocol;
mod published;

use std::path::PathBuf;
use std::time::Instant;

use ethogram::cli::clap::{self, Parser, ValueEnum};
use ethogram::cli::parse_count;
use ethogram::report::Document;
use ethogram::{Error, Result};
use protocol::Protocol;

/// Reproduces both papers, and writes one report. Stop it at any time: the same command goes on.
#[derive(Parser)]
struct Flags {
    /// Only this paper
    #[arg(long, value_name = "NAME")]
    paper: Option<Paper>,
    /// A small version: 4 runs of a tenth of the length
    #[arg(long)]
    quick: bool,
    /// The first seed. Those below 1000 were used to tune our defaults
    #[arg(long, value_name = "N", default_value_t = 1000)]
    seed: u32,
    /// The runs of each method (default: 16 for locomotion, 20 for collecting)
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(2..=10_000))]
    runs: Option<u32>,
    /// The length of a robot's runs, which are also read off at a fifth of it (default: 5e7)
    #[arg(long, value_name = "N", value_parser = parse_count)]
    steps: Option<u64>,
    /// The length of the collector's runs, which are read off at each quarter (default: 2000)
    #[arg(long, value_name = "N", value_parser = parse_count)]
    generations: Option<u64>,
    /// The number of threads (default: one per core)
    #[arg(long, value_name = "N")]
    threads: Option<usize>,
    /// Where results go (default: runs/reproduce, or runs/reproduce-quick)
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Paper {
    /// Massagué Respall and Nolfi (2021): the Hopper and the Ant
    Locomotion,
    /// Doncieux and Mouret (2009): the ball collector
    Collecting,
}

impl Flags {
    fn protocol(&self, published_runs: u32) -> Protocol {
        let runs = self.runs.unwrap_or(if self.quick { 4 } else { published_runs });
        let seeds = self.seed.into()..u64::from(self.seed) + u64::from(runs);
        Protocol { seeds, threads: self.threads, folder: self.folder() }
    }

    fn folder(&self) -> PathBuf {
        let default = if self.quick { "runs/reproduce-quick" } else { "runs/reproduce" };
        self.out.clone().unwrap_or(default.into())
    }

    /// The length of the runs: what a flag gave, or else the paper's.
    fn length(&self, name: &str, given: Option<u64>, published: u64) -> Result<u64> {
        match given {
            // The readings along the way must differ.
            Some(length @ ..5) => Err(Error::setting(name, "at least 5", length)),
            Some(length) => Ok(length),
            None => Ok(if self.quick { published / 10 } else { published }),
        }
    }
}

fn main() -> Result<()> {
    let (flags, start) = (Flags::parse(), Instant::now());
    let steps = flags.length("steps", flags.steps, locomotion::STEPS)?;
    let generations = flags.length("generations", flags.generations, collecting::GENERATIONS)?;

    let mut document = Document::new("Reproduction");
    document.paragraph(&format!(
        "Made by the example \"reproduce\" of ethogram {}. Every verdict is computed from the runs, \
         at a significance level of {}.",
        env!("CARGO_PKG_VERSION"),
        claims::LEVEL
    ));
    let robots = (flags.paper != Some(Paper::Collecting))
        .then(|| locomotion::Results::run(&flags.protocol(locomotion::RUNS), steps))
        .transpose()?;
    let collector = (flags.paper != Some(Paper::Locomotion))
        .then(|| collecting::Results::run(&flags.protocol(collecting::RUNS), generations))
        .transpose()?;

    robots.iter().for_each(|results| results.findings(&mut document));
    collector.iter().for_each(|results| results.findings(&mut document));
    robots.iter().try_for_each(|results| results.details(&mut document))?;
    collector.iter().try_for_each(|results| results.details(&mut document))?;
    document.write(flags.folder())?;
    println!(
        "Done in {:.1} minutes. The report is {}, and report.md beside it.",
        start.elapsed().as_secs_f64() / 60.0,
        flags.folder().join("report.html").display()
    );
    Ok(())
}
