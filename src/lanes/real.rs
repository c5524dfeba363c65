//! The number type that kernels are generic over.

use std::fmt::Debug;
use std::ops::{
    Add, AddAssign, BitAnd, BitOr, BitXor, Div, Mul, MulAssign, Neg, Not, Sub, SubAssign,
};

use super::{LaneSet, Lanes, math};

pub(super) trait Sealed {}

/// [`WIDTH`](Self::WIDTH) floating-point numbers that are computed on together.
///
/// Every operation rounds as IEEE 754 says, so a lane's result depends neither on the width nor on
/// the other lanes. An `f64` operand, as in `x * 0.5`, is first rounded to the lanes' precision.
///
/// Operations are fast only inside [`vectorize`](Self::vectorize), and only if every function and
/// closure between the two is `#[inline(always)]`.
#[expect(private_bounds, reason = "sealed, so that operations can be added")]
pub trait Real:
    Sealed
    + Copy
    + Debug
    + Send
    + Sync
    + 'static
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
    + AddAssign
    + SubAssign
    + MulAssign
    + Add<f64, Output = Self>
    + Sub<f64, Output = Self>
    + Mul<f64, Output = Self>
{
    /// Proof, of no size, that the processor has the instructions that this type needs.
    type Cpu: Copy + Debug + Send + Sync + 'static;
    /// The number in one lane, for constants that all lanes share.
    type Scalar: Copy + Debug + Send + Sync + 'static;
    /// One truth value per lane.
    type Mask: Mask<Cpu = Self::Cpu>;
    /// One `u32` per lane.
    type Bits: Bits<Cpu = Self::Cpu>;

    /// The number of lanes.
    const WIDTH: usize;

    /// Runs `work`, an `#[inline(always)]` closure, with this type's instructions switched on.
    fn vectorize<T>(cpu: Self::Cpu, work: impl FnOnce() -> T) -> T;
    /// The proof that this value carries.
    fn cpu(self) -> Self::Cpu;

    /// Rounds `value` to the precision of a lane.
    fn scalar(value: f64) -> Self::Scalar;
    /// `value` in every lane.
    fn broadcast(cpu: Self::Cpu, value: Self::Scalar) -> Self;
    /// The first [`WIDTH`](Self::WIDTH) of `values`. Panics if there are fewer.
    fn from_slice(cpu: Self::Cpu, values: &[f32]) -> Self;
    /// Overwrites the first [`WIDTH`](Self::WIDTH) of `values`. Panics if there are fewer.
    fn store_slice(self, values: &mut [f32]);
    /// The value in one lane.
    fn lane(&self, lane: usize) -> f64;
    /// Overwrites one lane.
    fn set_lane(&mut self, lane: usize, value: f64);

    /// `self * factor + addend`, rounded once.
    fn mul_add(self, factor: Self, addend: Self) -> Self;
    /// The square root.
    fn sqrt(self) -> Self;
    /// The magnitude.
    fn abs(self) -> Self;
    /// The magnitude of `self` with the sign of `sign`.
    fn copysign(self, sign: Self) -> Self;
    /// The nearest whole number, and the even one on a tie.
    fn round(self) -> Self;

    /// Where `self < other`.
    fn lt(self, other: Self) -> Self::Mask;
    /// Where `self <= other`.
    fn le(self, other: Self) -> Self::Mask;
    /// Where `self == other`.
    fn equals(self, other: Self) -> Self::Mask;
    /// `if_true` where `mask` is set, and `if_false` elsewhere.
    fn select(mask: Self::Mask, if_true: Self, if_false: Self) -> Self;

    /// The bits of each lane as an `f32`.
    fn to_bits(self) -> Self::Bits;
    /// The `f32`s that have these bits.
    fn from_bits(bits: Self::Bits) -> Self;

    /// `value` in every lane.
    #[inline(always)]
    fn splat(cpu: Self::Cpu, value: f64) -> Self {
        Self::broadcast(cpu, Self::scalar(value))
    }

    /// `value` in every lane, for where a number is at hand but no `cpu`.
    #[inline(always)]
    fn constant(self, value: f64) -> Self {
        Self::splat(self.cpu(), value)
    }

    /// Reads the lanes of a buffer.
    #[inline(always)]
    fn load(cpu: Self::Cpu, lanes: &Lanes) -> Self {
        Self::from_slice(cpu, &lanes.0)
    }

    /// Writes the lanes of a buffer.
    #[inline(always)]
    fn store(self, lanes: &mut Lanes) {
        self.store_slice(&mut lanes.0);
    }

    /// Where `self > other`.
    #[inline(always)]
    fn gt(self, other: Self) -> Self::Mask {
        other.lt(self)
    }

    /// Where `self >= other`.
    #[inline(always)]
    fn ge(self, other: Self) -> Self::Mask {
        other.le(self)
    }

    /// `self` where it is less than `other`, else `other`: on a tie or a NaN, `other`.
    #[inline(always)]
    fn min(self, other: Self) -> Self {
        Self::select(self.lt(other), self, other)
    }

    /// `self` where it is greater than `other`, else `other`: on a tie or a NaN, `other`.
    #[inline(always)]
    fn max(self, other: Self) -> Self {
        Self::select(self.gt(other), self, other)
    }

    /// `self` kept between `low` and `high`. A NaN stays a NaN.
    #[inline(always)]
    fn clamp(self, low: Self, high: Self) -> Self {
        high.min(low.max(self))
    }

    /// The sine and the cosine, to 3e-7 for angles within ±1000 rad.
    #[inline(always)]
    fn sin_cos(self) -> (Self, Self) {
        math::sin_cos(self)
    }

    /// The angle of the point (`x`, `self`) in [−π, π], to 5e-7. The origin gives 0.
    #[inline(always)]
    fn atan2(self, x: Self) -> Self {
        math::atan2(self, x)
    }

    /// The hyperbolic tangent, to 1e-6.
    #[inline(always)]
    fn tanh(self) -> Self {
        math::tanh(self)
    }

    /// The exponential, to a relative 3e-7. Arguments are clamped to ±87.
    #[inline(always)]
    fn exp(self) -> Self {
        math::exp(self)
    }

    /// The natural logarithm of a positive, normal number, to a relative 3e-7.
    #[inline(always)]
    fn ln(self) -> Self {
        math::ln(self)
    }
}

