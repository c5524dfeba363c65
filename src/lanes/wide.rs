//! [`Real`] in the vector registers of each instruction set.

use fearless_simd::{self as simd, ExtractToken, Select, Simd, SimdBase, SimdFloat, SimdMask};

use super::real::arithmetic;
use super::{Bits, LaneSet, Mask, Real};

/// LLVM aligns a function's stack for vectors only if a variable asks for it. Without that, each
/// register that is spilled straddles two cache lines, which slows the Ant by 5%.
#[inline(always)]
fn align_stack() {
    std::hint::black_box(&std::mem::MaybeUninit::<super::Lanes>::uninit());
}

macro_rules! wide {
    ($real:ident: $width:literal lanes of $cpu:ident in $float:ident, $mask:ident, $bits:ident) => {
        #[derive(Clone, Copy, Debug)]
        pub(super) struct $real(simd::$float<simd::$cpu>);

        arithmetic!($real);

        impl Real for $real {
            type Cpu = simd::$cpu;
            type Scalar = f32;
            type Mask = simd::$mask<simd::$cpu>;
            type Bits = simd::$bits<simd::$cpu>;

            const WIDTH: usize = $width;

            #[inline(always)]
            fn vectorize<T>(cpu: Self::Cpu, work: impl FnOnce() -> T) -> T {
                cpu.vectorize(
                    #[inline(always)]
                    || {
                        align_stack();
                        work()
                    },
                )
            }
            #[inline(always)]
            fn cpu(self) -> Self::Cpu {
                self.0.token()
            }
            #[inline(always)]
            fn scalar(value: f64) -> f32 {
                value as f32
            }
            #[inline(always)]
            fn broadcast(cpu: Self::Cpu, value: f32) -> Self {
                Self(SimdBase::splat(cpu, value))
            }
            #[inline(always)]
            fn from_slice(cpu: Self::Cpu, values: &[f32]) -> Self {
                Self(SimdBase::from_slice(cpu, &values[..$width]))
            }
            #[inline(always)]
            fn store_slice(self, values: &mut [f32]) {
                self.0.store_slice(&mut values[..$width]);
            }
            #[inline(always)]
            fn lane(&self, lane: usize) -> f64 {
                self.0[lane].into()
            }
            #[inline(always)]
            fn set_lane(&mut self, lane: usize, value: f64) {
                self.0[lane] = value as f32;
            }
            #[inline(always)]
            fn mul_add(self, factor: Self, addend: Self) -> Self {
                Self(self.0.mul_add_precise(factor.0, addend.0))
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
            fn lt(self, other: Self) -> Self::Mask {
                self.0.simd_lt(other.0)
            }
            #[inline(always)]
            fn le(self, other: Self) -> Self::Mask {
                self.0.simd_le(other.0)
            }
            #[inline(always)]
            fn equals(self, other: Self) -> Self::Mask {
                self.0.simd_eq(other.0)
            }
            #[inline(always)]
            fn select(mask: Self::Mask, if_true: Self, if_false: Self) -> Self {
                Self(mask.select(if_true.0, if_false.0))
            }
            #[inline(always)]
            fn to_bits(self) -> Self::Bits {
                self.0.to_bits()
            }
            #[inline(always)]
            fn from_bits(bits: Self::Bits) -> Self {
                Self(SimdFloat::from_bits(bits))
            }

            // Only x86's instructions treat NaN and ±0 as `Real` promises.
            #[cfg(target_arch = "x86_64")]
            #[inline(always)]
            fn min(self, other: Self) -> Self {
                Self(self.0.min(other.0))
            }
            #[cfg(target_arch = "x86_64")]
            #[inline(always)]
            fn max(self, other: Self) -> Self {
                Self(self.0.max(other.0))
            }
        }

        impl Mask for simd::$mask<simd::$cpu> {
            type Cpu = simd::$cpu;

            #[inline(always)]
            fn from_set(cpu: Self::Cpu, set: LaneSet) -> Self {
                Self::from_bitmask(cpu, (set & LaneSet::first($width)).0.into())
            }
            #[inline(always)]
            fn to_set(self) -> LaneSet {
                LaneSet(self.to_bitmask() as u16)
            }
        }

        impl Bits for simd::$bits<simd::$cpu> {
            type Cpu = simd::$cpu;

            #[inline(always)]
            fn splat(cpu: Self::Cpu, value: u32) -> Self {
                SimdBase::splat(cpu, value)
            }
            #[inline(always)]
            fn from_slice(cpu: Self::Cpu, values: &[u32]) -> Self {
                SimdBase::from_slice(cpu, &values[..$width])
            }
            #[inline(always)]
            fn wrapping_add(self, other: Self) -> Self {
                self + other
            }
            #[inline(always)]
            fn wrapping_mul(self, other: Self) -> Self {
                self * other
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
    };
}

#[cfg(target_arch = "x86_64")]
wide!(WideAvx512: 16 lanes of Avx512 in f32x16, mask32x16, u32x16);
#[cfg(target_arch = "x86_64")]
wide!(WideAvx2: 8 lanes of Avx2 in f32x8, mask32x8, u32x8);
#[cfg(target_arch = "aarch64")]
wide!(WideNeon: 8 lanes of Neon in f32x8, mask32x8, u32x8);
