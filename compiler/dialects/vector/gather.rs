//! `vector.gather` and `vector.scatter`. Lanes go in order, so the last store to a cell wins.

use super::grid::{Grid, assemble};
use super::masks::{all_true, constant_bits, expect_outer_mask, outer_mask, select_rows};
use super::memory::{masked_operands, parse_masked, parse_masked_load, verify_masked};
use super::tile::{Direction, UNROLLED_LANES, move_lane};
use super::{dims_of, staging};
use crate::bufferize::{self, Destination, Effect, OnTensors};
use crate::diagnostics::Result;
use crate::dialects::OpDef;
use crate::dialects::tensor::READS_ROW_MAJOR;
use crate::ir::{OpRef, Type};
use crate::lir::{Access, Build, Dim, IntCond, Scalar, Value, Values};
use crate::lower::{Cx, View};
use crate::syntax::{Draft, Parser};

pub(super) const OPS: &[OpDef] = &[
    OpDef::custom("vector.gather", parse_masked_load, verify_gather, |cx, op| lower(cx, op, Direction::Read))
        .on_tensors(READS_ROW_MAJOR),
    OpDef::custom("vector.scatter", parse_scatter, verify_scatter, |cx, op| lower(cx, op, Direction::Write))
        .on_tensors(SCATTERS),
];

const SCATTERS: OnTensors = OnTensors::Has(|op| {
    Ok(Effect::writes(op, Destination { needs: bufferize::Cells::Contiguous, ..Destination::updated(0) }))
});

/// As `parse_masked`, and for a tensor `-> type`.
fn parse_scatter(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    parse_masked(p, draft)?;
    draft.results = p.arrow_types()?;
    Ok(())
}

/// Gives the type of the vector.
fn verify_operands(op: OpRef<'_>) -> Result<&Type> {
    let (base, indices, [offsets, mask, vector]) = masked_operands(op)?;
    verify_masked(base, &indices, [mask, vector])?;
    let is_integer = |ty: &Type| ty.is_int() || *ty == Type::Index;
    let fits = |ty: &Type| dims_of(ty) == dims_of(vector.ty()) && is_integer(ty.scalar());
    offsets.expect_that(fits, "an integer offset for each lane")?;
    Ok(vector.ty())
}

fn verify_gather(op: OpRef<'_>) -> Result<()> {
    let vector = verify_operands(op)?;
    op.expect_result(vector)?;
    expect_outer_mask(op, &dims_of(vector))
}

fn verify_scatter(op: OpRef<'_>) -> Result<()> {
    verify_operands(op)?;
    op.expect_types("result", &op.results(), Some(op.operand(0)?.ty()).filter(|base| base.is_tensor()))
}

/// The cells at any distance from one, in steps of the last dimension. Front ends reach all of a
/// row-major buffer this way, so these have subscripts only in a buffer of one dimension.
struct Cells {
    access: Access,
    first: Value,
    step: Value,
    /// For checks: the row-major number of the first cell, and how many cells the memref has.
    number: Value,
    count: Value,
}

impl Cells {
    fn new(cx: &mut Cx<'_>, view: &View, indices: &[Value]) -> Self {
        let (access, b) = (cx.unchecked_access(view, indices), &mut cx.b);
        let step = access.dims.last().map_or_else(|| b.i64(access.cell.into()), |dim| dim.stride);
        let number = access.dims.iter().fold(b.i64(0), |outer, dim| {
            let skipped = b.mul(outer, dim.size);
            b.add(skipped, dim.index)
        });
        Self { first: b.address_of(&access), access, step, number, count: view.element_count(b) }
    }

    fn at(&self, cx: &mut Cx<'_>, offset: Value) -> Access {
        let offset = cx.b.resize(offset, Scalar::I64, true);
        if cx.settings.check_bounds {
            let number = cx.b.add(self.number, offset);
            let inside = cx.b.cmp(IntCond::Below, number, self.count);
            cx.check(inside, "element %lld is outside a memref of %lld", &[number, self.count]);
        }
        if let [dim] = self.access.dims[..] {
            return Access { dims: vec![Dim { index: cx.b.add(dim.index, offset), ..dim }], ..self.access };
        }
        let bytes = cx.b.mul(offset, self.step);
        Access::raw(cx.b.offset(self.first, bytes), 0)
    }
}

fn lower(cx: &mut Cx<'_>, op: OpRef<'_>, direction: Direction) -> Result<()> {
    let (base, indices, [offsets, mask, vector]) = masked_operands(op)?;
    let (view, indices, ty) = (cx.view(base)?, cx.indices(&indices), vector.vector_type()?);
    let (cells, count) = (Cells::new(cx, &view, &indices), ty.element_count());
    let (offset_rows, mut mask, mut rows) = (cx.get(offsets), cx.get(mask), cx.get(vector));
    if let Some(outer) = outer_mask(op).map(|outer| cx.get(outer)) {
        // Upstream gives zero in the lanes that this mask turns off.
        let zeros = cx.zeros(vector.ty());
        rows = select_rows(&mut cx.b, &outer, &rows, &zeros);
        mask = mask.iter().zip(outer).map(|(&own, outer)| cx.b.and(own, outer)).collect();
    }
    let unrolled = |cx: &mut Cx<'_>, on: &[bool]| {
        let (offsets, mut lanes) = (Grid::of(&offset_rows, offsets).elements(), Grid::of(&rows, vector).elements());
        for at in (0..count).filter(|&at| on[at]) {
            let offset = cx.b.pick([offsets[at]]);
            let cell = cells.at(cx, offset);
            if direction == Direction::Read {
                lanes[at] = (cx.b.load(cx.layouts.row(&ty.element), cell), 0);
            } else {
                let lane = cx.b.pick([lanes[at]]);
                cx.b.store(lane, cell);
            }
        }
        if direction == Direction::Read { assemble(&mut cx.b, &lanes, &ty.shape) } else { Values::new() }
    };
    let in_loop = |cx: &mut Cx<'_>| {
        let [offsets, mask, staged] = [(offsets.ty().scalar(), &offset_rows), (&Type::I1, &mask), (&ty.element, &rows)]
            .map(|(element, rows)| staging::stage(cx, element, &[count as i64], rows));
        cx.repeat(staged.sizes[0], |cx, at| {
            let on = staging::read(cx, &mask, &[at]);
            cx.when(on, |cx| {
                let offset = staging::read(cx, &offsets, &[at]);
                let cell = cells.at(cx, offset);
                move_lane(cx, direction, cell, &staged, &[at]);
            });
        });
        if direction == Direction::Read { staging::unstage(cx, &staged, &ty.shape) } else { Values::new() }
    };
    let results = if count > UNROLLED_LANES {
        in_loop(cx)
    } else if let Some(on) = constant_bits(&mut cx.b, &mask) {
        unrolled(cx, &on)
    } else {
        let all = all_true(&mut cx.b, &mask);
        cx.branch(all, true, |cx, all| if all { unrolled(cx, &vec![true; count]) } else { in_loop(cx) })
    };
    cx.define_results(op, &results)
}
