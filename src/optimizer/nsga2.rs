//! Deb, Pratap, Agarwal and Meyarivan (2002), *A Fast and Elitist Multiobjective Genetic Algorithm:
//! NSGA-II*, IEEE Transactions on Evolutionary Computation 6(2).
//!
//! As in Doncieux and Mouret's experiments, the first generation is twice the population, and a
//! tournament goes by dominance rather than by front. Ties are broken at random.

use std::cmp::Ordering;
use std::sync::Arc;

use ndarray::{Array2, ArrayView2, Axis};
use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};

use super::population::{MAX_POPULATION, Population, breed, check_genomes, check_problem};
use super::samples::not_started;
use super::{Candidate, Elite, Elites, Genome, Optimizer, Problem, Variation};
use crate::error::{check_range, check_size};
use crate::random::Generator;
use crate::selection::{ParetoFronts, Standing, checked_best_first, non_dominated_sort};
use crate::{Error, Result, Scores, Selection, Settings, State};

/// Evolves a Pareto front, on any kind of genome that has a [`Variation`].
///
/// Parents and children compete for survival together. [`ask`](Optimizer::ask) lists the parents
/// again, ahead of the children, only if their scores can change: if the problem is
/// [noisy](Problem::noisy) or has helper objectives. [`elites`](Optimizer::elites) gives the front.
///
/// ```
/// use ethogram::ndarray::Array2;
/// use ethogram::optimizer::{Bounds, Nsga2, SimulatedBinary};
/// use ethogram::{Optimizer, Problem, Scores};
///
/// // Be near 0, and be near 2.
/// let bounds = Bounds::cube(1, -10.0..=10.0)?;
/// let mut optimizer = Nsga2::builder(SimulatedBinary::builder(&bounds).build()?).build()?;
/// optimizer.start(&Problem::within(&bounds).with_objectives(2))?;
/// for _ in 0..20 {
///     let candidates = optimizer.ask()?;
///     let scores = Array2::from_shape_fn((candidates.len(), 2), |(row, objective)| {
///         -f64::from(candidates[row].genome[0] - [0.0, 2.0][objective]).powi(2)
///     });
///     optimizer.tell(&Scores::new(scores))?;
/// }
/// let front = optimizer.elites().unwrap().members;
/// assert!(front.iter().all(|elite| (-0.1..2.1).contains(&elite.genome[0])));
/// # Ok::<(), ethogram::Error>(())
/// ```
pub struct Nsga2<G> {
    settings: Nsga2Builder<G>,
    search: Option<(Problem<G>, Pool<G>)>,
}

/// The settings of [`Nsga2`].
#[must_use]
pub struct Nsga2Builder<G> {
    population_size: usize,
    variation: Box<dyn Variation<G>>,
    selection: Box<dyn Selection>,
}

/// The parents, followed by their children.
#[derive(Serialize, Deserialize)]
struct Pool<G> {
    population: Population<G>,
    /// What the parents survived with. The first generation has no parents.
    parent_scores: Array2<f64>,
    parent_measures: Array2<f64>,
}

impl<G: Genome> Nsga2<G> {
    /// The usual settings, with children made by `variation`.
    pub fn builder(variation: impl Variation<G> + 'static) -> Nsga2Builder<G> {
        Nsga2Builder {
            population_size: 100,
            variation: Box::new(variation),
            selection: Box::new(ParetoFronts::with_crowding()),
        }
    }
}

impl<G: Genome> Nsga2Builder<G> {
    /// The number of survivors, and of children a generation, from 2 to 10⁶. Default 100.
    pub fn population_size(self, population_size: usize) -> Self {
        Self { population_size, ..self }
    }

    /// What decides who survives, and who wins a tournament in which neither dominates. Default
    /// [`ParetoFronts::with_crowding`].
    pub fn selection(self, selection: impl Selection + 'static) -> Self {
        Self { selection: Box::new(selection), ..self }
    }

    /// Checks the settings.
    pub fn build(self) -> Result<Nsga2<G>> {
        check_range("population_size", self.population_size, 2..=MAX_POPULATION)?;
        Ok(Nsga2 { settings: self, search: None })
    }
}

impl<G: Genome> Pool<G> {
    /// How many leading candidates keep their scores, and so are not listed.
    fn unlisted(&self, problem: &Problem<G>) -> usize {
        if problem.noisy || problem.columns.helpers > 0 { 0 } else { self.parent_scores.nrows() }
    }

    /// The parents' kept scores, followed by their children's.
    fn after_parents(&self, children: &Scores) -> Result<Scores> {
        let width = self.parent_measures.ncols();
        check_size("columns of measures, as before", width, children.measures().ncols())?;
        let stack = |top: &Array2<f64>, bottom: ArrayView2<f64>| {
            ndarray::concatenate(Axis(0), &[top.view(), bottom.view()]).map_err(Error::usage)
        };
        Scores::new(stack(&self.parent_scores, children.values())?)
            .with_steps(children.steps())
            .with_measures(stack(&self.parent_measures, children.measures())?)
    }
}

impl<G: Genome> Optimizer for Nsga2<G> {
    type Genome = G;

