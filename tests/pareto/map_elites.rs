//! MAP-Elites: its grid, its archive and who breeds.

use ethogram::ndarray::{Array1, Array2, array};
use ethogram::optimizer::{Bounds, IsoLine, MapElites, MapElitesBuilder};
use ethogram::scores::{Columns, Measures};
use ethogram::{Optimizer, Problem, Result, Scores, Weights};

use crate::assert_refused;

fn builder() -> MapElitesBuilder<Weights> {
    MapElites::builder(IsoLine::default())
}

/// A problem with a measure that no grid uses, and then `feet` with `values` values.
fn problem(values: usize) -> Problem<Weights> {
    let measures = Measures::default().with("other", 1).with("feet", values);
    Problem::within(&Bounds::cube(4, 0.0..=1.0).unwrap()).with_measures(measures)
}

fn tell(optimizer: &mut MapElites<Weights>, rewards: &[f64], measures: Array2<f64>) -> Result<()> {
    optimizer.ask()?;
    optimizer.tell(&Scores::single(rewards.to_vec()).with_measures(measures)?)
}

fn archive(optimizer: &MapElites<Weights>) -> Vec<(Vec<usize>, f64)> {
    let members = optimizer.elites().unwrap().members;
    members.into_iter().map(|elite| (elite.cell, elite.scores[0])).collect()
}

#[test]
fn every_cell_comes_near_its_known_optimum() {
    let mut optimizer = builder().measure("feet", 0.0..=1.0, 5).build().unwrap();
    optimizer.start(&problem(2)).unwrap();
    for _ in 0..3000 {
        let batch = optimizer.ask().unwrap();
        let measures = Array2::from_shape_fn((64, 3), |(row, gene)| batch[row].genome[gene].into());
        let rewards: Vec<_> = batch.iter().map(|c| -f64::from(c.genome.dot(&*c.genome))).collect();
        tell(&mut optimizer, &rewards, measures).unwrap();
    }
    assert_eq!(archive(&optimizer).len(), 25);
    for (cell, score) in archive(&optimizer) {
        // The best of a cell is its corner nearest the origin. A step of σ there costs up to 0.023.
        let best: f64 = cell.iter().map(|&index| -(index as f64 / 5.0).powi(2)).sum();
        assert!(best - 0.023 < score && score < best + 1e-6, "{cell:?}: {score}");
    }
}

#[test]
fn a_cell_keeps_its_best_and_values_beyond_the_range_go_to_the_edge() {
    let mut optimizer = builder().measure("feet", 0.0..=1.0, 4).batch_size(4).build().unwrap();
    optimizer.start(&problem(2)).unwrap();
    let nan = f64::NAN;
    let measures = array![[nan, 1.0, 0.25], [0.0, 7.0, 0.3], [0.0, -7.0, 0.6], [0.0, 0.5, nan]];
    tell(&mut optimizer, &[1.0, 5.0, 2.0, 9.0], measures.clone()).unwrap();
    assert_eq!(archive(&optimizer), [(vec![0, 2], 2.0), (vec![3, 1], 5.0)]);
    tell(&mut optimizer, &[3.0, f64::INFINITY, 4.0, 9.0], measures.clone()).unwrap();
    assert_eq!(archive(&optimizer), [(vec![0, 2], 4.0), (vec![3, 1], 5.0)]);
    let names: Vec<_> =
        optimizer.elites().unwrap().grid.into_iter().map(|axis| axis.name).collect();
    assert_eq!(names, ["feet[0]", "feet[1]"]);

    let before = optimizer.save().unwrap();
    assert_refused(tell(&mut optimizer, &[9.0; 4], measures * nan), "a measure that is NaN");
    assert_refused(tell(&mut optimizer, &[9.0; 4], Array2::zeros((4, 0))), "columns of measures");
    assert_eq!(optimizer.save().unwrap(), before);
}

#[test]
fn a_helper_objective_decides_who_breeds_but_not_who_stays() {
    const BATCH: usize = 4000;
    let copies = IsoLine::builder().sigma(0.0).line_sigma(0.0).build().unwrap();
    let builder = MapElites::builder(copies).measure("side", 0.0..=1.0, 2).batch_size(BATCH);
    let mut optimizer = builder.build().unwrap();
    let problem = Problem::sampling(|seed| array![(seed.0 % 2) as f32])
        .with_measures(Measures::default().with("side", 1))
        .with_columns(Columns::new(1).with_helpers(1));
    optimizer.start(&problem).unwrap();
    let mut generation = |reward: f64, bonus: f64| {
        let sides: Array1<_> =
            optimizer.ask().unwrap().iter().map(|c| c.genome[0].into()).collect();
        let scores = Scores::single([reward; BATCH]).with_helper((&sides + bonus).view()).unwrap();
        let measures = sides.to_shape((BATCH, 1)).unwrap().to_owned();
        optimizer.tell(&scores.with_measures(measures).unwrap()).unwrap();
        sides.mean().unwrap()
    };
    generation(1.0, 0.0);
    // The favored elite is in three of four tournaments. Four standard errors are 0.028.
    assert!((generation(0.0, 1000.0) - 0.75).abs() < 0.028);
    assert_eq!(archive(&optimizer), [(vec![0], 1.0), (vec![1], 1.0)]);
}

#[test]
fn a_grid_of_a_billion_cells_stores_only_the_filled_ones() {
    let mut optimizer = builder().measure("feet", 0.0..=1.0, 1000).batch_size(1).build().unwrap();
    optimizer.start(&problem(3)).unwrap();
    tell(&mut optimizer, &[1.0], array![[0.0, 1.0, 0.5, 0.125]]).unwrap();
    assert_eq!(archive(&optimizer), [(vec![999, 500, 125], 1.0)]);
    assert_refused(optimizer.start(&problem(4)), "1000 × 1000 × 1000 × 1000");
}

#[test]
fn grids_that_do_not_fit_are_refused() {
    assert_refused(builder().build(), "at least one `measure`");
    assert_refused(builder().measure("feet", 1.0..=1.0, 5).build(), "`range`");
    assert_refused(builder().measure("feet", 0.0..=1.0, 0).build(), "`cells`");
    let [mut toes, mut fine, mut coarse] = [("toes", 5), ("feet", 5), ("feet", 4)]
        .map(|(name, cells)| builder().measure(name, 0.0..=1.0, cells).build().unwrap());
    assert_refused(toes.start(&problem(1)), r#"["other", "feet"]"#);
    fine.start(&problem(1)).unwrap();
    coarse.start(&problem(1)).unwrap();
    assert_refused(coarse.restore(&fine.save().unwrap()), "another grid");
}
