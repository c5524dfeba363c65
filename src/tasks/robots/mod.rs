//! Legged robots: PyBullet's Hopper and Ant, and locomotion for any model.

mod ant;
mod bullet;
mod herd;
mod hopper;
mod locomotion;
mod locomotion_lanes;
#[cfg(test)]
mod transitions;
mod walkers;

pub use ant::Ant;
pub use hopper::Hopper;
pub use locomotion::{Locomotion, LocomotionBuilder, Stride};

/// Implements `Environment` for a struct with a `task`, which has a `spec` and makes a `batch`, and
/// a `OneLane` named `world`.
macro_rules! environment_in_lanes {
    ($name:ident) => {
        const _: () = {
            use $crate::environment::BatchEnvironment;
            use $crate::{BoxError, Environment, Episode, SimdLevel, Spec, Step};

            impl Environment for $name {
                fn spec(&self) -> Spec {
                    self.task.spec.clone()
                }

                fn reset(&mut self, episode: &Episode, first: &mut [f32]) -> Result<(), BoxError> {
                    let batch = SimdLevel::SCALAR.dispatch(&self.task);
                    self.world.reset(&self.task.spec, batch, episode, first)
                }

                fn step(&mut self, action: &[f32], next: &mut [f32]) -> Result<Step, BoxError> {
                    self.world.step(action, next)
                }

                fn measure(&self, values: &mut [f64]) {
                    self.world.measure(values);
                }

                fn draw(&self, frame: &mut $crate::scene::Frame) {
                    self.world.draw(frame);
                }

                fn batch(&self, simd: SimdLevel) -> Option<Box<dyn BatchEnvironment>> {
                    Some(simd.dispatch(&self.task))
                }
            }
        };
    };
}
use environment_in_lanes;
