//! Running a study's runs on all cores and ranks.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};
use std::thread;

use super::StudyResults;
use crate::error::check_range;
use crate::evaluation::Compute;
use crate::evolution::{Folder, RUN_FILES, drive};
use crate::files::folder_name;
use crate::{
    Budget, Cluster, Control, Error, Evolution, Observer, Progress, Result, SimdLevel, State,
    Summary,
};

/// The most runs that share one thread's lanes. More would gain little, and crowd the caches.
const MAX_GROUP: usize = 8;
pub(crate) const MAX_SEEDS: usize = 100_000;

type Make<'a> = Box<dyn Fn() -> Result<Evolution> + Sync + 'a>;

/// Conditions × seeds, in one call. Each run gives the same bits as it would alone.
///
/// ```
/// use ethogram::optimizer::OpenEs;
/// use ethogram::policy::Mlp;
/// use ethogram::tasks::CartPole;
/// use ethogram::{Budget, Environment, Evolution, Study};
///
/// let with_sigma = |sigma: f64| {
///     let policy = Mlp::builder().hidden([8]).build(&CartPole::default().spec())?;
///     Ok(Evolution::new(CartPole::default(), policy, OpenEs::builder().sigma(sigma).build()?))
/// };
/// let results = Study::new(1..=4)
///     .condition("narrow", || with_sigma(0.02))
///     .condition("wide", || with_sigma(0.1))
///     .run(Budget::Generations(10))?;
/// assert_eq!(results.conditions[1].runs[3].seed, 4);
/// # Ok::<(), ethogram::Error>(())
/// ```
#[must_use]
pub struct Study<'a> {
    seeds: Vec<u64>,
    conditions: Vec<(String, Make<'a>)>,
    compute: Compute,
    folder: Option<PathBuf>,
    resume: bool,
}

/// Runs of one condition that share their lanes.
struct Group<'a> {
    condition: usize,
    seeds: &'a [u64],
}

impl<'a> Study<'a> {
    /// A study that runs each condition with each of `seeds`, on all cores, and saves nothing.
    pub fn new(seeds: impl IntoIterator<Item = u64>) -> Self {
        let seeds = seeds.into_iter().take(MAX_SEEDS + 1).collect();
        Self {
            seeds,
            conditions: Vec::new(),
            compute: Compute::default(),
            folder: None,
            resume: false,
        }
    }

    /// Adds a condition. `make` gives the same run each time; the study sets its seed, its folder and
    /// what it computes on.
    pub fn condition(
        mut self,
        name: impl Into<String>,
        make: impl Fn() -> Result<Evolution> + Sync + 'a,
    ) -> Self {
        self.conditions.push((name.into(), Box::new(make)));
        self
    }

    /// Sets the number of threads. Default: one per core.
    pub fn threads(mut self, threads: usize) -> Self {
        self.compute.threads = threads;
        self
    }

    /// Sets the instruction set that episodes run in. Default: the fastest.
    pub fn simd(mut self, level: SimdLevel) -> Self {
        self.compute.simd = level;
        self
    }

    /// Shares the runs between the ranks of an MPI job. Each writes its own runs' folders.
    pub fn cluster(mut self, cluster: Cluster) -> Self {
        self.compute.cluster = cluster;
        self
    }

    /// Saves each run in `folder/CONDITION/seed-K`, and the study's report in `folder`. With only one
    /// condition, the runs are in `folder/seed-K`.
    pub fn output(self, folder: impl Into<PathBuf>) -> Self {
        Self { folder: Some(folder.into()), ..self }
    }

    /// Continues each run in the [output](Self::output) folder, and starts those that are not there.
    pub fn resume(self) -> Self {
        Self { resume: true, ..self }
    }

