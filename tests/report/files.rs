//! The files that runs and studies leave behind.

use std::fs;
use std::path::Path;

use ethogram::report::{Document, Table, write_run_report, write_study_report};
use ethogram::study::StudyResults;

use crate::large;
use crate::runs::{FORMULA, HOSTILE, run, study, texts};

fn read(folder: &Path, name: &str) -> String {
    fs::read_to_string(folder.join(name)).unwrap()
}

fn cells(csv: &str) -> Vec<Vec<String>> {
    let reader = csv::ReaderBuilder::new().has_headers(false).from_reader(csv.as_bytes());
    reader.into_records().map(|row| row.unwrap().iter().map(str::to_owned).collect()).collect()
}

#[test]
fn a_studys_csv_has_each_runs_exact_scores_under_their_names() {
    let folder = tempfile::tempdir().unwrap();
    let results = study(folder.path());
    let rows = cells(&read(folder.path(), "report.csv"));
    assert_eq!(rows[0][..6], ["Condition", "Run", "overall", HOSTILE, "left", "Success"]);
    assert_eq!(rows.len(), 7);
    let runs = results.conditions.iter().flat_map(|condition| &condition.runs);
    for (row, run) in rows[1..].iter().zip(runs) {
        assert_eq!(row[1], run.seed.to_string());
        assert_eq!([3, 4].map(|column| row[column].parse::<f64>().unwrap()), run.scores()[..]);
        assert_eq!(row[5] == "yes", run.is_success().unwrap());
        assert_eq!(row.last().unwrap().parse().ok(), run.steps_until_success());
    }
}

#[test]
fn names_stay_text_in_every_file_of_a_study() {
    let folder = tempfile::tempdir().unwrap();
    study(folder.path());
    let contents = |inner: &str| {
        let files = fs::read_dir(folder.path().join(inner)).unwrap();
        files.map(|file| fs::read_to_string(file.unwrap().path()).unwrap()).collect::<Vec<_>>()
    };
    let shown: Vec<_> = contents("figures").iter().flat_map(|svg| texts(svg)).collect();
    assert!(shown.contains(&format!("Scores: {HOSTILE}")) && shown.contains(&FORMULA.to_owned()));

    let tables = [contents("tables"), vec![read(folder.path(), "report.csv")]].concat();
    let cells: Vec<_> = tables.iter().flat_map(|csv| cells(csv)).flatten().collect();
    assert!(cells.contains(&HOSTILE.to_owned()) && cells.contains(&format!("'{FORMULA}")));
    assert!(cells.iter().all(|cell| !cell.starts_with('=')));

    let markdown = read(folder.path(), "report.md");
    assert!(markdown.contains(r#"&lt;/script&gt;&lt;b&gt;=1+1,"x""#) && !markdown.contains('<'));
    for link in markdown.split("](").skip(1) {
        assert!(folder.path().join(link.split(')').next().unwrap()).exists());
    }
}

#[test]
fn only_text_is_guarded_against_a_spreadsheet() {
    let mut table = Table::new("", ["@a", "b"]);
    table.row(["-2+3".into(), (-2.5).into()]).row(["\t=1".into(), f64::NAN.into()]);
    assert_eq!(cells(&table.csv()), [["'@a", "b"], ["'-2+3", "-2.5"], ["'\t=1", ""]]);
}

#[test]
fn text_cannot_change_the_structure_of_markdown() {
    let mut table = Table::new("t", ["a|b"]);
    table.row(["*x*\n[y](z)".into()]);
    let markdown = Document::new("T").paragraph("1. `one`").table(table).markdown();
    let expected = "# T\n\n1\\. \\`one\\`\n\n**t**\n\n| a\\|b |\n|---|\n| \\*x\\* \\[y\\](z) |\n";
    assert_eq!(markdown, expected);
}

#[test]
fn a_run_that_only_tested_has_scores_but_no_curves() {
    let folder = tempfile::tempdir().unwrap();
    let mut summary = run(folder.path());
    (summary.generations, summary.history) = (0, Vec::new());
    write_run_report(folder.path(), &summary, &[]).unwrap();
    let page = read(folder.path(), "report.html");
    assert!(page.contains("Test scores") && !page.contains("<svg"));
}

#[test]
fn a_study_without_runs_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let error = write_study_report(folder.path(), &StudyResults::default()).unwrap_err();
    assert_eq!(error.to_string(), "the study has no runs to report on");
}

#[test]
fn the_largest_reports_stay_under_2_mb() {
    let (run, study) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let (summary, replays) = large::run();
    write_run_report(run.path(), &summary, &replays).unwrap();
    write_study_report(study.path(), &large::study()).unwrap();
    for folder in [run, study] {
        let size = read(folder.path(), "report.html").len();
        assert!(size < 2_000_000, "{size}");
    }
}
