//! Three dimensions: vectors are (x, y, z, about x, about y, about z).

use super::local::Local;
use super::space::{Angle, Force, Inertia, Motion, Space, Tensor};
use super::tables::{LinkTable, RotationalInertia};
use crate::lanes::Real;
use crate::physics::vector::Vector;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Spatial;

/// The columns of a rotation matrix. A link's joint lies along the last.
type Axes<R> = [Vector<R>; 3];

#[inline(always)]
fn turned<R: Real>(axes: &Axes<R>, local: &Local<R::Scalar>) -> Vector<R> {
    let (axis, value) = local.largest;
    plus_others(axes[axis as usize] * R::broadcast(axes[0].x.cpu(), value), axes, local)
}

#[inline(always)]
fn plus_others<R: Real>(mut sum: Vector<R>, axes: &Axes<R>, local: &Local<R::Scalar>) -> Vector<R> {
    for other in &local.others {
        let Some((axis, value)) = *other else { break };
        sum = sum.plus_scaled(axes[axis as usize], R::broadcast(sum.x.cpu(), value));
    }
    sum
}

impl Space for Spatial {
    const FREEDOMS: usize = 6;
    const AXES: &[usize] = &[0, 1, 2];

    type Array<T: Copy + Send> = [T; 6];
    /// A unit quaternion (w, x, y, z).
    type Attitude<R: Real> = [R; 4];
    type Orientation<R: Real> = Axes<R>;
    /// The first moment, then the tensor's xx, yy, zz, xy, xz and yz.
    type Moments<R: Real> = [R; 9];

    #[inline(always)]
    fn array<T: Copy + Send>(value: T) -> [T; 6] {
        [value; 6]
    }

    #[inline(always)]
    fn level<R: Real>(cpu: R::Cpu) -> [R; 4] {
        let zero = R::splat(cpu, 0.0);
        [R::splat(cpu, 1.0), zero, zero, zero]
    }

    #[inline(always)]
    fn orientation<R: Real>(&[w, x, y, z]: &[R; 4]) -> Axes<R> {
        let (x2, y2, z2) = (x + x, y + y, z + z);
        let (wx, wy, wz) = (w * x2, w * y2, w * z2);
        let diagonal = w.mul_add(w + w, w.constant(-1.0));
        [
            Vector { x: x.mul_add(x2, diagonal), y: x.mul_add(y2, wz), z: x.mul_add(z2, -wy) },
            Vector { x: x.mul_add(y2, -wz), y: y.mul_add(y2, diagonal), z: y.mul_add(z2, wx) },
            Vector { x: x.mul_add(z2, wy), y: y.mul_add(z2, -wx), z: z.mul_add(z2, diagonal) },
        ]
    }

    #[inline(always)]
    fn advance<R: Real>(attitude: &mut [R; 4], velocity: Motion<R, Self>, time: R) {
        // The turn is the quaternion (1, tan θ · axis) for a half angle θ, up to its length. This
        // Padé approximant of tan θ / θ errs by θ¹⁰ / 10⁷, and needs no root, sine or special case.
        let half = Self::angular(&velocity.0) * (time * 0.5);
        let square = half.dot(half);
        let one = time.constant(1.0);
        let cos = (square * (1.0 / 63.0) - 4.0 / 9.0).mul_add(square, one);
        let sin = half * (square * (1.0 / 945.0) - 1.0 / 9.0).mul_add(square, one);

        let [w, x, y, z] = *attitude;
        let old = Vector { x, y, z };
        let scalar = cos.mul_add(w, -sin.dot(old));
        let vector = (old * cos).plus_scaled(sin, w).plus_cross(sin, old);
        let scale = one / scalar.mul_add(scalar, vector.dot(vector)).sqrt();
        *attitude = [scalar * scale, vector.x * scale, vector.y * scale, vector.z * scale];
    }

    #[inline(always)]
    fn child<R: Real>(parent: &Axes<R>, link: &LinkTable<R::Scalar>, turn: Angle<R>) -> Axes<R> {
        let Angle { sin, cos } = turn;
        let (x, z) = (turned(parent, &link.frame[0]), turned(parent, &link.frame[2]));
        let y = turned(parent, &link.frame[1]);
        [(x * cos).plus_scaled(y, sin), (y * cos).plus_scaled(x, -sin), z]
    }

    #[inline(always)]
    fn axis<R: Real>(axes: &Axes<R>, _: &LinkTable<R::Scalar>) -> Vector<R> {
        axes[2]
    }

