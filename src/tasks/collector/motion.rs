//! How the robot moves on its two wheels, and what stops it.

use super::{RADIUS, Rectangle};
use crate::lanes::{LaneSet, Mask, Real};

/// The most that a wheel travels in a step, either way.
const MAX_TRAVEL: f64 = 4.0;
/// The distance between the wheels.
const AXLE: f64 = 2.0 * RADIUS;
/// The tangent of the bearing up to which a bumper also covers the other side.
const BUMPER_OVERLAP: f64 = 0.4;

/// Where the robot is and faces. The heading is kept as a unit vector, which spares each step a sine
/// and a cosine.
#[derive(Clone, Copy)]
pub(super) struct Pose<R> {
    pub(super) x: R,
    pub(super) y: R,
    pub(super) cos: R,
    pub(super) sin: R,
}

impl<R: Real> Pose<R> {
    pub(super) fn position(&self, lane: usize) -> [f32; 2] {
        [self.x.lane(lane) as f32, self.y.lane(lane) as f32]
    }

    /// A number of the arena in every lane.
    #[inline(always)]
    pub(super) fn constant(&self, value: f32) -> R {
        self.x.constant(value.into())
    }

    /// How far an offset points forward, and how far to the plus side.
    #[inline(always)]
    pub(super) fn to_own_frame(self, x: R, y: R) -> (R, R) {
        (x.mul_add(self.cos, y * self.sin), y.mul_add(self.cos, -(x * self.sin)))
    }

    #[inline(always)]
    pub(super) fn squared_distance(&self, point: [f32; 2]) -> R {
        let (x, y) = (self.x - self.constant(point[0]), self.y - self.constant(point[1]));
        x.mul_add(x, y * y)
    }

    /// The pose after an exact arc, for motors from 0 (full reverse) to 1 (full ahead).
    #[inline(always)]
    pub(super) fn driven(&self, left: R, right: R) -> Self {
        // One step of Newton's method keeps rounding errors from changing the heading's length.
        let length = self.cos.mul_add(self.cos, self.sin * self.sin);
        let correction = length.mul_add(left.constant(-0.5), left.constant(1.5));
        let (cos, sin) = (self.cos * correction, self.sin * correction);

        // The turn is at most 0.2 rad, where these series are exact to single precision.
        let turn = (right - left) * (2.0 * MAX_TRAVEL / AXLE);
        let square = turn * turn;
        let sin_over_turn = series(square, [1.0, -1.0 / 6.0, 1.0 / 120.0]);
        let versine_over_square = series(square, [0.5, -1.0 / 24.0, 1.0 / 720.0]);

        // An arc of length s ends s sin(turn) / turn ahead, and s (1 − cos(turn)) / turn aside.
        let travel = (left + right).mul_add(left.constant(MAX_TRAVEL), left.constant(-MAX_TRAVEL));
        let (ahead, aside) = (travel * sin_over_turn, travel * turn * versine_over_square);
        let (sin_turn, versine) = (turn * sin_over_turn, square * versine_over_square);
        Self {
            x: self.x + ahead.mul_add(cos, -(aside * sin)),
            y: self.y + ahead.mul_add(sin, aside * cos),
            cos: cos - sin_turn.mul_add(sin, versine * cos),
            sin: sin + sin_turn.mul_add(cos, -(versine * sin)),
        }
    }

    /// From the center to the nearest point of `rectangle`.
    #[inline(always)]
    fn offset_to(&self, Rectangle { min, max }: &Rectangle) -> (R, R) {
        let x = self.x.clamp(self.constant(min[0]), self.constant(max[0]));
        let y = self.y.clamp(self.constant(min[1]), self.constant(max[1]));
        (x - self.x, y - self.y)
    }

    /// What the robot would run into here. `room` is where the outer walls let its center be.
    #[inline(always)]
    pub(super) fn contact(
        &self,
        live: LaneSet,
        room: &Rectangle,
        walls: &[Rectangle],
    ) -> Contact<R> {
        let (zero, none) = (self.constant(0.0), Mask::from_set(self.x.cpu(), LaneSet::EMPTY));
        let mut contact = Contact { blocked: none, bumpers: [none; 2] };
        // The way back into the room points away from the outer wall that is touched.
        let (x, y) = self.offset_to(room);
        contact.add(!x.equals(zero), (-(x * self.cos), x * self.sin));
        contact.add(!y.equals(zero), (-(y * self.sin), -(y * self.cos)));
        for wall in walls {
            let (x, y) = self.offset_to(wall);
            let overlaps = x.mul_add(x, y * y).lt(x.constant(RADIUS * RADIUS));
            if !(overlaps.to_set() & live).is_empty() {
                contact.add(overlaps, self.to_own_frame(x, y));
            }
        }
        contact
    }
}

#[inline(always)]
fn series<R: Real>(x: R, [first, second, third]: [f64; 3]) -> R {
    x.mul_add(x.constant(third), x.constant(second)).mul_add(x, x.constant(first))
}

/// The lanes in which a pose overlaps a wall, and those in which the plus and minus bumpers feel it.
pub(super) struct Contact<R: Real> {
    pub(super) blocked: R::Mask,
    pub(super) bumpers: [R::Mask; 2],
}

impl<R: Real> Contact<R> {
    /// Adds a wall whose nearest point lies in this direction, in the robot's frame.
    #[inline(always)]
    fn add(&mut self, overlaps: R::Mask, (forward, side): (R, R)) {
        let in_front = overlaps & forward.gt(forward.constant(0.0));
        let margin = forward * BUMPER_OVERLAP;
        self.blocked = self.blocked | overlaps;
        self.bumpers[0] = self.bumpers[0] | (in_front & side.ge(-margin));
        self.bumpers[1] = self.bumpers[1] | (in_front & side.le(margin));
    }
}
