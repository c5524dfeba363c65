//! Where each body of a model is, given its positions.

use std::ops::Mul;

use super::Rotation;
use super::joint::JointKind;
use super::model::Description;
use super::rotation::normalized;
use super::vector::Vector;

/// Where one frame lies in another. `world_from_parent * parent_from_child` is `world_from_child`.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize)]
pub struct Pose {
    /// The inner frame's origin.
    pub position: [f64; 3],
    /// Turns the outer frame's axes into the inner one's.
    pub orientation: Rotation,
}

impl Pose {
    /// A point of the inner frame, in the outer one.
    pub fn apply(self, point: [f64; 3]) -> [f64; 3] {
        (self.orientation.turn(point.into()) + Vector::from(self.position)).lane(0)
    }

    /// Where the outer frame lies in the inner one.
    #[must_use]
    pub fn inverse(self) -> Self {
        let orientation = self.orientation.inverse();
        Self { position: (-orientation.turn(self.position.into())).lane(0), orientation }
    }

    pub(super) fn at(position: [f64; 3]) -> Self {
        Self { position, orientation: Rotation::IDENTITY }
    }
}

impl Mul for Pose {
    type Output = Self;

    fn mul(self, inner: Self) -> Self {
        let orientation = self.orientation * inner.orientation;
        Self { position: self.apply(inner.position), orientation }
    }
}

impl Description {
    /// Each body's pose in the world with every joint at its reference.
    pub(super) fn described_poses(&self) -> Vec<Pose> {
        self.poses(&self.positions(|joint| joint.reference))
    }

    /// Each body's pose in the world.
    pub(super) fn poses(&self, positions: &[f64]) -> Vec<Pose> {
        let mut positions = positions.iter().copied();
        let mut next = || positions.next().expect("every joint has its positions");
        let mut poses: Vec<Pose> = Vec::with_capacity(self.bodies.len());
        for (body, parent) in self.bodies.iter().zip(&self.parents) {
            let local = Pose { position: body.position, orientation: body.orientation };
            let mut pose = parent.map_or(local, |parent| poses[parent] * local);
            for joint in &body.joints {
                pose = match joint.kind {
                    JointKind::Free => Pose {
                        position: [(); 3].map(|()| next()),
                        orientation: Rotation::from_quaternion([(); 4].map(|()| next())),
                    },
                    JointKind::Hinge => {
                        let orientation = Rotation::about(joint.axis, next() - joint.reference);
                        let turned = Pose { position: joint.anchor, orientation };
                        pose * turned * Pose::at(joint.anchor).inverse()
                    }
                    JointKind::Slide => {
                        let distance = next() - joint.reference;
                        pose * Pose::at(normalized(joint.axis).map(|part| part * distance))
                    }
                };
            }
            poses.push(pose);
        }
        poses
    }
}
