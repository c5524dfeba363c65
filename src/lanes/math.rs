//! Elementary functions in single precision, built from exactly rounded operations only.
//!
//! A platform's own functions differ in their last bits, which evolution would amplify. The
//! coefficients are minimax fits (Lawson's iteration) on the reduced ranges named below, lowest
//! power first.

use std::f64::consts::{FRAC_1_PI, FRAC_PI_2, LN_2, LOG2_E, PI};

use super::{Bits, Real};

/// Adding this rounds a small number to a whole one, and leaves it in the lowest bits of the sum.
const ROUNDER: f64 = (3 << 22) as f64;

/// `tanh x = x P(x²) / Q(x²)` up to this magnitude. Beyond it, tanh is within 7e-7 of ±1.
pub(crate) const TANH_LIMIT: f64 = 7.5;
/// `P`.
pub(crate) const TANH_NUMERATOR: [f64; 4] = [1.0, 0.1297291314, 0.003002142085, 1.199337233e-5];
/// `Q`.
pub(crate) const TANH_DENOMINATOR: [f64; 5] =
    [1.0, 0.4630619926, 0.02402360448, 2.459608349e-4, 2.64288854e-7];

/// Horner's rule.
#[inline(always)]
fn polynomial<R: Real, const N: usize>(x: R, coefficients: [f64; N]) -> R {
    let mut sum = x.constant(coefficients[N - 1]);
    for power in (0..N - 1).rev() {
        sum = sum.mul_add(x, x.constant(coefficients[power]));
    }
    sum
}

/// `x − count × unit`, with the part of `unit` that an `f32` cannot hold taken off separately.
#[inline(always)]
fn remainder<R: Real>(x: R, count: R, unit: f64) -> R {
    let high = f64::from(unit as f32);
    let coarse = count.mul_add(x.constant(-high), x);
    count.mul_add(x.constant(high - unit), coarse)
}

/// Reduces to [−π/2, π/2]. Each half turn taken off changes both signs.
#[inline(always)]
pub(super) fn sin_cos<R: Real>(x: R) -> (R, R) {
    let rounded = x.mul_add(x.constant(FRAC_1_PI), x.constant(ROUNDER));
    let sign = rounded.to_bits().shift_left(31);
    let angle = remainder(x, rounded - ROUNDER, PI);
    let square = angle * angle;
    let odd = polynomial(square, [-0.1666666041, 0.008333086694, -1.981099259e-4, 2.608642961e-6]);
    let sin = (angle * square).mul_add(odd, angle);
    let cos =
        polynomial(square, [1.0, -0.4999993175, 0.04166397341, -0.001385579627, 2.319122994e-5]);
    (R::from_bits(sin.to_bits() ^ sign), R::from_bits(cos.to_bits() ^ sign))
}

/// Reduces to a slope in [0, 1], then reflects the angle into its octant.
#[inline(always)]
pub(super) fn atan2<R: Real>(y: R, x: R) -> R {
    const SERIES: [f64; 8] = [
        1.0,
        -0.3333165896,
        0.199627027,
        -0.1397657404,
        0.09794210448,
        -0.0577732206,
        0.02303985554,
        -0.004355322116,
    ];
    let (across, up) = (x.abs(), y.abs());
    let longer = x.constant(f32::MIN_POSITIVE.into()).max(up.max(across));
    let slope = across.min(up) / longer;
    let angle = slope * polynomial(slope * slope, SERIES);
    let angle = R::select(up.gt(across), x.constant(FRAC_PI_2) - angle, angle);
    R::select(x.lt(x.constant(0.0)), x.constant(PI) - angle, angle).copysign(y)
}

#[inline(always)]
pub(super) fn tanh<R: Real>(x: R) -> R {
    let x = x.clamp(x.constant(-TANH_LIMIT), x.constant(TANH_LIMIT));
    let square = x * x;
    x * polynomial(square, TANH_NUMERATOR) / polynomial(square, TANH_DENOMINATOR)
}

/// `exp x = 2ⁿ exp r`, with `r` in [−ln 2 / 2, ln 2 / 2].
#[inline(always)]
pub(super) fn exp<R: Real>(x: R) -> R {
    let x = x.clamp(x.constant(-87.0), x.constant(87.0));
    // With the bias added, the lowest bits are the exponent field of 2ⁿ.
    let biased = x.mul_add(x.constant(LOG2_E), x.constant(ROUNDER + 127.0));
    let rest = remainder(x, biased - (ROUNDER + 127.0), LN_2);
    let series = [1.0, 0.999999705, 0.4999914524, 0.1666764098, 0.04189851375, 0.00829021707];
    polynomial(rest, series) * R::from_bits(biased.to_bits().shift_left(23))
}

