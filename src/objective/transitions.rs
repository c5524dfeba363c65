//! The state-transition objective of Doncieux and Mouret, "Single step evolution of robot
//! controllers for sequential tasks", GECCO 2009.

use ndarray::Array1;

use super::descriptor::Measure;
use super::{Individual, Objective};
use crate::error::{check_range, check_size};
use crate::scores::Measures;
use crate::{Result, Seed, Settings};

/// The measure that counts the entries into each state of a task: the paper's `n_t`.
pub const ENTRIES: &str = "state_entries";
/// The measure that counts the exits from each state into its desired successor: the paper's `n_g`.
pub const ADVANCES: &str = "state_advances";

/// Each state is a decimal digit, and an `f64` ends at 10³⁰⁸.
const MAX_STATES: usize = 256;

/// Rewards reaching more of a task's states, and leaving each for its desired successor.
///
/// The task counts its states with a [`StateCounter`](crate::environment::StateCounter). Each state
/// that an episode reached is one decimal digit of its score, `min(9, 1 + advances)`, and later
/// states are the higher digits. So one more state beats any number of advances. The scores of a
/// candidate's episodes are added.
///
/// A task may have 256 states. Once an episode reaches more than 14, the lowest digits round away.
///
/// ```
/// use ethogram::objective::{ADVANCES, ENTRIES, Individual, Transitions};
/// use ethogram::scores::{EpisodeResult, Measures};
/// use ethogram::{Objective, Seed};
///
/// let mut transitions = Transitions::new();
/// transitions.start(&Measures::default().with(ENTRIES, 3).with(ADVANCES, 3), Seed(0))?;
/// // The states were 0, 1, 0, 1.
/// let episodes = [EpisodeResult::new(0, 0.0, 4, vec![2.0, 2.0, 0.0, 2.0, 0.0, 0.0])];
/// assert_eq!(transitions.score(&[Individual { id: 0, episodes: &episodes }])?[0], 130.0);
/// # Ok::<(), ethogram::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Transitions {
    entries: Measure,
    advances: Measure,
}

impl Transitions {
    /// Works on the measures [`ENTRIES`] and [`ADVANCES`].
    pub fn new() -> Self {
        Self { entries: Measure::named(ENTRIES), advances: Measure::named(ADVANCES) }
    }
}

impl Default for Transitions {
    fn default() -> Self {
        Self::new()
    }
}

impl Objective for Transitions {
    fn start(&mut self, measures: &Measures, _: Seed) -> Result<()> {
        let states = self.entries.locate(measures)?;
        check_range("states", states, 1..=MAX_STATES)?;
        check_size("counts of advances, one per state", states, self.advances.locate(measures)?)
    }

    fn score(&mut self, population: &[Individual<'_>]) -> Result<Array1<f64>> {
        let score = |individual: &Individual<'_>| {
            individual.episodes.iter().try_fold(0.0, |sum, episode| {
                Ok(sum + digits(self.entries.of(episode)?, self.advances.of(episode)?))
            })
        };
        population.iter().map(score).collect()
    }

    fn settings(&self) -> Settings {
        Settings::new("transitions")
    }
}

/// The paper's `o_st` for one episode. A count that is NaN counts as none.
fn digits(entries: &[f64], advances: &[f64]) -> f64 {
    let (mut score, mut place) = (0.0, 1.0);
    for (_, &advances) in entries.iter().zip(advances).filter(|&(&entries, _)| entries > 0.0) {
        place *= 10.0;
        score += place * if advances > 0.0 { (1.0 + advances).min(9.0) } else { 1.0 };
    }
    score
}
