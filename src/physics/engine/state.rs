//! Reading and writing the state of one lane.
//!
//! Positions and velocities are in a [`Model`](crate::physics::Model)'s order, but a free root's
//! angular velocity is in the world's axes.

use super::Engine;
use super::space::Space;
use crate::lanes::{LaneSet, Real};
use crate::physics::Contact;
use crate::physics::vector::Vector;

impl<R: Real, S: Space> Engine<R, S> {
    /// Puts `lane` at rest at `positions`.
    pub(crate) fn reset(&mut self, lane: usize, positions: &[f64]) {
        self.set_positions(lane, positions);
        self.set_velocities(lane, std::iter::repeat(0.0));
    }

    /// Also forgets the lane's contacts.
    pub(crate) fn set_positions(&mut self, lane: usize, positions: &[f64]) {
        let (base, joints) = positions.split_at(positions.len() - self.joints.len());
        if self.skeleton.floating {
            let (along, attitude) = base.split_at(S::AXES.len());
            let mut position = self.skeleton.base_offset;
            S::AXES.iter().zip(along).for_each(|(&axis, value)| position[axis] += value);
            self.base.position.set_lane(lane, position);
            for (part, &value) in self.base.attitude.as_mut().iter_mut().zip(attitude) {
                part.set_lane(lane, value);
            }
        }
        for (joint, &value) in self.joints.iter_mut().zip(joints) {
            joint.position.set_lane(lane, value);
        }
        for slot in &mut self.slots {
            slot.touching.remove(lane);
            slot.acting.remove(lane);
        }
        // A small robot leaves padding in the head, which no pass rewrites and a NaN would stay in.
        self.whitened.iter_mut().for_each(|value| value.set_lane(lane, 0.0));
    }

    pub(crate) fn set_velocities(
        &mut self,
        lane: usize,
        mut velocities: impl Iterator<Item = f64>,
    ) {
        for (i, value) in (0..self.base_freedoms()).zip(&mut velocities) {
            self.base.velocity.0[i].set_lane(lane, value);
        }
        for (joint, value) in self.joints.iter_mut().zip(velocities) {
            joint.velocity.set_lane(lane, value);
        }
    }

    pub(crate) fn positions(&self, lane: usize) -> Vec<f64> {
        let mut positions = Vec::with_capacity(S::FREEDOMS + 1 + self.joints.len());
        if self.skeleton.floating {
            let (position, offset) = (self.base.position.lane(lane), self.skeleton.base_offset);
            positions.extend(S::AXES.iter().map(|&axis| position[axis] - offset[axis]));
            positions.extend(self.base.attitude.as_ref().iter().map(|part| part.lane(lane)));
        }
        positions.extend(self.joints.iter().map(|joint| joint.position.lane(lane)));
        positions
    }

    pub(crate) fn velocities(&self, lane: usize) -> Vec<f64> {
        let base = (0..self.base_freedoms()).map(|i| self.base.velocity.0[i].lane(lane));
        base.chain(self.joints.iter().map(|joint| joint.velocity.lane(lane))).collect()
    }

    pub(super) fn base_freedoms(&self) -> usize {
        if self.skeleton.floating { S::FREEDOMS } else { 0 }
    }

    /// Moves every floating robot back over the world's origin, where single precision is finest,
    /// and returns how far from it each was.
    #[inline(always)]
    pub(crate) fn recenter(&mut self) -> Vector<R> {
        let mut shift = Vector::zero(self.cpu);
        if self.skeleton.floating {
            shift.x = self.base.position.x;
            if S::AXES.len() == 3 {
                shift.y = self.base.position.y;
            }
            self.base.position = self.base.position - shift;
            self.origin = self.origin - shift;
            for slot in &mut self.slots {
                slot.anchor = [slot.anchor[0] - shift.x, slot.anchor[1] - shift.y];
            }
        }
        shift
    }

    /// The slots on `body`, for [`touching`](Self::touching).
    pub(crate) fn slots_of(&self, body: usize) -> std::ops::Range<usize> {
        let slots = &self.tables.slots;
        slots.partition_point(|slot| slot.body < body)
            ..slots.partition_point(|slot| slot.body <= body)
    }

    /// The lanes in which one of `slots` touched the ground in the last step, with or without load.
    #[inline(always)]
    pub(crate) fn touching(&self, slots: std::ops::Range<usize>) -> LaneSet {
        self.slots[slots].iter().fold(LaneSet::EMPTY, |lanes, slot| lanes | slot.touching)
    }

    /// The contacts that bore a load in the last step.
    pub(crate) fn contacts(&self, lane: usize) -> Vec<Contact> {
        let steps_per_second = R::broadcast(self.cpu, self.tables.steps_per_second);
        let slots = self.tables.slots.iter().zip(&self.slots);
        let mut next_contact = 0;
        let contacts = slots.filter(|(_, slot)| slot.acting.contains(lane)).map(|(table, _)| {
            next_contact = next_contact.max(table.group) + 1;
            let rows = &self.contacts[next_contact - 1].rows;
            let [z, x, y] = [0, 1, 2].map(|k| rows.impulse[k] * steps_per_second);
            let mut point = self.origin + self.locate(&table.center);
            point.z -= R::broadcast(self.cpu, table.radius);
            if S::AXES.len() == 2 {
                let link = self.skeleton.bones[table.center.link].pose.position;
                point.y = R::broadcast(self.cpu, table.center.point.vector.y) + link[1];
            }
            let point = point.lane(lane);
            Contact { body: table.body, point, force: Vector { x, y, z }.lane(lane) }
        });
        contacts.filter(|contact| contact.force[2] > 0.0).collect()
    }

    /// Latches a slot as if it had been the lower end at `anchor`.
    #[cfg(test)]
    pub(crate) fn latch(&mut self, lane: usize, slot: usize, anchor: [f64; 2]) {
        let slot = &mut self.slots[slot];
        slot.acting.insert(lane);
        slot.touching.insert(lane);
        slot.anchor.iter_mut().zip(anchor).for_each(|(part, value)| part.set_lane(lane, value));
    }
}
