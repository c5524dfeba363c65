//! Plots, written as SVG. A [`Chart`] has the title, axes and legend that all kinds share.

pub(super) mod axis;
mod boxes;
mod curves;
mod elites;

use super::figure::{Figure, INK};
use super::simplify::simplify_line;
use super::text::{escape, number, shorten};
use axis::Axis;
pub use curves::Curves;

const WIDTH: f64 = 480.0;
/// The usual height of the area inside the axes.
const HEIGHT: f64 = 240.0;
/// A generous mean width of a character, since no font is at hand to measure.
const CHARACTER: f64 = 7.0;

/// The palette of Okabe and Ito (2008), which color-blind readers can tell apart, less its yellow.
const COLORS: [&str; 7] =
    ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000"];

fn color(index: usize) -> &'static str {
    COLORS[index % COLORS.len()]
}

const THRESHOLD_STROKE: &str = r##"stroke="#555" stroke-dasharray="5 4""##;

/// An entry of a legend: a name, and the attributes of its line.
type Key = (String, String);

fn threshold_key(threshold: f64) -> Key {
    (format!("threshold ({})", number(threshold)), THRESHOLD_STROKE.to_owned())
}

fn text_width(text: &str) -> f64 {
    // Characters of East Asian scripts are twice as wide.
    text.chars().map(|character| if character < '\u{2e80}' { 1.0 } else { 2.0 }).sum::<f64>()
        * CHARACTER
}

/// A plot that is being drawn. Its methods take points in the axes' units.
struct Chart {
    title: String,
    axes: [Axis; 2],
    /// Where each axis starts and ends, in pixels.
    spans: [[f64; 2]; 2],
    svg: String,
}

impl Chart {
    /// A chart with room on its right for a color scale, if it is to get one.
    fn new(title: &str, axes: [Axis; 2], height: f64, has_scale: bool) -> Self {
        let widest = axes[1].ticks.iter().map(|(_, label)| text_width(label)).fold(21.0, f64::max);
        let left = widest.min(WIDTH / 2.0) + if axes[1].label.is_empty() { 16.0 } else { 38.0 };
        let right = WIDTH - if has_scale { 100.0 } else { 20.0 };
        let spans = [[left, right], [34.0 + height, 34.0]];
        let mut chart = Self { title: title.to_owned(), axes, spans, svg: String::new() };
        chart.draw_grid();
        chart
    }

    fn pixel(&self, point: [f64; 2]) -> [f64; 2] {
        [0, 1].map(|axis| {
            let [start, end] = self.spans[axis];
            ((start + self.axes[axis].share(point[axis]) * (end - start)) * 10.0).round() / 10.0
        })
    }

    fn text(&mut self, [x, y]: [f64; 2], anchor: &str, attributes: &str, text: &str) {
        let text = escape(text);
        self.svg += &format!(
            r#"<text x="{x:.1}" y="{y:.1}" text-anchor="{anchor}" {attributes}>{text}</text>"#
        );
    }

    /// A label that reads upward, beside the middle of the vertical axis.
    fn upright_label(&mut self, x: f64, label: &str) {
        let y = self.spans[1][0].midpoint(self.spans[1][1]);
        let turn = format!(r#"transform="rotate(-90 {x} {y})""#);
        self.text([x, y], "middle", &turn, &shorten(label, 42));
    }

    fn path(&mut self, data: &str, attributes: &str) {
        self.svg += &format!(r#"<path d="{data}" {attributes}/>"#);
    }

    fn draw_grid(&mut self) {
        let [[left, right], [bottom, top]] = self.spans;
        let (mut grid, mut marks) = (String::new(), String::new());
        for (value, label) in self.axes[0].ticks.clone() {
            let [x, _] = self.pixel([value, 0.0]);
            grid += &format!("M{x} {top}V{bottom}");
            marks += &format!("M{x} {bottom}v4");
            self.text([x, bottom + 18.0], "middle", "", &label);
        }
        for (value, label) in self.axes[1].ticks.clone() {
            let [_, y] = self.pixel([0.0, value]);
            grid += &format!("M{left} {y}H{right}");
            marks += &format!("M{left} {y}h-4");
            self.text([left - 7.0, y + 4.5], "end", "", &label);
        }
        self.path(&grid, r##"stroke="#e8e8e8""##);
        self.path(&marks, &format!(r#"stroke="{INK}""#));
    }

    /// Path data for the line through the finite `points`.
    fn trace(&self, points: impl Iterator<Item = [f64; 2]>) -> String {
        let finite = points.filter(|point| point.iter().all(|value| value.is_finite()));
        let pixels: Vec<_> = finite.map(|point| self.pixel(point)).collect();
        let kept = simplify_line(&pixels, 0.15).into_iter().map(|index| pixels[index]);
        let pairs: Vec<_> = kept.map(|[x, y]| format!("{x} {y}")).collect();
        if pairs.is_empty() { String::new() } else { format!("M{}", pairs.join(" ")) }
    }

    fn line(&mut self, points: impl IntoIterator<Item = [f64; 2]>, stroke: &str) {
        let data = self.trace(points.into_iter());
        self.path(&data, &format!(r#"fill="none" stroke-linejoin="round" {stroke}"#));
    }

    fn dots(&mut self, points: impl IntoIterator<Item = [f64; 2]>, radius: f64, fill: &str) {
        self.svg += &format!(r##"<g fill="{fill}" stroke="#fff" stroke-width=".6">"##);
        for point in points {
            let [x, y] = self.pixel(point);
            self.svg += &format!(r#"<circle cx="{x}" cy="{y}" r="{radius}"/>"#);
        }
        self.svg += "</g>";
    }

    /// Path data for the rectangle between two opposite corners.
    fn rectangle(&self, corners: [[f64; 2]; 2]) -> String {
        let [[x, y], [other_x, other_y]] = corners.map(|corner| self.pixel(corner));
        format!("M{x} {y}H{other_x}V{other_y}H{x}z")
    }

    /// Adds the axes and labels over what was drawn, and the legend below.
    fn finish(mut self, legend: &[Key]) -> Figure {
        let [[left, right], [bottom, top]] = self.spans;
        let [x_label, y_label] = self.axes.each_ref().map(|axis| axis.label.clone());
        self.path(
            &format!("M{left} {top}V{bottom}H{right}"),
            &format!(r#"fill="none" stroke="{INK}""#),
        );
        let heading = shorten(&self.title, 58);
        self.text([WIDTH / 2.0, 20.0], "middle", r#"font-size="14" font-weight="bold""#, &heading);
        self.text([left.midpoint(right), bottom + 38.0], "middle", "", &shorten(&x_label, 50));
        self.upright_label(17.0, &y_label);

        let (mut x, mut y) = (f64::INFINITY, bottom + 42.0);
        let start = left.min(60.0);
        for (name, stroke) in legend {
            let name = shorten(name, 54);
            let width = 28.0 + 0.92 * text_width(&name);
            if x + width > WIDTH {
                (x, y) = (start, y + 19.0);
            }
            self.path(&format!("M{x:.1} {}h22", y - 4.5), stroke);
            self.text([x + 27.0, y], "start", "", &name);
            x += width + 12.0;
        }
        let height = y + 10.0;
        let paper = format!(r##"<rect width="{WIDTH}" height="{height}" fill="#fff"/>"##);
        Figure::new(&self.title, [WIDTH, height], paper + &self.svg)
    }
}
