//! The rules, against figures from two independent simulators and against plain geometry.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, PI};

use approx::assert_abs_diff_eq;
use ethogram::objective::{Individual, Transitions};
use ethogram::rand::Rng;
use ethogram::scene::{Frame, Role, Shape};
use ethogram::scores::EpisodeResult;
use ethogram::tasks::Collector;
use ethogram::tasks::collector::{Arena, Rectangle, Start};
use ethogram::{Environment, Objective, Policy, Seed};

use crate::{episode, paper_graph, perfect_genome};

struct Robot {
    world: Collector,
    sensors: [f32; 9],
}

impl Robot {
    fn in_arena(arena: Arena, [x, y, heading]: [f32; 3]) -> ethogram::Result<Self> {
        let starts = vec![Start { position: [x, y], heading }];
        let mut robot =
            Self { world: Collector::new(Arena { starts, ..arena })?, sensors: [0.0; 9] };
        robot.world.reset(&episode(0), &mut robot.sensors)?;
        Ok(robot)
    }

    fn at(pose: [f32; 3]) -> Self {
        Self::in_arena(Arena::default(), pose).unwrap()
    }

    /// Takes a step in which the wheels travel this far, and gives its reward and whether it ended.
    fn step(&mut self, left: f32, right: f32, catch: f32) -> (f64, bool) {
        let action = [(left + 4.0) / 8.0, (right + 4.0) / 8.0, catch];
        let step = self.world.step(&action, &mut self.sensors).unwrap();
        (step.reward, step.ended)
    }

    /// Reads the pose off the drawing, in which y points the other way.
    fn pose(&self) -> [f32; 3] {
        let mut frame = Frame::default();
        self.world.draw(&mut frame);
        match frame.shapes().iter().find(|(_, role)| *role == Role::Highlight) {
            Some((Shape::Capsule { ends: [center, nose], .. }, _)) => {
                [center[0], 600.0 - center[1], (center[1] - nose[1]).atan2(nose[0] - center[0])]
            }
            _ => panic!("the robot's nose is not drawn"),
        }
    }

    fn measures(&self) -> Vec<f64> {
        let mut values = vec![0.0; self.world.spec().measures.value_count()];
        self.world.measure(&mut values);
        values
    }
}

#[test]
fn sensors_and_states_match_the_reference_at_seven_poses() {
    let cases = [
        ([150.0, 150.0, FRAC_PI_4], [147.0, 435.0], [1, 1, 0, 0], 2),
        ([450.0, 450.0, -3.0 * FRAC_PI_4], [435.0, 435.0], [1, 0, 0, 1], 1),
        ([150.0, 450.0, -FRAC_PI_4], [435.0, 144.0], [0, 0, 0, 0], 0),
        ([150.0, 540.0, FRAC_PI_2], [63.640, 63.640], [0, 0, 1, 1], 0),
        ([450.0, 400.0, -FRAC_PI_2 - 0.3], [289.351, 162.806], [0, 1, 0, 0], 1),
        ([400.0, 420.0, 2.6], [396.733, 170.028], [0, 0, 1, 1], 0),
        ([400.0, 520.0, 3.0], [356.522, 81.269], [0, 0, 0, 0], 0),
    ];
    for (pose, rays, flags, state) in cases {
        let mut robot = Robot::at(pose);
        let readings = rays.map(|length: f32| (1.0 - length / 320.0).max(0.0));
        // The lengths are given to 0.001.
        assert_abs_diff_eq!(robot.sensors[..2], readings[..], epsilon = 0.001 / 320.0);
        assert_eq!(robot.sensors[2..6], flags.map(|flag| flag as f32), "at {pose:?}");
        assert_eq!(robot.sensors[6..], [0.0; 3]);
        robot.step(0.0, 0.0, 0.0);
        assert_eq!(robot.measures()[..7].iter().position(|&entries| entries == 1.0), Some(state));
    }
}

