//! `exp`, `log`, `tanh` and `erf` of `f32`s as straight code, which vectorises.
//!
//! The polynomials are minimax fits of the relative error. Nothing is fused, so all targets give the
//! same bits. `docs/performance.md` has the errors.

use std::f64::consts::{FRAC_1_SQRT_2, LN_2, LOG2_E};

use crate::lir::{Builder, FloatCond, Op, Relax, Scalar, Value};

/// `(e^r - 1 - r) / r^2`, for `|r| < ln(2) / 2`.
const EXP: [f64; 5] = [0.49999997, 0.16666546, 0.041667435, 0.008366273, 0.0013870707];
/// `(2 atanh(s) / s - 2) / s^2`, in `s^2`.
const LOG: [f64; 3] = [0.66666776, 0.39977577, 0.29871053];
/// `erf(x) / x - 1`, in `x^2`, below `ERF_SPLIT`.
const ERF_SMALL: [f64; 6] = [0.12837915, -0.37612507, 0.11281961, -0.026772095, 0.0050014905, -0.0006034459];
/// `-ln(1 - erf(x)) / x - 1`, from there to 4.
const ERF_LARGE: [f64; 7] =
    [0.12863708, 0.63519806, 0.106158964, -0.023694444, 0.0036102587, -0.00031483083, 1.0429694e-5];
const ERF_SPLIT: f64 = 0.9;
/// The first bits of `ln(2)`, so few that a product with an exponent is exact.
const LN_2_HIGH: f64 = 355.0 / 512.0;
/// A sum with this is rounded to an integer, which then stands in the low bits.
const ROUNDER: f64 = 12_582_912.0;
const FRACTION_BITS: i64 = 23;
const BIAS: f64 = 127.0;

pub(crate) fn is_inlined(op: Op, scalar: Scalar) -> bool {
    scalar == Scalar::F32 && formula(op).is_some()
}

pub(super) fn inline(b: &mut Builder, op: Op, x: Value) -> Option<Value> {
    b.relax = Relax::default();
    formula(op).filter(|_| b.ty(x).scalar == Scalar::F32).map(|formula| formula(b, x))
}

fn formula(op: Op) -> Option<fn(&mut Builder, Value) -> Value> {
    let Op::Math(function) = op else { return None };
    Some(match *function.0 {
        "exp" => exp,
        "log" => log,
        "tanh" => tanh,
        "erf" => erf,
        _ => return None,
    })
}

fn with(b: &mut Builder, op: Op, x: Value, number: f64) -> Value {
    let number = b.float(b.ty(x), number);
    b.apply(op, &[x, number])
}

fn polynomial(b: &mut Builder, x: Value, coefficients: &[f64]) -> Value {
    let (&last, rest) = coefficients.split_last().expect("a polynomial has a coefficient");
    let last = b.float(b.ty(x), last);
    rest.iter().rev().fold(last, |sum, &coefficient| {
        let product = b.mul(sum, x);
        with(b, Op::FAdd, product, coefficient)
    })
}

/// `a * x + x`, which rounds less than a polynomial with one in it.
fn one_more(b: &mut Builder, a: Value, x: Value) -> Value {
    let product = b.mul(a, x);
    b.add(product, x)
}

/// Writes `e^x` as `2^n (1 + q)`. Gives an integer with `n + bias` in its low bits, and `q`.
fn reduce(b: &mut Builder, x: Value, bias: f64) -> (Value, Value) {
    let doublings = with(b, Op::FMul, x, LOG2_E);
    let rounded = with(b, Op::FAdd, doublings, ROUNDER + bias);
    let n = with(b, Op::FSub, rounded, ROUNDER + bias);
    let r = [LN_2_HIGH, LN_2 - LN_2_HIGH].into_iter().fold(x, |rest, part| {
        let taken = with(b, Op::FMul, n, part);
        b.sub(rest, taken)
    });
    let (square, curve) = (b.mul(r, r), polynomial(b, r, &EXP));
    let higher = b.mul(square, curve);
    (b.bits_of(rounded), b.add(r, higher))
}

fn power_of_two(b: &mut Builder, biased: Value) -> Value {
    let bits = b.with(Op::Shl, biased, FRACTION_BITS);
    b.convert(Op::Bitcast, bits, Scalar::F32)
}

