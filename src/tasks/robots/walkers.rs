//! The observations and rewards of PyBullet's walkers, in lanes.
//!
//! Bullet reports the poses of links as they were at the start of the last substep, and so does our
//! engine. Only a free base's pose and the joints are current.

use std::convert::identity;

use super::bullet::{Behavior, Reward, STEP_DURATION, SUBSTEPS, Task};
use super::herd::{Herd, Span, copy_lane};
use crate::environment::{BatchEnvironment, BatchStep};
use crate::error::check_range;
use crate::lanes::{LaneSet, Lanes, Mask, Real};
use crate::physics::Model;
use crate::physics::engine::{Engine, Local, Site, Space, vectorized};
use crate::physics::vector::{Vector, less_product};
use crate::scene::Frame;
use crate::{BoxError, Episode};

/// The robots walk towards this point on the x axis.
const TARGET: f64 = 1000.0;
const OBSERVATION_LIMIT: f64 = 5.0;

/// What sets the Hopper and the Ant apart.
pub(super) trait Robot: Send + 'static {
    type Space: Space;

    /// The indices of the bodies that are feet.
    const FEET: &[usize];
    /// The torso's height at the start.
    const START_HEIGHT: f64;
    /// Whether the torso is Bullet's base, and not a link.
    const TORSO_IS_BASE: bool;

    fn model() -> Model;
    /// `center` is the torso's center of mass.
    fn torso<R: Real>(engine: &Engine<R, Self::Space>, center: &Site<R::Scalar>) -> Torso<R>;
}

/// The torso as PyBullet reports it.
pub(super) struct Torso<R: Real> {
    pub height: R,
    pub velocity: Vector<R>,
    pub roll: R,
    pub pitch: R,
    /// The cosine and sine of the yaw.
    pub heading: [R; 2],
    pub alive: R::Mask,
}

/// What a step's reward is measured from.
#[derive(Clone, Copy)]
pub(super) struct Progress<R> {
    /// The sum of the parts' positions, from the engine's origin.
    pub parts: Vector<R>,
    pub height: R,
}

pub(super) struct Walkers<R: Real, B: Robot> {
    pub herd: Herd<R, B::Space>,
    pub last: Progress<R>,
    reward: Reward,
    behaviors: Vec<Behavior>,
    cue: [R; 2],
    aim: [R; 2],
    torso_center: Site<R::Scalar>,
    /// The centers of Bullet's links, of which each joint is one. Those that move together are
    /// given as their mean and their number.
    parts: Vec<(Site<R::Scalar>, R::Scalar)>,
    part_count: f64,
    spans: Vec<Span<R>>,
    start_intervals: Vec<[f64; 2]>,
    first_observations: Vec<Lanes>,
}

/// The robot at the end of a step.
struct Reading<R: Real> {
    torso: Torso<R>,
    progress: Progress<R>,
    /// From the body position to the target.
    to_target: [R; 2],
    distance: R,
    joints_at_limit: R,
}

impl<R: Real, B: Robot> Walkers<R, B> {
    pub(super) fn new(cpu: R::Cpu, task: &Task<B>) -> Self {
        let (herd, zero) = (Herd::new(cpu, &task.model, B::FEET), R::splat(cpu, 0.0));
        let skeleton = &herd.engine.skeleton;
        let centers = (0..task.model.body_parents().len())
            .map(|body| skeleton.site(body, task.model.center_of_mass(body), identity));
        let root_joints = if B::TORSO_IS_BASE { 0 } else { skeleton.base_joints };
        let joints = std::iter::repeat_n(0, root_joints).chain(1..=herd.engine.joints.len());
        let anchors = joints.map(|link| Site { link, point: Local::rounded([0.0; 3], identity) });
        let parts: Vec<_> = centers.chain(anchors).collect();
        Self {
            last: Progress { parts: Vector::zero(cpu), height: zero },
            reward: task.reward,
            behaviors: task.behaviors.clone(),
            cue: [zero; 2],
            aim: [zero; 2],
            torso_center: skeleton.site(0, task.model.center_of_mass(0), R::scalar),
            parts: skeleton.means(&parts, R::scalar),
            part_count: parts.len() as f64,
            spans: task.model.joint_ranges().into_iter().flatten().map(Span::new).collect(),
            start_intervals: vec![[-0.1, 0.1]; herd.engine.joints.len()],
            first_observations: vec![Lanes::default(); task.spec.observations],
            herd,
        }
    }

