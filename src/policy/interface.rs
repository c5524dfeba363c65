//! What every policy offers.

use serde::{Deserialize, Serialize};

use crate::environment::{Actions, MAX_SIZE, Spec};
use crate::error::{check_not_negative, check_range, check_size};
use crate::lanes::{LaneSet, Lanes, Real};
use crate::optimizer::Genome;
use crate::{Error, Result, Seed, Settings, SimdLevel};

/// One genome at work in one episode: it reads the inputs and writes every output.
///
/// What the closure captures is its memory, which therefore starts afresh with each episode.
pub type Controller = Box<dyn FnMut(&[f32], &mut [f32]) + Send>;

/// The entries of a policy file that describe the network.
pub type Fields = serde_json::Map<String, serde_json::Value>;

/// A family of controllers, of which a genome picks one.
///
/// ```
/// use ethogram::policy::{Controller, Wiring};
/// use ethogram::{Policy, Seed, Weights};
///
/// /// Each output is a weighted sum of the inputs.
/// struct Linear(Wiring);
///
/// impl Policy for Linear {
///     type Genome = Weights;
///
///     fn wiring(&self) -> Wiring {
///         self.0
///     }
///
///     fn initial_genome(&self, _: Seed) -> Weights {
///         Weights::zeros(self.0.inputs * self.0.outputs())
///     }
///
///     fn controller(&self, genome: &Weights) -> Controller {
///         let weights = genome.to_vec();
///         Box::new(move |inputs, outputs| {
///             for (output, row) in outputs.iter_mut().zip(weights.chunks(inputs.len())) {
///                 *output = row.iter().zip(inputs).map(|(weight, input)| weight * input).sum();
///             }
///         })
///     }
/// }
/// ```
pub trait Policy: Send + Sync + 'static {
    /// What picks a controller: [`Weights`](crate::Weights) for a network of fixed shape.
    type Genome: Genome;

    /// How it is connected to an environment.
    fn wiring(&self) -> Wiring;

    /// A genome to start the search from.
    fn initial_genome(&self, seed: Seed) -> Self::Genome;

    /// The controller that `genome` stands for, as at the start of an episode.
    fn controller(&self, genome: &Self::Genome) -> Controller;

    /// Refuses a genome that does not fit. No other method is given a genome that fails this.
    fn check_genome(&self, genome: &Self::Genome) -> Result<()> {
        let _ = genome;
        Ok(())
    }

    /// The same policy with a genome in each lane of `simd`, if it has such a form.
    ///
    /// Without one, each lane gets a [`controller`](Self::controller) of its own.
    fn batch(&self, simd: SimdLevel) -> Option<Box<dyn BatchPolicy<Self::Genome>>> {
        let _ = simd;
        None
    }

    /// Its name, which is the `kind` in a policy file, and its settings apart from the wiring.
    /// By default, the name of its type.
    fn settings(&self) -> Settings {
        Settings::named_after::<Self>()
    }

    /// How a policy file spells `genome`. By default, as the field `genome`.
    fn write_genome(&self, genome: &Self::Genome) -> Result<Fields> {
        let value = serde_json::to_value(genome).map_err(|error| Error::format("genome", error))?;
        Ok(Fields::from_iter([("genome".to_owned(), value)]))
    }

    /// Reads back what [`write_genome`](Self::write_genome) gave.
    fn read_genome(&self, fields: &Fields) -> Result<Self::Genome> {
        field(fields, "genome")
    }
}

/// Reads one entry of a policy file.
pub(crate) fn field<'a, T: Deserialize<'a>>(fields: &'a Fields, name: &str) -> Result<T> {
    let place = || format!("field `{name}`");
    let value = fields.get(name).ok_or_else(|| Error::format(place(), "it is missing"))?;
    T::deserialize(value).map_err(|error| Error::format(place(), error))
}

