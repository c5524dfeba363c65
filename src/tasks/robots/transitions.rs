//! Single control steps against PyBullet's, from recorded states.

use serde::Deserialize;

use super::bullet::Task;
use super::walkers::{Robot, Walkers};
use super::{Ant, Hopper};
use crate::Seed;
use crate::environment::{BatchEnvironment, BatchStep};
use crate::lanes::{Double, LaneSet, Lanes, Real, Single};

/// See `tests/data/pybullet/README.md`.
#[derive(Clone, Deserialize)]
struct Transition {
    positions: Vec<f64>,
    velocities: Vec<f64>,
    action: Vec<f64>,
    latched: Vec<(usize, [f64; 2])>,
    feet: Vec<u8>,
    body: [f64; 2],
    height: f64,
    next_positions: Vec<f64>,
    next_velocities: Vec<f64>,
    pybullet: Option<Outcome>,
}

#[derive(Clone, Deserialize)]
struct Outcome {
    observation: Vec<f64>,
    feet: Vec<f64>,
    alive: bool,
    rewards: [f64; 3],
}

fn recorded(robot: &str) -> Vec<Transition> {
    let path = format!("{}/tests/data/pybullet/{robot}.jsonl", env!("CARGO_MANIFEST_DIR"));
    let text = std::fs::read_to_string(path).unwrap();
    let transitions: Vec<_> =
        text.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(transitions.len(), 150);
    transitions
}

struct Replayed {
    positions: Vec<f64>,
    velocities: Vec<f64>,
    observation: Vec<f64>,
    feet: Vec<f64>,
    step: BatchStep,
}

fn replay<R: Real<Cpu = ()>, B: Robot>(
    task: &Task<B>,
    behavior: usize,
    from: &Transition,
) -> Replayed {
    let mut walkers = Walkers::<R, B>::new((), task);
    let mut rows = vec![Lanes::default(); task.spec.observations];
    walkers.reset(0, &task.spec.episode(behavior, Seed(0)), &mut rows).unwrap();

    // As in a run, the engine's origin lies under the robot.
    let planar = task.model.is_planar();
    let origin = [from.positions[0], if planar { 0.0 } else { from.positions[1] }, 0.0];
    let moved = |positions: &[f64], sign: f64| {
        let mut positions = positions.to_vec();
        (0..2).for_each(|axis| positions[axis] += sign * origin[axis]);
        positions
    };
    let engine = &mut walkers.herd.engine;
    engine.set_positions(0, &moved(&from.positions, -1.0));
    engine.set_velocities(0, from.velocities.iter().copied());
    // A robot that was lifted after its last step has flags but no latches. A far anchor holds none.
    for foot in (0..B::FEET.len()).filter(|&foot| from.feet[foot] == 1) {
        engine.latch(0, 2 * foot, [1e3; 2]);
    }
    for &(slot, [x, y]) in &from.latched {
        engine.latch(0, slot, [x - origin[0], y - origin[1]]);
    }
    walkers.herd.traveled.set_lane(0, origin);
    let parts = if planar { 10.0 } else { 21.0 };
    let [x, y] = [0, 1].map(|axis| from.body[axis] * (parts + 1.0) - origin[axis] * parts);
    walkers.last.parts.set_lane(0, [x, y, 0.0]);
    walkers.last.height.set_lane(0, from.height + B::START_HEIGHT);

    walkers.observe_feet_and_cue(&mut rows);
    walkers.herd.actions = from.action.iter().map(|&action| R::splat((), action)).collect();
    walkers.herd.engine.set_controls(&walkers.herd.actions);
    let mut step = BatchStep::default();
    walkers.advance(LaneSet::first(1), &mut rows, &mut step);

    let mut positions = walkers.herd.engine.positions(0);
    (0..2).for_each(|axis| positions[axis] += walkers.herd.traveled.lane(0)[axis]);
    Replayed {
        positions,
        velocities: walkers.herd.engine.velocities(0),
        observation: rows.iter().map(|row| row[0].into()).collect(),
        feet: (0..B::FEET.len()).map(|foot| walkers.herd.is_down(foot).lane(0)).collect(),
        step,
    }
}

