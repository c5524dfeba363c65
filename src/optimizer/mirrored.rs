//! Gradient ascent from mirrored samples (Brockhoff et al. 2010): what OpenAI-ES and PGPE share.

use std::sync::Arc;

use ndarray::ArrayView1;
use serde::{Deserialize, Serialize};

use super::samples::{SIGMA_RANGE, Samples, check_saved, first_center};
use super::step_rule::{Momentum, StepRule};
use super::{Candidate, Problem, Weights};
use crate::error::check_range;
use crate::lanes::{Kernel, Real, SimdLevel};
use crate::random::{NORMAL_BLOCK, normal_block};
use crate::{Error, Result, Schedule, Scores, Seed, Selection, Settings, State};

/// Parameters are visited in stretches of this many, so that the center stays in the cache while
/// the genomes stream past it.
const STRETCH: usize = 128 * NORMAL_BLOCK;

/// Which genome challenges the champion after each generation.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Challenger {
    /// The candidate with the best mean reward.
    BestSample,
    /// The center of the distribution, after its update.
    Center,
    /// An exponential moving average of the center, which smooths out the jitter of its steps.
    AverageCenter {
        /// The share of the average that an update keeps: 0.9 spans about ten generations.
        decay: f64,
    },
}

/// Whether the behaviors are scored on the same samples.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Noise {
    /// Every pair is scored on every behavior.
    Shared,
    /// Each behavior has pairs of its own, which are scored on it alone. This takes as many
    /// episodes as shared noise. It needs a selection that ranks each behavior by itself.
    PerBehavior,
}

/// The settings of a [`Search`]. The builders document them.
#[derive(Clone)]
pub(super) struct Method {
    pub pairs: usize,
    pub selection: Arc<dyn Selection>,
    pub noise: Noise,
    pub sigma: Schedule,
    pub step_rule: StepRule,
    pub step_size: Schedule,
    pub weight_decay: Schedule,
    pub challenger: Challenger,
}

impl Method {
    pub(super) fn check(&self) -> Result<()> {
        check_range("pairs", self.pairs, 1..=1_000_000)?;
        self.sigma.check_range("sigma", SIGMA_RANGE)?;
        self.step_rule.check()?;
        self.step_size.check_range("step_size", 0.0..=*SIGMA_RANGE.end())?;
        self.weight_decay.check_range("weight_decay", 0.0..=1.0)?;
        if let Challenger::AverageCenter { decay } = self.challenger {
            check_range("decay", decay, 0.0..=1.0)?;
        }
        if self.noise == Noise::PerBehavior && !self.selection.accepts_partial_scores() {
            return Err(Error::usage(format!(
                "noise per behavior needs a selection that ranks each behavior by itself, such as \
                 `GradientSum`, but got {}",
                self.selection.settings().name()
            )));
        }
        Ok(())
    }

    pub(super) fn settings(&self, name: &str) -> Settings {
        Settings::new(name)
            .with("pairs", self.pairs)
            .with("selection", self.selection.settings())
            .with("noise", self.noise)
            .with("sigma", &self.sigma)
            .with("step_rule", self.step_rule.settings())
            .with("step_size", &self.step_size)
            .with("weight_decay", &self.weight_decay)
            .with("challenger", self.challenger)
    }
}

/// A search in progress. Candidates 2k and 2k + 1 are the center plus and minus offset k.
pub(super) struct Search {
    method: Method,
    samples: Samples,
    progress: Progress,
}

/// What a checkpoint holds.
#[derive(Serialize, Deserialize)]
struct Progress {
    generation: u64,
    /// The steps spent before this generation, which decide its sigma.
    steps: u64,
    center: Vec<f32>,
    /// Each parameter's standard deviation, as a multiple of sigma.
    scales: Vec<f32>,
    momentum: Momentum,
    average_center: Vec<f32>,
}

impl Search {
    pub(super) fn start(method: &Method, problem: &Problem<Weights>) -> Result<Self> {
        let center = first_center(problem, &*method.selection)?;
        let per_behavior = method.noise == Noise::PerBehavior;
        if per_behavior && !problem.columns.separable {
            return Err(Error::usage(
                "noise per behavior needs rewards with episodes of their own, but this task scores \
                 one episode on several objectives: use shared noise",
            ));
        }
        let set_size = 2 * method.pairs;
        let sets = if per_behavior { problem.columns.rewards } else { 1 };
        let mut samples = Samples::new(problem, sets.saturating_mul(set_size), center.len())?;
        for (index, candidate) in samples.candidates.iter_mut().enumerate() {
            candidate.only = per_behavior.then_some(index / set_size);
        }
        let progress = Progress {
            generation: 0,
            steps: 0,
            scales: vec![1.0; center.len()],
            momentum: Momentum::at_rest(center.len()),
            average_center: center.clone(),
            center,
        };
        Ok(Self { method: method.clone(), samples, progress })
    }

