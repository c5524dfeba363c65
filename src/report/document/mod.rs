//! A report's content, which renders to HTML and to Markdown.

mod table;

use std::collections::HashSet;
use std::path::Path;

use super::Figure;
use super::text::{escape, file_stem};
use crate::Result;
use crate::files::{create_folder, write_atomically};
use crate::scene::Replay;
pub use table::{Cell, Table};

/// Something that is also saved as a file, with that file's name.
type Named<T> = (String, T);

#[derive(Clone, Debug)]
enum Block {
    Heading(String),
    Paragraph(String),
    Table(Named<Table>),
    Plots(Vec<Named<Figure>>),
    Replays(Vec<Named<Figure>>),
}

/// Headings, paragraphs, tables and figures, in order. All text is plain: none of it is markup.
///
/// ```
/// use ethogram::report::{Curves, Document};
///
/// let curve = Curves::new("Steps", "Score").line("mean", [[0.0, 1.0], [1e6, 900.0]]);
/// let mut document = Document::new("Notes");
/// document.heading("Learning").paragraph("It learns.").plots([curve.figure("Hopper")]);
/// assert!(document.markdown().contains("![Hopper](figures/hopper.svg)"));
/// # let folder = tempfile::tempdir().unwrap();
/// document.write(folder.path())?;
/// # Ok::<(), ethogram::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Document {
    title: String,
    blocks: Vec<Block>,
    /// The last heading, which sets apart files that would have the same name.
    section: String,
    files: HashSet<String>,
}

impl Document {
    /// A document that has only its title.
    pub fn new(title: &str) -> Self {
        let title = title.to_owned();
        Self { title, blocks: Vec::new(), section: String::new(), files: HashSet::new() }
    }

    /// Starts a section.
    pub fn heading(&mut self, text: &str) -> &mut Self {
        self.section = text.to_owned();
        self.push(Block::Heading(text.to_owned()))
    }

    /// Adds a paragraph.
    pub fn paragraph(&mut self, text: &str) -> &mut Self {
        self.push(Block::Paragraph(text.to_owned()))
    }

    /// Adds a table, unless it has no rows.
    pub fn table(&mut self, table: Table) -> &mut Self {
        if table.rows().is_empty() {
            return self;
        }
        let file = self.new_file(&table.caption, "csv");
        self.push(Block::Table((file, table)))
    }

    /// Adds figures, side by side as far as they fit.
    pub fn plots(&mut self, figures: impl IntoIterator<Item = Figure>) -> &mut Self {
        let figures = self.name_figures(figures);
        self.push(Block::Plots(figures))
    }

    /// Adds [`Figure::replays`] side by side, with one control to play, pause and scrub them.
    pub fn replays(&mut self, replays: &[Replay]) -> &mut Self {
        let figures = self.name_figures(Figure::replays(replays));
        if figures.is_empty() { self } else { self.push(Block::Replays(figures)) }
    }

    /// One page that holds all that it needs, and works offline.
    pub fn html(&self) -> String {
        let figures = |figures: &[Named<Figure>]| {
            let figures = figures.iter().map(|(file, figure)| {
                let link = format!("<a href=\"#\" download=\"{file}\">Save as SVG</a>");
                format!("<figure>{}<figcaption>{link}</figcaption></figure>\n", figure.svg())
            });
            format!("<div class=figures>\n{}</div>\n", figures.collect::<String>())
        };
        let blocks = self.blocks.iter().map(|block| match block {
            Block::Heading(text) => format!("<h2>{}</h2>\n", escape(text)),
            Block::Paragraph(text) => format!("<p>{}</p>\n", escape(text)),
            Block::Table((_, table)) => table.html(),
            Block::Plots(plots) => figures(plots),
            Block::Replays(replays) => format!(
                "<div class=player><div class=controls><button>Pause</button>\
                 <input type=range step=any value=0 aria-label=Time><output></output></div>\n{}</div>\n",
                figures(replays)
            ),
        });
        format!(
            include_str!("page.html"),
            title = escape(&self.title),
            style = include_str!("page.css"),
            body = blocks.collect::<String>(),
            script = include_str!("page.js"),
        )
    }

