//! Whole training runs, from the set-up to the champion's test. Only the steps of training and
//! selection episodes are counted.
//!
//! `cargo bench --bench training [FILTER]`

mod support;

use std::time::Instant;

use ethogram::optimizer::OpenEs;
use ethogram::policy::Mlp;
use ethogram::selection::GradientSum;
use ethogram::tasks::{Ant, CartPole, Hopper};
use ethogram::{Budget, Environment, Evolution, Result, SimdLevel, Study};
use support::{Measurement, budget, case, significant, speed};

const STEPS: u64 = 10_000_000;
const RUNS: u64 = 8;

fn main() -> Result<()> {
    robot("hopper", Hopper::two_behaviors)?;
    robot("ant", Ant::two_behaviors)?;
    for hidden in [8, 50] {
        case(&format!("cart-pole-{hidden}"), || speed(|| run(cart_pole(hidden)?, 1)))?;
    }
    Ok(())
}

fn robot<E: Environment + Clone>(name: &str, robot: fn() -> E) -> Result<()> {
    let mo_es = |population_size: usize| {
        let policy = Mlp::builder().hidden([50]).build(&robot().spec())?;
        let optimizer = OpenEs::builder().pairs(population_size / 2).selection(GradientSum);
        Ok(Evolution::new(robot(), policy, optimizer.build()?))
    };
    let study = |threads, simd| {
        let study = Study::new(1..=RUNS).condition(name, || mo_es(40)).threads(threads).simd(simd);
        let results = study.run(Budget::Steps(budget(STEPS)))?;
        Ok(results.conditions[0].runs.iter().map(|run| run.steps).sum())
    };

    case(&format!("run-{name}"), || speed(|| run(mo_es(40)?, 1)))?;
    case(&format!("study-{name}"), || speed(|| study(1, SimdLevel::best())))?;
    if let Ok(avx2) = "avx2".parse() {
        case(&format!("study-{name}-avx2"), || speed(|| study(1, avx2)))?;
    }
    for size in [40, 400] {
        case(&format!("threads-{name}-{size}"), || gain(|threads| run(mo_es(size)?, threads)))?;
    }
    case(&format!("threads-{name}-study"), || gain(|threads| study(threads, SimdLevel::best())))
}

/// A plain [`Environment`], set up as evosax is in `peers.py`: 40 candidates, σ = 0.02, Adam with a
/// step of 0.01, raw observations and no noise in the actions.
fn cart_pole(hidden: usize) -> Result<Evolution> {
    let policy = Mlp::builder().hidden([hidden]).normalize(false).action_noise(0.0);
    let optimizer = OpenEs::builder().pairs(20).sigma(0.02).step_size(0.01).weight_decay(0.0);
    let task = CartPole::default();
    let policy = policy.build(&task.spec())?;
    Ok(Evolution::new(task, policy, optimizer.build()?))
}

/// Gives the steps that it made.
fn run(evolution: Evolution, threads: usize) -> Result<u64> {
    Ok(evolution.threads(threads).run(Budget::Steps(budget(STEPS)))?.summary.steps)
}

/// How much sooner `work` is done on two threads than on one. It needs two idle cores.
fn gain(work: impl Fn(usize) -> Result<u64>) -> Result<Measurement> {
    let seconds = |threads| {
        let start = Instant::now();
        work(threads).map(|_| start.elapsed().as_secs_f64())
    };
    let (one, two) = (seconds(1)?, seconds(2)?);
    let gain = Measurement::new(one / two, "times").with("one_thread_s", significant(one));
    Ok(gain.with("two_threads_s", significant(two)))
}
