//! The helper objectives, against values worked by hand.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use approx::assert_abs_diff_eq;
use ethogram::environment::StateCounter;
use ethogram::objective::{
    Descriptor, Distance, Diversity, Euclidean, Hamming, Individual, Novelty, Random,
    RelativeCounts, Survival, Switching, Transitions,
};
use ethogram::optimizer::OpenEs;
use ethogram::policy::Mlp;
use ethogram::scores::{EpisodeResult, Measures};
use ethogram::selection::GradientSum;
use ethogram::{
    BoxError, Budget, Environment, Episode, Evolution, Objective, Result, Seed, Spec, Step,
};

/// Starts `objective` on a task with one measure, `x`, of this length.
fn started<O: Objective>(mut objective: O, length: usize) -> O {
    objective.start(&Measures::default().with("x", length), Seed(1)).unwrap();
    objective
}

fn with_states<O: Objective>(mut objective: O, states: usize) -> Result<O> {
    let spec = StateCounter::cycle(states).declare(Spec::new("test", 1, 1));
    objective.start(&spec.measures, Seed(1))?;
    Ok(objective)
}

/// Scores candidates that are each given as an id and the measures of their episodes.
fn try_score(
    objective: &mut dyn Objective,
    candidates: impl IntoIterator<Item = (u64, Vec<Vec<f64>>)>,
) -> Result<Vec<f64>> {
    let episode = |measures| EpisodeResult::new(0, 0.0, 1, measures);
    let candidates: Vec<(_, Vec<_>)> = (candidates.into_iter())
        .map(|(id, episodes)| (id, episodes.into_iter().map(episode).collect()))
        .collect();
    let population: Vec<_> =
        candidates.iter().map(|(id, episodes)| Individual { id: *id, episodes }).collect();
    Ok(objective.score(&population)?.to_vec())
}

/// Scores candidates with one episode and one value each, whose ids start at `first_id`.
fn score_points(objective: &mut dyn Objective, first_id: u64, points: &[f64]) -> Vec<f64> {
    try_score(objective, (first_id..).zip(points.iter().map(|&x| vec![vec![x]]))).unwrap()
}

#[test]
fn survival_refuses_a_behavior_that_no_episode_has() {
    let error = try_score(&mut Survival::of_behavior(2), [(0, vec![vec![]])]).unwrap_err();
    assert!(error.to_string().contains("`behavior`"));
}

#[test]
fn random_scores_are_uniform_and_follow_the_id_and_the_seed() {
    let scores = score_points(&mut started(Random::new(), 1), 0, &[0.0; 10_000]);
    assert!(scores.iter().all(|score| (0.0..10.0).contains(score)));
    // Four standard errors.
    assert_abs_diff_eq!(scores.iter().sum::<f64>() / 1e4, 5.0, epsilon = 0.12);
    assert_eq!(score_points(&mut started(Random::new(), 1), 7, &[1.0; 3]), scores[7..10]);

    let mut other = Random::new();
    other.start(&Measures::default(), Seed(2)).unwrap();
    assert_ne!(score_points(&mut other, 0, &[0.0; 3]), scores[..3]);
}

#[test]
fn the_counter_counts_entries_and_desired_exits_within_an_episode() {
    let mut counter = StateCounter::cycle(7);
    counter.visit(6).unwrap();
    counter.reset();
    [0, 0, 1, 1, 0, 1, 0, 3, 3].into_iter().try_for_each(|state| counter.visit(state)).unwrap();
    let mut values = [9.0; 15];
    assert_eq!(counter.write(&mut values), [9.0]);
    assert_eq!(values[..14], [3, 2, 0, 1, 0, 0, 0, 2, 0, 0, 0, 0, 0, 0].map(f64::from));
    assert_eq!(counter.visit(7).unwrap_err().to_string(), "`state` must be below 7, got 7");
}

