//! What every optimizer offers, and what it is given.

use std::sync::Arc;

use ndarray::Array1;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::random::Generator;
use crate::scores::{Columns, Measures, Scores};
use crate::{Result, Seed, Settings, State};

/// What evolves. Any type with these traits is one.
pub trait Genome: Clone + Serialize + DeserializeOwned + Send + Sync + 'static {}

impl<G: Clone + Serialize + DeserializeOwned + Send + Sync + 'static> Genome for G {}

/// The genome of a network of fixed shape, or of any problem in real numbers.
pub type Weights = Array1<f32>;

/// Searches by proposing candidates and being told their scores, which it maximizes.
///
/// The calls come in this order: [`start`](Self::start), perhaps [`restore`](Self::restore), and
/// then [`ask`](Self::ask) and [`tell`](Self::tell) in turn. All randomness comes from
/// [`Problem::seed`].
///
/// `docs/algorithms.md` implements one. This drives one without an environment:
///
/// ```
/// use ethogram::optimizer::CmaEs;
/// use ethogram::{Optimizer, Problem, Scores, Weights};
///
/// let score = |x: &Weights| -f64::from((x[0] - 3.0).powi(2) + x[1].powi(2));
/// let mut optimizer = CmaEs::builder().sigma(1.0).build()?;
/// optimizer.start(&Problem::starting_at(Weights::zeros(2)))?;
/// for _ in 0..100 {
///     let scores = Scores::single(optimizer.ask()?.iter().map(|one| score(&one.genome)));
///     optimizer.tell(&scores)?;
/// }
/// assert!(score(&optimizer.center()?) > -1e-6);
/// # Ok::<(), ethogram::Error>(())
/// ```
pub trait Optimizer: Send {
    /// What it searches over.
    type Genome: Genome;

    /// Begins a search, forgetting any earlier one. Refuses a problem that it cannot work on.
    fn start(&mut self, problem: &Problem<Self::Genome>) -> Result<()>;

    /// The candidates of this generation. Asking again before [`tell`](Self::tell) gives the same.
    fn ask(&mut self) -> Result<&[Candidate<Self::Genome>]>;

    /// Ends the generation with one row of scores per candidate, in the order of
    /// [`ask`](Self::ask). After an error the optimizer is unchanged.
    fn tell(&mut self, scores: &Scores) -> Result<()>;

    /// All that it needs in order to go on exactly, for a checkpoint. Called between generations.
    fn save(&self) -> Result<State>;

    /// Takes back what [`save`](Self::save) gave, after a [`start`](Self::start) on the same problem.
    fn restore(&mut self, state: &State) -> Result<()>;

    /// Its name and settings, which a resumed run must not change. By default, only the name of its
    /// type, without type parameters: list a selection here, or a change of it goes unnoticed.
    fn settings(&self) -> Settings {
        Settings::named_after::<Self>()
    }

    /// The genome that should challenge the champion after this generation, such as the center of a
    /// distribution. By default `None`, which leaves it to the candidate with the best mean reward.
    fn recommend(&self) -> Option<Arc<Self::Genome>> {
        None
    }

    /// The Pareto front or the archive, if it keeps one.
    fn elites(&self) -> Option<Elites<Self::Genome>> {
        None
    }
}

impl<O: Optimizer + ?Sized> Optimizer for Box<O> {
    type Genome = O::Genome;

    fn start(&mut self, problem: &Problem<O::Genome>) -> Result<()> {
        (**self).start(problem)
    }
    fn ask(&mut self) -> Result<&[Candidate<O::Genome>]> {
        (**self).ask()
    }
    fn tell(&mut self, scores: &Scores) -> Result<()> {
        (**self).tell(scores)
    }
    fn save(&self) -> Result<State> {
        (**self).save()
    }
    fn restore(&mut self, state: &State) -> Result<()> {
        (**self).restore(state)
    }
    fn settings(&self) -> Settings {
        (**self).settings()
    }
    fn recommend(&self) -> Option<Arc<O::Genome>> {
        (**self).recommend()
    }
    fn elites(&self) -> Option<Elites<O::Genome>> {
        (**self).elites()
    }
}

/// What an optimizer is told before it starts. An [`Evolution`](crate::Evolution) makes this itself.
///
/// ```
/// use ethogram::{Problem, Weights};
///
/// let problem = Problem::sampling(|seed| {
///     let mut genes = vec![0.0; 5];
///     seed.fill_normal(&mut genes);
///     Weights::from(genes)
/// });
/// let problem = problem.with_objectives(2).with_seed(7);
/// assert_eq!(problem.initial_genome(0), problem.initial_genome(0));
/// assert_ne!(problem.initial_genome(0), problem.initial_genome(1));
/// ```
#[derive(Clone)]
#[non_exhaustive]
pub struct Problem<G> {
    /// The source of all the optimizer's randomness.
    pub seed: Seed,
    /// The columns of the scores that it will be told.
    pub columns: Columns,
    /// The measures that come with the scores.
    pub measures: Measures,
    /// Whether a genome's scores may differ when it is evaluated again. An optimizer that keeps
    /// survivors then lists them again, so that none lives on by one lucky score.
    pub noisy: bool,
    initial: Arc<dyn Fn(Seed) -> G + Send + Sync>,
}

