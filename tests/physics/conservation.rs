//! What stays the same in flight. The integrator is of first order, so a tenth of the step leaves a
//! tenth of the drift, while a wrong term would leave a drift that no step removes.

use ethogram::physics::Simulation;

use crate::trees::{Features, Root, Tree, random_values, trees};
use crate::witness::Totals;
use crate::{GRAVITY, coast};

const DURATION: f64 = 0.2;

/// Checks the drift, which `measure` finds at a given time step, as a share of its quantity.
#[track_caller]
fn assert_vanishes_with_the_step(tree: &Tree, measure: impl Fn(f64) -> f64) {
    let [coarse, fine] = [1e-3, 1e-4].map(measure);
    assert!(fine < 2e-3 && fine < 0.15 * coarse + 1e-9, "{tree}: {coarse}, then {fine}");
}

#[test]
fn motors_leave_momentum_to_gravity_alone() {
    for tree in trees(&Root::FLOATING, 10, Features::default()) {
        // A planar robot's constraints exert forces along y, and torques about x and z.
        let free = f64::from(tree.root == Root::Free);
        assert_vanishes_with_the_step(&tree, |step| {
            let mut robot = tree.launch(|model| model.time_step(step));
            let controls =
                random_values(&mut tree.generator("controls"), robot.model().motor_count(), 0.3);
            let before = Totals::of(&tree, &robot);
            (0..(DURATION / step).round() as usize).for_each(|_| robot.step(&controls).unwrap());
            let after = Totals::of(&tree, &robot);
            let fall = [0.0, 0.0, before.mass * GRAVITY * DURATION];
            let drift = (0..3).map(|i| {
                let linear = after.momentum[i] - before.momentum[i] + fall[i];
                let angular = after.angular_momentum[i] - before.angular_momentum[i];
                (linear * [1.0, free, 1.0][i]).hypot(angular * [free, 1.0, free][i])
            });
            drift.fold(0.0, f64::hypot) / before.mass
        });
    }
}

/// The largest change of energy in ten looks, over the largest kinetic energy.
fn energy_drift(tree: &Tree, mut robot: Simulation) -> f64 {
    let start = Totals::of(tree, &robot);
    let (mut drift, mut kinetic_energy) = (0.0_f64, start.kinetic_energy);
    for _ in 0..10 {
        coast(&mut robot, DURATION / 10.0);
        let now = Totals::of(tree, &robot);
        drift = drift.max((now.energy() - start.energy()).abs());
        kinetic_energy = kinetic_energy.max(now.kinetic_energy);
    }
    drift / kinetic_energy
}

#[test]
fn the_error_in_energy_shrinks_with_the_step() {
    for tree in trees(&Root::ALL, 10, Features::default()) {
        assert_vanishes_with_the_step(&tree, |step| {
            energy_drift(&tree, tree.launch(|model| model.time_step(step)))
        });
    }
}

#[test]
fn drag_only_takes_energy_away() {
    for tree in trees(&Root::ALL, 5, Features::default()) {
        let mut robot = tree.launch(|model| model.gravity([0.0; 3]).drag(1.0).time_step(5e-4));
        for _ in 0..5 {
            let before = Totals::of(&tree, &robot).kinetic_energy;
            coast(&mut robot, 0.05);
            // Every body loses its momentum at a rate of at least 1 per second.
            let most = before * (-2.0 * 0.05_f64).exp();
            assert!(Totals::of(&tree, &robot).kinetic_energy < most * 1.001, "{tree}");
        }
    }
}
