//! Velocities, momentum and energy from body poses alone, by central differences. Poses share no
//! code with the dynamics, so they are a second route to each answer.

use std::array::from_fn;

use ethogram::physics::{Pose, Rotation, Simulation};

use crate::GRAVITY;
use crate::trees::Tree;

/// Truncation (its square) and rounding (1e-16 over it) both leave a velocity right to about 1e-10.
const INSTANT: f64 = 1e-5;

pub fn dot(a: [f64; 3], b: [f64; 3]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn cross(a: [f64; 3], b: [f64; 3]) -> [f64; 3] {
    from_fn(|i| a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3])
}

/// A body now, and an instant before and after.
pub struct Movement {
    pub pose: Pose,
    before: Pose,
    after: Pose,
}

impl Movement {
    /// How each body moves at these `velocities` of the joints.
    pub fn of_bodies(robot: &Simulation, velocities: &[f64]) -> Vec<Self> {
        let [before, after] = [-INSTANT, INSTANT].map(|time| poses_after(robot, velocities, time));
        let poses = robot.body_poses().into_iter().zip(before).zip(after);
        poses.map(|((pose, before), after)| Self { pose, before, after }).collect()
    }

    /// The velocity in the world of a `point` of the body's frame.
    pub fn velocity(&self, point: [f64; 3]) -> [f64; 3] {
        from_fn(|i| (self.after.apply(point)[i] - self.before.apply(point)[i]) / (2.0 * INSTANT))
    }

    fn angular_velocity(&self) -> [f64; 3] {
        let [_, half_turn @ ..] =
            (self.after.orientation * self.before.orientation.inverse()).quaternion();
        half_turn.map(|part| part / INSTANT)
    }
}

fn poses_after(robot: &Simulation, velocities: &[f64], time: f64) -> Vec<Pose> {
    let (mut positions, mut rates) = (robot.positions(), velocities.to_vec());
    if positions.len() > rates.len() {
        let spin = [0, 1, 2].map(|i| rates[3 + i] * time / 2.0);
        let turned = Rotation::from_quaternion(from_fn(|i| positions[3 + i]))
            * Rotation::from_quaternion([1.0, spin[0], spin[1], spin[2]]);
        positions[3..7].copy_from_slice(&turned.quaternion());
        rates.splice(3..6, [0.0; 4]);
    }
    positions.iter_mut().zip(rates).for_each(|(position, rate)| *position += rate * time);
    let mut moved = robot.clone();
    moved.set_positions(&positions).unwrap();
    moved.body_poses()
}

/// Sums over the bodies. The angular momentum is about the center of mass.
#[derive(Default)]
pub struct Totals {
    pub mass: f64,
    pub momentum: [f64; 3],
    pub angular_momentum: [f64; 3],
    pub kinetic_energy: f64,
    pub potential_energy: f64,
}

impl Totals {
    pub fn of(tree: &Tree, robot: &Simulation) -> Self {
        let (mut totals, middle) = (Self::default(), robot.center_of_mass());
        for (part, body) in tree.parts.iter().zip(Movement::of_bodies(robot, &robot.velocities())) {
            let (center, velocity) = (body.pose.apply(part.center), body.velocity(part.center));
            let (axes, spin) =
                (body.pose.orientation * part.principal_axes, body.angular_velocity());
            let own = axes.apply(from_fn(|i| part.moments[i] * axes.inverse().apply(spin)[i]));
            let momentum = velocity.map(|speed| speed * part.mass);
            let orbital = cross(from_fn(|i| center[i] - middle[i]), momentum);
            totals.mass += part.mass;
            totals.momentum = from_fn(|i| totals.momentum[i] + momentum[i]);
            totals.angular_momentum = from_fn(|i| totals.angular_momentum[i] + own[i] + orbital[i]);
            totals.kinetic_energy += (dot(momentum, velocity) + dot(own, spin)) / 2.0;
            totals.potential_energy += part.mass * GRAVITY * center[2];
        }
        totals
    }

    pub fn energy(&self) -> f64 {
        self.kinetic_energy + self.potential_energy
    }
}
