//! Intrinsics on integers.

use super::intrinsics::{expect_pair, intrinsic};
use super::verify_types;
use crate::diagnostics::Result;
use crate::dialects::OpDef;
use crate::dialects::arith::extended::high_product;
use crate::dialects::families::verify_ints;
use crate::ir::{OpRef, Type};
use crate::lir::{Builder, IntCond, Op, Value};
use crate::lower::Cx;
use crate::lower::Lower::{self, Apply, Custom, Formula};

pub(super) const OPS: &[OpDef] = &[
    integers::<2>("llvm.intr.smax", Apply(Op::MaxS)),
    integers::<2>("llvm.intr.smin", Apply(Op::MinS)),
    integers::<2>("llvm.intr.umax", Apply(Op::MaxU)),
    integers::<2>("llvm.intr.umin", Apply(Op::MinU)),
    integers::<2>("llvm.intr.smulh", Formula(|b, x| high_product(b, x[0], x[1], true))),
    integers::<2>("llvm.intr.umulh", Formula(|b, x| high_product(b, x[0], x[1], false))),
    intrinsic("llvm.intr.abs", verify_flagged, Formula(|b, x| b.abs(x[0]))),
    intrinsic("llvm.intr.ctlz", verify_flagged, Formula(|b, x| b.apply(Op::LeadingZeros, &x[..1]))),
    intrinsic("llvm.intr.cttz", verify_flagged, Formula(|b, x| b.apply(Op::TrailingZeros, &x[..1]))),
    integers::<1>("llvm.intr.ctpop", Apply(Op::CountOnes)),
    integers::<1>("llvm.intr.bitreverse", Formula(|b, x| reverse(b, x[0], 1))),
    intrinsic("llvm.intr.bswap", verify_bswap, Formula(|b, x| reverse(b, x[0], 8))),
    integers::<3>("llvm.intr.fshl", Formula(|b, x| funnel(b, x[0], x[1], x[2], [Op::Shl, Op::ShrU]))),
    integers::<3>("llvm.intr.fshr", Formula(|b, x| funnel(b, x[1], x[0], x[2], [Op::ShrU, Op::Shl]))),
    intrinsic("llvm.intr.scmp", verify_order, Custom(|cx, op| lower_order(cx, op, IntCond::Lt))),
    intrinsic("llvm.intr.ucmp", verify_order, Custom(|cx, op| lower_order(cx, op, IntCond::Below))),
    intrinsic("llvm.intr.sadd.with.overflow", verify_checked, Custom(|cx, op| lower_checked(cx, op, Op::Add, true))),
    intrinsic("llvm.intr.uadd.with.overflow", verify_checked, Custom(|cx, op| lower_checked(cx, op, Op::Add, false))),
    intrinsic("llvm.intr.ssub.with.overflow", verify_checked, Custom(|cx, op| lower_checked(cx, op, Op::Sub, true))),
    intrinsic("llvm.intr.usub.with.overflow", verify_checked, Custom(|cx, op| lower_checked(cx, op, Op::Sub, false))),
    intrinsic("llvm.intr.smul.with.overflow", verify_checked, Custom(|cx, op| lower_checked(cx, op, Op::Mul, true))),
    intrinsic("llvm.intr.umul.with.overflow", verify_checked, Custom(|cx, op| lower_checked(cx, op, Op::Mul, false))),
    integers::<2>("llvm.intr.sadd.sat", Formula(|b, x| saturated(b, Op::Add, true, x))),
    integers::<2>("llvm.intr.uadd.sat", Formula(|b, x| saturated(b, Op::Add, false, x))),
    integers::<2>("llvm.intr.ssub.sat", Formula(|b, x| saturated(b, Op::Sub, true, x))),
    integers::<2>("llvm.intr.usub.sat", Formula(|b, x| saturated(b, Op::Sub, false, x))),
    integers::<2>("llvm.intr.sshl.sat", Formula(|b, x| saturated_shift(b, true, x))),
    integers::<2>("llvm.intr.ushl.sat", Formula(|b, x| saturated_shift(b, false, x))),
];

const fn integers<const N: usize>(name: &'static str, lower: Lower) -> OpDef {
    intrinsic(name, |op| verify_types(op).and(verify_ints::<N>(op)), lower)
}

/// The flag that allows poison was once a second operand.
fn verify_flagged(op: OpRef<'_>) -> Result<()> {
    verify_types(op)?;
    op.operand(0)?.expect_that(|ty| ty.scalar().is_int(), "integers")?;
    op.operands_from(1).iter().try_for_each(|flag| flag.expect(&Type::I1))?;
    op.expect_result(op.operand(0)?.ty())
}

fn verify_bswap(op: OpRef<'_>) -> Result<()> {
    verify_types(op).and(verify_ints::<1>(op))?;
    op.result()?.expect_that(|ty| ty.scalar().bits().is_some_and(|bits| bits % 16 == 0), "an even number of bytes")
}

