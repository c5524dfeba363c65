//! A k-d tree (Bentley 1975) that finds the deepest front among the points that cover a point.
//!
//! Its shape is fixed up front by median splits of all points, so no order of placing them can
//! unbalance it. A search skips every subtree that cannot cover the point or cannot deepen its front.

use std::ops::Range;

/// The most points in a leaf.
const LEAF: usize = 16;

/// Coordinates are padded with zeros to a multiple of this, and compared so many at a time.
const GROUP: usize = 4;

type Group = [f64; GROUP];

/// Node 1 is the root, and node `n` has the children `2n` and `2n + 1`, each with half of its slots.
///
/// A *depth* is a front's number plus 1, which leaves 0 for what has not been placed yet.
pub(super) struct DominanceTree {
    groups: usize,
    slot_of_point: Vec<usize>,
    slot_points: Vec<Group>,
    slot_depths: Vec<usize>,
    /// The highest value on each axis among a node's placed points.
    node_corners: Vec<Group>,
    /// The greatest depth among them.
    node_depths: Vec<usize>,
}

impl DominanceTree {
    /// A tree for `values`, which holds points of `dimensions` coordinates. None is placed yet.
    pub(super) fn new(values: &[f64], dimensions: usize) -> Self {
        let (count, groups) = (values.len() / dimensions, dimensions.div_ceil(GROUP));
        let mut order: Vec<_> = values.chunks_exact(dimensions).zip(0..).collect();
        arrange(&mut order, 0);
        let mut slot_of_point = vec![0; count];
        let mut slot_points = vec![[0.0; GROUP]; count * groups];
        for (slot, (coordinates, point)) in order.into_iter().enumerate() {
            slot_of_point[point] = slot;
            slot_points[slot * groups..].as_flattened_mut()[..dimensions]
                .copy_from_slice(coordinates);
        }
        let nodes = 2 * count.div_ceil(LEAF).next_power_of_two();
        Self {
            groups,
            slot_of_point,
            slot_points,
            slot_depths: vec![0; count],
            node_corners: vec![[f64::NEG_INFINITY; GROUP]; nodes * groups],
            node_depths: vec![0; nodes],
        }
    }

    /// Puts `point` in the front after that of any placed point that covers it, and returns that.
    pub(super) fn place(&mut self, point: usize) -> usize {
        let (slot, groups) = (self.slot_of_point[point], self.groups);
        let point = &self.slot_points[slot * groups..][..groups];
        let (mut node, mut slots) = (1, 0..self.slot_depths.len());
        let front = self.deepest_cover(point, node, slots.clone(), 0);
        self.slot_depths[slot] = front + 1;
        loop {
            self.node_depths[node] = self.node_depths[node].max(front + 1);
            let corner = self.node_corners[node * groups..].as_flattened_mut();
            for (highest, &value) in corner.iter_mut().zip(point.as_flattened()) {
                *highest = if value > *highest { value } else { *highest };
            }
            let Some([lower, upper]) = halves(&slots) else { return front };
            (node, slots) =
                if slot < lower.end { (2 * node, lower) } else { (2 * node + 1, upper) };
        }
    }

    /// The greatest depth below `node` of a point that covers `point`, or `depth` if that is greater.
    #[inline(always)]
    fn deepest_cover(
        &self,
        point: &[Group],
        node: usize,
        slots: Range<usize>,
        depth: usize,
    ) -> usize {
        let promising = (self.node_depths[node] > depth)
            & covers(&self.node_corners[node * self.groups..], point);
        if promising { self.search(point, node, slots, depth) } else { depth }
    }

    fn search(&self, point: &[Group], node: usize, slots: Range<usize>, depth: usize) -> usize {
        if let Some([lower, upper]) = halves(&slots) {
            // Lower points tend to lie in deeper fronts, and finding one early prunes the rest.
            let depth = self.deepest_cover(point, 2 * node, lower, depth);
            return self.deepest_cover(point, 2 * node + 1, upper, depth);
        }
        let others = self.slot_points[slots.start * self.groups..].chunks_exact(self.groups);
        self.slot_depths[slots].iter().zip(others).fold(depth, |deepest, (&depth, other)| {
            deepest.max(depth * usize::from(covers(other, point)))
        })
    }
}

/// Whether the point at the start of `other` is at least as high as `point` on every axis.
#[inline(always)]
fn covers(other: &[Group], point: &[Group]) -> bool {
    // No branch within a group, where the outcome is a coin toss.
    let group = |(a, b): (&Group, &Group)| (0..GROUP).fold(true, |all, i| all & (a[i] >= b[i]));
    other.iter().zip(point).all(group)
}

/// The slots of a node's children, unless it is a leaf.
#[inline(always)]
fn halves(slots: &Range<usize>) -> Option<[Range<usize>; 2]> {
    let middle = slots.start + slots.len() / 2;
    (slots.len() > LEAF).then_some([slots.start..middle, middle..slots.end])
}

/// Puts points in the order of their slots, splitting on each axis in turn.
fn arrange(points: &mut [(&[f64], usize)], level: usize) {
    if let Some([lower, upper]) = halves(&(0..points.len())) {
        let axis = level % points[0].0.len();
        points.select_nth_unstable_by(lower.end, |a, b| a.0[axis].total_cmp(&b.0[axis]));
        arrange(&mut points[lower], level + 1);
        arrange(&mut points[upper], level + 1);
    }
}
