//! The shapes that an environment describes itself in, for a replay.

/// A point (x, y, z), in the environment's own unit of length.
pub type Point = [f32; 3];

/// Where a replay is seen from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum View {
    /// From the side: x points right and z up, over a ground line at z = 0.
    #[default]
    Side,
    /// From above: x points right and y up the page. The whole scene stays in view.
    Top,
    /// In perspective: z points up, over a ground grid at z = 0.
    Perspective,
}

/// What a shape stands for, which decides its color.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// The agent's body.
    Body,
    /// A part of the agent to draw the eye to, such as a foot that touches the ground.
    Highlight,
    /// Walls and other scenery.
    Obstacle,
    /// Something to pick up, push or avoid.
    Item,
    /// A place to reach.
    Goal,
}

/// One shape of a [`Frame`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Shape {
    /// All points within `radius` of a segment. With equal ends it is a sphere.
    Capsule {
        /// The ends of the segment.
        ends: [Point; 2],
        /// The distance.
        radius: f32,
    },
    /// A box: `center` plus or minus each of `half_edges`.
    Cuboid {
        /// The middle.
        center: Point,
        /// From the middle to the middles of three faces.
        half_edges: [Point; 3],
    },
}

/// One moment of an episode, as [`Environment::draw`](crate::Environment::draw) describes it.
///
/// Draw the shapes in the same order in every frame, those that come and go last: the replay moves
/// each shape from where it was in the frame before.
///
/// ```
/// use ethogram::scene::{Frame, Role, View};
///
/// let mut frame = Frame::default();
/// frame.view(View::Top).sphere([1.0, 2.0, 0.0], 0.1, Role::Body).track([1.0, 2.0, 0.0]);
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Frame {
    pub(crate) view: View,
    pub(crate) shapes: Vec<(Shape, Role)>,
    pub(crate) tracked: Option<Point>,
    pub(crate) unit: &'static str,
    pub(crate) crop: Option<[Point; 2]>,
}

impl Frame {
    /// Sets where the scene is seen from. The default is the side.
    pub fn view(&mut self, view: View) -> &mut Self {
        self.view = view;
        self
    }

    /// Names the agent's position. It leaves a trail, and the camera follows it except from above.
    pub fn track(&mut self, point: Point) -> &mut Self {
        self.tracked = Some(point);
        self
    }

    /// Names the unit of length, such as `"m"`, for the distances that are marked on the ground.
    pub fn unit(&mut self, unit: &'static str) -> &mut Self {
        self.unit = unit;
        self
    }

    /// Fits a view from above to the rectangle between two opposite corners, rather than to all shapes.
    pub fn crop(&mut self, corner: Point, opposite: Point) -> &mut Self {
        self.crop = Some([corner, opposite]);
        self
    }

    /// Adds a sphere, which a flat view shows as a disc.
    pub fn sphere(&mut self, center: Point, radius: f32, role: Role) -> &mut Self {
        self.capsule(center, center, radius, role)
    }

    /// Adds a rod with round ends.
    pub fn capsule(&mut self, from: Point, to: Point, radius: f32, role: Role) -> &mut Self {
        self.shapes.push((Shape::Capsule { ends: [from, to], radius }, role));
        self
    }

    /// Adds a box whose edges follow the axes, between two opposite corners.
    pub fn block(&mut self, corner: Point, opposite: Point, role: Role) -> &mut Self {
        let center = std::array::from_fn(|axis| (corner[axis] + opposite[axis]) / 2.0);
        let [x, y, z] = std::array::from_fn(|axis| opposite[axis] - center[axis]);
        self.cuboid(center, [[x, 0.0, 0.0], [0.0, y, 0.0], [0.0, 0.0, z]], role)
    }

    /// Adds a box that may be turned. See [`Shape::Cuboid`].
    pub fn cuboid(&mut self, center: Point, half_edges: [Point; 3], role: Role) -> &mut Self {
        self.shapes.push((Shape::Cuboid { center, half_edges }, role));
        self
    }

    /// The shapes, in the order in which they were added.
    pub fn shapes(&self) -> &[(Shape, Role)] {
        &self.shapes
    }
}

/// An episode as a sequence of frames.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Replay {
    /// The behavior that the episode asked for.
    pub behavior: String,
    /// The sum of the episode's rewards.
    pub reward: f64,
    /// The time between two frames, in seconds.
    pub frame_duration: f64,
    /// The frames, from the reset on. Empty if the environment does not draw itself.
    pub frames: Vec<Frame>,
}

impl Replay {
    /// A replay of frames that you drew yourself, `frame_duration` seconds apart.
    pub fn new(behavior: &str, reward: f64, frame_duration: f64, frames: Vec<Frame>) -> Self {
        Self { behavior: behavior.to_owned(), reward, frame_duration, frames }
    }
}
