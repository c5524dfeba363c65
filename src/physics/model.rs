//! A robot's description, checked and ready to simulate.

use std::collections::HashSet;
use std::sync::Arc;

use super::body::check_finite;
use super::joint::JointKind;
use super::rotation::normalized;
use super::{Body, Inertia, Joint, Motor, Solver};
use crate::error::{check_not_negative, check_positive, check_range};
use crate::{Error, Result};

/// Directions that differ by less than this many radians differ by rounding alone.
pub(super) const ALIGNED: f64 = 1e-12;

/// A robot and the world that it moves in. It never changes, and clones share it.
///
/// Bodies and joints are numbered depth first, from the root, in the order in which they were
/// added. *Positions* and *velocities* follow the joints, as in MuJoCo. A hinge or a slide has one
/// of each. A free joint has seven positions, the root's origin and its quaternion (w, x, y, z),
/// and six velocities: that of the origin in the world's axes, then the angular one in the root's.
///
/// ```
/// use ethogram::physics::{Body, Geom, Joint, Model, Motor};
///
/// let arm = Body::new("arm")
///     .position([0.0, 0.0, 2.0])
///     .joint(Joint::hinge("shoulder", [0.0, 1.0, 0.0]).damping(0.1))
///     .geom(Geom::capsule([0.0; 3], [0.0, 0.0, -1.0], 0.02).mass(1.5));
/// let model = Model::builder(arm).motor(Motor::new("shoulder").gear(5.0)).build()?;
/// assert_eq!(model.body_masses(), [1.5]);
/// # Ok::<(), ethogram::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Model(pub(super) Arc<Description>);

#[derive(Debug, serde::Serialize)]
pub(super) struct Description {
    /// Parents first. Each has its inertia set and its children taken out.
    pub bodies: Vec<Body>,
    pub parents: Vec<Option<usize>>,
    pub settings: ModelSettings,
}

#[derive(Clone, Debug, serde::Serialize)]
pub(super) struct ModelSettings {
    pub name: String,
    pub motors: Vec<Motor>,
    pub gravity: [f64; 3],
    pub time_step: f64,
    pub drag: f64,
    pub solver: Solver,
}

impl Model {
    /// The most bodies that a model may have.
    pub const MAX_BODIES: usize = 256;
    /// The most joints that a model may have.
    pub const MAX_JOINTS: usize = 64;
    /// The most geoms that a model may have.
    pub const MAX_GEOMS: usize = 512;
    /// The most motors that a model may have.
    pub const MAX_MOTORS: usize = 256;

    /// Starts a model of `root` and all that hangs from it.
    pub fn builder(root: Body) -> ModelBuilder {
        let settings = ModelSettings {
            name: "robot".to_owned(),
            motors: Vec::new(),
            gravity: [0.0, 0.0, -9.81],
            time_step: 0.002,
            drag: 0.0,
            solver: Solver::default(),
        };
        ModelBuilder { root, total_mass: None, settings }
    }

    /// The model's name.
    pub fn name(&self) -> &str {
        &self.0.settings.name
    }

    /// The time that one step simulates, in seconds.
    pub fn time_step(&self) -> f64 {
        self.0.settings.time_step
    }

    /// The name of each body.
    pub fn body_names(&self) -> Vec<&str> {
        self.0.bodies.iter().map(|body| body.name.as_str()).collect()
    }

    /// The mass of each body, in kg.
    pub fn body_masses(&self) -> Vec<f64> {
        self.0.bodies.iter().map(|body| body.inertia.unwrap_or_default().mass).collect()
    }

    /// The name of each joint.
    pub fn joint_names(&self) -> Vec<&str> {
        self.0.joints().map(|joint| joint.name.as_str()).collect()
    }

    /// The limits of each joint, if it has any.
    pub fn joint_ranges(&self) -> Vec<Option<[f64; 2]>> {
        self.0.joints().map(|joint| joint.range).collect()
    }

    /// Whether every joint keeps to the x-z plane. Such a robot is simulated in two dimensions.
    pub fn is_planar(&self) -> bool {
        let poses = self.0.described_poses();
        self.0.bodies.iter().zip(poses).all(|(body, pose)| {
            body.joints.iter().all(|joint| {
                let [x, y, z] = pose.orientation.apply(normalized(joint.axis));
                match joint.kind {
                    JointKind::Free => false,
                    JointKind::Hinge => libm::hypot(x, z) < ALIGNED,
                    JointKind::Slide => y.abs() < ALIGNED,
                }
            })
        })
    }

