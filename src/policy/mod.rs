//! Policies: how a genome turns observations into actions.

mod interface;

pub use interface::{BatchPolicy, Controller, Fields, Policy, Wiring, one_lane_controller};
