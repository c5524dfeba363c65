//! The default method. `docs/scaffold.md` explains it, and shows what each part is worth.

use crate::objective::Survival;
use crate::optimizer::{Challenger, OpenEs, StepRule};
use crate::selection::CatchUp;
use crate::{Evolution, Policy, Result, Schedule, Weights, Worlds};

/// MO-ES with supports that fall away as the controller learns: a gradient towards staying up,
/// short episodes, and a strong pull towards small weights.
///
/// It is [`Algorithm::default`](crate::Algorithm), with its parts open to change. The schedules suit
/// runs of some millions of steps, on tasks that reward progress in each step and end early only on
/// a failure.
///
/// ```
/// use ethogram::policy::Mlp;
/// use ethogram::tasks::Hopper;
/// use ethogram::{Budget, Environment, Scaffold};
///
/// let hopper = Hopper::two_behaviors();
/// let policy = Mlp::builder().build(&hopper.spec())?;
/// let mut method = Scaffold::default();
/// method.short_episodes = false;
/// let outcome = method.evolution(hopper, policy)?.run(Budget::Steps(20_000))?;
/// # Ok::<(), ethogram::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Scaffold {
    /// Whether each behavior has a [`Survival`] gradient. Default: yes. Turn it off if ending early
    /// is good, as on reaching a goal.
    pub survival: bool,
    /// Whether training episodes grow from 40 steps to 200 in the run's first 1.3 million, and to
    /// their full length by 16 million. Default: yes. Turn it off if rewards come late in an episode.
    pub short_episodes: bool,
    /// Whether the center challenges the champion, every 40 generations and in 8 episodes per
    /// behavior, rather than each generation's best sample in 2. Default: yes.
    pub thorough_selection: bool,
    /// The strength of [`CatchUp`]. Default: 1.2.
    pub catch_up: f64,
    /// Half the population. Default: 18.
    pub pairs: usize,
    /// The standard deviation of the samples. Default: from 0.05 to 0.04 in ten million steps.
    pub sigma: Schedule,
    /// Default: Adam with β₁ = 0.7.
    pub step_rule: StepRule,
    /// Default: from 0.013 to 0.008 in ten million steps.
    pub step_size: Schedule,
    /// Default: from 0.026 to 0.003 in 4.5 million steps. Short episodes make for many noisy
    /// updates, in which the weights would drift until the units saturate.
    pub weight_decay: Schedule,
}

impl Default for Scaffold {
    fn default() -> Self {
        let falling = |from, to, steps| {
            Schedule::geometric([(0, from), (steps, to)]).expect("the points are in order")
        };
        Self {
            survival: true,
            short_episodes: true,
            thorough_selection: true,
            catch_up: 1.2,
            pairs: 18,
            sigma: falling(0.05, 0.04, 10_000_000),
            step_rule: StepRule::Adam { beta1: 0.7, beta2: 0.999 },
            step_size: falling(0.013, 0.008, 10_000_000),
            weight_decay: falling(0.026, 0.003, 4_500_000),
        }
    }
}

impl Scaffold {
    /// A run of this method.
    pub fn evolution(
        self,
        worlds: impl Into<Worlds>,
        policy: impl Policy<Genome = Weights>,
    ) -> Result<Evolution> {
        let worlds = worlds.into();
        let (behaviors, full_length) = (worlds.spec().behaviors.len(), worlds.spec().max_steps);
        let challenger =
            if self.thorough_selection { Challenger::Center } else { Challenger::BestSample };
        let optimizer = OpenEs::builder()
            .pairs(self.pairs)
            .selection(CatchUp::new(self.catch_up)?)
            .sigma(self.sigma)
            .step_rule(self.step_rule)
            .step_size(self.step_size)
            .weight_decay(self.weight_decay)
            .challenger(challenger);
        let mut evolution = Evolution::new(worlds, policy, optimizer.build()?);
        if self.survival {
            evolution =
                (0..behaviors).map(Survival::of_behavior).fold(evolution, Evolution::helper);
        }
        if self.short_episodes {
            let lengths =
                [(0, 40.0), (1_300_000, 200.0), (16_000_000, full_length.max(200).into())];
            evolution = evolution.episode_limit(Schedule::geometric(lengths)?);
        }
        if self.thorough_selection {
            evolution = evolution.selection_every(40).selection_episodes(8);
        }
        Ok(evolution)
    }
}