    fn start(&mut self, problem: &Problem<G>) -> Result<()> {
        let Nsga2Builder { population_size, variation, selection } = &self.settings;
        check_problem(problem, selection, 2 * population_size)?;
        let pool = Pool {
            population: Population::draw(problem, 2 * population_size, &**variation)?,
            parent_scores: Array2::zeros((0, problem.columns.count())),
            parent_measures: Array2::zeros((0, 0)),
        };
        self.search = Some((problem.clone(), pool));
        Ok(())
    }

    fn ask(&mut self) -> Result<&[Candidate<G>]> {
        let (problem, pool) = self.search.as_mut().ok_or_else(not_started)?;
        let unlisted = pool.unlisted(problem);
        Ok(&pool.population.ask()[unlisted..])
    }

    fn tell(&mut self, scores: &Scores) -> Result<()> {
        let Nsga2Builder { population_size, variation, selection } = &self.settings;
        let (problem, pool) = self.search.as_mut().ok_or_else(not_started)?;
        let unlisted = pool.unlisted(problem);
        pool.population.check_scores(problem, 2 * population_size - unlisted, scores)?;
        let scores = if unlisted == 0 { scores } else { &pool.after_parents(scores)? };

        let population = &mut pool.population;
        let standings = checked_best_first(selection, scores, population.seed(problem, "ties"))?;
        let survivors = &standings[..*population_size];

        let mut generator = population.seed(problem, "variation").generator();
        let mut winners = tournaments(survivors, scores, &mut generator).into_iter().cycle();
        let children = breed(&**variation, *population_size, &mut generator, |_| {
            &*population.candidates[winners.next().unwrap_or_default()].genome
        });
        let kept: Vec<_> = survivors.iter().map(|survivor| survivor.candidate).collect();
        population.advance(&kept, children);
        pool.parent_scores = select_rows(scores.values(), &kept);
        pool.parent_measures = select_rows(scores.measures(), &kept);
        Ok(())
    }

    fn save(&self) -> Result<State> {
        State::encode(&self.search.as_ref().ok_or_else(not_started)?.1)
    }

    fn restore(&mut self, state: &State) -> Result<()> {
        let (problem, pool) = self.search.as_mut().ok_or_else(not_started)?;
        let (saved, size): (Pool<G>, _) = (state.decode()?, self.settings.population_size);
        check_size("saved candidates", 2 * size, saved.population.candidates.len())?;
        let (parents, columns) = saved.parent_scores.dim();
        check_size("saved parents", if parents == 0 { 0 } else { size }, parents)?;
        check_size("rows of saved measures", parents, saved.parent_measures.nrows())?;
        check_size("columns of saved scores", problem.columns.count(), columns)?;
        check_genomes(problem, &*self.settings.variation, saved.population.genomes())?;
        *pool = saved;
        Ok(())
    }

    fn settings(&self) -> Settings {
        Settings::new("nsga2")
            .with("population_size", self.settings.population_size)
            .with("variation", self.settings.variation.settings())
            .with("selection", self.settings.selection.settings())
    }

    /// The survivors that no other survivor dominates, helper objectives included.
    fn elites(&self) -> Option<Elites<G>> {
        let (_, pool) = self.search.as_ref()?;
        let fronts = non_dominated_sort(pool.parent_scores.view());
        let members = (0..fronts.len()).filter(|&parent| fronts[parent] == 0).map(|parent| Elite {
            genome: Arc::clone(&pool.population.candidates[parent].genome),
            scores: pool.parent_scores.row(parent).to_vec(),
            cell: Vec::new(),
        });
        Some(Elites { grid: Vec::new(), members: members.collect() })
    }
}

/// `table.select(Axis(0), rows)`, which is several times slower on narrow tables.
fn select_rows(table: ArrayView2<f64>, rows: &[usize]) -> Array2<f64> {
    Array2::from_shape_fn((rows.len(), table.ncols()), |(row, column)| table[[rows[row], column]])
}

/// As many winners as there are survivors: two shuffles are cut into pairs, so each competes twice.
fn tournaments(survivors: &[Standing], scores: &Scores, generator: &mut Generator) -> Vec<usize> {
    let mut entrants = survivors.repeat(2);
    entrants.chunks_mut(survivors.len()).for_each(|half| half.shuffle(generator));
    let winner = |[a, b]: &[Standing; 2]| {
        let order = dominance(scores, a.candidate, b.candidate);
        // The shuffle has already tossed the coin for a tie.
        if order.then(a.tie_break.total_cmp(&b.tie_break)).is_ge() {
            a.candidate
        } else {
            b.candidate
        }
    };
    entrants.as_chunks().0.iter().map(winner).collect()
}

/// `Greater` if `a` dominates `b`, `Less` if `b` dominates `a`. Anything dominates a failure.
fn dominance(scores: &Scores, a: usize, b: usize) -> Ordering {
    let values = scores.values();
    let ahead = |a, b| {
        (0..values.ncols())
            .fold(false, |any, column| any | (values[[a, column]] > values[[b, column]]))
    };
    scores.has_failed(b).cmp(&scores.has_failed(a)).then(ahead(a, b).cmp(&ahead(b, a)))
}