    /// Steps with the herd's actions, once its engine has them as controls.
    pub(super) fn advance(
        &mut self,
        live: LaneSet,
        observations: &mut [Lanes],
        step: &mut BatchStep,
    ) {
        let shift = self.herd.advance(live, SUBSTEPS);
        vectorized!(self.herd.engine.cpu, {
            let now = self.observe(observations);
            let rewards = self.reward(&now, shift);
            for lane in 0..R::WIDTH {
                step.rewards[lane] = rewards.lane(lane);
            }
            step.ended = live - now.torso.alive.to_set();
            self.last = now.progress;
        });
    }

    /// Writes the end of the observation, which does not depend on the step. Feet are seen late.
    #[inline(always)]
    pub(super) fn observe_feet_and_cue(&self, observations: &mut [Lanes]) {
        let (feet, cues) = observations[8 + 2 * self.spans.len()..].split_at_mut(B::FEET.len());
        for (foot, row) in feet.iter_mut().enumerate() {
            self.herd.is_down(foot).store(row);
        }
        for (cue, row) in self.cue.iter().zip(cues) {
            cue.store(row);
        }
    }

    /// Writes the rest.
    #[inline(always)]
    fn observe(&self, observations: &mut [Lanes]) -> Reading<R> {
        let (engine, cpu) = (&self.herd.engine, self.herd.engine.cpu);
        let (zero, one) = (R::splat(cpu, 0.0), R::splat(cpu, 1.0));
        let torso = B::torso(engine, &self.torso_center);

        // The body position is a mean over the parts, and over the floor at the world's origin.
        let count = self.part_count;
        let mut parts = engine.origin * R::splat(cpu, count);
        for (mean, number) in &self.parts {
            parts = parts.plus_scaled(engine.locate(mean), R::broadcast(cpu, *number));
        }
        if B::TORSO_IS_BASE {
            parts = parts + (engine.base.position - engine.origin);
        }
        let sum = parts.plus_scaled(self.herd.traveled, R::splat(cpu, count));
        let body = sum * R::splat(cpu, 1.0 / (count + 1.0));
        let to_target = [R::splat(cpu, TARGET) - body.x, zero - body.y];
        let distance = length(to_target);

        let [ahead, aside] = relative_to(torso.heading, to_target);
        let [forward, sideways] = relative_to(torso.heading, [torso.velocity.x, torso.velocity.y]);
        let of_torso = [
            torso.height - B::START_HEIGHT,
            aside / distance,
            ahead / distance,
            forward * 0.3,
            sideways * 0.3,
            torso.velocity.z * 0.3,
            torso.roll,
            torso.pitch,
        ];
        let limit = R::splat(cpu, OBSERVATION_LIMIT);
        let (torso_rows, joint_rows) = observations.split_at_mut(of_torso.len());
        for (value, row) in of_torso.iter().zip(torso_rows) {
            value.clamp(-limit, limit).store(row);
        }
        let mut joints_at_limit = zero;
        let joints = engine.joints.iter().zip(&self.spans);
        for ((joint, span), [angle_row, speed_row]) in joints.zip(joint_rows.as_chunks_mut().0) {
            let angle = span.map(joint.position);
            joints_at_limit += R::select(angle.abs().gt(one * 0.99), one, zero);
            angle.clamp(-limit, limit).store(angle_row);
            (joint.velocity * 0.1).clamp(-limit, limit).store(speed_row);
        }
        let progress = Progress { parts, height: torso.height };
        Reading { torso, progress, to_target, distance, joints_at_limit }
    }

