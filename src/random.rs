//! Random streams that are the same on every machine.
//!
//! Every stream comes from hashing a path of labels and indices onto the run's [`Seed`], never from
//! a thread or a lane. So no generator has to be saved, shared or kept in step.

use std::f64::consts::TAU;
use std::fmt;

use rand::SeedableRng;
use serde::{Deserialize, Serialize};

use crate::lanes::{Bits, Kernel, MAX_LANES, Real, SimdLevel};

/// The generator that a [`Seed`] starts. Use it through [`rand::Rng`].
pub type Generator = rand_xoshiro::Xoshiro256PlusPlus;

/// The root of a tree of unrelated random streams.
///
/// ```
/// use ethogram::Seed;
/// use ethogram::rand::Rng;
///
/// let generation = Seed(1).stream("mutation").at(7);
/// let coin: bool = generation.generator().random();
/// let mut noise = [0.0; 100];
/// generation.stream("noise").fill_normal(&mut noise);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Seed(pub u64);

impl Seed {
    /// The seed for one purpose.
    pub fn stream(self, purpose: &str) -> Self {
        let start = self.at(!(purpose.len() as u64));
        purpose.bytes().fold(start, |seed, byte| seed.at(byte.into()))
    }

    /// The seed for one of many: a generation, a candidate, an episode.
    #[inline]
    pub fn at(self, index: u64) -> Self {
        // Mixing before the index joins keeps seed 1 at 21 apart from seed 21 at 1.
        Self(mix(mix(self.0) ^ index))
    }

    /// A generator of uniform numbers.
    ///
    /// For Gaussian ones prefer [`fill_normal`](Self::fill_normal): `rand_distr` calls the
    /// platform's `exp` and `ln`, whose last bits differ between machines.
    #[inline]
    pub fn generator(self) -> Generator {
        Generator::seed_from_u64(self.0)
    }

    /// Fills `values` with standard normal numbers. A longer slice starts with the same ones.
    pub fn fill_normal(self, values: &mut [f32]) {
        SimdLevel::best().dispatch(FillNormal(self, values));
    }

    /// The key of this seed's counter-based stream, for [`normal_pair`].
    #[inline]
    pub(crate) fn key(self) -> [u32; 2] {
        let mixed = mix(self.0);
        [mixed as u32, (mixed >> 32) as u32]
    }
}

