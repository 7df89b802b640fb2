//! Functions of floats that take a few operations.

use crate::lir::{Builder, FloatCond, Op, Value};

/// MLIR 22 has the bounds the wrong way round in its formula, which then always gives `high`.
pub fn clamp(b: &mut Builder, x: Value, low: Value, high: Value) -> Value {
    let capped = b.apply(Op::FMin, &[x, high]);
    b.apply(Op::FMax, &[capped, low])
}

/// To the nearest integer, with ties away from zero.
pub fn round(b: &mut Builder, x: Value) -> Value {
    let (whole, one, half) = (b.apply(Op::Trunc, &[x]), b.like(x, 1), b.float(b.ty(x), 0.5));
    let (fraction, step) = (b.sub(x, whole), b.apply(Op::CopySign, &[one, x]));
    let (distance, away) = (b.abs(fraction), b.add(whole, step));
    let goes_away = b.fcmp(FloatCond::Le, half, distance);
    b.select(goes_away, away, whole)
}

pub fn rsqrt(b: &mut Builder, x: Value) -> Value {
    let (one, root) = (b.like(x, 1), b.apply(Op::Sqrt, &[x]));
    b.apply(Op::FDiv, &[one, root])
}

pub fn is_infinite(b: &mut Builder, x: Value) -> Value {
    compare_with_infinity(b, FloatCond::Eq, x)
}

pub fn is_finite(b: &mut Builder, x: Value) -> Value {
    compare_with_infinity(b, FloatCond::Lt, x)
}

fn compare_with_infinity(b: &mut Builder, cond: FloatCond, x: Value) -> Value {
    let (size, infinity) = (b.abs(x), b.float(b.ty(x), f64::INFINITY));
    b.fcmp(cond, size, infinity)
}

pub fn is_normal(b: &mut Builder, x: Value) -> Value {
    let (ty, format) = (b.ty(x), b.ty(x).scalar.float_format());
    let (size, smallest, largest) =
        (b.abs(x), b.float(ty, format.smallest_normal()), b.float(ty, format.largest_finite()));
    let (large_enough, finite) = (b.fcmp(FloatCond::Le, smallest, size), b.fcmp(FloatCond::Le, size, largest));
    b.and(large_enough, finite)
}

/// A subnormal becomes the zero of its sign.
pub fn without_subnormal(b: &mut Builder, x: Value) -> Value {
    let ty = b.ty(x);
    let (size, smallest, zero) = (b.abs(x), b.float(ty, ty.scalar.float_format().smallest_normal()), b.zero(ty));
    let (is_subnormal, zero) = (b.fcmp(FloatCond::Lt, size, smallest), b.apply(Op::CopySign, &[zero, x]));
    b.select(is_subnormal, zero, x)
}
