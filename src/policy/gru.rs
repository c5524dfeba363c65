//! The gated recurrent unit of Cho et al., *Learning phrase representations using RNN
//! encoder-decoder for statistical machine translation*, EMNLP 2014.

use super::dense::Dense;
use super::layers::{Activation, Layers, Shape};
use super::{BatchPolicy, Controller, Fields, Policy, Wiring, one_lane_controller};
use crate::lanes::{Kernel, LaneSet, Lanes, Real};
use crate::{Result, Seed, Settings, SimdLevel, Spec, Weights};

/// A network with a memory `h`, which is zero at the start of each episode.
///
/// For inputs `x`, each step computes three layers:
///
/// ```text
/// [z, r] = sigmoid(W₀ [x, h] + b₀)
///      h = z·h + (1 − z)·tanh(W₁ [x, r·h] + b₁)
/// output = W₂ h + b₂
/// ```
///
/// ```
/// use ethogram::Spec;
/// use ethogram::policy::Gru;
///
/// let policy = Gru::builder().hidden(8).build(&Spec::new("maze", 4, 2))?;
/// assert_eq!(policy.parameter_count(), 3 * 8 * 13 + 2 * 9);
/// # Ok::<(), ethogram::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Gru {
    wiring: Wiring,
    pub(super) hidden: usize,
    pub(super) layers: Layers,
}

/// The settings of a [`Gru`].
#[derive(Clone, Debug)]
#[must_use]
pub struct GruBuilder {
    hidden: usize,
    normalize: bool,
    action_noise: f32,
}

impl GruBuilder {
    /// The number of units in the memory. Default: 16.
    pub fn hidden(self, hidden: usize) -> Self {
        Self { hidden, ..self }
    }

    /// See [`Wiring::normalize`](field@Wiring::normalize). Default: yes.
    pub fn normalize(self, normalize: bool) -> Self {
        Self { normalize, ..self }
    }

    /// See [`Wiring::action_noise`](field@Wiring::action_noise). Default: 0.01.
    pub fn action_noise(self, action_noise: f32) -> Self {
        Self { action_noise, ..self }
    }

    /// The network for this task. It may have ten million parameters.
    pub fn build(self, spec: &Spec) -> Result<Gru> {
        Gru::new(
            Wiring::new(spec).normalize(self.normalize).action_noise(self.action_noise),
            self.hidden,
        )
    }
}

impl Gru {
    pub(super) const KIND: &str = "gru";

    /// Update gates start at sigmoid(2) = 0.88, so that the memory fades over many steps. From the
    /// usual 0.5, what an early input leaves behind is too faint for selection to find.
    const UPDATE_BIAS: f32 = 2.0;

    /// Starts from the default settings.
    pub fn builder() -> GruBuilder {
        GruBuilder { hidden: 16, normalize: true, action_noise: 0.01 }
    }

    /// The number of weights and biases.
    pub fn parameter_count(&self) -> usize {
        self.layers.parameter_count()
    }

    fn new(wiring: Wiring, hidden: usize) -> Result<Self> {
        wiring.check()?;
        let inputs = wiring.inputs.saturating_add(hidden);
        let layers = Layers::new(&[
            Shape { inputs, units: hidden.saturating_mul(2), activation: Activation::Sigmoid },
            Shape { inputs, units: hidden, activation: Activation::Tanh },
            Shape { inputs: hidden, units: wiring.outputs(), activation: Activation::Linear },
        ])?;
        Ok(Self { wiring, hidden, layers })
    }

    pub(super) fn for_file(wiring: Wiring, fields: &Fields) -> Result<Self> {
        Self::new(wiring, Layers::for_file(fields)?.as_slice()[0].shape.units / 2)
    }
}

impl Policy for Gru {
    type Genome = Weights;

    fn wiring(&self) -> Wiring {
        self.wiring
    }

    fn initial_genome(&self, seed: Seed) -> Weights {
        let mut genome = self.layers.initial_genome(seed);
        genome.iter_mut().take(self.hidden).for_each(|bias| *bias = Self::UPDATE_BIAS);
        genome
    }

    fn controller(&self, genome: &Weights) -> Controller {
        one_lane_controller(SimdLevel::SCALAR.dispatch(self), genome)
    }

    fn check_genome(&self, genome: &Weights) -> Result<()> {
        self.layers.check_genome(genome)
    }

    fn batch(&self, simd: SimdLevel) -> Option<Box<dyn BatchPolicy<Weights>>> {
        Some(simd.dispatch(self))
    }

    fn settings(&self) -> Settings {
        Settings::new(Self::KIND).with("hidden", self.hidden)
    }

    fn write_genome(&self, genome: &Weights) -> Result<Fields> {
        self.layers.write_genome(genome)
    }

    fn read_genome(&self, fields: &Fields) -> Result<Weights> {
        self.layers.read_genome(fields)
    }
}

struct GruLanes<R: Real> {
    cpu: R::Cpu,
    layers: [Dense<R>; 3],
    memory: Vec<R>,
    /// The inputs, followed by the memory as a layer is to see it.
    joined: Vec<R>,
    gates: Vec<R>,
    proposal: Vec<R>,
    outputs: Vec<R>,
}

impl Kernel for &Gru {
    type Output = Box<dyn BatchPolicy<Weights>>;

    fn run<R: Real>(self, cpu: R::Cpu) -> Self::Output {
        let zeros = |count| vec![R::splat(cpu, 0.0); count];
        Box::new(GruLanes {
            cpu,
            layers: std::array::from_fn(|index| Dense::new(cpu, &self.layers.as_slice()[index])),
            memory: zeros(self.hidden),
            joined: zeros(self.wiring.inputs + self.hidden),
            gates: zeros(2 * self.hidden),
            proposal: zeros(self.hidden),
            outputs: zeros(self.wiring.outputs()),
        })
    }
}

impl<R: Real> BatchPolicy<Weights> for GruLanes<R> {
    fn load(&mut self, lane: usize, genome: &Weights) {
        self.layers.iter_mut().for_each(|layer| layer.load(lane, genome));
        self.memory.iter_mut().for_each(|unit| unit.set_lane(lane, 0.0));
    }

    fn act(&mut self, _: LaneSet, inputs: &[Lanes], outputs: &mut [Lanes]) {
        let cpu = self.cpu;
        R::vectorize(
            cpu,
            #[inline(always)]
            || {
                let [gate_layer, proposal_layer, output_layer] = &self.layers;
                let recalled = self.joined.len() - self.memory.len()..;
                for (value, input) in self.joined.iter_mut().zip(inputs) {
                    *value = R::load(cpu, input);
                }
                self.joined[recalled.clone()].copy_from_slice(&self.memory);
                gate_layer.apply(cpu, &self.joined, &mut self.gates);

                let (update, reset) = self.gates.split_at(self.memory.len());
                for (value, &reset) in self.joined[recalled].iter_mut().zip(reset) {
                    *value *= reset;
                }
                proposal_layer.apply(cpu, &self.joined, &mut self.proposal);
                for ((unit, &update), &proposal) in
                    self.memory.iter_mut().zip(update).zip(&self.proposal)
                {
                    *unit = update.mul_add(*unit - proposal, proposal);
                }

                output_layer.apply(cpu, &self.memory, &mut self.outputs);
                for (value, output) in self.outputs.iter().zip(outputs) {
                    value.store(output);
                }
            },
        );
    }
}