impl fmt::Display for Seed {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

/// One step of SplitMix64 (Steele, Lea and Flood 2014): a bijection that scatters nearby inputs.
#[inline]
fn mix(value: u64) -> u64 {
    let value = value.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let value = (value ^ value >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let value = (value ^ value >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    value ^ value >> 31
}

/// The same for 32 bits, with the constants of Wellons's `lowbias32`.
#[inline(always)]
fn mix_lanes<R: Real>(cpu: R::Cpu, value: R::Bits) -> R::Bits {
    let value = (value ^ value.shift_right(16)).wrapping_mul(Bits::splat(cpu, 0x7feb_352d));
    let value = (value ^ value.shift_right(15)).wrapping_mul(Bits::splat(cpu, 0x846c_a68b));
    value ^ value.shift_right(16)
}

/// Two numbers in [0, 1) that depend on `key` and `counter` alone.
#[inline(always)]
pub(crate) fn uniform_pair<R: Real>(cpu: R::Cpu, key: [R::Bits; 2], counter: R::Bits) -> [R; 2] {
    let first = mix_lanes::<R>(cpu, mix_lanes::<R>(cpu, counter.wrapping_add(key[0])) ^ key[1]);
    let second = mix_lanes::<R>(cpu, first ^ key[0]);
    let one = Bits::splat(cpu, 1_f32.to_bits());
    [
        R::from_bits(first.shift_right(9) | one) - 1.0,
        R::from_bits(second.shift_right(9) | one) - 1.0,
    ]
}

/// Two standard normal numbers that depend on `key` and `counter` alone (Box and Muller 1958).
#[inline(always)]
pub(crate) fn normal_pair<R: Real>(cpu: R::Cpu, key: [R::Bits; 2], counter: R::Bits) -> [R; 2] {
    let [length, turn] = uniform_pair::<R>(cpu, key, counter);
    // Half a step of the uniform grid keeps the logarithm finite.
    let radius = ((length + 1.0 / f64::from(1 << 24)).ln() * -2.0).sqrt();
    let (sin, cos) = (turn * TAU).sin_cos();
    [radius * cos, radius * sin]
}

/// Each lane's own number, for making counters.
pub(crate) const LANE_INDICES: [u32; MAX_LANES] =
    [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];

/// How many numbers [`normal_block`] gives at once.
pub(crate) const NORMAL_BLOCK: usize = 2 * MAX_LANES;

/// Block `index` of what [`Seed::fill_normal`] gives, laid out alike on every level.
#[inline(always)]
pub(crate) fn normal_block<R: Real>(
    cpu: R::Cpu,
    key: [u32; 2],
    index: usize,
    block: &mut [f32; NORMAL_BLOCK],
) {
    let key = [Bits::splat(cpu, key[0]), Bits::splat(cpu, key[1])];
    let start: R::Bits = Bits::splat(cpu, (index * MAX_LANES) as u32);
    for part in 0..MAX_LANES / R::WIDTH {
        let lane = part * R::WIDTH;
        let counter = start.wrapping_add(Bits::from_slice(cpu, &LANE_INDICES[lane..]));
        let [first, second] = normal_pair::<R>(cpu, key, counter);
        first.store_slice(&mut block[lane..]);
        second.store_slice(&mut block[MAX_LANES + lane..]);
    }
}

struct FillNormal<'a>(Seed, &'a mut [f32]);

impl Kernel for FillNormal<'_> {
    type Output = ();

    fn run<R: Real>(self, cpu: R::Cpu) {
        let key = self.0.key();
        let (blocks, rest) = self.1.as_chunks_mut();
        R::vectorize(
            cpu,
            #[inline(always)]
            || {
                for (index, block) in blocks.iter_mut().enumerate() {
                    normal_block::<R>(cpu, key, index, block);
                }
                if !rest.is_empty() {
                    let mut last = [0.0; NORMAL_BLOCK];
                    normal_block::<R>(cpu, key, blocks.len(), &mut last);
                    rest.copy_from_slice(&last[..rest.len()]);
                }
            },
        );
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    fn normal(seed: Seed, count: usize) -> Vec<f64> {
        let mut values = vec![0.0; count];
        seed.fill_normal(&mut values);
        values.into_iter().map(f64::from).collect()
    }

    #[test]
    fn nearby_runs_share_no_stream() {
        let seeds = (0..50).flat_map(|run| (0..1000).map(move |index| Seed(run).at(index)));
        assert_eq!(seeds.collect::<HashSet<_>>().len(), 50_000);
    }

    #[test]
    fn noise_is_standard_normal_and_uncorrelated() {
        const COUNT: usize = 1_000_000;
        let (values, others) = (normal(Seed(1), COUNT + 32), normal(Seed(21), COUNT));
        let mean = |term: &dyn Fn(usize) -> f64| (0..COUNT).map(term).sum::<f64>() / COUNT as f64;
        // Each tolerance is four standard errors.
        assert!(mean(&|i| values[i]).abs() < 0.004);
        assert!((mean(&|i| values[i].powi(2)) - 1.0).abs() < 0.006);
        assert!((mean(&|i| values[i].powi(4)) - 3.0).abs() < 0.04);
        assert!((mean(&|i| f64::from(values[i] > 3.0)) - 0.00135).abs() < 0.00015);
        assert!(mean(&|i| values[i] * others[i]).abs() < 0.004);
        for lag in [1, 2, 16, 32] {
            assert!(mean(&|i| values[i] * values[i + lag]).abs() < 0.004);
            assert!((mean(&|i| (values[i] * values[i + lag]).powi(2)) - 1.0).abs() < 0.015);
        }
    }

    #[test]
    fn noise_is_the_same_on_every_level_and_for_every_length() {
        let long = normal(Seed(5), 200);
        for level in SimdLevel::available() {
            let mut short = [0.0; 77];
            level.dispatch(FillNormal(Seed(5), &mut short));
            assert_eq!(short.map(f64::from), long[..77]);
        }
    }
}
