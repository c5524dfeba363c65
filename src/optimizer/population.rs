//! What the optimizers that breed candidates from parents have in common.

use serde::{Deserialize, Serialize};

use super::{Candidate, Genome, Problem, Variation};
use crate::error::check_range;
use crate::random::Generator;
use crate::{Error, Result, Scores, Seed, Selection, State};

/// The most candidates that a population or a batch may have.
pub(super) const MAX_POPULATION: usize = 1_000_000;

/// The most that the genomes of one generation may take up when saved.
const MAX_BYTES: u64 = 16 << 30;

/// The candidates of the present generation, and the counters that go with them.
#[derive(Serialize, Deserialize)]
pub(super) struct Population<G> {
    generation: u64,
    next_id: u64,
    pub(super) candidates: Vec<Candidate<G>>,
    #[serde(skip)]
    asked: bool,
}

impl<G: Genome> Population<G> {
    pub(super) fn new(genomes: impl IntoIterator<Item = G>) -> Self {
        let mut population =
            Self { generation: 0, next_id: 0, candidates: Vec::new(), asked: false };
        population.add(genomes);
        population
    }

    /// The first `count` genomes of `problem`, once `variation` has accepted them.
    pub(super) fn draw(
        problem: &Problem<G>,
        count: usize,
        variation: &dyn Variation<G>,
    ) -> Result<Self> {
        let population = Self::new((0..count as u64).map(|index| problem.initial_genome(index)));
        check_genomes(problem, variation, population.genomes())?;
        Ok(population)
    }

    pub(super) fn genomes(&self) -> impl Iterator<Item = &G> {
        self.candidates.iter().map(|candidate| &*candidate.genome)
    }

    /// The candidates, which then wait for their scores.
    pub(super) fn ask(&mut self) -> &[Candidate<G>] {
        self.asked = true;
        &self.candidates
    }

    /// Refuses scores that do not answer an [`ask`](Self::ask) for `count` candidates.
    pub(super) fn check_scores(
        &self,
        problem: &Problem<G>,
        count: usize,
        scores: &Scores,
    ) -> Result<()> {
        if !self.asked {
            return Err(Error::usage("`tell` needs the candidates of an `ask` before it"));
        }
        scores.check(count, problem.columns)?;
        let partial =
            || Error::usage("this optimizer needs every candidate scored on every reward");
        scores.is_complete().then_some(()).ok_or_else(partial)
    }

    /// This generation's seed for one purpose.
    pub(super) fn seed(&self, problem: &Problem<G>, purpose: &str) -> Seed {
        problem.seed.stream(purpose).at(self.generation)
    }

    /// Starts the next generation, with the candidates at `survivors` followed by `children`.
    pub(super) fn advance(&mut self, survivors: &[usize], children: Vec<G>) {
        self.candidates = survivors.iter().map(|&index| self.candidates[index].clone()).collect();
        self.generation = self.generation.wrapping_add(1);
        self.asked = false;
        self.add(children);
    }

    fn add(&mut self, genomes: impl IntoIterator<Item = G>) {
        self.candidates.extend(genomes.into_iter().map(|genome| {
            let id = self.next_id;
            self.next_id = id.wrapping_add(1);
            Candidate::new(id, genome)
        }));
    }
}

/// `count` children, two from each pair of parents that `choose` gives.
pub(super) fn breed<'a, G: 'a>(
    variation: &dyn Variation<G>,
    count: usize,
    generator: &mut Generator,
    mut choose: impl FnMut(&mut Generator) -> &'a G,
) -> Vec<G> {
    let mut children = Vec::with_capacity(count + 1);
    while children.len() < count {
        let parents = [choose(generator), choose(generator)];
        children.extend(variation.children(parents, generator));
    }
    children.truncate(count);
    children
}

/// Refuses genomes that `variation` cannot vary, or that are not of the problem's kind.
pub(super) fn check_genomes<'a, G: Genome>(
    problem: &Problem<G>,
    variation: &dyn Variation<G>,
    mut genomes: impl Iterator<Item = &'a G>,
) -> Result<()> {
    let first = problem.initial_genome(0);
    genomes.try_for_each(|genome| {
        variation.check_genome(genome)?;
        variation.check_parents([&first, genome])
    })
}

/// Refuses a problem that has no reward, columns that `selection` cannot rank, or genomes too large
/// to hold `count` of.
pub(super) fn check_problem<G: Genome>(
    problem: &Problem<G>,
    selection: &dyn Selection,
    count: usize,
) -> Result<()> {
    check_range("objectives", problem.columns.rewards, 1..=usize::from(u16::MAX))?;
    selection.check_columns(problem.columns)?;
    let bytes = State::encode(&problem.initial_genome(0))?.0.len();
    if (count as u64).saturating_mul(bytes as u64) > MAX_BYTES {
        return Err(Error::usage(format!(
            "{count} genomes of {bytes} bytes need more than 16 GiB: use a smaller population"
        )));
    }
    Ok(())
}
