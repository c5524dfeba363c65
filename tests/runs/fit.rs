//! Tasks and policies that the traits were not first written for.

use std::sync::mpsc::{Receiver, Sender, channel};

use ethogram::optimizer::{IsoLine, Noise, Nsga2, OpenEs};
use ethogram::policy::{Controller, Gru, Mlp, Wiring};
use ethogram::tasks::CartPole;
use ethogram::{
    Actions, Algorithm, BoxError, Budget, Environment, Episode, Evolution, Policy, Seed, Spec,
    Step, TrainedPolicy, Weights, Worlds,
};

use crate::support::{Line, assert_error, evolution, policy_bytes, scripted, small_network};

#[test]
fn every_algorithm_learns_both_behaviors() {
    for &algorithm in Algorithm::ALL {
        let summary =
            evolution(algorithm, Line::default()).run(Budget::Steps(600_000)).unwrap().summary;
        // Standing still earns 15 of 30.
        assert!(
            summary.scores().iter().all(|&score| score > 24.0),
            "{algorithm}: {:?}",
            summary.scores()
        );
    }
}

#[test]
fn eight_behaviors_are_learned_at_once() {
    let spec = Spec::new("recall", 8, 1)
        .behaviors((0..8).map(|index| format!("level {index}")))
        .max_steps(2);
    let world = scripted(spec, |episode, step, action, observation| {
        observation[episode.behavior] = 1.0;
        Ok(Step::new(if step == 2 {
            -(action[0] - episode.behavior as f32 / 8.0).abs()
        } else {
            0.0
        }))
    });
    let scores =
        evolution(Algorithm::MoEs, world).run(Budget::Generations(400)).unwrap().summary.scores();
    assert!(scores.iter().all(|&score| score > -1.0 / 16.0), "{scores:?}");
}

/// Talks to a simulator in another thread, which drops one request in fifty.
struct Remote {
    requests: Sender<f32>,
    answers: Receiver<Result<f32, String>>,
}

impl Remote {
    fn connect() -> Result<Self, BoxError> {
        let ((requests, inbox), (outbox, answers)) = (channel::<f32>(), channel());
        let answer = |action: f32| {
            if action.to_bits().is_multiple_of(50) {
                Err("dropped".to_owned())
            } else {
                Ok(-(action - 0.4).abs())
            }
        };
        std::thread::Builder::new()
            .spawn(move || inbox.iter().try_for_each(|action| outbox.send(answer(action))))?;
        Ok(Self { requests, answers })
    }
}

impl Environment for Remote {
    fn spec(&self) -> Spec {
        Spec::new("remote", 1, 1).max_steps(1)
    }

    fn reset(&mut self, _: &Episode, observation: &mut [f32]) -> Result<(), BoxError> {
        observation.fill(0.0);
        Ok(())
    }

    fn step(&mut self, action: &[f32], _: &mut [f32]) -> Result<Step, BoxError> {
        self.requests.send(action[0])?;
        Ok(Step::new(self.answers.recv()??))
    }
}

#[test]
fn an_outside_simulator_that_can_fail_and_is_not_clone_is_learned() {
    let worlds = Worlds::from_fn(Remote::connect).unwrap();
    let policy = Mlp::builder().hidden([]).build(worlds.spec()).unwrap();
    let summary = Algorithm::MoEs
        .evolution(worlds, policy)
        .unwrap()
        .run(Budget::Generations(60))
        .unwrap()
        .summary;
    assert!(summary.failures.count > 0 && summary.scores()[0] > -0.03, "{:?}", summary.scores());
}

/// One episode with two objectives: go fast, and spend little.
#[derive(Clone, Default)]
struct Throttle(f32);

impl Environment for Throttle {
    fn spec(&self) -> Spec {
        Spec::new("throttle", 1, 1)
            .behaviors(["speed"])
            .objective("thrift")
            .max_steps(1)
            .deterministic()
    }

    fn reset(&mut self, _: &Episode, observation: &mut [f32]) -> Result<(), BoxError> {
        *self = Self(0.0);
        observation.fill(0.0);
        Ok(())
    }

    fn step(&mut self, action: &[f32], _: &mut [f32]) -> Result<Step, BoxError> {
        self.0 = action[0].clamp(-1.0, 1.0);
        Ok(Step::new(self.0))
    }

    fn measure(&self, values: &mut [f64]) {
        values[0] = -f64::from(self.0 * self.0);
    }
}

