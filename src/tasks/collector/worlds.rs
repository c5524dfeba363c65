//! The rules of an episode, with an episode in each lane.

use std::sync::Arc;

use super::layout::Layout;
use super::motion::Pose;
use super::record::Record;
use super::sight::wall_readings;
use super::{Collector, RADIUS, SENSORS, SNAPSHOT_COUNT, picture};
use crate::BoxError;
use crate::environment::{BatchEnvironment, BatchStep, Episode};
use crate::error::check_range;
use crate::lanes::{Kernel, LaneSet, Lanes, MAX_LANES, Mask, Real};
use crate::scene::Frame;

/// The catch motor holds a ball from this value on.
const GRIP: f64 = 0.5;

pub(super) struct NewWorlds<'a>(pub(super) &'a Collector);

impl Kernel for NewWorlds<'_> {
    type Output = Box<dyn BatchEnvironment>;

    fn run<R: Real>(self, cpu: R::Cpu) -> Self::Output {
        let zero = R::splat(cpu, 0.0);
        let none = Mask::from_set(cpu, LaneSet::EMPTY);
        let Collector { layout, max_steps, .. } = self.0;
        // An `f32` counts exactly up to 2²⁴.
        let snapshot_period = (max_steps / SNAPSHOT_COUNT as u32).clamp(1, 1 << 24).into();
        Box::new(Worlds {
            pose: Pose { x: zero, y: zero, cos: zero, sin: zero },
            bumpers: [none; 2],
            has_collided: none,
            carrying: LaneSet::EMPTY,
            at_ball: LaneSet::EMPTY,
            on_floor: vec![LaneSet::EMPTY; layout.balls.len()],
            state: zero,
            counted_state: zero,
            records: std::array::from_fn(|_| Record::new()),
            layout: Arc::clone(layout),
            snapshot_period,
            until_snapshot: zero,
        })
    }
}

struct Worlds<R: Real> {
    layout: Arc<Layout>,
    pose: Pose<R>,
    bumpers: [R::Mask; 2],
    /// Whether the robot has run into a wall in this episode. Until it has, no ball scores.
    has_collided: R::Mask,
    carrying: LaneSet,
    /// The lanes with a ball within reach.
    at_ball: LaneSet,
    /// For each ball, the lanes in which it has not been taken.
    on_floor: Vec<LaneSet>,
    /// The state that the last observation stands for, and the last one that was counted.
    state: R,
    counted_state: R,
    /// The steps between two snapshots, and those left until the next.
    snapshot_period: f64,
    until_snapshot: R,
    records: [Record; MAX_LANES],
}

impl<R: Real> Worlds<R> {
    #[inline(always)]
    fn advance(&mut self, live: LaneSet, actions: &[Lanes], step: &mut BatchStep) {
        let cpu = self.state.cpu();
        let mut states = Lanes::default();
        self.state.store(&mut states);
        for lane in (live - self.state.equals(self.counted_state).to_set()).iter() {
            if let Err(error) = self.records[lane].states.visit(usize::from(states[lane] as u8)) {
                step.errors.push((lane, error.into()));
            }
        }
        self.counted_state = self.state;

        let (zero, one) = (R::splat(cpu, 0.0), R::splat(cpu, 1.0));
        let left = R::load(cpu, &actions[0]).clamp(zero, one);
        let right = R::load(cpu, &actions[1]).clamp(zero, one);
        let catch = R::load(cpu, &actions[2]);

        let grips = catch.ge(R::splat(cpu, GRIP)).to_set();
        let takes = (grips & self.at_ball & live) - self.carrying;
        let drops = (self.carrying & live) - grips;
        let sum = left + right + catch;
        let invalid = live - sum.equals(sum).to_set();
        step.rewards = [0.0; MAX_LANES];
        if !(takes | drops | invalid).is_empty() {
            self.take_balls(takes);
            self.drop_balls(drops, step);
            step.errors.extend(invalid.iter().map(|lane| (lane, "an action is NaN".into())));
        }

        // A wall stops the robot but lets it turn.
        let moved = self.pose.driven(left, right);
        let contact = moved.contact(live, &self.layout.room, &self.layout.arena.walls);
        self.pose = Pose {
            x: R::select(contact.blocked, self.pose.x, moved.x),
            y: R::select(contact.blocked, self.pose.y, moved.y),
            ..moved
        };
        self.bumpers = contact.bumpers;
        self.has_collided = self.has_collided | contact.blocked;
    }

    #[inline(always)]
    fn within_reach(&self, ball: [f32; 2]) -> LaneSet {
        self.pose.squared_distance(ball).lt(self.state.constant(RADIUS * RADIUS)).to_set()
    }

    /// In each of `lanes`, takes the first ball that is within reach.
    #[inline(always)]
    fn take_balls(&mut self, lanes: LaneSet) {
        for ball in 0..self.on_floor.len() {
            let near = self.within_reach(self.layout.balls[ball].position);
            for lane in ((lanes & near & self.on_floor[ball]) - self.carrying).iter() {
                self.on_floor[ball].remove(lane);
                self.carrying.insert(lane);
                self.records[lane].held = Some(ball);
            }
        }
    }

    /// In each of `lanes`, the carried ball leaves the arena, and may score.
    #[inline(always)]
    fn drop_balls(&mut self, lanes: LaneSet, step: &mut BatchStep) {
        let mut at_basket = LaneSet::EMPTY;
        for basket in &self.layout.arena.baskets {
            let reach = self.pose.constant(basket.radius * basket.radius);
            at_basket = at_basket | self.pose.squared_distance(basket.center).le(reach).to_set();
        }
        let scores = at_basket & self.has_collided.to_set();
        for lane in lanes.iter() {
            self.records[lane].let_go(self.pose.position(lane), scores.contains(lane));
            self.carrying.remove(lane);
            step.rewards[lane] = f64::from(scores.contains(lane));
            if !self.on_floor.iter().any(|lanes| lanes.contains(lane)) {
                step.ended.insert(lane);
            }
        }
    }

