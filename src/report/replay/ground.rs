//! The ground under a scene, and the trail that the agent leaves on it.

use std::collections::BTreeSet;

use super::animation::{Clock, Mark, Track, blend_error};
use super::camera::{Camera, Framing, Vector, WIDTH, add, distance, tracked};
use crate::report::plot::axis::{range, round_step, tick_label};
use crate::report::simplify::simplify_line;
use crate::report::text::{escape, shorten};
use crate::scene::Frame;

pub(super) const BACKGROUND: &str = "#f6f8fa";
const TRAIL: &str = r##"fill="none" stroke="#0072b2" stroke-opacity=".6""##;

/// A multiple of `step` with its unit, if it has one, as SVG text.
pub(super) fn length(value: f64, step: f64, unit: &str) -> String {
    format!("{} {}", tick_label(value, step), escape(&shorten(unit, 8))).trim_end().to_owned()
}

/// The ground of a side view, with distances marked wherever the camera passes.
pub(super) fn ruler(camera: &Camera, unit: &str) -> String {
    const MOST_MARKS: f64 = 200.0;
    let half_view = 0.55 * WIDTH / camera.framing.scale;
    let views =
        camera.focus.iter().filter(|focus| (focus[0] - camera.focus[0][0]).abs() < 4e3 * half_view);
    let [first, last] = range(views.clone().map(|focus| focus[0])).unwrap_or_default();
    let step = round_step((half_view / 4.0).max((last - first) / MOST_MARKS));
    let seen = |x: f64| ((x - half_view) / step).ceil() as i64..=((x + half_view) / step) as i64;
    let multiples: BTreeSet<_> = views.flat_map(|focus| seen(focus[0])).collect();

    let pixel = |x: f64| camera.project(0, [x, 0.0, 0.0]).map(f64::round);
    let ([left, y], [right, _]) = (pixel(first - half_view), pixel(last + half_view));
    let (mut ticks, mut labels) = (format!("M{left} {y}H{right}"), String::new());
    for value in multiples.into_iter().map(|multiple| multiple as f64 * step) {
        let [x, _] = pixel(value);
        ticks += &format!("M{x} {y}v12");
        labels +=
            &format!(r#"<text x="{x}" y="{}">{}</text>"#, y + 36.0, length(value, step, unit));
    }
    format!(
        r##"<path d="M{left} {y}H{right}v2000H{left}z" fill="#dfe4e9"/><path d="{ticks}" stroke="#59636e" stroke-width="2"/><g font-size="21" text-anchor="middle" fill="#444">{labels}</g>"##
    )
}

/// The agent's whole path in a flat view, uncovered as the agent goes along it.
pub(super) fn flat_trail(frames: &[&Frame], camera: &Camera, clock: &Clock, width: f64) -> String {
    let known =
        frames.iter().enumerate().filter_map(|(index, frame)| Some((index, tracked(frame)?)));
    let (mut shown, path): (Vec<_>, Vec<_>) =
        known.map(|(frame, point)| (frame, camera.project(frame, point).map(f64::round))).unzip();
    if path.len() < 2 {
        return String::new();
    }
    shown[0] = 0;
    // Lengths are measured along the line as it is drawn, which is shorter than the true path.
    let corners = simplify_line(&path, 0.7);
    let between =
        |a: usize, b: usize| libm::hypot(path[a][0] - path[b][0], path[a][1] - path[b][1]);
    let (mut lengths, mut length) = (vec![0.0], 0.0);
    for pair in corners.windows(2) {
        lengths.extend((pair[0] + 1..=pair[1]).map(|index| length + between(pair[0], index)));
        length += between(pair[0], pair[1]);
    }
    let kept = clock.key_frames(&shown, 2.0, |indices, share| {
        blend_error(indices.map(|index| lengths[index]), share)
    });
    let length = length.ceil();
    let keys =
        kept.into_iter().map(|index| (shown[index], format!("{:.0}", length - lengths[index])));
    let hidden = clock.animate("stroke-dashoffset", keys.collect());
    let line = Mark::line(corners.into_iter().map(|index| path[index]).collect(), 0.0);
    format!(
        r#"<path d="{}" {TRAIL} stroke-width="{width}" stroke-linecap="butt" stroke-dasharray="{length} {}"{}>{}</path>"#,
        line.data(),
        length + 9.0,
        hidden.attribute,
        hidden.animation,
    )
}

/// A small map in the picture's corner with the whole path, which a following camera never shows.
pub(super) fn map(frames: &[&Frame], from_above: Framing, clock: &Clock) -> String {
    let camera = Camera::new(from_above, frames, 0);
    let Some(start) = frames.iter().find_map(|frame| tracked(frame)) else { return String::new() };
    let ([x, y], height) = (camera.project(0, start), from_above.height);
    format!(
        r##"<g transform="translate(10 10) scale(.18)"><rect width="{WIDTH}" height="{height}" fill="#fff" stroke="#b4bec8" stroke-width="8"/>{}<circle cx="{x:.0}" cy="{y:.0}" r="24" fill="#59636e"/></g><text x="82" y="{:.0}" font-size="20" text-anchor="middle" fill="#555">from above</text>"##,
        flat_trail(frames, &camera, clock, 22.0),
        32.0 + 0.18 * height,
    )
}

/// The distance between the lines of the ground grid.
pub(super) fn grid_step(camera: &Camera) -> f64 {
    round_step(0.55 * camera.framing.reach)
}

/// The lines of the ground grid near the agent, which fade toward the edges of the picture.
pub(super) fn grid(camera: &Camera, clock: &Clock) -> String {
    let (reach, step) = (camera.framing.reach, grid_step(camera));
    let half = 4.6 * reach;
    let count = (2.0 * half / step).ceil();
    // Each element shows every `count`th line: the one that is within the patch.
    let line = |frame: usize, across: usize, element: f64| {
        let [x, y, _] = camera.focus[frame];
        let middle = [x - 0.5 * reach, y + 1.5 * reach, 0.0];
        let number = element + count * ((middle[across] / step - element) / count).round();
        let ends = [-half, half].map(|along| {
            let mut end = middle;
            end[across] = number * step;
            end[1 - across] += along;
            camera.project(frame, end)
        });
        Some(Mark { identity: number as i64, ..Mark::line(ends.to_vec(), 2.0) })
    };
    let mut lines = String::new();
    for (across, element) in (0..count as u32).flat_map(|element| [(0, element), (1, element)]) {
        let frames = 0..clock.times.len();
        let track: Track = frames.map(|frame| line(frame, across, element.into())).collect();
        lines += &clock.line(&track, 2.0);
    }
    format!(
        r##"<g stroke="#b4bec8">{lines}</g><radialGradient id="haze" cy=".58" r=".68"><stop offset=".45" stop-color="{BACKGROUND}" stop-opacity="0"/><stop offset="1" stop-color="{BACKGROUND}"/></radialGradient><rect width="{WIDTH}" height="{}" fill="url(#haze)"/>"##,
        camera.framing.height
    )
}

/// The last stretch of the agent's path over the ground, as far back as the picture reaches.
pub(super) fn perspective_trail(frames: &[&Frame], camera: &Camera, clock: &Clock) -> String {
    const POINTS: usize = 20;
    if frames.iter().all(|frame| tracked(frame).is_none()) {
        return String::new();
    }
    // The camera's own path is the agent's without the wobble of its gait.
    let path: Vec<Vector> = camera.focus.iter().map(|&[x, y, _]| [x, y, 0.0]).collect();
    let mut lengths = vec![0.0];
    for pair in path.windows(2) {
        lengths.push(lengths[lengths.len() - 1] + distance(pair[0], pair[1]));
    }
    let at = |length: f64| match lengths.partition_point(|&reached| reached < length) {
        0 => path[0],
        after => {
            let share = (lengths[after] - length) / (lengths[after] - lengths[after - 1]);
            add(path[after], share, add(path[after - 1], -1.0, path[after]))
        }
    };
    let trail = |frame: usize| {
        let back =
            (0..POINTS).map(|point| lengths[frame] - 0.3 * camera.framing.reach * point as f64);
        Some(Mark::line(back.map(|length| camera.project(frame, at(length))).collect(), 5.0))
    };
    format!("<g {TRAIL}>{}</g>", clock.line(&(0..frames.len()).map(trail).collect(), 4.0))
}
