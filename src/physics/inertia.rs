//! How a body's mass is distributed.

use super::body::check_finite;
use super::vector::{UNIT_AXES, Vector};
use super::{Pose, Rotation};
use crate::error::check_not_negative;
use crate::{Error, Result};

/// A mass, its center, and its rotational inertia about that center, in a body's frame.
///
/// ```
/// use ethogram::physics::{Body, Inertia};
///
/// let rod = Inertia::diagonal(2.0, [0.17, 0.17, 0.01]).center([0.0, 0.0, -0.5]);
/// let arm = Body::new("arm").inertia(rod);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize)]
pub struct Inertia {
    pub(super) mass: f64,
    pub(super) center: [f64; 3],
    pub(super) tensor: [[f64; 3]; 3],
}

impl Inertia {
    /// `mass` in kg, with the moments about the x, y and z axes in kg·m².
    pub fn diagonal(mass: f64, [xx, yy, zz]: [f64; 3]) -> Self {
        Self::full(mass, [xx, yy, zz, 0.0, 0.0, 0.0])
    }

    /// `mass` in kg, with the tensor's entries xx, yy, zz, xy, xz and yz in kg·m².
    pub fn full(mass: f64, [xx, yy, zz, xy, xz, yz]: [f64; 6]) -> Self {
        Self { mass, center: [0.0; 3], tensor: [[xx, xy, xz], [xy, yy, yz], [xz, yz, zz]] }
    }

    /// A solid box that reaches `half_sizes` from its middle along each axis.
    pub fn cuboid(mass: f64, half_sizes: [f64; 3]) -> Self {
        let [x, y, z] = half_sizes.map(|half| mass * half * half / 3.0);
        Self::diagonal(mass, [y + z, x + z, x + y])
    }

    /// The mass in kg.
    pub fn mass(&self) -> f64 {
        self.mass
    }

    /// Places the center of mass. Default: the body's origin.
    #[must_use]
    pub fn center(self, center: [f64; 3]) -> Self {
        Self { center, ..self }
    }

    /// Turns the distribution about its center.
    #[must_use]
    pub fn turned(self, rotation: Rotation) -> Self {
        let half = self.tensor.map(|row| rotation.apply(row));
        Self { tensor: [0, 1, 2].map(|i| rotation.apply(half.map(|row| row[i]))), ..self }
    }

    /// The same distribution, seen from the frame in which its own has `pose`.
    pub(super) fn moved(self, pose: Pose) -> Self {
        self.turned(pose.orientation).center(pose.apply(self.center))
    }

    pub(super) fn scaled(self, factor: f64) -> Self {
        let tensor = self.tensor.map(|row| row.map(|entry| entry * factor));
        Self { mass: self.mass * factor, tensor, ..self }
    }

    /// Both as one rigid body, by the parallel axis theorem.
    pub(super) fn joined(self, other: Self) -> Self {
        if self.mass == 0.0 || other.mass == 0.0 {
            return if self.mass == 0.0 { other } else { self };
        }
        let mass = self.mass + other.mass;
        let apart = Vector::from(other.center) - self.center.into();
        let (square, apart) = (apart.dot(apart).0, apart.lane(0));
        let reduced_mass = self.mass * other.mass / mass;
        let entry = |i: usize, j: usize| {
            let offset = if i == j { square } else { 0.0 } - apart[i] * apart[j];
            self.tensor[i][j] + other.tensor[i][j] + reduced_mass * offset
        };
        Self {
            mass,
            center: [0, 1, 2].map(|i| self.center[i] + apart[i] * other.mass / mass),
            tensor: [0, 1, 2].map(|i| [0, 1, 2].map(|j| entry(i, j))),
        }
    }

    /// The principal moments in increasing order, each with its axis, by Jacobi's rotations.
    pub(super) fn principal_axes(self) -> [(f64, [f64; 3]); 3] {
        let mut frame = Rotation::IDENTITY;
        // The error is squared in each round of three.
        for (i, j, k) in [(0, 1, 2), (1, 2, 0), (2, 0, 1)].repeat(8) {
            let tensor = self.turned(frame.inverse()).tensor;
            if tensor[i][j].abs() > 1e-15 * (tensor[i][i] + tensor[j][j]) {
                let angle = libm::atan(2.0 * tensor[i][j] / (tensor[i][i] - tensor[j][j])) / 2.0;
                frame = frame * Rotation::about(UNIT_AXES[k], angle);
            }
        }
        let tensor = self.turned(frame.inverse()).tensor;
        let mut moments = [0, 1, 2].map(|i| (tensor[i][i], frame.apply(UNIT_AXES[i])));
        moments.sort_by(|a, b| a.0.total_cmp(&b.0));
        moments
    }

    pub(super) fn check(&self) -> Result<()> {
        check_not_negative("mass", self.mass)?;
        check_finite("center of mass", &self.center)?;
        check_finite("inertia", self.tensor.as_flattened())?;
        // The moments of real matter obey the triangle inequality, which is to say that its
        // second moments, trace / 2 − tensor, have no negative eigenvalue.
        let [[xx, xy, xz], [_, yy, yz], [_, _, zz]] = self.tensor;
        let trace = xx + yy + zz;
        let [a, b, c] = [xx, yy, zz].map(|moment| trace * (0.5 + 1e-6) - moment);
        let minors = [a * b - xy * xy, a * c - xz * xz, b * c - yz * yz];
        let determinant = a * minors[2] - b * xz * xz - c * xy * xy - 2.0 * xy * xz * yz;
        let possible = [a, b, c, determinant].iter().chain(&minors).all(|&minor| minor >= 0.0);
        if possible && (self.mass > 0.0 || trace == 0.0) {
            return Ok(());
        }
        let expected = "that of a real body: with mass, and no moment above the sum of the others";
        let got = format!("{:?} with mass {}", [xx, yy, zz, xy, xz, yz], self.mass);
        Err(Error::setting("inertia", expected, got))
    }
}
