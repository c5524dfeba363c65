//! Constraint rows in whitened coordinates.
//!
//! A constraint with Jacobian J gets the row y = W Jᵀ. An impulse λ then changes the whitened
//! velocity w by λ y, and the constraint's own velocity by y · w. Only the base and the joints
//! between it and the constraint have entries. Rows are scaled to length 1, so that a Gauss-Seidel
//! update needs no division.

use super::Link;
use super::dynamics::BaseFactor;
use super::skeleton::Skeleton;
use super::space::{Force, Space};
use crate::lanes::Real;

/// So many coordinates, from the first, are stored densely and stay in registers in the solver: a
/// base in space, or one in the plane and three joints.
pub(super) const HEAD: usize = 6;

/// Up to `K` rows that act on the same link.
#[derive(Clone)]
pub(super) struct Rows<R: Real, const K: usize> {
    pub head: [[R; HEAD]; K],
    /// The entries after the head, outermost first.
    pub tail: Box<[Pair<R, K>]>,
    /// Which of the head's joints lie on the way to the base, as bits.
    head_joints: u8,
    /// The wanted change of each row's velocity, times `scale`.
    pub target: [R; K],
    /// The impulses so far, over `scale`.
    pub impulse: [R; K],
    /// What each row was multiplied by. It is 0 in the lanes where the constraint does not act,
    /// which makes the row change nothing there, exactly as if it were left out.
    pub scale: [R; K],
}

/// The entries for two neighboring coordinates. Taking them in twos gives a leg's rows loops of
/// one length, which the processor can predict.
#[derive(Clone)]
pub(super) struct Pair<R, const K: usize> {
    pub entries: [[R; K]; 2],
    /// Which pair it is, counted from the end of the head.
    pub place: usize,
    /// Which of its joints lie on the way to the base. The other's entries stay 0.
    on_chain: [bool; 2],
}

/// What starts a group of rows off.
#[derive(Clone, Copy)]
pub(super) enum Source<R: Real, S: Space, const K: usize> {
    /// A unit of effort at this joint.
    Joint(usize),
    /// These forces on the link.
    Forces([Force<R, S>; K]),
}

impl<R: Real, const K: usize> Rows<R, K> {
    pub fn new<S: Space>(cpu: R::Cpu, skeleton: &Skeleton, link: usize) -> Self {
        let zero = R::splat(cpu, 0.0);
        let (mut tail, mut head_joints) = (Vec::<Pair<R, K>>::new(), 0);
        for joint in skeleton.chain(link).map(|link| link - 1) {
            let Some(coordinate) = (S::FREEDOMS + joint).checked_sub(HEAD) else {
                head_joints |= 1 << joint;
                continue;
            };
            let place = coordinate / 2;
            let mut pair = (tail.pop_if(|pair| pair.place == place)).unwrap_or(Pair {
                entries: [[zero; K]; 2],
                place,
                on_chain: [false; 2],
            });
            pair.on_chain[coordinate % 2] = true;
            tail.push(pair);
        }
        Self {
            head: [[zero; HEAD]; K],
            tail: tail.into(),
            head_joints,
            target: [zero; K],
            impulse: [zero; K],
            scale: [zero; K],
        }
    }

    /// Fills the first `count` rows. `sign` is ±1 where they act and 0 elsewhere, and `targets` are
    /// the wanted changes of velocity in the direction of the source.
    #[inline(always)]
    pub fn fill<S: Space>(
        &mut self,
        (links, base): (&[Link<R, S>], &BaseFactor<R, S>),
        (source, count): (Source<R, S, K>, usize),
        targets: [R; K],
        sign: R,
        least_mobility: R,
    ) {
        let zero = sign.constant(0.0);
        let mut walk = Walk::new(source, count, zero);
        let mut head = [[zero; HEAD]; K];
        for pair in &mut self.tail {
            for half in [1, 0] {
                if pair.on_chain[half] {
                    let passed = walk.pass(links, 2 * pair.place + half + HEAD - S::FREEDOMS);
                    pair.entries[half][..count].copy_from_slice(&passed[..count]);
                }
            }
        }
        for joint in (0..HEAD - S::FREEDOMS).rev() {
            if self.head_joints >> joint & 1 == 1 {
                let passed = walk.pass(links, joint);
                for k in 0..count {
                    head[k][S::FREEDOMS + joint] = passed[k];
                }
            }
        }

        let mut scale = [zero; K];
        for k in 0..count {
            let at_base = base.whiten(walk.forces[k]);
            let mut mobility = walk.mobility[k];
            for i in 0..S::FREEDOMS {
                head[k][i] = at_base[i];
                mobility = at_base[i].mul_add(at_base[i], mobility);
            }
            scale[k] = sign / least_mobility.max(mobility).sqrt();
        }
        for k in 0..count {
            for i in 0..HEAD {
                self.head[k][i] = head[k][i] * scale[k];
            }
            (self.target[k], self.impulse[k], self.scale[k]) =
                (targets[k] * scale[k], zero, scale[k]);
        }
        for pair in &mut self.tail {
            for half in 0..2 {
                if pair.on_chain[half] {
                    for k in 0..count {
                        pair.entries[half][k] *= scale[k];
                    }
                }
            }
        }
    }
}

/// Forces on their way from a link to the base.
struct Walk<R: Real, S: Space, const K: usize> {
    source: Source<R, S, K>,
    count: usize,
    forces: [Force<R, S>; K],
    /// The sum of the squares of each row's entries so far. In the end it is J M⁻¹ Jᵀ.
    mobility: [R; K],
}

impl<R: Real, S: Space, const K: usize> Walk<R, S, K> {
    #[inline(always)]
    fn new(source: Source<R, S, K>, count: usize, zero: R) -> Self {
        let forces = match source {
            Source::Joint(_) => [Force::zero(zero.cpu()); K],
            Source::Forces(forces) => forces,
        };
        Self { source, count, forces, mobility: [zero; K] }
    }

    /// Takes the forces across `joint`, and returns their entries for it.
    #[inline(always)]
    fn pass(&mut self, links: &[Link<R, S>], joint: usize) -> [R; K] {
        let link = &links[joint + 1];
        let mut entries = [link.whitening; K];
        for k in 0..self.count {
            if matches!(self.source, Source::Joint(own) if own == joint) {
                self.forces[k] = link.gain.scaled(link.whitening.constant(-1.0));
            } else {
                let effort = link.axis.dot(self.forces[k]);
                self.forces[k] = self.forces[k].plus_scaled(link.gain, -effort);
                entries[k] *= effort;
            }
            self.mobility[k] = entries[k].mul_add(entries[k], self.mobility[k]);
        }
        entries
    }
}
