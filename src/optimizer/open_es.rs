//! OpenAI-ES: Salimans, Ho, Chen, Sidor and Sutskever, *Evolution Strategies as a Scalable
//! Alternative to Reinforcement Learning*, 2017. With one gradient per behavior it is the MO-ES of
//! Massagué Respall and Nolfi, *Development of Multiple Behaviors in Evolving Robots*, 2021.

use std::sync::Arc;

use ndarray::ArrayView1;

use super::mirrored::{Challenger, Method, Noise, Search};
use super::samples::not_started;
use super::{Candidate, Optimizer, Problem, StepRule, Weights};
use crate::selection::GradientSum;
use crate::{Result, Schedule, Scores, Selection, Settings, State};

/// Follows a gradient that it estimates from mirrored pairs of samples around one center.
///
/// Each pair is `center ± sigma × ε` with standard normal ε, and faces the same episodes. With
/// utilities u⁺ and u⁻, the [`StepRule`] climbs `Σ (u⁺ − u⁻) ε / (2 × pairs) − weight_decay × center`.
/// If the two halves of every pair tie, nothing moves.
///
/// The defaults are those of MO-ES. With [`AverageRank`](crate::selection::AverageRank) it is plain ES.
///
/// ```
/// use ethogram::ndarray::array;
/// use ethogram::optimizer::OpenEs;
/// use ethogram::{Optimizer, Problem, Scores};
///
/// let mut es = OpenEs::builder().pairs(10).sigma(0.1).build()?;
/// es.start(&Problem::starting_at(array![0.0]))?;
/// for _ in 0..300 {
///     let misses = es.ask()?.iter().map(|candidate| (candidate.genome[0] - 1.0).abs());
///     let scores = Scores::single(misses.map(|miss| -f64::from(miss)));
///     es.tell(&scores)?;
/// }
/// assert!((es.center()?[0] - 1.0).abs() < 0.05);
/// # Ok::<(), ethogram::Error>(())
/// ```
pub struct OpenEs {
    method: Method,
    search: Option<Search>,
}

/// The settings of an [`OpenEs`].
#[derive(Clone)]
#[must_use]
pub struct OpenEsBuilder(Method);

impl OpenEs {
    /// Starts from the default settings.
    pub fn builder() -> OpenEsBuilder {
        OpenEsBuilder(Method {
            pairs: 20,
            selection: Arc::new(GradientSum),
            noise: Noise::Shared,
            sigma: 0.02.into(),
            step_rule: StepRule::ADAM,
            step_size: 0.01.into(),
            weight_decay: 0.005.into(),
            challenger: Challenger::BestSample,
        })
    }

    /// The center of the samples. An error before [`start`](Optimizer::start).
    pub fn center(&self) -> Result<ArrayView1<'_, f32>> {
        Ok(self.search.as_ref().ok_or_else(not_started)?.center())
    }
}

impl OpenEsBuilder {
    /// The number of mirrored pairs, which is half the population. Default 20. More give a less
    /// noisy gradient, and fewer generations for the same budget.
    pub fn pairs(self, pairs: usize) -> Self {
        Self(Method { pairs, ..self.0 })
    }

    /// What turns scores into utilities. Default [`GradientSum`].
    pub fn selection(self, selection: impl Selection + 'static) -> Self {
        Self(Method { selection: Arc::new(selection), ..self.0 })
    }

    /// Whether the behaviors share their samples. Default [`Noise::Shared`].
    pub fn noise(self, noise: Noise) -> Self {
        Self(Method { noise, ..self.0 })
    }

    /// The standard deviation of the samples. Default 0.02. More looks further and smooths more.
    pub fn sigma(self, sigma: impl Into<Schedule>) -> Self {
        Self(Method { sigma: sigma.into(), ..self.0 })
    }

    /// What turns the gradient into a step. Default [`StepRule::ADAM`].
    pub fn step_rule(self, step_rule: StepRule) -> Self {
        Self(Method { step_rule, ..self.0 })
    }

    /// The step rule's step, per parameter. Default 0.01. More learns sooner and settles less.
    pub fn step_size(self, step_size: impl Into<Schedule>) -> Self {
        Self(Method { step_size: step_size.into(), ..self.0 })
    }

    /// The pull of each parameter towards zero, from 0 to 1. Default 0.005.
    pub fn weight_decay(self, weight_decay: impl Into<Schedule>) -> Self {
        Self(Method { weight_decay: weight_decay.into(), ..self.0 })
    }

    /// Which genome challenges the champion. Default [`Challenger::BestSample`], for which the
    /// center stands in under [`Noise::PerBehavior`].
    pub fn challenger(self, challenger: Challenger) -> Self {
        Self(Method { challenger, ..self.0 })
    }

    /// Checks the settings.
    pub fn build(self) -> Result<OpenEs> {
        self.0.check()?;
        Ok(OpenEs { method: self.0, search: None })
    }
}

impl Optimizer for OpenEs {
    type Genome = Weights;

    fn start(&mut self, problem: &Problem<Weights>) -> Result<()> {
        self.search = Some(Search::start(&self.method, problem)?);
        Ok(())
    }

    fn ask(&mut self) -> Result<&[Candidate<Weights>]> {
        Ok(self.search.as_mut().ok_or_else(not_started)?.ask())
    }

    fn tell(&mut self, scores: &Scores) -> Result<()> {
        let search = self.search.as_mut().ok_or_else(not_started)?;
        let utilities = search.utilities(scores)?;
        search.advance(&utilities, scores.steps());
        Ok(())
    }

    fn save(&self) -> Result<State> {
        self.search.as_ref().ok_or_else(not_started)?.save()
    }

    fn restore(&mut self, state: &State) -> Result<()> {
        self.search.as_mut().ok_or_else(not_started)?.restore(state)
    }

    fn settings(&self) -> Settings {
        self.method.settings("open-es")
    }

    fn recommend(&self) -> Option<Arc<Weights>> {
        self.search.as_ref()?.recommend()
    }
}
