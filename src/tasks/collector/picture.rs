//! The arena from above, for a replay.

use super::{Arena, RADIUS, Rectangle};
use crate::scene::{Frame, Role, View};

/// How thick the outer walls are drawn.
const BORDER: f32 = 15.0;
const BALL_RADIUS: f32 = 8.0;
const MARK_RADIUS: f32 = 3.0;

/// `balls` gives each ball's position and whether it is still in play. One that has been let go
/// leaves a small mark.
pub(super) fn draw(
    arena: &Arena,
    position: [f32; 2],
    heading: [f32; 2],
    balls: impl Iterator<Item = ([f32; 2], bool)>,
    frame: &mut Frame,
) {
    // The arena's y points down the page, and a scene's up.
    let mirror = arena.floor.min[1] + arena.floor.max[1];
    let point = |[x, y]: [f32; 2], height: f32| [x, mirror - y, height];
    let radius = RADIUS as f32;

    frame.view(View::Top).track(point(position, 0.0));
    for basket in &arena.baskets {
        frame.sphere(point(basket.center, 0.0), basket.radius, Role::Goal);
    }
    let (inner, outer) = (arena.floor, arena.floor.shrunk(-BORDER));
    // A basket may reach through the wall, where the robot cannot go.
    frame.crop(point(outer.min, 0.0), point(outer.max, 0.0));
    let border = [
        Rectangle { max: [outer.max[0], inner.min[1]], ..outer },
        Rectangle { max: [inner.min[0], outer.max[1]], ..outer },
        Rectangle { min: [outer.min[0], inner.max[1]], ..outer },
        Rectangle { min: [inner.max[0], outer.min[1]], ..outer },
    ];
    for wall in border.iter().chain(&arena.walls) {
        frame.block(point(wall.min, 0.0), point(wall.max, 2.0), Role::Obstacle);
    }
    let nose = [0, 1].map(|axis| position[axis] + radius * heading[axis]);
    frame.sphere(point(position, 2.0), radius, Role::Body);
    frame.capsule(point(position, 3.0), point(nose, 3.0), MARK_RADIUS, Role::Highlight);
    for (ball, in_play) in balls {
        frame.sphere(point(ball, 4.0), if in_play { BALL_RADIUS } else { MARK_RADIUS }, Role::Item);
    }
}
