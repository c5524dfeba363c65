//! What each mutation of a network does, and how often.

use std::collections::HashSet;

use approx::assert_abs_diff_eq;
use ethogram::optimizer::Variation;
use ethogram::policy::Neuron::{Hidden, Input, Output};
use ethogram::policy::{Graph, GraphGenome, GraphMutation, GraphMutationBuilder, Link};
use ethogram::{Policy, Seed, Spec};

use crate::paper_graph;

fn never() -> GraphMutationBuilder {
    (GraphMutation::builder().change_weight(0.0).change_bias(0.0).move_link(0.0))
        .add_link(0.0)
        .remove_link(0.0)
        .add_neuron(0.0)
        .remove_neuron(0.0)
}

fn child(mutation: &GraphMutation, parent: &GraphGenome, index: u64) -> GraphGenome {
    let [child, _] = mutation.children([parent; 2], &mut Seed(1).at(index).generator());
    child
}

fn children(builder: GraphMutationBuilder, parent: &GraphGenome) -> Vec<GraphGenome> {
    let mutation = builder.build(&paper_graph()).unwrap();
    (0..2000).map(|index| child(&mutation, parent, index)).collect()
}

/// A network with about `size` / 2 hidden neurons, and cycles among them.
pub fn grown(graph: &Graph, size: u64) -> GraphGenome {
    let mutation = GraphMutation::builder().add_neuron(0.3).add_link(1.0).build(graph).unwrap();
    let first = graph.initial_genome(Seed(size));
    (0..2 * size).fold(first, |parent, step| child(&mutation, &parent, 1000 * size + step))
}

fn link(from: ethogram::policy::Neuron, to: ethogram::policy::Neuron) -> Link {
    Link { from, to, weight: 1.5 }
}

fn network(hidden: usize, links: &[Link]) -> GraphGenome {
    let hidden_biases = (0..hidden).map(|index| index as f32).collect();
    GraphGenome { hidden_biases, output_biases: vec![0.0; 3], links: links.to_vec() }
}

#[test]
fn a_first_genome_links_every_input_to_every_output() {
    let graph = paper_graph();
    let genomes: Vec<_> = (0..500).map(|seed| graph.initial_genome(Seed(seed))).collect();
    for genome in &genomes {
        graph.check_genome(genome).unwrap();
        assert_eq!((genome.links.len(), genome.hidden_biases.len()), (27, 0));
    }
    let weights = genomes.iter().flat_map(|genome| &genome.links).map(|link| link.weight);
    // Uniform on ±5, to four standard errors.
    assert_abs_diff_eq!(weights.clone().sum::<f32>() / 13_500.0, 0.0, epsilon = 0.1);
    assert_abs_diff_eq!(weights.map(f32::abs).sum::<f32>() / 13_500.0, 2.5, epsilon = 0.05);
}

#[test]
fn steps_have_the_quantiles_of_polynomial_mutation() {
    let mut parent = paper_graph().initial_genome(Seed(1));
    parent.links.iter_mut().for_each(|link| link.weight = 0.0);
    parent.output_biases.fill(0.0);
    let children = children(never().change_weight(1.0).change_bias(1.0), &parent);
    let weights = children.iter().flat_map(|child| &child.links).map(|link| link.weight).collect();
    let biases = children.iter().flat_map(|child| &child.output_biases).map(|bias| bias / 5.0);
    for mut steps in [weights, biases.collect::<Vec<_>>()] {
        steps.sort_by(f32::total_cmp);
        // Four standard errors of the second quantile.
        let tolerance = 6.8 / (steps.len() as f32).sqrt();
        assert_abs_diff_eq!(steps[steps.len() / 4], -0.423967, epsilon = tolerance);
        assert_abs_diff_eq!(steps[steps.len() * 9 / 10], 0.956962, epsilon = tolerance);
    }
}

