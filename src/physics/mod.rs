//! A simulator of articulated bodies on a ground plane.
//!
//! Describe a robot as a tree of [`Body`]s, and build a [`Model`] from it. Step it by hand in a
//! [`Simulation`], or evolve gaits for it in SIMD lanes with
//! [`Locomotion`](crate::tasks::Locomotion).
//!
//! Units are SI, angles are in radians, z is up and the ground is the plane z = 0.

mod body;
mod drawing;
pub(crate) mod engine;
mod geom;
mod inertia;
mod joint;
mod mjcf;
mod model;
mod pose;
mod rotation;
mod simulation;
mod solver_settings;
pub(crate) mod vector;

pub use body::Body;
pub use geom::Geom;
pub use inertia::Inertia;
pub use joint::{Joint, Motor};
pub use mjcf::Mjcf;
pub use model::{Model, ModelBuilder};
pub use pose::Pose;
pub use rotation::Rotation;
pub use simulation::{Contact, Simulation};
pub use solver_settings::Solver;
