//! The multi-layer perceptron.

use super::dense::Dense;
use super::layers::{Activation, Layers, Shape};
use super::{BatchPolicy, Controller, Fields, Policy, Wiring, one_lane_controller};
use crate::error::check_size;
use crate::lanes::{Kernel, LaneSet, Lanes, Real};
use crate::{Result, Seed, Settings, SimdLevel, Spec, Weights};

/// A feed-forward network of any depth. The defaults are those of Massagué Respall and Nolfi (2021).
///
/// ```
/// use ethogram::Spec;
/// use ethogram::policy::Mlp;
///
/// let policy = Mlp::builder().hidden([50]).build(&Spec::new("hopper", 17, 3))?;
/// assert_eq!(policy.parameter_count(), 1053);
/// # Ok::<(), ethogram::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Mlp {
    wiring: Wiring,
    pub(super) layers: Layers,
}

/// The settings of an [`Mlp`].
#[derive(Clone, Debug)]
#[must_use]
pub struct MlpBuilder {
    hidden: Vec<usize>,
    activation: Activation,
    output_activation: Activation,
    normalize: bool,
    action_noise: f32,
}

impl MlpBuilder {
    /// The number of units in each hidden layer. Default: `[50]`. With none, the policy is linear.
    pub fn hidden(self, units: impl IntoIterator<Item = usize>) -> Self {
        Self { hidden: units.into_iter().collect(), ..self }
    }

    /// The activation of the hidden units. Default: tanh.
    pub fn activation(self, activation: Activation) -> Self {
        Self { activation, ..self }
    }

    /// The activation of the outputs. Default: linear.
    pub fn output_activation(self, output_activation: Activation) -> Self {
        Self { output_activation, ..self }
    }

    /// See [`Wiring::normalize`](field@Wiring::normalize). Default: yes.
    pub fn normalize(self, normalize: bool) -> Self {
        Self { normalize, ..self }
    }

    /// See [`Wiring::action_noise`](field@Wiring::action_noise). Default: 0.01. More of it favors
    /// robust controllers over precise ones.
    pub fn action_noise(self, action_noise: f32) -> Self {
        Self { action_noise, ..self }
    }

    /// The network for this task. It may have 256 layers and ten million parameters.
    pub fn build(self, spec: &Spec) -> Result<Mlp> {
        let wiring = Wiring::new(spec).normalize(self.normalize).action_noise(self.action_noise);
        wiring.check()?;
        let hidden = self.hidden.iter().map(|&units| (units, self.activation));
        let mut inputs = wiring.inputs;
        let shapes: Vec<_> = (hidden.chain([(wiring.outputs(), self.output_activation)]))
            .map(|(units, activation)| Shape {
                inputs: std::mem::replace(&mut inputs, units),
                units,
                activation,
            })
            .collect();
        Ok(Mlp { wiring, layers: Layers::new(&shapes)? })
    }
}

impl Mlp {
    pub(super) const KIND: &str = "mlp";

    /// Starts from the default settings.
    pub fn builder() -> MlpBuilder {
        MlpBuilder {
            hidden: vec![50],
            activation: Activation::Tanh,
            output_activation: Activation::Linear,
            normalize: true,
            action_noise: 0.01,
        }
    }

    /// The number of weights and biases.
    pub fn parameter_count(&self) -> usize {
        self.layers.parameter_count()
    }

    pub(super) fn for_file(wiring: Wiring, fields: &Fields) -> Result<Self> {
        let layers = Layers::for_file(fields)?;
        let mut values = wiring.inputs;
        for (index, layer) in layers.as_slice().iter().enumerate() {
            check_size(
                &format!("weights in each row of layer {index}"),
                values,
                layer.shape.inputs,
            )?;
            values = layer.shape.units;
        }
        check_size("units in the last layer", wiring.outputs(), values)?;
        Ok(Self { wiring, layers })
    }
}

impl Policy for Mlp {
    type Genome = Weights;

    fn wiring(&self) -> Wiring {
        self.wiring
    }

    fn initial_genome(&self, seed: Seed) -> Weights {
        self.layers.initial_genome(seed)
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
        let shapes =
            self.layers.as_slice().iter().map(|layer| (layer.shape.units, layer.shape.activation));
        let (units, activations): (Vec<_>, Vec<_>) = shapes.unzip();
        Settings::new(Self::KIND)
            .with("hidden", &units[..units.len() - 1])
            .with("activations", activations)
    }

    fn write_genome(&self, genome: &Weights) -> Result<Fields> {
        self.layers.write_genome(genome)
    }

    fn read_genome(&self, fields: &Fields) -> Result<Weights> {
        self.layers.read_genome(fields)
    }
}

struct MlpLanes<R: Real> {
    cpu: R::Cpu,
    layers: Vec<Dense<R>>,
    /// What a layer reads and what it writes. They swap after each.
    values: [Vec<R>; 2],
}

impl Kernel for &Mlp {
    type Output = Box<dyn BatchPolicy<Weights>>;

    fn run<R: Real>(self, cpu: R::Cpu) -> Self::Output {
        let layers: Vec<_> =
            self.layers.as_slice().iter().map(|layer| Dense::new(cpu, layer)).collect();
        let widest =
            layers.iter().map(|layer| layer.shape().units).fold(self.wiring.inputs, usize::max);
        let values = vec![R::splat(cpu, 0.0); widest];
        Box::new(MlpLanes { cpu, layers, values: [values.clone(), values] })
    }
}

impl<R: Real> BatchPolicy<Weights> for MlpLanes<R> {
    fn load(&mut self, lane: usize, genome: &Weights) {
        self.layers.iter_mut().for_each(|layer| layer.load(lane, genome));
    }

    fn restart(&mut self, _: usize, _: &Weights) {}

    fn act(&mut self, _: LaneSet, inputs: &[Lanes], outputs: &mut [Lanes]) {
        let cpu = self.cpu;
        R::vectorize(
            cpu,
            #[inline(always)]
            || {
                let [mut read, mut written] = self.values.each_mut();
                for (value, input) in read.iter_mut().zip(inputs) {
                    *value = R::load(cpu, input);
                }
                for layer in &self.layers {
                    layer.apply(cpu, read, written);
                    std::mem::swap(&mut read, &mut written);
                }
                for (value, output) in read.iter().zip(outputs) {
                    value.store(output);
                }
            },
        );
    }
}
