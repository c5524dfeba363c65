//! The linear algebra of full CMA-ES, on upper triangles of 8 × 8 tiles.
//!
//! All heavy work is [`product`], which the compiler vectorizes across a tile's columns. Each entry
//! is thus summed in one fixed order, and has the same bits on every processor.

use serde::{Deserialize, Serialize};

use crate::lanes::SimdLevel;

const TILE: usize = 8;

/// Eight neighboring entries. A slice of these is a *panel*: a tall matrix of eight columns.
type Row = [f64; TILE];
type Tile = [Row; TILE];

/// A pivot below this share of its diagonal entry is mostly rounding error.
const MIN_PIVOT: f64 = 1e-14;

/// A symmetric or upper triangular matrix, padded with zeros to whole tiles. Its panels lie one
/// after the other, each reaching down to its tile on the diagonal.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Triangle {
    pub size: usize,
    pub values: Vec<f64>,
}

/// The number of tiles in the panels before this one.
fn tiles_before(panel: usize) -> usize {
    panel * (panel + 1) / 2
}

fn position(row: usize, column: usize) -> usize {
    (tiles_before(column / TILE) * TILE + row) * TILE + column % TILE
}

impl Triangle {
    pub(super) fn identity(size: usize) -> Self {
        let values = vec![0.0; tiles_before(size.div_ceil(TILE)) * TILE * TILE];
        let mut identity = Self { size, values };
        identity.map_diagonal(|_| 1.0);
        identity
    }

    pub(super) fn diagonal(&self) -> impl Iterator<Item = f64> {
        (0..self.size).map(|index| self.values[position(index, index)])
    }

    pub(super) fn map_diagonal(&mut self, change: impl Fn(f64) -> f64) {
        for index in 0..self.size {
            let entry = &mut self.values[position(index, index)];
            *entry = change(*entry);
        }
    }

    fn panel_count(&self) -> usize {
        self.size.div_ceil(TILE)
    }

    #[inline(always)]
    fn panel(&self, index: usize) -> &[Tile] {
        &self.values.as_chunks().0.as_chunks().0[tiles_before(index)..tiles_before(index + 1)]
    }

    #[inline(always)]
    fn tile_mut(&mut self, row: usize, panel: usize) -> &mut Tile {
        &mut self.values.as_chunks_mut().0.as_chunks_mut().0[tiles_before(panel) + row]
    }

    /// `outputs = inputs × self`, for a triangular `self`. Both hold rows of `size` values.
    pub(super) fn multiply(&self, level: SimdLevel, inputs: &[f32], outputs: &mut [f64]) {
        let size = self.size;
        let mut transposed = vec![[0.0; TILE]; inputs.len().div_ceil(TILE * size) * size];
        for (index, input) in inputs.chunks(size).enumerate() {
            for (row, &value) in transposed[index / TILE * size..].iter_mut().zip(input) {
                row[index % TILE] = value.into();
            }
        }
        for panel in 0..self.panel_count() {
            let start = panel * TILE;
            let width = TILE.min(size - start);
            for (inputs, outputs) in transposed.chunks(size).zip(outputs.chunks_mut(TILE * size)) {
                let tile = level.vectorize(
                    #[inline(always)]
                    || product(inputs, self.panel(panel).as_flattened()),
                );
                for (output, row) in outputs.chunks_mut(size).zip(&tile) {
                    output[start..][..width].copy_from_slice(&row[..width]);
                }
            }
        }
    }

    /// `self = keep × self + Σ weight × vector × vectorᵀ`, for a symmetric `self`.
    pub(super) fn add_outer_products(
        &mut self,
        level: SimdLevel,
        keep: f64,
        terms: &[(f64, &[f64])],
    ) {
        let count = terms.len();
        let mut plain = vec![[0.0; TILE]; self.panel_count() * count];
        let mut weighted = plain.clone();
        for (term, (weight, vector)) in terms.iter().enumerate() {
            for (panel, values) in vector.chunks(TILE).enumerate() {
                let index = panel * count + term;
                plain[index][..values.len()].copy_from_slice(values);
                weighted[index] = plain[index].map(|value| weight * value);
            }
        }
        level.vectorize(
            #[inline(always)]
            || {
                for (panel, right) in plain.chunks(count).enumerate() {
                    for (row, left) in weighted.chunks(count).take(panel + 1).enumerate() {
                        let sums = product(left, right);
                        let entries = self.tile_mut(row, panel).as_flattened_mut();
                        for (entry, sum) in entries.iter_mut().zip(sums.as_flattened()) {
                            *entry = keep.mul_add(*entry, *sum);
                        }
                    }
                    // Nothing reads below the diagonal, so rounding errors would pile up there.
                    for (index, row) in self.tile_mut(panel, panel).iter_mut().enumerate() {
                        row[..index].fill(0.0);
                    }
                }
            },
        );
    }

