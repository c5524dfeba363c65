//! Pendulums and springs, against their closed forms.

use std::f64::consts::TAU;

use approx::{assert_abs_diff_eq, assert_relative_eq};
use ethogram::Seed;
use ethogram::physics::{Body, Geom, Inertia, Joint, Model, Motor, Simulation};
use rand::Rng;

use crate::{GRAVITY, X, Y, Z, coast, simulate};

/// The time between the first two downward crossings of zero.
fn period(mut robot: Simulation) -> f64 {
    let mut crossings = Vec::new();
    for step in 0..1_000_000 {
        let before = robot.positions()[0];
        robot.step(&[]).unwrap();
        let after = robot.positions()[0];
        if before > 0.0 && after <= 0.0 {
            crossings.push(f64::from(step) + before / (before - after));
        }
        if let [first, second] = crossings[..] {
            return (second - first) * robot.model().time_step();
        }
    }
    panic!("{robot:?} does not swing");
}

#[test]
fn a_pendulum_has_the_period_of_the_elliptic_integral() {
    let mut generator = Seed(1).generator();
    for axis in [X, Y, [1.0, 2.0, 0.0], [0.0, -1.0, 0.0]].repeat(3) {
        let [mass, length, moment, amplitude]: [f64; 4] =
            [0.5..5.0, 0.2..1.0, 0.01..0.3, 0.05..2.5].map(|range| generator.random_range(range));
        let bob = Inertia::diagonal(mass, [moment; 3]).center([0.0, 0.0, -length]);
        let arm = Body::new("arm").inertia(bob).joint(Joint::hinge("pivot", axis).start(amplitude));
        // The integral is a quotient of the arithmetic-geometric mean.
        let (mean, _) = (0..8).fold((1.0, (amplitude / 2.0).cos()), |(a, b): (f64, f64), _| {
            ((a + b) / 2.0, (a * b).sqrt())
        });
        let small = TAU * ((moment + mass * length * length) / (mass * GRAVITY * length)).sqrt();
        // The period's error is of second order: (ω h)² is at most 5e-5.
        let ours = period(simulate(Model::builder(arm).time_step(1e-3)));
        assert_relative_eq!(ours, small / mean, max_relative = 2e-5);
    }
}

fn slider(joint: Joint) -> Body {
    Body::new("slider").joint(joint).geom(Geom::sphere(0.1).mass(2.0).collides(false))
}

#[test]
fn a_spring_swings_the_mass_and_the_armature() {
    for axis in [X, Y] {
        let joint = Joint::slide("rail", axis).stiffness(50.0).armature(1.0).start(0.1);
        let ours = period(simulate(Model::builder(slider(joint)).time_step(1e-3)));
        assert_relative_eq!(ours, TAU * (3.0_f64 / 50.0).sqrt(), max_relative = 2e-5);
    }
}

#[test]
fn a_spring_and_a_damper_far_too_stiff_for_the_step_settle_where_the_forces_balance() {
    let joint = Joint::slide("rail", Z).stiffness(1e7).damping(1e5).spring_reference(0.3);
    let mut robot = simulate(Model::builder(slider(joint)).time_step(0.01));
    coast(&mut robot, 2.0);
    assert_abs_diff_eq!(robot.positions()[0], 0.3 - 2.0 * GRAVITY / 1e7, epsilon = 1e-12);
}

#[test]
fn motors_on_one_joint_add_up_after_their_controls_are_clamped() {
    let model = Model::builder(slider(Joint::slide("rail", X).damping(40.0)))
        .motor(Motor::new("rail").gear(30.0).control_range(-1.0, 2.0))
        .motor(Motor::new("rail").gear(-4.0));
    let mut robot = simulate(model);
    (0..1000).for_each(|_| robot.step(&[9.0, 5.0]).unwrap());
    assert_abs_diff_eq!(robot.velocities()[0], (60.0 - 20.0) / 40.0, epsilon = 1e-12);
}
