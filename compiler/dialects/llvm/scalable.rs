//! The intrinsics that serve scalable vectors, which have no constants or shuffles. They take fixed ones too.

use super::constants::{parse_nullary, verify_nullary};
use super::intrinsics::{expect_pair, intrinsic};
use super::verify_types;
use crate::diagnostics::Result;
use crate::dialects::OpDef;
use crate::dialects::vector::scalable::{self, lower_extract, lower_insert, lower_vscale, parse_extract, verify_part};
use crate::dialects::vector::shuffles::{lower_interleave, lower_step, verify_interleave};
use crate::ir::{OpRef, Type, ValueRef, VectorDim};
use crate::lir::{IntCond, Op, Scalar};
use crate::lower::Cx;
use crate::lower::Lower::Custom;
use crate::syntax::{Draft, Parser};

pub(super) const OPS: &[OpDef] = &[
    intrinsic("llvm.intr.vscale", verify_vscale, Custom(lower_vscale)),
    OpDef::custom("llvm.intr.stepvector", parse_nullary, verify_step, lower_step),
    OpDef::custom("llvm.intr.vector.insert", parse_insert, verify_insert, |cx, op| lower_insert(cx, op, 1)),
    OpDef::custom("llvm.intr.vector.extract", parse_extract, verify_extract, lower_extract),
    OpDef::custom("llvm.intr.get.active.lane.mask", parse_lane_mask, verify_lane_mask, lower_lane_mask),
    intrinsic(
        "llvm.intr.vector.interleave2",
        |op| verify_types(op).and(verify_interleave(op)),
        Custom(lower_interleave),
    ),
    intrinsic("llvm.intr.vector.deinterleave2", verify_deinterleave, Custom(lower_deinterleave)),
];

fn verify_vscale(op: OpRef<'_>) -> Result<()> {
    verify_nullary(op)?;
    op.result()?.expect_that(Type::is_int, "an integer")
}

fn verify_step(op: OpRef<'_>) -> Result<()> {
    verify_nullary(op)?;
    let lane = &op.result()?.vector_type()?.element;
    op.require(lane.is_int() && lane.bits() >= Some(8), "gives integers of 8 bits or more")
}

/// The part comes first in the text, and second among the operands.
fn parse_insert(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    scalable::parse_insert(p, draft).map(|()| draft.operands.reverse())
}

fn verify_inside(part: ValueRef<'_>, whole: ValueRef<'_>) -> Result<()> {
    verify_types(part.op).and(verify_part(part, whole))?;
    part.op
        .require(whole.ty().is_scalable() || !part.ty().is_scalable(), "cannot have a scalable part of a fixed vector")
}

fn verify_insert(op: OpRef<'_>) -> Result<()> {
    let [whole, part] = op.fixed_operands()?;
    verify_inside(part, whole).and(op.expect_result(whole.ty()))
}

fn verify_extract(op: OpRef<'_>) -> Result<()> {
    verify_inside(op.result()?, op.fixed_operands::<1>()?[0])
}

/// `%first, %end {attributes} : type, type to type`
fn parse_lane_mask(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let (operands, (first, end)) = (p.fixed_operands::<2>()?, p.attrs_and_conversion(draft, ",")?);
    p.expect("to")?;
    draft.results.push(p.ty()?);
    p.push_typed_operands(draft, &operands, &[first, end])
}

fn verify_lane_mask(op: OpRef<'_>) -> Result<()> {
    let [first, end] = op.fixed_operands()?;
    verify_types(op).and(first.expect_that(Type::is_int, "an integer")).and(end.expect(first.ty()))?;
    op.require(op.result()?.vector_type()?.element == Type::I1, "gives a vector of `i1`")
}

/// A lane is on if its number is below `end - first`. No sum may wrap.
fn lower_lane_mask(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let (ends, lanes, b) = (cx.get_all(&op.operands()), op.result()?.vector_type()?.lanes(), &mut cx.b);
    let first = b.apply(Op::MinU, &ends);
    let left = b.sub(ends[1], first);
    let wide = Scalar::int(b.ty(left).scalar.bits().max(32));
    let left = b.resize(left, wide, false);
    let count = b.with(Op::MinU, left, lanes as i64);
    let count = b.resize(count, Scalar::I32, false);
    let (numbers, counts) = (b.iota(Scalar::I32.times(lanes)), b.splat(count, lanes));
    let mask = b.cmp(IntCond::Lt, numbers, counts);
    cx.define_results(op, &[mask])
}

fn verify_deinterleave(op: OpRef<'_>) -> Result<()> {
    verify_types(op)?;
    let whole = op.fixed_operands::<1>()?[0].vector_type()?;
    op.require(whole.lanes().is_multiple_of(2), "needs an even number of lanes")?;
    let half = Type::vector_of(&[VectorDim { size: whole.shape[0] / 2, ..whole.dims()[0] }], whole.element.clone());
    expect_pair(op, &half, &half)
}

fn lower_deinterleave(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let whole = cx.one(op.operand(0)?);
    let halves = [0, 1].map(|first| cx.b.pick(cx.b.lanes_of(whole).skip(first).step_by(2)));
    cx.define_results(op, &halves)
}
