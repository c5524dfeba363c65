//! A fully connected layer with other weights in each lane.

use std::ops::Range;

use super::layers::{Activation, Layer, Shape};
use crate::Weights;
use crate::lanes::Real;

/// Each weight is used once a step, so the time goes into fetching them. They lie in the order in
/// which they are read: block by block, and within a block the biases and then input by input.
pub(super) struct Dense<R> {
    shape: Shape,
    weights: Vec<R>,
    /// The place of each weight in the genome.
    genes: Vec<u32>,
}

/// Cuts the units into blocks that are summed side by side, which hides the latency of each sum.
#[inline(always)]
fn next_block(start: usize, units: usize) -> Option<Range<usize>> {
    let size = match units - start {
        0 => return None,
        left @ 1..4 => left,
        4..8 => 4,
        _ => 8,
    };
    Some(start..start + size)
}

impl<R: Real> Dense<R> {
    pub(super) fn new(cpu: R::Cpu, layer: &Layer) -> Self {
        let Shape { inputs, units, .. } = layer.shape;
        let mut genes = Vec::new();
        for block in
            std::iter::successors(next_block(0, units), |block| next_block(block.end, units))
        {
            genes.extend(block.clone().map(|unit| (layer.biases.start + unit) as u32));
            for input in 0..inputs {
                genes.extend(
                    block.clone().map(|unit| (layer.weights.start + unit * inputs + input) as u32),
                );
            }
        }
        Self { shape: layer.shape, weights: vec![R::splat(cpu, 0.0); genes.len()], genes }
    }

    pub(super) fn shape(&self) -> Shape {
        self.shape
    }

    pub(super) fn load(&mut self, lane: usize, genome: &Weights) {
        for (weight, &gene) in self.weights.iter_mut().zip(&self.genes) {
            weight.set_lane(lane, genome[gene as usize].into());
        }
    }

    /// Computes the units from the first of `inputs` into the first of `outputs`.
    pub(super) fn apply(&self, cpu: R::Cpu, inputs: &[R], outputs: &mut [R]) {
        R::vectorize(
            cpu,
            #[inline(always)]
            || {
                let inputs = &inputs[..self.shape.inputs];
                let mut start = 0;
                while let Some(block) = next_block(start, self.shape.units) {
                    let weights = &self.weights[block.start * (inputs.len() + 1)..];
                    start = block.end;
                    let outputs = &mut outputs[block];
                    match outputs.len() {
                        1 => weighted_sums::<R, 1>(weights, inputs, outputs),
                        2 => weighted_sums::<R, 2>(weights, inputs, outputs),
                        3 => weighted_sums::<R, 3>(weights, inputs, outputs),
                        4 => weighted_sums::<R, 4>(weights, inputs, outputs),
                        _ => weighted_sums::<R, 8>(weights, inputs, outputs),
                    }
                    // Block by block, so that this arithmetic overlaps the next block's fetches.
                    activate(self.shape.activation, outputs);
                }
            },
        );
    }
}

#[inline(always)]
fn weighted_sums<R: Real, const UNITS: usize>(weights: &[R], inputs: &[R], outputs: &mut [R]) {
    let (rows, _) = weights.as_chunks::<UNITS>();
    let mut sums = rows[0];
    for (row, &input) in rows[1..].iter().zip(inputs) {
        for unit in 0..UNITS {
            sums[unit] = row[unit].mul_add(input, sums[unit]);
        }
    }
    outputs.copy_from_slice(&sums);
}

#[inline(always)]
fn activate<R: Real>(activation: Activation, sums: &mut [R]) {
    match activation {
        Activation::Tanh => {
            for sum in sums {
                *sum = sum.tanh();
            }
        }
        Activation::Relu => {
            for sum in sums {
                *sum = sum.constant(0.0).max(*sum);
            }
        }
        Activation::Sigmoid => {
            for sum in sums {
                *sum = (*sum * 0.5).tanh() * 0.5 + 0.5;
            }
        }
        Activation::Linear => {}
    }
}
