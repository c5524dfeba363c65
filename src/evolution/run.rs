//! A run as a value: it hands out a generation's episodes, and absorbs their results.
//!
//! It does not know where they run, so checkpoints, MPI and runs that share lanes need nothing of it.

use std::collections::BTreeMap;
use std::sync::Arc;

use ndarray::{Array1, Array2};
use serde::{Deserialize, Serialize};

use super::champion::{Contest, SavedPolicy};
use super::search::Start;
use super::{Evolution, Failures, Generation};
use crate::error::{check_range, check_size};
use crate::evaluation::{Finished, Job, Purpose, round_episodes, round_scores};
use crate::objective::Individual;
use crate::optimizer::Candidate;
use crate::policy::{AnyGenome, Moments, Normalizer};
use crate::scores::{EpisodeResult, mean};
use crate::thinned::Thinned;
use crate::{Error, Result, Scores, Settings, Spec, State, TestScores, TrainedPolicy};

/// The most episodes in one generation.
const MAX_EPISODES: usize = 10_000_000;

pub(super) struct Run {
    pub parts: Evolution,
    pub tally: Tally,
    pub contest: Contest,
    /// What the next generation's episodes use.
    pub normalizer: Arc<Normalizer>,
    /// Whether a genome's episodes always give the same, so that it need be scored only once.
    repeatable: bool,
    /// The candidates whose episodes are out.
    asked: Vec<Candidate<AnyGenome>>,
    /// The mean length of each behavior's last episodes. It orders the jobs, and decides no result.
    expected_steps: Vec<u32>,
}

/// What the run itself carries from one generation to the next.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Tally {
    pub last: Generation,
    /// Shared, so that a checkpoint need not copy it.
    pub history: Arc<Thinned<Generation>>,
    pub failures: Failures,
    /// `None` if the normalizer is fixed.
    moments: Option<Moments>,
    /// The episodes of the last generation's candidates by id, if they are repeatable.
    known: BTreeMap<u64, Vec<EpisodeResult>>,
}

/// A run between two generations.
#[derive(Serialize, Deserialize)]
pub(super) struct SavedRun {
    tally: Tally,
    contest: Contest<SavedPolicy>,
    normalizer: Arc<Normalizer>,
    optimizer: State,
    helpers: Vec<State>,
}

impl Run {
    pub(super) fn start(mut parts: Evolution) -> Result<Self> {
        let (spec, wiring) = (parts.worlds.spec(), parts.policy.wiring());
        TestScores::check_rounds("selection_episodes", spec, parts.selection_episodes)?;
        TestScores::check_rounds("episodes", spec, parts.test_episodes)?;
        check_range("selection_every", parts.selection_every, 1..=u64::MAX)?;
        if let Some(limit) = &parts.episode_limit {
            limit.check_range("episode_limit", 1.0..=u32::MAX.into())?;
        }
        let adopt = |saved: &TrainedPolicy| {
            let misfit =
                |error| Error::usage(format!("the policy to start from does not fit: {error}"));
            let genome = saved.genome_for(&*parts.policy).map_err(misfit)?;
            Ok::<_, Error>(TrainedPolicy {
                policy: Arc::clone(&parts.policy),
                genome,
                ..saved.clone()
            })
        };
        parts.start_from = parts.start_from.as_ref().map(adopt).transpose()?;
        let normalizer = match &parts.start_from {
            Some(start) => Arc::clone(&start.normalizer),
            None if wiring.normalize => Arc::new(Normalizer::prior(wiring.inputs)),
            None => Arc::new(Normalizer::identity(wiring.inputs)),
        };
        // Beginning to normalize would undo a policy that was trained on raw observations.
        let moments =
            (wiring.normalize && !normalizer.is_identity()).then(|| Moments::new(&normalizer));
        let repeatable = spec.deterministic
            && wiring.action_noise == 0.0
            && moments.is_none()
            && parts.episode_limit.is_none();

        parts.search.start(Start {
            noisy: !repeatable,
            seed: parts.seed.stream("optimizer"),
            columns: spec.columns().with_helpers(parts.helpers.len()),
            measures: spec.measures.clone(),
            genome: parts.start_from.as_ref().map(|start| Arc::clone(&start.genome)),
        })?;
        for (index, helper) in parts.helpers.iter_mut().enumerate() {
            helper.start(&spec.measures, parts.seed.stream("helper").at(index as u64))?;
        }
        Ok(Self {
            repeatable,
            expected_steps: vec![0; spec.behaviors.len()],
            contest: Contest::new(parts.start_from.clone()),
            tally: Tally { moments, ..Tally::default() },
            asked: Vec::new(),
            normalizer,
            parts,
        })
    }

