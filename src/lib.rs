//! Neuroevolution of one controller with several behaviors.
//!
//! An [`Evolution`] puts three things together: an [`Environment`], a [`Policy`], and an
//! [`Optimizer`] with its [`Selection`]. An [`Algorithm`] is a ready-made choice of the last two.
//!
//! ```
//! use ethogram::optimizer::OpenEs;
//! use ethogram::policy::Mlp;
//! use ethogram::selection::GradientSum;
//! use ethogram::tasks::Hopper;
//! use ethogram::{Budget, Environment, Evolution};
//!
//! let hopper = Hopper::two_behaviors();
//! let policy = Mlp::builder().hidden([50]).build(&hopper.spec())?;
//! let optimizer = OpenEs::builder().pairs(20).selection(GradientSum).build()?;
//! let outcome = Evolution::new(hopper, policy, optimizer).seed(1).run(Budget::Steps(100_000))?;
//!
//! let mut agent = outcome.champion.agent();
//! assert_eq!(agent.act(&[0.0; 17])?.len(), 3);
//! # Ok::<(), ethogram::Error>(())
//! ```
//!
//! | To | See |
//! |---|---|
//! | write a task | [`Environment`], [`Spec`], [`check_environment`] |
//! | evolve gaits for a robot | [`physics`], [`tasks::Locomotion`] |
//! | choose a network | [`policy`] |
//! | choose a method, or optimize a plain function | [`Algorithm`], [`optimizer`], [`selection`], [`objective`] |
//! | save, resume and watch a run | [`Evolution`], [`Budget`], [`Observer`] |
//! | compare methods over many seeds | [`Study`] |
//! | use the result | [`TrainedPolicy`] |
//!
//! | Feature | Adds |
//! |---|---|
//! | `cli` (default) | The flags and the progress bar that the examples share |
//! | `report` (default) | HTML reports, plots, replays and statistics |
//! | `mpi` | One run or study over several machines |
//!
//! The manual is in the package's `docs` folder. Build with `--release`: unoptimized SIMD code is
//! very slow.

#![warn(unreachable_pub)]

mod algorithm;
#[cfg(feature = "cli")]
pub mod cli;
mod collector_setup;
pub mod environment;
mod error;
mod evaluation;
pub mod evolution;
mod files;
pub mod lanes;
pub mod objective;
pub mod optimizer;
pub mod physics;
pub mod policy;
pub mod random;
mod record;
#[cfg(feature = "report")]
pub mod report;
mod scaffold;
pub mod scene;
mod schedule;
pub mod scores;
pub mod selection;
pub mod study;
pub mod tasks;
mod thinned;

pub use algorithm::Algorithm;
pub use collector_setup::CollectorSetup;
pub use environment::{
    Actions, Environment, Episode, Spec, Step, Trials, Worlds, check_environment,
};
pub use error::{BoxError, Error, Result};
pub use evaluation::{Cluster, EpisodePanic, TestScores};
pub use evolution::{Budget, Control, Evolution, Observer, Outcome, Progress, Summary};
pub use lanes::SimdLevel;
pub use objective::Objective;
pub use optimizer::{Optimizer, Problem, Weights};
pub use policy::{Policy, TrainedPolicy};
pub use random::Seed;
pub use record::{Settings, State};
pub use scaffold::Scaffold;
pub use schedule::Schedule;
pub use scores::Scores;
pub use selection::Selection;
pub use study::{Study, StudyResults};
pub use {ndarray, ndarray_rand, rand};

/// Compiles and runs the programs in the manual.
#[cfg(all(doctest, feature = "cli", feature = "report"))]
mod manual {
    #[doc = include_str!("../README.md")]
    mod readme {}
    #[doc = include_str!("../docs/algorithms.md")]
    mod algorithms {}
    #[doc = include_str!("../docs/cluster.md")]
    mod cluster {}
    #[doc = include_str!("../docs/collector.md")]
    mod collector {}
    #[doc = include_str!("../docs/helper-objectives.md")]
    mod helper_objectives {}
    #[doc = include_str!("../docs/multi-objective.md")]
    mod multi_objective {}
    #[doc = include_str!("../docs/reports.md")]
    mod reports {}
    #[doc = include_str!("../docs/runs.md")]
    mod runs {}
    #[doc = include_str!("../docs/scaffold.md")]
    mod scaffold {}
    #[doc = include_str!("../docs/your-environment.md")]
    mod your_environment {}
    #[doc = include_str!("../docs/your-robot.md")]
    mod your_robot {}
}
