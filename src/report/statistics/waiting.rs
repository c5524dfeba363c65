//! Times until an event that some runs never see (Kaplan and Meier 1958).

/// How long a run waited for an event, such as its first success.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wait {
    /// The event came after this many steps.
    Until(u64),
    /// The run stopped after this many steps without it.
    Censored(u64),
}

/// The steps by which half of all runs have seen the event, or `None` if that many never do.
///
/// Runs that stopped without it count for as long as they ran. Leaving them out would flatter a
/// method that seldom succeeds, but quickly when it does.
pub fn median_wait(waits: &[Wait]) -> Option<u64> {
    // The margin lets a product of fractions that is exactly a half count as one.
    share_done(waits).into_iter().find(|&(_, share)| share >= 0.5 - 1e-9).map(|(steps, _)| steps)
}

/// The estimated share of runs that have seen the event, after each wait in ascending order.
pub(crate) fn share_done(waits: &[Wait]) -> Vec<(u64, f64)> {
    let mut ends: Vec<_> = (waits.iter())
        .map(|&wait| match wait {
            Wait::Until(steps) => (steps, false),
            Wait::Censored(steps) => (steps, true),
        })
        .collect();
    ends.sort_unstable();
    let mut waiting = 1.0;
    (ends.iter().enumerate())
        .map(|(ended, &(steps, censored))| {
            if !censored {
                waiting *= 1.0 - 1.0 / (ends.len() - ended) as f64;
            }
            (steps, 1.0 - waiting)
        })
        .collect()
}
