//! Lines over a shared horizontal axis, each with a band if it has one.

use super::axis::{Axis, range};
use super::{Chart, HEIGHT, THRESHOLD_STROKE, color, stroke, threshold_key};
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
    /// Each point is x, y, and the band's lower and upper edge or NaN.
    curves: Vec<(String, Vec<[f64; 4]>)>,
    threshold: Option<f64>,
    span: Vec<f64>,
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

    /// Adds a line in a shaded band, through points `[x, y, low, high]`.
    pub fn band(mut self, name: &str, points: impl IntoIterator<Item = [f64; 4]>) -> Self {
        let finite = points.into_iter().filter(|[x, y, ..]| x.is_finite() && y.is_finite());
        self.curves.push((name.to_owned(), finite.collect()));
        self
    }

    /// Marks a value of y with a dashed line.
    pub fn threshold(self, threshold: impl Into<Option<f64>>) -> Self {
        Self { threshold: threshold.into().filter(|value| value.is_finite()), ..self }
    }

    /// Makes the vertical axis reach at least from `low` to `high`.
    pub fn spanning(self, low: f64, high: f64) -> Self {
        Self { span: vec![low, high], ..self }
    }

    /// Draws the plot.
    pub fn figure(&self, title: &str) -> Figure {
        let points = || self.curves.iter().flat_map(|(_, points)| points);
        let [first, last] = range(points().map(|point| point[0])).unwrap_or([0.0, 1.0]);
        // A run's first point comes a little after its start, where the axis should begin.
        let x_range = [if (0.0..0.2 * last).contains(&first) { 0.0 } else { first }, last];
        let heights =
            points().flat_map(|point| &point[1..]).chain(&self.span).copied().chain(self.threshold);
        let axes =
            [Axis::between(&self.labels[0], x_range), Axis::around(&self.labels[1], heights)];
        let mut chart = Chart::new(title, axes, HEIGHT, false);

        for (index, (_, points)) in self.curves.iter().enumerate() {
            let lower = points.iter().map(|&[x, _, low, _]| [x, low]);
            let upper = points.iter().rev().map(|&[x, _, _, high]| [x, high]);
            let outline = chart.trace(lower.chain(upper));
            chart.path(&outline, &format!(r#"fill="{}" fill-opacity=".16""#, color(index)));
        }
        if let Some(threshold) = self.threshold {
            chart.line(chart.axes[0].ends.map(|x| [x, threshold]), THRESHOLD_STROKE);
        }
        // The first line matters most, so it goes on top.
        for (index, (_, points)) in self.curves.iter().enumerate().rev() {
            match points[..] {
                [[x, y, ..]] => chart.dots([[x, y]], 3.5, color(index)),
                _ => chart.line(points.iter().map(|&[x, y, ..]| [x, y]), &stroke(index)),
            }
        }
        let keys = self.curves.iter().enumerate();
        let keys = keys.map(|(index, (name, _))| (name.clone(), stroke(index)));
        chart.finish(&keys.chain(self.threshold.map(threshold_key)).collect::<Vec<_>>())
    }
}
