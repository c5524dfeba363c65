//! The robot tasks: the Hopper, the Ant, locomotion for any model, and a robot stepped by hand.

mod by_hand;
mod lanes;
mod locomotion;
mod scaffold;
mod walkers;

use ethogram::physics::{Mjcf, Model};
use ethogram::tasks::{Ant, Hopper, Locomotion, LocomotionBuilder};
use ethogram::{Environment, Seed, check_environment};

const CRAWLER: &str = include_str!("../../examples/robot.xml");
const FLOATING: &str = include_str!("../data/mjcf/floating.xml");
const PLANAR: &str = include_str!("../data/mjcf/planar.xml");
const ANCHORED: &str = include_str!("../data/mjcf/anchored.xml");

fn model(text: &str) -> Model {
    Mjcf::parse(text).unwrap().model
}

fn both_ways(model: Model) -> LocomotionBuilder {
    Locomotion::builder(model)
        .behavior("forward", |stride| stride.velocity[0] - 0.1 * stride.effort)
        .behavior("backward", |stride| -stride.velocity[0] - 0.2 * stride.effort)
}

fn all_tasks() -> Vec<Box<dyn Environment>> {
    let mut tasks: Vec<Box<dyn Environment>> = vec![
        Box::new(Hopper::two_behaviors()),
        Box::new(Hopper::standard()),
        Box::new(Ant::two_behaviors()),
        Box::new(Ant::standard()),
        Box::new(Ant::directions(5).unwrap()),
    ];
    for text in [CRAWLER, FLOATING, PLANAR, ANCHORED] {
        tasks.push(Box::new(both_ways(model(text)).max_steps(100).build().unwrap()));
    }
    tasks
}

/// All that an episode showed.
#[derive(Debug, Default, PartialEq)]
struct Trace {
    /// From the reset on.
    observations: Vec<Vec<f32>>,
    rewards: Vec<f64>,
    ended: bool,
    measures: Vec<f64>,
}

/// A smooth thrashing that differs from seed to seed, and at times exceeds ±1.
fn thrash(seed: u64, step: usize, motor: usize) -> f32 {
    1.2 * (0.3 * step as f32 + 1.7 * motor as f32 + seed as f32).sin()
}

/// Runs an episode for at most `steps`. `action` takes the step and the motor.
fn play(
    task: &mut dyn Environment,
    (behavior, seed): (usize, u64),
    steps: usize,
    action: impl Fn(usize, usize) -> f32,
) -> Trace {
    let spec = task.spec();
    let mut observation = vec![0.0; spec.observations];
    task.reset(&spec.episode(behavior, Seed(seed)), &mut observation).unwrap();
    let mut trace = Trace { observations: vec![observation.clone()], ..Trace::default() };
    while !trace.ended && trace.rewards.len() < steps {
        let actions: Vec<_> =
            (0..spec.actions.values()).map(|motor| action(trace.rewards.len(), motor)).collect();
        let step = task.step(&actions, &mut observation).unwrap();
        trace.observations.push(observation.clone());
        trace.rewards.push(step.reward);
        trace.ended = step.ended;
    }
    trace.measures = vec![0.0; spec.measures.value_count()];
    task.measure(&mut trace.measures);
    trace
}

#[test]
fn every_task_passes_the_checker() {
    for mut task in all_tasks() {
        assert_eq!(check_environment(&mut *task), Ok(()), "{}", task.spec().name());
    }
}

/// A change to these numbers is a change to a task: raise its version with it.
#[test]
fn version_1_of_each_task_keeps_its_trajectory() {
    let checksum = |mut task: Box<dyn Environment>| {
        assert_eq!(task.spec().version, 1);
        let trace =
            play(&mut *task, (0, 1), 60, |step, motor| ((step / 3 + motor) % 3) as f32 - 1.0);
        let observations = trace.observations.iter().flatten().map(|&value| f64::from(value));
        let bytes: Vec<_> = observations.chain(trace.rewards).flat_map(f64::to_le_bytes).collect();
        crc32fast::hash(&bytes)
    };
    let checksums: Vec<_> = all_tasks().into_iter().map(checksum).collect();
    assert_eq!(
        checksums,
        [
            1263118023, 3497482758, 1012326990, 3251787924, 2114722726, 2229546015, 3912862084,
            3155964624, 4189141786
        ]
    );
}
