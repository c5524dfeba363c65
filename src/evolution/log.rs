//! `log.csv`: a row for each generation.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::Generation;
use crate::{Error, Result};

/// How stale the file may be, for someone who follows it.
const FLUSH_INTERVAL: Duration = Duration::from_millis(500);

pub(super) struct Log {
    path: PathBuf,
    writer: csv::Writer<File>,
    flushed: Instant,
}

impl Log {
    /// Opens the log to go on after `generations`. Later rows are dropped: they will be run again.
    pub(super) fn open(path: &Path, score_names: &[String], generations: u64) -> Result<Self> {
        let kept =
            if generations > 0 && path.exists() { end_of_row(path, generations)? } else { 0 };
        let file = File::options().create(true).append(true).open(path);
        let file = file
            .and_then(|file| file.set_len(kept).map(|()| file))
            .map_err(Error::io("write", path))?;
        let mut log = Self {
            path: path.to_owned(),
            writer: csv::Writer::from_writer(file),
            flushed: Instant::now(),
        };
        if kept == 0 {
            // The prefixes also keep a spreadsheet from taking a name for a formula.
            let scores = ["mean", "best", "champion"]
                .map(|kind| score_names.iter().map(move |name| format!("{kind}_{name}")));
            let counts = ["generation", "steps", "seconds", "failures"].map(str::to_owned);
            log.write_row(counts.into_iter().chain(scores.into_iter().flatten()))?;
        }
        Ok(log)
    }

    pub(super) fn append(&mut self, generation: &Generation, seconds: f64) -> Result<()> {
        let Generation { number, steps, failures, mean, best, champion } = generation;
        let counts =
            [number.to_string(), steps.to_string(), format!("{seconds:.3}"), failures.to_string()];
        let champion = (0..mean.len())
            .map(|column| champion.as_ref().map_or(f64::NAN, |scores| scores[column]));
        let scores = mean.iter().chain(best).copied().chain(champion);
        let spell = |score: f64| if score.is_nan() { String::new() } else { format!("{score:?}") };
        self.write_row(counts.into_iter().chain(scores.map(spell)))?;
        if self.flushed.elapsed() > FLUSH_INTERVAL {
            self.flushed = Instant::now();
            self.writer.flush().map_err(Error::io("write", &self.path))?;
        }
        Ok(())
    }

    /// Puts all rows on the disk, so that a checkpoint is never ahead of its log.
    pub(super) fn sync(&mut self) -> Result<()> {
        self.writer
            .flush()
            .and_then(|()| self.writer.get_ref().sync_data())
            .map_err(Error::io("write", &self.path))
    }

    fn write_row(&mut self, cells: impl Iterator<Item = String>) -> Result<()> {
        self.writer
            .write_record(cells)
            .map_err(|error| Error::io("write", &self.path)(error.into()))
    }
}

/// The length of the file up to the end of the row of `generation`.
fn end_of_row(path: &Path, generation: u64) -> Result<u64> {
    let unreadable = |error: csv::Error| Error::io("read", path)(error.into());
    let mut reader =
        csv::ReaderBuilder::new().flexible(true).from_path(path).map_err(unreadable)?;
    let columns = reader.byte_headers().map_err(unreadable)?.len();
    let (mut row, wanted) = (csv::ByteRecord::new(), generation.to_string());
    while reader.read_byte_record(&mut row).map_err(unreadable)? {
        if row.len() == columns && row.get(0) == Some(wanted.as_bytes()) {
            return Ok(reader.position().byte());
        }
    }
    let problem = format!(
        "it has no row for generation {generation}, where the checkpoint is; restore it, or move it away to start a new log"
    );
    Err(Error::format(path.display(), problem))
}
