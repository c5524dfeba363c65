//! From a noisy gradient to a step: Adam (Kingma and Ba 2015) and ClipUp (Toklu, Liskowski and
//! Srivastava 2020).

use serde::{Deserialize, Serialize};

use crate::error::{check_positive, check_range};
use crate::{Result, Settings};

/// How [`OpenEs`](super::OpenEs) and [`Pgpe`](super::Pgpe) turn a gradient into a step.
///
/// Both rules ignore the gradient's scale, and both count the step size per parameter, so that one
/// value suits networks of any size. Where gradients are mostly noise, Adam moves about a quarter
/// of its step size and ClipUp twice its own: give ClipUp a tenth of what suits Adam.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum StepRule {
    /// Divides each parameter's mean gradient by its root mean square.
    Adam {
        /// β₁, the share of the mean gradient that a generation keeps.
        beta1: f64,
        /// β₂, the same for the mean square.
        beta2: f64,
    },
    /// Adds the normalized gradient to a velocity, whose length is capped. With n parameters, the
    /// paper's step size α is ours times √n.
    ClipUp {
        /// The share of the velocity that a generation keeps.
        momentum: f64,
        /// The cap, as a multiple of the step size.
        max_speed: f64,
    },
}

/// What a [`StepRule`] remembers.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Momentum {
    pub updates: u64,
    /// Adam's mean gradient, or ClipUp's velocity.
    pub first: Vec<f32>,
    /// Adam's mean squared gradient.
    pub second: Vec<f32>,
}

impl Momentum {
    pub(super) fn at_rest(dimension: usize) -> Self {
        Self { updates: 0, first: vec![0.0; dimension], second: vec![0.0; dimension] }
    }
}

impl StepRule {
    /// Adam with β₁ = 0.9 and β₂ = 0.999.
    pub const ADAM: Self = Self::Adam { beta1: 0.9, beta2: 0.999 };
    /// ClipUp with a momentum of 0.9, capped at twice the step size.
    pub const CLIP_UP: Self = Self::ClipUp { momentum: 0.9, max_speed: 2.0 };

    pub(super) fn check(self) -> Result<()> {
        const SHARE: std::ops::RangeInclusive<f64> = 0.0..=0.999_999;
        match self {
            Self::Adam { beta1, beta2 } => {
                check_range("beta1", beta1, SHARE)?;
                check_range("beta2", beta2, SHARE)
            }
            Self::ClipUp { momentum, max_speed } => {
                check_range("momentum", momentum, SHARE)?;
                check_positive("max_speed", max_speed)
            }
        }
    }

    pub(super) fn settings(self) -> Settings {
        match self {
            Self::Adam { beta1, beta2 } => {
                Settings::new("adam").with("beta1", beta1).with("beta2", beta2)
            }
            Self::ClipUp { momentum, max_speed } => {
                Settings::new("clip-up").with("momentum", momentum).with("max_speed", max_speed)
            }
        }
    }

    /// Moves `point` up `gradient`.
    pub(super) fn ascend(
        self,
        point: &mut [f32],
        gradient: &[f32],
        step_size: f64,
        memory: &mut Momentum,
    ) {
        memory.updates = memory.updates.saturating_add(1);
        match self {
            Self::Adam { beta1, beta2 } => {
                const EPSILON: f32 = 1e-8;
                // The bias correction is folded into the step, as at the end of section 2.
                let warmed_up = |beta| 1.0 - libm::pow(beta, memory.updates as f64);
                let step = (step_size * warmed_up(beta2).sqrt() / warmed_up(beta1)) as f32;
                let [rate1, rate2] = [beta1, beta2].map(|beta| (1.0 - beta) as f32);
                let moments = memory.first.iter_mut().zip(&mut memory.second);
                for ((x, g), (m, v)) in point.iter_mut().zip(gradient).zip(moments) {
                    *m += rate1 * (g - *m);
                    *v += rate2 * (g * g - *v);
                    *x += step * *m / (v.sqrt() + EPSILON);
                }
            }
            Self::ClipUp { momentum, max_speed } => {
                let velocity = &mut memory.first;
                let slope = root_mean_square(gradient);
                let push = if slope > 0.0 { step_size / slope } else { 0.0 };
                for (v, &g) in velocity.iter_mut().zip(gradient) {
                    *v = (momentum * f64::from(*v) + push * f64::from(g)) as f32;
                }
                let (speed, limit) = (root_mean_square(velocity), max_speed * step_size);
                let brake = if speed > limit { (limit / speed) as f32 } else { 1.0 };
                for (x, v) in point.iter_mut().zip(velocity) {
                    *v *= brake;
                    *x += *v;
                }
            }
        }
    }
}

fn root_mean_square(values: &[f32]) -> f64 {
    crate::scores::mean(values.iter().map(|&value| f64::from(value) * f64::from(value))).sqrt()
}
