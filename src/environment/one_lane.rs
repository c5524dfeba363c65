//! The one-world form of a task that is written in lanes.

use std::fmt;
use std::sync::{Mutex, PoisonError};

use super::{BatchEnvironment, BatchStep, Episode, Spec, Step};
use crate::error::check_size;
use crate::lanes::{LaneSet, Lanes};
use crate::scene::Frame;
use crate::{BoxError, Error};

/// Runs a [`BatchEnvironment`] as a single world, so that a task in lanes is written only once.
///
/// Keep one in the task and forward the methods of [`Environment`](crate::Environment) to it. A
/// clone has no episode under way.
#[derive(Default)]
pub struct OneLane(
    // The lock makes a task `Sync`, so that the closures of a study can clone it.
    Option<Mutex<Running>>,
);

struct Running {
    batch: Box<dyn BatchEnvironment>,
    actions: Vec<Lanes>,
    observations: Vec<Lanes>,
}

impl OneLane {
    /// Starts an episode in `batch`, which is the task's at [`SimdLevel::SCALAR`](crate::SimdLevel).
    pub fn reset(
        &mut self,
        spec: &Spec,
        mut batch: Box<dyn BatchEnvironment>,
        episode: &Episode,
        observation: &mut [f32],
    ) -> Result<(), BoxError> {
        self.0 = None;
        spec.check_episode(episode)?;
        check_size("values in the observation", spec.observations, observation.len())?;
        let mut observations = vec![Lanes::default(); spec.observations];
        batch.reset(0, episode, &mut observations)?;
        Lanes::read_lane(&observations, 0, observation);
        let actions = vec![Lanes::default(); spec.actions.values()];
        self.0 = Some(Mutex::new(Running { batch, actions, observations }));
        Ok(())
    }

    /// See [`Environment::step`](crate::Environment::step).
    pub fn step(&mut self, action: &[f32], observation: &mut [f32]) -> Result<Step, BoxError> {
        let running = self.0.as_mut().ok_or_else(|| Error::usage("call `reset` before `step`"))?;
        let running = running.get_mut().unwrap_or_else(PoisonError::into_inner);
        check_size("values in the action", running.actions.len(), action.len())?;
        check_size("values in the observation", running.observations.len(), observation.len())?;
        Lanes::write_lane(&mut running.actions, 0, action);
        let mut step = BatchStep::default();
        running.batch.step(
            LaneSet::first(1),
            &running.actions,
            &mut running.observations,
            &mut step,
        );
        Lanes::read_lane(&running.observations, 0, observation);
        match step.errors.pop() {
            Some((_, error)) => Err(error),
            None => Ok(Step::new(step.rewards[0]).end_if(step.ended.contains(0))),
        }
    }

    /// See [`Environment::measure`](crate::Environment::measure).
    pub fn measure(&self, values: &mut [f64]) {
        self.inspect(|batch| batch.measure(0, values));
    }

    /// See [`Environment::draw`](crate::Environment::draw).
    pub fn draw(&self, frame: &mut Frame) {
        self.inspect(|batch| batch.draw(0, frame));
    }

    fn inspect(&self, look: impl FnOnce(&dyn BatchEnvironment)) {
        if let Some(running) = &self.0 {
            look(&*running.lock().unwrap_or_else(PoisonError::into_inner).batch);
        }
    }
}

impl Clone for OneLane {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl fmt::Debug for OneLane {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("OneLane").field("running", &self.0.is_some()).finish()
    }
}
