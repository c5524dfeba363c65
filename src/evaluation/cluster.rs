//! The processes of an MPI job.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Error, Result};

/// This process's place among those that `mpirun` or `srun` started.
///
/// Every rank runs the same program with the same settings, and gets the same results. Only the
/// results of episodes travel. Rank 0 writes the files and decides when to stop.
///
/// ```
/// use ethogram::Cluster;
///
/// Cluster::join(|cluster| {
///     // Pass `cluster` to `Evolution::cluster` or `Study::cluster` here.
///     if cluster.is_leader() {
///         println!("{} processes", cluster.size());
///     }
///     Ok(())
/// })?;
/// # Ok::<(), ethogram::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cluster {
    rank: usize,
    size: usize,
}

/// Where launchers say how many processes they started: Open MPI, MPICH and Slurm's `srun`.
const SIZE_VARIABLES: [&str; 3] = ["OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"];

impl Cluster {
    /// A process on its own.
    pub(crate) const ALONE: Self = Self { rank: 0, size: 1 };

    /// Runs `program` as one rank of the job that this process is part of, or alone if there is none.
    ///
    /// Call it once, and let `main` end with its error if it gives one. A rank that fails does not
    /// sign off, so when it exits the launcher ends the others rather than letting them wait.
    ///
    /// Without the feature `mpi`, a job of several processes is an error.
    pub fn join<T>(program: impl FnOnce(Cluster) -> Result<T>) -> Result<T> {
        let size =
            SIZE_VARIABLES.iter().find_map(|name| std::env::var(name).ok()?.parse::<usize>().ok());
        match size {
            None | Some(0 | 1) => program(Self::ALONE),
            Some(size) => transport::join(size, program),
        }
    }

    /// This process's number, from 0.
    pub fn rank(self) -> usize {
        self.rank
    }

    /// The number of processes.
    pub fn size(self) -> usize {
        self.size
    }

    /// Whether this is rank 0, the one that should print and write.
    pub fn is_leader(self) -> bool {
        self.rank == 0
    }

    /// Gives every rank the items of all ranks, in the order of the ranks.
    pub(crate) fn gather<T: Serialize + DeserializeOwned>(self, items: Vec<T>) -> Result<Vec<T>> {
        if self.size == 1 {
            return Ok(items);
        }
        let bytes = rmp_serde::to_vec(&items)
            .map_err(|error| Error::format("message to the ranks", error))?;
        let bytes = transport::all_gather(&bytes)?;
        let mut messages = rmp_serde::Deserializer::from_read_ref(&bytes);
        let mut all = Vec::new();
        for rank in 0..self.size {
            let items: Result<Vec<T>, _> = serde::Deserialize::deserialize(&mut messages);
            all.extend(
                items.map_err(|error| Error::format(format!("message from rank {rank}"), error))?,
            );
        }
        Ok(all)
    }

    /// Gives every rank what `decide` gives on the leader.
    pub(crate) fn leader_decides<T: Serialize + DeserializeOwned>(
        self,
        decide: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        let own = if self.is_leader() { vec![decide()?] } else { Vec::new() };
        self.gather(own)?.pop().ok_or_else(|| Error::usage("the ranks are out of step"))
    }
}

#[cfg(feature = "mpi")]
mod transport {
    use mpi::datatype::PartitionMut;
    use mpi::topology::SimpleCommunicator;
    use mpi::traits::{Communicator, CommunicatorCollectives};

    use super::Cluster;
    use crate::{Error, Result};

    pub(super) fn join<T>(
        launched: usize,
        program: impl FnOnce(Cluster) -> Result<T>,
    ) -> Result<T> {
        let universe = mpi::initialize_with_threading(mpi::Threading::Funneled);
        let (universe, _) =
            universe.ok_or_else(|| Error::usage("`Cluster::join` can be called only once"))?;
        // Dropping it signs off, which waits for ranks that may be waiting for this one.
        let universe = std::mem::ManuallyDrop::new(universe);
        let world = universe.world();
        let cluster = Cluster { rank: world.rank() as usize, size: world.size() as usize };
        crate::error::check_size(
            "ranks, as the launcher announced (does it use the same MPI?)",
            launched,
            cluster.size,
        )?;
        let value = program(cluster)?;
        drop(std::mem::ManuallyDrop::into_inner(universe));
        Ok(value)
    }

    pub(super) fn all_gather(bytes: &[u8]) -> Result<Vec<u8>> {
        let too_large = || Error::usage("a message between the ranks is larger than MPI's 2 GB");
        let world = SimpleCommunicator::world();
        let mut lengths = vec![0_i32; world.size() as usize];
        world.all_gather_into(
            &i32::try_from(bytes.len()).map_err(|_| too_large())?,
            &mut lengths[..],
        );
        let (mut starts, mut total) = (Vec::new(), 0_i32);
        for &length in &lengths {
            starts.push(total);
            total = total.checked_add(length).ok_or_else(too_large)?;
        }
        let mut all = vec![0; total as usize];
        world
            .all_gather_varcount_into(bytes, &mut PartitionMut::new(&mut all[..], lengths, starts));
        Ok(all)
    }
}

#[cfg(not(feature = "mpi"))]
mod transport {
    use super::Cluster;
    use crate::{Error, Result};

    pub(super) fn join<T>(launched: usize, _: impl FnOnce(Cluster) -> Result<T>) -> Result<T> {
        Err(Error::usage(format!(
            "started as one of {launched} processes, but built without ethogram's feature `mpi`"
        )))
    }

    /// Without MPI, this process is all there is.
    pub(super) fn all_gather(bytes: &[u8]) -> Result<Vec<u8>> {
        Ok(bytes.to_vec())
    }
}
