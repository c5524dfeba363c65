//! What PyBullet makes of a robot's file, as settings of our simulator, and the tasks built on it.
//!
//! E. Coumans and Y. Bai, *PyBullet*, `HopperBulletEnv` and `AntBulletEnv`. The tasks with a cue are
//! those of V. Massagué Respall and S. Nolfi, *Development of Multiple Behaviors in Evolving
//! Robots*, Robotics 10(1), 2021.

use std::marker::PhantomData;

use super::herd::FOOT_CONTACT;
use super::walkers::{Robot, Walkers};
use crate::Spec;
use crate::environment::BatchEnvironment;
use crate::lanes::{Kernel, Real};
use crate::physics::{Body, Geom, Inertia, Joint, Model, Motor, Solver};

pub(super) const SUBSTEPS: usize = 4;
/// In seconds.
pub(super) const STEP_DURATION: f64 = 0.0165;

/// Bullet reads lengths and angles in single precision.
pub(super) fn single(value: f64) -> f64 {
    f64::from(value as f32)
}

/// A hinge at the body's origin, with limits in degrees.
pub(super) fn hinge(name: &str, axis: [f64; 3], [low, high]: [f64; 2]) -> Joint {
    // Bullet converts in single precision, which puts 40° and 150° one bit off the nearest value.
    let radians = |degrees: f64| f64::from(degrees as f32 * std::f32::consts::PI / 180.0);
    Joint::hinge(name, axis).range(radians(low), radians(high)).axis_scale(norm(axis))
}

/// A body that is one capsule. Only with a `friction` does it touch the ground.
///
/// Its inertia is that of a box: the capsule's bounds, grown by Bullet's collision margin.
pub(super) fn limb(
    name: &str,
    [from, to]: [[f64; 3]; 2],
    radius: f64,
    friction: Option<f64>,
) -> Body {
    let capsule = Geom::capsule(from, to, single(radius));
    let half_sizes = [0, 1, 2].map(|i| (to[i] - from[i]).abs() / 2.0 + single(radius) + 0.04);
    let inertia = Inertia::cuboid(capsule.inertia().mass(), half_sizes)
        .center([0, 1, 2].map(|i| (from[i] + to[i]) / 2.0));
    Body::new(name).inertia(inertia).geom(match friction {
        Some(friction) => capsule.friction(friction).latched(0.02 * norm(half_sizes)),
        None => capsule.collides(false),
    })
}

fn norm([x, y, z]: [f64; 3]) -> f64 {
    (x * x + y * y + z * z).sqrt()
}

/// A model with a motor on each of `joints`. `limit_order` holds indices of them.
pub(super) fn model(
    name: &str,
    root: Body,
    joints: &[&str],
    gear: f64,
    limit_order: &[usize],
) -> Model {
    let solver = Solver::default()
        .sweeps(5)
        .contact_correction(0.9)
        .contact_slop(1e-5)
        .max_correction_speed(100.0)
        .limit_ratchet(single(0.04))
        .limit_order(limit_order.iter().map(|&index| joints[index]));
    let world = (Model::builder(root).name(name).gravity([0.0, 0.0, -9.8]))
        .time_step(STEP_DURATION / SUBSTEPS as f64)
        .drag(single(0.04))
        .solver(solver);
    let motors = joints.iter().map(|&joint| Motor::new(joint).gear(gear).control_range(-1.0, 1.0));
    motors.fold(world, |model, motor| model.motor(motor)).build().expect("the robot is valid")
}

/// How a step is rewarded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Reward {
    /// PyBullet's own.
    Standard,
    /// Progress and jumping, weighted by the behavior's `aim`.
    HopOrJump,
    /// Speed in a direction relative to the robot's yaw, whose cosine and sine are the `aim`.
    Heading,
}

#[derive(Clone, Debug)]
pub(super) struct Behavior {
    pub name: String,
    pub cue: [f64; 2],
    pub aim: [f64; 2],
}

/// The cues of the paper's first and second behavior.
pub(super) const CUES: [[f64; 2]; 2] = [[0.0, 0.5], [0.5, 0.0]];

/// A task for the robot `B`.
#[derive(Clone, Debug)]
pub(super) struct Task<B> {
    pub spec: Spec,
    pub model: Model,
    pub reward: Reward,
    /// None for the standard reward.
    pub behaviors: Vec<Behavior>,
    robot: PhantomData<B>,
}

impl<B: Robot> Task<B> {
    pub(super) fn standard() -> Self {
        Self::new(Reward::Standard, Vec::new())
    }

    pub(super) fn with_cue(
        reward: Reward,
        behaviors: Vec<Behavior>,
        success_threshold: f64,
    ) -> Self {
        let task = Self::new(reward, behaviors);
        let names = task.behaviors.iter().map(|behavior| &behavior.name);
        let spec = task.spec.behaviors(names).max_steps(500).success_threshold(success_threshold);
        Self { spec, ..task }
    }

    fn new(reward: Reward, behaviors: Vec<Behavior>) -> Self {
        let model = B::model();
        let cues = if behaviors.is_empty() { 0 } else { 2 };
        let observations = 8 + 2 * model.motor_count() + B::FEET.len() + cues;
        let spec = Spec::new(model.name(), observations, model.motor_count())
            .version(1)
            .max_steps(1000)
            .step_duration(STEP_DURATION)
            .measure(FOOT_CONTACT, B::FEET.len())
            .setting("reward", reward);
        Self { spec, model, reward, behaviors, robot: PhantomData }
    }
}

impl<B: Robot> Kernel for &Task<B> {
    type Output = Box<dyn BatchEnvironment>;

    fn run<R: Real>(self, cpu: R::Cpu) -> Self::Output {
        Box::new(Walkers::<R, B>::new(cpu, self))
    }
}
