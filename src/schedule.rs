//! Settings that change as a run goes on.

use std::ops::RangeInclusive;

use serde::{Serialize, Serializer};

use crate::error::{check_positive, check_range};
use crate::{Error, Result};

/// A number that depends on the [steps](crate::Scores::steps) that a run has spent.
///
/// It passes through its points, each a count of steps and a value, and is constant before the
/// first and after the last. The steps are absolute, not a share of the budget, so a run that is
/// extended goes on as a longer one would have. A plain number converts into a constant schedule.
///
/// ```
/// use ethogram::Schedule;
///
/// let length = Schedule::linear([(0, 100.0), (4_000_000, 500.0)])?;
/// assert_eq!(length.value(1_000_000), 200.0);
/// assert_eq!(length.value(9_000_000), 500.0);
/// assert_eq!(Schedule::from(0.02).value(7), 0.02);
/// # Ok::<(), ethogram::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Schedule {
    curve: Curve,
    /// At least one, by increasing steps.
    points: Vec<(u64, f64)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
enum Curve {
    Linear,
    Geometric,
}

impl Schedule {
    /// Between two points, changes by equal amounts in equal numbers of steps.
    pub fn linear(points: impl IntoIterator<Item = (u64, f64)>) -> Result<Self> {
        Self::through(Curve::Linear, points.into_iter().collect())
    }

    /// Between two points, changes by equal factors in equal numbers of steps. Values are above 0.
    pub fn geometric(points: impl IntoIterator<Item = (u64, f64)>) -> Result<Self> {
        let schedule = Self::through(Curve::Geometric, points.into_iter().collect())?;
        for &(_, value) in &schedule.points {
            check_positive("value of a geometric schedule", value)?;
        }
        Ok(schedule)
    }

    fn through(curve: Curve, points: Vec<(u64, f64)>) -> Result<Self> {
        let increasing = points.is_sorted_by(|earlier, later| earlier.0 < later.0);
        if points.is_empty() || !increasing || points.iter().any(|point| !point.1.is_finite()) {
            let expected = "one or more points with increasing steps and finite values";
            return Err(Error::setting("schedule", expected, format!("{points:?}")));
        }
        Ok(Self { curve, points })
    }

    /// The value once `steps` steps are spent.
    pub fn value(&self, steps: u64) -> f64 {
        let next = self.points.partition_point(|&(at, _)| at <= steps);
        let (start, from) = self.points[next.saturating_sub(1)];
        let Some(&(end, to)) = self.points.get(next).filter(|_| steps > start) else {
            return from;
        };
        let share = (steps - start) as f64 / (end - start) as f64;
        let value = match self.curve {
            Curve::Linear => from * (1.0 - share) + to * share,
            Curve::Geometric => libm::pow(from, 1.0 - share) * libm::pow(to, share),
        };
        // Rounding must not leave the range that `check_range` has approved.
        value.clamp(from.min(to), from.max(to))
    }

    /// Checks that the setting `name` stays in `range` throughout.
    pub(crate) fn check_range(&self, name: &str, range: RangeInclusive<f64>) -> Result<()> {
        self.points.iter().try_for_each(|&(_, value)| check_range(name, value, range.clone()))
    }
}

impl From<f64> for Schedule {
    fn from(value: f64) -> Self {
        Self { curve: Curve::Linear, points: vec![(0, value)] }
    }
}

/// A constant is a plain number, and any other schedule reads `{"linear": [[steps, value], ..]}`.
impl Serialize for Schedule {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.points[..] {
            [(_, value)] => serializer.serialize_f64(value),
            _ => serializer.collect_map([(self.curve, &self.points)]),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_schedule_passes_through_its_points_and_is_flat_outside_them() {
        let schedule = Schedule::linear([(10, 1.0), (20, 3.0), (60, -1.0)]).unwrap();
        let values = [0, 10, 15, 20, 30, 60, u64::MAX].map(|steps| schedule.value(steps));
        assert_eq!(values, [1.0, 1.0, 2.0, 3.0, 2.0, -1.0, -1.0]);
    }

    #[test]
    fn halfway_along_a_geometric_schedule_is_the_geometric_mean() {
        let schedule = Schedule::geometric([(0, 16.0), (100, 1.0)]).unwrap();
        assert_eq!([25, 50].map(|steps| schedule.value(steps)), [8.0, 4.0]);
    }

    #[test]
    fn points_that_describe_no_curve_are_refused() {
        assert!(Schedule::linear([]).is_err());
        assert!(Schedule::linear([(5, 1.0), (5, 2.0)]).is_err());
        assert!(Schedule::linear([(0, f64::NAN)]).is_err());
        assert!(Schedule::geometric([(0, 1.0), (9, 0.0)]).is_err());
    }

    #[test]
    fn a_constant_is_recorded_as_a_number() {
        let json = |schedule: Schedule| serde_json::to_string(&schedule).unwrap();
        assert_eq!(json(0.02.into()), "0.02");
        let falling = Schedule::geometric([(0, 2.0), (9, 1.0)]).unwrap();
        assert_eq!(json(falling), r#"{"geometric":[[0,2.0],[9,1.0]]}"#);
    }
}
