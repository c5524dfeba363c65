//! The steady-state algorithm (SSA) of Massagué Respall and Nolfi (2021), *Development of Multiple
//! Behaviors in Evolving Robots*, Robotics 10(1). With Pareto fronts as its selection it is MO-SSA.

use ndarray::s;
use rand::Rng;

use super::iso_line::check_weights;
use super::population::{MAX_POPULATION, Population, check_problem};
use super::samples::not_started;
use super::{Candidate, Optimizer, Problem, Weights};
use crate::error::{check_positive, check_range, check_size};
use crate::selection::{AverageRank, checked_best_first};
use crate::{Result, Scores, Seed, Selection, Settings, State};

/// Each generation, replaces the worse half of the population by mutated copies of the better half.
///
/// All candidates start as the problem's first genome. Survivors are listed again under their ids,
/// best first and ahead of the children, so that none lives on by one lucky episode.
///
/// ```
/// use ethogram::optimizer::SteadyState;
/// use ethogram::{Optimizer, Problem, Scores, Weights};
///
/// let mut optimizer = SteadyState::builder().sigma(0.05).build()?;
/// optimizer.start(&Problem::starting_at(Weights::ones(3)))?;
/// let score = |genes: &Weights| -f64::from(genes.dot(genes));
/// for _ in 0..100 {
///     let scores = Scores::single(optimizer.ask()?.iter().map(|c| score(&c.genome)));
///     optimizer.tell(&scores)?;
/// }
/// assert!(score(&optimizer.ask()?[0].genome) > -0.01);
/// # Ok::<(), ethogram::Error>(())
/// ```
pub struct SteadyState {
    settings: SteadyStateBuilder,
    search: Option<(Problem<Weights>, Population<Weights>)>,
}

/// The settings of [`SteadyState`].
#[must_use]
pub struct SteadyStateBuilder {
    population_size: usize,
    sigma: f32,
    crossover_probability: f64,
    selection: Box<dyn Selection>,
}

impl SteadyState {
    /// The paper's settings.
    pub fn builder() -> SteadyStateBuilder {
        SteadyStateBuilder {
            population_size: 40,
            sigma: 0.02,
            crossover_probability: 0.8,
            selection: Box::new(AverageRank),
        }
    }
}

impl SteadyStateBuilder {
    /// The number of candidates, from 2 to 10⁶. Default 40. If it is odd, the middle one survives.
    pub fn population_size(self, population_size: usize) -> Self {
        Self { population_size, ..self }
    }

    /// The standard deviation of the noise on each of a child's genes. Default 0.02.
    pub fn sigma(self, sigma: f32) -> Self {
        Self { sigma, ..self }
    }

    /// The chance that a copy is first crossed, at two points, with another survivor. Default 0.8.
    pub fn crossover_probability(self, crossover_probability: f64) -> Self {
        Self { crossover_probability, ..self }
    }

    /// What decides the better half. Default [`AverageRank`]. Ties are broken at random.
    pub fn selection(self, selection: impl Selection + 'static) -> Self {
        Self { selection: Box::new(selection), ..self }
    }

    /// Checks the settings.
    pub fn build(self) -> Result<SteadyState> {
        check_range("population_size", self.population_size, 2..=MAX_POPULATION)?;
        check_positive("sigma", self.sigma)?;
        check_range("crossover_probability", self.crossover_probability, 0.0..=1.0)?;
        Ok(SteadyState { settings: self, search: None })
    }

    /// The child of survivor number `rank`.
    fn child(&self, survivors: &[&Weights], rank: usize, seed: Seed) -> Weights {
        let mut generator = seed.stream("crossover").generator();
        let genes = survivors[rank].len();
        let (mut ends, mut middle, mut cuts) = (survivors[rank], survivors[rank], [0, 0]);
        if survivors.len() > 1 && generator.random_bool(self.crossover_probability) {
            let mate = (rank + generator.random_range(1..survivors.len())) % survivors.len();
            *(if generator.random() { &mut middle } else { &mut ends }) = survivors[mate];
            cuts = cuts.map(|_| generator.random_range(0..=genes));
            cuts.sort_unstable();
        }
        let mut noise = vec![0.0; genes];
        seed.fill_normal(&mut noise);
        let mut child = Weights::from(noise);
        for (parent, part) in
            [(ends, 0..cuts[0]), (middle, cuts[0]..cuts[1]), (ends, cuts[1]..genes)]
        {
            let mutate = |gene: &mut f32, inherited: &f32| *gene = inherited + self.sigma * *gene;
            child.slice_mut(s![part.clone()]).zip_mut_with(&parent.slice(s![part]), mutate);
        }
        child
    }
}

impl Optimizer for SteadyState {
    type Genome = Weights;

    fn start(&mut self, problem: &Problem<Weights>) -> Result<()> {
        let size = self.settings.population_size;
        check_problem(problem, &self.settings.selection, size)?;
        let first = problem.initial_genome(0);
        check_weights(&first)?;
        self.search = Some((problem.clone(), Population::new(std::iter::repeat_n(first, size))));
        Ok(())
    }

    fn ask(&mut self) -> Result<&[Candidate<Weights>]> {
        let (_, population) = self.search.as_mut().ok_or_else(not_started)?;
        Ok(population.ask())
    }

    fn tell(&mut self, scores: &Scores) -> Result<()> {
        let (problem, population) = self.search.as_mut().ok_or_else(not_started)?;
        let size = self.settings.population_size;
        population.check_scores(problem, size, scores)?;
        let ties = population.seed(problem, "ties");
        let standings = checked_best_first(&self.settings.selection, scores, ties)?;
        let kept: Vec<_> =
            standings[..size.div_ceil(2)].iter().map(|best| best.candidate).collect();

        let survivors: Vec<_> =
            kept.iter().map(|&index| &*population.candidates[index].genome).collect();
        let seed = population.seed(problem, "variation");
        let child = |rank| self.settings.child(&survivors, rank, seed.at(rank as u64));
        let children = (0..size / 2).map(child).collect();
        population.advance(&kept, children);
        Ok(())
    }

    fn save(&self) -> Result<State> {
        State::encode(&self.search.as_ref().ok_or_else(not_started)?.1)
    }

    fn restore(&mut self, state: &State) -> Result<()> {
        let (_, population) = self.search.as_mut().ok_or_else(not_started)?;
        let saved: Population<Weights> = state.decode()?;
        check_size("saved candidates", population.candidates.len(), saved.candidates.len())?;
        for (ours, theirs) in population.genomes().zip(saved.genomes()) {
            check_size("genes in each saved genome", ours.len(), theirs.len())?;
        }
        *population = saved;
        Ok(())
    }

    fn settings(&self) -> Settings {
        Settings::new("steady-state")
            .with("population_size", self.settings.population_size)
            .with("sigma", self.settings.sigma)
            .with("crossover_probability", self.settings.crossover_probability)
            .with("selection", self.settings.selection.settings())
    }
}
