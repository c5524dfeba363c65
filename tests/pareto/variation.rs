//! The operators' distributions, against their formulas.

use ethogram::ndarray::array;
use ethogram::optimizer::{Bounds, IsoLine, SimulatedBinary, Variation};
use ethogram::{Problem, Seed, Weights};

use crate::assert_refused;

const GENES: usize = 100_000;

/// The children of two parents whose genes are all `first` and all `second`.
fn children(variation: &impl Variation<Weights>, first: f32, second: f32) -> [Weights; 2] {
    let parents = [first, second].map(|gene| Weights::from_elem(GENES, gene));
    variation.children(parents.each_ref(), &mut Seed(1).generator())
}

/// Asserts the share of `values` that are below `limit`, to four standard errors.
#[track_caller]
fn assert_share_below(values: &[f32], limit: f32, expected: f32) {
    let count = values.len() as f32;
    let share = values.iter().filter(|&&value| value < limit).count() as f32 / count;
    assert!((share - expected).abs() < 2.0 / count.sqrt(), "{share} below {limit}, not {expected}");
}

#[test]
fn crossover_spreads_children_by_the_truncated_polynomial_law() {
    let bounds = Bounds::cube(GENES, -2.0..=1000.0).unwrap();
    let variation = SimulatedBinary::builder(&bounds).crossover_probability(1.0).crossover_eta(2.0);
    let [a, b] = children(&variation.mutation_probability(0.0).build().unwrap(), -1.0, 1.0);
    let crossed: Vec<_> = a.into_iter().zip(b).filter(|&pair| pair != (-1.0, 1.0)).collect();
    // Four standard errors are 632.
    assert!(crossed.len().abs_diff(GENES / 2) < 632);
    assert_share_below(&crossed.iter().map(|pair| pair.0).collect::<Vec<_>>(), 0.0, 0.5);

    // The parents lie 1 from their midpoint, so a child's distance from 0 is its spread factor.
    let law = |beta: f32| if beta <= 1.0 { beta.powi(3) / 2.0 } else { 1.0 - beta.powi(-3) / 2.0 };
    let (down, up): (Vec<_>, Vec<_>) = crossed.iter().map(|&(a, b)| (-a.min(b), a.max(b))).unzip();
    for beta in [0.5, 0.9, 1.0, 1.2, 1.9] {
        assert_share_below(&up, beta, law(beta));
        assert_share_below(&down, beta, law(beta) / law(2.0));
    }
}

#[test]
fn mutation_follows_the_truncated_polynomial_law() {
    let bounds = Bounds::cube(GENES, 0.0..=1.0).unwrap();
    let variation = SimulatedBinary::builder(&bounds).mutation_probability(1.0).mutation_eta(2.0);
    let genes = children(&variation.build().unwrap(), 0.2, 0.2)[0].to_vec();
    // The chance of a step longer than `length`, on a side that has `room`.
    let longer = |length: f32, room: f32| {
        let cut = (1.0 - room).powi(3);
        0.5 * ((1.0 - length).powi(3) - cut) / (1.0 - cut)
    };
    for length in [0.0, 0.05, 0.1, 0.19] {
        assert_share_below(&genes, 0.2 - length, longer(length, 0.2));
        assert_share_below(&genes, 0.2 + length, 1.0 - longer(length, 0.8));
    }
}

#[test]
fn offspring_stay_within_awkward_bounds() {
    let ranges =
        [3.0..=3.0, 0.0..=1e-44, -1e38..=1e38, 1e38..=f32::MAX, 1.0..=1.0000001, -5.0..=-4.0];
    let bounds = Bounds::new(ranges).unwrap();
    for eta in [0.0, 20.0, 1000.0] {
        let builder = SimulatedBinary::builder(&bounds).crossover_eta(eta).mutation_eta(eta);
        let (variation, mut generator) = (builder.build().unwrap(), Seed(1).generator());
        let mut parents = [0, 1].map(|index| Problem::within(&bounds).initial_genome(index));
        for _ in 0..5000 {
            parents = variation.children(parents.each_ref(), &mut generator);
            parents.iter().for_each(|child| variation.check_genome(child).unwrap());
        }
    }
}

#[test]
fn iso_line_adds_noise_to_each_gene_and_one_step_along_the_line() {
    let (variation, mut generator) = (IsoLine::default(), Seed(1).generator());
    let parents = [array![0.0, 0.0, 0.0], array![10.0, 10.0, 0.0]];
    let sample = |_| variation.children(parents.each_ref(), &mut generator)[0].clone();
    let children: Vec<_> = (0..20_000).map(sample).collect();
    let each = |value: fn(&Weights) -> f32| children.iter().map(value).collect::<Vec<_>>();
    // A normal number is below one standard deviation 84.13% of the time.
    assert_share_below(&each(|child| child[0]), 0.2 * 10.0, 0.8413);
    assert_share_below(&each(|child| child[0] - child[1]), 0.01 * 2_f32.sqrt(), 0.8413);
    assert_share_below(&each(|child| child[2]), 0.01, 0.8413);
}

#[test]
fn bad_bounds_and_settings_are_refused() {
    for range in [1.0..=0.0, 0.0..=f32::NAN, 0.0..=f32::INFINITY, f32::MIN..=f32::MAX] {
        assert_refused(Bounds::new([0.0..=1.0, range]), "bounds[1]");
    }
    assert_refused(Bounds::new([]), "`genes`");
    assert_refused(Bounds::cube(usize::MAX, 0.0..=1.0), "`genes`");
    let builder = || SimulatedBinary::builder(&Bounds::cube(2, 0.0..=1.0).unwrap());
    assert_refused(builder().crossover_eta(-1.0).build(), "`crossover_eta`");
    assert_refused(builder().mutation_probability(f64::NAN).build(), "`mutation_probability`");
    assert_refused(builder().build().unwrap().check_genome(&array![0.5, 2.0]), "gene 1 is 2");
    assert_refused(IsoLine::builder().sigma(-1.0).build(), "`sigma`");
}
