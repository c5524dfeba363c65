//! Non-dominated sorting, NSGA-II and the other breeding optimizers, in CPU time.
//!
//! `cargo bench --bench pareto [FILTER]`

#[path = "../tests/pareto/problems.rs"]
mod problems;
mod support;

use ethogram::ndarray::{Array2, Axis};
use ethogram::optimizer::{IsoLine, MapElites, SteadyState};
use ethogram::rand::Rng;
use ethogram::scores::Measures;
use ethogram::selection::non_dominated_sort;
use ethogram::{Optimizer, Problem, Result, Scores, Seed, Weights};
use problems::{Benchmark, DTLZ2, ZDT1, median};
use support::{Measurement, budget, case, significant, timed};

/// The weights of the Ant's network.
const GENES: usize = 1958;

fn main() -> Result<()> {
    for count in [1000, 10_000, 100_000] {
        for objectives in [2, 3, 5] {
            case(&format!("sort-{count}x{objectives}"), || sort(count, objectives, false))?;
            let name = format!("sort-one-front-{count}x{objectives}");
            case(&name, || sort(count, objectives, true))?;
        }
    }
    for (size, generations) in [(100, 250), (1000, 100)] {
        case(&format!("nsga2-zdt1-{size}"), || nsga2(&ZDT1, size, generations))?;
        case(&format!("nsga2-dtlz2-{size}"), || nsga2(&DTLZ2, size, generations))?;
    }
    case(&format!("steady-state-{GENES}"), || generation(SteadyState::builder().build()?))?;
    let map_elites = MapElites::builder(IsoLine::default()).measure("genes", -1.0..=1.0, 30);
    case(&format!("map-elites-{GENES}"), || generation(map_elites.build()?))
}

/// Sorts points of the unit cube, or of a simplex, which all lie in one front.
fn sort(count: usize, objectives: usize, one_front: bool) -> Result<Measurement> {
    let mut generator = Seed(0).generator();
    let mut points = Array2::from_shape_simple_fn((count, objectives), || generator.random());
    if one_front {
        points /= &points.sum_axis(Axis(1)).insert_axis(Axis(1));
    }
    // Every repeat sorts the same points, as the peer's does. At 1000 points the branch predictor
    // learns the answers, so new points would take both up to three times as long.
    let repeats = budget(1_000_000) as usize / count + 1;
    let times = (0..repeats).map(|_| Ok(timed(|| Ok(non_dominated_sort(points.view())))?.1));
    Ok(Measurement::new(1e3 * median(times.collect::<Result<Vec<_>>>()?), "ms"))
}

/// Whole runs, evaluation included: the medians of 15 seeds.
fn nsga2<const N: usize>(
    problem: &Benchmark<N>,
    population_size: usize,
    generations: usize,
) -> Result<Measurement> {
    let runs =
        (1..=budget(15)).map(|seed| timed(|| problem.solve(population_size, generations, seed)));
    let (volumes, times): (Vec<_>, Vec<_>) = runs.collect::<Result<_>>()?;
    Ok(Measurement::new(1e3 * median(times), "ms")
        .with("hypervolume", significant(median(volumes))))
}

/// One ask and tell, with scores and measures that cost next to nothing.
fn generation(mut optimizer: impl Optimizer<Genome = Weights>) -> Result<Measurement> {
    let (measures, generations) = (Measures::default().with("genes", 2), budget(500));
    optimizer.start(&Problem::starting_at(Weights::zeros(GENES)).with_measures(measures))?;
    let ((), seconds) = timed(|| {
        (0..generations).try_for_each(|_| {
            let batch = optimizer.ask()?;
            let gene = |(row, gene): (usize, usize)| f64::from(batch[row].genome[gene]);
            let scores = Scores::single((0..batch.len()).map(|row| gene((row, 2))));
            let scores = scores.with_measures(Array2::from_shape_fn((batch.len(), 2), gene))?;
            optimizer.tell(&scores)
        })
    })?;
    Ok(Measurement::new(1e3 * seconds / generations as f64, "ms/generation"))
}
