//! Reading policy files, sound and damaged.

use ethogram::rand::Rng;
use ethogram::{Result, Seed, TrainedPolicy};
use serde_json::{Value, json};

use crate::{as_json, layered_policies};

fn load(text: impl AsRef<[u8]>) -> Result<TrainedPolicy> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("policy.json"), text).unwrap();
    TrainedPolicy::load(folder.path().join("policy.json"))
}

/// The least that a script has to write.
fn minimal() -> Value {
    json!({
        "observation_mean": [1, 0], "observation_std": [2, 1], "observation_clip": 5,
        "layers": [
            {"weights": [[1, 0], [0, 1]], "biases": [0, 0], "activation": "relu"},
            {"weights": [[1, 10]], "biases": [0.5], "activation": "linear"},
        ],
    })
}

#[test]
fn a_network_written_by_a_script_loads_however_it_is_laid_out() {
    let pretty = serde_json::to_string_pretty(&minimal()).unwrap();
    for text in [
        minimal().to_string(),
        format!("\u{feff}{}\r\n", pretty.replace('\n', "\r\n").replace("0.5", "5E-1")),
    ] {
        assert_eq!(load(text).unwrap().agent().act(&[5.0, 99.0]).unwrap(), [2.0 + 50.0 + 0.5]);
    }
}

#[test]
fn saving_what_was_loaded_changes_nothing() {
    for policy in layered_policies() {
        assert_eq!(as_json(&load(as_json(&policy).to_string()).unwrap()), as_json(&policy));
    }
}

#[test]
fn a_damaged_file_is_an_error_that_names_the_cause() {
    let with = |pointer: &str, value: Value| {
        let mut file = minimal();
        match file.pointer_mut(pointer) {
            Some(place) => *place = value,
            None => file[&pointer[1..]] = value,
        }
        file.to_string()
    };
    let cases = [
        (String::new(), "damaged"),
        (minimal().to_string()[..60].to_owned(), "line 1 column 60"),
        ("[".repeat(100_000), "damaged"),
        ("{}".to_owned(), "`observation_mean`: it is missing"),
        (with("/format", json!("ethogram-summary")), "expected the format"),
        (with("/version", json!(2)), "upgrade ethogram"),
        (with("/kind", json!("transformer")), "\"transformer\""),
        (with("/kind", json!("gru")), "expected 3 layers, got 2"),
        (with("/actions", json!({"continuous": 3})), "expected 3 units in the last layer, got 1"),
        (with("/observation_std/0", json!(0)), "`observation_std`"),
        (with("/observation_std", json!([1])), "expected 2 values of `observation_std`"),
        (with("/observation_mean/0", json!(1e300)), "`observation_mean`"),
        (
            with("/layers/0/weights/1", json!([1])),
            "expected 2 weights in each row of layer 0, got 1",
        ),
        (
            with("/layers/1/weights/0", json!([1, 2, 3])),
            "expected 2 weights in each row of layer 1, got 3",
        ),
        (with("/layers/1/biases", json!([])), "biases in layer 1"),
        (with("/layers/0/weights/0/0", json!(1e300)), "finite"),
        (with("/layers/0/weights/0/0", json!(null)), "null"),
        (with("/layers/0/activation", json!("swish")), "swish"),
    ];
    for (text, cause) in cases {
        let message = load(text).expect_err(cause).to_string();
        assert!(message.contains("policy.json") && message.contains(cause), "{cause} in {message}");
    }
    assert!(
        TrainedPolicy::load("no/such/file.json")
            .unwrap_err()
            .to_string()
            .contains("cannot read no/such/file.json")
    );
}

/// Replaces, empties or shortens one random part of `value`.
fn damage(value: &mut Value, generator: &mut impl Rng) {
    let (descend, pick) = (generator.random_bool(0.85), generator.random_range(0..1000_usize));
    match value {
        Value::Array(items) if !items.is_empty() && descend => {
            let index = pick % items.len();
            damage(&mut items[index], generator);
        }
        Value::Object(fields) if !fields.is_empty() && descend => {
            let index = pick % fields.len();
            damage(fields.values_mut().nth(index).unwrap(), generator);
        }
        Value::Array(items) if pick % 2 == 0 => drop(items.pop()),
        _ => {
            let junk = json!([null, 0, 1, 2, -1, 1e39, 1e-50, 1e6, u64::MAX, "", "gru", "graph", "mlp", [], [[]], {}, {"discrete": 1}]);
            *value = junk[pick % 17].clone();
        }
    }
}

#[test]
fn no_damaged_file_panics() {
    let spec = ethogram::Spec::new("task", 3, 2);
    let graph = ethogram::policy::Graph::builder().build(&spec).unwrap();
    let genome = ethogram::Policy::initial_genome(&graph, Seed(1));
    let mut files: Vec<_> = layered_policies()[1..].iter().map(as_json).collect();
    files.extend([minimal(), as_json(&TrainedPolicy::new(graph, genome).unwrap())]);
    let (mut generator, mut loaded) = (Seed(1).generator(), 0);
    for round in 0..5000 {
        let mut file = files[round % files.len()].clone();
        (0..generator.random_range(1..3)).for_each(|_| damage(&mut file, &mut generator));
        if let Ok(policy) = load(file.to_string()) {
            loaded += 1;
            policy.agent().act(&vec![0.5; policy.wiring().inputs]).unwrap();
            policy.to_c("damaged").unwrap();
        }
    }
    assert!((100..4000).contains(&loaded), "{loaded} files loaded");
}
