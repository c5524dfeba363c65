//! The time of one `ask` and `tell`, on functions that cost next to nothing.
//!
//! `cargo bench --bench optimizers [FILTER]`

use cpu_time::ProcessTime;
use ethogram::optimizer::{CmaEs, OpenEs, Pgpe};
use ethogram::{Optimizer, Problem, Result, Scores, Weights};

fn first_parameter(genome: &Weights) -> f64 {
    genome[0].into()
}

fn sphere(genome: &Weights) -> f64 {
    -f64::from(genome.dot(genome))
}

/// Prints the mean time of a generation, so that lazy factorizations are paid for. Takes the best
/// of five searches.
fn time(
    case: &str,
    mut optimizer: impl Optimizer<Genome = Weights>,
    (dimension, generations): (usize, u32),
    score: fn(&Weights) -> f64,
) -> Result<()> {
    let filter = std::env::args().skip(1).find(|argument| !argument.starts_with('-'));
    if filter.is_some_and(|filter| !case.contains(&filter)) {
        return Ok(());
    }
    let mut best = f64::INFINITY;
    for _ in 0..5 {
        optimizer.start(&Problem::starting_at(Weights::ones(dimension)))?;
        let start = ProcessTime::now();
        for _ in 0..generations {
            let scores = Scores::single(optimizer.ask()?.iter().map(|one| score(&one.genome)));
            optimizer.tell(&scores)?;
        }
        best = best.min(1e3 * start.elapsed().as_secs_f64() / f64::from(generations));
    }
    println!(r#"{{"case": "{case}", "value": {best:.5}, "unit": "ms/generation"}}"#);
    Ok(())
}

fn main() -> Result<()> {
    for (dimension, pairs, generations) in
        [(1958, 20, 2000), (100_000, 128, 20), (1958, 1, 2000), (1958, 21, 2000), (1958, 2000, 20)]
    {
        let (shape, size) = (format!("{dimension}x{}", 2 * pairs), (dimension, generations));
        let (es, pgpe) = (OpenEs::builder().pairs(pairs), Pgpe::builder().pairs(pairs));
        time(&format!("es-{shape}"), es.build()?, size, first_parameter)?;
        time(&format!("pgpe-{shape}"), pgpe.build()?, size, first_parameter)?;
    }
    let cma = CmaEs::builder().sigma(0.5);
    for size in [(100, 300), (1000, 60), (1958, 60)] {
        time(&format!("cma-{}", size.0), cma.clone().build()?, size, sphere)?;
    }
    for size in [(1000, 300), (100_000, 10)] {
        time(&format!("sep-cma-{}", size.0), cma.clone().separable(true).build()?, size, sphere)?;
    }
    Ok(())
}
