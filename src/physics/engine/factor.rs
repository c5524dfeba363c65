//! The mass matrix, factored from the leaves inwards as M⁻¹ = WᵀW (Featherstone 2008, section 6.5).
//!
//! W takes efforts to *whitened* coordinates, in which the mass matrix is the identity, and Wᵀ takes
//! those to changes of velocity. The book's U and D are those of the articulated-body algorithm, but
//! we reach them from composite rigid bodies, less U Uᵀ / D for each joint that gives way. So short
//! limbs need no 6 × 6 inertia. Over many joints that difference would drown in rounding, so long
//! chains are *cut* into pieces, each of which hands its whole articulated inertia inwards.

use std::ops::Range;

use super::space::{Force, Inertia, Motion, Space};
use super::tables::LinkTable;
use crate::lanes::Real;
use crate::physics::vector::{Vector, less_product};

#[derive(Clone)]
pub(super) struct Factor<R: Real, S: Space> {
    pub base: BaseFactor<R, S>,
    pub joints: Vec<JointFactor<R, S>>,
    /// See [`coupling`](Self::coupling). It has a row for each joint.
    pub couplings: Vec<R>,
    /// For each joint at a cut, the inertia of what hangs from it: first that of its piece as one
    /// rigid body, and once the joint has given way the articulated one of all.
    pub cuts: Vec<Inertia<R, S>>,
}

#[derive(Clone, Copy)]
pub(super) struct JointFactor<R: Real, S: Space> {
    /// U / √D: what a unit of whitened effort at the joint takes out of the force on the base.
    ///
    /// It is worked out in place. It starts as the momentum of the locked composite, and once the
    /// base is factored it is in the base's whitened coordinates.
    pub reaction: Force<R, S>,
    /// 1 / √D.
    pub whitening: R,
}

impl<R: Real, S: Space> Factor<R, S> {
    pub(super) fn zero(cpu: R::Cpu, joints: usize) -> Self {
        let (zero, reaction) = (R::splat(cpu, 0.0), Force::zero(cpu));
        Self {
            base: BaseFactor(S::array(reaction.0)),
            joints: vec![JointFactor { reaction, whitening: zero }; joints],
            couplings: vec![zero; joints * joints],
            cuts: vec![Inertia(S::array(reaction.0)); joints],
        }
    }

    /// The inertia of `link` once `joints` give way, from that of its `locked` composite.
    /// `tables` has one for each joint.
    #[inline(always)]
    pub(super) fn articulated(
        &self,
        mut locked: Inertia<R, S>,
        joints: Range<usize>,
        link: &LinkTable<R::Scalar>,
        tables: &[LinkTable<R::Scalar>],
    ) -> Inertia<R, S> {
        for joint in joints {
            if tables[joint].depth <= link.piece_end {
                let Force(reaction) = self.joints[joint].reaction;
                locked.update(
                    #[inline(always)]
                    |i, j, entry| less_product(entry, reaction[i], reaction[j]),
                );
            } else if tables[joint].depth == link.piece_end + 1 {
                let Inertia(cut) = &self.cuts[joint];
                locked.update(
                    #[inline(always)]
                    |i, j, entry| entry + cut[i][j],
                );
            }
        }
        locked
    }

    /// What a unit of whitened effort at the `outer` joint takes out of the effort at the `inner`
    /// one. It is 0 unless the outer hangs from the inner.
    #[inline(always)]
    pub(super) fn coupling(&self, inner: usize, outer: usize) -> R {
        self.couplings[inner * self.joints.len() + outer]
    }
}

/// The base's block of W, which is lower triangular. A fixed base is all zeros: no force moves it.
#[derive(Clone, Copy)]
pub(super) struct BaseFactor<R: Real, S: Space>(S::Array<S::Array<R>>);

impl<R: Real, S: Space> BaseFactor<R, S> {
    /// Gaussian elimination, which treats the base's freedoms as one joint after another.
    #[inline(always)]
    pub(super) fn factor(&mut self, mut inertia: Inertia<R, S>, least: R) {
        // As a loop this is too long for the compiler to unroll, and the matrix leaves the registers.
        self.eliminate::<0>(&mut inertia, least);
        self.eliminate::<1>(&mut inertia, least);
        self.eliminate::<2>(&mut inertia, least);
        if S::FREEDOMS > 3 {
            self.eliminate::<3>(&mut inertia, least);
            self.eliminate::<4>(&mut inertia, least);
            self.eliminate::<5>(&mut inertia, least);
        }
    }

    /// Gives row `K`. The columns of `matrix` that have been cleared take up the inverse.
    #[inline(always)]
    fn eliminate<const K: usize>(&mut self, Inertia(matrix): &mut Inertia<R, S>, least: R) {
        let inverse = least.constant(1.0) / least.max(matrix[K][K]);
        let mut pivot_row = matrix[K];
        for j in K + 1..S::FREEDOMS {
            pivot_row[j] = matrix[j][K];
        }
        for i in K + 1..S::FREEDOMS {
            let gain = -pivot_row[i] * inverse;
            for j in 0..S::FREEDOMS {
                if j <= i {
                    matrix[i][j] = gain.mul_add(pivot_row[j], matrix[i][j]);
                }
            }
            matrix[i][K] = gain;
        }
        self.0[K][K] = inverse.sqrt();
        for j in 0..K {
            self.0[K][j] = pivot_row[j] * self.0[K][K];
        }
    }

    /// W times `force`.
    #[inline(always)]
    pub(super) fn whiten(&self, Force(force): Force<R, S>) -> Force<R, S> {
        let mut whitened = force;
        for i in 0..S::FREEDOMS {
            whitened[i] = self.0[i][0] * force[0];
            for j in 1..S::FREEDOMS {
                if j <= i {
                    whitened[i] = self.0[i][j].mul_add(force[j], whitened[i]);
                }
            }
        }
        Force(whitened)
    }

    /// Wᵀ times `whitened`.
    #[inline(always)]
    pub(super) fn motion(&self, Motion(whitened): Motion<R, S>) -> Motion<R, S> {
        let mut motion = whitened;
        for j in 0..S::FREEDOMS {
            motion[j] *= self.0[j][j];
            for i in 0..S::FREEDOMS {
                if i > j {
                    motion[j] = self.0[i][j].mul_add(whitened[i], motion[j]);
                }
            }
        }
        Motion(motion)
    }

    /// How fast `point` moves with the base for a unit of the whitened coordinate `i`.
    #[inline(always)]
    pub(super) fn velocity_at(&self, i: usize, point: Vector<R>) -> Vector<R> {
        let mut motion = Motion::<R, S>(self.0[i]);
        for j in 0..S::FREEDOMS {
            if j > i {
                motion.0[j] = point.x.constant(0.0);
            }
        }
        if i < S::AXES.len() { S::linear(&motion.0) } else { motion.at(point) }
    }
}
