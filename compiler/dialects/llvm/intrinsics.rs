//! Intrinsics on floats.

use super::verify_types;
use crate::diagnostics::Result;
use crate::dialects::arith::casts::verify_float_to_int;
use crate::dialects::families::{cast_types, parse_flags, verify_floats};
use crate::dialects::math::{formulas, libm, powers};
use crate::dialects::{OpDef, VerifyFn};
use crate::ir::{OpRef, Type};
use crate::lir::{self, Builder, IntCond, Op, Scalar, Value};
use crate::lower::Cx;
use crate::lower::Lower::{self, Apply, Custom, Formula};
use crate::syntax::{Draft, Parser, Use};

pub(super) const OPS: &[OpDef] = &[
    floats::<1>("llvm.intr.fabs", Apply(Op::FAbs)),
    floats::<1>("llvm.intr.sqrt", Apply(Op::Sqrt)),
    floats::<1>("llvm.intr.ceil", Apply(Op::Ceil)),
    floats::<1>("llvm.intr.floor", Apply(Op::Floor)),
    floats::<1>("llvm.intr.trunc", Apply(Op::Trunc)),
    floats::<1>("llvm.intr.round", Formula(|b, x| formulas::round(b, x[0]))),
    floats::<1>("llvm.intr.roundeven", Apply(Op::RoundEven)),
    floats::<1>("llvm.intr.rint", Apply(Op::RoundEven)),
    floats::<1>("llvm.intr.nearbyint", Apply(Op::RoundEven)),
    floats::<1>("llvm.intr.exp", libm(&"exp")),
    floats::<1>("llvm.intr.exp2", libm(&"exp2")),
    floats::<1>("llvm.intr.exp10", Formula(power_of_ten)),
    floats::<1>("llvm.intr.log", libm(&"log")),
    floats::<1>("llvm.intr.log2", libm(&"log2")),
    floats::<1>("llvm.intr.log10", libm(&"log10")),
    floats::<1>("llvm.intr.sin", libm(&"sin")),
    floats::<1>("llvm.intr.cos", libm(&"cos")),
    floats::<1>("llvm.intr.tan", libm(&"tan")),
    floats::<1>("llvm.intr.asin", libm(&"asin")),
    floats::<1>("llvm.intr.acos", libm(&"acos")),
    floats::<1>("llvm.intr.atan", libm(&"atan")),
    floats::<1>("llvm.intr.sinh", libm(&"sinh")),
    floats::<1>("llvm.intr.cosh", libm(&"cosh")),
    floats::<1>("llvm.intr.tanh", libm(&"tanh")),
    floats::<2>("llvm.intr.atan2", libm(&"atan2")),
    floats::<2>("llvm.intr.pow", libm(&"pow")),
    floats::<2>("llvm.intr.copysign", Apply(Op::CopySign)),
    floats::<2>("llvm.intr.maximum", Apply(Op::FMax)),
    floats::<2>("llvm.intr.minimum", Apply(Op::FMin)),
    floats::<2>("llvm.intr.maxnum", Formula(|b, x| b.extreme_number(Op::FMax, x[0], x[1]))),
    floats::<2>("llvm.intr.minnum", Formula(|b, x| b.extreme_number(Op::FMin, x[0], x[1]))),
    floats::<2>("llvm.intr.maximumnum", Formula(|b, x| b.extreme_number(Op::FMax, x[0], x[1]))),
    floats::<2>("llvm.intr.minimumnum", Formula(|b, x| b.extreme_number(Op::FMin, x[0], x[1]))),
    floats::<3>("llvm.intr.fma", Apply(Op::Fma)),
    floats::<3>("llvm.intr.fmuladd", Custom(lower_multiply_add)),
    intrinsic("llvm.intr.powi", verify_powi, Formula(|b, x| powers::float_power(b, x[0], x[1]))),
    intrinsic("llvm.intr.sincos", verify_two_floats, Custom(lower_sincos)),
    intrinsic("llvm.intr.modf", verify_two_floats, Custom(lower_modf)),
    intrinsic("llvm.intr.lround", verify_to_integer, Custom(lower_to_integer::<false>)),
    intrinsic("llvm.intr.llround", verify_to_integer, Custom(lower_to_integer::<false>)),
    intrinsic("llvm.intr.lrint", verify_to_integer, Custom(lower_to_integer::<true>)),
    intrinsic("llvm.intr.llrint", verify_to_integer, Custom(lower_to_integer::<true>)),
    intrinsic("llvm.intr.is.fpclass", verify_class, Custom(lower_class)),
];

pub(super) const fn intrinsic(name: &'static str, verify: VerifyFn, lower: Lower) -> OpDef {
    OpDef::new(name, parse_intrinsic, verify, lower)
}

pub(super) const fn floats<const N: usize>(name: &'static str, lower: Lower) -> OpDef {
    intrinsic(name, |op| verify_types(op).and(verify_floats::<N>(op)), lower)
}

/// `(%a, %b) flags {attributes} : (types) -> type`
fn parse_intrinsic(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let operands = parse_arguments(p)?;
    parse_flags(p, draft)?;
    p.attrs_and_functional_type(draft, &operands)
}

