//! The exported C, compiled and run.

use std::fs;
use std::process::Command;

use ethogram::policy::Mlp;
use ethogram::{Actions, Seed, Spec, TrainedPolicy, Weights};

use crate::{layered_policies, observations};

/// Reads observations from standard input, prints the actions, and resets after every 30 steps.
const HARNESS: &str = r#"
#include "robot.c"
#include <stdio.h>
int main(void) {
    robot_state state;
    float observation[robot_observations], action[robot_actions];
    for (int step = 0;; step++) {
        if (step % 30 == 0) robot_reset(&state);
        for (int i = 0; i < robot_observations; i++) if (scanf("%f", &observation[i]) != 1) return 0;
        robot_act(&state, observation, action);
        for (int i = 0; i < robot_actions; i++) printf("%.9g\n", action[i]);
    }
}
"#;

#[track_caller]
fn assert_c_agrees(policy: &TrainedPolicy) {
    let folder = tempfile::tempdir().unwrap();
    let (path, observations) =
        (|name: &str| folder.path().join(name), observations(policy.wiring().inputs));
    let source = policy.to_c("robot").unwrap();
    assert!(!source.contains("#include"));
    fs::write(path("robot.c"), source).unwrap();
    fs::write(path("main.c"), HARNESS).unwrap();
    fs::write(
        path("input"),
        observations.concat().iter().map(|value| format!("{value:?} ")).collect::<String>(),
    )
    .unwrap();

    // Rust links through `cc` on these systems, so it is there.
    let flags =
        ["-std=c99", "-pedantic", "-Wall", "-Wextra", "-Werror", "-O1", "main.c", "-o", "robot"];
    let compiler = Command::new("cc").args(flags).current_dir(folder.path()).output().unwrap();
    assert!(compiler.status.success(), "{}", String::from_utf8_lossy(&compiler.stderr));
    let output =
        Command::new(path("robot")).stdin(fs::File::open(path("input")).unwrap()).output().unwrap();
    let actions: Vec<f32> = String::from_utf8(output.stdout)
        .unwrap()
        .lines()
        .map(|line| line.parse().unwrap())
        .collect();

    let mut expected = Vec::new();
    for episode in observations.chunks(30) {
        let mut agent = policy.agent();
        episode.iter().for_each(|observation| expected.extend(agent.act(observation).unwrap()));
    }
    approx::assert_abs_diff_eq!(actions[..], expected[..], epsilon = 1e-5);
}

#[test]
fn layered_networks_give_the_same_actions_in_c() {
    layered_policies().iter().for_each(assert_c_agrees);
}

#[test]
fn so_do_large_weights_and_discrete_actions() {
    for actions in [Actions::Continuous(8), Actions::Discrete(5)] {
        let policy = Mlp::builder().build(&Spec::new("task", 30, actions)).unwrap();
        let mut genome = vec![0.0; policy.parameter_count()];
        Seed(1).fill_normal(&mut genome);
        assert_c_agrees(&TrainedPolicy::new(policy, Weights::from(genome) * 0.5).unwrap());
    }
}

#[test]
fn a_prefix_cannot_bring_code_of_its_own() {
    for prefix in ["", "2d", "a b", "x; int y", "é"] {
        assert!(layered_policies()[1].to_c(prefix).unwrap_err().to_string().contains("`prefix`"));
    }
}
