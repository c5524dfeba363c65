//! An optimizer without its genome's type. See `policy::erased` for why.

use std::sync::Arc;

use crate::optimizer::{Candidate, Elite, Elites};
use crate::policy::{AnyGenome, typed};
use crate::scores::{Columns, Measures};
use crate::{Optimizer, Policy, Problem, Result, Scores, Seed, Settings, State};

/// A [`Problem`], with the genome to start from if it is not to be the policy's own choice.
pub(super) struct Start {
    pub seed: Seed,
    pub columns: Columns,
    pub measures: Measures,
    pub noisy: bool,
    pub genome: Option<Arc<AnyGenome>>,
}

/// The methods of [`Optimizer`].
pub(super) trait Search: Send {
    fn start(&mut self, start: Start) -> Result<()>;
    fn ask(&mut self) -> Result<Vec<Candidate<AnyGenome>>>;
    fn tell(&mut self, scores: &Scores) -> Result<()>;
    fn save(&self) -> Result<State>;
    fn restore(&mut self, state: &State) -> Result<()>;
    fn settings(&self) -> Settings;
    fn recommend(&self) -> Option<Arc<AnyGenome>>;
    fn elites(&self) -> Option<Elites<AnyGenome>>;
}

pub(super) struct Typed<P, O> {
    pub policy: Arc<P>,
    pub optimizer: O,
}

impl<P: Policy, O: Optimizer<Genome = P::Genome>> Search for Typed<P, O> {
    fn start(&mut self, start: Start) -> Result<()> {
        let policy = Arc::clone(&self.policy);
        let problem = match start.genome {
            Some(genome) => Problem::starting_at(typed::<P::Genome>(&*genome).clone()),
            None => Problem::sampling(move |seed| policy.initial_genome(seed)),
        };
        self.optimizer.start(
            &problem
                .with_seed(start.seed.0)
                .with_columns(start.columns)
                .with_measures(start.measures)
                .with_noise(start.noisy),
        )
    }

    fn ask(&mut self) -> Result<Vec<Candidate<AnyGenome>>> {
        let erase = |Candidate { id, genome, only, seed_group }: Candidate<P::Genome>| Candidate::<
            AnyGenome,
        > {
            id,
            genome,
            only,
            seed_group,
        };
        Ok(self.optimizer.ask()?.iter().cloned().map(erase).collect())
    }

    fn tell(&mut self, scores: &Scores) -> Result<()> {
        self.optimizer.tell(scores)
    }

    fn save(&self) -> Result<State> {
        self.optimizer.save()
    }

    fn restore(&mut self, state: &State) -> Result<()> {
        self.optimizer.restore(state)
    }

    fn settings(&self) -> Settings {
        self.optimizer.settings()
    }

    fn recommend(&self) -> Option<Arc<AnyGenome>> {
        Some(self.optimizer.recommend()?)
    }

    fn elites(&self) -> Option<Elites<AnyGenome>> {
        let Elites { grid, members } = self.optimizer.elites()?;
        let erase = |Elite { genome, scores, cell }: Elite<P::Genome>| Elite::<AnyGenome> {
            genome,
            scores,
            cell,
        };
        Some(Elites { grid, members: members.into_iter().map(erase).collect() })
    }
}
