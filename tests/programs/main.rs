//! The examples, run as a user runs them.
#![cfg(all(feature = "cli", feature = "report", unix))]

mod flags;
#[cfg(feature = "mpi")]
mod ranks;
mod reproduce;
mod survival;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::Once;

/// The path of an example. `cargo test` builds them all, but `cargo test --test programs` does not.
fn example_path(name: &str) -> PathBuf {
    static BUILD: Once = Once::new();
    BUILD.call_once(|| {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(["build", "--quiet", "--examples"]).current_dir(env!("CARGO_MANIFEST_DIR"));
        cargo.args((!cfg!(debug_assertions)).then_some("--release"));
        cargo.args(cfg!(feature = "mpi").then_some("--features=mpi"));
        assert!(cargo.status().unwrap().success());
    });
    std::env::current_exe().unwrap().ancestors().nth(2).unwrap().join("examples").join(name)
}

/// A command line, such as `hopper --seed 3`, to be run in `folder`.
fn command(folder: &Path, line: &str) -> Command {
    let mut words = line.split_whitespace();
    let mut command = Command::new(example_path(words.next().unwrap()));
    command.args(words).current_dir(folder);
    command
}

fn text(output: &Output) -> String {
    String::from_utf8_lossy(&[&output.stdout[..], &output.stderr[..]].concat()).into_owned()
}

/// Runs a command line that must succeed, and gives what it printed.
#[track_caller]
fn run(folder: &Path, line: &str) -> String {
    let output = command(folder, line).output().unwrap();
    assert!(output.status.success(), "{line}: {}", text(&output));
    text(&output)
}

/// The bytes of a run's policy, and the rows of its log without their times.
fn results(folder: &Path) -> (Vec<u8>, Vec<String>) {
    let timeless = |row: &str| {
        row.split(',')
            .enumerate()
            .filter(|&(column, _)| column != 2)
            .map(|(_, cell)| cell)
            .collect::<Vec<_>>()
            .join(",")
    };
    let log = fs::read_to_string(folder.join("log.csv")).unwrap();
    (fs::read(folder.join("policy.json")).unwrap(), log.lines().map(timeless).collect())
}