    pub(super) fn spec(&self) -> &Spec {
        self.parts.worlds.spec()
    }

    /// Everything besides the seed that decides how the run goes.
    pub(super) fn settings(&self) -> Result<Settings> {
        let parts = &self.parts;
        let helpers: Vec<_> = parts.helpers.iter().map(|helper| helper.settings()).collect();
        let mut settings = super::outcome::settings_of(self.spec(), &*parts.policy)
            .with("optimizer", parts.search.settings())
            .with("helpers", helpers)
            .with("selection_episodes", parts.selection_episodes)
            .with("selection_every", parts.selection_every);
        if let Some(limit) = &parts.episode_limit {
            settings = settings.with("episode_limit", limit);
        }
        if let Some(start) = &parts.start_from {
            let state = State::encode(&Contest::new(Some(start.clone())).save()?)?;
            settings = settings.with(
                "start_from",
                format!("the policy with checksum {:08x}", crc32fast::hash(&state.0)),
            );
        }
        Ok(settings)
    }

    /// The settings and the seed: what two parts of one run must agree on.
    pub(super) fn identity(&self) -> Result<Settings> {
        Ok(self.settings()?.with("seed", self.parts.seed))
    }

    /// The selection episodes of the challenger, if one is waiting.
    pub(super) fn selection_jobs(&self) -> Vec<Job> {
        let rounds = if self.repeatable { 1 } else { self.parts.selection_episodes };
        self.contest.jobs(self.spec(), self.parts.seed, rounds, self.tally.last.number)
    }

    /// The next generation's episodes: the candidates', then the challenger's.
    pub(super) fn hand_out(&mut self) -> Result<Vec<Job>> {
        self.asked = self.parts.search.ask()?;
        let (spec, generation) = (self.spec(), self.tally.last.number + 1);
        let episodes = self.asked.len().saturating_mul(spec.behaviors.len() * spec.trials.count());
        check_range("episodes in a generation", episodes, 1..=MAX_EPISODES)?;
        let mut jobs = Vec::new();
        let limit = self
            .parts
            .episode_limit
            .as_ref()
            .map(|limit| limit.value(self.tally.last.steps).round() as u32);
        let max_steps = limit.map_or(spec.max_steps, |limit| limit.clamp(1, spec.max_steps));
        let seed = self.parts.seed.stream("training").at(generation);
        for (index, candidate) in self.asked.iter().enumerate() {
            if candidate
                .only
                .is_some_and(|only| only >= spec.behaviors.len() || !spec.columns().separable)
            {
                return Err(Error::usage(format!(
                    "candidate {index} asks for one score that cannot be had alone"
                )));
            }
            if self.is_known(candidate) {
                continue;
            }
            self.parts.policy.check_genome(&*candidate.genome)?;
            jobs.extend(
                round_episodes(spec, seed.at(candidate.seed_group), candidate.only, max_steps).map(
                    |episode| Job {
                        episode,
                        genome: Arc::clone(&candidate.genome),
                        normalizer: Arc::clone(&self.normalizer),
                        purpose: Purpose::Training { generation, candidate: index },
                        sums_observations: self.tally.moments.is_some(),
                        expected_steps: self.expected_steps[episode.behavior],
                    },
                ),
            );
        }
        if self.tally.last.number.is_multiple_of(self.parts.selection_every) {
            jobs.extend(self.selection_jobs());
        }
        Ok(jobs)
    }

