//! Division by a constant as a multiplication, after Granlund and Montgomery.

use crate::lir::{Builder, Op, Value};

pub(super) fn by_constant(b: &mut Builder, op: Op, dividend: Value, divisor: Value) -> Option<Value> {
    let bits = b.ty(dividend).scalar.bits();
    if ![8, 16, 32, 64].contains(&bits) {
        return None;
    }
    let size = if op.is_signed() { b.signed(divisor)?.unsigned_abs().into() } else { b.bits(divisor)? };
    if size < 2 {
        return None;
    }
    if op == Op::RemU && size.is_power_of_two() {
        return Some(b.with(Op::And, dividend, (size - 1) as i64));
    }
    let mut quotient = if op.is_signed() { signed(b, dividend, size, bits) } else { unsigned(b, dividend, size, bits) };
    if op.is_signed() && b.signed(divisor)? < 0 {
        quotient = b.neg(quotient);
    }
    if matches!(op, Op::DivS | Op::DivU) {
        return Some(quotient);
    }
    let multiple = b.mul(quotient, divisor);
    Some(b.sub(dividend, multiple))
}

fn unsigned(b: &mut Builder, dividend: Value, divisor: u128, bits: u32) -> Value {
    let log = divisor.next_power_of_two().ilog2();
    if divisor.is_power_of_two() {
        return b.with(Op::ShrU, dividend, log.into());
    }
    // The multiplier has one bit more than a register, which the sum stands in for.
    let high = b.with(Op::MulHighU, dividend, ((((1 << log) - divisor) << bits) / divisor + 1) as i64);
    let rest = b.sub(dividend, high);
    let half = b.with(Op::ShrU, rest, 1);
    let sum = b.add(high, half);
    b.with(Op::ShrU, sum, (log - 1).into())
}

fn signed(b: &mut Builder, dividend: Value, divisor: u128, bits: u32) -> Value {
    let log = divisor.next_power_of_two().ilog2();
    let sign = b.with(Op::ShrS, dividend, (bits - 1).into());
    if divisor.is_power_of_two() {
        let bias = b.with(Op::ShrU, sign, (bits - log).into());
        let biased = b.add(dividend, bias);
        return b.with(Op::ShrS, biased, log.into());
    }
    let high = b.with(Op::MulHighS, dividend, ((1 << (bits + log - 1)) / divisor + 1) as i64);
    let sum = b.add(dividend, high);
    let floor = b.with(Op::ShrS, sum, (log - 1).into());
    b.sub(floor, sign)
}
