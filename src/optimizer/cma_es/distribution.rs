//! The search distribution and its update, after figure 6 of Hansen's tutorial.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::covariance::Covariance;
use super::rates::Rates;
use crate::Result;
use crate::optimizer::samples::check_saved;

/// Keeps sigma within what an `f32` genome can show, however long the run.
const SIGMA_LIMITS: RangeInclusive<f64> = 1e-30..=1e30;

/// The normal distribution with this `mean` and covariance `sigma² × covariance`.
#[derive(Serialize, Deserialize)]
pub(super) struct Distribution {
    pub mean: Vec<f64>,
    pub sigma: f64,
    pub covariance: Covariance,
    /// p_σ, a fading sum of the selected noise.
    sigma_path: Vec<f64>,
    /// p_c, a fading sum of the selected steps.
    covariance_path: Vec<f64>,
    updates: u64,
}

/// One candidate, which lies at `mean + sigma × step`.
pub(super) struct Sample<'a> {
    /// z, standard normal.
    pub noise: &'a [f32],
    /// y, the noise as the covariance has shaped it.
    pub step: &'a [f64],
}

impl Distribution {
    pub(super) fn new(mean: &[f32], sigma: f64, separable: bool) -> Self {
        Self {
            mean: mean.iter().map(|&value| value.into()).collect(),
            sigma,
            covariance: Covariance::identity(mean.len(), separable),
            sigma_path: vec![0.0; mean.len()],
            covariance_path: vec![0.0; mean.len()],
            updates: 0,
        }
    }

    /// Learns from a generation's samples, best first.
    pub(super) fn update(&mut self, rates: &Rates, ranked: &[Sample]) {
        let Rates { mu_eff, c_sigma, d_sigma, c_c, c_1, c_mu, chi, .. } = *rates;
        let n = self.mean.len() as f64;
        self.updates = self.updates.saturating_add(1);

        let mut mean_noise = vec![0.0; self.mean.len()];
        let mut mean_step = mean_noise.clone();
        for (&weight, sample) in rates.weights.iter().zip(&ranked[..ranked.len() / 2]) {
            blend(&mut mean_noise, 1.0, weight, sample.noise);
            blend(&mut mean_step, 1.0, weight, sample.step);
        }
        blend(&mut self.mean, 1.0, self.sigma, &mean_step);

        // The tutorial whitens the mean step by C^(−1/2). Whitening by the Cholesky factor instead
        // gives back the noise, and differs by a rotation that changes only as slowly as C does.
        let gain = |rate: f64| (rate * (2.0 - rate) * mu_eff).sqrt();
        blend(&mut self.sigma_path, 1.0 - c_sigma, gain(c_sigma), &mean_noise);
        let path_length = squared_length(&self.sigma_path).sqrt() / chi;
        self.sigma *= libm::exp((c_sigma / d_sigma * (path_length - 1.0)).min(1.0));

        // While sigma is far too small, its growth must not be mistaken for a long axis.
        let warmed_up = 1.0 - libm::pow(1.0 - c_sigma, 2.0 * self.updates as f64);
        let h_sigma = f64::from(path_length < (1.4 + 2.0 / (n + 1.0)) * warmed_up.sqrt());
        blend(&mut self.covariance_path, 1.0 - c_c, h_sigma * gain(c_c), &mean_step);

        let mut terms = vec![(c_1, &self.covariance_path[..])];
        for (&weight, sample) in rates.weights.iter().zip(ranked) {
            // A bad step counts as if it had the usual length, so that no variance turns negative.
            let rescale =
                if weight < 0.0 { n / squared_length(sample.noise).max(1e-30) } else { 1.0 };
            terms.push((c_mu * weight * rescale, sample.step));
        }
        let stalled = (1.0 - h_sigma) * c_c * (2.0 - c_c);
        let keep = 1.0 - c_1 * (1.0 - stalled) - c_mu * rates.weights.iter().sum::<f64>();
        self.covariance.update(keep, &terms);

        if self.updates.is_multiple_of(rates.refresh_interval) {
            let shrunk_by = self.covariance.refresh();
            self.covariance_path.iter_mut().for_each(|value| *value /= shrunk_by);
            self.sigma *= shrunk_by;
        }
        self.sigma = self.sigma.clamp(*SIGMA_LIMITS.start(), *SIGMA_LIMITS.end());
    }

    /// Checks that `saved` can take the place of `self`.
    pub(super) fn check_saved(&self, saved: &Self) -> Result<()> {
        check_saved("center", self.mean.len(), &saved.mean)?;
        check_saved("sigma", 1, &[saved.sigma])?;
        check_saved("path of sigma", self.mean.len(), &saved.sigma_path)?;
        check_saved("path of the covariance", self.mean.len(), &saved.covariance_path)?;
        self.covariance.check_saved(&saved.covariance)
    }
}

/// `target = keep × target + weight × values`.
fn blend<T: Copy + Into<f64>>(target: &mut [f64], keep: f64, weight: f64, values: &[T]) {
    for (target, &value) in target.iter_mut().zip(values) {
        *target = keep * *target + weight * value.into();
    }
}

fn squared_length<T: Copy + Into<f64>>(values: &[T]) -> f64 {
    values.iter().map(|&value| value.into() * value.into()).sum()
}
