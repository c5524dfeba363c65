//! The evolution loop, through the library.

mod checker;
mod checkpoints;
mod episodes;
mod failures;
mod fit;
mod formats;
mod memory;
mod same_bits;
mod studies;
mod support;
