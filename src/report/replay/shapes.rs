//! A scene's shapes and their shadows, painted from back to front.

use std::ops::Range;

use super::animation::{Clock, Mark, Track};
use super::camera::{Camera, PITCH_SINE, Vector, WIDTH, add, bounds, dot, vector};
use crate::report::figure::hex;
use crate::scene::{Frame, Role, Shape};

/// The most marks that one shape has: the faces of a box.
const FACES: usize = 6;

/// Colors from the plots' palette, lightened where they cover much.
fn color(role: Role) -> [u8; 3] {
    match role {
        Role::Body => [0x56, 0xb4, 0xe9],
        Role::Highlight => [0xe6, 0x9f, 0x00],
        Role::Obstacle => [0x8a, 0x92, 0x9b],
        Role::Item => [0xd5, 0x5e, 0x00],
        Role::Goal => [0xb3, 0xe2, 0xd5],
    }
}

const OUTLINE: [u8; 3] = [0x1c, 0x31, 0x44];

fn outlined(color: [u8; 3], elements: &str) -> String {
    format!(r#"<g stroke="{}">{elements}</g>"#, hex(color))
}

/// A flat view paints scenery first and items last, so that a carried one shows.
fn layer(role: Role) -> u8 {
    match role {
        Role::Goal => 0,
        Role::Obstacle => 1,
        Role::Body | Role::Highlight => AGENT_LAYER,
        Role::Item => 3,
    }
}

const AGENT_LAYER: u8 = 2;

/// The shapes of the frames that a replay shows.
pub(super) struct Scene<'a> {
    pub frames: &'a [&'a Frame],
    /// The indices of the shapes to draw.
    pub shapes: &'a [usize],
    pub camera: &'a Camera,
    pub clock: &'a Clock,
}

/// Whether shape number `index` is the same in all frames.
pub(super) fn is_static(frames: &[&Frame], index: usize) -> bool {
    frames.iter().all(|frame| frame.shapes.get(index) == frames[0].shapes.get(index))
}

