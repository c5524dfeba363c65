//! The second and third pass of the articulated-body algorithm (Featherstone 2008, table 7.1).
//!
//! The second pass factors the mass matrix as M⁻¹ = WᵀW without forming it. W takes a force inwards
//! to the efforts `u / √D` that it leaves at each joint, and Wᵀ, the third pass, takes those outwards
//! to accelerations. We depart from the book in carrying the accelerations due to velocities through
//! the first pass, as inverse dynamics does, which saves a matrix product for each link.

use super::rigid::Rigid;
use super::space::{Force, Inertia, Motion, Space};
use super::tables::LinkTable;
use super::{Engine, JointState, vectorized};
use crate::lanes::Real;
use crate::physics::vector::less_product;

/// A link with all that hangs from it, as its parent feels it.
#[derive(Clone, Copy)]
pub(super) struct Subtree<R: Real, S: Space> {
    /// Iᴬ.
    pub inertia: Inertia<R, S>,
    /// −pᴬ: the force that is left to accelerate it.
    pub force: Force<R, S>,
}

impl<R: Real, S: Space> Subtree<R, S> {
    pub fn zero(cpu: R::Cpu) -> Self {
        Self { inertia: Inertia(S::array(Force::<R, S>::zero(cpu).0)), force: Force::zero(cpu) }
    }

    /// A link on its own.
    #[inline(always)]
    pub fn of_link(rigid: &Rigid<R>, table: &LinkTable<R::Scalar>) -> Self {
        let mass = R::broadcast(rigid.force.x.cpu(), table.mass);
        let inertia = S::inertia(mass, rigid.moment, rigid.tensor);
        Self { inertia, force: Force(S::join(rigid.force, rigid.torque)) }
    }

    #[inline(always)]
    fn add(&mut self, other: &Self) {
        self.inertia.update(
            #[inline(always)]
            |i, j, entry| entry + other.inertia.0[i][j],
        );
        self.force = self.force.plus(other.force);
    }

    #[inline(always)]
    fn assign(&mut self, other: &Self) {
        self.inertia.update(
            #[inline(always)]
            |i, j, _| other.inertia.0[i][j],
        );
        self.force = other.force;
    }
}

/// The base's articulated inertia as L D Lᵀ, which treats its freedoms as one joint after another.
/// A fixed base is all zeros: no force moves it.
#[derive(Clone, Copy)]
pub(super) struct BaseFactor<R: Real, S: Space> {
    /// L, below the diagonal.
    gains: Inertia<R, S>,
    /// 1 / √D.
    whitening: S::Array<R>,
}

impl<R: Real, S: Space> BaseFactor<R, S> {
    pub fn zero(cpu: R::Cpu) -> Self {
        let Subtree { inertia, force } = Subtree::zero(cpu);
        Self { gains: inertia, whitening: force.0 }
    }

    #[inline(always)]
    fn factor(&mut self, mut inertia: Inertia<R, S>, least: R) {
        for k in 0..S::FREEDOMS {
            let inverse = least.constant(1.0) / least.max(inertia.0[k][k]);
            self.whitening[k] = inverse.sqrt();
            for i in 0..S::FREEDOMS {
                if i > k {
                    let gain = inertia.0[i][k] * inverse;
                    self.gains.0[i][k] = gain;
                    for j in 0..S::FREEDOMS {
                        if j > k && j <= i {
                            inertia.0[i][j] = less_product(inertia.0[i][j], gain, inertia.0[j][k]);
                        }
                    }
                }
            }
        }
    }

    /// The base's rows of W.
    #[inline(always)]
    pub fn whiten(&self, Force(mut force): Force<R, S>) -> S::Array<R> {
        for k in 0..S::FREEDOMS {
            for i in 0..S::FREEDOMS {
                if i > k {
                    force[i] = less_product(force[i], self.gains.0[i][k], force[k]);
                }
            }
            force[k] *= self.whitening[k];
        }
        force
    }

    /// The base's rows of Wᵀ.
    #[inline(always)]
    fn motion(&self, whitened: &[R]) -> Motion<R, S> {
        let mut motion = self.whitening;
        for k in (0..S::FREEDOMS).rev() {
            motion[k] *= whitened[k];
            for i in (0..S::FREEDOMS).rev() {
                if i > k {
                    motion[k] = less_product(motion[k], self.gains.0[i][k], motion[i]);
                }
            }
        }
        Motion(motion)
    }
}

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
        vectorized!(self.cpu, self.pass_inwards());
    }

    #[inline(always)]
    fn pass_inwards(&mut self) {
        let cpu = self.cpu;
        let time = R::broadcast(cpu, self.tables.time_step);
        let count = self.links.len();
        let (links, tables) = (&mut self.links[..], &self.tables.links[..count]);
        let (subtrees, joints) = (&mut self.subtrees[..count], &self.joints[..count - 1]);
        let rigids = &self.rigids[..count];
        let (whitened_base, whitened) = self.whitened.split_at_mut(S::FREEDOMS);

        for index in (0..count).rev() {
            let (link, table) = (&mut links[index], &tables[index]);
            let mut subtree = Subtree::of_link(&rigids[index], table);
            if table.has_children {
                subtree.add(&subtrees[index]);
            }
            let armature = R::broadcast(cpu, table.armature);
            let least = R::broadcast(cpu, table.least_inertia);
            if index == 0 {
                if self.skeleton.floating {
                    for i in 0..S::FREEDOMS {
                        subtree.inertia.0[i][i] += armature;
                    }
                    self.base_factor.factor(subtree.inertia, least);
                }
                let damping = -R::broadcast(cpu, table.damping);
                let force = subtree.force.plus_scaled(Force(link.velocity.0), damping);
                let whitened = self.base_factor.whiten(force.scaled(time));
                for i in 0..S::FREEDOMS {
                    whitened_base[i] = whitened[i];
                }
                break;
            }

            let momentum = subtree.inertia.times(link.axis);
            let inverse = time.constant(1.0) / least.max(link.axis.dot(momentum) + armature);
            let effort = joints[index - 1].total_effort(table) + link.axis.dot(subtree.force);
            let (gain, whitening) = (momentum.scaled(inverse), inverse.sqrt());
            (link.gain, link.whitening) = (gain, whitening);
            whitened[index - 1] = effort * time * whitening;

            subtree.inertia.update(
                #[inline(always)]
                |i, j, entry| less_product(entry, gain.0[i], momentum.0[j]),
            );
            subtree.force = subtree.force.plus_scaled(gain, -effort);
            match table.is_last_child {
                true => subtrees[table.parent].assign(&subtree),
                false => subtrees[table.parent].add(&subtree),
            }
        }
    }

    /// The third pass. It hands each joint its change of velocity, and returns the base's.
    #[inline(always)]
    pub(super) fn accelerate(
        &mut self,
        mut apply: impl FnMut(&mut JointState<R>, R),
    ) -> Motion<R, S> {
        let links = &mut self.links[..];
        let (whitened_base, whitened) = self.whitened.split_at(S::FREEDOMS);
        let base = self.base_factor.motion(whitened_base);
        links[0].acceleration = base;
        let joints = self.joints.iter_mut().zip(whitened).zip(&self.tables.links[1..]);
        for (index, ((joint, &whitened), table)) in (1..).zip(joints) {
            let parent = links[table.parent].acceleration;
            let link = &mut links[index];
            let change = whitened.mul_add(link.whitening, -parent.dot(link.gain));
            if table.has_children {
                link.acceleration = parent.plus_scaled(link.axis, change);
            }
            apply(joint, change);
        }
        base
    }
}
