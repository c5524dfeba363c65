//! Policies: how a genome turns observations into actions.

mod dense;
mod erased;
mod export;
mod graph;
mod gru;
mod interface;
mod layers;
mod mlp;
mod normalizer;
mod trained;

pub(crate) use erased::{AnyBatchPolicy, AnyGenome, AnyPolicy, typed};
pub use graph::{
    Graph, GraphBuilder, GraphGenome, GraphMutation, GraphMutationBuilder, Link, Neuron,
};
pub use gru::{Gru, GruBuilder};
pub(crate) use interface::choose;
pub use interface::{BatchPolicy, Controller, Fields, Policy, Wiring, one_lane_controller};
pub use layers::Activation;
pub use mlp::{Mlp, MlpBuilder};
pub(crate) use normalizer::{Moments, Normalizer, ObservationSums, normalize};
pub use trained::{Agent, TrainedPolicy};
