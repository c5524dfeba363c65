//! Non-dominated sorting, by a sweep over the points in descending lexicographic order.
//!
//! In that order only an earlier point can dominate a later one, and it does so if it *covers* it:
//! if it is at least as high on every objective after the first. A point's front is the first in
//! which nothing covers it, and a binary search finds that front (Jensen 2003, *Reducing the
//! Run-Time Complexity of Multiobjective EAs*, IEEE Trans. Evolutionary Computation 7(5)).

use ndarray::ArrayView2;

use super::dominance_tree::DominanceTree;
use super::ranks::{sort_indices, sort_key};
use super::staircase::{Staircase, count_leading};

/// The Pareto front of each row of `points`, whose columns are objectives to maximize.
///
/// Front 0 holds the rows that nothing dominates, front 1 those that only front 0 dominates, and so
/// on. Equal rows share a front. Rows with a NaN or an infinity make up one last front.
///
/// The time is O(n log n) for two objectives and O(n log² n) for three; more go through a k-d tree.
/// Memory is linear.
///
/// ```
/// use ethogram::ndarray::array;
/// use ethogram::selection::non_dominated_sort;
///
/// let points = array![[1.0, 1.0], [0.0, 3.0], [2.0, 2.0], [f64::NAN, 9.0]];
/// assert_eq!(non_dominated_sort(points.view()), [1, 0, 0, 2]);
/// ```
pub fn non_dominated_sort(points: ArrayView2<f64>) -> Vec<usize> {
    let (count, objectives) = points.dim();
    if objectives == 0 {
        return vec![0; count];
    }
    let sweep = Sweep::new(points);
    let fronts = match objectives {
        1 => (0..sweep.distinct).collect(),
        2 => sort_two(&sweep.tails),
        3 => sort_three(sweep.tails.as_chunks().0),
        _ => sort_many(&sweep.tails, objectives - 1),
    };
    let failed = fronts.iter().max().map_or(0, |last| last + 1);
    sweep.places.iter().map(|&place| fronts.get(place).copied().unwrap_or(failed)).collect()
}

/// The distinct finite points, in descending lexicographic order.
struct Sweep {
    distinct: usize,
    /// Their objectives after the first, point by point.
    tails: Vec<f64>,
    /// Which of them each row is. Past the end for a row that is not finite.
    places: Vec<usize>,
}

impl Sweep {
    fn new(points: ArrayView2<f64>) -> Self {
        let (count, objectives) = points.dim();
        let points = points.as_standard_layout();
        let values = points.as_slice().expect("the layout is standard");
        let tail = |row: usize| &values[row * objectives + 1..(row + 1) * objectives];
        let tail_keys = |row: usize| tail(row).iter().map(|&value| sort_key(value));

        // Rows that are not finite get the highest key, and are then cut off.
        let finite = |point: &[f64]| point.iter().all(|value| value.is_finite());
        let key = |point: &[f64]| if finite(point) { sort_key(-point[0]) } else { u64::MAX };
        let keys: Vec<_> = values.chunks_exact(objectives).map(key).collect();
        let mut rows = Vec::new();
        sort_indices(&keys, &mut rows);
        rows.truncate(rows.partition_point(|&row| keys[row] < u64::MAX));
        for ties in rows.chunk_by_mut(|&a, &b| keys[a] == keys[b]) {
            ties.sort_unstable_by(|&a, &b| tail_keys(b).cmp(tail_keys(a)));
        }

        let tails = Vec::with_capacity(rows.len() * (objectives - 1));
        let mut sweep = Self { distinct: 0, tails, places: vec![usize::MAX; count] };
        for equals in rows.chunk_by(|&a, &b| keys[a] == keys[b] && tail(a) == tail(b)) {
            sweep.tails.extend(tail(equals[0]).iter().copied());
            equals.iter().for_each(|&row| sweep.places[row] = sweep.distinct);
            sweep.distinct += 1;
        }
        sweep
    }
}

/// With one objective left, a front's latest member covers all that the front covers.
fn sort_two(tails: &[f64]) -> Vec<usize> {
    // Each step of a binary search waits for the last. Fronts in blocks need fewer.
    const BLOCK: usize = 8;
    let mut latest: Vec<[f64; BLOCK]> = Vec::new();
    let place = |&value: &f64| {
        let block = count_leading(&latest, |block| block[BLOCK - 1] >= value);
        if block == latest.len() {
            latest.push([f64::NEG_INFINITY; BLOCK]);
        }
        let within = latest[block].iter().filter(|&&member| member >= value).count();
        latest[block][within] = value;
        block * BLOCK + within
    };
    tails.iter().map(place).collect()
}

/// With two left, what a front covers is a staircase.
fn sort_three(tails: &[[f64; 2]]) -> Vec<usize> {
    let mut staircases: Vec<Staircase> = Vec::new();
    let place = |&point: &[f64; 2]| {
        let front = staircases.partition_point(|staircase| staircase.covers(point));
        if front == staircases.len() {
            staircases.push(Staircase::default());
        }
        staircases[front].insert(point);
        front
    };
    tails.iter().map(place).collect()
}

fn sort_many(tails: &[f64], dimensions: usize) -> Vec<usize> {
    let mut tree = DominanceTree::new(tails, dimensions);
    (0..tails.len() / dimensions).map(|point| tree.place(point)).collect()
}