    fn is_known(&self, candidate: &Candidate<AnyGenome>) -> bool {
        candidate.only.is_none() && self.tally.known.contains_key(&candidate.id)
    }

    /// Ends the generation with the results of the jobs that were handed out, in their order.
    pub(super) fn absorb(&mut self, results: impl Iterator<Item = Finished>) -> Result<()> {
        let (worlds, candidates) = (self.parts.worlds.clone(), std::mem::take(&mut self.asked));
        let spec = worlds.spec();
        let mut generation = Generation {
            number: self.tally.last.number + 1,
            steps: self.tally.last.steps,
            ..Generation::default()
        };
        let Tally { moments, failures, known, .. } = &mut self.tally;
        let mut results = results.map(|Finished { result, sums }| {
            if let Some(moments) = moments.as_mut().filter(|_| !sums.is_empty()) {
                moments.add(result.steps, &sums);
            }
            count(&result, spec, &mut generation, failures);
            result
        });
        let mut episodes: Vec<Vec<EpisodeResult>> = Vec::with_capacity(candidates.len());
        for candidate in &candidates {
            let wanted = spec.trials.count() * candidate.only.map_or(spec.behaviors.len(), |_| 1);
            let known = known.get(&candidate.id).filter(|_| candidate.only.is_none());
            episodes
                .push(known.cloned().unwrap_or_else(|| results.by_ref().take(wanted).collect()));
        }
        self.contest.absorb(spec, &results.collect::<Vec<_>>());

        let scores = self.score(&candidates, &episodes)?.with_steps(generation.steps);
        let best = (0..candidates.len())
            .filter_map(|index| Some((index, scores.mean_reward(index)?)))
            .reduce(|best, next| if next.1 > best.1 { next } else { best });
        let Some((best, _)) = best else {
            let cause = episodes
                .iter()
                .flatten()
                .find_map(EpisodeResult::failure)
                .unwrap_or("no score is finite");
            let cause = format!("in generation {}, {cause}", generation.number);
            return Err(Error::AllFailed { candidates: candidates.len(), cause });
        };
        self.parts.search.tell(&scores)?;
        self.nominate(&candidates[best], &episodes[best])?;

        if let Some(moments) = &self.tally.moments {
            self.normalizer = Arc::new(moments.normalizer());
        }
        for (behavior, expected) in
            self.expected_steps.iter_mut().enumerate().filter(|_| spec.behaviors.len() > 1)
        {
            let own = episodes.iter().flatten().filter(|episode| episode.behavior == behavior);
            *expected = mean(own.map(|episode| episode.steps.into())) as u32;
        }
        if self.repeatable {
            let sound =
                |index: usize| candidates[index].only.is_none() && !scores.has_failed(index);
            let episodes = episodes.into_iter().enumerate().filter(|&(index, _)| sound(index));
            self.tally.known =
                episodes.map(|(index, episodes)| (candidates[index].id, episodes)).collect();
        }
        self.record(generation, &scores);
        Ok(())
    }

    /// The table for the optimizer: the rewards, the helper objectives and the mean measures.
    fn score(
        &mut self,
        candidates: &[Candidate<AnyGenome>],
        episodes: &[Vec<EpisodeResult>],
    ) -> Result<Scores> {
        let spec = self.parts.worlds.spec();
        let rewards = episodes.iter().flat_map(|episodes| round_scores(spec, episodes)).collect();
        let rewards = Array2::from_shape_vec((candidates.len(), spec.columns().rewards), rewards)
            .map_err(Error::usage)?;
        let measures = Array2::from_shape_fn(
            (candidates.len(), spec.measures.value_count()),
            |(row, value)| mean(episodes[row].iter().map(|episode| episode.measures[value])),
        );
        let only = candidates.iter().map(|candidate| candidate.only).collect();
        let mut scores = Scores::new(rewards).with_only(only)?.with_measures(measures)?;

        let sound: Vec<_> = (0..candidates.len()).filter(|&row| !scores.has_failed(row)).collect();
        let population: Vec<_> = sound
            .iter()
            .map(|&row| Individual { id: candidates[row].id, episodes: &episodes[row] })
            .collect();
        for helper in self.parts.helpers.iter_mut().filter(|_| !sound.is_empty()) {
            let values = helper.score(&population)?;
            check_size(
                "scores from a helper objective, one per individual",
                sound.len(),
                values.len(),
            )?;
            if let Some(value) = values.iter().find(|value| !value.is_finite()) {
                return Err(Error::usage(format!(
                    "the helper objective `{}` gave {value}",
                    helper.settings().name()
                )));
            }
            let mut column = Array1::from_elem(candidates.len(), f64::NAN);
            sound.iter().zip(values).for_each(|(&row, value)| column[row] = value);
            scores = scores.with_helper(column.view())?;
        }
        Ok(scores)
    }

