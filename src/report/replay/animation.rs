//! Moving marks as SVG elements. They use SMIL, which plays where scripts may not run.

use std::ops::Range;

use crate::Seed;
use crate::report::figure::hex;
use crate::report::simplify::simplify;

/// A position in the picture, with y pointing down.
pub(super) type Pixel = [f64; 2];

/// A line or polygon in one frame.
#[derive(Clone, Debug, Default)]
pub(super) struct Mark {
    pub points: Vec<Pixel>,
    pub closed: bool,
    pub width: f64,
    pub color: [u8; 3],
    /// A mark glides to its place in the next frame only if this stays the same.
    pub identity: i64,
    /// How far the whole picture is moved in this frame.
    pub pan: Pixel,
}

impl Mark {
    pub(super) fn line(points: Vec<Pixel>, width: f64) -> Self {
        Self { points, width, ..Self::default() }
    }

    /// Path data in whole pixels. Steps between points are shorter to write than the points.
    pub(super) fn data(&self) -> String {
        let (mut data, mut last) = (String::new(), [0, 0]);
        for (index, point) in self.points.iter().enumerate() {
            let point = point.map(|value| value.round() as i64);
            let command = ["M", "l", " "][index.min(2)];
            data += &format!("{command}{} {}", point[0] - last[0], point[1] - last[1]);
            last = point;
        }
        data.replace(" -", "-") + if self.closed { "z" } else { "" }
    }

    fn glides_to(&self, next: &Self) -> bool {
        // A shape that was put somewhere else should not be seen to fly there.
        const LONGEST_GLIDE: f64 = 150.0;
        let distance = |(a, b): (&Pixel, &Pixel)| {
            (0..2).map(|i| (a[i] + self.pan[i] - b[i] - next.pan[i]).abs()).sum::<f64>()
        };
        (self.identity, self.points.len()) == (next.identity, next.points.len())
            && self.points.iter().zip(&next.points).any(|pair| distance(pair) < LONGEST_GLIDE)
    }
}

/// One mark in every frame, `None` where it is not to be seen. A static one has a single entry.
pub(super) type Track = Vec<Option<Mark>>;

/// What one element shows: pieces of tracks that together cover all frames, in order.
///
/// SVG paints in the order of the document, so shapes change places in depth by changing elements.
pub(super) type Slot<'a> = [(Range<usize>, &'a Track)];

/// An attribute with its first value, and the element that animates it if it ever changes.
#[derive(Default)]
pub(super) struct Animated {
    pub attribute: String,
    pub animation: String,
}

/// When the frames are shown.
pub(super) struct Clock {
    /// The time of each frame, as a share of the loop.
    pub times: Vec<f64>,
    /// The length of the loop, in seconds.
    pub seconds: f64,
}

impl Clock {
    /// The attributes of an animation through values at frames, which holds the last value.
    pub(super) fn keys(&self, keys: &[(usize, String)]) -> String {
        let (mut times, mut values) = (String::new(), String::new());
        for (frame, value) in keys {
            let time = format!("{:.4}", self.times[*frame]);
            times += if time == "0.0000" { "0" } else { time.trim_matches('0') };
            times += ";";
            values += value;
            values += ";";
        }
        let (seconds, last) = (self.seconds, keys.last().map_or("", |(_, value)| value));
        format!(
            r#"dur="{seconds:.2}s" repeatCount="indefinite" keyTimes="{times}1" values="{values}{last}""#
        )
    }

    /// An attribute that changes linearly between values at frames. A frame named twice is a jump.
    pub(super) fn animate(&self, name: &str, keys: Vec<(usize, String)>) -> Animated {
        self.animate_as(name, "", keys)
    }

