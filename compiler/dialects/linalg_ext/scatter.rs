//! `scatter`. Its inputs are updates, their indices and, in IREE, perhaps a mask. Updates are applied in order.
//!
//! Neither dialect says what an index outside the init does, so each does what its users' framework would. In
//! `tm_tensor` a negative one counts from the end and any other stops the program. In IREE's the update is dropped.

use super::operands::{Operands, expand_on_tensors};
use super::{is_iree, verify_body};
use crate::diagnostics::Result;
use crate::dialects::families::shapes_agree;
use crate::dialects::tensor::expect_element;
use crate::ir::{Attr, Builder, OpId, OpRef, RegionId, Type, ValueId};

struct Scatter {
    /// The first dimensions of the updates, which count them. The others are a slice along the init's last ones.
    batch_rank: usize,
    /// The dimension of the init that each number of an index is for.
    indexed_dims: Vec<usize>,
    /// Whether the indices have a last dimension for those numbers. A single number needs none.
    has_depth: bool,
    drops_outliers: bool,
    body: RegionId,
}

impl Scatter {
    fn of(op: OpRef<'_>) -> Result<Self> {
        let Operands { inputs, inits } = Operands::of(op)?;
        let (updates, indices) = (inputs[0].buffer_shape()?, inputs[1].buffer_shape()?);
        let rank = inits[0].buffer_shape()?.len();
        let indexed_dims = indexed_dims(op, indices.last().copied().flatten(), rank)?;
        let depth = indexed_dims.len();

        let has_depth = |batch_rank: usize| {
            let batch = updates.get(..batch_rank)?;
            let with_depth = shapes_agree(indices, &[batch, &[Some(depth as i64)]].concat());
            (with_depth || is_iree(op) && depth == 1 && shapes_agree(indices, batch)).then_some(with_depth)
        };
        // IREE's slices now have no indexed dimension. They once could, as torch-mlir's can, after a batch of rank 1.
        let batch_ranks = [(updates.len() + depth).checked_sub(rank).filter(|_| is_iree(op)), Some(1)];
        let found = batch_ranks.into_iter().flatten().find_map(|batch_rank| Some((batch_rank, has_depth(batch_rank)?)));
        let mismatch = || inputs[1].mistyped(format_args!("an index of depth {depth} for each update"));
        let (batch_rank, has_depth) = found.ok_or_else(mismatch)?;
        Ok(Self { batch_rank, indexed_dims, has_depth, drops_outliers: is_iree(op), body: op.region(0)?.id })
    }

    /// Applies the update at `batch` to `target`.
    fn apply(
        &self,
        b: &mut Builder<'_, '_>,
        inputs: &[ValueId],
        batch: &[ValueId],
        target: ValueId,
    ) -> Result<ValueId> {
        let (updates, sizes) = (inputs[0], b.sizes(target));
        let slice = b.sizes(updates).split_off(self.batch_rank);
        let first_sliced = sizes.len() - slice.len();
        let starts = self.starts(b, inputs[1], batch, &sizes);

        let mut is_applied = b.integer(1, &Type::I1);
        for (dim, (&start, &size)) in starts.iter().zip(&sizes).enumerate() {
            let last_start =
                if dim < first_sliced { b.minus(size, 1) } else { b.minus(size, slice[dim - first_sliced]) };
            for holds in [b.compare("ge", start, 0), b.compare("le", start, last_start)] {
                is_applied = b.and(is_applied, holds);
            }
        }
        let update = |b: &mut Builder<'_, '_>| {
            b.nest(&slice, &[target], |b, offsets, carried| {
                let mut indices = starts.clone();
                for (index, &offset) in indices[first_sliced..].iter_mut().zip(offsets) {
                    *index = b.plus(*index, offset);
                }
                let cells = [b.extract(updates, &[batch, offsets].concat()), b.extract(carried[0], &indices)];
                let combined = b.inline(self.body, &cells)[0];
                Ok(vec![b.insert(combined, carried[0], &indices)])
            })
        };
        if !self.drops_outliers {
            b.perform("cf.assert", &[is_applied], [("msg", Attr::string("an index of a scatter is out of bounds"))]);
            return Ok(update(b)?[0]);
        }
        if let Some(&mask) = inputs.get(2) {
            let cell = b.extract(mask, batch);
            let is_wanted = b.resize(cell, &Type::I1);
            is_applied = b.and(is_applied, is_wanted);
        }
        Ok(b.branch(is_applied, update, |_| Ok(vec![target]))?[0])
    }

