//! The jobs that the threads of one process take turns at.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::{Cluster, Finished, Job, Purpose};
use crate::policy::AnyGenome;

/// Stands for the jobs that were submitted together.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Ticket(u64);

/// Which job of which ticket, and which follow it in the same lane.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Place {
    pub ticket: Ticket,
    index: usize,
    followers: usize,
}

impl Place {
    /// The job that follows, which has the same genome.
    pub(super) fn next(self) -> Option<Self> {
        let followers = self.followers.checked_sub(1)?;
        Some(Self { index: self.index + 1, followers, ..self })
    }
}

/// Holds each ticket's jobs until its results are collected.
#[derive(Default)]
pub(super) struct Queue {
    batches: BTreeMap<Ticket, Batch>,
    issued: u64,
}

struct Batch {
    jobs: Vec<Job>,
    /// What this rank runs, in the order in which it starts.
    order: Vec<Place>,
    taken: AtomicUsize,
    results: Vec<(usize, Finished)>,
}

impl Batch {
    fn take(&self) -> Option<Place> {
        let next = |taken| (taken < self.order.len()).then_some(taken + 1);
        let taken = self.taken.fetch_update(Ordering::Relaxed, Ordering::Relaxed, next);
        taken.ok().map(|taken| self.order[taken])
    }
}

impl Queue {
    /// Adds this rank's share of `jobs`, for `lanes` lanes in all.
    pub(super) fn submit(&mut self, jobs: Vec<Job>, cluster: Cluster, lanes: usize) -> Ticket {
        // A candidate whose episodes follow each other in one lane is loaded only once. But it takes
        // longer, so there must be plenty else for the other lanes. Ranks might disagree on that.
        let has_plenty = cluster.size() == 1 && self.batches.len() >= 2 && self.size() >= 4 * lanes;
        let follows = |job: &Job, next: &Job| {
            has_plenty
                && matches!(next.purpose, Purpose::Training { .. })
                && Arc::ptr_eq(&job.genome, &next.genome)
        };
        self.issued += 1;
        let (ticket, mut order, mut index) = (Ticket(self.issued), Vec::new(), 0);
        for chain in jobs.chunk_by(follows) {
            let steps: u64 = chain.iter().map(|job| u64::from(job.expected_steps)).sum();
            order.push((Reverse(steps), Place { ticket, index, followers: chain.len() - 1 }));
            index += chain.len();
        }
        order.sort_by_key(|&(longest_first, _)| longest_first);
        let ours = order.into_iter().skip(cluster.rank()).step_by(cluster.size());
        let order = ours.map(|(_, place)| place).collect();
        let results = Vec::with_capacity(jobs.len() / cluster.size() + 1);
        self.batches.insert(ticket, Batch { jobs, order, taken: AtomicUsize::new(0), results });
        ticket
    }

    /// A queue with nothing but `job`.
    pub(super) fn of_one(job: Job) -> (Self, Ticket) {
        let mut queue = Self::default();
        let ticket = queue.submit(vec![job], Cluster::ALONE, 1);
        (queue, ticket)
    }

    pub(super) fn job(&self, place: Place) -> &Job {
        &self.batches[&place.ticket].jobs[place.index]
    }

    /// The ticket that has a job for this very `genome`.
    pub(super) fn ticket_of(&self, genome: &Arc<AnyGenome>) -> Option<Ticket> {
        let has = |batch: &Batch| batch.jobs.iter().any(|job| Arc::ptr_eq(&job.genome, genome));
        self.batches.iter().find(|(_, batch)| has(batch)).map(|(&ticket, _)| ticket)
    }

    /// How many lanes this rank's jobs could fill at once, counting those that are done.
    pub(super) fn size(&self) -> usize {
        self.batches.values().map(|batch| batch.order.len()).sum()
    }

    /// Whether `ticket` has a job that is not yet taken.
    pub(super) fn has(&self, ticket: Ticket) -> bool {
        let batch = &self.batches[&ticket];
        batch.taken.load(Ordering::Relaxed) < batch.order.len()
    }

    /// The next job of `ticket`.
    pub(super) fn take(&self, ticket: Ticket) -> Option<Place> {
        self.batches[&ticket].take()
    }

    /// The next job of the oldest ticket that has one.
    pub(super) fn take_any(&self) -> Option<Place> {
        self.batches.keys().find_map(|&ticket| self.take(ticket))
    }

    /// Hands out no more.
    pub(super) fn close(&self) {
        for batch in self.batches.values() {
            batch.taken.store(batch.order.len(), Ordering::Relaxed);
        }
    }

    /// Has a job that was taken start again.
    pub(super) fn put_back(&mut self, place: Place) {
        self.batch(place.ticket).order.push(place);
    }

    pub(super) fn record(&mut self, place: Place, finished: Finished) {
        self.batch(place.ticket).results.push((place.index, finished));
    }

    /// Forgets `ticket`. Gives the number of its jobs, and this rank's results with their indices.
    pub(super) fn remove(&mut self, ticket: Ticket) -> (usize, Vec<(usize, Finished)>) {
        let batch = self.batches.remove(&ticket).expect("a ticket is collected once");
        (batch.jobs.len(), batch.results)
    }

    fn batch(&mut self, ticket: Ticket) -> &mut Batch {
        self.batches.get_mut(&ticket).expect("a ticket stays until its jobs are done")
    }
}
