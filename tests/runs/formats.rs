//! The files in `tests/data/formats/`, which every later release must still read.
//!
//! To write those that are missing: `ETHOGRAM_WRITE_FIXTURES=1 cargo test --test runs formats`.
//! Files of a version that has been released are never written again.

use std::fs;
use std::path::{Path, PathBuf};

use approx::assert_abs_diff_eq;
use ethogram::objective::{Euclidean, Novelty, Random, Switching};
use ethogram::optimizer::Nsga2;
use ethogram::policy::{Graph, GraphMutation, Gru, Mlp};
use ethogram::{
    Algorithm, Budget, Control, Environment, Evolution, Progress, Summary, TrainedPolicy,
};
use tempfile::tempdir;

use crate::support::{Line, log_rows, policy_bytes};

const SAVED_GENERATIONS: u64 = 3;
const POLICY_KINDS: [&str; 3] = ["mlp", "gru", "graph"];

/// The run of a kind of policy or of an algorithm, without action noise.
fn tiny_run(name: &str) -> Evolution {
    let (world, spec) = (Line::default(), Line::default().spec());
    let mlp = Mlp::builder().hidden([2]).action_noise(0.0).build(&spec).unwrap();
    let evolution = match name {
        "mlp" => Algorithm::MapElites.evolution(world, mlp).unwrap(),
        "gru" => {
            let gru = Gru::builder().hidden(2).action_noise(0.0).build(&spec).unwrap();
            Algorithm::Es.evolution(world, gru).unwrap()
        }
        "graph" => {
            let graph = Graph::builder().action_noise(0.0).build(&spec).unwrap();
            let mutation = GraphMutation::builder().build(&graph).unwrap();
            let optimizer = Nsga2::builder(mutation).population_size(8).build().unwrap();
            let novelty = Novelty::builder("end", Euclidean).build().unwrap();
            Evolution::new(world, graph, optimizer)
                .helper(Switching::between(novelty, Random::new()))
        }
        _ => name.parse::<Algorithm>().unwrap().evolution(world, mlp).unwrap(),
    };
    evolution.test_episodes(2).threads(1)
}

/// The path of a file that the run `name` once wrote.
fn fixture(name: &str, file: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/formats/v1");
    let path = folder.join(format!("{name}.{file}"));
    if !path.exists() {
        let hint = "is missing; write it with ETHOGRAM_WRITE_FIXTURES=1";
        assert!(std::env::var_os("ETHOGRAM_WRITE_FIXTURES").is_some(), "{path:?} {hint}");
        let run = tempdir().unwrap();
        tiny_run(name).output(run.path()).run(Budget::Generations(SAVED_GENERATIONS)).unwrap();
        fs::create_dir_all(folder).unwrap();
        fs::copy(run.path().join(file), &path).unwrap();
    }
    path
}

#[test]
fn policies_and_summaries_open_whole_and_the_policies_score_as_they_did() {
    for kind in POLICY_KINDS {
        let paths = ["policy.json", "summary.json"].map(|file| fixture(kind, file));
        let policy = TrainedPolicy::load(&paths[0]).unwrap();
        assert!(policy_bytes(&policy) == fs::read(&paths[0]).unwrap(), "{kind}");

        let (summary, folder) = (Summary::load(&paths[1]).unwrap(), tempdir().unwrap());
        let copy = folder.path().join("summary.json");
        summary.save(&copy).unwrap();
        assert!(fs::read(copy).unwrap() == fs::read(&paths[1]).unwrap(), "{kind}");

        // A later release may sum a neuron's inputs in another order.
        for (behavior, score) in policy.test(Line::default(), 2, summary.seed).unwrap().scores {
            assert_abs_diff_eq!(score, summary.test.scores[&behavior], epsilon = 1e-3);
        }
    }
}

#[test]
fn checkpoints_open_whole_and_resume() {
    let algorithms = Algorithm::ALL.iter().map(|algorithm| algorithm.name());
    for name in algorithms.chain(["gru", "graph"]) {
        let (saved, folder) = (fixture(name, "checkpoint.bin"), tempdir().unwrap());
        let checkpoint = folder.path().join("checkpoint.bin");
        fs::copy(&saved, &checkpoint).unwrap();
        let resume = |generations: u64| {
            let mut seen = Vec::new();
            let mut observer = |progress: &Progress| {
                seen.push(progress.generation.number);
                Control::Continue
            };
            let evolution = tiny_run(name).output(folder.path()).resume();
            let outcome = evolution.run_with(Budget::Generations(generations), &mut observer);
            outcome.unwrap_or_else(|error| panic!("{name}: {error}"));
            seen
        };
        // A run whose budget is spent only saves what it has read.
        assert!(resume(SAVED_GENERATIONS).is_empty());
        assert!(fs::read(&checkpoint).unwrap() == fs::read(&saved).unwrap(), "{name}");

        fs::remove_file(folder.path().join("log.csv")).unwrap();
        assert_eq!(resume(SAVED_GENERATIONS + 2), [4, 5], "{name}");
    }
}

#[test]
fn a_log_is_continued() {
    let folder = tempdir().unwrap();
    for file in ["checkpoint.bin", "log.csv"] {
        fs::copy(fixture("map-elites", file), folder.path().join(file)).unwrap();
    }
    let before = log_rows(folder.path());
    tiny_run("map-elites").output(folder.path()).resume().run(Budget::Generations(5)).unwrap();
    let after = log_rows(folder.path());
    assert!(after.len() == 5 && after.starts_with(&before));
}