    /// Reads the sensors, and the state that they stand for.
    #[inline(always)]
    fn sense(&mut self, observations: &mut [Lanes]) {
        let (pose, layout, cpu) = (self.pose, &*self.layout, self.state.cpu());
        let observations = &mut observations[..SENSORS];
        let [plus, minus] = wall_readings(&pose, &layout.floor, &layout.walls);
        plus.store(&mut observations[0]);
        minus.store(&mut observations[1]);

        let none: R::Mask = Mask::from_set(cpu, LaneSet::EMPTY);
        let (mut balls, mut baskets, mut at_ball) = ([none; 2], [none; 2], LaneSet::EMPTY);
        for (ball, &on_floor) in layout.balls.iter().zip(&self.on_floor) {
            at_ball = at_ball | (on_floor & self.within_reach(ball.position));
            let ([plus, minus], on_floor) = (ball.seen(&pose), Mask::from_set(cpu, on_floor));
            balls = [balls[0] | (plus & on_floor), balls[1] | (minus & on_floor)];
        }
        self.at_ball = at_ball;
        for beacon in &layout.beacons {
            let [plus, minus] = beacon.seen(&pose);
            baskets = [baskets[0] | plus, baskets[1] | minus];
        }
        let (carrying, bumpers) = (Mask::from_set(cpu, self.carrying), self.bumpers);
        let flags = [balls[0], balls[1], baskets[0], baskets[1], bumpers[0], bumpers[1], carrying];
        for (row, flag) in observations[2..].iter_mut().zip(flags) {
            number::<R>(cpu, flag).store(row);
        }

        let pushes = baskets[0] & baskets[1] & (bumpers[0] | bumpers[1]);
        let searching = number::<R>(cpu, balls[0]) + number::<R>(cpu, balls[1]);
        let homing = number::<R>(cpu, baskets[0]) + number::<R>(cpu, baskets[1]) + 3.0;
        self.state = R::select(carrying, homing + number::<R>(cpu, pushes), searching);
    }

    #[inline(always)]
    fn take_snapshots(&mut self, live: LaneSet, observations: &[Lanes], actions: &[Lanes]) {
        self.until_snapshot = self.until_snapshot - 1.0;
        for lane in (live & self.until_snapshot.le(self.state.constant(0.0)).to_set()).iter() {
            self.until_snapshot.set_lane(lane, self.snapshot_period);
            self.records[lane].snapshot(observations.iter().chain(actions).map(|row| row[lane]));
        }
    }
}

/// 1 where `flag` is set, and 0 elsewhere.
#[inline(always)]
fn number<R: Real>(cpu: R::Cpu, flag: R::Mask) -> R {
    R::select(flag, R::splat(cpu, 1.0), R::splat(cpu, 0.0))
}

impl<R: Real> BatchEnvironment for Worlds<R> {
    fn reset(
        &mut self,
        lane: usize,
        episode: &Episode,
        observations: &mut [Lanes],
    ) -> Result<(), BoxError> {
        let arena = &self.layout.arena;
        check_range("trial", episode.trial, 0..=arena.starts.len() - 1)?;
        let start = arena.starts[episode.trial];
        let (sin, cos) = libm::sincos(start.heading.into());
        self.pose.x.set_lane(lane, start.position[0].into());
        self.pose.y.set_lane(lane, start.position[1].into());
        self.pose.cos.set_lane(lane, cos);
        self.pose.sin.set_lane(lane, sin);
        self.counted_state.set_lane(lane, f64::NAN);
        self.until_snapshot.set_lane(lane, self.snapshot_period);

        self.records[lane].reset(arena);
        self.carrying.remove(lane);
        self.on_floor.iter_mut().for_each(|lanes| lanes.insert(lane));

        let mut others = LaneSet::first(R::WIDTH);
        others.remove(lane);
        let (cpu, mut rows) = (self.state.cpu(), [Lanes::default(); SENSORS]);
        R::vectorize(
            cpu,
            #[inline(always)]
            || {
                let others = Mask::from_set(cpu, others);
                self.bumpers = [self.bumpers[0] & others, self.bumpers[1] & others];
                self.has_collided = self.has_collided & others;
                self.sense(&mut rows);
            },
        );
        for (observation, row) in observations.iter_mut().zip(&rows) {
            observation[lane] = row[lane];
        }
        Ok(())
    }

    fn step(
        &mut self,
        live: LaneSet,
        actions: &[Lanes],
        observations: &mut [Lanes],
        step: &mut BatchStep,
    ) {
        R::vectorize(
            self.state.cpu(),
            #[inline(always)]
            || {
                self.advance(live, actions, step);
                self.sense(observations);
                self.take_snapshots(live, observations, actions);
            },
        );
    }

    fn measure(&self, lane: usize, values: &mut [f64]) {
        self.records[lane].write(self.pose.position(lane), values);
    }

    fn draw(&self, lane: usize, frame: &mut Frame) {
        let (record, position) = (&self.records[lane], self.pose.position(lane));
        let heading = [self.pose.cos.lane(lane) as f32, self.pose.sin.lane(lane) as f32];
        let in_play = |ball: usize| self.on_floor[ball].contains(lane) || record.held == Some(ball);
        let balls = record.ball_positions(position).zip((0..self.on_floor.len()).map(in_play));
        picture::draw(&self.layout.arena, position, heading, balls, frame);
    }
}
