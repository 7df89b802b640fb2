//! The complex dialect. A complex number is two parts, and every op a formula on them.

mod algebra;
mod functions;
mod parts;

use std::cell::RefCell;

use algebra::Complex;

use super::OpDef;
use super::families::parse_uniform;
use super::math::powers::parse_power;
use crate::diagnostics::Result;
use crate::ir::{OpRef, Type, ValueRef};
use crate::lir::{Builder, Op, Term, Value};
use crate::lower::{Cx, LowerFn};
use crate::syntax::{Draft, Parser};

pub(super) const TABLES: &[&[OpDef]] = &[OPS, parts::OPS];

const OPS: &[OpDef] = &[
    binary("complex.add", |cx, op| to_complex(cx, op, |z| z[0].plus(z[1]))),
    binary("complex.sub", |cx, op| to_complex(cx, op, |z| z[0].like(z[0].re - z[1].re, z[0].im - z[1].im))),
    binary("complex.mul", |cx, op| to_complex(cx, op, |z| z[0].times(z[1]))),
    binary("complex.div", |cx, op| to_complex(cx, op, |z| z[0].over(z[1]))),
    binary("complex.pow", |cx, op| to_complex(cx, op, |z| z[0].pow(z[1]))),
    binary("complex.atan2", |cx, op| to_complex(cx, op, |z| z[0].atan2(z[1]))),
    unary("complex.neg", |cx, op| to_complex(cx, op, |z| z[0].like(-z[0].re, -z[0].im))),
    unary("complex.conj", |cx, op| to_complex(cx, op, |z| z[0].conjugate())),
    unary("complex.sign", |cx, op| to_complex(cx, op, |z| z[0].sign())),
    unary("complex.exp", |cx, op| to_complex(cx, op, |z| z[0].exp())),
    unary("complex.expm1", |cx, op| to_complex(cx, op, |z| z[0].expm1())),
    unary("complex.log", |cx, op| to_complex(cx, op, |z| z[0].log())),
    unary("complex.log1p", |cx, op| to_complex(cx, op, |z| z[0].log1p())),
    unary("complex.sqrt", |cx, op| to_complex(cx, op, |z| z[0].sqrt())),
    unary("complex.rsqrt", |cx, op| to_complex(cx, op, |z| z[0].rsqrt())),
    unary("complex.sin", |cx, op| to_complex(cx, op, |z| z[0].sin())),
    unary("complex.cos", |cx, op| to_complex(cx, op, |z| z[0].cos())),
    unary("complex.tan", |cx, op| to_complex(cx, op, |z| z[0].tan())),
    unary("complex.tanh", |cx, op| to_complex(cx, op, |z| z[0].tanh())),
    measure("complex.re", |cx, op| to_scalar(cx, op, |z| z[0].re)),
    measure("complex.im", |cx, op| to_scalar(cx, op, |z| z[0].im)),
    measure("complex.abs", |cx, op| to_scalar(cx, op, |z| z[0].abs())),
    measure("complex.angle", |cx, op| to_scalar(cx, op, |z| z[0].angle())),
    comparison("complex.eq", |cx, op| to_scalar(cx, op, |z| z[0].equals(z[1]))),
    comparison("complex.neq", |cx, op| to_scalar(cx, op, |z| !z[0].equals(z[1]))),
    OpDef::custom("complex.powi", parse_power, verify_powi, lower_powi),
];

const fn unary(name: &'static str, lower: LowerFn) -> OpDef {
    OpDef::custom(name, parse_uniform::<1>, |op| op.expect_result(operand_type::<1>(op)?), lower)
}

const fn binary(name: &'static str, lower: LowerFn) -> OpDef {
    OpDef::custom(name, parse_uniform::<2>, |op| op.expect_result(operand_type::<2>(op)?), lower)
}

/// An op that gives a float.
const fn measure(name: &'static str, lower: LowerFn) -> OpDef {
    OpDef::custom(name, parse_measure, |op| op.expect_result(part_type(op.fixed_operands::<1>()?[0])?), lower)
}

const fn comparison(name: &'static str, lower: LowerFn) -> OpDef {
    OpDef::custom(name, parse_comparison, |op| operand_type::<2>(op).and_then(|_| op.expect_result(&Type::I1)), lower)
}

fn parse_measure(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    parse_uniform::<1>(p, draft)?;
    if let Type::Complex(part) = &draft.results[0] {
        draft.results[0] = (**part).clone();
    }
    Ok(())
}

fn parse_comparison(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    parse_uniform::<2>(p, draft).map(|()| draft.results[0] = Type::I1)
}

fn part_type<'a>(value: ValueRef<'a>) -> Result<&'a Type> {
    match value.ty() {
        Type::Complex(part) if part.is_float() => Ok(part),
        _ => Err(value.mistyped("a complex number of floats")),
    }
}

/// The one complex type of all `N` operands.
fn operand_type<'a, const N: usize>(op: OpRef<'a>) -> Result<&'a Type> {
    let operands = op.fixed_operands::<N>()?;
    part_type(operands[0])?;
    operands.iter().try_for_each(|operand| operand.expect(operands[0].ty())).map(|()| operands[0].ty())
}

fn verify_powi(op: OpRef<'_>) -> Result<()> {
    let [base, exponent] = op.fixed_operands()?;
    part_type(base)?;
    exponent.expect_that(Type::is_signless, "a signless integer as its exponent")?;
    op.expect_result(base.ty())
}

fn lower_powi(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let mut parts = cx.get_all(&op.operands());
    let ty = cx.b.ty(parts[0]);
    parts[2] = cx.b.convert(Op::SignedToFloat, parts[2], ty.scalar);
    parts.push(cx.b.zero(ty));
    let power = evaluate(&mut cx.b, &parts, |z| z[0].pow(z[1]).values());
    cx.define_results(op, &power)
}

fn to_complex(cx: &mut Cx<'_>, op: OpRef<'_>, formula: for<'t> fn(&[Complex<'t>]) -> Complex<'t>) -> Result<()> {
    let parts = cx.get_all(&op.operands());
    let result = evaluate(&mut cx.b, &parts, |z| formula(z).values());
    cx.define_results(op, &result)
}

fn to_scalar(cx: &mut Cx<'_>, op: OpRef<'_>, formula: for<'t> fn(&[Complex<'t>]) -> Term<'t>) -> Result<()> {
    let parts = cx.get_all(&op.operands());
    let result = evaluate(&mut cx.b, &parts, |z| formula(z).value);
    cx.define_results(op, &[result])
}

/// Hands `formula` a number for each two of `parts`.
fn evaluate<T>(b: &mut Builder, parts: &[Value], formula: impl FnOnce(&[Complex<'_>]) -> T) -> T {
    let builder = &RefCell::new(b);
    let term = |value| Term { builder, value };
    formula(&parts.chunks(2).map(|pair| Complex { re: term(pair[0]), im: term(pair[1]) }).collect::<Vec<_>>())
}

impl Complex<'_> {
    fn values(self) -> [Value; 2] {
        [self.re.value, self.im.value]
    }
}
