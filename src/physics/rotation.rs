//! Orientations, as a model is described with them.

use std::ops::Mul;

use super::vector::Vector;
use crate::lanes::Double;

/// A rotation in space. `a * b` turns by `b` first, then by `a`.
///
/// One made from a zero axis or quaternion is not finite, and a model refuses it.
///
/// ```
/// use ethogram::physics::Rotation;
///
/// let quarter_turn = Rotation::about([0.0, 0.0, 1.0], 90_f64.to_radians());
/// assert!((quarter_turn.apply([1.0, 0.0, 0.0])[1] - 1.0).abs() < 1e-15);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct Rotation([f64; 4]);

impl Rotation {
    /// No rotation.
    pub const IDENTITY: Self = Self([1.0, 0.0, 0.0, 0.0]);

    /// From a quaternion (w, x, y, z) of any length.
    pub fn from_quaternion(quaternion: [f64; 4]) -> Self {
        Self(normalized(quaternion))
    }

    /// By `angle` about `axis`, which may have any length, by the right-hand rule.
    pub fn about(axis: [f64; 3], angle: f64) -> Self {
        let (sin, cos) = libm::sincos(angle / 2.0);
        let [x, y, z] = normalized(axis);
        Self([cos, sin * x, sin * y, sin * z])
    }

    /// The shortest rotation that takes +z to `direction`. For −z it is a half turn about x.
    pub fn from_z_axis(direction: [f64; 3]) -> Self {
        let [x, y, z] = normalized(direction);
        let across = libm::hypot(x, y);
        let axis = if across == 0.0 { [1.0, 0.0, 0.0] } else { [-y, x, 0.0] };
        Self::about(axis, libm::atan2(across, z))
    }

    /// The unit quaternion (w, x, y, z).
    pub fn quaternion(self) -> [f64; 4] {
        self.0
    }

    /// The rotation that undoes this one.
    #[must_use]
    pub fn inverse(self) -> Self {
        let [w, x, y, z] = self.0;
        Self([w, -x, -y, -z])
    }

    /// `vector`, turned.
    pub fn apply(self, vector: [f64; 3]) -> [f64; 3] {
        self.turn(vector.into()).lane(0)
    }

    pub(super) fn turn(self, vector: Vector<Double>) -> Vector<Double> {
        let [w, x, y, z] = self.0;
        let axis = Vector::from([x, y, z]);
        let twice = axis.cross(vector) * Double(2.0);
        vector.plus_scaled(twice, Double(w)) + axis.cross(twice)
    }
}

impl Default for Rotation {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl Mul for Rotation {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        let ([a, b, c, d], [w, x, y, z]) = (self.0, other.0);
        Self([
            a * w - b * x - c * y - d * z,
            a * x + b * w + c * z - d * y,
            a * y - b * z + c * w + d * x,
            a * z + b * y - c * x + d * w,
        ])
    }
}

/// `values` scaled to length 1. Zeros give NaNs.
pub(super) fn normalized<const N: usize>(values: [f64; N]) -> [f64; N] {
    let length = values.iter().fold(0.0, |length, &value| libm::hypot(length, value));
    values.map(|value| value / length)
}
