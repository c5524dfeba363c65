//! The rules of an episode, with an episode in each lane.

use std::sync::Arc;

use super::layout::Layout;
use super::motion::Pose;
use super::sight::wall_readings;
use super::{RADIUS, SENSORS, STATES, picture};
use crate::BoxError;
use crate::environment::{BatchEnvironment, BatchStep, Episode, StateCounter};
use crate::error::check_range;
use crate::lanes::{Kernel, LaneSet, Lanes, MAX_LANES, Mask, Real};
use crate::scene::Frame;

/// The catch motor holds a ball from this value on.
const GRIP: f64 = 0.5;

pub(super) struct NewWorlds(pub(super) Arc<Layout>);

impl Kernel for NewWorlds {
    type Output = Box<dyn BatchEnvironment>;

    fn run<R: Real>(self, cpu: R::Cpu) -> Self::Output {
        let zero = R::splat(cpu, 0.0);
        let none = Mask::from_set(cpu, LaneSet::EMPTY);
        let record = Record { states: StateCounter::cycle(STATES), held: None, balls: Vec::new() };
        Box::new(Worlds {
            pose: Pose { x: zero, y: zero, cos: zero, sin: zero },
            bumpers: [none; 2],
            has_collided: none,
            carrying: LaneSet::EMPTY,
            on_floor: vec![LaneSet::EMPTY; self.0.balls.len()],
            state: zero,
            counted_state: zero,
            records: std::array::from_fn(|_| record.clone()),
            layout: self.0,
        })
    }
}

/// What changes too seldom to be kept in lanes.
#[derive(Clone)]
struct Record {
    states: StateCounter,
    /// The ball that is carried.
    held: Option<usize>,
    /// Where each ball lies, or was let go.
    balls: Vec<[f32; 2]>,
}

struct Worlds<R: Real> {
    layout: Arc<Layout>,
    pose: Pose<R>,
    bumpers: [R::Mask; 2],
    /// Whether the robot has run into a wall in this episode. Until it has, no ball scores.
    has_collided: R::Mask,
    carrying: LaneSet,
    /// For each ball, the lanes in which it has not been taken.
    on_floor: Vec<LaneSet>,
    /// The state that the last observation stands for, and the last one that was counted.
    state: R,
    counted_state: R,
    records: [Record; MAX_LANES],
}

impl<R: Real> Worlds<R> {
    #[inline(always)]
    fn advance(&mut self, live: LaneSet, actions: &[Lanes], step: &mut BatchStep) {
        let cpu = self.state.cpu();
        for lane in (live - self.state.equals(self.counted_state).to_set()).iter() {
            if let Err(error) = self.records[lane].states.visit(self.state.lane(lane) as usize) {
                step.errors.push((lane, error.into()));
            }
        }
        self.counted_state = self.state;

        let (zero, one) = (R::splat(cpu, 0.0), R::splat(cpu, 1.0));
        let left = R::load(cpu, &actions[0]).clamp(zero, one);
        let right = R::load(cpu, &actions[1]).clamp(zero, one);
        let catch = R::load(cpu, &actions[2]);

        let mut at_ball = LaneSet::EMPTY;
        for (ball, &on_floor) in self.layout.balls.iter().zip(&self.on_floor) {
            at_ball = at_ball | (on_floor & self.within_reach(ball.position));
        }
        let grips = catch.ge(R::splat(cpu, GRIP)).to_set();
        let takes = (grips & at_ball & live) - self.carrying;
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
            if let Some(ball) = self.records[lane].held.take() {
                self.records[lane].balls[ball] = self.position(lane);
            }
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
        let (mut balls, mut baskets) = ([none; 2], [none; 2]);
        for (ball, &on_floor) in layout.balls.iter().zip(&self.on_floor) {
            let ([plus, minus], on_floor) = (ball.seen(&pose), Mask::from_set(cpu, on_floor));
            balls = [balls[0] | (plus & on_floor), balls[1] | (minus & on_floor)];
        }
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

    fn position(&self, lane: usize) -> [f32; 2] {
        [self.pose.x.lane(lane) as f32, self.pose.y.lane(lane) as f32]
    }

    /// Where a ball lies, is carried or was let go.
    fn ball_position(&self, lane: usize, ball: usize) -> [f32; 2] {
        let record = &self.records[lane];
        if record.held == Some(ball) { self.position(lane) } else { record.balls[ball] }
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

        let record = &mut self.records[lane];
        record.states.reset();
        record.held = None;
        record.balls.clone_from(&arena.balls);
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
            },
        );
    }

    fn measure(&self, lane: usize, values: &mut [f64]) {
        let record = &self.records[lane];
        let positions = (0..record.balls.len()).flat_map(|ball| self.ball_position(lane, ball));
        for (value, coordinate) in record.states.write(values).iter_mut().zip(positions) {
            *value = coordinate.into();
        }
    }

    fn draw(&self, lane: usize, frame: &mut Frame) {
        let heading = [self.pose.cos.lane(lane) as f32, self.pose.sin.lane(lane) as f32];
        let record = &self.records[lane];
        let balls = (0..record.balls.len()).map(|ball| {
            let in_play = self.on_floor[ball].contains(lane) || record.held == Some(ball);
            (self.ball_position(lane, ball), in_play)
        });
        picture::draw(&self.layout.arena, self.position(lane), heading, balls, frame);
    }
}
