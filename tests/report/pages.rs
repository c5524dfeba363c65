//! The reports in a real browser.

use std::fs;
use std::path::Path;
use std::thread::sleep;
use std::time::Duration;

use ethogram::Budget;
use ethogram::optimizer::{IsoLine, MapElites, Nsga2};
use ethogram::report::Document;
use serde_json::{Value, json};

use crate::VIEWS;
use crate::browser::Browser;
use crate::runs::{HOSTILE, evolution, run, study};
use crate::scenes::walk;

/// One test, since starting the browser is most of its cost.
#[test]
fn reports_work_offline_in_chromium() {
    let Some(mut browser) = Browser::start() else { return };
    let folder = tempfile::tempdir().unwrap();
    let at = |name: &str| folder.path().join(name);
    run(&at("run"));
    study(&at("study"));
    let archive = MapElites::builder(IsoLine::default()).measure(HOSTILE, -3.0..=3.0, 20).build();
    evolution(archive.unwrap()).unwrap().output(at("archive")).run(Budget::Generations(3)).unwrap();
    let front = Nsga2::builder(IsoLine::default()).build();
    evolution(front.unwrap()).unwrap().output(at("front")).run(Budget::Generations(3)).unwrap();
    let replays = VIEWS.map(|view| walk(HOSTILE, view, 200));
    Document::new(HOSTILE).replays(&replays).write(at("views")).unwrap();

    let pages = [
        ("archive", "Archive"),
        ("front", "Pareto front"),
        ("study", "Success over time"),
        ("views", "Save as SVG"),
        ("run", "population mean"),
    ];
    for (name, expected) in pages {
        let page = at(name).join("report.html");
        browser.open(&page, 360);
        let text = browser.evaluate("document.body.innerText");
        assert!(text.as_str().unwrap().contains(expected), "{name}: {text}");
        names_stay_text(&mut browser);
        let fits = "document.documentElement.scrollWidth <= innerWidth";
        assert_eq!(browser.evaluate(fits), true, "{name} is wider than a phone");
        if name != "study" {
            replays_play_pause_and_scrub(&mut browser);
        }
        assert_eq!(browser.complaints(), [&Value::Null; 0], "{name}");
        assert_eq!(browser.requests(), [format!("file://{}", page.display())], "{name}");
    }
    a_saved_replay_plays_as_an_image(&mut browser, folder.path());
}

fn names_stay_text(browser: &mut Browser) {
    let shows = |selector: &str| {
        let nodes = format!("[...document.querySelectorAll('{selector}')]");
        format!("{nodes}.some(node => node.textContent.includes({}))", json!(HOSTILE))
    };
    assert_eq!(browser.evaluate(&format!("{} && {}", shows("h1"), shows("svg text"))), true);
    assert_eq!(browser.evaluate("document.querySelectorAll('b').length"), 0);
    assert_eq!(browser.evaluate("document.scripts.length"), 1);
}

/// For each replay, where its shapes are on the screen once the page has been painted.
fn poses(browser: &mut Browser) -> Vec<Value> {
    let poses = "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done))).then(() =>
        [...document.querySelectorAll('.player figure')].map(figure =>
            [...figure.querySelectorAll('use')].map(shape => shape.getBoundingClientRect().toJSON())))";
    browser.evaluate(poses).as_array().unwrap().clone()
}

fn replays_play_pause_and_scrub(browser: &mut Browser) {
    let all_differ = |a: &[Value], b: &[Value]| a.len() > 1 && a.iter().zip(b).all(|(a, b)| a != b);
    let click = "document.querySelector('.controls button').click()";
    let scrub = |browser: &mut Browser, time: f64| {
        let slider = "document.querySelector('.controls input')";
        browser.evaluate(&format!(
            "{slider}.value = {time}; {slider}.dispatchEvent(new Event('input'))"
        ));
        poses(browser)
    };
    let (late, early) = (scrub(browser, 3.0), scrub(browser, 0.5));
    assert!(all_differ(&early, &late));
    assert_eq!(poses(browser), early, "scrubbing should pause");
    browser.evaluate(click);
    assert!(eventually(|| all_differ(&poses(browser), &early)), "it should play");
    browser.evaluate(click);
    assert_eq!(poses(browser), poses(browser), "it should pause");
    assert_eq!(scrub(browser, 3.0), late);
}

/// Saves the first figure through its link, and shows the file as a README would.
fn a_saved_replay_plays_as_an_image(browser: &mut Browser, folder: &Path) {
    browser.allow_downloads(folder);
    let name =
        browser.evaluate("const link = document.querySelector('a'); link.click(); link.download");
    let name = name.as_str().unwrap();
    assert!(eventually(|| folder.join(name).exists()), "{name} should be saved");

    let page = folder.join("readme.html");
    fs::write(&page, format!("<body style='margin: 0'><img src='{name}'>")).unwrap();
    browser.open(&page, 600);
    assert_eq!(browser.evaluate("document.images[0].naturalWidth"), 480);
    // The scene without the progress bar below it.
    let scene = [0.0, 30.0, 480.0, 280.0];
    let first = browser.screenshot(scene);
    assert!(eventually(|| browser.screenshot(scene) != first), "the image should move");
}

fn eventually(mut holds: impl FnMut() -> bool) -> bool {
    (0..600).any(|_| {
        sleep(Duration::from_millis(50));
        holds()
    })
}
