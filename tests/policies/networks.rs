//! The networks against their formulas, computed in double precision from the saved file.

use ethogram::policy::{Gru, Mlp};
use ethogram::{Policy, Seed, Spec, TrainedPolicy, Weights};
use ndarray::{Array1, Axis, concatenate, s};
use serde_json::Value;

use crate::{as_json, layered_policies, observations};

fn vector(value: &Value) -> Array1<f64> {
    value.as_array().unwrap().iter().map(|value| value.as_f64().unwrap()).collect()
}

fn apply(layer: &Value, inputs: &Array1<f64>) -> Array1<f64> {
    let sums: Array1<f64> =
        layer["weights"].as_array().unwrap().iter().map(|row| vector(row).dot(inputs)).collect();
    (sums + vector(&layer["biases"])).mapv(|sum| match layer["activation"].as_str().unwrap() {
        "tanh" => sum.tanh(),
        "relu" => sum.max(0.0),
        "sigmoid" => 1.0 / (1.0 + (-sum).exp()),
        other => {
            assert_eq!(other, "linear");
            sum
        }
    })
}

#[test]
fn a_few_lines_on_the_file_give_the_same_actions() {
    for policy in layered_policies() {
        let (file, mut agent) = (as_json(&policy), policy.agent());
        let (layers, clip) =
            (file["layers"].as_array().unwrap(), file["observation_clip"].as_f64().unwrap());
        let mut memory = Array1::zeros(9);
        for observation in observations(4) {
            let raw: Array1<f64> = observation.iter().map(|&value| f64::from(value)).collect();
            let inputs = ((raw - vector(&file["observation_mean"]))
                / vector(&file["observation_std"]))
            .clamp(-clip, clip);
            let expected = if file["kind"] == "mlp" {
                layers.iter().fold(inputs, |values, layer| apply(layer, &values))
            } else {
                let gates = apply(&layers[0], &concatenate![Axis(0), inputs, memory]);
                let (update, reset) = (gates.slice(s![..9]), gates.slice(s![9..]));
                let proposal = apply(&layers[1], &concatenate![Axis(0), inputs, &reset * &memory]);
                memory = &update * &memory + (1.0 - &update) * proposal;
                apply(&layers[2], &memory)
            };
            // Single precision, over sums of up to fifty terms.
            approx::assert_abs_diff_eq!(
                f64::from(agent.act(&observation).unwrap()[0]),
                expected[0],
                epsilon = 3e-6
            );
        }
    }
}

#[test]
fn the_genome_is_all_biases_and_then_the_weights_unit_by_unit() {
    let policy = Mlp::builder().hidden([2]).build(&Spec::new("task", 2, 1)).unwrap();
    let file = as_json(&TrainedPolicy::new(policy, Weights::range(1.0, 10.0, 1.0)).unwrap());
    let expected = serde_json::json!([
        {"biases": [1.0, 2.0], "weights": [[4.0, 5.0], [6.0, 7.0]], "activation": "tanh"},
        {"biases": [3.0], "weights": [[8.0, 9.0]], "activation": "linear"},
    ]);
    assert_eq!(file["layers"], expected);
}

#[test]
fn first_weights_have_length_one_or_a_hundredth_for_outputs() {
    let policy = Mlp::builder().build(&Spec::new("ant", 30, 8)).unwrap();
    assert_eq!(policy.parameter_count(), 1958);
    let file =
        as_json(&TrainedPolicy::new(policy.clone(), policy.initial_genome(Seed(1))).unwrap());
    for (layer, length) in file["layers"].as_array().unwrap().iter().zip([1.0, 0.01]) {
        assert!(vector(&layer["biases"]).iter().all(|&bias| bias == 0.0));
        for row in layer["weights"].as_array().unwrap() {
            approx::assert_relative_eq!(
                vector(row).pow2().sum().sqrt(),
                length,
                max_relative = 1e-6
            );
        }
    }
}

#[test]
fn bad_settings_and_sizes_are_errors() {
    let spec = Spec::new("task", 3, 2);
    let untrained =
        TrainedPolicy::new(Mlp::builder().hidden([]).build(&spec).unwrap(), Weights::zeros(8))
            .unwrap();
    let cases = [
        (Mlp::builder().hidden([4, 0]).build(&spec).err(), "`units of a layer`"),
        (Mlp::builder().hidden([100_000; 2]).build(&spec).err(), "`parameters of the network`"),
        (Mlp::builder().hidden([usize::MAX]).build(&spec).err(), "`units of a layer`"),
        (Mlp::builder().action_noise(f32::NAN).build(&spec).err(), "`action_noise`"),
        (Mlp::builder().build(&Spec::new("blind", 0, 1)).err(), "`observations`"),
        (Gru::builder().hidden(usize::MAX).build(&spec).err(), "`units of a layer`"),
        (
            TrainedPolicy::new(Gru::builder().build(&spec).unwrap(), Weights::zeros(5)).err(),
            "expected 994 weights in the genome, got 5",
        ),
        (untrained.agent().act(&[0.0; 4]).err(), "expected 3 values in the observation, got 4"),
        (untrained.agent().act(&[0.0, f32::NAN, 0.0]).err(), "`observation[1]`"),
    ];
    for (error, cause) in cases {
        let message = error.expect(cause).to_string();
        assert!(message.contains(cause), "{message}");
    }
}
