//! What each selection makes of ties, failures, scales and partial scores.

use ethogram::ndarray::{Array1, Array2, Axis, array};
use ethogram::scores::Columns;
use ethogram::selection::{
    AverageRank, GradientSum, ParetoFronts, WeightedGradientSum, centered_ranks,
};
use ethogram::{Scores, Seed, Selection};
use proptest::prelude::{prop_assert, prop_assert_eq, proptest};

use crate::fronts::tables;
use crate::{assert_refused, seeded};

const NAN: f64 = f64::NAN;

fn every_selection() -> [Box<dyn Selection>; 5] {
    [
        Box::new(AverageRank),
        Box::new(GradientSum),
        Box::new(WeightedGradientSum::helpers(0.3).unwrap()),
        Box::new(ParetoFronts::new()),
        Box::new(ParetoFronts::with_crowding()),
    ]
}

fn utilities(selection: &dyn Selection, values: Array2<f64>) -> Array1<f64> {
    selection.utilities(&Scores::new(values)).unwrap()
}

/// The `count` rows that survive with crowding, in their own order.
fn survivors(values: &Array2<f64>, count: usize, seed: u64) -> Vec<usize> {
    let scores = Scores::new(values.clone());
    let standings = ParetoFronts::with_crowding().best_first(&scores, Seed(seed)).unwrap();
    let mut kept: Vec<_> = standings[..count].iter().map(|standing| standing.candidate).collect();
    kept.sort_unstable();
    kept
}

