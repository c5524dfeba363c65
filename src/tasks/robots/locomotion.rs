//! A locomotion task for any robot.

use std::fmt;
use std::sync::Arc;

use super::environment_in_lanes;
use super::herd::FOOT_CONTACT;
use super::locomotion_lanes::Striders;
use crate::environment::{BatchEnvironment, OneLane};
use crate::error::{check_not_negative, check_range};
use crate::lanes::{Kernel, Real};
use crate::physics::engine::{Planar, Spatial};
use crate::physics::{Model, Simulation};
use crate::{Error, Result, Spec};

/// Evolves gaits for any [`Model`], in SIMD lanes. Each behavior is a reward that you write.
///
/// There is an action for each motor. It is clipped to ±1, which spans the motor's control range if
/// it has one. An episode starts at rest near the model's start pose, with its joints within their
/// limits, and lifted clear of the ground if its root is free to rise. It ends when the robot falls.
///
/// The root's *axes* below are the world's, as the root carries them along from the pose in which the
/// model is described. A [planar](Model::is_planar) robot observes only what lies in its plane.
///
/// | Observation | In space | In the plane |
/// |---|---|---|
/// | the height of the root's center of mass | 1 | 1 |
/// | the world's z and x directions, in the root's axes | 6 | 2, for z |
/// | the root's velocity × 0.3 and angular velocity × 0.1, in its axes | 6 | 3 |
/// | each joint below the root: its position, and its speed × 0.1 | 2 | 2 |
/// | each foot: 1 if it is on the ground | 1 | 1 |
/// | each behavior, if there are several: 0.5 if it is asked for | 1 | 1 |
///
/// A joint's limits are mapped to ±1. A hinge without limits gives its sine and cosine instead.
///
/// The measures are `foot_contact`, for each foot the share of the steps that it was down, and
/// `displacement`, the meters along x and y that the root has come.
///
/// ```
/// use ethogram::physics::{Body, Geom, Joint, Model, Motor};
/// use ethogram::tasks::Locomotion;
///
/// let rod = || Geom::capsule([0.0; 3], [0.4, 0.0, 0.0], 0.04);
/// let waist = Joint::hinge("waist", [0.0, 1.0, 0.0]).range(-1.5, 1.5).damping(0.1);
/// let front = Body::new("front").position([0.4, 0.0, 0.0]).joint(waist).geom(rod());
/// let back = Body::new("back").position([0.0, 0.0, 0.04]).planar().geom(rod()).child(front);
/// let worm = Model::builder(back).motor(Motor::new("waist").gear(10.0)).build()?;
///
/// let task = Locomotion::builder(worm)
///     .behavior("forward", |stride| stride.velocity[0] - 0.01 * stride.effort)
///     .behavior("backward", |stride| -stride.velocity[0] - 0.01 * stride.effort)
///     .build()?;
/// # Ok::<(), ethogram::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Locomotion {
    task: Task,
    world: OneLane,
}

environment_in_lanes!(Locomotion);

/// What a robot did in one step, for a reward to judge.
///
/// It is about the root's center of mass. Vectors are in the world's axes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Stride {
    /// How long the step lasted, in seconds.
    pub duration: f64,
    /// The mean velocity over the step, in m/s.
    pub velocity: [f64; 3],
    /// The angular velocity at its end, in rad/s.
    pub angular_velocity: [f64; 3],
    /// The height above the ground, in meters.
    pub height: f64,
    /// The meters along x and y since the episode began.
    pub displacement: [f64; 2],
    /// Where the root faces: +x in the pose in which the model is described.
    pub forward: [f64; 3],
    /// The cosine of the root's tilt: 1 in that pose, and −1 upside down.
    pub uprightness: f64,
    /// The mean square of the clipped actions, from 0 to 1.
    pub effort: f64,
    /// How many feet are on the ground.
    pub feet_down: usize,
    /// Whether the robot has fallen, which makes this step the last.
    pub fallen: bool,
}

