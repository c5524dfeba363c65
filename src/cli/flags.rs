//! The shared flags.

use std::path::PathBuf;
use std::time::Duration;

use crate::evaluation::Compute;
use crate::{Budget, Cluster, SimdLevel};

// Clap would show a doc comment here as the description of every program that uses the flags.
#[cfg_attr(
    doc,
    doc = "The flags that every program shares. Flatten them into your own, and call [`run`](Self::run)."
)]
#[cfg_attr(not(doc), allow(missing_docs))]
#[derive(Clone, Debug, clap::Args)]
#[non_exhaustive]
pub struct RunFlags {
    /// The seed that all randomness comes from
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub seed: u64,
    /// Run a study of this many seeds, from --seed on, each in DIR/seed-K
    #[arg(long, value_name = "N", value_parser = parse_count)]
    pub runs: Option<u64>,
    /// Test episodes per behavior (default: 20)
    #[arg(long, value_name = "N", value_parser = parse_count)]
    pub episodes: Option<u64>,
    /// Test this saved policy instead of training
    #[arg(long, value_name = "FILE", conflicts_with_all = ["runs", "resume", "start_from"])]
    pub policy: Option<PathBuf>,
    /// Start the training from this saved policy
    #[arg(long, value_name = "FILE")]
    pub start_from: Option<PathBuf>,

    /// Stop after this many training and selection steps, such as 1e7
    #[arg(long, value_name = "N", value_parser = parse_count, help_heading = BUDGET)]
    pub steps: Option<u64>,
    /// Stop after this many generations
    #[arg(long, value_name = "N", value_parser = parse_count, help_heading = BUDGET)]
    pub generations: Option<u64>,
    /// Stop after this much wall time
    #[arg(long, value_name = "M", value_parser = parse_minutes, help_heading = BUDGET)]
    pub minutes: Option<Duration>,
    /// Stop early once the champion has this score on every behavior
    #[arg(long, value_name = "SCORE", allow_negative_numbers = true, help_heading = BUDGET)]
    pub target: Option<f64>,

    /// Where results go; earlier ones are never overwritten (default: a new folder in runs/)
    #[arg(long, value_name = "DIR", help_heading = FILES)]
    pub out: Option<PathBuf>,
    /// Continue the run in --out, or start it if nothing was saved yet
    #[arg(long, requires = "out", help_heading = FILES)]
    pub resume: bool,
    /// Save a checkpoint every N generations, rather than every few seconds
    #[arg(long, value_name = "N", value_parser = parse_count, help_heading = FILES)]
    pub checkpoint_every: Option<u64>,
    /// Train nothing, and report on the finished runs in each DIR's subfolders, one condition per DIR
    #[arg(long, value_name = "DIR", num_args = 1.., conflicts_with_all = ["runs", "resume", "policy", "start_from"], help_heading = FILES)]
    pub gather: Vec<PathBuf>,

    /// The number of threads (default: one per core)
    #[arg(long, value_name = "N", help_heading = SPEED)]
    pub threads: Option<usize>,
    /// The instruction set: avx512, avx2, neon or scalar (default: the fastest)
    #[arg(long, value_name = "LEVEL", help_heading = SPEED)]
    pub simd: Option<SimdLevel>,
}

const BUDGET: &str = "Budget (the first to be spent ends the run)";
const FILES: &str = "Files";
const SPEED: &str = "Speed (the results stay the same)";

impl RunFlags {
    pub(super) fn budget(&self, default: Budget) -> Budget {
        let limits = [
            self.steps.map(Budget::Steps),
            self.generations.map(Budget::Generations),
            self.minutes.map(Budget::Time),
        ];
        let limit = limits.into_iter().flatten().reduce(Budget::or).unwrap_or(default);
        self.target.map(Budget::Score).into_iter().fold(limit, Budget::or)
    }

    pub(super) fn compute(&self, cluster: Cluster) -> Compute {
        let default = Compute::default();
        Compute {
            threads: self.threads.unwrap_or(default.threads),
            simd: self.simd.unwrap_or(default.simd),
            cluster,
        }
    }
}

/// Reads a whole number from 1, written as `20000`, `20_000` or `2e4`. It fits clap's `value_parser`.
pub fn parse_count(text: &str) -> Result<u64, String> {
    let digits = text.trim().replace('_', "");
    let whole = |value: &f64| value.fract() == 0.0 && (0.0..u64::MAX as f64).contains(value);
    // Without an exponent, "10.000" is more likely ten thousand than ten.
    let scientific =
        || digits.parse().ok().filter(|value| whole(value) && digits.contains(['e', 'E']));
    match digits.parse().ok().or_else(|| scientific().map(|value| value as u64)) {
        Some(count @ 1..) => Ok(count),
        _ => Err("expected a whole number from 1, such as 20000, 20_000 or 2e4".to_owned()),
    }
}

fn parse_minutes(text: &str) -> Result<Duration, String> {
    let minutes = text.trim().parse::<f64>().ok().filter(|&minutes| minutes > 0.0);
    let duration = minutes.and_then(|minutes| Duration::try_from_secs_f64(minutes * 60.0).ok());
    duration.ok_or_else(|| "expected a number of minutes above 0, such as 90 or 0.5".to_owned())
}

#[test]
fn counts_are_read_as_people_write_them_unless_ambiguous() {
    for text in ["10000000", "10_000_000", "1e7", "1.0E7", " 1e+7 "] {
        assert_eq!(parse_count(text), Ok(10_000_000));
    }
    for text in ["0", "-1", "10.000", "1,000", "1.5e0", "1e30", "nan", "inf", ""] {
        assert!(parse_count(text).is_err(), "{text}");
    }
}
