//! How far apart two behaviors are.

use super::descriptor::Behavior;
use crate::{Seed, Settings};

/// The distance between two [descriptors](super::Descriptor). Any closure of this form is one.
///
/// ```
/// use ethogram::objective::Diversity;
///
/// let along_x = |a: &[f64], b: &[f64]| (a[0] - b[0]).abs();
/// let diversity = Diversity::new("final_position", along_x);
/// ```
pub trait Distance: Send + 'static {
    /// The distance between `a` and `b`, which are finite and equally long.
    ///
    /// It is the same both ways, and 0 from a behavior to itself. A result that is negative, NaN or
    /// infinite counts as 0.
    fn between(&self, a: &[f64], b: &[f64]) -> f64;

    /// Its name and settings. By default, `custom`.
    fn settings(&self) -> Settings {
        Settings::new("custom")
    }
}

impl<F: Fn(&[f64], &[f64]) -> f64 + Send + 'static> Distance for F {
    fn between(&self, a: &[f64], b: &[f64]) -> f64 {
        self(a, b)
    }
}

/// The length of the straight line: `√Σ (a − b)²`.
#[derive(Clone, Copy, Debug)]
pub struct Euclidean;

impl Distance for Euclidean {
    fn between(&self, a: &[f64], b: &[f64]) -> f64 {
        sum_of_terms(a, b, |a, b| (a - b) * (a - b)).sqrt()
    }

    fn settings(&self) -> Settings {
        Settings::new("euclidean")
    }
}

/// The number of values that differ. It suits flags, choices and the indices of cells.
#[derive(Clone, Copy, Debug)]
pub struct Hamming;

impl Distance for Hamming {
    fn between(&self, a: &[f64], b: &[f64]) -> f64 {
        a.iter().zip(b).filter(|(a, b)| a != b).count() as f64
    }

    fn settings(&self) -> Settings {
        Settings::new("hamming")
    }
}

/// The distance between counts of Doncieux and Mouret (2009): `Σ ((a − b) / max(a, b))²`.
///
/// Each count adds 1 at most, so a huge one earns nothing more. Two zeros add 0.
#[derive(Clone, Copy, Debug)]
pub struct RelativeCounts;

impl Distance for RelativeCounts {
    fn between(&self, a: &[f64], b: &[f64]) -> f64 {
        // Unlike `f64::max`, this is one instruction: it need not care for NaN.
        let larger = |a: f64, b: f64| if a > b { a } else { b };
        sum_of_terms(a, b, |a, b| {
            let share = (a - b) / larger(larger(a.abs(), b.abs()), f64::MIN_POSITIVE);
            share * share
        })
    }

    fn settings(&self) -> Settings {
        Settings::new("relative-counts")
    }
}

/// Keeps four running sums, which the compiler can vectorize without changing their order.
#[inline(always)]
fn sum_of_terms(a: &[f64], b: &[f64], term: impl Fn(f64, f64) -> f64) -> f64 {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<4>(), b.as_chunks::<4>());
    let mut sums = [0.0; 4];
    for (a, b) in a.iter().zip(b) {
        for place in 0..4 {
            sums[place] += term(a[place], b[place]);
        }
    }
    let sum = (sums[0] + sums[2]) + (sums[1] + sums[3]);
    a_rest.iter().zip(b_rest).fold(sum, |sum, (&a, &b)| sum + term(a, b))
}

/// The most members of a population that each is compared with, which keeps the cost linear.
pub(super) const MAX_COMPARED: usize = 512;

/// `distance`, made safe to add up and to sort.
#[inline]
pub(super) fn measured(distance: &dyn Distance, a: &[f64], b: &[f64]) -> f64 {
    const LONGEST: f64 = f64::MAX / 1e9;
    match distance.between(a, b) {
        length if length > 0.0 && length <= LONGEST => length,
        length if length > LONGEST && length.is_finite() => LONGEST,
        _ => 0.0,
    }
}

/// Calls `visit` with each behavior and its distances to the others that it is compared with: all
/// of them, or in a large population a sample that is drawn anew in each generation.
pub(super) fn compare(
    distance: &dyn Distance,
    behaviors: &[Behavior],
    seed: Seed,
    mut visit: impl FnMut(&Behavior, &mut Vec<f64>),
) {
    let mut behaviors: Vec<_> = behaviors.iter().collect();
    if behaviors.len() > MAX_COMPARED {
        // The newest id stands for the generation, so that there is no counter to save.
        let seed = seed.at(behaviors.iter().map(|behavior| behavior.id).max().unwrap_or(0));
        behaviors.sort_by_cached_key(|behavior| seed.at(behavior.id).0);
    }
    let (sample, rest) = behaviors.split_at(behaviors.len().min(MAX_COMPARED));

    // Within the sample each pair is measured once.
    let size = sample.len();
    let mut table = vec![0.0; size * size];
    let mut distances = Vec::new();
    for (row, behavior) in sample.iter().enumerate() {
        for (column, other) in sample.iter().enumerate().skip(row + 1) {
            let length = measured(distance, &behavior.values, &other.values);
            (table[row * size + column], table[column * size + row]) = (length, length);
        }
        distances.clear();
        distances.extend_from_slice(&table[row * size..][..size]);
        distances.remove(row);
        visit(behavior, &mut distances);
    }
    for behavior in rest {
        distances.clear();
        // One is left out, so that everyone is compared with equally many.
        let others = sample[1..].iter();
        distances.extend(others.map(|other| measured(distance, &behavior.values, &other.values)));
        visit(behavior, &mut distances);
    }
}
