//! MAP-Elites: Mouret and Clune (2015), *Illuminating Search Spaces by Mapping Elites*,
//! arXiv:1504.04909.

use std::ops::RangeInclusive;
use std::sync::Arc;

use rand::Rng;
use serde::{Deserialize, Serialize};

use super::archive::{Archive, Grid, Member};
use super::population::{MAX_POPULATION, Population, breed, check_genomes, check_problem};
use super::samples::not_started;
use super::{Candidate, Elite, Elites, Genome, GridAxis, Optimizer, Problem, Variation};
use crate::error::{check_range, check_size};
use crate::selection::{GradientSum, checked_utilities};
use crate::{Error, Result, Scores, Selection, Settings, State};

/// Keeps the best genome found in each cell of a grid over the problem's measures.
///
/// A candidate takes a cell if its mean reward beats the holder's. It is scored only once, so on a
/// noisy problem the archive's scores flatter. Helper objectives never decide who holds a cell, only
/// [who breeds](MapElitesBuilder::selection). [`elites`](Optimizer::elites) gives the archive.
///
/// ```
/// use ethogram::ndarray::Array2;
/// use ethogram::optimizer::{Bounds, IsoLine, MapElites};
/// use ethogram::scores::Measures;
/// use ethogram::{Optimizer, Problem, Scores};
///
/// // For each value of the first gene, the shortest vector.
/// let mut optimizer = MapElites::builder(IsoLine::default()).measure("x", -1.0..=1.0, 10).build()?;
/// let measures = Measures::default().with("x", 1);
/// optimizer.start(&Problem::within(&Bounds::cube(3, -1.0..=1.0)?).with_measures(measures))?;
/// for _ in 0..100 {
///     let batch = optimizer.ask()?;
///     let x = Array2::from_shape_fn((batch.len(), 1), |(row, _)| batch[row].genome[0].into());
///     let scores = Scores::single(batch.iter().map(|c| -f64::from(c.genome.dot(&*c.genome))));
///     optimizer.tell(&scores.with_measures(x)?)?;
/// }
/// assert_eq!(optimizer.elites().unwrap().members.len(), 10);
/// # Ok::<(), ethogram::Error>(())
/// ```
pub struct MapElites<G> {
    settings: MapElitesBuilder<G>,
    search: Option<Search<G>>,
}

/// The settings of [`MapElites`].
#[must_use]
pub struct MapElitesBuilder<G> {
    measures: Vec<GridAxis>,
    batch_size: usize,
    variation: Box<dyn Variation<G>>,
    selection: Option<Box<dyn Selection>>,
}

struct Search<G> {
    problem: Problem<G>,
    grid: Grid,
    progress: Progress<G>,
}

#[derive(Serialize, Deserialize)]
struct Progress<G> {
    batch: Population<G>,
    /// The grid that the archive's cells are numbered on.
    axes: Vec<GridAxis>,
    archive: Archive<G>,
}

impl<G: Genome> MapElites<G> {
    /// The usual settings, with children made by `variation`; for a network's weights, take
    /// [`IsoLine`](super::IsoLine). Add at least one [`measure`](MapElitesBuilder::measure).
    pub fn builder(variation: impl Variation<G> + 'static) -> MapElitesBuilder<G> {
        let variation = Box::new(variation);
        MapElitesBuilder { measures: Vec::new(), batch_size: 64, variation, selection: None }
    }
}

impl<G: Genome> MapElitesBuilder<G> {
    /// Gives the grid an axis for each value of the measure `name`, cut into `cells` equal cells.
    ///
    /// A value outside `range` counts for the nearest cell. The grid may have up to 10⁹ cells in all;
    /// only the filled ones take memory.
    pub fn measure(
        mut self,
        name: impl Into<String>,
        range: RangeInclusive<f64>,
        cells: usize,
    ) -> Self {
        let (low, high) = range.into_inner();
        self.measures.push(GridAxis { name: name.into(), low, high, cells });
        self
    }

    /// The number of candidates a generation, from 1 to 10⁶. Default 64.
    pub fn batch_size(self, batch_size: usize) -> Self {
        Self { batch_size, ..self }
    }

    /// Makes each parent the better of two random elites, by the utility that `selection` gave them
    /// in their own generation.
    ///
    /// By default all elites are equally likely to breed, as in the paper, unless the problem has
    /// helper objectives: then the selection is [`GradientSum`].
    pub fn selection(self, selection: impl Selection + 'static) -> Self {
        Self { selection: Some(Box::new(selection)), ..self }
    }

