//! Spatial vector algebra (Featherstone 2008, chapter 2), for the plane and for space alike.
//!
//! All quantities are in one frame, whose axes are the world's and whose origin is where the robot's
//! base is at this instant. So nothing is transformed between links, and numbers stay small however
//! far the robot walks. Unlike in the book, linear parts come first, as in a model's velocities.

use std::fmt::Debug;
use std::ops::IndexMut;

use super::local::Local;
use super::tables::{LinkTable, RotationalInertia};
use crate::lanes::Real;
use crate::physics::vector::{Vector, less_product};

/// The geometry that the dynamics are written over.
///
/// Points and directions have three components in either; the plane ignores y.
pub(crate) trait Space: Copy + Debug + Send + Sync + 'static {
    /// The degrees of freedom of a rigid body.
    const FREEDOMS: usize;
    /// The world's axes along which a body can move.
    const AXES: &[usize];

    /// One value per degree of freedom.
    type Array<T: Copy + Send>: Copy + Send + IndexMut<usize, Output = T>;
    /// How the base is turned, in the coordinates that are integrated.
    type Attitude<R: Real>: Copy + Send + AsRef<[R]> + AsMut<[R]>;
    /// How a link is turned, in the form that turns vectors fastest.
    type Orientation<R: Real>: Copy + Send;
    /// The first and second moments of a rigid body's mass about the origin.
    type Moments<R: Real>: Copy + Send + AsRef<[R]> + AsMut<[R]>;

    fn array<T: Copy + Send>(value: T) -> Self::Array<T>;

    fn level<R: Real>(cpu: R::Cpu) -> Self::Attitude<R>;
    fn orientation<R: Real>(attitude: &Self::Attitude<R>) -> Self::Orientation<R>;
    /// Turns `attitude` at the angular part of `velocity` for `time`.
    fn advance<R: Real>(attitude: &mut Self::Attitude<R>, velocity: Motion<R, Self>, time: R);
    /// The orientation of a link whose joint is turned by `turn`.
    fn child<R: Real>(
        parent: &Self::Orientation<R>,
        link: &LinkTable<R::Scalar>,
        turn: Angle<R>,
    ) -> Self::Orientation<R>;
    /// The direction of a link's joint.
    fn axis<R: Real>(orientation: &Self::Orientation<R>, link: &LinkTable<R::Scalar>) -> Vector<R>;
    /// `start` plus a vector that is given in a link's frame.
    fn offset<R: Real>(
        start: Vector<R>,
        orientation: &Self::Orientation<R>,
        local: &Local<R::Scalar>,
    ) -> Vector<R>;
    fn length<R: Real>(vector: Vector<R>) -> R;
    fn angular_speed<R: Real>(velocity: Motion<R, Self>) -> R;

    fn join<R: Real>(linear: Vector<R>, angular: Vector<R>) -> Self::Array<R>;
    fn linear<R: Real>(parts: &Self::Array<R>) -> Vector<R>;
    fn angular<R: Real>(parts: &Self::Array<R>) -> Vector<R>;
    /// The rotation about `axis` through `point`.
    fn turning<R: Real>(axis: Vector<R>, point: Vector<R>) -> Motion<R, Self>;
    /// `sum + ω × vector`, where ω is the angular part of `motion`.
    fn plus_swept<R: Real>(sum: Vector<R>, motion: Motion<R, Self>, vector: Vector<R>)
    -> Vector<R>;
    /// `sum + a × b` (eq. 2.33).
    fn plus_cross<R: Real>(
        sum: Motion<R, Self>,
        a: Motion<R, Self>,
        b: Motion<R, Self>,
    ) -> Motion<R, Self>;

    /// A link's rotational inertia in the world's axes, and Euler's torque on it with drag:
    /// `−(I α + ω × I ω + drag I ω)`.
    fn spin<R: Real>(
        orientation: &Self::Orientation<R>,
        rotational: &RotationalInertia<R::Scalar>,
        velocity: Motion<R, Self>,
        acceleration: Motion<R, Self>,
        drag: R,
    ) -> (Tensor<R>, Vector<R>);
    /// `first` is the mass times its center.
    fn moments<R: Real>(first: Vector<R>, second: Tensor<R>) -> Self::Moments<R>;
    /// A rigid body's inertia (eq. 2.63).
    fn inertia<R: Real>(mass: R, moments: &Self::Moments<R>) -> Inertia<R, Self>;
    /// That inertia times `motion`, without the products with its zeros.
    fn momentum<R: Real>(
        mass: R,
        moments: &Self::Moments<R>,
        motion: Motion<R, Self>,
    ) -> Force<R, Self>;
}

/// An angle, as its sine and cosine.
#[derive(Clone, Copy)]
pub(crate) struct Angle<R> {
    pub sin: R,
    pub cos: R,
}

impl<R: Real> Angle<R> {
    #[inline(always)]
    pub(crate) fn new(radians: R) -> Self {
        let (sin, cos) = radians.sin_cos();
        Self { sin, cos }
    }
}

/// A symmetric 3 × 3 matrix.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tensor<T> {
    pub xx: T,
    pub yy: T,
    pub zz: T,
    pub xy: T,
    pub xz: T,
    pub yz: T,
}

