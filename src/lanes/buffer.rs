//! The plain values that kernels exchange, whatever their instruction set.

use std::ops::{BitAnd, BitOr, Deref, DerefMut, Sub};

/// The most lanes that any [`SimdLevel`](super::SimdLevel) has.
pub const MAX_LANES: usize = 16;

/// One value per lane. A level with fewer than [`MAX_LANES`] lanes uses the first ones.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C, align(64))]
pub struct Lanes(pub [f32; MAX_LANES]);

impl Lanes {
    /// The same value in every lane.
    #[inline]
    pub const fn splat(value: f32) -> Self {
        Self([value; MAX_LANES])
    }

    /// Copies one lane of `rows` into `values`.
    #[inline]
    pub fn read_lane(rows: &[Self], lane: usize, values: &mut [f32]) {
        for (value, row) in values.iter_mut().zip(rows) {
            *value = row[lane];
        }
    }

    /// Copies `values` into one lane of `rows`.
    #[inline]
    pub fn write_lane(rows: &mut [Self], lane: usize, values: &[f32]) {
        for (row, &value) in rows.iter_mut().zip(values) {
            row[lane] = value;
        }
    }
}

impl Deref for Lanes {
    type Target = [f32; MAX_LANES];

    #[inline(always)]
    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl DerefMut for Lanes {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

/// A set of lanes. It iterates over their indices in increasing order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LaneSet(pub(super) u16);

impl LaneSet {
    /// No lane.
    pub const EMPTY: Self = Self(0);

    /// Lanes `0..count`, where `count` is at most [`MAX_LANES`].
    #[inline(always)]
    pub const fn first(count: usize) -> Self {
        Self(((1_u32 << count) - 1) as u16)
    }

    /// Whether `lane` is in the set.
    #[inline(always)]
    pub const fn contains(self, lane: usize) -> bool {
        self.0 >> lane & 1 == 1
    }

    /// Whether the set has no lane.
    #[inline(always)]
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Adds `lane`.
    #[inline(always)]
    pub const fn insert(&mut self, lane: usize) {
        self.0 |= 1 << lane;
    }

    /// Takes `lane` out.
    #[inline(always)]
    pub const fn remove(&mut self, lane: usize) {
        self.0 &= !(1 << lane);
    }

    /// The lanes in increasing order.
    #[inline(always)]
    pub fn iter(self) -> impl Iterator<Item = usize> {
        let mut rest = self.0;
        std::iter::from_fn(move || {
            // The remainder changes nothing, but spares the callers their bounds checks.
            let lane = (rest != 0).then(|| rest.trailing_zeros() as usize % MAX_LANES);
            rest &= rest.wrapping_sub(1);
            lane
        })
    }
}

impl BitAnd for LaneSet {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for LaneSet {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl Sub for LaneSet {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}
