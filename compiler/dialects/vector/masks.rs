//! Making masks, and `vector.mask`, whose mask the op inside it applies.

use super::grid::{points, split_rows};
use super::{dims_of, optional_operand, staging, with_dimensions};
use crate::diagnostics::Result;
use crate::dialects::OpDef;
use crate::dialects::tensor::CHOOSES;
use crate::ir::{Attr, OpRef, Type, ValueRef, VectorDim, types_of};
use crate::lir::{Builder, IntCond, Op, Scalar, Value, Values};
use crate::lower::Cx;
use crate::syntax::{Draft, Parser};

pub(super) const OPS: &[OpDef] = &[
    OpDef::custom("vector.constant_mask", parse_constant_mask, verify_constant_mask, lower_box),
    OpDef::custom("vector.create_mask", parse_create_mask, verify_create_mask, lower_box),
    OpDef::custom("vector.mask", parse_mask, verify_mask, lower_mask).regions(1).on_tensors(CHOOSES),
    OpDef::terminator("vector.yield", |op| op.expect_no_results()),
];

const MASKABLE: &[&str] = &[
    "vector.contract",
    "vector.gather",
    "vector.multi_reduction",
    "vector.outerproduct",
    "vector.reduction",
    "vector.transfer_read",
    "vector.transfer_write",
];

