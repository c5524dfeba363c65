//! Studies: several conditions, each run with many seeds.

mod results;
mod runner;

pub use results::{ConditionResults, StudyResults};
pub use runner::Study;
