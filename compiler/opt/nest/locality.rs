//! Neighbouring nests that pass a buffer on which is too large for the cache.
//!
//! They gain by taking turns, a few slices of the buffer at a time. Forming keeps such nests in one kernel, and the
//! search then computes the earlier ones at a level of the last.

use super::scope::Scope;
use super::terms::Variables;
use super::tree::{Loop, accesses, has_check};
use super::views::same_layout;
use crate::lir::{Access, ValueTable};
use crate::opt::cpu::Cpu;

/// A kernel of more nests would seldom equal another, and its guard would be long.
const MOST_NESTS: usize = 8;
/// Shorter slices are better taken as one long one.
const SHORTEST_SLICE_BYTES: i64 = 1024;

/// Whether `next` should take turns with `earlier`, which do so among themselves, and may.
pub(crate) fn should_take_turns(scope: &Scope, cpu: &Cpu, earlier: &[&Loop], next: &Loop) -> bool {
    let terms = scope.terms;
    let wanted = large_views(terms, cpu, next);
    // What works on one number a slice usually stands between two passes over the slices.
    let is_between = accesses(&next.body).all(|memory| !has_slices(terms, scope, &memory.access));
    let is_passed_on = |view: &&Access| is_between || wanted.iter().any(|other| same_layout(view, other));
    earlier.len() < MOST_NESTS
        && earlier.iter().any(|nest| large_views(terms, cpu, nest).iter().any(is_passed_on))
        && earlier.iter().chain([&next]).all(|nest| goes_by_slices(scope, nest))
        && earlier.iter().all(|nest| nest.axis.bounds() == next.axis.bounds())
        && earlier.iter().all(|nest| scope.overtaken_dependence(nest, next).is_none())
}

/// Bytes in the smallest of the large views' slices, if that is constant and each slice has rows of its own.
pub(crate) fn matrix_slice_bytes(terms: &ValueTable, cpu: &Cpu, nests: &[&Loop]) -> Option<i64> {
    let views =
        nests.iter().flat_map(|nest| large_views(terms, cpu, nest).into_iter().map(|view| (nest.counter(), view)));
    let slice_bytes = |(counter, view): (_, &Access)| {
        let sliced = view.dims.iter().position(|dim| dim.index == counter)?;
        terms.signed(view.dims[sliced].stride).filter(|_| view.dims.len() - sliced > 2)
    };
    views.map(slice_bytes).min()?
}

/// The views of which each iteration takes a slice, and which may be too large for the cache.
fn large_views<'n>(terms: &ValueTable, cpu: &Cpu, nest: &'n Loop) -> Vec<&'n Access> {
    let is_large = |view: &&Access| {
        let outer_dims = view.dims.split_last().map_or(&[][..], |(_, outer)| outer);
        let Some(sliced) = outer_dims.iter().find(|dim| dim.index == nest.counter()) else { return false };
        let slice_bytes = terms.signed(sliced.stride);
        let bytes = || terms.signed(sliced.size)?.checked_mul(slice_bytes?);
        // The last-level cache still serves a buffer that is a little larger than the second, at no great loss.
        bytes().is_none_or(|bytes| bytes > 2 * cpu.l2_bytes)
            && slice_bytes.is_none_or(|bytes| bytes >= SHORTEST_SLICE_BYTES)
    };
    accesses(&nest.body).map(|memory| &memory.access).filter(is_large).collect()
}

/// Whether the view has two dimensions or more, apart from those that the loops around the point fix.
fn has_slices(terms: &ValueTable, scope: &Scope, view: &Access) -> bool {
    let is_fixed = |index| terms.is_constant(index) || scope.outer.iter().any(|axis| axis.counter == index);
    view.dims.iter().filter(|dim| !is_fixed(dim.index)).count() >= 2
}

/// A matrix that every iteration reads, as in a product, would be fetched or packed again for each turn.
fn goes_by_slices(scope: &Scope, nest: &Loop) -> bool {
    let terms = scope.terms;
    let counter = Variables::of([nest.counter()]);
    let is_shared = |view: &Access| has_slices(terms, scope, view) && !counter.subscript(terms, view);
    nest.carried.is_empty()
        && nest.axis.has_unit_step(terms)
        && !has_check(&nest.body)
        && !accesses(&nest.body).any(|memory| is_shared(&memory.access))
}