#[test]
fn with_one_objective_every_selection_gives_the_centered_ranks() {
    let cases = [
        (vec![0.0, 0.0, 5.0, 9.0], vec![-1.0 / 3.0, -1.0 / 3.0, 1.0 / 6.0, 0.5]),
        (vec![7.0; 4], vec![0.0; 4]),
        (vec![30.0, 10.0, 20.0], vec![0.5, -0.5, 0.0]),
        (vec![1.0, NAN, 3.0, 2.0], vec![-1.0 / 6.0, -0.5, 0.5, 1.0 / 6.0]),
        (vec![f64::INFINITY, f64::MIN, NAN], vec![-0.25, 0.5, -0.25]),
        (vec![0.0, -0.0], vec![0.0, 0.0]),
        (vec![3.0], vec![0.0]),
        (vec![], vec![]),
    ];
    for (values, expected) in cases {
        assert_eq!(centered_ranks(values.clone()).to_vec(), expected);
        for selection in every_selection() {
            let utilities = selection.utilities(&Scores::single(values.clone())).unwrap();
            assert_eq!(utilities.to_vec(), expected, "{}", selection.settings());
        }
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn utilities_are_centered_and_ignore_the_order_of_candidates(values in tables(1..5, 30)) {
        let reversed: Vec<_> = (0..values.nrows()).rev().collect();
        for selection in every_selection() {
            let forwards = utilities(&selection, values.clone());
            // Thirty roundings of numbers below 2.
            prop_assert!(forwards.sum().abs() < 1e-13);
            let backwards = utilities(&selection, values.select(Axis(0), &reversed));
            prop_assert_eq!(backwards, forwards.select(Axis(0), &reversed));
        }
    }

    #[test]
    fn a_candidate_that_dominates_another_ranks_above_it(values in tables(1..5, 30)) {
        for selection in every_selection() {
            let utilities = utilities(&selection, values.clone());
            for (a, row) in values.rows().into_iter().enumerate() {
                for (b, other) in values.rows().into_iter().enumerate() {
                    if row == other {
                        prop_assert_eq!(utilities[a], utilities[b]);
                    } else if row.iter().zip(other).all(|(own, other)| own >= other) {
                        prop_assert!(utilities[a] > utilities[b]);
                    }
                }
            }
        }
    }

    #[test]
    fn the_scale_of_a_reward_leaves_the_gradient_sum_alone(values in tables(2..3, 30)) {
        let scaled = &values * &array![1000.0, 1.0];
        prop_assert_eq!(utilities(&GradientSum, values), utilities(&GradientSum, scaled));
    }
}

#[test]
fn one_failed_score_puts_a_candidate_last() {
    for selection in every_selection() {
        let utilities = utilities(&selection, array![[1.0, 1.0], [NAN, 9.0], [f64::INFINITY, 0.0]]);
        assert!(utilities[0] > 0.0 && utilities[1] == utilities[2], "{}", selection.settings());
    }
}

#[test]
fn ranks_that_cancel_leave_exact_zeros() {
    // Every row sums to 9, so its three ranks cancel. As sixths they would leave rounding errors.
    let rows = [[0, 3, 6], [1, 4, 4], [2, 5, 2], [3, 6, 0], [4, 0, 5], [5, 1, 3], [6, 2, 1]];
    let values = Array2::from(rows.to_vec()).mapv(f64::from);
    for selection in [&GradientSum as &dyn Selection, &WeightedGradientSum::new([0.1; 3]).unwrap()]
    {
        assert_eq!(utilities(selection, values.clone()).to_vec(), [0.0; 7]);
    }
}

#[test]
fn a_gradient_sum_ranks_only_the_cells_that_were_evaluated() {
    let values = array![[1.0, NAN], [2.0, 99.0], [NAN, 30.0], [0.0, 10.0], [0.0, 20.0]];
    let scores = Scores::new(values).with_only([0, 0, 1, 1, 1].map(Some).to_vec()).unwrap();
    assert_eq!(GradientSum.utilities(&scores).unwrap(), array![-0.5, 0.5, 0.5, -0.5, 0.0]);
    let weighted = WeightedGradientSum::new([1.0, 4.0]).unwrap();
    assert_eq!(weighted.utilities(&scores).unwrap(), array![-0.5, 0.5, 2.0, -2.0, 0.0]);
    assert_refused(AverageRank.utilities(&scores), "every reward");
    assert_refused(ParetoFronts::new().utilities(&scores), "every reward");
}

#[test]
fn columns_and_weights_that_mean_nothing_are_refused() {
    let columns = Columns::new(2).with_helpers(1);
    assert_refused(AverageRank.check_columns(columns), "helper objectives");
    let two = WeightedGradientSum::new([1.0, 2.0]).unwrap();
    assert_refused(two.check_columns(columns), "expected 3 weights");
    assert_refused(two.utilities(&Scores::new(Array2::zeros((2, 3)))), "expected 3 weights");
    for weights in [vec![], vec![0.0], vec![1.0, -1.0], vec![NAN]] {
        assert_refused(WeightedGradientSum::new(weights), "`weights`");
    }
    assert_refused(WeightedGradientSum::helpers(f64::INFINITY), "`helper_weight`");
}

#[test]
fn the_most_crowded_point_is_dropped_first() {
    let values = array![[0.0, 4.0], [1.0, 2.0], [3.0, 1.0], [4.0, 0.0]];
    assert_eq!(survivors(&values, 3, 0), [0, 1, 3]);
}

#[test]
fn duplicates_push_out_neither_the_ends_nor_the_middle() {
    let doubled_middle = array![[0.0, 2.0], [1.0, 1.0], [1.0, 1.0], [2.0, 0.0]];
    let cloned_end = Array2::from([&[[2.0, 0.0], [1.0, 1.0]][..], &[[0.0, 2.0]; 50]].concat());
    for seed in 0..20 {
        assert_eq!(survivors(&doubled_middle, 2, seed), [0, 3]);
        assert_eq!(survivors(&cloned_end, 4, seed)[..2], [0, 1]);
    }
}

#[test]
fn equal_points_survive_at_random_but_repeatably() {
    let equal = Array2::ones((40, 2));
    assert_eq!(survivors(&equal, 20, 1), survivors(&equal, 20, 1));
    assert_ne!(survivors(&equal, 20, 1), survivors(&equal, 20, 2));
}
