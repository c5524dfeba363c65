//! The time and size of the largest reports: `cargo bench --bench report [FILTER]`.

#[path = "../tests/report/large.rs"]
mod large;
#[path = "../tests/report/scenes.rs"]
mod scenes;

use std::path::Path;

use cpu_time::ProcessTime;
use ethogram::Result;
use ethogram::report::{write_run_report, write_study_report};
use serde_json::json;

fn measure(case: &str, write: impl Fn(&Path) -> Result<()>) {
    let filter = std::env::args().skip(1).find(|argument| !argument.starts_with('-'));
    if filter.is_some_and(|filter| !case.contains(&filter)) {
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let times = (0..3).map(|_| {
        let start = ProcessTime::now();
        write(folder.path()).unwrap();
        start.elapsed().as_secs_f64()
    });
    println!(
        "{}",
        json!({"case": case, "value": times.fold(f64::INFINITY, f64::min), "unit": "s"})
    );
    let size = folder.path().join("report.html").metadata().unwrap().len();
    println!("{}", json!({"case": format!("{case}-size"), "value": size, "unit": "bytes"}));
}

fn main() {
    let ((summary, replays), results) = (large::run(), large::study());
    measure("report-run", |folder| write_run_report(folder, &summary, &replays));
    measure("report-study", |folder| write_study_report(folder, &results));
}
