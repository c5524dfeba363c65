//! Episodes as animated SVG.

mod animation;
mod camera;
mod ground;
mod shapes;

use super::Figure;
use super::plot::axis::round_step;
use super::text::{escape, number, shorten};
use crate::scene::{Frame, Replay, Role, View};
use animation::{Clock, pixel_error};
use camera::{Camera, Framing, WIDTH};
use shapes::Scene;

/// The bytes that all replays of one call may take, and that one of them may.
const TOTAL_BYTES: usize = 1_200_000;
const SINGLE_BYTES: usize = 450_000;
const MAX_FRAMES: usize = 1000;
const MAX_FRAMES_PER_SECOND: f64 = 35.0;
/// A longer episode is played faster.
const MAX_SECONDS: f64 = 60.0;
/// How long the last frame stays before the loop starts again.
const REST_SECONDS: f64 = 0.8;

impl Figure {
    /// An animation of each replay that has something to show. They share one scale and one clock.
    ///
    /// An animation plays in a loop by itself, also in an `<img>` element. Together they take at
    /// most 1.2 MB for up to 16 replays: frames are left out as needed, and the rest are blended.
    /// Episodes of over a minute are played faster, which the picture then says.
    ///
    /// ```
    /// use ethogram::report::Figure;
    /// use ethogram::scene::{Frame, Replay, Role};
    ///
    /// let mut frames = vec![Frame::default(); 50];
    /// for (step, frame) in frames.iter_mut().enumerate() {
    ///     let ball = [0.1 * step as f32, 0.0, 0.5];
    ///     frame.sphere(ball, 0.5, Role::Body).track(ball);
    /// }
    /// let figures = Figure::replays(&[Replay::new("roll", 4.9, 0.02, frames)]);
    /// assert!(Figure::side_by_side("Ball", &figures, 2).svg().contains("<animate"));
    /// ```
    pub fn replays(replays: &[Replay]) -> Vec<Self> {
        let has_shapes =
            |replay: &&Replay| replay.frames.iter().any(|frame| !frame.shapes.is_empty());
        let replays: Vec<_> = replays.iter().filter(has_shapes).collect();
        let longest = replays.iter().map(|replay| seconds(replay)).fold(0.0, f64::max);
        let speed = if longest > MAX_SECONDS { round_step(longest / MAX_SECONDS) } else { 1.0 };
        let bytes = (TOTAL_BYTES / replays.len().clamp(1, 16)).min(SINGLE_BYTES);
        let mut framings: Vec<[Framing; 2]> = Vec::new();
        let figures = replays.iter().map(|replay| {
            let view = view_of(replay);
            let known = framings.iter().copied().find(|[framing, _]| framing.view == view);
            let [framing, from_above] = known.unwrap_or_else(|| {
                let alike = replays.iter().filter(|other| view_of(other) == view);
                let frames =
                    alike.flat_map(|other| select(other, 200).map(|index| &other.frames[index]));
                let frames: Vec<_> = frames.collect();
                framings.push([view, View::Top].map(|view| Framing::new(view, &frames)));
                framings[framings.len() - 1]
            });
            let loop_seconds = longest / speed + REST_SECONDS;
            Film { replay, framing, from_above, speed, loop_seconds }.fit(bytes)
        });
        figures.collect()
    }
}

fn view_of(replay: &Replay) -> View {
    let drawn = replay.frames.iter().find(|frame| !frame.shapes.is_empty());
    drawn.map_or(View::Side, |frame| frame.view)
}

/// The length of the episode.
fn seconds(replay: &Replay) -> f64 {
    let is_usable = (1e-12..1e12).contains(&replay.frame_duration);
    (replay.frames.len() - 1) as f64 * if is_usable { replay.frame_duration } else { 0.02 }
}

/// The indices of about `count` evenly spaced frames, the first and the last among them.
fn select(replay: &Replay, count: usize) -> impl Iterator<Item = usize> {
    let last = replay.frames.len() - 1;
    (0..last).step_by(last.div_ceil(count).max(1)).chain([last])
}

/// One replay, and what it shares with those beside it.
struct Film<'a> {
    replay: &'a Replay,
    framing: Framing,
    /// For the map in a perspective picture.
    from_above: Framing,
    /// How many times faster than the episode it plays.
    speed: f64,
    loop_seconds: f64,
}

