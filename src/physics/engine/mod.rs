//! The simulator proper: one robot in each lane of any [`Real`], in any [`Space`].
//!
//! R. Featherstone, *Rigid Body Dynamics Algorithms*, Springer 2008. A step is the articulated-body
//! algorithm of his table 7.1, with contacts and limits solved between its second and third pass.
//! `docs/simulator.md` derives it.

#![allow(clippy::needless_range_loop, reason = "indices read like the formulas, and unroll")]

mod constraints;
mod dynamics;
mod inverse;
mod kinematics;
mod planar;
mod rigid;
mod rows;
mod skeleton;
mod solver;
mod space;
mod spatial;
mod state;
mod tables;

use constraints::Slot;
use dynamics::{BaseFactor, Subtree};
pub(crate) use planar::{Pitch, Planar};
use rigid::Rigid;
use rows::{HEAD, Rows};
pub(crate) use skeleton::Skeleton;
pub(crate) use space::Space;
use space::{Force, Motion};
pub(crate) use spatial::Spatial;
pub(crate) use tables::Site;
use tables::Tables;

use super::Model;
use super::vector::Vector;
use crate::lanes::{LaneSet, Real};

/// Evaluates an expression with the instructions of `R` switched on.
macro_rules! vectorized {
    ($cpu:expr, $work:expr) => {
        R::vectorize(
            $cpu,
            #[inline(always)]
            || $work,
        )
    };
}
pub(crate) use vectorized;

/// The state of a robot in each lane, and the space that a step works in.
#[derive(Clone)]
pub(crate) struct Engine<R: Real, S: Space> {
    pub cpu: R::Cpu,
    pub skeleton: Skeleton,
    tables: Tables<R::Scalar>,

    pub base: Base<R, S>,
    /// The joint of each link but the base.
    pub joints: Vec<JointState<R>>,
    slots: Vec<Slot<R>>,

    /// The origin of the frame that `links` are in. Both date from the start of the last step, or
    /// from [`place_links`](Self::place_links).
    pub origin: Vector<R>,
    pub links: Vec<Link<R, S>>,
    rigids: Vec<Rigid<R>>,
    subtrees: Vec<Subtree<R, S>>,
    base_factor: BaseFactor<R, S>,
    /// This step's change of velocity, in coordinates in which the mass matrix is the identity:
    /// first the base's, then one for each joint.
    whitened: Vec<R>,
    limits: Vec<Rows<R, 1>>,
    /// The limits and slots that act in some lane.
    active_limits: Vec<usize>,
    active_slots: Vec<usize>,
}

#[derive(Clone, Copy)]
pub(crate) struct Base<R: Real, S: Space> {
    pub position: Vector<R>,
    pub attitude: S::Attitude<R>,
    pub velocity: Motion<R, S>,
}

#[derive(Clone, Copy)]
pub(crate) struct JointState<R> {
    pub position: R,
    pub velocity: R,
    /// What the motors exert.
    effort: R,
}

/// What the passes work out for a link. The book's symbols are in the comments.
#[derive(Clone, Copy)]
pub(crate) struct Link<R: Real, S: Space> {
    pub orientation: S::Orientation<R>,
    position: Vector<R>,
    /// v.
    pub velocity: Motion<R, S>,
    /// a. After the first pass it is the part due to velocities, less gravity. After the third it
    /// is the rest, times the step.
    acceleration: Motion<R, S>,
    /// S.
    axis: Motion<R, S>,
    /// U / D: what a unit of effort at the joint takes out of the force on the parent.
    gain: Force<R, S>,
    /// 1 / √D.
    whitening: R,
}

impl<R: Real, S: Space> Engine<R, S> {
    /// Every lane starts at rest in the model's start pose. `S` must suit the model.
    pub fn new(cpu: R::Cpu, model: &Model) -> Self {
        let skeleton = Skeleton::new(model);
        let tables = Tables::new(&skeleton, model.time_step(), R::scalar);
        let (zero, still, attitude) = (R::splat(cpu, 0.0), Motion::zero(cpu), S::level(cpu));
        let position = Vector::broadcast(cpu, &Vector::rounded(skeleton.base_offset, R::scalar));
        let link = Link {
            orientation: S::orientation(&attitude),
            position,
            velocity: still,
            acceleration: still,
            axis: still,
            gain: Force::zero(cpu),
            whitening: zero,
        };
        let links = tables.links.len();
        let mut engine = Self {
            cpu,
            base: Base { position, attitude, velocity: still },
            joints: vec![JointState { position: zero, velocity: zero, effort: zero }; links - 1],
            slots: (tables.slots.iter())
                .map(|slot| Slot::new(Rows::new::<S>(cpu, &skeleton, slot.center.link)))
                .collect(),
            origin: position,
            links: vec![link; links],
            rigids: vec![Rigid::zero(cpu); links],
            subtrees: vec![Subtree::zero(cpu); links],
            base_factor: BaseFactor::zero(cpu),
            whitened: vec![zero; HEAD.max(S::FREEDOMS + links - 1).next_multiple_of(2)],
            limits: (tables.limits.iter())
                .map(|limit| Rows::new::<S>(cpu, &skeleton, limit.link))
                .collect(),
            active_limits: Vec::with_capacity(tables.limits.len()),
            active_slots: Vec::with_capacity(tables.slots.len()),
            skeleton,
            tables,
        };
        let start = model.start_positions();
        (0..R::WIDTH).for_each(|lane| engine.reset(lane, &start));
        engine
    }

    /// Sets each motor's control, for all steps until the next call.
    #[inline(always)]
    pub fn set_controls(&mut self, controls: &[R]) {
        let cpu = self.cpu;
        for joint in &mut self.joints {
            joint.effort = R::splat(cpu, 0.0);
        }
        for (motor, control) in self.tables.motors.iter().zip(controls) {
            let [low, high] = motor.range;
            let control = control.clamp(R::broadcast(cpu, low), R::broadcast(cpu, high));
            let effort = &mut self.joints[motor.joint].effort;
            *effort = control.mul_add(R::broadcast(cpu, motor.gear), *effort);
        }
    }

    /// Advances by `steps` time steps. Lanes that are not `live` meet no ground and no limits.
    pub fn step(&mut self, live: LaneSet, steps: usize) {
        for _ in 0..steps {
            self.place_links();
            self.articulate();
            vectorized!(self.cpu, self.find_constraints(live));
            vectorized!(self.cpu, self.solve());
            vectorized!(self.cpu, self.integrate());
        }
    }

    /// Semi-implicit Euler: positions move at the new velocities.
    #[inline(always)]
    fn integrate(&mut self) {
        let time = R::broadcast(self.cpu, self.tables.time_step);
        let fastest = R::broadcast(self.cpu, self.tables.max_speed);
        let base_change = self.accelerate(
            #[inline(always)]
            |joint, change| {
                joint.velocity = (joint.velocity + change).clamp(-fastest, fastest);
                joint.position = joint.velocity.mul_add(time, joint.position);
            },
        );
        if self.skeleton.floating {
            let base = &mut self.base;
            for i in 0..S::FREEDOMS {
                base.velocity.0[i] =
                    (base.velocity.0[i] + base_change.0[i]).clamp(-fastest, fastest);
            }
            base.position = base.position.plus_scaled(S::linear(&base.velocity.0), time);
            S::advance(&mut base.attitude, base.velocity, time);
        }
    }
}
