//! The links as if their joints were locked: Newton's and Euler's equations, summed inwards.

use super::space::{Force, Space, Tensor};
use super::tables::LinkTable;
use super::{Engine, Link};
use crate::lanes::Real;
use crate::physics::vector::Vector;

/// One link, or several as one rigid body. Its mass is a constant.
#[derive(Clone, Copy)]
pub(super) struct Rigid<R: Real, S: Space> {
    pub moments: S::Moments<R>,
    /// −p: the force that is left to accelerate it.
    pub force: Force<R, S>,
}

impl<R: Real, S: Space> Rigid<R, S> {
    pub(super) fn zero(cpu: R::Cpu) -> Self {
        let o = R::splat(cpu, 0.0);
        let second = Tensor { xx: o, yy: o, zz: o, xy: o, xz: o, yz: o };
        Self { moments: S::moments(Vector::zero(cpu), second), force: Force::zero(cpu) }
    }

    #[inline(always)]
    pub(super) fn of_link(link: &Link<R, S>, table: &LinkTable<R::Scalar>, drag: R) -> Self {
        let (cpu, spin) = (drag.cpu(), S::angular_speed(link.velocity));
        let spin_drag = spin.mul_add(drag, drag);

        let (mass, center) =
            (R::broadcast(cpu, table.whole.mass), link.locate(&table.whole.center));
        let velocity = link.velocity.at(center);
        let own_drag = match table.parts.is_empty() {
            true => S::length(velocity).mul_add(drag, drag),
            false => spin_drag,
        };
        let acceleration = S::plus_swept(link.acceleration.at(center), link.velocity, velocity)
            .plus_scaled(velocity, own_drag);
        let (mut second, torque) = S::spin(
            &link.orientation,
            &table.rotational,
            link.velocity,
            link.acceleration,
            spin_drag,
        );
        let first = center * mass;
        second.add_point(first, center);
        let (mut force, mut torque) =
            (acceleration * -mass, torque.plus_cross(acceleration, first));

        // So far each part has been dragged at the rate of the spin, but its own speed counts.
        // `docs/simulator.md` has the sum.
        for part in &table.parts {
            let center = link.locate(&part.center);
            let velocity = link.velocity.at(center);
            let pull =
                velocity * ((spin - S::length(velocity)) * (drag * R::broadcast(cpu, part.mass)));
            (force, torque) = (force + pull, torque.plus_cross(center, pull));
        }
        Self { moments: S::moments(first, second), force: Force(S::join(force, torque)) }
    }

    #[inline(always)]
    fn add(&mut self, other: &Self) {
        for (sum, &moment) in self.moments.as_mut().iter_mut().zip(other.moments.as_ref()) {
            *sum += moment;
        }
        self.force = self.force.plus(other.force);
    }
}

impl<R: Real, S: Space> Engine<R, S> {
    /// Leaves the whole robot in `composites[0]`. Each joint gets the momentum and the impulse that
    /// it would feel if those beyond it were locked, in its `reaction` and `whitened`.
    #[inline(always)]
    pub(super) fn weigh_links(&mut self) {
        let (cpu, count) = (self.cpu, self.links.len());
        let time = R::broadcast(cpu, self.tables.time_step);
        let drag = R::broadcast(cpu, self.tables.drag);
        let (tables, composites) = (&self.tables.links[..count], &mut self.composites[..count]);
        let (joints, impulses) = (&self.joints[..count - 1], &mut self.whitened[S::FREEDOMS..]);
        let factors = &mut self.factor.joints[..count - 1];
        for (index, (link, table)) in self.links.iter().zip(tables).enumerate().rev() {
            let mut rigid = Rigid::of_link(link, table, drag);
            if table.descendants > 0 {
                rigid.add(&composites[table.depth]);
            }
            if let Some(joint) = index.checked_sub(1) {
                let mass = R::broadcast(cpu, table.composite_mass);
                factors[joint].reaction = S::momentum(mass, &rigid.moments, link.axis);
                let effort = joints[joint].total_effort(table) + link.axis.dot(rigid.force);
                impulses[joint] = effort * time;
                if table.is_cut {
                    self.factor.cuts[joint] = S::inertia(mass, &rigid.moments);
                    rigid.moments = Rigid::<R, S>::zero(cpu).moments;
                }
            }
            let of_parent = &mut composites[table.depth.saturating_sub(1)];
            match table.is_last_child || index == 0 {
                true => *of_parent = rigid,
                false => of_parent.add(&rigid),
            }
        }
    }
}
