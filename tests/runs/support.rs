//! Small environments and shorthands.

use std::path::Path;
use std::sync::Arc;

use ethogram::policy::Mlp;
use ethogram::rand::Rng;
use ethogram::{
    Algorithm, BoxError, Environment, Episode, Evolution, Outcome, Result, Spec, Step,
    TrainedPolicy,
};

/// A point on a line that is asked to go right or left, and that falls off beyond ±2.
#[derive(Clone, Default)]
pub struct Line {
    position: f32,
    target: f32,
}

impl Environment for Line {
    fn spec(&self) -> Spec {
        Spec::new("line", 2, 1)
            .behaviors(["right", "left"])
            .max_steps(30)
            .measure("end", 1)
            .success_threshold(20.0)
    }

    fn reset(&mut self, episode: &Episode, observation: &mut [f32]) -> Result<(), BoxError> {
        *self = Line {
            position: episode.seed.generator().random_range(-0.5..0.5),
            target: [1.0, -1.0][episode.behavior],
        };
        observation.copy_from_slice(&[self.position, self.target]);
        Ok(())
    }

    fn step(&mut self, action: &[f32], observation: &mut [f32]) -> Result<Step, BoxError> {
        self.position += 0.5 * action[0].clamp(-1.0, 1.0);
        observation.copy_from_slice(&[self.position, self.target]);
        Ok(Step::new(1.0 - (self.position - self.target).abs() / 2.0)
            .end_if(self.position.abs() > 2.0))
    }

    fn measure(&self, values: &mut [f64]) {
        values[0] = f64::from(self.position) / 4.0 + 0.5;
    }
}

/// Given the episode, the step from 1, the action and the observation to overwrite.
type Rule = dyn Fn(&Episode, u32, &[f32], &mut [f32]) -> Result<Step, BoxError> + Send + Sync;

/// An environment whose steps a closure decides. Observations start as zeros.
#[derive(Clone)]
pub struct Scripted {
    spec: Spec,
    rule: Arc<Rule>,
    episode: Option<Episode>,
    step: u32,
}

pub fn scripted(
    spec: Spec,
    rule: impl Fn(&Episode, u32, &[f32], &mut [f32]) -> Result<Step, BoxError> + Send + Sync + 'static,
) -> Scripted {
    Scripted { spec, rule: Arc::new(rule), episode: None, step: 0 }
}

impl Environment for Scripted {
    fn spec(&self) -> Spec {
        self.spec.clone()
    }

    fn reset(&mut self, episode: &Episode, observation: &mut [f32]) -> Result<(), BoxError> {
        (self.episode, self.step) = (Some(*episode), 0);
        observation.fill(0.0);
        Ok(())
    }

    fn step(&mut self, action: &[f32], observation: &mut [f32]) -> Result<Step, BoxError> {
        self.step += 1;
        (self.rule)(&self.episode.unwrap(), self.step, action, observation)
    }
}

pub fn small_network(world: &impl Environment) -> Mlp {
    Mlp::builder().hidden([6]).build(&world.spec()).unwrap()
}

pub fn evolution(algorithm: Algorithm, world: impl Environment + Clone) -> Evolution {
    let policy = small_network(&world);
    algorithm.evolution(world, policy).unwrap().threads(1)
}

pub fn policy_bytes(policy: &TrainedPolicy) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    policy.save(folder.path().join("policy.json")).unwrap();
    std::fs::read(folder.path().join("policy.json")).unwrap()
}

/// All of an outcome but its wall time.
pub fn fingerprint(outcome: &Outcome) -> (Vec<u8>, String) {
    let mut summary = outcome.summary.clone();
    summary.seconds = 0.0;
    (policy_bytes(&outcome.champion), format!("{summary:?}"))
}

/// The rows of a run's log, without the times.
pub fn log_rows(folder: &Path) -> Vec<Vec<String>> {
    let mut reader = csv::Reader::from_path(folder.join("log.csv")).unwrap();
    let rows =
        reader.records().map(|row| row.unwrap().iter().map(str::to_owned).collect::<Vec<_>>());
    rows.map(|row| [&row[..2], &row[3..]].concat()).collect()
}

#[track_caller]
pub fn assert_error<T>(result: Result<T>, parts: &[&str]) {
    let message = result.err().expect("an error").to_string();
    assert!(parts.iter().all(|part| message.contains(part)), "expected {parts:?} in: {message}");
}
