//! The ball-collecting robot of Doncieux and Mouret, "Single step evolution of robot controllers for
//! sequential tasks", GECCO 2009.

mod arena;
mod layout;
mod motion;
mod picture;
mod record;
mod sight;
mod worlds;

use std::fmt;
use std::sync::Arc;

pub use arena::{Arena, Basket, Rectangle, Start};
use layout::Layout;
use record::Record;
use worlds::NewWorlds;

use crate::environment::{BatchEnvironment, OneLane};
use crate::scene::Frame;
use crate::{BoxError, Environment, Episode, Result, SimdLevel, Spec, Step, Trials};

/// The measure with each ball's last x and y: where it lies, is carried, or was let go.
pub const BALL_POSITIONS: &str = "ball_positions";
/// The measure whose value `i` is 1 if the episode delivered at least `i + 1` balls. Its mean in a
/// run's summary is the share of the champion's episodes that did.
pub const DELIVERED_AT_LEAST: &str = "delivered_at_least";
/// The measure with the sensors and motors at 20 evenly spaced steps. Each value is a whole number
/// with a bit for each of them, set from 0.5 up. Those after the episode's end are 0.
pub const SNAPSHOTS: &str = "snapshots";

/// The robot's radius, which is also how far from its center it can take a ball.
const RADIUS: f64 = 20.0;
const SENSORS: usize = 9;
const MOTORS: usize = 3;
const STATES: usize = 7;
const SNAPSHOT_COUNT: usize = 20;

/// A two-wheeled robot that must find balls and carry them to a basket, one at a time.
///
/// Its one behavior, `balls`, scores the balls that it delivers, added up over one episode from each
/// start: at most 12 in the paper's arena. An episode ends when every ball has been let go.
///
/// | Observations | |
/// |---|---|
/// | 0, 1 | the nearness of the wall at bearings +45° and −45°: 1 − distance / 320, at least 0 |
/// | 2, 3 | 1 if a ball is in sight in the front quadrant on the plus side, and on the minus side |
/// | 4, 5 | the same for a basket's beacons |
/// | 6, 7 | the plus and the minus bumper |
/// | 8 | 1 while it carries a ball |
///
/// | Actions | |
/// |---|---|
/// | 0, 1 | the wheels, from 0 (4 units back) to 1 (4 units ahead). A faster wheel 1 turns it to the plus side |
/// | 2 | the catch motor: from 0.5 up it takes and holds a ball, and below that lets it go |
///
/// Its measures are those of a [`StateCounter`](crate::environment::StateCounter) with seven states,
/// [`BALL_POSITIONS`],
/// [`DELIVERED_AT_LEAST`] and [`SNAPSHOTS`].
///
/// ```
/// use ethogram::tasks::Collector;
/// use ethogram::{Environment, Seed};
///
/// let mut collector = Collector::default();
/// let mut sensors = [0.0; 9];
/// collector.reset(&collector.spec().episode(0, Seed(0)), &mut sensors)?;
/// // Straight ahead lies a wall.
/// while sensors[6] + sensors[7] == 0.0 {
///     collector.step(&[1.0, 1.0, 0.0], &mut sensors)?;
/// }
/// assert!(sensors[0] > 0.9);
/// # Ok::<(), ethogram::BoxError>(())
/// ```
#[derive(Clone)]
pub struct Collector {
    layout: Arc<Layout>,
    max_steps: u32,
    world: OneLane,
}

impl Collector {
    /// The task in an arena of your own. The error says what is wrong with it.
    pub fn new(arena: Arena) -> Result<Self> {
        arena.check()?;
        Ok(Self::in_checked(arena))
    }

    fn in_checked(arena: Arena) -> Self {
        Self { layout: Arc::new(Layout::new(arena)), max_steps: 2000, world: OneLane::default() }
    }

    /// Sets the step limit of an episode. Default: 2000, which is just enough for four balls.
    #[must_use]
    pub fn max_steps(self, max_steps: u32) -> Self {
        Self { max_steps, ..self }
    }

    /// Where everything is.
    pub fn arena(&self) -> &Arena {
        &self.layout.arena
    }

    fn worlds(&self, simd: SimdLevel) -> Box<dyn BatchEnvironment> {
        simd.dispatch(NewWorlds(self))
    }
}

/// The task in the paper's arena.
impl Default for Collector {
    fn default() -> Self {
        Self::in_checked(Arena::default())
    }
}

impl Environment for Collector {
    fn spec(&self) -> Spec {
        let arena = self.arena();
        let spec = Spec::new("collector", SENSORS, MOTORS)
            .behaviors(["balls"])
            .trials(Trials::Sum(arena.starts.len()))
            .max_steps(self.max_steps)
            .deterministic()
            .step_duration(0.01)
            .setting("arena", arena);
        Record::new().declare(spec, arena)
    }

    fn reset(&mut self, episode: &Episode, observation: &mut [f32]) -> Result<(), BoxError> {
        self.world.reset(&self.spec(), self.worlds(SimdLevel::SCALAR), episode, observation)
    }

    fn step(&mut self, action: &[f32], observation: &mut [f32]) -> Result<Step, BoxError> {
        self.world.step(action, observation)
    }

    fn measure(&self, values: &mut [f64]) {
        self.world.measure(values);
    }

    fn draw(&self, frame: &mut Frame) {
        self.world.draw(frame);
    }

    fn batch(&self, simd: SimdLevel) -> Option<Box<dyn BatchEnvironment>> {
        Some(self.worlds(simd))
    }
}

impl fmt::Debug for Collector {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        (formatter.debug_struct("Collector").field("arena", self.arena()))
            .field("max_steps", &self.max_steps)
            .finish_non_exhaustive()
    }
}
