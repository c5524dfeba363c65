//! One robot in double precision, stepped by hand.

use std::fmt;

use ndarray::Array2;

use super::engine::{Engine, Planar, Spatial};
use super::rotation::normalized;
use super::{Model, Pose, Rotation};
use crate::error::check_size;
use crate::lanes::{Double, LaneSet};
use crate::scene::Frame;
use crate::{Error, Result};

/// One robot of a [`Model`], which also explains the order of positions and velocities.
///
/// It runs the same code as the bundled tasks, in `f64`. Use it inside an
/// [`Environment`](crate::Environment) of your own, or to look into a model.
///
/// ```
/// use ethogram::physics::{Body, Geom, Joint, Model, Simulation};
///
/// let ball = Body::new("ball").position([0.0, 0.0, 1.0]).joint(Joint::free("root"));
/// let model = Model::builder(ball.geom(Geom::sphere(0.1).mass(2.0))).build()?;
/// let mut simulation = Simulation::new(&model);
/// for _ in 0..500 {
///     simulation.step(&[])?;
/// }
/// assert!((simulation.body_poses()[0].position[2] - 0.1).abs() < 1e-9);
/// assert!((simulation.contacts()[0].force[2] - 2.0 * 9.81).abs() < 1e-6);
/// # Ok::<(), ethogram::Error>(())
/// ```
#[derive(Clone)]
pub struct Simulation {
    model: Model,
    engine: AnyEngine,
    controls: Vec<Double>,
}

#[derive(Clone)]
enum AnyEngine {
    Planar(Box<Engine<Double, Planar>>),
    Spatial(Box<Engine<Double, Spatial>>),
}

macro_rules! with_engine {
    ($any:expr, |$engine:ident| $work:expr) => {
        match $any {
            AnyEngine::Planar($engine) => $work,
            AnyEngine::Spatial($engine) => $work,
        }
    };
}

/// A point at which the ground pushed on the robot.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact {
    /// The index of the body.
    pub body: usize,
    /// Where the point was at the start of the step, in the world.
    pub point: [f64; 3],
    /// The mean force on the body during the step, in newtons and in the world's axes.
    pub force: [f64; 3],
}

impl Simulation {
    /// The robot at rest in its [start pose](Model::start_positions).
    pub fn new(model: &Model) -> Self {
        let engine = match model.is_planar() {
            true => AnyEngine::Planar(Box::new(Engine::new((), model))),
            false => AnyEngine::Spatial(Box::new(Engine::new((), model))),
        };
        Self { model: model.clone(), engine, controls: Vec::new() }
    }

    /// The model that is simulated.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// Puts the robot back at rest in its start pose.
    pub fn reset(&mut self) {
        with_engine!(&mut self.engine, |engine| engine.reset(0, &self.model.start_positions()));
    }

    /// Advances by one [time step](Model::time_step), with a control for each motor.
    ///
    /// Controls that are not finite, or not one for each motor, are refused.
    pub fn step(&mut self, controls: &[f64]) -> Result<()> {
        check_values("controls", self.model.motor_count(), controls)?;
        self.controls.clear();
        self.controls.extend(controls.iter().copied().map(Double));
        with_engine!(&mut self.engine, |engine| {
            engine.set_controls(&self.controls);
            engine.step(LaneSet::first(1), 1);
        });
        Ok(())
    }

    /// The positions of the joints.
    pub fn positions(&self) -> Vec<f64> {
        with_engine!(&self.engine, |engine| engine.positions(0))
    }

    /// The velocities of the joints.
    pub fn velocities(&self) -> Vec<f64> {
        let velocities = with_engine!(&self.engine, |engine| engine.velocities(0));
        self.in_root_axes(velocities)
    }

    /// Moves the robot, keeps its [velocities](Self::velocities) and forgets its contacts. A
    /// quaternion may have any length but 0.
    pub fn set_positions(&mut self, positions: &[f64]) -> Result<()> {
        check_values("positions", self.positions().len(), positions)?;
        let (mut positions, velocities) = (positions.to_vec(), self.velocities());
        if let (true, Some([_, _, _, quaternion @ ..])) =
            (self.model.0.has_free_root(), positions.first_chunk_mut::<7>())
        {
            if *quaternion == [0.0; 4] {
                return Err(Error::setting("positions", "given a rotation", "a zero quaternion"));
            }
            *quaternion = normalized(*quaternion);
        }
        with_engine!(&mut self.engine, |engine| engine.set_positions(0, &positions));
        self.set_velocities(&velocities)
    }

