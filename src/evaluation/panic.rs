//! Turning a panic in a user's code into an error.

use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::{Episode, TrainedPolicy};

/// An episode in which an environment or a policy panicked.
///
/// `panic.policy.play(environment, &panic.episode)` runs it again, in a debugger for instance.
#[derive(Debug)]
#[non_exhaustive]
pub struct EpisodePanic {
    /// The panic's message.
    pub message: String,
    /// What the episode was for: its generation and candidate, if it had them.
    pub purpose: String,
    /// The name of the behavior that it asked for.
    pub behavior: String,
    /// The episode.
    pub episode: Episode,
    /// The policy that acted in it.
    pub policy: TrainedPolicy,
    /// Whether it panicked again when run alone. If not, the panic depends on something besides the
    /// episode, and this is merely one of those that were under way.
    pub repeats: bool,
}

impl fmt::Display for EpisodePanic {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            message,
            purpose,
            behavior,
            episode: Episode { trial, seed, max_steps, .. },
            ..
        } = self;
        write!(
            formatter,
            "panic in {purpose} (behavior `{behavior}`, trial {trial}, seed {seed}, up to {max_steps} steps): {message}"
        )?;
        if !self.repeats {
            write!(
                formatter,
                " (it did not repeat, so an episode beside this one may be the cause)"
            )?;
        }
        Ok(())
    }
}

/// Runs `work`, and gives the message if it panics. The caller drops whatever `work` was changing.
pub(crate) fn catch_panic<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|payload| {
        let text = payload.downcast_ref::<&str>().copied();
        let text = text.or_else(|| payload.downcast_ref::<String>().map(String::as_str));
        text.unwrap_or("no message").to_owned()
    })
}