/// One truth value per lane of a [`Real`].
pub trait Mask:
    Copy + Send + Sync + 'static + BitAnd<Output = Self> + BitOr<Output = Self> + Not<Output = Self>
{
    /// See [`Real::Cpu`].
    type Cpu;

    /// True in the lanes of `set`.
    fn from_set(cpu: Self::Cpu, set: LaneSet) -> Self;
    /// The lanes that are true.
    fn to_set(self) -> LaneSet;

    /// Whether some lane is true.
    #[inline(always)]
    fn any(self) -> bool {
        !self.to_set().is_empty()
    }
}

/// One `u32` per lane of a [`Real`], with wrapping arithmetic.
pub trait Bits:
    Copy + Send + Sync + 'static + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self>
{
    /// See [`Real::Cpu`].
    type Cpu;

    /// `value` in every lane.
    fn splat(cpu: Self::Cpu, value: u32) -> Self;
    /// The first [`Real::WIDTH`] of `values`. Panics if there are fewer.
    fn from_slice(cpu: Self::Cpu, values: &[u32]) -> Self;
    /// The sum, modulo 2³².
    fn wrapping_add(self, other: Self) -> Self;
    /// The product, modulo 2³².
    fn wrapping_mul(self, other: Self) -> Self;
    /// Each lane shifted towards its high end.
    fn shift_left(self, places: u32) -> Self;
    /// Each lane shifted towards its low end, filling with zeros.
    fn shift_right(self, places: u32) -> Self;
}

/// Implements the arithmetic operators of [`Real`] for a wrapper around a type that has them.
macro_rules! arithmetic {
    ($real:ident) => {
        arithmetic!($real, Add add +, AddAssign add_assign);
        arithmetic!($real, Sub sub -, SubAssign sub_assign);
        arithmetic!($real, Mul mul *, MulAssign mul_assign);
        arithmetic!($real, Div div /, DivAssign div_assign);

        impl std::ops::Neg for $real {
            type Output = Self;

            #[inline(always)]
            fn neg(self) -> Self {
                Self(-self.0)
            }
        }

        impl $crate::lanes::real::Sealed for $real {}
    };
    ($real:ident, $Trait:ident $method:ident $sign:tt, $Assign:ident $assign:ident) => {
        impl std::ops::$Trait for $real {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0 $sign other.0)
            }
        }

        impl std::ops::$Trait<f64> for $real {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: f64) -> Self {
                self $sign self.constant(other)
            }
        }

        impl std::ops::$Assign for $real {
            #[inline(always)]
            fn $assign(&mut self, other: Self) {
                *self = *self $sign other;
            }
        }
    };
}
pub(super) use arithmetic;
