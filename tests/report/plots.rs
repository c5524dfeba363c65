//! What the plots hold, read back from their SVG.

use ethogram::optimizer::GridAxis;
use ethogram::report::{Curves, Figure, Sample};

use crate::runs::{HOSTILE, texts};

fn grid(axes: usize) -> Vec<GridAxis> {
    let axis = |index| GridAxis { name: format!("axis {index}"), low: 0.0, high: 1.0, cells: 4 };
    (0..axes).map(axis).collect()
}

/// One plot of each kind, of the same `values`.
fn plots(name: &str, values: &[f64]) -> Vec<Figure> {
    let curves = Curves::new(name, name).band(name, values.iter().map(|&value| [value; 4]));
    let samples = [Sample::new(name, values.iter().copied())];
    let mut plots = vec![
        curves.threshold(values.first().copied()).figure(name),
        Figure::box_plot(name, name, &samples, values.first().copied()),
    ];
    let members: Vec<_> = values.iter().map(|&value| vec![value; 2]).collect();
    plots.extend(Figure::pareto_front(&[name.to_owned(), name.to_owned()], &members));
    for axes in [1, 2] {
        let cells = values.iter().enumerate().map(|(index, &value)| (vec![index; axes], value));
        plots.extend(Figure::archive(&grid(axes), name, &cells.collect::<Vec<_>>()));
    }
    plots
}

#[test]
fn any_values_give_a_valid_picture_that_shows_the_name_as_it_is() {
    let (nan, infinity) = (f64::NAN, f64::INFINITY);
    let cases: [&[f64]; 7] = [
        &[],
        &[0.0],
        &[7.0; 3],
        &[nan],
        &[infinity, 1.0, nan, 2.0],
        &[f64::MIN, f64::MAX],
        &[0.0, 5e-324],
    ];
    for values in cases {
        for plot in plots(HOSTILE, values) {
            let svg = plot.svg();
            assert!(!svg.contains("NaN") && !svg.contains("inf"), "{values:?}: {svg}");
            assert!(texts(&svg).contains(&HOSTILE.to_owned()));
        }
    }
}

#[test]
fn a_name_that_xml_cannot_hold_is_cleaned() {
    let all = Figure::side_by_side("all", &plots("a\0b\u{ffff}", &[1.0]), 2);
    assert!(texts(&all.svg()).contains(&"a b ".to_owned()));
}

#[test]
fn a_point_stands_at_the_tick_of_its_value() {
    let svg = Figure::box_plot("", "", &[Sample::new("a", [0.0, 200.0, 1000.0])], None).svg();
    let document = roxmltree::Document::parse(&svg).unwrap();
    let x = |node: roxmltree::Node, name| node.attribute(name).unwrap().parse::<f64>().unwrap();
    let tick =
        |label| x(document.descendants().find(|node| node.text() == Some(label)).unwrap(), "x");
    let points = document.descendants().filter(|node| node.has_tag_name("circle"));
    assert_eq!(
        points.map(|node| x(node, "cx")).collect::<Vec<_>>(),
        ["0", "200", "1000"].map(tick)
    );
}

#[test]
fn a_single_spike_survives_the_thinning_of_a_long_curve() {
    let points = (0..100_000).map(|x| [f64::from(x), f64::from(x == 61_803)]);
    let svg = Curves::new("", "").line("", points).figure("").svg();
    let document = roxmltree::Document::parse(&svg).unwrap();
    let line = document.descendants().find(|node| node.has_attribute("stroke-linejoin")).unwrap();
    let heights: Vec<_> = line.attribute("d").unwrap().split(' ').skip(1).step_by(2).collect();
    assert!(heights.len() < 50 && heights.iter().any(|height| *height != heights[0]));
}

#[test]
fn an_archive_of_three_axes_shows_the_best_over_the_hidden_one() {
    let maps = |cells: &[(Vec<usize>, f64)]| Figure::archive(&grid(3), "score", cells);
    let cells = [(vec![0, 0, 0], 0.0), (vec![1, 2, 0], 9.0), (vec![1, 2, 3], 4.0)];
    let (all, best) = (maps(&cells), maps(&cells[..2]));
    assert_eq!([0, 1, 2].map(|map| all[map] == best[map]), [true, false, false]);
}