    /// Runs each run until it has spent `budget`.
    pub fn run(self, budget: Budget) -> Result<StudyResults> {
        self.run_with(budget, &mut |_: &Progress<'_>| Control::Continue)
    }

    /// The same, with an observer that sees the generations of this process's runs.
    ///
    /// If it says to stop, all runs under way save and stop, and no more start. The results then
    /// hold what there is, and no report is written.
    pub fn run_with(
        self,
        budget: Budget,
        observer: &mut (dyn Observer + Send),
    ) -> Result<StudyResults> {
        budget.check()?;
        self.check()?;
        let cluster = self.compute.cluster;
        let mut claimed = None;
        cluster.leader_decides(|| {
            claimed = self.claim_folder()?;
            Ok(())
        })?;
        let runs = self.run_own_share(&budget, observer)?;
        let runs: Vec<_> = runs.iter().map(State::encode).collect::<Result<_>>()?;
        let runs: Vec<(usize, Summary)> =
            cluster.gather(runs)?.iter().map(State::decode).collect::<Result<_>>()?;
        let all_ran = runs.len() == self.conditions.len() * self.seeds.len();

        let mut by_condition = vec![Vec::new(); self.conditions.len()];
        runs.into_iter().for_each(|(condition, run)| by_condition[condition].push(run));
        let mut results = StudyResults::default();
        for ((name, _), runs) in
            self.conditions.iter().zip(by_condition).filter(|(_, runs)| !runs.is_empty())
        {
            results = results.with(name, runs)?;
        }
        results.stopped_early = !all_ran;
        #[cfg(feature = "report")]
        if let Some(folder) =
            self.folder.as_ref().filter(|_| claimed.is_some() && results.is_complete())
        {
            // The report takes the folder again.
            drop(claimed);
            results.write_report(folder)?;
        }
        Ok(results)
    }

    /// Finds before any training what would otherwise fail after much of it.
    fn check(&self) -> Result<()> {
        self.compute.check()?;
        check_range("seeds", self.seeds.len(), 1..=MAX_SEEDS)?;
        check_range("conditions", self.conditions.len(), 1..=1000)?;
        let mut seeds = self.seeds.clone();
        seeds.sort_unstable();
        if let Some(pair) = seeds.windows(2).find(|pair| pair[0] == pair[1]) {
            return Err(Error::setting("seeds", "all different", format!("{} twice", pair[0])));
        }
        let mut score_names = None;
        for (index, (name, make)) in self.conditions.iter().enumerate() {
            if let Some((other, _)) = self.conditions[..index]
                .iter()
                .find(|(other, _)| folder_name(other) == folder_name(name))
            {
                return Err(Error::usage(format!(
                    "the conditions {other:?} and {name:?} need names that differ in a letter or digit"
                )));
            }
            let evolution = make()?;
            let names = evolution.worlds.spec().score_names();
            if let Some(others) =
                score_names.replace(names.clone()).filter(|others| *others != names)
            {
                return Err(Error::usage(format!(
                    "condition `{name}`: its scores {names:?} cannot be compared with {others:?}"
                )));
            }
            evolution.check()?;
        }
        Ok(())
    }

    fn claim_folder(&self) -> Result<Option<Folder>> {
        let Some(path) = &self.folder else { return Ok(None) };
        if self.resume {
            return Folder::claim_for_study(path).map(Some);
        }
        let conditions: Vec<_> = self
            .conditions
            .iter()
            .map(|(name, _)| folder_name(name))
            .filter(|_| self.conditions.len() > 1)
            .collect();
        let results: Vec<_> =
            RUN_FILES.into_iter().chain(conditions.iter().map(String::as_str)).collect();
        Folder::claim_new(path, &results).map(Some)
    }

    /// Cuts each condition's seeds into groups, as many for each of `workers` if there are enough.
    fn groups(&self, workers: usize) -> Vec<Group<'_>> {
        let seeds = self.seeds.len();
        let count = seeds.div_ceil(MAX_GROUP).next_multiple_of(workers).min(seeds);
        let part =
            move |index: usize| &self.seeds[index * seeds / count..(index + 1) * seeds / count];
        (0..self.conditions.len())
            .flat_map(|condition| {
                (0..count).map(move |index| Group { condition, seeds: part(index) })
            })
            .collect()
    }

    /// Runs this rank's groups, and gives each run's condition and summary.
    fn run_own_share(
        &self,
        budget: &Budget,
        observer: &mut (dyn Observer + Send),
    ) -> Result<Vec<(usize, Summary)>> {
        let Compute { threads, cluster, .. } = self.compute;
        // Every rank must cut alike, whatever cores it has.
        let workers = cluster.gather(vec![threads])?.into_iter().sum();
        let groups: Vec<_> =
            self.groups(workers).into_iter().skip(cluster.rank()).step_by(cluster.size()).collect();
        let workers = threads.min(groups.len());
        let (next, stopped, observer) =
            (AtomicUsize::new(0), AtomicBool::new(false), Mutex::new(observer));
        let work = || {
            let mut runs = Vec::new();
            while let Some(group) = groups
                .get(next.fetch_add(1, Ordering::Relaxed))
                .filter(|_| !stopped.load(Ordering::Relaxed))
            {
                let mut shared_observer = |progress: &Progress<'_>| {
                    let progress =
                        Progress { condition: &self.conditions[group.condition].0, ..*progress };
                    if observer.lock().unwrap_or_else(PoisonError::into_inner).observe(&progress)
                        == Control::Stop
                    {
                        stopped.store(true, Ordering::Relaxed);
                    }
                    if stopped.load(Ordering::Relaxed) { Control::Stop } else { Control::Continue }
                };
                let evolutions = group
                    .seeds
                    .iter()
                    .map(|&seed| self.evolution(group.condition, seed, threads / workers));
                (evolutions.collect::<Result<_>>())
                    .and_then(|all| {
                        drive(all, budget, &mut shared_observer, &mut |outcome| {
                            runs.push((group.condition, outcome.summary))
                        })
                    })
                    .inspect_err(|_| stopped.store(true, Ordering::Relaxed))?;
            }
            Ok(runs)
        };
        thread::scope(|scope| {
            let spawn = |_| {
                thread::Builder::new().stack_size(Compute::STACK_BYTES).spawn_scoped(scope, work)
            };
            let handles: Vec<_> = (0..workers).map(spawn).collect();
            let mut runs = Vec::new();
            for handle in handles {
                let handle = handle.map_err(|error| {
                    Error::usage(format!("cannot start {workers} threads: {error}"))
                })?;
                let own: Result<Vec<_>> =
                    handle.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
                runs.extend(own?);
            }
            Ok(runs)
        })
    }

    fn evolution(&self, condition: usize, seed: u64, threads: usize) -> Result<Evolution> {
        let (name, make) = &self.conditions[condition];
        let mut evolution = make()?.seed(seed);
        evolution.compute = Compute { threads, simd: self.compute.simd, cluster: Cluster::ALONE };
        evolution.storage.resume = self.resume;
        evolution.storage.folder = self.folder.as_ref().map(|folder| {
            let parent = if self.conditions.len() == 1 {
                folder.clone()
            } else {
                folder.join(folder_name(name))
            };
            parent.join(format!("seed-{seed}"))
        });
        Ok(evolution)
    }
}