fn exp(b: &mut Builder, x: Value) -> Value {
    let x = with(b, Op::FMax, x, -104.0);
    let x = with(b, Op::FMin, x, 89.0);
    // The power is applied in two halves, since alone it may overflow or be subnormal.
    let (both, q) = reduce(b, x, 2.0 * BIAS);
    let half = b.with(Op::ShrU, both, 1);
    let (rest, fraction) = (b.sub(both, half), with(b, Op::FAdd, q, 1.0));
    [half, rest].into_iter().fold(fraction, |product, biased| {
        let power = power_of_two(b, biased);
        b.mul(product, power)
    })
}

fn tanh(b: &mut Builder, x: Value) -> Value {
    let size = b.abs(x);
    let size = with(b, Op::FMin, size, 10.0);
    let twice = b.add(size, size);
    let (biased, q) = reduce(b, twice, BIAS);
    let power = power_of_two(b, biased);
    let (scaled, less_one) = (b.mul(power, q), with(b, Op::FSub, power, 1.0));
    let exp_less_one = b.add(scaled, less_one);
    let exp_plus_one = with(b, Op::FAdd, exp_less_one, 2.0);
    let quotient = b.apply(Op::FDiv, &[exp_less_one, exp_plus_one]);
    b.apply(Op::CopySign, &[quotient, x])
}

fn erf(b: &mut Builder, x: Value) -> Value {
    let size = b.abs(x);
    let size = with(b, Op::FMin, size, 4.0);
    let (square, minus_size) = (b.mul(size, size), b.neg(size));
    let (small, large) = (polynomial(b, square, &ERF_SMALL), polynomial(b, size, &ERF_LARGE));
    let (small, exponent) = (one_more(b, small, size), one_more(b, large, minus_size));
    let (biased, q) = reduce(b, exponent, BIAS);
    let (power, one) = (power_of_two(b, biased), b.like(x, 1));
    let (most, scaled) = (b.sub(one, power), b.mul(power, q));
    let (large, is_small) = (b.sub(most, scaled), with(b, Op::FCmp(FloatCond::Lt), size, ERF_SPLIT));
    let result = b.select(is_small, small, large);
    b.apply(Op::CopySign, &[result, x])
}

fn log(b: &mut Builder, x: Value) -> Value {
    let (ty, is_subnormal) = (b.ty(x), with(b, Op::FCmp(FloatCond::Lt), x, f32::MIN_POSITIVE.into()));
    let (raised, shift, zero) = (with(b, Op::FMul, x, 8_388_608.0), b.like(x, FRACTION_BITS), b.like(x, 0));
    let (normal, shift) = (b.select(is_subnormal, raised, x), b.select(is_subnormal, shift, zero));
    // `x` is `2^n (1 + f)`, with `1 + f` between the square roots of a half and of two.
    let bits = b.bits_of(normal);
    let above = b.with(Op::Sub, bits, (FRAC_1_SQRT_2 as f32).to_bits().into());
    let exponent = b.with(Op::ShrS, above, FRACTION_BITS);
    let (n, exponent_bits) =
        (b.convert(Op::SignedToFloat, exponent, Scalar::F32), b.with(Op::Shl, exponent, FRACTION_BITS));
    let (n, fraction) = (b.sub(n, shift), b.sub(bits, exponent_bits));
    let fraction = b.convert(Op::Bitcast, fraction, Scalar::F32);
    let f = with(b, Op::FSub, fraction, 1.0);
    // With `s = f / (2 + f)`, `ln(1 + f) = 2 atanh(s) = f - s (f - s^2 LOG)`.
    let sum = with(b, Op::FAdd, f, 2.0);
    let s = b.apply(Op::FDiv, &[f, sum]);
    let square = b.mul(s, s);
    let curve = polynomial(b, square, &LOG);
    let higher = b.mul(square, curve);
    let gap = b.sub(f, higher);
    let (lost, low, high) = (b.mul(s, gap), with(b, Op::FMul, n, LN_2 - LN_2_HIGH), with(b, Op::FMul, n, LN_2_HIGH));
    let correction = b.sub(low, lost);
    let rest = b.add(f, correction);
    let result = b.add(high, rest);
    // A square root is the logarithm of infinity, of NaN and of what is negative.
    let (root, minus_infinity) = (b.apply(Op::Sqrt, &[x]), b.float(ty, f64::NEG_INFINITY));
    let (is_zero, is_positive) = (b.fcmp(FloatCond::Eq, x, zero), b.fcmp(FloatCond::Lt, zero, x));
    let (special, is_finite) =
        (b.select(is_zero, minus_infinity, root), with(b, Op::FCmp(FloatCond::Lt), x, f64::INFINITY));
    let is_ordinary = b.and(is_positive, is_finite);
    b.select(is_ordinary, result, special)
}