    pub(super) fn center(&self) -> ArrayView1<'_, f32> {
        ArrayView1::from(&self.progress.center)
    }

    pub(super) fn scales(&self) -> &[f32] {
        &self.progress.scales
    }

    pub(super) fn scales_mut(&mut self) -> &mut [f32] {
        &mut self.progress.scales
    }

    /// This generation's sigma.
    pub(super) fn sigma(&self) -> f32 {
        self.method.sigma.value(self.progress.steps) as f32
    }

    pub(super) fn ask(&mut self) -> &[Candidate<Weights>] {
        if !self.samples.pending {
            let sigma = self.sigma();
            let Progress { generation, center, scales, .. } = &self.progress;
            let (seed, genomes) = self.samples.renew(*generation, 2);
            SimdLevel::best().dispatch(DrawPairs { seed, center, sigma, scales, genomes });
        }
        &self.samples.candidates
    }

    /// The utilities of each pair, or the reason why `scores` cannot end this generation.
    pub(super) fn utilities(&self, scores: &Scores) -> Result<Vec<[f64; 2]>> {
        Ok(self.samples.utilities(&*self.method.selection, scores)?.as_chunks().0.to_vec())
    }

    /// For each parameter, the sum over the pairs of `weight × term(offset)`.
    pub(super) fn sum_over_pairs(
        &self,
        weights: &[f32],
        term: impl Fn(f32) -> f32 + Copy,
    ) -> Vec<f32> {
        let (level, center) = (SimdLevel::best(), &self.progress.center);
        let mut sums = vec![0.0; center.len()];
        for (stretch, sums) in sums.chunks_mut(STRETCH).enumerate() {
            let start = stretch * STRETCH;
            for (pair, &weight) in weights.iter().enumerate() {
                // Reading the offsets back is cheaper than drawing them again or keeping a copy.
                let sample = &self.samples.genome(2 * pair)[start..];
                let entries = sums.iter_mut().zip(sample).zip(&center[start..]);
                level.vectorize(
                    #[inline(always)]
                    move || {
                        for ((sum, x), mean) in entries {
                            *sum += weight * term(x - mean);
                        }
                    },
                );
            }
        }
        sums
    }

    /// Ends the generation, after `steps` steps of the run, with a step of the center.
    pub(super) fn advance(&mut self, utilities: &[[f64; 2]], steps: u64) {
        // Pairs may differ from each other only through their episodes. If none is split, the
        // gradient is zero, and the step rule would blow weight decay up into a full step.
        if utilities.iter().any(|[plus, minus]| plus != minus) {
            let gradient = self.gradient(utilities);
            let Progress { center, momentum, .. } = &mut self.progress;
            let step_size = self.method.step_size.value(steps);
            self.method.step_rule.ascend(center, &gradient, step_size, momentum);
            self.update_average();
        }
        self.progress.generation = self.progress.generation.wrapping_add(1);
        self.progress.steps = steps;
        self.samples.pending = false;
    }

    /// `Σ (u⁺ − u⁻) ε / (2 × pairs) − weight_decay × center`, with ε an offset in units of sigma.
    fn gradient(&self, utilities: &[[f64; 2]]) -> Vec<f32> {
        let divisor = 2.0 * self.method.pairs as f64 * f64::from(self.sigma());
        let weights: Vec<_> =
            utilities.iter().map(|[plus, minus]| ((plus - minus) / divisor) as f32).collect();
        let mut gradient = self.sum_over_pairs(&weights, |offset| offset);
        let decay = self.method.weight_decay.value(self.progress.steps) as f32;
        for (slope, mean) in gradient.iter_mut().zip(&self.progress.center) {
            *slope -= decay * mean;
        }
        gradient
    }

    fn update_average(&mut self) {
        if let Challenger::AverageCenter { decay } = self.method.challenger {
            let Progress { center, average_center, momentum, .. } = &mut self.progress;
            // A plain mean at first, so that the untrained start does not linger.
            let rate = (1.0 - decay).max(1.0 / momentum.updates as f64) as f32;
            for (average, mean) in average_center.iter_mut().zip(center) {
                *average += rate * (*mean - *average);
            }
        }
    }

    pub(super) fn recommend(&self) -> Option<Arc<Weights>> {
        let genome = match (self.method.challenger, self.method.noise) {
            (Challenger::BestSample, Noise::Shared) => return None,
            // With noise per behavior, no sample has been scored on all of them.
            (Challenger::BestSample | Challenger::Center, _) => &self.progress.center,
            (Challenger::AverageCenter { .. }, _) => &self.progress.average_center,
        };
        Some(Arc::new(genome.clone().into()))
    }

    pub(super) fn save(&self) -> Result<State> {
        State::encode(&self.progress)
    }

    pub(super) fn restore(&mut self, state: &State) -> Result<()> {
        let saved: Progress = state.decode()?;
        for (what, values) in [
            ("center", &saved.center),
            ("scales", &saved.scales),
            ("momentum", &saved.momentum.first),
            ("mean squared gradient", &saved.momentum.second),
            ("average center", &saved.average_center),
        ] {
            check_saved(what, self.progress.center.len(), values)?;
        }
        self.progress = saved;
        self.samples.pending = false;
        Ok(())
    }
}

