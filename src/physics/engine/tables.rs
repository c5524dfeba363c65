//! The constants of a model, in the order and the precision in which a step reads them.

use super::skeleton::Skeleton;
use super::space::Tensor;
use crate::physics::joint::JointKind;
use crate::physics::vector::Vector;
use crate::physics::{Inertia, Joint, Rotation};

/// Contacts and limits get a row if this speed, in m/s or rad/s, on top of twice their own would
/// close their gap within a step.
pub(super) const APPROACH_SPEED: f64 = 1.0;

#[derive(Clone, Debug)]
pub(crate) struct Tables<T> {
    pub links: Vec<LinkTable<T>>,
    /// Drag is not linear, so under it each body of a link keeps its own center. These are the
    /// centers after each link's first.
    pub further_masses: Vec<(usize, PointMass<T>)>,
    /// In the order of the solver's second sweep.
    pub limits: Vec<LimitTable<T>>,
    pub slots: Vec<SlotTable<T>>,
    pub motors: Vec<MotorTable<T>>,
    pub gravity: Vector<T>,
    pub time_step: T,
    pub steps_per_second: T,
    pub drag: T,
    pub sweeps: usize,
    pub max_speed: T,
    /// The speeds of correction per unit of depth.
    pub contact_rate: T,
    pub limit_rate: T,
    pub contact_slop: T,
    pub max_correction_speed: T,
    pub limit_ratchet: Option<T>,
    /// A contact that moves less per unit of impulse is singular, as under a fixed arm's axis.
    pub least_mobility: T,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LinkKind {
    Hinge,
    Slide,
    /// A slide that moves the whole robot, and the frame of the calculation with it.
    Carrier,
}

/// A link and the joint that it hangs by. The base uses the inertia, damping and armature.
#[derive(Clone, Debug)]
pub(crate) struct LinkTable<T> {
    pub parent: usize,
    pub kind: LinkKind,
    pub has_children: bool,
    pub is_last_child: bool,
    /// The link's origin and axes in its parent's frame, with the joint at its reference.
    pub origin: Vector<T>,
    pub frame: [Vector<T>; 3],
    /// The joint's direction in the link's frame.
    pub axis: Vector<T>,
    pub axis_scale: T,
    pub reference: T,
    pub stiffness: T,
    pub spring_reference: T,
    /// With `h` times the stiffness, where `h` is the step over which springs and dampers are implicit.
    pub damping: T,
    /// With `h` times that damping.
    pub armature: T,
    /// Less inertia than this at the joint is rounding error, as where two axes line up.
    pub least_inertia: T,
    pub mass: T,
    pub first_mass: PointMass<T>,
    /// The sum of the rotational inertias of its masses, each about its own center.
    pub tensor: Tensor<T>,
}

#[derive(Clone, Debug)]
pub(crate) struct PointMass<T> {
    pub mass: T,
    /// In the link's frame.
    pub center: Vector<T>,
}

impl<T> PointMass<T> {
    fn of(part: Inertia, round: fn(f64) -> T) -> Self {
        Self { mass: round(part.mass), center: Vector::rounded(part.center, round) }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct LimitTable<T> {
    pub link: usize,
    pub range: [T; 2],
}

/// A point that is fixed in a link.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Site<T> {
    pub link: usize,
    pub point: Vector<T>,
}

/// A sphere whose lowest point can touch the ground: a capsule's end, or a box's corner.
#[derive(Clone, Debug)]
pub(crate) struct SlotTable<T> {
    pub body: usize,
    pub center: Site<T>,
    pub radius: T,
    pub friction: T,
    /// The height below which it counts as touching.
    pub threshold: T,
    /// If it is latched: the capsule's other end, and whether this one wins a tie with it.
    pub latch: Option<(Site<T>, bool)>,
}

#[derive(Clone, Debug)]
pub(crate) struct MotorTable<T> {
    pub joint: usize,
    pub gear: T,
    pub range: [T; 2],
}

impl<T> Tables<T> {
    /// Springs and dampers are made implicit over `implicit_time`: a step, or 0 for not at all.
    pub fn new(skeleton: &Skeleton, implicit_time: f64, round: fn(f64) -> T) -> Self {
        let description = &*skeleton.model.0;
        let (settings, solver) = (&description.settings, &description.settings.solver);
        let joint_index = |name: &str| {
            description.find_joint(name).expect("the model was checked") - skeleton.base_joints
        };
        let motors = settings.motors.iter().map(|motor| MotorTable {
            joint: joint_index(&motor.joint),
            gear: round(motor.gear),
            range: motor.control_range.unwrap_or([f64::NEG_INFINITY, f64::INFINITY]).map(round),
        });
        let mut limited: Vec<_> = (1..).zip(skeleton.joints()).collect();
        limited.sort_by_key(|(_, joint)| {
            solver.limit_order.iter().position(|name| *name == joint.name).unwrap_or(usize::MAX)
        });
        let limits = limited
            .into_iter()
            .filter_map(|(link, joint)| Some(LimitTable { link, range: joint.range?.map(round) }));
        let links = 0..skeleton.bones.len();
        let further_masses = links.clone().flat_map(|link| {
            let parts = skeleton.parts(link).into_iter().skip(1);
            parts.map(move |part| (link, PointMass::of(part, round)))
        });
        Self {
            further_masses: further_masses.collect(),
            links: links.map(|link| LinkTable::new(skeleton, link, implicit_time, round)).collect(),
            limits: limits.collect(),
            slots: slots(skeleton, round),
            motors: motors.collect(),
            gravity: Vector::rounded(settings.gravity, round),
            time_step: round(settings.time_step),
            steps_per_second: round(1.0 / settings.time_step),
            drag: round(settings.drag),
            sweeps: solver.sweeps,
            max_speed: round(solver.max_speed),
            contact_rate: round(solver.contact_correction / settings.time_step),
            limit_rate: round(solver.limit_correction / settings.time_step),
            contact_slop: round(solver.contact_slop),
            max_correction_speed: round(solver.max_correction_speed),
            limit_ratchet: solver.limit_ratchet.map(round),
            least_mobility: round(0.01 / skeleton.model.body_masses().iter().sum::<f64>()),
        }
    }
}

impl<T> LinkTable<T> {
    fn new(skeleton: &Skeleton, link: usize, implicit_time: f64, round: fn(f64) -> T) -> Self {
        let (description, bones) = (&*skeleton.model.0, &skeleton.bones);
        let bone = &bones[link];
        let unused = Joint::free("");
        let joint = match link.checked_sub(1) {
            Some(index) => skeleton.joints().nth(index),
            None => description.joints().next().filter(|_| skeleton.floating),
        };
        let joint = joint.unwrap_or(&unused);
        let kind = match joint.kind {
            JointKind::Slide if link > 0 && skeleton.carries_all(link) => LinkKind::Carrier,
            JointKind::Slide => LinkKind::Slide,
            JointKind::Hinge | JointKind::Free => LinkKind::Hinge,
        };
        let in_parent = bones[bone.parent].pose.inverse() * bone.pose;
        let damping = joint.damping + implicit_time * joint.stiffness;

        let parts = skeleton.parts(link);
        let sum = |i: usize, j: usize| round(parts.iter().map(|part| part.tensor[i][j]).sum());
        let moved = skeleton.parts(skeleton.bodies[bone.body].0);
        let size = moved.iter().map(|part| match kind {
            LinkKind::Hinge => {
                let reach = Vector::from(part.center);
                (0..3).map(|i| part.tensor[i][i]).sum::<f64>() + part.mass * reach.dot(reach).0
            }
            LinkKind::Slide | LinkKind::Carrier => part.mass,
        });
        Self {
            parent: bone.parent,
            kind,
            has_children: bones[link + 1..].iter().any(|other| other.parent == link),
            is_last_child: bones[link + 1..].iter().all(|other| other.parent != bone.parent),
            origin: Vector::rounded(in_parent.position, round),
            frame: axes(in_parent.orientation, round),
            axis: Vector::rounded(bone.axis, round),
            axis_scale: round(joint.axis_scale),
            reference: round(joint.reference),
            stiffness: round(joint.stiffness),
            spring_reference: round(joint.spring_reference),
            damping: round(damping),
            armature: round(joint.armature + implicit_time * damping),
            least_inertia: round((1e-7 * size.sum::<f64>()).max(1e-20)),
            mass: round(parts.iter().map(|part| part.mass).sum()),
            first_mass: PointMass::of(parts.first().copied().unwrap_or_default(), round),
            tensor: Tensor {
                xx: sum(0, 0),
                yy: sum(1, 1),
                zz: sum(2, 2),
                xy: sum(0, 1),
                xz: sum(0, 2),
                yz: sum(1, 2),
            },
        }
    }
}

impl Skeleton {
    /// The inertias on `link` in its frame, joined into one unless drag tells them apart.
    fn parts(&self, link: usize) -> Vec<Inertia> {
        let bodies = self.model.0.bodies.iter().zip(&self.bodies);
        let parts = bodies
            .filter(|(_, (on, _))| *on == link)
            .filter_map(|(body, (_, pose))| Some(body.inertia?.moved(*pose)))
            .filter(|part| part.mass > 0.0);
        match self.model.0.settings.drag > 0.0 {
            true => parts.collect(),
            false => parts.reduce(Inertia::joined).into_iter().collect(),
        }
    }

