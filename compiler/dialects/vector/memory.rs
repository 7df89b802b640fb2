//! Loads and stores of a box that starts at one cell, with a mask or without.

use super::masks::expect_mask;
use super::tile::{Direction, Tile};
use super::{shape_of, with_dimensions};
use crate::diagnostics::Result;
use crate::dialects::OpDef;
use crate::ir::{OpRef, Type, ValueRef};
use crate::lir::{Value, Values};
use crate::lower::Cx;
use crate::syntax::{Draft, Parser};

use Direction::{Read, Write};

pub(super) const OPS: &[OpDef] = &[
    OpDef::custom("vector.load", parse_load, verify_load, lower_load),
    OpDef::custom("vector.store", parse_store, verify_store, lower_store),
    OpDef::custom("vector.maskedload", parse_masked_load, verify_masked_load, |cx, op| masked(cx, op, Read, false)),
    OpDef::custom("vector.expandload", parse_masked_load, verify_masked_load, |cx, op| masked(cx, op, Read, true)),
    OpDef::custom("vector.maskedstore", parse_masked, verify_masked_store, |cx, op| masked(cx, op, Write, false)),
    OpDef::custom("vector.compressstore", parse_masked, verify_masked_store, |cx, op| masked(cx, op, Write, true)),
];

/// `%base[indices] : type, type`
fn parse_load(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let (base, indices, (memref, vector)) = (p.operand()?, p.indices()?, p.attrs_and_conversion(draft, ",")?);
    draft.results.push(vector);
    p.push_operands(draft, &[base], &memref)?;
    p.push_operands(draft, &indices, &Type::Index)
}

/// `%vector, %base[indices] : type, type`
fn parse_store(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let (operands, indices) = (p.fixed_operands::<2>()?, p.indices()?);
    let (memref, vector) = p.attrs_and_conversion(draft, ",")?;
    p.push_typed_operands(draft, &operands, &[vector, memref])?;
    p.push_operands(draft, &indices, &Type::Index)
}

fn verify_alignment(op: OpRef<'_>) -> Result<()> {
    let is_fine = !op.has_attr("alignment") || u64::try_from(op.int_attr("alignment")?).is_ok_and(u64::is_power_of_two);
    op.require(is_fine, "needs a power of two as its `alignment`")
}

/// Checks an access to the memref that is operand `base`, whose indices follow it.
fn verify_plain(op: OpRef<'_>, base: usize, value: ValueRef<'_>) -> Result<()> {
    let (memref, vector) = (op.operand(base)?.memref_type()?, value.vector_type()?);
    op.expect_indices(&op.operands_from(base + 1), memref.rank())?;
    verify_alignment(op)?;
    if let Type::Vector(_) = memref.element {
        return value.expect(&memref.element);
    }
    value.expect(&value.ty().with_scalar(memref.element.clone()))?;
    op.require(vector.rank() <= memref.rank(), "needs a memref with at least the dimensions of the vector")?;
    let is_dense = memref.strides().is_some_and(|layout| layout.strides.last().is_none_or(|&last| last == Some(1)));
    op.require(
        is_dense || vector.element_count() == 1 && vector.scalable == 0,
        "needs a stride of 1 in the memref's last dimension",
    )
}

fn verify_load(op: OpRef<'_>) -> Result<()> {
    verify_plain(op, 0, op.result()?)
}

fn verify_store(op: OpRef<'_>) -> Result<()> {
    op.expect_no_results()?;
    verify_plain(op, 1, op.operand(0)?)
}

