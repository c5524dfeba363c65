//! Scaling observations by the mean and deviation of all that training has seen.
//!
//! The constants are those of evorobotpy, which Massagué Respall and Nolfi (2021) used.

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::error::{check_positive, check_range, check_size};
use crate::lanes::Real;

/// Keeps an input that hardly varies from being blown up.
const MIN_VARIANCE: f64 = 0.01;

/// Turns an observation `x` into the input `clip((x − mean) / std)`. The fields are a policy file's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Normalizer {
    #[serde(rename = "observation_mean")]
    pub mean: Vec<f32>,
    #[serde(rename = "observation_std")]
    pub std: Vec<f32>,
    #[serde(rename = "observation_clip")]
    pub clip: f32,
    /// How many observations it stands for, which is its weight when training goes on from it.
    #[serde(rename = "observation_count")]
    pub count: f64,
}

impl Normalizer {
    /// Leaves observations as they are.
    pub(crate) fn identity(inputs: usize) -> Self {
        Self { mean: vec![0.0; inputs], std: vec![1.0; inputs], clip: f32::MAX, count: 0.0 }
    }

    /// Where learning starts: a weak belief in mean 0 and deviation 1.
    pub(crate) fn prior(inputs: usize) -> Self {
        Self { clip: 5.0, count: 0.01, ..Self::identity(inputs) }
    }

    pub(crate) fn is_identity(&self) -> bool {
        self.clip == f32::MAX
            && self.mean.iter().all(|&mean| mean == 0.0)
            && self.std.iter().all(|&std| std == 1.0)
    }

    pub(crate) fn check(&self) -> Result<()> {
        check_size(
            "values of `observation_std`, one for each of `observation_mean`",
            self.mean.len(),
            self.std.len(),
        )?;
        self.mean
            .iter()
            .try_for_each(|&mean| check_range("observation_mean", mean, -f32::MAX..=f32::MAX))?;
        self.std.iter().try_for_each(|&std| check_positive("observation_std", std))?;
        check_positive("observation_clip", self.clip)?;
        check_range("observation_count", self.count, 0.0..=1e30)
    }

    /// The `mean` and `scale` of each input, for [`normalize`].
    pub(crate) fn inputs(&self) -> impl Iterator<Item = (f32, f32)> {
        self.mean.iter().zip(&self.std).map(|(&mean, &std)| (mean, std.recip()))
    }
}

/// The input that a policy gets for `observation`.
#[inline(always)]
pub(crate) fn normalize<R: Real>(observation: R, mean: R, scale: R, clip: R) -> R {
    ((observation - mean) * scale).clamp(-clip, clip)
}

/// One input over one episode: its first value, and the sums of the differences from that and of
/// their squares. Plain sums of squares would lose the variance of an input near 1000 in `f32`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct ObservationSums(pub f32, pub f32, pub f32);

/// The running mean and variance of each input, merged as in Chan, Golub and LeVeque (1979).
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Moments {
    count: f64,
    /// Each input's mean, and its sum of squared deviations from that.
    inputs: Vec<(f64, f64)>,
    clip: f32,
}

impl Moments {
    /// Goes on from `start`.
    pub(crate) fn new(start: &Normalizer) -> Self {
        let input = |(&mean, &std): (&f32, &f32)| {
            (mean.into(), f64::from(std) * f64::from(std) * start.count)
        };
        Self {
            count: start.count,
            inputs: start.mean.iter().zip(&start.std).map(input).collect(),
            clip: start.clip,
        }
    }

    /// Adds an episode of `steps` observations, unless they were too large to sum.
    pub(crate) fn add(&mut self, steps: u32, episode: &[ObservationSums]) {
        if !episode.iter().all(|sums| sums.2.is_finite()) {
            return;
        }
        let steps = f64::from(steps);
        let (per_step, share) = (steps.recip(), steps / (self.count + steps));
        for ((mean, squares), &ObservationSums(first, sum, square_sum)) in
            self.inputs.iter_mut().zip(episode)
        {
            let offset = f64::from(sum) * per_step;
            let gap = f64::from(first) + offset - *mean;
            *squares +=
                f64::from(square_sum) - f64::from(sum) * offset + gap * gap * self.count * share;
            *mean += gap * share;
        }
        self.count += steps;
    }

    pub(crate) fn normalizer(&self) -> Normalizer {
        let scaled = |&(mean, squares): &(f64, f64)| {
            (mean as f32, (squares / self.count).max(MIN_VARIANCE).sqrt() as f32)
        };
        let (mean, std) = self.inputs.iter().map(scaled).unzip();
        Normalizer { mean, std, clip: self.clip, count: self.count }
    }
}

#[test]
fn merged_episodes_give_the_moments_of_plain_sums() {
    // The episodes (1, 2, 6) and (10, 12), after a count of 0.01, a sum of 0 and squares of 0.01.
    let mut moments = Moments::new(&Normalizer::prior(1));
    moments.add(3, &[ObservationSums(1.0, 6.0, 26.0)]);
    moments.add(2, &[ObservationSums(10.0, 2.0, 4.0)]);
    let (normalizer, mean) = (moments.normalizer(), 31.0 / 5.01_f32);
    approx::assert_relative_eq!(normalizer.mean[0], mean, max_relative = 1e-6);
    approx::assert_relative_eq!(
        normalizer.std[0],
        (285.01 / 5.01 - mean * mean).sqrt(),
        max_relative = 1e-6
    );
}
