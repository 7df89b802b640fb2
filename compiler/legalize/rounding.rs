//! Rounding floats to integers, for x86-64 before SSE4.1, and copying signs, which that needs.

use crate::lir::{Builder, FloatCond, Op, Scalar, Value};

/// `op` is `Floor`, `Ceil`, `Trunc` or `RoundEven`.
pub(super) fn round(b: &mut Builder, op: Op, value: Value) -> Value {
    let ty = b.ty(value);
    let Scalar::Float(format) = ty.scalar else { unreachable!("only floats are rounded") };
    // From here on every float is an integer, so adding it rounds the fraction away.
    let (whole, magnitude) = (b.number(ty, 1 << format.fraction_bits()), b.abs(value));
    let raised = b.add(magnitude, whole);
    let nearest = b.sub(raised, whole);
    let signed = copy_sign(b, nearest, value);
    let rounded = match op {
        Op::Floor => step_if_less(b, signed, -1, [value, signed]),
        Op::Ceil => step_if_less(b, signed, 1, [signed, value]),
        Op::Trunc => step_if_less(b, nearest, -1, [magnitude, nearest]),
        _ => signed,
    };
    let rounded = if op == Op::RoundEven { rounded } else { copy_sign(b, rounded, value) };
    let has_fraction = b.fcmp(FloatCond::Lt, magnitude, whole);
    b.select(has_fraction, rounded, value)
}

/// With a mask, since a select of scalar floats would be a branch that is often mispredicted.
fn step_if_less(b: &mut Builder, value: Value, step: i64, [left, right]: [Value; 2]) -> Value {
    let (ty, step, is_less) = (b.ty(value), b.like(value, step), b.fcmp(FloatCond::Lt, left, right));
    let (step, mask) = (b.bits_of(step), b.resize(is_less, ty.as_int().scalar, true));
    let step = b.and(mask, step);
    let step = b.convert(Op::Bitcast, step, ty.scalar);
    b.add(value, step)
}

/// Cranelift has it only for scalars.
pub(super) fn copy_sign(b: &mut Builder, magnitude: Value, sign: Value) -> Value {
    let ty = b.ty(magnitude);
    if !ty.is_vector() {
        return b.apply(Op::CopySign, &[magnitude, sign]);
    }
    let sign_bit = -1 << (ty.scalar.bits() - 1);
    let (magnitude, sign) = (b.bits_of(magnitude), b.bits_of(sign));
    let (magnitude, sign) = (b.with(Op::And, magnitude, !sign_bit), b.with(Op::And, sign, sign_bit));
    let bits = b.or(magnitude, sign);
    b.convert(Op::Bitcast, bits, ty.scalar)
}
