//! CMA-ES against pycma, and on runs that go on long after they should have stopped.

use std::f64::consts::PI;

use ethogram::ndarray::{Array1, Array2};
use ethogram::optimizer::{CmaEs, CmaEsBuilder};
use ethogram::rand::Rng;
use ethogram::{Optimizer, Problem, Seed, Weights};

use crate::{assert_refused, genomes, started, step};

type Cost<'a> = &'a dyn Fn(&Array1<f64>) -> f64;

fn rosenbrock(x: &Array1<f64>) -> f64 {
    (1..x.len()).map(|i| 100.0 * (x[i] - x[i - 1].powi(2)).powi(2) + (1.0 - x[i - 1]).powi(2)).sum()
}

/// Curvatures from 1 to `condition`, along the axes or along those of the DCT-IV.
fn ellipsoid(size: usize, condition: f64, rotated: bool) -> impl Fn(&Array1<f64>) -> f64 {
    let n = size as f64;
    let curvatures = Array1::logspace(condition, 0.0, 1.0, size);
    let rotation = Array2::from_shape_fn((size, size), |(i, j)| {
        (2.0 / n).sqrt() * (PI / n * (i as f64 + 0.5) * (j as f64 + 0.5)).cos()
    });
    move |x| if rotated { rotation.dot(x).pow2() } else { x.pow2() }.dot(&curvatures)
}

/// The median over 11 seeds of the evaluations until a cost is below 1e-8, or else about `limit`.
fn median_evaluations(builder: CmaEsBuilder, cost: Cost, start: Weights, limit: u32) -> u32 {
    let mut counts = Vec::from_iter((1..=11).map(|seed| {
        let problem = Problem::starting_at(start.clone()).with_seed(seed);
        let mut cma = started(builder.clone().sigma(0.5).build(), &problem);
        let (mut count, mut best) = (0, f64::INFINITY);
        while best >= 1e-8 && count <= limit {
            step(&mut cma, |genome| {
                let cost = cost(&genome.mapv(f64::from));
                (count, best) = (count + 1, best.min(cost));
                [-cost]
            });
        }
        count
    }));
    counts.sort_unstable();
    counts[5]
}

#[test]
fn it_needs_at_most_a_fifth_more_evaluations_than_pycma() {
    // pycma 4.6.0, from `pycma_medians.py`.
    let cases: [(&str, Cost, Weights, u32); 6] = [
        ("Rosenbrock", &rosenbrock, Weights::zeros(10), 4970),
        ("Rosenbrock", &rosenbrock, Weights::zeros(40), 61_365),
        ("ellipsoid", &ellipsoid(10, 1e6, false), Weights::ones(10), 3920),
        ("ellipsoid", &ellipsoid(40, 1e6, false), Weights::ones(40), 48_345),
        ("rotated ellipsoid", &ellipsoid(10, 1e6, true), Weights::ones(10), 3670),
        ("rotated ellipsoid", &ellipsoid(40, 1e6, true), Weights::ones(40), 47_535),
    ];
    for (name, cost, start, pycma) in cases {
        let (size, limit) = (start.len(), pycma + pycma / 5);
        let ours = median_evaluations(CmaEs::builder(), cost, start, limit);
        println!("{name} in {size} dimensions: {ours} evaluations, pycma {pycma}");
        assert!(ours <= limit);
    }
}

#[test]
fn the_separable_form_learns_a_diagonal_four_times_sooner_than_pycmas_full_form() {
    let (builder, limit) = (CmaEs::builder().separable(true), 48_345 / 4);
    let ours = median_evaluations(builder, &ellipsoid(40, 1e6, false), Weights::ones(40), limit);
    assert!(ours <= limit);
}

#[test]
fn a_lagging_factor_still_learns_a_rotation() {
    // In 100 dimensions the factor is refreshed every other generation.
    let (cost, problem) = (ellipsoid(100, 1e4, true), Problem::starting_at(Weights::ones(100)));
    let [full, separable] = [false, true].map(|separable| {
        let mut cma = started(CmaEs::builder().sigma(0.5).separable(separable).build(), &problem);
        for _ in 0..8000 {
            step(&mut cma, |genome| [-cost(&genome.mapv(f64::from))]);
        }
        cost(&cma.center().unwrap().mapv(f64::from))
    });
    assert!(full < 1e-8 && separable > 1e-4, "{full} and {separable}");
}

#[test]
fn long_runs_on_degenerate_functions_stay_finite() {
    let collapse: Cost = &|x| x.dot(x);
    let blow_up: Cost = &|x| x.sum();
    let razor: Cost = &|x| (x[0] - x[x.len() - 1] - 1e-20).abs();
    let noise: Cost = &|_| 0.0;
    for (cost, jitter) in [(collapse, 0.0), (blow_up, 0.0), (razor, 0.0), (noise, 1.0)] {
        for (size, population) in [(1, 2), (2, 3), (3, 7), (2, 100), (9, 10)] {
            for separable in [false, true] {
                let builder = CmaEs::builder().population_size(population).separable(separable);
                let mut cma = started(builder.build(), &Problem::starting_at(Weights::zeros(size)));
                let mut generator = Seed(1).generator();
                for _ in 0..100_000 / population {
                    step(&mut cma, |genome| {
                        assert!(genome.iter().all(|value| value.is_finite()));
                        [jitter * generator.random::<f64>() - cost(&genome.mapv(f64::from))]
                    });
                }
                // Restoring refuses any number that is not finite.
                cma.restore(&cma.save().unwrap()).unwrap();
            }
        }
    }
}

#[test]
fn equal_scores_leave_the_center_and_try_other_samples() {
    let mut cma = started(CmaEs::builder().build(), &Problem::starting_at(Weights::ones(5)));
    let samples = genomes(&mut cma);
    step(&mut cma, |_| [7.0]);
    assert_eq!(cma.center().unwrap(), Weights::ones(5));
    assert_ne!(genomes(&mut cma), samples);
}

#[test]
fn a_matrix_too_large_is_refused_in_favor_of_the_separable_form() {
    let problem = Problem::starting_at(Weights::zeros(100_000));
    assert_refused(CmaEs::builder().build().unwrap().start(&problem), "separable");
    let mut separable = started(CmaEs::builder().separable(true).build(), &problem);
    assert_eq!(separable.ask().unwrap().len(), 38);
}

#[test]
fn bad_settings_and_a_state_of_the_other_form_are_refused() {
    assert_refused(CmaEs::builder().population_size(1).build(), "`population_size`");
    assert_refused(CmaEs::builder().sigma(0.0).build(), "`sigma`");
    let problem = Problem::starting_at(Weights::zeros(3));
    let [mut full, separable] =
        [false, true].map(|form| started(CmaEs::builder().separable(form).build(), &problem));
    assert_refused(full.restore(&separable.save().unwrap()), "separable");
}
