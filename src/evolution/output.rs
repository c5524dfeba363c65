//! A run's folder: who may write to it, and what goes into it when.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::Outcome;
use super::checkpoint::Checkpoint;
use super::log::Log;
use super::run::Run;
use crate::evaluation::Evaluator;
use crate::files::{PARTIAL_PREFIX, create_folder};
use crate::{Error, Result, TrainedPolicy};

const CHECKPOINT_FILE: &str = "checkpoint.bin";
const LOG_FILE: &str = "log.csv";
const POLICY_FILE: &str = "policy.json";
const PANIC_FILE: &str = "panic-policy.json";
pub(crate) const SUMMARY_FILE: &str = "summary.json";

/// The files that show a folder to be taken.
pub(crate) const RUN_FILES: [&str; 6] =
    [CHECKPOINT_FILE, POLICY_FILE, SUMMARY_FILE, LOG_FILE, "report.html", "seed-*"];

const CHECKPOINT_INTERVAL: Duration = Duration::from_secs(5);
/// The run goes on for at least this many times as long as a checkpoint took.
const WORK_PER_CHECKPOINT: u32 = 200;

/// A folder that this process alone writes to, for as long as it holds this value.
pub(crate) struct Folder {
    path: PathBuf,
    /// The system releases the lock however the process ends.
    _lock: File,
}

impl Folder {
    /// Takes a folder that may hold results.
    fn claim(path: &Path) -> Result<Self> {
        create_folder(path)?;
        let lock = File::options().create(true).append(true).open(path.join(".lock"));
        let lock = lock.map_err(Error::io("write to", path))?;
        match lock.try_lock() {
            Err(TryLockError::WouldBlock) => {
                return Err(Error::usage(format!("another run is writing to {}", path.display())));
            }
            Err(TryLockError::Error(cause)) => return Err(Error::io("lock", path)(cause)),
            Ok(()) => {}
        }
        let folder = Self { path: path.to_owned(), _lock: lock };
        // What a killed process left half written.
        for name in folder.names()?.iter().filter(|name| name.starts_with(PARTIAL_PREFIX)) {
            fs::remove_file(path.join(name)).map_err(Error::io("write to", path))?;
        }
        Ok(folder)
    }

    /// Takes a folder that holds none of `results`. A `*` at the end of one stands for anything.
    pub(crate) fn claim_new(path: &Path, results: &[&str]) -> Result<Self> {
        let folder = Self::claim(path)?;
        folder.refuse(results, "resume it, or choose another folder")?;
        Ok(folder)
    }

    /// Takes a folder for a study's report, which can be written again. A run's results cannot.
    pub(crate) fn claim_for_study(path: &Path) -> Result<Self> {
        let folder = Self::claim(path)?;
        folder
            .refuse(&[CHECKPOINT_FILE, SUMMARY_FILE], "they are a single run's, not a study's")?;
        Ok(folder)
    }

    pub(crate) fn has_checkpoint(path: &Path) -> bool {
        path.join(CHECKPOINT_FILE).exists()
    }

    fn refuse(&self, results: &[&str], advice: &str) -> Result<()> {
        let is_result = |name: &&String| {
            results.iter().any(|result| {
                result.strip_suffix('*').map_or(*name == result, |start| name.starts_with(start))
            })
        };
        match self.names()?.iter().filter(is_result).min() {
            Some(name) => Err(Error::usage(format!(
                "{} already holds results ({name}); {advice}",
                self.path.display()
            ))),
            None => Ok(()),
        }
    }

    fn names(&self) -> Result<Vec<String>> {
        let names = fs::read_dir(&self.path).and_then(|entries| {
            entries.map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned())).collect()
        });
        names.map_err(Error::io("read", &self.path))
    }

    pub(super) fn write_policy(&self, champion: &TrainedPolicy) -> Result<()> {
        champion.save(self.path.join(POLICY_FILE))
    }

    pub(super) fn write_results(&self, outcome: &Outcome, evaluator: &mut Evaluator) -> Result<()> {
        outcome.summary.save(self.path.join(SUMMARY_FILE))?;
        #[cfg(feature = "report")]
        {
            let replays =
                outcome.champion.test_replays(evaluator, crate::Seed(outcome.summary.seed))?;
            crate::report::write_run_report(&self.path, &outcome.summary, &replays)?;
        }
        #[cfg(not(feature = "report"))]
        let _ = evaluator;
        Ok(())
    }
}

/// Takes a run's folder, and reads the checkpoint in it if the run is to be resumed.
pub(super) fn open(path: &Path, resume: bool) -> Result<(Folder, Option<Checkpoint>)> {
    if !resume {
        return Ok((Folder::claim_new(path, &RUN_FILES)?, None));
    }
    let (folder, checkpoint) = (Folder::claim(path)?, path.join(CHECKPOINT_FILE));
    if checkpoint.exists() {
        return Ok((folder, Some(Checkpoint::read(&checkpoint)?)));
    }
    folder.refuse(&RUN_FILES, &format!("there is no {CHECKPOINT_FILE} to resume from"))?;
    Ok((folder, None))
}

/// Keeps a run's log and checkpoint up to date.
pub(super) struct Output {
    pub folder: Folder,
    log: Log,
    checkpoint_every: Option<u64>,
    next_checkpoint: Instant,
}

impl Output {
    /// Saves `run` at once, which finds out whether that can be done.
    pub(super) fn begin(folder: Folder, run: &Run, seconds: f64) -> Result<Self> {
        // Before the log, so that a folder with a log always has a checkpoint to resume from.
        Checkpoint::of(run, seconds)?.write(&folder.path.join(CHECKPOINT_FILE))?;
        let log = Log::open(
            &folder.path.join(LOG_FILE),
            &run.spec().score_names(),
            run.tally.last.number,
        )?;
        let checkpoint_every = run.parts.storage.checkpoint_every;
        Ok(Self {
            folder,
            log,
            checkpoint_every,
            next_checkpoint: Instant::now() + CHECKPOINT_INTERVAL,
        })
    }

    /// Logs the generation that has just ended, and saves a checkpoint if one is due.
    pub(super) fn record(&mut self, run: &Run, seconds: f64, is_last: bool) -> Result<()> {
        self.log.append(&run.tally.last, seconds)?;
        let start = Instant::now();
        let due = self.checkpoint_every.map_or(start >= self.next_checkpoint, |every| {
            run.tally.last.number.is_multiple_of(every)
        });
        if due || is_last {
            self.log.sync()?;
            Checkpoint::of(run, seconds)?.write(&self.folder.path.join(CHECKPOINT_FILE))?;
            self.next_checkpoint =
                Instant::now() + CHECKPOINT_INTERVAL.max(start.elapsed() * WORK_PER_CHECKPOINT);
        }
        Ok(())
    }

    /// Keeps the policy of an episode that panicked, so that another process can replay it.
    pub(super) fn keep_for_replay(&self, policy: &TrainedPolicy) -> Result<()> {
        policy.save(self.folder.path.join(PANIC_FILE))
    }
}