#[derive(Clone)]
pub(super) struct Reward(pub Arc<dyn Fn(&Stride) -> f64 + Send + Sync>);

impl fmt::Debug for Reward {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Reward")
    }
}

#[derive(Clone, Debug)]
pub(super) struct Task {
    pub spec: Spec,
    pub model: Model,
    pub rewards: Vec<Reward>,
    pub feet: Vec<usize>,
    pub substeps: usize,
    pub start_noise: f64,
    pub max_tilt: f64,
    pub min_height: f64,
}

impl Kernel for &Task {
    type Output = Box<dyn BatchEnvironment>;

    fn run<R: Real>(self, cpu: R::Cpu) -> Self::Output {
        match self.model.is_planar() {
            true => Box::new(Striders::<R, Planar>::new(cpu, self)),
            false => Box::new(Striders::<R, Spatial>::new(cpu, self)),
        }
    }
}

impl Locomotion {
    /// Starts a task for `model`. It needs at least one [behavior](LocomotionBuilder::behavior).
    pub fn builder(model: Model) -> LocomotionBuilder {
        LocomotionBuilder {
            model,
            behaviors: Vec::new(),
            feet: None,
            substeps: None,
            max_steps: 500,
            start_noise: 0.1,
            max_tilt: 1.0,
            min_height: None,
            success_threshold: None,
            version: 1,
        }
    }

    /// The robot.
    pub fn model(&self) -> &Model {
        &self.task.model
    }

    /// The model's time steps in each step of the task.
    pub fn substeps(&self) -> usize {
        self.task.substeps
    }
}

/// The settings of a [`Locomotion`] task.
#[derive(Clone, Debug)]
#[must_use]
pub struct LocomotionBuilder {
    model: Model,
    behaviors: Vec<(String, Reward)>,
    feet: Option<Vec<String>>,
    substeps: Option<usize>,
    max_steps: u32,
    start_noise: f64,
    max_tilt: f64,
    min_height: Option<f64>,
    success_threshold: Option<f64>,
    version: u32,
}

impl LocomotionBuilder {
    /// Adds a behavior, with the reward that each of its steps earns.
    pub fn behavior(
        mut self,
        name: impl Into<String>,
        reward: impl Fn(&Stride) -> f64 + Send + Sync + 'static,
    ) -> Self {
        self.behaviors.push((name.into(), Reward(Arc::new(reward))));
        self
    }

    /// Names the bodies whose contacts are observed and measured. Default: those that can touch the
    /// ground, and have nothing hanging from them that can.
    pub fn feet(self, bodies: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { feet: Some(bodies.into_iter().map(Into::into).collect()), ..self }
    }

    /// Sets the model's time steps for which an action is held. Default: as many as make 20 ms.
    pub fn substeps(self, substeps: usize) -> Self {
        Self { substeps: Some(substeps), ..self }
    }

    /// Sets the steps in an episode. Default: 500.
    pub fn max_steps(self, max_steps: u32) -> Self {
        Self { max_steps, ..self }
    }

    /// Sets how far from its start each hinge below the root may begin an episode, in radians.
    /// Slides move by a tenth of that, in meters. Default: 0.1.
    pub fn start_noise(self, start_noise: f64) -> Self {
        Self { start_noise, ..self }
    }

    /// Sets the tilt of the root, in radians, beyond which the robot has fallen. From π up, no tilt
    /// is a fall. Default: 1.
    pub fn max_tilt(self, max_tilt: f64) -> Self {
        Self { max_tilt, ..self }
    }

    /// Sets the height of the root's center of mass below which the robot has fallen. At 0, no height
    /// is a fall. Default: half its height when it stands on the ground in its start pose.
    pub fn min_height(self, min_height: f64) -> Self {
        Self { min_height: Some(min_height), ..self }
    }

