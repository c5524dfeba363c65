//! A gradient sum that leans towards the behaviors that lag.

use ndarray::Array1;

use super::Selection;
use super::gradient_sum::sum_of_ranks;
use crate::error::check_range;
use crate::scores::{Scores, mean};
use crate::{Result, Settings};

/// [`GradientSum`](super::GradientSum), with more weight on the rewards that the population earns
/// less of.
///
/// A reward's *lag* is the gap between its mean and the highest mean, as a share of the largest mean
/// in magnitude, and at most 1. Its weight is `1 + strength × lag`, scaled so that the rewards' weights
/// average 1. Helper objectives have weight 1. It suits rewards of like scale; with others, the
/// smaller ones have up to `1 + strength` times the weight throughout.
///
/// ```
/// use ethogram::ndarray::array;
/// use ethogram::selection::CatchUp;
/// use ethogram::{Scores, Selection};
///
/// // The second reward lags by the full 1, so the weights are 0.5 and 1.5.
/// let scores = Scores::new(array![[900.0, -1.0], [800.0, 1.0]]);
/// assert_eq!(CatchUp::new(2.0)?.utilities(&scores)?, array![-0.5, 0.5]);
/// # Ok::<(), ethogram::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CatchUp {
    strength: f64,
}

impl CatchUp {
    /// `strength` is from 0, which gives the plain sum, to 1000.
    pub fn new(strength: f64) -> Result<Self> {
        check_range("strength", strength, 0.0..=1000.0)?;
        Ok(Self { strength })
    }

    fn weights(self, scores: &Scores) -> Vec<f64> {
        let column_mean = |column| {
            let rows = (0..scores.candidates())
                .filter(|&row| scores.is_evaluated(row, column) && !scores.has_failed(row));
            mean(rows.map(|row| scores.values()[[row, column]]))
        };
        let means: Vec<_> = (0..scores.rewards()).map(column_mean).collect();
        let highest = means.iter().copied().fold(f64::MIN, f64::max);
        let scale = means.iter().map(|mean| mean.abs()).fold(f64::MIN_POSITIVE, f64::max);
        // A reward whose episodes have all failed has no mean, and `min` gives it the full lag.
        let weight = |mean: &f64| 1.0 + self.strength * ((highest - mean) / scale).min(1.0);
        let average = mean(means.iter().map(weight));
        means.iter().map(|mean| weight(mean) / average).collect()
    }
}

impl Selection for CatchUp {
    fn utilities(&self, scores: &Scores) -> Result<Array1<f64>> {
        let weights = self.weights(scores);
        Ok(sum_of_ranks(scores, |column| weights.get(column).copied().unwrap_or(1.0)))
    }

    fn accepts_partial_scores(&self) -> bool {
        true
    }

    fn settings(&self) -> Settings {
        Settings::new("catch-up").with("strength", self.strength)
    }
}
