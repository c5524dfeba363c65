//! Policies without their genome's type.
//!
//! The rollout and evolution loops work on these, so they are compiled once, in this crate, rather
//! than in each user's crate for each policy.

use std::any::Any;
use std::sync::Arc;

use super::{BatchPolicy, Controller, Fields, Policy, Wiring};
use crate::lanes::{LaneSet, Lanes, MAX_LANES};
use crate::{Result, Settings, SimdLevel, State};

pub(crate) type AnyGenome = dyn Any + Send + Sync;
pub(crate) type AnyBatchPolicy = Box<dyn BatchPolicy<AnyGenome>>;

/// The methods of [`Policy`], and the genome's form in a checkpoint.
pub(crate) trait AnyPolicy: Any + Send + Sync {
    fn wiring(&self) -> Wiring;
    fn settings(&self) -> Settings;
    fn check_genome(&self, genome: &AnyGenome) -> Result<()>;
    fn controller(&self, genome: &AnyGenome) -> Controller;
    fn batch(self: Arc<Self>, simd: SimdLevel) -> AnyBatchPolicy;
    fn write_genome(&self, genome: &AnyGenome) -> Result<Fields>;
    fn read_genome(&self, fields: &Fields) -> Result<Arc<AnyGenome>>;
    fn encode_genome(&self, genome: &AnyGenome) -> Result<State>;
    fn decode_genome(&self, state: &State) -> Result<Arc<AnyGenome>>;
}

/// The genome in its own type again.
pub(crate) fn typed<G: 'static>(genome: &AnyGenome) -> &G {
    genome.downcast_ref().expect("a genome only ever meets the policy that it was made for")
}

fn checked<P: Policy>(policy: &P, genome: P::Genome) -> Result<Arc<AnyGenome>> {
    policy.check_genome(&genome)?;
    Ok(Arc::new(genome))
}

impl<P: Policy> AnyPolicy for P {
    fn wiring(&self) -> Wiring {
        Policy::wiring(self)
    }
    fn settings(&self) -> Settings {
        Policy::settings(self)
    }
    fn check_genome(&self, genome: &AnyGenome) -> Result<()> {
        Policy::check_genome(self, typed(genome))
    }
    fn controller(&self, genome: &AnyGenome) -> Controller {
        Policy::controller(self, typed(genome))
    }
    fn batch(self: Arc<Self>, simd: SimdLevel) -> AnyBatchPolicy {
        match Policy::batch(&*self, simd) {
            Some(batch) => Box::new(Typed(batch)),
            None => Box::new(ControllerPerLane::new(self)),
        }
    }
    fn write_genome(&self, genome: &AnyGenome) -> Result<Fields> {
        Policy::write_genome(self, typed(genome))
    }
    fn read_genome(&self, fields: &Fields) -> Result<Arc<AnyGenome>> {
        checked(self, Policy::read_genome(self, fields)?)
    }
    fn encode_genome(&self, genome: &AnyGenome) -> Result<State> {
        State::encode(typed::<P::Genome>(genome))
    }
    fn decode_genome(&self, state: &State) -> Result<Arc<AnyGenome>> {
        checked(self, state.decode()?)
    }
}

struct Typed<G>(Box<dyn BatchPolicy<G>>);

impl<G: 'static> BatchPolicy<AnyGenome> for Typed<G> {
    fn load(&mut self, lane: usize, genome: &AnyGenome) {
        self.0.load(lane, typed(genome));
    }

    fn restart(&mut self, lane: usize, genome: &AnyGenome) {
        self.0.restart(lane, typed(genome));
    }

    fn act(&mut self, live: LaneSet, inputs: &[Lanes], outputs: &mut [Lanes]) {
        self.0.act(live, inputs, outputs);
    }
}

/// Runs a policy that has no form in lanes.
struct ControllerPerLane {
    policy: Arc<dyn AnyPolicy>,
    controllers: [Option<Controller>; MAX_LANES],
    inputs: Vec<f32>,
    outputs: Vec<f32>,
}

impl ControllerPerLane {
    fn new(policy: Arc<dyn AnyPolicy>) -> Self {
        let wiring = policy.wiring();
        let (inputs, outputs) = (vec![0.0; wiring.inputs], vec![0.0; wiring.outputs()]);
        Self { policy, controllers: Default::default(), inputs, outputs }
    }
}

impl BatchPolicy<AnyGenome> for ControllerPerLane {
    fn load(&mut self, lane: usize, genome: &AnyGenome) {
        self.controllers[lane] = Some(self.policy.controller(genome));
    }

    fn act(&mut self, live: LaneSet, inputs: &[Lanes], outputs: &mut [Lanes]) {
        for lane in live.iter() {
            if let Some(controller) = &mut self.controllers[lane] {
                Lanes::read_lane(inputs, lane, &mut self.inputs);
                // An output that the controller leaves alone must not show another lane's.
                self.outputs.fill(0.0);
                controller(&self.inputs, &mut self.outputs);
                Lanes::write_lane(outputs, lane, &self.outputs);
            }
        }
    }
}
