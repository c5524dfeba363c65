//! The constants of a model, in the order and the precision in which a step reads them.

use std::cmp::Reverse;

use super::local::Local;
use super::skeleton::Skeleton;
use crate::physics::joint::JointKind;
use crate::physics::vector::{UNIT_AXES, Vector};
use crate::physics::{Inertia, Joint, Rotation};

/// Contacts and limits get a row if this speed, in m/s or rad/s, on top of twice their own would
/// close their gap within a step.
pub(super) const APPROACH_SPEED: f64 = 1.0;

/// Chains are cut after every so many joints. See [`factor`](super::factor).
const DEPTH_OF_A_PIECE: usize = 4;

#[derive(Clone, Debug)]
pub(crate) struct Tables<T> {
    pub links: Vec<LinkTable<T>>,
    /// The joints, deepest first. Neighbors in this order are on different limbs where they can be,
    /// so that the processor overlaps them.
    pub inwards: Vec<usize>,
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
    /// How many links hang from it, directly or not. They are the next ones.
    pub descendants: usize,
    /// How many joints lie between it and the base.
    pub depth: usize,
    /// The depth at which its piece of the chain ends. Deeper links are not in its composite.
    pub piece_end: usize,
    /// Whether it starts a new piece.
    pub is_cut: bool,
    pub is_last_child: bool,
    /// The link's origin and axes in its parent's frame, with the joint at its reference.
    pub origin: Local<T>,
    pub frame: [Local<T>; 3],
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
    /// With that of its descendants in the same piece.
    pub composite_mass: T,
    pub whole: PointMass<T>,
    pub rotational: RotationalInertia<T>,
    /// Its bodies, if it has several and there is drag, which is not linear.
    pub parts: Vec<PointMass<T>>,
}

/// A rotational inertia in the form that is quickest to turn: that of a ball, plus `c u uᵀ` for each
/// principal axis `u` whose moment differs by some `c`. A capsule has one such axis.
#[derive(Clone, Debug)]
pub(crate) struct RotationalInertia<T> {
    pub ball: T,
    pub axes: Vec<(T, Local<T>)>,
    /// All that counts in the plane.
    pub about_y: T,
}

