//! An episode that is to be run, and what it gives.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::Episode;
use crate::policy::{AnyGenome, Normalizer, ObservationSums};
use crate::scores::EpisodeResult;

/// An episode with all that decides its result, so that it can run in any lane, thread or rank.
#[derive(Clone)]
pub(crate) struct Job {
    pub episode: Episode,
    pub genome: Arc<AnyGenome>,
    pub normalizer: Arc<Normalizer>,
    pub purpose: Purpose,
    /// Whether its observations are summed for the normalizer.
    pub sums_observations: bool,
    /// A guess at its length. Long episodes start first, so that few lanes idle at the end.
    pub expected_steps: u32,
}

/// What an episode is for. Errors name it.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Purpose {
    Training { generation: u64, candidate: usize },
    Selection { generation: u64 },
    Test,
}

impl fmt::Display for Purpose {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Training { generation, candidate } => {
                write!(formatter, "generation {generation}, candidate {candidate}")
            }
            Self::Selection { generation } => {
                write!(formatter, "a selection episode of generation {generation}")
            }
            Self::Test => write!(formatter, "a test episode"),
        }
    }
}

/// What a [`Job`] gives, and all that travels between ranks.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Finished {
    pub result: EpisodeResult,
    /// One entry per input, if the job asked for them and did not fail.
    #[serde(with = "packed")]
    pub sums: Vec<ObservationSums>,
}

/// The sums are most of a message, and every rank reads all of them. As plain bytes that is quick.
mod packed {
    use serde::{Deserializer, Serializer};

    use super::ObservationSums;

    pub(super) fn serialize<S: Serializer>(
        sums: &[ObservationSums],
        to: S,
    ) -> Result<S::Ok, S::Error> {
        let pack = |sums: &ObservationSums| [sums.0, sums.1, sums.2].map(f32::to_le_bytes);
        to.serialize_bytes(sums.iter().map(pack).collect::<Vec<_>>().as_flattened().as_flattened())
    }

    pub(super) fn deserialize<'de, D: Deserializer<'de>>(
        from: D,
    ) -> Result<Vec<ObservationSums>, D::Error> {
        let bytes: &[u8] = serde_bytes::deserialize(from)?;
        let unpack = |words: &[[u8; 4]; 3]| {
            let [first, sum, square_sum] = words.map(f32::from_le_bytes);
            ObservationSums(first, sum, square_sum)
        };
        Ok(bytes.as_chunks().0.as_chunks().0.iter().map(unpack).collect())
    }
}
