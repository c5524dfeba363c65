//! Whole collector runs on one thread, and diversity in large populations.
//!
//! `cargo bench --bench collector [FILTER]`

mod support;

use ethogram::objective::{Diversity, ENTRIES, Individual, Novelty, RelativeCounts};
use ethogram::rand::Rng;
use ethogram::scores::{EpisodeResult, Measures};
use ethogram::tasks::Collector;
use ethogram::{Budget, CollectorSetup, Objective, Result, Seed, SimdLevel};
use support::{Measurement, budget, case, fastest, speed, timed};

fn main() -> Result<()> {
    for setup in [CollectorSetup::Diversity, CollectorSetup::default()] {
        case(&format!("collector-{setup}"), || whole_run(setup, SimdLevel::best()))?;
        if let Ok(avx2) = "avx2".parse() {
            case(&format!("collector-{setup}-avx2"), || whole_run(setup, avx2))?;
        }
    }
    for size in [200, 2000, 20_000] {
        case(&format!("diversity-{size}"), || scoring(Diversity::of_states(), size))?;
        let novelty = Novelty::builder(ENTRIES, RelativeCounts);
        case(&format!("novelty-{size}"), || scoring(novelty.build()?, size))?;
    }
    Ok(())
}

fn whole_run(setup: CollectorSetup, simd: SimdLevel) -> Result<Measurement> {
    speed(|| {
        let evolution = setup.evolution(Collector::default())?.threads(1).simd(simd);
        Ok(evolution.run(Budget::Generations(budget(2000)))?.summary.steps)
    })
}

/// The time that a generation of new individuals with seven counts takes, once an archive is full.
fn scoring(mut objective: impl Objective, size: u64) -> Result<Measurement> {
    objective.start(&Measures::default().with(ENTRIES, 7), Seed(1))?;
    let mut generator = Seed(1).generator();
    let mut counts = || (0..7).map(|_| generator.random_range(0..50).into()).collect();
    let episodes: Vec<_> = (0..size).map(|_| [EpisodeResult::new(0, 0.0, 1, counts())]).collect();
    let mut ids = 0..;
    let mut generation = || {
        let individuals = episodes.iter().zip(&mut ids);
        let population: Vec<_> =
            individuals.map(|(episodes, id)| Individual { id, episodes }).collect();
        Ok(timed(|| objective.score(&population))?.1)
    };
    // These fill the archive.
    fastest(3, &mut generation)?;
    Ok(Measurement::new(1e3 * fastest(3, generation)?, "ms"))
}
