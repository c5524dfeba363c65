//! The bundled tasks. They are built on the public API, as yours would be.

mod cart_pole;
pub mod collector;
mod robots;

pub use cart_pole::CartPole;
pub use collector::Collector;
pub use robots::{Ant, Hopper, Locomotion, LocomotionBuilder, Stride};
