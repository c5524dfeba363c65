//! What the optimizers that sample a distribution share: their candidates and their checks.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::{Candidate, Problem, Weights};
use crate::error::check_size;
use crate::scores::Columns;
use crate::selection::checked_utilities;
use crate::{Error, Result, Scores, Seed, Selection};

/// The standard deviations that may be asked for. Their squares are well within an `f32`.
pub(super) const SIGMA_RANGE: RangeInclusive<f64> = 1e-12..=1e12;

/// The largest first parameter or utility. Adam squares a gradient of about this size in an `f32`.
const MAX_MAGNITUDE: f64 = 1e15;

/// The most numbers that the genomes of one generation may hold together: 16 GiB.
const MAX_VALUES: u64 = 1 << 32;

/// One generation's candidates, whose genomes the next generation overwrites.
pub(super) struct Samples {
    pub candidates: Vec<Candidate<Weights>>,
    /// Whether the candidates have been asked for and wait for their scores.
    pub pending: bool,
    seed: Seed,
    columns: Columns,
}

impl Samples {
    pub(super) fn new(problem: &Problem<Weights>, count: usize, dimension: usize) -> Result<Self> {
        if (count as u64).saturating_mul(dimension as u64) > MAX_VALUES {
            return Err(Error::usage(format!(
                "{count} candidates of {dimension} parameters need more than 16 GiB: \
                 use a smaller population"
            )));
        }
        Ok(Self {
            candidates: (0..count).map(|_| Candidate::new(0, Weights::zeros(dimension))).collect(),
            pending: false,
            seed: problem.seed.stream("samples"),
            columns: problem.columns,
        })
    }

    /// Numbers the candidates of `generation`, in seed groups of `group_size`. Gives the seed of
    /// their noise, and their genomes to be overwritten.
    pub(super) fn renew(&mut self, generation: u64, group_size: u64) -> (Seed, Vec<&mut [f32]>) {
        self.pending = true;
        let first_id = generation.wrapping_mul(self.candidates.len() as u64);
        let genomes = self.candidates.iter_mut().zip(0..).map(|(candidate, index)| {
            candidate.id = first_id.wrapping_add(index);
            candidate.seed_group = candidate.id / group_size;
            // A genome that the caller still holds is left to the caller.
            Arc::make_mut(&mut candidate.genome).as_slice_mut().expect(CONTIGUOUS)
        });
        (self.seed.at(generation), genomes.collect())
    }

    pub(super) fn genome(&self, candidate: usize) -> &[f32] {
        self.candidates[candidate].genome.as_slice().expect(CONTIGUOUS)
    }

    /// The candidates' utilities. All that can go wrong in a `tell` goes wrong here.
    pub(super) fn utilities(&self, selection: &dyn Selection, scores: &Scores) -> Result<Vec<f64>> {
        if !self.pending {
            return Err(Error::usage("`tell` needs the candidates of an `ask` before it"));
        }
        scores.check(self.candidates.len(), self.columns)?;
        let utilities = checked_utilities(selection, scores)?.to_vec();
        match utilities.iter().find(|utility| utility.abs() > MAX_MAGNITUDE) {
            Some(utility) => Err(Error::setting("utilities", "about ±0.5", format!("{utility:e}"))),
            None => Ok(utilities),
        }
    }
}

const CONTIGUOUS: &str = "the genomes were made contiguous";

/// Where a search of `problem` starts.
pub(super) fn first_center(
    problem: &Problem<Weights>,
    selection: &dyn Selection,
) -> Result<Vec<f32>> {
    if problem.columns.rewards == 0 {
        return Err(Error::setting("objectives", "1 or more", 0));
    }
    selection.check_columns(problem.columns)?;
    let center = problem.initial_genome(0).to_vec();
    if center.is_empty() {
        return Err(Error::usage("the first genome has no parameters"));
    }
    match center.iter().position(|value| value.is_nan() || f64::from(value.abs()) > MAX_MAGNITUDE) {
        Some(index) => Err(Error::usage(format!(
            "parameter {index} of the first genome must be within ±{MAX_MAGNITUDE:e}, got {:e}",
            center[index]
        ))),
        None => Ok(center),
    }
}

/// Checks a vector of a saved state.
pub(super) fn check_saved<T: Copy + Into<f64>>(
    what: &str,
    length: usize,
    values: &[T],
) -> Result<()> {
    check_size(&format!("values in the saved {what}"), length, values.len())?;
    let finite = values.iter().all(|&value| value.into().is_finite());
    finite.then_some(()).ok_or_else(|| Error::format("saved state", format!("non-finite {what}")))
}

/// The error of any call that comes before `start`.
pub(super) fn not_started() -> Error {
    Error::usage("the optimizer has no problem yet: call `start` first")
}
