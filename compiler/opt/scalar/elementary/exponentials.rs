//! `exp`, and the functions that are built on it.

use std::f64::consts::{LN_2, LOG2_E};

use super::{Arithmetic, Precision, SINGLE};
use crate::lir::{Op, Term};

/// `(e^r - 1 - r) / r^2`, for `|r| < ln(2) / 2`.
const EXP: [f64; 5] = [0.49999997, 0.16666546, 0.041667435, 0.008366273, 0.0013870707];
const DOUBLE_EXP: [f64; 10] = [
    0.5000000000000011,
    0.16666666666666452,
    0.04166666666652805,
    0.008333333333476687,
    0.0013888888943999287,
    0.00019841269535672402,
    2.4801492793828644e-5,
    2.7557565634509777e-6,
    2.763034679837861e-7,
    2.500553297060534e-8,
];
/// `2^r`, for `|r| <= 1 / 2`.
const EXP2: [f64; 7] = [1.0, LN_2, 0.24022648, 0.0555036, 0.009618505, 0.0013390863, 0.00015326892];
/// `(tanh(x) / x - 1) / x^2`, in `x^2`, below `TANH_SPLIT`.
const DOUBLE_TANH: [f64; 10] = [
    -0.3333333333333235,
    0.13333333333173392,
    -0.0539682538782018,
    0.02186948602196026,
    -0.00886319509676962,
    0.0035917241959684313,
    -0.0014532377888193018,
    0.000579196258981792,
    -0.00021039459838787818,
    5.108237126116571e-5,
];
const TANH_SPLIT: f64 = 0.55;
/// `erf(x) / x - 1`, in `x^2`, below `ERF_SPLIT`.
const ERF_SMALL: [f64; 6] = [0.12837915, -0.37612507, 0.11281961, -0.026772095, 0.0050014905, -0.0006034459];
/// `-ln(1 - erf(x)) / x - 1`, from there to 4.
const ERF_LARGE: [f64; 7] =
    [0.12863708, 0.63519806, 0.106158964, -0.023694444, 0.0036102587, -0.00031483083, 1.0429694e-5];
const ERF_SPLIT: f64 = 0.9;

/// `e^x` as `2^n (1 + r + r^2 curve)`.
struct Reduced<'t> {
    /// An integer with `n` and a bias in its low bits.
    biased: Term<'t>,
    r: Term<'t>,
    curve: Term<'t>,
}

impl<'t> Reduced<'t> {
    fn new(a: Arithmetic, x: Term<'t>, bias: f64) -> Self {
        let precision = Precision::of(x);
        let rounded = a.mul_add(x, LOG2_E, precision.rounder + bias);
        let n = rounded - (precision.rounder + bias);
        let r = precision.ln_2.into_iter().fold(x, |rest, part| a.mul_add(n, -part, rest));
        let curve = a.polynomial(r, if x.is_double() { &DOUBLE_EXP } else { &EXP });
        Self { biased: rounded.bits(), r, curve }
    }

    /// `e^r - 1`
    fn excess(&self, a: Arithmetic) -> Term<'t> {
        a.mul_add(self.r * self.r, self.curve, self.r)
    }
}

/// `fraction * 2^n`, given `n` with twice the bias. The power comes in halves, since it may overflow or be subnormal.
fn scale<'t>(fraction: Term<'t>, both: Term<'t>) -> Term<'t> {
    let (precision, half) = (Precision::of(fraction), both.with(Op::ShrU, 1));
    fraction * precision.power_of_two(half) * precision.power_of_two(both.with(Op::Sub, half))
}

pub(super) fn exp(a: Arithmetic, x: Term<'_>) -> Term<'_> {
    let x = if x.is_double() { x.clamp(-746.0, 710.0) } else { x.clamp(-104.0, 89.0) };
    let reduced = Reduced::new(a, x, 2.0 * Precision::of(x).bias);
    scale(reduced.excess(a) + 1.0, reduced.biased)
}

pub(super) fn exp2(a: Arithmetic, x: Term<'_>) -> Term<'_> {
    let (x, rounder) = (x.clamp(-151.0, 129.0), SINGLE.rounder + 2.0 * SINGLE.bias);
    let rounded = x + rounder;
    let r = x - (rounded - rounder);
    scale(a.polynomial(r, &EXP2), rounded.bits())
}

pub(super) fn expm1(a: Arithmetic, x: Term<'_>) -> Term<'_> {
    // It finds half of the result, since the whole power may overflow.
    let Reduced { biased, r, curve } = Reduced::new(a, x.clamp(-20.0, 89.0), SINGLE.bias - 1.0);
    let power = SINGLE.power_of_two(biased);
    // Where these terms cancel, their sum is exact.
    let linear = a.mul_add(power, r, power - 0.5);
    let half = a.mul_add(power * r, r * curve, linear);
    (half + half).unless(x.abs().is_below(2e-8), x)
}

pub(super) fn tanh(a: Arithmetic, x: Term<'_>) -> Term<'_> {
    let exp_less_one = twice_less_one(a, x.abs().with(Op::FMin, 10.0));
    x.sign_times(exp_less_one / (exp_less_one + 2.0))
}

/// It spends a polynomial more than `tanh` to round less.
pub(super) fn double_tanh(a: Arithmetic, x: Term<'_>) -> Term<'_> {
    let size = x.abs().with(Op::FMin, 20.0);
    let square = size * size;
    let small = a.mul_add(square * size, a.polynomial(square, &DOUBLE_TANH), size);
    let large = x.like(1.0) - x.like(2.0) / (twice_less_one(a, size) + 2.0);
    x.sign_times(large.unless(size.is_below(TANH_SPLIT), small))
}

/// `e^2x - 1`, for an `x` that is not large.
fn twice_less_one(a: Arithmetic, x: Term<'_>) -> Term<'_> {
    let precision = Precision::of(x);
    let reduced = Reduced::new(a, x + x, precision.bias);
    let power = precision.power_of_two(reduced.biased);
    a.mul_add(power, reduced.excess(a), power - 1.0)
}

pub(super) fn erf(a: Arithmetic, x: Term<'_>) -> Term<'_> {
    let size = x.abs().with(Op::FMin, 4.0);
    // `p x + x` rounds less than a polynomial with one in it.
    let small = a.mul_add(a.polynomial(size * size, &ERF_SMALL), size, size);
    let exponent = a.mul_add(a.polynomial(size, &ERF_LARGE), -size, -size);
    let reduced = Reduced::new(a, exponent, SINGLE.bias);
    let power = SINGLE.power_of_two(reduced.biased);
    // The product is exact, so nothing would come of fusing it.
    let large = x.like(1.0) - power - power * reduced.excess(a);
    x.sign_times(large.unless(size.is_below(ERF_SPLIT), small))
}
