//! From efforts to changes of velocity: inwards through W, and outwards through Wᵀ.
//!
//! We depart from Featherstone's articulated-body algorithm in carrying the accelerations due to
//! velocities through the first pass, as inverse dynamics does, which saves a matrix product a link.

use super::factor::{Factor, JointFactor};
use super::space::{Force, Motion, Space};
use super::tables::LinkTable;
use super::{Engine, JointState, vectorized};
use crate::lanes::Real;
use crate::physics::vector::{inverse_root, less_product};

impl<R: Real> JointState<R> {
    /// τ: the effort of the motors, the spring and the damper.
    #[inline(always)]
    pub(super) fn total_effort(&self, table: &LinkTable<R::Scalar>) -> R {
        let cpu = self.effort.cpu();
        let stretch = self.position - R::broadcast(cpu, table.spring_reference);
        let sprung = less_product(self.effort, R::broadcast(cpu, table.stiffness), stretch);
        less_product(sprung, R::broadcast(cpu, table.damping), self.velocity)
    }
}

impl<R: Real, S: Space> Engine<R, S> {
    /// The second pass. It leaves in `whitened` the step that the robot would take unconstrained.
    pub(super) fn articulate(&mut self) {
        vectorized!(self.cpu, self.weigh_links());
        vectorized!(self.cpu, {
            self.free_joints();
            self.free_base();
        });
    }

    /// Lets the joints give way, from the leaves inwards.
    #[inline(always)]
    fn free_joints(&mut self) {
        let count = self.joints.len();
        let (links, tables) = (&self.links[1..=count], &self.tables.links[1..=count]);
        let whitened = &mut self.whitened[S::FREEDOMS..][..count];
        for &joint in &self.tables.inwards {
            let Factor { joints, couplings, cuts, .. } = &mut self.factor;
            let (axis, table) = (links[joint].axis, &tables[joint]);
            let (mut momentum, mut impulse) = (joints[joint].reaction, whitened[joint]);
            let mut inertia = axis.dot(momentum) + R::broadcast(self.cpu, table.armature);
            for outer in joint + 1..joint + 1 + table.descendants {
                let coupling = axis.dot(joints[outer].reaction);
                couplings[joint * count + outer] = coupling;
                impulse = less_product(impulse, coupling, whitened[outer]);
                if tables[outer].depth <= table.piece_end {
                    momentum = momentum.plus_scaled(joints[outer].reaction, -coupling);
                    inertia = less_product(inertia, coupling, coupling);
                } else if tables[outer].depth == table.piece_end + 1 {
                    let beyond = cuts[outer].times(axis);
                    (momentum, inertia) = (momentum.plus(beyond), inertia + axis.dot(beyond));
                }
            }
            let whitening = inverse_root(R::broadcast(self.cpu, table.least_inertia).max(inertia));
            joints[joint] = JointFactor { reaction: momentum.scaled(whitening), whitening };
            whitened[joint] = impulse * whitening;
            if table.is_cut {
                let (locked, beyond) = (cuts[joint], joint..joint + 1 + table.descendants);
                self.factor.cuts[joint] = self.factor.articulated(locked, beyond, table, tables);
            }
        }
    }

    #[inline(always)]
    fn free_base(&mut self) {
        let (cpu, whole) = (self.cpu, &self.composites[0]);
        let (table, tables) = self.tables.links.split_first().expect("there is a base");
        if self.skeleton.floating {
            let mut locked = S::inertia(R::broadcast(cpu, table.composite_mass), &whole.moments);
            for i in 0..S::FREEDOMS {
                locked.0[i][i] += R::broadcast(cpu, table.armature);
            }
            let inertia = self.factor.articulated(locked, 0..tables.len(), table, tables);
            self.factor.base.factor(inertia, R::broadcast(cpu, table.least_inertia));
        }

        let Factor { base, joints, .. } = &mut self.factor;
        let (whitened_base, whitened) = self.whitened.split_at_mut(S::FREEDOMS);
        let (base, damping) = (*base, -R::broadcast(cpu, table.damping));
        let force = whole.force.plus_scaled(Force(self.links[0].velocity.0), damping);
        let mut impulse = base.whiten(force.scaled(R::broadcast(cpu, self.tables.time_step)));
        for (joint, &taken) in joints.iter_mut().zip(&*whitened) {
            joint.reaction = base.whiten(joint.reaction);
            impulse = impulse.plus_scaled(joint.reaction, -taken);
        }
        for i in 0..S::FREEDOMS {
            whitened_base[i] = impulse.0[i];
        }
    }

    /// The base's part of the whitened change of velocity.
    #[inline(always)]
    fn whitened_base(&self) -> Motion<R, S> {
        let (mut base, whitened) = (Motion::<R, S>::zero(self.cpu), &self.whitened[..S::FREEDOMS]);
        for i in 0..S::FREEDOMS {
            base.0[i] = whitened[i];
        }
        base
    }

    /// The base's change of velocity.
    #[inline(always)]
    pub(super) fn base_change(&self) -> Motion<R, S> {
        self.factor.base.motion(self.whitened_base())
    }

    /// Hands each joint its change of velocity, from the base outwards. It uses up `whitened`.
    #[inline(always)]
    pub(super) fn joint_changes(&mut self, mut apply: impl FnMut(&mut JointState<R>, R)) {
        let base = self.whitened_base();
        let whitened = &mut self.whitened[S::FREEDOMS..];
        let joints = self.joints.iter_mut().zip(&self.factor.joints).zip(&self.tables.links[1..]);
        for (joint, ((state, factor), table)) in joints.enumerate() {
            let change = (whitened[joint] - base.dot(factor.reaction)) * factor.whitening;
            for outer in joint + 1..joint + 1 + table.descendants {
                let coupling = self.factor.coupling(joint, outer);
                whitened[outer] = less_product(whitened[outer], coupling, change);
            }
            apply(state, change);
        }
    }
}