impl<G: Genome> Problem<G> {
    /// One objective and seed 0, with a search that starts at `genome`.
    pub fn starting_at(genome: G) -> Self {
        Self::sampling(move |_| genome.clone())
    }

    /// One objective and seed 0, with first genomes drawn by `initial`.
    pub fn sampling(initial: impl Fn(Seed) -> G + Send + Sync + 'static) -> Self {
        Self {
            seed: Seed(0),
            columns: Columns::new(1),
            measures: Measures::default(),
            noisy: false,
            initial: Arc::new(initial),
        }
    }

    /// Sets the number of objectives.
    #[must_use]
    pub fn with_objectives(self, count: usize) -> Self {
        self.with_columns(Columns::new(count))
    }

    /// Sets the columns, for a problem with helper objectives.
    #[must_use]
    pub fn with_columns(self, columns: Columns) -> Self {
        Self { columns, ..self }
    }

    /// Sets the measures that come with the scores.
    #[must_use]
    pub fn with_measures(self, measures: Measures) -> Self {
        Self { measures, ..self }
    }

    /// Says whether scores are [noisy](Self::noisy). By default they are not.
    #[must_use]
    pub fn with_noise(self, noisy: bool) -> Self {
        Self { noisy, ..self }
    }

    /// Sets the seed.
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed: Seed(seed), ..self }
    }

    /// The first genome number `index`. An optimizer that needs only one takes number 0.
    pub fn initial_genome(&self, index: u64) -> G {
        (self.initial)(self.seed.stream("initial").at(index))
    }
}

/// A genome that an optimizer wants scored.
#[derive(Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Candidate<G: ?Sized> {
    /// Unique within the run. A survivor is listed again under its id, with the same genome, and a
    /// deterministic task does not evaluate it again.
    pub id: u64,
    /// What is to be scored.
    pub genome: Arc<G>,
    /// The one reward that it is wanted for, or `None` for all of them.
    pub only: Option<usize>,
    /// Candidates of a generation that share a group face the same episodes.
    pub seed_group: u64,
}

impl<G> Candidate<G> {
    /// A candidate that is wanted for every reward, on episodes of its own.
    pub fn new(id: u64, genome: G) -> Self {
        Self { id, genome: Arc::new(genome), only: None, seed_group: id }
    }
}

impl<G: ?Sized> Clone for Candidate<G> {
    fn clone(&self) -> Self {
        Self { genome: Arc::clone(&self.genome), ..*self }
    }
}

/// Makes new genomes from old ones, for the optimizers that work on any kind of genome.
///
/// ```
/// use ethogram::optimizer::{Nsga2, Variation};
/// use ethogram::rand::Rng;
/// use ethogram::random::Generator;
/// use ethogram::{Optimizer, Problem, Scores};
///
/// /// The genome is 16 bits, of which a child has one flipped.
/// struct FlipOne;
///
/// impl Variation<u16> for FlipOne {
///     fn children(&self, parents: [&u16; 2], generator: &mut Generator) -> [u16; 2] {
///         parents.map(|&bits| bits ^ (1 << generator.random_range(0..16)))
///     }
/// }
///
/// let mut optimizer = Nsga2::builder(FlipOne).population_size(20).build()?;
/// optimizer.start(&Problem::starting_at(0))?;
/// for _ in 0..60 {
///     let ones = optimizer.ask()?.iter().map(|one| one.genome.count_ones().into());
///     let scores = Scores::single(ones);
///     optimizer.tell(&scores)?;
/// }
/// assert_eq!(*optimizer.elites().unwrap().members[0].genome, u16::MAX);
/// # Ok::<(), ethogram::Error>(())
/// ```
pub trait Variation<G>: Send + Sync {
    /// Two children. Without crossover, each is a mutated copy of one parent.
    fn children(&self, parents: [&G; 2], generator: &mut Generator) -> [G; 2];

    /// Refuses, before a run starts, a first genome that it cannot vary.
    fn check_genome(&self, genome: &G) -> Result<()> {
        let _ = genome;
        Ok(())
    }

    /// Refuses two genomes, first ones or restored ones, that it cannot cross with each other.
    fn check_parents(&self, parents: [&G; 2]) -> Result<()> {
        let _ = parents;
        Ok(())
    }

    /// Its name and settings. By default, the name of its type.
    fn settings(&self) -> Settings {
        Settings::named_after::<Self>()
    }
}

/// The several solutions that an optimizer holds: a Pareto front, or the cells of an archive.
#[derive(Debug)]
pub struct Elites<G: ?Sized> {
    /// The axes of an archive's grid. A Pareto front has none.
    pub grid: Vec<GridAxis>,
    /// The solutions.
    pub members: Vec<Elite<G>>,
}

/// One member of [`Elites`].
#[derive(Debug)]
pub struct Elite<G: ?Sized> {
    /// The solution.
    pub genome: Arc<G>,
    /// The scores that it was kept for: the rewards, and then any helpers.
    pub scores: Vec<f64>,
    /// Its cell's index on each axis of the grid.
    pub cell: Vec<usize>,
}

/// One axis of an archive's grid, cut into equal cells.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GridAxis {
    /// What it measures.
    pub name: String,
    /// Where the first cell starts.
    pub low: f64,
    /// Where the last cell ends.
    pub high: f64,
    /// The number of cells.
    pub cells: usize,
}
