//! Ranking by Pareto front: the selection of MO-SSA in Massagué Respall and Nolfi (2021) and, with
//! crowding, the crowded comparison of NSGA-II (Deb, Pratap, Agarwal and Meyarivan 2002).

use std::cmp::Reverse;

use ndarray::Array1;

use super::crowding::crowding_in_fronts;
use super::interface::{check_scores, shuffled};
use super::ranks::{centered_ranks_of_keys, score_key, sort_key};
use super::{Selection, Standing, non_dominated_sort};
use crate::{Result, Scores, Seed, Settings};

/// Ranks candidates by their Pareto front, over rewards and helper objectives alike.
///
/// ```
/// use ethogram::ndarray::array;
/// use ethogram::selection::ParetoFronts;
/// use ethogram::{Scores, Selection};
///
/// let scores = Scores::new(array![[900.0, 0.0], [2.0, 2.0], [1.0, 1.0]]);
/// assert_eq!(ParetoFronts::new().utilities(&scores)?, array![0.25, 0.25, -0.5]);
/// # Ok::<(), ethogram::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ParetoFronts {
    crowding: bool,
}

impl ParetoFronts {
    /// All members of a front tie.
    pub const fn new() -> Self {
        Self { crowding: false }
    }

    /// Within a front, a larger [crowding distance](super::crowding_distances) ranks higher.
    pub const fn with_crowding() -> Self {
        Self { crowding: true }
    }

    /// Each candidate's front and crowding distance. Crowding meets equal values in `order`.
    fn measure(&self, scores: &Scores, order: &[usize]) -> Result<(Vec<usize>, Vec<f64>)> {
        check_scores(self, scores)?;
        let fronts = non_dominated_sort(scores.values());
        let distances = if self.crowding {
            crowding_in_fronts(scores.values(), &fronts, order.to_vec())
        } else {
            vec![0.0; fronts.len()]
        };
        Ok((fronts, distances))
    }
}

impl Selection for ParetoFronts {
    fn utilities(&self, scores: &Scores) -> Result<Array1<f64>> {
        // Crowding depends on the order of ties, and utilities must not. So the rows go in the order
        // of their scores, and equal rows all get the largest distance among them.
        let values = scores.values();
        let keys = |row: usize| values.row(row).into_iter().map(|&value| score_key(value));
        let mut order: Vec<_> = (0..scores.candidates()).collect();
        order.sort_unstable_by(|&a, &b| keys(a).cmp(keys(b)));
        let (fronts, mut distances) = self.measure(scores, &order)?;
        for equals in order.chunk_by(|&a, &b| keys(a).eq(keys(b))) {
            let largest = equals.iter().map(|&row| distances[row]).fold(0.0, f64::max);
            equals.iter().for_each(|&row| distances[row] = largest);
        }
        let merits = fronts.into_iter().map(Reverse).zip(distances.into_iter().map(sort_key));
        Ok(centered_ranks_of_keys(merits))
    }

    /// Copies of one point do not tie here, as they do in the utilities: they crowd each other, so
    /// that clones of a front's end cannot push out the rest of the front.
    fn best_first(&self, scores: &Scores, seed: Seed) -> Result<Vec<Standing>> {
        let mut order = shuffled(scores.candidates(), seed);
        let (fronts, distances) = self.measure(scores, &order)?;
        order.sort_by_key(|&row| {
            (fronts[row] as u128) << 64 | u128::from(sort_key(-distances[row]))
        });
        Ok(Standing::list(order, |row| distances[row]))
    }

    fn settings(&self) -> Settings {
        Settings::new("pareto-fronts").with("crowding", self.crowding)
    }
}
