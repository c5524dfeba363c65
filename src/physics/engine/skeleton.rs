//! A model's bodies regrouped into links: what moves as one rigid piece.

use crate::physics::joint::JointKind;
use crate::physics::model::{ALIGNED, Description};
use crate::physics::rotation::normalized;
use crate::physics::vector::Vector;
use crate::physics::{Joint, Model, Pose, Rotation};

/// Link 0 is the *base*: the root if it is free in space or in the plane, and else the world. Every
/// other link hangs from an earlier one by one hinge or slide. Welded bodies share a link, and a
/// body with several joints has links without mass before its own.
#[derive(Clone, Debug)]
pub(crate) struct Skeleton {
    pub model: Model,
    /// Whether the base moves.
    pub floating: bool,
    /// How many of the model's joints the base stands for.
    pub base_joints: usize,
    /// Where the base is when its positions are zero.
    pub base_offset: [f64; 3],
    pub(super) bones: Vec<Bone>,
    /// Each body's link, and its pose in that link's frame.
    pub(super) bodies: Vec<(usize, Pose)>,
}

/// A link in the pose in which the model is described.
#[derive(Clone, Debug)]
pub(super) struct Bone {
    pub parent: usize,
    /// The link's frame in the world. Its origin is the joint's anchor.
    pub pose: Pose,
    /// The joint's direction in the link's frame.
    pub axis: [f64; 3],
    /// The body whose joint this is.
    pub body: usize,
}

impl Skeleton {
    pub(crate) fn new(model: &Model) -> Self {
        let (description, planar) = (&*model.0, model.is_planar());
        let poses = description.described_poses();
        let root = &description.bodies[0].joints;
        let (base_joints, base, base_offset) = if description.has_free_root() {
            (1, poses[0], [0.0; 3])
        } else if planar && has_planar_root(description, poses[0].orientation) {
            let [x, y, z] = poses[0].apply(root[2].anchor);
            (3, Pose::at([x, y, z]), [x - root[0].reference, y, z - root[1].reference])
        } else {
            let first = description.bodies.iter().position(|body| !body.joints.is_empty());
            let origin = poses[first.unwrap_or(0)].position;
            (0, Pose::at(origin), origin)
        };

        let mut bones = vec![Bone { parent: 0, pose: base, axis: [0.0; 3], body: 0 }];
        let mut bodies: Vec<(usize, Pose)> = Vec::new();
        for (index, (body, pose)) in description.bodies.iter().zip(poses).enumerate() {
            let mut link = description.parents[index].map_or(0, |parent| bodies[parent].0);
            for joint in &body.joints[if index == 0 { base_joints } else { 0 }..] {
                let axis = pose.orientation.apply(normalized(joint.axis));
                let anchor = if joint.kind == JointKind::Hinge { joint.anchor } else { [0.0; 3] };
                let center = body.inertia.map_or(anchor, |inertia| inertia.center);
                let reach = pose.orientation.turn(Vector::from(center) - anchor.into()).lane(0);
                let orientation = if planar { Rotation::IDENTITY } else { frame(axis, reach) };
                bones.push(Bone {
                    parent: link,
                    pose: Pose { position: pose.apply(anchor), orientation },
                    axis: orientation.inverse().apply(axis),
                    body: index,
                });
                link = bones.len() - 1;
            }
            bodies.push((link, bones[link].pose.inverse() * pose));
        }
        let floating = base_joints > 0;
        Self { model: model.clone(), floating, base_joints, base_offset, bones, bodies }
    }

    /// The joints of links 1 and up.
    pub(super) fn joints(&self) -> impl Iterator<Item = &Joint> {
        self.model.0.joints().skip(self.base_joints)
    }

    /// The limits of those joints, and whether each is a hinge.
    pub(crate) fn joint_ranges(&self) -> impl Iterator<Item = (Option<[f64; 2]>, bool)> {
        self.joints().map(|joint| (joint.range, joint.kind == JointKind::Hinge))
    }

    /// The links from `link` up to the base, which is left out.
    pub(super) fn chain(&self, link: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(link), |&link| Some(self.bones[link].parent))
            .take_while(|&link| link > 0)
    }

    /// How many joints lie between `link` and the base.
    pub(super) fn depth(&self, link: usize) -> usize {
        self.chain(link).count()
    }

    /// How many links hang from `link`, directly or not. They are the next ones.
    pub(super) fn descendants(&self, link: usize) -> usize {
        self.bones[link + 1..].iter().take_while(|bone| bone.parent >= link).count()
    }

    /// Whether `link` is on one of the slides that a robot on a fixed base starts with.
    pub(super) fn carries_all(&self, link: usize) -> bool {
        let only_child = self.bones[1..].iter().filter(|bone| bone.parent == 0).count() == 1;
        let slides = self.joints().take(link).all(|joint| joint.kind == JointKind::Slide);
        !self.floating && only_child && slides && self.bones[link].body == self.bones[1].body
    }
}

/// The frame with z along `axis`, and x as near to `reach` as that allows.
fn frame(axis: [f64; 3], reach: [f64; 3]) -> Rotation {
    let any = Rotation::from_z_axis(axis);
    let [x, y, _] = any.inverse().apply(reach);
    any * Rotation::about([0.0, 0.0, 1.0], libm::atan2(y, x))
}

/// Whether the root's joints are those of [`Body::planar`](crate::physics::Body::planar), with
/// nothing acting on them.
fn has_planar_root(description: &Description, orientation: Rotation) -> bool {
    let is_plain = |joint: &Joint, kind: JointKind, axis: [f64; 3]| {
        let astray = orientation.turn(normalized(joint.axis).into()) - Vector::from(axis);
        let driven = description.settings.motors.iter().any(|motor| motor.joint == joint.name);
        (joint.kind == kind && astray.length().0 < ALIGNED && joint.range.is_none() && !driven)
            && [joint.stiffness, joint.damping, joint.armature, joint.axis_scale]
                == [0.0, 0.0, 0.0, 1.0]
    };
    matches!(&description.bodies[0].joints[..], [x, z, pitch]
        if is_plain(x, JointKind::Slide, [1.0, 0.0, 0.0])
            && is_plain(z, JointKind::Slide, [0.0, 0.0, 1.0])
            && is_plain(pitch, JointKind::Hinge, [0.0, 1.0, 0.0])
            && pitch.reference == 0.0)
}
