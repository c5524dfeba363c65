//! What all the robot tasks do alike: scatter the start, step, count footfalls and draw.

use std::ops::Range;

use rand::Rng;

use crate::Seed;
use crate::lanes::{LaneSet, Lanes, Mask, Real};
use crate::physics::Model;
use crate::physics::engine::{Engine, Space, vectorized};
use crate::physics::vector::Vector;
use crate::scene::Frame;

/// The name of the measure that gives, for each foot, the share of the steps that it was down.
pub(super) const FOOT_CONTACT: &str = "foot_contact";

/// A robot in each lane.
pub(super) struct Herd<R: Real, S: Space> {
    pub engine: Engine<R, S>,
    /// The actions of the step under way.
    pub actions: Vec<R>,
    /// The engine keeps each robot over its own origin. This is where that lies in the world.
    pub traveled: Vector<R>,
    /// What rounding has taken off `traveled` (Kahan's summation).
    lost: Vector<R>,
    feet: Vec<Foot<R>>,
    steps: R,
    scattered: Vec<f64>,
}

struct Foot<R> {
    slots: Range<usize>,
    steps_down: R,
}

impl<R: Real, S: Space> Herd<R, S> {
    /// `feet` are indices of bodies.
    pub(super) fn new(cpu: R::Cpu, model: &Model, feet: &[usize]) -> Self {
        let (engine, zero) = (Engine::new(cpu, model), R::splat(cpu, 0.0));
        let foot = |&body| Foot { slots: engine.slots_of(body), steps_down: zero };
        Self {
            actions: vec![zero; model.motor_count()],
            traveled: Vector::zero(cpu),
            lost: Vector::zero(cpu),
            feet: feet.iter().map(foot).collect(),
            steps: zero,
            scattered: model.start_positions(),
            engine,
        }
    }

    /// Puts `lane` in the start pose, with its last joints each drawn from one of `intervals`.
    pub(super) fn reset(&mut self, lane: usize, seed: Seed, intervals: &[[f64; 2]]) {
        let mut generator = seed.generator();
        let first = self.scattered.len() - intervals.len();
        for (position, [low, high]) in self.scattered[first..].iter_mut().zip(intervals) {
            *position = low + (high - low) * generator.random::<f64>();
        }
        self.engine.reset(lane, &self.scattered);
        self.traveled.set_lane(lane, [0.0; 3]);
        self.lost.set_lane(lane, [0.0; 3]);
        self.steps.set_lane(lane, 0.0);
        self.feet.iter_mut().for_each(|foot| foot.steps_down.set_lane(lane, 0.0));
    }

    #[inline(always)]
    pub(super) fn load_actions(&mut self, actions: &[Lanes]) {
        for (action, lanes) in self.actions.iter_mut().zip(actions) {
            *action = R::load(self.engine.cpu, lanes);
        }
    }

    /// Runs the engine for one control step, and returns how far its origin was moved after it.
    pub(super) fn advance(&mut self, live: LaneSet, substeps: usize) -> Vector<R> {
        self.engine.step(live, substeps);
        vectorized!(self.engine.cpu, {
            self.steps = self.steps + 1.0;
            for foot in 0..self.feet.len() {
                let down = self.is_down(foot);
                self.feet[foot].steps_down += down;
            }
            let shift = self.engine.recenter();
            let (owed, before) = (shift + self.lost, self.traveled);
            self.traveled = before + owed;
            self.lost = owed - (self.traveled - before);
            shift
        })
    }

    /// 1 where a foot touched the ground in the last substep, and else 0.
    #[inline(always)]
    pub(super) fn is_down(&self, foot: usize) -> R {
        let cpu = self.engine.cpu;
        let down = Mask::from_set(cpu, self.engine.touching(self.feet[foot].slots.clone()));
        R::select(down, R::splat(cpu, 1.0), R::splat(cpu, 0.0))
    }

    /// Writes [`FOOT_CONTACT`].
    pub(super) fn measure_feet(&self, lane: usize, values: &mut [f64]) {
        for (value, foot) in values.iter_mut().zip(&self.feet) {
            *value = foot.steps_down.lane(lane) / self.steps.lane(lane).max(1.0);
        }
    }

    pub(super) fn draw(&self, lane: usize, frame: &mut Frame) {
        let engine = &self.engine;
        let touches = |body| engine.touching(engine.slots_of(body)).contains(lane);
        engine.skeleton.model.draw(
            &engine.positions(lane),
            self.traveled.lane(lane),
            touches,
            frame,
        );
    }
}

/// Maps a joint's range to ±1.
#[derive(Clone, Copy)]
pub(super) struct Span<R: Real> {
    middle: R::Scalar,
    per_unit: R::Scalar,
}

impl<R: Real> Span<R> {
    pub(super) fn new([low, high]: [f64; 2]) -> Self {
        Self { middle: R::scalar((low + high) / 2.0), per_unit: R::scalar(2.0 / (high - low)) }
    }

    #[inline(always)]
    pub(super) fn map(self, position: R) -> R {
        let cpu = position.cpu();
        (position - R::broadcast(cpu, self.middle)) * R::broadcast(cpu, self.per_unit)
    }
}

/// Copies one lane of every row.
pub(super) fn copy_lane(from: &[Lanes], to: &mut [Lanes], lane: usize) {
    from.iter().zip(to).for_each(|(from, to)| to[lane] = from[lane]);
}
