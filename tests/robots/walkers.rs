//! The rules of the Hopper's and the Ant's tasks.

use std::f64::consts::{FRAC_1_SQRT_2, TAU};

use approx::assert_abs_diff_eq;
use ethogram::tasks::{Ant, Hopper};
use ethogram::{Environment, Seed};

use crate::{Trace, play, thrash};

fn thrashing(task: &mut dyn Environment, behavior: usize) -> Trace {
    play(task, (behavior, 3), 100, |step, motor| thrash(3, step, motor))
}

fn cue(trace: &Trace) -> [f32; 2] {
    let cue = *trace.observations[0].last_chunk().unwrap();
    assert!(trace.observations.iter().all(|observation| observation.ends_with(&cue)));
    cue
}

#[test]
fn the_ant_without_torque_falls_in_twenty_steps_and_scores_as_in_pybullet() {
    for seed in 0..10 {
        let trace = play(&mut Ant::two_behaviors(), (0, seed), 500, |_, _| 0.0);
        assert_eq!((trace.rewards.len(), trace.ended), (20, true));
        // Each step earns 0.01, and pays 0.4 for four ankles beyond their limits. The rest is the
        // tipping of the last steps, which depends on the start.
        assert_abs_diff_eq!(trace.rewards.iter().sum::<f64>(), -7.8, epsilon = 0.3);
    }
}

#[test]
fn a_behavior_changes_the_cue_and_the_reward_but_not_the_motion() {
    let pairs: [[Box<dyn Environment>; 2]; 2] = [
        [Box::new(Hopper::two_behaviors()), Box::new(Hopper::standard())],
        [Box::new(Ant::two_behaviors()), Box::new(Ant::standard())],
    ];
    for [mut cued, mut standard] in pairs {
        let plain = thrashing(&mut *standard, 0);
        let traces = [0, 1].map(|behavior| thrashing(&mut *cued, behavior));
        assert_eq!(traces.each_ref().map(cue), [[0.0, 0.5], [0.5, 0.0]]);
        assert_ne!(traces[0].rewards, traces[1].rewards);
        for trace in traces {
            let bare: Vec<_> = trace.observations.iter().map(|all| &all[..all.len() - 2]).collect();
            assert_eq!(bare, plain.observations);
        }
    }
}

#[test]
fn the_first_jump_reward_of_an_episode_owes_nothing_to_the_fall_before() {
    let mut hopper = Hopper::two_behaviors();
    assert!(play(&mut hopper, (1, 1), 500, |_, _| -1.0).ended);
    // Three substeps of free fall are a millimeter, which earns 0.12.
    assert!(play(&mut hopper, (1, 2), 1, |_, _| 0.0).rewards[0] < 0.13);
}

#[test]
fn each_direction_has_its_angle_as_its_name_and_cue() {
    let mut ant = Ant::directions(8).unwrap();
    for (behavior, name) in ant.spec().behaviors.iter().enumerate() {
        assert_eq!(*name, format!("heading-{}", 45 * behavior));
        let (sin, cos) = (TAU * behavior as f64 / 8.0).sin_cos();
        let expected = [0.5 * cos as f32, 0.5 * sin as f32];
        assert_abs_diff_eq!(cue(&thrashing(&mut ant, behavior))[..], expected[..], epsilon = 1e-7);
    }
    assert_eq!(Ant::directions(360).unwrap().spec().behaviors[359], "heading-359");
}

#[test]
fn each_direction_earns_the_speed_along_it() {
    let mut ant = Ant::directions(8).unwrap();
    let rewards: Vec<_> = (0..8).map(|behavior| thrashing(&mut ant, behavior).rewards).collect();
    // The paper's two are 45° to either side, and those are checked against PyBullet.
    for (paper, heading) in [(0, 1), (1, 7)] {
        let expected = thrashing(&mut Ant::two_behaviors(), paper).rewards;
        assert_abs_diff_eq!(rewards[heading][..], expected[..], epsilon = 1e-5);
    }
    let mut fastest = 0.0_f64;
    for step in 0..rewards[0].len() {
        let [left, right, opposite] = [1, 7, 5].map(|heading| rewards[heading][step]);
        let costs = (left + opposite) / 2.0;
        let (ahead, aside) = (left + right - 2.0 * costs, left - right);
        fastest = fastest.max(ahead.abs().min(aside.abs()));
        for (heading, rewards) in rewards.iter().enumerate() {
            let (sin, cos) = (TAU * heading as f64 / 8.0).sin_cos();
            let speed = (ahead * cos + aside * sin) * FRAC_1_SQRT_2;
            assert_abs_diff_eq!(rewards[step], speed + costs, epsilon = 1e-5);
        }
    }
    assert!(fastest > 0.05, "{fastest}");
}

#[test]
fn misuse_is_an_error_that_names_the_cause() {
    for count in [0, 361] {
        assert!(Ant::directions(count).unwrap_err().to_string().contains("directions"));
    }
    let (mut hopper, mut observation) = (Hopper::two_behaviors(), [0.0; 17]);
    let episode = |behavior| Hopper::two_behaviors().spec().episode(behavior, Seed(0));
    let errors = [
        (hopper.step(&[0.0; 3], &mut observation).unwrap_err(), "reset"),
        (hopper.reset(&episode(2), &mut observation).unwrap_err(), "behavior"),
        (hopper.reset(&episode(0), &mut observation[1..]).unwrap_err(), "observation"),
    ];
    for (error, cause) in errors {
        assert!(error.to_string().contains(cause), "{error}");
    }
}
