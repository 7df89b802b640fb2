//! Chooses the loops that threads share, once the tiles are settled.

use super::draft::Draft;
use crate::lir::{FEWEST_SHARED_CYCLES, Value};
use crate::opt::cpu::Cpu;
use crate::opt::kernel::Kernel;
use crate::opt::nest::{Loop, Node, stores};
use crate::opt::schedule::cost::{self, likely_trips};
use crate::opt::schedule::legality::check_parallel;
use crate::opt::schedule::steps::Step;

/// Sixteen for each of 64 threads.
const ENOUGH_UNITS: i64 = 1024;
/// Each run of a shared loop starts with some divisions, and its ends share cache lines with other threads.
const FEWEST_CYCLES_OF_A_RUN: f64 = 1000.0;

pub(super) fn share_nests(draft: &mut Draft, cpu: &Cpu) {
    let nests = draft.preview.body.iter().filter_map(Node::as_loop);
    let chosen: Vec<_> = nests.filter_map(|nest| axes_to_share(&draft.preview, cpu, nest)).collect();
    for axes in chosen {
        _ = draft.take(Step::Parallel { axes });
    }
}

/// Outermost first, since those loops are outside the panels' copies, and until there are enough units.
fn axes_to_share(kernel: &Kernel, cpu: &Cpu, outermost: &Loop) -> Option<Vec<Value>> {
    let terms = &kernel.terms;
    let duration = cost::duration(kernel, cpu, outermost)?;
    // A single loop of unknown length inside another, such as the row of a sparse matrix, is often short.
    let is_often_short = kernel.is_repeated && outermost.is_innermost();
    let may_be_long = !is_often_short && !duration.unknown.is_empty();
    if duration.likely_cycles < FEWEST_SHARED_CYCLES as f64 && !may_be_long {
        return None;
    }
    let (mut axes, mut units, mut cycles_of_a_run) = (Vec::new(), 1, duration.likely_cycles);
    let mut next = Some(outermost);
    while let Some(nest) = next.filter(|_| units < ENOUGH_UNITS) {
        let own_units = nest.axis.trips(terms).map(|trips| trips.unsigned_abs().div_ceil(nest.width() as u64) as i64);
        if own_units.is_none_or(|units| units > 1) {
            axes.push(nest.counter());
            match check_parallel(kernel, &axes) {
                Ok(()) => units = units.saturating_mul(own_units.unwrap_or(1)),
                Err(_) => _ = axes.pop(),
            }
        }
        cycles_of_a_run /= (likely_trips(terms, &nest.axis) / nest.width() as f64).max(1.0);
        let has_work =
            |inner: &&Loop| stores(&inner.body).any(|to| kernel.buffers.get(terms.root(to.access.base)).is_some());
        next = nest.inner_loops().find(has_work).filter(|_| cycles_of_a_run >= FEWEST_CYCLES_OF_A_RUN);
    }
    Some(axes).filter(|axes| !axes.is_empty())
}
