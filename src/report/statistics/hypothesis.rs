//! Two-sample tests: Mann and Whitney (1947), Welch (1947) and Fisher (1935).

use std::f64::consts::SQRT_2;

use statrs::distribution::{ContinuousCDF, StudentsT};

use super::{mean, variance};

/// What a small p-value is evidence for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Alternative {
    /// The samples differ, in either direction.
    #[default]
    TwoSided,
    /// The first sample is the greater.
    Greater,
    /// The first sample is the lesser.
    Less,
}

impl Alternative {
    /// The p-value, from the chances of a statistic at most and at least as large as the one seen.
    fn p(self, at_most: f64, at_least: f64) -> f64 {
        let p = match self {
            Self::TwoSided => 2.0 * at_most.min(at_least),
            Self::Greater => at_least,
            Self::Less => at_most,
        };
        p.clamp(0.0, 1.0)
    }
}

/// The result of a test.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Test {
    /// The test's own statistic: U, t or the odds ratio.
    pub statistic: f64,
    /// The chance of so extreme a statistic if the samples did not differ.
    pub p: f64,
}

const UNDEFINED: Test = Test { statistic: f64::NAN, p: f64::NAN };

/// Corrects a p-value for being one of `tests` that were looked at.
pub fn bonferroni(p: f64, tests: usize) -> f64 {
    (p * tests as f64).clamp(0.0, 1.0)
}

/// The Mann-Whitney U test. U counts the pairs in which `first` is the greater, a tie as a half.
///
/// The p-value is exact if nothing is tied and a sample has at most 8 values. Otherwise it comes
/// from the normal approximation, corrected for ties and for continuity.
pub fn mann_whitney(first: &[f64], second: &[f64], alternative: Alternative) -> Test {
    let labeled = first.iter().map(|&value| (value, true));
    let mut pooled: Vec<_> = labeled.chain(second.iter().map(|&value| (value, false))).collect();
    if first.is_empty() || second.is_empty() || pooled.iter().any(|(value, _)| value.is_nan()) {
        return UNDEFINED;
    }
    pooled.sort_by(|a, b| a.0.total_cmp(&b.0));

    let (mut u, mut ties, mut second_below) = (0.0, 0.0, 0.0);
    for equal in pooled.chunk_by(|a, b| a.0 == b.0) {
        let count = equal.len() as f64;
        let of_first = equal.iter().filter(|(_, is_first)| *is_first).count() as f64;
        u += of_first * (second_below + (count - of_first) / 2.0);
        second_below += count - of_first;
        ties += count * count * count - count;
    }

    let (fewer, more) = (first.len().min(second.len()), first.len().max(second.len()));
    let (pairs, n) = (fewer as f64 * more as f64, pooled.len() as f64);
    let at_most = |u: f64| {
        if ties == 0.0 && fewer <= 8 {
            return exact_chance_of_at_most(u as usize, fewer, more);
        }
        let deviation = (pairs / 12.0 * (n + 1.0 - ties / (n * (n - 1.0))).max(0.0)).sqrt();
        libm::erfc((pairs / 2.0 - u - 0.5) / deviation / SQRT_2) / 2.0
    };
    Test { statistic: u, p: alternative.p(at_most(u), at_most(pairs - u)) }
}

/// The orders of m + n values with each U are counted by the coefficients of the polynomial
/// Π (1 − qⁿ⁺ⁱ) / (1 − qⁱ) over i = 1..m.
fn exact_chance_of_at_most(u: usize, m: usize, n: usize) -> f64 {
    let mut chances = vec![0.0; u + 1];
    chances[0] = 1.0;
    for i in 1..=m {
        for power in (n + i..=u).rev() {
            chances[power] -= chances[power - n - i];
        }
        for power in i..=u {
            chances[power] += chances[power - i];
        }
        chances.iter_mut().for_each(|chance| *chance *= i as f64 / (n + i) as f64);
    }
    chances.iter().sum()
}

/// Welch's t-test of equal means, which does not assume equal variances.
pub fn welch(first: &[f64], second: &[f64], alternative: Alternative) -> Test {
    let [a, b] = [first, second].map(|sample| variance(sample) / sample.len() as f64);
    let t = (mean(first) - mean(second)) / (a + b).sqrt();
    if t.is_nan() {
        return UNDEFINED;
    }
    let (a, b) = (a / (a + b), b / (a + b));
    let freedom = 1.0 / (a * a / (first.len() - 1) as f64 + b * b / (second.len() - 1) as f64);
    // Two constant samples leave the degrees of freedom undefined, but then t is infinite.
    let at_most = |t: f64| match StudentsT::new(0.0, 1.0, freedom) {
        Ok(distribution) => distribution.cdf(t),
        Err(_) => f64::from(t > 0.0),
    };
    Test { statistic: t, p: alternative.p(at_most(t), at_most(-t)) }
}

/// Fisher's exact test of equal success rates. Each sample is `[successes, failures]`.
pub fn fisher_exact(first: [usize; 2], second: [usize; 2], alternative: Alternative) -> Test {
    let ([a, b], [c, d]) = (first, second);
    let ln_factorial = |n: usize| libm::lgamma(n as f64 + 1.0);
    let ln_choose = |n, k| ln_factorial(n) - ln_factorial(k) - ln_factorial(n - k);
    let successes = a + c;
    // The chance that `first` gets this many of the successes.
    let chance = |own: usize| {
        let ways = ln_choose(a + b, own) + ln_choose(c + d, successes - own);
        libm::exp(ways - ln_choose(a + b + c + d, successes))
    };
    // The margin keeps a table that is exactly as likely from being lost to rounding.
    let as_unlikely = chance(a) * (1.0 + 1e-9);
    let extreme = (a.saturating_sub(d)..=successes.min(a + b)).filter(|&own| match alternative {
        Alternative::TwoSided => chance(own) <= as_unlikely,
        Alternative::Greater => own >= a,
        Alternative::Less => own <= a,
    });
    let odds_ratio = (a as f64 * d as f64) / (b as f64 * c as f64);
    Test { statistic: odds_ratio, p: extreme.map(chance).sum::<f64>().min(1.0) }
}
