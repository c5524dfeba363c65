//! The algorithms that have a name.

use std::fmt;
use std::str::FromStr;

use crate::optimizer::{
    CmaEs, CmaEsBuilder, IsoLine, MapElites, MapElitesBuilder, Nsga2, Nsga2Builder, OpenEs,
    OpenEsBuilder, Pgpe, PgpeBuilder, SteadyState, SteadyStateBuilder,
};
use crate::selection::{AverageRank, GradientSum, ParetoFronts};
use crate::{Error, Evolution, Optimizer, Policy, Result, Scaffold, Spec, Weights, Worlds};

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
    /// [`Scaffold`], which learns several behaviors the most reliably.
    #[default]
    Scaffold,
    /// [`SteadyState`] with [`AverageRank`], as in Massagué Respall and Nolfi (2021).
    Ssa,
    /// [`SteadyState`] with [`ParetoFronts`], as in that paper.
    MoSsa,
    /// [`OpenEs`] with [`AverageRank`], as in that paper.
    Es,
    /// [`OpenEs`] with [`GradientSum`], as in that paper.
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
        Self::Scaffold,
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
            Self::Scaffold => "scaffold",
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
        self.evolution_with_population(worlds, policy, None)
    }

    /// The same with a `population` of this size, if given, in place of the algorithm's own.
    /// Algorithms that sample in mirrored pairs refuse an odd one.
    pub fn evolution_with_population(
        self,
        worlds: impl Into<Worlds>,
        policy: impl Policy<Genome = Weights>,
        population: Option<usize>,
    ) -> Result<Evolution> {
        let worlds = worlds.into();
        let pairs = || population.map(pairs_of).transpose();
        let steady_state =
            || set(SteadyState::builder(), SteadyStateBuilder::population_size, population);
        let open_es = || Ok::<_, Error>(set(OpenEs::builder(), OpenEsBuilder::pairs, pairs()?));
        let cma_es = || set(CmaEs::builder(), CmaEsBuilder::population_size, population);
        let optimizer: Box<dyn Optimizer<Genome = Weights>> = match self {
            Self::Scaffold => {
                let default = Scaffold::default();
                let method = Scaffold { pairs: pairs()?.unwrap_or(default.pairs), ..default };
                return method.evolution(worlds, policy);
            }
            Self::Ssa => Box::new(steady_state().selection(AverageRank).build()?),
            Self::MoSsa => Box::new(steady_state().selection(ParetoFronts::new()).build()?),
            Self::Es => Box::new(open_es()?.selection(AverageRank).build()?),
            Self::MoEs => Box::new(open_es()?.selection(GradientSum).build()?),
            Self::Pgpe => Box::new(set(Pgpe::builder(), PgpeBuilder::pairs, pairs()?).build()?),
            Self::CmaEs => Box::new(cma_es().build()?),
            Self::SeparableCmaEs => Box::new(cma_es().separable(true).build()?),
            Self::Nsga2 => {
                let nsga2 = Nsga2::builder(variation()?);
                Box::new(set(nsga2, Nsga2Builder::population_size, population).build()?)
            }
            Self::MapElites => {
                let map_elites = map_elites(worlds.spec())?;
                Box::new(set(map_elites, MapElitesBuilder::batch_size, population).build()?)
            }
        };
        Ok(Evolution::new(worlds, policy, optimizer))
    }
}

fn set<B>(builder: B, setter: fn(B, usize) -> B, value: Option<usize>) -> B {
    value.into_iter().fold(builder, setter)
}

fn pairs_of(population: usize) -> Result<usize> {
    if population == 0 || population % 2 == 1 {
        return Err(Error::setting(
            "population",
            "even and above 0, for mirrored pairs",
            population,
        ));
    }
    Ok(population / 2)
}

/// With the mutation that suits the paper's networks.
fn variation() -> Result<IsoLine> {
    IsoLine::builder().sigma(0.02).build()
}

fn map_elites(spec: &Spec) -> Result<MapElitesBuilder<Weights>> {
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
    Ok(MapElites::builder(variation()?).measure(descriptor, 0.0..=1.0, cells))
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