#[test]
fn one_episode_is_scored_on_several_objectives() {
    let policy = || {
        Mlp::builder()
            .hidden([])
            .action_noise(0.0)
            .normalize(false)
            .build(&Throttle(0.0).spec())
            .unwrap()
    };
    let optimizer = Nsga2::builder(IsoLine::builder().sigma(0.1).build().unwrap()).build().unwrap();
    let outcome =
        Evolution::new(Throttle(0.0), policy(), optimizer).run(Budget::Generations(40)).unwrap();
    // The mean of u and −u² is highest at u = 1/2, and the front spans u from 0 to 1.
    assert_eq!(outcome.summary.score_names, ["speed", "thrift"]);
    approx::assert_abs_diff_eq!(outcome.summary.scores()[..], [0.5, -0.25][..], epsilon = 0.02);
    let front = outcome.summary.archive.unwrap().members;
    assert!(
        front.iter().any(|member| member.scores[0] < 0.02)
            && front.iter().any(|member| member.scores[0] == 1.0)
    );
    assert_eq!(
        outcome.elites[7].test(Throttle(0.0), 1, 1).unwrap().scores["thrift"],
        front[7].scores[1]
    );

    let fresh_noise = OpenEs::builder().noise(Noise::PerBehavior).build().unwrap();
    assert!(
        Evolution::new(Throttle(0.0), policy(), fresh_noise).run(Budget::Generations(1)).is_err()
    );
}

#[test]
fn discrete_actions_are_learned_and_saved() {
    let spec = Spec::new("quiz", 3, Actions::Discrete(4)).behaviors(["a", "b", "c"]).max_steps(2);
    let world = scripted(spec, |episode, step, action, observation| {
        observation[episode.behavior] = 1.0;
        assert!(action.len() == 1 && [0.0, 1.0, 2.0, 3.0].contains(&action[0]));
        Ok(Step::new(f32::from(step == 2 && action[0] == [3.0, 0.0, 2.0][episode.behavior])))
    });
    let folder = tempfile::tempdir().unwrap();
    let outcome = evolution(Algorithm::MoEs, world)
        .selection_episodes(30)
        .output(folder.path())
        .run(Budget::Generations(30));
    assert_eq!(outcome.unwrap().summary.scores(), [1.0; 3]);
    let mut agent = TrainedPolicy::load(folder.path().join("policy.json")).unwrap().agent();
    assert_eq!(agent.act(&[0.0, 0.0, 1.0]).unwrap(), [2.0]);
}

#[test]
fn a_run_starts_from_a_saved_policy_and_its_normalizer() {
    let trained =
        evolution(Algorithm::MoEs, Line::default()).run(Budget::Generations(100)).unwrap();
    let first = evolution(Algorithm::Pgpe, Line::default())
        .start_from(&trained.champion)
        .run(Budget::Generations(1));
    let generation = first.unwrap().summary.history.remove(0);
    assert!(generation.mean.iter().all(|&mean| mean > 24.0), "{generation:?}");
    let merit = |scores: &Option<Vec<f64>>| scores.as_ref().unwrap().iter().sum::<f64>();
    assert!(
        merit(&generation.champion) >= merit(&trained.summary.history.last().unwrap().champion)
    );

    let wider = Mlp::builder().hidden([7]).build(&Line::default().spec()).unwrap();
    let misfit =
        Algorithm::MoEs.evolution(Line::default(), wider).unwrap().start_from(&trained.champion);
    assert_error(
        misfit.run(Budget::Generations(1)),
        &["does not fit", "expected 7 rows of weights in layer 0, got 6"],
    );
}

/// Shows a cue on the first step only, and asks for it on the twelfth.
#[derive(Clone, Default)]
struct Recall {
    cue: f32,
    step: u32,
}

impl Environment for Recall {
    fn spec(&self) -> Spec {
        Spec::new("recall", 1, 1).behaviors(["plus", "minus"]).max_steps(12)
    }

    fn reset(&mut self, episode: &Episode, observation: &mut [f32]) -> Result<(), BoxError> {
        *self = Self { cue: [1.0, -1.0][episode.behavior], step: 0 };
        observation[0] = self.cue;
        Ok(())
    }

    fn step(&mut self, action: &[f32], observation: &mut [f32]) -> Result<Step, BoxError> {
        self.step += 1;
        observation[0] = 0.0;
        Ok(Step::new(if self.step == 12 { 1.0 - (action[0] - self.cue).powi(2) } else { 0.0 }))
    }
}

