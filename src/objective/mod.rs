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
///
/// ```
/// # use ethogram::policy::Mlp;
/// # use ethogram::tasks::CartPole;
/// use ethogram::ndarray::Array1;
/// use ethogram::objective::Individual;
/// use ethogram::{Algorithm, Budget, Environment, Objective, Result};
///
/// /// Favors the candidates whose shortest episode is long.
/// struct Steadiness;
///
/// impl Objective for Steadiness {
///     fn score(&mut self, population: &[Individual<'_>]) -> Result<Array1<f64>> {
///         let shortest = |one: &Individual<'_>| one.episodes.iter().map(|it| it.steps).min();
///         Ok(population.iter().map(|one| f64::from(shortest(one).unwrap_or(0))).collect())
///     }
/// }
///
/// let policy = Mlp::builder().hidden([8]).build(&CartPole::default().spec())?;
/// let evolution = Algorithm::MoEs.evolution(CartPole::default(), policy)?.helper(Steadiness);
/// assert_eq!(evolution.run(Budget::Generations(2))?.summary.score_names, ["balance"]);
/// # Ok::<(), ethogram::Error>(())
/// ```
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
