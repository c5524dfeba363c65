//! The simulator proper: one robot in each lane of any [`Real`], in any [`Space`].
//!
//! R. Featherstone, *Rigid Body Dynamics Algorithms*, Springer 2008. A step has the three passes of
//! his articulated-body algorithm, with contacts and limits solved between the second and the third.
//! `docs/simulator.md` derives it.

#![allow(clippy::needless_range_loop, reason = "indices read like the formulas, and unroll")]

mod contacts;
mod dynamics;
mod factor;
mod inverse;
mod kinematics;
mod limits;
mod local;
#[cfg(test)]
mod long_chains;
mod planar;
mod rigid;
mod rows;
mod skeleton;
mod solver;
mod space;
mod spatial;
mod state;
mod tables;

use contacts::{ContactRows, Slot};
use factor::Factor;
use limits::TwoLimits;
pub(crate) use local::Local;
pub(crate) use planar::Planar;
use rigid::Rigid;
use rows::{HEAD, Rows};
pub(crate) use skeleton::Skeleton;
use space::Motion;
pub(crate) use space::{Angle, Space};
pub(crate) use spatial::Spatial;
pub(crate) use tables::Site;
use tables::{SlotTable, Tables};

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

    /// The origin of the frame that `links` are in, and the base's attitude. All date from the start
    /// of the last step, or from [`place_links`](Self::place_links).
    pub origin: Vector<R>,
    pub attitude: S::Attitude<R>,
    pub links: Vec<Link<R, S>>,
    /// The inward pass's sums of links as one rigid body: one for each depth in the tree.
    composites: Vec<Rigid<R, S>>,
    factor: Factor<R, S>,
    /// This step's change of velocity, in coordinates in which the mass matrix is the identity:
    /// first the base's, then one for each joint.
    whitened: Vec<R>,
    limits: Vec<TwoLimits<R>>,
    contacts: Vec<ContactRows<R>>,
    /// The entries of `limits` and `contacts` that act in some lane.
    active_limits: Vec<usize>,
    active_contacts: Vec<usize>,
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
    /// By how much its joint is turned.
    turn: Angle<R>,
    position: Vector<R>,
    /// v.
    pub velocity: Motion<R, S>,
    /// a. The part that is due to velocities, less gravity.
    acceleration: Motion<R, S>,
    /// S.
    axis: Motion<R, S>,
}

impl<R: Real, S: Space> Engine<R, S> {
    /// Every lane starts at rest in the model's start pose. `S` must suit the model.
    pub(crate) fn new(cpu: R::Cpu, model: &Model) -> Self {
        let skeleton = Skeleton::new(model);
        let tables = Tables::new(&skeleton, model.time_step(), R::scalar);
        let (zero, still, attitude) = (R::splat(cpu, 0.0), Motion::zero(cpu), S::level(cpu));
        let position = Vector::broadcast(cpu, &Vector::rounded(skeleton.base_offset, R::scalar));
        let link = Link {
            orientation: S::orientation(&attitude),
            turn: Angle::new(zero),
            position,
            velocity: still,
            acceleration: still,
            axis: still,
        };
        let links = tables.links.len();
        let contact = |slot: &SlotTable<_>| {
            ContactRows::new(cpu, Rows::new::<S>(cpu, &skeleton, &[slot.center.link]))
        };
        let two_limits = |limits| TwoLimits::new::<S>(cpu, &skeleton, limits);
        let mut engine = Self {
            cpu,
            base: Base { position, attitude, velocity: still },
            joints: vec![JointState { position: zero, velocity: zero, effort: zero }; links - 1],
            slots: vec![Slot::new(zero); tables.slots.len()],
            contacts: tables.slots.iter().map(contact).collect(),
            origin: position,
            attitude,
            links: vec![link; links],
            composites: vec![Rigid::zero(cpu); links],
            factor: Factor::zero(cpu, links - 1),
            whitened: vec![zero; HEAD.max(S::FREEDOMS + links - 1)],
            limits: tables.limits.chunks(2).map(two_limits).collect(),
            active_limits: Vec::with_capacity(tables.limits.len()),
            active_contacts: Vec::with_capacity(tables.slots.len()),
            skeleton,
            tables,
        };
        let start = model.start_positions();
        (0..R::WIDTH).for_each(|lane| engine.reset(lane, &start));
        engine
    }

    /// Sets each motor's control, for all steps until the next call.
    #[inline(always)]
    pub(crate) fn set_controls(&mut self, controls: &[R]) {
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
    pub(crate) fn step(&mut self, live: LaneSet, steps: usize) {
        for _ in 0..steps {
            self.place_links();
            self.articulate();
            vectorized!(self.cpu, {
                self.find_contacts(live);
                self.find_limits(live);
                self.fill_contact_rows();
            });
            vectorized!(self.cpu, self.solve());
            vectorized!(self.cpu, self.integrate());
        }
    }

    /// Semi-implicit Euler: positions move at the new velocities.
    #[inline(always)]
    fn integrate(&mut self) {
        let time = R::broadcast(self.cpu, self.tables.time_step);
        let fastest = R::broadcast(self.cpu, self.tables.max_speed);
        self.joint_changes(
            #[inline(always)]
            |joint, change| {
                joint.velocity = (joint.velocity + change).clamp(-fastest, fastest);
                joint.position = joint.velocity.mul_add(time, joint.position);
            },
        );
        let base_change = self.base_change();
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
