//! CMA-ES with the active update: Hansen, *The CMA Evolution Strategy: A Tutorial*, 2016. It samples
//! through a Cholesky factor rather than an eigendecomposition, as in Krause, Arbonès and Igel
//! (2016). The separable form is that of Ros and Hansen (2008).

mod covariance;
mod distribution;
mod rates;
mod triangle;

use std::sync::Arc;

use self::distribution::{Distribution, Sample};
use self::rates::Rates;
use super::samples::{SIGMA_RANGE, Samples, first_center, not_started};
use super::{Candidate, Optimizer, Problem, Weights};
use crate::error::check_range;
use crate::selection::GradientSum;
use crate::{Error, Result, Scores, Selection, Settings, State};

/// The most parameters of the full form. Its matrix and factor then take 800 MB.
const MAX_FULL_DIMENSION: usize = 10_000;

/// Learns the center, the scale and the shape of a normal distribution from the order of its samples.
///
/// The full form learns how parameters depend on each other, in time and memory that grow with the
/// square of their number, and takes up to 10,000. The [separable](CmaEsBuilder::separable) form
/// learns one variance for each, and takes any number.
///
/// A generation's candidates all face the same episodes. If they all tie, nothing changes. The
/// center challenges the champion. There is no stopping rule and no restart.
///
/// ```
/// use ethogram::ndarray::array;
/// use ethogram::optimizer::CmaEs;
/// use ethogram::{Optimizer, Problem, Scores};
///
/// let rosenbrock = |x: f32, y: f32| 100.0 * (y - x * x).powi(2) + (1.0 - x).powi(2);
/// let mut cma = CmaEs::builder().sigma(0.5).build()?;
/// cma.start(&Problem::starting_at(array![-1.0, 1.0]))?;
/// for _ in 0..200 {
///     let costs = cma.ask()?.iter().map(|one| rosenbrock(one.genome[0], one.genome[1]));
///     let scores = Scores::single(costs.map(|cost| -f64::from(cost)));
///     cma.tell(&scores)?;
/// }
/// assert!(cma.center()?.iter().all(|value| (value - 1.0).abs() < 1e-4));
/// # Ok::<(), ethogram::Error>(())
/// ```
pub struct CmaEs {
    settings: CmaEsBuilder,
    search: Option<Search>,
}

/// The settings of a [`CmaEs`].
#[derive(Clone)]
#[must_use]
pub struct CmaEsBuilder {
    population_size: Option<usize>,
    selection: Arc<dyn Selection>,
    sigma: f64,
    separable: bool,
}

struct Search {
    rates: Rates,
    generation: u64,
    distribution: Distribution,
    samples: Samples,
    /// Each candidate's [`Sample::noise`], one after the other.
    noise: Vec<f32>,
    /// Each candidate's [`Sample::step`], likewise.
    steps: Vec<f64>,
}

impl CmaEs {
    /// Starts from the default settings.
    pub fn builder() -> CmaEsBuilder {
        let selection = Arc::new(GradientSum);
        CmaEsBuilder { population_size: None, selection, sigma: 0.05, separable: false }
    }

    /// The center of the samples. An error before [`start`](Optimizer::start).
    pub fn center(&self) -> Result<Weights> {
        let search = self.search.as_ref().ok_or_else(not_started)?;
        Ok(search.distribution.mean.iter().map(|&value| to_weight(value)).collect())
    }
}

impl CmaEsBuilder {
    /// The number of candidates in a generation. Default 4 + ⌊3 ln n⌋ for n parameters. More cope
    /// better with noise and with local optima, and converge more slowly.
    pub fn population_size(self, population_size: usize) -> Self {
        Self { population_size: Some(population_size), ..self }
    }

    /// What puts the candidates in order. Default [`GradientSum`].
    pub fn selection(self, selection: impl Selection + 'static) -> Self {
        Self { selection: Arc::new(selection), ..self }
    }

    /// The first standard deviation. Default 0.05, which suits a network's weights. For another
    /// problem take a third of the distance, per parameter, within which you expect the optimum.
    pub fn sigma(self, sigma: f64) -> Self {
        Self { sigma, ..self }
    }

    /// Whether to learn only the diagonal of the covariance. Default `false`. The diagonal is
    /// learned much sooner, but cannot follow a valley that runs across the axes.
    pub fn separable(self, separable: bool) -> Self {
        Self { separable, ..self }
    }