    /// Sets the score that every behavior must exceed for a run to be a success. Default: none.
    pub fn success_threshold(self, threshold: f64) -> Self {
        Self { success_threshold: Some(threshold), ..self }
    }

    /// Sets the version of your rewards. Raise it when you change one, since results can record the
    /// model and the settings but not a closure. Default: 1.
    pub fn version(self, version: u32) -> Self {
        Self { version, ..self }
    }

    /// Checks the settings.
    pub fn build(self) -> Result<Locomotion> {
        let model = self.model;
        let substeps =
            self.substeps.unwrap_or((0.02 / model.time_step()).round().max(1.0) as usize);
        check_range("substeps", substeps, 1..=1_000_000)?;
        check_range("motors", model.motor_count(), 1..=Model::MAX_MOTORS)?;
        check_range("start_noise", self.start_noise, 0.0..=1000.0)?;
        check_range("max_tilt", self.max_tilt, 0.0..=f64::INFINITY)?;
        self.min_height.map_or(Ok(()), |height| check_not_negative("min_height", height))?;
        let feet = match &self.feet {
            Some(names) => {
                names.iter().map(|name| find_foot(&model, name)).collect::<Result<_>>()?
            }
            None => outermost_colliders(&model),
        };
        let min_height = self.min_height.unwrap_or_else(|| standing_height(&model) / 2.0);

        let (names, rewards): (Vec<_>, Vec<_>) = self.behaviors.into_iter().unzip();
        let cues = if names.len() > 1 { names.len() } else { 0 };
        let observations = super::locomotion_lanes::proprioception_size(&model) + feet.len() + cues;
        let mut spec = Spec::new(model.name(), observations, model.motor_count())
            .behaviors(names)
            .max_steps(self.max_steps)
            .version(self.version)
            .step_duration(model.time_step() * substeps as f64)
            .measure("displacement", 2)
            .setting("rules", RULES_VERSION)
            .setting("model", format!("{:08x}", model.fingerprint()))
            .setting("feet", &feet)
            .setting("substeps", substeps)
            .setting("start_noise", self.start_noise)
            .setting("max_tilt", self.max_tilt.min(std::f64::consts::PI))
            .setting("min_height", min_height);
        if !feet.is_empty() {
            spec = spec.measure(FOOT_CONTACT, feet.len());
        }
        spec.success_threshold = self.success_threshold;
        spec.check()?;
        let (start_noise, max_tilt) = (self.start_noise, self.max_tilt);
        let task = Task { spec, model, rewards, feet, substeps, start_noise, max_tilt, min_height };
        Ok(Locomotion { task, world: OneLane::default() })
    }
}

/// The version of the observations and the physics.
const RULES_VERSION: u32 = 1;

fn find_foot(model: &Model, name: &str) -> Result<usize> {
    let body = model.body_names().iter().position(|&other| other == name);
    let expected = "names of bodies that can touch the ground";
    body.filter(|&body| model.collides(body)).ok_or_else(|| Error::setting("feet", expected, name))
}

fn outermost_colliders(model: &Model) -> Vec<usize> {
    let parents = model.body_parents();
    let mut bears_one = vec![false; parents.len()];
    for (body, parent) in parents.iter().enumerate().rev() {
        if let Some(parent) = *parent {
            bears_one[parent] |= bears_one[body] || model.collides(body);
        }
    }
    (0..parents.len()).filter(|&body| model.collides(body) && !bears_one[body]).collect()
}

/// The root's height when the robot is set on the ground with its joints within their limits.
fn standing_height(model: &Model) -> f64 {
    let mut positions = model.start_positions();
    for (position, range) in positions.iter_mut().rev().zip(model.joint_ranges().iter().rev()) {
        *position = range.map_or(*position, |[low, high]| position.clamp(low, high));
    }
    let mut robot = Simulation::new(model);
    robot.set_positions(&positions).expect("the start pose is valid");
    (robot.body_poses()[0].apply(model.center_of_mass(0))[2] - robot.clearance()).max(0.0)
}