    /// Sends the optimizer's choice, or else the best candidate, against the champion. It keeps the
    /// normalizer that this generation was scored with.
    fn nominate(&mut self, best: &Candidate<AnyGenome>, episodes: &[EpisodeResult]) -> Result<()> {
        match self.parts.search.recommend() {
            Some(genome) => {
                self.parts.policy.check_genome(&*genome)?;
                self.contest.challenge(self.trained(genome));
            }
            None if self.repeatable && best.only.is_none() => {
                self.contest.judge(
                    self.trained(Arc::clone(&best.genome)),
                    round_scores(self.parts.worlds.spec(), episodes),
                );
            }
            None => self.contest.challenge(self.trained(Arc::clone(&best.genome))),
        }
        Ok(())
    }

    pub(super) fn trained(&self, genome: Arc<AnyGenome>) -> TrainedPolicy {
        TrainedPolicy {
            policy: Arc::clone(&self.parts.policy),
            genome,
            normalizer: Arc::clone(&self.normalizer),
        }
    }

    fn record(&mut self, mut generation: Generation, scores: &Scores) {
        let (values, sound): (_, Vec<_>) = (
            scores.values(),
            (0..scores.candidates()).filter(|&row| !scores.has_failed(row)).collect(),
        );
        for column in 0..scores.rewards() {
            let cells = sound
                .iter()
                .filter(|&&row| scores.is_evaluated(row, column))
                .map(|&row| values[[row, column]]);
            generation.mean.push(mean(cells.clone()));
            generation.best.push(cells.fold(f64::NAN, f64::max));
        }
        generation.champion = self.contest.scores();
        Arc::make_mut(&mut self.tally.history).offer(|| generation.clone());
        self.tally.last = generation;
    }

    pub(super) fn save(&self) -> Result<SavedRun> {
        Ok(SavedRun {
            tally: self.tally.clone(),
            contest: self.contest.save()?,
            normalizer: Arc::clone(&self.normalizer),
            optimizer: self.parts.search.save()?,
            helpers: self
                .parts
                .helpers
                .iter()
                .map(|helper| helper.save())
                .collect::<Result<_>>()?,
        })
    }

    /// Goes on from `saved`, which is of a run with the same settings.
    pub(super) fn restore(&mut self, saved: SavedRun) -> Result<()> {
        self.parts.search.restore(&saved.optimizer)?;
        self.parts
            .helpers
            .iter_mut()
            .zip(&saved.helpers)
            .try_for_each(|(helper, state)| helper.restore(state))?;
        self.contest = Contest::restore(saved.contest, &self.parts.policy)?;
        (self.tally, self.normalizer) = (saved.tally, saved.normalizer);
        Ok(())
    }
}

/// Adds an episode's steps, and its failure if it had one, to the counts.
pub(super) fn count(
    result: &EpisodeResult,
    spec: &Spec,
    generation: &mut Generation,
    failures: &mut Failures,
) {
    generation.steps += u64::from(result.steps);
    if let Some(cause) = result.failure() {
        generation.failures += 1;
        failures.count += 1;
        let behavior = &spec.behaviors[result.behavior];
        failures.first.get_or_insert_with(|| {
            format!("generation {}, behavior `{behavior}`: {cause}", generation.number)
        });
    }
}
