//! Sorting, crowding and hypervolume, against brute force and known values.

use std::f64::consts::PI;

use ethogram::Seed;
use ethogram::ndarray::{Array2, ArrayView2, Axis, array, s};
use ethogram::rand::Rng;
use ethogram::selection::{crowding_distances, hypervolume, non_dominated_sort};
use proptest::collection::vec;
use proptest::prelude::{Strategy, prop_assert_eq, proptest};

use crate::{assert_refused, seeded};

const INF: f64 = f64::INFINITY;

/// Tables of small integers, in which ties and duplicates are common.
pub fn tables(
    objectives: std::ops::Range<usize>,
    rows: usize,
) -> impl Strategy<Value = Array2<f64>> {
    (0..rows, objectives, 1..8_i8).prop_flat_map(|(rows, columns, levels)| {
        let values = vec((-2..levels - 1).prop_map(f64::from), rows * columns);
        values.prop_map(move |values| Array2::from_shape_vec((rows, columns), values).unwrap())
    })
}

/// A point's front is one past the deepest of those that dominate it, whose sums are all higher.
fn brute_force_fronts(points: ArrayView2<f64>) -> Vec<usize> {
    let rows: Vec<_> = points.rows().into_iter().map(|row| row.to_vec()).collect();
    let sums = points.sum_axis(Axis(1));
    let mut order: Vec<_> = (0..rows.len()).collect();
    order.sort_by(|&a, &b| sums[b].total_cmp(&sums[a]));
    let mut fronts = vec![0; rows.len()];
    for (place, &row) in order.iter().enumerate() {
        for &other in &order[..place] {
            if rows[other].iter().zip(&rows[row]).all(|(a, b)| a >= b) && rows[other] != rows[row] {
                fronts[row] = fronts[row].max(fronts[other] + 1);
            }
        }
    }
    fronts
}

/// The volume above the origin of points with whole coordinates, by counting unit cubes in columns.
fn brute_force_volume(points: ArrayView2<f64>) -> f64 {
    let side = points.fold(0.0, |side: f64, &value| side.max(value)) as usize;
    let mut heights = Array2::<f64>::zeros((side, side));
    for point in points.rows() {
        let [x, y, z] = [0, 1, 2].map(|axis| point.get(axis).map_or(1.0, |value| value.max(0.0)));
        let [y, z] = [y, z].map(|length| (length as usize).min(side));
        heights.slice_mut(s![..y, ..z]).mapv_inplace(|height| height.max(x));
    }
    heights.sum()
}

/// Points along a long antidiagonal in the last two objectives, some of them far ahead of it.
fn long_staircase(count: usize, side: i32, seed: u64) -> Array2<f64> {
    let mut generator = Seed(seed).generator();
    let points = (0..count).map(|_| {
        let along = generator.random_range(1..side);
        let lead =
            if generator.random_bool(0.002) { generator.random_range(0..side / 2) } else { 0 };
        let first = generator.random_range(1..if lead > 0 { side / 4 } else { side });
        [first, along + lead, side - along + lead].map(f64::from)
    });
    Array2::from(points.collect::<Vec<_>>())
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn fronts_match_brute_force(points in tables(0..8, 150)) {
        prop_assert_eq!(non_dominated_sort(points.view()), brute_force_fronts(points.view()));
    }

    #[test]
    fn fronts_ignore_the_order_of_objectives(points in tables(2..6, 60)) {
        let reversed = points.slice(s![.., ..;-1]);
        prop_assert_eq!(non_dominated_sort(points.view()), non_dominated_sort(reversed));
    }

    #[test]
    fn hypervolume_matches_a_count_of_cubes(points in tables(1..4, 40)) {
        let volume = hypervolume(points.view(), &vec![-1.0; points.ncols()]).unwrap();
        prop_assert_eq!(volume, brute_force_volume((points + 1.0).view()));
    }
}

#[test]
fn thousands_of_points_sort_as_by_brute_force() {
    let mut generator = Seed(1).generator();
    for objectives in [2, 3, 4, 5, 10] {
        let points = Array2::from_shape_simple_fn((2000, objectives), || generator.random());
        assert_eq!(non_dominated_sort(points.view()), brute_force_fronts(points.view()));
    }
}