#[test]
fn desired_states_may_be_chosen() {
    let mut counter = StateCounter::new(&[2, 2, 0]).unwrap();
    [0, 1, 2, 0, 2].into_iter().try_for_each(|state| counter.visit(state)).unwrap();
    let mut values = [0.0; 6];
    counter.write(&mut values);
    assert_eq!(values, [2.0, 1.0, 2.0, 1.0, 1.0, 1.0]);
    assert!(StateCounter::new(&[1, 2]).is_err());
}

#[test]
fn transitions_match_the_worked_examples() {
    let cases = [
        ([0; 14], 0),
        ([1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0], 10),
        ([3, 2, 0, 1, 0, 0, 0, 2, 0, 0, 0, 0, 0, 0], 1130),
        ([6, 7, 4, 4, 4, 7, 7, 3, 3, 0, 4, 4, 7, 3], 48_551_440),
        ([8, 9, 3, 4, 4, 7, 7, 5, 3, 0, 4, 4, 7, 3], 48_551_460),
        ([7, 7, 3, 4, 4, 7, 7, 5, 3, 1, 4, 4, 7, 3], 48_552_460),
        ([21, 23, 10, 12, 12, 21, 21, 13, 9, 1, 12, 12, 21, 9], 99_992_990),
    ];
    let mut transitions = with_states(Transitions::new(), 7).unwrap();
    let candidates = (0..).zip(cases.map(|(counts, _)| vec![counts.map(f64::from).to_vec()]));
    let expected = cases.map(|(_, score)| f64::from(score));
    assert_eq!(try_score(&mut transitions, candidates).unwrap(), expected);
}

#[test]
fn transitions_stay_finite_for_nan_counts_and_the_most_states() {
    let mut transitions = with_states(Transitions::new(), 2).unwrap();
    let counts = vec![f64::NAN, 1.0, 5.0, f64::NAN];
    assert_eq!(try_score(&mut transitions, [(0, vec![counts])]).unwrap(), [10.0]);

    let mut transitions = with_states(Transitions::new(), 256).unwrap();
    assert!(try_score(&mut transitions, [(0, vec![vec![f64::MAX; 512]])]).unwrap()[0].is_finite());
    assert!(with_states(Transitions::new(), 257).is_err());
}

#[test]
fn diversity_of_states_matches_the_worked_example() {
    let mut diversity = with_states(Diversity::of_states(), 7).unwrap();
    let counts = |first: [f64; 3]| [&first[..], &[0.0; 11]].concat();
    // The first candidate's counts, (4, 2, 0), are split over two episodes.
    let x = vec![counts([1.0, 2.0, 0.0]), counts([3.0, 0.0, 0.0])];
    let [y, z] = [[2.0, 2.0, 1.0], [1.0, 0.0, 0.0]].map(|first| vec![counts(first)]);
    let mut score = |candidates: &[&Vec<Vec<f64>>]| {
        try_score(&mut diversity, (0..).zip(candidates.iter().copied().cloned())).unwrap()
    };
    // The figures have six decimals.
    assert_abs_diff_eq!(score(&[&x, &y, &z])[..], [0.9375, 1.166667, 1.270833][..], epsilon = 1e-6);
    assert_eq!(score(&[&x, &y]), [0.625; 2], "a survivor is scored among the present population");
    assert_eq!(score(&[&x, &x, &x]), [0.0; 3]);
    assert_eq!(score(&[&x]), [0.0]);
    assert_eq!(score(&[]), [0.0; 0]);
}

#[test]
fn bundled_distances_match_values_worked_by_hand() {
    let (a, b) = ([1.0, 0.0, 4.0, -0.0, 2.0, 9.0], [4.0, 0.0, 0.0, 0.0, 14.0, 9.0]);
    assert_eq!(Euclidean.between(&a, &b), 13.0);
    assert_eq!(Hamming.between(&a, &b), 3.0);
    assert_abs_diff_eq!(
        RelativeCounts.between(&a, &b),
        0.5625 + 1.0 + 36.0 / 49.0,
        epsilon = 1e-15
    );
}

