//! Many runs at once.

use std::fs;

use ethogram::{Algorithm, Budget, Control, Progress, Study, StudyResults, Summary};
use tempfile::tempdir;

use crate::support::{Line, assert_error, evolution, log_rows};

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
