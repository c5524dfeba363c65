//! The direct encoding of a network: its neurons and links, listed one by one.

use std::fmt;

use serde::{Deserialize, Serialize};

/// One end of a [`Link`]. Each kind is numbered from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Neuron {
    /// A value of the observation. No link leads to it.
    Input(usize),
    /// A neuron whose value the others read one step later.
    Hidden(usize),
    /// A value of the action. No link starts at it.
    Output(usize),
}

impl fmt::Display for Neuron {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Input(index) => write!(formatter, "input {index}"),
            Self::Hidden(index) => write!(formatter, "hidden neuron {index}"),
            Self::Output(index) => write!(formatter, "output {index}"),
        }
    }
}

/// A connection of a [`GraphGenome`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Link {
    /// An input or a hidden neuron.
    pub from: Neuron,
    /// A hidden neuron, which may be `from` itself, or an output.
    pub to: Neuron,
    /// What the value of `from` is multiplied by.
    pub weight: f32,
}

/// One network of a [`Graph`](super::Graph) policy.
///
/// ```
/// use ethogram::policy::{GraphGenome, Link, Neuron::*};
///
/// let relay = GraphGenome {
///     hidden_biases: vec![-1.0],
///     output_biases: vec![-0.5],
///     links: vec![
///         Link { from: Input(0), to: Hidden(0), weight: 2.0 },
///         Link { from: Hidden(0), to: Output(0), weight: 3.0 },
///     ],
/// };
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GraphGenome {
    /// The bias of each hidden neuron.
    pub hidden_biases: Vec<f32>,
    /// The bias of each output.
    pub output_biases: Vec<f32>,
    /// At most one link for each pair of ends. Their order does not change the network.
    pub links: Vec<Link>,
}

impl GraphGenome {
    /// Deletes the hidden neurons that are not `kept` and their links, and renumbers the others.
    pub(super) fn retain_hidden(&mut self, kept: &[bool]) {
        let mut numbers = Vec::with_capacity(kept.len());
        let mut biases = Vec::with_capacity(kept.len());
        for (&bias, &kept) in self.hidden_biases.iter().zip(kept) {
            numbers.push(kept.then_some(biases.len()));
            biases.extend(kept.then_some(bias));
        }
        self.hidden_biases = biases;
        let renumber = |end: &mut Neuron| match end {
            Neuron::Hidden(index) => numbers[*index].map(|number| *index = number).is_some(),
            Neuron::Input(_) | Neuron::Output(_) => true,
        };
        self.links.retain_mut(|link| renumber(&mut link.from) && renumber(&mut link.to));
    }

    /// Deletes the hidden neurons from which no path leads to an output.
    pub(super) fn prune(&mut self) {
        let mut sources = vec![Vec::new(); self.hidden_biases.len()];
        let mut reached = Vec::new();
        for link in &self.links {
            match (link.from, link.to) {
                (Neuron::Hidden(from), Neuron::Hidden(to)) => sources[to].push(from),
                (Neuron::Hidden(from), _) => reached.push(from),
                _ => {}
            }
        }
        let mut useful = vec![false; sources.len()];
        while let Some(neuron) = reached.pop() {
            useful[neuron] = true;
            reached.append(&mut sources[neuron]);
        }
        if useful.contains(&false) {
            self.retain_hidden(&useful);
        }
    }
}
