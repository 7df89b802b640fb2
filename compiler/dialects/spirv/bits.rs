//! Shifts and bit fields, whose amounts have types of their own.

use super::{is_integer, verify_types};
use crate::diagnostics::Result;
use crate::dialects::OpDef;
use crate::dialects::math::powers::parse_power;
use crate::ir::OpRef;
use crate::lir::{Builder, IntCond, Op, Value};
use crate::lower::Lower::Formula;
use crate::syntax::{Draft, Parser};

pub(super) const OPS: &[OpDef] = &[
    shift("spirv.ShiftLeftLogical", |b, x| shifted(b, Op::Shl, x[0], x[1])),
    shift("spirv.ShiftRightLogical", |b, x| shifted(b, Op::ShrU, x[0], x[1])),
    shift("spirv.ShiftRightArithmetic", |b, x| shifted(b, Op::ShrS, x[0], x[1])),
    field::<4>("spirv.BitFieldInsert", insert),
    field::<3>("spirv.BitFieldUExtract", extract_unsigned),
    field::<3>("spirv.BitFieldSExtract", extract_signed),
];

const fn shift(name: &'static str, formula: fn(&mut Builder, &[Value]) -> Value) -> OpDef {
    OpDef::new(name, parse_power, verify_shift, Formula(formula))
}

const fn field<const N: usize>(name: &'static str, formula: fn(&mut Builder, &[Value]) -> Value) -> OpDef {
    OpDef::new(name, parse_field::<N>, verify_field::<N>, Formula(formula))
}

fn verify_shift(op: OpRef<'_>) -> Result<()> {
    verify_types(op)?;
    let [base, amount] = op.fixed_operands()?;
    [base, amount].iter().try_for_each(|value| value.expect_that(|ty| is_integer(ty.scalar()), "integers"))?;
    amount.expect(&base.ty().with_scalar(amount.ty().scalar().clone()))?;
    op.expect_result(base.ty())
}

/// `amount` in the type of `base`.
fn fitted(b: &mut Builder, amount: Value, base: Value) -> Value {
    let (ty, is_scalar) = (b.ty(base), !b.ty(amount).is_vector());
    let amount = b.resize(amount, ty.scalar, false);
    if is_scalar { b.splat(amount, ty.lanes()) } else { amount }
}

fn shifted(b: &mut Builder, op: Op, base: Value, amount: Value) -> Value {
    let amount = fitted(b, amount, base);
    b.apply(op, &[base, amount])
}

/// `%base, %inserted, %offset, %count {attributes} : type, offset type, count type`
fn parse_field<const N: usize>(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let operands = p.fixed_operands::<N>()?;
    let (ty, offset) = p.attrs_and_conversion(draft, ",")?;
    p.expect(",")?;
    let count = p.ty()?;
    p.push_operands(draft, &operands[..N - 2], &ty)?;
    draft.results.push(ty);
    p.push_typed_operands(draft, &operands[N - 2..], &[offset, count])
}

fn verify_field<const N: usize>(op: OpRef<'_>) -> Result<()> {
    verify_types(op)?;
    let (operands, result) = (op.fixed_operands::<N>()?, op.result()?);
    result.expect_that(|ty| is_integer(ty.scalar()), "integers")?;
    operands[..N - 2].iter().try_for_each(|operand| operand.expect(result.ty()))?;
    operands[N - 2..].iter().try_for_each(|amount| amount.expect_that(is_integer, "an integer"))
}

/// The lowest `count` bits, in the type of `base`. They may be all of them.
fn low_bits(b: &mut Builder, count: Value, base: Value) -> Value {
    let (count, ones) = (fitted(b, count, base), b.like(base, -1));
    let (others, is_whole) =
        (b.apply(Op::Shl, &[ones, count]), b.with(Op::Cmp(IntCond::AboveEq), count, b.ty(base).scalar.bits().into()));
    let field = b.not(others);
    b.select(is_whole, ones, field)
}

fn insert(b: &mut Builder, x: &[Value]) -> Value {
    let low = low_bits(b, x[3], x[0]);
    let (field, inserted) = (shifted(b, Op::Shl, low, x[2]), shifted(b, Op::Shl, x[1], x[2]));
    let differences = b.apply(Op::Xor, &[x[0], inserted]);
    let changes = b.and(differences, field);
    b.apply(Op::Xor, &[x[0], changes])
}

fn extract_unsigned(b: &mut Builder, x: &[Value]) -> Value {
    let (low, moved) = (low_bits(b, x[2], x[0]), shifted(b, Op::ShrU, x[0], x[1]));
    b.and(moved, low)
}

/// The field's top bit weighs as much as it does unsigned, but is negative.
fn extract_signed(b: &mut Builder, x: &[Value]) -> Value {
    let (field, low) = (extract_unsigned(b, x), low_bits(b, x[2], x[0]));
    let below_top = b.with(Op::ShrU, low, 1);
    let top = b.sub(low, below_top);
    let flipped = b.apply(Op::Xor, &[field, top]);
    b.sub(flipped, top)
}
