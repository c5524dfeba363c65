//! Deb's variation for real vectors within bounds: simulated binary crossover (Deb and Agrawal 1995,
//! *Simulated Binary Crossover for Continuous Search Space*, Complex Systems 9) and polynomial
//! mutation (Deb and Goyal 1996), both in the bounded forms that NSGA-II uses.

use rand::Rng;

use super::{Bounds, Variation, Weights};
use crate::error::check_range;
use crate::lanes::{Bits, Kernel, MAX_LANES, Real, SimdLevel};
use crate::random::{Generator, LANE_INDICES, uniform_pair};
use crate::{Result, Seed, Settings};

/// Bounded simulated binary crossover (SBX), followed by bounded polynomial mutation.
///
/// ```
/// use ethogram::optimizer::{Bounds, SimulatedBinary};
///
/// let bounds = Bounds::new([0.0..=1.0, -5.0..=5.0])?;
/// let variation = SimulatedBinary::builder(&bounds).mutation_eta(10.0).build()?;
/// # Ok::<(), ethogram::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct SimulatedBinary {
    settings: SimulatedBinaryBuilder,
    /// The bounds again, padded to whole lanes.
    lows: Vec<f32>,
    highs: Vec<f32>,
    level: SimdLevel,
}

/// The settings of [`SimulatedBinary`].
#[derive(Clone, Debug)]
#[must_use]
pub struct SimulatedBinaryBuilder {
    bounds: Bounds,
    crossover_probability: f64,
    crossover_eta: f64,
    mutation_probability: f64,
    mutation_eta: f64,
}

impl SimulatedBinary {
    /// The usual settings, for genomes within `bounds`.
    pub fn builder(bounds: &Bounds) -> SimulatedBinaryBuilder {
        SimulatedBinaryBuilder {
            bounds: bounds.clone(),
            crossover_probability: 0.9,
            crossover_eta: 20.0,
            mutation_probability: 1.0 / bounds.ranges().len() as f64,
            mutation_eta: 20.0,
        }
    }

    fn mutate(&self, genes: &mut [f32], generator: &mut Generator) {
        let eta = self.settings.mutation_eta;
        for (gene, range) in genes.iter_mut().zip(self.settings.bounds.ranges()) {
            if generator.random::<f64>() >= self.settings.mutation_probability {
                continue;
            }
            let [value, low, high] = [*gene, *range.start(), *range.end()].map(f64::from);
            if low < high {
                // The bounded form squeezes out the draws whose steps would pass the bound.
                let uniform: f64 = generator.random();
                let room = if uniform < 0.5 { value - low } else { high - value };
                let beyond = power(1.0 - room / (high - low), eta + 1.0);
                let step = polynomial_step(uniform + (0.5 - uniform) * beyond, eta);
                *gene = (value + step * (high - low)).clamp(low, high) as f32;
            }
        }
    }
}

impl SimulatedBinaryBuilder {
    /// The chance that two parents are crossed, each gene then at even odds. Default 0.9.
    pub fn crossover_probability(self, crossover_probability: f64) -> Self {
        Self { crossover_probability, ..self }
    }

    /// The crossover's index η, up to 1000. Default 20; more keeps children nearer their parents.
    pub fn crossover_eta(self, crossover_eta: f64) -> Self {
        Self { crossover_eta, ..self }
    }

    /// The chance that each gene mutates. Default: 1 over the number of genes.
    pub fn mutation_probability(self, mutation_probability: f64) -> Self {
        Self { mutation_probability, ..self }
    }

    /// The mutation's index η, up to 1000. Default 20; more makes smaller steps.
    pub fn mutation_eta(self, mutation_eta: f64) -> Self {
        Self { mutation_eta, ..self }
    }

    /// Checks the settings.
    pub fn build(self) -> Result<SimulatedBinary> {
        check_range("crossover_probability", self.crossover_probability, 0.0..=1.0)?;
        check_range("mutation_probability", self.mutation_probability, 0.0..=1.0)?;
        check_range("crossover_eta", self.crossover_eta, 0.0..=1000.0)?;
        check_range("mutation_eta", self.mutation_eta, 0.0..=1000.0)?;
        let lows = padded(&self.bounds.ranges().iter().map(|range| *range.start()).collect());
        let highs = padded(&self.bounds.ranges().iter().map(|range| *range.end()).collect());
        Ok(SimulatedBinary { settings: self, lows, highs, level: SimdLevel::best() })
    }
}

impl Variation<Weights> for SimulatedBinary {
    fn children(&self, parents: [&Weights; 2], generator: &mut Generator) -> [Weights; 2] {
        let mut children = parents.map(padded);
        if generator.random::<f64>() < self.settings.crossover_probability {
            let seed = Seed(generator.random());
            self.level.dispatch(Crossover { variation: self, seed, genomes: &mut children });
        }
        children.map(|mut genes| {
            genes.truncate(self.settings.bounds.ranges().len());
            self.mutate(&mut genes, generator);
            Weights::from(genes)
        })
    }

    fn check_genome(&self, genome: &Weights) -> Result<()> {
        self.settings.bounds.check(genome)
    }

