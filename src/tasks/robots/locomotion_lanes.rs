//! The observations of [`Locomotion`](super::Locomotion), in lanes.

use std::f64::consts::PI;

use super::herd::{Herd, Span, copy_lane};
use super::locomotion::{Reward, Stride, Task};
use crate::environment::{BatchEnvironment, BatchStep};
use crate::error::check_range;
use crate::lanes::{LaneSet, Lanes, MAX_LANES, Mask, Real};
use crate::physics::Model;
use crate::physics::engine::{Local, Site, Skeleton, Space, vectorized};
use crate::physics::vector::Vector;
use crate::scene::Frame;
use crate::{BoxError, Episode};

/// The number of observations of the root and the joints.
pub(super) fn proprioception_size(model: &Model) -> usize {
    let skeleton = Skeleton::new(model);
    let joints = skeleton.joint_ranges().skip(root_link(&skeleton));
    let of_joints = joints.map(|(range, is_hinge)| 2 + usize::from(is_hinge && range.is_none()));
    of_joints.sum::<usize>() + if model.is_planar() { 6 } else { 13 }
}

/// This is also the number of the engine's joints that move the root.
fn root_link(skeleton: &Skeleton) -> usize {
    skeleton.site(0, [0.0; 3], std::convert::identity).link
}

pub(super) struct Striders<R: Real, S: Space> {
    herd: Herd<R, S>,
    rewards: Vec<Reward>,
    substeps: usize,
    step_duration: f64,
    min_uprightness: f64,
    min_height: f64,
    feet: usize,
    /// What lifts a robot whose base is fixed. See [`Model::vertical_slide`].
    vertical_slide: Option<(usize, f64)>,
    center: Site<R::Scalar>,
    /// The root's axes in its link's frame.
    axes: [Local<R::Scalar>; 3],
    /// How each joint below the root is observed. None stands for its sine and cosine.
    spans: Vec<Option<Span<R>>>,
    start_intervals: Vec<[f64; 2]>,
    /// The middle and half the width of each motor's control range.
    control_ranges: Vec<[R::Scalar; 2]>,

    behaviors: [usize; MAX_LANES],
    cues: Vec<Lanes>,
    /// The root's center at the start, in the world, and after the last step, from the engine's origin.
    start: Vector<R>,
    last: Vector<R>,
    first_observations: Vec<Lanes>,
}

/// The root at the end of a step.
struct Root<R> {
    center: Vector<R>,
    spin: Vector<R>,
    forward: Vector<R>,
    uprightness: R,
    feet_down: R,
}

impl<R: Real, S: Space> Striders<R, S> {
    pub(super) fn new(cpu: R::Cpu, task: &Task) -> Self {
        let herd = Herd::new(cpu, &task.model, &task.feet);
        let skeleton = &herd.engine.skeleton;
        let joints: Vec<_> = skeleton.joint_ranges().skip(root_link(skeleton)).collect();
        let span = |&(range, is_hinge): &(Option<[f64; 2]>, bool)| {
            range.or((!is_hinge).then_some([-1.0, 1.0])).map(Span::new)
        };
        let starts = task.model.start_positions();
        let starts = joints.iter().zip(&starts[starts.len() - joints.len()..]);
        let start_intervals = starts.map(|(&(range, is_hinge), start)| {
            let [low, high] = range.unwrap_or([f64::MIN, f64::MAX]);
            let noise = task.start_noise * if is_hinge { 1.0 } else { 0.1 };
            [-noise, noise].map(|offset| (start.clamp(low, high) + offset).clamp(low, high))
        });
        let control_ranges = task.model.control_ranges().into_iter().map(|range| {
            let [low, high] = range.unwrap_or([-1.0, 1.0]);
            [(low + high) / 2.0, (high - low) / 2.0].map(R::scalar)
        });
        Self {
            rewards: task.rewards.clone(),
            substeps: task.substeps,
            step_duration: task.spec.step_duration,
            min_uprightness: if task.max_tilt < PI { libm::cos(task.max_tilt) } else { -2.0 },
            min_height: if task.min_height > 0.0 { task.min_height } else { f64::NEG_INFINITY },
            feet: task.feet.len(),
            vertical_slide: task.model.vertical_slide(),
            center: skeleton.site(0, task.model.center_of_mass(0), R::scalar),
            axes: skeleton.world_axes(root_link(skeleton), R::scalar),
            spans: joints.iter().map(span).collect(),
            start_intervals: start_intervals.collect(),
            control_ranges: control_ranges.collect(),
            behaviors: [0; MAX_LANES],
            cues: vec![Lanes::default(); task.rewards.len()],
            start: Vector::zero(cpu),
            last: Vector::zero(cpu),
            first_observations: vec![Lanes::default(); task.spec.observations],
            herd,
        }
    }

    /// Turns actions into controls, and returns their mean square.
    #[inline(always)]
    fn act(&mut self, actions: &[Lanes]) -> R {
        let cpu = self.herd.engine.cpu;
        let (mut effort, one) = (R::splat(cpu, 0.0), R::splat(cpu, 1.0));
        self.herd.load_actions(actions);
        for (action, &[middle, reach]) in self.herd.actions.iter_mut().zip(&self.control_ranges) {
            let clipped = action.clamp(-one, one);
            effort = clipped.mul_add(clipped, effort);
            *action = clipped.mul_add(R::broadcast(cpu, reach), R::broadcast(cpu, middle));
        }
        self.herd.engine.set_controls(&self.herd.actions);
        effort * (1.0 / self.control_ranges.len() as f64)
    }

