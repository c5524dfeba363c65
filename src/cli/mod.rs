//! The flags, progress display and printed results that the examples share, for your programs too.
//!
//! ```no_run
//! use ethogram::cli::{AlgorithmFlags, RunFlags};
//! use ethogram::cli::clap::{self, Parser};
//! use ethogram::policy::Mlp;
//! use ethogram::tasks::CartPole;
//! use ethogram::{Budget, Environment};
//!
//! /// Balances a pole.
//! #[derive(Parser)]
//! struct Flags {
//!     #[command(flatten)]
//!     algorithm: AlgorithmFlags,
//!     #[command(flatten)]
//!     run: RunFlags,
//! }
//!
//! fn main() -> ethogram::Result<()> {
//!     let flags = Flags::parse();
//!     flags.run.run(Budget::Steps(10_000_000), || {
//!         let policy = Mlp::builder().build(&CartPole::default().spec())?;
//!         flags.algorithm.evolution(CartPole::default(), policy)
//!     })?;
//!     Ok(())
//! }
//! ```

mod algorithm;
mod collapse;
mod flags;
mod print;
mod program;
mod terminal;

pub use algorithm::AlgorithmFlags;
pub use clap;
pub use flags::{RunFlags, parse_count};
pub use terminal::Terminal;
