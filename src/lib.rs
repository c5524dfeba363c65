//! Neuroevolution of one controller with several behaviors.

pub mod environment;
mod error;
pub mod lanes;
pub mod objective;
pub mod optimizer;
pub mod physics;
pub mod policy;
pub mod random;
mod record;
pub mod scene;
mod schedule;
pub mod scores;
pub mod selection;
pub mod tasks;

pub use environment::{Actions, Environment, Episode, Spec, Step, Trials};
pub use error::{BoxError, Error, Result};
pub use lanes::SimdLevel;
pub use objective::Objective;
pub use optimizer::{Optimizer, Problem, Weights};
pub use policy::Policy;
pub use random::Seed;
pub use record::{Settings, State};
pub use schedule::Schedule;
pub use scores::Scores;
pub use selection::Selection;
pub use {ndarray, ndarray_rand, rand};
