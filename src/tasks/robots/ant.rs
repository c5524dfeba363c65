//! PyBullet's four-legged Ant.

use std::f64::consts::{FRAC_1_SQRT_2, TAU};

use super::bullet::{self, Behavior, CUES, Reward, Task, hinge, limb, single};
use super::environment_in_lanes;
use super::walkers::{Robot, Torso, length};
use crate::Result;
use crate::environment::OneLane;
use crate::error::check_range;
use crate::lanes::Real;
use crate::physics::engine::{Engine, Site, Space, Spatial};
use crate::physics::{Body, Geom, Joint, Model};

/// A ball on four legs, as in PyBullet's `AntBulletEnv`.
///
/// A step lasts 16.5 ms. The eight actions drive the hip and the ankle of each leg in turn, and are
/// clipped to ±1. An episode starts with each joint within ±0.1 rad, and ends once the torso is down
/// to 0.26 m. The measure `foot_contact` is, for each foot, the share of the steps with it down.
///
/// | Observation, clipped to ±5 | |
/// |---|---|
/// | 0 | the torso's height less 0.75 m |
/// | 1, 2 | the sine and cosine of the angle from the heading to a target at (1000, 0) |
/// | 3 to 5 | 0.3 × the torso's velocity: ahead, to the left and up |
/// | 6, 7 | roll and pitch |
/// | 8 to 23 | for each joint, its angle with its limits at ±1, and 0.1 × its speed |
/// | 24 to 27 | for each foot, 1 if it was down in the step before |
/// | 28, 29 | the cue, if there is one |
///
/// ```
/// use ethogram::Environment;
/// use ethogram::tasks::Ant;
///
/// assert_eq!(Ant::two_behaviors().spec().behaviors, ["left", "right"]);
/// assert_eq!(Ant::directions(4)?.spec().behaviors[1], "heading-90");
/// # Ok::<(), ethogram::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Ant {
    pub(super) task: Task<AntRobot>,
    world: OneLane,
}

environment_in_lanes!(Ant);

impl Ant {
    /// The task of Massagué Respall and Nolfi (2021), with episodes of 500 steps.
    ///
    /// `left`, with the cue (0, 0.5), earns its speed in m/s along the line 45° to the left of where
    /// it faces, and `right`, with the cue (0.5, 0), that to the right. Both earn 0.01 a step, and
    /// pay for torque and for joints at their limits. Success is 400 on both.
    pub fn two_behaviors() -> Self {
        Self::with_headings(vec![
            Behavior { name: "left".to_owned(), cue: CUES[0], aim: [FRAC_1_SQRT_2; 2] },
            Behavior {
                name: "right".to_owned(),
                cue: CUES[1],
                aim: [FRAC_1_SQRT_2, -FRAC_1_SQRT_2],
            },
        ])
    }

    /// The same task with `count` evenly spaced headings, from 1 to 360 of them.
    ///
    /// The first is straight ahead, and the others follow to the left. Each is named for its angle in
    /// degrees, as in `heading-90`, and its cue is 0.5 × the cosine and sine of that angle.
    pub fn directions(count: usize) -> Result<Self> {
        check_range("directions", count, 1..=360)?;
        let behavior = |index: usize| {
            let (sin, cos) = libm::sincos(TAU * index as f64 / count as f64);
            let name = format!("heading-{}", (360 * index + count / 2) / count);
            Behavior { name, cue: [0.5 * cos, 0.5 * sin], aim: [cos, sin] }
        };
        Ok(Self::with_headings((0..count).map(behavior).collect()))
    }

    /// PyBullet's own task, with episodes of 1000 steps and no cue. A step earns its progress and 1
    /// for staying up, less costs for power, torque and joints at their limits.
    pub fn standard() -> Self {
        Self { task: Task::standard(), world: OneLane::default() }
    }

    /// The robot, with PyBullet's peculiarities as its settings.
    pub fn model(&self) -> &Model {
        &self.task.model
    }

    fn with_headings(behaviors: Vec<Behavior>) -> Self {
        Self { task: Task::with_cue(Reward::Heading, behaviors, 400.0), world: OneLane::default() }
    }
}

#[derive(Clone, Debug)]
pub(super) struct AntRobot;

impl Robot for AntRobot {
    type Space = Spatial;

    const FEET: &[usize] = &[3, 6, 9, 12];
    const START_HEIGHT: f64 = 0.75;
    const TORSO_IS_BASE: bool = true;

    fn model() -> Model {
        let joints =
            ["hip_1", "ankle_1", "hip_2", "ankle_2", "hip_3", "ankle_3", "hip_4", "ankle_4"];
        // Each leg's direction, and its ankle's axis and limits.
        let legs = [
            ([1.0, 1.0], [-1.0, 1.0, 0.0], [30.0, 100.0]),
            ([-1.0, 1.0], [1.0, 1.0, 0.0], [-100.0, -30.0]),
            ([-1.0, -1.0], [-1.0, 1.0, 0.0], [-100.0, -30.0]),
            ([1.0, -1.0], [1.0, 1.0, 0.0], [30.0, 100.0]),
        ];
        let mut torso = Body::new("torso")
            .position([0.0, 0.0, Self::START_HEIGHT])
            .joint(Joint::free("root"))
            .geom(Geom::sphere(0.25).collides(false));
        for (leg, ([x, y], ankle_axis, ankle_limits)) in legs.into_iter().enumerate() {
            let out = |reach: f64| [x * single(reach), y * single(reach), 0.0];
            let part = |name: &str, reach: f64, friction: Option<f64>| {
                limb(&format!("{name}_{}", leg + 1), [[0.0; 3], out(reach)], 0.08, friction)
            };
            let hip = hinge(joints[2 * leg], [0.0, 0.0, 1.0], [-40.0, 40.0]);
            let ankle = hinge(joints[2 * leg + 1], ankle_axis, ankle_limits);
            let foot = part("foot", 0.4, Some(1.5 * 0.8)).position(out(0.2)).joint(ankle);
            let upper = part("leg", 0.2, None).position(out(0.2)).joint(hip).child(foot);
            torso = torso.child(part("stub", 0.2, None).child(upper));
        }
        bullet::model("ant", torso, &joints, 250.0, &[2, 3, 0, 1, 6, 7, 4, 5])
    }

    #[inline(always)]
    fn torso<R: Real>(engine: &Engine<R, Spatial>, _: &Site<R::Scalar>) -> Torso<R> {
        let base = &engine.base;
        let [ahead, left, up] = Spatial::orientation(&base.attitude);
        let level = length([ahead.x, ahead.y]).max(ahead.x.constant(1e-12));
        Torso {
            height: base.position.z,
            velocity: Spatial::linear(&base.velocity.0),
            roll: left.z.atan2(up.z),
            pitch: (-ahead.z).atan2(level),
            heading: [ahead.x / level, ahead.y / level],
            alive: base.position.z.gt(level.constant(0.26)),
        }
    }
}