#[test]
fn episodes_are_compared_one_by_one_unless_they_are_summed() {
    let candidates = [(0, vec![vec![3.0], vec![0.0]]), (1, vec![vec![0.0], vec![4.0]])];
    for (descriptor, distance) in [("x".into(), 5.0), (Descriptor::summed("x"), 1.0)] {
        let mut diversity = started(Diversity::new(descriptor, Euclidean), 1);
        assert_eq!(try_score(&mut diversity, candidates.clone()).unwrap(), [distance / 2.0; 2]);
    }
}

fn novelty(neighbors: usize, archive_size: usize, distance: impl Distance) -> Novelty {
    let builder = Novelty::builder("x", distance).neighbors(neighbors).archive_size(archive_size);
    started(builder.build().unwrap(), 1)
}

#[test]
fn a_measure_that_is_not_finite_scores_zero_and_leaves_the_others_alone() {
    let makers: [fn() -> Box<dyn Objective>; 2] = [
        || Box::new(started(Diversity::new("x", Euclidean), 1)),
        || Box::new(novelty(2, 10, Euclidean)),
    ];
    for make in makers {
        let (mut clean, mut spoiled) = (make(), make());
        for first_id in [0, 10] {
            let mut expected = score_points(&mut *clean, first_id, &[1.0, 2.0, 6.0]);
            expected.extend([0.0; 2]);
            let points = [1.0, 2.0, 6.0, f64::NAN, f64::INFINITY];
            assert_eq!(score_points(&mut *spoiled, first_id, &points), expected);
        }
    }
}

#[test]
fn scores_stay_finite_whatever_a_distance_gives() {
    for length in [f64::NAN, f64::INFINITY, f64::MAX, -1.0] {
        let mut diversity = started(Diversity::new("x", move |_: &[f64], _: &[f64]| length), 1);
        let scores = score_points(&mut diversity, 0, &[1.0, 2.0, 3.0]);
        assert!(scores.iter().all(|score| score.is_finite() && *score >= 0.0));
    }
}

#[test]
fn misuse_is_an_error_that_names_the_cause() {
    let error = with_states(Diversity::new("hight", Euclidean), 2).unwrap_err().to_string();
    assert!(error.contains("\"hight\"") && error.contains("state_entries"), "{error}");
    let error = try_score(&mut Transitions::new(), [(0, vec![vec![]])]).unwrap_err();
    assert_eq!(error.to_string(), "call `start` before `score`");

    let mut diversity = started(Diversity::new("x", Euclidean), 1);
    assert!(try_score(&mut diversity, [(0, vec![vec![]])]).is_err());
    assert!(try_score(&mut diversity, [(0, vec![vec![1.0]]), (1, vec![vec![1.0]; 2])]).is_err());
    assert!(Novelty::builder("x", Euclidean).neighbors(0).build().is_err());
}

#[test]
fn a_large_population_costs_linearly_many_distances_and_gets_nearly_the_exact_means() {
    let calls = Arc::new(AtomicUsize::new(0));
    let counter = Arc::clone(&calls);
    let counted = move |a: &[f64], b: &[f64]| {
        counter.fetch_add(1, Ordering::Relaxed);
        (a[0] - b[0]).abs()
    };
    let points: Vec<_> = (0..4000).map(|index| f64::from(index) / 4000.0).collect();
    let scores = score_points(&mut started(Diversity::new("x", counted), 1), 0, &points);
    assert!(calls.load(Ordering::Relaxed) <= 512 * points.len());
    for (x, score) in points.into_iter().zip(scores) {
        // Four standard errors of a mean of 512.
        assert_abs_diff_eq!(score, x * x - x + 0.5, epsilon = 0.05);
    }
}

#[test]
fn novelty_is_the_mean_distance_to_the_nearest_others_past_and_present() {
    let mut novelty = novelty(2, 10, Euclidean);
    assert_eq!(score_points(&mut novelty, 0, &[0.0, 1.0, 5.0]), [3.0, 2.5, 4.5]);
    // The 5 survives. Its own entry in the archive counts neither for it nor twice for the 6.
    assert_eq!(score_points(&mut novelty, 2, &[5.0, 6.0]), [2.5, 3.0]);
    assert_eq!(score_points(&mut novelty, 4, &[5.0]), [0.5]);
}

