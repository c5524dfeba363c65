//! A task of your own: a puck that is asked to circle the origin one way or the other.
//!
//!     cargo run --release --example custom_environment

use ethogram::cli::clap::{self, Parser};
use ethogram::cli::{AlgorithmFlags, RunFlags};
use ethogram::policy::{Activation, Mlp};
use ethogram::rand::Rng;
use ethogram::scene::{Frame, Role, View};
use ethogram::{BoxError, Budget, Environment, Episode, Spec, Step};

const TIME_STEP: f32 = 0.05;

#[derive(Clone, Default)]
struct Orbit {
    position: [f32; 2],
    velocity: [f32; 2],
    /// +1 asks for a left turn and −1 for a right one. The policy sees it as its cue.
    turn: f32,
}

impl Orbit {
    fn observe(&self, observation: &mut [f32]) {
        let ([x, y], [speed_x, speed_y]) = (self.position, self.velocity);
        observation.copy_from_slice(&[x, y, speed_x, speed_y, self.turn]);
    }
}

impl Environment for Orbit {
    fn spec(&self) -> Spec {
        Spec::new("orbit", 5, 2)
            .behaviors(["left", "right"])
            .max_steps(200)
            .step_duration(TIME_STEP.into())
    }

    fn reset(&mut self, episode: &Episode, observation: &mut [f32]) -> Result<(), BoxError> {
        // All state is set afresh, and all that is random comes from the episode's seed.
        let mut random = episode.seed.generator();
        let position = [random.random_range(0.5..1.5), random.random_range(-0.5..0.5)];
        *self = Orbit { position, velocity: [0.0; 2], turn: [1.0, -1.0][episode.behavior] };
        self.observe(observation);
        Ok(())
    }

    fn step(&mut self, thrust: &[f32], observation: &mut [f32]) -> Result<Step, BoxError> {
        for ((position, velocity), thrust) in
            self.position.iter_mut().zip(&mut self.velocity).zip(thrust)
        {
            *velocity += TIME_STEP * (4.0 * thrust.clamp(-1.0, 1.0) - *velocity);
            *position += TIME_STEP * *velocity;
        }
        self.observe(observation);

        // Speed around the origin earns a reward, the more the nearer it is to the unit circle.
        let ([x, y], [speed_x, speed_y]) = (self.position, self.velocity);
        let radius = (x * x + y * y).sqrt();
        let speed_around = (x * speed_y - y * speed_x) / radius.max(0.5);
        let nearness = 1.0 / (1.0 + 10.0 * (radius - 1.0) * (radius - 1.0));
        Ok(Step::new(self.turn * speed_around * nearness).end_if(radius > 3.0))
    }

    // Optional: this gives the report its replay.
    fn draw(&self, frame: &mut Frame) {
        let puck = [self.position[0], self.position[1], 0.0];
        frame
            .view(View::Top)
            .sphere([0.0; 3], 0.05, Role::Goal)
            .sphere(puck, 0.1, Role::Body)
            .track(puck);
    }
}

/// Evolves a puck that circles left or right on cue.
#[derive(Parser)]
struct Flags {
    #[command(flatten)]
    algorithm: AlgorithmFlags,
    #[command(flatten)]
    run: RunFlags,
}

fn main() -> ethogram::Result<()> {
    let flags = Flags::parse();
    ethogram::check_environment(&mut Orbit::default())?;
    flags.run.run(Budget::Steps(10_000_000), || {
        // The cue must reverse the response to the state. ReLU units learn such products far more
        // readily than tanh units, which start out odd.
        let network = Mlp::builder().hidden([32]).activation(Activation::Relu);
        let policy = network.build(&Orbit::default().spec())?;
        flags.algorithm.evolution(Orbit::default(), policy)
    })?;
    Ok(())
}
