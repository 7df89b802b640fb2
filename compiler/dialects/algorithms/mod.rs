//! Algorithms on tensors that the expansions of several dialects share.
//!
//! Each works along one dimension of some tensors that have one shape. A *row* is the cells along that dimension, and
//! an *entry* is the cell at one position in each of the tensors. The results are updates of the tensors given.

mod scan;
mod sort;
mod top_k;

pub(super) use scan::scan;
pub(super) use sort::{precedes_by, sort};
pub(super) use top_k::top_k;

use crate::diagnostics::Result;
use crate::ir::{Builder, Type, ValueId};

/// The subscripts that pick a row.
struct Row<'r> {
    others: &'r [ValueId],
    dim: usize,
}

impl Row<'_> {
    fn at(&self, position: ValueId) -> Vec<ValueId> {
        [&self.others[..self.dim], &[position], &self.others[self.dim..]].concat()
    }
}

/// A loop over the rows of `tensor`, whose body gets the carried values too.
fn for_each_row(
    b: &mut Builder<'_, '_>,
    tensor: ValueId,
    dim: usize,
    inits: &[ValueId],
    mut body: impl FnMut(&mut Builder<'_, '_>, &Row<'_>, &[ValueId]) -> Result<Vec<ValueId>>,
) -> Result<Vec<ValueId>> {
    let mut sizes = b.sizes(tensor);
    sizes.remove(dim);
    b.nest(&sizes, inits, |b, others, carried| body(b, &Row { others, dim }, carried))
}

fn read(b: &mut Builder<'_, '_>, tensors: &[ValueId], indices: &[ValueId]) -> Vec<ValueId> {
    tensors.iter().map(|&tensor| b.extract(tensor, indices)).collect()
}

fn write(b: &mut Builder<'_, '_>, entry: &[ValueId], tensors: &[ValueId], indices: &[ValueId]) -> Vec<ValueId> {
    entry.iter().zip(tensors).map(|(&cell, &tensor)| b.insert(cell, tensor, indices)).collect()
}

/// Floats are chosen as integers, since Cranelift selects a float with a branch on x86-64.
fn select(b: &mut Builder<'_, '_>, condition: ValueId, yes: &[ValueId], no: &[ValueId]) -> Vec<ValueId> {
    let choose = |(&yes, &no): (&ValueId, &ValueId)| {
        let ty = b.ty(no).clone();
        let bits = ty.bits().filter(|_| ty.is_float()).map_or(ty.clone(), Type::int);
        let [yes, no] = [yes, no].map(|cell| b.cast("arith.bitcast", cell, &bits));
        let chosen = b.select(condition, yes, no);
        b.cast("arith.bitcast", chosen, &ty)
    };
    yes.iter().zip(no).map(choose).collect()
}
