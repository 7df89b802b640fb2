//! Makes one loop of two that walk through all their buffers as if these had one dimension.

use super::Cx;
use super::leaves::Leaves;
use super::tree::{Axis, Loop, Memory, Node};
use crate::lir::{Access, Dim, Op};

impl Cx<'_> {
    /// `nest` is a chain of parallel loops.
    pub(super) fn coalesce(&mut self, nest: &mut Loop) {
        for depth in (1..nest.chain().len()).rev() {
            let chain = nest.chain();
            let (outer, inner, leaf) = (chain[depth - 1].axis, chain[depth].axis, chain[chain.len() - 1]);
            if !self.may_coalesce(outer, inner, &chain[depth + 1..], leaf) {
                continue;
            }
            let rows = self.terms.with(Op::MaxS, outer.upper, 0);
            let cells = self.terms.mul(rows, inner.upper);
            let axis = Axis { upper: cells, ..inner };
            let length = chain.len();
            for node in &mut nest.descend(length - 1).body {
                if let Node::Load(Memory { access, .. }) | Node::Store(Memory { access, .. }) = node
                    && let Some(row) = access.dims.iter().position(|dim| dim.index == outer.counter)
                {
                    // A constant extent stays constant, since the guard leaves out what those settle.
                    let rows = self.terms.with(Op::MaxS, access.dims.remove(row).size, 0);
                    let size = self.terms.mul(rows, inner.upper);
                    access.dims.iter_mut().filter(|dim| dim.index == inner.counter).for_each(|dim| dim.size = size);
                }
            }
            let body = std::mem::take(&mut nest.descend(depth).body);
            let merged = nest.descend(depth - 1);
            (merged.axis, merged.body) = (axis, body);
        }
    }

    fn may_coalesce(&self, outer: Axis, inner: Axis, deeper: &[&Loop], leaf: &Loop) -> bool {
        let (terms, counters) = (&self.terms, Leaves::of([outer.counter, inner.counter]));
        let starts_at_zero = |axis: Axis| terms.signed(axis.lower) == Some(0) && axis.has_unit_step(terms);
        let is_flat = |access: &Access| {
            let moving: Vec<&Dim> = access.dims.iter().filter(|dim| counters.reach(terms, [dim.index])).collect();
            match moving[..] {
                [row, cell] if (row.index, cell.index) == (outer.counter, inner.counter) => {
                    // Where a count is clamped to zero the loops have no trips, and any answer will do.
                    let unclamped = |value| match terms.applied(value)? {
                        (Op::MaxS, &[count, zero]) if terms.signed(zero) == Some(0) => Some(count),
                        _ => None,
                    };
                    let (factor, mut others) = terms.factors([inner.upper], unclamped);
                    others.push(cell.stride);
                    let (by, others) = terms.factors(others, |_| None);
                    terms.factors([row.stride], |_| None) == (factor.wrapping_mul(by), others)
                }
                _ => moving.is_empty(),
            }
        };
        starts_at_zero(outer)
            && starts_at_zero(inner)
            && !deeper.iter().map(|level| level.axis).chain([inner]).any(|axis| axis.depends_on(terms, &counters))
            && leaf.body.iter().all(|node| match node {
                Node::Load(load) => is_flat(&load.access),
                Node::Store(store) => is_flat(&store.access) && !counters.reach(terms, [store.value]),
                Node::Check(_, args, _) => !counters.reach(terms, args.iter().copied()),
                Node::Loop(_) => false,
            })
    }
}
