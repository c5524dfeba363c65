//! The first pass, from the base outwards: where each link is and how it moves.

use super::space::{Angle, Motion, Space};
use super::tables::{LinkKind, Site};
use super::{Engine, Link, Local, vectorized};
use crate::lanes::Real;
use crate::physics::vector::Vector;

impl<R: Real, S: Space> Engine<R, S> {
    /// Brings `origin` and `links` up to date with the state.
    pub(crate) fn place_links(&mut self) {
        self.place_links_up_to(self.joints.len());
    }

    /// The same for links `0..=last` alone.
    pub(crate) fn place_links_up_to(&mut self, last: usize) {
        vectorized!(self.cpu, self.place(last));
    }

    #[inline(always)]
    fn place(&mut self, last: usize) {
        let cpu = self.cpu;
        let (links, zero) = (&mut self.links[..=last], Vector::zero(cpu));
        (self.origin, self.attitude) = (self.base.position, self.base.attitude);

        // Gravity acts like an upward acceleration of the base (section 5.3). And a base whose
        // origin keeps its velocity has the spatial acceleration −ω × v (eq. 2.48).
        let velocity = self.base.velocity;
        let gravity = Vector::broadcast(cpu, &self.tables.gravity);
        let acceleration = -S::plus_swept(gravity, velocity, S::linear(&velocity.0));
        let base = &mut links[0];
        base.orientation = S::orientation(&self.base.attitude);
        base.position = zero;
        base.velocity = velocity;
        base.acceleration = Motion(S::join(acceleration, zero));

        let (tables, joints) = (&self.tables.links[1..=last], &self.joints[..last]);
        for ((link, table), joint) in links[1..].iter_mut().zip(tables).zip(joints) {
            let travel = joint.position - R::broadcast(cpu, table.reference);
            link.turn = Angle::new(if table.kind == LinkKind::Hinge { travel } else { zero.x });
        }

        for (index, (table, joint)) in (1..).zip(tables.iter().zip(joints)) {
            let parent = &links[table.parent];
            let travel = joint.position - R::broadcast(cpu, table.reference);
            let scale = R::broadcast(cpu, table.axis_scale);
            let orientation = S::child(&parent.orientation, table, links[index].turn);
            let direction = S::axis(&orientation, table);
            let mut position = S::offset(parent.position, &parent.orientation, &table.origin);
            match table.kind {
                LinkKind::Hinge => {}
                LinkKind::Slide => position = position.plus_scaled(direction, travel),
                LinkKind::Carrier => self.origin = self.origin.plus_scaled(direction, travel),
            }
            let axis = match table.kind {
                LinkKind::Hinge => S::turning(direction * scale, position),
                LinkKind::Slide | LinkKind::Carrier => Motion(S::join(direction * scale, zero)),
            };
            let relative = axis.scaled(joint.velocity);
            let velocity = parent.velocity.plus(relative);
            let acceleration = S::plus_cross(parent.acceleration, parent.velocity, relative);

            let link = &mut links[index];
            link.orientation = orientation;
            link.position = position;
            link.velocity = velocity;
            link.acceleration = acceleration;
            link.axis = axis;
        }
    }

    /// Where `site` is, from `origin`.
    #[inline(always)]
    pub(crate) fn locate(&self, site: &Site<R::Scalar>) -> Vector<R> {
        self.links[site.link].locate(&site.point)
    }

    /// How far the lowest point that can touch the ground is above it.
    #[inline(always)]
    pub(crate) fn clearance(&self) -> R {
        let mut lowest = R::splat(self.cpu, f64::INFINITY);
        for slot in &self.tables.slots {
            lowest = lowest.min(self.locate(&slot.center).z - R::broadcast(self.cpu, slot.radius));
        }
        lowest + self.origin.z
    }
}

impl<R: Real, S: Space> Link<R, S> {
    #[inline(always)]
    pub(super) fn locate(&self, point: &Local<R::Scalar>) -> Vector<R> {
        S::offset(self.position, &self.orientation, point)
    }
}
