//! Box plots (Tukey 1977), with every value as a point.

use super::axis::{Axis, range};
use super::{Chart, INK, THRESHOLD_STROKE, color, threshold_key};
use crate::report::statistics::quartiles;
use crate::report::text::shorten;
use crate::report::{Figure, Sample};

/// Beyond this many values only an even selection by rank gets a point.
const MAX_POINTS: usize = 100;

impl Figure {
    /// A box per sample, along an axis named `label`, and a dashed line at `threshold`.
    ///
    /// A box spans the quartiles and marks the median. Its whiskers reach the furthest values
    /// within 1.5 box lengths. Values that are not finite are left out.
    pub fn box_plot(title: &str, label: &str, samples: &[Sample], threshold: Option<f64>) -> Self {
        let threshold = threshold.filter(|value| value.is_finite());
        let values = samples.iter().flat_map(Sample::finite).chain(threshold);
        let names = samples.iter().map(|sample| shorten(&sample.name, 28));
        let axes = [Axis::around(label, values), Axis::of_names(names)];
        let height = (36.0 * samples.len() as f64).max(60.0);
        let mut chart = Chart::new(title, axes, height, false);
        if let Some(threshold) = threshold {
            chart.line(chart.axes[1].ends.map(|y| [threshold, y]), THRESHOLD_STROKE);
        }
        for (row, sample) in samples.iter().enumerate() {
            draw_box(&mut chart, row, sample.finite());
        }
        chart.finish(threshold.map(threshold_key).as_slice())
    }
}

fn draw_box(chart: &mut Chart, row: usize, mut values: Vec<f64>) {
    const HALF: f64 = 0.3;
    let (y, color) = (row as f64, color(row));
    let [lower, median, upper] = quartiles(&values);
    let fence = lower - 1.5 * (upper - lower)..=upper + 1.5 * (upper - lower);
    let Some([least, most]) = range(values.iter().copied().filter(|value| fence.contains(value)))
    else {
        return;
    };
    let thin = format!(r#"stroke="{INK}""#);
    for (edge, end) in [(lower, least.min(lower)), (upper, most.max(upper))] {
        chart.line([[edge, y], [end, y]], &thin);
        chart.line([[end, y - HALF / 2.0], [end, y + HALF / 2.0]], &thin);
    }
    let outline = chart.rectangle([[lower, y - HALF], [upper, y + HALF]]);
    chart.path(&outline, &format!(r#"fill="{color}" fill-opacity=".18" {thin}"#));
    chart.line([[median, y - HALF], [median, y + HALF]], &format!(r#"{thin} stroke-width="2.4""#));

    values.sort_by(f64::total_cmp);
    let shown = values.len().min(MAX_POINTS);
    let points = (0..shown).map(|point| {
        let value = values[point * (values.len() - 1) / (shown - 1).max(1)];
        // Steps of the golden ratio keep neighbors in rank apart, with no randomness.
        let offset = (0.5 + point as f64 * 0.618_034).fract() - 0.5;
        [value, y + 1.6 * HALF * offset]
    });
    chart.dots(points, 2.8, color);
}
