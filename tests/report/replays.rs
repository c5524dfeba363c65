//! What the animations hold, read back from their SVG.

use ethogram::report::Figure;
use ethogram::scene::{Frame, Replay, Role, View};

use crate::VIEWS;
use crate::runs::texts;
use crate::scenes::walk;

/// The SVG of one replay, checked against the rules whose breach makes a browser drop an animation.
fn animate(frames: Vec<Frame>) -> String {
    let svg = Figure::replays(&[Replay::new("test", 0.0, 0.02, frames)])[0].svg();
    assert_playable(&svg);
    svg
}

fn assert_playable(svg: &str) {
    assert!(!svg.contains("NaN") && !svg.replace("indefinite", "").contains("inf"));
    for node in roxmltree::Document::parse(svg).unwrap().descendants() {
        let Some(times) = node.attribute("keyTimes") else { continue };
        let times: Vec<f64> = times.split(';').map(|time| time.parse().unwrap()).collect();
        assert!(times.is_sorted() && times[0] == 0.0 && times[times.len() - 1] == 1.0, "{times:?}");
        assert_eq!(node.attribute("values").unwrap().split(';').count(), times.len());
    }
}

/// Each shape's path data at a share of the loop, as of its last key, from back to front.
fn shapes_at(svg: &str, share: f64) -> Vec<String> {
    let document = roxmltree::Document::parse(svg).unwrap();
    let paths =
        document.descendants().filter(|node| node.has_tag_name("path") && node.has_attribute("id"));
    let data = paths.map(|path| {
        let Some(animation) = path.first_element_child() else {
            return path.attribute("d").unwrap();
        };
        let [times, values] =
            ["keyTimes", "values"].map(|name| animation.attribute(name).unwrap().split(';'));
        times
            .zip(values)
            .filter(|(time, _)| time.parse::<f64>().unwrap() <= share)
            .last()
            .unwrap()
            .1
    });
    data.filter(|data| *data != "M0 0").map(str::to_owned).collect()
}

fn frames(count: usize, draw: impl Fn(f32, &mut Frame)) -> Vec<Frame> {
    let mut frames = vec![Frame::default(); count];
    frames.iter_mut().enumerate().for_each(|(step, frame)| draw(step as f32, frame));
    frames
}

#[test]
fn eight_long_episodes_stay_within_the_size_limit() {
    for (view, steps) in VIEWS.into_iter().flat_map(|view| [(view, 1000), (view, 20_000)]) {
        let figures = Figure::replays(&vec![walk("walk", view, steps); 8]);
        assert!(figures.iter().map(|figure| figure.svg().len()).sum::<usize>() <= 1_200_000);
        assert_playable(&figures[0].svg());
        assert_eq!(figures[0].svg().contains("10× speed"), steps == 20_000);
        assert!(!figures[0].svg().contains("shapes"), "no shape should have been left out");
    }
}

