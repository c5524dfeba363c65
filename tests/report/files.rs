//! The files that runs and studies leave behind.

use std::fs;
use std::path::Path;

use ethogram::optimizer::{IsoLine, MapElites};
use ethogram::rand::Rng;
use ethogram::report::{Document, Table, write_run_report, write_study_report};
use ethogram::scene::View;
use ethogram::study::StudyResults;
use ethogram::{Budget, Seed, Summary};

use crate::runs::{FORMULA, HOSTILE, evolution, run, study, texts};
use crate::scenes::walk;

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

/// A run of 100,000 generations with eight behaviors, whose curves are pure noise.
fn long_noisy_run(seed: u64) -> Summary {
    let optimizer =
        MapElites::builder(IsoLine::default()).measure(HOSTILE, -3.0..=3.0, 9).batch_size(2);
    let mut summary =
        evolution(optimizer.build().unwrap()).unwrap().run(Budget::Generations(2)).unwrap().summary;
    let mut generator = Seed(seed).generator();
    let mut noise = || (0..8).map(|_| generator.random()).collect::<Vec<f64>>();
    (summary.seed, summary.generations, summary.behaviors) = (seed, 100_000, 8);
    summary.score_names = (0..8).map(|behavior| format!("behavior {behavior}")).collect();
    summary.test.scores = summary.score_names.iter().cloned().zip(noise()).collect();
    summary.history = vec![summary.history[0].clone(); 1025];
    for (index, at) in (1..).zip(&mut summary.history) {
        (at.number, at.steps) = (97 * index, 1_000_000 * index);
        (at.mean, at.best, at.champion) = (noise(), noise(), Some(noise()));
    }
    summary
}

#[test]
fn the_report_of_a_long_run_with_a_huge_archive_stays_under_2_mb() {
    let mut summary = long_noisy_run(1);
    let archive = summary.archive.as_mut().unwrap();
    archive.grid[0].cells = 1000;
    archive.grid = vec![archive.grid[0].clone(); 4];
    archive.members = vec![archive.members[0].clone(); 100_000];
    let mut generator = Seed(1).generator();
    for member in &mut archive.members {
        member.cell = (0..4).map(|_| generator.random_range(0..1000)).collect();
        member.scores = vec![generator.random(); 2];
    }
    let folder = tempfile::tempdir().unwrap();
    write_run_report(folder.path(), &summary, &vec![walk("walk", View::Perspective, 1024); 8])
        .unwrap();
    let size = read(folder.path(), "report.html").len();
    assert!(size < 2_000_000, "{size}");
}

#[test]
fn the_report_of_a_large_study_stays_under_2_mb() {
    let runs: Vec<_> = (0..32).map(long_noisy_run).collect();
    let add = |results: StudyResults, index| results.with(format!("method {index}"), runs.clone());
    let folder = tempfile::tempdir().unwrap();
    write_study_report(folder.path(), &(0..12).try_fold(StudyResults::default(), add).unwrap())
        .unwrap();
    let size = read(folder.path(), "report.html").len();
    assert!(size < 2_000_000, "{size}");
}
