//! The default method, and the parts that it adds to MO-ES.

use approx::assert_abs_diff_eq;
use ethogram::ndarray::array;
use ethogram::policy::Mlp;
use ethogram::selection::{CatchUp, GradientSum};
use ethogram::tasks::{CartPole, Hopper};
use ethogram::{
    Algorithm, Budget, Control, Environment, Evolution, Progress, Scores, Selection, Study,
};

fn hopper(algorithm: Algorithm) -> ethogram::Result<Evolution> {
    let policy = Mlp::builder().build(&Hopper::two_behaviors().spec())?;
    algorithm.evolution(Hopper::two_behaviors(), policy)
}

#[test]
fn most_hoppers_learn_both_behaviors_in_the_papers_budget() {
    // At the documented rate of success, one set of seeds in a hundred would fail this.
    let study = Study::new(1..=8).condition("default", || hopper(Algorithm::default()));
    let results = study.run(Budget::Steps(10_000_000)).unwrap();
    let runs = &results.conditions[0].runs;
    let scores: Vec<_> = runs.iter().map(|run| run.scores()).collect();
    assert!(runs.iter().filter(|run| run.is_success() == Some(true)).count() >= 6, "{scores:?}");
}

#[test]
fn a_champion_is_chosen_only_when_due_and_at_the_end() {
    let mut crowned = Vec::new();
    let mut observer = |progress: &Progress| {
        crowned.push(progress.generation.champion.is_some());
        Control::Continue
    };
    let evolution = || hopper(Algorithm::MoEs).unwrap().selection_every(3);
    evolution().run_with(Budget::Generations(5), &mut observer).unwrap();
    // The third generation's challenger is scored along with the fourth.
    assert_eq!(crowned, [false, false, false, true, true]);

    let brief = evolution().run(Budget::Generations(2)).unwrap().summary;
    assert!(brief.history.last().unwrap().champion.is_some());
    let error = evolution().selection_every(0).run(Budget::Generations(1)).unwrap_err();
    assert!(error.to_string().contains("selection_every"), "{error}");
}

#[test]
fn catching_up_weights_a_reward_by_its_lag_and_leaves_helpers_alone() {
    // The means are 8 and 4, so the second lags by a half: weights 1 and 2, or 2/3 and 4/3.
    let scores = Scores::new(array![[9.0, 3.0], [7.0, 5.0]]);
    let scores = scores.with_helper(array![1.0, 0.0].view()).unwrap();
    let utilities = CatchUp::new(2.0).unwrap().utilities(&scores).unwrap();
    assert_abs_diff_eq!(utilities[0], 0.5 * (2.0 / 3.0 - 4.0 / 3.0 + 1.0), epsilon = 1e-12);
    let plain = GradientSum.utilities(&scores).unwrap();
    assert_eq!(CatchUp::new(0.0).unwrap().utilities(&scores).unwrap(), plain);
    assert!(CatchUp::new(-1.0).is_err() && CatchUp::new(f64::NAN).is_err());
}

#[test]
fn catching_up_copes_with_ties_failures_and_huge_scores() {
    let utilities = |values| CatchUp::new(1.2).unwrap().utilities(&Scores::new(values)).unwrap();
    assert_eq!(utilities(array![[0.0, 0.0], [0.0, 0.0]]), array![0.0, 0.0]);
    assert_eq!(utilities(array![[f64::NAN, 9.0], [1.0, 1.0]]), array![-1.0, 1.0]);
    let huge = utilities(array![[f64::MAX, f64::MIN], [f64::MAX, 0.0]]);
    assert!(huge[0].is_finite() && huge[0] < huge[1], "{huge}");
}

#[test]
fn a_population_is_set_for_every_algorithm_and_an_odd_one_is_refused_for_pairs() {
    let policy = Mlp::builder().hidden([2]).build(&Hopper::two_behaviors().spec()).unwrap();
    for &algorithm in Algorithm::ALL {
        let evolution =
            algorithm.evolution_with_population(Hopper::two_behaviors(), policy.clone(), Some(6));
        let mut steps = 0;
        let mut observer = |progress: &Progress| {
            steps = progress.generation.steps;
            Control::Continue
        };
        let evolution = evolution.unwrap().episode_limit(1.0);
        evolution.run_with(Budget::Generations(1), &mut observer).unwrap();
        // One step for each of two behaviors. NSGA-II scores parents and children.
        assert_eq!(steps, if algorithm == Algorithm::Nsga2 { 24 } else { 12 }, "{algorithm}");
    }
    let policy = Mlp::builder().build(&CartPole::default().spec()).unwrap();
    let odd = Algorithm::default().evolution_with_population(CartPole::default(), policy, Some(41));
    assert!(odd.is_err_and(|error| error.to_string().contains("even")));
}
