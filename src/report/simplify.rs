//! Drops the points of a line that nobody would miss (Ramer 1972; Douglas and Peucker 1973).

/// The indices to keep of `count` points, in order, the first and last among them.
///
/// `error(from, to, index)` says how far a point is from where the straight line between two others
/// would put it. No dropped point is further off than `tolerance`.
pub(super) fn simplify(
    count: usize,
    tolerance: f64,
    error: impl Fn(usize, usize, usize) -> f64,
) -> Vec<usize> {
    // A longer span is cut in half, or a zigzag would take quadratic time.
    const LONGEST_SEARCH: usize = 64;
    if count < 2 {
        return (0..count).collect();
    }
    let (mut kept, mut ends, mut from) = (vec![0], vec![count - 1], 0);
    while let Some(&to) = ends.last() {
        let errors = (from + 1..to).map(|index| (error(from, to, index), index));
        match errors.max_by(|a, b| a.0.total_cmp(&b.0)).filter(|(error, _)| *error > tolerance) {
            Some(_) if to - from > LONGEST_SEARCH => ends.push(from.midpoint(to)),
            Some((_, worst)) => ends.push(worst),
            None => {
                kept.push(to);
                ends.pop();
                from = to;
            }
        }
    }
    kept
}

/// The points of a polyline that keep it within `tolerance` of its course.
pub(super) fn simplify_line(points: &[[f64; 2]], tolerance: f64) -> Vec<usize> {
    simplify(points.len(), tolerance, |from, to, index| {
        let offset = |other: usize| [0, 1].map(|axis| points[other][axis] - points[from][axis]);
        let ([x, y], [dx, dy]) = (offset(index), offset(to));
        let along = (x * dx + y * dy) / (dx * dx + dy * dy).max(f64::MIN_POSITIVE);
        libm::hypot(x - along.clamp(0.0, 1.0) * dx, y - along.clamp(0.0, 1.0) * dy)
    })
}
