//! A policy with its genome and normalizer, and its file.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::interface::field;
use super::{
    AnyGenome, AnyPolicy, Controller, Fields, Graph, Gru, Mlp, Normalizer, Policy, Wiring, choose,
    normalize,
};
use crate::error::check_size;
use crate::files::JsonFormat;
use crate::lanes::{Lanes, Single};
use crate::{Actions, Error, Result};

const FORMAT: JsonFormat = JsonFormat { name: "ethogram-policy", version: 1 };

/// A controller that stands alone: it needs no environment or optimizer to act.
///
/// ```no_run
/// use ethogram::TrainedPolicy;
///
/// let policy = TrainedPolicy::load("runs/hopper-1/policy.json")?;
/// let mut agent = policy.agent();
/// let action = agent.act(&[0.0; 17])?;
/// # Ok::<(), ethogram::Error>(())
/// ```
#[derive(Clone)]
pub struct TrainedPolicy {
    pub(crate) policy: Arc<dyn AnyPolicy>,
    pub(crate) genome: Arc<AnyGenome>,
    pub(crate) normalizer: Arc<Normalizer>,
}

impl TrainedPolicy {
    /// A genome that you made or found yourself. It acts on raw observations.
    pub fn new<P: Policy>(policy: P, genome: P::Genome) -> Result<Self> {
        let wiring = Policy::wiring(&policy);
        wiring.check()?;
        Policy::check_genome(&policy, &genome)?;
        let normalizer = Arc::new(Normalizer::identity(wiring.inputs));
        Ok(Self { policy: Arc::new(policy), genome: Arc::new(genome), normalizer })
    }

    /// Reads a policy of one of the bundled kinds.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::load_or(path.as_ref(), None)
    }

    /// Reads a policy of a bundled kind, or else one that was saved from `own`.
    pub(crate) fn load_or(path: &Path, own: Option<&Arc<dyn AnyPolicy>>) -> Result<Self> {
        Self::read(path, |kind, wiring, fields| {
            Ok(match kind {
                Mlp::KIND => Arc::new(Mlp::for_file(wiring, fields)?),
                Graph::KIND => Arc::new(Graph::for_file(wiring, fields)?),
                Gru::KIND => Arc::new(Gru::for_file(wiring, fields)?),
                _ => {
                    let hint = "read a policy of your own with `TrainedPolicy::load_as`";
                    let own = own.ok_or_else(|| {
                        Error::usage(format!("the kind {kind:?} is not bundled; {hint}"))
                    })?;
                    check_same_kind(&**own, kind, wiring)?;
                    Arc::clone(own)
                }
            })
        })
    }

    /// Reads a file that was saved from `policy`, which may be of a kind of your own.
    pub fn load_as(path: impl AsRef<Path>, policy: impl Policy) -> Result<Self> {
        let policy: Arc<dyn AnyPolicy> = Arc::new(policy);
        Self::read(path.as_ref(), move |kind, wiring, _| {
            check_same_kind(&*policy, kind, wiring)?;
            Ok(policy)
        })
    }

    fn read(
        path: &Path,
        policy: impl FnOnce(&str, Wiring, &Fields) -> Result<Arc<dyn AnyPolicy>>,
    ) -> Result<Self> {
        let fields = FORMAT.read(path)?;
        let parse = || {
            let (kind, wiring, normalizer) = read_header(&fields)?;
            let policy = policy(&kind, wiring, &fields)?;
            Ok(Self {
                genome: policy.read_genome(&fields)?,
                policy,
                normalizer: Arc::new(normalizer),
            })
        };
        parse().map_err(|error: Error| Error::format(path.display(), error))
    }

    /// Writes it as JSON, replacing any file at `path`. Equal policies give equal bytes.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        #[derive(Serialize)]
        struct File<'a> {
            kind: &'a str,
            actions: Actions,
            action_noise: f32,
            #[serde(flatten)]
            normalizer: &'a Normalizer,
            #[serde(flatten)]
            genome: Fields,
        }
        let (settings, Wiring { actions, action_noise, .. }) =
            (self.policy.settings(), self.wiring());
        let genome = self.policy.write_genome(&*self.genome)?;
        let file = File {
            kind: settings.name(),
            actions,
            action_noise,
            normalizer: &self.normalizer,
            genome,
        };
        FORMAT.write(path.as_ref(), &file)
    }

    /// The policy at the start of an episode. Make a new agent for each episode.
    pub fn agent(&self) -> Agent {
        let wiring = self.wiring();
        Agent {
            controller: self.policy.controller(&*self.genome),
            normalizer: Arc::clone(&self.normalizer),
            actions: wiring.actions,
            inputs: vec![0.0; wiring.inputs],
            outputs: vec![0.0; wiring.outputs()],
            output_rows: vec![Lanes::default(); wiring.outputs()],
        }
    }

    /// Its inputs and outputs.
    pub fn wiring(&self) -> Wiring {
        self.policy.wiring()
    }

    /// Its genome, if that is a `G`: [`Weights`](crate::Weights) for a network of fixed shape.
    pub fn genome<G: 'static>(&self) -> Option<&G> {
        self.genome.downcast_ref()
    }

    /// The genome as one of `policy`, which must be of the same kind and shape.
    pub(crate) fn genome_for(&self, policy: &dyn AnyPolicy) -> Result<Arc<AnyGenome>> {
        check_same_kind(policy, self.policy.settings().name(), self.wiring())?;
        policy.read_genome(&self.policy.write_genome(&*self.genome)?)
    }
}

