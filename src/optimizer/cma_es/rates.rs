//! The weights and learning rates, named as in table 1 of Hansen's tutorial. Where pycma 4.6 has
//! other values (`c_sigma`, and the separable form's rates), they are pycma's.

pub(super) struct Rates {
    /// One per candidate, best first. The positive ones sum to 1.
    pub weights: Vec<f64>,
    /// The number of equally weighted parents that the positive weights are worth.
    pub mu_eff: f64,
    /// The learning rate of sigma's path.
    pub c_sigma: f64,
    /// The damping of sigma.
    pub d_sigma: f64,
    /// The learning rate of the covariance's path.
    pub c_c: f64,
    /// The learning rate of the rank-one update.
    pub c_1: f64,
    /// The learning rate of the rank-μ update.
    pub c_mu: f64,
    /// The expected length of a standard normal vector.
    pub chi: f64,
    /// The number of updates from one factorization to the next.
    pub refresh_interval: u64,
}

impl Rates {
    pub(super) fn new(dimension: usize, population: usize, separable: bool) -> Self {
        let n = dimension as f64;
        let middle = (population + 1) as f64 / 2.0;
        let mut weights: Vec<_> =
            (1..=population).map(|rank| libm::log(middle / rank as f64)).collect();
        let (positive, negative) = weights.split_at_mut(population / 2);
        let mu_eff = effective_count(positive);

        let spread = 0.25 + mu_eff + 1.0 / mu_eff - 2.0;
        let [c_c, c_1, c_mu] = if separable {
            [
                (1.0 + (1.0 + mu_eff) / n) / (n.sqrt() + (1.0 + 2.0 * mu_eff) / n),
                1.0 / (n + 2.0 * n.sqrt() + mu_eff / n),
                spread / (n + 4.0 * n.sqrt() + mu_eff / 2.0),
            ]
        } else {
            [
                (4.0 + mu_eff / n) / (n + 4.0 + 2.0 * mu_eff / n),
                2.0 / ((n + 1.3) * (n + 1.3) + mu_eff),
                2.0 * spread / ((n + 2.0) * (n + 2.0) + mu_eff),
            ]
        };
        let c_mu = c_mu.min(1.0 - c_1);

        // The last bound keeps the covariance positive definite.
        let negative_total = (1.0 + c_1 / c_mu)
            .min(1.0 + 2.0 * effective_count(negative) / (mu_eff + 2.0))
            .min((1.0 - c_1 - c_mu) / (n * c_mu));
        scale_to(positive, 1.0);
        scale_to(negative, -negative_total);

        let c_sigma = (mu_eff + 2.0) / (n + mu_eff + 3.0);
        // The matrix changes little in this many updates, and factorizing then costs O(n²) for each.
        let lag = 1.0 / (10.0 * n * (c_1 + c_mu));
        Self {
            weights,
            mu_eff,
            c_sigma,
            d_sigma: 1.0 + 2.0 * (((mu_eff - 1.0) / (n + 1.0)).sqrt() - 1.0).max(0.0) + c_sigma,
            c_c,
            c_1,
            c_mu,
            chi: n.sqrt() * (1.0 - 1.0 / (4.0 * n) + 1.0 / (21.0 * n * n)),
            refresh_interval: if separable { 1 } else { lag.ceil() as u64 },
        }
    }
}

fn effective_count(weights: &[f64]) -> f64 {
    let sum: f64 = weights.iter().sum();
    sum * sum / weights.iter().map(|weight| weight * weight).sum::<f64>()
}

fn scale_to(weights: &mut [f64], total: f64) {
    let factor = total / weights.iter().sum::<f64>();
    weights.iter_mut().for_each(|weight| *weight *= factor);
}

#[cfg(test)]
mod tests {
    use approx::assert_relative_eq;

    use super::*;

    #[test]
    fn rates_in_forty_dimensions_are_those_of_pycma() {
        let (full, diagonal) = (Rates::new(40, 15, false), Rates::new(40, 15, true));
        for (ours, pycma) in [
            (full.mu_eff, 4.5409152090759575),
            (full.weights[14], -0.3083672593205417),
            (full.c_sigma, 0.13758496613517535),
            (full.d_sigma, 1.1375849661351753),
            (full.c_c, 0.09300921663424917),
            (full.c_1, 0.0011694327252618397),
            (full.c_mu, 0.003405219643706347),
            (diagonal.c_c, 0.17311721757799545),
            (diagonal.c_1, 0.018952806811735022),
            (diagonal.c_mu, 0.04456406699425929),
        ] {
            // Only the order of the roundings differs.
            assert_relative_eq!(ours, pycma, max_relative = 1e-13);
        }
    }
}
