//! PyBullet's one-legged Hopper.

use super::bullet::{self, Behavior, CUES, Reward, Task, hinge, limb, single};
use super::environment_in_lanes;
use super::walkers::{Robot, Torso};
use crate::environment::OneLane;
use crate::lanes::Real;
use crate::physics::Model;
use crate::physics::engine::{Angle, Engine, Planar, Site, Space};
use crate::physics::vector::Vector;

/// A leg of four links in a vertical plane, as in PyBullet's `HopperBulletEnv`.
///
/// A step lasts 16.5 ms. The three actions drive the thigh, the leg and the foot, and are clipped to
/// ±1. An episode starts with each joint within ±0.1 rad, and ends once the torso is down to 0.8 m or
/// pitches by 1 rad. The measure `foot_contact` is the share of the steps with the foot down.
///
/// | Observation, clipped to ±5 | |
/// |---|---|
/// | 0 | the torso's height less 1.25 m |
/// | 1, 2 | the sine and cosine of the angle to the target: 0 and 1 |
/// | 3 to 5 | 0.3 × the torso's velocity |
/// | 6, 7 | roll and pitch |
/// | 8 to 13 | for each joint, its angle with its limits at ±1, and 0.1 × its speed |
/// | 14 | 1 if the foot was down in the step before |
/// | 15, 16 | the cue, if there is one |
///
/// ```
/// use ethogram::tasks::Hopper;
/// use ethogram::{Environment, Seed};
///
/// let mut hopper = Hopper::two_behaviors();
/// let mut observation = [0.0; 17];
/// hopper.reset(&hopper.spec().episode(0, Seed(1)), &mut observation)?;
/// while !hopper.step(&[0.0, 0.0, 1.0], &mut observation)?.ended {}
/// # Ok::<(), ethogram::BoxError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Hopper {
    pub(super) task: Task<HopperRobot>,
    world: OneLane,
}

environment_in_lanes!(Hopper);

impl Hopper {
    /// The task of Massagué Respall and Nolfi (2021), with episodes of 500 steps.
    ///
    /// `forward`, with the cue (0, 0.5), earns its progress in m/s. `jump`, with the cue (0.5, 0),
    /// earns twice the torso's vertical speed less half its horizontal one. Success is 700 on both.
    pub fn two_behaviors() -> Self {
        let behaviors = vec![
            Behavior { name: "forward".to_owned(), cue: CUES[0], aim: [1.0, 0.0] },
            Behavior { name: "jump".to_owned(), cue: CUES[1], aim: [0.0, 1.0] },
        ];
        Self {
            task: Task::with_cue(Reward::HopOrJump, behaviors, 700.0),
            world: OneLane::default(),
        }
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
}

#[derive(Clone, Debug)]
pub(super) struct HopperRobot;

impl Robot for HopperRobot {
    type Space = Planar;

    const FEET: &[usize] = &[3];
    const START_HEIGHT: f64 = 1.25;
    const TORSO_IS_BASE: bool = false;

    fn model() -> Model {
        let [top, hip, knee, ankle] = [1.45, 1.05, 0.6, 0.1].map(single);
        let up = |z: f64| [0.0, 0.0, z];
        let joints = ["thigh_joint", "leg_joint", "foot_joint"];
        let axis = [0.0, -1.0, 0.0];
        let sole = [-0.13, 0.26].map(|x| [single(x), 0.0, 0.0]);
        let foot = limb("foot", sole, 0.06, Some(single(0.8) * 0.8))
            .position(up(ankle - knee))
            .joint(hinge(joints[2], axis, [-45.0, 45.0]));
        let leg = limb("leg", [up(0.0), up(ankle - knee)], 0.04, None)
            .position(up(knee - hip))
            .joint(hinge(joints[1], axis, [-150.0, 0.0]));
        let thigh = limb("thigh", [up(0.0), up(knee - hip)], 0.05, None)
            .position(up(hip))
            .joint(hinge(joints[0], axis, [-150.0, 0.0]));
        // The torso pitches about a point that starts on the ground.
        let torso = limb("torso", [up(top), up(hip)], 0.05, None).planar();
        bullet::model(
            "hopper",
            torso.child(thigh.child(leg.child(foot))),
            &joints,
            75.0,
            &[1, 0, 2],
        )
    }

    #[inline(always)]
    fn torso<R: Real>(engine: &Engine<R, Planar>, center: &Site<R::Scalar>) -> Torso<R> {
        let none = Vector::<R>::zero(engine.cpu);
        let (center, pitch) = (engine.locate(center), engine.attitude[0]);
        let height = engine.origin.z + center.z;
        // Bullet turns the current velocity in the torso's axes by the torso's late pitch.
        let (base, lag) = (engine.base.velocity, Angle::new(pitch - engine.base.attitude[0]));
        let swing = Planar::plus_swept(none, base, center);
        Torso {
            height,
            velocity: lag.plus_turned(swing, Planar::linear(&base.0)),
            roll: none.x,
            pitch,
            heading: [pitch.constant(1.0), none.x],
            alive: height.gt(pitch.constant(0.8)) & pitch.abs().lt(pitch.constant(1.0)),
        }
    }
}
