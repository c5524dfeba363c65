//! The C form of a graph: one layer from the hidden neurons and inputs to the hidden neurons and
//! outputs, with zeros for the links that it lacks.

use super::layered::with_layer_function;
use super::{Network, array, literal};
use crate::policy::graph::Pairs;
use crate::policy::{Graph, GraphGenome};

pub(super) fn graph(graph: &Graph, genome: &GraphGenome) -> Network {
    let hidden = genome.hidden_biases.len();
    let pairs = Pairs::new(graph, hidden);
    let mut weights = vec![0.0; pairs.count()];
    for link in &genome.links {
        weights[pairs.cell(link)] = link.weight;
    }
    let biases = [&genome.hidden_biases[..], &genome.output_biases].concat();
    let [middle, reach] = graph.middle_and_reach().map(literal);
    let body = format!(
        "    enum {{ hidden = {hidden}, sources = hidden + @_observations, targets = hidden + @_outputs }};
    float source[sources], sum[targets];
    for (long i = 0; i < hidden; i++) source[i] = memory[i];
    for (long i = 0; i < @_observations; i++) source[hidden + i] = input[i];
    @_layer(@_weights, @_biases, @_Linear, source, sources, sum, targets);
    for (long i = 0; i < hidden; i++) memory[i] = 0.5f * @_tanh(0.5f * sum[i]) + 0.5f;
    for (long i = 0; i < @_outputs; i++) output[i] = {reach} * @_tanh(0.5f * sum[hidden + i]) + {middle};
"
    );
    let constants = array("weights", &weights) + &array("biases", &biases);
    Network { memory: hidden, source: with_layer_function(constants, &body) }
}
