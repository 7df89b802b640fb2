//! A schedule that is being put together, beside the search's own copy of the kernel that shows what it gives so far.

use crate::diagnostics::Place;
use crate::lir::{MathFn, Value};
use crate::opt::kernel::{Kernel, Located};
use crate::opt::schedule::legality::{self, Obstacle, Verdict};
use crate::opt::schedule::steps::{Schedule, Step};
use crate::opt::schedule::transform::transform;

#[derive(Clone)]
pub(super) struct Draft {
    pub preview: Kernel,
    pub outcome: Outcome,
}

/// What a search has found.
#[derive(Clone, Default)]
pub(crate) struct Outcome {
    pub schedule: Schedule,
    /// Why each loop that might have had vectors has none.
    pub reasons: Vec<Reason>,
}

#[derive(Clone, Copy)]
pub(crate) enum Reason {
    Illegal(Obstacle),
    /// A function of libm would be called for each lane.
    Call(MathFn),
    /// The lanes of this access would be fetched or stored one by one.
    Scattered(Place),
    Unprofitable,
    NoVectorUnit,
    TooManyLoops,
}

impl Draft {
    pub fn new(kernel: &Kernel) -> Self {
        Self { preview: kernel.clone(), outcome: Outcome::default() }
    }

    pub fn locate(&self, axis: Value) -> Located<'_> {
        self.preview.locate(axis).expect("the search names only loops that it has seen")
    }

    /// Adds the step if it is legal, but for what `check_modes` has to say.
    pub fn take(&mut self, step: Step) -> Verdict {
        legality::check_step(&self.preview, &step)?;
        transform(&mut self.preview, &step);
        self.outcome.schedule.0.push(step);
        Ok(())
    }

    /// Keeps all that `extend` adds, or nothing if it fails or leaves a mode illegal.
    pub fn attempt<T>(&mut self, extend: impl FnOnce(&mut Self) -> Verdict<T>) -> Verdict<T> {
        let mut trial = self.clone();
        let made = extend(&mut trial)?;
        legality::check_modes(&trial.preview)?;
        *self = trial;
        Ok(made)
    }

    pub fn explain(&mut self, reason: Reason) {
        self.outcome.reasons.push(reason);
    }
}
