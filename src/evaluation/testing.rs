//! Testing and filming a trained policy.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Compute, Evaluator, Job, Purpose, round_episodes, round_scores};
use crate::error::check_range;
use crate::scene::Replay;
use crate::scores::{EpisodeResult, mean};
use crate::{Episode, Error, Result, Seed, Spec, TrainedPolicy, Worlds};

/// How a policy did in episodes that played no part in training it or in choosing it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TestScores {
    /// The mean score of each behavior and objective, by name.
    pub scores: BTreeMap<String, f64>,
    /// The single scores behind each mean. Those that failed are left out.
    pub episode_scores: BTreeMap<String, Vec<f64>>,
    /// The mean of each measure, by behavior and then by the measure's name.
    pub measures: BTreeMap<String, BTreeMap<String, Vec<f64>>>,
    /// How many of the episodes failed.
    pub failed_test_episodes: usize,
}

impl TestScores {
    /// The most test episodes that a behavior may have, trials included.
    const MAX_EPISODES: usize = 1_000_000;

    pub(crate) fn check_rounds(name: &str, spec: &Spec, rounds: usize) -> Result<()> {
        check_range(name, rounds, 1..=(Self::MAX_EPISODES / spec.trials.count().max(1)).max(1))
    }

    fn new(spec: &Spec, results: &[EpisodeResult]) -> Result<Self> {
        let round_length = spec.behaviors.len() * spec.trials.count();
        let rounds: Vec<_> =
            results.chunks(round_length).map(|round| round_scores(spec, round)).collect();
        let mut failures = results.iter().filter_map(EpisodeResult::failure);
        let mut test = Self {
            scores: BTreeMap::new(),
            episode_scores: BTreeMap::new(),
            measures: BTreeMap::new(),
            failed_test_episodes: failures.clone().count(),
        };
        for (column, name) in spec.score_names().into_iter().enumerate() {
            let scores: Vec<_> = rounds
                .iter()
                .map(|round| round[column])
                .filter(|score| score.is_finite())
                .collect();
            if scores.is_empty() {
                let cause = failures.next().unwrap_or("the score is not finite");
                return Err(Error::Other(format!("every test of `{name}` failed: {cause}").into()));
            }
            test.scores.insert(name.clone(), mean(scores.iter().copied()));
            test.episode_scores.insert(name, scores);
        }
        for (behavior, name) in spec.behaviors.iter().enumerate() {
            let own = results
                .iter()
                .filter(|result| result.behavior == behavior && result.failure().is_none());
            let means = test.measures.entry(name.clone()).or_default();
            for measure in spec.measures.names() {
                let values = spec
                    .measures
                    .find(measure)?
                    .map(|at| mean(own.clone().map(|result| result.measures[at])));
                means.insert(measure.to_owned(), values.collect());
            }
        }
        Ok(test)
    }
}

impl TrainedPolicy {
    /// Scores the policy `episodes` times on each behavior, with its action noise, on all cores.
    ///
    /// These are the test episodes of a run with the same `seed`. If the task has several
    /// [trials](crate::Trials), each of the `episodes` is a full set of them.
    pub fn test(
        &self,
        worlds: impl Into<Worlds>,
        episodes: usize,
        seed: u64,
    ) -> Result<TestScores> {
        self.test_with(
            &mut self.evaluator(worlds.into(), Compute::default())?,
            episodes,
            Seed(seed),
        )
    }

    /// Runs one episode on the calling thread, with the same result as it would have in a run.
    pub fn play(&self, worlds: impl Into<Worlds>, episode: &Episode) -> Result<EpisodeResult> {
        let mut evaluator = self.evaluator(worlds.into(), Compute::MINIMAL)?;
        evaluator.spec().check_episode(episode)?;
        Ok(evaluator.evaluate(vec![self.job(*episode, Purpose::Test)])?.swap_remove(0).result)
    }

    /// Runs one episode and records what the environment [draws](crate::Environment::draw), in at
    /// most 1024 evenly spaced frames.
    pub fn replay(&self, worlds: impl Into<Worlds>, episode: &Episode) -> Result<Replay> {
        self.replay_with(&mut self.evaluator(worlds.into(), Compute::MINIMAL)?, *episode)
    }

    pub(crate) fn evaluator(&self, worlds: Worlds, compute: Compute) -> Result<Evaluator> {
        Evaluator::new(worlds, Arc::clone(&self.policy), compute)
    }

    /// An episode of this policy that leaves the normalizer alone.
    pub(crate) fn job(&self, episode: Episode, purpose: Purpose) -> Job {
        let (genome, normalizer) = (Arc::clone(&self.genome), Arc::clone(&self.normalizer));
        Job {
            episode,
            genome,
            normalizer,
            purpose,
            sums_observations: false,
            expected_steps: episode.max_steps,
        }
    }

    pub(crate) fn test_with(
        &self,
        evaluator: &mut Evaluator,
        rounds: usize,
        seed: Seed,
    ) -> Result<TestScores> {
        let spec = evaluator.spec();
        TestScores::check_rounds("episodes", spec, rounds)?;
        let episodes = (0..rounds).flat_map(|round| test_episodes(spec, seed, round));
        let jobs: Vec<_> = episodes.map(|episode| self.job(episode, Purpose::Test)).collect();
        let results: Vec<_> =
            evaluator.evaluate(jobs)?.into_iter().map(|finished| finished.result).collect();
        TestScores::new(evaluator.spec(), &results)
    }

    fn replay_with(&self, evaluator: &mut Evaluator, episode: Episode) -> Result<Replay> {
        evaluator.spec().check_episode(&episode)?;
        let (finished, film) = evaluator.film(self.job(episode, Purpose::Test))?;
        let frame_duration = evaluator.spec().step_duration * film.stride() as f64;
        let mut frames = film.into_items();
        if frames.iter().all(|frame| frame.shapes().is_empty()) {
            frames.clear();
        }
        let behavior = evaluator.spec().behaviors[episode.behavior].clone();
        Ok(Replay { behavior, reward: finished.result.reward, frame_duration, frames })
    }

    /// The first test episode of each behavior, for a report. A task with one behavior shows its
    /// first trials instead.
    #[cfg(feature = "report")]
    pub(crate) fn test_replays(
        &self,
        evaluator: &mut Evaluator,
        seed: Seed,
    ) -> Result<Vec<Replay>> {
        const MAX_REPLAYS: usize = 16;
        let spec = evaluator.spec();
        let trials = if spec.behaviors.len() == 1 { spec.trials.count().min(4) } else { 1 };
        let episodes = test_episodes(spec, seed, 0).filter(|episode| episode.trial < trials);
        let mut replays = Vec::new();
        for episode in episodes.take(MAX_REPLAYS) {
            let mut replay = self.replay_with(evaluator, episode)?;
            if trials > 1 {
                replay.behavior = format!("{}, trial {}", replay.behavior, episode.trial + 1);
            }
            replays.push(replay);
        }
        Ok(replays)
    }
}

fn test_episodes(spec: &Spec, seed: Seed, round: usize) -> impl Iterator<Item = Episode> + use<> {
    round_episodes(spec, seed.stream("test").at(round as u64), None, spec.max_steps)
}