impl<T> RotationalInertia<T> {
    fn of(inertia: Inertia, round: fn(f64) -> T) -> Self {
        let [least, (ball, _), most] = inertia.principal_axes();
        let axes = ([least, most].into_iter())
            .filter(|(moment, _)| (moment - ball).abs() > 1e-13 * ball)
            .map(|(moment, axis)| (round(moment - ball), Local::rounded(axis, round)));
        Self { ball: round(ball), axes: axes.collect(), about_y: round(inertia.tensor[1][1]) }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct PointMass<T> {
    pub mass: T,
    /// In the link's frame.
    pub center: Local<T>,
}

impl<T> PointMass<T> {
    fn of(part: Inertia, round: fn(f64) -> T) -> Self {
        Self { mass: round(part.mass), center: Local::rounded(part.center, round) }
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
    pub point: Local<T>,
}

/// A sphere whose lowest point can touch the ground: a capsule's end, or a box's corner.
#[derive(Clone, Debug)]
pub(crate) struct SlotTable<T> {
    pub body: usize,
    /// The first of the neighboring slots that have its body and its friction.
    pub group: usize,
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
    pub(super) fn new(skeleton: &Skeleton, implicit_time: f64, round: fn(f64) -> T) -> Self {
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
        let mut inwards: Vec<_> = (0..links.len() - 1).collect();
        inwards.sort_by_cached_key(|&joint| Reverse(skeleton.depth(joint + 1)));
        Self {
            inwards,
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
        let whole = parts.iter().copied().reduce(Inertia::joined).unwrap_or_default();
        let dragged = parts.iter().filter(|_| parts.len() > 1 && description.settings.drag > 0.0);
        let descendants = skeleton.descendants(link);
        let depth = skeleton.depth(link);
        let piece_end = depth.max(1).next_multiple_of(DEPTH_OF_A_PIECE);
        let composite = (link..=link + descendants)
            .filter(|&link| skeleton.depth(link) <= piece_end)
            .flat_map(|link| skeleton.parts(link));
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
            descendants,
            depth,
            piece_end,
            is_cut: depth > DEPTH_OF_A_PIECE && depth % DEPTH_OF_A_PIECE == 1,
            is_last_child: bones[link + 1..].iter().all(|other| other.parent != bone.parent),
            origin: Local::rounded(in_parent.position, round),
            frame: axes(in_parent.orientation, round),
            axis: Vector::rounded(bone.axis, round),
            axis_scale: round(joint.axis_scale),
            reference: round(joint.reference),
            stiffness: round(joint.stiffness),
            spring_reference: round(joint.spring_reference),
            damping: round(damping),
            armature: round(joint.armature + implicit_time * damping),
            least_inertia: round((1e-7 * size.sum::<f64>()).max(1e-20)),
            composite_mass: round(composite.map(|part| part.mass).sum()),
            whole: PointMass::of(whole, round),
            rotational: RotationalInertia::of(whole, round),
            parts: dragged.map(|&part| PointMass::of(part, round)).collect(),
        }
    }
}

impl Skeleton {
    /// The inertias of the bodies on `link`, in its frame.
    fn parts(&self, link: usize) -> Vec<Inertia> {
        let bodies = self.model.0.bodies.iter().zip(&self.bodies);
        bodies
            .filter(|(_, (on, _))| *on == link)
            .filter_map(|(body, (_, pose))| Some(body.inertia?.moved(*pose)))
            .filter(|part| part.mass > 0.0)
            .collect()
    }

    /// The site of a `point` of `body`.
    pub(crate) fn site<T>(&self, body: usize, point: [f64; 3], round: fn(f64) -> T) -> Site<T> {
        let (link, pose) = self.bodies[body];
        Site { link, point: Local::rounded(pose.apply(point), round) }
    }

    /// For each link that has some of `sites`, the site at their mean and their number.
    pub(crate) fn means<T>(&self, sites: &[Site<f64>], round: fn(f64) -> T) -> Vec<(Site<T>, T)> {
        let mean_of = |link: usize| {
            let points = sites.iter().filter(|site| site.link == link);
            let points = points.map(|site| site.point.vector).map(|Vector { x, y, z }| [x, y, z]);
            let count = points.clone().count() as f64;
            let mean = [0, 1, 2].map(|i| points.clone().map(|point| point[i]).sum::<f64>() / count);
            (count > 0.0).then(|| (Site { link, point: Local::rounded(mean, round) }, round(count)))
        };
        (0..self.bones.len()).filter_map(mean_of).collect()
    }

    /// The world's axes as they are carried along by `link`, in that link's frame.
    pub(crate) fn world_axes<T>(&self, link: usize, round: fn(f64) -> T) -> [Local<T>; 3] {
        axes(self.bones[link].pose.orientation.inverse(), round)
    }
}

fn axes<T>(rotation: Rotation, round: fn(f64) -> T) -> [Local<T>; 3] {
    UNIT_AXES.map(|axis| Local::rounded(rotation.apply(axis), round))
}

fn slots<T>(skeleton: &Skeleton, round: fn(f64) -> T) -> Vec<SlotTable<T>> {
    let description = &*skeleton.model.0;
    let (mut slots, mut group, mut last_kind) = (Vec::new(), 0, None);
    for (body, parts) in description.bodies.iter().enumerate() {
        let moves = skeleton.floating || skeleton.bodies[body].0 > 0;
        for geom in parts.geoms.iter().filter(|geom| geom.collides && moves) {
            if last_kind.replace((body, geom.friction)) != Some((body, geom.friction)) {
                group = slots.len();
            }
            let (centers, radius) = geom.spheres();
            let threshold = geom.latch.unwrap_or(APPROACH_SPEED * description.settings.time_step);
            for (index, (&center, &other)) in centers.iter().zip(centers.iter().rev()).enumerate() {
                slots.push(SlotTable {
                    body,
                    group,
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
