//! A table, and its three forms: HTML, Markdown and CSV.

use super::markdown_text;
use crate::report::text::{count, escape, number};

/// A page shows no more rows than this. CSV has them all.
const MAX_SHOWN_ROWS: usize = 500;
/// A page folds a table with more rows than this.
const MAX_OPEN_ROWS: usize = 24;

/// One entry of a [`Table`]. Text and numbers convert to it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Cell {
    /// Text, which stays text in every format.
    Text(String),
    /// A measured value. A page rounds it, and CSV has every digit. NaN stands for no value.
    Number(f64),
    /// A whole number.
    Count(u64),
}

impl From<&str> for Cell {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl From<String> for Cell {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl From<f64> for Cell {
    fn from(value: f64) -> Self {
        Self::Number(value)
    }
}

impl From<u64> for Cell {
    fn from(value: u64) -> Self {
        Self::Count(value)
    }
}

impl From<usize> for Cell {
    fn from(value: usize) -> Self {
        Self::Count(value as u64)
    }
}

/// `None` is an empty cell.
impl<T: Into<Cell>> From<Option<T>> for Cell {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Number(f64::NAN), Into::into)
    }
}

impl Cell {
    fn shown(&self) -> String {
        match self {
            Self::Text(text) => text.clone(),
            Self::Number(value) => number(*value),
            // Seeds and generations read better without a comma.
            Self::Count(value @ ..10_000) => value.to_string(),
            Self::Count(value) => count(*value),
        }
    }

    fn csv(&self) -> String {
        match self {
            Self::Text(text) => csv_text(text),
            Self::Number(value) if value.is_nan() => String::new(),
            Self::Number(value) => format!("{value:?}"),
            Self::Count(value) => value.to_string(),
        }
    }
}

/// Quoted text. An apostrophe keeps a spreadsheet from taking it for a formula.
fn csv_text(text: &str) -> String {
    let guard = if text.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
    format!("\"{guard}{}\"", text.replace('"', "\"\""))
}

/// Rows of cells under a caption and column headings.
///
/// ```
/// use ethogram::report::Table;
///
/// let mut table = Table::new("Published means", ["Robot", "Score"]);
/// table.row(["Hopper".into(), 990.25.into()]);
/// assert_eq!(table.csv(), "\"Robot\",\"Score\"\n\"Hopper\",990.25\n");
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Table {
    pub(super) caption: String,
    columns: Vec<String>,
    rows: Vec<Vec<Cell>>,
}

impl Table {
    /// A table with no rows yet.
    pub fn new(caption: &str, columns: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let columns = columns.into_iter().map(Into::into).collect();
        Self { caption: caption.to_owned(), columns, rows: Vec::new() }
    }

    /// Adds a row, padded or cut to the number of columns.
    pub fn row(&mut self, cells: impl IntoIterator<Item = Cell>) -> &mut Self {
        let padded = cells.into_iter().chain(std::iter::repeat(Cell::Number(f64::NAN)));
        self.rows.push(padded.take(self.columns.len()).collect());
        self
    }

    /// Appends the columns of a table with the same rows, less the leading ones that both have.
    pub(in crate::report) fn beside(mut self, other: &Self) -> Self {
        let same = self.columns.iter().zip(&other.columns).take_while(|(a, b)| a == b).count();
        self.columns.extend_from_slice(&other.columns[same..]);
        for (row, more) in self.rows.iter_mut().zip(&other.rows) {
            row.extend_from_slice(&more[same..]);
        }
        self
    }

    /// The rows, in order.
    pub fn rows(&self) -> &[Vec<Cell>] {
        &self.rows
    }

    /// The text of a CSV file. Text that starts like a formula gets an apostrophe in front.
    pub fn csv(&self) -> String {
        let line = |cells: Vec<String>| cells.join(",") + "\n";
        let heading = line(self.columns.iter().map(|column| csv_text(column)).collect());
        self.rows.iter().fold(heading, |csv, row| csv + &line(row.iter().map(Cell::csv).collect()))
    }

    pub(super) fn html(&self) -> String {
        let is_text = self.text_columns();
        let line = |tag: &str, cells: Vec<String>| {
            let cells = cells.iter().zip(&is_text).map(|(cell, &is_text)| {
                let class = if is_text { " class=text" } else { "" };
                format!("<{tag}{class}>{}", escape(cell))
            });
            format!("<tr>{}\n", cells.collect::<String>())
        };
        let heading = line("th", self.columns.clone());
        let rows: String = self.shown_rows().map(|row| line("td", row)).collect();
        let open = if self.rows.len() <= MAX_OPEN_ROWS { " open" } else { "" };
        format!(
            "<details{open}><summary>{}</summary><div class=scroll><table>\n\
             <thead>{heading}<tbody>{rows}</table></div></details>\n",
            escape(&self.shown_caption()),
        )
    }

    pub(super) fn markdown(&self) -> String {
        let line = |cells: Vec<String>| {
            let cells: Vec<_> = cells.iter().map(|cell| markdown_text(cell)).collect();
            format!("| {} |\n", cells.join(" | "))
        };
        let rule =
            self.text_columns().into_iter().map(|is_text| if is_text { "---|" } else { "--:|" });
        format!(
            "**{}**\n\n{}|{}\n{}",
            markdown_text(&self.shown_caption()),
            line(self.columns.clone()),
            rule.collect::<String>(),
            self.shown_rows().map(line).collect::<String>(),
        )
    }

    fn shown_caption(&self) -> String {
        match self.rows.len() {
            ..=MAX_SHOWN_ROWS => self.caption.clone(),
            rows => format!("{} (the first {MAX_SHOWN_ROWS} of {rows} rows)", self.caption),
        }
    }

    fn shown_rows(&self) -> impl Iterator<Item = Vec<String>> {
        self.rows.iter().take(MAX_SHOWN_ROWS).map(|row| row.iter().map(Cell::shown).collect())
    }

    /// For each column, whether it holds text, which is set flush left.
    fn text_columns(&self) -> Vec<bool> {
        let has_text =
            |column| self.rows.iter().any(|row: &Vec<_>| matches!(row[column], Cell::Text(_)));
        (0..self.columns.len()).map(has_text).collect()
    }
}