/// The mask of the `vector.mask` that holds `op`.
pub(super) fn outer_mask(op: OpRef<'_>) -> Option<ValueRef<'_>> {
    op.parent().filter(|parent| parent.name() == "vector.mask")?.operand(0).ok()
}

pub(super) fn expect_mask(mask: ValueRef<'_>, dims: &[VectorDim]) -> Result<()> {
    let wanted = Type::vector_of(dims, Type::I1);
    if *mask.ty() == wanted { Ok(()) } else { Err(mask.mistyped(format!("a mask of type `{wanted}`"))) }
}

pub(super) fn expect_outer_mask(op: OpRef<'_>, dims: &[VectorDim]) -> Result<()> {
    outer_mask(op).map_or(Ok(()), |mask| expect_mask(mask, dims))
}

/// The sizes of the box of true lanes, if the op that made `mask` states them.
pub(super) fn true_box(cx: &mut Cx<'_>, mask: ValueRef<'_>) -> Option<Values> {
    let op = mask.defining_op()?;
    match op.name() {
        "vector.create_mask" => Some(cx.indices(&op.operands())),
        "vector.constant_mask" => Some(staging::constants(&mut cx.b, &op.ints_attr("mask_dim_sizes").ok()?)),
        _ => None,
    }
}

/// The lanes of `yes` where `mask` is true, and elsewhere those of `no`.
pub(super) fn select_rows(b: &mut Builder, mask: &[Value], yes: &[Value], no: &[Value]) -> Values {
    (0..mask.len()).map(|row| b.select(mask[row], yes[row], no[row])).collect()
}

/// Whether every lane of every row is true.
pub(super) fn all_true(b: &mut Builder, mask: &[Value]) -> Value {
    let shared = mask[1..].iter().fold(mask[0], |shared, &row| b.and(shared, row));
    b.all_lanes(shared)
}

/// Each lane of a mask that is constant.
pub(super) fn constant_bits(b: &mut Builder, mask: &[Value]) -> Option<Vec<bool>> {
    mask.iter().all(|&row| b.is_constant(row)).then(|| {
        let lanes: Vec<_> = mask.iter().flat_map(|&row| b.scalars(row)).collect();
        lanes.into_iter().map(|lane| b.bits(lane) == Some(1)).collect()
    })
}

/// `[2, 3] : type`
fn parse_constant_mask(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    draft.attrs.set("mask_dim_sizes", Attr::ints(p.integers()?));
    let ty = p.attrs_and_type(draft)?;
    draft.results.push(ty);
    Ok(())
}

/// The shape of the mask that `op` makes, where a 0-D one has one lane.
fn made_shape(op: OpRef<'_>) -> Result<&[i64]> {
    let shape = &op.result()?.vector_type()?.shape;
    expect_mask(op.result()?, &dims_of(op.result()?.ty()))?;
    Ok(if shape.is_empty() { &[1] } else { shape })
}

fn verify_constant_mask(op: OpRef<'_>) -> Result<()> {
    let ([], sizes, shape) = (op.fixed_operands()?, op.ints_attr("mask_dim_sizes")?, made_shape(op)?);
    op.expect_count("size", sizes.len(), shape.len())?;
    for (size, &limit) in sizes.iter().zip(shape) {
        op.require((0..=limit).contains(size), format_args!("needs a size from 0 to {limit}, found {size}"))?;
    }
    for (&size, dim) in sizes.iter().zip(dims_of(op.result()?.ty())).filter(|(_, dim)| dim.is_scalable) {
        op.require(size == 0 || size == dim.size, "needs none or all of a scalable dimension")?;
    }
    op.require(!sizes.contains(&0) || sizes.iter().all(|&size| size == 0), "needs all sizes to be 0 if one is")
}

/// `%a, %b : type`
fn parse_create_mask(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let (sizes, ty) = (p.operands()?, p.attrs_and_type(draft)?);
    draft.results.push(ty);
    p.push_operands(draft, &sizes, &Type::Index)
}

fn verify_create_mask(op: OpRef<'_>) -> Result<()> {
    op.expect_indices(&op.operands(), made_shape(op)?.len())
}

fn lower_box(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let (outer, lanes) = split_rows(made_shape(op)?);
    let (sizes, b) = (true_box(cx, op.result()?).expect("this op states its box"), &mut cx.b);
    let length = clamp_to_row(b, sizes[outer.len()], lanes);
    let none = b.i64(0);
    let row = |position: Vec<i64>| {
        let length = position.iter().zip(&sizes).fold(length, |length, (&index, &size)| {
            let inside = b.with(Op::Cmp(IntCond::Gt), size, index);
            b.select(inside, length, none)
        });
        first_lanes(b, length, lanes)
    };
    let rows: Values = points(outer).map(row).collect();
    cx.define_results(op, &rows)
}

/// The minimum comes first, since the optimiser can tell from it how long a loop needs no mask.
fn clamp_to_row(b: &mut Builder, position: Value, lanes: usize) -> Value {
    let at_most_all = b.with(Op::MinS, position, lanes as i64);
    b.with(Op::MaxS, at_most_all, 0)
}

/// A mask of `lanes` lanes, of which those in `low..high` are true. The two may lie anywhere.
pub(super) fn lanes_between(b: &mut Builder, [low, high]: [Value; 2], lanes: usize) -> Value {
    let [before, up_to_end] = [low, high].map(|bound| {
        let length = clamp_to_row(b, bound, lanes);
        first_lanes(b, length, lanes)
    });
    let from_start = b.not(before);
    b.and(from_start, up_to_end)
}

/// A mask of `lanes` lanes, of which the first `length` are true.
fn first_lanes(b: &mut Builder, length: Value, lanes: usize) -> Value {
    if let Some(length) = b.signed(length) {
        let [yes, no] = [true, false].map(|bit| b.bool(bit));
        return b.pick((0..lanes as i64).map(|lane| (if lane < length { yes } else { no }, 0)));
    }
    // Short masks mostly choose between lanes of 32 bits. Long ones cost less in narrow lanes.
    let counter = if lanes <= 16 { Scalar::I32 } else { Scalar::I16 };
    let (steps, length) = (b.iota(counter.times(lanes)), b.resize(length, counter, true));
    let length = b.splat(length, lanes);
    b.cmp(IntCond::Gt, length, steps)
}

/// `%mask, %passthru { op } : type -> types`
fn parse_mask(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let mask = p.operand()?;
    let passthru = if p.eat(",") { Some(p.operand()?) } else { None };
    p.region_yielding_results(draft, "vector.yield")?;
    let ty = p.attrs_and_type(draft)?;
    draft.results = p.arrow_types()?;
    p.push_operands(draft, &[mask], &ty)?;
    let Some(passthru) = passthru else { return Ok(()) };
    let ty = draft.results.first().cloned().ok_or_else(|| p.expected("`->` and the type of the pass-through"))?;
    p.push_operands(draft, &[passthru], &ty)
}

fn verify_mask(op: OpRef<'_>) -> Result<()> {
    let (passthru, mask, body) = (optional_operand(op, 1)?, op.operand(0)?, op.body(0)?);
    expect_mask(mask, &with_dimensions(mask)?.dims())?;
    op.expect_count("block argument", body.arguments().len(), 0)?;
    op.require(body.ops().len() <= 2, "can hold only one op")?;
    let yielded = body.terminator("vector.yield")?.operands();
    op.expect_types("result", &op.results(), types_of(&yielded))?;
    if let Some(inner) = body.ops().rev().nth(1) {
        op.require(MASKABLE.contains(&inner.name()), format_args!("cannot mask `{}`", inner.name()))?;
        let yields_results = yielded.iter().map(|value| value.id).eq(inner.data().results.iter().copied());
        op.require(yields_results, "must yield the results of the op that it holds")?;
        op.require(passthru.is_none() || inner.name() == "vector.transfer_read", "takes no pass-through for this op")?;
    }
    let Some(passthru) = passthru else { return Ok(()) };
    op.expect_result(passthru.ty())?;
    if body.ops().len() == 1 { expect_mask(mask, &dims_of(passthru.ty())) } else { Ok(()) }
}

fn lower_mask(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let mut results = cx.block(op.body(0)?, &[])?;
    if let Some(passthru) = optional_operand(op, 1)? {
        let (mask, passthru) = (cx.get(op.operand(0)?), cx.get(passthru));
        results = select_rows(&mut cx.b, &mask, &results, &passthru);
    }
    cx.define_results(op, &results)
}
