//! How episodes are run, counted and turned into a champion.

use std::collections::HashSet;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use ethogram::optimizer::{Candidate, OpenEs, SteadyState};
use ethogram::policy::Mlp;
use ethogram::scores::Ending;
use ethogram::{
    Algorithm, Budget, Control, Environment, Evolution, Optimizer, Policy, Problem, Progress,
    Result, Schedule, Scores, Seed, Spec, State, Step, TrainedPolicy, Trials, Weights,
};

use crate::support::{Line, assert_error, evolution, policy_bytes, scripted, small_network};

fn untrained(world: &impl Environment) -> TrainedPolicy {
    let policy = small_network(world);
    let genome = policy.initial_genome(Seed(0));
    TrainedPolicy::new(policy, genome).unwrap()
}

/// Proposes one linear policy a generation, whose bias is the next of a list.
struct Listed(Vec<f32>, Vec<Candidate<Weights>>);

impl Optimizer for Listed {
    type Genome = Weights;

    fn start(&mut self, _: &Problem<Weights>) -> Result<()> {
        Ok(())
    }
    fn ask(&mut self) -> Result<&[Candidate<Weights>]> {
        self.1 = vec![Candidate::new(self.0.len() as u64, vec![self.0[0], 0.0].into())];
        Ok(&self.1)
    }
    fn tell(&mut self, _: &Scores) -> Result<()> {
        self.0.remove(0);
        Ok(())
    }
    fn save(&self) -> Result<State> {
        State::encode(&self.0)
    }
    fn restore(&mut self, state: &State) -> Result<()> {
        state.decode().map(|biases| self.0 = biases)
    }
}

#[test]
fn nothing_is_earned_or_spent_after_an_episode_ends() {
    let spec = Spec::new("counter", 1, 1).behaviors(["three", "five", "endless"]).max_steps(5);
    let world = scripted(spec.clone(), |episode, step, _, _| {
        Ok(Step::new(1).end_if(step == [3, 5, 9][episode.behavior]))
    });
    let play =
        |behavior| untrained(&world).play(world.clone(), &spec.episode(behavior, Seed(0))).unwrap();
    let results = [0, 1, 2].map(play).map(|result| (result.reward, result.steps, result.ending));
    assert_eq!(
        results,
        [(3.0, 3, Ending::Ended), (5.0, 5, Ending::Ended), (5.0, 5, Ending::TimedOut)]
    );

    // Three generations of 40 candidates, and two selection rounds for each one's challenger.
    let summary = evolution(Algorithm::MoEs, world).run(Budget::Generations(3)).unwrap().summary;
    assert_eq!((summary.steps, summary.scores()), (3 * (40 + 2) * 13, vec![3.0, 5.0, 5.0]));
}

#[test]
fn the_champion_is_the_best_so_far_with_the_normalizer_that_it_was_scored_with() {
    let world = scripted(Spec::new("echo", 1, 1).max_steps(4), |_, step, action, observation| {
        observation[0] = step as f32;
        Ok(Step::new(action[0] / 4.0))
    });
    let run = |generations| {
        let policy = Mlp::builder().hidden([]).action_noise(0.0).build(&world.spec()).unwrap();
        Evolution::new(world.clone(), policy, Listed(vec![1.0, 5.0, 3.0], Vec::new()))
            .run(Budget::Generations(generations))
            .unwrap()
    };
    let outcome = run(3);
    assert_eq!(outcome.summary.scores(), [5.0]);
    assert_eq!(policy_bytes(&outcome.champion), policy_bytes(&run(2).champion));
    let file: serde_json::Value = serde_json::from_slice(&policy_bytes(&outcome.champion)).unwrap();
    // The prior and the first generation's one episode.
    assert_eq!(file["observation_count"], 4.01);
}

#[test]
fn a_lucky_champion_is_reported_at_its_true_score() {
    let world = scripted(Spec::new("noise", 1, 1).max_steps(1), |episode, _, _, _| {
        let mut noise = [0.0];
        episode.seed.fill_normal(&mut noise);
        Ok(Step::new(noise[0]))
    });
    let summary = evolution(Algorithm::Ssa, world)
        .test_episodes(400)
        .run(Budget::Generations(200))
        .unwrap()
        .summary;
    assert!(summary.history.iter().any(|generation| generation.best[0] > 3.0));
    // Four standard errors.
    assert!(summary.scores()[0].abs() < 0.2);
}

#[test]
fn only_mirrored_pairs_and_selection_episodes_share_seeds() {
    let seeds = Arc::new(Mutex::new(Vec::new()));
    let seen = Arc::clone(&seeds);
    let world = scripted(
        Spec::new("seeds", 1, 1).behaviors(["a", "b"]).max_steps(1),
        move |episode, _, action, _| {
            seen.lock().unwrap().push(episode.seed);
            Ok(Step::new(action[0]))
        },
    );
    evolution(Algorithm::MoEs, world).test_episodes(7).run(Budget::Generations(3)).unwrap();
    let seeds = seeds.lock().unwrap();
    assert_eq!(seeds.len(), 2 * (3 * (40 + 2) + 7));
    assert_eq!(seeds.iter().collect::<HashSet<_>>().len(), 2 * (3 * 20 + 2 + 7));
}

#[test]
fn action_noise_has_the_deviation_that_was_set() {
    let world = scripted(Spec::new("noise", 1, 3).max_steps(5000), |_, _, action, _| {
        Ok(Step::new(action.iter().map(|value| value * value).sum::<f32>() / 15_000.0))
    });
    let policy = Mlp::builder().hidden([]).action_noise(0.3).build(&world.spec()).unwrap();
    let variance = TrainedPolicy::new(policy, Weights::zeros(6))
        .unwrap()
        .test(world, 4, 1)
        .unwrap()
        .scores["reward"];
    // Four standard errors of the variance of 60,000 numbers.
    approx::assert_relative_eq!(variance, 0.09, max_relative = 0.024);
}

