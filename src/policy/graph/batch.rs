//! Networks of different shapes, one in each lane.
//!
//! Each network is a dense matrix with zeros for the links that it lacks, padded to the largest
//! network in a live lane. Padding changes no bit: a padded neuron's value is held at 0 whatever the
//! inputs are, so its terms add ±0 to a sum, and the logistic function ignores the sign of a zero.

use super::{Graph, GraphGenome, Neuron};
use crate::lanes::{Kernel, LaneSet, Lanes, MAX_LANES, Mask, Real};
use crate::policy::BatchPolicy;

/// This many neurons are summed together, so that each source is loaded once for all of them.
const BLOCK: usize = 4;

/// The biases and incoming weights of [`BLOCK`] neurons.
///
/// They are stored halved, since the logistic function of `x` is `(1 + tanh(x / 2)) / 2`.
#[derive(Clone, Default)]
struct Block {
    biases: [Lanes; BLOCK],
    from_inputs: Vec<[Lanes; BLOCK]>,
    from_hidden: Vec<[Lanes; BLOCK]>,
}

pub(super) struct NewBatch<'a>(pub(super) &'a Graph);

impl Kernel for NewBatch<'_> {
    type Output = Box<dyn BatchPolicy<GraphGenome>>;

    fn run<R: Real>(self, cpu: R::Cpu) -> Self::Output {
        let [middle, reach] = self.0.middle_and_reach().map(|value| R::scalar(value.into()));
        Box::new(Batch::<R> {
            cpu,
            middle,
            reach,
            networks: Networks {
                inputs: self.0.wiring.inputs,
                outputs: self.0.wiring.outputs(),
                ..Networks::default()
            },
        })
    }
}

#[derive(Default)]
struct Networks {
    inputs: usize,
    outputs: usize,
    /// The outputs, and after them the hidden neurons.
    blocks: Vec<Block>,
    /// For each hidden neuron, the lanes whose networks have it.
    present: Vec<LaneSet>,
    /// The hidden values of the last step.
    hidden: Vec<Lanes>,
    /// Where this step's go.
    next: Vec<Lanes>,
    /// The links in each lane, so that a load clears these rather than the whole matrix.
    links: [Vec<[Neuron; 2]>; MAX_LANES],
}

impl Networks {
    fn grow(&mut self, hidden: usize) {
        if hidden <= self.present.len() && !self.blocks.is_empty() {
            return;
        }
        self.blocks.resize((self.outputs + hidden).div_ceil(BLOCK), Block::default());
        for block in &mut self.blocks {
            block.from_inputs.resize(self.inputs, Default::default());
            block.from_hidden.resize(hidden, Default::default());
        }
        self.present.resize(hidden, LaneSet::EMPTY);
        self.hidden.resize(hidden, Lanes::default());
        self.next.resize(hidden, Lanes::default());
    }

    fn weight(&mut self, [from, to]: [Neuron; 2]) -> &mut Lanes {
        let target = match to {
            Neuron::Output(index) => index,
            Neuron::Hidden(index) => self.outputs + index,
            Neuron::Input(_) => unreachable!("`check_genome` refuses a link to an input"),
        };
        let block = &mut self.blocks[target / BLOCK];
        match from {
            Neuron::Input(index) => &mut block.from_inputs[index][target % BLOCK],
            Neuron::Hidden(index) => &mut block.from_hidden[index][target % BLOCK],
            Neuron::Output(_) => unreachable!("`check_genome` refuses a link from an output"),
        }
    }

    fn load(&mut self, lane: usize, genome: &GraphGenome) {
        self.grow(genome.hidden_biases.len());
        let mut links = std::mem::take(&mut self.links[lane]);
        for ends in links.drain(..) {
            self.weight(ends)[lane] = 0.0;
        }
        for link in &genome.links {
            self.weight([link.from, link.to])[lane] = link.weight / 2.0;
            links.push([link.from, link.to]);
        }
        self.links[lane] = links;

        let rows = self.blocks.iter_mut().flat_map(|block| &mut block.biases);
        for (row, bias) in rows.zip(genome.output_biases.iter().chain(&genome.hidden_biases)) {
            row[lane] = bias / 2.0;
        }
        for (index, present) in self.present.iter_mut().enumerate() {
            present.remove(lane);
            if index < genome.hidden_biases.len() {
                present.insert(lane);
            }
            (self.hidden[index][lane], self.next[index][lane]) = (0.0, 0.0);
        }
    }
}

struct Batch<R: Real> {
    cpu: R::Cpu,
    /// The middle of the outputs' range, and half its width.
    middle: R::Scalar,
    reach: R::Scalar,
    networks: Networks,
}

impl<R: Real> BatchPolicy<GraphGenome> for Batch<R> {
    fn load(&mut self, lane: usize, genome: &GraphGenome) {
        self.networks.load(lane, genome);
    }

    fn act(&mut self, live: LaneSet, inputs: &[Lanes], outputs: &mut [Lanes]) {
        R::vectorize(
            self.cpu,
            #[inline(always)]
            || self.update(live, inputs, outputs),
        );
    }
}

impl<R: Real> Batch<R> {
    #[inline(always)]
    fn update(&mut self, live: LaneSet, inputs: &[Lanes], outputs: &mut [Lanes]) {
        let cpu = self.cpu;
        let Networks { outputs: output_count, blocks, present, hidden, next, .. } =
            &mut self.networks;
        let mut used = 0;
        while used < present.len() && !(present[used] & live).is_empty() {
            used += 1;
        }
        let neurons = *output_count + used;
        let (middle, reach) = (R::broadcast(cpu, self.middle), R::broadcast(cpu, self.reach));
        let (zero, half) = (R::splat(cpu, 0.0), R::splat(cpu, 0.5));

        for (number, block) in blocks.iter().take(neurons.div_ceil(BLOCK)).enumerate() {
            let mut sums = [zero; BLOCK];
            for (sum, bias) in sums.iter_mut().zip(&block.biases) {
                *sum = R::load(cpu, bias);
            }
            // The hidden values come first, as they are ready long before the inputs.
            add_products(&mut sums, &block.from_hidden, &hidden[..used]);
            add_products(&mut sums, &block.from_inputs, inputs);
            for (place, sum) in sums.into_iter().enumerate() {
                let neuron = number * BLOCK + place;
                if neuron < *output_count {
                    sum.tanh().mul_add(reach, middle).store(&mut outputs[neuron]);
                } else if neuron < neurons {
                    let index = neuron - *output_count;
                    let present = Mask::from_set(cpu, present[index]);
                    R::select(present, sum.tanh().mul_add(half, half), zero)
                        .store(&mut next[index]);
                }
            }
        }
        std::mem::swap(hidden, next);
    }
}

#[inline(always)]
fn add_products<R: Real>(sums: &mut [R; BLOCK], weights: &[[Lanes; BLOCK]], sources: &[Lanes]) {
    let cpu = sums[0].cpu();
    for (weights, source) in weights.iter().zip(sources) {
        let source = R::load(cpu, source);
        for place in 0..BLOCK {
            sums[place] = R::load(cpu, &weights[place]).mul_add(source, sums[place]);
        }
    }
}
