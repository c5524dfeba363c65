//! The loop that composes an environment, a policy and an optimizer, and what it leaves behind.

mod budget;
mod builder;
mod champion;
mod checkpoint;
mod driver;
mod log;
mod observer;
mod outcome;
mod output;
mod run;
mod search;
mod summary;

pub use budget::Budget;
pub use builder::Evolution;
pub(crate) use driver::drive;
pub use observer::{Control, Observer, Progress};
pub use outcome::Outcome;
#[cfg(feature = "cli")]
pub(crate) use outcome::test_saved_policy;
pub(crate) use output::{Folder, RUN_FILES, SUMMARY_FILE};
pub use summary::{Archive, ArchiveMember, Failures, Generation, Summary};
