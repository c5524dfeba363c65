//! Results that are as hard on a report as any can be. The benchmark times them too.

use ethogram::optimizer::{GridAxis, IsoLine, Nsga2};
use ethogram::policy::Mlp;
use ethogram::rand::Rng;
use ethogram::scene::{Replay, View};
use ethogram::study::StudyResults;
use ethogram::tasks::CartPole;
use ethogram::{Budget, Environment, Evolution, Seed, Summary};

use crate::scenes::walk;

/// A run of 100,000 generations with eight behaviors, whose curves are pure noise.
fn noisy_run(seed: u64) -> Summary {
    let policy = Mlp::builder().hidden([2]).build(&CartPole::default().spec()).unwrap();
    let optimizer = Nsga2::builder(IsoLine::default()).population_size(4).build().unwrap();
    let evolution = Evolution::new(CartPole::default(), policy, optimizer).threads(1);
    let mut summary = evolution.run(Budget::Generations(1)).unwrap().summary;

    let mut generator = Seed(seed).generator();
    let mut noise = || (0..8).map(|_| generator.random()).collect::<Vec<f64>>();
    (summary.seed, summary.generations, summary.behaviors) = (seed, 100_000, 8);
    summary.success_threshold = Some(0.5);
    summary.score_names = (0..8).map(|behavior| format!("behavior {behavior}")).collect();
    summary.test.scores = summary.score_names.iter().cloned().zip(noise()).collect();
    summary.history = vec![Default::default(); 1025];
    for (index, at) in (1..).zip(&mut summary.history) {
        (at.number, at.steps) = (97 * index, 1_000_000 * index);
        (at.mean, at.best, at.champion) = (noise(), noise(), Some(noise()));
    }
    summary
}

/// Such a run with 100,000 elites on four axes, and eight replays in perspective.
pub fn run() -> (Summary, Vec<Replay>) {
    let mut summary = noisy_run(1);
    let archive = summary.archive.as_mut().unwrap();
    archive.grid = vec![GridAxis { name: "measure".into(), low: 0.0, high: 1.0, cells: 100 }; 4];
    archive.members = vec![archive.members[0].clone(); 100_000];
    let mut generator = Seed(1).generator();
    for member in &mut archive.members {
        member.cell = (0..4).map(|_| generator.random_range(0..100)).collect();
        member.scores = vec![generator.random()];
    }
    (summary, vec![walk("walk", View::Perspective, 1024); 8])
}

/// Twelve conditions of 32 such runs.
pub fn study() -> StudyResults {
    let runs: Vec<_> = (0..32).map(noisy_run).collect();
    let add = |results: StudyResults, index| results.with(format!("method {index}"), runs.clone());
    (0..12).try_fold(StudyResults::default(), add).unwrap()
}
