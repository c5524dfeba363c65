//! Optimizers: they propose genomes and learn from their scores, and know nothing of environments.

mod archive;
mod bounds;
mod cma_es;
mod interface;
mod iso_line;
mod map_elites;
mod mirrored;
mod nsga2;
mod open_es;
mod pgpe;
mod population;
mod samples;
mod steady_state;
mod step_rule;
pub(crate) mod variation;

pub use bounds::Bounds;
pub use cma_es::{CmaEs, CmaEsBuilder};
pub use interface::{
    Candidate, Elite, Elites, Genome, GridAxis, Optimizer, Problem, Variation, Weights,
};
pub use iso_line::{IsoLine, IsoLineBuilder};
pub use map_elites::{MapElites, MapElitesBuilder};
pub use mirrored::{Challenger, Noise};
pub use nsga2::{Nsga2, Nsga2Builder};
pub use open_es::{OpenEs, OpenEsBuilder};
pub use pgpe::{Pgpe, PgpeBuilder};
pub use steady_state::{SteadyState, SteadyStateBuilder};
pub use step_rule::StepRule;
pub use variation::{SimulatedBinary, SimulatedBinaryBuilder};
