//! What every selection offers.

use ndarray::Array1;
use rand::seq::SliceRandom;

use super::ranks::sort_key;
use crate::error::check_size;
use crate::scores::{Columns, Scores};
use crate::{Error, Result, Seed, Settings};

/// Says how good each candidate is, given all of their scores. Every optimizer takes any selection.
///
/// ```
/// use ethogram::ndarray::{Array1, array};
/// use ethogram::selection::centered_ranks;
/// use ethogram::{Result, Scores, Selection};
///
/// /// A candidate is as good as its worst behavior.
/// struct WorstCase;
///
/// impl Selection for WorstCase {
///     fn utilities(&self, scores: &Scores) -> Result<Array1<f64>> {
///         Ok(centered_ranks((0..scores.candidates()).map(|candidate| {
///             let worst = scores.values().row(candidate).fold(f64::MAX, |a, &b| a.min(b));
///             if scores.has_failed(candidate) { f64::NAN } else { worst }
///         })))
///     }
/// }
///
/// let scores = Scores::new(array![[9.0, 0.0], [2.0, 1.0]]);
/// assert_eq!(WorstCase.utilities(&scores)?, array![-0.5, 0.5]);
/// # Ok::<(), ethogram::Error>(())
/// ```
pub trait Selection: Send + Sync {
    /// One utility per candidate; higher is better.
    ///
    /// Utilities are finite, sum to zero and span about ±0.5: a gradient-based optimizer weights its
    /// noise by them as they are. Equal candidates get equal utilities, so all zeros means that there
    /// is nothing to learn from. A [failed](Scores::has_failed) candidate comes last.
    fn utilities(&self, scores: &Scores) -> Result<Array1<f64>>;

    /// Every candidate, from best to worst, for an optimizer that keeps the best few.
    ///
    /// By default the order of the utilities, with ties broken at random by `seed`.
    fn best_first(&self, scores: &Scores, seed: Seed) -> Result<Vec<Standing>> {
        let utilities = checked_utilities(self, scores)?;
        let mut order = shuffled(scores.candidates(), seed);
        order.sort_by_key(|&candidate| sort_key(-utilities[candidate]));
        Ok(Standing::list(order, |candidate| utilities[candidate]))
    }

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

/// One entry of [`Selection::best_first`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Standing {
    /// The candidate's row of the scores.
    pub candidate: usize,
    /// The higher wins a tournament in which neither dominates. It is the crowding distance under
    /// [`ParetoFronts`](super::ParetoFronts), and by default the utility.
    pub tie_break: f64,
}

impl Standing {
    pub(super) fn list(order: Vec<usize>, tie_break: impl Fn(usize) -> f64) -> Vec<Self> {
        order
            .into_iter()
            .map(|candidate| Self { candidate, tie_break: tie_break(candidate) })
            .collect()
    }
}

impl<S: Selection + ?Sized> Selection for Box<S> {
    fn utilities(&self, scores: &Scores) -> Result<Array1<f64>> {
        (**self).utilities(scores)
    }
    fn best_first(&self, scores: &Scores, seed: Seed) -> Result<Vec<Standing>> {
        (**self).best_first(scores, seed)
    }
    fn check_columns(&self, columns: Columns) -> Result<()> {
        (**self).check_columns(columns)
    }
    fn accepts_partial_scores(&self) -> bool {
        (**self).accepts_partial_scores()
    }
    fn settings(&self) -> Settings {
        (**self).settings()
    }
}

/// The utilities, or an error if a user's selection does not give one finite value per candidate.
pub(crate) fn checked_utilities(
    selection: &(impl Selection + ?Sized),
    scores: &Scores,
) -> Result<Array1<f64>> {
    let utilities = selection.utilities(scores)?;
    check_size("utilities, one per candidate", scores.candidates(), utilities.len())?;
    match utilities.iter().position(|utility| !utility.is_finite()) {
        None => Ok(utilities),
        Some(candidate) => Err(Error::usage(format!(
            "the selection `{}` gave candidate {candidate} the utility {}, which is not finite",
            selection.settings().name(),
            utilities[candidate]
        ))),
    }
}

/// [`Selection::best_first`], or an error if a user's selection does not list each candidate once.
pub(crate) fn checked_best_first(
    selection: &dyn Selection,
    scores: &Scores,
    seed: Seed,
) -> Result<Vec<Standing>> {
    let order = selection.best_first(scores, seed)?;
    let mut unlisted = vec![true; scores.candidates()];
    let is_new = |entry: &Standing| unlisted.get_mut(entry.candidate).is_some_and(std::mem::take);
    if order.len() == scores.candidates() && order.iter().all(is_new) {
        return Ok(order);
    }
    Err(Error::usage(format!(
        "`best_first` of the selection `{}` must list each of the {} candidates once",
        selection.settings().name(),
        scores.candidates()
    )))
}

/// Refuses scores that `selection` would have refused before a run.
pub(super) fn check_scores(selection: &impl Selection, scores: &Scores) -> Result<()> {
    if !scores.is_complete() && !selection.accepts_partial_scores() {
        return Err(Error::usage(format!(
            "the selection `{}` needs every candidate scored on every reward; \
             `GradientSum` ranks each reward apart",
            selection.settings().name()
        )));
    }
    let helpers = scores.objectives() - scores.rewards();
    selection.check_columns(Columns::new(scores.rewards()).with_helpers(helpers))
}

/// The numbers below `count` in a random order.
pub(super) fn shuffled(count: usize, seed: Seed) -> Vec<usize> {
    let mut order: Vec<_> = (0..count).collect();
    order.shuffle(&mut seed.generator());
    order
}
