//! Finds the joint limits that act in a step, and gives them rows.

use super::rows::{Rows, may_close};
use super::skeleton::Skeleton;
use super::space::Space;
use super::tables::{LimitTable, Tables};
use super::{Engine, JointState};
use crate::lanes::{LaneSet, Mask, Real};

/// Two joints whose limits follow each other in the solver. Each has one row, for whichever of its
/// limits is nearer. If the last joint is alone, the second row is zeros.
#[derive(Clone)]
pub(super) struct TwoLimits<R: Real> {
    pub rows: Rows<R, 2>,
    /// How much an impulse in one changes the other's velocity.
    pub coupling: R,
}

impl<R: Real> TwoLimits<R> {
    pub(super) fn new<S: Space>(
        cpu: R::Cpu,
        skeleton: &Skeleton,
        limits: &[LimitTable<R::Scalar>],
    ) -> Self {
        let links: Vec<_> = limits.iter().map(|limit| limit.link).collect();
        Self { rows: Rows::new::<S>(cpu, skeleton, &links), coupling: R::splat(cpu, 0.0) }
    }
}

/// What a joint's nearer limit asks of a step.
struct Demand<R> {
    acting: LaneSet,
    /// The direction away from the limit, or 0 where it does not act.
    sign: R,
    /// The wanted change of the speed away from the limit.
    target: R,
}

impl<R: Real> Demand<R> {
    #[inline(always)]
    fn of(
        joint: &JointState<R>,
        limit: &LimitTable<R::Scalar>,
        tables: &Tables<R::Scalar>,
        live: LaneSet,
    ) -> Self {
        let cpu = joint.position.cpu();
        let (zero, one) = (R::splat(cpu, 0.0), R::splat(cpu, 1.0));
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
        Self {
            acting: acting & live,
            sign: R::select(Mask::from_set(cpu, acting & live), inwards, zero),
            target: (-joint.velocity).mul_add(inwards, speed),
        }
    }
}

impl<R: Real, S: Space> Engine<R, S> {
    #[inline(always)]
    pub(super) fn find_limits(&mut self, live: LaneSet) {
        let (cpu, tables) = (self.cpu, &self.tables);
        let (zero, least) = (R::splat(cpu, 0.0), R::splat(cpu, f32::MIN_POSITIVE.into()));
        self.active_limits.clear();
        for (index, (limits, two)) in tables.limits.chunks(2).zip(&mut self.limits).enumerate() {
            let second_live = if limits.len() == 2 { live } else { LaneSet::EMPTY };
            let (first, second) = (&limits[0], &limits[limits.len() - 1]);
            let joints = [first.link - 1, second.link - 1];
            let first = Demand::of(&self.joints[joints[0]], first, tables, live);
            let second = Demand::of(&self.joints[joints[1]], second, tables, second_live);
            if (first.acting | second.acting).is_empty() {
                continue;
            }
            let rows = &mut two.rows;
            let [a, b, coupling] = rows.whiten(
                &self.factor,
                2,
                [[0, 0], [1, 1], [0, 1]],
                [S::array(zero); 2],
                #[inline(always)]
                |joint| {
                    let entry = if joint == joints[0] { first.sign } else { zero };
                    [entry, if joint == joints[1] { second.sign } else { zero }]
                },
            );
            rows.mass = [first.sign.abs() / least.max(a), second.sign.abs() / least.max(b)];
            (rows.target, rows.impulse) = ([first.target, second.target], [zero; 2]);
            two.coupling = coupling;
            self.active_limits.push(index);
        }
    }
}