/// Overwrites `genomes` with `center ± sigma × scales × noise`.
struct DrawPairs<'a> {
    seed: Seed,
    center: &'a [f32],
    sigma: f32,
    scales: &'a [f32],
    genomes: Vec<&'a mut [f32]>,
}

impl Kernel for DrawPairs<'_> {
    type Output = ();

    fn run<R: Real>(self, cpu: R::Cpu) {
        let Self { seed, center, sigma, scales, mut genomes } = self;
        for (stretch, center) in center.chunks(STRETCH).enumerate() {
            let start = stretch * STRETCH;
            for ([plus, minus], pair) in genomes.as_chunks_mut().0.iter_mut().zip(0..) {
                let key = seed.at(pair).key();
                let (plus, minus) = (&mut plus[start..], &mut minus[start..]);
                let scales = &scales[start..];
                R::vectorize(
                    cpu,
                    #[inline(always)]
                    || {
                        // Writing each block at once lets the arithmetic hide the wait for memory.
                        let mut noise = [0.0; NORMAL_BLOCK];
                        for (block, center) in center.chunks(NORMAL_BLOCK).enumerate() {
                            let at = block * NORMAL_BLOCK;
                            normal_block::<R>(cpu, key, (start + at) / NORMAL_BLOCK, &mut noise);
                            let (plus, minus) = (&mut plus[at..], &mut minus[at..]);
                            // A length that the compiler knows makes the whole blocks straight code.
                            match center.first_chunk::<NORMAL_BLOCK>() {
                                Some(whole) => {
                                    mirror(whole, sigma, &scales[at..], &noise, plus, minus)
                                }
                                None => mirror(center, sigma, &scales[at..], &noise, plus, minus),
                            }
                        }
                    },
                );
            }
        }
    }
}

#[inline(always)]
fn mirror(
    center: &[f32],
    sigma: f32,
    scales: &[f32],
    noise: &[f32],
    plus: &mut [f32],
    minus: &mut [f32],
) {
    let count = center.len();
    let (scales, plus, minus) = (&scales[..count], &mut plus[..count], &mut minus[..count]);
    for index in 0..count {
        let offset = sigma * scales[index] * noise[index];
        plus[index] = center[index] + offset;
        minus[index] = center[index] - offset;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pairs_are_the_seeds_noise_around_the_center_on_every_level() {
        const LENGTH: usize = STRETCH + NORMAL_BLOCK + 5;
        let (seed, center, scales) = (Seed(3), &[1.0; LENGTH], &[0.5; LENGTH]);
        let mut noise = [0.0; LENGTH];
        seed.at(1).fill_normal(&mut noise);
        for level in SimdLevel::available() {
            let mut values = vec![0.0; 4 * LENGTH];
            let genomes = values.chunks_mut(LENGTH).collect();
            level.dispatch(DrawPairs { seed, center, sigma: 4.0, scales, genomes });
            assert!(values[2 * LENGTH..3 * LENGTH] == noise.map(|z| 1.0 + 2.0 * z));
            assert!(values[3 * LENGTH..] == noise.map(|z| 1.0 - 2.0 * z));
        }
    }
}
