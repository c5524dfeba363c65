//! How a network's weights and shape change from parent to child.

use rand::Rng;
use serde::Serialize;

use super::{Graph, GraphGenome, Link, Neuron, Pairs};
use crate::error::{check_not_negative, check_range};
use crate::optimizer::Variation;
use crate::optimizer::variation::polynomial_step;
use crate::random::Generator;
use crate::{Policy, Result, Settings};

/// Makes a child by copying one parent and mutating the copy. There is no crossover.
///
/// Weights, a link's ends and biases change first. Then a link is added, one removed, a neuron added
/// and one removed, each with its probability. Last, the hidden neurons that reach no output go.
///
/// ```
/// use ethogram::optimizer::Variation;
/// use ethogram::policy::{Graph, GraphMutation};
/// use ethogram::{Policy, Seed, Spec};
///
/// let graph = Graph::builder().build(&Spec::new("rover", 4, 2))?;
/// let mutation = GraphMutation::builder().add_neuron(1.0).remove_neuron(0.0).build(&graph)?;
/// let parent = graph.initial_genome(Seed(1));
/// let [child, _] = mutation.children([&parent, &parent], &mut Seed(2).generator());
/// assert_eq!(child.hidden_biases.len(), 1);
/// # Ok::<(), ethogram::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct GraphMutation {
    graph: Graph,
    rates: GraphMutationBuilder,
}

/// The settings of a [`GraphMutation`].
#[derive(Clone, Debug, Serialize)]
#[must_use]
pub struct GraphMutationBuilder {
    change_weight: f64,
    move_link: f64,
    change_bias: f64,
    add_link: f64,
    remove_link: f64,
    add_neuron: f64,
    remove_neuron: f64,
    distribution_index: f64,
}

impl GraphMutationBuilder {
    /// The probability for each link that its weight takes a polynomial step. Default: 0.1.
    pub fn change_weight(self, change_weight: f64) -> Self {
        Self { change_weight, ..self }
    }

    /// The probability for each link that it moves, with its weight, to a free pair of ends. At most
    /// one link moves. Default: 0.03.
    pub fn move_link(self, move_link: f64) -> Self {
        Self { move_link, ..self }
    }

    /// The probability for each neuron that its bias takes a polynomial step. Default: 0.1.
    pub fn change_bias(self, change_bias: f64) -> Self {
        Self { change_bias, ..self }
    }

    /// The probability that a free pair of ends gets a link with a random weight. Default: 0.15.
    pub fn add_link(self, add_link: f64) -> Self {
        Self { add_link, ..self }
    }

    /// The probability that a link is removed. Default: 0.05.
    pub fn remove_link(self, remove_link: f64) -> Self {
        Self { remove_link, ..self }
    }

    /// The probability that a link is split by a neuron with a random bias. Both halves keep its
    /// weight. Default: 0.05.
    pub fn add_neuron(self, add_neuron: f64) -> Self {
        Self { add_neuron, ..self }
    }

    /// The probability that a hidden neuron is removed with its links. Default: 0.05.
    pub fn remove_neuron(self, remove_neuron: f64) -> Self {
        Self { remove_neuron, ..self }
    }

    /// The η of the polynomial steps. More makes them shorter: on average they are 1 / (η + 2) of
    /// the whole range. Default: 15.
    pub fn distribution_index(self, distribution_index: f64) -> Self {
        Self { distribution_index, ..self }
    }

    /// Checks the settings. The children keep within the sizes and limits of `graph`.
    pub fn build(self, graph: &Graph) -> Result<GraphMutation> {
        for (name, probability) in [
            ("change_weight", self.change_weight),
            ("move_link", self.move_link),
            ("change_bias", self.change_bias),
            ("add_link", self.add_link),
            ("remove_link", self.remove_link),
            ("add_neuron", self.add_neuron),
            ("remove_neuron", self.remove_neuron),
        ] {
            check_range(name, probability, 0.0..=1.0)?;
        }
        check_not_negative("distribution_index", self.distribution_index)?;
        Ok(GraphMutation { graph: graph.clone(), rates: self })
    }
}

impl GraphMutation {
    /// The rates of the authors' ball-collecting experiment, to be changed.
    pub fn builder() -> GraphMutationBuilder {
        GraphMutationBuilder {
            change_weight: 0.1,
            move_link: 0.03,
            change_bias: 0.1,
            add_link: 0.15,
            remove_link: 0.05,
            add_neuron: 0.05,
            remove_neuron: 0.05,
            distribution_index: 15.0,
        }
    }

    fn child(&self, parent: &GraphGenome, generator: &mut Generator) -> GraphGenome {
        let Self { graph, rates } = self;
        let mut child = parent.clone();
        for link in &mut child.links {
            if generator.random_bool(rates.change_weight) {
                self.step(&mut link.weight, graph.weight_limit, generator);
            }
        }
        let mut pairs = Pairs::new(graph, child.hidden_biases.len());
        for link in &child.links {
            pairs.take(link);
        }
        if let Some(link) = child.links.iter_mut().find(|_| generator.random_bool(rates.move_link))
        {
            pairs.relocate(link, generator);
        }
        for bias in child.hidden_biases.iter_mut().chain(&mut child.output_biases) {
            if generator.random_bool(rates.change_bias) {
                self.step(bias, graph.bias_limit, generator);
            }
        }
        if generator.random_bool(rates.add_link)
            && let Some([from, to]) = pairs.random_free(generator)
        {
            child.links.push(Link { from, to, weight: graph.random_weight(generator) });
        }
        if generator.random_bool(rates.remove_link) {
            take_random_link(&mut child, generator);
        }
        if generator.random_bool(rates.add_neuron)
            && child.hidden_biases.len() < graph.max_hidden
            && let Some(link) = take_random_link(&mut child, generator)
        {
            let neuron = Neuron::Hidden(child.hidden_biases.len());
            child.hidden_biases.push(graph.random_bias(generator));
            child.links.extend([Link { to: neuron, ..link }, Link { from: neuron, ..link }]);
        }
        if generator.random_bool(rates.remove_neuron) && !child.hidden_biases.is_empty() {
            let mut kept = vec![true; child.hidden_biases.len()];
            kept[generator.random_range(0..child.hidden_biases.len())] = false;
            child.retain_hidden(&kept);
        }
        child.prune();
        child
    }

    fn step(&self, value: &mut f32, limit: f32, generator: &mut Generator) {
        let share = polynomial_step(generator.random(), self.rates.distribution_index);
        *value = (*value + 2.0 * limit * share as f32).clamp(-limit, limit);
    }
}

impl Variation<GraphGenome> for GraphMutation {
    fn children(&self, parents: [&GraphGenome; 2], generator: &mut Generator) -> [GraphGenome; 2] {
        parents.map(|parent| self.child(parent, generator))
    }

    fn check_genome(&self, genome: &GraphGenome) -> Result<()> {
        self.graph.check_genome(genome)
    }

    fn settings(&self) -> Settings {
        Settings::new("graph-mutation").with("rates", &self.rates).with("of", self.graph.settings())
    }
}

fn take_random_link(genome: &mut GraphGenome, generator: &mut Generator) -> Option<Link> {
    let count = genome.links.len();
    (count > 0).then(|| genome.links.swap_remove(generator.random_range(0..count)))
}
