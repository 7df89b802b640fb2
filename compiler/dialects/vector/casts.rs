//! The same elements, or the same bits, in another shape.

use super::grid::{Grid, split_rows};
use super::{attr_name, dims_of, shape_of, staging};
use crate::diagnostics::Result;
use crate::dialects::OpDef;
use crate::dialects::families::parse_cast;
use crate::ir::{AffineMap, Attr, OpRef, Type, VectorDim};
use crate::lir::Values;
use crate::lower::Cx;
use crate::syntax::{Draft, Parser};

pub(super) const OPS: &[OpDef] = &[
    OpDef::custom("vector.broadcast", parse_broadcast, verify_broadcast, lower_broadcast)
        .formerly(&["vector.splat", "splat"]),
    OpDef::custom("vector.shape_cast", parse_cast, verify_shape_cast, lower_shape_cast),
    OpDef::custom("vector.transpose", parse_transpose, verify_transpose, lower_transpose),
    OpDef::custom("vector.bitcast", parse_cast, verify_bitcast, lower_bitcast),
];

/// Defines the result as an arrangement of the first operand's elements.
pub(super) fn rearrange(cx: &mut Cx<'_>, op: OpRef<'_>, arrange: impl FnOnce(Grid<'_>) -> Grid<'_>) -> Result<()> {
    let source = op.operand(0)?;
    let rows = arrange(Grid::of(&cx.get(source), source)).rows(&mut cx.b);
    cx.define_results(op, &rows)
}

/// `%a : type to type`, and as a splat `%a : type`.
fn parse_broadcast(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    if !draft.old_name {
        return parse_cast(p, draft);
    }
    let (scalar, ty) = (p.operand()?, p.attrs_and_type(draft)?);
    p.push_operands(draft, &[scalar], ty.scalar())?;
    draft.results.push(ty);
    Ok(())
}

fn verify_broadcast(op: OpRef<'_>) -> Result<()> {
    let ([source], result) = (op.fixed_operands()?, op.result()?.vector_type()?);
    let (from, to) = (dims_of(source.ty()), result.dims());
    if *source.ty() != result.element {
        source.expect(&Type::vector_of(&from, result.element.clone()))?;
    }
    op.require(from.len() <= to.len(), "cannot lower the rank")?;
    let stretches =
        from.iter().rev().zip(to.iter().rev()).all(|(&from, &to)| from == to || from == VectorDim::fixed(1));
    op.require(stretches, "can only add dimensions in front, and stretch those of size 1")
}

fn lower_broadcast(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let shape = shape_of(op.result()?.ty());
    rearrange(cx, op, |source| source.broadcast(shape))
}

fn verify_shape_cast(op: OpRef<'_>) -> Result<()> {
    let ([source], result) = (op.fixed_operands()?, op.result()?);
    let (from, to) = (source.vector_type()?, result.vector_type()?);
    result.expect(&result.ty().with_scalar(from.element.clone()))?;
    op.expect_count("scalable dimension", to.scalable.count_ones() as usize, from.scalable.count_ones() as usize)?;
    op.expect_count("element", to.element_count(), from.element_count())
}

fn lower_shape_cast(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let rows = Grid::of(&cx.get(op.operand(0)?), op.result()?).rows(&mut cx.b);
    cx.define_results(op, &rows)
}

/// `%a, [1, 0] : type to type`
fn parse_transpose(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let source = p.operand()?;
    p.expect(",")?;
    draft.attrs.set("permutation", Attr::ints(p.integers()?));
    let (from, to) = p.attrs_and_conversion(draft, "to")?;
    draft.results.push(to);
    p.push_operands(draft, &[source], &from)
}

fn permutation(op: OpRef<'_>, rank: usize) -> Result<Vec<usize>> {
    let listed = op.ints_attr(attr_name(op, "permutation", "transp"))?;
    let picks: Option<Vec<_>> = listed.iter().map(|&dim| usize::try_from(dim).ok().filter(|&dim| dim < rank)).collect();
    let picks = picks.and_then(|picks| AffineMap::projection(rank, picks).as_permutation());
    picks.ok_or_else(|| op.invalid(format!("needs each dimension below {rank} exactly once in its permutation")))
}

fn verify_transpose(op: OpRef<'_>) -> Result<()> {
    let [source] = op.fixed_operands()?;
    let from = source.vector_type()?;
    let dims: Vec<_> = permutation(op, from.rank())?.iter().map(|&dim| from.dims()[dim]).collect();
    op.expect_result(&Type::vector_of(&dims, from.element.clone()))
}

fn lower_transpose(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let picks = permutation(op, op.result()?.vector_type()?.rank())?;
    rearrange(cx, op, |source| source.select(picks))
}

fn verify_bitcast(op: OpRef<'_>) -> Result<()> {
    let [source] = op.fixed_operands()?;
    let (from, to) = (source.vector_type()?, op.result()?.vector_type()?);
    let keeps_rows = from.rank() == to.rank() && split_rows(&from.shape).0 == split_rows(&to.shape).0;
    op.require(keeps_rows, "can only change the last dimension")?;
    op.require(from.scalable == to.scalable, "cannot change which dimensions are scalable")?;
    let [before, after] = [from, to].map(|ty| u64::from(ty.element.bits().unwrap_or(64)) * ty.lanes() as u64);
    op.require(before == after, format_args!("cannot make {after} bits from {before}"))
}

fn lower_bitcast(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let (rows, to) = (cx.get(op.operand(0)?), cx.layouts.row(op.result()?.ty()));
    let from = cx.b.ty(rows[0]);
    if from.scalar.bits() as usize * from.lanes() != to.scalar.bits() as usize * to.lanes() {
        return Err(op.unsupported("a bitcast that relies on an index of 64 bits, where it has 32"));
    }
    // A store and a load regroup a whole register at once, where shifts go lane by lane.
    let fills_bytes = [from, to].iter().all(|ty| ty.scalar.bits() == ty.scalar.bytes() * 8);
    let cast: Values = if fills_bytes && from.lanes != to.lanes {
        let slot = staging::store_in_slot(cx, &rows);
        cx.b.load_rows(slot, to, rows.len())
    } else {
        rows.iter().map(|&row| cx.regroup_bits(row, to)).collect()
    };
    cx.define_results(op, &cast)
}
