//! Crowding distance: section III-B of Deb, Pratap, Agarwal and Meyarivan (2002), *A Fast and
//! Elitist Multiobjective Genetic Algorithm: NSGA-II*, IEEE Trans. Evolutionary Computation 6(2).

use ndarray::ArrayView2;

use super::non_dominated_sort;
use super::ranks::{sort_indices, sort_key};

/// How much room each row of `points` has within its own Pareto front.
///
/// It is the sum, over the objectives, of the gap between the point's two neighbors as a share of
/// the front's range. Both ends get infinity. An objective on which a front is flat adds nothing,
/// and has no ends. Equal values keep the order of their rows, and a row that is not finite gets 0.
///
/// ```
/// use ethogram::ndarray::array;
/// use ethogram::selection::crowding_distances;
///
/// let points = array![[0.0, 4.0], [1.0, 2.0], [3.0, 1.0], [4.0, 0.0]];
/// assert_eq!(crowding_distances(points.view()), [f64::INFINITY, 1.5, 1.25, f64::INFINITY]);
/// ```
pub fn crowding_distances(points: ArrayView2<f64>) -> Vec<f64> {
    crowding_in_fronts(points, &non_dominated_sort(points), (0..points.nrows()).collect())
}

/// [`crowding_distances`] for known `fronts`. Equal values keep their order in `rows`.
pub(super) fn crowding_in_fronts(
    points: ArrayView2<f64>,
    fronts: &[usize],
    mut rows: Vec<usize>,
) -> Vec<f64> {
    rows.sort_by_key(|&row| fronts[row]);
    let mut distances = vec![0.0; points.nrows()];
    let (mut keys, mut sorted) = (Vec::new(), Vec::new());
    for front in rows.chunk_by(|&a, &b| fronts[a] == fronts[b]) {
        // Failures have a front to themselves.
        if !points.row(front[0]).iter().all(|value| value.is_finite()) {
            continue;
        }
        for column in points.columns() {
            keys.clear();
            keys.extend(front.iter().map(|&row| sort_key(column[row])));
            sort_indices(&keys, &mut sorted);
            sorted.iter_mut().for_each(|index| *index = front[*index]);
            // Halving keeps the difference of any two finite numbers finite.
            let gap = |low: usize, high: usize| 0.5 * column[high] - 0.5 * column[low];
            let (lowest, highest) = (sorted[0], sorted[front.len() - 1]);
            let range = gap(lowest, highest);
            if range > 0.0 {
                distances[lowest] = f64::INFINITY;
                distances[highest] = f64::INFINITY;
                for three in sorted.windows(3) {
                    distances[three[1]] += gap(three[0], three[2]) / range;
                }
            }
        }
    }
    distances
}
