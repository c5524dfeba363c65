//! The bundled tasks. They are built on the public API, as yours would be.

pub mod collector;

pub use collector::Collector;
