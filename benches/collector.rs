//! Whole collector runs on one thread, and diversity in large populations.
//!
//!     cargo bench --bench collector [FILTER]

use cpu_time::ProcessTime;
use ethogram::objective::{Diversity, ENTRIES, Individual, Novelty, RelativeCounts};
use ethogram::rand::Rng;
use ethogram::scores::{EpisodeResult, Measures};
use ethogram::tasks::Collector;
use ethogram::{CollectorSetup, Objective, Result, Seed, SimdLevel};

fn main() -> Result<()> {
    let filter = std::env::args().skip(1).find(|argument| !argument.starts_with('-'));
    let report = |case: String, unit: &str, measure: &dyn Fn() -> Result<f64>| -> Result<()> {
        if filter.as_ref().is_none_or(|filter| case.contains(filter)) {
            println!("{}", serde_json::json!({"case": case, "value": measure()?, "unit": unit}));
        }
        Ok(())
    };
    for setup in [CollectorSetup::Diversity, CollectorSetup::default()] {
        for simd in SimdLevel::available().filter(|simd| simd.width() > 1) {
            report(format!("collector-{setup}-{simd}"), "steps/cpu-s", &|| whole_run(setup, simd))?;
        }
    }
    for size in [200, 2000, 20_000] {
        report(format!("diversity-{size}"), "ms", &|| scoring(Diversity::of_states(), size))?;
        let novelty = || Novelty::builder(ENTRIES, RelativeCounts).build();
        report(format!("novelty-{size}"), "ms", &|| scoring(novelty()?, size))?;
    }
    Ok(())
}

/// The steps per CPU-second of all 2000 generations.
fn whole_run(setup: CollectorSetup, simd: SimdLevel) -> Result<f64> {
    let start = ProcessTime::now();
    let evolution = setup.evolution(Collector::default())?.threads(1).simd(simd);
    let steps = evolution.run(CollectorSetup::BUDGET)?.summary.steps;
    Ok(steps as f64 / start.elapsed().as_secs_f64())
}

/// The milliseconds that a generation of new individuals with seven counts takes, once an archive
/// is full.
fn scoring(mut objective: impl Objective, size: u64) -> Result<f64> {
    objective.start(&Measures::default().with(ENTRIES, 7), Seed(1))?;
    let mut generator = Seed(1).generator();
    let mut counts = || (0..7).map(|_| generator.random_range(0..50).into()).collect();
    let episodes: Vec<_> = (0..size).map(|_| [EpisodeResult::new(0, 0.0, 1, counts())]).collect();
    let mut times = Vec::new();
    for generation in 0..6 {
        let individuals = (generation * size..).zip(&episodes);
        let population: Vec<_> =
            individuals.map(|(id, episodes)| Individual { id, episodes }).collect();
        let start = ProcessTime::now();
        objective.score(&population)?;
        times.push(start.elapsed().as_secs_f64() * 1e3);
    }
    Ok(times[3..].iter().copied().fold(f64::INFINITY, f64::min))
}
