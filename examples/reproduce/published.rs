//! The papers' own figures.
//!
//! `published.csv` holds Tables 1 and 2 of Massagué Respall and Nolfi (2021), © the authors, under
//! CC BY 4.0 (<https://creativecommons.org/licenses/by/4.0/>), rearranged to one run a row.

use ethogram::{Algorithm, BoxError, CollectorSetup, Result};

pub const LOCOMOTION_SOURCE: &str = "V. Massagué Respall and S. Nolfi, Development of Multiple \
    Behaviors in Evolving Robots, Robotics 10(1), 2021, doi:10.3390/robotics10010001. The published \
    scores are its Tables 1 and 2, under the license CC BY 4.0.";

pub const COLLECTING_SOURCE: &str = "S. Doncieux and J.-B. Mouret, Single step evolution of robot \
    controllers for sequential tasks, GECCO 2009. The published scores are from its table of results.";

/// Each run's number, and its score on the two behaviors.
pub type Runs = Vec<(u64, Vec<f64>)>;

pub fn locomotion(robot: &str, algorithm: Algorithm) -> Result<Runs> {
    let mut runs = Vec::new();
    for row in csv::Reader::from_reader(&include_bytes!("published.csv")[..]).deserialize() {
        let (own_robot, own_algorithm, run, first, second): (String, String, u64, f64, f64) =
            row.map_err(BoxError::from)?;
        if own_robot == robot && own_algorithm == algorithm.name() {
            runs.push((run, vec![first, second]));
        }
    }
    Ok(runs)
}

/// The generations of the columns of [`collecting`].
pub const GENERATIONS: [u64; 4] = [500, 1000, 1500, 2000];

/// The mean, least and most balls of 20 runs, if the paper has this set-up.
pub fn collecting(setup: CollectorSetup) -> Option<[[f64; 3]; 4]> {
    let (means, least, most) = match setup {
        CollectorSetup::Control => ([0.35, 0.6, 0.6, 0.75], 0.0, [2.0, 2.0, 2.0, 3.0]),
        CollectorSetup::Random => ([0.35, 0.5, 0.6, 0.7], 0.0, [2.0, 2.0, 2.0, 3.0]),
        CollectorSetup::Diversity => ([2.7, 3.95, 4.55, 4.8], 1.0, [6.0, 9.0, 9.0, 9.0]),
        CollectorSetup::Transition => ([3.5, 4.2, 4.55, 4.75], 1.0, [6.0, 8.0, 8.0, 8.0]),
        CollectorSetup::Both => ([3.05, 4.25, 4.55, 4.8], 1.0, [6.0, 8.0, 8.0, 8.0]),
        _ => return None,
    };
    Some(std::array::from_fn(|column| [means[column], least, most[column]]))
}
