//! Studies that are read off at several budgets.
//!
//! A task's runs live in `TASK/runs`, and are extended from one budget to the next. Before that, the
//! summary of each is copied to `TASK/after-N-steps`. Only those copies are reported, so a reading
//! outlasts the runs that have overtaken it.

use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

use ethogram::cli::Terminal;
use ethogram::evolution::Generation;
use ethogram::{Budget, Error, Evolution, Result, Study, StudyResults, Summary};

/// What the studies of one paper share.
pub struct Protocol {
    pub seeds: Range<u64>,
    pub threads: Option<usize>,
    pub folder: PathBuf,
}

/// When the runs are read off.
#[derive(Clone, Copy)]
pub enum Reading {
    Steps(u64),
    Generations(u64),
}

impl Reading {
    /// Such as "10 M steps".
    pub fn label(self) -> String {
        match self {
            Self::Steps(steps @ 1_000_000..) => format!("{} M steps", steps as f64 / 1e6),
            Self::Steps(steps) => format!("{steps} steps"),
            Self::Generations(generations) => format!("{generations} generations"),
        }
    }

    fn budget(self) -> Budget {
        match self {
            Self::Steps(steps) => Budget::Steps(steps),
            Self::Generations(generations) => Budget::Generations(generations),
        }
    }

    fn is_reached_at(self, generation: &Generation) -> bool {
        match self {
            Self::Steps(steps) => generation.steps >= steps,
            Self::Generations(generations) => generation.number >= generations,
        }
    }
}

impl Protocol {
    /// Such as "16 runs each, with the seeds 1000 to 1015".
    pub fn describe(&self) -> String {
        let Range { start, end } = self.seeds;
        format!("{} runs each, with the seeds {start} to {}", end - start, end - 1)
    }

    /// The results of at least two `methods` at `reading`. It runs whatever is still missing.
    pub fn read_off<M: Copy + ToString + Sync>(
        &self,
        task: &str,
        methods: &[M],
        reading: Reading,
        make: impl Fn(M) -> Result<Evolution> + Sync,
    ) -> Result<StudyResults> {
        let folder = self.folder.join(task);
        let kept = folder.join(format!("after-{}", reading.label().replace(' ', "-")));
        let file = |method: &str, seed: u64| kept.join(format!("{method}-seed-{seed}.json"));

        let is_missing =
            |&seed: &u64| methods.iter().any(|method| !file(&method.to_string(), seed).exists());
        let missing: Vec<_> = self.seeds.clone().filter(is_missing).collect();
        if !missing.is_empty() {
            eprintln!("{task}, to {}", reading.label());
            let results = self.train(&folder, methods, &missing, reading, &make)?;
            for condition in &results.conditions {
                for run in &condition.runs {
                    keep(run, reading, &file(&condition.name, run.seed))?;
                }
            }
        }

        methods.iter().try_fold(StudyResults::default(), |results, &method| {
            let name = method.to_string();
            let settings = make(method)?.threads(1).run(Budget::Generations(1))?.summary.settings;
            let load = |seed| {
                let path = file(&name, seed);
                let run = Summary::load(&path)?;
                let problem = "was made with other settings; choose another folder with --out";
                if run.settings == settings { Ok(run) } else { Err(refusal(&path, problem)) }
            };
            results.with(&name, self.seeds.clone().map(load).collect::<Result<_>>()?)
        })
    }

    /// Brings the runs up to `reading`. After Ctrl-C or SIGTERM they save, and the program ends.
    fn train<M: Copy + ToString + Sync>(
        &self,
        folder: &Path,
        methods: &[M],
        seeds: &[u64],
        reading: Reading,
        make: &(impl Fn(M) -> Result<Evolution> + Sync),
    ) -> Result<StudyResults> {
        let mut study = Study::new(seeds.iter().copied()).output(folder.join("runs")).resume();
        for &method in methods {
            study = study.condition(method.to_string(), move || make(method));
        }
        if let Some(threads) = self.threads {
            study = study.threads(threads);
        }
        let results =
            study.run_with(reading.budget(), &mut Terminal::new(methods.len() * seeds.len()))?;
        if !results.is_complete() {
            eprintln!("Stopped early. To go on, run the same command again.");
            std::process::exit(130);
        }
        Ok(results)
    }
}

/// Saves `run` as the reading at `path`, unless that has been taken already.
fn keep(run: &Summary, reading: Reading, path: &Path) -> Result<()> {
    if path.exists() {
        return Ok(());
    }
    if run.history.iter().rev().nth(1).is_some_and(|earlier| reading.is_reached_at(earlier)) {
        let problem =
            "is missing, and its run is past that point; choose another folder with --out";
        return Err(refusal(path, problem));
    }
    if let Some(folder) = path.parent() {
        let failed = |cause| Error::Io { action: "create the folder", path: folder.into(), cause };
        fs::create_dir_all(folder).map_err(failed)?;
    }
    run.save(path)
}

fn refusal(path: &Path, problem: &str) -> Error {
    Error::Usage(format!("the reading {} {problem}", path.display()))
}