    /// Where the update at `batch` begins, in each dimension of an init of `sizes`.
    fn starts(&self, b: &mut Builder<'_, '_>, indices: ValueId, batch: &[ValueId], sizes: &[ValueId]) -> Vec<ValueId> {
        let mut starts = vec![b.index(0); sizes.len()];
        for (number, &dim) in (0..).zip(&self.indexed_dims) {
            let subscripts: Vec<_> = batch.iter().copied().chain(self.has_depth.then(|| b.index(number))).collect();
            let index = b.extract(indices, &subscripts);
            starts[dim] = b.resize(index, &Type::Index);
            if !self.drops_outliers {
                let is_negative = b.compare("lt", starts[dim], 0);
                let from_end = b.plus(starts[dim], sizes[dim]);
                starts[dim] = b.select(is_negative, from_end, starts[dim]);
            }
        }
        starts
    }
}

/// Early releases had no `dimension_map`, and indexed the first `depth` dimensions.
fn indexed_dims(op: OpRef<'_>, depth: Option<i64>, rank: usize) -> Result<Vec<usize>> {
    let listed = match depth {
        Some(depth) if !op.has_attr("dimension_map") && depth <= rank as i64 => (0..depth).collect(),
        _ => op.ints_attr("dimension_map")?,
    };
    let mut seen = vec![false; rank];
    let fresh =
        |dim: i64| usize::try_from(dim).ok().filter(|&dim| dim < rank && !std::mem::replace(&mut seen[dim], true));
    let dims: Option<_> = listed.into_iter().map(fresh).collect();
    dims.ok_or_else(|| op.invalid(format!("needs distinct dimensions below {rank} in its `dimension_map`")))
}

pub(super) fn verify(op: OpRef<'_>) -> Result<()> {
    let Operands { inputs, inits } = Operands::verified(op, if is_iree(op) { &[2, 3] } else { &[2] }, 1)?;
    let (scatter, updates, init) = (Scatter::of(op)?, inputs[0], inits[0]);
    let (batch, slice) = updates.buffer_shape()?.split_at(scatter.batch_rank);
    let is_integer = |ty: &Type| ty.element().is_some_and(|element| element.is_int() || *element == Type::Index);
    inputs[1].expect_that(is_integer, "integers as indices")?;
    if let Some(mask) = inputs.get(2) {
        let has_batch_shape = shapes_agree(mask.buffer_shape()?, batch);
        mask.expect_that(|ty| is_integer(ty) && has_batch_shape, "a mask with an integer for each update")?;
    }

    let shape = init.buffer_shape()?;
    let too_large = || updates.mistyped(format_args!("updates whose slices fit in `{}`", init.ty()));
    let first_sliced = shape.len().checked_sub(slice.len()).ok_or_else(too_large)?;
    if slice.iter().zip(&shape[first_sliced..]).any(|(part, whole)| whole.is_some() && part > whole) {
        return Err(too_large());
    }
    if let Some(dim) = (0..first_sliced).find(|dim| !scatter.indexed_dims.contains(dim)) {
        return Err(op.invalid(format!("needs an index or a slice for dimension {dim} of its init")));
    }
    expect_element(updates, init)?;
    let element = init.element_type()?;
    verify_body(op, [element; 2], element)
}

pub(super) fn expand(b: &mut Builder<'_, '_>, id: OpId) -> Result<()> {
    let scatter = Scatter::of(b.op(id))?;
    expand_on_tensors(b, id, |b, Operands { inputs, inits }| {
        let sizes = b.sizes(inputs[0]);
        b.nest(&sizes[..scatter.batch_rank], &inits, |b, batch, carried| {
            Ok(vec![scatter.apply(b, &inputs, batch, carried[0])?])
        })
    })
}
