//! Policies: how a genome turns observations into actions.

mod graph;
mod interface;

pub use graph::{
    Graph, GraphBuilder, GraphGenome, GraphMutation, GraphMutationBuilder, Link, Neuron,
};
pub use interface::{BatchPolicy, Controller, Fields, Policy, Wiring, one_lane_controller};
