//! Selections, Pareto tools, and the optimizers that breed from parents.

mod fronts;
mod map_elites;
mod nsga2;
mod problems;
mod selections;
mod steady_state;
mod variation;

use proptest::test_runner::{Config, RngSeed};

/// Property tests draw the same cases on every run, and write no files.
fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// Asserts that `result` is an error whose message contains `cause`.
#[track_caller]
fn assert_refused<T>(result: ethogram::Result<T>, cause: &str) {
    let message = result.err().expect("it should be refused").to_string();
    assert!(message.contains(cause), "{message:?} does not mention {cause:?}");
}
