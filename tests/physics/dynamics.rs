//! The equation of motion, by two routes at a time.

use ethogram::ndarray::Array1;
use ethogram::physics::Solver;

use crate::assert_close;
use crate::trees::{Features, Root, Tree, random_values, trees};
use crate::witness::Totals;

const PASSIVE: Features = Features { passive: true, limits: false, collides: false };

#[test]
fn inverse_dynamics_gives_back_the_efforts_of_forward_dynamics() {
    for tree in trees(&Root::ALL, 40, PASSIVE) {
        let robot = tree.launch(|model| model.drag(0.1));
        let controls =
            random_values(&mut tree.generator("controls"), robot.model().motor_count(), 9.0);
        let efforts = robot.efforts_for(&robot.accelerations(&controls).unwrap()).unwrap();
        let mut expected = vec![0.0; efforts.len() - controls.len()];
        expected.extend(controls);
        // Rounding, on forces of some hundred newtons.
        assert_close(&efforts, &expected, 1e-10, &tree);
    }
}

#[test]
fn the_mass_matrix_is_symmetric_and_gives_the_kinetic_energy_of_the_bodies() {
    for tree in trees(&Root::ALL, 40, Features::default()) {
        let robot = tree.launch(|model| model);
        let (matrix, velocities) = (robot.mass_matrix(), Array1::from(robot.velocities()));
        let transposed: Vec<_> = matrix.t().iter().copied().collect();
        assert_close(matrix.as_slice().unwrap(), &transposed, 1e-13, &tree);
        let energy = velocities.dot(&matrix.dot(&velocities)) / 2.0;
        assert_close(&[energy], &[Totals::of(&tree, &robot).kinetic_energy], 1e-8, &tree);
    }
}

#[test]
fn a_short_step_changes_the_velocities_by_the_accelerations() {
    const STEP: f64 = 1e-7;
    for tree in trees(&Root::ALL, 20, PASSIVE) {
        let mut robot = tree.launch(|model| model.time_step(STEP).drag(0.1));
        let controls =
            random_values(&mut tree.generator("controls"), robot.model().motor_count(), 9.0);
        let (before, expected) = (robot.velocities(), robot.accelerations(&controls).unwrap());
        robot.step(&controls).unwrap();
        let changes = (Array1::from(robot.velocities()) - Array1::from(before)) / STEP;
        // Implicit dampers add the step times their damping, up to 2, to an inertia from 0.01.
        assert_close(changes.as_slice().unwrap(), &expected, 2e-5, &tree);
    }
}

#[test]
fn a_planar_robot_steps_as_it_does_in_space() {
    let features = Features { passive: true, limits: true, collides: true };
    let mut contacts = 0;
    for tree in (0..12)
        .map(|seed| [Root::Planar, Root::NearlyPlanar].map(|root| Tree::new(root, seed, features)))
    {
        let [mut planar, mut spatial] =
            tree.each_ref().map(|tree| tree.drop(|model| model.drag(0.04)));
        let mut generator = tree[0].generator("controls");
        for _ in 0..400 {
            // Single steps, as the motion is chaotic.
            spatial.set_positions(&planar.positions()).unwrap();
            spatial.set_velocities(&planar.velocities()).unwrap();
            let controls = random_values(&mut generator, planar.model().motor_count(), 20.0);
            planar.step(&controls).unwrap();
            spatial.step(&controls).unwrap();
            // A contact divides the 1e-11 m by which the two differ by the step.
            assert_close(&planar.velocities(), &spatial.velocities(), 1e-6, &tree[0]);
            assert_close(&planar.positions(), &spatial.positions(), 1e-8, &tree[0]);
            contacts += planar.contacts().len();
        }
    }
    assert!(contacts > 1000, "{contacts}");
}

#[test]
fn a_simulation_that_is_reset_repeats_a_new_one() {
    let features = Features { passive: true, limits: true, collides: true };
    for tree in trees(&Root::FLOATING, 3, features) {
        let mut used = tree.drop(|model| model);
        crate::coast(&mut used, 0.5);
        used.reset();
        assert!(used.contacts().is_empty());
        let mut new = crate::simulate(tree.builder.clone());
        crate::coast(&mut used, 1.0);
        crate::coast(&mut new, 1.0);
        assert_eq!(used.positions(), new.positions(), "{tree}");
    }
}

#[test]
fn no_velocity_exceeds_the_cap() {
    for tree in trees(&Root::ALL, 3, Features::default()) {
        let mut robot = tree.launch(|model| model.solver(Solver::default().max_speed(5.0)));
        let controls = vec![1e4; robot.model().motor_count()];
        (0..50).for_each(|_| robot.step(&controls).unwrap());
        let of_joints = robot.velocities().into_iter().rev().take(controls.len());
        assert_eq!(of_joints.map(f64::abs).fold(0.0, f64::max), 5.0, "{tree}");
    }
}
