//! Statistics, plots, replays and the pages that hold them.
#![cfg(feature = "report")]

#[cfg(unix)]
mod browser;
mod comparisons;
mod files;
mod large;
#[cfg(unix)]
mod pages;
mod plots;
mod replays;
mod runs;
mod scenes;
mod statistics;

use ethogram::scene::View;

const VIEWS: [View; 3] = [View::Side, View::Top, View::Perspective];
