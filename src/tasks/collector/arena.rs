//! The layout of the collector's world.

use std::f32::consts::FRAC_PI_4;

use serde::{Deserialize, Serialize};

use super::RADIUS;
use crate::error::check_range;
use crate::{Error, Result};

/// The most things of each kind that an arena may have.
const MAX_COUNT: usize = 256;
/// Out to here an `f32` still places the robot to a hundredth of a unit.
const MAX_COORDINATE: f32 = 1e5;

/// Where everything is. The default is the paper's layout.
///
/// As in the authors' map, x points right and y *down* the page, and angles run from x towards y.
/// The robot is a disc of radius 20.
///
/// ```
/// use ethogram::tasks::collector::{Arena, Collector, Rectangle};
///
/// let mut arena = Arena::default();
/// arena.balls.push([500.0, 100.0]);
/// arena.walls.push(Rectangle { min: [400.0, 15.0], max: [409.0, 150.0] });
/// let collector = Collector::new(arena)?;
/// # Ok::<(), ethogram::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Arena {
    /// The space within the outer walls.
    pub floor: Rectangle,
    /// The inner walls, which block the robot and its sight. They may overlap.
    pub walls: Vec<Rectangle>,
    /// Where each ball lies at first. A ball is a point, and blocks nothing.
    pub balls: Vec<[f32; 2]>,
    /// Where a ball that is let go scores.
    pub baskets: Vec<Basket>,
    /// Where the robot begins. An evaluation has one episode for each.
    pub starts: Vec<Start>,
}

/// A rectangle whose edges follow the axes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rectangle {
    /// The corner with the least x and y.
    pub min: [f32; 2],
    /// The corner with the greatest x and y.
    pub max: [f32; 2],
}

/// A disc that the robot's center must be in for a ball to score. It blocks nothing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Basket {
    /// The middle, which may lie beyond the floor.
    pub center: [f32; 2],
    /// The radius.
    pub radius: f32,
    /// The points that the robot's basket sensors see.
    pub beacons: Vec<[f32; 2]>,
}

/// The robot's first pose in an episode.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Start {
    /// Where its center is.
    pub position: [f32; 2],
    /// Where it faces, in radians.
    pub heading: f32,
}

impl Default for Arena {
    fn default() -> Self {
        let rectangle = |min, max| Rectangle { min, max };
        let start = |position, heading| Start { position, heading };
        let beacons = [100.0, 400.0 / 3.0, 500.0 / 3.0, 200.0].map(|x| [x, 580.0]).to_vec();
        Self {
            floor: rectangle([15.0, 15.0], [585.0, 585.0]),
            walls: vec![
                rectangle([15.0, 297.0], [381.0, 306.0]),
                rectangle([522.0, 297.0], [585.0, 306.0]),
                rectangle([297.0, 306.0], [306.0, 381.0]),
                rectangle([297.0, 522.0], [306.0, 585.0]),
            ],
            balls: vec![[150.0, 75.0], [150.0, 225.0], [300.0, 75.0], [300.0, 225.0]],
            baskets: vec![Basket { center: [150.0, 600.0], radius: 50.0, beacons }],
            starts: vec![
                start([150.0, 150.0], FRAC_PI_4),
                start([450.0, 450.0], -3.0 * FRAC_PI_4),
                start([150.0, 450.0], -FRAC_PI_4),
            ],
        }
    }
}

impl Arena {
    pub(super) fn beacons(&self) -> impl Iterator<Item = [f32; 2]> {
        self.baskets.iter().flat_map(|basket| basket.beacons.iter().copied())
    }

