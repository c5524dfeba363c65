//! What the robot sees: the walls along two rays, and the balls and beacons in two fields of view.

use std::f64::consts::FRAC_1_SQRT_2;

use super::motion::Pose;
use super::{Arena, Rectangle};
use crate::lanes::Real;

/// The distance at which a wall's reading falls to 0.
const RANGE: f64 = 320.0;
/// How far each field of view extends beyond its quadrant, in radians. So both see straight ahead.
const OVERLAP: f64 = 0.005;

/// A rectangle as its middle and half its size.
pub(super) struct Slabs {
    middle: [f32; 2],
    half: [f32; 2],
}

impl Slabs {
    pub(super) fn of(Rectangle { min, max }: &Rectangle) -> Self {
        let middle = [0, 1].map(|axis| (min[axis] + max[axis]) / 2.0);
        Self { middle, half: [0, 1].map(|axis| (max[axis] - min[axis]) / 2.0) }
    }

    /// The distances along a ray at which it enters and leaves the rectangle (Kay and Kajiya 1986).
    /// `inverse` holds the reciprocals of its direction.
    #[inline(always)]
    fn crossing<R: Real>(&self, pose: &Pose<R>, inverse: [R; 2]) -> (R, R) {
        let x = (pose.constant(self.middle[0]) - pose.x) * inverse[0];
        let y = (pose.constant(self.middle[1]) - pose.y) * inverse[1];
        let (half_x, half_y) = (pose.constant(self.half[0]), pose.constant(self.half[1]));
        let (per_x, per_y) = (inverse[0].abs(), inverse[1].abs());
        let enters = half_x.mul_add(-per_x, x).max(half_y.mul_add(-per_y, y));
        (enters, half_x.mul_add(per_x, x).min(half_y.mul_add(per_y, y)))
    }
}

/// The readings of the two wall sensors, whose rays leave at bearings of ±45°.
#[inline(always)]
pub(super) fn wall_readings<R: Real>(pose: &Pose<R>, floor: &Slabs, walls: &[Slabs]) -> [R; 2] {
    // The rays point along (u, v) and (v, −u). The nudge, far too small to change any other sum,
    // keeps a ray along an axis from dividing by zero.
    let (u, v) = (pose.cos - pose.sin + 1e-20, pose.cos + pose.sin + 1e-20);
    let scale = u.constant(1.0 / (FRAC_1_SQRT_2 * RANGE));
    let (per_u, per_v) = (scale / u, scale / v);
    let rays = [[per_u, per_v], [per_v, -per_u]];

    // Lengths are shares of the range.
    let one = u.constant(1.0);
    let mut lengths = [one; 2];
    for ray in 0..2 {
        lengths[ray] = floor.crossing(pose, rays[ray]).1.min(one);
    }
    for wall in walls {
        for ray in 0..2 {
            let (enters, leaves) = wall.crossing(pose, rays[ray]);
            // The robot is in no wall, so one that it enters behind itself it also leaves there.
            let hits = enters.abs().le(leaves);
            lengths[ray] = R::select(hits, enters.min(lengths[ray]), lengths[ray]);
        }
    }
    [one - lengths[0], one - lengths[1]]
}

/// The places from which one wall hides one landmark.
///
/// Write an offset from the landmark as `a A + b B`, where `A` and `B` are the offsets of the wall's
/// two outermost corners. It lies behind the wall if `a ≥ 0`, `b ≥ 0` and `a + b ≥ 1`, which is
/// `a + b ≥ max(|a − b|, 1)`. Sum and difference are both linear in the offset.
struct Shadow {
    sum: [f64; 2],
    difference: [f64; 2],
}

impl Shadow {
    fn new(landmark: [f32; 2], wall: &Rectangle) -> Self {
        let cross = |a: [f64; 2], b: [f64; 2]| a[0] * b[1] - a[1] * b[0];
        // Seen from outside, the corners span less than half a turn, so they have an order.
        let corners = wall.corners().map(|corner| offset(landmark, corner));
        let outermost = |side: f64| {
            let further = |best, next| if side * cross(best, next) > 0.0 { next } else { best };
            corners.into_iter().fold(corners[0], further)
        };
        let (first, last) = (outermost(-1.0), outermost(1.0));
        let area = cross(first, last);
        let (a, b) = ([last[1], -last[0]], [-first[1], first[0]]);
        Self {
            sum: [0, 1].map(|axis| (a[axis] + b[axis]) / area),
            difference: [0, 1].map(|axis| (a[axis] - b[axis]) / area),
        }
    }

    fn covers(&self, offset: [f64; 2]) -> bool {
        let [sum, difference] =
            [self.sum, self.difference].map(|row| row[0] * offset[0] + row[1] * offset[1]);
        sum >= difference.abs().max(1.0)
    }
}

fn offset(from: [f32; 2], to: [f32; 2]) -> [f64; 2] {
    [0, 1].map(|axis| f64::from(to[axis]) - f64::from(from[axis]))
}

/// A ball or a beacon. It never moves, so the walls' shadows are worked out once.
pub(super) struct Landmark {
    pub(super) position: [f32; 2],
    /// The sum and the difference of each [`Shadow`].
    shadows: Vec<[[f32; 2]; 2]>,
}

impl Landmark {
    pub(super) fn new(position: [f32; 2], arena: &Arena) -> Self {
        let mut walls: Vec<_> =
            arena.walls.iter().map(|wall| (wall, Shadow::new(position, wall))).collect();
        // A wall that stands wholly in another's shadow hides nothing more.
        for index in (0..walls.len()).rev() {
            let corners = walls[index].0.corners().map(|corner| offset(position, corner));
            let hides = |shadow: &Shadow| corners.iter().all(|&corner| shadow.covers(corner));
            if (0..walls.len()).any(|other| other != index && hides(&walls[other].1)) {
                walls.remove(index);
            }
        }
        let rows =
            |shadow: Shadow| [shadow.sum, shadow.difference].map(|row| row.map(|x| x as f32));
        Self { position, shadows: walls.into_iter().map(|(_, shadow)| rows(shadow)).collect() }
    }

    /// The lanes in which it is in the plus field of view, and those in which it is in the minus one.
    #[inline(always)]
    pub(super) fn seen<R: Real>(&self, pose: &Pose<R>) -> [R::Mask; 2] {
        let x = pose.x - pose.constant(self.position[0]);
        let y = pose.y - pose.constant(self.position[1]);
        // The offset points from the landmark to the robot, so these are the landmark's, negated.
        let (behind, to_minus) = pose.to_own_frame(x, y);
        let margin = behind * OVERLAP;
        let mut visible = behind.lt(to_minus.abs() * OVERLAP);
        for [sum, difference] in &self.shadows {
            let sum = x.mul_add(pose.constant(sum[0]), y * pose.constant(sum[1]));
            let difference =
                x.mul_add(pose.constant(difference[0]), y * pose.constant(difference[1]));
            visible = visible & sum.lt(difference.abs().max(x.constant(1.0)));
        }
        [visible & to_minus.lt(-margin), visible & margin.lt(to_minus)]
    }
}
