//! Evolves one network that makes a robot from an MJCF file run forward or backward on cue.
//!
//!     cargo run --release --example robot
//!     cargo run --release --example robot -- --model my_robot.xml

use std::path::PathBuf;

use ethogram::cli::clap::{self, Parser};
use ethogram::cli::{AlgorithmFlags, RunFlags};
use ethogram::physics::Mjcf;
use ethogram::policy::Mlp;
use ethogram::tasks::Locomotion;
use ethogram::{Budget, Environment};

/// Evolves a robot that runs along +x or −x on cue. The default budget is 1e7 steps.
#[derive(Parser)]
struct Flags {
    /// The robot, in MuJoCo's XML format (default: a small crawler)
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
    /// The model's time steps for which an action is held (default: as many as make 20 ms)
    #[arg(long, value_name = "N")]
    substeps: Option<usize>,
    #[command(flatten)]
    algorithm: AlgorithmFlags,
    #[command(flatten)]
    run: RunFlags,
}

fn main() -> ethogram::Result<()> {
    let flags = Flags::parse();
    let robot = match &flags.model {
        Some(path) => Mjcf::load(path)?,
        None => Mjcf::parse(include_str!("robot.xml"))?,
    };
    for omission in &robot.not_taken_over {
        eprintln!("Not taken over: {omission}");
    }

    // Each step earns the meters that it covers, so a score is the distance traveled.
    let mut task = Locomotion::builder(robot.model)
        .behavior("forward", |stride| stride.velocity[0] * stride.duration)
        .behavior("backward", |stride| -stride.velocity[0] * stride.duration)
        .success_threshold(3.0);
    if let Some(substeps) = flags.substeps {
        task = task.substeps(substeps);
    }

    let task = task.build()?;

    flags.run.run(Budget::Steps(10_000_000), || {
        let policy = Mlp::builder().hidden([50]).build(&task.spec())?;
        flags.algorithm.evolution(task.clone(), policy)
    })?;
    Ok(())
}
