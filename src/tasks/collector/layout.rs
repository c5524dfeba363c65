//! An arena in the form that the steps read, which all worlds share.

use super::sight::{Landmark, Slabs};
use super::{Arena, RADIUS, Rectangle};

pub(super) struct Layout {
    pub(super) arena: Arena,
    /// Where the outer walls let the robot's center be.
    pub(super) room: Rectangle,
    pub(super) floor: Slabs,
    pub(super) walls: Vec<Slabs>,
    pub(super) balls: Vec<Landmark>,
    pub(super) beacons: Vec<Landmark>,
}

impl Layout {
    /// `arena` has been checked.
    pub(super) fn new(arena: Arena) -> Self {
        let landmark = |position| Landmark::new(position, &arena);
        Self {
            room: arena.floor.shrunk(RADIUS as f32),
            floor: Slabs::of(&arena.floor),
            walls: arena.walls.iter().map(Slabs::of).collect(),
            balls: arena.balls.iter().copied().map(landmark).collect(),
            beacons: arena.beacons().map(landmark).collect(),
            arena,
        }
    }
}
