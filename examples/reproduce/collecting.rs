//! Doncieux and Mouret (2009): the ball collector, with and without helper objectives.

use ethogram::CollectorSetup::{self, Both, Control, Diversity, Random, Transition};
use ethogram::report::statistics::{Alternative, mann_whitney, mean, welch};
use ethogram::report::{Cell, Comparison, Document, Learning, Table};
use ethogram::tasks::Collector;
use ethogram::{Result, StudyResults, Summary};

use crate::claims::Claim::{self, Above, Alike};
use crate::claims::{self, LEVEL, difference, yes_or_no};
use crate::protocol::{Protocol, Reading};
use crate::published;

pub const RUNS: u32 = 20;
pub const GENERATIONS: u64 = published::GENERATIONS[3];

/// The paper's first group, whose objectives say nothing about behavior, and its second.
const UNGUIDED: [CollectorSetup; 2] = [Control, Random];
const GUIDED: [CollectorSetup; 3] = [Diversity, Transition, Both];
const CLAIMS: [Claim<CollectorSetup>; 10] = [
    Above(Diversity, Control),
    Above(Diversity, Random),
    Above(Transition, Control),
    Above(Transition, Random),
    Above(Both, Control),
    Above(Both, Random),
    Alike(Control, Random),
    Alike(Diversity, Transition),
    Alike(Diversity, Both),
    Alike(Transition, Both),
];

/// The paper's set-ups, and then our default.
fn setups() -> Vec<CollectorSetup> {
    UNGUIDED.into_iter().chain(GUIDED).chain([CollectorSetup::default()]).collect()
}

pub struct Results {
    protocol: String,
    /// The generation of each reading, and the runs at that point.
    readings: Vec<(u64, StudyResults)>,
}

impl Results {
    pub fn run(protocol: &Protocol, generations: u64) -> Result<Self> {
        let make = |setup: CollectorSetup| setup.evolution(Collector::default());
        let readings = (1..=4).map(|quarter| {
            let generation = generations.saturating_mul(quarter) / 4;
            let reading = Reading::Generations(generation);
            Ok((generation, protocol.read_off("collector", &setups(), reading, make)?))
        });
        Ok(Self { protocol: protocol.describe(), readings: readings.collect::<Result<_>>()? })
    }

    /// The scores beside the published ones, and the verdicts.
    pub fn findings(&self, document: &mut Document) {
        document.heading("Collecting").paragraph(published::COLLECTING_SOURCE);
        document.paragraph(&format!(
            "We made {}, and the paper has {RUNS}. A run's score is the most balls that any of its \
             controllers has delivered in the three episodes, out of 12. The set-up {} is our default.",
            self.protocol,
            CollectorSetup::default()
        ));
        document.table(self.scores());
        document.paragraph(&format!(
            "The paper finds that a t-test separates its two groups of set-ups, and finds no \
             difference within a group. Here it is Welch's two-sided test at the last generation, \
             with and without Bonferroni's correction for the {} pairs.",
            CLAIMS.len()
        ));
        document.table(self.claims()).table(self.repeats()).table(self.one_sided_tests());
    }

    /// Each run, and all plots and tests.
    pub fn details(&self, document: &mut Document) -> Result<()> {
        let (generation, study) = self.last();
        document.heading(&format!("Collector, {generation} generations"));
        document.comparison(&Comparison::of_tests(study)?);
        document.learning(&Learning::new(study).by_generation());
        Ok(())
    }

    fn last(&self) -> &(u64, StudyResults) {
        &self.readings[self.readings.len() - 1]
    }

    fn final_balls(&self, setup: CollectorSetup) -> Vec<f64> {
        balls(&self.last().1, setup)
    }

