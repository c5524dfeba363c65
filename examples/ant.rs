//! Evolves one network that makes the Ant walk to its left or its right on cue, as in Massagué
//! Respall and Nolfi (2021).
//!
//!     cargo run --release --example ant

use ethogram::cli::clap::{self, Parser};
use ethogram::cli::{AlgorithmFlags, RunFlags};
use ethogram::policy::Mlp;
use ethogram::tasks::Ant;
use ethogram::{Budget, Environment};

/// Evolves an Ant that walks 45° to the left or the right on cue. The default budget is 1e7 steps.
#[derive(Parser)]
struct Flags {
    #[command(flatten)]
    algorithm: AlgorithmFlags,
    /// Ask for this many evenly spaced headings instead
    #[arg(long, value_name = "N")]
    directions: Option<usize>,
    /// Use PyBullet's standard task, with its one behavior
    #[arg(long, conflicts_with = "directions")]
    standard: bool,
    #[command(flatten)]
    run: RunFlags,
}

fn main() -> ethogram::Result<()> {
    let flags = Flags::parse();
    flags.run.run(Budget::Steps(10_000_000), || {
        let ant = match flags.directions {
            Some(count) => Ant::directions(count)?,
            None if flags.standard => Ant::standard(),
            None => Ant::two_behaviors(),
        };
        let policy = Mlp::builder().hidden([50]).build(&ant.spec())?;
        flags.algorithm.evolution(ant, policy)
    })?;
    Ok(())
}
