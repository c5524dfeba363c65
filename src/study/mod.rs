//! Studies: several conditions, each run with many seeds.

mod results;
mod runner;

pub use results::{ConditionResults, StudyResults};
#[cfg(feature = "cli")]
pub(crate) use runner::MAX_SEEDS;
pub use runner::Study;
