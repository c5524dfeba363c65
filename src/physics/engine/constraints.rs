//! Finds the joint limits and the ground contacts that act in a step, and gives them rows.

use super::Engine;
use super::rows::{Rows, Source};
use super::space::{Force, Space};
use super::tables::APPROACH_SPEED;
use crate::lanes::{LaneSet, Mask, Real};
use crate::physics::vector::Vector;

/// The state of a place where the robot can touch the ground.
#[derive(Clone)]
pub(super) struct Slot<R: Real> {
    /// Along z, x and, in space, y.
    pub rows: Rows<R, 3>,
    /// The lanes in which it was below its threshold in the last step.
    pub touching: LaneSet,
    /// The lanes in which it is latched, and the x and y at which it last was the lower end.
    pub latched: LaneSet,
    pub anchor: [R; 2],
}

impl<R: Real> Slot<R> {
    pub fn new(rows: Rows<R, 3>) -> Self {
        let anchor = [rows.scale[0]; 2];
        Self { rows, touching: LaneSet::EMPTY, latched: LaneSet::EMPTY, anchor }
    }

    /// The lower end of a capsule moves its anchor along. The other holds on while it stays near.
    #[inline(always)]
    fn latch(&mut self, point: Vector<R>, is_lower: R::Mask, threshold: R) {
        let x = R::select(is_lower, point.x, self.anchor[0]);
        let y = R::select(is_lower, point.y, self.anchor[1]);
        self.anchor = [x, y];
        let (slid_x, slid_y) = (point.x - x, point.y - y);
        let stayed = slid_x.mul_add(slid_x, slid_y * slid_y).le(threshold * threshold);
        self.latched = (self.latched | is_lower.to_set()) & self.touching & stayed.to_set();
    }
}

/// The lanes in which a `gap` that is opening at `speed` might close within `time`.
#[inline(always)]
fn may_close<R: Real>(gap: R, speed: R, time: R) -> LaneSet {
    let closing = speed.min(speed.constant(0.0));
    gap.lt(closing.mul_add(time * -2.0, time * APPROACH_SPEED)).to_set()
}

impl<R: Real, S: Space> Engine<R, S> {
    #[inline(always)]
    pub(super) fn find_constraints(&mut self, live: LaneSet) {
        self.find_limits(live);
        self.find_contacts(live);
    }

    /// A joint has one row, for whichever of its limits is nearer.
    #[inline(always)]
    fn find_limits(&mut self, live: LaneSet) {
        let (cpu, tables) = (self.cpu, &self.tables);
        let (zero, one) = (R::splat(cpu, 0.0), R::splat(cpu, 1.0));
        let tree = (&self.links[..], &self.base_factor);
        self.active_limits.clear();
        for (index, (limit, rows)) in tables.limits.iter().zip(&mut self.limits).enumerate() {
            let joint = &self.joints[limit.link - 1];
            let above_low = joint.position - R::broadcast(cpu, limit.range[0]);
            let below_high = R::broadcast(cpu, limit.range[1]) - joint.position;
            let gap = above_low.min(below_high);
            let inwards = R::select(above_low.lt(below_high), one, -one);
            let correction = -gap * R::broadcast(cpu, tables.limit_rate);
            let (acting, speed) = match tables.limit_ratchet {
                Some(depth) => {
                    let shallow = (-gap).lt(R::broadcast(cpu, depth));
                    (gap.le(zero).to_set(), R::select(shallow, correction, zero))
                }
                None => {
                    let time = R::broadcast(cpu, tables.time_step);
                    let arrival = -gap * R::broadcast(cpu, tables.steps_per_second);
                    let speed = R::select(gap.gt(zero), arrival, correction);
                    (may_close(gap, joint.velocity * inwards, time), speed)
                }
            };
            if !(acting & live).is_empty() {
                let sign = R::select(Mask::from_set(cpu, acting & live), inwards, zero);
                let target = speed.mul_add(inwards, -joint.velocity);
                let source = (Source::Joint(limit.link - 1), 1);
                rows.fill(tree, source, [target], sign, zero.constant(f32::MIN_POSITIVE.into()));
                self.active_limits.push(index);
            }
        }
    }

    #[inline(always)]
    fn find_contacts(&mut self, live: LaneSet) {
        let (cpu, tables) = (self.cpu, &self.tables);
        let (zero, one) = (R::splat(cpu, 0.0), R::splat(cpu, 1.0));
        let (links, origin) = (&self.links[..], self.origin);
        self.active_slots.clear();
        for (index, (table, slot)) in tables.slots.iter().zip(&mut self.slots).enumerate() {
            let link = &links[table.center.link];
            let center = link.locate(&table.center.point);
            let point = Vector { z: center.z - R::broadcast(cpu, table.radius), ..center };
            let (height, threshold) = (origin.z + point.z, R::broadcast(cpu, table.threshold));
            slot.touching = height.lt(threshold).to_set() & live;
            let acting = match &table.latch {
                None => {
                    let time = R::broadcast(cpu, tables.time_step);
                    may_close(height, link.velocity.at(point).z, time) & live
                }
                Some(_) if slot.touching.is_empty() => {
                    slot.latched = LaneSet::EMPTY;
                    continue;
                }
                Some((other, wins_tie)) => {
                    let other = link.locate(&other.point).z;
                    let is_lower = if *wins_tie { center.z.le(other) } else { center.z.lt(other) };
                    slot.latch(origin + point, is_lower, threshold);
                    slot.latched
                }
            };
            if acting.is_empty() {
                continue;
            }

            // Above the ground the point may just arrive. Inside it, it is pushed back.
            let gap = height + R::broadcast(cpu, tables.contact_slop);
            let arrival = -gap * R::broadcast(cpu, tables.steps_per_second);
            let correction = (-gap * R::broadcast(cpu, tables.contact_rate))
                .min(R::broadcast(cpu, tables.max_correction_speed));
            let velocity = link.velocity.at(point);
            let rise = R::select(gap.gt(zero), arrival, correction) - velocity.z;
            let source = (Source::Forces(unit_forces(point)), S::AXES.len());
            slot.rows.fill(
                (links, &self.base_factor),
                source,
                [rise, -velocity.x, -velocity.y],
                R::select(Mask::from_set(cpu, acting), one, zero),
                R::broadcast(cpu, tables.least_mobility),
            );
            self.active_slots.push(index);
        }
    }
}

/// Forces of 1 N at `point`, along z, x and y.
#[inline(always)]
fn unit_forces<R: Real, S: Space>(point: Vector<R>) -> [Force<R, S>; 3] {
    let Vector { x, y, z } = point;
    let (none, one) = (Vector::zero(x.cpu()), x.constant(1.0));
    [
        Force(S::join(Vector { z: one, ..none }, Vector { x: y, y: -x, ..none })),
        Force(S::join(Vector { x: one, ..none }, Vector { y: z, z: -y, ..none })),
        Force(S::join(Vector { y: one, ..none }, Vector { x: -z, z: x, ..none })),
    ]
}
