//! The range and ticks of a linear axis.

/// The smallest of 1, 2 and 5 times a power of ten that is at least `least`.
pub(in crate::report) fn round_step(least: f64) -> f64 {
    let power = libm::exp10(libm::log10(least).floor());
    [1.0, 2.0, 5.0].into_iter().find(|factor| factor * power >= least).unwrap_or(10.0) * power
}

/// The least and the greatest of the finite `values`.
pub(in crate::report) fn range(values: impl IntoIterator<Item = f64>) -> Option<[f64; 2]> {
    let finite = values.into_iter().filter(|value| value.is_finite());
    finite.map(|value| [value; 2]).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
}

/// A multiple of `step`, with just the digits that tell such multiples apart.
pub(in crate::report) fn tick_label(value: f64, step: f64) -> String {
    let digits = |size: f64| (-(libm::log10(size) + 1e-9).floor()).max(0.0) as usize;
    let text = match step {
        _ if value.abs() < step / 2.0 => "0".to_owned(),
        1e-5..1e4 => format!("{value:.*}", digits(step)),
        1e4..1e5 => format!("{:.0}k", value / 1e3),
        1e5..1e9 => format!("{:.*}M", digits(step / 1e6), value / 1e6),
        _ => format!("{value:.*e}", digits(step / libm::exp10(libm::log10(value.abs()).floor()))),
    };
    text.replace('-', "−")
}

#[derive(Clone, Debug)]
pub(super) struct Axis {
    pub label: String,
    /// The values at its two ends.
    pub ends: [f64; 2],
    pub ticks: Vec<(f64, String)>,
}

impl Axis {
    /// An axis that holds all finite `values`, with a margin on both sides.
    pub(super) fn around(label: &str, values: impl IntoIterator<Item = f64>) -> Self {
        let [low, high] = Self::between("", range(values).unwrap_or([0.0, 1.0])).ends;
        let margin = 0.05 * (high - low);
        Self::between(label, [low - margin, high + margin])
    }

    /// An axis from `low` to `high`, widened if those are too close to tell apart.
    pub(super) fn between(label: &str, ends: [f64; 2]) -> Self {
        // The bounds keep differences finite and steps above zero.
        let [mut low, mut high] = ends.map(|end| end.clamp(-1e300, 1e300));
        let size = low.abs().max(high.abs());
        if high - low <= (1e-9 * size).max(1e-300) {
            let margin = if size > 1e-290 { 0.1 * size } else { 1.0 };
            (low, high) = (low - margin, high + margin);
        }
        let step = round_step((high - low) / 7.0);
        let multiples = (low / step - 1e-9).ceil() as i64..=(high / step + 1e-9).floor() as i64;
        let ticks = multiples.map(|multiple| multiple as f64 * step);
        let ticks = ticks.map(|value| (value, tick_label(value, step))).collect();
        Self { label: label.to_owned(), ends: [low, high], ticks }
    }

    /// An axis with the first name at the top, where name `i` stands at value `i`.
    pub(super) fn of_names(names: impl Iterator<Item = String>) -> Self {
        let ticks: Vec<_> = names.enumerate().map(|(index, name)| (index as f64, name)).collect();
        Self { label: String::new(), ends: [ticks.len().max(1) as f64 - 0.5, -0.5], ticks }
    }

    /// How far along the axis `value` lies, from 0 to 1.
    pub(super) fn share(&self, value: f64) -> f64 {
        ((value - self.ends[0]) / (self.ends[1] - self.ends[0])).clamp(0.0, 1.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(ends: [f64; 2]) -> Vec<String> {
        Axis::between("", ends).ticks.into_iter().map(|(_, label)| label).collect()
    }

    #[test]
    fn ticks_are_round_numbers() {
        assert_eq!(labels([0.0, 1e7]), ["0", "2M", "4M", "6M", "8M", "10M"]);
        assert_eq!(labels([-0.1, 0.3]), ["−0.1", "0", "0.1", "0.2", "0.3"]);
    }

    #[test]
    fn any_range_has_a_few_distinct_ticks() {
        let values =
            [f64::MIN, -1e12, -3.0, 0.0, 5e-324, 1e-7, 1.0, 1.000001, 7e9, 7.1e9, f64::MAX];
        for (index, &low) in values.iter().enumerate() {
            for &high in &values[index..] {
                let labels = labels([low, high]);
                assert!((2..=8).contains(&labels.len()), "{low} to {high}: {labels:?}");
                assert!(labels.windows(2).all(|pair| pair[0] != pair[1]), "{labels:?}");
            }
        }
    }
}
