//! Compares the default method with itself less each of its parts, or with MO-ES.
//!
//!     cargo run --release --example ablation -- hopper

use std::path::PathBuf;

use ethogram::cli::Terminal;
use ethogram::cli::clap::{self, Parser, ValueEnum};
use ethogram::optimizer::{OpenEs, StepRule};
use ethogram::policy::Mlp;
use ethogram::tasks::{Ant, Hopper};
use ethogram::{Algorithm, Budget, Evolution, Result, Scaffold, Study, Worlds};

/// Runs a study of the default method and its variants. Stop it at any time: the same command goes on.
#[derive(Parser)]
struct Flags {
    /// Whose two behaviors to evolve
    robot: Robot,
    /// The methods to compare
    #[arg(long, value_name = "NAME", num_args = 1.., default_values = ["scaffold", "no-survival", "full-episodes", "no-catch-up", "paper-selection", "paper-optimizer"])]
    methods: Vec<Method>,
    /// Run each seed until it succeeds or has spent 5e7 steps, rather than for 1e7 steps
    #[arg(long)]
    until_success: bool,
    /// The first seed. Those below 2000 were seen during tuning
    #[arg(long, value_name = "N", default_value_t = 2000)]
    seed: u32,
    /// The runs of each method
    #[arg(long, value_name = "N", default_value_t = 16)]
    runs: u32,
    /// Where results go (default: runs/ablation-ROBOT)
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Robot {
    Hopper,
    Ant,
}

#[derive(Clone, Copy, ValueEnum)]
enum Method {
    /// The default method
    Scaffold,
    /// Without the survival gradients
    NoSurvival,
    /// With full-length episodes from the start
    FullEpisodes,
    /// With equal weights for the behaviors
    NoCatchUp,
    /// With the paper's choice of the champion
    PaperSelection,
    /// With the paper's population, sigma, Adam and weight decay
    PaperOptimizer,
    /// The paper's MO-ES
    MoEs,
    /// MO-ES with the sigma and step size that did best for this robot
    TunedMoEs,
}

impl Method {
    fn evolution(self, robot: Robot) -> Result<Evolution> {
        let worlds = robot.worlds();
        let policy = Mlp::builder().hidden([50]).build(worlds.spec())?;
        let mut method = Scaffold::default();
        match self {
            Self::Scaffold => {}
            Self::NoSurvival => method.survival = false,
            Self::FullEpisodes => method.short_episodes = false,
            Self::NoCatchUp => method.catch_up = 0.0,
            Self::PaperSelection => method.thorough_selection = false,
            Self::PaperOptimizer => {
                (method.pairs, method.sigma, method.step_rule) = (20, 0.02.into(), StepRule::ADAM);
                (method.step_size, method.weight_decay) = (0.01.into(), 0.005.into());
            }
            Self::MoEs => return Algorithm::MoEs.evolution(worlds, policy),
            Self::TunedMoEs => {
                let (sigma, step_size) = match robot {
                    Robot::Hopper => (0.05, 0.01),
                    Robot::Ant => (0.1, 0.01),
                };
                let optimizer = OpenEs::builder().sigma(sigma).step_size(step_size).build()?;
                return Ok(Evolution::new(worlds, policy, optimizer));
            }
        }
        method.evolution(worlds, policy)
    }
}

impl Robot {
    fn worlds(self) -> Worlds {
        match self {
            Self::Hopper => Hopper::two_behaviors().into(),
            Self::Ant => Ant::two_behaviors().into(),
        }
    }
}

fn name(value: impl ValueEnum) -> String {
    value.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
}

fn main() -> Result<()> {
    let Flags { robot, methods, until_success, seed, runs, out } = Flags::parse();
    let folder = out.unwrap_or_else(|| format!("runs/ablation-{}", name(robot)).into());
    let budget = match robot.worlds().spec().success_threshold.filter(|_| until_success) {
        Some(threshold) => Budget::Score(threshold).or(Budget::Steps(50_000_000)),
        None => Budget::Steps(10_000_000),
    };
    let mut study = Study::new(seed.into()..u64::from(seed) + u64::from(runs));
    for &method in &methods {
        study = study.condition(name(method), move || method.evolution(robot));
    }
    let mut terminal = Terminal::new(methods.len() * runs as usize);
    if study.output(&folder).resume().run_with(budget, &mut terminal)?.is_complete() {
        println!("Report: {}", folder.join("report.html").display());
    }
    Ok(())
}
