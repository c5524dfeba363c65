//! A finished picture.

use std::path::Path;

use super::text::escape;
use crate::Result;
use crate::files::write_atomically;

/// The color of text and axes.
pub(super) const INK: &str = "#222";

/// A color of red, green and blue, as SVG writes it.
pub(super) fn hex([red, green, blue]: [u8; 3]) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// A plot or a replay, as an SVG image that needs no script, style sheet or font file.
///
/// ```
/// use ethogram::report::{Figure, Sample};
///
/// let samples = [Sample::new("es", [310.0, 295.0, 342.0]), Sample::new("mo-es", [480.0, 512.0])];
/// let figure = Figure::box_plot("Ant", "Test score", &samples, Some(400.0));
/// assert!(figure.svg().starts_with("<svg"));
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Figure {
    title: String,
    size: [f64; 2],
    /// The elements inside the `svg` element.
    content: String,
}

impl Figure {
    pub(super) fn new(title: &str, size: [f64; 2], content: String) -> Self {
        Self { title: title.to_owned(), size, content }
    }

    /// Several figures as one, in rows of `columns`. Replays that were drawn together stay in step.
    pub fn side_by_side(title: &str, figures: &[Self], columns: usize) -> Self {
        const GAP: f64 = 12.0;
        let (mut content, mut width, mut y) = (String::new(), 0.0_f64, 0.0);
        for row in figures.chunks(columns.max(1)) {
            let mut x = 0.0;
            for figure in row {
                content += &format!(r#"<g transform="translate({x} {y})">{}</g>"#, figure.content);
                x += figure.size[0] + GAP;
            }
            width = width.max(x - GAP);
            y += row.iter().map(|figure| figure.size[1]).fold(0.0, f64::max) + GAP;
        }
        Self::new(title, [width, (y - GAP).max(0.0)], content)
    }

    /// What it shows.
    pub(super) fn title(&self) -> &str {
        &self.title
    }

    /// The text of an SVG file, which an HTML page can also hold as it is.
    pub fn svg(&self) -> String {
        let [width, height] = self.size;
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
             viewBox=\"0 0 {width} {height}\" role=\"img\" aria-label=\"{}\" fill=\"{INK}\" \
             font-family=\"Helvetica,Arial,sans-serif\" font-size=\"13\">{}</svg>",
            escape(&self.title),
            self.content,
        )
    }

    /// Writes [`svg`](Self::svg) to a file.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        write_atomically(path.as_ref(), self.svg().as_bytes())
    }
}