impl Film<'_> {
    /// The most detailed animation that takes at most `bytes`.
    fn fit(&self, bytes: usize) -> Figure {
        const FEWEST_FRAMES: usize = 12;
        let frames: Vec<_> =
            select(self.replay, 50).map(|index| &self.replay.frames[index]).collect();
        let total = self.replay.frames.iter().map(|frame| frame.shapes.len()).max().unwrap_or(0);
        // Where shapes have to go, the agent's go last. A static shape takes about 200 bytes.
        let mut shapes: Vec<_> = (0..total).collect();
        let role = |index: usize| frames[0].shapes.get(index).map(|&(_, role)| role);
        shapes.sort_by_key(|&index| !matches!(role(index), Some(Role::Body | Role::Highlight)));
        shapes.truncate(bytes / 300);

        let is_flat = self.framing.view != View::Perspective;
        let moving =
            shapes.iter().filter(|&&index| !(is_flat && shapes::is_static(&frames, index)));
        // Trying far more frames than can fit would only cost time.
        let affordable = bytes / (4 * moving.count().max(1));
        let smooth = (seconds(self.replay) / self.speed * MAX_FRAMES_PER_SECOND).ceil() as usize;
        let mut count = smooth.min(MAX_FRAMES).min(affordable).max(FEWEST_FRAMES);
        loop {
            let figure = self.draw(count, &shapes, total);
            let share = 0.9 * bytes as f64 / figure.svg().len() as f64;
            if share >= 0.9 || shapes.is_empty() {
                return figure;
            } else if count > FEWEST_FRAMES {
                count = ((count as f64 * share.min(0.8)) as usize).max(FEWEST_FRAMES);
            } else {
                shapes.truncate((shapes.len() as f64 * share) as usize);
            }
        }
    }

    /// The animation of about `count` frames, with some of the `total` shapes.
    fn draw(&self, count: usize, shapes: &[usize], total: usize) -> Figure {
        let indices: Vec<_> = select(self.replay, count).collect();
        let frames: Vec<&Frame> = indices.iter().map(|&index| &self.replay.frames[index]).collect();
        let played = seconds(self.replay) / self.speed;
        let step = played / (self.replay.frames.len() - 1).max(1) as f64 / self.loop_seconds;
        let times = indices.iter().map(|&index| index as f64 * step).collect();
        let clock = Clock { times, seconds: self.loop_seconds };
        let frames_in = |seconds: f64| (seconds / played * frames.len() as f64).min(1e6) as usize;
        let camera = Camera::new(self.framing, &frames, frames_in(0.5 / self.speed));
        let mut shapes = shapes.to_vec();
        shapes.sort_unstable();
        let scene = Scene { frames: &frames, shapes: &shapes, camera: &camera, clock: &clock };

        let (mut notes, unit) = (Vec::new(), frames[0].unit);
        let picture = if camera.is_flat() {
            let is_side = self.framing.view == View::Side;
            let ruler = if is_side { ground::ruler(&camera, unit) } else { String::new() };
            let [below, above] = scene.flat();
            let (pan, trail) =
                (pan(&camera, &clock), ground::flat_trail(&frames, &camera, &clock, 3.0));
            format!("<g>{pan}{ruler}{below}{trail}{above}</g>")
        } else {
            let step = ground::grid_step(&camera);
            notes.push(format!("grid {0} × {0}", ground::length(step, step, unit)));
            ground::grid(&camera, &clock)
                + &ground::perspective_trail(&frames, &camera, &clock)
                + &scene.shadows()
                + &scene.in_perspective(frames_in(0.2).max(4))
                + &ground::map(&frames, self.from_above, &clock)
        };
        notes.extend((self.speed > 1.0).then(|| format!("{}× speed", self.speed)));
        notes.extend((shapes.len() < total).then(|| format!("{} of {total} shapes", shapes.len())));
        self.mount(&picture, &notes.join(", "), &clock)
    }

    /// Puts the picture between a heading and a bar that shows how far the episode has got.
    fn mount(&self, picture: &str, notes: &str, clock: &Clock) -> Figure {
        const ZOOM: f64 = 0.6;
        const HEADING: f64 = 28.0;
        let inner_height = self.framing.height;
        let (width, height) = (ZOOM * WIDTH, (ZOOM * inner_height).round());
        let (bottom, last) = (HEADING + height, clock.times.len() - 1);
        let reached = width * clock.times[last] / (1.0 - REST_SECONDS / clock.seconds).max(1e-9);
        let progress = clock.keys(&[(0, "0".to_owned()), (last, format!("{reached:.0}"))]);
        let name = escape(&shorten(&self.replay.behavior, 28));
        let (reward, seconds) = (number(self.replay.reward), number(seconds(self.replay)));
        let (total, background) = (bottom + 3.0, ground::BACKGROUND);
        // An inner `svg` element would clip by itself, but Chromium gives it a clock of its own.
        let content = format!(
            r##"<rect width="{width}" height="{total}" fill="#fff"/>
<text x="4" y="19" font-size="16" font-weight="bold">{name}</text>
<text x="{right}" y="19" font-size="15" text-anchor="end">reward {reward} in {seconds} s</text>
<clipPath id="window{inner_height}"><rect width="{WIDTH}" height="{inner_height}"/></clipPath>
<g transform="translate(0 {HEADING}) scale({ZOOM})" clip-path="url(#window{inner_height})" stroke-linecap="round" stroke-linejoin="round">
<rect width="{WIDTH}" height="{inner_height}" fill="{background}"/>{picture}</g>
<text x="{right}" y="{note}" text-anchor="end" font-size="13" fill="#555">{notes}</text>
<rect y="{bottom}" height="3" fill="#0072b2"><animate class="clock" attributeName="width" {progress}/></rect>"##,
            right = width - 4.0,
            note = HEADING + 16.0,
        );
        Figure::new(&format!("Replay: {}", self.replay.behavior), [width, total], content)
    }
}

/// The animation that moves a flat picture along with the camera.
fn pan(camera: &Camera, clock: &Clock) -> String {
    let frames: Vec<_> = (0..clock.times.len()).collect();
    let pans: Vec<_> = frames.iter().map(|&frame| camera.pan(frame)).collect();
    if pans.iter().all(|pan| *pan == pans[0]) {
        return String::new();
    }
    let kept =
        clock.key_frames(&frames, 1.0, |keys, share| pixel_error(keys.map(|i| pans[i]), share));
    let keys = kept.into_iter().map(|i| (i, format!("{:.0} {:.0}", pans[i][0], pans[i][1])));
    let keys = clock.keys(&keys.collect::<Vec<_>>());
    format!(r#"<animateTransform attributeName="transform" type="translate" {keys}/>"#)
}
