//! The pole on a cart of Barto, Sutton and Anderson, *Neuronlike adaptive elements that can solve
//! difficult learning control problems*, IEEE Trans. SMC 13(5), 1983.

use rand::Rng;

use crate::scene::{Frame, Role};
use crate::{BoxError, Environment, Episode, Spec, Step};

const GRAVITY: f32 = 9.8;
const POLE_MASS: f32 = 0.1;
const TOTAL_MASS: f32 = 1.1;
const HALF_LENGTH: f32 = 0.5;
const FORCE: f32 = 10.0;
const TIME_STEP: f32 = 0.02;
const TRACK_LIMIT: f32 = 2.4;
const ANGLE_LIMIT: f32 = 12_f32.to_radians();

/// Balance a pole by pushing its cart left or right, with the rules of Gymnasium's `CartPole-v1`.
///
/// It observes the cart's position (m) and speed, and the pole's angle (rad) and its rate. One action
/// above zero pushes right, and otherwise left. Each step earns 1, for up to 500 steps.
///
/// This is a plain one-world [`Environment`], as you would write your own.
///
/// ```
/// use ethogram::tasks::CartPole;
/// use ethogram::{Environment, Episode, Seed};
///
/// let (mut world, mut observation) = (CartPole::default(), [0.0; 4]);
/// world.reset(&Episode { behavior: 0, trial: 0, seed: Seed(1), max_steps: 500 }, &mut observation)?;
/// world.step(&[1.0], &mut observation)?;
/// assert!(observation[1] > 0.0, "the cart moves to the right");
/// # Ok::<(), ethogram::BoxError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct CartPole {
    state: [f32; 4],
}

impl Environment for CartPole {
    fn spec(&self) -> Spec {
        Spec::new("cart-pole", 4, 1)
            .behaviors(["balance"])
            .max_steps(500)
            .step_duration(0.02)
            .success_threshold(475.0)
    }

    fn reset(&mut self, episode: &Episode, observation: &mut [f32]) -> Result<(), BoxError> {
        let mut generator = episode.seed.generator();
        self.state = std::array::from_fn(|_| generator.random_range(-0.05..0.05));
        observation.copy_from_slice(&self.state);
        Ok(())
    }

    fn step(&mut self, action: &[f32], observation: &mut [f32]) -> Result<Step, BoxError> {
        let [position, speed, angle, rate] = self.state;
        let force = if action[0] > 0.0 { FORCE } else { -FORCE };
        let (sin, cos) = small_sin_cos(angle);
        let push = (force + POLE_MASS * HALF_LENGTH * rate * rate * sin) * TOTAL_MASS.recip();
        let angular_acceleration = (GRAVITY * sin - cos * push)
            / (HALF_LENGTH * (4.0 / 3.0 - POLE_MASS / TOTAL_MASS * cos * cos));
        let acceleration = push - POLE_MASS * HALF_LENGTH / TOTAL_MASS * angular_acceleration * cos;

        let (position, angle) = (position + TIME_STEP * speed, angle + TIME_STEP * rate);
        self.state = [
            position,
            speed + TIME_STEP * acceleration,
            angle,
            rate + TIME_STEP * angular_acceleration,
        ];
        observation.copy_from_slice(&self.state);
        Ok(Step::new(1.0).end_if(position.abs() > TRACK_LIMIT || angle.abs() > ANGLE_LIMIT))
    }

    fn draw(&self, frame: &mut Frame) {
        let [position, _, angle, _] = self.state;
        let (sin, cos) = small_sin_cos(angle);
        let tip = [position + 2.0 * HALF_LENGTH * sin, 0.0, 0.2 + 2.0 * HALF_LENGTH * cos];
        frame.block([position - 0.25, -0.1, 0.0], [position + 0.25, 0.1, 0.2], Role::Body);
        frame.capsule([position, 0.0, 0.2], tip, 0.03, Role::Highlight).track([position, 0.0, 0.2]);
    }
}

/// The sine and cosine as their Taylor series. Within the angle limit these are exact in `f32`, and
/// unlike the platform's functions they are the same on every machine.
fn small_sin_cos(angle: f32) -> (f32, f32) {
    let square = angle * angle;
    let sin = angle + angle * square * (square * (1.0 / 120.0) - 1.0 / 6.0);
    (sin, 1.0 + square * (square * (1.0 / 24.0 - square * (1.0 / 720.0)) - 0.5))
}
