//! What the benchmarks share: the choice of cases, the clock and the output.
//!
//! `cargo bench --bench NAME -- [FILTER] [--exact] [--short] [--list]` prints a line of JSON for each
//! case whose name contains `FILTER`, or equals it with `--exact`. `--short` divides the long budgets
//! by 20, to see that the cases run. `--list` prints their names and runs nothing.
#![allow(dead_code, reason = "each benchmark uses a part of this")]

use std::hint::black_box;

use cpu_time::ProcessTime;
use ethogram::Result;
use serde_json::{Map, Value};

/// A figure, its unit, and whatever else is worth knowing of a case.
pub struct Measurement(pub Map<String, Value>);

impl Measurement {
    pub fn new(value: f64, unit: &str) -> Self {
        Self(Map::new()).with("value", significant(value)).with("unit", unit)
    }

    pub fn with(mut self, key: &str, value: impl Into<Value>) -> Self {
        self.0.insert(key.to_owned(), value.into());
        self
    }
}

/// Measures the case and prints its line, if the command line asks for it.
pub fn case(name: &str, measure: impl FnOnce() -> Result<Measurement>) -> Result<()> {
    let filter = std::env::args().skip(1).find(|argument| !argument.starts_with('-'));
    let matches =
        |filter: String| if has_flag("--exact") { name == filter } else { name.contains(&filter) };
    if !filter.is_none_or(matches) {
        return Ok(());
    }
    if has_flag("--list") {
        println!("{name}");
    } else {
        println!("{}", Value::from(measure()?.with("case", name).0));
    }
    Ok(())
}

pub fn has_flag(flag: &str) -> bool {
    std::env::args().any(|argument| argument == flag)
}

/// `full` steps or generations, or with `--short` a twentieth of them.
pub fn budget(full: u64) -> u64 {
    if has_flag("--short") { full.div_ceil(20) } else { full }
}

/// What `work` gives, and the CPU seconds that it took on all threads together.
pub fn timed<T>(work: impl FnOnce() -> Result<T>) -> Result<(T, f64)> {
    let start = ProcessTime::now();
    let result = black_box(work()?);
    Ok((result, start.elapsed().as_secs_f64()))
}

/// The speed of `work`, which gives the number of steps that it made.
pub fn speed(work: impl FnOnce() -> Result<u64>) -> Result<Measurement> {
    let (steps, seconds) = timed(work)?;
    Ok(Measurement::new(steps as f64 / seconds, "steps/cpu-s").with("steps", steps))
}

/// The least of the times that `repeats` calls of `seconds` give.
pub fn fastest(repeats: usize, mut seconds: impl FnMut() -> Result<f64>) -> Result<f64> {
    (0..repeats).try_fold(f64::INFINITY, |least, _| Ok(least.min(seconds()?)))
}

/// Rounded to four digits, which is more than any timing repeats to.
pub fn significant(value: f64) -> f64 {
    format!("{value:.3e}").parse().unwrap_or(value)
}
