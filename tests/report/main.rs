//! Statistics, plots, replays and the pages that hold them.
#![cfg(feature = "report")]

#[cfg(unix)]
mod browser;
mod comparisons;
mod files;
#[cfg(unix)]
mod pages;
mod plots;
mod replays;
mod runs;
mod scenes;
mod statistics;
