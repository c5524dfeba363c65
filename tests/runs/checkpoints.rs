//! Resuming, and keeping what was saved safe.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use ethogram::objective::Survival;
use ethogram::optimizer::OpenEs;
use ethogram::policy::{Gru, Mlp};
use ethogram::{
    Algorithm, Budget, Control, Environment, Evolution, Progress, SimdLevel, Step, Summary,
    TrainedPolicy,
};
use tempfile::{TempDir, tempdir};

use crate::support::{
    Line, assert_error, evolution, fingerprint, log_rows, policy_bytes, scripted, small_network,
};

fn line() -> Evolution {
    evolution(Algorithm::MoEs, Line::default())
}

fn saved_run() -> TempDir {
    let folder = tempdir().unwrap();
    line().output(folder.path()).run(Budget::Generations(4)).unwrap();
    folder
}

fn contents(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let entries = fs::read_dir(folder).unwrap().map(Result::unwrap);
    entries
        .map(|entry| (entry.file_name().into_string().unwrap(), fs::read(entry.path()).unwrap()))
        .collect()
}

#[track_caller]
fn assert_resumes_exactly(make: impl Fn() -> Evolution) {
    let (whole, pieces) = (tempdir().unwrap(), tempdir().unwrap());
    let unbroken = make().output(whole.path()).run(Budget::Generations(10)).unwrap();
    make().output(pieces.path()).resume().run(Budget::Generations(4)).unwrap();
    let mut seen = Vec::new();
    let mut observer = |progress: &Progress| {
        seen.push(progress.generation.number);
        Control::Continue
    };
    let resumed = make().output(pieces.path()).resume().threads(2).simd(SimdLevel::SCALAR);
    let resumed = resumed.run_with(Budget::Generations(10), &mut observer).unwrap();
    assert_eq!(seen, [5, 6, 7, 8, 9, 10]);
    assert!(fingerprint(&resumed) == fingerprint(&unbroken), "{}", unbroken.summary.settings);
    assert_eq!(log_rows(pieces.path()), log_rows(whole.path()));
    // A run that is over is not run any further.
    let again = make().output(pieces.path()).resume().run(Budget::Generations(10)).unwrap();
    assert!(fingerprint(&again) == fingerprint(&unbroken));
}

#[test]
fn four_generations_and_then_six_equal_ten() {
    for &algorithm in Algorithm::ALL {
        assert_resumes_exactly(|| evolution(algorithm, Line::default()));
    }
    let recurrent = || Gru::builder().hidden(3).build(&Line::default().spec()).unwrap();
    assert_resumes_exactly(|| {
        Algorithm::MoEs.evolution(Line::default(), recurrent()).unwrap().helper(Survival::new())
    });
    let start = line().seed(9).run(Budget::Generations(3)).unwrap().champion;
    assert_resumes_exactly(|| line().start_from(&start));
}

#[test]
fn a_resume_keeps_the_scores_of_survivors() {
    let spec = ethogram::Spec::new("fixed", 1, 1).max_steps(3).deterministic();
    let policy = || Mlp::builder().action_noise(0.0).normalize(false).build(&spec).unwrap();
    let world = scripted(spec.clone(), |_, _, action, _| Ok(Step::new(action[0])));
    assert_resumes_exactly(|| Algorithm::Ssa.evolution(world.clone(), policy()).unwrap());
}

#[test]
fn a_changed_run_is_refused_by_the_name_of_the_setting() {
    let folder = saved_run();
    let before = contents(folder.path());
    let resume =
        |evolution: Evolution| evolution.output(folder.path()).resume().run(Budget::Generations(9));
    let world = Line::default;
    assert_error(resume(line().seed(2)), &["`seed` was 1 and is now 2"]);
    assert_error(resume(evolution(Algorithm::Ssa, world())), &["`optimizer` was"]);
    assert_error(resume(evolution(Algorithm::Es, world())), &["`optimizer.selection` was"]);
    assert_error(resume(line().helper(Survival::new())), &["`helpers"]);
    let wide = OpenEs::builder().sigma(0.5).build().unwrap();
    assert_error(
        resume(Evolution::new(world(), small_network(&world()), wide)),
        &["`optimizer.sigma` was 0.02 and is now 0.5"],
    );
    let deep = Mlp::builder().hidden([7]).build(&world().spec()).unwrap();
    assert_error(
        resume(Algorithm::MoEs.evolution(world(), deep).unwrap()),
        &["`policy.hidden` was [6] and is now [7]"],
    );
    let changed = scripted(world().spec().version(2), |_, _, _, _| unreachable!());
    assert_error(
        resume(evolution(Algorithm::MoEs, changed)),
        &["`task.version` was 1 and is now 2"],
    );
    assert!(contents(folder.path()) == before);
}

