//! The random objective of Doncieux and Mouret, "Single step evolution of robot controllers for
//! sequential tasks", GECCO 2009.

use ndarray::Array1;
use rand::Rng;

use super::{Individual, Objective};
use crate::scores::Measures;
use crate::{Result, Seed, Settings};

/// A score that means nothing: uniform in [0, 10), and the same for as long as a candidate survives.
///
/// It is the control that tells whether a helper works by what it measures, or merely by easing
/// selection.
///
/// ```
/// use ethogram::Objective;
/// use ethogram::objective::{Individual, Random};
///
/// let population = [7, 8, 7].map(|id| Individual { id, episodes: &[] });
/// let scores = Random::new().score(&population)?;
/// assert!(scores[0] == scores[2] && scores[0] != scores[1]);
/// # Ok::<(), ethogram::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Random {
    seed: Seed,
}

impl Random {
    /// Its numbers come from the seed of the run.
    pub fn new() -> Self {
        Self::default()
    }
}

impl Objective for Random {
    fn start(&mut self, _: &Measures, seed: Seed) -> Result<()> {
        self.seed = seed.stream("random objective");
        Ok(())
    }

    fn score(&mut self, population: &[Individual<'_>]) -> Result<Array1<f64>> {
        let draw = |id| 10.0 * self.seed.at(id).generator().random::<f64>();
        Ok(population.iter().map(|individual| draw(individual.id)).collect())
    }

    fn settings(&self) -> Settings {
        Settings::new("random")
    }
}
