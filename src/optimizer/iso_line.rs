//! The Iso+LineDD operator of Vassiliades and Mouret (2018), *Discovering the Elite Hypervolume by
//! Leveraging Interspecies Correlation*, GECCO.

use ndarray::Zip;
use rand::Rng;

use super::{Variation, Weights};
use crate::error::{check_not_negative, check_size};
use crate::random::Generator;
use crate::{Error, Result, Seed, Settings};

/// Gaussian noise on every gene, plus a Gaussian step along the line to the other parent.
///
/// Good solutions tend to have much in common, so that line is a good direction to search in. Genes
/// have no bounds, which suits the weights of a network.
///
/// ```
/// use ethogram::optimizer::IsoLine;
///
/// let mutation_only = IsoLine::builder().sigma(0.02).line_sigma(0.0).build()?;
/// # Ok::<(), ethogram::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct IsoLine {
    sigma: f32,
    line_sigma: f32,
}

/// The settings of [`IsoLine`].
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct IsoLineBuilder(IsoLine);

impl Default for IsoLine {
    fn default() -> Self {
        Self { sigma: 0.01, line_sigma: 0.2 }
    }
}

impl IsoLine {
    /// The paper's settings, which are also the [`Default`].
    pub fn builder() -> IsoLineBuilder {
        IsoLineBuilder(Self::default())
    }

    fn child(&self, parent: &Weights, other: &Weights, seed: Seed) -> Weights {
        // One more number than there are genes, for the step along the line.
        let mut noise = vec![0.0; parent.len() + 1];
        seed.fill_normal(&mut noise);
        let along = self.line_sigma * noise.pop().unwrap_or_default();
        let mut child = Weights::from(noise);
        Zip::from(&mut child).and(parent).and(other).for_each(|gene, &own, &other| {
            *gene = own + self.sigma * *gene + along * (other - own);
        });
        child
    }
}

impl IsoLineBuilder {
    /// The standard deviation of the noise on each gene. Default 0.01.
    pub fn sigma(self, sigma: f32) -> Self {
        Self(IsoLine { sigma, ..self.0 })
    }

    /// That of the step along the line, as a share of the parents' distance. Default 0.2.
    pub fn line_sigma(self, line_sigma: f32) -> Self {
        Self(IsoLine { line_sigma, ..self.0 })
    }

    /// Checks the settings.
    pub fn build(self) -> Result<IsoLine> {
        check_not_negative("sigma", self.0.sigma)?;
        check_not_negative("line_sigma", self.0.line_sigma)?;
        Ok(self.0)
    }
}

impl Variation<Weights> for IsoLine {
    fn children(&self, [first, second]: [&Weights; 2], generator: &mut Generator) -> [Weights; 2] {
        let seed = Seed(generator.random());
        [self.child(first, second, seed.at(0)), self.child(second, first, seed.at(1))]
    }

    fn check_genome(&self, genome: &Weights) -> Result<()> {
        check_weights(genome)
    }

    fn check_parents(&self, [first, second]: [&Weights; 2]) -> Result<()> {
        check_size("genes in every genome", first.len(), second.len())
    }

    fn settings(&self) -> Settings {
        Settings::new("iso-line").with("sigma", self.sigma).with("line_sigma", self.line_sigma)
    }
}

/// Refuses a genome that no amount of noise could mend.
pub(super) fn check_weights(genome: &Weights) -> Result<()> {
    if genome.is_empty() || !genome.iter().all(|gene| gene.is_finite()) {
        return Err(Error::usage("a genome needs at least one gene, and all must be finite"));
    }
    Ok(())
}