impl fmt::Debug for TrainedPolicy {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "TrainedPolicy({})", self.policy.settings())
    }
}

/// Reads what every kind of policy has. Only the three fields of the normalizer are required, so
/// that a few lines of any language can write a network that was trained elsewhere.
fn read_header(fields: &Fields) -> Result<(String, Wiring, Normalizer)> {
    fn optional<T: DeserializeOwned>(fields: &Fields, name: &str, default: T) -> Result<T> {
        if fields.contains_key(name) { field(fields, name) } else { Ok(default) }
    }
    let normalizer = Normalizer {
        mean: field(fields, "observation_mean")?,
        std: field(fields, "observation_std")?,
        clip: field(fields, "observation_clip")?,
        count: optional(fields, "observation_count", 1e6)?,
    };
    normalizer.check()?;
    let last_layer = fields.get("layers").and_then(|layers| layers.as_array()?.last());
    let outputs = last_layer.and_then(|layer| layer.get("weights")?.as_array()).map(Vec::len);
    let wiring = Wiring {
        inputs: normalizer.mean.len(),
        actions: match outputs {
            Some(outputs) => optional(fields, "actions", Actions::Continuous(outputs))?,
            None => field(fields, "actions")?,
        },
        normalize: !normalizer.is_identity(),
        action_noise: optional(fields, "action_noise", 0.0)?,
    };
    wiring.check()?;
    Ok((optional(fields, "kind", Mlp::KIND.to_owned())?, wiring, normalizer))
}

fn check_same_kind(policy: &dyn AnyPolicy, kind: &str, saved: Wiring) -> Result<()> {
    let (settings, wiring) = (policy.settings(), policy.wiring());
    if settings.name() != kind {
        return Err(Error::setting("kind", format!("{:?}", settings.name()), format!("{kind:?}")));
    }
    check_size("inputs", wiring.inputs, saved.inputs)?;
    if wiring.actions != saved.actions {
        return Err(Error::setting(
            "actions",
            format!("{:?}", wiring.actions),
            format!("{:?}", saved.actions),
        ));
    }
    Ok(())
}

/// A [`TrainedPolicy`] in the course of one episode.
///
/// ```
/// # use ethogram::policy::Mlp;
/// # use ethogram::tasks::CartPole;
/// # use ethogram::{Algorithm, Budget, Environment};
/// # let policy = Mlp::builder().hidden([8]).build(&CartPole::default().spec())?;
/// # let evolution = Algorithm::Es.evolution(CartPole::default(), policy)?;
/// # let champion = evolution.run(Budget::Generations(1))?.champion;
/// let mut agent = champion.agent();
/// assert_eq!(agent.act(&[0.0, 0.0, 0.1, 0.0])?.len(), 1);
/// assert!(agent.act(&[0.0; 3]).is_err(), "a cart-pole has four observations");
/// # Ok::<(), ethogram::Error>(())
/// ```
pub struct Agent {
    controller: Controller,
    normalizer: Arc<Normalizer>,
    actions: Actions,
    inputs: Vec<f32>,
    outputs: Vec<f32>,
    output_rows: Vec<Lanes>,
}

impl Agent {
    /// The action for a raw observation, without action noise.
    pub fn act(&mut self, observation: &[f32]) -> Result<&[f32]> {
        check_size("values in the observation", self.inputs.len(), observation.len())?;
        if let Some(index) = observation.iter().position(|value| !value.is_finite()) {
            return Err(Error::setting(
                format!("observation[{index}]"),
                "finite",
                observation[index],
            ));
        }
        let clip = Single(self.normalizer.clip);
        for ((input, &value), (mean, scale)) in
            self.inputs.iter_mut().zip(observation).zip(self.normalizer.inputs())
        {
            *input = normalize(Single(value), Single(mean), Single(scale), clip).0;
        }
        self.outputs.fill(0.0);
        (self.controller)(&self.inputs, &mut self.outputs);
        if let Actions::Discrete(_) = self.actions {
            Lanes::write_lane(&mut self.output_rows, 0, &self.outputs);
            self.outputs[0] = choose::<Single>((), &self.output_rows).0;
        }
        Ok(&self.outputs[..self.actions.values()])
    }
}
