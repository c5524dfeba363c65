//! An episode in a lane is the episode of a world on its own, whatever else goes on.

use ethogram::environment::BatchStep;
use ethogram::lanes::{LaneSet, Lanes};
use ethogram::scene::{Frame, Shape};
use ethogram::{Environment, Seed, SimdLevel};
use rand::Rng;

use crate::{CRAWLER, FLOATING, PLANAR, Trace, all_tasks, both_ways, model, play, thrash};

const EPISODES: usize = 50;

/// Lengths differ, so that lanes are reset while their neighbors are under way.
fn length(episode: usize) -> usize {
    20 + episode * 13 % 50
}

fn read(rows: &[Lanes], lane: usize) -> Vec<f32> {
    rows.iter().map(|row| row[lane]).collect()
}

/// Runs the episodes as a rollout does: a lane that is done takes the next one.
fn in_lanes(
    task: &dyn Environment,
    level: SimdLevel,
    action: impl Fn(usize, usize, usize) -> f32,
) -> Vec<Trace> {
    let (spec, mut batch) = (task.spec(), task.batch(level).unwrap());
    let mut observations = vec![Lanes::default(); spec.observations];
    let (mut traces, mut running) = (Vec::new(), vec![None; level.width()]);
    while traces.len() < EPISODES || running.iter().any(Option::is_some) {
        let mut actions = vec![Lanes::splat(f32::NAN); spec.actions.values()];
        let mut live = LaneSet::EMPTY;
        for (lane, slot) in running.iter_mut().enumerate() {
            if let (None, next @ ..EPISODES) = (*slot, traces.len()) {
                let episode = spec.episode(next % spec.behaviors.len(), Seed(next as u64));
                batch.reset(lane, &episode, &mut observations).unwrap();
                let observations = vec![read(&observations, lane)];
                traces.push(Trace { observations, ..Trace::default() });
                *slot = Some(next);
            }
            if let Some(episode) = *slot {
                live.insert(lane);
                for (motor, row) in actions.iter_mut().enumerate() {
                    row[lane] = action(episode, traces[episode].rewards.len(), motor);
                }
            }
        }
        let mut step = BatchStep::default();
        batch.step(live, &actions, &mut observations, &mut step);
        for lane in live.iter() {
            let episode = running[lane].unwrap();
            let trace = &mut traces[episode];
            trace.observations.push(read(&observations, lane));
            trace.rewards.push(step.rewards[lane]);
            trace.ended = step.ended.contains(lane);
            if trace.ended || trace.rewards.len() == length(episode) {
                trace.measures = vec![0.0; spec.measures.value_count()];
                batch.measure(lane, &mut trace.measures);
                running[lane] = None;
            }
        }
    }
    traces
}

/// The first pair of values whose bits differ, with its place among all the values of a trace.
fn first_difference(ours: &Trace, theirs: &Trace) -> Option<(usize, (f64, f64))> {
    let [ours, theirs] = [ours, theirs].map(|trace| {
        let observations = trace.observations.iter().flatten().map(|&value| f64::from(value));
        let rest = trace.rewards.iter().chain(&trace.measures).copied();
        observations.chain(rest).chain([trace.ended.into(), trace.rewards.len() as f64])
    });
    ours.zip(theirs).enumerate().find(|(_, (a, b))| a.to_bits() != b.to_bits())
}

/// Compares lanes with new worlds at every level, while the `spoiled` episodes get NaN as actions.
fn assert_lanes_equal_new_worlds(spoiled: fn(usize) -> bool) {
    for mut task in all_tasks() {
        let spec = task.spec();
        let alone = |episode: usize| {
            let which = (episode % spec.behaviors.len(), episode as u64);
            play(&mut *task, which, length(episode), |step, motor| thrash(which.1, step, motor))
        };
        let expected: Vec<_> = (0..EPISODES).map(alone).collect();
        for level in SimdLevel::available() {
            let traces = in_lanes(&*task, level, |episode, step, motor| {
                let spoil = spoiled(episode) && step >= 3;
                if spoil { f32::NAN } else { thrash(episode as u64, step, motor) }
            });
            for episode in (0..EPISODES).filter(|&episode| !spoiled(episode)) {
                let difference = first_difference(&traces[episode], &expected[episode]);
                assert_eq!(difference, None, "{}, {level}, episode {episode}", spec.name());
            }
        }
    }
}

#[test]
fn a_used_lane_at_any_level_gives_the_bits_of_a_new_world() {
    assert_lanes_equal_new_worlds(|_| false);
}

#[test]
fn nan_actions_reach_neither_the_other_lanes_nor_the_next_episode() {
    assert_lanes_equal_new_worlds(|episode| episode % 4 == 1);
}

#[test]
fn a_state_that_overflows_reaches_neither_the_other_lanes_nor_the_next_episode() {
    // Only the robot whose actions are not 0 meets a torque beyond single precision.
    let text = CRAWLER.replace("ctrlrange=\"-1 1\"", "ctrlrange=\"-3e38 3e38\"");
    let task = both_ways(model(&text)).build().unwrap();
    for level in SimdLevel::available() {
        let calm = in_lanes(&task, level, |_, _, _| 0.0);
        let wild = in_lanes(&task, level, |episode, _, _| f32::from(episode == 1));
        assert!(wild[1].rewards.last().unwrap().is_nan());
        for episode in (0..EPISODES).filter(|&episode| episode != 1) {
            assert_eq!(
                first_difference(&calm[episode], &wild[episode]),
                None,
                "{level}, episode {episode}"
            );
        }
    }
}

fn lowest_point(frame: &Frame) -> f32 {
    let lowest = frame.shapes().iter().map(|(shape, _)| match shape {
        Shape::Capsule { ends: [from, to], radius } => from[2].min(to[2]) - radius,
        Shape::Cuboid { center, half_edges } => {
            center[2] - half_edges.iter().map(|edge| edge[2].abs()).sum::<f32>()
        }
        _ => unreachable!("robots are made of capsules and boxes"),
    });
    lowest.fold(f32::INFINITY, f32::min)
}

#[test]
fn no_robot_explodes_or_sinks_under_random_torques() {
    let level = SimdLevel::best();
    for text in [CRAWLER, FLOATING, PLANAR] {
        let task = both_ways(model(text)).max_tilt(4.0).min_height(0.0).build().unwrap();
        let (spec, mut batch) = (task.spec(), task.batch(level).unwrap());
        let mut observations = vec![Lanes::default(); spec.observations];
        let mut actions = vec![Lanes::default(); spec.actions.values()];
        let (live, mut generator) = (LaneSet::first(level.width()), Seed(1).generator());
        for lane in live.iter() {
            batch.reset(lane, &spec.episode(0, Seed(lane as u64)), &mut observations).unwrap();
        }
        for turn in 0..2000 {
            actions.iter_mut().for_each(|row| row.fill_with(|| generator.random_range(-1.0..1.0)));
            let mut step = BatchStep::default();
            batch.step(live, &actions, &mut observations, &mut step);
            let (lane, mut frame) = (turn % level.width(), Frame::default());
            batch.draw(lane, &mut frame);
            let (height, lowest) = (observations[0][lane], lowest_point(&frame));
            assert!(height < 5.0 && step.ended.is_empty(), "{}: {height} m up", spec.name());
            assert!(height > 0.0 && lowest > -0.02, "{}: {lowest} m", spec.name());
        }
    }
}
