//! The math dialect. What has no instruction and no short exact formula is a call to libm.

pub(super) mod formulas;
pub(super) mod powers;

use super::OpDef;
use super::arith::rounding::lower_rounded;
use super::families::{parse_flags, parse_test, parse_two_results, verify_floats};
use crate::diagnostics::Result;
use crate::ir::{OpRef, Type};
use crate::lir::{MathFn, Op};
use crate::lower::Cx;
use crate::lower::Lower::{self, Apply, Custom, Formula};
use crate::syntax::{Draft, Parser};

pub(super) const TABLES: &[&[OpDef]] = &[OPS, powers::OPS];

const OPS: &[OpDef] = &[
    OpDef::int_unary("math.absi", Formula(|b, x| b.abs(x[0]))),
    OpDef::int_unary("math.ctlz", Apply(Op::LeadingZeros)),
    OpDef::int_unary("math.cttz", Apply(Op::TrailingZeros)),
    OpDef::int_unary("math.ctpop", Apply(Op::CountOnes)),
    OpDef::float_unary("math.absf", Apply(Op::FAbs)).formerly(&["math.abs"]),
    OpDef::float_binary("math.copysign", Apply(Op::CopySign)),
    OpDef::rounded::<3>("math.fma", |cx, op| lower_rounded(cx, op, Op::Fma)).formerly(&["fmaf"]),
    OpDef::new("math.clampf", parse_clamp, verify_floats::<3>, Formula(|b, x| formulas::clamp(b, x[0], x[1], x[2]))),
    OpDef::float_unary("math.ceil", Apply(Op::Ceil)).formerly(&["ceilf"]),
    OpDef::float_unary("math.floor", Apply(Op::Floor)).formerly(&["floorf"]),
    OpDef::float_unary("math.trunc", Apply(Op::Trunc)),
    OpDef::float_unary("math.roundeven", Apply(Op::RoundEven)),
    OpDef::float_unary("math.round", Formula(|b, x| formulas::round(b, x[0]))),
    OpDef::float_unary("math.sqrt", Apply(Op::Sqrt)),
    OpDef::float_unary("math.rsqrt", Formula(|b, x| formulas::rsqrt(b, x[0]))),
    OpDef::float_unary("math.cbrt", libm(&"cbrt")),
    OpDef::float_binary("math.powf", libm(&"pow")),
    OpDef::float_unary("math.exp", libm(&"exp")),
    OpDef::float_unary("math.exp2", libm(&"exp2")),
    OpDef::float_unary("math.expm1", libm(&"expm1")),
    OpDef::float_unary("math.log", libm(&"log")),
    OpDef::float_unary("math.log2", libm(&"log2")),
    OpDef::float_unary("math.log10", libm(&"log10")),
    OpDef::float_unary("math.log1p", libm(&"log1p")),
    OpDef::float_unary("math.sin", libm(&"sin")),
    OpDef::float_unary("math.cos", libm(&"cos")),
    OpDef::float_unary("math.tan", libm(&"tan")),
    OpDef::custom("math.sincos", parse_two_results::<1>, verify_sincos, lower_sincos),
    OpDef::float_unary("math.asin", libm(&"asin")),
    OpDef::float_unary("math.acos", libm(&"acos")),
    OpDef::float_unary("math.atan", libm(&"atan")),
    OpDef::float_binary("math.atan2", libm(&"atan2")),
    OpDef::float_unary("math.sinh", libm(&"sinh")),
    OpDef::float_unary("math.cosh", libm(&"cosh")),
    OpDef::float_unary("math.tanh", libm(&"tanh")),
    OpDef::float_unary("math.asinh", libm(&"asinh")),
    OpDef::float_unary("math.acosh", libm(&"acosh")),
    OpDef::float_unary("math.atanh", libm(&"atanh")),
    OpDef::float_unary("math.erf", libm(&"erf")),
    OpDef::float_unary("math.erfc", libm(&"erfc")),
    float_test("math.isnan", Formula(|b, x| b.is_nan(x[0]))),
    float_test("math.isinf", Formula(|b, x| formulas::is_infinite(b, x[0]))),
    float_test("math.isfinite", Formula(|b, x| formulas::is_finite(b, x[0]))),
    float_test("math.isnormal", Custom(|cx, op| cx.lanewise(op, |cx, x| Ok([formulas::is_normal(&mut cx.b, x[0])])))),
];

pub(super) const fn libm(name: &'static &'static str) -> Lower {
    Apply(Op::Math(MathFn(name)))
}

const fn float_test(name: &'static str, lower: Lower) -> OpDef {
    OpDef::new(name, parse_test::<1>, verify_float_test, lower)
}

/// The type of the only operand, which holds floats.
fn float_operand<'a>(op: OpRef<'a>) -> Result<&'a Type> {
    let [operand] = op.fixed_operands()?;
    operand.expect_that(|ty| ty.scalar().is_float(), "floats").map(|()| operand.ty())
}

fn verify_float_test(op: OpRef<'_>) -> Result<()> {
    op.expect_result(&float_operand(op)?.with_scalar(Type::I1))
}

/// `%value to [%low, %high] flags {attributes} : type`
fn parse_clamp(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let value = p.operand()?;
    p.expect("to")?;
    let [low, high] = p.between("[", "]", Parser::fixed_operands)?;
    parse_flags(p, draft)?;
    let ty = p.attrs_and_type(draft)?;
    p.push_operands(draft, &[value, low, high], &ty)?;
    draft.results.push(ty);
    Ok(())
}

fn verify_sincos(op: OpRef<'_>) -> Result<()> {
    op.expect_types("result", &op.results(), [float_operand(op)?; 2])
}

fn lower_sincos(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    cx.lanewise(op, |cx, args| Ok([cx.b.math(&"sin", args), cx.b.math(&"cos", args)]))
}
