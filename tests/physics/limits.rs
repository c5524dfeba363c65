//! Joint limits.

use approx::assert_abs_diff_eq;
use ethogram::physics::{Body, Geom, Joint, Model, Motor, Simulation, Solver};

use crate::trees::{Features, Root, random_values, trees};
use crate::{X, Y, simulate};

/// A rod without weight on `joint`, which is limited to −0.2 and 0.5.
fn driven(joint: Joint, solver: Solver) -> Simulation {
    let rod = Geom::capsule([0.0; 3], [0.0, 0.0, 0.5], 0.05).collides(false);
    let body = Body::new("rod").joint(joint.range(-0.2, 0.5)).geom(rod);
    simulate(Model::builder(body).gravity([0.0; 3]).solver(solver).motor(Motor::new("joint")))
}

fn push(robot: &mut Simulation, effort: f64, steps: usize) -> f64 {
    (0..steps).for_each(|_| robot.step(&[effort]).unwrap());
    robot.positions()[0]
}

#[test]
fn a_driven_joint_stops_at_each_limit_and_is_free_to_leave_it() {
    for axis in [X, Y] {
        for joint in [Joint::hinge("joint", axis), Joint::slide("joint", axis)] {
            let mut robot = driven(joint, Solver::default());
            for (effort, limit) in [(30.0, 0.5), (-30.0, -0.2), (30.0, 0.5)] {
                for _ in 0..400 {
                    let position = push(&mut robot, effort, 1);
                    assert!((-0.2 - 1e-12..0.5 + 1e-12).contains(&position), "{robot:?}");
                }
                assert_abs_diff_eq!(robot.positions()[0], limit, epsilon = 1e-12);
            }
        }
    }
}

#[test]
fn a_joint_beyond_its_limit_is_pushed_back_by_the_set_share_in_each_step() {
    let joint = Joint::hinge("joint", Y).start(0.6);
    let mut robot = driven(joint, Solver::default().limit_correction(0.3));
    assert_abs_diff_eq!(push(&mut robot, 0.0, 1), 0.57, epsilon = 1e-12);
}

#[test]
fn a_ratchet_holds_a_deep_excess_and_undoes_a_shallow_one() {
    let ratchet = |start| {
        driven(Joint::hinge("joint", Y).start(start), Solver::default().limit_ratchet(0.04))
    };
    let mut deep = ratchet(0.6);
    assert_abs_diff_eq!(push(&mut deep, 30.0, 100), 0.6, epsilon = 1e-12);
    assert!(push(&mut deep, -30.0, 10) < 0.59);
    assert_abs_diff_eq!(push(&mut ratchet(0.53), 0.0, 1), 0.524, epsilon = 1e-12);
}

#[test]
fn a_thrashing_tree_keeps_to_its_limits() {
    let mut stops = 0;
    for tree in trees(&Root::ALL, 8, Features { passive: true, limits: true, collides: false }) {
        let (mut robot, mut generator) = (tree.launch(|model| model), tree.generator("controls"));
        let ranges = robot.model().joint_ranges();
        for _ in 0..20 {
            let controls = random_values(&mut generator, robot.model().motor_count(), 30.0);
            for _ in 0..50 {
                robot.step(&controls).unwrap();
                let limited =
                    robot.positions().into_iter().rev().zip(ranges.iter().rev().flatten());
                for (position, [low, high]) in limited {
                    // One limit's impulse can throw another joint past its own, for a step.
                    let excess = (low - position).max(position - high);
                    assert!(excess < 0.03, "{tree}: {excess}");
                    stops += usize::from(excess > -1e-6);
                }
            }
        }
    }
    assert!(stops > 10_000, "{stops}");
}