impl<R: Real> Tensor<R> {
    #[inline(always)]
    pub(crate) fn times(&self, vector: Vector<R>) -> Vector<R> {
        Vector {
            x: Vector { x: self.xx, y: self.xy, z: self.xz }.dot(vector),
            y: Vector { x: self.xy, y: self.yy, z: self.yz }.dot(vector),
            z: Vector { x: self.xz, y: self.yz, z: self.zz }.dot(vector),
        }
    }

    /// Adds `a bᵀ`, where `a` is a multiple of `b`.
    #[inline(always)]
    pub(crate) fn add_product(&mut self, a: Vector<R>, b: Vector<R>) {
        self.xx = a.x.mul_add(b.x, self.xx);
        self.yy = a.y.mul_add(b.y, self.yy);
        self.zz = a.z.mul_add(b.z, self.zz);
        self.xy = a.x.mul_add(b.y, self.xy);
        self.xz = a.x.mul_add(b.z, self.xz);
        self.yz = a.y.mul_add(b.z, self.yz);
    }

    /// Adds the inertia of a mass at `point`, where `moment` is the mass times the point.
    #[inline(always)]
    pub(crate) fn add_point(&mut self, moment: Vector<R>, point: Vector<R>) {
        self.xx = moment.y.mul_add(point.y, moment.z.mul_add(point.z, self.xx));
        self.yy = moment.x.mul_add(point.x, moment.z.mul_add(point.z, self.yy));
        self.zz = moment.x.mul_add(point.x, moment.y.mul_add(point.y, self.zz));
        self.xy = less_product(self.xy, moment.x, point.y);
        self.xz = less_product(self.xz, moment.x, point.z);
        self.yz = less_product(self.yz, moment.y, point.z);
    }
}

/// A velocity or an acceleration: that of the body's point at the origin, then the angular one.
#[derive(Clone, Copy)]
pub(crate) struct Motion<R: Real, S: Space>(pub S::Array<R>);

/// A force, then its torque about the origin.
#[derive(Clone, Copy)]
pub(crate) struct Force<R: Real, S: Space>(pub S::Array<R>);

macro_rules! spatial_vector {
    ($name:ident) => {
        impl<R: Real, S: Space> $name<R, S> {
            #[inline(always)]
            pub(crate) fn zero(cpu: R::Cpu) -> Self {
                Self(S::array(R::splat(cpu, 0.0)))
            }

            #[inline(always)]
            pub(crate) fn scaled(mut self, factor: R) -> Self {
                for i in 0..S::FREEDOMS {
                    self.0[i] *= factor;
                }
                self
            }

            #[inline(always)]
            pub(crate) fn plus(mut self, other: Self) -> Self {
                for i in 0..S::FREEDOMS {
                    self.0[i] += other.0[i];
                }
                self
            }

            #[inline(always)]
            pub(crate) fn plus_scaled(mut self, other: Self, factor: R) -> Self {
                for i in 0..S::FREEDOMS {
                    self.0[i] = other.0[i].mul_add(factor, self.0[i]);
                }
                self
            }
        }
    };
}

spatial_vector!(Motion);
spatial_vector!(Force);

impl<R: Real, S: Space> Motion<R, S> {
    /// The power of `force` on this motion.
    #[inline(always)]
    pub(crate) fn dot(self, force: Force<R, S>) -> R {
        // Three terms at a time, so that in space two short sums run side by side.
        let mut sum = self.three_products(force, 0);
        if S::FREEDOMS > 3 {
            sum += self.three_products(force, 3);
        }
        sum
    }

    #[inline(always)]
    fn three_products(self, Force(force): Force<R, S>, i: usize) -> R {
        let two = self.0[i + 1].mul_add(force[i + 1], self.0[i] * force[i]);
        self.0[i + 2].mul_add(force[i + 2], two)
    }

    /// The linear part at `point`.
    #[inline(always)]
    pub(crate) fn at(self, point: Vector<R>) -> Vector<R> {
        S::plus_swept(S::linear(&self.0), self, point)
    }
}

/// The inertia of a rigid or an articulated body. Only the lower triangle is kept up to date.
#[derive(Clone, Copy)]
pub(crate) struct Inertia<R: Real, S: Space>(pub S::Array<S::Array<R>>);

impl<R: Real, S: Space> Inertia<R, S> {
    #[inline(always)]
    pub(crate) fn times(&self, motion: Motion<R, S>) -> Force<R, S> {
        let mut product = Force::<R, S>(motion.0);
        for i in 0..S::FREEDOMS {
            let mut row = self.0[i];
            for j in 0..S::FREEDOMS {
                if j > i {
                    row[j] = self.0[j][i];
                }
            }
            product.0[i] = motion.dot(Force(row));
        }
        product
    }

    /// Replaces each entry by `entry(row, column, old value)`.
    #[inline(always)]
    pub(crate) fn update(&mut self, entry: impl Fn(usize, usize, R) -> R) {
        // Loops of constant length are unrolled, which keeps the matrix in registers.
        for i in 0..S::FREEDOMS {
            for j in 0..S::FREEDOMS {
                if j <= i {
                    self.0[i][j] = entry(i, j, self.0[i][j]);
                }
            }
        }
    }
}
