//! What happens to observations on their way to a policy, and to its outputs on their way back.

use super::Job;
use crate::Actions;
use crate::lanes::{Bits, LaneSet, Lanes, MAX_LANES, Mask, Real};
use crate::policy::{ObservationSums, Wiring, choose, normalize};
use crate::random::normal_pair;

/// The lanes in which some row is NaN or infinite.
#[inline(always)]
pub(super) fn not_finite<R: Real>(cpu: R::Cpu, rows: &[Lanes]) -> LaneSet {
    let zero = R::splat(cpu, 0.0);
    let mut probe = zero;
    for row in rows {
        probe += R::load(cpu, row) * zero;
    }
    (!probe.equals(zero)).to_set()
}

/// One input's normalizer and [`ObservationSums`], in each lane.
#[derive(Clone, Copy)]
struct Input<R> {
    mean: R,
    scale: R,
    first: R,
    sum: R,
    square_sum: R,
}

/// Normalizes observations, and sums them for the next normalizer.
pub(super) struct InputStage<R: Real> {
    inputs: Vec<Input<R>>,
    clip: R,
    normalized: Vec<Lanes>,
    /// The lanes that need any of this. Most tasks have all of them or none.
    needed: LaneSet,
}

impl<R: Real> InputStage<R> {
    pub(super) fn new(cpu: R::Cpu, wiring: Wiring) -> Self {
        let zero = R::splat(cpu, 0.0);
        let input = Input { mean: zero, scale: zero, first: zero, sum: zero, square_sum: zero };
        let normalized = vec![Lanes::default(); wiring.inputs];
        Self { inputs: vec![input; wiring.inputs], clip: zero, normalized, needed: LaneSet::EMPTY }
    }

    pub(super) fn start(&mut self, lane: usize, job: &Job, observations: &[Lanes]) {
        for ((input, (mean, scale)), first) in
            self.inputs.iter_mut().zip(job.normalizer.inputs()).zip(observations)
        {
            input.mean.set_lane(lane, mean.into());
            input.scale.set_lane(lane, scale.into());
            input.first.set_lane(lane, first[lane].into());
            input.sum.set_lane(lane, 0.0);
            input.square_sum.set_lane(lane, 0.0);
        }
        self.clip.set_lane(lane, job.normalizer.clip.into());
        self.needed.remove(lane);
        if job.sums_observations || !job.normalizer.is_identity() {
            self.needed.insert(lane);
        }
    }

    /// The policy's inputs.
    #[inline(always)]
    pub(super) fn apply<'a>(&'a mut self, cpu: R::Cpu, observations: &'a [Lanes]) -> &'a [Lanes] {
        if self.needed.is_empty() {
            return observations;
        }
        let clip = self.clip;
        for ((input, observation), normalized) in
            self.inputs.iter_mut().zip(observations).zip(&mut self.normalized)
        {
            let observation = R::load(cpu, observation);
            let difference = observation - input.first;
            input.sum += difference;
            input.square_sum = difference.mul_add(difference, input.square_sum);
            normalize(observation, input.mean, input.scale, clip).store(normalized);
        }
        &self.normalized
    }

    pub(super) fn sums(&self, lane: usize) -> Vec<ObservationSums> {
        let read = |value: &R| value.lane(lane) as f32;
        let sums = |input: &Input<R>| {
            ObservationSums(read(&input.first), read(&input.sum), read(&input.square_sum))
        };
        self.inputs.iter().map(sums).collect()
    }
}

/// Adds action noise, and picks the discrete action.
pub(super) struct OutputStage {
    wiring: Wiring,
    keys: [[u32; MAX_LANES]; 2],
    /// The place of each lane in its stream of noise, less `drawn`.
    offsets: [u32; MAX_LANES],
    drawn: u32,
}

impl OutputStage {
    pub(super) fn new(wiring: Wiring) -> Self {
        Self { wiring, keys: [[0; MAX_LANES]; 2], offsets: [0; MAX_LANES], drawn: 0 }
    }

    pub(super) fn start(&mut self, lane: usize, job: &Job) {
        if self.wiring.action_noise > 0.0 {
            [self.keys[0][lane], self.keys[1][lane]] =
                job.episode.seed.stream("action noise").key();
            self.offsets[lane] = self.drawn.wrapping_neg();
        }
    }

    /// Turns `outputs` into the environment's actions.
    #[inline(always)]
    pub(super) fn apply<'a, R: Real>(
        &mut self,
        cpu: R::Cpu,
        outputs: &'a mut [Lanes],
    ) -> &'a [Lanes] {
        if self.wiring.action_noise > 0.0 {
            self.add_noise::<R>(cpu, outputs);
        }
        if let Actions::Discrete(_) = self.wiring.actions {
            choose::<R>(cpu, outputs).store(&mut outputs[0]);
        }
        &outputs[..self.wiring.actions.values()]
    }

    /// Inlined, its many constants would be loaded in every step of a run without noise too.
    #[inline(never)]
    fn add_noise<R: Real>(&mut self, cpu: R::Cpu, outputs: &mut [Lanes]) {
        R::vectorize(
            cpu,
            #[inline(always)]
            || {
                let deviation = R::splat(cpu, self.wiring.action_noise.into());
                let key =
                    [Bits::from_slice(cpu, &self.keys[0]), Bits::from_slice(cpu, &self.keys[1])];
                let offsets: R::Bits = Bits::from_slice(cpu, &self.offsets);
                for pair in outputs.chunks_mut(2) {
                    let noise = normal_pair::<R>(
                        cpu,
                        key,
                        offsets.wrapping_add(Bits::splat(cpu, self.drawn)),
                    );
                    self.drawn = self.drawn.wrapping_add(1);
                    for (output, noise) in pair.iter_mut().zip(&noise) {
                        noise.mul_add(deviation, R::load(cpu, output)).store(output);
                    }
                }
            },
        );
    }
}