#[test]
fn a_damaged_checkpoint_is_an_error_and_nothing_is_touched() {
    let folder = saved_run();
    let path = folder.path().join("checkpoint.bin");
    let good = fs::read(&path).unwrap();
    let altered = |index: usize| [&good[..index], &[good[index] ^ 2], &good[index + 1..]].concat();
    let cases = [
        (Vec::new(), "cut off"),
        (good[..10].to_vec(), "cut off"),
        (good[..good.len() - 1].to_vec(), "cut off"),
        (altered(good.len() / 2), "checksum"),
        ([&good[..], b"more"].concat(), "checksum"),
        (b"\x80\x04a pickle from another library".to_vec(), "not an ethogram checkpoint"),
        (altered(20), "version is 3"),
    ];
    for (bytes, cause) in cases {
        fs::write(&path, bytes).unwrap();
        let before = contents(folder.path());
        assert_error(
            line().output(folder.path()).resume().run(Budget::Generations(9)),
            &["checkpoint.bin", cause],
        );
        assert!(contents(folder.path()) == before);
    }
}

#[test]
fn results_are_never_overwritten() {
    let folder = saved_run();
    assert_error(
        line().output(folder.path()).run(Budget::Generations(1)),
        &["already holds results"],
    );
    fs::remove_file(folder.path().join("checkpoint.bin")).unwrap();
    let before = contents(folder.path());
    assert_error(
        line().output(folder.path()).resume().run(Budget::Generations(1)),
        &["no checkpoint.bin"],
    );
    assert!(contents(folder.path()) == before);
}

#[test]
fn two_runs_cannot_write_one_folder() {
    let folder = tempdir().unwrap();
    let mut observer = |_: &Progress| {
        assert_error(
            line().output(folder.path()).resume().run(Budget::Generations(1)),
            &["another run is writing"],
        );
        Control::Continue
    };
    assert!(line().output(folder.path()).run_with(Budget::Generations(1), &mut observer).is_ok());
}

#[test]
fn a_folder_that_cannot_be_written_is_found_before_the_training() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("file"), "").unwrap();
    let world = scripted(Line::default().spec(), |_, _, _, _| unreachable!());
    let run = evolution(Algorithm::MoEs, world)
        .output(folder.path().join("file/run"))
        .run(Budget::Generations(1));
    assert_error(run, &["cannot create the folder", "file/run"]);
}

#[test]
fn a_log_that_runs_ahead_is_cut_back_and_one_that_lags_is_kept() {
    let (whole, folder) = (tempdir().unwrap(), saved_run());
    line().output(whole.path()).run(Budget::Generations(6)).unwrap();
    let (path, resume) = (folder.path().join("log.csv"), || {
        line().output(folder.path()).resume().run(Budget::Generations(6))
    });
    let log = fs::read_to_string(&path).unwrap();

    let lagging = log.split_inclusive('\n').take(3).collect::<String>();
    fs::write(&path, &lagging).unwrap();
    assert_error(resume(), &["log.csv", "no row for generation 4"]);
    assert_eq!(fs::read_to_string(&path).unwrap(), lagging);

    fs::write(&path, log.replace('\n', "\r\n") + "5,12").unwrap();
    resume().unwrap();
    assert_eq!(log_rows(folder.path()), log_rows(whole.path()));
}

#[test]
fn the_files_hold_the_outcome_and_what_repeats_it() {
    let folder = tempdir().unwrap();
    let outcome = evolution(Algorithm::MapElites, Line::default())
        .seed(3)
        .output(folder.path())
        .run(Budget::Generations(5))
        .unwrap();
    assert_eq!(Summary::load(folder.path().join("summary.json")).unwrap(), outcome.summary);
    assert_eq!(
        policy_bytes(&TrainedPolicy::load(folder.path().join("policy.json")).unwrap()),
        policy_bytes(&outcome.champion)
    );
    assert_eq!(outcome.elites.len(), outcome.summary.archive.unwrap().members.len());

    let file: serde_json::Value =
        serde_json::from_slice(&fs::read(folder.path().join("summary.json")).unwrap()).unwrap();
    assert!(file["steps"].is_u64() && file["scores"]["left"].is_f64());
    assert!(
        file["seed"] == 3
            && file["task_version"] == 1
            && file["crate_version"] == env!("CARGO_PKG_VERSION")
    );
    assert!(
        fs::read_to_string(folder.path().join("log.csv")).unwrap().starts_with("generation,steps,")
    );
}
