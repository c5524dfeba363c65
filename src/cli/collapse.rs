//! Noticing that one behavior has collapsed while another improves, the usual way for a run to fail.

/// The share of each new mean score in the smoothed one.
const SMOOTHING: f64 = 0.1;
/// The generations that the smoothing needs to settle.
const WARM_UP: u64 = 20;

/// Follows the population's mean score on each behavior of one run.
#[derive(Default)]
pub(super) struct CollapseWatch {
    trends: Vec<Trend>,
    seen: u64,
}

struct Trend {
    start: f64,
    smoothed: f64,
    /// The smoothed distance of the scores from `smoothed`, below which a change means nothing.
    jitter: f64,
    peak: f64,
    /// The jitter and every behavior's smoothed score at the time of the peak.
    at_peak: (f64, Vec<f64>),
    reported: bool,
}

impl CollapseWatch {
    /// Takes a generation's mean scores. Gives the behavior that has collapsed and one that has
    /// improved meanwhile, once for each behavior.
    pub(super) fn update(&mut self, means: &[f64], threshold: Option<f64>) -> Option<[usize; 2]> {
        if means.len() < 2 || means.iter().any(|mean| !mean.is_finite()) {
            return None;
        }
        if self.trends.is_empty() {
            let begin = |&start: &f64| Trend {
                start,
                smoothed: start,
                jitter: 0.0,
                peak: start,
                at_peak: (0.0, means.to_vec()),
                reported: false,
            };
            self.trends = means.iter().map(begin).collect();
        }
        for (trend, &mean) in self.trends.iter_mut().zip(means) {
            trend.jitter += SMOOTHING * ((mean - trend.smoothed).abs() - trend.jitter);
            trend.smoothed += SMOOTHING * (mean - trend.smoothed);
        }
        let now: Vec<_> = self.trends.iter().map(|trend| trend.smoothed).collect();
        for trend in self.trends.iter_mut().filter(|trend| trend.smoothed > trend.peak) {
            (trend.peak, trend.at_peak) = (trend.smoothed, (trend.jitter, now.clone()));
        }
        self.seen += 1;
        let unreported = (0..now.len())
            .filter(|&behavior| self.seen > WARM_UP && !self.trends[behavior].reported);
        let pair = unreported
            .flat_map(|lost| (0..now.len()).map(move |other| [lost, other]))
            .find(|&pair| self.has_collapsed(pair, threshold))?;
        self.trends[pair[0]].reported = true;
        Some(pair)
    }

    /// Either `lost` has given up most of a clear gain while `other` went on to its best, or `other`
    /// has passed the task's threshold while `lost` is hardly on its way there.
    fn has_collapsed(&self, [lost, other]: [usize; 2], threshold: Option<f64>) -> bool {
        let (ours, theirs) = (&self.trends[lost], &self.trends[other]);
        let share_of =
            |trend: &Trend, goal: f64| (trend.smoothed - trend.start) / (goal - trend.start);
        let (jitter_at_peak, scores_at_peak) = &ours.at_peak;
        let fell = ours.peak - ours.start > 5.0 * jitter_at_peak.max(ours.jitter)
            && share_of(ours, ours.peak) < 0.25;
        let rose = theirs.smoothed - scores_at_peak[other] > 3.0 * theirs.jitter
            && share_of(theirs, theirs.peak) > 0.9;
        let left_behind = threshold.is_some_and(|goal| {
            ours.start.max(theirs.start) < goal
                && theirs.smoothed > goal
                && share_of(ours, goal) < 0.2
        });
        fell && rose || left_behind
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn notices(threshold: Option<f64>, means: impl Fn(f64) -> [f64; 2]) -> Vec<[usize; 2]> {
        let mut watch = CollapseWatch::default();
        let jittered = |generation: u32| {
            means(generation.into()).map(|mean| mean + f64::from(generation * 7 % 5))
        };
        (0..600).filter_map(|generation| watch.update(&jittered(generation), threshold)).collect()
    }

    #[test]
    fn a_behavior_that_is_lost_or_never_learned_is_noticed_once() {
        assert_eq!(notices(None, |at| [at, if at < 200.0 { at } else { 5.0 }]), [[1, 0]]);
        assert_eq!(notices(Some(400.0), |at| [-9.0, at]), [[0, 1]]);
    }

    #[test]
    fn behaviors_that_rise_stall_or_fall_together_are_not() {
        assert!(notices(Some(400.0), |at| [at, 0.5 * at]).is_empty());
        assert!(notices(None, |at| [0.0, at]).is_empty());
        assert!(notices(None, |at| [if at < 200.0 { at } else { 5.0 }; 2]).is_empty());
    }
}
