//! Counting a task's states, for the helper objectives that work on them.

use super::Spec;
use crate::error::check_range;
use crate::objective::{ADVANCES, ENTRIES};
use crate::{Error, Result};

/// Counts how often an episode enters each state of a task, and how often it leaves a state for the
/// desired one. [`Transitions`](crate::objective::Transitions) and
/// [`Diversity::of_states`](crate::objective::Diversity::of_states) work on these counts.
///
/// Keep one in your environment, and call its methods from those of the same purpose.
///
/// ```
/// use ethogram::Spec;
/// use ethogram::environment::StateCounter;
///
/// // 0: searching, 1: has the key, 2: through the door.
/// let mut states = StateCounter::cycle(3);
/// let spec = states.declare(Spec::new("maze", 4, 2)); // in `spec`
/// states.reset(); // in `reset`
/// for state in [0, 0, 1, 0] {
///     states.visit(state)?; // in `step`
/// }
/// let mut values = [0.0; 6];
/// states.write(&mut values); // in `measure`
/// assert_eq!(values, [2.0, 1.0, 0.0, 1.0, 0.0, 0.0]);
/// # Ok::<(), ethogram::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct StateCounter {
    states: Vec<Counts>,
    current: Option<usize>,
}

#[derive(Clone, Copy, Debug)]
struct Counts {
    desired: usize,
    entries: u64,
    advances: u64,
}

impl StateCounter {
    /// States from 0 that should follow one another, with the first again after the last.
    pub fn cycle(states: usize) -> Self {
        Self::of((1..=states).map(|next| next % states))
    }

    /// States from 0, in the order of the task. State `i` should be followed by `desired[i]`.
    pub fn new(desired: &[usize]) -> Result<Self> {
        for &next in desired {
            check_range("desired state", next, 0..=desired.len() - 1)?;
        }
        Ok(Self::of(desired.iter().copied()))
    }

    fn of(desired: impl Iterator<Item = usize>) -> Self {
        let states = desired.map(|desired| Counts { desired, entries: 0, advances: 0 });
        Self { states: states.collect(), current: None }
    }

    /// Appends the measures [`ENTRIES`] and [`ADVANCES`] to `spec`.
    #[must_use]
    pub fn declare(&self, spec: Spec) -> Spec {
        spec.measure(ENTRIES, self.states.len()).measure(ADVANCES, self.states.len())
    }

    /// Starts an episode, with no state visited.
    pub fn reset(&mut self) {
        self.current = None;
        for counts in &mut self.states {
            (counts.entries, counts.advances) = (0, 0);
        }
    }

    /// Notes the present state. Staying in a state counts nothing.
    #[inline]
    pub fn visit(&mut self, state: usize) -> Result<()> {
        if state >= self.states.len() {
            return Err(self.unknown(state));
        }
        if self.current != Some(state) {
            self.states[state].entries += 1;
            if let Some(left) = self.current.replace(state) {
                let left = &mut self.states[left];
                left.advances += u64::from(left.desired == state);
            }
        }
        Ok(())
    }

    #[cold]
    fn unknown(&self, state: usize) -> Error {
        Error::setting("state", format!("below {}", self.states.len()), state)
    }

    /// Writes its two measures to the start of `values`, and returns the rest for those that were
    /// declared after them.
    pub fn write<'a>(&self, values: &'a mut [f64]) -> &'a mut [f64] {
        let (own, rest) = values.split_at_mut(values.len().min(2 * self.states.len()));
        let entries = self.states.iter().map(|counts| counts.entries);
        let advances = self.states.iter().map(|counts| counts.advances);
        for (value, count) in own.iter_mut().zip(entries.chain(advances)) {
            *value = count as f64;
        }
        rest
    }
}
