//! The examples under Open MPI, over loopback.

use std::path::Path;
use std::process::{Command, Output};

use tempfile::tempdir;

use crate::{example_path, results, run, text};

/// Runs each command line on its number of ranks, all in one job. A job that hangs is ended.
fn mpirun(folder: &Path, programs: &[(usize, &str)]) -> Output {
    let mut mpirun = Command::new("mpirun");
    mpirun.args("--oversubscribe --timeout 120 --mca btl tcp,self --mca btl_tcp_if_include lo --mca oob_tcp_if_include lo".split(' '));
    for (index, (ranks, line)) in programs.iter().enumerate() {
        let mut words = line.split_whitespace();
        mpirun.args((index > 0).then_some(":")).args(["-n", &ranks.to_string()]);
        mpirun.arg(example_path(words.next().unwrap())).args(words);
    }
    // Containers run tests as root.
    mpirun.env("OMPI_ALLOW_RUN_AS_ROOT", "1").env("OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1");
    mpirun
        .env("TMPDIR", folder)
        .current_dir(folder)
        .output()
        .expect("the feature `mpi` is tested with Open MPI's mpirun")
}

#[track_caller]
fn run_on_ranks(folder: &Path, ranks: usize, line: &str) {
    let output = mpirun(folder, &[(ranks, &format!("{line} --threads 1"))]);
    assert!(output.status.success(), "{line}: {}", text(&output));
    assert_eq!(text(&output).matches("Results:").count(), 1, "one rank prints");
}

#[test]
fn any_number_of_ranks_gives_the_bytes_of_the_plain_run_and_resumes_with_another() {
    for example in ["hopper", "collector"] {
        let folder = tempdir().unwrap();
        run(folder.path(), &format!("{example} --generations 12 --out plain"));
        let plain = results(&folder.path().join("plain"));
        for ranks in 1..=3 {
            run_on_ranks(
                folder.path(),
                ranks,
                &format!("{example} --generations 12 --out whole-{ranks}"),
            );
            assert!(
                results(&folder.path().join(format!("whole-{ranks}"))) == plain,
                "{example} on {ranks} ranks"
            );
        }
        for (ranks, generations) in [(3, 4), (1, 7), (2, 12)] {
            run_on_ranks(
                folder.path(),
                ranks,
                &format!("{example} --generations {generations} --out pieces --resume"),
            );
        }
        assert!(results(&folder.path().join("pieces")) == plain, "{example} resumed");
    }
}

#[test]
fn ranks_share_the_runs_of_a_study() {
    let folder = tempdir().unwrap();
    run(folder.path(), "hopper --generations 6 --runs 5 --out plain");
    run_on_ranks(folder.path(), 3, "hopper --generations 6 --runs 5 --out shared");
    for seed in 1..=5 {
        let of = |study: &str| results(&folder.path().join(format!("{study}/seed-{seed}")));
        assert!(of("plain") == of("shared"));
    }
    assert!(folder.path().join("shared/report.html").exists());
}

#[test]
fn a_rank_that_fails_ends_the_job_with_its_error() {
    let folder = tempdir().unwrap();
    run(folder.path(), "hopper --generations 1 --out taken");
    let cases = [
        (["hopper --out taken", "hopper --out taken"], "already holds results"),
        (
            ["hopper --out a", "hopper --out a --start-from missing.json"],
            "cannot read missing.json",
        ),
        (["hopper --out b", "hopper --out b --seed 2"], "`seed` is 1 on rank 0 but 2 on rank 1"),
    ];
    for ([leader, other], cause) in cases {
        let output = mpirun(folder.path(), &[(1, leader), (1, other)]);
        assert!(
            output.status.code() == Some(1) && text(&output).contains(cause),
            "{}",
            text(&output)
        );
    }
}
