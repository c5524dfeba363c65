//! Lines over a shared horizontal axis, each with a band if it has one.

use super::axis::{Axis, range};
use super::{COLORS, Chart, HEIGHT, THRESHOLD_STROKE, color, threshold_key};
use crate::report::Figure;

/// A plot of lines, such as learning curves. Points that are not finite are left out.
///
/// ```
/// use ethogram::report::Curves;
///
/// let figure = Curves::new("Steps", "Score")
///     .line("champion", [[0.0, 10.0], [1e6, 400.0], [2e6, 950.0]])
///     .band("population", [[0.0, 5.0, 0.0, 10.0], [2e6, 700.0, 550.0, 850.0]])
///     .threshold(700.0)
///     .figure("Learning to hop");
/// assert!(figure.svg().contains("champion"));
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Curves {
    labels: [String; 2],
    curves: Vec<Curve>,
    threshold: Option<f64>,
    span: Vec<f64>,
}

#[derive(Clone, Debug)]
struct Curve {
    name: String,
    /// Each is x, y, and the band's lower and upper edge or NaN.
    points: Vec<[f64; 4]>,
    color: &'static str,
    dashes: &'static str,
    width: f64,
}

impl Curve {
    fn stroke(&self, width: f64) -> String {
        let Self { color, dashes, .. } = self;
        format!(r#"stroke="{color}" stroke-width="{width}" stroke-dasharray="{dashes}""#)
    }
}

impl Curves {
    /// An empty plot with these labels on its axes.
    pub fn new(x_label: &str, y_label: &str) -> Self {
        let labels = [x_label, y_label].map(str::to_owned);
        Self { labels, curves: Vec::new(), threshold: None, span: Vec::new() }
    }

    /// Adds a line through points `[x, y]`.
    pub fn line(self, name: &str, points: impl IntoIterator<Item = [f64; 2]>) -> Self {
        self.band(name, points.into_iter().map(|[x, y]| [x, y, f64::NAN, f64::NAN]))
    }

    /// Adds a thin line, for a noisy quantity that should not hide the others.
    pub(in crate::report) fn thin_line(
        self,
        name: &str,
        points: impl IntoIterator<Item = [f64; 2]>,
    ) -> Self {
        let mut curves = self.line(name, points);
        curves.curves.last_mut().expect("a line was just added").width = 0.7;
        curves
    }

    /// Adds a line in a shaded band, through points `[x, y, low, high]`.
    pub fn band(mut self, name: &str, points: impl IntoIterator<Item = [f64; 4]>) -> Self {
        let finite = points.into_iter().filter(|[x, y, ..]| x.is_finite() && y.is_finite());
        let (name, index) = (name.to_owned(), self.curves.len());
        // Dashes tell lines apart once the colors repeat.
        let dashes = ["none", "7 3", "2 2", "8 3 2 3"][index / COLORS.len() % 4];
        self.curves.push(Curve {
            name,
            points: finite.collect(),
            color: color(index),
            dashes,
            width: 2.0,
        });
        self
    }

    /// Marks a value of y with a dashed line.
    pub fn threshold(self, threshold: impl Into<Option<f64>>) -> Self {
        Self { threshold: threshold.into().filter(|value| value.is_finite()), ..self }
    }

    /// Makes the vertical axis reach at least from `low` to `high`.
    pub(in crate::report) fn spanning(self, low: f64, high: f64) -> Self {
        Self { span: vec![low, high], ..self }
    }

    /// Draws the plot.
    pub fn figure(&self, title: &str) -> Figure {
        let points = || self.curves.iter().flat_map(|curve| &curve.points);
        let [first, last] = range(points().map(|point| point[0])).unwrap_or([0.0, 1.0]);
        // A run's first point comes a little after its start, where the axis should begin.
        let x_range = [if (0.0..0.2 * last).contains(&first) { 0.0 } else { first }, last];
        let heights =
            points().flat_map(|point| &point[1..]).chain(&self.span).copied().chain(self.threshold);
        let axes =
            [Axis::between(&self.labels[0], x_range), Axis::around(&self.labels[1], heights)];
        let mut chart = Chart::new(title, axes, HEIGHT, false);

        for Curve { points, color, .. } in &self.curves {
            let lower = points.iter().map(|&[x, _, low, _]| [x, low]);
            let upper = points.iter().rev().map(|&[x, _, _, high]| [x, high]);
            let outline = chart.trace(lower.chain(upper));
            chart.path(&outline, &format!(r#"fill="{color}" fill-opacity=".14""#));
        }
        if let Some(threshold) = self.threshold {
            chart.line(chart.axes[0].ends.map(|x| [x, threshold]), THRESHOLD_STROKE);
        }
        // The first line matters most, so it goes on top.
        for curve in self.curves.iter().rev() {
            match curve.points[..] {
                [[x, y, ..]] => chart.dots([[x, y]], 3.5, curve.color),
                _ => chart.line(
                    curve.points.iter().map(|&[x, y, ..]| [x, y]),
                    &curve.stroke(curve.width),
                ),
            }
        }
        // A short piece of a thin line would be too pale to match with its curve.
        let key = |curve: &Curve| (curve.name.clone(), curve.stroke(curve.width.max(1.5)));
        let keys = self.curves.iter().map(key);
        chart.finish(&keys.chain(self.threshold.map(threshold_key)).collect::<Vec<_>>())
    }
}
