//! CHLO's special functions. All but `erf_inv` are computed in `f64`.

use std::f64::consts::{FRAC_2_SQRT_PI, LN_2, PI, TAU};

use super::term::Term;
use crate::ir::Type;

/// B₂, B₄ and so on.
const BERNOULLI: [f64; 8] =
    [1.0 / 6.0, -1.0 / 30.0, 1.0 / 42.0, -1.0 / 30.0, 5.0 / 66.0, -691.0 / 2730.0, 7.0 / 6.0, -3617.0 / 510.0];

/// From here on, the asymptotic series with those numbers have the precision of `f64`.
const SHIFT: i64 = 10;

/// The sum of `coefficient(2k) B₂ₖ / z^(2k - 2)`.
fn bernoulli_series(z: Term<'_>, coefficient: fn(f64) -> f64) -> Term<'_> {
    let terms = BERNOULLI.iter().enumerate().map(|(at, number)| number * coefficient(2.0 * (at + 1) as f64));
    (1.0 / (z * z)).polynomial(terms.rev())
}

fn is_integer(x: Term<'_>) -> Term<'_> {
    x.is("eq", x.apply("math.floor"))
}

/// π times the distance from the nearest integer.
fn reduced_angle(x: Term<'_>) -> Term<'_> {
    (x - x.apply("math.roundeven")) * PI
}

/// Stirling's series, after a reflection for negative arguments and a shift for small ones.
pub fn lgamma(x: Term<'_>) -> Term<'_> {
    let y = x.unless(x.is("lt", 0), 1.0 - x);
    let is_small = y.is("lt", SHIFT);
    let z = y.unless(is_small, y + SHIFT);
    let skipped = (1..SHIFT).fold(y, |product, step| product * (y + step)).unless(!is_small, 1);
    let series = bernoulli_series(z, |n| 1.0 / (n * (n - 1.0))) / z;
    let positive = (z - 0.5) * (z.log() - 1.0) + (TAU.ln() - 1.0) / 2.0 + series - skipped.abs().log();
    let positive = positive.unless(y.is("eq", 1) | y.is("eq", 2), 0);
    let reflected = PI.ln() - reduced_angle(x).apply("math.sin").abs().log() - positive;
    positive.unless(x.is("lt", 0), reflected).unless(x.abs().is("eq", f64::INFINITY), f64::INFINITY)
}

/// The derivative of the steps of `lgamma`.
pub fn digamma(x: Term<'_>) -> Term<'_> {
    let y = x.unless(x.is("lt", 0), 1.0 - x);
    let z = y + SHIFT;
    let skipped = (1..SHIFT).fold(1.0 / y, |sum, step| sum + 1.0 / (y + step));
    let positive = z.log() - 0.5 / z - bernoulli_series(z, |n| 1.0 / n) / (z * z) - skipped;
    let reflected = positive - PI / reduced_angle(x).apply("math.tan");
    positive.unless(x.is("lt", 0), reflected).unless(x.is("le", 0) & is_integer(x), f64::NAN)
}

/// Hurwitz's function. Its terms with a negative base are the difference of two sums with positive ones.
pub fn zeta<'t>(x: Term<'t>, q: Term<'t>) -> Term<'t> {
    let (is_negative, is_even) = (q.is("lt", 0), is_integer(x / 2.0));
    let positive = sum_of_powers(x, q.unless(is_negative, q - q.apply("math.floor")));
    let [mirrored, beyond] = [q.apply("math.ceil") - q, 1.0 - q].map(|first| sum_of_powers(x, first));
    let reflected = (positive - mirrored + beyond).unless(is_even, positive + mirrored - beyond);
    let sum = positive.unless(is_negative, reflected);
    let at_pole = x.constant(f64::NAN).unless(is_even, f64::INFINITY);
    let sum = sum.unless(q.is("le", 0) & !is_integer(x), f64::NAN).unless(q.is("le", 0) & is_integer(q), at_pole);
    sum.unless(x.is("lt", 1), f64::NAN).unless(x.is("eq", 1), f64::INFINITY)
}

/// `zeta` for a positive `q`: some terms of its sum, and the Euler-Maclaurin formula for the rest.
fn sum_of_powers<'t>(x: Term<'t>, q: Term<'t>) -> Term<'t> {
    let power = |base: Term<'t>| base.with("math.powf", -x);
    let first = (1..SHIFT).fold(power(q), |sum, step| sum + power(q + step));
    let z = q + SHIFT;
    let last = power(z);
    let (mut rest, mut factor) = (last * (z / (x - 1.0) + 0.5), last * x / (z * 2.0));
    for (n, number) in (2..).step_by(2).zip(BERNOULLI) {
        rest = rest + factor * number;
        factor = factor * (x + (n - 1)) / z * (x + n) / (z * ((n + 1) * (n + 2)));
    }
    first + rest.unless(last.is("eq", 0), 0)
}

pub fn polygamma<'t>(n: Term<'t>, x: Term<'t>) -> Term<'t> {
    let size = lgamma(n + 1).exp() * zeta(n + 1, x);
    size.unless(is_integer(n / 2.0), -size)
        .unless(n.is("eq", 0), digamma(x))
        .unless(n.is("lt", 0) | !is_integer(n), f64::NAN)
}

/// The power series for small arguments, whose terms are all positive, and Hankel's expansion for large ones.
pub fn bessel_i1e(x: Term<'_>) -> Term<'_> {
    let coefficients = |count: i32, ratio: fn(f64) -> f64| {
        let next = |coefficient: &mut f64, k: i32| Some(std::mem::replace(coefficient, *coefficient * ratio(k.into())));
        Vec::from_iter((1..=count).scan(1.0, next)).into_iter().rev()
    };
    let size = x.abs();
    let small = (x * x / 4.0).polynomial(coefficients(36, |k| 1.0 / (k * (k + 1.0)))) * size / 2.0 * (-size).exp();
    let large = (1.0 / size).polynomial(coefficients(24, |k| ((2.0 * k - 1.0).powi(2) - 4.0) / (8.0 * k)));
    small.unless(size.is("gt", 20), large / (size * TAU).sqrt()).with("math.copysign", x)
}

/// The polynomials are those of Giles, "Approximating the erfinv function". They have the precision of `f32`.
pub fn erf_inv(x: Term<'_>) -> Term<'_> {
    #[rustfmt::skip]
    const CENTRE: [f64; 9] = [
        2.81022636e-08, 3.43273939e-07, -3.5233877e-06, -4.39150654e-06, 0.00021858087, -0.00125372503,
        -0.00417768164, 0.246640727, 1.50140941,
    ];
    #[rustfmt::skip]
    const TAILS: [f64; 9] = [
        -0.000200214257, 0.000100950558, 0.00134934322, -0.00367342844, 0.00573950773, -0.0076224613,
        0.00943887047, 1.00167406, 2.83297682,
    ];
    let size = x.abs();
    let w = -((1.0 - size) * (1.0 + size)).log();
    let mut y = (w.sqrt() - 3.0).polynomial(TAILS).unless(w.is("lt", 5), (w - 2.5).polynomial(CENTRE)) * size;
    if x.ty() == Type::F64 {
        // No `f32` is so near to 1, and there the polynomial is no guide.
        y = y.unless(w.is("gt", 16), (w + LN_2 - (w * PI).log() / 2.0).sqrt());
        // Halley's method.
        for _ in 0..2 {
            let excess = (y.apply("math.erf") - size).unless(size.is("gt", 0.5), 1.0 - size - y.apply("math.erfc"));
            y = y - excess / ((-y * y).exp() * FRAC_2_SQRT_PI + y * excess);
        }
    }
    y.unless(size.is("eq", 1), f64::INFINITY).with("math.copysign", x)
}