/// The box for `vector` in the last dimensions of `base`.
fn tile(cx: &mut Cx<'_>, base: ValueRef<'_>, indices: &[ValueRef<'_>], vector: ValueRef<'_>) -> Result<Tile> {
    let (mut view, mut start, shape) = (cx.any_view(base)?, cx.indices(indices), shape_of(vector.ty()));
    if view.rank() == 0 && shape.len() == 1 {
        start.push(cx.b.i64(0));
        view.sizes.push(cx.b.i64(1));
        view.strides.push(cx.b.i64(1));
    }
    let too_deep = || base.op.unsupported("an access to more dimensions than the memref has");
    let axes = (view.rank().checked_sub(shape.len()).ok_or_else(too_deep)?..view.rank()).collect();
    let mut tile = Tile::new(cx, view, start, axes, shape);
    tile.overruns = true;
    Ok(tile)
}

fn plain(cx: &mut Cx<'_>, op: OpRef<'_>, direction: Direction, vector: ValueRef<'_>, rows: &[Value]) -> Result<Values> {
    let number = usize::from(direction == Write);
    let (base, indices) = (op.operand(number)?, op.operands_from(number + 1));
    if base.element_type()? != vector.ty() {
        return tile(cx, base, &indices, vector)?.transfer(cx, direction, rows);
    }
    let indices = cx.indices(&indices);
    match direction {
        Read => cx.read_element(base, &indices),
        Write => cx.write_element(base, &indices, rows).map(|()| Values::new()),
    }
}

fn lower_load(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let zeros = cx.zeros(op.result()?.ty());
    let rows = plain(cx, op, Read, op.result()?, &zeros)?;
    cx.define_results(op, &rows)
}

fn lower_store(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let vector = op.operand(0)?;
    plain(cx, op, Write, vector, &cx.get(vector)).map(drop)
}

/// `%base[indices][%offsets], %mask, %vector : types`, where only a gather or scatter has offsets.
pub(super) fn parse_masked(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let (mut operands, indices) = (vec![p.operand()?], p.indices()?);
    if matches!(draft.syntax.name, "vector.gather" | "vector.scatter") {
        operands.push(p.between("[", "]", Parser::operand)?);
    }
    p.expect(",")?;
    operands.extend(p.fixed_operands::<2>()?);
    p.spelled_properties(draft)?;
    p.attr_dict(draft)?;
    p.expect(":")?;
    let mut types = p.types()?;
    operands.splice(1..1, indices.iter().copied());
    types.splice(1..1, vec![Type::Index; indices.len()]);
    p.push_typed_operands(draft, &operands, &types)
}

/// As `parse_masked`, and then `into type`.
pub(super) fn parse_masked_load(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    parse_masked(p, draft)?;
    p.expect("into")?;
    draft.results.push(p.ty()?);
    Ok(())
}

/// The base, its indices, and the `N` vectors after them.
pub(super) fn masked_operands<const N: usize>(
    op: OpRef<'_>,
) -> Result<(ValueRef<'_>, Vec<ValueRef<'_>>, [ValueRef<'_>; N])> {
    op.operand(N)?;
    let mut indices = op.operands_from(1);
    let vectors = indices.split_off(indices.len() - N);
    Ok((op.operand(0)?, indices, std::array::from_fn(|number| vectors[number])))
}

/// What all accesses with a mask have in common.
pub(super) fn verify_masked(
    base: ValueRef<'_>,
    indices: &[ValueRef<'_>],
    [mask, vector]: [ValueRef<'_>; 2],
) -> Result<()> {
    let dims = with_dimensions(vector)?.dims();
    base.op.expect_indices(indices, base.buffer_shape()?.len())?;
    vector.expect(&Type::vector_of(&dims, base.element_type()?.clone()))?;
    expect_mask(mask, &dims)?;
    verify_alignment(base.op)
}

/// Gives the type of the vector.
fn verify_masked_box(op: OpRef<'_>) -> Result<&Type> {
    let (base, indices, [mask, vector]) = masked_operands(op)?;
    base.memref_type()?;
    verify_masked(base, &indices, [mask, vector])?;
    Ok(vector.ty())
}

fn verify_masked_load(op: OpRef<'_>) -> Result<()> {
    op.expect_result(verify_masked_box(op)?)
}

fn verify_masked_store(op: OpRef<'_>) -> Result<()> {
    verify_masked_box(op)?;
    op.expect_no_results()
}

fn masked(cx: &mut Cx<'_>, op: OpRef<'_>, direction: Direction, compressed: bool) -> Result<()> {
    let (base, indices, [mask, vector]) = masked_operands(op)?;
    let mut tile = tile(cx, base, &indices, vector)?;
    tile.compressed = compressed;
    tile.mask(cx, mask);
    let rows = tile.transfer(cx, direction, &cx.get(vector))?;
    cx.define_results(op, &rows)
}