    fn animate_as(&self, name: &str, mode: &str, mut keys: Vec<(usize, String)>) -> Animated {
        keys.dedup();
        let is_idle = |index: usize| {
            let same = |other: &(usize, String)| other.1 == keys[index].1;
            index > 0 && same(&keys[index - 1]) && keys.get(index + 1).is_none_or(same)
        };
        let needed: Vec<_> =
            (0..keys.len()).filter(|&i| !is_idle(i)).map(|i| keys[i].clone()).collect();
        let Some((_, first)) = needed.first() else { return Animated::default() };
        let animation = match needed.len() {
            1 => String::new(),
            _ => format!(r#"<animate attributeName="{name}"{mode} {}/>"#, self.keys(&needed)),
        };
        Animated { attribute: format!(r#" {name}="{first}""#), animation }
    }

    /// A plain line that takes its color from the group around it.
    pub(super) fn line(&self, track: &Track, tolerance: f64) -> String {
        let runs = self.runs(&[(0..self.times.len(), track)]);
        let (data, width) = (self.data(&runs, tolerance), self.width(&runs, 0.0));
        format!(
            "<path{}{}>{}{}</path>",
            data.attribute, width.attribute, data.animation, width.animation
        )
    }

    /// A colored shape with an outline: a wider line first, and the same path again over it.
    pub(super) fn solid(&self, slot: &Slot) -> String {
        let runs = self.runs(slot);
        let data = self.data(&runs, 0.8);
        let (outer, inner) = (self.width(&runs, 1.5), self.width(&runs, -1.5));
        let color = self.color(&runs);
        // All figures of a page share their ids. This one can only clash with an equal path.
        let id = Seed(0).stream(&data.attribute).stream(&data.animation).0 >> 16;
        format!(
            "<g{}>{}<path id=\"p{id:x}\"{}>{}</path></g>\
             <use href=\"#p{id:x}\" fill=\"currentColor\" stroke=\"currentColor\"{}{}>{}{}</use>",
            outer.attribute,
            outer.animation,
            data.attribute,
            data.animation,
            inner.attribute,
            color.attribute,
            inner.animation,
            color.animation,
        )
    }

    fn runs<'a>(&self, slot: &Slot<'a>) -> Vec<Run<'a>> {
        let mut runs: Vec<Run> = Vec::new();
        for (frames, track) in slot {
            let mark = |frame: usize| track.get(frame).and_then(Option::as_ref);
            let mut is_gliding = false;
            for frame in frames.start..frames.end.min(track.len().max(frames.start + 1)) {
                let next = (frame + 1).min(self.times.len() - 1);
                if !is_gliding {
                    runs.push(vec![(frame, mark(frame))]);
                }
                is_gliding = match (mark(frame), mark(next)) {
                    (Some(here), Some(there)) => here.glides_to(there),
                    (here, there) => here.is_none() && there.is_none(),
                };
                let end = (next, mark(if is_gliding { next } else { frame }));
                runs.last_mut().expect("a run was started").push(end);
            }
            // A track that is shorter than its piece stays as it last was.
            if let Some(run) = runs.last_mut().filter(|_| track.len() < frames.end) {
                run.push((frames.end.min(self.times.len() - 1), run[run.len() - 1].1));
            }
        }
        runs
    }

    /// The indices of `frames` between which `error`, given the share of the way, stays small.
    pub(super) fn key_frames(
        &self,
        frames: &[usize],
        tolerance: f64,
        error: impl Fn([usize; 3], f64) -> f64,
    ) -> Vec<usize> {
        simplify(frames.len(), tolerance, |from, to, index| {
            let [start, end, now] = [from, to, index].map(|index| self.times[frames[index]]);
            error([from, to, index], (now - start) / (end - start).max(f64::MIN_POSITIVE))
        })
    }

    /// The keys of one attribute. `error` compares a mark with a blend of the two before it.
    fn thin(
        &self,
        runs: &[Run],
        tolerance: f64,
        error: impl Fn([&Mark; 3], f64) -> f64,
        value: impl Fn(Option<&Mark>) -> String,
    ) -> Vec<(usize, String)> {
        let mut keys = Vec::new();
        for run in runs {
            let frames: Vec<_> = run.iter().map(|&(frame, _)| frame).collect();
            let kept = self.key_frames(&frames, tolerance, |indices, share| {
                match indices.map(|index| run[index].1) {
                    [Some(from), Some(to), Some(mark)] => error([from, to, mark], share),
                    _ => 0.0,
                }
            });
            keys.extend(kept.into_iter().map(|index| (run[index].0, value(run[index].1))));
        }
        keys
    }

    fn data(&self, runs: &[Run], tolerance: f64) -> Animated {
        let error = |marks: [&Mark; 3], share| {
            let points =
                (0..marks[0].points.len()).map(|index| marks.map(|mark| mark.points[index]));
            points.map(|points| pixel_error(points, share)).fold(0.0, f64::max)
        };
        let data = |mark: Option<&Mark>| mark.map_or("M0 0".to_owned(), Mark::data);
        self.animate("d", self.thin(runs, tolerance, error, data))
    }

    fn width(&self, runs: &[Run], extra: f64) -> Animated {
        let error = |marks: [&Mark; 3], share| blend_error(marks.map(|mark| mark.width), share);
        let width = |mark: Option<&Mark>| {
            format!("{:.0}", mark.map_or(0.0, |mark| (mark.width + extra).max(0.0)))
        };
        self.animate("stroke-width", self.thin(runs, 1.0, error, width))
    }

    /// Colors switch, since a blend of two would mean neither.
    fn color(&self, runs: &[Run]) -> Animated {
        let seen = runs.iter().flatten().filter_map(|&(frame, mark)| Some((frame, mark?.color)));
        let mut changes: Vec<_> = seen.collect();
        changes.dedup_by_key(|(_, color)| *color);
        let keys = changes
            .into_iter()
            .enumerate()
            .map(|(index, (frame, color))| (if index == 0 { 0 } else { frame }, hex(color)));
        self.animate_as("color", r#" calcMode="discrete""#, keys.collect())
    }
}

/// Frames through which one mark glides, or stays unseen. The next run starts where it ends.
type Run<'a> = Vec<(usize, Option<&'a Mark>)>;

/// How far `value` is from the point at `share` of the way between `from` and `to`.
pub(super) fn blend_error([from, to, value]: [f64; 3], share: f64) -> f64 {
    (from + share * (to - from) - value).abs()
}

pub(super) fn pixel_error(pixels: [Pixel; 3], share: f64) -> f64 {
    let [x, y] = [0, 1].map(|axis| blend_error(pixels.map(|pixel| pixel[axis]), share));
    x.max(y)
}
