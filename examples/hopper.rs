//! Evolves one network that makes the Hopper hop forward or jump on cue, as in Massagué Respall and
//! Nolfi (2021).
//!
//!     cargo run --release --example hopper

use ethogram::cli::clap::{self, Parser};
use ethogram::cli::{AlgorithmFlags, RunFlags};
use ethogram::policy::Mlp;
use ethogram::tasks::Hopper;
use ethogram::{Budget, Environment};

/// Evolves a Hopper that hops forward or jumps on cue. The default budget is 1e7 steps.
#[derive(Parser)]
struct Flags {
    #[command(flatten)]
    algorithm: AlgorithmFlags,
    /// Use PyBullet's standard task, with its one behavior
    #[arg(long)]
    standard: bool,
    #[command(flatten)]
    run: RunFlags,
}

fn main() -> ethogram::Result<()> {
    let flags = Flags::parse();
    flags.run.run(Budget::Steps(10_000_000), || {
        let hopper = if flags.standard { Hopper::standard() } else { Hopper::two_behaviors() };
        let policy = Mlp::builder().hidden([50]).build(&hopper.spec())?;
        flags.algorithm.evolution(hopper, policy)
    })?;
    Ok(())
}
