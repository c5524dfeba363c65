//! One ranking per objective, summed: the selection of MO-ES in Massagué Respall and Nolfi (2021),
//! *Development of Multiple Behaviors in Evolving Robots*, Robotics 10(1).
//!
//! A gradient estimate is linear in the utilities, so the paper's g₁ + g₂ is the gradient under the
//! sum of the two behaviors' centered ranks.

use std::ops::RangeInclusive;

use ndarray::Array1;

use super::Selection;
use super::interface::check_scores;
use super::ranks::{margins, score_key, span};
use crate::error::{check_range, check_size};
use crate::scores::{Columns, Scores};
use crate::{Error, Result, Settings};

/// Sums each candidate's centered ranks, one per objective, so that no reward's scale matters.
///
/// Each objective spans ±0.5, and ranks only the candidates that were evaluated on it. A helper
/// objective counts as much as a reward; [`WeightedGradientSum`] changes that.
///
/// ```
/// use ethogram::ndarray::array;
/// use ethogram::selection::GradientSum;
/// use ethogram::{Scores, Selection};
///
/// let scores = Scores::new(array![[900.0, 0.0], [2.0, 2.0], [1.0, 1.0]]);
/// assert_eq!(GradientSum.utilities(&scores)?, array![0.0, 0.5, -0.5]);
/// # Ok::<(), ethogram::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct GradientSum;

impl Selection for GradientSum {
    fn utilities(&self, scores: &Scores) -> Result<Array1<f64>> {
        Ok(sum_of_ranks(scores, |_| 1.0))
    }

    fn accepts_partial_scores(&self) -> bool {
        true
    }

    fn settings(&self) -> Settings {
        Settings::new("gradient-sum")
    }
}

/// [`GradientSum`] with a weight on each objective's ranks.
///
/// ```
/// use ethogram::ndarray::array;
/// use ethogram::selection::WeightedGradientSum;
/// use ethogram::{Scores, Selection};
///
/// let scores = Scores::single([1.0, 2.0]).with_helper(array![9.0, 0.0].view())?;
/// let selection = WeightedGradientSum::helpers(0.5)?;
/// assert_eq!(selection.utilities(&scores)?, array![-0.25, 0.25]);
/// # Ok::<(), ethogram::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct WeightedGradientSum(Weighting);

#[derive(Clone, Debug, PartialEq)]
enum Weighting {
    Columns(Vec<f64>),
    Helpers(f64),
}

/// The upper limit keeps sums of weighted ranks far from overflow.
const WEIGHTS: RangeInclusive<f64> = 0.0..=1e12;

impl WeightedGradientSum {
    /// One weight per column: the rewards, then the helpers. Each is from 0 to 10¹², and not all 0.
    pub fn new(weights: impl IntoIterator<Item = f64>) -> Result<Self> {
        let weights: Vec<_> = weights.into_iter().collect();
        weights.iter().try_for_each(|&weight| check_range("weights", weight, WEIGHTS))?;
        if weights.iter().all(|&weight| weight == 0.0) {
            return Err(Error::setting("weights", "above 0 somewhere", format!("{weights:?}")));
        }
        Ok(Self(Weighting::Columns(weights)))
    }

    /// Weight 1 for every reward, and `weight` for every helper objective.
    pub fn helpers(weight: f64) -> Result<Self> {
        check_range("helper_weight", weight, WEIGHTS)?;
        Ok(Self(Weighting::Helpers(weight)))
    }
}

impl Selection for WeightedGradientSum {
    fn utilities(&self, scores: &Scores) -> Result<Array1<f64>> {
        check_scores(self, scores)?;
        Ok(sum_of_ranks(scores, |column| match &self.0 {
            Weighting::Columns(weights) => weights[column],
            Weighting::Helpers(weight) if column >= scores.rewards() => *weight,
            Weighting::Helpers(_) => 1.0,
        }))
    }

    fn check_columns(&self, columns: Columns) -> Result<()> {
        match &self.0 {
            Weighting::Columns(weights) => {
                check_size("weights, one per reward and helper", columns.count(), weights.len())
            }
            Weighting::Helpers(_) => Ok(()),
        }
    }

    fn accepts_partial_scores(&self) -> bool {
        true
    }

    fn settings(&self) -> Settings {
        let settings = Settings::new("weighted-gradient-sum");
        match &self.0 {
            Weighting::Columns(weights) => settings.with("weights", weights),
            Weighting::Helpers(weight) => settings.with("helper_weight", weight),
        }
    }
}

pub(super) fn sum_of_ranks(scores: &Scores, weight: impl Fn(usize) -> f64) -> Array1<f64> {
    let (count, values) = (scores.candidates(), scores.values());
    let failed: Vec<_> = (0..count).map(|candidate| scores.has_failed(candidate)).collect();
    // Columns of one weight and size are added as whole numbers and scaled once, so that ranks that
    // cancel leave exactly zero: Adam would blow a rounding error up into a full step.
    let mut groups: Vec<((f64, f64), Array1<f64>)> = Vec::new();
    for column in 0..scores.objectives() {
        let rows: Vec<_> = (0..count).filter(|&row| scores.is_evaluated(row, column)).collect();
        let score = |&row: &usize| if failed[row] { f64::NAN } else { values[[row, column]] };
        let scale = (weight(column), span(rows.len()));
        let group = groups.iter().position(|group| group.0 == scale).unwrap_or_else(|| {
            groups.push((scale, Array1::zeros(count)));
            groups.len() - 1
        });
        for (&row, margin) in rows.iter().zip(margins(rows.iter().map(score).map(score_key))) {
            groups[group].1[row] += margin;
        }
    }
    let scaled = groups.into_iter().map(|((weight, span), sums)| sums * weight / span);
    scaled.fold(Array1::zeros(count), |total, part| total + part)
}