    fn observe(&mut self, observations: &mut [Lanes]) -> Root<R> {
        self.herd.engine.place_links_up_to(self.center.link);
        vectorized!(self.herd.engine.cpu, self.write_observations(observations))
    }

    #[inline(always)]
    fn write_observations(&self, observations: &mut [Lanes]) -> Root<R> {
        let engine = &self.herd.engine;
        let (link, none) = (&engine.links[self.center.link], Vector::zero(engine.cpu));
        let center = engine.locate(&self.center);
        let (velocity, spin) = (link.velocity.at(center), S::angular(&link.velocity.0));
        let mut axes = [none; 3];
        let mut rows = Writer(observations.iter_mut());
        rows.push(engine.origin.z + center.z);
        for &axis in S::AXES {
            axes[axis] = S::offset(none, &link.orientation, &self.axes[axis]);
            rows.push(axes[axis].z);
        }
        let is_planar = S::AXES.len() == 2;
        for axis in if is_planar { &[] } else { &axes[..] } {
            rows.push(axis.x);
        }
        for &axis in S::AXES {
            rows.push(axes[axis].dot(velocity) * 0.3);
        }
        if is_planar {
            rows.push(spin.y * 0.1);
        }
        for axis in if is_planar { &[] } else { &axes[..] } {
            rows.push(axis.dot(spin) * 0.1);
        }

        for (joint, span) in engine.joints[self.center.link..].iter().zip(&self.spans) {
            if let Some(span) = span {
                rows.push(span.map(joint.position));
            } else {
                let (sin, cos) = joint.position.sin_cos();
                rows.push(sin);
                rows.push(cos);
            }
            rows.push(joint.velocity * 0.1);
        }
        let mut feet_down = none.x;
        for foot in 0..self.feet {
            let down = self.herd.is_down(foot);
            feet_down += down;
            rows.push(down);
        }
        // A single behavior has no row for its cue.
        for (row, cue) in rows.0.zip(&self.cues) {
            *row = *cue;
        }
        let (forward, uprightness) = (axes[0], axes[2].z);
        Root { center: engine.origin + center, spin, forward, uprightness, feet_down }
    }

    /// Raises a robot that is free to rise until nothing of it is inside the ground.
    fn lift(&mut self, lane: usize) {
        let engine = &mut self.herd.engine;
        engine.place_links();
        let depth = -vectorized!(engine.cpu, engine.clearance()).lane(lane).min(0.0);
        let (position, upwards) = match self.vertical_slide {
            _ if engine.skeleton.floating => (&mut engine.base.position.z, 1.0),
            Some((joint, upwards)) => (&mut engine.joints[joint].position, upwards),
            None => return,
        };
        position.set_lane(lane, position.lane(lane) + depth * upwards);
    }

    #[inline(always)]
    fn displacement(&self) -> Vector<R> {
        self.herd.traveled + (self.last - self.start)
    }
}

/// Fills the rows of an observation in turn.
struct Writer<'a>(std::slice::IterMut<'a, Lanes>);

impl Writer<'_> {
    #[inline(always)]
    fn push<R: Real>(&mut self, value: R) {
        if let Some(row) = self.0.next() {
            value.store(row);
        }
    }
}

impl<R: Real, S: Space> BatchEnvironment for Striders<R, S> {
    fn reset(
        &mut self,
        lane: usize,
        episode: &Episode,
        observations: &mut [Lanes],
    ) -> Result<(), BoxError> {
        check_range("behavior", episode.behavior, 0..=self.rewards.len() - 1)?;
        self.cues[self.behaviors[lane]][lane] = 0.0;
        self.cues[episode.behavior][lane] = 0.5;
        self.behaviors[lane] = episode.behavior;
        self.herd.reset(lane, episode.seed, &self.start_intervals);
        self.lift(lane);
        let mut first = std::mem::take(&mut self.first_observations);
        let center = self.observe(&mut first).center.lane(lane);
        self.start.set_lane(lane, center);
        self.last.set_lane(lane, center);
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
        let cpu = self.herd.engine.cpu;
        let effort = vectorized!(cpu, self.act(actions));
        let shift = self.herd.advance(live, self.substeps);
        let root = self.observe(observations);
        let (velocity, displacement, fallen) = vectorized!(cpu, {
            let moved = shift + (root.center - self.last);
            self.last = root.center;
            let fallen = root.uprightness.lt(R::splat(cpu, self.min_uprightness))
                | root.center.z.lt(R::splat(cpu, self.min_height));
            (moved * R::splat(cpu, 1.0 / self.step_duration), self.displacement(), fallen.to_set())
        });
        step.ended = fallen & live;
        for lane in live.iter() {
            let stride = Stride {
                duration: self.step_duration,
                velocity: velocity.lane(lane),
                angular_velocity: root.spin.lane(lane),
                height: root.center.z.lane(lane),
                displacement: [displacement.x.lane(lane), displacement.y.lane(lane)],
                forward: root.forward.lane(lane),
                uprightness: root.uprightness.lane(lane),
                effort: effort.lane(lane),
                feet_down: root.feet_down.lane(lane) as usize,
                fallen: fallen.contains(lane),
            };
            step.rewards[lane] = self.rewards[self.behaviors[lane]].0(&stride);
        }
    }

    fn measure(&self, lane: usize, values: &mut [f64]) {
        if let Some((displacement, feet)) = values.split_first_chunk_mut() {
            let [x, y, _] = vectorized!(self.herd.engine.cpu, self.displacement()).lane(lane);
            *displacement = [x, y];
            self.herd.measure_feet(lane, feet);
        }
    }

    fn draw(&self, lane: usize, frame: &mut Frame) {
        self.herd.draw(lane, frame);
    }
}
