//! A *round* is every trial of every behavior once. It gives one score per behavior and objective.

use crate::scores::{EpisodeResult, mean};
use crate::{Episode, Seed, Spec, Trials};

/// The episodes of a round, by behavior and then by trial. With `only`, those of that behavior.
pub(crate) fn round_episodes(
    spec: &Spec,
    seed: Seed,
    only: Option<usize>,
    max_steps: u32,
) -> impl Iterator<Item = Episode> + use<> {
    let trials = spec.trials.count();
    only.map_or(0..spec.behaviors.len(), |only| only..only + 1).flat_map(move |behavior| {
        let seed = seed.at(behavior as u64);
        (0..trials).map(move |trial| Episode {
            behavior,
            trial,
            seed: seed.at(trial as u64),
            max_steps,
        })
    })
}

/// The scores of a round, in the order of [`Spec::score_names`].
///
/// A score is NaN if one of its episodes failed, or if the round left its behavior out. An
/// objective's trials combine as a behavior's do, and it is then averaged over the behaviors.
pub(crate) fn round_scores(spec: &Spec, episodes: &[EpisodeResult]) -> Vec<f64> {
    let combined =
        |trials: &[EpisodeResult], value: &dyn Fn(&EpisodeResult) -> f64| match spec.trials {
            Trials::Mean(_) => mean(trials.iter().map(value)),
            Trials::Sum(_) => trials.iter().map(value).sum(),
        };
    let by_behavior = episodes.chunks(spec.trials.count());
    let mut scores = vec![f64::NAN; spec.behaviors.len()];
    for trials in by_behavior.clone() {
        scores[trials[0].behavior] = combined(trials, &|episode| episode.reward);
    }
    for place in spec.objectives.iter().flat_map(|name| spec.measures.find(name)) {
        scores.push(mean(
            by_behavior
                .clone()
                .map(|trials| combined(trials, &|episode| episode.measures[place.start])),
        ));
    }
    scores
}
