//! A robot as the shapes of a replay.

use super::Model;
use super::geom::Form;
use crate::scene::{Frame, Point, Role, Shape, View};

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
        frame.view(if self.is_planar() { View::Side } else { View::Perspective }).unit("m");
        let first = frame.shapes.len();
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
        if !self.is_planar() {
            start_limbs_at_spheres(&mut frame.shapes[first..]);
        }
    }
}

/// Moves each capsule's end that is buried in a larger sphere out to its surface. A replay paints
/// whole shapes over one another, so the buried part of a near leg would show through the torso.
fn start_limbs_at_spheres(shapes: &mut [(Shape, Role)]) {
    for index in 0..shapes.len() {
        let Shape::Capsule { ends: [center, other], radius: outer } = shapes[index].0 else {
            continue;
        };
        if center != other {
            continue;
        }
        let depth = |point: Point| {
            outer - (0..3).map(|axis| (point[axis] - center[axis]).powi(2)).sum::<f32>().sqrt()
        };
        for (shape, _) in shapes.iter_mut() {
            let Shape::Capsule { ends, radius } = shape else { continue };
            for (end, far) in [(0, 1), (1, 0)] {
                let (buried, clear) = (depth(ends[end]), -depth(ends[far]));
                if *radius < outer && buried > 0.0 && clear > 0.0 {
                    // Exact for a limb that points at the center.
                    let share = buried / (buried + clear);
                    ends[end] = [0, 1, 2]
                        .map(|axis| ends[end][axis] + share * (ends[far][axis] - ends[end][axis]));
                }
            }
        }
    }
}

#[test]
fn a_limb_from_the_middle_of_a_sphere_starts_at_its_surface() {
    let mut frame = Frame::default();
    frame.sphere([0.0; 3], 0.5, Role::Body).capsule([0.0; 3], [2.0, 0.0, 0.0], 0.1, Role::Body);
    let sphere = frame.shapes[0];
    start_limbs_at_spheres(&mut frame.shapes);
    let limb = Shape::Capsule { ends: [[0.5, 0.0, 0.0], [2.0, 0.0, 0.0]], radius: 0.1 };
    assert_eq!(frame.shapes, [sphere, (limb, Role::Body)]);
}
