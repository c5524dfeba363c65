//! Where a scene is seen from, and how large.

use super::animation::Pixel;
use crate::report::plot::axis::range;
use crate::report::statistics::quartiles;
use crate::scene::{Frame, Point, Role, Shape, View};

pub(super) type Vector = [f64; 3];

/// The width of the picture in the units that marks are rounded to.
pub(super) const WIDTH: f64 = 800.0;
const HEIGHT: f64 = 500.0;

/// How steeply the perspective camera looks down: the sine of 30°.
pub(super) const PITCH_SINE: f64 = 0.5;
/// Its distance from the agent, in the agent's reach.
const DISTANCE: f64 = 7.0;
/// Its axes: right, up and forward. It looks along y, turned 20° to the left.
const PERSPECTIVE_AXES: [Vector; 3] =
    [[0.9397, 0.3420, 0.0], [-0.1710, 0.4698, 0.8660], [-0.2962, 0.8138, -PITCH_SINE]];

pub(super) fn vector(point: Point) -> Vector {
    point.map(f64::from)
}

pub(super) fn dot(a: Vector, b: Vector) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

/// `a + factor * b`.
pub(super) fn add(a: Vector, factor: f64, b: Vector) -> Vector {
    [0, 1, 2].map(|axis| a[axis] + factor * b[axis])
}

pub(super) fn distance(a: Vector, b: Vector) -> f64 {
    dot(add(a, -1.0, b), add(a, -1.0, b)).sqrt()
}

/// The low and high corner of a box around a shape, unless it has a coordinate that is not finite.
pub(super) fn bounds(shape: &Shape) -> Option<[Vector; 2]> {
    let (center, half): (Vector, Vector) = match *shape {
        Shape::Capsule { ends, radius } => {
            let [from, to] = ends.map(vector);
            let half = add(to, -1.0, from).map(|span| span.abs() / 2.0 + f64::from(radius.abs()));
            ([0, 1, 2].map(|axis| from[axis].midpoint(to[axis])), half)
        }
        Shape::Cuboid { center, half_edges } => {
            let half =
                |axis: usize| half_edges.iter().map(|edge| f64::from(edge[axis].abs())).sum();
            (vector(center), [0, 1, 2].map(half))
        }
    };
    let corners = [add(center, -1.0, half), add(center, 1.0, half)];
    corners.as_flattened().iter().all(|value| value.is_finite()).then_some(corners)
}

fn union(boxes: impl Iterator<Item = [Vector; 2]>) -> Option<[Vector; 2]> {
    boxes.reduce(|a, b| {
        [[0, 1, 2].map(|i| a[0][i].min(b[0][i])), [0, 1, 2].map(|i| a[1][i].max(b[1][i]))]
    })
}

pub(super) fn tracked(frame: &Frame) -> Option<Vector> {
    frame.tracked.map(vector).filter(|point| point.iter().all(|value| value.is_finite()))
}

/// What the replays of one task share, so that they can be compared by eye.
#[derive(Clone, Copy)]
pub(super) struct Framing {
    pub view: View,
    pub height: f64,
    /// Pixels per unit of length, at the distance of the agent.
    pub scale: f64,
    /// Half the agent's size, or the scene's if the camera stands still.
    pub reach: f64,
    /// What the camera looks at, on the axes where it does not follow the agent.
    center: Vector,
    follows: [bool; 3],
}

impl Framing {
    pub(super) fn new(view: View, frames: &[&Frame]) -> Self {
        let around = |frame: &Frame, wanted: fn(Role) -> bool| {
            let shapes = frame.shapes.iter().filter(|(_, role)| wanted(*role));
            union(shapes.filter_map(|(shape, _)| bounds(shape)))
        };
        let median = |values: Vec<f64>| quartiles(&values)[1];
        let scenes: Vec<_> = frames.iter().filter_map(|frame| around(frame, |_| true)).collect();
        // A simulation that blows up must not shrink the rest of the episode to a dot.
        let extent =
            |scene: &[Vector; 2]| scene.as_flattened().iter().fold(0.0, |a, b| b.abs().max(a));
        let limit = 100.0 * median(scenes.iter().map(extent).collect());
        let scene = union(scenes.into_iter().filter(|scene| extent(scene) <= limit));
        let crop = frames.iter().find_map(|frame| frame.crop).filter(|_| view == View::Top);
        let crop = crop.and_then(|ends| bounds(&Shape::Capsule { ends, radius: 0.0 }));
        let [mut low, high] = crop.or(scene).unwrap_or([[-1.0; 3], [1.0; 3]]);
        if view != View::Top {
            low[2] = low[2].min(0.0);
        }
        let size = add(high, -1.0, low).map(|size| size.max(1e-9));
        let mut center = add(low, 0.5, size);

        let reaches = frames.iter().filter_map(|frame| {
            let body = around(frame, |role| matches!(role, Role::Body | Role::Highlight));
            let ([low, high], at) = (body.or_else(|| around(frame, |_| true))?, tracked(frame)?);
            Some((0..3).map(|i| (high[i] - at[i]).max(at[i] - low[i])).fold(1e-9, f64::max))
        });
        let reach = median(reaches.collect());
        let follows = view != View::Top && reach.is_finite();
        let reach = if follows { reach } else { size[0].max(size[1]).max(size[2]) / 2.0 };
        let heights = frames.iter().filter_map(|frame| tracked(frame)).map(|point| point[2]);
        let [lowest, highest] = range(heights.filter(|z| z.abs() <= limit)).unwrap_or_default();
        let flies =
            follows && highest - lowest > if view == View::Side { 6.0 } else { 1.5 } * reach;

        let mut height = HEIGHT;
        let scale = match view {
            View::Top => {
                height = (WIDTH * size[1] / size[0]).clamp(HEIGHT, WIDTH).round();
                let fill = if crop.is_some() { 1.0 } else { 0.94 };
                fill * (WIDTH / size[0]).min(height / size[1])
            }
            View::Side if flies => HEIGHT / (6.0 * reach),
            View::Side => {
                let width = if follows { 4.0 * reach } else { size[0] };
                let scale = (0.9 * WIDTH / width).min(0.76 * HEIGHT / size[2]);
                // The lowest point stands a little above the lower edge, however low the scene is.
                center[2] = low[2] + 0.35 * HEIGHT / scale;
                scale
            }
            View::Perspective => {
                center[2] = if follows { 0.35 * (lowest + highest) } else { center[2] };
                WIDTH / (5.4 * reach)
            }
        };
        let follows = [follows, follows && view == View::Perspective, flies];
        Self { view, height, scale, reach, center, follows }
    }

