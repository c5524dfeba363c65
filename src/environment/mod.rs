//! Environments: the worlds that controllers are scored in.

mod batch;
mod check;
mod one_lane;
mod spec;
mod states;
mod worlds;

pub(crate) use batch::WorldPerLane;
pub use batch::{BatchEnvironment, BatchStep};
pub use check::{MistakeKind, Mistakes, check_environment};
pub use one_lane::OneLane;
pub(crate) use spec::MAX_SIZE;
pub use spec::{Actions, Spec, Trials};
pub use states::StateCounter;
pub use worlds::Worlds;

use crate::scene::Frame;
use crate::{BoxError, Seed, SimdLevel};

/// One world, which runs one episode at a time.
///
/// An episode is a [`reset`](Self::reset), steps until one [ends](Step::ended) it or the step limit
/// is reached, and a call to [`measure`](Self::measure). The caller counts the steps: end an episode
/// only for a reason of the task's own, such as a fall.
///
/// An episode must depend on its [`Episode`] and the actions alone. So `reset` sets *all* state, and
/// draws whatever is random from [`Episode::seed`]. [`check_environment`] tests this and more.
///
/// An error, or a number that is NaN or infinite, fails the episode. Its candidate ranks last, the
/// run goes on, and the world is `reset` for another episode.
///
/// ```
/// use ethogram::{BoxError, Environment, Episode, Spec, Step};
///
/// /// A point on a line, which is asked to go to +1 or to −1.
/// #[derive(Clone, Default)]
/// struct Line {
///     position: f32,
///     target: f32,
/// }
///
/// impl Environment for Line {
///     fn spec(&self) -> Spec {
///         Spec::new("line", 2, 1).behaviors(["right", "left"]).max_steps(20).deterministic()
///     }
///
///     fn reset(&mut self, episode: &Episode, observation: &mut [f32]) -> Result<(), BoxError> {
///         *self = Line { position: 0.0, target: [1.0, -1.0][episode.behavior] };
///         observation.copy_from_slice(&[self.position, self.target]);
///         Ok(())
///     }
///
///     fn step(&mut self, action: &[f32], observation: &mut [f32]) -> Result<Step, BoxError> {
///         self.position += 0.2 * action[0].clamp(-1.0, 1.0);
///         observation.copy_from_slice(&[self.position, self.target]);
///         Ok(Step::new(-(self.position - self.target).abs()))
///     }
/// }
/// ```
pub trait Environment: Send + 'static {
    /// Describes the task. It is the same on every call.
    fn spec(&self) -> Spec;

    /// Starts an episode and writes all of its first observation.
    ///
    /// The policy sees nothing but observations, so put a cue for the behavior into them.
    fn reset(&mut self, episode: &Episode, observation: &mut [f32]) -> Result<(), BoxError>;

    /// Applies `action`, and writes all of the next observation.
    ///
    /// Continuous actions are not bounded: clamp them to what the motors can do. A
    /// [discrete](Actions::Discrete) action is one number, the index of the choice.
    fn step(&mut self, action: &[f32], observation: &mut [f32]) -> Result<Step, BoxError>;

    /// Writes the values of the [measures](Spec::measure) of the episode so far, in their order.
    fn measure(&self, values: &mut [f64]) {
        let _ = values;
    }

    /// Describes the present moment in a few shapes, for a replay.
    fn draw(&self, frame: &mut Frame) {
        let _ = frame;
    }

    /// The same task with an episode in each lane of `simd`, if it has such a form.
    ///
    /// Without one, each lane gets a world of its own, and only the policy runs in SIMD.
    fn batch(&self, simd: SimdLevel) -> Option<Box<dyn BatchEnvironment>> {
        let _ = simd;
        None
    }
}

/// Which episode to run. It holds all that is needed to run it again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Episode {
    /// The index of the behavior that is asked for, in [`Spec::behaviors`].
    pub behavior: usize,
    /// Which of the behavior's [trials](Spec::trials) this is, from 0.
    pub trial: usize,
    /// The source of all the episode's randomness.
    pub seed: Seed,
    /// The number of steps after which the caller stops it.
    pub max_steps: u32,
}

/// What a step earned, and whether it was the last.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Step {
    /// The reward. A step that ends the episode earns its reward too.
    pub reward: f64,
    /// Whether the task has ended the episode. Reaching the step limit is not such an end.
    pub ended: bool,
}

impl Step {
    /// A step after which the episode goes on.
    #[inline]
    pub fn new(reward: impl Into<f64>) -> Self {
        Self { reward: reward.into(), ended: false }
    }

    /// Ends the episode if `ended` holds.
    #[inline]
    #[must_use]
    pub fn end_if(self, ended: bool) -> Self {
        Self { ended: self.ended || ended, ..self }
    }
}
