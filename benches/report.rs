//! The time and size of the largest reports: `cargo bench --bench report [FILTER]`.

#[path = "../tests/report/large.rs"]
mod large;
#[path = "../tests/report/scenes.rs"]
mod scenes;
mod support;

use std::path::Path;

use ethogram::report::{write_run_report, write_study_report};
use ethogram::{BoxError, Result};
use support::{Measurement, case, fastest, timed};

fn main() -> Result<()> {
    case("report-run", || {
        let (summary, replays) = large::run();
        writing(|folder| write_run_report(folder, &summary, &replays))
    })?;
    case("report-study", || {
        let results = large::study();
        writing(|folder| write_study_report(folder, &results))
    })
}

fn writing(write: impl Fn(&Path) -> Result<()>) -> Result<Measurement> {
    let folder = tempfile::tempdir().map_err(BoxError::from)?;
    let seconds = fastest(3, || Ok(timed(|| write(folder.path()))?.1))?;
    let page = folder.path().join("report.html").metadata().map_err(BoxError::from)?;
    Ok(Measurement::new(seconds, "s").with("bytes", page.len()))
}