#[test]
fn each_mutation_comes_at_its_rate() {
    let parent = network(1, &[link(Input(0), Hidden(0)), link(Hidden(0), Output(0))]);
    let cases = [
        (never().change_weight(0.1), 1.0 - 0.9_f64.powi(2)),
        (never().change_bias(0.1), 1.0 - 0.9_f64.powi(4)),
        (never().add_link(0.15), 0.15),
        (never().remove_link(0.3), 0.3),
        (never().add_neuron(0.4), 0.4),
        (never().remove_neuron(0.5), 0.5),
        (never(), 0.0),
    ];
    for (builder, rate) in cases {
        let changed = children(builder, &parent).iter().filter(|child| **child != parent).count();
        let four_errors = 4.0 * (rate * (1.0 - rate) / 2000.0_f64).sqrt();
        assert_abs_diff_eq!(changed as f64 / 2000.0, rate, epsilon = four_errors);
    }
}

#[test]
fn a_new_neuron_splits_a_link_whose_weight_both_halves_keep() {
    let children = children(never().add_neuron(1.0), &network(0, &[link(Input(4), Output(2))]));
    assert_eq!(children[0].links, [link(Input(4), Hidden(0)), link(Hidden(0), Output(2))]);
}

#[test]
fn links_are_added_and_moved_to_every_free_pair() {
    let parent = network(1, &[link(Hidden(0), Output(0)), link(Hidden(0), Output(1))]);
    let pairs = |builder, index: usize| {
        let children = children(builder, &parent);
        let ends = children.iter().map(|child| (child.links[index].from, child.links[index].to));
        ends.collect::<HashSet<_>>().len()
    };
    assert_eq!(pairs(never().add_link(1.0), 2), 10 * 4 - 2);
    assert!(pairs(never().move_link(1.0), 0) > 10 + 4);
    assert_eq!(pairs(never().move_link(1.0), 1), 1, "only the first link that is hit moves");
}

#[test]
fn a_network_with_every_link_or_none_is_left_alone() {
    let full = paper_graph().initial_genome(Seed(1));
    assert!(children(never().add_link(1.0).move_link(1.0), &full).iter().all(|same| *same == full));
    let builder = never().move_link(1.0).remove_link(1.0).add_neuron(1.0).remove_neuron(1.0);
    assert_eq!(children(builder, &network(0, &[]))[0], network(0, &[]));
}

#[test]
fn neurons_that_reach_no_output_are_deleted_and_the_rest_renumbered() {
    let dead_cycle = [link(Hidden(0), Hidden(2)), link(Hidden(2), Hidden(0))];
    let path = [link(Hidden(1), Hidden(3)), link(Hidden(3), Output(1))];
    let parent = network(4, &[&dead_cycle[..], &path, &[link(Hidden(1), Hidden(0))]].concat());
    let child = &children(never(), &parent)[0];
    assert_eq!(child.hidden_biases, [1.0, 3.0]);
    assert_eq!(child.links, [link(Hidden(0), Hidden(1)), link(Hidden(1), Output(1))]);
}

#[test]
fn long_lineages_stay_valid_and_within_the_limit_on_neurons() {
    let graph = Graph::builder().max_hidden(3).build(&Spec::new("test", 2, 1)).unwrap();
    let builder = GraphMutation::builder().change_weight(1.0).change_bias(1.0).move_link(0.2);
    let mutation = builder.add_link(0.9).remove_link(0.3).add_neuron(0.5).build(&graph).unwrap();
    let (mut genome, mut sizes) = (graph.initial_genome(Seed(1)), HashSet::new());
    for step in 0..5000 {
        genome = child(&mutation, &genome, step);
        graph.check_genome(&genome).unwrap();
        sizes.insert(genome.hidden_biases.len());
    }
    assert_eq!(sizes, HashSet::from([0, 1, 2, 3]));
}

#[test]
fn a_probability_out_of_range_is_refused() {
    let error = GraphMutation::builder().add_link(f64::NAN).build(&paper_graph()).unwrap_err();
    assert_eq!(error.to_string(), "`add_link` must be from 0 to 1, got NaN");
}