#[test]
fn a_recurrent_policy_remembers_a_cue_that_a_feed_forward_one_cannot() {
    let world = Recall::default;
    for seed in 1..=3 {
        let scores = |evolution: Evolution| {
            evolution.seed(seed).threads(1).run(Budget::Generations(200)).unwrap().summary.scores()
        };
        let recurrent = Gru::builder().hidden(8).build(&world().spec()).unwrap();
        let recurrent = scores(Algorithm::MoEs.evolution(world(), recurrent).unwrap());
        assert!(recurrent.iter().all(|&score| score > 0.95), "{recurrent:?}");
        // Without memory, the best is to answer 0 to both, which earns 0.
        assert!(scores(evolution(Algorithm::MoEs, world())).iter().sum::<f64>() < 0.05);
    }
}

#[test]
fn a_policy_of_ones_own_is_evolved_saved_and_loaded() {
    struct Gains(Wiring);

    impl Policy for Gains {
        type Genome = Weights;

        fn wiring(&self) -> Wiring {
            self.0
        }
        fn initial_genome(&self, _: Seed) -> Weights {
            Weights::zeros(2)
        }
        fn controller(&self, genome: &Weights) -> Controller {
            let gains = [genome[0], genome[1]];
            Box::new(move |inputs, outputs| {
                outputs[0] = gains[0] * inputs[0] + gains[1] * inputs[1]
            })
        }
    }
    let (policy, folder) = (
        || Gains(Wiring::new(&Line::default().spec()).normalize(true)),
        tempfile::tempdir().unwrap(),
    );
    let outcome = Algorithm::MoEs
        .evolution(Line::default(), policy())
        .unwrap()
        .output(folder.path())
        .run(Budget::Generations(150))
        .unwrap();
    assert_eq!(outcome.summary.is_success(), Some(true));
    let path = folder.path().join("policy.json");
    assert_eq!(
        policy_bytes(&TrainedPolicy::load_as(&path, policy()).unwrap()),
        policy_bytes(&outcome.champion)
    );
    assert_error(TrainedPolicy::load(&path), &["\"Gains\"", "load_as"]);
    assert_error(TrainedPolicy::load_as(&path, small_network(&Line::default())), &["`kind`"]);
    assert_error(outcome.champion.to_c("gains"), &["cannot be exported"]);
}

#[test]
fn a_saved_policy_brings_its_normalizer() {
    // One input lies near 1000 and the other never changes.
    let world =
        scripted(Spec::new("offset", 2, 1).max_steps(400), |_, step, action, observation| {
            let reward =
                if step > 1 { -(action[0] - (observation[0] - 1000.0)).abs() } else { 0.0 };
            observation.copy_from_slice(&[1000.0 + (step % 2) as f32, 7.0]);
            Ok(Step::new(reward))
        });
    let folder = tempfile::tempdir().unwrap();
    let champion = evolution(Algorithm::MoEs, world.clone())
        .output(folder.path())
        .run(Budget::Generations(30))
        .unwrap()
        .champion;
    let loaded = TrainedPolicy::load(folder.path().join("policy.json")).unwrap();
    loaded.test(world, 3, 1).unwrap();
    assert_eq!(policy_bytes(&loaded), policy_bytes(&champion));
    let act = |policy: &TrainedPolicy| policy.agent().act(&[1000.5, 7.0]).unwrap()[0];
    assert!(act(&loaded).is_finite() && act(&loaded).to_bits() == act(&champion).to_bits());
    let file: serde_json::Value = serde_json::from_slice(&policy_bytes(&loaded)).unwrap();
    // Each episode's first observation is zero.
    approx::assert_abs_diff_eq!(
        file["observation_mean"][0].as_f64().unwrap(),
        1000.5 * 399.0 / 400.0,
        epsilon = 0.01
    );
}

#[test]
fn an_agent_stepped_by_hand_earns_what_it_earns_in_lanes() {
    let mut world = CartPole::default();
    let policy = Gru::builder().action_noise(0.0).build(&world.spec()).unwrap();
    let champion = Algorithm::MoEs
        .evolution(world.clone(), policy)
        .unwrap()
        .run(Budget::Generations(3))
        .unwrap()
        .champion;
    let (episode, mut agent, mut observation) =
        (world.spec().episode(0, Seed(4)), champion.agent(), [0.0; 4]);
    world.reset(&episode, &mut observation).unwrap();
    let falls = |_: &u32| {
        world.step(agent.act(&observation.clone()).unwrap(), &mut observation).unwrap().ended
    };
    let steps = (1..=500).find(falls).unwrap_or(500);
    assert_eq!(champion.play(CartPole::default(), &episode).unwrap().steps, steps);
    assert_eq!(
        champion.replay(CartPole::default(), &episode).unwrap().frames.len() as u32,
        steps + 1
    );
}
