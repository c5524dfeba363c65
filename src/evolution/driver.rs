//! The loop over generations, for one run or for several that share their lanes.

use std::sync::Arc;
use std::time::Instant;

use super::checkpoint::Checkpoint;
use super::outcome::conclude;
use super::output::{self, Output};
use super::run::Run;
use super::{Budget, Control, Evolution, Observer, Outcome, Progress};
use crate::evaluation::{Evaluator, Ticket, catch_panic};
use crate::{Cluster, Error, Result, State};

/// Runs `evolutions` until each has spent `budget`, and hands over each one's outcome as it ends.
///
/// They differ in nothing but their seeds and folders. Their episodes go into one queue, so that no
/// lane idles while a generation's last episodes end. That changes no result.
pub(crate) fn drive(
    evolutions: Vec<Evolution>,
    budget: &Budget,
    observer: &mut dyn Observer,
    deliver: &mut dyn FnMut(Outcome),
) -> Result<()> {
    budget.check()?;
    let Some(first) = evolutions.first() else { return Ok(()) };
    let mut evaluator =
        Evaluator::new(first.worlds.clone(), Arc::clone(&first.policy), first.compute)?;
    let mut runs = evolutions
        .into_iter()
        .map(|evolution| Active::open(evolution, budget))
        .collect::<Result<Vec<_>>>()?;
    let outcome = take_turns(&mut runs, &mut evaluator, budget, observer, deliver);
    if let Err(Error::Panic(panic)) = &outcome
        && let Some(ticket) = evaluator.ticket_of(panic)
        && let Some(owner) = runs.iter().find(|active| active.ticket == Some(ticket))
        && let Some(output) = &owner.output
    {
        // The panic is the error to report, whether or not this works.
        output.keep_for_replay(&panic.policy).ok();
    }
    outcome
}

/// Each run in turn ends its generation and starts the next, while the others' episodes go on.
fn take_turns(
    runs: &mut Vec<Active>,
    evaluator: &mut Evaluator,
    budget: &Budget,
    observer: &mut dyn Observer,
    deliver: &mut dyn FnMut(Outcome),
) -> Result<()> {
    while !runs.is_empty() {
        for index in 0..runs.len() {
            runs[index].end_generation(evaluator, budget, observer)?;
            if runs.iter().all(|active| active.status == Status::Running) {
                let active = &mut runs[index];
                active.ticket = Some(evaluator.submit(active.guarded(Run::hand_out)?));
            }
        }
        // A test and a report take time and may fail, so the other runs first get to save.
        if runs.iter().all(|active| active.ticket.is_none()) {
            for ended in runs.extract_if(.., |active| active.status != Status::Running) {
                deliver(ended.close(evaluator)?);
            }
        }
    }
    Ok(())
}

#[derive(Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
enum Status {
    Running,
    Complete,
    Stopped,
}

/// A run in this process, from its start or resume to its end.
struct Active {
    run: Run,
    /// Only the leader of a cluster has one.
    output: Option<Output>,
    cluster: Cluster,
    started: Instant,
    earlier_seconds: f64,
    status: Status,
    /// Of the generation under way.
    ticket: Option<Ticket>,
}

impl Active {
    fn open(evolution: Evolution, budget: &Budget) -> Result<Self> {
        let (storage, cluster) = (evolution.storage.clone(), evolution.compute.cluster);
        if storage.checkpoint_every == Some(0) {
            return Err(Error::setting("checkpoint_every", "at least 1", 0));
        }
        if storage.resume && storage.folder.is_none() {
            return Err(Error::usage("resuming needs an output folder"));
        }
        let run = catch_panic(|| Run::start(evolution));
        let mut run = run.map_err(|message| {
            Error::Other(format!("panic while starting the run: {message}").into())
        })??;

        let identities = cluster.gather(vec![run.identity()?])?;
        for (rank, identity) in identities.iter().enumerate().skip(1) {
            if let Some([setting, first, other]) = identities[0].first_difference(identity) {
                return Err(Error::usage(format!(
                    "`{setting}` is {first} on rank 0 but {other} on rank {rank}"
                )));
            }
        }

        let mut folder = None;
        let checkpoint = cluster.leader_decides(|| {
            let Some(path) = &storage.folder else { return Ok(None) };
            let (claimed, checkpoint) = output::open(path, storage.resume)?;
            folder = Some(claimed);
            checkpoint.as_ref().map(State::encode).transpose()
        })?;
        let mut earlier_seconds = 0.0;
        if let Some(checkpoint) = checkpoint {
            let checkpoint: Checkpoint = checkpoint.decode()?;
            earlier_seconds = checkpoint.seconds;
            checkpoint.restore(&mut run, &storage.folder.unwrap_or_default())?;
        }
        let output =
            folder.map(|folder| Output::begin(folder, &run, earlier_seconds)).transpose()?;
        let mut active = Self {
            run,
            output,
            cluster,
            started: Instant::now(),
            earlier_seconds,
            status: Status::Running,
            ticket: None,
        };
        if active.run.tally.last.number > 0 {
            active.status = active.decide(budget, &mut |_: &Progress<'_>| Control::Continue)?;
        }
        Ok(active)
    }

    /// Turns a panic in an optimizer, a selection or a helper objective into an error.
    fn guarded<T>(&mut self, work: impl FnOnce(&mut Run) -> Result<T>) -> Result<T> {
        let generation = self.run.tally.last.number + 1;
        let outcome = catch_panic(|| work(&mut self.run));
        outcome.map_err(|message| {
            Error::Other(
                format!("panic in generation {generation}, outside any episode: {message}").into(),
            )
        })?
    }

    /// The clocks and observers of the ranks may disagree, so the leader's count.
    fn decide(&self, budget: &Budget, observer: &mut dyn Observer) -> Result<Status> {
        self.cluster.leader_decides(|| {
            let (spec, seed, generation) =
                (self.run.spec(), self.run.parts.seed.0, &self.run.tally.last);
            let progress = Progress {
                spec,
                condition: "",
                seed,
                generation,
                elapsed: self.started.elapsed(),
                budget,
            };
            Ok(match observer.observe(&progress) {
                _ if progress.share_spent() >= 1.0 => Status::Complete,
                Control::Stop => Status::Stopped,
                Control::Continue => Status::Running,
            })
        })
    }

    /// Waits for the generation under way, if there is one, and records it.
    fn end_generation(
        &mut self,
        evaluator: &mut Evaluator,
        budget: &Budget,
        observer: &mut dyn Observer,
    ) -> Result<()> {
        let Some(ticket) = self.ticket else { return Ok(()) };
        let results = evaluator.collect(ticket)?;
        self.ticket = None;
        self.guarded(|run| run.absorb(results.into_iter()))?;
        self.status = self.decide(budget, observer)?;
        let (seconds, is_last) = (self.seconds(), self.status != Status::Running);
        self.output.as_mut().map_or(Ok(()), |output| output.record(&self.run, seconds, is_last))
    }

    fn seconds(&self) -> f64 {
        self.earlier_seconds + self.started.elapsed().as_secs_f64()
    }

    fn close(self, evaluator: &mut Evaluator) -> Result<Outcome> {
        let (seconds, folder) = (self.seconds(), self.output.as_ref().map(|output| &output.folder));
        conclude(self.run, evaluator, folder, seconds, self.status == Status::Complete)
    }
}
