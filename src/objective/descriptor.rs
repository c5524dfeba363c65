//! From a candidate's episodes to the numbers that describe its behavior.

use std::ops::Range;

use serde::Serialize;

use super::Individual;
use crate::scores::{EpisodeResult, Measures};
use crate::{Error, Result};

/// One of the task's measures, and where its values lie once a run has started.
#[derive(Clone, Debug, Serialize)]
#[serde(transparent)]
pub(super) struct Measure {
    name: String,
    #[serde(skip)]
    place: Option<Range<usize>>,
}

impl Measure {
    pub(super) fn named(name: impl Into<String>) -> Self {
        Self { name: name.into(), place: None }
    }

    /// Finds it among the task's measures, and gives the number of its values.
    pub(super) fn locate(&mut self, measures: &Measures) -> Result<usize> {
        Ok(self.place.insert(measures.find(&self.name)?).len())
    }

    pub(super) fn of<'a>(&self, episode: &'a EpisodeResult) -> Result<&'a [f64]> {
        let place =
            self.place.clone().ok_or_else(|| Error::usage("call `start` before `score`"))?;
        episode.measures.get(place.clone()).ok_or_else(|| Error::Size {
            what: format!("values of measures, up to the end of `{}`", self.name),
            expected: place.end,
            got: episode.measures.len(),
        })
    }
}

/// What describes a candidate's behavior: a measure of the task, and how its episodes combine.
///
/// A measure's name converts to [`Descriptor::per_episode`].
#[derive(Clone, Debug, Serialize)]
pub struct Descriptor {
    measure: Measure,
    summed: bool,
}

impl Descriptor {
    /// The measure's values in each episode, one episode after the other.
    pub fn per_episode(measure: impl Into<String>) -> Self {
        Self { measure: Measure::named(measure), summed: false }
    }

    /// The measure's values, each added up over the episodes.
    pub fn summed(measure: impl Into<String>) -> Self {
        Self { measure: Measure::named(measure), summed: true }
    }

    pub(super) fn start(&mut self, measures: &Measures) -> Result<()> {
        self.measure.locate(measures).map(drop)
    }

    /// The behaviors of those individuals whose values are all finite. They are equally long.
    pub(super) fn describe(&self, population: &[Individual<'_>]) -> Result<Vec<Behavior>> {
        let mut behaviors: Vec<Behavior> = Vec::with_capacity(population.len());
        for (index, individual) in population.iter().enumerate() {
            let values = self.values(individual)?;
            if let Some(first) = behaviors.first() {
                self.check_length(first.values.len(), values.len())?;
            }
            if values.iter().all(|value| value.is_finite()) {
                behaviors.push(Behavior { index, id: individual.id, values });
            }
        }
        Ok(behaviors)
    }

    pub(super) fn check_length(&self, expected: usize, got: usize) -> Result<()> {
        if expected == got {
            return Ok(());
        }
        let what = format!("values of `{}` in each candidate's episodes", self.measure.name);
        Err(Error::Size { what, expected, got })
    }

    fn values(&self, individual: &Individual<'_>) -> Result<Vec<f64>> {
        let mut values: Vec<f64> = Vec::new();
        for episode in individual.episodes {
            let measured = self.measure.of(episode)?;
            if self.summed && !values.is_empty() {
                values.iter_mut().zip(measured).for_each(|(sum, value)| *sum += value);
            } else {
                values.extend_from_slice(measured);
            }
        }
        Ok(values)
    }
}

impl From<&str> for Descriptor {
    fn from(measure: &str) -> Self {
        Self::per_episode(measure)
    }
}

/// What one individual did.
pub(super) struct Behavior {
    /// Its place in the population.
    pub(super) index: usize,
    pub(super) id: u64,
    pub(super) values: Vec<f64>,
}