#[test]
fn moves_and_bumpers_match_the_reference() {
    let cases = [
        ([150.0, 150.0, 0.0], [4.0, 4.0], [154.0, 150.0, 0.0], [0.0, 0.0]),
        ([150.0, 150.0, 0.0], [-4.0, 4.0], [150.0, 150.0, 0.2], [0.0, 0.0]),
        ([150.0, 150.0, 0.0], [2.0, 4.0], [152.99875, 150.07498, 0.05], [0.0, 0.0]),
        ([150.0, 563.0, FRAC_PI_2], [4.0, 4.0], [150.0, 563.0, FRAC_PI_2], [1.0, 1.0]),
        ([150.0, 563.0, FRAC_PI_4], [4.0, 2.0], [150.0, 563.0, 0.7354], [1.0, 0.0]),
        ([150.0, 563.0, -FRAC_PI_2], [-4.0, -4.0], [150.0, 563.0, -FRAC_PI_2], [0.0, 0.0]),
        // The same at an inner wall, and mirrored at the left one.
        ([150.0, 275.0, FRAC_PI_4], [4.0, 2.0], [150.0, 275.0, 0.7354], [1.0, 0.0]),
        ([36.0, 100.0, -3.0 * FRAC_PI_4], [4.0, 4.0], [36.0, 100.0, -3.0 * FRAC_PI_4], [0.0, 1.0]),
    ];
    for (pose, [left, right], moved, bumpers) in cases {
        let mut robot = Robot::at(pose);
        robot.step(left, right, 0.0);
        // An `f32` near 500 is spaced by 3e-5.
        assert_abs_diff_eq!(robot.pose()[..], moved[..], epsilon = 6e-5);
        assert_eq!(robot.sensors[6..8], bumpers, "at {pose:?}");
    }
}

#[test]
fn a_long_arc_stays_on_its_circle() {
    let mut robot = Robot::at([150.0, 90.0, 0.0]);
    (0..20_000).for_each(|_| _ = robot.step(2.0, 4.0, 0.0));
    let turn = 1000.0_f32;
    let [x, y, _] = robot.pose();
    // Each step may round the position by 1e-5, and the heading by 6e-8.
    assert_abs_diff_eq!(x, 150.0 + 60.0 * turn.sin(), epsilon = 0.05);
    assert_abs_diff_eq!(y, 150.0 - 60.0 * turn.cos(), epsilon = 0.05);
}

#[test]
fn the_reference_controller_delivers_twelve_balls_at_the_reference_steps() {
    let cases = [
        ([50, 209, 416, 733, 976, 1253, 1500, 1745], [6, 7, 4, 4, 4, 7, 7, 3, 3, 0, 4, 4, 7, 3]),
        ([234, 534, 774, 1040, 1287, 1517, 1813, 1975], [8, 9, 3, 4, 4, 7, 7, 5, 3, 0, 4, 4, 7, 3]),
        ([189, 490, 728, 995, 1238, 1468, 1760, 1924], [7, 7, 3, 4, 4, 7, 7, 5, 3, 1, 4, 4, 7, 3]),
    ];
    let mut episodes = Vec::new();
    for (start, (steps, counters)) in Arena::default().starts.into_iter().zip(cases) {
        let mut robot = Robot::at([start.position[0], start.position[1], start.heading]);
        let mut controller = paper_graph().controller(&perfect_genome());
        let (mut action, mut events, mut balls) = ([0.0; 3], Vec::new(), 0.0);
        for number in 1..=2000_i32 {
            let was_carrying = robot.sensors[8];
            controller(&robot.sensors, &mut action);
            let step = robot.world.step(&action, &mut robot.sensors).unwrap();
            events.extend((robot.sensors[8] != was_carrying).then_some(number));
            balls += step.reward;
            assert_eq!(step.ended, balls == 4.0);
            if step.ended {
                break;
            }
        }
        assert_eq!((balls, events.len()), (4.0, 8));
        // The reference ran in double precision, which can move an event by a few steps.
        assert!(
            events.iter().zip(steps).all(|(ours, step)| (ours - step).abs() <= 3),
            "{events:?}"
        );
        assert_eq!(robot.measures()[..14], counters.map(f64::from));
        episodes.push(EpisodeResult::new(0, balls, 0, robot.measures()));
    }
    let mut transitions = Transitions::new();
    transitions.start(&Collector::default().spec().measures, Seed(0)).unwrap();
    let scores = transitions.score(&[Individual { id: 0, episodes: &episodes }]).unwrap();
    assert_eq!(scores[0], 145_655_360.0);
}

#[test]
fn a_ball_scores_only_in_the_basket_and_after_a_collision() {
    let balls = vec![[150.0, 560.0], [150.0, 561.0], [150.0, 562.0]];
    let arena = Arena { balls, ..Arena::default() };
    let mut robot = Robot::in_arena(arena, [150.0, 563.0, FRAC_PI_2]).unwrap();
    let mut carry = |travel: f32, steps| {
        (0..steps).for_each(|_| assert_eq!(robot.step(travel, travel, 0.5), (0.0, false)));
        assert_eq!(robot.sensors[8], 1.0);
        robot.step(0.0, 0.0, 0.49)
    };
    assert_eq!(carry(0.0, 1), (0.0, false));
    assert_eq!(carry(4.0, 1), (1.0, false));
    assert_eq!(carry(-4.0, 4), (0.0, true));
    assert_eq!(robot.measures()[14..20], [150.0, 563.0, 150.0, 563.0, 150.0, 547.0]);
    assert_eq!(robot.measures()[20..23], [1.0, 0.0, 0.0], "one ball was delivered");
}

