//! Arithmetic on single numbers. Unlike arith's, each result is defined, and is the one that XLA gives.

use super::term::Term;
use crate::float::{FloatFormat, Specials};
use crate::ir::Type;

pub fn add<'t>(x: Term<'t>, y: Term<'t>) -> Term<'t> {
    if x.ty() == Type::I1 { x | y } else { x + y }
}

/// A division by zero gives all ones, and one that overflows gives the dividend.
pub fn divide<'t>(x: Term<'t>, y: Term<'t>) -> Term<'t> {
    if x.ty().is_int() { (x / safe_divisor(x, y)).unless(y.is("eq", 0), -1) } else { x / y }
}

/// A division by zero leaves the dividend.
pub fn remainder<'t>(x: Term<'t>, y: Term<'t>) -> Term<'t> {
    if x.ty().is_int() { (x % safe_divisor(x, y)).unless(y.is("eq", 0), x) } else { x % y }
}

fn safe_divisor<'t>(x: Term<'t>, y: Term<'t>) -> Term<'t> {
    let nonzero = y.unless(y.is("eq", 0), 1);
    if x.ty().is_unsigned() {
        return nonzero;
    }
    nonzero.unless(y.is("eq", -1) & x.is("eq", -1 << (x.width() - 1)), 1)
}

pub fn power<'t>(x: Term<'t>, y: Term<'t>) -> Term<'t> {
    match x.ty() {
        Type::Complex(_) => x.with("complex.pow", y),
        ty if ty.is_float() => x.with("math.powf", y),
        // Half of the exponent cannot be taken for a negative number.
        ty if ty.is_unsigned() => (x * x).with("math.ipowi", y >> 1) * x.unless((y & 1).is("eq", 0), 1),
        _ => x.with("math.ipowi", y),
    }
}

/// `shifted`, unless all bits of `x` are shifted out.
pub fn unless_shifted_out<'t>(shifted: Term<'t>, amount: Term<'t>) -> Term<'t> {
    shifted.unless(amount.unsigned_bits().is("ge", i64::from(amount.width())), 0)
}

pub fn shift_right_arithmetic<'t>(x: Term<'t>, amount: Term<'t>) -> Term<'t> {
    x.with("arith.shrsi", amount.with("arith.minui", i64::from(x.width()) - 1))
}

/// The upper half of the full product.
pub fn multiply_high<'t>(x: Term<'t>, y: Term<'t>) -> Term<'t> {
    let wide = Type::int(2 * x.width());
    ((x.to(&wide) * y.to(&wide)) >> i64::from(x.width())).to(&x.ty())
}

pub fn sign(x: Term<'_>) -> Term<'_> {
    match x.ty() {
        Type::Complex(_) => x.apply("complex.sign"),
        ty if ty.is_float() => x.unless(ieee(x).abs().is("gt", 0), x.constant(1).with("math.copysign", x)),
        _ => x.with("arith.maxsi", -1).with("arith.minsi", 1),
    }
}

/// As `Builder::compare`. Complex numbers are ordered by their real parts first.
pub fn compare<'t>(relation: &str, x: Term<'t>, y: Term<'t>) -> Term<'t> {
    if !x.is_complex() {
        return x.is(relation, y);
    }
    x.re().is(relation, y.re()).unless(x.re().is("eq", y.re()), x.im().is(relation, y.im()))
}

/// The same number in a format that follows IEEE 754, as those of 8 bits or fewer may not.
pub fn ieee(x: Term<'_>) -> Term<'_> {
    if x.ty().is_small_float() { x.to(&Type::F32) } else { x }
}

/// An integer that orders floats as IEEE 754's `totalOrder` does.
pub fn total_order(x: Term<'_>) -> Term<'_> {
    let bits = ieee(x).signed_bits();
    bits ^ (bits.with("arith.shrsi", i64::from(bits.width()) - 1) >> 1)
}

pub fn maximum<'t>(x: Term<'t>, y: Term<'t>) -> Term<'t> {
    if x.is_complex() { y.unless(compare("gt", x, y) | x.re().is_nan(), x) } else { x.map(|b, x| b.max(x, y)) }
}

pub fn minimum<'t>(x: Term<'t>, y: Term<'t>) -> Term<'t> {
    if x.is_complex() { y.unless(compare("lt", x, y) | x.re().is_nan(), x) } else { x.map(|b, x| b.min(x, y)) }
}

pub fn cube_root(x: Term<'_>) -> Term<'_> {
    if !x.is_complex() {
        return x.apply("math.cbrt");
    }
    let (scaled, is_halved) = x.halved_if_huge();
    let root = scaled.abs().apply("math.cbrt");
    let (size, angle) = (root.unless(is_halved, root * 2f64.cbrt()), x.im().with("math.atan2", x.re()) / 3.0);
    (size * angle.apply("math.cos")).and_imaginary((size * angle.apply("math.sin")).unless(angle.is("eq", 0), angle))
}

pub fn log_plus_one(x: Term<'_>) -> Term<'_> {
    if !x.is_complex() {
        return x.apply("math.log1p");
    }
    // Near -1 the sum is exact, and `complex.log1p` loses its digits.
    let sum = (x.re() + 1.0).and_imaginary(x.im());
    x.apply("complex.log1p").unless(sum.abs().is("lt", 0.5), sum.log())
}

/// The neighbour of `x` on the side of `y`.
pub fn next_after<'t>(x: Term<'t>, y: Term<'t>) -> Term<'t> {
    let (bits, grows) = (x.signed_bits(), x.is("lt", y) ^ x.is("lt", 0));
    let mut neighbour = (bits - 1).unless(grows, bits + 1).bitcast(&x.ty());
    if matches!(x.ty(), Type::Float(FloatFormat::Small(format)) if format.specials() == Specials::NanForMinusZero) {
        neighbour = neighbour.unless(neighbour.is_nan(), 0);
    }
    let least = bits.constant(1).bitcast(&x.ty()).with("math.copysign", y);
    neighbour.unless(x.is("eq", 0), least).unless(x.is("eq", y), y).unless(x.is_nan() | y.is_nan(), f64::NAN)
}

/// What `formula` gives for floats or complex numbers whose parts are at least as wide as `least`, rounded once.
pub fn widened<'t>(least: &Type, x: &[Term<'t>], formula: impl FnOnce(&[Term<'t>]) -> Term<'t>) -> Term<'t> {
    let ty = x[0].ty();
    let wide = match &ty {
        Type::Complex(part) if part.bits() < least.bits() => Type::Complex(least.clone().into()),
        _ if ty.is_float() && ty.bits() < least.bits() => least.clone(),
        _ => ty.clone(),
    };
    formula(&Vec::from_iter(x.iter().map(|x| x.to(&wide)))).to(&ty)
}
