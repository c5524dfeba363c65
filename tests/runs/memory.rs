//! A long run does not grow.

use ethogram::{Algorithm, Budget, Control, Progress};

use crate::support::{Line, evolution};

/// The checkpoint holds all that a run keeps.
#[test]
fn what_a_run_keeps_is_bounded() {
    let folder = tempfile::tempdir().unwrap();
    let mut sizes = Vec::new();
    let mut observer = |progress: &Progress| {
        if progress.generation.number % 1000 == 1 {
            sizes.push(std::fs::metadata(folder.path().join("checkpoint.bin")).unwrap().len());
        }
        Control::Continue
    };
    let run = evolution(Algorithm::MoEs, Line::default())
        .episode_limit(2.0)
        .output(folder.path())
        .checkpoint_every(1000);
    let summary = run.run_with(Budget::Generations(10_001), &mut observer).unwrap().summary;
    assert!(sizes[2..].iter().all(|&size| size < sizes[1] * 11 / 10), "{sizes:?}");
    assert!(summary.history.len() <= 1025);
}
