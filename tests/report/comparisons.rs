//! What the tables of a comparison say.

use ethogram::Budget;
use ethogram::report::{Cell, Comparison, Learning, Table};

use crate::runs::study;

fn column(table: &Table, index: usize) -> Vec<f64> {
    let value = |row: &Vec<Cell>| match row[index] {
        Cell::Number(value) => value,
        Cell::Count(count) => count as f64,
        _ => panic!("{:?} is no number", row[index]),
    };
    table.rows().iter().map(value).collect()
}

fn runs<const N: usize>(scores: [f64; N]) -> impl Iterator<Item = (u64, [f64; 1])> {
    (1..).zip(scores.map(|score| [score]))
}

#[test]
fn each_pair_is_tested_and_corrected_for_the_number_of_pairs() {
    let mut comparison = Comparison::new(["score"]).threshold(5.5);
    for (name, first) in [("low", 1.0), ("middle", 6.0), ("high", 11.0)] {
        comparison.add(name, runs([0.0, 1.0, 2.0, 3.0, 4.0].map(|step| first + step))).unwrap();
    }
    let [scores, successes] = &comparison.tests()[..] else { panic!("expected two tables") };
    // Of the 252 ways to split ten runs in halves, two are as extreme.
    let p = 2.0 / 252.0;
    let close = |ours: Vec<f64>, expected: [f64; 3]| {
        approx::assert_relative_eq!(ours[..], expected[..], max_relative = 1e-12);
    };
    close(column(scores, 3), [-5.0, -10.0, -5.0]);
    close(column(scores, 5), [p; 3]);
    close(column(scores, 6), [3.0 * p; 3]);
    close(column(successes, 5), [3.0 * p, 3.0 * p, 1.0]);
}

#[test]
fn a_success_has_every_behavior_above_the_threshold() {
    let mut comparison = Comparison::new(["a", "b", "energy"]).behaviors(2).threshold(10.0);
    let scores =
        [[11.0, 11.0, -5.0], [99.0, 9.0, 99.0], [10.0, 11.0, 99.0], [f64::INFINITY, 11.0, 0.0]];
    comparison.add("one", (1..).zip(scores)).unwrap();
    assert_eq!(column(&comparison.successes(), 2), [1.0]);
}

#[test]
fn a_failed_run_is_counted_and_ranks_last() {
    let mut comparison = Comparison::new(["score"]);
    comparison
        .add("fragile", runs([f64::NAN, 8.0, 10.0]))
        .unwrap()
        .add("sound", runs([1.0, 2.0]))
        .unwrap();
    let summary = comparison.summary();
    assert_eq!([2, 3, 4].map(|index| column(&summary, index)[0]), [3.0, 1.0, 9.0]);
    assert_eq!(column(&comparison.tests()[0], 4), [4.0], "U counts two wins for each sound run");
}

#[test]
fn a_run_with_the_wrong_number_of_scores_is_refused() {
    let error = Comparison::new(["a", "b"]).add("short", runs([1.0])).unwrap_err();
    assert_eq!(error.to_string(), "expected 2 scores in run 1 of `short`, got 1");
}

#[test]
fn runs_that_never_succeed_hold_the_median_back() {
    let mut results = study(tempfile::tempdir().unwrap().path());
    let first_successes = [[Some(5), None, None], [Some(5), Some(9), None]];
    for (condition, firsts) in results.conditions.iter_mut().zip(first_successes) {
        for (run, first) in condition.runs.iter_mut().zip(firsts) {
            run.steps = 3000;
            for at in &mut run.history {
                let second = if first.is_some_and(|first| at.number >= first) { 2.0 } else { 0.0 };
                (at.steps, at.champion) = (100 * at.number, Some(vec![2.0, second]));
            }
        }
    }
    let table = Learning::new(&results).steps_until_success();
    assert_eq!([column(&table, 2), column(&table, 3)], [[1.0, 2.0], [500.0, 500.0]]);
    assert!(column(&table, 4)[0].is_nan());
    assert_eq!(column(&table, 4)[1], 900.0);

    let successes =
        |budget| column(&Comparison::of_champions(&results, budget).unwrap().successes(), 2);
    assert_eq!(successes(Budget::Generations(8)), [1.0, 1.0]);
    assert_eq!(successes(Budget::Steps(850)), [1.0, 2.0]);
    let error = Comparison::of_champions(&results, Budget::Steps(5000)).unwrap_err();
    assert_eq!(error.to_string(), "seed 1 of `plain` has no champion after 5,000 steps");
}
