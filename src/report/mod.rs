//! Results as statistics, pictures and pages.
//!
//! A run or a study with an output folder writes its report by itself, through [`write_run_report`]
//! or [`write_study_report`]. For a report of your own, fill a [`Document`] with the same parts: a
//! [`Comparison`] of scores, the [`Learning`] of a study, and any [`Figure`] or [`Table`].

mod comparison;
mod document;
mod figure;
mod learning;
mod plot;
mod replay;
mod run;
mod sample;
mod simplify;
pub mod statistics;
mod study;
mod text;

pub use comparison::Comparison;
pub use document::{Cell, Document, Table};
pub use figure::Figure;
pub use learning::Learning;
pub use plot::Curves;
pub use run::write_run_report;
pub use sample::Sample;
pub use study::write_study_report;
