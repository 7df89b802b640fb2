//! Logarithms. With `s = f / (2 + f)`, `ln(1 + f)` is `2 atanh(s)`, whose series converges fast.

use std::f64::consts::{FRAC_1_SQRT_2, LOG2_E};

use super::{Arithmetic, Precision};
use crate::lir::{Op, Term};

/// `(2 atanh(s) / s - 2) / s^2`, in `s^2`.
const LOG: [f64; 3] = [0.66666776, 0.39977577, 0.29871053];
const DOUBLE_LOG: [f64; 7] = [
    0.6666666666666735,
    0.3999999999940935,
    0.28571428743686694,
    0.22222198428939904,
    0.1818357235758314,
    0.15313832082513448,
    0.14798259739962277,
];

/// A positive number as `2^n (1 + f)`, with `1 + f` between the square roots of a half and of two.
pub(super) struct Split<'t> {
    pub n: Term<'t>,
    pub f: Term<'t>,
}

impl<'t> Split<'t> {
    pub fn new(x: Term<'t>) -> Self {
        let precision = Precision::of(x);
        let (is_subnormal, shift) = (x.is_below(precision.smallest_normal), precision.fraction_bits());
        let Self { n, f } = Self::of_normal(x.unless(is_subnormal, x * (1u64 << shift) as f64));
        Self { n: n - x.like(0.0).unless(is_subnormal, shift), f }
    }

    fn of_normal(x: Term<'t>) -> Self {
        let precision = Precision::of(x);
        let (lowest, fraction_bits) = (precision.bits_of(FRAC_1_SQRT_2), precision.fraction_bits());
        let raised = x.bits().with(Op::Add, precision.bits_of(1.0) - lowest);
        let fraction = (raised & ((1 << fraction_bits) - 1)).with(Op::Add, lowest);
        // The exponent becomes a float as the low bits of the rounder: x86-64 cannot convert vectors of `i64`.
        let rounded = raised.with(Op::ShrU, fraction_bits) | precision.bits_of(precision.rounder);
        let n = precision.with_bits(rounded) - (precision.rounder + precision.bias);
        Self { n, f: precision.with_bits(fraction) - 1.0 }
    }

    /// `ln(1 + f) - f`, as two factors.
    fn shortfall(&self, a: Arithmetic) -> (Term<'t>, Term<'t>) {
        let s = self.f / (self.f + 2.0);
        let curve = a.polynomial(s * s, if s.is_double() { &DOUBLE_LOG } else { &LOG });
        (s, a.mul_add(s * s, curve, -self.f))
    }

    /// The logarithm, and a small `correction`.
    fn ln(&self, a: Arithmetic, correction: Option<Term<'t>>) -> Term<'t> {
        let ([high, low], (s, gap)) = (Precision::of(self.f).ln_2, self.shortfall(a));
        let least = correction.map_or_else(|| self.n * low, |correction| a.mul_add(self.n, low, correction));
        a.mul_add(self.n, high, self.f + a.mul_add(s, gap, least))
    }
}

/// `result`, but the logarithm of `x` where that is not finite.
pub(super) fn with_limits<'t>(x: Term<'t>, result: Term<'t>) -> Term<'t> {
    let limit = x.unless(x.is_below(0.0), f64::NAN).unless(x.equals(0.0), f64::NEG_INFINITY);
    limit.unless(x.like(0.0).is_below(x) & x.is_below(f64::INFINITY), result)
}

pub(super) fn log(a: Arithmetic, x: Term<'_>) -> Term<'_> {
    with_limits(x, Split::new(x).ln(a, None))
}

pub(super) fn log2(a: Arithmetic, x: Term<'_>) -> Term<'_> {
    let split = Split::new(x);
    let (s, gap) = split.shortfall(a);
    // Most of `f log2(e)` is `f` itself, which is exact.
    let rest = a.mul_add(split.f, LOG2_E - 1.0, s * gap * LOG2_E);
    with_limits(x, split.n + (split.f + rest))
}

pub(super) fn log1p(a: Arithmetic, x: Term<'_>) -> Term<'_> {
    let sum = x + 1.0;
    let lost = x - (sum - 1.0);
    x.sign_times(with_limits(sum, Split::of_normal(sum).ln(a, Some(lost / sum))))
}
