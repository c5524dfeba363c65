//! Non-dominated sorting.

use ndarray::ArrayView2;

use super::ranks::sort_key;

/// The Pareto front of each row of `points`.
pub fn non_dominated_sort(points: ArrayView2<f64>) -> Vec<usize> {
    let keys = |row: usize| points.row(row).into_iter().map(|&value| sort_key(value));
    let (mut rows, failed): (Vec<_>, Vec<_>) =
        (0..points.nrows()).partition(|&row| points.row(row).iter().all(|value| value.is_finite()));
    rows.sort_unstable_by(|&a, &b| keys(b).cmp(keys(a)));
    let mut fronts: Vec<Vec<usize>> = Vec::new();
    let mut result = vec![0; points.nrows()];
    for equals in rows.chunk_by(|&a, &b| keys(a).eq(keys(b))) {
        let covers = |&other: &usize| keys(other).zip(keys(equals[0])).all(|(a, b)| a >= b);
        let front = fronts.partition_point(|front| front.iter().any(covers));
        if front == fronts.len() {
            fronts.push(Vec::new());
        }
        fronts[front].push(equals[0]);
        equals.iter().for_each(|&row| result[row] = front);
    }
    failed.into_iter().for_each(|row| result[row] = fronts.len());
    result
}
