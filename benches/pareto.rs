//! Non-dominated sorting, NSGA-II and the other breeding optimizers, in CPU time.
//!
//! `cargo bench --bench pareto [-- FILTER]` prints one line of JSON per case.

#[path = "../tests/pareto/problems.rs"]
mod problems;

use std::hint::black_box;

use cpu_time::ProcessTime;
use ethogram::ndarray::{Array2, Axis};
use ethogram::optimizer::{IsoLine, MapElites, SteadyState};
use ethogram::rand::Rng;
use ethogram::scores::Measures;
use ethogram::selection::non_dominated_sort;
use ethogram::{Optimizer, Problem, Result, Scores, Seed, Weights};
use problems::{Benchmark, DTLZ2, ZDT1, median};
use serde_json::json;

/// The weights of the Ant's network.
const GENES: usize = 1958;

fn main() -> Result<()> {
    for count in [1000, 10_000, 100_000] {
        for objectives in [2, 3, 5] {
            sort(count, objectives, false);
            sort(count, objectives, true);
        }
    }
    for (population_size, generations) in [(100, 250), (1000, 100)] {
        nsga2("zdt1", &ZDT1, population_size, generations)?;
        nsga2("dtlz2", &DTLZ2, population_size, generations)?;
    }
    generation("steady-state", SteadyState::builder().build()?)?;
    let map_elites = MapElites::builder(IsoLine::default()).measure("genes", -1.0..=1.0, 30);
    generation("map-elites", map_elites.build()?)
}

fn wanted(case: &str) -> bool {
    let filter = std::env::args().skip(1).find(|argument| !argument.starts_with('-'));
    filter.is_none_or(|filter| case.contains(&filter))
}

fn milliseconds<T>(work: impl FnOnce() -> T) -> (f64, T) {
    let start = ProcessTime::now();
    let result = black_box(work());
    (start.elapsed().as_secs_f64() * 1e3, result)
}

/// Sorts points of the unit cube, or of a simplex, which all lie in one front.
fn sort(count: usize, objectives: usize, one_front: bool) {
    let case = format!("sort-{}{count}x{objectives}", if one_front { "one-front-" } else { "" });
    if !wanted(&case) {
        return;
    }
    let mut generator = Seed(0).generator();
    let mut points = Array2::from_shape_simple_fn((count, objectives), || generator.random());
    if one_front {
        points /= &points.sum_axis(Axis(1)).insert_axis(Axis(1));
    }
    // Every repeat sorts the same points, as the peer's does. At 1000 points the branch predictor
    // learns the answers, so new points would take both up to three times as long.
    let repeats = (100_000 / count).max(4) + 1;
    let times = (0..repeats).map(|_| milliseconds(|| non_dominated_sort(points.view())).0);
    println!("{}", json!({ "case": case, "value": median(times), "unit": "ms" }));
}

/// Whole runs, evaluation included: the medians of 15 seeds.
fn nsga2<const N: usize>(
    name: &str,
    problem: &Benchmark<N>,
    population_size: usize,
    generations: usize,
) -> Result<()> {
    let case = format!("nsga2-{name}-{population_size}");
    if !wanted(&case) {
        return Ok(());
    }
    let (mut times, mut volumes) = (Vec::new(), Vec::new());
    for seed in 1..=15 {
        let (time, volume) = milliseconds(|| problem.solve(population_size, generations, seed));
        times.push(time);
        volumes.push(volume?);
    }
    let (time, volume) = (median(times), median(volumes));
    println!("{}", json!({ "case": case, "value": time, "unit": "ms", "hypervolume": volume }));
    Ok(())
}

/// One ask and tell, with scores and measures that cost next to nothing.
fn generation(name: &str, mut optimizer: impl Optimizer<Genome = Weights>) -> Result<()> {
    const GENERATIONS: u32 = 500;
    let case = format!("{name}-{GENES}");
    if !wanted(&case) {
        return Ok(());
    }
    let measures = Measures::default().with("genes", 2);
    optimizer.start(&Problem::starting_at(Weights::zeros(GENES)).with_measures(measures))?;
    let (time, result) = milliseconds(|| {
        (0..GENERATIONS).try_for_each(|_| {
            let batch = optimizer.ask()?;
            let gene = |(row, gene): (usize, usize)| f64::from(batch[row].genome[gene]);
            let scores = Scores::single((0..batch.len()).map(|row| gene((row, 2))));
            let scores = scores.with_measures(Array2::from_shape_fn((batch.len(), 2), gene))?;
            optimizer.tell(&scores)
        })
    });
    let value = time / f64::from(GENERATIONS);
    println!("{}", json!({ "case": case, "value": value, "unit": "ms/generation" }));
    result
}
