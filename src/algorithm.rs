//! The algorithms that have a name.

use std::fmt;
use std::str::FromStr;

use crate::optimizer::{CmaEs, IsoLine, MapElites, Nsga2, OpenEs, Pgpe, SteadyState};
use crate::selection::{AverageRank, GradientSum, ParetoFronts};
use crate::{Error, Evolution, Policy, Result, Spec, Weights, Worlds};

/// A ready-made combination of an optimizer, a selection and their settings, for any policy whose
/// genome is [`Weights`]. It parses from its [`name`](Self::name).
///
/// ```
/// use ethogram::policy::Mlp;
/// use ethogram::tasks::CartPole;
/// use ethogram::{Algorithm, Budget, Environment};
///
/// let policy = Mlp::builder().build(&CartPole::default().spec())?;
/// let evolution = "mo-es".parse::<Algorithm>()?.evolution(CartPole::default(), policy)?;
/// let outcome = evolution.seed(7).run(Budget::Generations(3))?;
/// # Ok::<(), ethogram::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Algorithm {
    /// [`SteadyState`] with [`AverageRank`], as in Massagué Respall and Nolfi (2021).
    Ssa,
    /// [`SteadyState`] with [`ParetoFronts`], as in that paper.
    MoSsa,
    /// [`OpenEs`] with [`AverageRank`], as in that paper.
    Es,
    /// [`OpenEs`] with [`GradientSum`], as in that paper.
    #[default]
    MoEs,
    /// [`Pgpe`] with ClipUp and [`GradientSum`].
    Pgpe,
    /// [`CmaEs`] with its full covariance, which suits up to some hundreds of parameters.
    CmaEs,
    /// [`CmaEs`] with a diagonal covariance.
    SeparableCmaEs,
    /// [`Nsga2`] with [`IsoLine`] variation.
    Nsga2,
    /// [`MapElites`] over the task's first measure, whose values should lie between 0 and 1.
    MapElites,
}

impl Algorithm {
    /// All of them.
    pub const ALL: &[Self] = &[
        Self::Ssa,
        Self::MoSsa,
        Self::Es,
        Self::MoEs,
        Self::Pgpe,
        Self::CmaEs,
        Self::SeparableCmaEs,
        Self::Nsga2,
        Self::MapElites,
    ];

    /// Its name, as `--algorithm` takes it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Ssa => "ssa",
            Self::MoSsa => "mo-ssa",
            Self::Es => "es",
            Self::MoEs => "mo-es",
            Self::Pgpe => "pgpe",
            Self::CmaEs => "cma-es",
            Self::SeparableCmaEs => "sep-cma-es",
            Self::Nsga2 => "nsga2",
            Self::MapElites => "map-elites",
        }
    }

    /// A run of this algorithm.
    pub fn evolution(
        self,
        worlds: impl Into<Worlds>,
        policy: impl Policy<Genome = Weights>,
    ) -> Result<Evolution> {
        let worlds = worlds.into();
        let optimizer = self.optimizer(worlds.spec())?;
        Ok(Evolution::new(worlds, policy, optimizer))
    }

    fn optimizer(self, spec: &Spec) -> Result<Box<dyn crate::Optimizer<Genome = Weights>>> {
        Ok(match self {
            Self::Ssa => Box::new(SteadyState::builder().selection(AverageRank).build()?),
            Self::MoSsa => Box::new(SteadyState::builder().selection(ParetoFronts::new()).build()?),
            Self::Es => Box::new(OpenEs::builder().selection(AverageRank).build()?),
            Self::MoEs => Box::new(OpenEs::builder().selection(GradientSum).build()?),
            Self::Pgpe => Box::new(Pgpe::builder().build()?),
            Self::CmaEs => Box::new(CmaEs::builder().build()?),
            Self::SeparableCmaEs => Box::new(CmaEs::builder().separable(true).build()?),
            Self::Nsga2 => Box::new(Nsga2::builder(variation()?).build()?),
            Self::MapElites => Box::new(map_elites(spec)?),
        })
    }
}

/// With the mutation that suits the paper's networks.
fn variation() -> Result<IsoLine> {
    IsoLine::builder().sigma(0.02).build()
}

fn map_elites(spec: &Spec) -> Result<MapElites<Weights>> {
    let descriptor = spec
        .measures
        .names()
        .find(|name| !spec.objectives.iter().any(|objective| objective == name));
    let descriptor = descriptor.ok_or_else(|| {
        Error::usage(format!("`map-elites` needs a measure, and `{}` has none", spec.name()))
    })?;
    // Some hundreds of cells in all, where the number of axes allows it.
    let cells = match spec.measures.find(descriptor)?.len() {
        0 | 1 => 50,
        2 => 20,
        3 => 8,
        4 => 5,
        _ => 2,
    };
    MapElites::builder(variation()?).measure(descriptor, 0.0..=1.0, cells).build()
}

impl fmt::Display for Algorithm {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}

impl FromStr for Algorithm {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        crate::error::find_named("algorithm", Self::ALL, name)
    }
}

#[cfg(feature = "cli")]
impl clap::ValueEnum for Algorithm {
    fn value_variants<'a>() -> &'a [Self] {
        Self::ALL
    }

    fn to_possible_value(&self) -> Option<clap::builder::PossibleValue> {
        Some(self.name().into())
    }
}
