//! The time of one `ask` and `tell`, on functions that cost next to nothing.
//!
//! `cargo bench --bench optimizers [FILTER]`

mod support;

use ethogram::optimizer::{CmaEs, OpenEs, Pgpe};
use ethogram::{Optimizer, Problem, Result, Scores, Weights};
use support::{Measurement, budget, case, fastest, timed};

fn main() -> Result<()> {
    for (dimension, pairs, generations) in
        [(1958, 20, 2000), (100_000, 128, 20), (1958, 1, 2000), (1958, 21, 2000), (1958, 2000, 20)]
    {
        let (shape, size) = (format!("{dimension}x{}", 2 * pairs), (dimension, generations));
        let (es, pgpe) = (OpenEs::builder().pairs(pairs), Pgpe::builder().pairs(pairs));
        case(&format!("es-{shape}"), || generation(es.build()?, size, first_parameter))?;
        case(&format!("pgpe-{shape}"), || generation(pgpe.build()?, size, first_parameter))?;
    }
    let cma = || CmaEs::builder().sigma(0.5);
    for size in [(100, 300), (1000, 60), (1958, 60)] {
        case(&format!("cma-{}", size.0), || generation(cma().build()?, size, sphere))?;
    }
    for size in [(1000, 300), (100_000, 10)] {
        let separable = cma().separable(true);
        case(&format!("sep-cma-{}", size.0), || generation(separable.build()?, size, sphere))?;
    }
    Ok(())
}

fn first_parameter(genome: &Weights) -> f64 {
    genome[0].into()
}

fn sphere(genome: &Weights) -> f64 {
    -f64::from(genome.dot(genome))
}

/// The mean time of a generation, so that lazy factorizations are paid for, in the fastest of five
/// searches.
fn generation(
    mut optimizer: impl Optimizer<Genome = Weights>,
    (dimension, generations): (usize, u64),
    score: fn(&Weights) -> f64,
) -> Result<Measurement> {
    let generations = budget(generations);
    let seconds = fastest(5, || {
        optimizer.start(&Problem::starting_at(Weights::ones(dimension)))?;
        let step = |_| {
            let scores = Scores::single(optimizer.ask()?.iter().map(|one| score(&one.genome)));
            optimizer.tell(&scores)
        };
        Ok(timed(|| (0..generations).try_for_each(step))?.1)
    })?;
    Ok(Measurement::new(1e3 * seconds / generations as f64, "ms/generation"))
}
