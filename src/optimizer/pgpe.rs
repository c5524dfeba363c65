//! PGPE with symmetric sampling: Sehnke, Osendorfer, Rückstieß, Graves, Peters and Schmidhuber,
//! *Parameter-exploring Policy Gradients*, 2010. With ranks and ClipUp as in Toklu, Liskowski and
//! Srivastava, *ClipUp: A Simple and Powerful Optimizer for Distribution-based Policy Evolution*, 2020.

use std::sync::Arc;

use ndarray::{Array1, ArrayView1};

use super::mirrored::{Challenger, Method, Noise, Search};
use super::samples::not_started;
use super::{Candidate, Optimizer, Problem, StepRule, Weights};
use crate::error::check_range;
use crate::selection::GradientSum;
use crate::{Result, Schedule, Scores, Selection, Settings, State};

/// The most that one generation changes a standard deviation, as a share of it.
const MAX_CHANGE: f32 = 0.2;
/// How far a standard deviation may drift from sigma, as a factor.
const MAX_DRIFT: f32 = 1e6;

/// Like [`OpenEs`](super::OpenEs), but it also learns a standard deviation for each parameter.
///
/// The difference within a mirrored pair moves the center. The pair's mean utility widens the
/// parameters in which good pairs lie far out, and narrows those in which bad pairs do.
///
/// ```
/// use ethogram::ndarray::array;
/// use ethogram::optimizer::Pgpe;
/// use ethogram::{Optimizer, Problem, Scores};
///
/// let mut pgpe = Pgpe::builder().build()?;
/// pgpe.start(&Problem::starting_at(array![0.0, 0.0]))?;
/// for _ in 0..200 {
///     // Only the first parameter matters.
///     let misses = pgpe.ask()?.iter().map(|candidate| candidate.genome[0].abs());
///     let scores = Scores::single(misses.map(|miss| -f64::from(miss)));
///     pgpe.tell(&scores)?;
/// }
/// let deviations = pgpe.standard_deviations()?;
/// assert!(deviations[0] < 0.2 * deviations[1]);
/// # Ok::<(), ethogram::Error>(())
/// ```
pub struct Pgpe {
    settings: PgpeBuilder,
    search: Option<Search>,
}

/// The settings of a [`Pgpe`].
#[derive(Clone)]
#[must_use]
pub struct PgpeBuilder {
    method: Method,
    sigma_learning_rate: f64,
}

impl Pgpe {
    /// Starts from the default settings.
    pub fn builder() -> PgpeBuilder {
        let method = Method {
            pairs: 20,
            selection: Arc::new(GradientSum),
            noise: Noise::Shared,
            sigma: 0.05.into(),
            step_rule: StepRule::CLIP_UP,
            step_size: 0.002.into(),
            weight_decay: 0.0.into(),
            challenger: Challenger::Center,
        };
        PgpeBuilder { method, sigma_learning_rate: 0.1 }
    }

    /// The center of the samples. An error before [`start`](Optimizer::start).
    pub fn center(&self) -> Result<ArrayView1<'_, f32>> {
        Ok(self.search()?.center())
    }

    /// Each parameter's standard deviation. An error before [`start`](Optimizer::start).
    pub fn standard_deviations(&self) -> Result<Array1<f32>> {
        let search = self.search()?;
        Ok(&ArrayView1::from(search.scales()) * search.sigma())
    }

    fn search(&self) -> Result<&Search> {
        self.search.as_ref().ok_or_else(not_started)
    }
}

impl PgpeBuilder {
    /// The number of mirrored pairs, which is half the population. Default 20. Standard deviations
    /// are learned by comparing pairs, so with one pair they stay as they are.
    pub fn pairs(mut self, pairs: usize) -> Self {
        self.method.pairs = pairs;
        self
    }

    /// What turns scores into utilities. Default [`GradientSum`].
    pub fn selection(mut self, selection: impl Selection + 'static) -> Self {
        self.method.selection = Arc::new(selection);
        self
    }