    #[inline(always)]
    fn offset<R: Real>(start: Vector<R>, axes: &Axes<R>, local: &Local<R::Scalar>) -> Vector<R> {
        let (axis, value) = local.largest;
        let sum = start.plus_scaled(axes[axis as usize], R::broadcast(start.x.cpu(), value));
        plus_others(sum, axes, local)
    }

    #[inline(always)]
    fn length<R: Real>(vector: Vector<R>) -> R {
        vector.length()
    }

    #[inline(always)]
    fn angular_speed<R: Real>(velocity: Motion<R, Self>) -> R {
        Self::angular(&velocity.0).length()
    }

    #[inline(always)]
    fn join<R: Real>(linear: Vector<R>, angular: Vector<R>) -> [R; 6] {
        [linear.x, linear.y, linear.z, angular.x, angular.y, angular.z]
    }

    #[inline(always)]
    fn linear<R: Real>(parts: &[R; 6]) -> Vector<R> {
        Vector { x: parts[0], y: parts[1], z: parts[2] }
    }

    #[inline(always)]
    fn angular<R: Real>(parts: &[R; 6]) -> Vector<R> {
        Vector { x: parts[3], y: parts[4], z: parts[5] }
    }

    #[inline(always)]
    fn turning<R: Real>(axis: Vector<R>, point: Vector<R>) -> Motion<R, Self> {
        Motion(Self::join(point.cross(axis), axis))
    }

    #[inline(always)]
    fn plus_swept<R: Real>(sum: Vector<R>, motion: Motion<R, Self>, v: Vector<R>) -> Vector<R> {
        sum.plus_cross(Self::angular(&motion.0), v)
    }

    #[inline(always)]
    fn plus_cross<R: Real>(
        sum: Motion<R, Self>,
        a: Motion<R, Self>,
        b: Motion<R, Self>,
    ) -> Motion<R, Self> {
        let linear = Self::plus_swept(Self::linear(&sum.0), a, Self::linear(&b.0));
        let linear = linear.plus_cross(Self::linear(&a.0), Self::angular(&b.0));
        Motion(Self::join(linear, Self::plus_swept(Self::angular(&sum.0), a, Self::angular(&b.0))))
    }

    #[inline(always)]
    fn spin<R: Real>(
        axes: &Axes<R>,
        rotational: &RotationalInertia<R::Scalar>,
        velocity: Motion<R, Self>,
        acceleration: Motion<R, Self>,
        drag: R,
    ) -> (Tensor<R>, Vector<R>) {
        let (ball, o) = (R::broadcast(drag.cpu(), rotational.ball), drag.constant(0.0));
        let mut tensor = Tensor { xx: ball, yy: ball, zz: ball, xy: o, xz: o, yz: o };
        for (excess, axis) in &rotational.axes {
            let axis = turned(axes, axis);
            tensor.add_product(axis * R::broadcast(drag.cpu(), *excess), axis);
        }

        let spin = Self::angular(&velocity.0);
        let momentum = tensor.times(spin);
        let gyroscopic = (-tensor.times(Self::angular(&acceleration.0))).plus_cross(momentum, spin);
        (tensor, gyroscopic.plus_scaled(momentum, -drag))
    }

    #[inline(always)]
    fn moments<R: Real>(first: Vector<R>, Tensor { xx, yy, zz, xy, xz, yz }: Tensor<R>) -> [R; 9] {
        [first.x, first.y, first.z, xx, yy, zz, xy, xz, yz]
    }

    #[inline(always)]
    fn momentum<R: Real>(mass: R, moments: &[R; 9], motion: Motion<R, Self>) -> Force<R, Self> {
        let [x, y, z, xx, yy, zz, xy, xz, yz] = *moments;
        let (first, second) = (Vector { x, y, z }, Tensor { xx, yy, zz, xy, xz, yz });
        let (linear, angular) = (Self::linear(&motion.0), Self::angular(&motion.0));
        Force(Self::join(
            (linear * mass).plus_cross(angular, first),
            second.times(angular).plus_cross(first, linear),
        ))
    }

    #[inline(always)]
    fn inertia<R: Real>(mass: R, moments: &[R; 9]) -> Inertia<R, Self> {
        let ([x, y, z, xx, yy, zz, xy, xz, yz], o) = (*moments, mass.constant(0.0));
        Inertia([
            [mass, o, o, o, o, o],
            [o, mass, o, o, o, o],
            [o, o, mass, o, o, o],
            [o, -z, y, xx, o, o],
            [z, o, -x, xy, yy, o],
            [-y, x, o, xz, yz, zz],
        ])
    }
}
