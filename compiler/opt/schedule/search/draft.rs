//! A schedule that is being put together, beside the search's own copy of the kernel that shows what it gives so far.

use std::rc::Rc;

use crate::diagnostics::Place;
use crate::lir::{MathFn, Value};
use crate::opt::kernel::{Kernel, Located};
use crate::opt::schedule::legality::{self, Obstacle, Verdict};
use crate::opt::schedule::steps::{PackLevel, Schedule, Step};
use crate::opt::schedule::transform::transform;

#[derive(Clone)]
pub(super) struct Draft {
    pub preview: Kernel,
    pub outcome: Outcome,
    /// If another variant has packed the constants, just these are to be packed here.
    pub shared: Option<Rc<[PackedLoad]>>,
}

/// A load of a constant that is packed at compile time.
#[derive(Clone, Copy)]
pub(crate) struct PackedLoad {
    pub load: Value,
    /// Bytes that it moves along the loop that the panels' columns lie along.
    pub stride: Option<i64>,
    pub columns: usize,
}

/// What a search has found.
#[derive(Clone, Default)]
pub(crate) struct Outcome {
    pub schedule: Schedule,
    /// Why each loop that might have had vectors has none.
    pub reasons: Vec<Reason>,
    pub packed: Vec<PackedLoad>,
}

#[derive(Clone, Copy)]
pub(crate) enum Reason {
    Illegal(Obstacle),
    /// A function of libm would be called for each lane.
    Call(MathFn),
    /// The lanes of this access would be fetched or stored one by one.
    Scattered(Place),
    /// This one has a predicate, and the CPU no mask for it.
    Branch(Place),
    Unprofitable,
    NoVectorUnit,
    TooManyLoops,
}

impl Draft {
    pub fn new(kernel: &Kernel) -> Self {
        Self { preview: kernel.clone(), outcome: Outcome::default(), shared: None }
    }

    pub fn locate(&self, axis: Value) -> Located<'_> {
        self.preview.locate(axis).expect("the search names only loops that it has seen")
    }

    /// Adds the step if it is legal, but for what `check_modes` has to say.
    pub fn take(&mut self, step: Step) -> Verdict {
        legality::check_step(&self.preview, &step)?;
        if let Step::Pack { load, along, level: PackLevel::CompileTime { columns } } = step {
            let (memory, _) = self.preview.locate_load(load).expect("the step is legal");
            let stride = self.preview.scope().stride(memory, self.locate(along).nest);
            self.outcome.packed.push(PackedLoad { load, stride, columns });
        }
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
