//! The ways of evolving a ball collector that have a name.

use std::fmt;
use std::str::FromStr;

use crate::error::find_named;
use crate::objective::{Diversity, Euclidean, Hamming, Novelty, Random, Switching, Transitions};
use crate::optimizer::Nsga2;
use crate::policy::{Graph, GraphMutation};
use crate::tasks::Collector;
use crate::tasks::collector::{BALL_POSITIONS, DELIVERED_AT_LEAST, SNAPSHOTS};
use crate::{Budget, Environment, Error, Evolution, Result, Summary};

/// A [`Graph`] policy evolved on a [`Collector`] by [`Nsga2`] with 100 individuals, and the helper
/// objectives beside the balls delivered. It parses from its [`name`](Self::name).
///
/// The first five are those of Doncieux and Mouret (2009).
///
/// ```
/// use ethogram::tasks::Collector;
/// use ethogram::{Budget, CollectorSetup};
///
/// let evolution = "diversity".parse::<CollectorSetup>()?.evolution(Collector::default())?;
/// let outcome = evolution.seed(7).run(Budget::Generations(2))?;
/// # Ok::<(), ethogram::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum CollectorSetup {
    /// No helper.
    Control,
    /// [`Random`].
    Random,
    /// [`Diversity::of_states`].
    Diversity,
    /// [`Transitions`].
    Transition,
    /// [`Diversity::of_states`] and [`Transitions`].
    Both,
    /// [`Switching`] between the [`Novelty`] of where the balls end up and that of the robot's
    /// sensors and motors, with biases within ±5. It needs no hand-made states.
    #[default]
    Switching,
}

impl CollectorSetup {
    /// All of them.
    pub const ALL: &[Self] = &[
        Self::Control,
        Self::Random,
        Self::Diversity,
        Self::Transition,
        Self::Both,
        Self::Switching,
    ];

    /// The length of the paper's runs.
    pub const BUDGET: Budget = Budget::Generations(2000);

    /// Its name, as `--setup` takes it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Control => "control",
            Self::Random => "random",
            Self::Diversity => "diversity",
            Self::Transition => "transition",
            Self::Both => "both",
            Self::Switching => "switching",
        }
    }

    /// A run of this set-up.
    pub fn evolution(self, collector: Collector) -> Result<Evolution> {
        let graph = match self {
            Self::Switching => Graph::builder().bias_limit(5.0),
            _ => Graph::builder(),
        };
        let graph = graph.build(&collector.spec())?;
        let mutation = GraphMutation::builder().build(&graph)?;
        let optimizer = Nsga2::builder(mutation).population_size(100).build()?;
        let evolution = Evolution::new(collector, graph, optimizer);
        Ok(match self {
            Self::Control => evolution,
            Self::Random => evolution.helper(Random::new()),
            Self::Diversity => evolution.helper(Diversity::of_states()),
            Self::Transition => evolution.helper(Transitions::new()),
            Self::Both => evolution.helper(Diversity::of_states()).helper(Transitions::new()),
            Self::Switching => evolution.helper(Switching::between(
                Novelty::builder(BALL_POSITIONS, Euclidean).archive_size(0).build()?,
                Novelty::builder(SNAPSHOTS, Hamming).archive_size(0).build()?,
            )),
        })
    }

    /// Whether the champion of a collector's `run` delivers two balls in one of its episodes. This is
    /// the paper's test of whether the whole sequence was learned.
    pub fn delivers_twice(run: &Summary) -> bool {
        let mut shares = run.test.measures.values().filter_map(|of| of.get(DELIVERED_AT_LEAST));
        shares.any(|shares| shares.get(1).is_some_and(|&share| share > 0.0))
    }
}

impl fmt::Display for CollectorSetup {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}

impl FromStr for CollectorSetup {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        find_named("setup", Self::ALL, name)
    }
}

#[cfg(feature = "cli")]
impl clap::ValueEnum for CollectorSetup {
    fn value_variants<'a>() -> &'a [Self] {
        Self::ALL
    }

    fn to_possible_value(&self) -> Option<clap::builder::PossibleValue> {
        Some(self.name().into())
    }
}