    fn settings(&self) -> Settings {
        Settings::new("simulated-binary")
            .with("bounds", self.settings.bounds.runs())
            .with("crossover_probability", self.settings.crossover_probability)
            .with("crossover_eta", self.settings.crossover_eta)
            .with("mutation_probability", self.settings.mutation_probability)
            .with("mutation_eta", self.settings.mutation_eta)
    }
}

/// The step of polynomial mutation, from −1 to 1, for a number drawn uniformly from [0, 1).
pub(crate) fn polynomial_step(uniform: f64, eta: f64) -> f64 {
    let root = |value| power(value, 1.0 / (eta + 1.0));
    if uniform < 0.5 { root(2.0 * uniform) - 1.0 } else { 1.0 - root(2.0 - 2.0 * uniform) }
}

/// Twice as fast as `libm::pow`, whose last bits a random step does not need.
fn power(base: f64, exponent: f64) -> f64 {
    libm::exp(libm::log(base) * exponent)
}

/// `values`, followed by zeros up to a multiple of the widest lanes.
fn padded(values: &Weights) -> Vec<f32> {
    let mut padded = vec![0.0; values.len().next_multiple_of(MAX_LANES)];
    ndarray::aview_mut1(&mut padded[..values.len()]).assign(values);
    padded
}

/// Turns two padded parents into their children, one gene per lane.
struct Crossover<'a> {
    variation: &'a SimulatedBinary,
    seed: Seed,
    genomes: &'a mut [Vec<f32>; 2],
}

impl Kernel for Crossover<'_> {
    type Output = ();

    fn run<R: Real>(self, cpu: R::Cpu) {
        let Self { variation, seed, genomes: [first, second] } = self;
        let (key, exponent) = (seed.key(), variation.settings.crossover_eta + 1.0);
        let genes = variation.lows.len().min(first.len()).min(second.len());
        R::vectorize(
            cpu,
            #[inline(always)]
            || {
                let key = [Bits::splat(cpu, key[0]), Bits::splat(cpu, key[1])];
                let lanes: R::Bits = Bits::from_slice(cpu, &LANE_INDICES);
                for part in 0..genes / R::WIDTH {
                    let at = part * R::WIDTH;
                    let counter = lanes.wrapping_add(Bits::splat(cpu, at as u32));
                    let [uniform, coins] = uniform_pair::<R>(cpu, key, counter);
                    let low = R::from_slice(cpu, &variation.lows[at..]);
                    let high = R::from_slice(cpu, &variation.highs[at..]);
                    let (a, b) =
                        (R::from_slice(cpu, &first[at..]), R::from_slice(cpu, &second[at..]));

                    let (lesser, greater) = (a.min(b), a.max(b));
                    let half_gap = (greater - lesser) * 0.5;
                    let down = spread((lesser - low) / half_gap, uniform, exponent);
                    let up = spread((high - greater) / half_gap, uniform, exponent);
                    let lower = (lesser + half_gap - down * half_gap).clamp(low, high);
                    let upper = (lesser + half_gap + up * half_gap).clamp(low, high);

                    // Half of the genes are crossed, and half of those swap sides.
                    let crossed = coins.lt(coins.constant(0.5)) & half_gap.gt(coins.constant(0.0));
                    let swapped = coins.lt(coins.constant(0.25));
                    R::select(crossed, R::select(swapped, upper, lower), a)
                        .store_slice(&mut first[at..]);
                    R::select(crossed, R::select(swapped, lower, upper), b)
                        .store_slice(&mut second[at..]);
                }
            },
        );
    }
}

/// The spread factor β: a child's distance from the parents' midpoint, in half gaps.
///
/// Its distribution is cut off at the bound, which lies `room` half gaps beyond the nearer parent.
#[inline(always)]
fn spread<R: Real>(room: R, uniform: R, exponent: f64) -> R {
    let alpha = -((room + 1.0).ln() * -exponent).exp() + 2.0;
    let scaled = (uniform * alpha).max(room.constant(f32::MIN_POSITIVE.into()));
    let inside = scaled.le(room.constant(1.0));
    let logarithm = R::select(inside, scaled, -scaled + 2.0).ln() * (1.0 / exponent);
    R::select(inside, logarithm, -logarithm).exp()
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;

    use super::*;

    #[test]
    fn polynomial_steps_match_values_worked_by_hand() {
        // The worked values have six decimals.
        assert!((10.0 * polynomial_step(0.25, 15.0) + 0.423967).abs() < 1e-6);
        assert!((10.0 * polynomial_step(0.9, 15.0) - 0.956962).abs() < 1e-6);
    }

    #[test]
    fn children_are_the_same_on_every_level() {
        let bounds = Bounds::cube(37, -1.0..=2.0).unwrap();
        let parents = [bounds.sample(Seed(1)), bounds.sample(Seed(2))];
        let children = |level| {
            let always = SimulatedBinary::builder(&bounds).crossover_probability(1.0);
            let variation = SimulatedBinary { level, ..always.build().unwrap() };
            variation.children(parents.each_ref(), &mut Generator::seed_from_u64(3))
        };
        for level in SimdLevel::available() {
            assert_eq!(children(level), children(SimdLevel::SCALAR));
        }
    }
}
