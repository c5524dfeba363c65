//! Finding the usual mistakes in an environment.

use std::fmt;

use rand::Rng;

use super::{Actions, Environment, Episode, Spec};
use crate::{Error, Seed};

/// Enough that a task with only two starts is almost sure to show both.
const SEEDS: u64 = 24;
const MAX_STEPS: u32 = 1000;

/// What the checker fills buffers with: a NaN that no arithmetic gives.
const UNWRITTEN: f32 = f32::from_bits(0x7fc5_4321);

/// Plays some episodes with random actions, and reports the mistakes that would spoil a run.
///
/// Give it a world that has not been used yet. Call it from a test of your environment.
///
/// ```
/// use ethogram::check_environment;
/// use ethogram::tasks::CartPole;
///
/// check_environment(&mut CartPole::default())?;
/// # Ok::<(), ethogram::Error>(())
/// ```
pub fn check_environment(world: &mut dyn Environment) -> Result<(), Mistakes> {
    let spec = world.spec();
    if let Err(error) = spec.check() {
        return Err(Mistakes(vec![Mistake::new(
            MistakeKind::BadSpec,
            format!("{error}. Mend it in `spec`"),
        )]));
    }
    let mut checker = Checker { world, spec, found: Vec::new() };
    // What the comparisons say is of no use unless the episodes themselves are sound.
    if let Err(mistake) = checker.compare_episodes() {
        checker.found.push(mistake);
    }
    if checker.found.is_empty() { Ok(()) } else { Err(Mistakes(checker.found)) }
}

/// What [`check_environment`] found. It prints as a list that says how to mend each.
#[derive(Clone, PartialEq, Eq)]
pub struct Mistakes(Vec<Mistake>);

#[derive(Clone, PartialEq, Eq)]
struct Mistake {
    kind: MistakeKind,
    message: String,
}

/// The kinds of mistake that [`check_environment`] looks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MistakeKind {
    /// The [`Spec`] has a size of zero, or a name twice.
    BadSpec,
    /// `reset` or `step` gave an error.
    Failed,
    /// A value of an observation or a measure was not written.
    Unwritten,
    /// An observation, a reward or a measure was NaN or infinite.
    NotFinite,
    /// The same episode went differently the second time: state leaks, or randomness is not seeded.
    NotRepeatable,
    /// The seed changes nothing, though the task is not declared deterministic.
    SeedIgnored,
    /// The seed changes the episode, though the task is declared deterministic.
    NotDeterministic,
    /// Two behaviors give the same observations, so that no policy can tell which one is asked for.
    NoCue,
    /// Two behaviors give the same rewards.
    SameRewards,
}

impl Mistakes {
    /// The kind of each.
    pub fn kinds(&self) -> Vec<MistakeKind> {
        self.0.iter().map(|mistake| mistake.kind).collect()
    }
}

impl Mistake {
    fn new(kind: MistakeKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into() }
    }
}

impl fmt::Display for Mistakes {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "the environment needs mending:")?;
        self.0.iter().try_for_each(|mistake| write!(formatter, "\n- {}.", mistake.message))
    }
}

/// Shows the list, since that is what `unwrap` prints.
impl fmt::Debug for Mistakes {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

impl std::error::Error for Mistakes {}

impl From<Mistakes> for Error {
    fn from(mistakes: Mistakes) -> Self {
        Self::Other(Box::new(mistakes))
    }
}

/// All that an episode gave.
#[derive(PartialEq)]
struct Trace {
    /// After the reset, and after each step.
    observations: Vec<Vec<f32>>,
    rewards: Vec<f64>,
    measures: Vec<f64>,
}

impl Trace {
    /// Where two traces part.
    fn difference(&self, other: &Self) -> String {
        let mut steps = self.observations.iter().zip(&other.observations).enumerate();
        let observation = steps.find_map(|(step, (ours, theirs))| {
            Some((step, ours.iter().zip(theirs).position(|(a, b)| a != b)?))
        });
        let reward =
            self.rewards.iter().zip(&other.rewards).position(|(ours, theirs)| ours != theirs);
        match (observation, reward) {
            (Some((step, index)), _) => format!("observation[{index}] {}", moment(step)),
            (None, Some(step)) => format!("the reward {}", moment(step + 1)),
            (None, None) if self.rewards.len() != other.rewards.len() => "its length".to_owned(),
            (None, None) => "its measures".to_owned(),
        }
    }
}

fn moment(step: usize) -> String {
    if step == 0 { "after `reset`".to_owned() } else { format!("after step {step}") }
}

struct Checker<'a> {
    world: &'a mut dyn Environment,
    spec: Spec,
    found: Vec<Mistake>,
}

