//! Helper objectives: further columns of scores that steer the search and are never reported.

mod descriptor;
mod distance;
mod diversity;
mod novelty;
mod random;
mod survival;
mod switching;
mod transitions;

pub use descriptor::Descriptor;
pub use distance::{Distance, Euclidean, Hamming, RelativeCounts};
pub use diversity::Diversity;
use ndarray::Array1;
pub use novelty::{Novelty, NoveltyBuilder};
pub use random::Random;
pub use survival::Survival;
pub use switching::Switching;
pub use transitions::{ADVANCES, ENTRIES, Transitions};

use crate::scores::{EpisodeResult, Measures};
use crate::{Result, Seed, Settings, State};

/// One candidate's episodes, as a helper objective sees them.
#[derive(Clone, Copy, Debug)]
pub struct Individual<'a> {
    /// The candidate's id, which it keeps for as long as it survives.
    pub id: u64,
    /// Its episodes, by behavior and then by trial. None of them has failed.
    pub episodes: &'a [EpisodeResult],
}

/// Turns a population's episodes into one more column of scores. It works with every optimizer.
pub trait Objective: Send {
    /// Called once before a run or a resume. Look up the measures that you need here.
    fn start(&mut self, measures: &Measures, seed: Seed) -> Result<()> {
        let _ = (measures, seed);
        Ok(())
    }

    /// One finite score per individual; higher is better.
    ///
    /// Called once a generation with every candidate that has not failed, survivors included.
    fn score(&mut self, population: &[Individual<'_>]) -> Result<Array1<f64>>;

    /// Its name and settings. By default, the name of its type.
    fn settings(&self) -> Settings {
        Settings::named_after::<Self>()
    }

    /// What it remembers from one generation to the next, for a checkpoint. By default, nothing.
    fn save(&self) -> Result<State> {
        Ok(State::default())
    }

    /// Takes back what [`save`](Self::save) gave. Called after [`start`](Self::start).
    fn restore(&mut self, state: &State) -> Result<()> {
        let _ = state;
        Ok(())
    }
}
