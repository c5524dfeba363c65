//! Switching among objectives, after Doncieux and Mouret, "Behavioral diversity with multiple
//! behavioral distances", CEC 2013.

use std::fmt;

use ndarray::Array1;
use rand::Rng;

use super::{Individual, Objective};
use crate::error::check_size;
use crate::scores::Measures;
use crate::{Result, Seed, Settings, State};

/// One column that is scored by another objective in each generation, drawn at random.
///
/// A candidate then lasts only if it stands out in several ways, so no single distance can lead the
/// search astray for long. Unlike a column for each, it keeps the Pareto front small.
///
/// ```
/// use ethogram::objective::{Diversity, Euclidean, Switching};
///
/// let by_position = Diversity::new("final_position", Euclidean);
/// let either = Switching::between(by_position, Diversity::of_states());
/// ```
pub struct Switching {
    choices: Vec<Box<dyn Objective>>,
    seed: Seed,
    generation: u64,
}

impl Switching {
    /// Each of the two is equally likely.
    pub fn between(first: impl Objective + 'static, second: impl Objective + 'static) -> Self {
        Self { choices: vec![Box::new(first), Box::new(second)], seed: Seed(0), generation: 0 }
    }

    /// Adds one more, as likely as each of the others.
    #[must_use]
    pub fn or(mut self, another: impl Objective + 'static) -> Self {
        self.choices.push(Box::new(another));
        self
    }
}

impl Objective for Switching {
    fn start(&mut self, measures: &Measures, seed: Seed) -> Result<()> {
        (self.seed, self.generation) = (seed.stream("switching"), 0);
        (self.choices.iter_mut().zip(0..))
            .try_for_each(|(choice, index)| choice.start(measures, seed.at(index)))
    }

    fn score(&mut self, population: &[Individual<'_>]) -> Result<Array1<f64>> {
        let choice = self.seed.at(self.generation).generator().random_range(0..self.choices.len());
        let scores = self.choices[choice].score(population)?;
        self.generation = self.generation.wrapping_add(1);
        Ok(scores)
    }

    fn settings(&self) -> Settings {
        let choices: Vec<_> = self.choices.iter().map(|choice| choice.settings()).collect();
        Settings::new("switching").with("choices", choices)
    }

    fn save(&self) -> Result<State> {
        let states: Result<Vec<_>> = self.choices.iter().map(|choice| choice.save()).collect();
        State::encode(&(self.generation, states?))
    }

    fn restore(&mut self, state: &State) -> Result<()> {
        let (generation, states): (u64, Vec<State>) = state.decode()?;
        check_size("saved objectives to switch among", self.choices.len(), states.len())?;
        self.generation = generation;
        self.choices.iter_mut().zip(&states).try_for_each(|(choice, state)| choice.restore(state))
    }
}

impl fmt::Debug for Switching {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.settings(), formatter)
    }
}
