//! A robot as the shapes of a replay.

use super::Model;
use super::geom::Form;
use crate::scene::{Frame, Point, Role, View};

impl Model {
    /// Draws the robot at `positions`, moved by `shift`, and highlights the bodies that touch.
    pub(crate) fn draw(
        &self,
        positions: &[f64],
        shift: [f64; 3],
        touches: impl Fn(usize) -> bool,
        frame: &mut Frame,
    ) {
        let single = |point: [f64; 3]| -> Point { point.map(|value| value as f32) };
        frame.view(if self.is_planar() { View::Side } else { View::Perspective });
        for (index, (body, pose)) in self.0.bodies.iter().zip(self.0.poses(positions)).enumerate() {
            let pose = super::Pose::at(shift) * pose;
            let role = if touches(index) { Role::Highlight } else { Role::Body };
            if index == 0 {
                frame.track(single(pose.apply(self.center_of_mass(0))));
            }
            for geom in &body.geoms {
                let pose = pose * geom.pose;
                match geom.form {
                    Form::Capsule { ends, radius } => {
                        let [from, to] = ends.map(|end| single(pose.apply(end)));
                        frame.capsule(from, to, radius as f32, role)
                    }
                    Form::Cuboid { half_sizes: [x, y, z] } => {
                        let edges = [[x, 0.0, 0.0], [0.0, y, 0.0], [0.0, 0.0, z]];
                        let edges = edges.map(|edge| single(pose.orientation.apply(edge)));
                        frame.cuboid(single(pose.position), edges, role)
                    }
                };
            }
        }
    }
}
