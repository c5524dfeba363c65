//! The part of the plane that a set of points covers, as in Kung, Luccio and Preparata (1975), *On
//! Finding the Maxima of a Set of Vectors*, Journal of the ACM 22(4).

/// A block is split in two when it outgrows this, so that an insertion moves little memory.
const BLOCK: usize = 256;

/// Up to this many corners are searched faster one by one than by halves.
const SHORT: usize = 16;

/// The outer corners of the covered region, by rising `x` and so by falling `y`.
#[derive(Default)]
pub(super) struct Staircase {
    /// None is empty.
    blocks: Vec<Vec<[f64; 2]>>,
    /// The last `x` of every block but the last.
    ends: Vec<f64>,
}

impl Staircase {
    /// Whether some corner is at least as high as `point` on both axes.
    #[inline(always)]
    pub(super) fn covers(&self, [x, y]: [f64; 2]) -> bool {
        let (_, after) = self.split_block(self.block_at(x), x);
        after.first().is_some_and(|corner| corner[1] >= y)
    }

    /// Adds a point that is not covered, and drops the corners that it covers.
    pub(super) fn insert(&mut self, [x, y]: [f64; 2]) {
        if self.blocks.is_empty() {
            self.blocks.push(Vec::with_capacity(SHORT));
        }
        let stays = |corner: &[f64; 2]| corner[1] > y;
        let home = self.block_at(x);
        let block = &mut self.blocks[home];
        // Each corner is dropped only once, so walking over them costs less than a second search.
        let start = count_leading(block, stays);
        let covered = block[start..].iter().take_while(|corner| corner[0] <= x).count();
        if covered == 0 {
            block.insert(start, [x, y]);
        } else {
            block[start] = [x, y];
            if covered > 1 {
                block.drain(start + 1..start + covered);
            }
        }
        if block.len() > BLOCK {
            let upper = block.split_off(BLOCK / 2);
            self.ends.insert(home, block[BLOCK / 2 - 1][0]);
            self.blocks.insert(home + 1, upper);
        }
        if start == 0 && home > 0 {
            // The covered corners may reach back into earlier blocks.
            let kept = self.blocks[..home].partition_point(|block| stays(&block[0]));
            self.blocks.drain(kept..home);
            self.ends.drain(kept..home);
            if let Some(block) = self.blocks[..kept].last_mut() {
                block.truncate(block.partition_point(stays));
                self.ends[kept - 1] = block[block.len() - 1][0];
            }
        }
    }

    /// The area that a point would add, if it is not covered and the region starts at the origin.
    pub(super) fn area_added_by(&self, [x, y]: [f64; 2]) -> f64 {
        let home = self.block_at(x);
        let (before, after) = self.split_block(home, x);
        let leftwards = self.blocks[..home].iter().flatten().chain(before).rev();
        let (mut right, mut floor) = (x, after.first().map_or(0.0, |corner| corner[1]));
        let mut area = 0.0;
        for corner in leftwards {
            area += (right - corner[0]) * (y - floor);
            if corner[1] >= y {
                return area;
            }
            [right, floor] = *corner;
        }
        area + right * (y - floor)
    }

    /// The block with the first corner at or beyond `x`, or else the last block.
    #[inline(always)]
    fn block_at(&self, x: f64) -> usize {
        self.ends.partition_point(|&end| end < x)
    }

    /// A block's corners before `x`, and the rest.
    #[inline(always)]
    fn split_block(&self, block: usize, x: f64) -> (&[[f64; 2]], &[[f64; 2]]) {
        let corners = self.blocks.get(block).map_or(&[][..], Vec::as_slice);
        corners.split_at(count_leading(corners, |corner| corner[0] < x))
    }
}

/// How many items come before the first of which `holds` is false. It is false of all later ones.
#[inline(always)]
pub(super) fn count_leading<T>(items: &[T], holds: impl Fn(&T) -> bool) -> usize {
    if items.len() > SHORT {
        return items.partition_point(holds);
    }
    items.iter().take_while(|item| holds(item)).count()
}
