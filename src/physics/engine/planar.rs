//! The x-z plane: vectors are (x, z, about y).

use super::local::Local;
use super::space::{Angle, Force, Inertia, Motion, Space, Tensor};
use super::tables::{LinkTable, RotationalInertia};
use crate::lanes::Real;
use crate::physics::vector::{Vector, less_product};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Planar;

impl<R: Real> Angle<R> {
    /// `start` plus `vector` turned by this angle about +y.
    #[inline(always)]
    pub(crate) fn plus_turned(&self, start: Vector<R>, vector: Vector<R>) -> Vector<R> {
        in_plane(
            self.cos.mul_add(vector.x, self.sin.mul_add(vector.z, start.x)),
            self.cos.mul_add(vector.z, less_product(start.z, self.sin, vector.x)),
        )
    }
}

#[inline(always)]
fn in_plane<R: Real>(x: R, z: R) -> Vector<R> {
    Vector { x, y: x.constant(0.0), z }
}

#[inline(always)]
fn about_y<R: Real>(y: R) -> Vector<R> {
    Vector { y, ..Vector::zero(y.cpu()) }
}

impl Space for Planar {
    const FREEDOMS: usize = 3;
    const AXES: &[usize] = &[0, 2];

    type Array<T: Copy + Send> = [T; 3];
    type Attitude<R: Real> = [R; 1];
    type Orientation<R: Real> = Angle<R>;
    /// The first moment's x and z, and the inertia about y.
    type Moments<R: Real> = [R; 3];

    #[inline(always)]
    fn array<T: Copy + Send>(value: T) -> [T; 3] {
        [value; 3]
    }

    #[inline(always)]
    fn level<R: Real>(cpu: R::Cpu) -> [R; 1] {
        [R::splat(cpu, 0.0)]
    }

    #[inline(always)]
    fn orientation<R: Real>(&[pitch]: &[R; 1]) -> Angle<R> {
        Angle::new(pitch)
    }

    #[inline(always)]
    fn advance<R: Real>([pitch]: &mut [R; 1], velocity: Motion<R, Self>, time: R) {
        *pitch = velocity.0[2].mul_add(time, *pitch);
    }

    #[inline(always)]
    fn child<R: Real>(parent: &Angle<R>, link: &LinkTable<R::Scalar>, turn: Angle<R>) -> Angle<R> {
        let sin = turn.sin * R::broadcast(turn.sin.cpu(), link.axis.y);
        Angle {
            sin: parent.sin.mul_add(turn.cos, parent.cos * sin),
            cos: less_product(parent.cos * turn.cos, parent.sin, sin),
        }
    }

    #[inline(always)]
    fn axis<R: Real>(pitch: &Angle<R>, link: &LinkTable<R::Scalar>) -> Vector<R> {
        let cpu = pitch.sin.cpu();
        let turned = pitch.plus_turned(Vector::zero(cpu), Vector::broadcast(cpu, &link.axis));
        Vector { y: R::broadcast(cpu, link.axis.y), ..turned }
    }

    #[inline(always)]
    fn offset<R: Real>(start: Vector<R>, pitch: &Angle<R>, local: &Local<R::Scalar>) -> Vector<R> {
        pitch.plus_turned(start, Vector::broadcast(start.x.cpu(), &local.vector))
    }

    #[inline(always)]
    fn length<R: Real>(vector: Vector<R>) -> R {
        vector.x.mul_add(vector.x, vector.z * vector.z).sqrt()
    }

    #[inline(always)]
    fn angular_speed<R: Real>(velocity: Motion<R, Self>) -> R {
        velocity.0[2].abs()
    }

    #[inline(always)]
    fn join<R: Real>(linear: Vector<R>, angular: Vector<R>) -> [R; 3] {
        [linear.x, linear.z, angular.y]
    }

    #[inline(always)]
    fn linear<R: Real>(parts: &[R; 3]) -> Vector<R> {
        in_plane(parts[0], parts[1])
    }

    #[inline(always)]
    fn angular<R: Real>(parts: &[R; 3]) -> Vector<R> {
        about_y(parts[2])
    }

    #[inline(always)]
    fn turning<R: Real>(axis: Vector<R>, point: Vector<R>) -> Motion<R, Self> {
        Motion([-axis.y * point.z, axis.y * point.x, axis.y])
    }

    #[inline(always)]
    fn plus_swept<R: Real>(sum: Vector<R>, motion: Motion<R, Self>, v: Vector<R>) -> Vector<R> {
        let spin = motion.0[2];
        in_plane(spin.mul_add(v.z, sum.x), less_product(sum.z, spin, v.x))
    }

    #[inline(always)]
    fn plus_cross<R: Real>(
        sum: Motion<R, Self>,
        a: Motion<R, Self>,
        b: Motion<R, Self>,
    ) -> Motion<R, Self> {
        let linear = Self::plus_swept(Self::linear(&sum.0), a, Self::linear(&b.0));
        let linear = Self::plus_swept(linear, b, -Self::linear(&a.0));
        Motion([linear.x, linear.z, sum.0[2]])
    }

    #[inline(always)]
    fn spin<R: Real>(
        _: &Angle<R>,
        rotational: &RotationalInertia<R::Scalar>,
        velocity: Motion<R, Self>,
        _: Motion<R, Self>,
        drag: R,
    ) -> (Tensor<R>, Vector<R>) {
        // In the plane there is no gyroscopic torque, and velocities cause no angular acceleration.
        let (yy, zero) = (R::broadcast(drag.cpu(), rotational.about_y), drag.constant(0.0));
        let torque = -drag * (yy * velocity.0[2]);
        (Tensor { xx: zero, yy, zz: zero, xy: zero, xz: zero, yz: zero }, about_y(torque))
    }

    #[inline(always)]
    fn moments<R: Real>(first: Vector<R>, second: Tensor<R>) -> [R; 3] {
        [first.x, first.z, second.yy]
    }

    #[inline(always)]
    fn momentum<R: Real>(mass: R, &[x, z, yy]: &[R; 3], motion: Motion<R, Self>) -> Force<R, Self> {
        let linear = Self::plus_swept(Self::linear(&motion.0) * mass, motion, in_plane(x, z));
        let angular = motion.dot(Force([z, -x, yy]));
        Force([linear.x, linear.z, angular])
    }

    #[inline(always)]
    fn inertia<R: Real>(mass: R, &[x, z, yy]: &[R; 3]) -> Inertia<R, Self> {
        let zero = mass.constant(0.0);
        Inertia([[mass, zero, zero], [zero, mass, zero], [z, -x, yy]])
    }
}
