//! Massagué Respall and Nolfi (2021): two robots, four algorithms, two behaviors each.

use ethogram::Algorithm::{self, Es, MoEs, MoSsa, Ssa};
use ethogram::policy::Mlp;
use ethogram::report::statistics::{Alternative, mann_whitney, mean, standard_deviation};
use ethogram::report::{Comparison, Document, Learning, Table};
use ethogram::tasks::{Ant, Hopper};
use ethogram::{Environment, Result, StudyResults};

use crate::claims::Claim::{self, Above, Alike};
use crate::claims::{self, difference, yes_or_no};
use crate::protocol::{Protocol, Reading};
use crate::published::{self, Runs};

pub const RUNS: u32 = 16;
/// The paper states a fifth of this, and the authors' logs point to all of it.
pub const STEPS: u64 = 50_000_000;
const TEST_EPISODES: usize = 5;

const ALGORITHMS: [Algorithm; 4] = [Ssa, MoSsa, Es, MoEs];
const CLAIMS: [Claim<Algorithm>; 6] = [
    Above(Es, Ssa),
    Above(Es, MoSsa),
    Above(MoEs, Ssa),
    Above(MoEs, MoSsa),
    Alike(Ssa, MoSsa),
    Above(MoEs, Es),
];

/// Our default, unless it is one of the paper's.
fn our_default() -> Option<Algorithm> {
    Some(Algorithm::default()).filter(|algorithm| !ALGORITHMS.contains(algorithm))
}

pub struct Results {
    protocol: String,
    robots: [Robot; 2],
}

impl Results {
    pub fn run(protocol: &Protocol, steps: u64) -> Result<Self> {
        let robots = [
            Robot::run(protocol, "Hopper", Hopper::two_behaviors, steps)?,
            Robot::run(protocol, "Ant", Ant::two_behaviors, steps)?,
        ];
        Ok(Self { protocol: protocol.describe(), robots })
    }

    /// The scores beside the published ones, and the verdicts.
    pub fn findings(&self, document: &mut Document) {
        document.heading("Locomotion").paragraph(published::LOCOMOTION_SOURCE);
        document.paragraph(&format!(
            "We made {}. The paper has {RUNS} runs of a stated 10 M steps, while the authors' logs \
             point to 50 M, so the same runs are read off twice. A run's scores are its champion's \
             in {TEST_EPISODES} fresh episodes per behavior, given as mean ± SD over the runs. \
             The SD divides by n − 1, for the published runs too. \
             Claims are tested as in the paper: by the two-sided Mann-Whitney test of the overall \
             scores, with Bonferroni's correction for the {} pairs. The published runs get the same \
             tests.",
            self.protocol,
            CLAIMS.len()
        ));
        for robot in &self.robots {
            document
                .table(robot.scores())
                .table(robot.claims())
                .table(robot.default_beside_mo_es());
        }
        document.paragraph(
            "In the paper, most failed runs have lost one behavior. Here that means that \
             the better behavior is above half of the threshold, and the other below half of the \
             better. The runs counted are those of es and mo-es.",
        );
        let columns = ["Robot", "Runs", "Failed", "Lost one behavior", "Held"];
        let mut table = Table::new("Most failed runs have lost one behavior", columns);
        self.robots.iter().for_each(|robot| robot.add_collapses(&mut table));
        document.table(table);
    }

    /// Each run, and all plots and tests.
    pub fn details(&self, document: &mut Document) -> Result<()> {
        for robot in &self.robots {
            for source in &robot.sources {
                let mut comparison = Comparison::new(&robot.behaviors).threshold(robot.threshold);
                for (algorithm, runs) in &source.runs {
                    comparison.add(algorithm, runs.clone())?;
                }
                document.heading(&format!("{}, {}", robot.name, source.label));
                document.comparison(&comparison);
                if let Some(study) = &source.study {
                    document.learning(&Learning::new(study));
                }
            }
        }
        Ok(())
    }
}

/// The runs of one robot: ours at one reading, or the paper's.
struct Source {
    label: String,
    /// By the name of the algorithm.
    runs: Vec<(String, Runs)>,
    study: Option<StudyResults>,
}

impl Source {
    fn ours(reading: Reading, study: StudyResults) -> Self {
        let runs = study.conditions.iter().map(|condition| {
            let runs = condition.runs.iter().map(|run| (run.seed, run.scores()));
            (condition.name.clone(), runs.collect())
        });
        Self { label: reading.label(), runs: runs.collect(), study: Some(study) }
    }

    fn published(robot: &str) -> Result<Self> {
        let runs = ALGORITHMS.iter().map(|&algorithm| {
            Ok((algorithm.to_string(), published::locomotion(robot, algorithm)?))
        });
        Ok(Self { label: "published".to_owned(), runs: runs.collect::<Result<_>>()?, study: None })
    }

