//! A box of real vectors.

use std::ops::RangeInclusive;
use std::sync::Arc;

use rand::Rng;

use super::{Problem, Weights};
use crate::error::{check_range, check_size};
use crate::{Error, Result, Seed};

/// The most genes that bounds may have.
const MAX_GENES: usize = 10_000_000;

/// The range that each gene must lie in.
///
/// ```
/// use ethogram::Problem;
/// use ethogram::optimizer::Bounds;
///
/// let bounds = Bounds::new([0.0..=1.0, 10.0..=20.0])?;
/// let genome = Problem::within(&bounds).initial_genome(0);
/// assert!(genome[0] <= 1.0 && genome[1] >= 10.0);
/// # Ok::<(), ethogram::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Bounds(Arc<[RangeInclusive<f32>]>);

impl Bounds {
    /// One finite range per gene, for up to 10⁷ genes. A range of one value fixes its gene.
    pub fn new(ranges: impl IntoIterator<Item = RangeInclusive<f32>>) -> Result<Self> {
        let ranges: Arc<[_]> = ranges.into_iter().take(MAX_GENES + 1).collect();
        check_range("genes", ranges.len(), 1..=MAX_GENES)?;
        for (gene, range) in ranges.iter().enumerate() {
            if range.is_empty() || !(range.end() - range.start()).is_finite() {
                let expected = "a range from low to high, of finite width";
                return Err(Error::setting(
                    format!("bounds[{gene}]"),
                    expected,
                    format!("{range:?}"),
                ));
            }
        }
        Ok(Self(ranges))
    }

    /// The same range for each of `genes` genes.
    pub fn cube(genes: usize, range: RangeInclusive<f32>) -> Result<Self> {
        check_range("genes", genes, 1..=MAX_GENES)?;
        Self::new(std::iter::repeat_n(range, genes))
    }

    /// The range of each gene.
    pub fn ranges(&self) -> &[RangeInclusive<f32>] {
        &self.0
    }

    /// A genome drawn uniformly from the box.
    pub(super) fn sample(&self, seed: Seed) -> Weights {
        let mut generator = seed.generator();
        let draw = |range: &RangeInclusive<f32>| {
            let (low, high) = range.clone().into_inner();
            (low + generator.random::<f32>() * (high - low)).min(high)
        };
        self.0.iter().map(draw).collect()
    }

    /// Refuses a genome outside the box.
    pub(super) fn check(&self, genome: &Weights) -> Result<()> {
        check_size("genes, one per range of the bounds", self.0.len(), genome.len())?;
        let mut genes = genome.iter().zip(self.ranges()).enumerate();
        match genes.find(|(_, (value, range))| !range.contains(value)) {
            None => Ok(()),
            Some((gene, (value, range))) => {
                Err(Error::usage(format!("gene {gene} is {value}, outside its bounds {range:?}")))
            }
        }
    }

    /// The bounds in short, for settings: how many genes in a row have which low and high.
    pub(super) fn runs(&self) -> Vec<(usize, f32, f32)> {
        let runs = self.0.chunk_by(|a, b| a == b);
        runs.map(|run| (run.len(), *run[0].start(), *run[0].end())).collect()
    }
}

impl Problem<Weights> {
    /// One objective and seed 0, with first genomes drawn uniformly within `bounds`.
    pub fn within(bounds: &Bounds) -> Self {
        let bounds = bounds.clone();
        Self::sampling(move |seed| bounds.sample(seed))
    }
}
