//! Constraint rows in whitened coordinates.
//!
//! A constraint with Jacobian J gets the row y = W Jᵀ. An impulse λ then changes the whitened
//! velocity w by λ y, and the constraint's own velocity by y · w. Only the base and the joints
//! between it and the constraint have entries.

use std::collections::BTreeSet;

use super::factor::Factor;
use super::skeleton::Skeleton;
use super::space::{Force, Motion, Space};
use super::tables::APPROACH_SPEED;
use crate::lanes::{LaneSet, Mask, Real};
use crate::physics::vector::less_product;

/// So many coordinates, from the first, are stored densely and stay in registers in the solver: a
/// base in space, or one in the plane and three joints.
pub(super) const HEAD: usize = 6;

/// Up to `K` rows that are worked out together: those of a contact, or of two limits.
#[derive(Clone)]
pub(super) struct Rows<R: Real, const K: usize> {
    pub head: [[R; HEAD]; K],
    /// For each joint on the way to the base, outermost first.
    chain: Box<[Entries<R, K>]>,
    /// How many of those are not in the head.
    tail_length: usize,
    /// The wanted change of each row's velocity.
    pub target: [R; K],
    /// The impulses so far.
    pub impulse: [R; K],
    /// The impulse that changes each row's velocity by 1. It is 0 in the lanes where the constraint
    /// does not act, which makes the row change nothing there, exactly as if it were left out.
    pub mass: [R; K],
}

/// What each row has for one joint.
#[derive(Clone)]
pub(super) struct Entries<R, const K: usize> {
    pub values: [R; K],
    pub joint: usize,
}

impl<R: Real, const K: usize> Rows<R, K> {
    /// Rows that act on `links`.
    pub(super) fn new<S: Space>(cpu: R::Cpu, skeleton: &Skeleton, links: &[usize]) -> Self {
        let zeros = [R::splat(cpu, 0.0); K];
        let joints: BTreeSet<_> =
            links.iter().flat_map(|&link| skeleton.chain(link)).map(|link| link - 1).collect();
        Self {
            head: [[zeros[0]; HEAD]; K],
            chain: joints.iter().rev().map(|&joint| Entries { values: zeros, joint }).collect(),
            tail_length: joints.range(HEAD - S::FREEDOMS..).count(),
            target: zeros,
            impulse: zeros,
            mass: zeros,
        }
    }

    /// The entries that are not in the head.
    #[inline(always)]
    pub(super) fn tail(&self) -> &[Entries<R, K>] {
        &self.chain[..self.tail_length]
    }

    /// Works out the first `count` rows. `at_base` is what they would be with the joints locked,
    /// and `jacobian` gives J's column for a joint.
    ///
    /// Returns, for each of `pairs` of rows, how much an impulse in one changes the other's velocity.
    #[inline(always)]
    pub(super) fn whiten<S: Space>(
        &mut self,
        factor: &Factor<R, S>,
        count: usize,
        pairs: [[usize; 2]; 3],
        mut at_base: [S::Array<R>; K],
        jacobian: impl Fn(usize) -> [R; K],
    ) -> [R; 3] {
        let mut products = [at_base[0][0].constant(0.0); 3];
        for place in 0..self.chain.len() {
            let (beyond, [own, ..]) = self.chain.split_at_mut(place) else { unreachable!() };
            let (column, mut values) = (&factor.joints[own.joint], jacobian(own.joint));
            for other in beyond {
                let coupling = factor.coupling(own.joint, other.joint);
                for k in 0..count {
                    values[k] = less_product(values[k], coupling, other.values[k]);
                }
            }
            for k in 0..count {
                values[k] *= column.whitening;
                own.values[k] = values[k];
                for i in 0..S::FREEDOMS {
                    at_base[k][i] = less_product(at_base[k][i], column.reaction.0[i], values[k]);
                }
                if own.joint < HEAD - S::FREEDOMS {
                    self.head[k][S::FREEDOMS + own.joint] = values[k];
                }
            }
            for (product, [a, b]) in products.iter_mut().zip(pairs) {
                *product = values[a].mul_add(values[b], *product);
            }
        }
        for k in 0..count {
            for i in 0..S::FREEDOMS {
                self.head[k][i] = at_base[k][i];
            }
        }
        for (product, [a, b]) in products.iter_mut().zip(pairs) {
            *product += Motion::<R, S>(at_base[a]).dot(Force(at_base[b]));
        }
        products
    }
}

/// The lanes in which a `gap` that is opening at `speed` might close within `time`.
#[inline(always)]
pub(super) fn may_close<R: Real>(gap: R, speed: R, time: R) -> LaneSet {
    let closing = speed.min(speed.constant(0.0));
    gap.lt(closing.mul_add(time * -2.0, time * APPROACH_SPEED)).to_set()
}
