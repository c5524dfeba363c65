//! What an episode keeps for its measures. It changes too seldom to be kept in lanes.

use super::{Arena, BALL_POSITIONS, DELIVERED_AT_LEAST, SNAPSHOT_COUNT, SNAPSHOTS, STATES};
use crate::Spec;
use crate::environment::StateCounter;

pub(super) struct Record {
    pub(super) states: StateCounter,
    /// The ball that is carried.
    pub(super) held: Option<usize>,
    /// Where each ball lies, or was let go.
    balls: Vec<[f32; 2]>,
    delivered: usize,
    snapshots: Vec<u16>,
}

impl Record {
    pub(super) fn new() -> Self {
        let states = StateCounter::cycle(STATES);
        Self { states, held: None, balls: Vec::new(), delivered: 0, snapshots: Vec::new() }
    }

    pub(super) fn reset(&mut self, arena: &Arena) {
        self.states.reset();
        (self.held, self.delivered) = (None, 0);
        self.balls.clone_from(&arena.balls);
        self.snapshots.clear();
    }

    pub(super) fn let_go(&mut self, robot: [f32; 2], scores: bool) {
        if let Some(ball) = self.held.take() {
            self.balls[ball] = robot;
            self.delivered += usize::from(scores);
        }
    }

    pub(super) fn snapshot(&mut self, signals: impl Iterator<Item = f32>) {
        if self.snapshots.len() < SNAPSHOT_COUNT {
            self.snapshots
                .push(signals.fold(0, |bits, signal| bits << 1 | u16::from(signal >= 0.5)));
        }
    }

    /// Where each ball lies, is carried or was let go.
    pub(super) fn ball_positions(&self, robot: [f32; 2]) -> impl Iterator<Item = [f32; 2]> {
        let balls = self.balls.iter().enumerate();
        balls.map(move |(ball, &place)| if self.held == Some(ball) { robot } else { place })
    }

    /// Appends the measures that [`write`](Self::write) writes.
    pub(super) fn declare(&self, spec: Spec, arena: &Arena) -> Spec {
        (self.states.declare(spec).measure(BALL_POSITIONS, 2 * arena.balls.len()))
            .measure(DELIVERED_AT_LEAST, arena.balls.len())
            .measure(SNAPSHOTS, SNAPSHOT_COUNT)
    }

    pub(super) fn write(&self, robot: [f32; 2], values: &mut [f64]) {
        let positions = self.ball_positions(robot).flatten().map(f64::from);
        let delivered = (0..self.balls.len()).map(|ball| f64::from(ball < self.delivered));
        let snapshots = self.snapshots.iter().map(|&bits| f64::from(bits));
        let measures = positions.chain(delivered).chain(snapshots).chain(std::iter::repeat(0.0));
        for (value, measure) in self.states.write(values).iter_mut().zip(measures) {
            *value = measure;
        }
    }
}