    /// Every parameter's first standard deviation. Default 0.05. What is learned is a factor on it
    /// for each parameter, so a schedule widens or narrows them all.
    pub fn sigma(mut self, sigma: impl Into<Schedule>) -> Self {
        self.method.sigma = sigma.into();
        self
    }

    /// How fast the standard deviations adapt, from 0 (never) to 1. Default 0.1. No generation
    /// changes one by more than a fifth.
    pub fn sigma_learning_rate(self, sigma_learning_rate: f64) -> Self {
        Self { sigma_learning_rate, ..self }
    }

    /// What turns the center's gradient into a step. Default [`StepRule::CLIP_UP`].
    pub fn step_rule(mut self, step_rule: StepRule) -> Self {
        self.method.step_rule = step_rule;
        self
    }

    /// The step rule's step, per parameter. Default 0.002. Keep it near a thirtieth of sigma.
    pub fn step_size(mut self, step_size: impl Into<Schedule>) -> Self {
        self.method.step_size = step_size.into();
        self
    }

    /// The pull of each parameter towards zero, from 0 to 1. Default 0.
    pub fn weight_decay(mut self, weight_decay: impl Into<Schedule>) -> Self {
        self.method.weight_decay = weight_decay.into();
        self
    }

    /// Which genome challenges the champion. Default [`Challenger::Center`].
    pub fn challenger(mut self, challenger: Challenger) -> Self {
        self.method.challenger = challenger;
        self
    }

    /// Checks the settings.
    pub fn build(self) -> Result<Pgpe> {
        self.method.check()?;
        check_range("sigma_learning_rate", self.sigma_learning_rate, 0.0..=1.0)?;
        Ok(Pgpe { settings: self, search: None })
    }
}

impl Optimizer for Pgpe {
    type Genome = Weights;

    fn start(&mut self, problem: &Problem<Weights>) -> Result<()> {
        self.search = Some(Search::start(&self.settings.method, problem)?);
        Ok(())
    }

    fn ask(&mut self) -> Result<&[Candidate<Weights>]> {
        Ok(self.search.as_mut().ok_or_else(not_started)?.ask())
    }

    fn tell(&mut self, scores: &Scores) -> Result<()> {
        let search = self.search.as_mut().ok_or_else(not_started)?;
        let utilities = search.utilities(scores)?;
        adapt_scales(search, &utilities, self.settings.sigma_learning_rate);
        search.advance(&utilities, scores.steps());
        Ok(())
    }

    fn save(&self) -> Result<State> {
        self.search()?.save()
    }

    fn restore(&mut self, state: &State) -> Result<()> {
        self.search.as_mut().ok_or_else(not_started)?.restore(state)
    }

    fn settings(&self) -> Settings {
        let PgpeBuilder { method, sigma_learning_rate } = &self.settings;
        method.settings("pgpe").with("sigma_learning_rate", sigma_learning_rate)
    }

    fn recommend(&self) -> Option<Arc<Weights>> {
        self.search.as_ref()?.recommend()
    }
}

/// `Δσ / σ = rate × mean over the pairs of ū (offset² / σ² − 1)`, with ū a pair's mean utility.
///
/// Utilities sum to zero, so the paper's baseline is zero and the −1 drops out.
fn adapt_scales(search: &mut Search, utilities: &[[f64; 2]], rate: f64) {
    let factor = rate / (2 * utilities.len()) as f64;
    let weights: Vec<_> =
        utilities.iter().map(|[plus, minus]| (factor * (plus + minus)) as f32).collect();
    let per_sigma = search.sigma().recip();
    let sums =
        search.sum_over_pairs(&weights, move |offset| (offset * per_sigma) * (offset * per_sigma));
    for (scale, sum) in search.scales_mut().iter_mut().zip(sums) {
        let change = (sum / (*scale * *scale)).clamp(-MAX_CHANGE, MAX_CHANGE);
        *scale = (*scale * (1.0 + change)).clamp(1.0 / MAX_DRIFT, MAX_DRIFT);
    }
}
