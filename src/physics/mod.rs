//! A simulator of articulated bodies on a ground plane.
//!
//! Describe a robot as a tree of [`Body`]s, and build a [`Model`] from it.
//!
//! Units are SI, angles are in radians, z is up and the ground is the plane z = 0.

mod body;
mod geom;
mod inertia;
mod joint;
mod mjcf;
mod model;
mod rotation;
mod solver_settings;
mod vector;

pub use body::Body;
pub use geom::Geom;
pub use inertia::Inertia;
pub use joint::{Joint, Motor};
pub use mjcf::Mjcf;
pub use model::{Model, ModelBuilder};
pub use rotation::Rotation;
pub use solver_settings::Solver;
