//! Projected Gauss-Seidel on the rows of a step, from zero impulses.
//!
//! E. Catto, *Iterative Dynamics with Temporal Coherence*, GDC 2005, in the order in which Bullet
//! visits the rows. Each update waits for the one before, so the code is arranged for short chains of
//! dependent operations rather than for few operations.

use super::Engine;
use super::rows::{HEAD, Pair, Rows};
use super::space::Space;
use crate::lanes::Real;
use crate::physics::vector::less_product;

impl<R: Real, S: Space> Engine<R, S> {
    #[inline(always)]
    pub(super) fn solve(&mut self) {
        let (head, tail) = self.whitened.split_first_chunk_mut().expect("it has room for a head");
        let mut velocity = Velocity { head: *head, tail: tail.as_chunks_mut().0 };
        let (limits, active_limits) = (&mut self.limits[..], &self.active_limits[..]);
        let (slots, active_slots) = (&mut self.slots[..], &self.active_slots[..]);
        for sweep in 0..self.tables.sweeps {
            for turn in 0..active_limits.len() {
                let place = if sweep % 2 == 0 { active_limits.len() - 1 - turn } else { turn };
                velocity.push(&mut limits[active_limits[place]]);
            }
            for &slot in active_slots {
                velocity.push(&mut slots[slot].rows);
            }
            for &slot in active_slots {
                let friction = R::broadcast(self.cpu, self.tables.slots[slot].friction);
                match S::AXES.len() {
                    2 => velocity.rub_along_line(&mut slots[slot].rows, friction),
                    _ => velocity.rub_over_disc(&mut slots[slot].rows, friction),
                }
            }
        }
        *head = velocity.head;
    }
}

/// The whitened change of velocity.
struct Velocity<'a, R> {
    head: [R; HEAD],
    tail: &'a mut [[R; 2]],
}

impl<R: Real> Velocity<'_, R> {
    /// Updates a limit or a contact's normal, which can push but not pull.
    #[inline(always)]
    fn push<const K: usize>(&mut self, rows: &mut Rows<R, K>) {
        let [wanted] = self.shortfall(rows, 0, [rows.target[0]]);
        let change = wanted.max(-rows.impulse[0]);
        self.apply(rows, 0, [change]);
    }

    /// Updates friction in the plane.
    #[inline(always)]
    fn rub_along_line(&mut self, rows: &mut Rows<R, 3>, friction: R) {
        let tiny = friction.constant(f32::MIN_POSITIVE.into());
        let most = rows.impulse[0] * (friction * rows.scale[0] / rows.scale[1].max(tiny));
        let [wanted] = self.shortfall(rows, 1, [rows.target[1]]);
        let change = wanted.clamp(-most - rows.impulse[1], most - rows.impulse[1]);
        self.apply(rows, 1, [change]);
    }

    /// Updates both rows of friction from the same velocity, and scales them back onto the cone.
    #[inline(always)]
    fn rub_over_disc(&mut self, rows: &mut Rows<R, 3>, friction: R) {
        let [normal, old_x, old_y] = rows.impulse;
        let radius = normal * (friction * rows.scale[0]);
        let [x, y] = self.shortfall(rows, 1, [rows.target[1] + old_x, rows.target[2] + old_y]);
        let (true_x, true_y) = (x * rows.scale[1], y * rows.scale[2]);
        let square = true_x.mul_add(true_x, true_y * true_y);
        // The root and the quotient are worked out side by side. For 0 / 0, `min` gives 1.
        let share = (square.sqrt() * (radius / square)).min(radius.constant(1.0));
        self.apply(rows, 1, [x.mul_add(share, -old_x), y.mul_add(share, -old_y)]);
    }

    /// `targets` less the velocities of `N` rows, from row `first`.
    #[inline(always)]
    fn shortfall<const K: usize, const N: usize>(
        &self,
        rows: &Rows<R, K>,
        first: usize,
        mut targets: [R; N],
    ) -> [R; N] {
        for Pair { entries: [inner, outer], place, .. } in &rows.tail {
            let w = &self.tail[*place];
            for n in 0..N {
                let rest = less_product(targets[n], outer[first + n], w[1]);
                targets[n] = less_product(rest, inner[first + n], w[0]);
            }
        }
        for n in 0..N {
            let (y, w) = (&rows.head[first + n], &self.head);
            let a = y[1].mul_add(w[1], y[0] * w[0]);
            let b = y[3].mul_add(w[3], y[2] * w[2]);
            let c = y[5].mul_add(w[5], y[4] * w[4]);
            targets[n] = (targets[n] - a) - (b + c);
        }
        targets
    }

    /// Adds `changes` to the impulses of `N` rows, from row `first`.
    #[inline(always)]
    fn apply<const K: usize, const N: usize>(
        &mut self,
        rows: &mut Rows<R, K>,
        first: usize,
        changes: [R; N],
    ) {
        for n in 0..N {
            for i in 0..HEAD {
                self.head[i] = rows.head[first + n][i].mul_add(changes[n], self.head[i]);
            }
            rows.impulse[first + n] += changes[n];
        }
        for Pair { entries, place, .. } in &rows.tail {
            for (velocity, entries) in self.tail[*place].iter_mut().zip(entries) {
                for n in 0..N {
                    *velocity = entries[first + n].mul_add(changes[n], *velocity);
                }
            }
        }
    }
}
