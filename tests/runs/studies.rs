//! Many runs at once.

use std::fs;

use ethogram::policy::Gru;
use ethogram::{
    Algorithm, Budget, Control, Environment, Error, Evolution, Progress, Result, Spec, Step, Study,
    StudyResults, Summary,
};
use tempfile::tempdir;

use crate::support::{Line, Scripted, assert_error, evolution, log_rows, scripted};

const BUDGET: Budget = Budget::Steps(30_000);

fn study() -> Study<'static> {
    let condition = |algorithm| move || Ok(evolution(algorithm, Line::default()));
    Study::new(3..8)
        .condition("MO-ES", condition(Algorithm::MoEs))
        .condition("../ssa", condition(Algorithm::Ssa))
        .threads(2)
}

fn timeless(results: &StudyResults) -> Vec<Summary> {
    let mut runs: Vec<_> =
        results.conditions.iter().flat_map(|condition| condition.runs.clone()).collect();
    runs.iter_mut().for_each(|run| run.seconds = 0.0);
    runs
}

#[test]
fn a_run_in_a_study_equals_the_same_seed_alone() {
    let (together, apart) = (tempdir().unwrap(), tempdir().unwrap());
    let results = study().output(together.path()).run(BUDGET).unwrap();
    for seed in 3..8 {
        let name = format!("seed-{seed}");
        evolution(Algorithm::MoEs, Line::default())
            .seed(seed)
            .output(apart.path().join(&name))
            .run(BUDGET)
            .unwrap();
        let (ours, theirs) = (apart.path().join(&name), together.path().join("mo-es").join(&name));
        assert_eq!(
            fs::read(ours.join("policy.json")).unwrap(),
            fs::read(theirs.join("policy.json")).unwrap()
        );
        assert_eq!(log_rows(&ours), log_rows(&theirs));
    }
    let gathered = StudyResults::default().gather("MO-ES", apart.path()).unwrap();
    assert_eq!(timeless(&gathered), timeless(&results)[..5]);
    assert!(together.path().join("_.._ssa/seed-7/summary.json").exists());
    assert_eq!(timeless(&study().threads(13).run(BUDGET).unwrap()), timeless(&results));
}

/// Episodes of very different lengths, of which some fail in their first step.
fn ragged() -> Scripted {
    let spec = Spec::new("ragged", 1, 1).behaviors(["a", "b", "c"]).max_steps(200);
    scripted(spec, |episode, step, action, observation| {
        observation[0] = action[0].clamp(-1.0, 1.0) + 0.1;
        let length = [2, 3, 5, 150][episode.seed.0 as usize % 4];
        match episode.seed.0 % 29 {
            0 => Err("unlucky".into()),
            _ => Ok(Step::new(-action[0].abs()).end_if(step == length)),
        }
    })
}

#[test]
fn runs_whose_episodes_overlap_in_the_lanes_leave_no_trace_in_each_other() {
    // A candidate's episodes follow each other in a lane, where a GRU must forget the last.
    let recurrent = || Algorithm::MoEs.evolution(ragged(), Gru::builder().build(&ragged().spec())?);
    let steady = || Ok(evolution(Algorithm::Ssa, ragged()));
    let conditions: [fn() -> Result<Evolution>; 2] = [recurrent, steady];
    for make in conditions {
        let together = Study::new(0..5).condition("all", make).threads(1).run(BUDGET).unwrap();
        for (seed, summary) in (0..).zip(timeless(&together)) {
            let mut alone = make().unwrap().seed(seed).run(BUDGET).unwrap().summary;
            alone.seconds = 0.0;
            assert!(alone.failures.count > 0 && format!("{alone:?}") == format!("{summary:?}"));
        }
    }
}

#[test]
fn a_panic_leaves_its_policy_in_the_folder_of_the_run_that_caused_it() {
    let world = scripted(Spec::new("brittle", 1, 1).max_steps(40), |episode, step, action, _| {
        assert!(episode.seed.0 % 300 != 0, "unlucky");
        Ok(Step::new(action[0]).end_if(u64::from(step) > episode.seed.0 % 40))
    });
    let (folder, make) = (tempdir().unwrap(), || evolution(Algorithm::MoEs, world.clone()));
    let study = Study::new(0..6).condition("all", || Ok(make())).threads(1).output(folder.path());
    let Err(Error::Panic(panic)) = study.run(BUDGET) else { panic!("expected the panic") };
    let has_policy =
        |seed: &u64| folder.path().join(format!("seed-{seed}/panic-policy.json")).exists();
    let [owner] = (0..6).filter(has_policy).collect::<Vec<_>>()[..] else { panic!("expected one") };
    assert_error(make().seed(owner).run(BUDGET), &[&format!("seed {}", panic.episode.seed)]);
}

#[test]
fn runs_that_end_together_are_all_saved_before_one_is_tested() {
    let folder = tempdir().unwrap();
    let mut observer = |_: &Progress| {
        assert!(!folder.path().join("seed-0/summary.json").exists());
        Control::Continue
    };
    let study =
        Study::new(0..3).condition("all", || Ok(evolution(Algorithm::MoEs, Line::default())));
    let study = study.threads(1).output(folder.path());
    assert!(study.run_with(Budget::Generations(4), &mut observer).unwrap().is_complete());
}

#[test]
fn a_study_resumes_where_it_stopped() {
    let folder = tempdir().unwrap();
    let run = |limit: usize| {
        let mut generations = 0;
        let mut observer = |_: &Progress| {
            generations += 1;
            if generations < limit { Control::Continue } else { Control::Stop }
        };
        (
            study().output(folder.path()).resume().run_with(BUDGET, &mut observer).unwrap(),
            generations,
        )
    };
    let (partial, before) = run(20);
    assert!(!partial.is_complete());
    assert_error(
        StudyResults::default().gather("MO-ES", folder.path().join("mo-es")),
        &["has not finished"],
    );
    assert_error(study().output(folder.path()).run(BUDGET), &["already holds results"]);

    let (whole, after) = run(usize::MAX);
    assert!(whole.is_complete());
    assert_eq!(timeless(&whole), timeless(&study().run(BUDGET).unwrap()));
    assert_eq!(
        before + after,
        timeless(&whole).iter().map(|run| run.generations as usize).sum::<usize>()
    );
}

#[test]
fn runs_that_do_not_belong_together_are_refused() {
    let run = |algorithm, seed| {
        evolution(algorithm, Line::default())
            .seed(seed)
            .run(Budget::Generations(1))
            .unwrap()
            .summary
    };
    let results = StudyResults::default;
    assert_error(
        results().with("mixed", vec![run(Algorithm::Es, 1), run(Algorithm::MoEs, 2)]),
        &["`optimizer.selection`"],
    );
    assert_error(
        results().with("twice", vec![run(Algorithm::Es, 1), run(Algorithm::Es, 1)]),
        &["seed 1 is there twice"],
    );
    assert_error(results().gather("empty", tempdir().unwrap().path()), &["no subfolder"]);
    assert_error(Study::new(0..0).run(BUDGET), &["`seeds`"]);
    assert_error(Study::new(0..u64::MAX).run(BUDGET), &["`seeds`"]);
    assert_error(
        study().condition("mo-es", || unreachable!()).run(BUDGET),
        &["\"MO-ES\" and \"mo-es\""],
    );
}
