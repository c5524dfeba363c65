//! The flags that choose an algorithm.

use crate::{Algorithm, Evolution, Policy, Result, Weights, Worlds};

// Clap would show a doc comment here as the description of every program that uses the flags.
#[cfg_attr(doc, doc = "`--algorithm` and `--population`, to flatten into your own flags.")]
#[cfg_attr(not(doc), allow(missing_docs))]
#[derive(Clone, Copy, Debug, clap::Args)]
#[non_exhaustive]
pub struct AlgorithmFlags {
    /// The method of evolution
    #[arg(long, value_name = "NAME", default_value_t, ignore_case = true)]
    pub algorithm: Algorithm,
    /// The size of the population (default: the algorithm's own)
    #[arg(long, value_name = "N")]
    pub population: Option<usize>,
}

impl AlgorithmFlags {
    /// A run of the chosen algorithm.
    pub fn evolution(
        self,
        worlds: impl Into<Worlds>,
        policy: impl Policy<Genome = Weights>,
    ) -> Result<Evolution> {
        self.algorithm.evolution_with_population(worlds, policy, self.population)
    }
}
