//! Optimizers: they propose genomes and learn from their scores, and know nothing of environments.

mod interface;

pub use interface::{
    Candidate, Elite, Elites, Genome, GridAxis, Optimizer, Problem, Variation, Weights,
};
