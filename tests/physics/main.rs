//! The simulator on its own terms, through `Simulation`: the laws of mechanics on random trees, and
//! motions that have a closed form.

mod conservation;
mod dynamics;
mod ground;
mod limits;
mod oscillators;
mod refusals;
mod trees;
mod witness;

use ethogram::physics::{ModelBuilder, Simulation};

const GRAVITY: f64 = 9.81;
const X: [f64; 3] = [1.0, 0.0, 0.0];
const Y: [f64; 3] = [0.0, 1.0, 0.0];
const Z: [f64; 3] = [0.0, 0.0, 1.0];

fn simulate(model: ModelBuilder) -> Simulation {
    Simulation::new(&model.build().unwrap())
}

/// Steps for `seconds` with the motors off.
fn coast(robot: &mut Simulation, seconds: f64) {
    let controls = vec![0.0; robot.model().motor_count()];
    for _ in 0..(seconds / robot.model().time_step()).round() as usize {
        robot.step(&controls).unwrap();
    }
}

/// Compares two lists to `tolerance` times the size of the second, or of 1 if that is more.
#[track_caller]
fn assert_close(ours: &[f64], expected: &[f64], tolerance: f64, case: impl std::fmt::Display) {
    assert_eq!(ours.len(), expected.len(), "{case}");
    let size = expected.iter().fold(1.0, |size: f64, value| size.max(value.abs()));
    let close = ours.iter().zip(expected).all(|(a, b)| (a - b).abs() <= tolerance * size);
    assert!(close, "{case}:\n{ours:?}, expected\n{expected:?}");
}
