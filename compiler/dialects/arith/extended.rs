//! Sums and differences with their carry, and products with their high half.

use crate::diagnostics::Result;
use crate::dialects::OpDef;
use crate::dialects::families::{parse_two_results, parse_uniform};
use crate::ir::{OpRef, Type};
use crate::lir::{Builder, IntCond, Op, Scalar, Value};
use crate::lower::Cx;
use crate::syntax::{Draft, Parser};

pub(super) const OPS: &[OpDef] = &[
    OpDef::custom("arith.addui_extended", parse_sum, verify_sum, lower_sum).formerly(&["arith.addui_carry"]),
    OpDef::custom("arith.subui_extended", parse_sum, verify_sum, lower_difference),
    OpDef::custom("arith.mulsi_extended", parse_two_results::<2>, verify_product, lower_product::<true>),
    OpDef::custom("arith.mului_extended", parse_two_results::<2>, verify_product, lower_product::<false>),
];

/// `%a, %b : type, carry type`
fn parse_sum(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    parse_uniform::<2>(p, draft)?;
    p.expect(",")?;
    draft.results.push(p.ty()?);
    Ok(())
}

fn verify_with(op: OpRef<'_>, second: fn(&Type) -> Type) -> Result<()> {
    let [left, right] = op.fixed_operands()?;
    left.expect_that(|ty| ty.scalar().is_signless_or_index(), "signless integers")?;
    right.expect(left.ty())?;
    op.expect_types("result", &op.results(), [left.ty(), &second(left.ty())])
}

fn verify_sum(op: OpRef<'_>) -> Result<()> {
    verify_with(op, |ty| ty.with_scalar(Type::I1))
}

fn verify_product(op: OpRef<'_>) -> Result<()> {
    verify_with(op, Type::clone)
}

fn lower_sum(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    cx.lanewise(op, |cx, args| {
        let sum = cx.b.add(args[0], args[1]);
        Ok([sum, cx.b.cmp(IntCond::Below, sum, args[0])])
    })
}

fn lower_difference(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    cx.lanewise(op, |cx, args| Ok([cx.b.sub(args[0], args[1]), cx.b.cmp(IntCond::Below, args[0], args[1])]))
}

fn lower_product<const SIGNED: bool>(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    cx.lanewise(op, |cx, args| Ok([cx.b.mul(args[0], args[1]), high_product(&mut cx.b, args[0], args[1], SIGNED)]))
}

/// The high half of the product, at any width.
pub fn high_product(b: &mut Builder, x: Value, y: Value, signed: bool) -> Value {
    let (ty, bits) = (b.ty(x), b.ty(x).scalar.bits());
    if ty == crate::lir::Type::I64 {
        return b.apply(if signed { Op::MulHighS } else { Op::MulHighU }, &[x, y]);
    }
    let [x, y] = [x, y].map(|factor| b.resize(factor, Scalar::int((2 * bits).clamp(8, 128)).container(), signed));
    let low = b.mul(x, y);
    let mut high = if bits == 128 { b.like(low, 0) } else { b.with(Op::ShrU, low, bits.into()) };
    if bits > 64 {
        let top = high_128(b, x, y, signed);
        let moved = b.with(Op::Shl, top, (128 - bits).into());
        high = b.or(high, moved);
    }
    b.resize(high, ty.scalar, false)
}

/// Long multiplication, with digits of 64 bits.
fn high_128(b: &mut Builder, x: Value, y: Value, signed: bool) -> Value {
    let digit_mask = b.constant(b.ty(x), u64::MAX.into());
    let digits = |b: &mut Builder, value| [b.and(value, digit_mask), b.with(Op::ShrU, value, 64)];
    let multiply_add = |b: &mut Builder, x, y, carry| {
        let product = b.mul(x, y);
        b.add(product, carry)
    };
    let ([x0, x1], [y0, y1]) = (digits(b, x), digits(b, y));
    let lowest = b.mul(x0, y0);
    let [_, carry] = digits(b, lowest);
    let first = multiply_add(b, x1, y0, carry);
    let [middle, first_carry] = digits(b, first);
    let second = multiply_add(b, x0, y1, middle);
    let [_, second_carry] = digits(b, second);
    let carries = b.add(first_carry, second_carry);
    let mut high = multiply_add(b, x1, y1, carries);
    // Read as unsigned, a negative factor is 2^128 too large.
    for (factor, other) in [(x, y), (y, x)].into_iter().filter(|_| signed) {
        let sign = b.with(Op::ShrS, factor, 127);
        let excess = b.and(sign, other);
        high = b.sub(high, excess);
    }
    high
}