#[test]
fn a_static_shape_is_not_animated_even_under_a_following_camera() {
    for view in [View::Side, View::Top] {
        let svg = animate(frames(500, |step, frame| {
            let ball = [0.02 * step, 0.0, 1.0 + (0.1 * step).sin()];
            frame.view(view).track(ball).sphere(ball, 0.3, Role::Body);
            for wall in [1.0, 4.0, 7.0] {
                frame.block([wall, 1.0, 0.0], [wall + 1.0, 2.0, 1.0], Role::Obstacle);
            }
        }));
        assert_eq!(shapes_at(&svg, 0.5).len(), 4);
        assert_eq!(svg.matches(r#"attributeName="d""#).count(), 1);
        assert_eq!(svg.contains("animateTransform"), view == View::Side);
    }
}

#[test]
fn a_shape_shows_only_while_it_is_there_and_finite() {
    for view in VIEWS {
        let svg = animate(frames(400, |step, frame| {
            frame.view(view).sphere([0.0, 0.0, 1.0], 0.5, Role::Body);
            match step {
                100.0..200.0 => frame.sphere([1.0, 1.0, 1.0], 0.2, Role::Item),
                200.0..300.0 => frame.sphere([f32::NAN, 1.0, 1.0], 0.2, Role::Item),
                _ => frame,
            };
        }));
        assert_eq!([0.1, 0.35, 0.6, 0.85].map(|share| shapes_at(&svg, share).len()), [1, 2, 1, 1]);
    }
}

#[test]
fn the_nearer_shape_is_painted_last() {
    // A ball passes through a rod, away from the camera. A ball's path has no length.
    let svg = animate(frames(400, |step, frame| {
        frame.view(View::Perspective).sphere([0.0, 0.01 * step - 2.0, 1.0], 0.3, Role::Item);
        frame.capsule([0.0, 0.0, 0.5], [0.0, 0.0, 1.5], 0.2, Role::Body);
    }));
    let ball_is_last = |share| shapes_at(&svg, share)[1].ends_with("l0 0");
    assert_eq!([0.1, 0.8].map(ball_is_last), [true, false]);
}

#[test]
fn distances_on_the_ground_carry_their_unit_as_text() {
    for view in [View::Side, View::Perspective] {
        let svg = animate(frames(2, |_, frame| {
            frame.view(view).unit("<m>").sphere([0.0, 0.0, 1.0], 1.0, Role::Body);
        }));
        assert!(texts(&svg).iter().any(|text| text.ends_with("1 <m>")), "{view:?}");
    }
}

#[test]
fn a_cropped_view_is_filled_by_its_rectangle() {
    let svg = animate(frames(2, |_, frame| {
        frame.view(View::Top).crop([2.0, 2.0, 0.0], [0.0; 3]);
        frame.capsule([0.0; 3], [4.0, 2.0, 0.0], 0.1, Role::Body);
    }));
    assert_eq!(shapes_at(&svg, 0.0), ["M0 800l1600-800"]);
}

#[test]
fn a_simulation_that_blows_up_leaves_the_earlier_picture_alone() {
    for view in VIEWS {
        let sound = walk("walk", view, 200).frames;
        let first_picture = |value: f32| {
            let mut frames = sound.clone();
            frames[199] = Frame::default();
            frames[199].view(view).track([value; 3]).capsule(
                [value; 3],
                [0.0; 3],
                value,
                Role::Body,
            );
            frames[199].block([value; 3], [-value; 3], Role::Obstacle);
            shapes_at(&animate(frames), 0.0)
        };
        let expected = first_picture(f32::NAN);
        for value in [f32::INFINITY, f32::MAX, -1e9] {
            assert_eq!(first_picture(value), expected, "{view:?} with {value}");
        }
    }
}

#[test]
fn degenerate_episodes_are_still_playable() {
    for (view, count) in VIEWS.into_iter().flat_map(|view| [1, 2, 30].map(|count| (view, count))) {
        for value in [0.0, f32::NAN, 1e30] {
            let frames = frames(count, |_, frame| {
                frame.view(view).track([value; 3]).sphere([value; 3], 0.0, Role::Body);
            });
            for duration in [0.0, f64::NAN, 1e-9, 1e9] {
                let replay = Replay::new("test", f64::NAN, duration, frames.clone());
                assert_playable(&Figure::replays(&[replay])[0].svg());
            }
        }
    }
    assert!(Figure::replays(&[Replay::new("undrawn", 0.0, 0.02, Vec::new())]).is_empty());
}

#[test]
fn a_crowd_too_large_to_show_is_cut_and_the_picture_says_so() {
    let svg = animate(frames(100, |step, frame| {
        for index in (0..5000).map(|index| index as f32) {
            frame.view(View::Top).sphere(
                [(index + step).sin(), index.cos(), 0.0],
                0.01,
                Role::Item,
            );
        }
    }));
    assert!(svg.len() <= 450_000 && svg.contains("of 5000 shapes"));
}
