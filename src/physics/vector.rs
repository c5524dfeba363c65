//! Vectors of three dimensions, over any number type.

use std::ops::{Add, Mul, Neg, Sub};

use crate::lanes::{Double, Real};

/// Along x, y and z.
pub(super) const UNIT_AXES: [[f64; 3]; 3] = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];

/// `sum − a b`, rounded once.
#[inline(always)]
pub(crate) fn less_product<R: Real>(sum: R, a: R, b: R) -> R {
    (-a).mul_add(b, sum)
}

/// `1 / √x` for a positive, finite `x`. The root and the quotient are worked out side by side.
#[inline(always)]
pub(crate) fn inverse_root<R: Real>(x: R) -> R {
    x.sqrt() * (x.constant(1.0) / x)
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Vector<T> {
    pub x: T,
    pub y: T,
    pub z: T,
}

impl From<[f64; 3]> for Vector<Double> {
    fn from([x, y, z]: [f64; 3]) -> Self {
        Self { x: Double(x), y: Double(y), z: Double(z) }
    }
}

impl<T> Vector<T> {
    pub(crate) fn rounded(values: [f64; 3], round: fn(f64) -> T) -> Self {
        let [x, y, z] = values.map(round);
        Self { x, y, z }
    }
}

impl<R: Real> Vector<R> {
    #[inline(always)]
    pub(crate) fn zero(cpu: R::Cpu) -> Self {
        let zero = R::splat(cpu, 0.0);
        Self { x: zero, y: zero, z: zero }
    }

    #[inline(always)]
    pub(crate) fn broadcast(cpu: R::Cpu, constant: &Vector<R::Scalar>) -> Self {
        Self {
            x: R::broadcast(cpu, constant.x),
            y: R::broadcast(cpu, constant.y),
            z: R::broadcast(cpu, constant.z),
        }
    }

    pub(crate) fn set_lane(&mut self, lane: usize, [x, y, z]: [f64; 3]) {
        self.x.set_lane(lane, x);
        self.y.set_lane(lane, y);
        self.z.set_lane(lane, z);
    }

    pub(crate) fn lane(&self, lane: usize) -> [f64; 3] {
        [self.x.lane(lane), self.y.lane(lane), self.z.lane(lane)]
    }

    #[inline(always)]
    pub(crate) fn select(mask: R::Mask, if_true: Self, if_false: Self) -> Self {
        Self {
            x: R::select(mask, if_true.x, if_false.x),
            y: R::select(mask, if_true.y, if_false.y),
            z: R::select(mask, if_true.z, if_false.z),
        }
    }

    #[inline(always)]
    pub(crate) fn dot(self, other: Self) -> R {
        self.z.mul_add(other.z, self.y.mul_add(other.y, self.x * other.x))
    }

    #[inline(always)]
    pub(crate) fn length(self) -> R {
        self.dot(self).sqrt()
    }

    #[inline(always)]
    pub(crate) fn cross(self, other: Self) -> Self {
        Self {
            x: less_product(self.y * other.z, self.z, other.y),
            y: less_product(self.z * other.x, self.x, other.z),
            z: less_product(self.x * other.y, self.y, other.x),
        }
    }

    /// `self + a × b`.
    #[inline(always)]
    pub(crate) fn plus_cross(self, a: Self, b: Self) -> Self {
        Self {
            x: a.y.mul_add(b.z, less_product(self.x, a.z, b.y)),
            y: a.z.mul_add(b.x, less_product(self.y, a.x, b.z)),
            z: a.x.mul_add(b.y, less_product(self.z, a.y, b.x)),
        }
    }

    /// `self + other factor`.
    #[inline(always)]
    pub(crate) fn plus_scaled(self, other: Self, factor: R) -> Self {
        Self {
            x: other.x.mul_add(factor, self.x),
            y: other.y.mul_add(factor, self.y),
            z: other.z.mul_add(factor, self.z),
        }
    }
}

impl<R: Real> Add for Vector<R> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y, z: self.z + other.z }
    }
}

impl<R: Real> Sub for Vector<R> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y, z: self.z - other.z }
    }
}

impl<R: Real> Neg for Vector<R> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self { x: -self.x, y: -self.y, z: -self.z }
    }
}

impl<R: Real> Mul<R> for Vector<R> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: R) -> Self {
        Self { x: self.x * factor, y: self.y * factor, z: self.z * factor }
    }
}
