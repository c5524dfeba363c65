//! The graph policy's networks and files.

use approx::assert_abs_diff_eq;
use ethogram::policy::Neuron::{Hidden, Input, Output};
use ethogram::policy::{Graph, GraphGenome, Link};
use ethogram::rand::Rng;
use ethogram::{Policy, Seed, Spec};

use crate::mutation::grown;
use crate::paper_graph;

fn relay() -> (Graph, GraphGenome) {
    let links = vec![
        Link { from: Input(0), to: Hidden(0), weight: 2.0 },
        Link { from: Hidden(0), to: Output(0), weight: 3.0 },
    ];
    let graph = Graph::builder().max_hidden(1).build(&Spec::new("relay", 1, 1)).unwrap();
    (graph, GraphGenome { hidden_biases: vec![-1.0], output_biases: vec![-0.5], links })
}

#[test]
fn a_hidden_value_arrives_one_step_late() {
    let (graph, genome) = relay();
    let (mut controller, mut output) = (graph.controller(&genome), [0.0]);
    for expected in [0.377541, 0.844641, 0.844641] {
        controller(&[1.0], &mut output);
        // The figures have six decimals.
        assert_abs_diff_eq!(output[0], expected, epsilon = 1e-6);
    }
}

#[test]
fn networks_compute_the_sums_over_their_links() {
    let spec = Spec::new("test", 5, 6);
    let graph = Graph::builder().output_range(-2.0, 4.0).bias_limit(2.0).build(&spec).unwrap();
    let generator = &mut Seed(1).generator();
    for index in 0..30 {
        let genome = grown(&graph, index);
        let (mut controller, mut outputs) = (graph.controller(&genome), [0.0; 6]);
        let mut hidden = vec![0.0; genome.hidden_biases.len()];
        for _ in 0..4 {
            let inputs: [f32; 5] = std::array::from_fn(|_| generator.random_range(-1.0..1.0));
            let value = |neuron, bias: f32| {
                let terms = genome.links.iter().filter(|link| link.to == neuron).map(|link| {
                    f64::from(link.weight)
                        * match link.from {
                            Input(index) => f64::from(inputs[index]),
                            Hidden(index) => hidden[index],
                            Output(_) => panic!("a link starts at an output"),
                        }
                });
                1.0 / (1.0 + (-f64::from(bias) - terms.sum::<f64>()).exp())
            };
            controller(&inputs, &mut outputs);
            for (index, &bias) in genome.output_biases.iter().enumerate() {
                let expected = 6.0 * value(Output(index), bias) - 2.0;
                // Each neuron is good to 1e-6, which weights and the range multiply.
                assert_abs_diff_eq!(f64::from(outputs[index]), expected, epsilon = 3e-5);
            }
            let biases = genome.hidden_biases.iter().enumerate();
            hidden = biases.map(|(index, &bias)| value(Hidden(index), bias)).collect();
        }
    }
}

#[test]
fn saturated_outputs_stay_in_their_range() {
    let graph = Graph::builder().build(&Spec::new("test", 1, 1)).unwrap();
    let links = vec![Link { from: Input(0), to: Output(0), weight: 1.0 }];
    let genome = GraphGenome { hidden_biases: vec![], output_biases: vec![0.0], links };
    let (mut controller, mut output) = (graph.controller(&genome), [0.0]);
    for input in (-2000..2000).map(|step| step as f32 / 100.0).chain([f32::MIN, f32::INFINITY]) {
        controller(&[input], &mut output);
        assert!(0.0 < output[0] && output[0] < 1.0, "{input} gives {output:?}");
    }
}

#[test]
fn a_faulty_genome_is_refused_with_the_reason() {
    type Case = (fn(&mut GraphGenome), &'static str);
    let cases: [Case; 11] = [
        (|genome| genome.links[0].from = Input(1), "there is no input 1"),
        (|genome| genome.links[0].to = Hidden(usize::MAX), "there is no hidden neuron"),
        (|genome| genome.links[1].to = Output(1), "there is no output 1"),
        (|genome| genome.links[0].from = Output(0), "no link may start at an output"),
        (|genome| genome.links[0].to = Input(0), "no link may lead to an input"),
        (|genome| genome.links.push(genome.links[1]), "to output 0: it is listed twice"),
        (|genome| genome.links[0].weight = f32::NAN, "its weight NaN"),
        (|genome| genome.links[0].weight = -5.5, "`weight_limit` of ±5"),
        (|genome| genome.hidden_biases[0] = f32::INFINITY, "`bias` must be from -25 to 25"),
        (|genome| genome.hidden_biases.push(0.0), "`hidden neurons` must be from 0 to 1"),
        (|genome| genome.output_biases.clear(), "expected 1 output biases, got 0"),
    ];
    for (spoil, reason) in cases {
        let (graph, mut genome) = relay();
        spoil(&mut genome);
        let error = graph.check_genome(&genome).unwrap_err().to_string();
        assert!(error.contains(reason), "{error:?} lacks {reason:?}");
    }
}

#[test]
fn faulty_settings_are_refused_by_name() {
    let cases = [
        (Graph::builder().output_range(1.0, 1.0), 3, "output_range"),
        (Graph::builder().output_range(f32::NAN, 1.0), 3, "output_range"),
        (Graph::builder().weight_limit(0.0), 3, "weight_limit"),
        (Graph::builder().bias_limit(f32::INFINITY), 3, "bias_limit"),
        (Graph::builder().max_hidden(usize::MAX), 3, "max_hidden"),
        (Graph::builder().action_noise(-1.0), 3, "action_noise"),
        (Graph::builder(), 0, "observations"),
        (Graph::builder(), 100_000, "(inputs + max_hidden)"),
    ];
    for (builder, inputs, name) in cases {
        let error = builder.build(&Spec::new("test", inputs, 2)).unwrap_err().to_string();
        assert!(error.contains(name), "{error:?} lacks {name:?}");
    }
}

#[test]
fn a_file_gives_back_the_genome_but_not_to_a_policy_with_other_outputs() {
    let graph = paper_graph();
    let genome = grown(&graph, 9);
    let fields = graph.write_genome(&genome).unwrap();
    assert_eq!(graph.read_genome(&fields).unwrap(), genome);

    let other = Graph::builder().output_range(-1.0, 1.0).build(&Spec::new("test", 9, 3)).unwrap();
    assert!(other.read_genome(&fields).unwrap_err().to_string().contains("output_range"));
}

#[test]
fn a_file_spells_out_each_link() {
    let (graph, genome) = relay();
    let link = graph.write_genome(&genome).unwrap()["links"][1].clone();
    assert_eq!(
        link,
        serde_json::json!({"from": {"hidden": 0}, "to": {"output": 0}, "weight": 3.0})
    );
}