    /// The directions to the right, up and away.
    fn axes(&self) -> [Vector; 3] {
        match self.view {
            View::Side => [[1.0, 0.0, 0.0], [0.0, 0.0, 1.0], [0.0, 1.0, 0.0]],
            View::Top => [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, -1.0]],
            View::Perspective => PERSPECTIVE_AXES,
        }
    }
}

/// The camera of one replay.
///
/// A flat view projects every frame alike and then pans, so that static shapes need no animation.
pub(super) struct Camera {
    pub framing: Framing,
    /// The point in the middle of the picture, in each frame.
    pub focus: Vec<Vector>,
}

impl Camera {
    /// A camera that follows the mean of the agent's position over `window` frames either way.
    pub(super) fn new(framing: Framing, frames: &[&Frame], window: usize) -> Self {
        let mut last = frames.iter().find_map(|frame| tracked(frame)).unwrap_or(framing.center);
        let path = frames.iter().map(|frame| {
            last = tracked(frame).unwrap_or(last);
            last
        });
        let path: Vec<_> = path.collect();
        let focus = (0..path.len()).map(|frame| {
            let window = window.min(frame).min(path.len() - 1 - frame);
            let near = &path[frame - window..=frame + window];
            let mean = near.iter().fold([0.0; 3], |sum, &at| add(sum, 1.0 / near.len() as f64, at));
            // After a leap the mean is nowhere near the agent.
            let at = if distance(mean, path[frame]) > framing.reach { path[frame] } else { mean };
            [0, 1, 2]
                .map(|axis| if framing.follows[axis] { at[axis] } else { framing.center[axis] })
        });
        Self { framing, focus: focus.collect() }
    }

    pub(super) fn is_flat(&self) -> bool {
        self.framing.view != View::Perspective
    }

    /// A point's offset from the focus: to the right, up and away.
    fn offset(&self, frame: usize, point: Vector) -> Vector {
        let focus = self.focus[if self.is_flat() { 0 } else { frame }];
        self.framing.axes().map(|axis| dot(add(point, -1.0, focus), axis))
    }

    /// How far behind the focus a point lies.
    pub(super) fn depth(&self, frame: usize, point: Vector) -> f64 {
        self.offset(frame, point)[2]
    }

    /// Pixels per unit of length at a point. What comes too close to the lens stops growing.
    pub(super) fn scale_at(&self, frame: usize, point: Vector) -> f64 {
        let nearness = 1.0 + self.depth(frame, point) / (DISTANCE * self.framing.reach);
        self.framing.scale / if self.is_flat() { 1.0 } else { nearness.max(0.2) }
    }

    pub(super) fn project(&self, frame: usize, point: Vector) -> Pixel {
        let ([right, up, _], scale) = (self.offset(frame, point), self.scale_at(frame, point));
        let pixel = [WIDTH / 2.0 + scale * right, self.framing.height / 2.0 - scale * up];
        // Browsers draw in single precision.
        pixel.map(|value| value.clamp(-4e6, 4e6))
    }

    /// The direction in which the camera sees a point.
    pub(super) fn line_of_sight(&self, frame: usize, point: Vector) -> Vector {
        let forward = self.framing.axes()[2];
        let eye = add(self.focus[frame], -DISTANCE * self.framing.reach, forward);
        if self.is_flat() { forward } else { add(point, -1.0, eye) }
    }

    /// How far a flat view's picture is moved in a frame.
    pub(super) fn pan(&self, frame: usize) -> Pixel {
        let [x, y] = self.project(frame, self.focus[frame]);
        [WIDTH / 2.0 - x, self.framing.height / 2.0 - y]
    }
}
