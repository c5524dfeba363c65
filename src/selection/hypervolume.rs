//! Hypervolume, by the sweep of Beume, Fonseca, López-Ibáñez, Paquete and Vahrenhold (2009), *On the
//! Complexity of Computing the Hypervolume Indicator*, IEEE Trans. Evolutionary Computation 13(5).

use ndarray::ArrayView2;

use super::staircase::Staircase;
use crate::error::{check_range, check_size};
use crate::{Error, Result};

/// The volume that the rows of `points` dominate above `reference`, for up to three objectives.
///
/// Objectives are maximized, so `reference` lies *below* the front. A row adds nothing unless it is
/// finite and above `reference` on every objective. The time is O(n log n).
///
/// ```
/// use ethogram::ndarray::array;
/// use ethogram::selection::hypervolume;
///
/// let front = array![[1.0, 3.0], [2.0, 1.0]];
/// assert_eq!(hypervolume(front.view(), &[0.0, 0.0])?, 4.0);
/// # Ok::<(), ethogram::Error>(())
/// ```
pub fn hypervolume(points: ArrayView2<f64>, reference: &[f64]) -> Result<f64> {
    check_range("objectives", points.ncols(), 1..=3)?;
    check_size("values in the reference point", points.ncols(), reference.len())?;
    if !reference.iter().all(|value| value.is_finite()) {
        return Err(Error::setting("reference", "finite", format!("{reference:?}")));
    }
    // Each point spans a box from the reference. A missing objective gives it a side of 1.
    let mut boxes = Vec::with_capacity(points.nrows());
    for point in points.rows() {
        if point.iter().zip(reference).all(|(value, low)| value.is_finite() && value > low) {
            let side = |axis| reference.get(axis).map_or(1.0, |low| point[axis] - low);
            boxes.push([0, 1, 2].map(side));
        }
    }
    boxes.sort_by(|a, b| b[0].total_cmp(&a[0]));

    // Going down the first axis, what a box adds to the cross-section stays until the reference.
    let mut section = Staircase::default();
    let mut volume = 0.0;
    for [height, x, y] in boxes {
        if !section.covers([x, y]) {
            volume += height * section.area_added_by([x, y]);
            section.insert([x, y]);
        }
    }
    let overflow = || Error::usage("the hypervolume is too large for an f64; scale the objectives");
    volume.is_finite().then_some(volume).ok_or_else(overflow)
}