    /// Markdown with GitHub's tables. It links to the figures that [`write`](Self::write) saves.
    pub fn markdown(&self) -> String {
        let image = |(file, figure): &Named<Figure>| {
            format!("![{}](figures/{file})\n", markdown_text(figure.title()))
        };
        let blocks = self.blocks.iter().map(|block| match block {
            Block::Heading(text) => format!("\n## {}\n", markdown_text(text)),
            Block::Paragraph(text) => format!("\n{}\n", markdown_paragraph(text)),
            Block::Table((_, table)) => format!("\n{}", table.markdown()),
            Block::Plots(figures) | Block::Replays(figures) => {
                format!("\n{}", figures.iter().map(image).collect::<String>())
            }
        });
        format!("# {}\n{}", markdown_text(&self.title), blocks.collect::<String>())
    }

    /// Writes `report.html` and `report.md` into `folder`, each figure as SVG into `figures`, and
    /// each table as CSV into `tables`. Files of the same names are replaced.
    pub fn write(&self, folder: impl AsRef<Path>) -> Result<()> {
        let folder = folder.as_ref();
        for block in &self.blocks {
            match block {
                Block::Heading(_) | Block::Paragraph(_) => {}
                Block::Table((file, table)) => {
                    write_in(&folder.join("tables"), file, &table.csv())?
                }
                Block::Plots(figures) | Block::Replays(figures) => {
                    for (file, figure) in figures {
                        write_in(&folder.join("figures"), file, &figure.svg())?;
                    }
                }
            }
        }
        write_in(folder, "report.md", &self.markdown())?;
        self.write_html(folder)
    }

    pub(super) fn write_html(&self, folder: &Path) -> Result<()> {
        write_in(folder, "report.html", &self.html())
    }

    fn push(&mut self, block: Block) -> &mut Self {
        self.blocks.push(block);
        self
    }

    fn name_figures(&mut self, figures: impl IntoIterator<Item = Figure>) -> Vec<Named<Figure>> {
        figures.into_iter().map(|figure| (self.new_file(figure.title(), "svg"), figure)).collect()
    }

    /// A file name after `title` that nothing else in the document has.
    fn new_file(&mut self, title: &str, extension: &str) -> String {
        let (short, long) = (file_stem(title), file_stem(&format!("{} {title}", self.section)));
        let numbered = (2..).map(|number| format!("{short}-{number}"));
        let stems = [short.clone(), long].into_iter().chain(numbered);
        let mut names = stems.map(|stem| format!("{stem}.{extension}"));
        names.find(|name| self.files.insert(name.clone())).expect("numbers do not run out")
    }
}

fn write_in(folder: &Path, file: &str, text: &str) -> Result<()> {
    create_folder(folder)?;
    write_atomically(&folder.join(file), text.as_bytes())
}

/// Makes `text` stand for itself within a line of Markdown.
fn markdown_text(text: &str) -> String {
    let mut escaped = String::new();
    for character in text.trim().chars() {
        match character {
            // Not every renderer honors a backslash before these.
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '&' => escaped.push_str("&amp;"),
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '#' | '$' => {
                escaped.extend(['\\', character])
            }
            _ if character.is_control() => escaped.push(' '),
            _ => escaped.push(character),
        }
    }
    escaped
}

/// The same at the start of a line, where `-`, `+` and `1.` would begin a list.
fn markdown_paragraph(text: &str) -> String {
    let mut escaped = markdown_text(text);
    let rest = escaped.trim_start_matches(|character: char| character.is_ascii_digit());
    if rest.starts_with(['-', '+', '.', ')']) {
        escaped.insert(escaped.len() - rest.len(), '\\');
    }
    escaped
}