fn largest_difference(ours: &[f64], theirs: &[f64]) -> f64 {
    assert!(ours.iter().all(|value| value.is_finite()));
    ours.iter().zip(theirs).map(|(a, b)| (a - b).abs()).fold(0.0, f64::max)
}

fn check_double<B: Robot>(standard: &Task<B>, cued: &Task<B>) {
    for (index, transition) in recorded(standard.model.name()).iter().enumerate() {
        for (reward, (task, behavior)) in [(standard, 0), (cued, 0), (cued, 1)].iter().enumerate() {
            let ours = replay::<Double, B>(task, *behavior, transition);
            let error = largest_difference(&ours.positions, &transition.next_positions)
                .max(largest_difference(&ours.velocities, &transition.next_velocities));
            assert!(error < 1e-8, "transition {index}: the state is off by {error}");

            // PyBullet's observations, and the heights in its rewards, are in single precision.
            let Some(theirs) = &transition.pybullet else { continue };
            let error = largest_difference(&ours.observation, &theirs.observation);
            assert!(error < 1e-6, "transition {index}: the observation is off by {error}");
            let error = (ours.step.rewards[0] - theirs.rewards[reward]).abs();
            assert!(error < 1e-4, "transition {index}: reward {reward} is off by {error}");
            assert_eq!(ours.feet, theirs.feet, "transition {index}");
            assert_eq!(ours.step.ended.is_empty(), theirs.alive, "transition {index}");
        }
    }
}

#[test]
fn the_hopper_steps_as_in_pybullet() {
    check_double(&Hopper::standard().task, &Hopper::two_behaviors().task);
}

#[test]
fn the_ant_steps_as_in_pybullet() {
    check_double(&Ant::standard().task, &Ant::two_behaviors().task);
}

/// A height near 1 m is rounded by 6e-8, a contact turns that into a speed by dividing by the substep
/// of 4e-3, and a joint 0.1 m from the contact turns ten times as fast: 1.5e-4 rad/s for each
/// rounding, of which a step has dozens.
const SINGLE_TOLERANCE: f64 = 1e-2;

/// Whether moving one position by a rounding of single precision switches a limit or a contact, so
/// that even in double precision the velocities jump.
fn is_on_an_edge<B: Robot>(task: &Task<B>, transition: &Transition) -> bool {
    let mut nudges = (0..transition.positions.len()).flat_map(|i| [(i, -2e-7), (i, 2e-7)]);
    nudges.any(|(index, nudge)| {
        let mut nudged = transition.clone();
        nudged.positions[index] += nudge;
        let velocities = replay::<Double, B>(task, 0, &nudged).velocities;
        largest_difference(&velocities, &transition.next_velocities) > SINGLE_TOLERANCE
    })
}

fn check_single<B: Robot>(task: &Task<B>) {
    let (mut errors, mut jumps) = (Vec::new(), 0);
    for (index, transition) in recorded(task.model.name()).iter().enumerate() {
        let ours = replay::<Single, B>(task, 0, transition);
        let error = largest_difference(&ours.velocities, &transition.next_velocities);
        if error > SINGLE_TOLERANCE {
            assert!(is_on_an_edge(task, transition), "transition {index} is off by {error}");
            jumps += 1;
        }
        errors.push(error);
    }
    errors.sort_by(f64::total_cmp);
    assert!(errors[errors.len() / 2] < 1e-4 && jumps <= 5, "{errors:?}");
}

#[test]
fn single_precision_keeps_velocities_to_a_hundredth_except_on_an_edge() {
    check_single(&Hopper::standard().task);
    check_single(&Ant::standard().task);
}
