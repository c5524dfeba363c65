//! The C form of the networks that are made of fully connected layers.

use super::{Network, array, literal};
use crate::Weights;
use crate::lanes::math::{TANH_DENOMINATOR, TANH_LIMIT, TANH_NUMERATOR};
use crate::policy::layers::{Layers, Shape};
use crate::policy::{Gru, Mlp};

pub(super) fn mlp(mlp: &Mlp, genome: &Weights) -> Network {
    let mut body = "    (void)memory;\n".to_owned();
    let mut input = "input".to_owned();
    let last = mlp.layers.as_slice().len() - 1;
    for (index, layer) in mlp.layers.as_slice()[..last].iter().enumerate() {
        let hidden = format!("hidden{index}");
        body += &format!("    float {hidden}[{}];\n", layer.shape.units);
        body += &format!("    {}\n", call(&mlp.layers, index, &input, &hidden));
        input = hidden;
    }
    body += &format!("    {}\n", call(&mlp.layers, last, &input, "output"));
    Network { memory: 0, source: source(&mlp.layers, genome, &body) }
}

pub(super) fn gru(gru: &Gru, genome: &Weights) -> Network {
    let gates = call(&gru.layers, 0, "joined", "gates");
    let proposal = call(&gru.layers, 1, "joined", "proposal");
    let output = call(&gru.layers, 2, "memory", "output");
    let hidden = gru.hidden;
    let body = format!(
        "    float joined[@_observations + {hidden}], gates[2 * {hidden}], proposal[{hidden}];
    for (long i = 0; i < @_observations; i++) joined[i] = input[i];
    for (long i = 0; i < {hidden}; i++) joined[@_observations + i] = memory[i];
    {gates}
    for (long i = 0; i < {hidden}; i++) joined[@_observations + i] *= gates[{hidden} + i];
    {proposal}
    for (long i = 0; i < {hidden}; i++) memory[i] = gates[i] * (memory[i] - proposal[i]) + proposal[i];
    {output}
"
    );
    Network { memory: hidden, source: source(&gru.layers, genome, &body) }
}

/// The statement that computes one layer.
fn call(layers: &Layers, index: usize, input: &str, output: &str) -> String {
    let Shape { inputs, units, activation } = layers.as_slice()[index].shape;
    format!(
        "@_layer(@_weights{index}, @_biases{index}, @_{activation:?}, {input}, {inputs}, {output}, {units});"
    )
}

fn source(layers: &Layers, genome: &Weights, body: &str) -> String {
    let genome = genome.to_vec();
    let mut source = String::new();
    for (index, layer) in layers.as_slice().iter().enumerate() {
        source += &array(&format!("weights{index}"), &genome[layer.weights.clone()]);
        source += &array(&format!("biases{index}"), &genome[layer.biases.clone()]);
    }
    with_layer_function(source, body)
}

/// Appends `@_tanh`, `@_layer`, and `@_network` with this `body`.
pub(super) fn with_layer_function(mut source: String, body: &str) -> String {
    source += &format!("\nstatic const float @_tanh_limit = {};\n", literal(TANH_LIMIT as f32));
    source += &array("tanh_numerator", &TANH_NUMERATOR.map(|term| term as f32));
    source += &array("tanh_denominator", &TANH_DENOMINATOR.map(|term| term as f32));
    source += "\n";
    source += include_str!("layer.c");
    source
        + "static void @_network(float *memory, const float *input, float *output) {\n"
        + body
        + "}\n"
}
