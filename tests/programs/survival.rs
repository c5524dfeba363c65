//! Runs that are killed, interrupted or out of disk space.

use std::fs;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::Duration;

use ethogram::rand::Rng;
use ethogram::{Algorithm, Seed, Summary};
use tempfile::tempdir;

use crate::{command, example_path, results, run, text};

/// The whole rows of a log, after its header.
fn logged(folder: &Path) -> Vec<String> {
    let log = fs::read_to_string(folder.join("log.csv")).unwrap_or_default();
    log.split_inclusive('\n').skip(1).filter(|row| row.ends_with('\n')).map(str::to_owned).collect()
}

fn wait_for_rows(child: &mut Child, folder: &Path, rows: usize) {
    while logged(folder).len() < rows {
        assert!(child.try_wait().unwrap().is_none(), "the run has ended by itself");
        sleep(Duration::from_millis(1));
    }
}

/// With a checkpoint in every generation, most kills fall into the writing of one.
fn assert_survives_kills(line: &str) {
    let folder = tempdir().unwrap();
    let (broken, mut generator) = (folder.path().join("broken"), Seed(1).stream(line).generator());
    let resume = format!("{line} --out broken --resume --checkpoint-every 1 --threads 1");
    let mut saved: Vec<String> = Vec::new();
    for kill in 0..20 {
        let mut child = command(folder.path(), &format!("{resume} --generations 1e9"))
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        // Some kills fall into the start, and the others come after a new checkpoint.
        if kill % 4 != 0 {
            wait_for_rows(&mut child, &broken, saved.len() + 2);
        }
        sleep(Duration::from_micros(generator.random_range(0..8000)));
        assert!(child.try_wait().unwrap().is_none(), "{line} has ended by itself");
        child.kill().unwrap();
        child.wait().unwrap();

        // A generation that was run again would have another time in its row.
        let mut rows = logged(&broken);
        assert!(rows.starts_with(&saved), "{line} went back beyond its last checkpoint");
        rows.truncate(rows.len().saturating_sub(1).max(saved.len()));
        saved = rows;
    }
    let generations = saved.len() + 4;
    assert!(generations > 15);
    run(folder.path(), &format!("{resume} --generations {generations}"));
    run(folder.path(), &format!("{line} --out unbroken --generations {generations}"));
    assert!(results(&broken) == results(&folder.path().join("unbroken")), "{line}");
    assert!(
        fs::read_dir(&broken).unwrap().all(|entry| !entry
            .unwrap()
            .file_name()
            .to_string_lossy()
            .contains("partial"))
    );
}

#[test]
fn every_algorithm_survives_twenty_kills() {
    for algorithm in Algorithm::ALL {
        assert_survives_kills(&format!("hopper --algorithm {algorithm}"));
    }
}

#[test]
fn evolving_graphs_survive_twenty_kills() {
    assert_survives_kills("collector --setup both");
}

#[test]
fn a_signal_saves_the_results_so_far_and_says_how_to_go_on() {
    for signal in ["INT", "TERM"] {
        let folder = tempdir().unwrap();
        let out = folder.path().join("runs/hopper-1");
        let mut child = command(folder.path(), "hopper --generations 1e9 --checkpoint-every 3")
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        wait_for_rows(&mut child, &out, 3);
        assert!(
            Command::new("sh")
                .arg("-c")
                .arg(format!("kill -{signal} {}", child.id()))
                .status()
                .unwrap()
                .success()
        );
        let output = child.wait_with_output().unwrap();
        assert!(
            output.status.code() == Some(130)
                && text(&output).contains("--resume --out runs/hopper-1"),
            "{}",
            text(&output)
        );
        let summary = Summary::load(out.join("summary.json")).unwrap();
        assert!(
            !summary.complete
                && summary.generations as usize == logged(&out).len()
                && out.join("report.html").exists()
        );

        let generations = summary.generations + 3;
        run(
            folder.path(),
            &format!("hopper --generations {generations} --resume --out runs/hopper-1"),
        );
        run(folder.path(), &format!("hopper --generations {generations} --out unbroken"));
        assert!(results(&out) == results(&folder.path().join("unbroken")));
    }
}

/// A limit on the size of files makes writes fail part of the way through, as a full disk does.
#[test]
fn a_full_disk_is_an_error_that_damages_nothing() {
    let folder = tempdir().unwrap();
    let out = folder.path().join("full");
    run(folder.path(), "hopper --algorithm mo-es --generations 3 --out full");
    let checkpoint_size = fs::metadata(out.join("checkpoint.bin")).unwrap().len();
    let policy = results(&out).0;
    // Too small for the first checkpoint, and then for a later one or the log.
    for bytes in [1024, checkpoint_size + 2048] {
        let script = format!(
            "trap '' XFSZ; ulimit -f {}; exec \"$0\" --algorithm mo-es --generations 400 --checkpoint-every 2 --out full --resume",
            bytes / 512
        );
        let output = Command::new("sh")
            .arg("-c")
            .arg(script)
            .arg(example_path("hopper"))
            .current_dir(folder.path())
            .output()
            .unwrap();
        assert!(
            output.status.code() == Some(1) && text(&output).contains("cannot write full/"),
            "{}",
            text(&output)
        );
        assert!(results(&out).0 == policy);
    }
    run(folder.path(), "hopper --algorithm mo-es --generations 400 --out full --resume");
    run(folder.path(), "hopper --algorithm mo-es --generations 400 --out unbroken");
    assert!(results(&out) == results(&folder.path().join("unbroken")));
}
