//! What C compilers call libgcc for: division of `i128`s, and conversions of wide integers.

use crate::float::FloatFormat;
use crate::lir::{Build, Builder, FloatCond, IntCond, Op, Scalar, Value, Values};

const TWO_TO_64: f64 = (1u128 << 64) as f64;

pub(super) fn divide(b: &mut Builder, op: Op, dividend: Value, divisor: Value) -> Value {
    let pairs: Vec<_> = b.scalars(dividend).into_iter().zip(b.scalars(divisor)).collect();
    let lanes: Vec<_> = pairs.into_iter().map(|(dividend, divisor)| divide_lane(b, op, dividend, divisor)).collect();
    b.vector(&lanes)
}

fn divide_lane(b: &mut Builder, op: Op, dividend: Value, divisor: Value) -> Value {
    let wants_quotient = matches!(op, Op::DivS | Op::DivU);
    let operands = [dividend, divisor].map(|operand| if op.is_signed() { b.abs(operand) } else { operand });
    let either = b.or(operands[0], operands[1]);
    let upper = b.with(Op::ShrU, either, 64);
    let are_short = b.with(Op::Cmp(IntCond::Eq), upper, 0);
    let magnitude = b.branch(are_short, false, |b, are_short| {
        let result = if are_short {
            let operands = operands.map(|operand| b.resize(operand, Scalar::I64, false));
            let result = b.apply(if wants_quotient { Op::DivU } else { Op::RemU }, &operands);
            b.resize(result, Scalar::I128, false)
        } else {
            long_division(b, operands)[usize::from(!wants_quotient)]
        };
        Values::from_slice(&[result])
    })[0];
    if !op.is_signed() {
        return magnitude;
    }
    let sign = if wants_quotient { b.apply(Op::Xor, &[dividend, divisor]) } else { dividend };
    let is_negative = b.with(Op::Cmp(IntCond::Lt), sign, 0);
    negated_if(b, is_negative, magnitude)
}

/// Gives the quotient and the remainder. Bits of the quotient enter as those of the dividend leave.
fn long_division(b: &mut Builder, [dividend, divisor]: [Value; 2]) -> Values {
    let (bounds, zero) = ([0, 128, 1].map(|bound| b.i64(bound)), b.like(dividend, 0));
    b.for_loop(bounds, &[dividend, zero], |b, _, carried| {
        let (next_bit, doubled) = (b.with(Op::ShrU, carried[0], 127), b.with(Op::Shl, carried[1], 1));
        let rest = b.or(doubled, next_bit);
        let (fits, reduced) = (b.cmp(IntCond::AboveEq, rest, divisor), b.sub(rest, divisor));
        let (bit, quotient) = (b.resize(fits, Scalar::I128, false), b.with(Op::Shl, carried[0], 1));
        Values::from_slice(&[b.or(quotient, bit), b.select(fits, reduced, rest)])
    })
}

fn negated_if(b: &mut Builder, condition: Value, value: Value) -> Value {
    let negated = b.neg(value);
    b.select(condition, negated, value)
}

pub(super) fn to_float(b: &mut Builder, value: Value, signed: bool, to: Scalar) -> Value {
    convert_leading_bits(b, value, signed, to, 63)
}

/// A float that rounds to the same half as the integer does.
pub(super) fn to_float_for_half(b: &mut Builder, value: Value, signed: bool, half: FloatFormat) -> Value {
    let op = if signed { Op::SignedToFloat } else { Op::UnsignedToFloat };
    match (b.ty(value).scalar.bits(), half) {
        // Whatever an `f32` has to round is infinite in `f16`.
        (..=16, _) | (..=64, FloatFormat::F16) => b.convert(op, value, Scalar::F32),
        (..=32, _) => b.convert(op, value, Scalar::F64),
        _ => convert_leading_bits(b, value, signed, Scalar::F32, 24),
    }
}

/// Converts the first `kept` bits and scales them. The last of them is set if any later one is,
/// which is all that rounding needs to know of those.
fn convert_leading_bits(b: &mut Builder, value: Value, signed: bool, to: Scalar, kept: u32) -> Value {
    let Scalar::Float(format) = to else { unreachable!("a conversion to {to:?}") };
    let (scalar, magnitude) = (b.ty(value).scalar, if signed { b.abs(value) } else { value });
    let (spare, zeros) = (b.like(value, (scalar.bits() - kept).into()), b.apply(Op::LeadingZeros, &[magnitude]));
    let excess = b.sub(spare, zeros);
    let dropped = b.with(Op::MaxS, excess, 0);
    let leading = b.apply(Op::ShrU, &[magnitude, dropped]);
    let restored = b.apply(Op::Shl, &[leading, dropped]);
    let inexact = b.cmp(IntCond::Ne, restored, magnitude);
    let [leading, inexact] = [leading, inexact].map(|part| b.resize(part, Scalar::I64, false));
    let leading = b.or(leading, inexact);
    let leading = b.convert(Op::SignedToFloat, leading, to);
    let exponent = b.resize(dropped, Scalar::int(to.bits()), false);
    let exponent = b.with(Op::Shl, exponent, format.fraction_bits().into());
    let scale = b.with(Op::Add, exponent, format.encode(1.0) as i64);
    let scale = b.convert(Op::Bitcast, scale, to);
    let float = b.mul(leading, scale);
    let is_negative = if signed { b.with(Op::Cmp(IntCond::Lt), value, 0) } else { b.bool(false) };
    negated_if(b, is_negative, float)
}

/// To `i128`, signed or not. Each step is exact.
pub(super) fn from_float(b: &mut Builder, float: Value) -> Value {
    let float = b.convert(Op::FloatToFloat, float, Scalar::F64);
    let (unit, magnitude) = (b.float(b.ty(float), TWO_TO_64), b.abs(float));
    let units = b.apply(Op::FDiv, &[magnitude, unit]);
    let high = b.convert(Op::FloatToUnsigned, units, Scalar::I64);
    let whole_units = b.convert(Op::UnsignedToFloat, high, Scalar::F64);
    let covered = b.mul(whole_units, unit);
    let rest = b.sub(magnitude, covered);
    let low = b.convert(Op::FloatToUnsigned, rest, Scalar::I64);
    let [high, low] = [high, low].map(|half| b.resize(half, Scalar::I128, false));
    let high = b.with(Op::Shl, high, 64);
    let (magnitude, is_negative) = (b.or(high, low), b.with(Op::FCmp(FloatCond::Lt), float, 0));
    negated_if(b, is_negative, magnitude)
}