impl Checker<'_> {
    fn compare_episodes(&mut self) -> Result<(), Mistake> {
        self.check_repeats()?;
        self.check_seeds()?;
        self.check_behaviors()
    }

    /// Plays every behavior and trial twice, the second time after all the others.
    fn check_repeats(&mut self) -> Result<(), Mistake> {
        let (behaviors, trials) = (self.spec.behaviors.len(), self.spec.trials.count().min(8));
        let episode = |index: usize| Episode {
            trial: index % trials,
            ..self.spec.episode(index / trials, Seed(index as u64))
        };
        let episodes: Vec<_> = (0..behaviors * trials).map(episode).collect();
        let first: Vec<_> =
            episodes.iter().map(|episode| self.play(episode, Seed(0))).collect::<Result<_, _>>()?;
        for (episode, first) in episodes.iter().zip(first) {
            // Episodes that end by themselves and ones that are cut short leave different state behind.
            for max_steps in [self.spec.max_steps, 2] {
                self.play(
                    &Episode {
                        seed: Seed(1000),
                        max_steps: max_steps.min(episode.max_steps),
                        ..*episode
                    },
                    Seed(1),
                )?;
                let again = self.play(episode, Seed(0))?;
                if again != first {
                    return Err(Mistake::new(
                        MistakeKind::NotRepeatable,
                        format!(
                            "The same episode with the same actions differs the second time, in {}. Set every field in `reset`, and draw all that is random from `episode.seed`",
                            first.difference(&again)
                        ),
                    ));
                }
            }
        }
        Ok(())
    }

    fn check_seeds(&mut self) -> Result<(), Mistake> {
        let mut difference = None;
        'behaviors: for behavior in 0..self.spec.behaviors.len() {
            let first = self.play(&self.spec.episode(behavior, Seed(0)), Seed(0))?;
            for seed in 1..SEEDS {
                let other = self.play(&self.spec.episode(behavior, Seed(0).at(seed)), Seed(0))?;
                if other != first {
                    difference = Some(first.difference(&other));
                    break 'behaviors;
                }
            }
        }
        match (difference, self.spec.deterministic) {
            (None, false) => self.found.push(Mistake::new(MistakeKind::SeedIgnored, format!(
                "{SEEDS} seeds give the same episode. Draw the start from `episode.seed`, or say `Spec::deterministic()` if nothing is random"
            ))),
            (Some(place), true) => self.found.push(Mistake::new(MistakeKind::NotDeterministic, format!(
                "The task is declared deterministic, but the seed changes {place}. Drop `Spec::deterministic()`, or survivors keep their lucky scores"
            ))),
            _ => {}
        }
        Ok(())
    }

    /// Plays each behavior with the same seeds and actions as the others.
    fn check_behaviors(&mut self) -> Result<(), Mistake> {
        let mut traces: Vec<Vec<Trace>> = Vec::new();
        for behavior in 0..self.spec.behaviors.len() {
            let seeds = (0..4).map(|index| Seed(2).at(index));
            traces.push(
                seeds
                    .map(|seed| self.play(&self.spec.episode(behavior, seed), seed))
                    .collect::<Result<_, _>>()?,
            );
        }
        let alike = |same: fn(&Trace, &Trace) -> bool| {
            let mut pairs =
                (0..traces.len()).flat_map(|later| (0..later).map(move |earlier| [earlier, later]));
            let pair =
                pairs.find(|&[a, b]| traces[a].iter().zip(&traces[b]).all(|(a, b)| same(a, b)));
            pair.map(|pair| pair.map(|behavior| &self.spec.behaviors[behavior]))
        };
        if let Some([a, b]) =
            alike(|a, b| a.observations.iter().zip(&b.observations).all(|(a, b)| a == b))
        {
            self.found.push(Mistake::new(MistakeKind::NoCue, format!(
                "`{a}` and `{b}` give the same observations, so a policy cannot tell them apart. Put a cue for `episode.behavior` into the observation"
            )));
        }
        // Rewards that never vary are those of a goal that random actions did not reach.
        if let Some([a, b]) = alike(|a, b| {
            a.rewards == b.rewards && a.rewards.windows(2).any(|pair| pair[0] != pair[1])
        }) {
            self.found.push(Mistake::new(MistakeKind::SameRewards, format!(
                "`{a}` and `{b}` earn the same rewards under random actions. Unless they differ only at a distant goal, make the reward depend on `episode.behavior`"
            )));
        }
        Ok(())
    }

    fn play(&mut self, episode: &Episode, actions: Seed) -> Result<Trace, Mistake> {
        let failed = |step, error| {
            let message = format!(
                "An error {}: {error}. Each error fails an episode, so mend it if it is not rare",
                moment(step)
            );
            Mistake::new(MistakeKind::Failed, message)
        };
        let mut trace =
            Trace { observations: Vec::new(), rewards: Vec::new(), measures: Vec::new() };
        let mut observation = vec![UNWRITTEN; self.spec.observations];
        self.world.reset(episode, &mut observation).map_err(|error| failed(0, error))?;
        let (mut generator, mut ended) = (actions.stream("actions").generator(), false);
        for step in 0.. {
            check_values(
                "observation",
                observation
                    .iter()
                    .map(|&value| (value.into(), value.to_bits() == UNWRITTEN.to_bits())),
                step,
            )?;
            trace.observations.push(observation.clone());
            if ended || step == episode.max_steps.min(MAX_STEPS) as usize {
                break;
            }
            let action: Vec<_> = match self.spec.actions {
                // Beyond ±1, as a network's outputs are.
                Actions::Continuous(count) => {
                    (0..count).map(|_| generator.random_range(-1.5..1.5)).collect()
                }
                Actions::Discrete(count) => vec![generator.random_range(0..count as u32) as f32],
            };
            observation.fill(UNWRITTEN);
            let outcome = self
                .world
                .step(&action, &mut observation)
                .map_err(|error| failed(step + 1, error))?;
            if !outcome.reward.is_finite() {
                return Err(not_finite("The reward", outcome.reward, step + 1));
            }
            trace.rewards.push(outcome.reward);
            ended = outcome.ended;
        }
        let unwritten = f64::from(UNWRITTEN);
        trace.measures = vec![unwritten; self.spec.measures.value_count()];
        self.world.measure(&mut trace.measures);
        let measures =
            trace.measures.iter().map(|&value| (value, value.to_bits() == unwritten.to_bits()));
        check_values("measures", measures, trace.rewards.len())?;
        Ok(trace)
    }
}

/// Checks values, each of which comes with whether it is still as the checker left it.
fn check_values(
    name: &str,
    values: impl Iterator<Item = (f64, bool)>,
    step: usize,
) -> Result<(), Mistake> {
    match values.enumerate().find(|(_, (value, _))| !value.is_finite()) {
        Some((index, (_, true))) => Err(Mistake::new(
            MistakeKind::Unwritten,
            format!(
                "{name}[{index}] is not written {}. Write every value each time, as many as `spec` declares",
                moment(step)
            ),
        )),
        Some((index, (value, false))) => Err(not_finite(&format!("{name}[{index}]"), value, step)),
        None => Ok(()),
    }
}

fn not_finite(what: &str, value: f64, step: usize) -> Mistake {
    let message = format!(
        "{what} is {value} {}. Clamp the actions, and guard divisions and roots",
        moment(step)
    );
    Mistake::new(MistakeKind::NotFinite, message)
}
