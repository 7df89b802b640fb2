//! The run-time test that a nest's numbers are as small as its schedule takes them to be.
//!
//! Tiles, wavefronts, pivots and exchanged triangles add to bounds, which must not wrap. A panel grows with the length
//! of a sum, even where the nest has a single column or none.

use indexmap::IndexSet;

use super::leaves::Leaves;
use super::tree::{Loop, Node, all_nodes};
use crate::lir::{Builder, IntCond, Op, Value, ValueTable};

/// Far from wrapping, even times the largest factor of a `Linear`.
const LARGEST_BOUND: i64 = 1 << 31;
const LARGEST_PANEL_BYTES: i64 = 1 << 28;

fn levels(nest: &Loop) -> impl Iterator<Item = &Loop> {
    all_nodes(&nest.body).into_iter().filter_map(Node::as_loop).chain([nest])
}

/// Whether some loop has bounds like `n` and `n + 4`. It has four trips only if that sum does not wrap.
pub(super) fn has_shifted_bounds(terms: &ValueTable, nest: &Loop) -> bool {
    levels(nest).any(|level| !terms.is_constant(level.axis.lower) && level.axis.trips(terms).is_some())
}

/// The terms of the nest's bounds that are known before it starts.
pub(super) fn bound_terms(terms: &ValueTable, nest: &Loop) -> Vec<Value> {
    let inside = nest.inside();
    let pieces = levels(nest).flat_map(|level| [level.axis.lowers(terms), level.axis.uppers(terms)]).flatten();
    pieces.flat_map(|piece| piece.terms).map(|term| term.0).filter(|&term| !inside.reach(terms, [term])).collect()
}

/// Conditions on the terms of bounds that are `shifted`, and on the panels whose size is known before `nodes` start.
pub(super) fn tests(b: &mut Builder, shifted: &[Value], nodes: &[Node]) -> Vec<Value> {
    let mut tests = Vec::new();
    for &term in IndexSet::<_>::from_iter(shifted) {
        let raised = b.with(Op::Add, term, LARGEST_BOUND);
        tests.push(b.with(Op::Cmp(IntCond::Below), raised, 2 * LARGEST_BOUND));
    }
    let inside = Leaves::defined_in(nodes);
    for &(_, bytes) in all_nodes(nodes).into_iter().filter_map(Node::as_loop).flat_map(|nest| &nest.panels) {
        if !b.is_constant(bytes) && !inside.reach(b, [bytes]) {
            tests.push(b.with(Op::Cmp(IntCond::BelowEq), bytes, LARGEST_PANEL_BYTES));
        }
    }
    tests
}