    /// Becomes the Cholesky factor U of `matrix` = UᵀU (Golub and Van Loan 2013, section 4.2.9).
    /// Gives `false`, and is left half done, if `matrix` is not safely positive definite.
    #[must_use]
    pub(super) fn factorize(&mut self, level: SimdLevel, matrix: &Self) -> bool {
        level.vectorize(
            #[inline(always)]
            || {
                for panel in 0..self.panel_count() {
                    for row in 0..=panel {
                        let (left, right) = (&self.panel(row)[..row], &self.panel(panel)[..row]);
                        let known = product(left.as_flattened(), right.as_flattened());
                        let original = &matrix.panel(panel)[row];
                        let mut rest = *original;
                        for index in 0..TILE {
                            subtract(&mut rest[index], 1.0, known[index]);
                        }
                        if row < panel {
                            solve(&mut rest, &self.panel(row)[row]);
                        } else if !factorize_corner(&mut rest, original, self.size - panel * TILE) {
                            return false;
                        }
                        *self.tile_mut(row, panel) = rest;
                    }
                }
                true
            },
        )
    }
}

/// `leftᵀ × right`, over as many rows as both panels have.
#[inline(always)]
fn product(left: &[Row], right: &[Row]) -> Tile {
    // Half a tile of sums fits in the registers of AVX2.
    const HALF: usize = TILE / 2;
    let mut tile = [[0.0; TILE]; TILE];
    for half in 0..2 {
        let mut sums = [[0.0; TILE]; HALF];
        for (left, right) in left.iter().zip(right) {
            for row in 0..HALF {
                for column in 0..TILE {
                    sums[row][column] =
                        left[half * HALF + row].mul_add(right[column], sums[row][column]);
                }
            }
        }
        tile[half * HALF..][..HALF].copy_from_slice(&sums);
    }
    tile
}

/// `row −= factor × other`.
#[inline(always)]
fn subtract(row: &mut Row, factor: f64, other: Row) {
    for column in 0..TILE {
        row[column] = (-factor).mul_add(other[column], row[column]);
    }
}

/// One step of forward substitution: divides row `index` by `factors[index]`, and takes it out of
/// each later row as often as `factors` says.
#[inline(always)]
fn eliminate(tile: &mut Tile, index: usize, factors: &Row) {
    let mut done = tile[index];
    for entry in &mut done {
        *entry /= factors[index];
    }
    tile[index] = done;
    for later in index + 1..TILE {
        subtract(&mut tile[later], factors[later], done);
    }
}

/// `tile = corner⁻ᵀ × tile`, for a triangular `corner`.
#[inline(always)]
fn solve(tile: &mut Tile, corner: &Tile) {
    for (index, factors) in corner.iter().enumerate() {
        eliminate(tile, index, factors);
    }
}

/// Cholesky's method on the first `size` rows of a diagonal tile, which began as `original`.
#[inline(always)]
fn factorize_corner(tile: &mut Tile, original: &Tile, size: usize) -> bool {
    for index in 0..TILE.min(size) {
        let pivot = tile[index][index];
        if !(pivot.is_finite() && pivot > MIN_PIVOT * original[index][index].abs()) {
            return false;
        }
        tile[index][..index].fill(0.0);
        let root = pivot.sqrt();
        let factors = tile[index].map(|entry| entry / root);
        eliminate(tile, index, &factors);
    }
    true
}

#[cfg(test)]
mod tests {
    use ndarray::Array2;

    use super::*;
    use crate::Seed;

    fn random_rows(seed: u64, rows: usize, size: usize) -> Array2<f32> {
        let mut values = Array2::zeros((rows, size));
        Seed(seed).fill_normal(values.as_slice_mut().unwrap());
        values
    }

    /// The factor of `I / 2 + 2 VᵀV`, read out by multiplying the identity with it.
    fn factor(level: SimdLevel, vectors: &Array2<f64>) -> Array2<f64> {
        let size = vectors.ncols();
        let terms: Vec<_> =
            vectors.as_slice().unwrap().chunks(size).map(|row| (2.0, row)).collect();
        let (mut matrix, mut factor) = (Triangle::identity(size), Triangle::identity(size));
        matrix.add_outer_products(level, 0.5, &terms);
        assert!(factor.factorize(level, &matrix));
        let (identity, mut dense) = (Array2::eye(size), Array2::zeros((size, size)));
        factor.multiply(level, identity.as_slice().unwrap(), dense.as_slice_mut().unwrap());
        dense
    }

    #[test]
    fn the_factor_times_itself_is_the_matrix_with_the_same_bits_on_every_level() {
        for size in [1, 7, 8, 9, 35] {
            let vectors = random_rows(1, 11, size).mapv(f64::from);
            let matrix = Array2::<f64>::eye(size) * 0.5 + vectors.t().dot(&vectors) * 2.0;
            let upper = factor(SimdLevel::SCALAR, &vectors);
            // Entries below 100, each from a few dozen roundings.
            assert!((upper.t().dot(&upper) - matrix).iter().all(|error| error.abs() < 1e-12));
            assert!(SimdLevel::available().all(|level| factor(level, &vectors) == upper));
        }
    }

    #[test]
    fn an_indefinite_matrix_has_no_factor() {
        let (level, mut matrix) = (SimdLevel::best(), Triangle::identity(20));
        matrix.add_outer_products(level, 1.0, &[(-0.06, &[1.0; 20])]);
        assert!(!Triangle::identity(20).factorize(level, &matrix));
    }
}