    /// Checks the settings.
    pub fn build(self) -> Result<CmaEs> {
        if let Some(population_size) = self.population_size {
            check_range("population_size", population_size, 2..=1_000_000)?;
        }
        check_range("sigma", self.sigma, SIGMA_RANGE)?;
        Ok(CmaEs { settings: self, search: None })
    }
}

impl Optimizer for CmaEs {
    type Genome = Weights;

    fn start(&mut self, problem: &Problem<Weights>) -> Result<()> {
        let CmaEsBuilder { population_size, ref selection, sigma, separable } = self.settings;
        let center = first_center(problem, &**selection)?;
        let dimension = center.len();
        if !separable && dimension > MAX_FULL_DIMENSION {
            return Err(Error::usage(format!(
                "full CMA-ES takes up to {MAX_FULL_DIMENSION} parameters, since its matrix grows \
                 with their square, but got {dimension}: use `separable(true)`, or `sep-cma-es`"
            )));
        }
        let population_size =
            population_size.unwrap_or(4 + (3.0 * libm::log(dimension as f64)) as usize);
        self.search = Some(Search {
            samples: Samples::new(problem, population_size, dimension)?,
            rates: Rates::new(dimension, population_size, separable),
            generation: 0,
            distribution: Distribution::new(&center, sigma, separable),
            noise: vec![0.0; population_size * dimension],
            steps: vec![0.0; population_size * dimension],
        });
        Ok(())
    }

    fn ask(&mut self) -> Result<&[Candidate<Weights>]> {
        let Search { generation, distribution, samples, noise, steps, .. } =
            self.search.as_mut().ok_or_else(not_started)?;
        if !samples.pending {
            let Distribution { mean, sigma, covariance, .. } = &*distribution;
            let (seed, genomes) = samples.renew(*generation, samples.candidates.len() as u64);
            seed.fill_normal(noise);
            covariance.shape(noise, steps);
            for (genome, step) in genomes.into_iter().zip(steps.chunks(mean.len())) {
                for ((x, m), y) in genome.iter_mut().zip(mean).zip(step) {
                    *x = to_weight(m + sigma * y);
                }
            }
        }
        Ok(&samples.candidates)
    }

    fn tell(&mut self, scores: &Scores) -> Result<()> {
        let Search { rates, generation, distribution, samples, noise, steps } =
            self.search.as_mut().ok_or_else(not_started)?;
        let utilities = samples.utilities(&*self.settings.selection, scores)?;
        if utilities.iter().any(|&utility| utility != utilities[0]) {
            // The samples are independent, so ties that stay in their order are broken at random.
            let mut order: Vec<_> = (0..utilities.len()).collect();
            order.sort_by(|&first, &second| utilities[second].total_cmp(&utilities[first]));
            let size = distribution.mean.len();
            let sample = |index: usize| Sample {
                noise: &noise[index * size..][..size],
                step: &steps[index * size..][..size],
            };
            distribution.update(rates, &order.into_iter().map(sample).collect::<Vec<_>>());
        }
        *generation = generation.wrapping_add(1);
        samples.pending = false;
        Ok(())
    }

    fn save(&self) -> Result<State> {
        let search = self.search.as_ref().ok_or_else(not_started)?;
        State::encode(&(search.generation, &search.distribution))
    }

    fn restore(&mut self, state: &State) -> Result<()> {
        let search = self.search.as_mut().ok_or_else(not_started)?;
        let (generation, distribution) = state.decode()?;
        search.distribution.check_saved(&distribution)?;
        (search.generation, search.distribution) = (generation, distribution);
        search.samples.pending = false;
        Ok(())
    }

    fn settings(&self) -> Settings {
        let CmaEsBuilder { population_size, selection, sigma, separable } = &self.settings;
        Settings::new(if *separable { "sep-cma-es" } else { "cma-es" })
            .with("population_size", population_size)
            .with("selection", selection.settings())
            .with("sigma", sigma)
    }

    fn recommend(&self) -> Option<Arc<Weights>> {
        self.center().ok().map(Arc::new)
    }
}

/// Rounds to the nearest finite `f32`.
fn to_weight(value: f64) -> f32 {
    (value as f32).clamp(f32::MIN, f32::MAX)
}