    /// Checks the settings.
    pub fn build(self) -> Result<MapElites<G>> {
        check_range("batch_size", self.batch_size, 1..=MAX_POPULATION)?;
        Grid::check(&self.measures)?;
        Ok(MapElites { settings: self, search: None })
    }

    fn selection_for(&self, problem: &Problem<G>) -> Option<&dyn Selection> {
        self.selection.as_deref().or((problem.columns.helpers > 0).then_some(&GradientSum))
    }
}

impl<G: Genome> Optimizer for MapElites<G> {
    type Genome = G;

    fn start(&mut self, problem: &Problem<G>) -> Result<()> {
        let settings = &self.settings;
        let selection = settings.selection_for(problem).unwrap_or(&GradientSum);
        check_problem(problem, selection, settings.batch_size)?;
        let grid = Grid::new(&settings.measures, &problem.measures)?;
        let batch = Population::draw(problem, settings.batch_size, &*settings.variation)?;
        let progress = Progress { batch, axes: grid.axes().to_vec(), archive: Archive::new() };
        self.search = Some(Search { problem: problem.clone(), grid, progress });
        Ok(())
    }

    fn ask(&mut self) -> Result<&[Candidate<G>]> {
        Ok(self.search.as_mut().ok_or_else(not_started)?.progress.batch.ask())
    }

    fn tell(&mut self, scores: &Scores) -> Result<()> {
        let Search { problem, grid, progress } = self.search.as_mut().ok_or_else(not_started)?;
        let (Progress { batch, archive, .. }, size) = (progress, self.settings.batch_size);
        batch.check_scores(problem, size, scores)?;
        let measures = scores.measures();
        check_size("columns of measures", problem.measures.value_count(), measures.ncols())?;
        let selection = self.settings.selection_for(problem);
        let utilities =
            selection.map(|selection| checked_utilities(selection, scores)).transpose()?;

        let arrival = |row| Some((row, grid.cell(measures.row(row))?, scores.mean_reward(row)?));
        let arrivals: Vec<_> = (0..size).filter_map(arrival).collect();
        if arrivals.is_empty() {
            let cause = "each has a score or a measure that is NaN or infinite".to_owned();
            return Err(Error::AllFailed { candidates: size, cause });
        }
        for (row, cell, quality) in arrivals {
            archive.offer(Member {
                cell,
                quality,
                utility: utilities.as_ref().map_or(0.0, |utilities| utilities[row]),
                scores: scores.values().row(row).to_vec(),
                genome: Arc::clone(&batch.candidates[row].genome),
            });
        }

        let members = archive.members();
        let mut generator = batch.seed(problem, "variation").generator();
        let children = breed(&*self.settings.variation, size, &mut generator, |generator| {
            // Without a selection all utilities are 0, and the first draw always wins.
            let [a, b] = [(); 2].map(|()| &members[generator.random_range(0..members.len())]);
            &*(if a.utility >= b.utility { a } else { b }).genome
        });
        batch.advance(&[], children);
        Ok(())
    }

    fn save(&self) -> Result<State> {
        State::encode(&self.search.as_ref().ok_or_else(not_started)?.progress)
    }

    fn restore(&mut self, state: &State) -> Result<()> {
        let Search { problem, grid, progress } = self.search.as_mut().ok_or_else(not_started)?;
        let saved: Progress<G> = state.decode()?;
        check_size("saved candidates", self.settings.batch_size, saved.batch.candidates.len())?;
        if saved.axes != grid.axes() {
            return Err(Error::format("saved state", "its archive has another grid"));
        }
        let members = saved.archive.members();
        for member in members {
            check_size("saved scores of each elite", problem.columns.count(), member.scores.len())?;
        }
        let genomes = saved.batch.genomes().chain(members.iter().map(|member| &*member.genome));
        check_genomes(problem, &*self.settings.variation, genomes)?;
        *progress = saved;
        Ok(())
    }

    fn settings(&self) -> Settings {
        let selection = self.settings.selection.as_ref();
        Settings::new("map-elites")
            .with("measures", &self.settings.measures)
            .with("batch_size", self.settings.batch_size)
            .with("variation", self.settings.variation.settings())
            .with("selection", selection.map(|selection| selection.settings()))
    }

    /// The holder of each filled cell, in the order of the cells.
    fn elites(&self) -> Option<Elites<G>> {
        let Search { grid, progress, .. } = self.search.as_ref()?;
        let members = progress.archive.in_cell_order().map(|member| Elite {
            genome: Arc::clone(&member.genome),
            scores: member.scores.clone(),
            cell: grid.indices(member.cell),
        });
        Some(Elites { grid: grid.axes().to_vec(), members: members.collect() })
    }
}
