//! Novelty, after Lehman and Stanley, "Abandoning objectives: evolution through the search for
//! novelty alone", Evolutionary Computation 19(2), 2011.

use std::fmt;

use ndarray::Array1;
use rand::Rng;
use serde::{Deserialize, Serialize};

use super::descriptor::Behavior;
use super::distance::{MAX_COMPARED, compare, measured};
use super::{Descriptor, Distance, Individual, Objective};
use crate::error::check_range;
use crate::scores::Measures;
use crate::{Error, Result, Seed, Settings, State};

const MAX_ARCHIVE_SIZE: usize = 1 << 20;

/// Rewards doing what has not been done: the score is the mean distance to the nearest behaviors
/// among the rest of the population and an archive of earlier ones.
///
/// The archive is a uniform random sample of all candidates so far (Vitter's reservoir), so its size
/// is bounded and it needs no threshold. A candidate's own entry is not its neighbor. Large
/// populations, and descriptors that are not finite, are treated as by [`Diversity`](super::Diversity).
///
/// ```
/// use ethogram::objective::{Euclidean, Individual, Novelty};
/// use ethogram::scores::{EpisodeResult, Measures};
/// use ethogram::{Objective, Seed};
///
/// let mut novelty = Novelty::builder("height", Euclidean).neighbors(1).build()?;
/// novelty.start(&Measures::default().with("height", 1), Seed(0))?;
/// let [low, high] = [1.0, 7.0].map(|height| [EpisodeResult::new(0, 0.0, 1, vec![height])]);
/// novelty.score(&[Individual { id: 0, episodes: &low }])?;
/// assert_eq!(novelty.score(&[Individual { id: 1, episodes: &high }])?[0], 6.0);
/// # Ok::<(), ethogram::Error>(())
/// ```
pub struct Novelty {
    descriptor: Descriptor,
    distance: Box<dyn Distance>,
    neighbors: usize,
    archive_size: usize,
    seed: Seed,
    archive: Archive,
}

#[derive(Default, Serialize, Deserialize)]
struct Archive {
    /// Each member's id and descriptor.
    members: Vec<(u64, Vec<f64>)>,
    /// How many candidates have been offered a place.
    offered: u64,
    /// The ids of the last generation, sorted. Those that come again are survivors.
    last_ids: Vec<u64>,
}

/// The settings of a [`Novelty`].
#[derive(Debug)]
#[must_use]
pub struct NoveltyBuilder(Novelty);

impl NoveltyBuilder {
    /// How many of the nearest behaviors the mean is taken over, up to 511. More make the score
    /// smoother and less local. Default: 15.
    pub fn neighbors(self, neighbors: usize) -> Self {
        Self(Novelty { neighbors, ..self.0 })
    }

    /// The most behaviors that the archive holds, up to 2²⁰. Each costs one distance per candidate
    /// and generation. With 0, only the population counts. Default: 500.
    pub fn archive_size(self, archive_size: usize) -> Self {
        Self(Novelty { archive_size, ..self.0 })
    }

    /// Checks the settings.
    pub fn build(self) -> Result<Novelty> {
        check_range("neighbors", self.0.neighbors, 1..=MAX_COMPARED - 1)?;
        check_range("archive_size", self.0.archive_size, 0..=MAX_ARCHIVE_SIZE)?;
        Ok(self.0)
    }
}

impl Novelty {
    /// Compares candidates by `distance`. `descriptor` may be just the name of a measure.
    pub fn builder(descriptor: impl Into<Descriptor>, distance: impl Distance) -> NoveltyBuilder {
        NoveltyBuilder(Self {
            descriptor: descriptor.into(),
            distance: Box::new(distance),
            neighbors: 15,
            archive_size: 500,
            seed: Seed(0),
            archive: Archive::default(),
        })
    }

    /// Gives each new candidate the same chance to be in the archive as every earlier one.
    fn remember(&mut self, behaviors: Vec<Behavior>) {
        let Archive { members, offered, last_ids } = &mut self.archive;
        let mut ids: Vec<_> = behaviors.iter().map(|behavior| behavior.id).collect();
        let mut generator = self.seed.stream("archive").at(*offered).generator();
        for Behavior { id, values, .. } in behaviors {
            if last_ids.binary_search(&id).is_ok() {
                continue;
            }
            let place = generator.random_range(0..=*offered);
            *offered = offered.saturating_add(1);
            if members.len() < self.archive_size {
                members.push((id, values));
            } else if place < members.len() as u64 {
                members[place as usize] = (id, values);
            }
        }
        ids.sort_unstable();
        *last_ids = ids;
    }
}

impl Objective for Novelty {
    fn start(&mut self, measures: &Measures, seed: Seed) -> Result<()> {
        self.seed = seed.stream("novelty");
        self.archive = Archive::default();
        self.descriptor.start(measures)
    }

    fn score(&mut self, population: &[Individual<'_>]) -> Result<Array1<f64>> {
        let behaviors = self.descriptor.describe(population)?;
        let members = &self.archive.members;
        if let Some(behavior) = behaviors.first() {
            for (_, values) in members {
                self.descriptor.check_length(values.len(), behavior.values.len())?;
            }
        }
        // A member that is still in the population would otherwise count twice.
        let mut ids: Vec<_> = behaviors.iter().map(|behavior| behavior.id).collect();
        ids.sort_unstable();
        let past: Vec<_> =
            members.iter().filter(|(id, _)| ids.binary_search(id).is_err()).collect();

        let mut scores = Array1::zeros(population.len());
        let distance = &*self.distance;
        compare(distance, &behaviors, self.seed, |behavior, distances| {
            distances
                .extend(past.iter().map(|(_, past)| measured(distance, &behavior.values, past)));
            scores[behavior.index] = mean_of_smallest(distances, self.neighbors);
        });
        self.remember(behaviors);
        Ok(scores)
    }

    fn settings(&self) -> Settings {
        Settings::new("novelty")
            .with("descriptor", &self.descriptor)
            .with("distance", self.distance.settings())
            .with("neighbors", self.neighbors)
            .with("archive_size", self.archive_size)
    }

    fn save(&self) -> Result<State> {
        State::encode(&self.archive)
    }

    fn restore(&mut self, state: &State) -> Result<()> {
        let archive: Archive = state.decode()?;
        let (held, limit) = (archive.members.len(), self.archive_size);
        if held > limit {
            let problem = format!("it has {held} members, but `archive_size` is {limit}");
            return Err(Error::format("saved novelty archive", problem));
        }
        self.archive = archive;
        Ok(())
    }
}

impl fmt::Debug for Novelty {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.settings(), formatter)
    }
}

/// The mean of the `count` smallest distances, or 0 if there are none.
fn mean_of_smallest(distances: &mut Vec<f64>, count: usize) -> f64 {
    // Numbers that are not negative sort as their bits do.
    if distances.len() > count {
        distances.select_nth_unstable_by_key(count, |distance| distance.to_bits());
        distances.truncate(count);
    }
    // The order that a selection leaves them in may change with the compiler.
    distances.sort_unstable_by_key(|distance| distance.to_bits());
    distances.iter().fold(0.0, |sum, distance| sum + distance) / distances.len().max(1) as f64
}
