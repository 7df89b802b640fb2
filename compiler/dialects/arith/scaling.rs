//! Conversions that multiply or divide by a power of two, as block-scaled formats need.

use super::rounding::{parse_mode_and_flags, round, rounding};
use crate::diagnostics::Result;
use crate::dialects::OpDef;
use crate::float::{FloatFormat, Rounding, SmallFloat};
use crate::ir::{OpRef, Type};
use crate::lir::{Builder, Op, Scalar, Value};
use crate::lower::Cx;
use crate::syntax::{Draft, Parser};

pub(super) const OPS: &[OpDef] = &[
    OpDef::custom("arith.scaling_extf", parse, verify::<true>, lower_extension),
    OpDef::custom("arith.scaling_truncf", parse, verify::<false>, lower_truncation),
];

const SCALE: FloatFormat = FloatFormat::Small(SmallFloat::SCALE);

/// `%value, %scale mode flags {attributes} : type, scale type to type`
fn parse(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let operands = p.fixed_operands::<2>()?;
    parse_mode_and_flags(p, draft)?;
    let (from, scale) = p.attrs_and_conversion(draft, ",")?;
    p.expect("to")?;
    draft.results.push(p.ty()?);
    p.push_typed_operands(draft, &operands, &[from, scale])
}

fn verify<const EXTENDS: bool>(op: OpRef<'_>) -> Result<()> {
    let ([value, scale], result) = (op.fixed_operands()?, op.result()?);
    for side in [value, scale, result] {
        side.expect_that(|ty| ty.scalar().is_float(), "floats")?;
        side.expect(&value.ty().with_scalar(side.ty().scalar().clone()))?;
    }
    let [from, scale, to] = [value, scale, result].map(|side| side.ty().scalar());
    let (fits, wanted) =
        if EXTENDS { (from.bits() < to.bits(), "wider") } else { (from.bits() > to.bits(), "narrower") };
    op.require(fits, format_args!("takes a float to a {wanted} one, not `{from}` to `{to}`"))?;
    op.require(!EXTENDS || !op.has_attr("roundingmode"), "takes no rounding mode")?;
    rounding(op)?;
    // MLIR does not say whether the fraction of such a scale counts, and cannot lower it.
    if scale.is_small_float() && *scale != Type::Float(SCALE) {
        return Err(op.unsupported(format!("a scale of type `{scale}`. Extend it, and use `arith.mulf` or `divf`")));
    }
    Ok(())
}

/// Of a wider scale only the exponent counts, as in MLIR's lowering.
fn factor(b: &mut Builder, scale: Value, to: Scalar) -> Value {
    let power = if b.ty(scale).scalar == Scalar::Float(SCALE) {
        scale
    } else {
        let size = b.abs(scale);
        round(b, size, Scalar::Float(SCALE), Rounding::TowardZero)
    };
    b.convert(Op::FloatToFloat, power, to)
}

fn lower_extension(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let to = cx.layouts.scalar(op.result()?.ty().scalar());
    cx.lanewise(op, |cx, args| {
        let (value, factor) = (cx.b.convert(Op::FloatToFloat, args[0], to), factor(&mut cx.b, args[1], to));
        Ok([cx.b.mul(value, factor)])
    })
}

fn lower_truncation(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let (rounding, to) = (rounding(op)?, cx.layouts.scalar(op.result()?.ty().scalar()));
    cx.lanewise(op, |cx, args| {
        let from = cx.b.ty(args[0]).scalar;
        let factor = factor(&mut cx.b, args[1], from);
        let scaled = cx.b.apply(Op::FDiv, &[args[0], factor]);
        Ok([round(&mut cx.b, scaled, to, rounding)])
    })
}
