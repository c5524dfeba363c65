//! Projected Gauss-Seidel on the rows of a step, from zero impulses.
//!
//! E. Catto, *Iterative Dynamics with Temporal Coherence*, GDC 2005, in the order in which Bullet
//! visits the rows. Each update waits for the one before, so the code is arranged for short chains of
//! dependent operations rather than for few operations.

use super::Engine;
use super::limits::TwoLimits;
use super::rows::{Entries, HEAD, Rows};
use super::space::Space;
use crate::lanes::Real;
use crate::physics::vector::less_product;

impl<R: Real, S: Space> Engine<R, S> {
    #[inline(always)]
    pub(super) fn solve(&mut self) {
        let head = *self.whitened.first_chunk().expect("it has room for a head");
        let mut velocity = Velocity { head, joints: &mut self.whitened[S::FREEDOMS..] };
        let (limits, active_limits) = (&mut self.limits[..], &self.active_limits[..]);
        let (contacts, active_contacts) = (&mut self.contacts[..], &self.active_contacts[..]);
        for sweep in 0..self.tables.sweeps {
            if sweep % 2 == 0 {
                for &two in active_limits.iter().rev() {
                    velocity.push_both(&mut limits[two], [1, 0]);
                }
            } else {
                for &two in active_limits {
                    velocity.push_both(&mut limits[two], [0, 1]);
                }
            }
            for &contact in active_contacts {
                velocity.push(&mut contacts[contact].rows);
            }
            for &contact in active_contacts {
                let friction = R::broadcast(self.cpu, self.tables.slots[contact].friction);
                match S::AXES.len() {
                    2 => velocity.rub_along_line(&mut contacts[contact].rows, friction),
                    _ => velocity.rub_over_disc(&mut contacts[contact].rows, friction),
                }
            }
        }
        let head = velocity.head;
        self.whitened[..HEAD].copy_from_slice(&head);
    }
}

/// The whitened change of velocity.
struct Velocity<'a, R> {
    head: [R; HEAD],
    /// Those that are also in the head are out of date.
    joints: &'a mut [R],
}

impl<R: Real> Velocity<'_, R> {
    /// Updates one limit and then the other. The second's change is worked out beside the first's,
    /// and then corrected for it.
    #[inline(always)]
    fn push_both(&mut self, two: &mut TwoLimits<R>, [first, second]: [usize; 2]) {
        let TwoLimits { rows, coupling } = two;
        let wanted = self.plus_wanted([coupling.constant(0.0); 2], rows, [first, second]);
        let change = wanted[0].max(-rows.impulse[first]);
        let next = less_product(wanted[1], *coupling * rows.mass[second], change);
        self.apply(rows, [first, second], [change, next.max(-rows.impulse[second])]);
    }

    /// Updates a contact's normal. Like a limit, it can push but not pull.
    #[inline(always)]
    fn push(&mut self, rows: &mut Rows<R, 3>) {
        let old = rows.impulse[0];
        let [wanted] = self.plus_wanted([old.constant(0.0)], rows, [0]);
        self.apply(rows, [0], [wanted.max(-old)]);
    }

    /// Updates friction in the plane.
    #[inline(always)]
    fn rub_along_line(&mut self, rows: &mut Rows<R, 3>, friction: R) {
        let (most, old) = (rows.impulse[0] * friction, rows.impulse[1]);
        let [wanted] = self.plus_wanted([old.constant(0.0)], rows, [1]);
        self.apply(rows, [1], [wanted.clamp(-most - old, most - old)]);
    }

    /// Updates both rows of friction from the same velocity, and scales them back onto the cone.
    #[inline(always)]
    fn rub_over_disc(&mut self, rows: &mut Rows<R, 3>, friction: R) {
        let [normal, old_x, old_y] = rows.impulse;
        let [x, y] = self.plus_wanted([old_x, old_y], rows, [1, 2]);
        let (radius, square) = (normal * friction, x.mul_add(x, y * y));
        let onto_cone = square.sqrt() * (radius / square);
        let share = R::select(square.gt(radius * radius), onto_cone, radius.constant(1.0));

        // All but the last step of this is done while the root is under way.
        let [_, along_x, along_y] = &rows.head;
        for i in 0..HEAD {
            let without_x = less_product(self.head[i], along_x[i], old_x);
            let without = less_product(without_x, along_y[i], old_y);
            self.head[i] = along_x[i].mul_add(x, along_y[i] * y).mul_add(share, without);
        }
        self.apply_after_head(rows, [1, 2], [x.mul_add(share, -old_x), y.mul_add(share, -old_y)]);
    }

    /// `sums` plus the change of impulse that would bring each row of `which` to its target.
    #[inline(always)]
    fn plus_wanted<const K: usize, const N: usize>(
        &self,
        mut sums: [R; N],
        rows: &Rows<R, K>,
        which: [usize; N],
    ) -> [R; N] {
        let mut shortfalls = sums;
        for n in 0..N {
            shortfalls[n] = rows.target[which[n]];
        }
        for Entries { values, joint } in rows.tail() {
            for n in 0..N {
                shortfalls[n] = less_product(shortfalls[n], values[which[n]], self.joints[*joint]);
            }
        }
        for n in 0..N {
            // The mass goes into the row, which is at hand long before the velocity.
            let (mut y, w, mass) = (rows.head[which[n]], &self.head, rows.mass[which[n]]);
            for entry in &mut y {
                *entry *= mass;
            }
            let rest = shortfalls[n].mul_add(mass, sums[n]);
            let a = less_product(less_product(rest, y[0], w[0]), y[1], w[1]);
            sums[n] = (a - y[3].mul_add(w[3], y[2] * w[2])) - y[5].mul_add(w[5], y[4] * w[4]);
        }
        sums
    }

    /// Adds `changes` to the impulses of the rows in `which`, and their effect to the velocity.
    #[inline(always)]
    fn apply<const K: usize, const N: usize>(
        &mut self,
        rows: &mut Rows<R, K>,
        which: [usize; N],
        changes: [R; N],
    ) {
        for n in 0..N {
            for i in 0..HEAD {
                self.head[i] = rows.head[which[n]][i].mul_add(changes[n], self.head[i]);
            }
        }
        self.apply_after_head(rows, which, changes);
    }

    #[inline(always)]
    fn apply_after_head<const K: usize, const N: usize>(
        &mut self,
        rows: &mut Rows<R, K>,
        which: [usize; N],
        changes: [R; N],
    ) {
        for n in 0..N {
            rows.impulse[which[n]] += changes[n];
        }
        for Entries { values, joint } in rows.tail() {
            let mut velocity = self.joints[*joint];
            for n in 0..N {
                velocity = values[which[n]].mul_add(changes[n], velocity);
            }
            self.joints[*joint] = velocity;
        }
    }
}