/// Reverses the groups of `unit` bits, by exchanging ever larger neighbours.
pub fn reverse(b: &mut Builder, value: Value, unit: u32) -> Value {
    let (own, wide) = (b.ty(value).scalar, b.ty(value).container());
    let mut bits = b.resize(value, wide.scalar, false);
    for width in (unit.ilog2()..wide.scalar.bits().ilog2()).map(|log| 1_u32 << log) {
        let mask = b.constant(wide, u128::MAX / ((1 << width) + 1));
        let (low, high) = (b.and(bits, mask), b.with(Op::ShrU, bits, width.into()));
        let (raised, lowered) = (b.with(Op::Shl, low, width.into()), b.and(high, mask));
        bits = b.or(raised, lowered);
    }
    let aligned = b.with(Op::ShrU, bits, (wide.scalar.bits() - own.bits()).into());
    b.resize(aligned, own, false)
}

/// Shifts `kept` by `forward`, and fills the gap from `filler`. No single shift reaches the width.
fn funnel(b: &mut Builder, kept: Value, filler: Value, amount: Value, [forward, back]: [Op; 2]) -> Value {
    let width = i64::from(b.ty(kept).scalar.bits());
    if width == 1 {
        return kept;
    }
    let (amount, last) = (b.with(Op::RemU, amount, width), b.like(amount, width - 1));
    let (moved, nudged, rest) = (b.apply(forward, &[kept, amount]), b.with(back, filler, 1), b.sub(last, amount));
    let filling = b.apply(back, &[nudged, rest]);
    b.or(moved, filling)
}

/// The type of two integer operands.
fn operand_type<'a>(op: OpRef<'a>) -> Result<&'a Type> {
    verify_types(op)?;
    let [left, right] = op.fixed_operands()?;
    left.expect_that(|ty| ty.scalar().is_int(), "integers")?;
    right.expect(left.ty()).map(|()| left.ty())
}

fn verify_order(op: OpRef<'_>) -> Result<()> {
    let order = op.result()?.ty().scalar();
    op.require(order.is_int() && *order != Type::I1, "gives integers of two bits or more")?;
    op.expect_result(&operand_type(op)?.with_scalar(order.clone()))
}

fn lower_order(cx: &mut Cx<'_>, op: OpRef<'_>, less: IntCond) -> Result<()> {
    let to = cx.layouts.scalar(op.result()?.ty().scalar());
    cx.lanewise(op, |cx, x| {
        let truths = [less.swapped(), less].map(|cond| cx.b.cmp(cond, x[0], x[1]));
        let [after, before] = truths.map(|truth| cx.b.resize(truth, to, false));
        Ok([cx.b.sub(after, before)])
    })
}

fn verify_checked(op: OpRef<'_>) -> Result<()> {
    let ty = operand_type(op)?;
    expect_pair(op, ty, &ty.with_scalar(Type::I1))
}

fn lower_checked(cx: &mut Cx<'_>, op: OpRef<'_>, operation: Op, signed: bool) -> Result<()> {
    let args = cx.get_all(&op.operands());
    let parts = checked(&mut cx.b, operation, signed, &args);
    cx.define_results(op, &parts)
}

/// The wrapped sum, difference or product, and whether it has wrapped.
fn checked(b: &mut Builder, op: Op, signed: bool, x: &[Value]) -> [Value; 2] {
    let result = b.apply(op, x);
    let wrapped = match (op, signed) {
        (Op::Mul, _) => {
            let expected = if signed { sign_of(b, result) } else { b.like(result, 0) };
            let high = high_product(b, x[0], x[1], signed);
            b.cmp(IntCond::Ne, high, expected)
        }
        (Op::Add, false) => b.cmp(IntCond::Below, result, x[0]),
        (_, false) => b.cmp(IntCond::Below, x[0], x[1]),
        // Only a negative step can lower a sum, or raise a difference.
        (_, true) => {
            let moved_back = b.cmp(if op == Op::Add { IntCond::Lt } else { IntCond::Gt }, result, x[0]);
            let is_negative = b.with(Op::Cmp(IntCond::Lt), x[1], 0);
            b.apply(Op::Xor, &[moved_back, is_negative])
        }
    };
    [result, wrapped]
}

/// All ones if `value` is negative, or else zero.
fn sign_of(b: &mut Builder, value: Value) -> Value {
    b.with(Op::ShrS, value, (b.ty(value).scalar.bits() - 1).into())
}

fn saturated(b: &mut Builder, op: Op, signed: bool, x: &[Value]) -> Value {
    let [result, wrapped] = checked(b, op, signed, x);
    let bound = if signed {
        let (sign, least) = (sign_of(b, result), b.constant(b.ty(result), 1 << (b.ty(result).scalar.bits() - 1)));
        b.apply(Op::Xor, &[sign, least])
    } else {
        b.like(result, if op == Op::Add { -1 } else { 0 })
    };
    b.select(wrapped, bound, result)
}

/// A shift has lost bits if the opposite one does not undo it.
fn saturated_shift(b: &mut Builder, signed: bool, x: &[Value]) -> Value {
    let shifted = b.apply(Op::Shl, x);
    let back = b.apply(if signed { Op::ShrS } else { Op::ShrU }, &[shifted, x[1]]);
    let bound = if signed {
        let (sign, greatest) = (sign_of(b, x[0]), b.constant(b.ty(back), (1 << (b.ty(back).scalar.bits() - 1)) - 1));
        b.apply(Op::Xor, &[sign, greatest])
    } else {
        b.like(back, -1)
    };
    let is_whole = b.cmp(IntCond::Eq, back, x[0]);
    b.select(is_whole, shifted, bound)
}