#[test]
fn the_archive_is_a_bounded_sample_of_the_whole_past() {
    let mut novelty = novelty(500, 200, Euclidean);
    for generation in 0..100 {
        score_points(&mut novelty, generation * 50, &[generation as f64; 50]);
    }
    assert!(format!("{:?}", novelty.save().unwrap()).len() < 30_000);
    // The distance from 0 to all of the archive is its mean generation, to four standard errors.
    assert_abs_diff_eq!(score_points(&mut novelty, 9999, &[0.0])[0], 49.5, epsilon = 8.2);
}

#[test]
fn a_restored_archive_goes_on_exactly() {
    let run = |novelty: &mut Novelty, generations: std::ops::Range<u64>| {
        let scores = generations.map(|generation| {
            let points: Vec<_> =
                (0..8).map(|index| ((5 * generation + index) * 7 % 23) as f64).collect();
            score_points(novelty, 5 * generation, &points)
        });
        scores.collect::<Vec<_>>()
    };
    let (mut original, mut restored) = (novelty(3, 12, Euclidean), novelty(3, 12, Euclidean));
    run(&mut original, 0..4);
    restored.restore(&original.save().unwrap()).unwrap();
    assert_eq!(run(&mut restored, 4..10), run(&mut original, 4..10));
    assert!(novelty(3, 11, Euclidean).restore(&original.save().unwrap()).is_err());
}

#[test]
fn switching_draws_each_objective_equally_often_and_goes_on_exactly_when_restored() {
    let make = || {
        let scaled = Diversity::new("x", |_: &[f64], _: &[f64]| 14.0);
        started(Switching::between(Survival::new(), scaled).or(novelty(20, 20, Euclidean)), 1)
    };
    let run = |switching: &mut Switching, generations: std::ops::Range<u64>| {
        let score = |number| score_points(switching, 2 * number, &[0.0, 1e3 + number as f64])[0];
        generations.map(score).collect::<Vec<_>>()
    };
    let (mut original, mut restored) = (make(), make());
    let scores = run(&mut original, 0..900);
    for constant in [1.0, 7.0] {
        let count = scores.iter().filter(|&&score| score == constant).count();
        // Four standard deviations.
        assert!(count.abs_diff(300) <= 57, "{constant} came {count} times");
    }
    restored.restore(&original.save().unwrap()).unwrap();
    assert_eq!(run(&mut restored, 900..930), run(&mut original, 900..930));
}

/// A point that is rewarded only at the end of a corridor, whose twelfths are the states.
#[derive(Clone)]
struct Corridor(f32, StateCounter);

impl Environment for Corridor {
    fn spec(&self) -> Spec {
        self.1.declare(Spec::new("corridor", 1, 1).max_steps(50))
    }

    fn reset(&mut self, _: &Episode, observation: &mut [f32]) -> Result<(), BoxError> {
        self.0 = 0.0;
        self.1.reset();
        observation[0] = 1.0;
        Ok(())
    }

    fn step(&mut self, action: &[f32], _: &mut [f32]) -> Result<Step, BoxError> {
        self.0 += 0.25 * action[0].clamp(-1.0, 1.0);
        self.1.visit((self.0 as usize).min(11))?;
        Ok(Step::new(self.0 >= 11.0).end_if(self.0 >= 11.0))
    }

    fn measure(&self, values: &mut [f64]) {
        self.1.write(values);
    }
}

#[test]
fn transitions_give_an_evolution_strategy_the_gradient_that_the_reward_lacks() {
    let evolution = || {
        let task = Corridor(0.0, StateCounter::cycle(12));
        let policy = Mlp::builder().hidden([4]).build(&task.spec()).unwrap();
        let optimizer = OpenEs::builder().sigma(0.1).selection(GradientSum).build().unwrap();
        Evolution::new(task, policy, optimizer).threads(1)
    };
    let score = |run: Evolution| run.run(Budget::Generations(200)).unwrap().summary.scores()[0];
    assert_eq!(score(evolution()), 0.0);
    assert_eq!(score(evolution().helper(Transitions::new())), 1.0);
}
