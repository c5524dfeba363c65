//! Where a run gets its worlds from.

use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};

use super::{BatchEnvironment, Environment, Spec, WorldPerLane};
use crate::{BoxError, Error, Result, SimdLevel};

type MakeBatch = dyn Fn(&Spec, SimdLevel, usize) -> Result<Box<dyn BatchEnvironment>> + Send + Sync;

/// A supply of equal worlds: a run needs one for each lane of each thread.
///
/// An [`Environment`] that is `Clone` converts into this, so you meet it only if yours is not.
///
/// ```
/// use ethogram::Worlds;
/// # use ethogram::{BoxError, Environment, Episode, Spec, Step};
/// # struct Simulator;
/// # impl Simulator { fn launch() -> std::io::Result<Self> { Ok(Self) } }
/// # impl Environment for Simulator {
/// #     fn spec(&self) -> Spec { Spec::new("outside", 1, 1) }
/// #     fn reset(&mut self, _: &Episode, _: &mut [f32]) -> Result<(), BoxError> { Ok(()) }
/// #     fn step(&mut self, _: &[f32], _: &mut [f32]) -> Result<Step, BoxError> { Ok(Step::new(0)) }
/// # }
///
/// let worlds = Worlds::from_fn(|| Ok(Simulator::launch()?))?;
/// assert_eq!(worlds.spec().name(), "outside");
/// # Ok::<(), ethogram::Error>(())
/// ```
#[derive(Clone)]
pub struct Worlds {
    spec: Arc<Spec>,
    make_batch: Arc<MakeBatch>,
}

impl Worlds {
    /// Worlds that `make` builds as they are needed, the first of them at once.
    ///
    /// A run keeps up to threads × [lanes](SimdLevel::width) of them. If they are costly, choose
    /// [`SimdLevel::SCALAR`], which has one lane.
    pub fn from_fn<E: Environment>(
        make: impl Fn() -> Result<E, BoxError> + Send + Sync + 'static,
    ) -> Result<Self> {
        let make = move || {
            make().map_err(|error| Error::Other(format!("cannot make a world: {error}").into()))
        };
        Ok(Self::new(make()?, make))
    }

    fn new<E: Environment>(first: E, make: impl Fn() -> Result<E> + Send + Sync + 'static) -> Self {
        let spec = Arc::new(first.spec());
        // The first world makes the batches if the task has that form, and else goes into a lane.
        let first = Mutex::new(Some(first));
        let make_batch = move |spec: &Spec, simd, lanes| {
            let mut first = first.lock().unwrap_or_else(PoisonError::into_inner);
            if let Some(batch) = first.as_ref().and_then(|first| first.batch(simd)) {
                return Ok(batch);
            }
            let spare = first.take();
            drop(first);
            let worlds = spare.map(Ok).into_iter().chain(std::iter::repeat_with(&make));
            let worlds = worlds.take(lanes).collect::<Result<_>>()?;
            Ok(Box::new(WorldPerLane::new(spec, worlds)) as Box<dyn BatchEnvironment>)
        };
        Self { spec, make_batch: Arc::new(make_batch) }
    }

    /// The task that they all share.
    pub fn spec(&self) -> &Spec {
        &self.spec
    }

    /// A batch at `simd` of which at least the first `lanes` lanes can be used.
    pub(crate) fn batch(&self, simd: SimdLevel, lanes: usize) -> Result<Box<dyn BatchEnvironment>> {
        (self.make_batch)(&self.spec, simd, lanes)
    }
}

impl<E: Environment + Clone> From<E> for Worlds {
    fn from(world: E) -> Self {
        let first = world.clone();
        let original = Mutex::new(world);
        Self::new(first, move || {
            Ok(original.lock().unwrap_or_else(PoisonError::into_inner).clone())
        })
    }
}

impl fmt::Debug for Worlds {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Worlds({})", self.spec.name())
    }
}
