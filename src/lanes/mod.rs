//! SIMD lanes: one number type for every instruction set, and the buffers that kernels exchange.
//!
//! A population is many copies of one computation, so each lane holds a whole episode. A kernel is
//! written once, generic over [`Real`], and [`SimdLevel::dispatch`] picks its instruction set at
//! run time. Every level gives the same bits in every lane.
//!
//! You need this module only to write a [`BatchEnvironment`](crate::environment::BatchEnvironment)
//! or a [`BatchPolicy`](crate::policy::BatchPolicy).
//!
//! ```
//! use ethogram::lanes::{Kernel, Lanes, Real, SimdLevel};
//!
//! struct Squash<'a>(&'a mut [Lanes]);
//!
//! impl Kernel for Squash<'_> {
//!     type Output = ();
//!
//!     fn run<R: Real>(self, cpu: R::Cpu) {
//!         R::vectorize(cpu, #[inline(always)] || {
//!             for row in self.0 {
//!                 (R::load(cpu, row) * 2.0).tanh().store(row);
//!             }
//!         })
//!     }
//! }
//!
//! let mut rows = [Lanes::splat(0.25)];
//! SimdLevel::best().dispatch(Squash(&mut rows));
//! assert!((rows[0][0] - 0.5_f32.tanh()).abs() < 1e-6);
//! ```

mod buffer;
mod level;
pub(crate) mod math;
mod real;
mod scalar;
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
mod wide;

pub use buffer::{LaneSet, Lanes, MAX_LANES};
pub use level::{Kernel, SimdLevel};
pub use real::{Bits, Mask, Real};
pub(crate) use scalar::{Double, Single};
