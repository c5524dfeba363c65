//! Optimizers: they propose genomes and learn from their scores, and know nothing of environments.

mod interface;
mod mirrored;
mod open_es;
mod pgpe;
mod samples;
mod step_rule;

pub use interface::{
    Candidate, Elite, Elites, Genome, GridAxis, Optimizer, Problem, Variation, Weights,
};
pub use mirrored::{Challenger, Noise};
pub use open_es::{OpenEs, OpenEsBuilder};
pub use pgpe::{Pgpe, PgpeBuilder};
pub use step_rule::StepRule;
