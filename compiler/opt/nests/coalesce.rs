//! Makes one loop of two that walk through all their buffers as if these had one dimension.

use super::Cx;
use super::tree::{Axis, Leaves, Loop, Node};
use crate::lir::{Access, Dim, Op, Value};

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
                if let Node::Load(memory) | Node::Store(memory) = node {
                    memory.access.dims.retain(|dim| dim.index != outer.counter);
                    memory
                        .access
                        .dims
                        .iter_mut()
                        .filter(|dim| dim.index == inner.counter)
                        .for_each(|dim| dim.size = cells);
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
                    self.product(&[row.stride]) == self.product(&[inner.upper, cell.stride])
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

    /// The constant factor and the others, where each is taken to be positive.
    fn product(&self, factors: &[Value]) -> (i64, Vec<Value>) {
        const MOST_FACTORS: usize = 16;
        let (mut pending, mut constant, mut others) = (factors.to_vec(), 1i64, Vec::new());
        while let Some(factor) = pending.pop() {
            match self.terms.applied(factor).filter(|_| pending.len() + others.len() < MOST_FACTORS) {
                Some((Op::Mul, args)) => pending.extend(args),
                Some((Op::MaxS, &[size, zero])) if self.terms.signed(zero) == Some(0) && factors.len() > 1 => {
                    pending.push(size);
                }
                _ => match self.terms.signed(factor) {
                    Some(number) => constant = constant.wrapping_mul(number),
                    None => others.push(factor),
                },
            }
        }
        others.sort_unstable();
        (constant, others)
    }
}
