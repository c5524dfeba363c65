//! Doing what the flags ask for.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use super::print::{self, say};
use super::{RunFlags, Terminal};
use crate::error::check_range;
use crate::evolution::test_saved_policy;
use crate::files::{create_folder, folder_name};
use crate::study::MAX_SEEDS;
use crate::{
    Budget, Cluster, Error, Evolution, Result, Study, StudyResults, Summary, TrainedPolicy,
};

/// The exit status of a program that a signal stopped, as shells give it for Ctrl-C.
const INTERRUPTED: i32 = 130;

impl RunFlags {
    /// Does what the flags ask for with the run that `make` gives, and prints the progress and the
    /// results. `budget` applies unless the flags set a limit.
    ///
    /// Under `mpirun` it joins the job. After Ctrl-C or SIGTERM it saves, says how to go on, and
    /// exits with status 130. It returns each run's summary, on the leading rank only.
    pub fn run(
        &self,
        budget: Budget,
        make: impl Fn() -> Result<Evolution> + Sync,
    ) -> Result<Vec<Summary>> {
        let budget = self.budget(budget);
        budget.check()?;
        let (summaries, complete) = Cluster::join(|cluster| {
            let compute = self.compute(cluster);
            compute.check()?;
            let configure = |mut evolution: Evolution| {
                evolution.compute = compute;
                evolution.test_episodes =
                    self.episodes.map_or(evolution.test_episodes, |count| count as usize);
                evolution.storage.checkpoint_every =
                    self.checkpoint_every.or(evolution.storage.checkpoint_every);
                evolution.storage.resume = self.resume;
                evolution.storage.folder = self.out.clone();
                if let Some(path) = &self.start_from {
                    let start = TrainedPolicy::load_or(path, Some(&evolution.policy))?;
                    evolution = evolution.start_from(&start);
                }
                Ok(evolution.seed(self.seed))
            };
            let make = || configure(make()?);
            let (summaries, complete) = if !self.gather.is_empty() {
                (if cluster.is_leader() { self.gather_runs()? } else { Vec::new() }, true)
            } else if let Some(path) = &self.policy {
                (vec![self.test(make()?, path)?], true)
            } else {
                self.train(cluster, budget, make)?
            };
            Ok((if cluster.is_leader() { summaries } else { Vec::new() }, complete))
        })?;
        if !complete {
            std::process::exit(INTERRUPTED);
        }
        Ok(summaries)
    }

    fn test(&self, evolution: Evolution, path: &Path) -> Result<Summary> {
        let is_leader = evolution.compute.cluster.is_leader();
        let policy = TrainedPolicy::load_or(path, Some(&evolution.policy))?;
        policy
            .wiring()
            .check_fits(evolution.worlds.spec())
            .map_err(|error| Error::format(path.display(), error))?;
        let summary = test_saved_policy(evolution, policy)?.summary;
        if is_leader {
            print::run(&summary);
            self.out.iter().for_each(|folder| print::files(folder));
        }
        Ok(summary)
    }

    /// Trains one run or a study, and says whether all of it spent the budget.
    fn train(
        &self,
        cluster: Cluster,
        budget: Budget,
        make: impl Fn() -> Result<Evolution> + Sync,
    ) -> Result<(Vec<Summary>, bool)> {
        let first = make()?;
        let task = first.worlds.spec().name().to_owned();
        first.check()?;
        let runs = self.runs.unwrap_or(1);
        check_range("runs", runs, 1..=MAX_SEEDS as u64)?;
        check_range("seed", self.seed, 0..=u64::MAX - (runs - 1))?;
        let folder = match &self.out {
            Some(folder) => folder.clone(),
            None => cluster.leader_decides(|| new_folder(&task))?,
        };
        let own_runs = runs.div_ceil(cluster.size() as u64);
        let mut terminal = Terminal::new(own_runs as usize).hidden(!cluster.is_leader());
        let (summaries, complete) = if self.runs.is_some() {
            let compute = self.compute(cluster);
            let study = Study::new(self.seed..=self.seed + (runs - 1))
                .condition(&task, make)
                .threads(compute.threads)
                .simd(compute.simd);
            let study = if self.resume { study.resume() } else { study };
            let results = study.cluster(cluster).output(&folder).run_with(budget, &mut terminal)?;
            drop(terminal);
            if cluster.is_leader() {
                print::study(&results);
            }
            (all_runs(&results), results.is_complete())
        } else {
            let summary = make()?.output(&folder).run_with(budget, &mut terminal)?.summary;
            drop(terminal);
            if cluster.is_leader() {
                print::run(&summary);
            }
            let complete = summary.complete;
            (vec![summary], complete)
        };
        if cluster.is_leader() {
            print::files(&folder);
            if !complete {
                let quoted =
                    shlex::try_quote(&folder.to_string_lossy()).unwrap_or_default().into_owned();
                let flags = if self.out.is_some() {
                    "--resume".to_owned()
                } else {
                    format!("--resume --out {quoted}")
                };
                say!("Stopped early. To go on, run the same command with {flags}");
            }
        }
        Ok((summaries, complete))
    }

    fn gather_runs(&self) -> Result<Vec<Summary>> {
        let mut results = StudyResults::default();
        for folder in &self.gather {
            let name = folder.file_name().unwrap_or(folder.as_os_str());
            let is_unique =
                self.gather.iter().filter(|other| other.file_name() == Some(name)).count() == 1;
            results = results.gather(
                if is_unique { name } else { folder.as_os_str() }.to_string_lossy(),
                folder,
            )?;
        }
        print::study(&results);
        #[cfg(feature = "report")]
        {
            let folder = match (&self.out, self.gather.as_slice()) {
                (Some(folder), _) | (None, [folder]) => folder.clone(),
                (None, _) => new_folder("comparison")?,
            };
            results.write_report(&folder)?;
            print::files(&folder);
        }
        Ok(all_runs(&results))
    }
}

fn all_runs(results: &StudyResults) -> Vec<Summary> {
    results.conditions.iter().flat_map(|condition| condition.runs.clone()).collect()
}

/// Creates the first of `runs/NAME-1`, `runs/NAME-2` and so on that does not exist yet.
fn new_folder(name: &str) -> Result<PathBuf> {
    let parent = Path::new("runs");
    create_folder(parent)?;
    let mut number = 0_u64;
    loop {
        number += 1;
        let folder = parent.join(format!("{}-{number}", folder_name(name)));
        match fs::create_dir(&folder) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
            created => {
                return created
                    .map_err(Error::io("create the folder", &folder))
                    .map(|()| folder.clone());
            }
        }
    }
}
