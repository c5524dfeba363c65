//! The solutions that an optimizer keeps: a Pareto front as points, an archive as a heat map.

use std::collections::{BTreeMap, BTreeSet};

use super::axis::{Axis, range};
use super::{Chart, HEIGHT, color};
use crate::optimizer::GridAxis;
use crate::report::Figure;
use crate::report::figure::hex;

/// Of more objectives or axes than this, only the first ones are plotted against each other.
const MAX_DIMENSIONS: usize = 4;
const SHADES: usize = 48;

fn pairs(dimensions: usize) -> impl Iterator<Item = [usize; 2]> {
    let count = dimensions.min(MAX_DIMENSIONS);
    (0..count).flat_map(move |first| (first + 1..count).map(move |second| [first, second]))
}

impl Figure {
    /// A scatter plot of `members`' scores for each pair of the first four objectives in `names`.
    pub fn pareto_front(names: &[String], members: &[Vec<f64>]) -> Vec<Self> {
        let plot = |pair: [usize; 2]| {
            let points = members.iter().filter_map(|scores| {
                let point = [*scores.get(pair[0])?, *scores.get(pair[1])?];
                point.iter().all(|value| value.is_finite()).then_some(point)
            });
            let axes =
                [0, 1].map(|i| Axis::around(&names[pair[i]], points.clone().map(|at| at[i])));
            let title = match names.len() {
                2 => "Pareto front".to_owned(),
                _ => format!("Pareto front: {} and {}", names[pair[0]], names[pair[1]]),
            };
            let mut chart = Chart::new(&title, axes, HEIGHT, false);
            // Of a large front, a point that another would overlap is left out.
            let (mut taken, grain) =
                (BTreeSet::new(), if members.len() > 1000 { 9.0 } else { 0.1 });
            let spot = |point: &[f64; 2]| chart.pixel(*point).map(|pixel| (pixel / grain) as i64);
            let shown: Vec<_> = points.filter(|point| taken.insert(spot(point))).collect();
            chart.dots(shown, 3.5, color(0));
            chart.finish(&[])
        };
        pairs(names.len()).map(plot).collect()
    }

    /// Heat maps of an archive. Each of `cells` is an index on every axis of `grid`, and a quality.
    ///
    /// One axis gives a bar per cell. More than two give a map for each pair of the first four,
    /// which shows the best quality over the other axes.
    pub fn archive(grid: &[GridAxis], label: &str, cells: &[(Vec<usize>, f64)]) -> Vec<Self> {
        let cells = cells.iter().filter(|(cell, quality)| {
            let is_inside = cell.iter().zip(grid).all(|(&index, axis)| index < axis.cells);
            cell.len() == grid.len() && is_inside && quality.is_finite()
        });
        let best = |pair: [usize; 2]| {
            let mut best = BTreeMap::new();
            for (cell, quality) in cells.clone() {
                let patch = pair.map(|axis| cell[axis] / merged(grid, axis));
                let entry = best.entry(patch).or_insert(*quality);
                *entry = quality.max(*entry);
            }
            best
        };
        let pairs: Vec<_> =
            if grid.len() == 1 { vec![[0, 0]] } else { pairs(grid.len()).collect() };
        let maps: Vec<_> = pairs.iter().map(|&pair| best(pair)).collect();
        // Cells that a better one hides would take up shades that nothing shows.
        let shown = maps.iter().flat_map(|patches| patches.values().copied());
        let qualities = range(shown).unwrap_or([0.0, 1.0]);
        let scale = Axis::between(label, qualities);
        if let [axis] = grid {
            let axes = [along(axis), Axis::around(label, qualities.into_iter().chain([0.0]))];
            let mut chart = Chart::new("Archive", axes, HEIGHT, false);
            let bars = maps[0].iter().map(|(&[patch, _], &quality)| {
                let [from, to] = span(grid, 0, patch);
                ([[from, 0.0], [to, quality]], quality)
            });
            paint(&mut chart, &scale, bars);
            return vec![chart.finish(&[])];
        }
        let map = |(pair, patches): ([usize; 2], BTreeMap<[usize; 2], f64>)| {
            let [x, y] = pair.map(|axis| &grid[axis]);
            let title = match grid.len() {
                2 => "Archive".to_owned(),
                _ => format!("Archive: best by {} and {}", x.name, y.name),
            };
            let mut chart = Chart::new(&title, [along(x), along(y)], 300.0, true);
            let patches = patches.into_iter().map(|(patch, quality)| {
                let [[left, right], [bottom, top]] = [0, 1].map(|i| span(grid, pair[i], patch[i]));
                ([[left, bottom], [right, top]], quality)
            });
            paint(&mut chart, &scale, patches);
            draw_scale(&mut chart, &scale);
            chart.finish(&[])
        };
        pairs.into_iter().zip(maps).map(map).collect()
    }
}

fn along(axis: &GridAxis) -> Axis {
    Axis::between(&axis.name, [axis.low, axis.high])
}

/// How many cells of an axis make one patch. Merging them bounds the size of the pictures.
fn merged(grid: &[GridAxis], axis: usize) -> usize {
    grid[axis].cells.div_ceil(if grid.len() > 2 { 40 } else { 100 })
}

fn span(grid: &[GridAxis], axis: usize, patch: usize) -> [f64; 2] {
    let GridAxis { low, high, cells, .. } = grid[axis];
    let width = (high - low) * merged(grid, axis) as f64 / cells as f64;
    [patch, patch + 1].map(|edge| low + edge as f64 * width)
}

/// The attributes of a shade of viridis (van der Walt and Smith 2015), which brightens evenly.
fn shade(index: usize) -> String {
    const STOPS: [[f64; 3]; 6] = [
        [68.0, 1.0, 84.0],
        [65.0, 68.0, 135.0],
        [42.0, 120.0, 142.0],
        [34.0, 168.0, 132.0],
        [122.0, 209.0, 81.0],
        [253.0, 231.0, 37.0],
    ];
    let position = (index as f64 + 0.5) / SHADES as f64 * (STOPS.len() - 1) as f64;
    let (from, to) = (STOPS[position as usize], STOPS[position as usize + 1]);
    let color = [0, 1, 2].map(|i| (from[i] + position.fract() * (to[i] - from[i])) as u8);
    format!(r#"fill="{}" shape-rendering="crispEdges""#, hex(color))
}

/// Fills rectangles by their value on `scale`. Those of one shade share a path.
fn paint(chart: &mut Chart, scale: &Axis, patches: impl Iterator<Item = ([[f64; 2]; 2], f64)>) {
    let mut paths = vec![String::new(); SHADES];
    for (corners, value) in patches {
        let index = (scale.share(value) * SHADES as f64) as usize;
        paths[index.min(SHADES - 1)] += &chart.rectangle(corners);
    }
    for (index, data) in paths.iter().enumerate().filter(|(_, data)| !data.is_empty()) {
        chart.path(data, &shade(index));
    }
}

fn draw_scale(chart: &mut Chart, scale: &Axis) {
    let [[_, right], [bottom, top]] = chart.spans;
    let (left, y) = (right + 14.0, |share: f64| bottom + share * (top - bottom));
    for index in 0..SHADES {
        let [from, to] = [index, index + 1].map(|edge| y(edge as f64 / SHADES as f64));
        chart.path(&format!("M{left} {from:.1}h14V{to:.1}h-14z"), &shade(index));
    }
    for (value, label) in &scale.ticks {
        chart.text([left + 18.0, y(scale.share(*value)) + 4.5], "start", "", label);
    }
    chart.upright_label(right + 90.0, &scale.label);
}
