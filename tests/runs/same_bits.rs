//! The same seed gives the same bits, whatever it runs on.

use ethogram::optimizer::{Noise, OpenEs};
use ethogram::policy::Gru;
use ethogram::{Algorithm, Budget, Environment, Evolution, SimdLevel};

use crate::support::{Line, evolution, fingerprint, small_network};

#[track_caller]
fn assert_same_everywhere(make: impl Fn() -> Evolution) {
    let run = |threads, simd| {
        fingerprint(&make().threads(threads).simd(simd).run(Budget::Generations(12)).unwrap())
    };
    let plain = run(1, SimdLevel::SCALAR);
    for simd in SimdLevel::available() {
        for threads in [1, 2, 7] {
            assert!(run(threads, simd) == plain, "{threads} threads at {simd} differ");
        }
    }
    assert!(fingerprint(&make().seed(21).run(Budget::Generations(12)).unwrap()).0 != plain.0);
}

#[test]
fn every_algorithm_is_the_same_on_any_threads_and_simd_level() {
    for &algorithm in Algorithm::ALL {
        assert_same_everywhere(|| evolution(algorithm, Line::default()));
    }
}

#[test]
fn so_is_fresh_noise_for_each_behavior() {
    let optimizer = || OpenEs::builder().noise(Noise::PerBehavior).build().unwrap();
    assert_same_everywhere(|| {
        Evolution::new(Line::default(), small_network(&Line::default()), optimizer())
    });
}

#[test]
fn so_is_a_recurrent_policy_whose_lanes_are_reused() {
    let policy = || Gru::builder().hidden(5).build(&Line::default().spec()).unwrap();
    assert_same_everywhere(|| Algorithm::MoEs.evolution(Line::default(), policy()).unwrap());
}

#[test]
fn testing_the_champion_again_gives_the_reported_scores() {
    let outcome =
        evolution(Algorithm::MoEs, Line::default()).seed(5).run(Budget::Generations(10)).unwrap();
    assert_eq!(outcome.champion.test(Line::default(), 20, 5).unwrap(), outcome.summary.test);
}
