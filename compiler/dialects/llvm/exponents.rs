//! `frexp` and `ldexp`. Each lane goes through libm as an `f64`, which holds the result for any narrower float exactly.

use super::intrinsics::intrinsic;
use super::verify_types;
use crate::diagnostics::Result;
use crate::dialects::OpDef;
use crate::ir::{OpRef, Type};
use crate::lir::{self, Access, Builder, Op, Scalar, Value};
use crate::lower::Cx;
use crate::lower::Lower::{Custom, Formula};

pub(super) const OPS: &[OpDef] = &[
    intrinsic("llvm.intr.frexp", verify_frexp, Custom(lower_frexp)),
    intrinsic("llvm.intr.ldexp", verify_ldexp, Formula(|b, x| scaled(b, x[0], x[1]))),
];

fn verify_frexp(op: OpRef<'_>) -> Result<()> {
    verify_types(op)?;
    let [value] = op.fixed_operands()?;
    value.expect_that(|ty| ty.scalar().is_float(), "floats")?;
    let is_exponent = |ty: &Type| ty.scalar().is_int() && *ty == value.ty().with_scalar(ty.scalar().clone());
    let is_pair = |ty: &Type| match ty {
        Type::Struct(pair) => matches!(&pair.fields[..], [own, other] if own == value.ty() && is_exponent(other)),
        _ => false,
    };
    op.result()?.expect_that(is_pair, &format!("a struct of `{}` and an integer for each", value.ty()))
}

fn lower_frexp(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let (value, types, b) = (cx.one(op.operand(0)?), cx.layouts.parts(op.result()?.ty()), &mut cx.b);
    let slot = b.slot(4, 4);
    let lanes = b.scalars(value);
    let split = |lane| {
        let wide = as_float(b, lane, Scalar::F64);
        let fraction = b.call_c("frexp", &[wide, slot], None, Some(Scalar::F64.into()))[0];
        let exponent = b.load(lir::Type::I32, Access::raw(slot, 0));
        (as_float(b, fraction, types[0].scalar), b.resize(exponent, types[1].scalar, true))
    };
    let (fractions, exponents): (Vec<_>, Vec<_>) = lanes.into_iter().map(split).unzip();
    let parts = [fractions, exponents].map(|lanes| b.vector(&lanes));
    cx.define_results(op, &parts)
}

fn verify_ldexp(op: OpRef<'_>) -> Result<()> {
    verify_types(op)?;
    let [value, exponent] = op.fixed_operands()?;
    value.expect_that(|ty| ty.scalar().is_float(), "floats")?;
    let fits = |ty: &Type| ty.is_int() || ty.scalar().is_int() && ty.shape() == value.ty().shape();
    exponent.expect_that(fits, "an integer as its exponent, or one for each lane")?;
    op.expect_result(value.ty())
}

fn scaled(b: &mut Builder, value: Value, exponent: Value) -> Value {
    let wide = Scalar::int(b.ty(exponent).scalar.bits().max(32));
    let exponent = b.resize(exponent, wide, true);
    let at_most = b.with(Op::MinS, exponent, i32::MAX.into());
    let clamped = b.with(Op::MaxS, at_most, i32::MIN.into());
    let exponent = b.resize(clamped, Scalar::I32, true);
    let pairs = b.scalars(value).into_iter().zip(b.scalars(exponent).into_iter().cycle());
    let lane = |(lane, exponent)| {
        let wide = as_float(b, lane, Scalar::F64);
        let product = b.call_c("ldexp", &[wide, exponent], None, Some(Scalar::F64.into()))[0];
        as_float(b, product, b.ty(value).scalar)
    };
    let lanes: Vec<_> = pairs.map(lane).collect();
    b.vector(&lanes)
}

pub(super) fn as_float(b: &mut Builder, value: Value, to: Scalar) -> Value {
    if b.ty(value).scalar == to { value } else { b.convert(Op::FloatToFloat, value, to) }
}
