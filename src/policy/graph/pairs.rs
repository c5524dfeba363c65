//! The pairs of neurons that a link could join.

use rand::Rng;

use super::{Graph, Link, Neuron};
use crate::random::Generator;

/// Which pairs are linked, as a table with a row per target and a column per source. The hidden
/// neurons come first among both.
pub(in crate::policy) struct Pairs {
    hidden: usize,
    sources: usize,
    targets: usize,
    taken: Vec<bool>,
}

impl Pairs {
    /// No pair is taken.
    pub(in crate::policy) fn new(graph: &Graph, hidden: usize) -> Self {
        let (sources, targets) = (hidden + graph.wiring.inputs, hidden + graph.wiring.outputs());
        Self { hidden, sources, targets, taken: vec![false; sources * targets] }
    }

    pub(in crate::policy) fn count(&self) -> usize {
        self.taken.len()
    }

    /// The link's place in the table, counted row by row.
    pub(in crate::policy) fn cell(&self, link: &Link) -> usize {
        let [row, column] = [link.to, link.from].map(|end| match end {
            Neuron::Hidden(index) => index,
            Neuron::Input(index) | Neuron::Output(index) => self.hidden + index,
        });
        row * self.sources + column
    }

    /// The source and the target of a cell.
    fn ends(&self, cell: usize) -> [Neuron; 2] {
        let neuron = |place: usize, outer: fn(usize) -> Neuron| {
            place.checked_sub(self.hidden).map_or(Neuron::Hidden(place), outer)
        };
        [neuron(cell % self.sources, Neuron::Input), neuron(cell / self.sources, Neuron::Output)]
    }

    /// Marks the link's pair as taken, and tells whether it was free.
    pub(super) fn take(&mut self, link: &Link) -> bool {
        let cell = self.cell(link);
        !std::mem::replace(&mut self.taken[cell], true)
    }

    /// Redraws one end of the link after another until its pair is free. Its old pair counts as
    /// free, so the walk ends even in a network that has every link.
    pub(super) fn relocate(&mut self, link: &mut Link, generator: &mut Generator) {
        let mut cell = self.cell(link);
        self.taken[cell] = false;
        let (mut row, mut column) = (cell / self.sources, cell % self.sources);
        loop {
            if generator.random() {
                row = generator.random_range(0..self.targets);
            } else {
                column = generator.random_range(0..self.sources);
            }
            cell = row * self.sources + column;
            if !self.taken[cell] {
                break;
            }
        }
        self.taken[cell] = true;
        [link.from, link.to] = self.ends(cell);
    }

    /// The source and the target of a free pair, if there is one.
    pub(super) fn random_free(&self, generator: &mut Generator) -> Option<[Neuron; 2]> {
        let free: Vec<_> = (0..self.count()).filter(|&cell| !self.taken[cell]).collect();
        (!free.is_empty()).then(|| self.ends(free[generator.random_range(0..free.len())]))
    }
}
