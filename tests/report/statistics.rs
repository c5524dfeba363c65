//! The statistics against SciPy's, as `tests/data/statistics.py` recorded them.

use ethogram::Seed;
use ethogram::report::statistics::*;
use serde::de::DeserializeOwned;
use serde_json::Value;

fn cases(kind: &str) -> Vec<Value> {
    field(&serde_json::from_str(include_str!("../data/statistics.json")).unwrap(), kind)
}

fn field<T: DeserializeOwned>(case: &Value, name: &str) -> T {
    serde_json::from_value(case[name].clone()).unwrap()
}

/// The tolerance allows for another order of summation and another incomplete beta function.
fn assert_matches(ours: &[f64], scipy: &[String], case: &Value) {
    assert_eq!(ours.len(), scipy.len());
    for (&ours, scipy) in ours.iter().zip(scipy) {
        let scipy: f64 = scipy.parse().unwrap();
        let close = scipy.is_finite() && (ours - scipy).abs() <= 1e-8 * scipy.abs();
        let same = ours == scipy || (ours.is_nan() && scipy.is_nan());
        assert!(close || same, "{ours} is not {scipy} in {case}");
    }
}

fn assert_test_matches(case: &Value, name: &str, test: impl Fn(Alternative) -> Test) {
    let alternatives = [Alternative::TwoSided, Alternative::Greater, Alternative::Less];
    for (ours, scipy) in alternatives.map(test).iter().zip(field::<[Vec<String>; 3]>(case, name)) {
        assert_matches(&[ours.statistic, ours.p], &scipy, case);
    }
}

fn samples(case: &Value) -> [Vec<f64>; 2] {
    [field(case, "first"), field(case, "second")]
}

#[test]
fn summaries_match_numpy() {
    for case in cases("pairs") {
        let [sample, _] = samples(&case);
        let [lower, median, upper] = quartiles(&sample);
        let ours = [mean(&sample), standard_deviation(&sample), lower, median, upper];
        assert_matches(&ours, &field::<Vec<String>>(&case, "summary"), &case);
    }
}

#[test]
fn mann_whitney_matches_scipy() {
    for case in cases("pairs") {
        let [first, second] = samples(&case);
        assert_test_matches(&case, "mann_whitney", |side| mann_whitney(&first, &second, side));
    }
}

#[test]
fn welch_matches_scipy() {
    for case in cases("pairs") {
        let [first, second] = samples(&case);
        assert_test_matches(&case, "welch", |side| welch(&first, &second, side));
    }
}

#[test]
fn fisher_matches_scipy() {
    for case in cases("tables") {
        let [first, second] = field(&case, "counts");
        assert_test_matches(&case, "fisher", |side| fisher_exact(first, second, side));
    }
}

#[test]
fn the_bootstrap_interval_matches_scipy_and_repeats() {
    for case in cases("bootstraps") {
        let (sample, [low, high]): (Vec<f64>, [f64; 2]) =
            (field(&case, "sample"), field(&case, "interval"));
        let ours = bootstrap_interval(&sample, Seed(1));
        // With 10,000 resamples an end has a standard error of 0.7% of the width.
        let tolerance = 0.03 * (high - low);
        assert!((ours[0] - low).abs() < tolerance && (ours[1] - high).abs() < tolerance);
        assert_eq!(ours, bootstrap_interval(&sample, Seed(1)));
    }
}

#[test]
fn the_median_wait_matches_scipy() {
    for case in cases("waits") {
        let until = field::<Vec<u64>>(&case, "until").into_iter().map(Wait::Until);
        let censored = field::<Vec<u64>>(&case, "censored").into_iter().map(Wait::Censored);
        let waits: Vec<_> = censored.chain(until).collect();
        assert_eq!(median_wait(&waits), field(&case, "median"), "{case}");
    }
}

#[test]
fn rounding_does_not_set_equal_constant_samples_apart() {
    assert_eq!(standard_deviation(&[0.1; 3]), 0.0);
    assert_eq!(bootstrap_interval(&[0.1; 3], Seed(1)), [0.1; 2]);
    assert!(welch(&[0.1; 3], &[0.1; 7], Alternative::TwoSided).p.is_nan());
}

#[test]
fn an_empty_sample_or_a_nan_gives_nan() {
    for sample in [&[][..], &[1.0, f64::NAN, 2.0]] {
        let tests =
            [mann_whitney, welch].map(|test| test(sample, &[1.0, 2.0], Alternative::Less).p);
        let summaries = [mean(sample), standard_deviation(sample), quartiles(sample)[1]];
        let interval = bootstrap_interval(sample, Seed(1));
        assert!(tests.iter().chain(&summaries).chain(&interval).all(|value| value.is_nan()));
    }
}

#[test]
fn bonferroni_multiplies_up_to_one() {
    assert_eq!([bonferroni(0.125, 6), bonferroni(0.25, 6)], [0.75, 1.0]);
    assert!(bonferroni(f64::NAN, 6).is_nan());
}
