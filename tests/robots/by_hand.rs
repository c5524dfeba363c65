//! A `Simulation` inside an environment of the user's own.

use ethogram::physics::{Body, Geom, Joint, Model, Motor, Simulation};
use ethogram::policy::Mlp;
use ethogram::scene::Frame;
use ethogram::{Algorithm, BoxError, Budget, Environment, Episode, Spec, Step, check_environment};
use rand::Rng;

/// A hanging arm that is asked to hold itself half a radian to one side or the other.
#[derive(Clone)]
struct Pointer {
    arm: Simulation,
    target: f64,
}

impl Pointer {
    fn new() -> Self {
        let arm = Body::new("arm")
            .position([0.0, 0.0, 1.0])
            .joint(Joint::hinge("shoulder", [0.0, 1.0, 0.0]).damping(0.5))
            .geom(Geom::capsule([0.0; 3], [0.0, 0.0, -0.5], 0.02).mass(1.0));
        let motor = Motor::new("shoulder").gear(3.0).control_range(-1.0, 1.0);
        let model = Model::builder(arm).motor(motor).time_step(0.02).build().unwrap();
        Self { arm: Simulation::new(&model), target: 0.0 }
    }

    fn observe(&self, observation: &mut [f32]) {
        let values = [self.arm.positions()[0], self.arm.velocities()[0], self.target];
        observation.copy_from_slice(&values.map(|value| value as f32));
    }
}

impl Environment for Pointer {
    fn spec(&self) -> Spec {
        Spec::new("pointer", 3, 1).behaviors(["left", "right"]).max_steps(50)
    }

    fn reset(&mut self, episode: &Episode, observation: &mut [f32]) -> Result<(), BoxError> {
        self.arm.reset();
        self.arm.set_positions(&[episode.seed.generator().random_range(-0.1..0.1)])?;
        self.target = [0.5, -0.5][episode.behavior];
        self.observe(observation);
        Ok(())
    }

    fn step(&mut self, action: &[f32], observation: &mut [f32]) -> Result<Step, BoxError> {
        self.arm.step(&[action[0].into()])?;
        self.observe(observation);
        Ok(Step::new(-(self.arm.positions()[0] - self.target).abs()))
    }

    fn draw(&self, frame: &mut Frame) {
        self.arm.draw(frame);
    }
}

#[test]
fn a_robot_stepped_by_hand_passes_the_checker_and_learns_both_behaviors() {
    check_environment(&mut Pointer::new()).unwrap();
    let policy = Mlp::builder().hidden([8]).build(&Pointer::new().spec()).unwrap();
    let evolution = Algorithm::MoEs.evolution(Pointer::new(), policy).unwrap().threads(1);
    let scores = evolution.run(Budget::Generations(60)).unwrap().summary.scores();
    // An arm that hangs scores −25, and one that serves a single behavior −50 on the other.
    assert!(scores.iter().all(|&score| score > -12.0), "{scores:?}");
}
