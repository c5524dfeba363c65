//! Neuroevolution of one controller with several behaviors.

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
