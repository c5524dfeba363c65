//! The rigid bodies that a robot is described in.

use super::{Geom, Inertia, Joint, Rotation};
use crate::{Error, Result};

/// A rigid body, with all the bodies that hang from it.
///
/// A body without joints is welded to its parent, or for the root to the world. Several joints act
/// in the order in which they are added, each moving the axes and anchors of the later ones.
///
/// ```
/// use ethogram::physics::{Body, Geom, Joint};
///
/// let shin = Body::new("shin")
///     .position([0.0, 0.0, -0.4])
///     .joint(Joint::hinge("knee", [0.0, 1.0, 0.0]))
///     .geom(Geom::capsule([0.0; 3], [0.0, 0.0, -0.4], 0.04));
/// let thigh = Body::new("thigh")
///     .position([0.0, 0.0, 1.0])
///     .joint(Joint::free("root"))
///     .geom(Geom::capsule([0.0; 3], [0.0, 0.0, -0.4], 0.05))
///     .child(shin);
/// ```
#[derive(Clone, Debug, serde::Serialize)]
pub struct Body {
    pub(super) name: String,
    pub(super) position: [f64; 3],
    pub(super) orientation: Rotation,
    pub(super) joints: Vec<Joint>,
    pub(super) geoms: Vec<Geom>,
    pub(super) inertia: Option<Inertia>,
    pub(super) children: Vec<Body>,
    #[serde(skip)]
    pub(super) place: Place,
}

impl Body {
    /// A body with nothing on it. A name that is not empty must be unique.
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            position: [0.0; 3],
            orientation: Rotation::IDENTITY,
            joints: Vec::new(),
            geoms: Vec::new(),
            inertia: None,
            children: Vec::new(),
            place: Place::default(),
        }
    }

    /// Places the body's origin in its parent's frame, or the root's in the world. Default: 0.
    #[must_use]
    pub fn position(mut self, position: [f64; 3]) -> Self {
        self.position = position;
        self
    }

    /// Turns the body relative to its parent. Default: not at all.
    #[must_use]
    pub fn orientation(mut self, orientation: Rotation) -> Self {
        self.orientation = orientation;
        self
    }

    /// Adds a joint between the parent and this body.
    #[must_use]
    pub fn joint(mut self, joint: Joint) -> Self {
        self.joints.push(joint);
        self
    }

    /// Adds the joints of a root that stays in the x-z plane: `root_x`, `root_z` and `root_pitch`.
    ///
    /// If all other joints keep to that plane too, the robot is simulated in two dimensions, which
    /// is several times faster.
    #[must_use]
    pub fn planar(self) -> Self {
        self.joint(Joint::slide("root_x", [1.0, 0.0, 0.0]))
            .joint(Joint::slide("root_z", [0.0, 0.0, 1.0]))
            .joint(Joint::hinge("root_pitch", [0.0, 1.0, 0.0]))
    }

    /// Adds a shape.
    #[must_use]
    pub fn geom(mut self, geom: Geom) -> Self {
        self.geoms.push(geom);
        self
    }

    /// Sets the mass and inertia. Default: those of the geoms together.
    #[must_use]
    pub fn inertia(mut self, inertia: Inertia) -> Self {
        self.inertia = Some(inertia);
        self
    }

    /// Hangs a body from this one.
    #[must_use]
    pub fn child(mut self, child: Body) -> Self {
        self.children.push(child);
        self
    }

    /// Checks all but the children.
    pub(super) fn check(&self) -> Result<()> {
        let own = check_finite("position", &self.position)
            .and_then(|()| check_rotation(self.orientation))
            .and_then(|()| self.inertia.as_ref().map_or(Ok(()), Inertia::check));
        own.map_err(self.place.blame("body", &self.name))?;
        for joint in &self.joints {
            joint.check().map_err(joint.place.blame("joint", &joint.name))?;
        }
        let blame = |geom: &Geom, error| geom.place.blame("a geom of body", &self.name)(error);
        self.geoms.iter().try_for_each(|geom| geom.check().map_err(|error| blame(geom, error)))
    }
}

/// Where in a file a part was described, if it came from one.
#[derive(Clone, Debug, Default)]
pub(super) struct Place(pub Option<String>);

impl Place {
    /// For `map_err`: says which part an error is about.
    pub(super) fn blame(&self, kind: &str, name: &str) -> impl Fn(Error) -> Error {
        move |error| match &self.0 {
            Some(place) => Error::format(place, error),
            None => Error::usage(format!("{kind} `{name}`: {error}")),
        }
    }
}

/// Beyond this magnitude a model's numbers would overflow in single precision.
const MAX_MAGNITUDE: f64 = 1e9;

pub(super) fn check_finite(name: &str, values: &[f64]) -> Result<()> {
    match values.iter().find(|value| value.is_nan() || value.abs() > MAX_MAGNITUDE) {
        Some(value) => Err(Error::setting(name, format!("within ±{MAX_MAGNITUDE:e}"), value)),
        None => Ok(()),
    }
}

pub(super) fn check_rotation(rotation: Rotation) -> Result<()> {
    check_finite("orientation", &rotation.quaternion())
        .map_err(|_| Error::setting("orientation", "a rotation", "a zero or non-finite one"))
}