    /// Refuses an arena that cannot be simulated, or that lacks something that the task needs.
    pub(super) fn check(&self) -> Result<()> {
        check_range("walls", self.walls.len(), 0..=MAX_COUNT)?;
        for (kind, count) in [
            ("ball", self.balls.len()),
            ("basket", self.baskets.len()),
            ("beacon", self.beacons().count()),
            ("start", self.starts.len()),
        ] {
            if count == 0 {
                return Err(Error::usage(format!("the arena has no {kind}")));
            }
            check_range(&format!("{kind}s"), count, 1..=MAX_COUNT)?;
        }
        self.floor.check("floor")?;
        for (index, wall) in self.walls.iter().enumerate() {
            wall.check(&format!("walls[{index}]"))?;
        }
        for (index, start) in self.starts.iter().enumerate() {
            self.check_clear(&format!("starts[{index}]"), start.position, RADIUS as f32)?;
            check_range(&format!("starts[{index}].heading"), start.heading, -1e3..=1e3)?;
        }
        for (index, &ball) in self.balls.iter().enumerate() {
            self.check_clear(&format!("balls[{index}]"), ball, 0.0)?;
        }
        (self.baskets.iter().enumerate())
            .try_for_each(|(index, basket)| self.check_basket(&format!("baskets[{index}]"), basket))
    }

    fn check_basket(&self, name: &str, basket: &Basket) -> Result<()> {
        check_point(&format!("{name}.center"), basket.center)?;
        check_range(&format!("{name}.radius"), basket.radius, 1.0..=MAX_COORDINATE)?;
        if self.floor.shrunk(RADIUS as f32).distance(basket.center) > basket.radius {
            let problem = format!("the robot's center stays {RADIUS} within the floor's edge");
            return Err(Error::usage(format!("`{name}` is out of reach: {problem}")));
        }
        basket.beacons.iter().enumerate().try_for_each(|(index, &beacon)| {
            self.check_clear(&format!("{name}.beacons[{index}]"), beacon, 0.0)
        })
    }

    /// Checks that a disc, or with no radius a point, is on the floor and in no wall.
    fn check_clear(&self, name: &str, center: [f32; 2], radius: f32) -> Result<()> {
        check_point(name, center)?;
        let blocks = |wall: &Rectangle| wall.distance(center) < radius.max(f32::MIN_POSITIVE);
        let problem = match self.walls.iter().position(blocks) {
            Some(wall) => format!("inside `walls[{wall}]`"),
            None if self.floor.shrunk(radius).distance(center) > 0.0 => "off the floor".to_owned(),
            None => return Ok(()),
        };
        let verb =
            if radius > 0.0 { format!("puts the robot, of radius {radius},") } else { "is".into() };
        Err(Error::usage(format!("`{name}` at {center:?} {verb} {problem}")))
    }
}

impl Rectangle {
    pub(super) fn corners(&self) -> [[f32; 2]; 4] {
        [self.min, [self.max[0], self.min[1]], self.max, [self.min[0], self.max[1]]]
    }

    /// What is left after taking `margin` off each side. It may be inside out.
    pub(super) fn shrunk(&self, margin: f32) -> Self {
        Self { min: self.min.map(|low| low + margin), max: self.max.map(|high| high - margin) }
    }

    /// How far `point` is outside. For a rectangle that is inside out, every point is.
    fn distance(&self, point: [f32; 2]) -> f32 {
        let [x, y] = [0, 1]
            .map(|axis| (self.min[axis] - point[axis]).max(point[axis] - self.max[axis]).max(0.0));
        (x * x + y * y).sqrt()
    }

    fn check(&self, name: &str) -> Result<()> {
        let Self { min, max } = *self;
        check_point(&format!("{name}.min"), min)?;
        check_point(&format!("{name}.max"), max)?;
        if min[0] < max[0] && min[1] < max[1] {
            return Ok(());
        }
        let expected = "a rectangle with `min` below `max` on both axes";
        Err(Error::setting(name, expected, format!("{min:?} to {max:?}")))
    }
}

fn check_point(name: &str, point: [f32; 2]) -> Result<()> {
    if point.iter().all(|coordinate| coordinate.abs() <= MAX_COORDINATE) {
        return Ok(());
    }
    let expected = format!("finite and within ±{MAX_COORDINATE}");
    Err(Error::setting(name, expected, format!("{point:?}")))
}
