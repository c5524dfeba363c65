//! The terms of the equation of motion, for a user to look at. A step needs none of this.

use super::Engine;
use super::rigid::Rigid;
use super::space::{Force, Motion, Space};
use super::tables::Tables;
use crate::lanes::Double;

impl<S: Space> Engine<Double, S> {
    /// A copy with its links in place, whose springs and dampers act as in continuous time.
    pub(crate) fn at_this_instant(&self) -> Self {
        let tables = Tables::new(&self.skeleton, 0.0, std::convert::identity);
        let mut engine = Self { tables, ..self.clone() };
        engine.place_links();
        engine
    }

    /// Forward dynamics without contacts or limits.
    pub(crate) fn accelerations(mut self, controls: &[Double]) -> Vec<f64> {
        self.set_controls(controls);
        self.articulate();
        let mut joints = Vec::new();
        self.joint_changes(|_, change| joints.push(change));
        let base = self.base_change();
        let changes = (0..self.base_freedoms()).map(|i| base.0[i]).chain(joints);
        changes.map(|change| change.0 / self.tables.time_step).collect()
    }

    /// The efforts that give `accelerations`, by the recursive Newton-Euler algorithm (Featherstone
    /// 2008, table 5.1). Without `bias` they are the mass matrix times `accelerations`.
    pub(crate) fn efforts(&self, accelerations: &[f64], bias: bool) -> Vec<f64> {
        let (of_base, of_joints) = accelerations.split_at(self.base_freedoms());
        let (tables, bias) = (&self.tables.links, Double(f64::from(bias)));
        let mut motions = vec![Motion::<Double, S>::zero(()); tables.len()];
        of_base.iter().enumerate().for_each(|(i, &value)| motions[0].0[i] = Double(value));
        for (link, &value) in (1..).zip(of_joints) {
            let parent = motions[tables[link].parent];
            motions[link] = parent.plus_scaled(self.links[link].axis, Double(value));
        }

        let mut forces = vec![Force::zero(()); tables.len()];
        let mut efforts = accelerations.to_vec();
        for (link, table) in tables.iter().enumerate().rev() {
            let own = Rigid::of_link(&self.links[link], table, Double(self.tables.drag));
            let mass = Double(table.whole.mass);
            let force = forces[link].plus(S::momentum(mass, &own.moments, motions[link]));
            let force = force.plus_scaled(own.force, -bias);
            if let Some(joint) = link.checked_sub(1) {
                let passive = super::JointState { effort: Double(0.0), ..self.joints[joint] };
                let net = self.links[link].axis.dot(force) - passive.total_effort(table) * bias;
                efforts[of_base.len() + joint] = net.0 + table.armature * of_joints[joint];
                forces[table.parent] = forces[table.parent].plus(force);
            } else {
                for (i, acceleration) in of_base.iter().enumerate() {
                    let net = force.0[i] + self.base.velocity.0[i] * bias * table.damping;
                    efforts[i] = net.0 + table.armature * acceleration;
                }
            }
        }
        efforts
    }
}
