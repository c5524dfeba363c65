//! The rollout loop: one thread's lanes, each of which takes the next episode when its own is over.

use super::job::{Finished, Job};
use super::queue::{Place, Queue, Ticket};
use super::signals::{InputStage, OutputStage, not_finite};
use crate::environment::{BatchEnvironment, BatchStep};
use crate::lanes::{Kernel, LaneSet, Lanes, MAX_LANES, Real};
use crate::policy::{AnyBatchPolicy, Wiring};
use crate::scene::Frame;
use crate::scores::{Ending, EpisodeResult};
use crate::thinned::Thinned;

/// The rollout loop at some SIMD level.
pub(super) trait Rollout: Send {
    /// Runs jobs in the first `lanes` lanes until it has none of `wanted` left to take or to finish.
    /// Lanes that would idle meanwhile take other jobs, and go on with them in the next call.
    ///
    /// Gives the results of the jobs that ended. A `film` records lane 0.
    fn run(
        &mut self,
        queue: &Queue,
        wanted: Ticket,
        lanes: usize,
        film: Option<&mut Thinned<Frame>>,
    ) -> Vec<(Place, Finished)>;

    /// The jobs that are under way, which after a panic are the suspects.
    fn under_way(&self) -> Vec<Place>;
}

/// What a [`Rollout`] is made from, by [`SimdLevel::dispatch`](crate::SimdLevel::dispatch).
pub(super) struct Parts {
    pub environment: Box<dyn BatchEnvironment>,
    pub policy: AnyBatchPolicy,
    pub wiring: Wiring,
    pub measure_values: usize,
}

impl Kernel for Parts {
    type Output = Box<dyn Rollout>;

    fn run<R: Real>(self, cpu: R::Cpu) -> Box<dyn Rollout> {
        Box::new(Loop {
            cpu,
            input_stage: InputStage::<R>::new(cpu, self.wiring),
            output_stage: OutputStage::new(self.wiring),
            observations: vec![Lanes::default(); self.wiring.inputs],
            outputs: vec![Lanes::default(); self.wiring.outputs()],
            parts: self,
            step: BatchStep::default(),
            returns: [0.0; MAX_LANES],
            episodes: Default::default(),
            live: LaneSet::EMPTY,
            clock: 0,
        })
    }
}

/// The episode in a lane.
#[derive(Clone, Copy, Default)]
struct UnderWay {
    place: Place,
    /// The clock at its reset.
    start: u64,
    /// The clock at its step limit.
    deadline: u64,
}

struct Loop<R: Real> {
    cpu: R::Cpu,
    parts: Parts,
    input_stage: InputStage<R>,
    output_stage: OutputStage,
    observations: Vec<Lanes>,
    outputs: Vec<Lanes>,
    step: BatchStep,
    returns: [f64; MAX_LANES],
    episodes: [UnderWay; MAX_LANES],
    live: LaneSet,
    /// The number of steps that the lanes have taken together.
    clock: u64,
}

/// The lanes that the last step gave numbers that are not finite.
#[derive(Default)]
struct Faults {
    /// These were not stepped: an environment never gets such an action.
    actions: LaneSet,
    observations: LaneSet,
}

impl<R: Real> Rollout for Loop<R> {
    fn run(
        &mut self,
        queue: &Queue,
        wanted: Ticket,
        lanes: usize,
        mut film: Option<&mut Thinned<Frame>>,
    ) -> Vec<(Place, Finished)> {
        let mut finished = Vec::new();
        loop {
            while let Some(lane) = (LaneSet::first(lanes) - self.live).iter().next()
                && let Some(place) = self.next_job(queue, wanted)
            {
                if let Err(cause) = self.start(lane, place, queue.job(place), false) {
                    self.move_on(lane, queue, Ending::Failed(cause), &mut finished);
                } else if let Some(film) = &mut film {
                    film.offer(|| self.frame());
                }
            }
            let deadline = self.live.iter().map(|lane| self.episodes[lane].deadline).min();
            let Some(deadline) = deadline.filter(|_| self.is_running(wanted) || queue.has(wanted))
            else {
                return finished;
            };
            let faults = self.advance(if film.is_some() { self.clock + 1 } else { deadline });
            for lane in self.live.iter() {
                let ending = self.ending(lane, &faults);
                if let Some(film) = &mut film
                    && !matches!(ending, Some(Ending::Failed(_)))
                {
                    film.offer(|| self.frame());
                }
                if let Some(ending) = ending {
                    self.move_on(lane, queue, ending, &mut finished);
                }
            }
            self.step.ended = LaneSet::EMPTY;
            self.step.errors.clear();
        }
    }

    fn under_way(&self) -> Vec<Place> {
        self.live.iter().map(|lane| self.episodes[lane].place).collect()
    }
}

impl<R: Real> Loop<R> {
    fn next_job(&self, queue: &Queue, wanted: Ticket) -> Option<Place> {
        let place = queue.take(wanted);
        if place.is_none() && self.is_running(wanted) { queue.take_any() } else { place }
    }

    fn is_running(&self, ticket: Ticket) -> bool {
        self.live.iter().any(|lane| self.episodes[lane].place.ticket == ticket)
    }

