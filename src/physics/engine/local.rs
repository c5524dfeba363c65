//! Vectors that are fixed in a link.

use crate::physics::vector::Vector;

/// A vector in a link's frame that knows its zeros. Frames follow the joints and the limbs, so most
/// such vectors lie along one axis, and cost a third as much to turn.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Local<T> {
    pub vector: Vector<T>,
    /// The largest component, and those of the others that are not 0.
    pub largest: (Axis, T),
    pub others: [Option<(Axis, T)>; 2],
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Axis {
    X,
    Y,
    Z,
}

impl<T> Local<T> {
    pub(crate) fn rounded(values: [f64; 3], round: fn(f64) -> T) -> Self {
        let mut parts = [Axis::X, Axis::Y, Axis::Z].map(|axis| (axis, values[axis as usize]));
        parts.sort_by(|a, b| b.1.abs().total_cmp(&a.1.abs()));
        let [largest, others @ ..] = parts;
        // Less than this is what changes of frame leave of a 0.
        let counts = |value: f64| value.abs() > 1e-14 * largest.1.abs();
        Self {
            vector: Vector::rounded(values, round),
            largest: (largest.0, round(largest.1)),
            others: others.map(|(axis, value)| counts(value).then(|| (axis, round(value)))),
        }
    }
}
