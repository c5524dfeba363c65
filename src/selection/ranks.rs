//! Centered ranks: the fitness shaping of Salimans et al. (2017), *Evolution Strategies as a
//! Scalable Alternative to Reinforcement Learning*, with ties sharing their mean rank.

use ndarray::Array1;

/// The rank of each value, scaled to run from −0.5 for the lowest to 0.5 for the highest.
///
/// Equal values share their mean rank, so values that are all equal give exact zeros. NaN and both
/// infinities are failures: they tie for last place.
///
/// ```
/// use ethogram::ndarray::array;
/// use ethogram::selection::centered_ranks;
///
/// assert_eq!(centered_ranks([30.0, 10.0, 20.0]), array![0.5, -0.5, 0.0]);
/// assert_eq!(centered_ranks([1.0, f64::NAN, 1.0]), array![0.25, -0.5, 0.25]);
/// ```
pub fn centered_ranks(values: impl IntoIterator<Item = f64>) -> Array1<f64> {
    centered_ranks_of_keys(values.into_iter().map(score_key))
}

/// [`centered_ranks`] of anything that has an order.
pub(super) fn centered_ranks_of_keys(keys: impl Iterator<Item = impl Ord>) -> Array1<f64> {
    let margins = margins(keys);
    let span = span(margins.len());
    Array1::from(margins) / span
}

/// For each key, how many others are below it, less how many are above it.
///
/// These are whole numbers, so their sums are exact. Dividing by [`span`] centers them.
pub(super) fn margins(keys: impl Iterator<Item = impl Ord>) -> Vec<f64> {
    let mut sorted: Vec<_> = keys.zip(0..).collect();
    sorted.sort_unstable_by(|a, b| a.0.cmp(&b.0));
    let mut margins = vec![0.0; sorted.len()];
    let mut below = 0;
    for ties in sorted.chunk_by(|a, b| a.0 == b.0) {
        let above = sorted.len() - below - ties.len();
        for &(_, index) in ties {
            margins[index] = below as f64 - above as f64;
        }
        below += ties.len();
    }
    margins
}

/// The distance from the lowest of `count` [`margins`] to the highest. Never zero.
pub(super) fn span(count: usize) -> f64 {
    2.0 * (count.max(2) - 1) as f64
}

/// Fills `order` with the indices of `keys` from the lowest key to the highest, ties by index.
pub(super) fn sort_indices(keys: &[u64], order: &mut Vec<usize>) {
    // Bare words sort twice as fast as pairs. So an index takes the place of its key's last bits, and
    // the few keys that this makes look alike are put right afterwards.
    let index_bits = keys.len().next_power_of_two() - 1;
    let leading = |key: u64| (key >> (u64::BITS - usize::BITS)) as usize & !index_bits;
    order.clear();
    order.extend(keys.iter().enumerate().map(|(index, &key)| leading(key) | index));
    order.sort_unstable();
    for alike in order.chunk_by_mut(|a, b| a ^ b <= index_bits) {
        alike.iter_mut().for_each(|word| *word &= index_bits);
        alike.sort_by_key(|&index| keys[index]);
    }
}

/// [`sort_key`], with failures below every score.
#[inline]
pub(super) fn score_key(score: f64) -> u64 {
    if score.is_finite() { sort_key(score) } else { 0 }
}

/// An integer that is ordered as `value` is. 0.0 and −0.0 get the same, and no number gets 0.
#[inline]
pub(super) fn sort_key(value: f64) -> u64 {
    let bits = (value + 0.0).to_bits();
    bits ^ ((bits as i64 >> 63) as u64 | 1 << 63)
}
