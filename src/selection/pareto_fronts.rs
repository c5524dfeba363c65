//! Ranking by Pareto front: the selection of MO-SSA in Massagué Respall and Nolfi (2021) and, with
//! crowding, the crowded comparison of NSGA-II (Deb, Pratap, Agarwal and Meyarivan 2002).

use std::cmp::Reverse;

use ndarray::Array1;

use super::crowding::crowding_in_fronts;
use super::interface::{check_scores, shuffled};
use super::ranks::{centered_ranks_of_keys, score_key, sort_key};
use super::{Selection, non_dominated_sort};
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

    /// A key per candidate that is higher for a better one. Crowding meets ties in `order`.
    fn standings(&self, scores: &Scores, order: &[usize]) -> Result<Vec<(Reverse<usize>, u64)>> {
        check_scores(self, scores)?;
        let fronts = non_dominated_sort(scores.values());
        let distances = if self.crowding {
            crowding_in_fronts(scores.values(), &fronts, order.to_vec())
        } else {
            vec![0.0; fronts.len()]
        };
        Ok(fronts.into_iter().map(Reverse).zip(distances.into_iter().map(sort_key)).collect())
    }
}

impl Selection for ParetoFronts {
    fn utilities(&self, scores: &Scores) -> Result<Array1<f64>> {
        // Crowding depends on the order of ties, and utilities must not. So the rows go in the order
        // of their scores, and equal rows all get the best standing among them.
        let values = scores.values();
        let keys = |row: usize| values.row(row).into_iter().map(|&value| score_key(value));
        let mut order: Vec<_> = (0..scores.candidates()).collect();
        order.sort_unstable_by(|&a, &b| keys(a).cmp(keys(b)));
        let mut standings = self.standings(scores, &order)?;
        for equals in order.chunk_by(|&a, &b| keys(a).eq(keys(b))) {
            let best =
                equals.iter().fold(standings[equals[0]], |best, &row| best.max(standings[row]));
            equals.iter().for_each(|&row| standings[row] = best);
        }
        Ok(centered_ranks_of_keys(standings.into_iter()))
    }

    /// Copies of one point do not tie here, as they do in the utilities: they crowd each other, so
    /// that clones of a front's end cannot push out the rest of the front.
    fn best_first(&self, scores: &Scores, seed: Seed) -> Result<Vec<usize>> {
        let mut order = shuffled(scores.candidates(), seed);
        let standings = self.standings(scores, &order)?;
        order.sort_by_key(|&candidate| Reverse(standings[candidate]));
        Ok(order)
    }

    fn settings(&self) -> Settings {
        Settings::new("pareto-fronts").with("crowding", self.crowding)
    }
}
