//! Finds the places where the robot meets the ground in a step, and gives them rows.
//!
//! Every lane pays for every row. So the slots of a *group*, which have one body and one friction,
//! share their rows: a lane's first slot that acts takes the group's first contact, whichever it is.

use super::Engine;
use super::rows::{Rows, may_close};
use super::space::Space;
use crate::lanes::{LaneSet, Mask, Real};
use crate::physics::vector::Vector;

/// The state of a place where the robot can touch the ground.
#[derive(Clone)]
pub(super) struct Slot<R: Real> {
    /// The lanes in which it was below its threshold in the last step.
    pub touching: LaneSet,
    /// The lanes in which it had a contact then. If it has a latch, that is on in these.
    pub acting: LaneSet,
    /// The x and y at which it last was the lower end.
    pub anchor: [R; 2],
}

impl<R: Real> Slot<R> {
    pub(super) fn new(zero: R) -> Self {
        Self { touching: LaneSet::EMPTY, acting: LaneSet::EMPTY, anchor: [zero; 2] }
    }

    /// The lower end of a capsule moves its anchor along. The other holds on while it stays near.
    #[inline(always)]
    fn latch(&mut self, point: Vector<R>, is_lower: R::Mask, threshold: R) {
        let x = R::select(is_lower, point.x, self.anchor[0]);
        let y = R::select(is_lower, point.y, self.anchor[1]);
        self.anchor = [x, y];
        let (slid_x, slid_y) = (point.x - x, point.y - y);
        let stayed = slid_x.mul_add(slid_x, slid_y * slid_y).le(threshold * threshold);
        self.acting = (self.acting | is_lower.to_set()) & self.touching & stayed.to_set();
    }
}

/// A slot in each of some lanes, and its rows. There are as many as slots, and each belongs to the
/// group of the slot with its index.
#[derive(Clone)]
pub(super) struct ContactRows<R: Real> {
    /// Along z, x and, in space, y.
    pub rows: Rows<R, 3>,
    lanes: LaneSet,
    point: Vector<R>,
}

impl<R: Real> ContactRows<R> {
    pub(super) fn new(cpu: R::Cpu, rows: Rows<R, 3>) -> Self {
        Self { rows, lanes: LaneSet::EMPTY, point: Vector::zero(cpu) }
    }
}

impl<R: Real, S: Space> Engine<R, S> {
    #[inline(always)]
    pub(super) fn find_contacts(&mut self, live: LaneSet) {
        let (cpu, tables, origin) = (self.cpu, &self.tables, self.origin);
        for index in self.active_contacts.drain(..) {
            self.contacts[index].lanes = LaneSet::EMPTY;
        }
        for (table, slot) in tables.slots.iter().zip(&mut self.slots) {
            let link = &self.links[table.center.link];
            let center = link.locate(&table.center.point);
            let point = Vector { z: center.z - R::broadcast(cpu, table.radius), ..center };
            let (height, threshold) = (origin.z + point.z, R::broadcast(cpu, table.threshold));
            slot.touching = height.lt(threshold).to_set() & live;
            match &table.latch {
                None => {
                    let time = R::broadcast(cpu, tables.time_step);
                    slot.acting = may_close(height, link.velocity.at(point).z, time) & live;
                }
                Some(_) if slot.touching.is_empty() => slot.acting = LaneSet::EMPTY,
                Some((other, wins_tie)) => {
                    let other = link.locate(&other.point).z;
                    let is_lower = if *wins_tie { center.z.le(other) } else { center.z.lt(other) };
                    slot.latch(origin + point, is_lower, threshold);
                }
            }

            let (mut homeless, mut index) = (slot.acting, table.group);
            while !homeless.is_empty() {
                let contact = &mut self.contacts[index];
                if contact.lanes.is_empty() {
                    // In all lanes, as an old point may be a NaN that a mass of 0 would not cancel.
                    contact.point = point;
                    self.active_contacts.push(index);
                } else {
                    let taken = Mask::from_set(cpu, contact.lanes);
                    contact.point = Vector::select(taken, contact.point, point);
                }
                (homeless, contact.lanes) = (homeless & contact.lanes, homeless | contact.lanes);
                index += 1;
            }
        }
    }

    #[inline(always)]
    pub(super) fn fill_contact_rows(&mut self) {
        let (cpu, tables, links) = (self.cpu, &self.tables, &self.links[..]);
        let (zero, one) = (R::splat(cpu, 0.0), R::splat(cpu, 1.0));
        for &index in &self.active_contacts {
            let ContactRows { ref mut rows, lanes, point } = self.contacts[index];
            let mut at_base = [S::array(zero); 3];
            for i in 0..S::FREEDOMS {
                let Vector { x, y, z } = self.factor.base.velocity_at(i, point);
                (at_base[0][i], at_base[1][i], at_base[2][i]) = (z, x, y);
            }
            let mobilities = rows.whiten(
                &self.factor,
                S::AXES.len(),
                [[0, 0], [1, 1], [2, 2]],
                at_base,
                #[inline(always)]
                |joint| {
                    let Vector { x, y, z } = links[joint + 1].axis.at(point);
                    [z, x, y]
                },
            );

            // Above the ground the point may just arrive. Inside it, it is pushed back.
            let gap = self.origin.z + point.z + R::broadcast(cpu, tables.contact_slop);
            let arrival = -gap * R::broadcast(cpu, tables.steps_per_second);
            let correction = (-gap * R::broadcast(cpu, tables.contact_rate))
                .min(R::broadcast(cpu, tables.max_correction_speed));
            let Vector { x, y, z } = links[tables.slots[index].center.link].velocity.at(point);
            let targets = [R::select(gap.gt(zero), arrival, correction) - z, -x, -y];
            let acting = R::select(Mask::from_set(cpu, lanes), one, zero);
            for k in 0..S::AXES.len() {
                rows.mass[k] = acting / R::broadcast(cpu, tables.least_mobility).max(mobilities[k]);
                (rows.target[k], rows.impulse[k]) = (targets[k], zero);
            }
        }
    }
}
