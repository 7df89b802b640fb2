//! `pow` of `f32`s. It works in `f64`, since the exponent magnifies the logarithm's error, and so is exact where the
//! result is an `f32`.

use super::logarithms::{Split, with_limits};
use super::{Arithmetic, DOUBLE, SINGLE};
use crate::lir::{Op, Scalar, Term};

/// `2 atanh(s) / (s ln(2))`, in `s^2`.
const LOG2: [f64; 5] =
    [2.8853900817902027, 0.9617966731999966, 0.5770836115889315, 0.41167113417478546, 0.3407593625929793];
/// `2^r`, for `|r| <= 1 / 2`.
const EXP2: [f64; 7] = [
    1.0,
    0.6931472028552043,
    0.24022647913617576,
    0.055503324707912825,
    0.009618437358111345,
    0.0013398874556723105,
    0.00015353362072963392,
];
/// Up to this constant exponent, a few products are much less work.
const MOST_FACTORS: f64 = 16.0;

pub(super) fn pow<'t>(a: Arithmetic, x: Term<'t>, y: Term<'t>) -> Term<'t> {
    let constant = y.builder.borrow().bits(y.value).map(|bits| SINGLE.format.decode(bits));
    match constant {
        Some(2.0) => x * x,
        Some(count) if count.fract() == 0.0 && (1.0..=MOST_FACTORS).contains(&count.abs()) => {
            let product = product(x.to_float(Scalar::F64), count.abs() as u32);
            let power = if count < 0.0 { product.like(1.0) / product } else { product };
            power.to_float(Scalar::F32)
        }
        _ => any_power(a, x, y),
    }
}

fn product(factor: Term<'_>, count: u32) -> Term<'_> {
    match count {
        1 => factor,
        _ if count % 2 == 1 => product(factor, count - 1) * factor,
        _ => product(factor * factor, count / 2),
    }
}

fn any_power<'t>(a: Arithmetic, x: Term<'t>, y: Term<'t>) -> Term<'t> {
    let size = x.abs();
    let power = positive_power(a, size, y).unless(y.equals(0.0) | size.equals(1.0), 1.0);

    // An infinite exponent counts as even.
    let is_integer = |number: Term<'t>| number.map(|b, own| b.apply(Op::RoundEven, &[own])).equals(number);
    let is_odd = is_integer(y) & !is_integer(y * 0.5);
    let is_complex = x.is_below(0.0) & size.is_below(f64::INFINITY) & !is_integer(y);
    power.unless(is_odd, x.sign_times(power)).unless(is_complex, f64::NAN)
}

fn positive_power<'t>(a: Arithmetic, x: Term<'t>, y: Term<'t>) -> Term<'t> {
    let Split { n, f } = Split::new(x);
    let [n, f, y] = [with_limits(x, n), f, y].map(|term| term.to_float(Scalar::F64));
    let s = f / (f + 2.0);
    let logarithm = a.mul_add(s, a.polynomial(s * s, &LOG2), n);

    // Rounding to `f32` sees to overflow and to subnormals.
    let (exponent, rounder) = ((y * logarithm).clamp(-160.0, 160.0), DOUBLE.rounder + DOUBLE.bias);
    let rounded = exponent + rounder;
    let fraction = a.polynomial(exponent - (rounded - rounder), &EXP2);
    (fraction * DOUBLE.power_of_two(rounded.bits())).to_float(Scalar::F32)
}
