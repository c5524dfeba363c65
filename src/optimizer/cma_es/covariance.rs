//! The shape of the distribution: a whole covariance matrix, or only its diagonal.

use serde::{Deserialize, Serialize};

use super::triangle::Triangle;
use crate::error::check_size;
use crate::lanes::SimdLevel;
use crate::optimizer::samples::check_saved;
use crate::{Error, Result};

/// No variance falls below this share of the largest, so that none underflows.
const MIN_VARIANCE: f64 = 1e-40;
/// How far the largest variance may drift from 1, as a factor, before sigma takes the scale over.
const MAX_DRIFT: f64 = 1e6;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum Covariance {
    /// `matrix` = `factor`ᵀ `factor`, as of the last [`refresh`](Self::refresh).
    Full {
        matrix: Triangle,
        factor: Triangle,
    },
    Diagonal {
        variances: Vec<f64>,
    },
}

impl Covariance {
    pub(super) fn identity(size: usize, separable: bool) -> Self {
        if separable {
            return Self::Diagonal { variances: vec![1.0; size] };
        }
        Self::Full { matrix: Triangle::identity(size), factor: Triangle::identity(size) }
    }

    /// Turns rows of standard normal `noise` into rows of `steps` that have this covariance.
    pub(super) fn shape(&self, noise: &[f32], steps: &mut [f64]) {
        match self {
            Self::Full { factor, .. } => factor.multiply(SimdLevel::best(), noise, steps),
            Self::Diagonal { variances } => {
                let deviations: Vec<_> = variances.iter().map(|variance| variance.sqrt()).collect();
                let size = variances.len();
                for (step, noise) in steps.chunks_mut(size).zip(noise.chunks(size)) {
                    for ((y, &z), deviation) in step.iter_mut().zip(noise).zip(&deviations) {
                        *y = deviation * f64::from(z);
                    }
                }
            }
        }
    }

    /// `self = keep × self + Σ weight × vector × vectorᵀ`.
    pub(super) fn update(&mut self, keep: f64, terms: &[(f64, &[f64])]) {
        match self {
            Self::Full { matrix, .. } => matrix.add_outer_products(SimdLevel::best(), keep, terms),
            Self::Diagonal { variances } => {
                variances.iter_mut().for_each(|variance| *variance *= keep);
                for &(weight, vector) in terms {
                    for (variance, y) in variances.iter_mut().zip(vector) {
                        *variance += weight * y * y;
                    }
                }
            }
        }
    }

    /// Makes the updates so far count in [`shape`](Self::shape), and mends what rounding has
    /// broken. Gives the factor by which it has shrunk all steps, for sigma to make up.
    pub(super) fn refresh(&mut self) -> f64 {
        let (largest, values) = match self {
            Self::Full { matrix, .. } => {
                (matrix.diagonal().fold(0.0, f64::max), &mut matrix.values)
            }
            Self::Diagonal { variances } => {
                (variances.iter().copied().fold(0.0, f64::max), variances)
            }
        };
        let mut scale = 1.0;
        if largest.is_normal() && !(1.0 / MAX_DRIFT..=MAX_DRIFT).contains(&largest) {
            scale = largest;
            values.iter_mut().for_each(|value| *value /= scale);
        }
        let floor = MIN_VARIANCE * (largest / scale).clamp(1.0 / MAX_DRIFT, MAX_DRIFT);
        match self {
            Self::Full { matrix, factor } => {
                matrix.map_diagonal(|variance| variance.max(floor));
                factorize_or_mend(matrix, factor);
            }
            Self::Diagonal { variances } => {
                variances.iter_mut().for_each(|variance| *variance = variance.max(floor));
            }
        }
        scale.sqrt()
    }

    /// Checks that `saved` can take the place of `self`.
    pub(super) fn check_saved(&self, saved: &Self) -> Result<()> {
        match (self, saved) {
            (Self::Full { matrix: own, .. }, Self::Full { matrix, factor }) => {
                [matrix, factor].into_iter().try_for_each(|saved| {
                    check_size("rows in the saved covariance", own.size, saved.size)?;
                    check_saved("covariance", own.values.len(), &saved.values)
                })
            }
            (Self::Diagonal { variances: own }, Self::Diagonal { variances }) => {
                check_saved("variances", own.len(), variances)
            }
            _ => Err(Error::format("saved state", "full and separable CMA-ES do not mix")),
        }
    }
}

/// If `matrix` has lost its positive definiteness, weakens its correlations until it has a factor.
fn factorize_or_mend(matrix: &mut Triangle, factor: &mut Triangle) {
    for inflation in [0.0, 1e-12, 1e-9, 1e-6, 1e-3, 1.0] {
        matrix.map_diagonal(|variance| variance * (1.0 + inflation));
        if factor.factorize(SimdLevel::best(), matrix) {
            return;
        }
    }
    *matrix = Triangle::identity(matrix.size);
    *factor = matrix.clone();
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shaped(covariance: &Covariance, noise: [f32; 2]) -> [f64; 2] {
        let mut step = [0.0; 2];
        covariance.shape(&noise, &mut step);
        step
    }

    #[test]
    fn a_singular_matrix_keeps_its_long_axis_and_regains_a_short_one() {
        let mut covariance = Covariance::identity(2, false);
        covariance.update(0.0, &[(1.0, &[3.0, 4.0])]);
        assert_eq!(covariance.refresh(), 1.0);
        // The first inflation, 1e-12, is enough.
        let [x, y] = shaped(&covariance, [1.0, 0.0]);
        assert!((x - 3.0).abs() < 1e-11 && (y - 4.0).abs() < 1e-11);
        assert!((1e-6..1e-5).contains(&shaped(&covariance, [0.0, 1.0])[1]));
    }

    #[test]
    fn a_matrix_beyond_mending_starts_afresh() {
        let mut covariance = Covariance::identity(2, false);
        covariance.update(1.0, &[(9.0, &[1.0, 1.0]), (-9.0, &[1.0, -1.0])]);
        covariance.refresh();
        assert_eq!(shaped(&covariance, [1.0, 2.0]), [1.0, 2.0]);
    }

    #[test]
    fn a_drifted_scale_is_handed_to_sigma() {
        for separable in [false, true] {
            let mut covariance = Covariance::identity(2, separable);
            covariance.update(1e8, &[(3e8, &[1.0, 0.0])]);
            assert_eq!(covariance.refresh(), 2e4);
            assert_eq!(shaped(&covariance, [1.0, 1.0]), [1.0, 0.5]);
        }
    }
}
