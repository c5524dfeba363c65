//! Summaries of a sample, and tests of whether two samples differ.
//!
//! Each function gives what its namesake in SciPy or NumPy gives by default. As there, a result
//! that is not defined, such as the mean of nothing or of a sample with a NaN, is NaN.
//!
//! ```
//! use ethogram::report::statistics::{Alternative, mann_whitney, mean};
//!
//! let (old, new) = ([1.0, 2.0, 3.0, 4.0, 5.0], [6.0, 7.0, 8.0, 9.0, 10.0]);
//! assert_eq!(mean(&new), 8.0);
//! assert!(mann_whitney(&new, &old, Alternative::TwoSided).p < 0.01);
//! ```

mod hypothesis;
mod waiting;

use rand::Rng;

use crate::Seed;
pub use hypothesis::{Alternative, Test, bonferroni, fisher_exact, mann_whitney, welch};
pub(crate) use waiting::share_done;
pub use waiting::{Wait, median_wait};

/// The arithmetic mean.
pub fn mean(sample: &[f64]) -> f64 {
    let rough = sample.iter().sum::<f64>() / sample.len() as f64;
    // A second pass removes the rounding error, so that a constant sample has no spread at all.
    let error = sample.iter().map(|value| value - rough).sum::<f64>() / sample.len() as f64;
    if error.is_finite() { rough + error } else { rough }
}

/// The sample standard deviation, which divides by n − 1.
pub fn standard_deviation(sample: &[f64]) -> f64 {
    variance(sample).sqrt()
}

fn variance(sample: &[f64]) -> f64 {
    if sample.len() < 2 {
        return f64::NAN;
    }
    let mean = mean(sample);
    let squares = sample.iter().map(|value| (value - mean) * (value - mean));
    squares.sum::<f64>() / (sample.len() - 1) as f64
}

/// The lower quartile, the median and the upper quartile, interpolated linearly.
pub fn quartiles(sample: &[f64]) -> [f64; 3] {
    quantiles(sample.to_vec(), [0.25, 0.5, 0.75])
}

/// A 95% interval for the mean, by the percentile bootstrap (Efron 1979).
///
/// It draws 10,000 resamples, or 2,000 of a sample of more than 100 values. With fewer than about
/// ten values the interval is too narrow, and with one it is not defined.
pub fn bootstrap_interval(sample: &[f64], seed: Seed) -> [f64; 2] {
    if sample.len() < 2 {
        return [f64::NAN; 2];
    }
    let resamples = if sample.len() > 100 { 2_000 } else { 10_000 };
    let mut generator = seed.stream("bootstrap").generator();
    let center = mean(sample);
    let means = (0..resamples).map(|_| {
        let draws = sample.iter().map(|_| sample[generator.random_range(0..sample.len())] - center);
        center + draws.sum::<f64>() / sample.len() as f64
    });
    quantiles(means.collect(), [0.025, 0.975])
}

fn quantiles<const N: usize>(mut sample: Vec<f64>, shares: [f64; N]) -> [f64; N] {
    if sample.is_empty() || sample.iter().any(|value| value.is_nan()) {
        return [f64::NAN; N];
    }
    sample.sort_by(f64::total_cmp);
    shares.map(|share| {
        let position = share * (sample.len() - 1) as f64;
        let (below, above) = (sample[position as usize], sample[position.ceil() as usize]);
        if below == above { below } else { below + position.fract() * (above - below) }
    })
}