    /// Sets the velocities of the joints.
    pub fn set_velocities(&mut self, velocities: &[f64]) -> Result<()> {
        check_values("velocities", self.velocities().len(), velocities)?;
        let velocities = self.in_world_axes(velocities.to_vec());
        with_engine!(&mut self.engine, |engine| engine.set_velocities(0, velocities.into_iter()));
        Ok(())
    }

    /// The pose of each body in the world.
    pub fn body_poses(&self) -> Vec<Pose> {
        self.model.0.poses(&self.positions())
    }

    /// The whole robot's center of mass in the world.
    pub fn center_of_mass(&self) -> [f64; 3] {
        let parts = self.model.0.bodies.iter().zip(self.body_poses());
        let parts = parts.filter_map(|(body, pose)| Some(body.inertia?.moved(pose)));
        parts.reduce(super::Inertia::joined).unwrap_or_default().center
    }

    /// Where the ground pushed on the robot in the last step.
    pub fn contacts(&self) -> Vec<Contact> {
        with_engine!(&self.engine, |engine| engine.contacts(0))
    }

    /// Whether the body of this index was on the ground in the last step, with or without load.
    pub fn touches_ground(&self, body: usize) -> bool {
        with_engine!(&self.engine, |engine| engine.touching(engine.slots_of(body)).contains(0))
    }

    /// The height of the lowest point that can touch the ground. It is negative inside the ground,
    /// and infinite if there is no such point.
    pub fn clearance(&self) -> f64 {
        with_engine!(&self.engine, |engine| engine.at_this_instant().clearance().0)
    }

    /// Draws the robot, highlights the bodies that touch the ground, and tracks the root.
    pub fn draw(&self, frame: &mut Frame) {
        self.model.draw(&self.positions(), [0.0; 3], |body| self.touches_ground(body), frame);
    }

    /// The mass matrix, armature included, with a row and a column for each velocity.
    pub fn mass_matrix(&self) -> Array2<f64> {
        let size = self.velocities().len();
        let mut matrix = Array2::eye(size);
        with_engine!(&self.engine, |engine| {
            let engine = engine.at_this_instant();
            for mut row in matrix.rows_mut() {
                let efforts = engine.efforts(&self.in_world_axes(row.to_vec()), false);
                row.assign(&ndarray::Array1::from(self.in_root_axes(efforts)));
            }
        });
        matrix
    }

    /// The rate of change of the velocities under `controls`, were there no ground and no limits.
    pub fn accelerations(&self, controls: &[f64]) -> Result<Vec<f64>> {
        check_values("controls", self.model.motor_count(), controls)?;
        let controls: Vec<_> = controls.iter().copied().map(Double).collect();
        let accelerations =
            with_engine!(&self.engine, |engine| engine.at_this_instant().accelerations(&controls));
        Ok(self.in_root_axes(accelerations))
    }

    /// Inverse dynamics: the effort along each velocity that would give these `accelerations`, on top
    /// of gravity, springs, dampers and drag, were there no ground and no limits.
    pub fn efforts_for(&self, accelerations: &[f64]) -> Result<Vec<f64>> {
        check_values("accelerations", self.velocities().len(), accelerations)?;
        let accelerations = self.in_world_axes(accelerations.to_vec());
        let efforts = with_engine!(&self.engine, |engine| {
            engine.at_this_instant().efforts(&accelerations, true)
        });
        Ok(self.in_root_axes(efforts))
    }

    fn in_root_axes(&self, values: Vec<f64>) -> Vec<f64> {
        self.turn_angular_part(values, Rotation::inverse)
    }

    fn in_world_axes(&self, values: Vec<f64>) -> Vec<f64> {
        self.turn_angular_part(values, |orientation| orientation)
    }

    fn turn_angular_part(&self, mut values: Vec<f64>, by: fn(Rotation) -> Rotation) -> Vec<f64> {
        if let (AnyEngine::Spatial(engine), Some([_, _, _, angular @ ..])) =
            (&self.engine, values.first_chunk_mut::<6>())
        {
            // A fixed base stays level, so its robot's values stay as they are.
            let orientation = Rotation::from_quaternion(engine.base.attitude.map(|part| part.0));
            *angular = by(orientation).apply(*angular);
        }
        values
    }
}

impl fmt::Debug for Simulation {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        (formatter.debug_struct("Simulation").field("model", &self.model.name()))
            .field("positions", &self.positions())
            .field("velocities", &self.velocities())
            .finish()
    }
}

fn check_values(what: &str, count: usize, values: &[f64]) -> Result<()> {
    check_size(what, count, values.len())?;
    match values.iter().find(|value| !value.is_finite()) {
        Some(value) => Err(Error::setting(what, "finite", value)),
        None => Ok(()),
    }
}
