//! An evenly spaced sample of a sequence whose length is not known beforehand.

use serde::{Deserialize, Serialize};

const CAPACITY: usize = 1024;

/// Keeps every item until it is full, then every second, then every fourth, and so on.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Thinned<T> {
    items: Vec<T>,
    stride: u64,
    offered: u64,
}

impl<T> Default for Thinned<T> {
    fn default() -> Self {
        Self { items: Vec::new(), stride: 1, offered: 0 }
    }
}

impl<T> Thinned<T> {
    /// Offers the next item, which is made only if it is kept.
    pub(crate) fn offer(&mut self, item: impl FnOnce() -> T) {
        if self.offered.is_multiple_of(self.stride) {
            if self.items.len() == CAPACITY {
                let mut keep = [true, false].into_iter().cycle();
                self.items.retain(|_| keep.next() == Some(true));
                self.stride *= 2;
            }
            self.items.push(item());
        }
        self.offered += 1;
    }

    /// How many offers lie between two kept items.
    pub(crate) fn stride(&self) -> u64 {
        self.stride
    }

    pub(crate) fn into_items(self) -> Vec<T> {
        self.items
    }
}

#[test]
fn a_long_sequence_stays_bounded_and_evenly_spaced() {
    let mut thinned = Thinned::default();
    (0..100_000).for_each(|item| thinned.offer(|| item));
    assert_eq!(thinned.stride(), 128);
    assert!(thinned.into_items().into_iter().eq((0..100_000).step_by(128)));
}
