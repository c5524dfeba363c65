//! Joints, and the motors that drive them.

use super::body::{Place, check_finite};
use super::rotation::normalized;
use crate::error::{check_not_negative, check_positive};
use crate::{Error, Result};

/// A way in which a [`Body`](super::Body) can move relative to its parent.
///
/// A hinge's position is in radians and its effort in N·m; a slide's are in meters and newtons.
///
/// ```
/// use ethogram::physics::Joint;
///
/// let knee = Joint::hinge("knee", [0.0, 1.0, 0.0]).range(0.0, 2.5).damping(0.5);
/// ```
#[derive(Clone, Debug, serde::Serialize)]
pub struct Joint {
    pub(super) name: String,
    pub(super) kind: JointKind,
    pub(super) axis: [f64; 3],
    pub(super) anchor: [f64; 3],
    pub(super) range: Option<[f64; 2]>,
    pub(super) reference: f64,
    pub(super) start: Option<f64>,
    pub(super) stiffness: f64,
    pub(super) spring_reference: f64,
    pub(super) damping: f64,
    pub(super) armature: f64,
    pub(super) axis_scale: f64,
    #[serde(skip)]
    pub(super) place: Place,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub(super) enum JointKind {
    Free,
    Hinge,
    Slide,
}

impl Joint {
    /// Lets the root move and turn freely. It must be the root's only joint.
    ///
    /// Of the settings it takes [`damping`](Self::damping) and [`armature`](Self::armature), which
    /// apply to each of its six velocities.
    pub fn free(name: impl Into<String>) -> Self {
        Self::new(name.into(), JointKind::Free, [0.0, 0.0, 1.0])
    }

    /// Turns about `axis`, a direction of any length in the body's frame.
    pub fn hinge(name: impl Into<String>, axis: [f64; 3]) -> Self {
        Self::new(name.into(), JointKind::Hinge, axis)
    }

    /// Moves along `axis`, a direction of any length in the body's frame.
    pub fn slide(name: impl Into<String>, axis: [f64; 3]) -> Self {
        Self::new(name.into(), JointKind::Slide, axis)
    }

    fn new(name: String, kind: JointKind, axis: [f64; 3]) -> Self {
        Self {
            name,
            kind,
            axis,
            anchor: [0.0; 3],
            range: None,
            reference: 0.0,
            start: None,
            stiffness: 0.0,
            spring_reference: 0.0,
            damping: 0.0,
            armature: 0.0,
            axis_scale: 1.0,
            place: Place::default(),
        }
    }

    /// Sets a point of a hinge's axis, in the body's frame. Default: the body's origin.
    #[must_use]
    pub fn anchor(self, anchor: [f64; 3]) -> Self {
        Self { anchor, ..self }
    }

    /// Limits the position. Default: no limits.
    #[must_use]
    pub fn range(self, low: f64, high: f64) -> Self {
        Self { range: Some([low, high]), ..self }
    }

    /// Sets the position that the joint has in the pose in which the model is described. Default: 0.
    #[must_use]
    pub fn reference(self, reference: f64) -> Self {
        Self { reference, ..self }
    }

    /// Sets the position that a simulation starts from. Default: the [reference](Self::reference).
    #[must_use]
    pub fn start(self, position: f64) -> Self {
        Self { start: Some(position), ..self }
    }

    /// Adds a spring, with this effort per unit of position. Default: 0.
    #[must_use]
    pub fn stiffness(self, stiffness: f64) -> Self {
        Self { stiffness, ..self }
    }

    /// Sets the position at which the spring is slack. Default: 0.
    #[must_use]
    pub fn spring_reference(self, spring_reference: f64) -> Self {
        Self { spring_reference, ..self }
    }

    /// Adds a damper, with this effort per unit of velocity. Default: 0.
    #[must_use]
    pub fn damping(self, damping: f64) -> Self {
        Self { damping, ..self }
    }

    /// Adds the inertia of a geared rotor, which only this joint feels. Default: 0.
    #[must_use]
    pub fn armature(self, armature: f64) -> Self {
        Self { armature, ..self }
    }

    /// Makes velocities and forces use an axis of this length, while poses use the unit axis.
    ///
    /// That is not physical. It is what Bullet does with an axis that is not normalized. Default: 1.
    #[must_use]
    pub fn axis_scale(self, axis_scale: f64) -> Self {
        Self { axis_scale, ..self }
    }

    pub(super) fn check(&self) -> Result<()> {
        if !normalized(self.axis).iter().all(|part| part.is_finite()) {
            return Err(Error::setting("axis", "finite and not zero", format!("{:?}", self.axis)));
        }
        check_finite("anchor", &self.anchor)?;
        check_interval("range", self.range)?;
        check_finite("reference", &[self.reference])?;
        check_finite("start", self.start.as_slice())?;
        check_finite("spring_reference", &[self.spring_reference])?;
        check_not_negative("stiffness", self.stiffness)?;
        check_not_negative("damping", self.damping)?;
        check_not_negative("armature", self.armature)?;
        check_positive("axis_scale", self.axis_scale)?;
        let has_position = self.range.is_some() || self.start.is_some() || self.stiffness > 0.0;
        if self.kind == JointKind::Free && has_position {
            return Err(Error::usage("a free joint takes no range, start or stiffness"));
        }
        Ok(())
    }
}

/// Drives a hinge or a slide with an effort of its gear times its control.
///
/// ```
/// use ethogram::physics::Motor;
///
/// let motor = Motor::new("knee").gear(100.0).control_range(-1.0, 1.0);
/// ```
#[derive(Clone, Debug, serde::Serialize)]
pub struct Motor {
    pub(super) joint: String,
    pub(super) gear: f64,
    pub(super) control_range: Option<[f64; 2]>,
    #[serde(skip)]
    pub(super) place: Place,
}

impl Motor {
    /// A motor on the joint of this name.
    pub fn new(joint: impl Into<String>) -> Self {
        Self { joint: joint.into(), gear: 1.0, control_range: None, place: Place::default() }
    }

    /// Sets the effort per unit of control. Default: 1.
    #[must_use]
    pub fn gear(self, gear: f64) -> Self {
        Self { gear, ..self }
    }

    /// Clamps the control. Default: it is not clamped.
    #[must_use]
    pub fn control_range(self, low: f64, high: f64) -> Self {
        Self { control_range: Some([low, high]), ..self }
    }

    pub(super) fn check(&self) -> Result<()> {
        check_finite("gear", &[self.gear])?;
        check_interval("control_range", self.control_range)
    }
}

fn check_interval(name: &str, interval: Option<[f64; 2]>) -> Result<()> {
    match interval {
        Some([low, high]) if !(low < high && (high - low).is_finite()) => {
            Err(Error::setting(name, "finite, from low to high", format!("{low} to {high}")))
        }
        _ => Ok(()),
    }
}