    /// `is_loaded` says that the lane already holds the job's genome.
    fn start(
        &mut self,
        lane: usize,
        place: Place,
        job: &Job,
        is_loaded: bool,
    ) -> Result<(), String> {
        let deadline = self.clock + u64::from(job.episode.max_steps);
        self.episodes[lane] = UnderWay { place, start: self.clock, deadline };
        self.returns[lane] = 0.0;
        self.live.insert(lane);
        match is_loaded {
            true => self.parts.policy.restart(lane, &*job.genome),
            false => self.parts.policy.load(lane, &*job.genome),
        }
        let reset = self.parts.environment.reset(lane, &job.episode, &mut self.observations);
        reset.map_err(|error| error.to_string())?;
        if let Some(cause) = name_fault("observation", &self.observations, lane) {
            return Err(cause);
        }
        self.input_stage.start(lane, job, &self.observations);
        self.output_stage.start(lane, job);
        Ok(())
    }

    /// Ends the episode in `lane`, and starts the one that follows it, if there is one.
    fn move_on(
        &mut self,
        lane: usize,
        queue: &Queue,
        ending: Ending,
        finished: &mut Vec<(Place, Finished)>,
    ) {
        finished.push(self.finish(lane, queue, ending));
        while let Some(next) = self.episodes[lane].place.next() {
            let Err(cause) = self.start(lane, next, queue.job(next), true) else { return };
            finished.push(self.finish(lane, queue, Ending::Failed(cause)));
        }
    }

    /// Steps all lanes until the clock reaches `deadline` or something happens in one of them.
    fn advance(&mut self, deadline: u64) -> Faults {
        let (cpu, live) = (self.cpu, self.live);
        R::vectorize(
            cpu,
            #[inline(always)]
            || loop {
                let inputs = self.input_stage.apply(cpu, &self.observations);
                self.parts.policy.act(live, inputs, &mut self.outputs);
                let bad_actions = not_finite::<R>(cpu, &self.outputs) & live;
                let actions = self.output_stage.apply::<R>(cpu, &mut self.outputs);
                self.parts.environment.step(
                    live - bad_actions,
                    actions,
                    &mut self.observations,
                    &mut self.step,
                );
                self.clock += 1;
                // A copy cannot overlap the returns, which lets the compiler vectorize the sum.
                let rewards = self.step.rewards;
                for (sum, reward) in self.returns.iter_mut().zip(rewards).take(R::WIDTH) {
                    *sum += reward;
                }
                let faults = Faults {
                    actions: bad_actions,
                    observations: not_finite::<R>(cpu, &self.observations) & live,
                };
                let stopped = faults.actions | faults.observations | self.step.ended & live;
                if !stopped.is_empty() || !self.step.errors.is_empty() || self.clock == deadline {
                    return faults;
                }
            },
        )
    }

    /// Why the episode in `lane` is over, if it is.
    fn ending(&self, lane: usize, faults: &Faults) -> Option<Ending> {
        if faults.actions.contains(lane) {
            Some(Ending::Failed("an output of the policy is NaN or infinite".to_owned()))
        } else if let Some((_, error)) = self.step.errors.iter().find(|(failed, _)| *failed == lane)
        {
            Some(Ending::Failed(error.to_string()))
        } else if faults.observations.contains(lane) {
            name_fault("observation", &self.observations, lane).map(Ending::Failed)
        } else if self.step.ended.contains(lane) {
            Some(Ending::Ended)
        } else {
            (self.clock == self.episodes[lane].deadline).then_some(Ending::TimedOut)
        }
    }

    fn finish(&mut self, lane: usize, queue: &Queue, mut ending: Ending) -> (Place, Finished) {
        let UnderWay { place, start, .. } = self.episodes[lane];
        let (job, mut reward) = (queue.job(place), self.returns[lane]);
        let mut measures = vec![0.0; self.parts.measure_values];
        if !matches!(ending, Ending::Failed(_)) {
            self.parts.environment.measure(lane, &mut measures);
            if !reward.is_finite() {
                ending = Ending::Failed(format!("the sum of the rewards is {reward}"));
            } else if let Some(index) = measures.iter().position(|value| !value.is_finite()) {
                ending =
                    Ending::Failed(format!("value {index} of the measures is {}", measures[index]));
            }
        }
        let mut sums = Vec::new();
        if matches!(ending, Ending::Failed(_)) {
            reward = f64::NAN;
            measures.fill(f64::NAN);
        } else if job.sums_observations {
            sums = self.input_stage.sums(lane);
        }
        self.live.remove(lane);
        let (behavior, steps) = (job.episode.behavior, (self.clock - start) as u32);
        (
            place,
            Finished { result: EpisodeResult { behavior, reward, steps, ending, measures }, sums },
        )
    }

    fn frame(&self) -> Frame {
        let mut frame = Frame::default();
        self.parts.environment.draw(0, &mut frame);
        frame
    }
}

fn name_fault(what: &str, rows: &[Lanes], lane: usize) -> Option<String> {
    let index = rows.iter().position(|row| !row[lane].is_finite())?;
    Some(format!("value {index} of the {what} is {}", rows[index][lane]))
}
