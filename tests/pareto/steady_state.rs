//! The steady-state algorithm, step by step.

use ethogram::ndarray::Array1;
use ethogram::optimizer::{Candidate, SteadyState, SteadyStateBuilder};
use ethogram::scores::Columns;
use ethogram::selection::{AverageRank, GradientSum, ParetoFronts};
use ethogram::{Optimizer, Problem, Result, Scores, Selection, Weights};

use crate::assert_refused;

fn started(builder: SteadyStateBuilder, genes: usize, seed: u64) -> SteadyState {
    let mut optimizer = builder.build().unwrap();
    optimizer.start(&Problem::starting_at(Weights::zeros(genes)).with_seed(seed)).unwrap();
    optimizer
}

/// Scores each candidate by its row, and gives the next generation.
fn step(optimizer: &mut SteadyState, score: impl Fn(usize) -> f64) -> Vec<Candidate<Weights>> {
    let count = optimizer.ask().unwrap().len();
    optimizer.tell(&Scores::single((0..count).map(score))).unwrap();
    optimizer.ask().unwrap().to_vec()
}

#[test]
fn the_better_half_survives_under_its_ids_and_the_rest_are_new() {
    let mut optimizer = started(SteadyState::builder(), 5000, 1);
    let next = step(&mut optimizer, |row| row as f64);
    assert!(next.iter().map(|candidate| candidate.id).eq((20..40).rev().chain(40..60)));
    assert!(next.iter().all(|candidate| candidate.seed_group == candidate.id));
    assert!(next[..20].iter().all(|survivor| survivor.genome.iter().all(|&gene| gene == 0.0)));
    // Four standard errors of a deviation over 5000 genes are 4%.
    assert!(next[20..].iter().all(|child| (child.genome.std(0.0) / 0.02 - 1.0).abs() < 0.04));
    assert_ne!(next[20].genome, next[21].genome);
}

#[test]
fn most_children_take_one_stretch_from_another_survivor() {
    // After one generation the children are unrelated noise. Two runs that then keep those, one with
    // crossover and one without, add the same noise: their children differ only where crossed.
    let (mut crossed, mut mate_in_the_middle) = (0, 0);
    for seed in 0..25 {
        let [with, without] = [0.8, 0.0].map(|probability| {
            let builder = SteadyState::builder().crossover_probability(probability);
            let mut optimizer = started(builder, 1000, seed);
            step(&mut optimizer, |row| row as f64);
            step(&mut optimizer, |row| row as f64)
        });
        for (a, b) in with.iter().zip(&without).skip(20) {
            let foreign: Vec<_> = a.genome.iter().zip(&*b.genome).map(|(a, b)| a != b).collect();
            assert!(foreign.chunk_by(|a, b| a == b).count() <= 3);
            crossed += i32::from(foreign.contains(&true));
            mate_in_the_middle += i32::from(foreign.contains(&true) && !foreign[0]);
        }
    }
    // Of 500 children; four standard errors are 36 and 44.
    assert!((crossed - 400).abs() < 36 && (mate_in_the_middle - 200).abs() < 44);
}

#[test]
fn without_a_signal_no_row_is_favored() {
    let selections: [Box<dyn Selection>; 3] =
        [Box::new(AverageRank), Box::new(GradientSum), Box::new(ParetoFronts::with_crowding())];
    for selection in selections {
        let mut optimizer = started(SteadyState::builder().selection(selection), 1, 1);
        let (mut survivals, mut before) = ([0_i32; 40], optimizer.ask().unwrap().to_vec());
        for _ in 0..400 {
            let after = step(&mut optimizer, |_| 7.0);
            for (row, old) in before.iter().enumerate() {
                survivals[row] += i32::from(after.iter().any(|new| new.id == old.id));
            }
            before = after;
        }
        // Four standard errors are 40.
        assert!(survivals.iter().all(|count| (count - 200).abs() <= 40), "{survivals:?}");
    }
}

#[test]
fn the_smallest_and_odd_populations_keep_their_size() {
    for size in [2, 3, 41] {
        let mut optimizer = started(SteadyState::builder().population_size(size), 1, 1);
        assert_eq!(step(&mut optimizer, |row| row as f64).len(), size);
    }
}

#[test]
fn a_selection_that_breaks_its_contract_is_named() {
    struct Broken;

    impl Selection for Broken {
        fn utilities(&self, scores: &Scores) -> Result<Array1<f64>> {
            Ok(Array1::from_elem(scores.candidates(), f64::NAN))
        }
    }
    let mut optimizer = started(SteadyState::builder().selection(Broken), 1, 1);
    optimizer.ask().unwrap();
    assert_refused(optimizer.tell(&Scores::single([1.0; 40])), "`Broken`");
}

#[test]
fn bad_settings_and_problems_are_refused() {
    assert_refused(SteadyState::builder().population_size(1).build(), "`population_size`");
    assert_refused(SteadyState::builder().sigma(f32::NAN).build(), "`sigma`");
    assert_refused(SteadyState::builder().crossover_probability(2.0).build(), "`crossover_prob");
    let mut huge = SteadyState::builder().population_size(1_000_000).build().unwrap();
    let problem = Problem::starting_at(Weights::zeros(100_000));
    assert_refused(huge.start(&problem), "16 GiB");
    assert_refused(huge.start(&problem.with_columns(Columns::new(1).with_helpers(1))), "helper");
}