    /// `shift` is how far the engine's origin has moved since `self.last`.
    #[inline(always)]
    fn reward(&self, now: &Reading<R>, shift: Vector<R>) -> R {
        let cpu = self.herd.engine.cpu;
        let (zero, one) = (R::splat(cpu, 0.0), R::splat(cpu, 1.0));
        let count = self.part_count;
        let moved = (now.progress.parts - self.last.parts).plus_scaled(shift, one * count)
            * (one * (1.0 / (count + 1.0)));

        // The difference of two distances near 1000 would drown in rounding; that of their squares
        // can be written in the displacement.
        let [x, y] = now.to_target;
        let before = [x + moved.x, y + moved.y];
        let squares = moved.x.mul_add(x + before[0], moved.y * (y + before[1]));
        let progress = squares / ((now.distance + length(before)) * STEP_DURATION);

        // Actions are charged for as they come, before they are clipped.
        let (mut effort, mut power) = (zero, zero);
        for (&action, joint) in self.herd.actions.iter().zip(&self.herd.engine.joints) {
            effort = action.mul_add(action, effort);
            power += (action * joint.velocity).abs();
        }
        let mean = 1.0 / self.herd.actions.len() as f64;
        let strain = now.joints_at_limit * 0.1;
        match self.reward {
            Reward::Standard => {
                let alive = R::select(now.torso.alive, one, -one);
                alive + progress - power * (0.2 * mean) - effort * (0.1 * mean) - strain
            }
            Reward::HopOrJump => {
                let rise = (now.progress.height - self.last.height).abs();
                let jump = rise * (2.0 / STEP_DURATION) - progress.abs() * 0.5;
                progress * self.aim[0] + jump * self.aim[1]
            }
            Reward::Heading => {
                let [ahead, aside] = relative_to(now.torso.heading, [moved.x, moved.y]);
                let speed = ahead.mul_add(self.aim[0], aside * self.aim[1]) * (1.0 / STEP_DURATION);
                speed + 0.01 - effort * (0.01 * mean) - strain
            }
        }
    }
}

#[inline(always)]
pub(super) fn length<R: Real>([x, y]: [R; 2]) -> R {
    x.mul_add(x, y * y).sqrt()
}

/// The parts of a horizontal vector along a heading and to its left.
#[inline(always)]
fn relative_to<R: Real>([cos, sin]: [R; 2], [x, y]: [R; 2]) -> [R; 2] {
    [cos.mul_add(x, sin * y), less_product(cos * y, sin, x)]
}

impl<R: Real, B: Robot> BatchEnvironment for Walkers<R, B> {
    fn reset(
        &mut self,
        lane: usize,
        episode: &Episode,
        observations: &mut [Lanes],
    ) -> Result<(), BoxError> {
        check_range("behavior", episode.behavior, 0..=self.behaviors.len().saturating_sub(1))?;
        if let Some(behavior) = self.behaviors.get(episode.behavior) {
            for i in 0..2 {
                self.cue[i].set_lane(lane, behavior.cue[i]);
                self.aim[i].set_lane(lane, behavior.aim[i]);
            }
        }
        self.herd.reset(lane, episode.seed, &self.start_intervals);
        self.herd.engine.place_links();
        let mut first = std::mem::take(&mut self.first_observations);
        let progress = vectorized!(self.herd.engine.cpu, {
            self.observe_feet_and_cue(&mut first);
            self.observe(&mut first).progress
        });
        self.last.parts.set_lane(lane, progress.parts.lane(lane));
        self.last.height.set_lane(lane, progress.height.lane(lane));
        copy_lane(&first, observations, lane);
        self.first_observations = first;
        Ok(())
    }

    fn step(
        &mut self,
        live: LaneSet,
        actions: &[Lanes],
        observations: &mut [Lanes],
        step: &mut BatchStep,
    ) {
        vectorized!(self.herd.engine.cpu, {
            self.observe_feet_and_cue(observations);
            self.herd.load_actions(actions);
            self.herd.engine.set_controls(&self.herd.actions);
        });
        self.advance(live, observations, step);
    }

    fn measure(&self, lane: usize, values: &mut [f64]) {
        self.herd.measure_feet(lane, values);
    }

    fn draw(&self, lane: usize, frame: &mut Frame) {
        self.herd.draw(lane, frame);
    }
}