    fn scores(&self) -> Table {
        let generations = self.readings.iter().map(|&(generation, _)| generation);
        let mut generations: Vec<_> = generations.chain(published::GENERATIONS).collect();
        generations.sort_unstable();
        generations.dedup();
        let columns = ["Set-up", "Runs"].map(str::to_owned).into_iter();
        let columns = columns.chain(generations.iter().map(u64::to_string));
        let mut table = Table::new("Balls by generation: mean (least–most)", columns);
        let mut add = |setup: CollectorSetup, source: &str, figures: Vec<(u64, [f64; 3])>| {
            let cells = generations.iter().map(|generation| {
                let (_, [mean, least, most]) = figures.iter().find(|(at, _)| at == generation)?;
                Some(format!("{mean:.2} ({least}–{most})"))
            });
            let names = [setup.name().into(), source.into()];
            table.row(names.into_iter().chain(cells.map(Cell::from)));
        };
        for setup in setups() {
            let ours = self.readings.iter().map(|(generation, study)| {
                let balls = balls(study, setup);
                let extreme = |pick| balls.iter().copied().fold(f64::NAN, pick);
                (*generation, [mean(&balls), extreme(f64::min as fn(_, _) -> _), extreme(f64::max)])
            });
            add(setup, "ours", ours.collect());
            if let Some(figures) = published::collecting(setup) {
                add(setup, "published", published::GENERATIONS.into_iter().zip(figures).collect());
            }
        }
        table
    }

    fn claims(&self) -> Table {
        let columns = ["Claim"].into_iter().chain(claims::COLUMNS);
        let mut table = Table::new("Collector: the paper's t-tests", columns);
        for claim in CLAIMS {
            let cells = claim.judge(|setup| self.final_balls(setup), welch, CLAIMS.len());
            table.row([claim.text().into()].into_iter().chain(cells));
        }
        table
    }

    /// The paper's test of whether the whole sequence was learned.
    fn repeats(&self) -> Table {
        let caption = "Champions that deliver two balls in one episode";
        let mut table = Table::new(caption, ["Set-up", "The paper's claim", "Champions", "Held"]);
        for setup in setups() {
            let runs: Vec<_> = runs(&self.last().1, setup).collect();
            let count = runs.iter().filter(|run| CollectorSetup::delivers_twice(run)).count();
            let claim = published::collecting(setup).map(|_| GUIDED.contains(&setup));
            table.row([
                setup.name().into(),
                claim.map(|some_do| if some_do { "some do" } else { "none does" }).into(),
                format!("{count} of {}", runs.len()).into(),
                claim.map(|some_do| yes_or_no(some_do == (count > 0))).into(),
            ]);
        }
        table
    }

    fn one_sided_tests(&self) -> Table {
        let columns = ["Claim", "Difference of means", "Mann-Whitney p", "Welch p", "Held in both"];
        let mut table = Table::new("Collector: one-sided tests", columns);
        let mut add = |setup: CollectorSetup, other: &str, theirs: &[f64]| {
            let ours = self.final_balls(setup);
            let ranks = mann_whitney(&ours, theirs, Alternative::Greater).p;
            let means = welch(&ours, theirs, Alternative::Greater).p;
            table.row([
                format!("{setup} is above {other}").into(),
                difference(&ours, theirs).into(),
                ranks.into(),
                means.into(),
                yes_or_no(ranks < LEVEL && means < LEVEL).into(),
            ]);
        };
        let pooled = UNGUIDED.map(|setup| self.final_balls(setup)).concat();
        for setup in GUIDED {
            add(setup, "control and random pooled", &pooled);
        }
        for setup in GUIDED {
            add(CollectorSetup::default(), setup.name(), &self.final_balls(setup));
        }
        table
    }
}

fn runs(study: &StudyResults, setup: CollectorSetup) -> impl Iterator<Item = &Summary> {
    let own = study.conditions.iter().filter(move |condition| condition.name == setup.name());
    own.flat_map(|condition| &condition.runs)
}

fn balls(study: &StudyResults, setup: CollectorSetup) -> Vec<f64> {
    runs(study, setup).map(|run| run.scores()[0]).collect()
}