impl Scene<'_> {
    /// Shape number `index` in a frame and its middle, if it is there and finite.
    fn shape(&self, frame: usize, index: usize) -> Option<(&Shape, Role, Vector)> {
        let (shape, role) = self.frames[frame].shapes.get(index)?;
        let [low, high] = bounds(shape)?;
        Some((shape, *role, add(low, 0.5, add(high, -1.0, low))))
    }

    /// The elements of a flat view: those below the agent's trail, and those above it.
    pub(super) fn flat(&self) -> [String; 2] {
        let all = 0..self.frames.len();
        let mut layers = [String::new(), String::new()];
        let mut tracks = self.tracks();
        tracks.sort_by_cached_key(|(index, track)| self.order(*index, track, all.clone()));
        for (index, track) in &tracks {
            let is_above = self.order(*index, track, all.clone()) >= Some((AGENT_LAYER, i64::MIN));
            layers[usize::from(is_above)] += &self.clock.solid(&[(all.clone(), track)]);
        }
        // Outlined in their own color, walls that meet show no seam.
        [outlined(color(Role::Obstacle), &layers[0]), outlined(OUTLINE, &layers[1])]
    }

    /// The elements of a perspective view, which is sorted by depth anew every `stretch` frames.
    pub(super) fn in_perspective(&self, stretch: usize) -> String {
        let (tracks, nothing) = (self.tracks(), Track::new());
        let mut slots: Vec<Vec<(Range<usize>, &Track)>> = Vec::new();
        for start in (0..self.frames.len()).step_by(stretch) {
            let frames = start..self.frames.len().min(start + stretch);
            let seen = tracks.iter().filter_map(|(index, track)| {
                Some((self.order(*index, track, frames.clone())?.1, track))
            });
            let mut seen: Vec<_> = seen.collect();
            seen.sort_by_key(|&(nearness, _)| nearness);
            let unused = if start == 0 { Vec::new() } else { vec![(0..start, &nothing)] };
            slots.resize(slots.len().max(seen.len()), unused);
            for (rank, slot) in slots.iter_mut().enumerate() {
                let track = seen.get(rank).map_or(&nothing, |&(_, track)| track);
                match slot.last_mut() {
                    Some((shown, same)) if std::ptr::eq(*same, track) => shown.end = frames.end,
                    _ => slot.push((frames.clone(), track)),
                }
            }
        }
        outlined(OUTLINE, &slots.iter().map(|slot| self.clock.solid(slot)).collect::<String>())
    }

    /// The shadows that a light straight above casts on the ground.
    pub(super) fn shadows(&self) -> String {
        let shadow = |frame: usize, index: usize| {
            let (shape, _, middle) = self.shape(frame, index)?;
            let (points, radius) = match *shape {
                Shape::Capsule { ends, radius } => (ends.map(vector).to_vec(), radius),
                // The most nearly level cut through its middle stands for a box.
                Shape::Cuboid { half_edges, .. } => {
                    let mut edges = half_edges.map(vector);
                    let area = |axis: &usize| normal(edges, 2 * axis)[2].abs();
                    let axis = (0..3).max_by(|a, b| area(a).total_cmp(&area(b)))?;
                    edges[axis] = [0.0; 3];
                    (corners(middle, edges, 2 * axis), 0.0)
                }
            };
            let on_ground = |[x, y, _]: Vector| [x, y, 0.0];
            let points: Vec<_> = points.into_iter().map(on_ground).collect();
            let mut mark = self.mark(frame, &points, radius, on_ground(middle))?;
            // The group is squeezed back, which turns round ends into ellipses.
            mark.points.iter_mut().for_each(|point| point[1] /= PITCH_SINE);
            Some(mark)
        };
        let lines = self.shapes.iter().filter_map(|&index| {
            let track: Track = (0..self.frames.len()).map(|frame| shadow(frame, index)).collect();
            track.iter().any(Option::is_some).then(|| self.clock.line(&track, 3.0))
        });
        let lines: String = lines.collect();
        format!(
            r##"<g transform="scale(1 {PITCH_SINE})" stroke="#000" fill="#000" opacity=".13">{lines}</g>"##
        )
    }

    /// Each face that is ever seen, with the index of its shape.
    fn tracks(&self) -> Vec<(usize, Track)> {
        let faces = self.shapes.iter().flat_map(|&index| {
            let is_still = self.camera.is_flat() && is_static(self.frames, index);
            let frames = 0..if is_still { 1 } else { self.frames.len() };
            (0..FACES).map(move |face| {
                (
                    index,
                    frames.clone().map(|frame| self.face(frame, index, face)).collect::<Track>(),
                )
            })
        });
        faces.filter(|(_, track)| track.iter().any(Option::is_some)).collect()
    }

    /// A shape's layer, and its mean nearness in pixels over those `frames` in which it is seen.
    fn order(&self, index: usize, track: &Track, frames: Range<usize>) -> Option<(u8, i64)> {
        let (mut first_role, mut depth, mut count) = (None, 0.0, 0.0);
        for frame in frames.filter(|&frame| matches!(track.get(frame), Some(Some(_)))) {
            let (_, role, middle) = self.shape(frame, index)?;
            first_role.get_or_insert(role);
            depth += self.camera.depth(frame, middle);
            count += 1.0;
        }
        Some((layer(first_role?), (-depth / count * self.camera.framing.scale).round() as i64))
    }

    /// A capsule as face 0, or a face of a box if it is turned to the camera.
    fn face(&self, frame: usize, index: usize, face: usize) -> Option<Mark> {
        const LIGHT: Vector = [0.25, -0.55, 0.8];
        let (shape, role, middle) = self.shape(frame, index)?;
        let (points, radius, light) = match *shape {
            Shape::Capsule { .. } if face > 0 => return None,
            Shape::Capsule { ends, radius } => (ends.map(vector).to_vec(), radius, 1.0),
            Shape::Cuboid { half_edges, .. } => {
                let edges = half_edges.map(vector);
                let (corners, normal) = (corners(middle, edges, face), normal(edges, face));
                let normal = normal.map(|value| value / dot(normal, normal).sqrt());
                let is_seen = dot(normal, self.camera.line_of_sight(frame, corners[0])) < -1e-6;
                let light =
                    if self.camera.is_flat() { 1.0 } else { 0.8 + 0.25 * dot(normal, LIGHT) };
                is_seen.then_some((corners, 0.0, light))?
            }
        };
        // A few shades spare a turning box a new color in every frame.
        let light = (16.0 * light).round() / 16.0;
        let color = color(role).map(|channel| (f64::from(channel) * light) as u8);
        Some(Mark { color, ..self.mark(frame, &points, radius, middle)? })
    }

    /// The mark through `points`, unless it is outside a perspective picture.
    fn mark(&self, frame: usize, points: &[Vector], radius: f32, middle: Vector) -> Option<Mark> {
        let width = 2.0 * f64::from(radius.abs()) * self.camera.scale_at(frame, middle);
        // Even the thinnest rod must show its color inside its outline.
        let width = if points.len() > 2 { 1.5 } else { width.clamp(3.5, 1e5) };
        let pixels: Vec<_> =
            points.iter().map(|&point| self.camera.project(frame, point)).collect();
        let is_outside =
            [WIDTH, self.camera.framing.height].iter().enumerate().any(|(axis, size)| {
                pixels.iter().all(|pixel| pixel[axis] < -width)
                    || pixels.iter().all(|pixel| pixel[axis] > size + width)
            });
        let pan = self.camera.pan(frame);
        let mark = Mark { closed: points.len() > 2, pan, ..Mark::line(pixels, width) };
        (self.camera.is_flat() || !is_outside).then_some(mark)
    }
}

/// The half edge that leads to a face, and the two that lie in it. Faces come in opposite pairs.
fn edges_of(half_edges: [Vector; 3], face: usize) -> (f64, [Vector; 3]) {
    (1.0 - 2.0 * (face % 2) as f64, [0, 1, 2].map(|turn| half_edges[(face / 2 + turn) % 3]))
}

fn corners(center: Vector, half_edges: [Vector; 3], face: usize) -> Vec<Vector> {
    let (sign, [out, u, v]) = edges_of(half_edges, face);
    let signs = [[1.0, 1.0], [1.0, -1.0], [-1.0, -1.0], [-1.0, 1.0]];
    signs.iter().map(|&[a, b]| add(add(add(center, sign, out), a, u), b, v)).collect()
}

/// Points out of a face, and is the longer the larger it is. A box without depth has two sides.
fn normal(half_edges: [Vector; 3], face: usize) -> Vector {
    let (sign, [out, u, v]) = edges_of(half_edges, face);
    let cross =
        [0, 1, 2].map(|i| u[(i + 1) % 3] * v[(i + 2) % 3] - u[(i + 2) % 3] * v[(i + 1) % 3]);
    cross.map(|value| value * sign * dot(cross, out).signum())
}
