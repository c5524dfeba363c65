//! What a paper says of two methods, and whether the data bear it out.

use ethogram::report::Cell;
use ethogram::report::statistics::{Alternative, Test, bonferroni, mean};

/// A p-value below this is significant.
pub const LEVEL: f64 = 0.05;

/// The headings of the cells that [`Claim::judge`] gives.
pub const COLUMNS: [&str; 4] = ["Difference of means", "p", "Corrected", "Held"];

/// A two-sample test.
pub type TwoSampleTest = fn(&[f64], &[f64], Alternative) -> Test;

/// A statement about two methods.
#[derive(Clone, Copy)]
pub enum Claim<M> {
    /// The first scores significantly higher.
    Above(M, M),
    /// They do not differ significantly.
    Alike(M, M),
}

impl<M: Copy + std::fmt::Display> Claim<M> {
    pub fn text(self) -> String {
        match self {
            Self::Above(first, second) => format!("{first} is above {second}"),
            Self::Alike(first, second) => format!("{first} and {second} do not differ"),
        }
    }

    /// Tests it two-sided, as one of `family` claims.
    pub fn judge(
        self,
        scores: impl Fn(M) -> Vec<f64>,
        test: TwoSampleTest,
        family: usize,
    ) -> [Cell; 4] {
        let (Self::Above(first, second) | Self::Alike(first, second)) = self;
        let (first, second) = (scores(first), scores(second));
        let p = test(&first, &second, Alternative::TwoSided).p;
        let is_ahead = test(&first, &second, Alternative::Greater).p < 0.5;
        let holds = |p: f64| match self {
            Self::Above(..) => is_ahead && p < LEVEL,
            // Samples that are all one value have no t-test.
            Self::Alike(..) => p >= LEVEL || p.is_nan(),
        };
        let corrected = bonferroni(p, family);
        let verdict = match (holds(p), holds(corrected)) {
            (true, false) => "only uncorrected",
            (false, true) => "only corrected",
            (held, _) => yes_or_no(held),
        };
        [difference(&first, &second).into(), p.into(), corrected.into(), verdict.into()]
    }
}

/// The first mean less the second.
pub fn difference(first: &[f64], second: &[f64]) -> f64 {
    mean(first) - mean(second)
}

pub fn yes_or_no(held: bool) -> &'static str {
    if held { "yes" } else { "no" }
}
