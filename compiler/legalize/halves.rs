//! `f16` and `bf16`, held as `i16`s. Conversions round to nearest, ties to even, and never branch.

use crate::float::FloatFormat;
use crate::lir::{Builder, FloatCond, IntCond, Op, Scalar, Value};
use crate::target::Target;

const SIGN: i64 = 0x8000;
const F16_INFINITY: i64 = 0x7c00;
const F32_INFINITY: i64 = 0x7f80_0000;
/// How many more bits the fraction of an `f32` has than that of an `f16`.
const EXTRA_BITS: i64 = 13;
/// The difference between their exponent biases, in the bits of an `f32`.
const REBIAS: i64 = 112 << 23;
/// The smallest normal `f16`, in the bits of an `f32`.
const SMALLEST_NORMAL: i64 = REBIAS + (1 << 23);

pub(super) fn format_of(scalar: Scalar) -> Option<FloatFormat> {
    if let Scalar::Float(format @ (FloatFormat::F16 | FloatFormat::BF16)) = scalar { Some(format) } else { None }
}

/// To `f32`, exactly.
pub(super) fn widen(b: &mut Builder, target: &Target, half: Value, format: FloatFormat) -> Value {
    if format == FloatFormat::F16 && target.level.is_some() {
        return b.convert(Op::FromHalf, half, Scalar::F32);
    }
    let bits = b.resize(half, Scalar::I32, false);
    let wide = if format == FloatFormat::BF16 { b.with(Op::Shl, bits, 16) } else { widen_f16(b, bits) };
    b.convert(Op::Bitcast, wide, Scalar::F32)
}

fn widen_f16(b: &mut Builder, bits: Value) -> Value {
    let (magnitude, sign) = (b.with(Op::And, bits, SIGN - 1), b.with(Op::And, bits, SIGN));
    let (moved, sign) = (b.with(Op::Shl, magnitude, EXTRA_BITS), b.with(Op::Shl, sign, 16));
    let (normal, special) = (b.with(Op::Add, moved, REBIAS), b.with(Op::Or, moved, F32_INFINITY));
    // A subnormal is given a leading one, which a subtraction then takes away.
    let raised = b.with(Op::Add, moved, SMALLEST_NORMAL);
    let subnormal = float_with_bits(b, Op::FSub, raised, SMALLEST_NORMAL);
    let is_subnormal = b.with(Op::Cmp(IntCond::Lt), magnitude, 0x400);
    let is_finite = b.with(Op::Cmp(IntCond::Lt), magnitude, F16_INFINITY);
    let finite = b.select(is_subnormal, subnormal, normal);
    let magnitude = b.select(is_finite, finite, special);
    b.or(magnitude, sign)
}

/// From `f32` or `f64`.
pub(super) fn narrow(b: &mut Builder, target: &Target, float: Value, format: FloatFormat) -> Value {
    let bits = if b.ty(float).scalar == Scalar::F64 { demote_to_odd(b, float) } else { b.bits_of(float) };
    if format == FloatFormat::F16 && target.level.is_some() {
        let float = b.convert(Op::Bitcast, bits, Scalar::F32);
        return b.convert(Op::ToHalf, float, Scalar::I16);
    }
    let (magnitude, upper) = (b.with(Op::And, bits, i32::MAX.into()), b.with(Op::ShrU, bits, 16));
    let is_nan = b.with(Op::Cmp(IntCond::Gt), magnitude, F32_INFINITY);
    let half = if format == FloatFormat::BF16 {
        let (nan, number) = (b.with(Op::Or, upper, 0x40), round_off(b, bits, 16));
        b.select(is_nan, nan, number)
    } else {
        let moved = b.with(Op::ShrU, magnitude, EXTRA_BITS);
        let payload = b.with(Op::And, moved, 0x1ff);
        let (nan, number) = (b.with(Op::Or, payload, F16_INFINITY | 0x200), narrow_to_f16(b, magnitude));
        let (magnitude, sign) = (b.select(is_nan, nan, number), b.with(Op::And, upper, SIGN));
        b.or(magnitude, sign)
    };
    b.resize(half, Scalar::I16, false)
}

fn narrow_to_f16(b: &mut Builder, magnitude: Value) -> Value {
    // Next to 0.5, the last bit of an `f32` is worth the smallest `f16`, so a sum does the rounding.
    let one_half = 0.5f32.to_bits().into();
    let aligned = float_with_bits(b, Op::FAdd, magnitude, one_half);
    let subnormal = b.with(Op::Sub, aligned, one_half);
    let rebiased = b.with(Op::Sub, magnitude, REBIAS);
    let rounded = round_off(b, rebiased, EXTRA_BITS);
    let normal = b.with(Op::MinS, rounded, F16_INFINITY);
    let is_subnormal = b.with(Op::Cmp(IntCond::Lt), magnitude, SMALLEST_NORMAL);
    b.select(is_subnormal, subnormal, normal)
}

/// `op` on two `f32`s, with operands and result as bits.
fn float_with_bits(b: &mut Builder, op: Op, bits: Value, constant: i64) -> Value {
    let operands = [bits, b.like(bits, constant)].map(|bits| b.convert(Op::Bitcast, bits, Scalar::F32));
    let result = b.apply(op, &operands);
    b.bits_of(result)
}

/// Drops the last `count` bits.
fn round_off(b: &mut Builder, bits: Value, count: i64) -> Value {
    let kept = b.with(Op::ShrU, bits, count);
    let (odd, raised) = (b.with(Op::And, kept, 1), b.with(Op::Add, bits, (1 << (count - 1)) - 1));
    let raised = b.add(raised, odd);
    b.with(Op::ShrU, raised, count)
}

/// The bits of an `f32` that rounds to the same half as the `f64`.
fn demote_to_odd(b: &mut Builder, exact: Value) -> Value {
    let nearest = b.convert(Op::FloatToFloat, exact, Scalar::F32);
    let back = b.convert(Op::FloatToFloat, nearest, Scalar::F64);
    let (exact, back) = (b.abs(exact), b.abs(back));
    let (grew, shrank) = (b.fcmp(FloatCond::Lt, exact, back), b.fcmp(FloatCond::Lt, back, exact));
    b.odd_neighbour(nearest, grew, shrank)
}

/// `a * b + c` of widened halves, as an `f64` that rounds to the right half.
pub(super) fn multiply_add(b: &mut Builder, args: &[Value]) -> Value {
    let [x, y, addend] = [args[0], args[1], args[2]].map(|arg| b.convert(Op::FloatToFloat, arg, Scalar::F64));
    let product = b.mul(x, y);
    b.odd_sum(product, addend)
}
