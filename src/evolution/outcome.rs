//! The end of a run: the last selection, the test, and the results.

use std::sync::Arc;

use super::output::Folder;
use super::run::{Run, count};
use super::{Archive, ArchiveMember, Failures, Summary};
use crate::evaluation::Evaluator;
use crate::policy::AnyPolicy;
use crate::{Error, Result, Seed, Settings, Spec, TrainedPolicy};

/// What a run gives.
///
/// ```
/// # use ethogram::policy::Mlp;
/// # use ethogram::tasks::CartPole;
/// # use ethogram::{Algorithm, Budget, Environment};
/// # let policy = Mlp::builder().hidden([8]).build(&CartPole::default().spec())?;
/// # let evolution = Algorithm::Es.evolution(CartPole::default(), policy)?;
/// let outcome = evolution.run(Budget::Generations(2))?;
/// assert_eq!(outcome.summary.generations, 2);
/// let retest = outcome.champion.test(CartPole::default(), 10, 7)?;
/// assert!(retest.scores["balance"] > 0.0);
/// # Ok::<(), ethogram::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Outcome {
    /// The policy with the best mean score in the selection episodes.
    pub champion: TrainedPolicy,
    /// Its test scores, and how the run went.
    pub summary: Summary,
    /// The optimizer's Pareto front or archive, if it keeps one, with the run's last normalizer.
    /// [`Summary::archive`] has their scores.
    pub elites: Vec<TrainedPolicy>,
}

/// Judges the last challenger, tests the champion and writes the results.
///
/// The checkpoint comes before this, so a run that is extended is one that never stopped.
pub(super) fn conclude(
    mut run: Run,
    evaluator: &mut Evaluator,
    folder: Option<&Folder>,
    seconds: f64,
    complete: bool,
) -> Result<Outcome> {
    let results: Vec<_> = evaluator
        .evaluate(run.selection_jobs())?
        .into_iter()
        .map(|finished| finished.result)
        .collect();
    let (mut last, mut failures) = (run.tally.last.clone(), run.tally.failures.clone());
    results.iter().for_each(|result| count(result, evaluator.spec(), &mut last, &mut failures));
    run.contest.absorb(evaluator.spec(), &results);
    last.champion = run.contest.scores();
    let champion = run
        .contest
        .champion()
        .cloned()
        .ok_or_else(|| Error::usage("no generation has been run"))?;
    // Before the test, which may fail.
    folder.map(|folder| folder.write_policy(&champion)).transpose()?;

    let mut summary = test(&champion, evaluator, run.parts.test_episodes, run.parts.seed)?;
    let mut elites = Vec::new();
    if let Some(kept) = run.parts.search.elites() {
        let helpers = run.parts.helpers.iter().map(|helper| helper.settings().name().to_owned());
        let score_names: Vec<_> = summary.score_names.iter().cloned().chain(helpers).collect();
        let mut members = Vec::new();
        for mut elite in kept.members {
            elite.scores.resize(score_names.len(), f64::NAN);
            members.push(ArchiveMember { scores: elite.scores, cell: elite.cell });
            elites.push(run.trained(elite.genome));
        }
        summary.archive = Some(Archive { score_names, grid: kept.grid, members });
    }
    let settings = run.settings()?;
    let mut history = Arc::unwrap_or_clone(run.tally.history).into_items();
    history.pop_if(|generation| generation.number == last.number);
    let (steps, generations) = (last.steps, last.number);
    history.push(last);
    let summary =
        Summary { steps, generations, seconds, complete, failures, settings, history, ..summary };
    let outcome = Outcome { champion, summary, elites };
    folder.map(|folder| folder.write_results(&outcome, evaluator)).transpose()?;
    Ok(outcome)
}

/// Tests `champion` in place of running `evolution`, on its task and with its options.
#[cfg(feature = "cli")]
pub(crate) fn test_saved_policy(
    evolution: super::Evolution,
    champion: TrainedPolicy,
) -> Result<Outcome> {
    let mut evaluator = champion.evaluator(evolution.worlds, evolution.compute)?;
    let path = evolution.storage.folder.filter(|_| evolution.compute.cluster.is_leader());
    let folder = path.map(|path| Folder::claim_new(&path, &super::RUN_FILES)).transpose()?;
    let summary = test(&champion, &mut evaluator, evolution.test_episodes, evolution.seed)?;
    let outcome = Outcome { champion, summary, elites: Vec::new() };
    if let Some(folder) = folder {
        folder.write_policy(&outcome.champion)?;
        folder.write_results(&outcome, &mut evaluator)?;
    }
    Ok(outcome)
}

/// The summary of a policy that is tested without training.
fn test(
    policy: &TrainedPolicy,
    evaluator: &mut Evaluator,
    episodes: usize,
    seed: Seed,
) -> Result<Summary> {
    let test = policy.test_with(evaluator, episodes, seed)?;
    let spec = evaluator.spec();
    Ok(Summary {
        task: spec.name().to_owned(),
        task_version: spec.version,
        crate_version: env!("CARGO_PKG_VERSION").to_owned(),
        seed: seed.0,
        steps: 0,
        generations: 0,
        seconds: 0.0,
        complete: true,
        score_names: spec.score_names(),
        behaviors: spec.behaviors.len(),
        success_threshold: spec.success_threshold,
        test,
        failures: Failures::default(),
        settings: settings_of(spec, &*policy.policy),
        archive: None,
        history: Vec::new(),
    })
}

/// The settings of a policy on a task.
pub(super) fn settings_of(spec: &Spec, policy: &dyn AnyPolicy) -> Settings {
    let wiring = policy.wiring();
    let policy = policy
        .settings()
        .with("normalize", wiring.normalize)
        .with("action_noise", wiring.action_noise);
    Settings::new("run").with("task", spec.settings()).with("policy", policy)
}
