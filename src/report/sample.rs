//! The numbers that are compared: a metric of each run, and a sample of them per condition.

use super::statistics::mean;

/// The most scores that get plots and tests of their own.
pub(super) const MAX_PLOTTED_SCORES: usize = 8;

/// Values under a name, such as one score of each run of a condition.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sample {
    /// What the values belong to.
    pub name: String,
    /// The values. One that is not finite stands for a failure.
    pub values: Vec<f64>,
}

impl Sample {
    /// A sample of these values.
    pub fn new(name: &str, values: impl IntoIterator<Item = f64>) -> Self {
        Self { name: name.to_owned(), values: values.into_iter().collect() }
    }

    pub(super) fn finite(&self) -> Vec<f64> {
        self.values.iter().copied().filter(|value| value.is_finite()).collect()
    }

    /// The values for a test of ranks, in which a failure is worse than any score.
    pub(super) fn ranked(&self) -> Vec<f64> {
        let rank = |&value: &f64| if value.is_finite() { value } else { f64::NEG_INFINITY };
        self.values.iter().map(rank).collect()
    }
}

/// What is reported of a run: one of its scores, or their mean.
#[derive(Clone, Copy)]
pub(super) struct Metric<'a> {
    pub label: &'a str,
    score: Option<usize>,
}

impl<'a> Metric<'a> {
    pub(super) const OVERALL: Self = Self { label: "overall", score: None };

    /// The overall score unless there is only one, and then the first `limit` of `names`.
    pub(super) fn list(names: &'a [String], limit: usize) -> Vec<Self> {
        let single =
            names.iter().enumerate().map(|(score, label)| Self { label, score: Some(score) });
        (names.len() != 1).then_some(Self::OVERALL).into_iter().chain(single.take(limit)).collect()
    }

    pub(super) fn of(self, scores: &[f64]) -> f64 {
        let single = |score: usize| scores.get(score).copied().unwrap_or(f64::NAN);
        self.score.map_or_else(|| mean(scores), single)
    }

    /// `threshold`, if this is one of the leading `behaviors` that it applies to.
    pub(super) fn threshold(self, threshold: Option<f64>, behaviors: usize) -> Option<f64> {
        threshold.filter(|_| self.score.is_some_and(|score| score < behaviors))
    }
}