    /// The positions that a simulation starts from.
    pub fn start_positions(&self) -> Vec<f64> {
        self.0.positions(|joint| joint.start.unwrap_or(joint.reference))
    }

    /// A hash of all that the model describes, which tells whether two results are of one robot.
    pub fn fingerprint(&self) -> u32 {
        crc32fast::hash(&rmp_serde::to_vec(&*self.0).expect("plain data can be serialized"))
    }

    /// The range of each motor's control, if it has one.
    pub fn control_ranges(&self) -> Vec<Option<[f64; 2]>> {
        self.0.settings.motors.iter().map(|motor| motor.control_range).collect()
    }

    /// The parent of each body. The root has none.
    pub fn body_parents(&self) -> &[Option<usize>] {
        &self.0.parents
    }

    /// In the body's own frame.
    pub(crate) fn center_of_mass(&self, body: usize) -> [f64; 3] {
        self.0.bodies[body].inertia.unwrap_or_default().center
    }

    /// The root's slide that is vertical and has no limits, if any: its index and its axis's z.
    pub(crate) fn vertical_slide(&self) -> Option<(usize, f64)> {
        let root = &self.0.bodies[0];
        root.joints.iter().enumerate().find_map(|(index, joint)| {
            let [x, y, z] = root.orientation.apply(normalized(joint.axis));
            let is_open = joint.kind == JointKind::Slide && joint.range.is_none();
            (is_open && libm::hypot(x, y) < ALIGNED).then_some((index, z))
        })
    }

    pub(crate) fn collides(&self, body: usize) -> bool {
        self.0.bodies[body].geoms.iter().any(|geom| geom.collides)
    }

    /// The number of motors, and so of controls.
    pub fn motor_count(&self) -> usize {
        self.0.settings.motors.len()
    }
}

impl Description {
    pub(super) fn joints(&self) -> impl Iterator<Item = &Joint> {
        self.bodies.iter().flat_map(|body| &body.joints)
    }

    pub(super) fn has_free_root(&self) -> bool {
        self.bodies[0].joints.iter().any(|joint| joint.kind == JointKind::Free)
    }

    /// The positions with a free root where it is described, and each other joint at `position`.
    pub(super) fn positions(&self, position: fn(&Joint) -> f64) -> Vec<f64> {
        let root = &self.bodies[0];
        let of_joint = |joint: &Joint| match joint.kind {
            JointKind::Free => [&root.position[..], &root.orientation.quaternion()].concat(),
            JointKind::Hinge | JointKind::Slide => vec![position(joint)],
        };
        self.joints().flat_map(of_joint).collect()
    }

    /// The index of the hinge or slide that has this name.
    pub(super) fn find_joint(&self, name: &str) -> Result<usize> {
        let matches = |joint: &Joint| joint.name == name && joint.kind != JointKind::Free;
        (self.joints().position(matches).filter(|_| !name.is_empty()))
            .ok_or_else(|| Error::usage(format!("there is no hinge or slide named `{name}`")))
    }

    fn check(&self) -> Result<()> {
        check_range("joints", self.joints().count(), 1..=Model::MAX_JOINTS)?;
        let geoms = self.bodies.iter().map(|body| body.geoms.len()).sum();
        check_range("geoms", geoms, 0..=Model::MAX_GEOMS)?;
        check_range("motors", self.settings.motors.len(), 0..=Model::MAX_MOTORS)?;
        self.check_names()?;
        self.check_joints()?;
        for motor in &self.settings.motors {
            (motor.check().and_then(|()| self.find_joint(&motor.joint)))
                .map_err(motor.place.blame("the motor on", &motor.joint))?;
        }
        check_finite("gravity", &self.settings.gravity)?;
        check_range("time_step", self.settings.time_step, 1e-7..=1.0)?;
        check_not_negative("drag", self.settings.drag)?;
        self.settings.solver.check()?;
        self.settings.solver.limit_order.iter().try_for_each(|name| self.find_joint(name).map(drop))
    }

