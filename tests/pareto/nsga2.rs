//! NSGA-II on standard problems, and on a genome of our own.

use ethogram::ndarray::{Array1, Array2};
use ethogram::optimizer::{IsoLine, Nsga2, Variation};
use ethogram::rand::Rng;
use ethogram::random::Generator;
use ethogram::scores::Columns;
use ethogram::{Optimizer, Problem, Scores, Weights};

use crate::assert_refused;
use crate::problems::{DTLZ2, ZDT1, median};

fn front<G: Clone>(optimizer: &impl Optimizer<Genome = G>) -> Vec<(G, Vec<f64>)> {
    let members = optimizer.elites().unwrap().members;
    members.into_iter().map(|elite| ((*elite.genome).clone(), elite.scores)).collect()
}

/// Flips one bit of each parent.
struct Flip;

impl Variation<u16> for Flip {
    fn children(&self, parents: [&u16; 2], generator: &mut Generator) -> [u16; 2] {
        parents.map(|bits| bits ^ 1 << generator.random_range(0..16))
    }
}

/// Leaves parents as they are, so that children show who won the tournaments.
struct Copy;

impl Variation<u64> for Copy {
    fn children(&self, parents: [&u64; 2], _: &mut Generator) -> [u64; 2] {
        parents.map(u64::clone)
    }
}

#[test]
fn it_reaches_the_usual_hypervolume_on_zdt1() {
    let volume = median((1..=5).map(|seed| ZDT1.solve(100, 250, seed).unwrap()));
    // The whole true front has 0.11 + 0.1 + 2/3.
    assert!((0.868..0.8767).contains(&volume), "{volume}");
}

#[test]
fn it_reaches_the_usual_hypervolume_on_dtlz2() {
    let volume = median((1..=5).map(|seed| DTLZ2.solve(100, 250, seed).unwrap()));
    // The whole true front has 1.1³ − π/6.
    assert!((0.695..0.8075).contains(&volume), "{volume}");
}

#[test]
fn it_finds_the_whole_front_of_leading_ones_and_trailing_zeros() {
    let mut optimizer = Nsga2::builder(Flip).population_size(69).build().unwrap();
    optimizer.start(&Problem::sampling(|seed| seed.0 as u16).with_objectives(2)).unwrap();
    for _ in 0..300 {
        let score = |bits: u16| [bits.leading_ones(), bits.trailing_zeros()].map(f64::from);
        let rows: Vec<_> = optimizer.ask().unwrap().iter().map(|c| score(*c.genome)).collect();
        optimizer.tell(&Scores::new(rows.into())).unwrap();
    }
    let found: Vec<_> = front(&optimizer).into_iter().map(|(bits, _)| u32::from(bits)).collect();
    assert!((0..=16).all(|zeros| found.contains(&(0xffff << zeros & 0xffff))));
}

#[test]
fn survivors_are_listed_again_only_if_scores_are_noisy_and_the_search_is_the_same() {
    let [(quiet, quiet_front), (noisy, noisy_front)] = [false, true].map(|noisy| {
        let (mut optimizer, problem) = ZDT1.nsga2(10).unwrap();
        optimizer.start(&problem.with_noise(noisy)).unwrap();
        assert_eq!(optimizer.ask().unwrap().len(), 20);
        ZDT1.advance(&mut optimizer, 30).unwrap();
        let ids: Vec<_> = optimizer.ask().unwrap().iter().map(|candidate| candidate.id).collect();
        (ids, front(&optimizer))
    });
    assert_eq!(quiet, Vec::from_iter(310..320));
    assert_eq!(quiet, noisy[10..]);
    assert_eq!(quiet_front, noisy_front);
}

#[test]
fn a_survivors_helper_score_is_not_kept_from_an_earlier_generation() {
    let mut optimizer = Nsga2::builder(Copy).population_size(2).build().unwrap();
    let columns = Columns::new(1).with_helpers(1);
    optimizer.start(&Problem::starting_at(0).with_columns(columns)).unwrap();
    let mut survivors = |helper: [f64; 4]| {
        optimizer.ask().unwrap();
        let scores = Scores::single([0.0; 4]).with_helper(Array1::from_iter(helper).view());
        optimizer.tell(&scores.unwrap()).unwrap();
        [0, 1].map(|row| optimizer.ask().unwrap()[row].id)
    };
    assert_eq!(survivors([90.0, 80.0, 0.0, 0.0]), [0, 1]);
    assert_eq!(survivors([0.0, 2.0, 1.0, 0.0]), [1, 4]);
}

#[test]
fn tournaments_go_by_dominance_and_then_by_crowding() {
    // Front 0 has two ends and a middle. Front 1 has two ends, of which only the middle dominates both.
    let points = [[0.0, 9.0], [9.0, 0.0], [5.0, 5.0], [1.0, 2.0], [2.0, 1.0], [-1.0, -1.0]];
    let rows = [&points[..], &[[f64::NAN; 2]; 6]].concat();
    let mut wins = [0.0_f64; 6];
    for seed in 0..1000 {
        let mut optimizer = Nsga2::builder(Copy).population_size(6).build().unwrap();
        let problem = Problem::sampling(|seed| seed.0).with_objectives(2).with_seed(seed);
        optimizer.start(&problem).unwrap();
        let first: Vec<_> = optimizer.ask().unwrap().iter().map(|c| *c.genome).collect();
        optimizer.tell(&Scores::new(Array2::from(rows.clone()))).unwrap();
        for child in optimizer.ask().unwrap() {
            wins[first.iter().position(|genome| *genome == *child.genome).unwrap()] += 1.0;
        }
    }
    // Wins against the five others, a coin toss counting a half. Each plays 2000 times.
    for (wins, expected) in wins.into_iter().zip([3.5, 3.5, 3.0, 2.5, 2.5, 0.0]) {
        // Four standard errors are 0.045.
        assert!((wins / 2000.0 - expected / 5.0).abs() < 0.045, "{wins} against {expected}");
    }
}

#[test]
fn first_genomes_that_the_variation_cannot_take_are_refused() {
    let (mut bounded, _) = ZDT1.nsga2(10).unwrap();
    assert_refused(bounded.start(&Problem::starting_at(Weights::zeros(3))), "expected 30 genes");
    assert_refused(bounded.start(&Problem::starting_at(-Weights::ones(30))), "outside its bounds");
    let mut unbounded = Nsga2::builder(IsoLine::default()).build().unwrap();
    let ragged = Problem::sampling(|seed| Weights::zeros(1 + seed.0 as usize % 5));
    assert_refused(unbounded.start(&ragged), "genes in every genome");
    assert_refused(Nsga2::builder(Flip).population_size(1).build(), "`population_size`");
}
