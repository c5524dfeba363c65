//! The ball-collecting task and the graph policy.

mod arena;
mod graph;
mod lanes;
mod mutation;
mod runs;
mod task;

use ethogram::policy::{Graph, GraphGenome, Link, Neuron};
use ethogram::tasks::Collector;
use ethogram::{Environment, Episode, Seed};

fn episode(trial: usize) -> Episode {
    Episode { behavior: 0, trial, seed: Seed(0), max_steps: 2000 }
}

fn paper_graph() -> Graph {
    Graph::builder().build(&Collector::default().spec()).unwrap()
}

/// A controller that an independent simulator evolved, and in which it delivers all 12 balls.
fn perfect_genome() -> GraphGenome {
    let weights = [
        [5.0, -4.1, 3.0, 0.7, 0.6, 3.0, 0.8, 2.3, -1.4],
        [-4.7, -1.1, 5.0, 0.1, 0.7, 2.0, -3.5, -3.0, 0.1],
        [-4.4, 2.0, -3.7, 3.8, 0.7, -0.9, -2.5, -5.0, 4.1],
    ];
    let link = |input, output: usize| Link {
        from: Neuron::Input(input),
        to: Neuron::Output(output),
        weight: weights[output][input],
    };
    GraphGenome {
        hidden_biases: Vec::new(),
        // The authors' neuron subtracts five times its bias.
        output_biases: [-0.74, -0.71, -0.56].map(|bias| -5.0 * bias).to_vec(),
        links: (0..27).map(|pair| link(pair % 9, pair / 9)).collect(),
    }
}
