//! The contract of `Optimizer`.

use std::collections::HashMap;

use ethogram::ndarray::{Array1, Array2, s};
use ethogram::scores::{Columns, Measures};
use ethogram::selection::{AverageRank, GradientSum, ParetoFronts};
use ethogram::{Error, Problem, Result, Scores, Selection, State, Weights};

use crate::{AnyOptimizer, assert_refused, genomes, scored};

type Build<'a> = &'a dyn Fn(Box<dyn Selection>) -> Box<AnyOptimizer>;

/// The search starts at zero, 45 of the default mutations of 0.02 away.
const OPTIMUM: [f32; 4] = [0.4, -0.3, 0.6, -0.45];
/// One such mutation.
const NEAR: f64 = 0.02;

fn problem(dimension: usize) -> Problem<Weights> {
    Problem::starting_at(Weights::zeros(dimension))
        .with_objectives(2)
        .with_measures(Measures::default().with("first", 1))
}

fn started(build: Build, problem: &Problem<Weights>) -> Box<AnyOptimizer> {
    crate::started(Ok(build(Box::new(GradientSum))), problem)
}

fn misses(genome: &Weights) -> impl Iterator<Item = f64> {
    genome.iter().zip(OPTIMUM).map(|(value, best)| f64::from(value - best).abs())
}

fn distance(genome: &Weights) -> f64 {
    misses(genome).map(|miss| miss * miss).sum::<f64>().sqrt()
}

/// Two rewards that disagree on the way and agree on the optimum.
fn rewards(genome: &Weights) -> [f64; 2] {
    [-distance(genome), -misses(genome).sum::<f64>()]
}

fn scores(optimizer: &mut AnyOptimizer, score: impl FnMut(&Weights) -> [f64; 2]) -> Scores {
    let first = scored(optimizer, |genome| [genome[0].into()]).values().to_owned();
    scored(optimizer, score).with_measures(first).unwrap()
}

/// Runs `generations` generations, and gives every candidate's id, seed group and bits.
fn run(optimizer: &mut AnyOptimizer, generations: usize) -> Vec<(u64, u64, Array1<u32>)> {
    let mut seen = Vec::new();
    for _ in 0..generations {
        for candidate in optimizer.ask().unwrap() {
            seen.push((candidate.id, candidate.seed_group, candidate.genome.mapv(f32::to_bits)));
        }
        let scores = scores(optimizer, rewards);
        optimizer.tell(&scores).unwrap();
    }
    seen
}

/// Whether some candidate comes [`NEAR`] the optimum within 1000 generations.
fn arrives(
    optimizer: &mut AnyOptimizer,
    mut score: impl FnMut(&mut AnyOptimizer) -> Scores,
) -> bool {
    (0..1000).any(|_| {
        let scores = score(optimizer);
        optimizer.tell(&scores).unwrap();
        genomes(optimizer).iter().any(|genome| distance(genome) < NEAR)
    })
}

/// Checks that `meddle`, after three generations, makes no difference to the later ones.
fn assert_harmless(build: Build, meddle: impl FnOnce(&mut AnyOptimizer)) {
    let [mut meddled, mut untouched] = [(); 2].map(|()| started(build, &problem(4)));
    assert_eq!(run(&mut *meddled, 3), run(&mut *untouched, 3));
    meddle(&mut *meddled);
    assert_eq!(run(&mut *meddled, 3), run(&mut *untouched, 3));
}

pub fn reaches_a_known_optimum_with_each_selection(build: Build) {
    let selections: [Box<dyn Selection>; 4] = [
        Box::new(AverageRank),
        Box::new(GradientSum),
        Box::new(ParetoFronts::new()),
        Box::new(ParetoFronts::with_crowding()),
    ];
    for selection in selections {
        let mut optimizer = crate::started(Ok(build(selection)), &problem(4));
        let arrived = arrives(&mut *optimizer, |optimizer| scores(optimizer, rewards));
        assert!(arrived, "{}", optimizer.settings());
    }
}

pub fn follows_a_helper_column(build: Build) {
    let mut optimizer = started(build, &problem(4).with_columns(Columns::new(2).with_helpers(1)));
    // An archive keeps nothing for its helper's sake, so it gets the rewards as well.
    let weight = f64::from(optimizer.elites().is_some_and(|elites| !elites.grid.is_empty()));
    assert!(arrives(&mut *optimizer, |optimizer| {
        let helper: Array1<_> = genomes(optimizer).iter().map(|genome| -distance(genome)).collect();
        let scores = scores(optimizer, |genome| rewards(genome).map(|reward| weight * reward));
        scores.with_helper(helper.view()).unwrap()
    }));
}