    fn check_names(&self) -> Result<()> {
        let bodies = self.bodies.iter().map(|body| ("body", &body.name, &body.place));
        let joints = self.joints().map(|joint| ("joint", &joint.name, &joint.place));
        let mut seen = HashSet::new();
        for (kind, name, place) in bodies.chain(joints) {
            if !name.is_empty() && !seen.insert((kind, name)) {
                let problem = format!("another {kind} is named `{name}` too");
                return Err(place.blame(kind, name)(Error::usage(problem)));
            }
        }
        Ok(())
    }

    fn check_joints(&self) -> Result<()> {
        // The mass of each body together with those that are welded to it.
        let mut welded = vec![0.0; self.bodies.len()];
        for (index, body) in self.bodies.iter().enumerate().rev() {
            welded[index] += body.inertia.unwrap_or_default().mass;
            if let (Some(parent), true) = (self.parents[index], body.joints.is_empty()) {
                welded[parent] += welded[index];
            }
            if !body.joints.is_empty() && welded[index] < 1e-12 {
                let problem = Error::usage("a body with a joint needs a mass above 0");
                return Err(body.place.blame("body", &body.name)(problem));
            }
            let free = body.joints.iter().find(|joint| joint.kind == JointKind::Free);
            if let Some(joint) = free.filter(|_| index > 0 || body.joints.len() > 1) {
                let problem = Error::usage("a free joint must be the only joint of the root body");
                return Err(joint.place.blame("joint", &joint.name)(problem));
            }
        }
        Ok(())
    }
}

/// The settings of a [`Model`].
#[derive(Clone, Debug)]
#[must_use]
pub struct ModelBuilder {
    root: Body,
    total_mass: Option<f64>,
    settings: ModelSettings,
}

impl ModelBuilder {
    /// Names the model. Default: `robot`.
    pub fn name(mut self, name: impl Into<String>) -> Self {
        self.settings.name = name.into();
        self
    }

    /// Adds a motor. Controls come in the order of the motors.
    pub fn motor(mut self, motor: Motor) -> Self {
        self.settings.motors.push(motor);
        self
    }

    /// Sets the acceleration of gravity in m/s². Default: 9.81 downwards.
    pub fn gravity(mut self, gravity: [f64; 3]) -> Self {
        self.settings.gravity = gravity;
        self
    }

    /// Sets the seconds that one step simulates. Longer is faster and less exact. Default: 0.002.
    pub fn time_step(mut self, time_step: f64) -> Self {
        self.settings.time_step = time_step;
        self
    }

    /// Scales all masses and inertias alike, so that the robot weighs this many kg.
    pub fn total_mass(mut self, total_mass: f64) -> Self {
        self.total_mass = Some(total_mass);
        self
    }

    /// Slows every body as Bullet does: by a force of `drag` (1 + |v|) times its momentum, and a
    /// torque of `drag` (1 + |ω|) times its angular momentum. Default: 0.
    pub fn drag(mut self, drag: f64) -> Self {
        self.settings.drag = drag;
        self
    }

    /// Sets how contacts and limits are enforced.
    pub fn solver(mut self, solver: Solver) -> Self {
        self.settings.solver = solver;
        self
    }

    /// Checks the description. An error names the body, joint or motor at fault.
    pub fn build(self) -> Result<Model> {
        let (mut bodies, mut parents) = (Vec::new(), Vec::new());
        let mut pending = vec![(self.root, None)];
        while let Some((mut body, parent)) = pending.pop() {
            pending.extend(body.children.drain(..).rev().map(|child| (child, Some(bodies.len()))));
            bodies.push(body);
            parents.push(parent);
        }
        check_range("bodies", bodies.len(), 1..=Model::MAX_BODIES)?;
        bodies.iter().try_for_each(Body::check)?;
        let inertia = |body: &Body| {
            let geoms = body.geoms.iter().map(|geom| geom.inertia());
            body.inertia.unwrap_or_else(|| geoms.fold(Inertia::default(), Inertia::joined))
        };
        let mass: f64 = bodies.iter().map(|body| inertia(body).mass).sum();
        self.total_mass.map_or(Ok(()), |total| check_positive("total_mass", total))?;
        let scale = self.total_mass.filter(|_| mass > 0.0).map_or(1.0, |total| total / mass);
        for body in &mut bodies {
            body.inertia = Some(inertia(body).scaled(scale));
            body.check()?;
        }
        let description = Description { bodies, parents, settings: self.settings };
        description.check()?;
        Ok(Model(Arc::new(description)))
    }
}
