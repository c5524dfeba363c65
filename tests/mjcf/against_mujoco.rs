//! Models of our own, against what MuJoCo computes for them (see `tests/data/mjcf/reference.py`).

use approx::assert_abs_diff_eq;
use ethogram::physics::Simulation;
use serde::Deserialize;

use crate::{ANCHORED, DAMPED, FLOATING, PLANAR, parse};

#[derive(Deserialize)]
struct Reference {
    file: String,
    time_step: f64,
    masses: Vec<f64>,
    ranges: Vec<Option<[f64; 2]>>,
    states: Vec<State>,
}

#[derive(Deserialize)]
struct State {
    positions: Vec<f64>,
    velocities: Vec<f64>,
    controls: Vec<f64>,
    mass_matrix: Vec<f64>,
    accelerations: Vec<f64>,
}

/// MuJoCo finds a body's principal axes by an iteration that stops at about this precision.
const TOLERANCE: f64 = 1e-6;

#[track_caller]
fn assert_close(ours: &[f64], theirs: &[f64]) {
    assert_abs_diff_eq!(ours, theirs, epsilon = TOLERANCE);
}

fn assert_agrees_with_mujoco(file: &str, text: &str) {
    let references: Vec<Reference> =
        serde_json::from_str(include_str!("../data/mjcf/reference.json")).unwrap();
    let reference = references.into_iter().find(|reference| reference.file == file).unwrap();
    let model = parse(text).model;
    assert_eq!(model.time_step(), reference.time_step);
    assert_close(&model.body_masses(), &reference.masses);
    let ends = |ranges: Vec<Option<[f64; 2]>>| {
        ranges.into_iter().flat_map(Option::unwrap_or_default).collect::<Vec<_>>()
    };
    assert_close(&ends(model.joint_ranges()), &ends(reference.ranges));

    let mut simulation = Simulation::new(&model);
    for state in reference.states {
        simulation.set_positions(&state.positions).unwrap();
        simulation.set_velocities(&state.velocities).unwrap();
        assert_close(simulation.mass_matrix().as_slice().unwrap(), &state.mass_matrix);
        assert_close(&simulation.accelerations(&state.controls).unwrap(), &state.accelerations);
    }
}

#[test]
fn a_free_robot_with_classes_and_motors_agrees_with_mujoco() {
    assert_agrees_with_mujoco("floating.xml", FLOATING);
}

#[test]
fn a_planar_robot_with_a_total_mass_agrees_with_mujoco() {
    assert_agrees_with_mujoco("planar.xml", PLANAR);
}

#[test]
fn an_arm_with_its_own_euler_sequence_agrees_with_mujoco() {
    assert_agrees_with_mujoco("anchored.xml", ANCHORED);
}

#[test]
fn a_free_joint_with_armature_and_damping_agrees_with_mujoco() {
    assert_agrees_with_mujoco("damped.xml", DAMPED);
}