#[test]
fn fronts_with_thousands_of_corners_match_brute_force() {
    for seed in 0..6 {
        let points = long_staircase(3000, 3000, seed);
        assert_eq!(non_dominated_sort(points.view()), brute_force_fronts(points.view()));
    }
    let points = long_staircase(2000, 700, 1);
    assert_eq!(hypervolume(points.view(), &[0.0; 3]).unwrap(), brute_force_volume(points.view()));
}

#[test]
fn a_long_chain_and_a_wide_front_are_sorted() {
    const COUNT: usize = 100_000;
    for objectives in [2, 3, 5] {
        let chain = Array2::from_shape_fn((COUNT, objectives), |(row, _)| -(row as f64));
        assert!(non_dominated_sort(chain.view()).into_iter().eq(0..COUNT));
        let mut front = chain;
        front.column_mut(1).mapv_inplace(|value| -value);
        assert_eq!(non_dominated_sort(front.view()), vec![0; COUNT]);
    }
}

#[test]
fn the_last_bit_separates_fronts_but_the_sign_of_zero_does_not() {
    let points =
        array![[1.0_f64.next_down(), 0.0], [1.0, -0.0], [1.0_f64.next_up(), 0.0], [1.0, 0.0]];
    assert_eq!(non_dominated_sort(points.view()), [2, 1, 0, 1]);
}

#[test]
fn failures_make_up_the_last_front() {
    let points = array![[1.0, 1.0], [f64::NAN, 9.0], [INF, 0.0]];
    assert_eq!(non_dominated_sort(points.view()), [0, 1, 1]);
    assert_eq!(crowding_distances(points.view()), [0.0; 3]);
    assert_eq!(non_dominated_sort(points.slice(s![1.., ..])), [0, 0]);
}

#[test]
fn a_flat_objective_leaves_crowding_alone() {
    let points = array![[0.0, 4.0, 7.0], [1.0, 2.0, 7.0], [3.0, 1.0, 7.0], [4.0, 0.0, 7.0]];
    assert_eq!(crowding_distances(points.view()), [INF, 1.5, 1.25, INF]);
}

#[test]
fn crowding_looks_only_at_a_points_own_front() {
    let points = array![[3.0, 1.0], [-100.0, -100.0], [4.0, 0.0], [1.0, 2.0], [0.0, 4.0]];
    assert_eq!(crowding_distances(points.view()), [1.25, 0.0, INF, 1.5, INF]);
}

#[test]
fn crowding_survives_the_largest_floats() {
    let points = array![[f64::MIN, f64::MAX], [0.0, 0.0], [f64::MAX, f64::MIN]];
    assert_eq!(crowding_distances(points.view()), [INF, 2.0, INF]);
}

#[test]
fn points_on_a_sphere_approach_its_octants_volume() {
    let mut normal = vec![0.0; 3 * 50_000];
    Seed(1).fill_normal(&mut normal);
    let mut points =
        Array2::from_shape_fn((50_000, 3), |(i, j)| f64::from(normal[3 * i + j].abs()));
    points /= &points.pow2().sum_axis(Axis(1)).sqrt().insert_axis(Axis(1));
    let missing = PI / 6.0 - hypervolume(points.view(), &[0.0; 3]).unwrap();
    // The gaps between n points are about 1 / √n = 0.0045 deep.
    assert!(0.0 < missing && missing < 0.0045, "{missing}");
}

#[test]
fn hypervolume_skips_failures_and_refuses_what_it_cannot_measure() {
    let points = array![[2.0, 3.0], [f64::NAN, 9.0], [INF, 1.0]];
    assert_eq!(hypervolume(points.view(), &[0.0; 2]).unwrap(), 6.0);
    assert_refused(hypervolume(points.view(), &[0.0; 3]), "reference point");
    assert_refused(hypervolume(points.view(), &[0.0, -INF]), "finite");
    assert_refused(hypervolume(Array2::ones((1, 4)).view(), &[0.0; 4]), "from 1 to 3");
    assert_refused(hypervolume(array![[1e200, 1e200]].view(), &[0.0; 2]), "too large");
}
