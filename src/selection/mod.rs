//! Selection: from a table of scores to one utility per candidate.
//!
//! The Pareto tools work on any table of points, and maximize like the rest of the crate.

mod average_rank;
mod catch_up;
mod crowding;
mod dominance_tree;
mod gradient_sum;
mod hypervolume;
mod interface;
mod pareto_fronts;
mod ranks;
mod sorting;
mod staircase;

pub use average_rank::AverageRank;
pub use catch_up::CatchUp;
pub use crowding::crowding_distances;
pub use gradient_sum::{GradientSum, WeightedGradientSum};
pub use hypervolume::hypervolume;
pub use interface::{Selection, Standing};
pub(crate) use interface::{checked_best_first, checked_utilities};
pub use pareto_fronts::ParetoFronts;
pub use ranks::centered_ranks;
pub use sorting::non_dominated_sort;
