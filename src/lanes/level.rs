//! Choosing an instruction set at run time.

use std::fmt;
use std::str::FromStr;

use super::{Real, Single};
use crate::Error;

/// Work that is generic over the number type, for [`SimdLevel::dispatch`].
pub trait Kernel {
    /// What the work gives. To keep state in lanes, return it as a boxed trait object.
    type Output;

    /// Does the work. Wrap its hot loops in [`Real::vectorize`].
    fn run<R: Real>(self, cpu: R::Cpu) -> Self::Output;
}

/// An instruction set that this processor has. It decides speed, never results.
///
/// The names are `avx512` (16 lanes), `avx2` (8), `neon` (8) and `scalar` (1).
///
/// ```
/// use ethogram::SimdLevel;
///
/// assert_eq!("scalar".parse::<SimdLevel>()?.width(), 1);
/// # Ok::<(), ethogram::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct SimdLevel(Instructions);

#[derive(Clone, Copy, Debug)]
enum Instructions {
    Scalar,
    #[cfg(target_arch = "x86_64")]
    Avx2(fearless_simd::Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(fearless_simd::Avx512),
    #[cfg(target_arch = "aarch64")]
    Neon(fearless_simd::Neon),
}

impl SimdLevel {
    /// One lane, which every processor has.
    pub const SCALAR: Self = Self(Instructions::Scalar);

    /// The fastest level of this processor.
    pub fn best() -> Self {
        Self::available().next().unwrap_or(Self::SCALAR)
    }

    /// The levels of this processor, fastest first.
    pub fn available() -> impl Iterator<Item = Self> {
        [
            #[cfg(target_arch = "x86_64")]
            (fearless_simd::Level::new().as_avx512()).map(Instructions::Avx512),
            #[cfg(target_arch = "x86_64")]
            (fearless_simd::Level::new().as_avx2()).map(Instructions::Avx2),
            #[cfg(target_arch = "aarch64")]
            (fearless_simd::Level::new().as_neon()).map(Instructions::Neon),
            Some(Instructions::Scalar),
        ]
        .into_iter()
        .flatten()
        .map(Self)
    }

    /// Runs `kernel` with this level's number type.
    pub fn dispatch<K: Kernel>(self, kernel: K) -> K::Output {
        match self.0 {
            Instructions::Scalar => kernel.run::<Single>(()),
            #[cfg(target_arch = "x86_64")]
            Instructions::Avx2(cpu) => kernel.run::<super::wide::WideAvx2>(cpu),
            #[cfg(target_arch = "x86_64")]
            Instructions::Avx512(cpu) => kernel.run::<super::wide::WideAvx512>(cpu),
            #[cfg(target_arch = "aarch64")]
            Instructions::Neon(cpu) => kernel.run::<super::wide::WideNeon>(cpu),
        }
    }

    /// Runs `work`, an `#[inline(always)]` closure of plain loops, for the compiler to vectorize
    /// with this level's instructions.
    pub(crate) fn vectorize<T>(self, work: impl FnOnce() -> T) -> T {
        struct Work<F>(F);

        impl<T, F: FnOnce() -> T> Kernel for Work<F> {
            type Output = T;

            fn run<R: Real>(self, cpu: R::Cpu) -> T {
                R::vectorize(cpu, self.0)
            }
        }
        self.dispatch(Work(work))
    }

    /// The number of lanes.
    pub fn width(self) -> usize {
        struct Width;

        impl Kernel for Width {
            type Output = usize;

            fn run<R: Real>(self, _: R::Cpu) -> usize {
                R::WIDTH
            }
        }
        self.dispatch(Width)
    }
}

impl Default for SimdLevel {
    fn default() -> Self {
        Self::best()
    }
}

impl fmt::Display for SimdLevel {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self.0 {
            Instructions::Scalar => "scalar",
            #[cfg(target_arch = "x86_64")]
            Instructions::Avx2(_) => "avx2",
            #[cfg(target_arch = "x86_64")]
            Instructions::Avx512(_) => "avx512",
            #[cfg(target_arch = "aarch64")]
            Instructions::Neon(_) => "neon",
        })
    }
}

impl FromStr for SimdLevel {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let wanted = name.trim().to_lowercase().replace('-', "");
        Self::available().find(|level| level.to_string() == wanted).ok_or_else(|| {
            let names: Vec<_> = Self::available().map(|level| level.to_string()).collect();
            let expected = format!("a level that this processor has ({})", names.join(", "));
            Error::setting("simd", expected, name)
        })
    }
}
