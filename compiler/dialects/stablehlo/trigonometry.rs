//! Circular and hyperbolic functions of complex numbers, and their inverses.
//!
//! The inverses are those of Kahan's "Branch Cuts for Complex Elementary Functions", which keep the signs of zeros.

use super::term::Term;

pub fn acos(z: Term<'_>) -> Term<'_> {
    let [below, above] = roots(z);
    let im = above.re() * below.im() - above.im() * below.re();
    (below.re().with("math.atan2", above.re()) * 2.0).and_imaginary(im.apply("math.asinh"))
}

pub fn asin(z: Term<'_>) -> Term<'_> {
    let [below, above] = roots(z);
    let cosine = below.re() * above.re() - below.im() * above.im();
    let im = below.re() * above.im() - below.im() * above.re();
    z.re().with("math.atan2", cosine).and_imaginary(im.apply("math.asinh"))
}

/// The square roots of `1 - z` and of `1 + z`.
fn roots(z: Term<'_>) -> [Term<'_>; 2] {
    [(1.0 - z.re()).and_imaginary(-z.im()).sqrt(), (1.0 + z.re()).and_imaginary(z.im()).sqrt()]
}

pub fn acosh(z: Term<'_>) -> Term<'_> {
    let angle = acos(z);
    angle.im().abs().and_imaginary(angle.re().with("math.copysign", z.im()))
}

pub fn atanh(z: Term<'_>) -> Term<'_> {
    let (x, y) = (z.re().abs(), z.im());
    let re = (4.0 * x / ((1.0 - x) * (1.0 - x) + y * y)).apply("math.log1p") / 4.0;
    let im = (2.0 * y).with("math.atan2", (1.0 - x) * (1.0 + x) - y * y) / 2.0;
    // The squares would overflow.
    let size = z.abs();
    let is_large = size.is("gt", 1e150);
    let re = re.unless(is_large, x / size / size).unless(size.is("eq", f64::INFINITY), 0);
    let im = im.unless(is_large, y.constant(std::f64::consts::FRAC_PI_2).with("math.copysign", y));
    re.with("math.copysign", z.re()).and_imaginary(im)
}

pub fn asinh(z: Term<'_>) -> Term<'_> {
    swapped(asin(swapped(z)))
}

pub fn atan(z: Term<'_>) -> Term<'_> {
    swapped(atanh(swapped(z)))
}

pub fn sinh(z: Term<'_>) -> Term<'_> {
    with_angle(z, ["math.sinh", "math.cosh"])
}

pub fn cosh(z: Term<'_>) -> Term<'_> {
    with_angle(z, ["math.cosh", "math.sinh"])
}

/// Two functions of the real part, times the cosine and the sine of the imaginary part.
fn with_angle<'t>(z: Term<'t>, functions: [&'static str; 2]) -> Term<'t> {
    let ([first, second], angle) = (functions.map(|name| z.re().apply(name)), z.im());
    // On the real axis, an overflow would give a NaN.
    let second = second.unless(angle.is("eq", 0), z.re().constant(1).with("math.copysign", second));
    (first * angle.apply("math.cos")).and_imaginary(second * angle.apply("math.sin"))
}

/// `complex.sin` and `complex.cos` subtract two exponentials, which leaves no digits near the real axis.
pub fn sin(z: Term<'_>) -> Term<'_> {
    swapped(sinh(swapped(z)))
}

pub fn cos(z: Term<'_>) -> Term<'_> {
    cosh(swapped(z)).conjugate()
}

/// Exchanging the parts before and after an odd function turns it into its hyperbolic twin.
fn swapped(z: Term<'_>) -> Term<'_> {
    z.im().and_imaginary(z.re())
}
