//! Fully connected layers: where their weights lie in a genome, how they start, and how they are saved.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::Fields;
use super::interface::field;
use crate::error::{check_range, check_size};
use crate::{Error, Result, Seed, Weights};

const MAX_LAYERS: usize = 256;
const MAX_PARAMETERS: usize = 10_000_000;

/// What a unit does to the weighted sum of its inputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Activation {
    /// `tanh x`, between −1 and 1.
    Tanh,
    /// `max(x, 0)`.
    Relu,
    /// `1 / (1 + exp(−x))`, between 0 and 1.
    Sigmoid,
    /// `x`.
    Linear,
}

/// The shape of a layer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Shape {
    pub inputs: usize,
    pub units: usize,
    pub activation: Activation,
}

/// A layer, and where its numbers lie in the genome.
#[derive(Clone, Debug)]
pub(super) struct Layer {
    pub shape: Shape,
    pub biases: Range<usize>,
    /// Unit by unit.
    pub weights: Range<usize>,
}

/// A layer as a policy file spells it.
#[derive(Serialize, Deserialize)]
struct SavedLayer {
    /// Indexed by unit, then by input.
    weights: Vec<Vec<f32>>,
    biases: Vec<f32>,
    activation: Activation,
}

/// The layers of a network. Its genome holds all their biases and then all their weights, which is
/// the order that the crossover of Massagué Respall and Nolfi (2021) cuts.
#[derive(Clone, Debug)]
pub(super) struct Layers(Vec<Layer>);

impl Layers {
    pub(super) fn new(shapes: &[Shape]) -> Result<Self> {
        check_range("layers", shapes.len(), 1..=MAX_LAYERS)?;
        let mut parameters = 0_usize;
        for shape in shapes {
            check_range("units of a layer", shape.units, 1..=MAX_PARAMETERS)?;
            check_range("inputs of a layer", shape.inputs, 1..=MAX_PARAMETERS)?;
            parameters = parameters.saturating_add(shape.units.saturating_mul(shape.inputs + 1));
        }
        check_range("parameters of the network", parameters, 1..=MAX_PARAMETERS)?;

        let (mut biases, mut weights) = (0..0, 0..shapes.iter().map(|shape| shape.units).sum());
        let place = |&shape: &Shape| {
            biases = biases.end..biases.end + shape.units;
            weights = weights.end..weights.end + shape.units * shape.inputs;
            Layer { shape, biases: biases.clone(), weights: weights.clone() }
        };
        Ok(Self(shapes.iter().map(place).collect()))
    }

    /// The layers that a policy file describes.
    pub(super) fn for_file(fields: &Fields) -> Result<Self> {
        let saved: Vec<SavedLayer> = field(fields, "layers")?;
        Self::new(&saved.iter().map(SavedLayer::shape).collect::<Vec<_>>())
    }

    pub(super) fn as_slice(&self) -> &[Layer] {
        &self.0
    }

    pub(super) fn parameter_count(&self) -> usize {
        self.0.last().map_or(0, |layer| layer.weights.end)
    }

    /// Biases of zero, and for each unit Gaussian weights scaled to length 1. In the last layer the
    /// length is 0.01, so that the first actions are gentle.
    pub(super) fn initial_genome(&self, seed: Seed) -> Weights {
        let mut genome = vec![0.0; self.parameter_count()];
        for (index, layer) in self.0.iter().enumerate() {
            let weights = &mut genome[layer.weights.clone()];
            seed.at(index as u64).fill_normal(weights);
            let wanted = if index + 1 == self.0.len() { 0.01 } else { 1.0 };
            for unit in weights.chunks_mut(layer.shape.inputs) {
                let length = unit.iter().map(|weight| weight * weight).sum::<f32>().sqrt();
                unit.iter_mut()
                    .for_each(|weight| *weight *= wanted / length.max(f32::MIN_POSITIVE));
            }
        }
        genome.into()
    }

    pub(super) fn check_genome(&self, genome: &Weights) -> Result<()> {
        check_size("weights in the genome", self.parameter_count(), genome.len())
    }

    pub(super) fn write_genome(&self, genome: &Weights) -> Result<Fields> {
        let genome = genome.to_vec();
        check_finite(&genome)?;
        let save = |layer: &Layer| SavedLayer {
            weights: genome[layer.weights.clone()]
                .chunks(layer.shape.inputs)
                .map(<[f32]>::to_vec)
                .collect(),
            biases: genome[layer.biases.clone()].to_vec(),
            activation: layer.shape.activation,
        };
        let layers = serde_json::to_value(self.0.iter().map(save).collect::<Vec<_>>());
        Ok(Fields::from_iter([(
            "layers".to_owned(),
            layers.map_err(|error| Error::format("layers", error))?,
        )]))
    }

    pub(super) fn read_genome(&self, fields: &Fields) -> Result<Weights> {
        let saved: Vec<SavedLayer> = field(fields, "layers")?;
        check_size("layers", self.0.len(), saved.len())?;
        for (index, (layer, saved)) in self.0.iter().zip(&saved).enumerate() {
            let Shape { inputs, units, activation } = layer.shape;
            check_size(&format!("rows of weights in layer {index}"), units, saved.weights.len())?;
            check_size(&format!("biases in layer {index}"), units, saved.biases.len())?;
            let what = format!("weights in each row of layer {index}");
            saved.weights.iter().try_for_each(|row| check_size(&what, inputs, row.len()))?;
            if saved.activation != activation {
                let (name, got) = (format!("activation of layer {index}"), saved.activation);
                return Err(Error::setting(name, format!("{activation:?}"), format!("{got:?}")));
            }
        }
        let biases = saved.iter().flat_map(|layer| &layer.biases);
        let weights = saved.iter().flat_map(|layer| layer.weights.iter().flatten());
        let genome: Vec<f32> = biases.chain(weights).copied().collect();
        check_finite(&genome)?;
        Ok(genome.into())
    }
}

impl SavedLayer {
    fn shape(&self) -> Shape {
        let inputs = self.weights.first().map_or(0, Vec::len);
        Shape { inputs, units: self.weights.len(), activation: self.activation }
    }
}

fn check_finite(genome: &[f32]) -> Result<()> {
    match genome.iter().find(|weight| !weight.is_finite()) {
        Some(weight) => Err(Error::setting("weights", "finite in single precision", weight)),
        None => Ok(()),
    }
}
