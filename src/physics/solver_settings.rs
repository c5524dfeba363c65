//! The settings of the constraint solver.

use crate::Result;
use crate::error::{check_positive, check_range};

/// How contacts and joint limits are enforced. The defaults suit most robots.
///
/// ```
/// use ethogram::physics::Solver;
///
/// let careful = Solver::default().sweeps(20);
/// ```
#[derive(Clone, Debug, serde::Serialize)]
pub struct Solver {
    pub(super) sweeps: usize,
    pub(super) contact_correction: f64,
    pub(super) contact_slop: f64,
    pub(super) max_correction_speed: f64,
    pub(super) max_speed: f64,
    pub(super) limit_correction: f64,
    pub(super) limit_ratchet: Option<f64>,
    pub(super) limit_order: Vec<String>,
}

impl Default for Solver {
    fn default() -> Self {
        Self {
            sweeps: 5,
            contact_correction: 0.2,
            contact_slop: 0.0,
            max_correction_speed: 2.0,
            max_speed: 100.0,
            limit_correction: 0.2,
            limit_ratchet: None,
            limit_order: Vec::new(),
        }
    }
}

impl Solver {
    /// Sets the Gauss-Seidel sweeps in each step, up to 1000. More make contacts and limits that
    /// load each other stiffer, and cost time. Default: 5.
    #[must_use]
    pub fn sweeps(self, sweeps: usize) -> Self {
        Self { sweeps, ..self }
    }

    /// Sets the share of a penetration of the ground that one step undoes. The correction stays in
    /// the velocity, so a high one makes landings bounce. Default: 0.2.
    #[must_use]
    pub fn contact_correction(self, contact_correction: f64) -> Self {
        Self { contact_correction, ..self }
    }

    /// Lets geoms rest this many meters inside the ground. Default: 0.
    #[must_use]
    pub fn contact_slop(self, contact_slop: f64) -> Self {
        Self { contact_slop, ..self }
    }

    /// Caps the speed at which a geom is pushed out of the ground, in m/s, so that a robot that
    /// starts inside it is not shot into the air. Default: 2.
    #[must_use]
    pub fn max_correction_speed(self, max_correction_speed: f64) -> Self {
        Self { max_correction_speed, ..self }
    }

    /// Caps each velocity of the robot, in m/s or rad/s, which keeps a time step that is too long
    /// for the motion from overflowing. Default: 100.
    #[must_use]
    pub fn max_speed(self, max_speed: f64) -> Self {
        Self { max_speed, ..self }
    }

    /// Sets the share of a joint's excess over its limit that one step undoes. Default: 0.2.
    #[must_use]
    pub fn limit_correction(self, limit_correction: f64) -> Self {
        Self { limit_correction, ..self }
    }

    /// Makes limits act as Bullet's do: only once a joint has passed them, and without pushing it
    /// back from `depth` or more beyond. By default a joint is stopped as it reaches its limit.
    #[must_use]
    pub fn limit_ratchet(self, depth: f64) -> Self {
        Self { limit_ratchet: Some(depth), ..self }
    }

    /// Names the joints whose limits the second sweep visits first. Sweeps alternate in direction.
    /// Default: the order of the tree.
    #[must_use]
    pub fn limit_order(self, joints: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { limit_order: joints.into_iter().map(Into::into).collect(), ..self }
    }

    pub(super) fn check(&self) -> Result<()> {
        check_range("sweeps", self.sweeps, 1..=1000)?;
        check_range("contact_correction", self.contact_correction, 0.0..=1.0)?;
        check_range("contact_slop", self.contact_slop, 0.0..=1.0)?;
        check_positive("max_correction_speed", self.max_correction_speed)?;
        check_positive("max_speed", self.max_speed)?;
        check_range("limit_correction", self.limit_correction, 0.0..=1.0)?;
        self.limit_ratchet.map_or(Ok(()), |depth| check_positive("limit_ratchet", depth))
    }
}
