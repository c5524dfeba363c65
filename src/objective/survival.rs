//! Episode length as a helper objective.

use ndarray::Array1;

use super::{Individual, Objective};
use crate::{Error, Result, Settings};

/// Rewards long episodes: the score is the number of steps in all of a candidate's episodes.
///
/// It suits tasks in which an early end is a failure, such as a fall. Once every episode reaches its
/// step limit, all candidates tie and it steers no more.
///
/// ```
/// use ethogram::Objective;
/// use ethogram::objective::{Individual, Survival};
/// use ethogram::scores::EpisodeResult;
///
/// let episodes = [EpisodeResult::new(0, 1.5, 40, vec![]), EpisodeResult::new(1, 0.5, 2, vec![])];
/// let population = [Individual { id: 0, episodes: &episodes }];
/// assert_eq!(Survival::new().score(&population)?[0], 42.0);
/// assert_eq!(Survival::of_behavior(1).score(&population)?[0], 2.0);
/// # Ok::<(), ethogram::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Survival {
    behavior: Option<usize>,
}

impl Survival {
    /// Counts the steps of every episode.
    pub const fn new() -> Self {
        Self { behavior: None }
    }

    /// Counts only the episodes of the behavior with this index.
    pub const fn of_behavior(behavior: usize) -> Self {
        Self { behavior: Some(behavior) }
    }
}

impl Objective for Survival {
    fn score(&mut self, population: &[Individual<'_>]) -> Result<Array1<f64>> {
        let mut found = population.is_empty();
        let steps = population.iter().map(|individual| {
            (individual.episodes.iter())
                .filter(|episode| self.behavior.is_none_or(|only| only == episode.behavior))
                .inspect(|_| found = true)
                .fold(0.0, |steps, episode| steps + f64::from(episode.steps))
        });
        let steps = steps.collect();
        match self.behavior {
            Some(behavior) if !found => Err(Error::setting(
                "behavior",
                "the index of one of the task's behaviors",
                behavior,
            )),
            _ => Ok(steps),
        }
    }

    fn settings(&self) -> Settings {
        let settings = Settings::new("survival");
        match self.behavior {
            Some(behavior) => settings.with("behavior", behavior),
            None => settings,
        }
    }
}