    /// The scores of each run of `algorithm`.
    fn of(&self, algorithm: Algorithm) -> impl Iterator<Item = &[f64]> {
        let own = self.runs.iter().filter(move |(name, _)| name == algorithm.name());
        own.flat_map(|(_, runs)| runs).map(|(_, scores)| scores.as_slice())
    }

    fn overall(&self, algorithm: Algorithm) -> Vec<f64> {
        self.of(algorithm).map(mean).collect()
    }
}

struct Robot {
    name: &'static str,
    behaviors: Vec<String>,
    threshold: f64,
    /// The first reading, the last, and the paper.
    sources: [Source; 3],
}

impl Robot {
    fn run<E: Environment + Clone>(
        protocol: &Protocol,
        name: &'static str,
        robot: fn() -> E,
        steps: u64,
    ) -> Result<Self> {
        let (task, spec) = (name.to_lowercase(), robot().spec());
        let make = |algorithm: Algorithm| {
            let policy = Mlp::builder().hidden([50]).build(&spec)?;
            Ok(algorithm.evolution(robot(), policy)?.test_episodes(TEST_EPISODES))
        };
        let read_off = |algorithms: &[Algorithm], reading| {
            let study = protocol.read_off(&task, algorithms, reading, make);
            study.map(|study| Source::ours(reading, study))
        };
        let with_default: Vec<_> = ALGORITHMS.into_iter().chain(our_default()).collect();
        let sources = [
            read_off(&with_default, Reading::Steps(steps / 5))?,
            read_off(&ALGORITHMS, Reading::Steps(steps))?,
            Source::published(&task)?,
        ];
        let threshold = spec.success_threshold.expect("both robots have a threshold");
        Ok(Self { name, behaviors: spec.score_names(), threshold, sources })
    }

    fn is_success(&self, scores: &[f64]) -> bool {
        scores.iter().all(|&score| score > self.threshold)
    }

    fn scores(&self) -> Table {
        let caption = format!("{}: scores, and runs with both above {}", self.name, self.threshold);
        let behaviors = self.behaviors.iter().map(String::as_str);
        let columns = ["Algorithm", "Runs"].into_iter().chain(behaviors);
        let mut table = Table::new(&caption, columns.chain(["Overall", "Successes"]));
        let spread = |values: Vec<f64>| {
            format!("{} ± {:.0}", mean(&values).round() as i64, standard_deviation(&values))
        };
        for algorithm in ALGORITHMS.into_iter().chain(our_default()) {
            for source in self.sources.iter().filter(|source| source.of(algorithm).count() > 0) {
                let runs: Vec<_> = source.of(algorithm).collect();
                let successes = runs.iter().filter(|scores| self.is_success(scores)).count();
                let cells = [
                    algorithm.to_string(),
                    source.label.clone(),
                    spread(runs.iter().map(|scores| scores[0]).collect()),
                    spread(runs.iter().map(|scores| scores[1]).collect()),
                    spread(source.overall(algorithm)),
                    format!("{successes} of {}", runs.len()),
                ];
                table.row(cells.map(Into::into));
            }
        }
        table
    }

    fn claims(&self) -> Table {
        let columns = ["Claim", "Runs"].into_iter().chain(claims::COLUMNS);
        let mut table = Table::new(&format!("{}: the paper's claims", self.name), columns);
        for claim in CLAIMS {
            for source in &self.sources {
                let cells = claim.judge(|one| source.overall(one), mann_whitney, CLAIMS.len());
                let names = [claim.text().into(), source.label.as_str().into()];
                table.row(names.into_iter().chain(cells));
            }
        }
        table
    }

    /// It has no rows while our default is one of the paper's.
    fn default_beside_mo_es(&self) -> Table {
        let first = &self.sources[0];
        let (name, default) = (self.name, Algorithm::default());
        let caption = format!("{name}: our default, {default}, at {} against mo-es", first.label);
        let mut table = Table::new(&caption, ["Runs of mo-es", "Difference of means", "p"]);
        for source in self.sources.iter().filter(|_| our_default().is_some()) {
            let (ours, theirs) = (first.overall(default), source.overall(MoEs));
            let p = mann_whitney(&ours, &theirs, Alternative::TwoSided).p;
            table.row([source.label.as_str().into(), difference(&ours, &theirs).into(), p.into()]);
        }
        table
    }

    fn add_collapses(&self, table: &mut Table) {
        let has_collapsed = |scores: &[f64]| {
            let (worse, better) = (scores[0].min(scores[1]), scores[0].max(scores[1]));
            better > self.threshold / 2.0 && worse < better / 2.0
        };
        for source in &self.sources {
            let runs = source.of(Es).chain(source.of(MoEs));
            let failed: Vec<_> = runs.filter(|scores| !self.is_success(scores)).collect();
            let collapsed = failed.iter().filter(|scores| has_collapsed(scores)).count();
            let held = (!failed.is_empty()).then(|| yes_or_no(2 * collapsed > failed.len()));
            let (robot, runs) = (self.name.into(), source.label.as_str().into());
            table.row([robot, runs, failed.len().into(), collapsed.into(), held.into()]);
        }
    }
}
