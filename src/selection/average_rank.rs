//! The rank of the mean reward: the selection of SSA and ES in Massagué Respall and Nolfi (2021),
//! *Development of Multiple Behaviors in Evolving Robots*, Robotics 10(1).

use ndarray::Array1;

use super::interface::check_scores;
use super::{Selection, centered_ranks};
use crate::scores::{Columns, Scores};
use crate::{Error, Result, Settings};

/// Ranks candidates by the mean of their rewards.
///
/// A reward on a larger scale counts for more, so one behavior can crowd out another. The mean of
/// the *ranks* has no such bias: see [`GradientSum`](super::GradientSum). Helper objectives have
/// units of their own, and are refused.
///
/// ```
/// use ethogram::ndarray::array;
/// use ethogram::selection::AverageRank;
/// use ethogram::{Scores, Selection};
///
/// let scores = Scores::new(array![[900.0, 0.0], [2.0, 2.0], [1.0, 1.0]]);
/// assert_eq!(AverageRank.utilities(&scores)?, array![0.5, 0.0, -0.5]);
/// # Ok::<(), ethogram::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct AverageRank;

impl Selection for AverageRank {
    fn utilities(&self, scores: &Scores) -> Result<Array1<f64>> {
        check_scores(self, scores)?;
        let means = (0..scores.candidates()).map(|candidate| scores.mean_reward(candidate));
        Ok(centered_ranks(means.map(|mean| mean.unwrap_or(f64::NAN))))
    }

    fn check_columns(&self, columns: Columns) -> Result<()> {
        if columns.helpers == 0 {
            return Ok(());
        }
        Err(Error::usage(
            "`AverageRank` cannot average helper objectives with rewards, whose units differ; \
             select with `GradientSum` or `ParetoFronts`",
        ))
    }

    fn settings(&self) -> Settings {
        Settings::new("average-rank")
    }
}
