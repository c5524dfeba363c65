//! The best policy so far, judged in selection episodes that are the same for every challenger.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::evaluation::{Job, Purpose, round_episodes, round_scores};
use crate::policy::{AnyPolicy, Normalizer};
use crate::scores::{EpisodeResult, mean};
use crate::{Result, Seed, Spec, State, TrainedPolicy};

/// The champion, and the challenger that waits for its selection episodes.
///
/// Those run along with the next generation's episodes, where they fill lanes that would be idle.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Contest<P = TrainedPolicy> {
    champion: Option<P>,
    /// The champion's scores. It has none while the selection episodes of all challengers have failed.
    scores: Option<Vec<f64>>,
    challenger: Option<P>,
}

/// A [`TrainedPolicy`] as a checkpoint stores it.
#[derive(Serialize, Deserialize)]
pub(super) struct SavedPolicy {
    genome: State,
    normalizer: Arc<Normalizer>,
}

impl Contest {
    pub(super) fn new(challenger: Option<TrainedPolicy>) -> Self {
        Self { champion: None, scores: None, challenger }
    }

    pub(super) fn champion(&self) -> Option<&TrainedPolicy> {
        self.champion.as_ref()
    }

    pub(super) fn scores(&self) -> Option<Vec<f64>> {
        self.scores.clone()
    }

    pub(super) fn challenge(&mut self, challenger: TrainedPolicy) {
        self.challenger = Some(challenger);
    }

    /// The selection episodes of the challenger from `generation`, if one is waiting.
    pub(super) fn jobs(&self, spec: &Spec, seed: Seed, rounds: usize, generation: u64) -> Vec<Job> {
        let Some(challenger) = &self.challenger else { return Vec::new() };
        let seed = seed.stream("selection");
        (0..rounds as u64)
            .flat_map(|round| round_episodes(spec, seed.at(round), None, spec.max_steps))
            .map(|episode| challenger.job(episode, Purpose::Selection { generation }))
            .collect()
    }

    /// Takes the results of [`jobs`](Self::jobs), or none if they were not run.
    pub(super) fn absorb(&mut self, spec: &Spec, results: &[EpisodeResult]) {
        let Some(challenger) = self.challenger.take_if(|_| !results.is_empty()) else { return };
        let rounds = results.chunks(spec.behaviors.len() * spec.trials.count());
        let rounds: Vec<_> = rounds.map(|round| round_scores(spec, round)).collect();
        let scores = (0..spec.columns().rewards)
            .map(|column| mean(rounds.iter().map(|round| round[column])));
        self.judge(challenger, scores.collect());
    }

    /// Crowns `challenger` if the mean of its scores is the highest so far.
    pub(super) fn judge(&mut self, challenger: TrainedPolicy, scores: Vec<f64>) {
        let merit = |scores: &[f64]| mean(scores.iter().copied());
        let scores = merit(&scores).is_finite().then_some(scores);
        let wins = match (&scores, &self.scores) {
            (_, None) => true,
            (None, Some(_)) => false,
            (Some(new), Some(old)) => merit(new) > merit(old),
        };
        if wins {
            (self.champion, self.scores) = (Some(challenger), scores);
        }
    }

    pub(super) fn save(&self) -> Result<Contest<SavedPolicy>> {
        self.clone().map(|TrainedPolicy { policy, genome, normalizer }| {
            Ok(SavedPolicy { genome: policy.encode_genome(&*genome)?, normalizer })
        })
    }

    pub(super) fn restore(
        saved: Contest<SavedPolicy>,
        policy: &Arc<dyn AnyPolicy>,
    ) -> Result<Self> {
        saved.map(|SavedPolicy { genome, normalizer }| {
            Ok(TrainedPolicy {
                policy: Arc::clone(policy),
                genome: policy.decode_genome(&genome)?,
                normalizer,
            })
        })
    }
}

impl<P> Contest<P> {
    fn map<Q>(self, convert: impl Fn(P) -> Result<Q>) -> Result<Contest<Q>> {
        let (champion, challenger) = (self.champion.map(&convert), self.challenger.map(&convert));
        Ok(Contest {
            champion: champion.transpose()?,
            scores: self.scores,
            challenger: challenger.transpose()?,
        })
    }
}
