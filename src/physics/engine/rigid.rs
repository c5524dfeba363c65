//! Each link on its own, by Newton's and Euler's equations.
//!
//! Links do not wait for each other here, so in a loop of its own the processor overlaps them.

use super::space::{Space, Tensor};
use super::tables::PointMass;
use super::{Engine, Link};
use crate::lanes::Real;
use crate::physics::vector::Vector;

/// A link's inertia about the origin, and the force on it that is left to accelerate it.
#[derive(Clone, Copy)]
pub(super) struct Rigid<R> {
    /// The mass times its center.
    pub moment: Vector<R>,
    pub tensor: Tensor<R>,
    pub force: Vector<R>,
    pub torque: Vector<R>,
}

impl<R: Real> Rigid<R> {
    pub fn zero(cpu: R::Cpu) -> Self {
        let (none, o) = (Vector::zero(cpu), R::splat(cpu, 0.0));
        let tensor = Tensor { xx: o, yy: o, zz: o, xy: o, xz: o, yz: o };
        Self { moment: none, tensor, force: none, torque: none }
    }

    #[inline(always)]
    fn add_mass<S: Space>(&mut self, link: &Link<R, S>, point: &PointMass<R::Scalar>, drag: R) {
        let (mass, center) = (R::broadcast(drag.cpu(), point.mass), link.locate(&point.center));
        let velocity = link.velocity.at(center);
        let acceleration = S::plus_swept(link.acceleration.at(center), link.velocity, velocity)
            .plus_scaled(velocity, S::length(velocity).mul_add(drag, drag));
        let moment = center * mass;
        self.force = self.force.plus_scaled(acceleration, -mass);
        self.torque = self.torque.plus_cross(acceleration, moment);
        self.moment = self.moment + moment;
        self.tensor.add_point(moment, center);
    }
}

impl<R: Real, S: Space> Engine<R, S> {
    #[inline(always)]
    pub(super) fn weigh_links(&mut self) {
        let (none, drag) = (Vector::zero(self.cpu), R::broadcast(self.cpu, self.tables.drag));
        for ((link, table), rigid) in
            self.links.iter().zip(&self.tables.links).zip(&mut self.rigids)
        {
            let (tensor, torque) =
                S::spin(&link.orientation, &table.tensor, link.velocity, link.acceleration, drag);
            *rigid = Rigid { moment: none, tensor, force: none, torque };
            rigid.add_mass(link, &table.first_mass, drag);
        }
        for (link, point) in &self.tables.further_masses {
            self.rigids[*link].add_mass(&self.links[*link], point, drag);
        }
    }
}
