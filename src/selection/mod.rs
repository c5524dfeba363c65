//! Selection: from a table of scores to one utility per candidate.

use ndarray::Array1;

use crate::scores::{Columns, Scores};
use crate::{Result, Settings};

/// Says how good each candidate is, given all of their scores. Every optimizer takes any selection.
pub trait Selection: Send + Sync {
    /// One utility per candidate; higher is better.
    ///
    /// Utilities are finite, sum to zero and span about ±0.5: a gradient-based optimizer weights its
    /// noise by them as they are. Equal candidates get equal utilities, so all zeros means that there
    /// is nothing to learn from. A [failed](Scores::has_failed) candidate comes last.
    fn utilities(&self, scores: &Scores) -> Result<Array1<f64>>;

    /// Refuses, before a run starts, columns that this selection cannot make sense of.
    fn check_columns(&self, columns: Columns) -> Result<()> {
        let _ = columns;
        Ok(())
    }

    /// Whether it can rank candidates that were each evaluated on [one reward](Scores::with_only).
    fn accepts_partial_scores(&self) -> bool {
        false
    }

    /// Its name and settings. By default, the name of its type.
    fn settings(&self) -> Settings {
        Settings::named_after::<Self>()
    }
}
