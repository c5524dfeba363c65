//! The form of an environment that the rollout loop runs: an episode in each lane.

use super::{Environment, Episode, Spec};
use crate::BoxError;
use crate::lanes::{LaneSet, Lanes, MAX_LANES};
use crate::scene::Frame;

/// As many worlds as a [`SimdLevel`](crate::SimdLevel) has lanes, stepped together.
///
/// Each lane keeps the contract of an [`Environment`]. Its bits depend neither on which lane it is,
/// nor on the level, nor on what the other lanes hold, NaN included.
///
/// Return one from [`Environment::batch`]. This one loops over its lanes; [`lanes`](crate::lanes)
/// shows how to compute on all of them at once.
///
/// ```
/// use ethogram::environment::{BatchEnvironment, BatchStep, OneLane};
/// use ethogram::lanes::{LaneSet, Lanes};
/// use ethogram::{BoxError, Episode, Seed, Spec};
///
/// /// A point in each lane, which starts at 1 and earns more the closer it is to 0.
/// #[derive(Default)]
/// struct Points(Lanes);
///
/// impl BatchEnvironment for Points {
///     fn reset(&mut self, lane: usize, _: &Episode, rows: &mut [Lanes]) -> Result<(), BoxError> {
///         (self.0[lane], rows[0][lane]) = (1.0, 1.0);
///         Ok(())
///     }
///
///     fn step(&mut self, live: LaneSet, actions: &[Lanes], rows: &mut [Lanes], step: &mut BatchStep) {
///         for lane in live.iter() {
///             self.0[lane] += actions[0][lane].clamp(-0.5, 0.5);
///             step.rewards[lane] = f64::from(1.0 - self.0[lane].abs());
///         }
///         rows[0] = self.0;
///     }
/// }
///
/// let episode = Episode { behavior: 0, trial: 0, seed: Seed(1), max_steps: 10 };
/// let (mut world, mut observation) = (OneLane::default(), [0.0]);
/// world.reset(&Spec::new("point", 1, 1), Box::new(Points::default()), &episode, &mut observation)?;
/// assert_eq!(world.step(&[-1.0], &mut observation)?.reward, 0.5);
/// # Ok::<(), BoxError>(())
/// ```
pub trait BatchEnvironment: Send {
    /// Starts an episode in `lane`, and writes that lane of every row of `observations`.
    fn reset(
        &mut self,
        lane: usize,
        episode: &Episode,
        observations: &mut [Lanes],
    ) -> Result<(), BoxError>;

    /// Steps the `live` lanes. Nothing is read from the others before their next reset, and their
    /// actions may be anything.
    ///
    /// `step` arrives with no lane ended and no errors.
    fn step(
        &mut self,
        live: LaneSet,
        actions: &[Lanes],
        observations: &mut [Lanes],
        step: &mut BatchStep,
    );

    /// See [`Environment::measure`].
    fn measure(&self, lane: usize, values: &mut [f64]) {
        let _ = (lane, values);
    }

    /// See [`Environment::draw`].
    fn draw(&self, lane: usize, frame: &mut Frame) {
        let _ = (lane, frame);
    }
}

/// What a step came to in each lane.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct BatchStep {
    /// The reward of each live lane.
    pub rewards: [f64; MAX_LANES],
    /// The lanes whose episodes the task has ended.
    pub ended: LaneSet,
    /// The lanes whose episodes have failed, and why.
    pub errors: Vec<(usize, BoxError)>,
}

/// Runs a plain [`Environment`] as a batch, with a world for each lane that comes into use.
pub(crate) struct WorldPerLane<E> {
    worlds: Vec<E>,
    action: Vec<f32>,
    /// Each lane's observation in turn, so that a world finds what it wrote last.
    observations: Vec<f32>,
}

impl<E> WorldPerLane<E> {
    /// Lane `i` runs in `worlds[i]`.
    pub(crate) fn new(spec: &Spec, worlds: Vec<E>) -> Self {
        let observations = vec![0.0; worlds.len() * spec.observations];
        Self { worlds, action: vec![0.0; spec.actions.values()], observations }
    }
}

impl<E: Environment> BatchEnvironment for WorldPerLane<E> {
    fn reset(
        &mut self,
        lane: usize,
        episode: &Episode,
        observations: &mut [Lanes],
    ) -> Result<(), BoxError> {
        let observation = &mut self.observations[lane * observations.len()..][..observations.len()];
        // A value that `reset` leaves unwritten must not carry over from the lane's last episode.
        observation.fill(0.0);
        self.worlds[lane].reset(episode, observation)?;
        Lanes::write_lane(observations, lane, observation);
        Ok(())
    }

    fn step(
        &mut self,
        live: LaneSet,
        actions: &[Lanes],
        observations: &mut [Lanes],
        step: &mut BatchStep,
    ) {
        let size = observations.len();
        for lane in live.iter() {
            Lanes::read_lane(actions, lane, &mut self.action);
            let observation = &mut self.observations[lane * size..][..size];
            match self.worlds[lane].step(&self.action, observation) {
                Ok(outcome) => {
                    step.rewards[lane] = outcome.reward;
                    if outcome.ended {
                        step.ended.insert(lane);
                    }
                }
                Err(error) => step.errors.push((lane, error)),
            }
            Lanes::write_lane(observations, lane, observation);
        }
    }

    fn measure(&self, lane: usize, values: &mut [f64]) {
        self.worlds[lane].measure(values);
    }

    fn draw(&self, lane: usize, frame: &mut Frame) {
        self.worlds[lane].draw(frame);
    }
}
