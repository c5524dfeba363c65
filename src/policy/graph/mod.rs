//! Networks whose shape evolves: the direct encoding of Doncieux and Mouret, "Single step evolution
//! of robot controllers for sequential tasks", GECCO 2009.

mod batch;
mod genome;
mod mutation;
mod pairs;

pub use genome::{GraphGenome, Link, Neuron};
pub use mutation::{GraphMutation, GraphMutationBuilder};
pub(super) use pairs::Pairs;
use rand::Rng;

use super::interface::field;
use super::{BatchPolicy, Controller, Fields, Policy, Wiring, one_lane_controller};
use crate::error::{check_positive, check_range, check_size};
use crate::random::Generator;
use crate::{Error, Result, Seed, Settings, SimdLevel, Spec};

const MAX_HIDDEN: usize = 512;
/// The most pairs of neurons that could be linked. Each takes 64 bytes in a batch.
const MAX_PAIRS: usize = 1 << 20;
/// The largest limit on weights, biases and outputs.
const MAX_MAGNITUDE: f32 = 1e6;

/// A network of logistic neurons with any links among them, cycles included.
///
/// A neuron's value is `1 / (1 + exp(−bias − Σ weight × source))`, and an output's is then stretched
/// to the [output range](GraphBuilder::output_range). All neurons update together, once a step: each
/// reads this step's inputs and the last step's hidden values, which are 0 when an episode starts.
///
/// The first genomes link every input to every output and have no hidden neuron. [`GraphMutation`]
/// varies them.
///
/// ```
/// use ethogram::policy::Graph;
/// use ethogram::{Policy, Seed, Spec};
///
/// let graph = Graph::builder().output_range(-1.0, 1.0).build(&Spec::new("rover", 4, 2))?;
/// let genome = graph.initial_genome(Seed(1));
/// let mut action = [0.0; 2];
/// graph.controller(&genome)(&[0.1, 0.2, 0.3, 0.4], &mut action);
/// assert!(action.iter().all(|value| value.abs() <= 1.0));
/// # Ok::<(), ethogram::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Graph {
    wiring: Wiring,
    output_range: [f32; 2],
    weight_limit: f32,
    bias_limit: f32,
    max_hidden: usize,
}

/// The settings of a [`Graph`].
#[derive(Clone, Debug)]
#[must_use]
pub struct GraphBuilder {
    normalize: bool,
    action_noise: f32,
    output_range: [f32; 2],
    weight_limit: f32,
    bias_limit: f32,
    max_hidden: usize,
}

impl GraphBuilder {
    /// The values that an output lies between. Default: 0 and 1.
    pub fn output_range(self, low: f32, high: f32) -> Self {
        Self { output_range: [low, high], ..self }
    }

    /// Weights are drawn from and kept within ± this. More lets one input saturate a neuron.
    /// Default: 5.
    pub fn weight_limit(self, weight_limit: f32) -> Self {
        Self { weight_limit, ..self }
    }

    /// Biases are drawn from and kept within ± this. More leaves more neurons deaf to their inputs.
    /// Default: 25, as in the authors' library, whose neuron subtracts 5 times a bias within ±5.
    pub fn bias_limit(self, bias_limit: f32) -> Self {
        Self { bias_limit, ..self }
    }

    /// The most hidden neurons that a network may have, up to 512. A step's time grows with the
    /// square of those that it does have. Default: 64.
    pub fn max_hidden(self, max_hidden: usize) -> Self {
        Self { max_hidden, ..self }
    }

    /// See [`Wiring::normalize`](Wiring#structfield.normalize). Default: no.
    pub fn normalize(self, normalize: bool) -> Self {
        Self { normalize, ..self }
    }

    /// See [`Wiring::action_noise`](Wiring#structfield.action_noise). Default: 0.
    pub fn action_noise(self, action_noise: f32) -> Self {
        Self { action_noise, ..self }
    }

    /// Checks the settings, and sizes the inputs and outputs for this task.
    pub fn build(self, spec: &Spec) -> Result<Graph> {
        let Self { normalize, action_noise, output_range, weight_limit, bias_limit, max_hidden } =
            self;
        let wiring = Wiring::new(spec).normalize(normalize).action_noise(action_noise);
        Graph { wiring, output_range, weight_limit, bias_limit, max_hidden }.checked()
    }
}

impl Graph {
    /// The `kind` in a policy file.
    pub(crate) const KIND: &str = "graph";

    /// The paper's settings, to be changed.
    pub fn builder() -> GraphBuilder {
        GraphBuilder {
            normalize: false,
            action_noise: 0.0,
            output_range: [0.0, 1.0],
            weight_limit: 5.0,
            bias_limit: 25.0,
            max_hidden: 64,
        }
    }

    /// The policy that wrote these fields.
    pub(crate) fn for_file(wiring: Wiring, fields: &Fields) -> Result<Self> {
        let graph = Self {
            wiring,
            output_range: field(fields, "output_range")?,
            weight_limit: field(fields, "weight_limit")?,
            bias_limit: field(fields, "bias_limit")?,
            max_hidden: field(fields, "max_hidden")?,
        };
        graph.checked()
    }

