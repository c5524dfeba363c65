//! `check_environment` against planted mistakes.

use ethogram::environment::MistakeKind;
use ethogram::rand::Rng;
use ethogram::tasks::{CartPole, Collector};
use ethogram::{BoxError, Environment, Episode, Spec, Step, check_environment};

use crate::support::Line;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Planted {
    Nothing,
    NoActions,
    Error,
    StaleSpeed,
    OwnGenerator,
    SeedIgnored,
    FalselyDeterministic,
    NanObservation,
    InfiniteReward,
    CueOnlyAtReset,
    MeasureUnwritten,
    NoCue,
    SameRewards,
}

struct Slider {
    planted: Planted,
    position: f32,
    speed: f32,
    cue: f32,
    own_generator: ethogram::random::Generator,
}

impl Environment for Slider {
    fn spec(&self) -> Spec {
        let spec = Spec::new("slider", 2, usize::from(self.planted != Planted::NoActions));
        let spec = spec.behaviors(["right", "left"]).max_steps(20).measure("end", 1);
        if self.planted == Planted::FalselyDeterministic { spec.deterministic() } else { spec }
    }

    fn reset(&mut self, episode: &Episode, observation: &mut [f32]) -> Result<(), BoxError> {
        self.position = match self.planted {
            Planted::SeedIgnored => 0.0,
            Planted::OwnGenerator => self.own_generator.random(),
            _ => episode.seed.generator().random(),
        };
        if self.planted != Planted::StaleSpeed {
            self.speed = 0.0;
        }
        self.cue = [1.0, -1.0][episode.behavior];
        observation.copy_from_slice(&[
            self.position,
            if self.planted == Planted::NoCue { 0.0 } else { self.cue },
        ]);
        Ok(())
    }

    fn step(&mut self, action: &[f32], observation: &mut [f32]) -> Result<Step, BoxError> {
        self.speed += action[0];
        self.position += self.speed;
        observation[0] =
            if self.planted == Planted::NanObservation { action[0].asin() } else { self.position };
        if self.planted != Planted::CueOnlyAtReset {
            observation[1] = if self.planted == Planted::NoCue { 0.0 } else { self.cue };
        }
        match self.planted {
            Planted::Error => Err("unplugged".into()),
            Planted::InfiniteReward => Ok(Step::new(1.0 / action[0].max(0.0))),
            Planted::SameRewards => Ok(Step::new(self.speed)),
            _ => Ok(Step::new(self.speed * self.cue)),
        }
    }

    fn measure(&self, values: &mut [f64]) {
        if self.planted != Planted::MeasureUnwritten {
            values[0] = self.position.into();
        }
    }
}

fn slider(planted: Planted) -> Slider {
    Slider {
        planted,
        position: 0.0,
        speed: 0.0,
        cue: 0.0,
        own_generator: ethogram::Seed(0).generator(),
    }
}

#[test]
fn each_planted_mistake_is_found_with_its_cure() {
    let cases = [
        (Planted::NoActions, MistakeKind::BadSpec, "`actions`"),
        (Planted::Error, MistakeKind::Failed, "unplugged"),
        (
            Planted::StaleSpeed,
            MistakeKind::NotRepeatable,
            "observation[0] after step 1. Set every field in `reset`",
        ),
        (Planted::OwnGenerator, MistakeKind::NotRepeatable, "`episode.seed`"),
        (Planted::SeedIgnored, MistakeKind::SeedIgnored, "`Spec::deterministic()`"),
        (
            Planted::FalselyDeterministic,
            MistakeKind::NotDeterministic,
            "Drop `Spec::deterministic()`",
        ),
        (Planted::NanObservation, MistakeKind::NotFinite, "observation[0] is NaN"),
        (Planted::InfiniteReward, MistakeKind::NotFinite, "The reward is inf"),
        (
            Planted::CueOnlyAtReset,
            MistakeKind::Unwritten,
            "observation[1] is not written after step 1",
        ),
        (Planted::MeasureUnwritten, MistakeKind::Unwritten, "measures[0]"),
        (Planted::NoCue, MistakeKind::NoCue, "`right` and `left`"),
        (Planted::SameRewards, MistakeKind::SameRewards, "`episode.behavior`"),
    ];
    for (planted, kind, advice) in cases {
        let mistakes = check_environment(&mut slider(planted)).unwrap_err();
        assert!(
            mistakes.kinds() == [kind] && mistakes.to_string().contains(advice),
            "{planted:?}: {mistakes}"
        );
    }
}

#[test]
fn sound_tasks_pass() {
    let worlds: Vec<Box<dyn Environment>> = vec![
        Box::new(slider(Planted::Nothing)),
        Box::new(Line::default()),
        Box::new(CartPole::default()),
        Box::new(Collector::default()),
    ];
    for mut world in worlds {
        assert_eq!(check_environment(&mut *world), Ok(()), "{}", world.spec().name());
    }
}
