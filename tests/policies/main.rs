//! The networks, their files and their export.

mod export;
mod files;
mod networks;

use ethogram::policy::{Activation, Gru, Mlp};
use ethogram::tasks::CartPole;
use ethogram::{Algorithm, Budget, Environment, Policy, Seed, TrainedPolicy, Weights};

/// A policy whose weights and normalizer have moved away from where they start.
fn trained(policy: impl Policy<Genome = Weights>) -> TrainedPolicy {
    let evolution = Algorithm::Ssa.evolution(CartPole::default(), policy).unwrap();
    evolution.threads(1).run(Budget::Generations(8)).unwrap().champion
}

fn layered_policies() -> Vec<TrainedPolicy> {
    let spec = CartPole::default().spec();
    vec![
        trained(Mlp::builder().build(&spec).unwrap()),
        trained(Mlp::builder().hidden([]).normalize(false).build(&spec).unwrap()),
        trained(
            Mlp::builder()
                .hidden([13, 7, 6])
                .activation(Activation::Relu)
                .output_activation(Activation::Sigmoid)
                .build(&spec)
                .unwrap(),
        ),
        trained(Gru::builder().hidden(9).build(&spec).unwrap()),
    ]
}

/// An episode's worth of observations, some of them far enough out to be clipped.
fn observations(size: usize) -> Vec<Vec<f32>> {
    let mut values = vec![0.0; 60 * size];
    Seed(3).fill_normal(&mut values);
    values.chunks(size).map(|values| values.iter().map(|value| 0.5 * value).collect()).collect()
}

fn as_json(policy: &TrainedPolicy) -> serde_json::Value {
    let folder = tempfile::tempdir().unwrap();
    policy.save(folder.path().join("policy.json")).unwrap();
    serde_json::from_slice(&std::fs::read(folder.path().join("policy.json")).unwrap()).unwrap()
}
