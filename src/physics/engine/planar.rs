//! The x-z plane: vectors are (x, z, about y).

use super::space::{Inertia, Motion, Space, Tensor};
use super::tables::LinkTable;
use crate::lanes::Real;
use crate::physics::vector::{Vector, less_product};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Planar;

/// An angle about +y.
#[derive(Clone, Copy)]
pub(crate) struct Pitch<R> {
    pub angle: R,
    pub sin: R,
    pub cos: R,
}

impl<R: Real> Pitch<R> {
    #[inline(always)]
    pub fn new(angle: R) -> Self {
        let (sin, cos) = angle.sin_cos();
        Self { angle, sin, cos }
    }

    /// `start` plus `vector` turned by this angle.
    #[inline(always)]
    pub fn plus_turned(&self, start: Vector<R>, vector: Vector<R>) -> Vector<R> {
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
    type Orientation<R: Real> = Pitch<R>;

    #[inline(always)]
    fn array<T: Copy + Send>(value: T) -> [T; 3] {
        [value; 3]
    }

    #[inline(always)]
    fn level<R: Real>(cpu: R::Cpu) -> [R; 1] {
        [R::splat(cpu, 0.0)]
    }

    #[inline(always)]
    fn orientation<R: Real>(&[pitch]: &[R; 1]) -> Pitch<R> {
        Pitch::new(pitch)
    }

    #[inline(always)]
    fn advance<R: Real>([pitch]: &mut [R; 1], velocity: Motion<R, Self>, time: R) {
        *pitch = velocity.0[2].mul_add(time, *pitch);
    }

    #[inline(always)]
    fn child<R: Real>(parent: &Pitch<R>, link: &LinkTable<R::Scalar>, angle: R) -> Pitch<R> {
        Pitch::new(angle.mul_add(R::broadcast(angle.cpu(), link.axis.y), parent.angle))
    }

    #[inline(always)]
    fn axis<R: Real>(pitch: &Pitch<R>, link: &LinkTable<R::Scalar>) -> Vector<R> {
        let cpu = pitch.angle.cpu();
        let turned = Self::offset(Vector::zero(cpu), pitch, &link.axis);
        Vector { y: R::broadcast(cpu, link.axis.y), ..turned }
    }

    #[inline(always)]
    fn offset<R: Real>(start: Vector<R>, pitch: &Pitch<R>, local: &Vector<R::Scalar>) -> Vector<R> {
        pitch.plus_turned(start, Vector::broadcast(start.x.cpu(), local))
    }

    #[inline(always)]
    fn length<R: Real>(vector: Vector<R>) -> R {
        vector.x.mul_add(vector.x, vector.z * vector.z).sqrt()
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
        _: &Pitch<R>,
        tensor: &Tensor<R::Scalar>,
        velocity: Motion<R, Self>,
        _: Motion<R, Self>,
        drag: R,
    ) -> (Tensor<R>, Vector<R>) {
        // In the plane there is no gyroscopic torque, and velocities cause no angular acceleration.
        let (yy, zero) = (R::broadcast(drag.cpu(), tensor.yy), drag.constant(0.0));
        let spin = velocity.0[2];
        let torque = -spin.abs().mul_add(drag, drag) * (yy * spin);
        (Tensor { xx: zero, yy, zz: zero, xy: zero, xz: zero, yz: zero }, about_y(torque))
    }

    #[inline(always)]
    fn inertia<R: Real>(mass: R, moment: Vector<R>, tensor: Tensor<R>) -> Inertia<R, Self> {
        let zero = mass.constant(0.0);
        Inertia([[mass, zero, zero], [zero, mass, zero], [moment.z, -moment.x, tensor.yy]])
    }
}
