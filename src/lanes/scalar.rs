//! [`Real`] with one lane.

use super::real::arithmetic;
use super::{Bits, LaneSet, Mask, Real};

/// One `f32`: the `scalar` level, and what acts for a single world.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Single(pub f32);

/// One `f64`, for where the physics is wanted exactly.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Double(pub f64);

macro_rules! one_lane {
    ($real:ident($float:ty) { $($overrides:item)* }) => {
        arithmetic!($real);

        #[allow(clippy::unnecessary_cast, reason = "each cast is needed by one of the two types")]
        impl Real for $real {
            type Cpu = ();
            type Scalar = $float;
            type Mask = bool;
            type Bits = u32;

            const WIDTH: usize = 1;

            #[inline(always)]
            fn vectorize<T>((): (), work: impl FnOnce() -> T) -> T {
                with_hardware_fma(work)
            }
            #[inline(always)]
            fn cpu(self) {}
            #[inline(always)]
            fn scalar(value: f64) -> $float {
                value as $float
            }
            #[inline(always)]
            fn broadcast((): (), value: $float) -> Self {
                Self(value)
            }
            #[inline(always)]
            fn from_slice((): (), values: &[f32]) -> Self {
                Self(values[0] as $float)
            }
            #[inline(always)]
            fn store_slice(self, values: &mut [f32]) {
                values[0] = self.0 as f32;
            }
            #[inline(always)]
            fn lane(&self, _: usize) -> f64 {
                self.0 as f64
            }
            #[inline(always)]
            fn set_lane(&mut self, _: usize, value: f64) {
                self.0 = value as $float;
            }
            #[inline(always)]
            fn mul_add(self, factor: Self, addend: Self) -> Self {
                Self(self.0.mul_add(factor.0, addend.0))
            }
            #[inline(always)]
            fn sqrt(self) -> Self {
                Self(self.0.sqrt())
            }
            #[inline(always)]
            fn abs(self) -> Self {
                Self(self.0.abs())
            }
            #[inline(always)]
            fn copysign(self, sign: Self) -> Self {
                Self(self.0.copysign(sign.0))
            }
            #[inline(always)]
            fn round(self) -> Self {
                Self(self.0.round_ties_even())
            }
            #[inline(always)]
            fn lt(self, other: Self) -> bool {
                self.0 < other.0
            }
            #[inline(always)]
            fn le(self, other: Self) -> bool {
                self.0 <= other.0
            }
            #[inline(always)]
            fn equals(self, other: Self) -> bool {
                self.0 == other.0
            }
            #[inline(always)]
            fn select(mask: bool, if_true: Self, if_false: Self) -> Self {
                if mask { if_true } else { if_false }
            }
            #[inline(always)]
            fn to_bits(self) -> u32 {
                (self.0 as f32).to_bits()
            }
            #[inline(always)]
            fn from_bits(bits: u32) -> Self {
                Self(f32::from_bits(bits) as $float)
            }

            $($overrides)*
        }
    };
}

one_lane!(Single(f32) {});

// The polynomials of `math` are good to single precision only.
one_lane!(Double(f64) {
    fn sin_cos(self) -> (Self, Self) {
        let (sin, cos) = libm::sincos(self.0);
        (Self(sin), Self(cos))
    }
    fn atan2(self, x: Self) -> Self {
        Self(libm::atan2(self.0, x.0))
    }
    fn tanh(self) -> Self {
        Self(libm::tanh(self.0))
    }
    fn exp(self) -> Self {
        Self(libm::exp(self.0))
    }
    fn ln(self) -> Self {
        Self(libm::log(self.0))
    }
});

/// Plain x86-64 has no fused multiply-add, and would call a function for each one.
#[inline(always)]
fn with_hardware_fma<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = fearless_simd::Level::new().as_avx2() {
        return fearless_simd::Simd::vectorize(avx2, work);
    }
    without_inlining(work)
}

/// Keeps the copy for old processors out of the callers, which would otherwise double in size.
#[inline(never)]
fn without_inlining<T>(work: impl FnOnce() -> T) -> T {
    work()
}

impl Mask for bool {
    type Cpu = ();

    #[inline(always)]
    fn from_set((): (), set: LaneSet) -> Self {
        set.contains(0)
    }
    #[inline(always)]
    fn to_set(self) -> LaneSet {
        LaneSet(self.into())
    }
}

impl Bits for u32 {
    type Cpu = ();

    #[inline(always)]
    fn splat((): (), value: u32) -> Self {
        value
    }
    #[inline(always)]
    fn from_slice((): (), values: &[u32]) -> Self {
        values[0]
    }
    #[inline(always)]
    fn wrapping_add(self, other: Self) -> Self {
        u32::wrapping_add(self, other)
    }
    #[inline(always)]
    fn wrapping_mul(self, other: Self) -> Self {
        u32::wrapping_mul(self, other)
    }
    #[inline(always)]
    fn shift_left(self, places: u32) -> Self {
        self << places
    }
    #[inline(always)]
    fn shift_right(self, places: u32) -> Self {
        self >> places
    }
}
