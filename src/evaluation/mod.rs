//! From episodes to their results, over SIMD lanes, threads and MPI ranks.

mod cluster;
mod crew;
mod evaluator;
mod job;
mod panic;
mod queue;
mod rollout;
mod rounds;
mod signals;
mod testing;

pub use cluster::Cluster;
pub(crate) use evaluator::{Compute, Evaluator};
pub(crate) use job::{Finished, Job, Purpose};
pub use panic::EpisodePanic;
pub(crate) use panic::catch_panic;
pub(crate) use queue::Ticket;
pub(crate) use rounds::{round_episodes, round_scores};
pub use testing::TestScores;
