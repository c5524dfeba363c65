//! The shared flags.

use ethogram::{SimdLevel, Summary};
use tempfile::tempdir;

use crate::{command, results, run, text};

#[test]
fn the_policy_has_the_same_bytes_on_any_threads_and_simd_level() {
    for example in ["hopper", "ant", "collector"] {
        let folder = tempdir().unwrap();
        let mut all = Vec::new();
        for (simd, threads) in
            SimdLevel::available().map(|simd| (simd, 2)).chain([(SimdLevel::best(), 1)])
        {
            let (out, budget) = (
                format!("{simd}-{threads}"),
                if example == "collector" { "--generations 3" } else { "--steps 1e5" },
            );
            run(
                folder.path(),
                &format!("{example} {budget} --simd {simd} --threads {threads} --out {out}"),
            );
            all.push(results(&folder.path().join(out)));
        }
        assert!(all.iter().all(|results| *results == all[0]), "{example}");
    }
}

#[test]
fn without_a_folder_each_run_gets_a_new_one_and_its_policy_tests_the_same() {
    let folder = tempdir().unwrap();
    let summary =
        |path: &str| Summary::load(folder.path().join(path).join("summary.json")).unwrap();
    run(folder.path(), "hopper --generations 5");
    let printed = run(folder.path(), "hopper --generations 5 --seed 2 --episodes 3");
    for part in [
        "steps/s",
        "left",
        "forward",
        "jump",
        "(3 episodes)",
        "runs/hopper-2/policy.json",
        "runs/hopper-2/report.html",
    ] {
        assert!(printed.contains(part), "{part} in {printed}");
    }
    assert!(!printed.contains(['\r', '\x1b']), "a pipe gets plain lines");
    run(
        folder.path(),
        "hopper --policy runs/hopper-2/policy.json --seed 2 --episodes 3 --out tested",
    );
    assert_eq!(summary("tested").test, summary("runs/hopper-2").test);
    assert_eq!((summary("runs/hopper-1").seed, summary("tested").steps), (1, 0));
}

#[test]
fn a_score_that_never_varies_is_printed_without_a_spread() {
    let printed = run(tempdir().unwrap().path(), "collector --generations 1");
    assert!(printed.contains("(the same in every test)") && !printed.contains('±'), "{printed}");
}

#[test]
fn a_study_equals_a_job_array_that_is_gathered() {
    let folder = tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    run(folder.path(), "hopper --generations 5 --seed 4 --runs 3 --out together/hopper");
    for seed in 4..7 {
        run(
            folder.path(),
            &format!("hopper --generations 5 --seed {seed} --out apart/hopper/seed-{seed}"),
        );
        assert!(
            results(&path(&format!("together/hopper/seed-{seed}")))
                == results(&path(&format!("apart/hopper/seed-{seed}")))
        );
    }
    run(folder.path(), "hopper --gather apart/hopper");
    let report = |name: &str| std::fs::read_to_string(path(name).join("hopper/report.md")).unwrap();
    assert_eq!(report("apart"), report("together"));
}

#[test]
#[cfg(not(feature = "mpi"))]
fn without_the_feature_mpi_a_rank_refuses_to_run_alone() {
    let folder = tempdir().unwrap();
    let output =
        command(folder.path(), "hopper").env("OMPI_COMM_WORLD_SIZE", "2").output().unwrap();
    assert!(!output.status.success() && text(&output).contains("feature `mpi`"));
}

#[test]
fn bad_input_gets_a_message_that_names_the_cause() {
    let folder = tempdir().unwrap();
    run(folder.path(), "hopper --generations 1 --out taken");
    std::fs::write(folder.path().join("cut.json"), "{\"layers\": [").unwrap();
    let cases = [
        ("hopper --algorithm best", "mo-es"),
        ("hopper --steps 0", "--steps"),
        ("hopper --threads 0", "`threads`"),
        ("hopper --simd sse", "scalar"),
        ("hopper --resume", "--out"),
        ("hopper --episodes 1e12", "`episodes`"),
        ("hopper --runs 2 --seed 18446744073709551615", "`seed`"),
        ("hopper --runs 1e12", "`runs`"),
        ("hopper --out taken", "already holds results"),
        ("hopper --out taken --runs 2 --resume", "a single run's"),
        ("hopper --out taken --resume --seed 2", "`seed` was 1 and is now 2"),
        ("ant --out taken --resume", "was"),
        ("hopper --policy taken/policy.json --out taken", "already holds results"),
        ("hopper --policy cut.json", "cut.json: it is damaged"),
        ("hopper --policy taken/summary.json", "expected the format"),
        ("ant --policy taken/policy.json", "expected 30 policy inputs"),
        ("ant --start-from taken/policy.json", "expected 30 inputs, got 17"),
        ("ant --directions 0", "directions"),
        ("custom_environment --algorithm map-elites", "needs a measure"),
    ];
    for (line, cause) in cases {
        let output = command(folder.path(), line).output().unwrap();
        assert!(
            matches!(output.status.code(), Some(1 | 2)) && text(&output).contains(cause),
            "{line}: {}",
            text(&output)
        );
    }
    assert!(!folder.path().join("runs").exists(), "a refused run leaves no folder");
}
