//! Standard multi-objective problems, shared with the benchmark. They are costs, so scores negate them.

use std::f64::consts::FRAC_PI_2;

use ethogram::ndarray::Array2;
use ethogram::optimizer::{Bounds, Nsga2, SimulatedBinary};
use ethogram::selection::hypervolume;
use ethogram::{Optimizer, Problem, Result, Scores, Weights};

/// A function on the unit cube, with `N` costs.
pub struct Benchmark<const N: usize> {
    pub genes: usize,
    pub costs: fn(&Weights) -> [f64; N],
}

/// Zitzler, Deb and Thiele (2000), problem 1.
pub const ZDT1: Benchmark<2> = Benchmark {
    genes: 30,
    costs: |genes| {
        let rest: f64 = genes.iter().skip(1).map(|&gene| f64::from(gene)).sum();
        let (first, g) = (f64::from(genes[0]), 1.0 + 9.0 * rest / 29.0);
        [first, g - (first * g).sqrt()]
    },
};

/// Deb, Thiele, Laumanns and Zitzler (2002), problem 2.
pub const DTLZ2: Benchmark<3> = Benchmark {
    genes: 12,
    costs: |genes| {
        let [(sin_a, cos_a), (sin_b, cos_b)] =
            [0, 1].map(|gene| libm::sincos(f64::from(genes[gene]) * FRAC_PI_2));
        let excess: f64 = genes.iter().skip(2).map(|&gene| (f64::from(gene) - 0.5).powi(2)).sum();
        [cos_a * cos_b, cos_a * sin_b, sin_a].map(|part| part * (1.0 + excess))
    },
};

impl<const N: usize> Benchmark<N> {
    /// NSGA-II with its default settings, and the problem to start it on.
    pub fn nsga2(&self, population_size: usize) -> Result<(Nsga2<Weights>, Problem<Weights>)> {
        let bounds = Bounds::cube(self.genes, 0.0..=1.0)?;
        let variation = SimulatedBinary::builder(&bounds).build()?;
        let optimizer = Nsga2::builder(variation).population_size(population_size).build()?;
        Ok((optimizer, Problem::within(&bounds).with_objectives(N)))
    }

    /// Runs `generations` rounds of ask and tell.
    pub fn advance(
        &self,
        optimizer: &mut impl Optimizer<Genome = Weights>,
        generations: usize,
    ) -> Result<()> {
        for _ in 0..generations {
            let costs: Vec<_> = optimizer.ask()?.iter().map(|c| (self.costs)(&c.genome)).collect();
            optimizer.tell(&Scores::new(-Array2::from(costs)))?;
        }
        Ok(())
    }

    /// The final front's hypervolume, against a cost of 1.1 on every axis.
    pub fn solve(&self, population_size: usize, generations: usize, seed: u64) -> Result<f64> {
        let (mut optimizer, problem) = self.nsga2(population_size)?;
        optimizer.start(&problem.with_seed(seed))?;
        // The doubled first draw costs as many evaluations as two generations.
        self.advance(&mut optimizer, generations - 1)?;
        let front = optimizer.elites().expect("NSGA-II keeps a front").members;
        let points = Array2::from_shape_fn((front.len(), N), |(row, axis)| front[row].scores[axis]);
        hypervolume(points.view(), &[-1.1; N])
    }
}

/// The middle one of an odd number of values.
pub fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    let mut values: Vec<_> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}
