//! Episodes that fail, and code that panics.

use std::sync::Arc;

use ethogram::objective::Individual;
use ethogram::{
    Algorithm, BoxError, Budget, Environment, Episode, Error, Objective, Result, SimdLevel, Spec,
    Step, TrainedPolicy, Worlds,
};

use crate::support::{
    Line, assert_error, evolution, fingerprint, log_rows, scripted, small_network,
};

type Fault = fn(&mut [f32]) -> Result<Step, BoxError>;

const FAULTS: [(Fault, &str); 3] = [
    (|_| Err("the link is down".into()), "the link is down"),
    (|_| Ok(Step::new(f64::INFINITY).end_if(true)), "the sum of the rewards is inf"),
    (
        |observation| {
            observation[0] = f32::NAN;
            Ok(Step::new(1e6))
        },
        "value 0 of the observation is NaN",
    ),
];

#[test]
fn failed_episodes_are_counted_and_leave_the_other_lanes_alone() {
    let mut policies = Vec::new();
    for (fault, cause) in FAULTS {
        let world = scripted(
            Spec::new("flaky", 1, 1).max_steps(5),
            move |episode, step, action, observation| {
                assert!(action[0].is_finite());
                observation[0] = step as f32;
                if step == 3 && episode.seed.0 % 8 == 0 {
                    fault(observation)
                } else {
                    Ok(Step::new(-(action[0] - 0.5).abs()))
                }
            },
        );
        let folder = tempfile::tempdir().unwrap();
        let run = || evolution(Algorithm::MoEs, world.clone()).test_episodes(40);
        let outcome = run().output(folder.path()).run(Budget::Generations(60)).unwrap();
        let summary = &outcome.summary;
        assert!(summary.failures.first.as_ref().unwrap().contains(cause), "{:?}", summary.failures);
        let logged: u64 =
            log_rows(folder.path()).iter().map(|row| row[2].parse::<u64>().unwrap()).sum();
        assert!(logged > 100 && (logged..=logged + 2).contains(&summary.failures.count));
        assert_eq!(
            summary.test.episode_scores["reward"].len() + summary.test.failed_test_episodes,
            40
        );
        assert!(summary.test.failed_test_episodes > 0 && summary.scores()[0] > -0.5);

        let alone = run().simd(SimdLevel::SCALAR).run(Budget::Generations(60)).unwrap();
        assert!(fingerprint(&alone) == fingerprint(&outcome));
        policies.push(fingerprint(&outcome).0);
    }
    assert!(policies.iter().all(|policy| *policy == policies[0]), "the kind of failure matters");
}

#[test]
fn a_generation_in_which_all_fail_is_an_error_that_names_the_cause() {
    for (fault, cause) in FAULTS {
        let world =
            scripted(Spec::new("broken", 1, 1), move |_, _, _, observation| fault(observation));
        assert_error(
            evolution(Algorithm::MoEs, world).run(Budget::Generations(3)),
            &["all 40 candidates failed", "generation 1", cause],
        );
    }
}

#[test]
fn a_panic_becomes_an_error_that_names_the_episode_and_replays() {
    let world = |armed: bool| {
        scripted(
            Spec::new("brittle", 1, 1).behaviors(["calm", "wild"]).max_steps(4),
            move |episode, _, action, _| {
                assert!(!(armed && episode.behavior == 1 && action[0] > 0.3), "too strong");
                Ok(Step::new(action[0]))
            },
        )
    };
    let folder = tempfile::tempdir().unwrap();
    let run = |armed| {
        evolution(Algorithm::MoEs, world(armed))
            .threads(2)
            .output(folder.path())
            .checkpoint_every(1)
            .resume()
    };
    let Err(Error::Panic(panic)) = run(true).run(Budget::Generations(100)) else {
        panic!("expected the panic as an error")
    };
    let seed = format!("seed {}", panic.episode.seed);
    for part in ["generation ", "candidate ", "`wild`", &seed, "too strong"] {
        assert!(panic.to_string().contains(part), "{part} in {panic}");
    }
    assert!(panic.repeats);
    let saved = TrainedPolicy::load(folder.path().join("panic-policy.json")).unwrap();
    assert_error(saved.play(world(true), &panic.episode), &["too strong"]);

    // With the fault mended, the checkpoint goes on as if nothing had happened.
    let unbroken = evolution(Algorithm::MoEs, world(false)).run(Budget::Generations(100)).unwrap();
    assert!(
        fingerprint(&run(false).run(Budget::Generations(100)).unwrap()) == fingerprint(&unbroken)
    );
}

#[test]
fn a_panic_or_a_nan_in_a_helper_objective_is_an_error() {
    struct Faulty(bool);

    impl Objective for Faulty {
        fn score(&mut self, population: &[Individual<'_>]) -> Result<ndarray::Array1<f64>> {
            assert!(!self.0, "out of ideas");
            Ok(vec![f64::NAN; population.len()].into())
        }
    }
    let run = |panics| {
        evolution(Algorithm::MoEs, Line::default())
            .helper(Faulty(panics))
            .run(Budget::Generations(1))
    };
    assert_error(run(true), &["panic in generation 1", "out of ideas"]);
    assert_error(run(false), &["`Faulty` gave NaN"]);
}

#[test]
fn a_run_on_one_lane_never_needs_a_second_world_at_once() {
    /// Holds the license while it lives.
    struct Licensed(Line, #[expect(dead_code)] Arc<()>);

    impl Environment for Licensed {
        fn spec(&self) -> Spec {
            self.0.spec()
        }
        fn reset(&mut self, episode: &Episode, observation: &mut [f32]) -> Result<(), BoxError> {
            self.0.reset(episode, observation)
        }
        fn step(&mut self, action: &[f32], observation: &mut [f32]) -> Result<Step, BoxError> {
            self.0.step(action, observation)
        }
    }

    let license = Arc::new(());
    let worlds = Worlds::from_fn(move || match Arc::strong_count(&license) {
        1 => Ok(Licensed(Line::default(), Arc::clone(&license))),
        _ => Err("no license left".into()),
    });
    let folder = tempfile::tempdir().unwrap();
    let run = Algorithm::MoEs.evolution(worlds.unwrap(), small_network(&Line::default())).unwrap();
    let run = run.threads(1).simd(SimdLevel::SCALAR).output(folder.path());
    assert!(run.run(Budget::Generations(2)).unwrap().summary.complete);
}

#[test]
fn a_world_that_cannot_be_made_is_an_error() {
    let licenses = std::sync::atomic::AtomicI32::new(1);
    let worlds = Worlds::from_fn(move || {
        match licenses.fetch_sub(1, std::sync::atomic::Ordering::Relaxed) {
            1.. => Ok(Line::default()),
            _ => Err("no license left".into()),
        }
    });
    let evolution =
        Algorithm::MoEs.evolution(worlds.unwrap(), small_network(&Line::default())).unwrap();
    assert_error(
        evolution.threads(2).run(Budget::Generations(1)),
        &["cannot make a world", "no license left"],
    );
}