#[test]
fn a_snapshot_is_taken_every_hundred_steps() {
    let mut robot = Robot::at([150.0, 540.0, FRAC_PI_2]);
    (1..=299).for_each(|step| _ = robot.step(0.0, 0.0, f32::from(step == 200)));
    // Both walls are near, both basket sensors are on, and a wheel at rest is at 0.5.
    assert_eq!(robot.measures()[26..29], [0b1100_1100_0110, 0b1100_1100_0111, 0].map(f64::from));
}

#[test]
fn motors_are_clamped_and_nan_is_an_error() {
    let mut robot = Robot::at([150.0, 150.0, 0.0]);
    robot.step(f32::INFINITY, 1e9, f32::NEG_INFINITY);
    assert_eq!(robot.pose(), [154.0, 150.0, 0.0]);
    for motor in 0..3 {
        let (mut robot, mut action) = (Robot::at([150.0, 150.0, 0.0]), [0.5; 3]);
        action[motor] = f32::NAN;
        let error = robot.world.step(&action, &mut robot.sensors).unwrap_err();
        assert_eq!(error.to_string(), "an action is NaN");
    }
}

/// The least multiple of `direction` that leads from `origin` to an edge of one of the rectangles.
fn first_crossing(origin: [f64; 2], direction: [f64; 2], rectangles: &[Rectangle]) -> f64 {
    let mut first = f64::INFINITY;
    for Rectangle { min, max } in rectangles {
        for (axis, edge) in [(0, min[0]), (0, max[0]), (1, min[1]), (1, max[1])] {
            let along = (f64::from(edge) - origin[axis]) / direction[axis];
            let across = origin[1 - axis] + along * direction[1 - axis];
            if along > 0.0 && (min[1 - axis].into()..=max[1 - axis].into()).contains(&across) {
                first = first.min(along);
            }
        }
    }
    first
}

#[test]
fn sensors_agree_with_edge_by_edge_geometry_in_random_arenas() {
    let generator = &mut Seed(1).generator();
    let mut draw = |low: f32, high: f32| generator.random_range(low..high);
    let (mut checked, mut hidden) = (0, 0);
    while checked < 2000 {
        let mut arena = Arena::default();
        for _ in 0..3 {
            let min = [draw(0.0, 550.0), draw(0.0, 550.0)];
            let max = [min[0] + draw(1.0, 150.0), min[1] + draw(1.0, 150.0)];
            arena.walls.push(Rectangle { min, max });
        }
        arena.balls = vec![[draw(15.0, 585.0), draw(15.0, 585.0)]];
        let pose = [draw(35.0, 565.0), draw(35.0, 565.0), draw(-PI, PI)];
        let Ok(robot) = Robot::in_arena(arena.clone(), pose) else { continue };
        let [x, y, heading] = pose.map(f64::from);
        arena.walls.push(arena.floor);

        for (side, sign) in [1.0, -1.0].into_iter().enumerate() {
            let (sin, cos) = (heading + sign * f64::from(FRAC_PI_4)).sin_cos();
            let reading = (1.0 - first_crossing([x, y], [cos, sin], &arena.walls) / 320.0).max(0.0);
            // A ray that grazes a wall multiplies the rounding of its direction.
            assert_abs_diff_eq!(f64::from(robot.sensors[side]), reading, epsilon = 1e-5);
            for (sensor, points) in [(2, &arena.balls), (4, &arena.baskets[0].beacons)] {
                let seen = points.iter().any(|point| {
                    let offset = [f64::from(point[0]) - x, f64::from(point[1]) - y];
                    let (sin, cos) = (offset[1].atan2(offset[0]) - heading).sin_cos();
                    let in_view = (-0.005..1.5758).contains(&(sign * sin.atan2(cos)));
                    let clear = first_crossing([x, y], offset, &arena.walls) > 1.0;
                    hidden += usize::from(in_view && !clear);
                    in_view && clear
                });
                assert_eq!(robot.sensors[sensor + side] == 1.0, seen, "{pose:?} in {arena:?}");
            }
        }
        checked += 1;
    }
    assert!(hidden > 1000, "only {hidden} cases had a wall in the way");
}
