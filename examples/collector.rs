//! Evolves a robot that carries balls to a basket, as in Doncieux and Mouret (2009).
//!
//!     cargo run --release --example collector -- --setup diversity

use ethogram::CollectorSetup;
use ethogram::cli::RunFlags;
use ethogram::cli::clap::{self, Parser};
use ethogram::tasks::Collector;

/// Evolves a robot that finds four balls and carries them to a basket, from each of three starts.
/// The score is out of 12, and the default budget is 2000 generations.
#[derive(Parser)]
struct Flags {
    /// The helper objectives: those of the 2009 paper, or `switching`, which does best
    #[arg(long, value_name = "NAME", default_value_t, value_enum)]
    setup: CollectorSetup,
    #[command(flatten)]
    run: RunFlags,
}

fn main() -> ethogram::Result<()> {
    let Flags { setup, run } = Flags::parse();
    let runs = run.run(CollectorSetup::BUDGET, || setup.evolution(Collector::default()))?;

    let repeating = runs.iter().filter(|run| CollectorSetup::delivers_twice(run)).count();
    if !runs.is_empty() {
        eprintln!("Champions that deliver two balls in one episode: {repeating} of {}", runs.len());
    }
    Ok(())
}