    fn checked(self) -> Result<Self> {
        self.wiring.check()?;
        let [low, high] = self.output_range;
        if !(-MAX_MAGNITUDE <= low && low < high && high <= MAX_MAGNITUDE) {
            let expected = format!("a lower and then a higher number within ±{MAX_MAGNITUDE}");
            return Err(Error::setting("output_range", expected, format!("{low} and {high}")));
        }
        check_positive("weight_limit", self.weight_limit)?;
        check_range("weight_limit", self.weight_limit, 0.0..=MAX_MAGNITUDE)?;
        check_range("bias_limit", self.bias_limit, 0.0..=MAX_MAGNITUDE)?;
        check_range("max_hidden", self.max_hidden, 0..=MAX_HIDDEN)?;
        let [sources, targets] =
            [self.wiring.inputs, self.wiring.outputs()].map(|count| count + self.max_hidden);
        let pairs = sources.saturating_mul(targets);
        check_range("(inputs + max_hidden) × (outputs + max_hidden)", pairs, 1..=MAX_PAIRS)?;
        Ok(self)
    }

    /// The middle of the outputs' range, and half its width.
    pub(super) fn middle_and_reach(&self) -> [f32; 2] {
        let [low, high] = self.output_range;
        [(low + high) / 2.0, (high - low) / 2.0]
    }

    fn random_weight(&self, generator: &mut Generator) -> f32 {
        self.weight_limit * (2.0 * generator.random::<f32>() - 1.0)
    }

    fn random_bias(&self, generator: &mut Generator) -> f32 {
        self.bias_limit * (2.0 * generator.random::<f32>() - 1.0)
    }

    /// What is wrong with `link` in a network with this many hidden neurons.
    fn link_problem(&self, link: &Link, hidden: usize) -> Option<String> {
        let exists = |end| match end {
            Neuron::Input(index) => index < self.wiring.inputs,
            Neuron::Hidden(index) => index < hidden,
            Neuron::Output(index) => index < self.wiring.outputs(),
        };
        match (link.from, link.to) {
            (Neuron::Output(_), _) => Some("no link may start at an output".to_owned()),
            (_, Neuron::Input(_)) => Some("no link may lead to an input".to_owned()),
            (end, _) | (_, end) if !exists(end) => Some(format!("there is no {end}")),
            _ if link.weight.abs() <= self.weight_limit => None,
            _ => Some(format!(
                "its weight {} is not within the `weight_limit` of ±{}",
                link.weight, self.weight_limit
            )),
        }
    }
}

impl Policy for Graph {
    type Genome = GraphGenome;

    fn wiring(&self) -> Wiring {
        self.wiring
    }

    fn initial_genome(&self, seed: Seed) -> GraphGenome {
        let generator = &mut seed.generator();
        let outputs = 0..self.wiring.outputs();
        let output_biases = outputs.clone().map(|_| self.random_bias(generator)).collect();
        let links = outputs
            .flat_map(|output| (0..self.wiring.inputs).map(move |input| (input, output)))
            .map(|(input, output)| Link {
                from: Neuron::Input(input),
                to: Neuron::Output(output),
                weight: self.random_weight(generator),
            });
        GraphGenome { hidden_biases: Vec::new(), output_biases, links: links.collect() }
    }

    fn controller(&self, genome: &GraphGenome) -> Controller {
        one_lane_controller(SimdLevel::SCALAR.dispatch(batch::NewBatch(self)), genome)
    }

    fn check_genome(&self, genome: &GraphGenome) -> Result<()> {
        let hidden = genome.hidden_biases.len();
        check_size("output biases", self.wiring.outputs(), genome.output_biases.len())?;
        check_range("hidden neurons", hidden, 0..=self.max_hidden)?;
        for &bias in genome.hidden_biases.iter().chain(&genome.output_biases) {
            check_range("bias", bias, -self.bias_limit..=self.bias_limit)?;
        }
        let mut pairs = Pairs::new(self, hidden);
        for link in &genome.links {
            let twice = || (!pairs.take(link)).then(|| "it is listed twice".to_owned());
            if let Some(problem) = self.link_problem(link, hidden).or_else(twice) {
                let place = format!("the link from {} to {}", link.from, link.to);
                return Err(Error::format(place, problem));
            }
        }
        Ok(())
    }

    fn batch(&self, simd: SimdLevel) -> Option<Box<dyn BatchPolicy<GraphGenome>>> {
        Some(simd.dispatch(batch::NewBatch(self)))
    }

    fn settings(&self) -> Settings {
        (Settings::new(Self::KIND).with("output_range", self.output_range))
            .with("weight_limit", self.weight_limit)
            .with("bias_limit", self.bias_limit)
            .with("max_hidden", self.max_hidden)
    }

    fn write_genome(&self, genome: &GraphGenome) -> Result<Fields> {
        self.check_genome(genome)?;
        // `Settings` spells each `f32` in its shortest form.
        let file = (self.settings().with("hidden_biases", &genome.hidden_biases))
            .with("output_biases", &genome.output_biases)
            .with("links", &genome.links);
        let mut fields: Fields = serde_json::to_value(file)
            .and_then(serde_json::from_value)
            .map_err(|error| Error::format("genome", error))?;
        fields.remove("name");
        Ok(fields)
    }

    fn read_genome(&self, fields: &Fields) -> Result<GraphGenome> {
        let (ours, theirs): ([f32; 2], [f32; 2]) =
            (self.output_range, field(fields, "output_range")?);
        if ours != theirs {
            let problem = format!("it is {theirs:?}, but this policy's is {ours:?}");
            return Err(Error::format("field `output_range`", problem));
        }
        let genome = GraphGenome {
            hidden_biases: field(fields, "hidden_biases")?,
            output_biases: field(fields, "output_biases")?,
            links: field(fields, "links")?,
        };
        self.check_genome(&genome)?;
        Ok(genome)
    }
}
