//! The reproduction, with tiny budgets.

use std::fs;

use crate::{command, run, text};

const TINY: &str = "reproduce --seed 1 --runs 2 --threads 1";

#[test]
fn a_reading_outlasts_its_runs_and_is_never_taken_late() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, line) = (folder.path(), format!("{TINY} --paper locomotion --steps 5e4 --out a"));
    let report = || fs::read_to_string(folder.join("a/report.md")).unwrap();
    run(folder, &line);
    let first = report();
    // The means of the paper's tables, and a claim that they do not bear out.
    assert!(
        first.contains("| mo-es | published | 898 ± 199 | 1082 ± 616 | 990 ± 362 | 11 of 16 |")
    );
    let claim = first.lines().find(|row| row.starts_with("| mo-es is above es | published"));
    assert!(claim.unwrap().ends_with("| no |"), "{claim:?}");

    // As after a kill between the end of a study and the copying of its summaries.
    fs::remove_file(folder.join("a/ant/after-50000-steps/es-seed-2.json")).unwrap();
    run(folder, &line);
    assert!(report() == first);

    fs::remove_file(folder.join("a/hopper/after-10000-steps/es-seed-2.json")).unwrap();
    let late = command(folder, &line).output().unwrap();
    assert!(
        !late.status.success() && text(&late).contains("is past that point"),
        "{}",
        text(&late)
    );
}

#[test]
fn the_collector_is_read_off_at_each_quarter() {
    let folder = tempfile::tempdir().unwrap();
    run(folder.path(), &format!("{TINY} --paper collecting --generations 5 --out a"));
    let report = fs::read_to_string(folder.path().join("a/report.md")).unwrap();
    assert!(report.contains("| Set-up | Runs | 1 | 2 | 3 | 5 | 500 | 1000 | 1500 | 2000 |"));
    assert!(report.contains("| 2.70 (1–6) | 3.95 (1–9) | 4.55 (1–9) | 4.80 (1–9) |"));
    assert!(!report.contains("Hopper"));
}