/// `(%a, %b)`, and the comma before an alignment. Some have no parentheses.
pub(super) fn parse_arguments<'s>(p: &mut Parser<'s>) -> Result<Vec<Use<'s>>> {
    let operands = if p.sees("(") { p.list("(", ")", Parser::operand)? } else { p.operands()? };
    p.eat(",");
    Ok(operands)
}

/// As LLVM's, it rounds once only where the target has an instruction for that.
pub fn multiply_add(cx: &mut Cx<'_>, [x, y, addend]: [Value; 3]) -> Value {
    if cx.layouts.0.has_fma && cx.b.ty(x).scalar.bits() >= 32 {
        return cx.b.apply(Op::Fma, &[x, y, addend]);
    }
    let product = cx.b.mul(x, y);
    cx.b.add(product, addend)
}

pub fn lower_multiply_add(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    cx.lanewise(op, |cx, rows| Ok([multiply_add(cx, [rows[0], rows[1], rows[2]])]))
}

/// Not every C library has `exp10`.
fn power_of_ten(b: &mut Builder, x: &[Value]) -> Value {
    let ten = b.like(x[0], 10);
    b.math(&"pow", &[ten, x[0]])
}

fn verify_powi(op: OpRef<'_>) -> Result<()> {
    verify_types(op)?;
    let [base, exponent] = op.fixed_operands()?;
    base.expect_that(|ty| ty.scalar().is_float(), "floats")?;
    exponent.expect_that(Type::is_int, "an integer as its exponent")?;
    op.expect_result(base.ty())
}

/// Checks that the result is a struct of these two.
pub(super) fn expect_pair(op: OpRef<'_>, first: &Type, second: &Type) -> Result<()> {
    let is_pair = |ty: &Type| matches!(ty, Type::Struct(pair) if pair.fields.iter().eq([first, second]));
    op.result()?.expect_that(is_pair, &format!("a struct of `{first}` and `{second}`"))
}

fn verify_two_floats(op: OpRef<'_>) -> Result<()> {
    verify_types(op)?;
    let [operand] = op.fixed_operands()?;
    operand.expect_that(|ty| ty.scalar().is_float(), "floats")?;
    expect_pair(op, operand.ty(), operand.ty())
}

fn lower_sincos(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let angle = cx.one(op.operand(0)?);
    let parts = [&"sin", &"cos"].map(|name| cx.b.math(name, &[angle]));
    cx.define_results(op, &parts)
}

/// The fraction and the whole part, both with the operand's sign. An infinity has no fraction.
fn lower_modf(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let (x, b) = (cx.one(op.operand(0)?), &mut cx.b);
    let (whole, zero, is_infinite) = (b.apply(Op::Trunc, &[x]), b.like(x, 0), formulas::is_infinite(b, x));
    let rest = b.sub(x, whole);
    let fraction = b.select(is_infinite, zero, rest);
    let fraction = b.apply(Op::CopySign, &[fraction, x]);
    cx.define_results(op, &[fraction, whole])
}

pub(super) fn verify_to_integer(op: OpRef<'_>) -> Result<()> {
    verify_types(op).and(verify_float_to_int(op))
}

fn lower_to_integer<const TO_EVEN: bool>(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let to = cx.layouts.scalar(op.result()?.ty().scalar());
    cx.lanewise(op, |cx, x| {
        let whole = if TO_EVEN { cx.b.apply(Op::RoundEven, x) } else { formulas::round(&mut cx.b, x[0]) };
        Ok([cx.b.convert(Op::FloatToSigned, whole, to)])
    })
}

fn verify_class(op: OpRef<'_>) -> Result<()> {
    verify_types(op)?;
    op.int_attr("bit")?;
    let (from, to) = cast_types(op)?;
    op.require(from.is_float() && *to == Type::I1, "takes floats, and gives a truth for each")
}

/// From its lowest bit, the mask names the two kinds of NaN, and then the classes from -∞ to +∞.
fn lower_class(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let (mask, value, b) = (op.int_attr("bit")?, cx.one(op.operand(0)?), &mut cx.b);
    let ty @ lir::Type { scalar: Scalar::Float(format), .. } = b.ty(value) else { unreachable!("a float is verified") };
    let (sign, normal) = (1 << (format.bits() - 1), 1 << format.fraction_bits());
    let (infinite, bits) = (sign - normal, b.bits_of(value));
    let size = b.constant(ty.as_int(), sign - 1);
    let size = b.and(bits, size);
    let edges = [0, 1, normal, infinite, infinite + 1, infinite + normal / 2, sign];
    // What is tested, and the range of it, for each bit of the mask.
    let nans = [4, 5].map(|class| (size, edges[class], edges[class + 1]));
    let negative = [3, 2, 1, 0].map(|class| (bits, sign + edges[class], sign + edges[class + 1]));
    let positive = [0, 1, 2, 3].map(|class| (bits, edges[class], edges[class + 1]));
    let mut found = b.zero(ty.with_scalar(Scalar::BOOL));
    for (_, (tested, start, end)) in
        (0..).zip([&nans[..], &negative, &positive].concat()).filter(|(bit, _)| mask >> bit & 1 == 1)
    {
        let [start, length] = [start, end - start].map(|bits| b.constant(ty.as_int(), bits));
        let distance = b.sub(tested, start);
        let is_inside = b.cmp(IntCond::Below, distance, length);
        found = b.or(found, is_inside);
    }
    cx.define_results(op, &[found])
}
