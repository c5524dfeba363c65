//! The shapes that give a body its mass, its contacts and its looks.

use std::f64::consts::PI;

use super::body::{Place, check_finite, check_rotation};
use super::vector::Vector;
use super::{Inertia, Pose, Rotation};
use crate::Result;
use crate::error::{check_not_negative, check_positive};

/// A solid shape that is fixed to a [`Body`](super::Body). Geoms touch the ground, not each other.
///
/// ```
/// use ethogram::physics::Geom;
///
/// let foot = Geom::capsule([-0.1, 0.0, 0.0], [0.2, 0.0, 0.0], 0.05).friction(1.5);
/// let head = Geom::sphere(0.1).position([0.0, 0.0, 0.4]).mass(2.0).collides(false);
/// ```
#[derive(Clone, Debug, serde::Serialize)]
pub struct Geom {
    pub(super) form: Form,
    pub(super) pose: Pose,
    density: f64,
    mass: Option<f64>,
    pub(super) friction: f64,
    pub(super) collides: bool,
    pub(super) latch: Option<f64>,
    #[serde(skip)]
    pub(super) place: Place,
}

#[derive(Clone, Copy, Debug, serde::Serialize)]
pub(super) enum Form {
    /// With equal ends, a sphere.
    Capsule {
        ends: [[f64; 3]; 2],
        radius: f64,
    },
    Cuboid {
        half_sizes: [f64; 3],
    },
}

impl Geom {
    /// A ball around the geom's origin.
    pub fn sphere(radius: f64) -> Self {
        Self::capsule([0.0; 3], [0.0; 3], radius)
    }

    /// All points within `radius` of the segment between `from` and `to`.
    pub fn capsule(from: [f64; 3], to: [f64; 3], radius: f64) -> Self {
        Self::new(Form::Capsule { ends: [from, to], radius })
    }

    /// A box that reaches `half_sizes` from the geom's origin. Its corners touch the ground.
    pub fn cuboid(half_sizes: [f64; 3]) -> Self {
        Self::new(Form::Cuboid { half_sizes })
    }

    fn new(form: Form) -> Self {
        Self {
            form,
            pose: Pose::default(),
            density: 1000.0,
            mass: None,
            friction: 1.0,
            collides: true,
            latch: None,
            place: Place::default(),
        }
    }

    /// Places the geom's origin in the body's frame. Default: the body's origin.
    #[must_use]
    pub fn position(self, position: [f64; 3]) -> Self {
        Self { pose: Pose { position, ..self.pose }, ..self }
    }

    /// Turns the geom about its origin. Default: not at all.
    #[must_use]
    pub fn orientation(self, orientation: Rotation) -> Self {
        Self { pose: Pose { orientation, ..self.pose }, ..self }
    }

    /// Sets the density in kg/m³. Default: 1000.
    #[must_use]
    pub fn density(self, density: f64) -> Self {
        Self { density, ..self }
    }

    /// Sets the mass in kg, whatever the density.
    #[must_use]
    pub fn mass(self, mass: f64) -> Self {
        Self { mass: Some(mass), ..self }
    }

    /// Sets the coefficient of friction between this geom and the ground. Default: 1.
    #[must_use]
    pub fn friction(self, friction: f64) -> Self {
        Self { friction, ..self }
    }

    /// Sets whether the ground stops this geom. Default: it does.
    #[must_use]
    pub fn collides(self, collides: bool) -> Self {
        Self { collides, ..self }
    }

    /// Makes a capsule touch the ground as it does in Bullet, where contacts are found one a step.
    ///
    /// Only the lower end gains a contact, once it is within `threshold` meters of the ground. The
    /// other end keeps its own until it rises or slides by as much. By default every end and corner
    /// is stopped as soon as it could reach the ground.
    #[must_use]
    pub fn latched(self, threshold: f64) -> Self {
        Self { latch: Some(threshold), ..self }
    }

    /// The mass and inertia of the solid, in the body's frame.
    pub fn inertia(&self) -> Inertia {
        let mass = |volume: f64| self.mass.unwrap_or(self.density * volume);
        let own = match self.form {
            Form::Cuboid { half_sizes: [x, y, z] } => {
                Inertia::cuboid(mass(8.0 * x * y * z), [x, y, z])
            }
            Form::Capsule { ends: [from, to], radius } => {
                let along = Vector::from(to) - from.into();
                let (length, square) = (along.length().0, radius * radius);
                let mass = mass(PI * square * (length + radius * 4.0 / 3.0));
                let tube = mass * length / (length + radius * 4.0 / 3.0);
                let caps = mass - tube;
                let axial = square * (tube / 2.0 + caps * 0.4);
                let across = tube * (square / 4.0 + length * length / 12.0)
                    + caps * (0.4 * square + length * (length / 4.0 + radius * 3.0 / 8.0));
                let direction = if length > 0.0 { along.lane(0) } else { [0.0, 0.0, 1.0] };
                Inertia::diagonal(mass, [across, across, axial])
                    .turned(Rotation::from_z_axis(direction))
                    .center([0, 1, 2].map(|axis| (from[axis] + to[axis]) / 2.0))
            }
        };
        own.moved(self.pose)
    }

    /// The centers, in the body's frame, and the radius of the spheres whose hull is the geom.
    pub(super) fn spheres(&self) -> (Vec<[f64; 3]>, f64) {
        let (centers, radius) = match self.form {
            Form::Capsule { ends: [from, to], radius } if from == to => (vec![from], radius),
            Form::Capsule { ends, radius } => (ends.to_vec(), radius),
            Form::Cuboid { half_sizes } => {
                let sign = |corner: usize, axis: usize| [-1.0, 1.0][corner >> axis & 1];
                let corner = |corner| [0, 1, 2].map(|axis| sign(corner, axis) * half_sizes[axis]);
                // Opposite corners follow each other, which lets the solver level a box sooner.
                ([0, 3, 1, 2, 7, 4, 6, 5].map(corner).to_vec(), 0.0)
            }
        };
        (centers.into_iter().map(|center| self.pose.apply(center)).collect(), radius)
    }

    pub(super) fn check(&self) -> Result<()> {
        match self.form {
            Form::Capsule { ends, radius } => {
                check_finite("ends", ends.as_flattened())?;
                check_positive("radius", radius)?;
            }
            Form::Cuboid { half_sizes } => {
                half_sizes.iter().try_for_each(|&half| check_positive("half_sizes", half))?;
                if let Some(threshold) = self.latch {
                    return Err(crate::Error::setting("latched", "unset for a box", threshold));
                }
            }
        }
        check_finite("position", &self.pose.position)?;
        check_rotation(self.pose.orientation)?;
        check_not_negative("density", self.density)?;
        self.mass.map_or(Ok(()), |mass| check_not_negative("mass", mass))?;
        self.latch.map_or(Ok(()), |threshold| check_positive("latched", threshold))?;
        check_not_negative("friction", self.friction)
    }
}