    /// The site of a `point` of `body`.
    pub fn site<T>(&self, body: usize, point: [f64; 3], round: fn(f64) -> T) -> Site<T> {
        let (link, pose) = self.bodies[body];
        Site { link, point: Vector::rounded(pose.apply(point), round) }
    }

    /// The world's axes as they are carried along by `link`, in that link's frame.
    pub fn world_axes<T>(&self, link: usize, round: fn(f64) -> T) -> [Vector<T>; 3] {
        axes(self.bones[link].pose.orientation.inverse(), round)
    }
}

fn axes<T>(rotation: Rotation, round: fn(f64) -> T) -> [Vector<T>; 3] {
    [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]]
        .map(|axis| Vector::rounded(rotation.apply(axis), round))
}

fn slots<T>(skeleton: &Skeleton, round: fn(f64) -> T) -> Vec<SlotTable<T>> {
    let description = &*skeleton.model.0;
    let mut slots = Vec::new();
    for (body, parts) in description.bodies.iter().enumerate() {
        let moves = skeleton.floating || skeleton.bodies[body].0 > 0;
        for geom in parts.geoms.iter().filter(|geom| geom.collides && moves) {
            let (centers, radius) = geom.spheres();
            let threshold = geom.latch.unwrap_or(APPROACH_SPEED * description.settings.time_step);
            for (index, (&center, &other)) in centers.iter().zip(centers.iter().rev()).enumerate() {
                slots.push(SlotTable {
                    body,
                    center: skeleton.site(body, center, round),
                    radius: round(radius),
                    friction: round(geom.friction),
                    threshold: round(threshold),
                    latch: geom.latch.map(|_| (skeleton.site(body, other, round), index == 0)),
                });
            }
        }
    }
    slots
}
