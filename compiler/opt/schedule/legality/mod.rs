//! Whether a schedule gives each cell the values that the source gives it, and under which guards.
//!
//! The steps that change the tree are judged one by one, each on the tree that it meets, as if all loops were
//! sequential. Modes only mark loops, and are judged on the final tree, since a later step could spoil them.

mod loops;
mod modes;
mod obstacle;
mod packing;
mod threads;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

pub(super) use modes::{check_modes, check_tile, may_mask_rest};
pub(crate) use obstacle::Obstacle;
pub(super) use obstacle::Verdict;
pub(super) use threads::check_parallel;

use obstacle::require;

use super::steps::{Schedule, Step};
use super::transform::{next_panel, transform};
use crate::lir::Value;
use crate::opt::kernel::{Guard, Kernel, Located};
use crate::opt::nest::{Mode, cells};

/// Gives the kernel as the schedule leaves it, and the guards, which are made of its terms.
pub(super) fn check(kernel: &Kernel, schedule: &Schedule) -> Verdict<(Kernel, Vec<Guard>)> {
    let mut guards: IndexSet<_, FxBuildHasher> = kernel.assumptions.guards(&kernel.scope()).into_iter().collect();
    let mut scheduled = kernel.clone();
    for step in &schedule.0 {
        guards.extend(check_step(&scheduled, step)?);
        transform(&mut scheduled, step);
    }
    check_modes(&scheduled)?;
    Ok((scheduled, guards.into_iter().collect()))
}

/// A step that passes may be handed to `transform`. `check_modes` must still pass afterwards.
pub(super) fn check_step(kernel: &Kernel, step: &Step) -> Verdict<Vec<Guard>> {
    let unguarded = |applies: bool| require(applies, Obstacle::Inapplicable).map(|()| Vec::new());
    match *step {
        Step::Split { axis, size } => loops::split(kernel, axis, size),
        Step::Peel { axis } => loops::peel(kernel, axis),
        Step::Distribute { axis, cut } => loops::distribute(kernel, axis, cut),
        Step::Coalesce { axis } => loops::coalesce(kernel, axis),
        Step::Reorder { ref axes } => loops::reorder(kernel, axes),
        Step::Skew { axis, outer, factor } => loops::skew(kernel, axis, outer, factor),
        Step::ComputeAt { producer, level } => loops::compute_at(kernel, producer, level),
        Step::Promote { axis } => {
            let Located { scope, nest, .. } = locate(kernel, axis)?;
            unguarded(nest.mode != Mode::Library && cells::promotion(&scope, nest).is_some())
        }
        Step::CarryStore { axis } => {
            let Located { scope, nest, .. } = locate(kernel, axis)?;
            unguarded(cells::load_of_last_store(&scope, nest).is_some())
        }
        Step::Vectorize { axis, lanes, vectors, .. } => mark(kernel, axis).and(unguarded(lanes > 1 && vectors > 0)),
        Step::Jam { axis, rows: copies } | Step::Unroll { axis, times: copies } => {
            mark(kernel, axis).and(unguarded(copies > 1))
        }
        Step::CallLibrary { axis } => mark(kernel, axis).and(unguarded(true)),
        Step::Pack { load, along, level } => packing::pack(kernel, load, along, level),
        Step::Prefetch { load, along } => unguarded(next_panel(&mut kernel.clone(), load, along).is_some()),
        Step::Parallel { ref axes } => unguarded(!axes.is_empty() && !kernel.parallel.contains(axes)),
    }
}

fn locate(kernel: &Kernel, axis: Value) -> Verdict<Located<'_>> {
    kernel.locate(axis).ok_or(Obstacle::Inapplicable)
}

/// Whether the loop can be given a mode.
fn mark(kernel: &Kernel, axis: Value) -> Verdict {
    let nest = locate(kernel, axis)?.nest;
    require(nest.mode == Mode::Sequential, Obstacle::Inapplicable)?;
    require(nest.axis.has_unit_step(&kernel.terms), Obstacle::Strided)
}