#[test]
fn trials_are_averaged_or_summed() {
    for (trials, expected) in [(Trials::Mean(3), 1.0), (Trials::Sum(3), 3.0)] {
        let spec = Spec::new("trials", 1, 1).trials(trials).max_steps(1);
        let world = scripted(spec, |episode, _, _, _| Ok(Step::new(episode.trial as f64)));
        assert_eq!(untrained(&world).test(world, 2, 1).unwrap().scores["reward"], expected);
    }
}

#[test]
fn survivors_are_evaluated_again_only_if_that_can_tell_something_new() {
    let steps = |noise, normalize| {
        let calls = Arc::new(AtomicU64::new(0));
        let counter = Arc::clone(&calls);
        let world = scripted(
            Spec::new("fixed", 1, 1).max_steps(1).deterministic(),
            move |_, _, action, _| {
                counter.fetch_add(1, Ordering::Relaxed);
                Ok(Step::new(action[0]))
            },
        );
        let policy =
            Mlp::builder().action_noise(noise).normalize(normalize).build(&world.spec()).unwrap();
        let evolution =
            Evolution::new(world, policy, SteadyState::builder().build().unwrap()).test_episodes(1);
        let steps = evolution.run(Budget::Generations(5)).unwrap().summary.steps;
        assert_eq!(calls.load(Ordering::Relaxed), steps + 1);
        steps
    };
    assert_eq!(
        [steps(0.0, false), steps(0.1, false), steps(0.0, true)],
        [40 + 4 * 20, 5 * 42, 5 * 42]
    );
}

#[test]
fn an_episode_limit_shortens_training_episodes_only() {
    let world = scripted(Spec::new("endless", 1, 1).max_steps(50), |_, _, _, _| Ok(Step::new(1)));
    let limit = Schedule::linear([(0, 10.0), (400, 20.0), (1300, 99.0)]).unwrap();
    let summary = evolution(Algorithm::MoEs, world)
        .episode_limit(limit)
        .run(Budget::Generations(3))
        .unwrap()
        .summary;
    let means: Vec<_> = summary.history.iter().map(|generation| generation.mean[0]).collect();
    assert_eq!(means, [10.0, 20.0, 50.0]);
    assert_eq!(
        (summary.history[1].champion.clone(), summary.scores()),
        (Some(vec![50.0]), vec![50.0])
    );
}

#[test]
fn each_kind_of_budget_ends_the_run() {
    let run = |budget| evolution(Algorithm::MoEs, Line::default()).run(budget).unwrap().summary;
    let by_steps = run(Budget::Steps(10_000));
    assert!(
        by_steps.steps >= 10_000 && by_steps.history.iter().rev().nth(1).unwrap().steps < 10_000
    );
    assert_eq!(run(Budget::Time(Duration::from_nanos(1))).generations, 1);
    let by_score = run(Budget::Score(25.0).or(Budget::Generations(1000)));
    assert!(
        by_score.generations < 1000 && by_score.complete && by_score.is_success() == Some(true)
    );
}

#[test]
fn an_observer_sees_each_generation_and_can_stop_the_run() {
    let mut seen = Vec::new();
    let mut observer = |progress: &Progress| {
        seen.push((progress.generation.number, progress.share_spent()));
        if seen.len() == 2 { Control::Stop } else { Control::Continue }
    };
    let summary = evolution(Algorithm::Es, Line::default())
        .run_with(Budget::Generations(8), &mut observer)
        .unwrap()
        .summary;
    assert_eq!(
        (seen, summary.generations, summary.complete),
        (vec![(1, 0.125), (2, 0.25)], 2, false)
    );
}

#[test]
fn bad_settings_are_refused_by_name() {
    let (line, one) = (|| evolution(Algorithm::MoEs, Line::default()), || Budget::Generations(1));
    assert_error(line().run(Budget::Steps(0)), &["`steps`"]);
    assert_error(line().run(Budget::Score(f64::NAN)), &["`target`", "NaN"]);
    assert_error(line().threads(0).run(one()), &["`threads`"]);
    assert_error(line().test_episodes(0).run(one()), &["`episodes`"]);
    assert_error(line().selection_episodes(usize::MAX).run(one()), &["`selection_episodes`"]);
    assert_error(line().episode_limit(f64::NAN).run(one()), &["`episode_limit`"]);
    assert_error(line().checkpoint_every(0).run(one()), &["`checkpoint_every`"]);
    assert_error(line().resume().run(one()), &["output folder"]);
    assert_error("mo_es".parse::<Algorithm>(), &["`algorithm`", "mo-es"]);

    let with_spec =
        |spec| evolution(Algorithm::MoEs, scripted(spec, |_, _, _, _| Ok(Step::new(0)))).run(one());
    assert_error(
        with_spec(Spec::new("task", 1, 1).behaviors(["a", "a"])),
        &["`behaviors`", "\"a\" twice"],
    );
    assert_error(with_spec(Spec::new("task", 1, 1).behaviors([""; 0])), &["`behaviors`"]);
    assert_error(with_spec(Spec::new("task", 1, 1).max_steps(0)), &["`max_steps`"]);
    assert_error(with_spec(Spec::new("task", 1, 1).trials(Trials::Sum(0))), &["`trials`"]);

    let too_wide = Mlp::builder().build(&Spec::new("other", 3, 1)).unwrap();
    let misfit = Evolution::new(Line::default(), too_wide, OpenEs::builder().build().unwrap());
    assert_error(misfit.run(one()), &["expected 2 policy inputs", "got 3"]);
}