pub fn goes_on_past_failed_candidates(build: Build) {
    let mut faults = [f64::NAN, 0.0, 0.0, 0.0, f64::INFINITY, 0.0, 0.0].into_iter().cycle();
    assert!(arrives(&mut *started(build, &problem(4)), |optimizer| {
        scores(optimizer, |genome| {
            let [first, second] = rewards(genome);
            [first, second + faults.next().unwrap()]
        })
    }));
}

pub fn a_restored_state_continues_bit_for_bit(build: Build) {
    // In 200 dimensions, CMA-ES stops between two factorizations.
    for (dimension, generations, noisy) in [(4, 0, false), (4, 4, true), (200, 5, false)] {
        let problem = problem(dimension).with_noise(noisy);
        let [mut first, mut second] = [(); 2].map(|()| started(build, &problem));
        run(&mut *first, generations);
        second.restore(&first.save().unwrap()).unwrap();
        assert_eq!(first.recommend(), second.recommend());
        assert_eq!(run(&mut *first, 6), run(&mut *second, 6));
        assert_eq!(first.save().unwrap(), second.save().unwrap());
    }
}

pub fn a_seed_decides_the_search(build: Build) {
    let mut optimizer = build(Box::new(GradientSum));
    let [first, other, again] = [1, 21, 1].map(|seed| {
        optimizer.start(&problem(4).with_seed(seed)).unwrap();
        run(&mut *optimizer, 3)
    });
    assert_eq!(first, again);
    assert_ne!(first, other);
}

pub fn asking_twice_gives_the_same(build: Build) {
    assert_harmless(build, |optimizer| assert_eq!(genomes(optimizer), genomes(optimizer)));
}

pub fn an_id_names_one_genome(build: Build) {
    let mut optimizer = started(build, &problem(4));
    let held = optimizer.ask().unwrap().to_vec();
    let known = held.iter().map(|one| (one.id, one.seed_group, one.genome.mapv(f32::to_bits)));
    let mut by_id = HashMap::new();
    // The held genomes are read last, so they must have outlived their generation unchanged.
    for (id, _, bits) in run(&mut *optimizer, 5).into_iter().chain(known) {
        assert_eq!(*by_id.entry(id).or_insert_with(|| bits.clone()), bits);
    }
}

pub fn bad_scores_are_errors_that_change_nothing(build: Build) {
    assert_harmless(build, |optimizer| {
        let good = scores(optimizer, rewards).values().to_owned();
        assert_refused(optimizer.tell(&Scores::new(good.slice(s![1.., ..]).to_owned())), "rows");
        assert_refused(optimizer.tell(&Scores::new(good.slice(s![.., 1..]).to_owned())), "columns");
        assert_refused(optimizer.tell(&Scores::new(Array2::zeros((0, 0)))), "rows");
        let failed = scores(optimizer, |_| [1.0, f64::NAN]);
        assert!(matches!(optimizer.tell(&failed), Err(Error::AllFailed { .. })));
    });
}

pub fn calls_out_of_order_are_errors_that_change_nothing(build: Build) {
    let mut twin = started(build, &problem(4));
    run(&mut *twin, 3);
    let (state, scores) = (twin.save().unwrap(), scores(&mut *twin, rewards));

    let mut unstarted = build(Box::new(GradientSum));
    assert_refused(unstarted.ask(), "`start`");
    assert_refused(unstarted.tell(&scores), "`start`");
    assert_refused(unstarted.save(), "`start`");
    assert_refused(unstarted.restore(&state), "`start`");
    assert!(unstarted.recommend().is_none() && unstarted.elites().is_none());

    assert_harmless(build, |optimizer| {
        assert_refused(optimizer.tell(&scores), "`ask`");
        optimizer.ask().unwrap();
        optimizer.restore(&state).unwrap();
        assert_refused(optimizer.tell(&scores), "`ask`");
    });
}

pub fn a_foreign_state_is_an_error_that_changes_nothing(build: Build) {
    let mut larger = started(build, &problem(5));
    run(&mut *larger, 2);
    assert_harmless(build, |optimizer| {
        assert_refused(optimizer.restore(&larger.save().unwrap()), "got 5");
        assert_refused(optimizer.restore(&State::encode(&"text").unwrap()), "saved state");
        assert_refused(optimizer.restore(&State::default()), "saved state");
    });
}

pub fn a_problem_that_it_cannot_work_on_is_refused(build: Build) {
    let start = |problem: Problem<Weights>| -> Result<()> {
        let measures = Measures::default().with("first", 1);
        build(Box::new(AverageRank)).start(&problem.with_measures(measures))
    };
    assert_refused(start(problem(0)), "genome");
    assert_refused(start(Problem::starting_at(Weights::from_elem(3, f32::NAN))), "genome");
    assert_refused(start(problem(4).with_objectives(0)), "objectives");
    assert_refused(start(problem(4).with_columns(Columns::new(2).with_helpers(1))), "helper");
}