/// `ln x = n ln 2 + 2 artanh((m − 1) / (m + 1))`, with `m` in [√½, √2).
#[inline(always)]
pub(super) fn ln<R: Real>(x: R) -> R {
    const ONE: u32 = 1_f32.to_bits();
    const ROOT_HALF: u32 = std::f32::consts::FRAC_1_SQRT_2.to_bits();
    let cpu = x.cpu();
    let shifted = x.to_bits().wrapping_add(Bits::splat(cpu, ONE - ROOT_HALF));
    let rounder = x.constant(ROUNDER).to_bits();
    let exponent = R::from_bits(shifted.shift_right(23) | rounder) - (ROUNDER + 127.0);
    let fraction = shifted & Bits::splat(cpu, (1 << 23) - 1);
    let mantissa = R::from_bits(fraction.wrapping_add(Bits::splat(cpu, ROOT_HALF)));
    let ratio = (mantissa - 1.0) / (mantissa + 1.0);
    let series = polynomial(ratio * ratio, [2.0, 2.0 / 3.0, 2.0 / 5.0, 2.0 / 7.0, 2.0 / 9.0]);
    exponent.mul_add(x.constant(LN_2), ratio * series)
}

#[cfg(test)]
mod tests {
    use crate::lanes::{Kernel, Real, SimdLevel};

    #[derive(Clone, Copy, Debug)]
    enum Function {
        Sin,
        Cos,
        Angle,
        Tanh,
        Exp,
        Ln,
        Clamp,
    }

    struct Apply(Function, Vec<f32>);

    impl Kernel for Apply {
        type Output = Vec<f32>;

        fn run<R: Real>(mut self, cpu: R::Cpu) -> Vec<f32> {
            for chunk in self.1.chunks_exact_mut(R::WIDTH) {
                let x = R::from_slice(cpu, chunk);
                let y = match self.0 {
                    Function::Sin => x.sin_cos().0,
                    Function::Cos => x.sin_cos().1,
                    Function::Angle => x.atan2(x.abs() - 2.0),
                    Function::Tanh => x.tanh(),
                    Function::Exp => x.exp(),
                    Function::Ln => x.ln(),
                    Function::Clamp => x.clamp(x.constant(0.0), x.constant(1.0)),
                };
                y.store_slice(chunk);
            }
            self.1
        }
    }

    fn on_every_level(function: Function, inputs: &[f32]) -> Vec<f32> {
        let bits = |values: &[f32]| values.iter().map(|value| value.to_bits()).collect::<Vec<_>>();
        let scalar = SimdLevel::SCALAR.dispatch(Apply(function, inputs.to_vec()));
        for level in SimdLevel::available() {
            let wide = level.dispatch(Apply(function, inputs.to_vec()));
            assert!(bits(&wide) == bits(&scalar), "{function:?} differs on {level}");
        }
        scalar
    }

    #[test]
    fn functions_are_as_exact_as_documented_and_equal_on_every_level() {
        type Case = (Function, fn(f64) -> f64, [f32; 2], f64, f64);
        // The range, then the absolute and the relative tolerance.
        let cases: [Case; 8] = [
            (Function::Sin, f64::sin, [-1000.0, 1000.0], 3e-7, 0.0),
            (Function::Cos, f64::cos, [-1000.0, 1000.0], 3e-7, 0.0),
            (Function::Angle, |x| x.atan2(x.abs() - 2.0), [-9.0, 9.0], 5e-7, 0.0),
            (Function::Tanh, f64::tanh, [-20.0, 20.0], 1e-6, 0.0),
            (Function::Tanh, f64::tanh, [-1e-3, 1e-3], 0.0, 3e-7),
            (Function::Exp, f64::exp, [-87.0, 87.0], 0.0, 3e-7),
            (Function::Ln, f64::ln, [1e-30, 3.0], 0.0, 3e-7),
            (Function::Ln, f64::ln, [3.0, 1e30], 0.0, 3e-7),
        ];
        for (function, exact, [low, high], absolute, relative) in cases {
            let inputs: Vec<_> =
                (0..1 << 15).map(|i| low + (high - low) * (i as f32 / 32767.0)).collect();
            for (&x, y) in inputs.iter().zip(on_every_level(function, &inputs)) {
                let exact = exact(x.into());
                let error = (f64::from(y) - exact).abs();
                assert!(
                    error <= absolute + relative * exact.abs(),
                    "{function:?}({x}) is off by {error}"
                );
            }
        }
    }

    #[test]
    fn clamping_keeps_nan_and_the_sign_of_zero_on_every_level() {
        let clamped = on_every_level(Function::Clamp, &[f32::NAN, -0.0, -3.0, 3.0].repeat(4));
        assert!(clamped[0].is_nan() && clamped[1].is_sign_negative());
        assert_eq!(clamped[2..4], [0.0, 1.0]);
    }
}
