//! The behavioral diversity of Doncieux and Mouret, "Single step evolution of robot controllers for
//! sequential tasks", GECCO 2009.

use std::fmt;

use ndarray::Array1;

use super::distance::compare;
use super::{Descriptor, Distance, ENTRIES, Individual, Objective, RelativeCounts};
use crate::scores::Measures;
use crate::{Result, Seed, Settings};

/// Rewards behaving unlike the others: the score is the mean distance to the whole population, the
/// candidate itself included. It is computed anew in each generation, for survivors too.
///
/// In a population of more than 512 the mean is taken over a random sample of that size, so the cost
/// grows only linearly. A candidate whose descriptor is not finite scores 0, and the others are
/// scored as if it were not there.
///
/// ```
/// use ethogram::objective::{Diversity, Euclidean, Individual};
/// use ethogram::scores::{EpisodeResult, Measures};
/// use ethogram::{Objective, Seed};
///
/// let mut diversity = Diversity::new("height", Euclidean);
/// diversity.start(&Measures::default().with("height", 1), Seed(0))?;
/// let [low, high] = [1.0, 7.0].map(|height| [EpisodeResult::new(0, 0.0, 1, vec![height])]);
/// let population = [(0, &low), (1, &low), (2, &high)].map(|(id, episodes)| Individual { id, episodes });
/// assert_eq!(diversity.score(&population)?.to_vec(), [2.0, 2.0, 4.0]);
/// # Ok::<(), ethogram::Error>(())
/// ```
pub struct Diversity {
    descriptor: Descriptor,
    distance: Box<dyn Distance>,
    seed: Seed,
}

impl Diversity {
    /// Compares candidates by `distance`. `descriptor` may be just the name of a measure.
    pub fn new(descriptor: impl Into<Descriptor>, distance: impl Distance) -> Self {
        Self { descriptor: descriptor.into(), distance: Box::new(distance), seed: Seed(0) }
    }

    /// The paper's form: [`RelativeCounts`] of the entries into each state that a
    /// [`StateCounter`](crate::environment::StateCounter) reports, added up over the episodes.
    pub fn of_states() -> Self {
        Self::new(Descriptor::summed(ENTRIES), RelativeCounts)
    }
}

impl Objective for Diversity {
    fn start(&mut self, measures: &Measures, seed: Seed) -> Result<()> {
        self.seed = seed.stream("diversity");
        self.descriptor.start(measures)
    }

    fn score(&mut self, population: &[Individual<'_>]) -> Result<Array1<f64>> {
        let behaviors = self.descriptor.describe(population)?;
        let mut scores = Array1::zeros(population.len());
        compare(&*self.distance, &behaviors, self.seed, |behavior, distances| {
            let sum = distances.iter().fold(0.0, |sum, distance| sum + distance);
            scores[behavior.index] = sum / (distances.len() + 1) as f64;
        });
        Ok(scores)
    }

    fn settings(&self) -> Settings {
        Settings::new("diversity")
            .with("descriptor", &self.descriptor)
            .with("distance", self.distance.settings())
    }
}

impl fmt::Debug for Diversity {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.settings(), formatter)
    }
}
