//! One suite that every optimizer passes, and then what is particular to the evolution strategies.

mod cma_es;
mod gradients;
mod suite;

use ethogram::ndarray::Array2;
use ethogram::optimizer::{CmaEs, IsoLine, MapElites, Nsga2, OpenEs, Pgpe, SteadyState};
use ethogram::{Optimizer, Problem, Result, Scores, Weights};

/// Runs each test of the suite on each optimizer, given as its builder.
macro_rules! suite {
    ($($name:ident: $builder:expr;)*) => {$(
        mod $name {
            use super::*;

            suite!($builder =>
                reaches_a_known_optimum_with_each_selection,
                follows_a_helper_column,
                goes_on_past_failed_candidates,
                a_restored_state_continues_bit_for_bit,
                a_seed_decides_the_search,
                asking_twice_gives_the_same,
                an_id_names_one_genome,
                bad_scores_are_errors_that_change_nothing,
                calls_out_of_order_are_errors_that_change_nothing,
                a_foreign_state_is_an_error_that_changes_nothing,
                a_problem_that_it_cannot_work_on_is_refused
            );
        }
    )*};
    ($builder:expr => $($test:ident),*) => {$(
        #[test]
        fn $test() {
            suite::$test(&|selection| Box::new($builder.selection(selection).build().unwrap()));
        }
    )*};
}

suite! {
    open_es: OpenEs::builder();
    pgpe: Pgpe::builder();
    full_cma_es: CmaEs::builder();
    separable_cma_es: CmaEs::builder().separable(true);
    steady_state: SteadyState::builder();
    nsga2: Nsga2::builder(IsoLine::default()).population_size(20);
    map_elites: MapElites::builder(IsoLine::default()).measure("first", -1.0..=1.0, 5);
}

type AnyOptimizer = dyn Optimizer<Genome = Weights>;

fn started<O: Optimizer<Genome = Weights>>(optimizer: Result<O>, problem: &Problem<Weights>) -> O {
    let mut optimizer = optimizer.unwrap();
    optimizer.start(problem).unwrap();
    optimizer
}

fn genomes(optimizer: &mut AnyOptimizer) -> Vec<Weights> {
    optimizer.ask().unwrap().iter().map(|candidate| (*candidate.genome).clone()).collect()
}

/// The candidates' scores, a row from `score` for each.
fn scored<const N: usize>(
    optimizer: &mut AnyOptimizer,
    mut score: impl FnMut(&Weights) -> [f64; N],
) -> Scores {
    let rows: Vec<_> = optimizer.ask().unwrap().iter().map(|one| score(&one.genome)).collect();
    Scores::new(Array2::from(rows))
}

/// One generation.
fn step<const N: usize>(optimizer: &mut AnyOptimizer, score: impl FnMut(&Weights) -> [f64; N]) {
    let scores = scored(optimizer, score);
    optimizer.tell(&scores).unwrap();
}

#[track_caller]
fn assert_refused<T>(result: Result<T>, cause: &str) {
    let message = result.err().expect("it was accepted").to_string();
    assert!(message.contains(cause), "{message:?} does not mention {cause:?}");
}

#[test]
fn a_seed_gives_the_same_bits_on_every_machine() {
    fn bits(optimizer: Result<impl Optimizer<Genome = Weights> + 'static>) -> u32 {
        let mut optimizer = started(optimizer, &Problem::starting_at(Weights::ones(37)));
        for _ in 0..50 {
            step(&mut optimizer, |genome| [-f64::from(genome.iter().map(|x| x * x).sum::<f32>())]);
        }
        genomes(&mut optimizer)[0].iter().fold(0, |all, x| all.rotate_left(1) ^ x.to_bits())
    }
    let [full, separable] =
        [false, true].map(|form| bits(CmaEs::builder().separable(form).build()));
    let (es, pgpe) = (bits(OpenEs::builder().build()), bits(Pgpe::builder().build()));
    assert_eq!(
        [es, pgpe, full, separable],
        [462_600_000, 3_926_574_308, 2_560_324_179, 3_286_815_715]
    );
}
