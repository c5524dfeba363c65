//! The grid of MAP-Elites, and the sparse archive of its filled cells.

use std::collections::BTreeMap;
use std::sync::Arc;

use ndarray::ArrayView1;
use serde::{Deserialize, Deserializer, Serialize};

use super::GridAxis;
use crate::error::check_range;
use crate::scores::Measures;
use crate::{Error, Result};

/// The most cells in a grid, filled or not.
const MAX_CELLS: usize = 1_000_000_000;

/// The most axes. Those of more than one cell reach [`MAX_CELLS`] first.
const MAX_AXES: usize = 64;

/// Numbers cells in row-major order.
pub(super) struct Grid {
    axes: Vec<GridAxis>,
    /// For each axis, its column among the values of the measures.
    columns: Vec<usize>,
}

impl Grid {
    /// Refuses axes that make no grid, or too large a one.
    pub(super) fn check(axes: &[GridAxis]) -> Result<()> {
        if axes.is_empty() {
            return Err(Error::usage("MAP-Elites needs at least one `measure` for its grid"));
        }
        for GridAxis { name, low, high, cells } in axes {
            check_range("cells", *cells, 1..=MAX_CELLS)?;
            if !(low < high && (high - low).is_finite()) {
                let got = format!("{low}..={high} for {name:?}");
                return Err(Error::setting("range", "finite, from low to high", got));
            }
        }
        let cells = axes.iter().fold(1_usize, |cells, axis| cells.saturating_mul(axis.cells));
        if cells > MAX_CELLS {
            let sides: Vec<_> = axes.iter().map(|axis| axis.cells.to_string()).collect();
            let expected = format!("at most {MAX_CELLS} in the whole grid");
            return Err(Error::setting("cells", expected, sides.join(" × ")));
        }
        Ok(())
    }

    /// The grid that has an axis like each of `wanted` for every value of the measure it names.
    pub(super) fn new(wanted: &[GridAxis], measures: &Measures) -> Result<Self> {
        let mut grid = Self { axes: Vec::new(), columns: Vec::new() };
        for axis in wanted {
            let values = measures.find(&axis.name)?;
            check_range("axes", grid.axes.len().saturating_add(values.len()), 1..=MAX_AXES)?;
            grid.axes.extend((0..values.len()).map(|index| match values.len() {
                1 => axis.clone(),
                _ => GridAxis { name: format!("{}[{index}]", axis.name), ..*axis },
            }));
            grid.columns.extend(values);
        }
        Self::check(&grid.axes)?;
        Ok(grid)
    }

    pub(super) fn axes(&self) -> &[GridAxis] {
        &self.axes
    }

    /// The cell that a candidate's `measures` fall in, or `None` if one on an axis is not finite.
    pub(super) fn cell(&self, measures: ArrayView1<f64>) -> Option<usize> {
        self.axes.iter().zip(&self.columns).try_fold(0, |cell, (axis, &column)| {
            let share = (measures[column] - axis.low) / (axis.high - axis.low);
            // The cast saturates, which sends values below the range to cell 0.
            let index = ((share * axis.cells as f64) as usize).min(axis.cells - 1);
            measures[column].is_finite().then_some(cell * axis.cells + index)
        })
    }

    /// A cell's index on each axis.
    pub(super) fn indices(&self, mut cell: usize) -> Vec<usize> {
        let mut indices = vec![0; self.axes.len()];
        for (index, axis) in indices.iter_mut().zip(&self.axes).rev() {
            (cell, *index) = (cell / axis.cells, cell % axis.cells);
        }
        indices
    }
}

/// The holder of a cell.
#[derive(Serialize, Deserialize)]
pub(super) struct Member<G> {
    pub(super) cell: usize,
    /// Its mean reward.
    pub(super) quality: f64,
    /// What the selection made of it in its own generation.
    pub(super) utility: f64,
    pub(super) scores: Vec<f64>,
    pub(super) genome: Arc<G>,
}

/// The filled cells. It is saved as the list of their holders.
#[derive(Serialize)]
#[serde(transparent)]
pub(super) struct Archive<G> {
    members: Vec<Member<G>>,
    #[serde(skip)]
    member_of_cell: BTreeMap<usize, usize>,
}

impl<G> Archive<G> {
    pub(super) fn new() -> Self {
        Self { members: Vec::new(), member_of_cell: BTreeMap::new() }
    }

    /// Keeps `member` if its cell is empty or held by a worse one.
    pub(super) fn offer(&mut self, member: Member<G>) {
        let index = *self.member_of_cell.entry(member.cell).or_insert(self.members.len());
        match self.members.get_mut(index) {
            None => self.members.push(member),
            Some(holder) if member.quality > holder.quality => *holder = member,
            Some(_) => {}
        }
    }

    /// The holders, in the order in which their cells were first filled.
    pub(super) fn members(&self) -> &[Member<G>] {
        &self.members
    }

    pub(super) fn in_cell_order(&self) -> impl Iterator<Item = &Member<G>> {
        self.member_of_cell.values().map(|&index| &self.members[index])
    }
}

impl<'de, G: Deserialize<'de>> Deserialize<'de> for Archive<G> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut archive = Self::new();
        Vec::deserialize(deserializer)?.into_iter().for_each(|member| archive.offer(member));
        Ok(archive)
    }
}