/// What lies between an environment and a policy. The rollout loop applies it for every policy.
///
/// ```
/// use ethogram::policy::Wiring;
/// use ethogram::{Actions, Spec};
///
/// let wiring = Wiring::new(&Spec::new("maze", 4, Actions::Discrete(3))).normalize(true);
/// // The policy writes one output per choice, and the largest wins.
/// assert_eq!((wiring.inputs, wiring.outputs()), (4, 3));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Wiring {
    /// The number of inputs, one for each value of an observation.
    pub inputs: usize,
    /// What the outputs stand for.
    pub actions: Actions,
    /// Whether inputs are scaled by the mean and deviation of all observations seen in training.
    pub normalize: bool,
    /// The standard deviation of the Gaussian noise that is added to each output in an episode.
    pub action_noise: f32,
}

impl Wiring {
    /// Connects a policy to this task, with raw observations and no noise.
    pub fn new(spec: &Spec) -> Self {
        Self {
            inputs: spec.observations,
            actions: spec.actions,
            normalize: false,
            action_noise: 0.0,
        }
    }

    /// Sets whether inputs are normalized.
    #[must_use]
    pub fn normalize(self, normalize: bool) -> Self {
        Self { normalize, ..self }
    }

    /// Sets the noise on the outputs.
    #[must_use]
    pub fn action_noise(self, action_noise: f32) -> Self {
        Self { action_noise, ..self }
    }

    /// The number of outputs.
    pub fn outputs(&self) -> usize {
        self.actions.outputs()
    }

    pub(crate) fn check(&self) -> Result<()> {
        check_range("observations", self.inputs, 1..=MAX_SIZE)?;
        check_range("actions", self.outputs(), 1..=MAX_SIZE)?;
        check_not_negative("action_noise", self.action_noise)
    }

    /// Refuses a task that the policy was not made for.
    pub(crate) fn check_fits(&self, spec: &Spec) -> Result<()> {
        let task = spec.name();
        check_size(
            &format!("policy inputs for the task `{task}`"),
            spec.observations,
            self.inputs,
        )?;
        check_size(
            &format!("policy outputs for the task `{task}`"),
            spec.actions.outputs(),
            self.outputs(),
        )?;
        if self.actions != spec.actions {
            let (ours, theirs) = (self.actions, spec.actions);
            return Err(Error::usage(format!(
                "the policy's actions are {ours:?}, but `{task}` takes {theirs:?}"
            )));
        }
        Ok(())
    }
}

/// As many controllers as a [`SimdLevel`] has lanes, run together.
///
/// A lane's bits depend neither on which lane it is, nor on the level, nor on what the other lanes
/// hold, NaN included.
pub trait BatchPolicy<G: ?Sized>: Send {
    /// Puts `genome` into `lane`, with its memory as at the start of an episode.
    fn load(&mut self, lane: usize, genome: &G);

    /// The same, for the `genome` that `lane` already holds. Only the memory needs clearing.
    fn restart(&mut self, lane: usize, genome: &G) {
        self.load(lane, genome);
    }

    /// Takes one step in the `live` lanes. The others may hold, and may be given, anything.
    fn act(&mut self, live: LaneSet, inputs: &[Lanes], outputs: &mut [Lanes]);
}

/// The [`Policy::controller`] of a policy that is written in lanes, so that it is written only once.
///
/// `batch` is the policy's at [`SimdLevel::SCALAR`].
pub fn one_lane_controller<G: 'static>(
    mut batch: Box<dyn BatchPolicy<G>>,
    genome: &G,
) -> Controller {
    batch.load(0, genome);
    let (mut input_rows, mut output_rows) = (Vec::new(), Vec::new());
    Box::new(move |inputs, outputs| {
        input_rows.resize(inputs.len(), Lanes::default());
        output_rows.resize(outputs.len(), Lanes::default());
        Lanes::write_lane(&mut input_rows, 0, inputs);
        batch.act(LaneSet::first(1), &input_rows, &mut output_rows);
        Lanes::read_lane(&output_rows, 0, outputs);
    })
}

/// The discrete action that `outputs` stand for: the index of the first of the largest.
#[inline(always)]
pub(crate) fn choose<R: Real>(cpu: R::Cpu, outputs: &[Lanes]) -> R {
    let (mut largest, mut choice) = (R::splat(cpu, f64::NEG_INFINITY), R::splat(cpu, 0.0));
    for (index, output) in outputs.iter().enumerate() {
        let output = R::load(cpu, output);
        choice = R::select(output.gt(largest), R::splat(cpu, index as f64), choice);
        largest = output.max(largest);
    }
    choice
}
