//! The table of functions that work element by element on operands of one type.

use super::arithmetic::{self, unless_shifted_out, widened};
use super::checks::Kinds;
use super::term::Term;
use super::{special, trigonometry};
use crate::ir::Type;

#[derive(Clone, Copy)]
pub struct Function {
    pub name: &'static str,
    pub arity: usize,
    pub takes: Kinds,
    pub gives: Gives,
    pub formula: Formula,
}

type Formula = for<'t> fn(&[Term<'t>]) -> Term<'t>;

/// The result's element, by that of the operands.
#[derive(Clone, Copy)]
pub enum Gives {
    Same,
    Truth,
    Part,
    Complex,
}

const fn unary(name: &'static str, takes: Kinds, formula: Formula) -> Function {
    Function { name, arity: 1, takes, gives: Gives::Same, formula }
}

const fn binary(name: &'static str, takes: Kinds, formula: Formula) -> Function {
    Function { arity: 2, ..unary(name, takes, formula) }
}

impl Function {
    const fn giving(self, gives: Gives) -> Self {
        Self { gives, ..self }
    }
}

#[rustfmt::skip]
pub const FUNCTIONS: &[Function] = &[
    binary("stablehlo.add", Kinds::ANY, |x| arithmetic::add(x[0], x[1])),
    binary("stablehlo.subtract", Kinds::NUMBERS, |x| x[0] - x[1]),
    binary("stablehlo.multiply", Kinds::ANY, |x| x[0] * x[1]),
    binary("stablehlo.divide", Kinds::NUMBERS, |x| arithmetic::divide(x[0], x[1])),
    binary("stablehlo.remainder", Kinds::REAL, |x| arithmetic::remainder(x[0], x[1])),
    binary("stablehlo.power", Kinds::NUMBERS, |x| arithmetic::power(x[0], x[1])),
    binary("stablehlo.maximum", Kinds::ANY, |x| arithmetic::maximum(x[0], x[1])),
    binary("stablehlo.minimum", Kinds::ANY, |x| arithmetic::minimum(x[0], x[1])),
    unary("stablehlo.negate", Kinds::NUMBERS, |x| -x[0]),
    unary("stablehlo.abs", Kinds::SIGNED, |x| x[0].abs()).giving(Gives::Part),
    unary("stablehlo.sign", Kinds::SIGNED, |x| arithmetic::sign(x[0])),

    binary("stablehlo.and", Kinds::BITS, |x| x[0] & x[1]),
    binary("stablehlo.or", Kinds::BITS, |x| x[0] | x[1]),
    binary("stablehlo.xor", Kinds::BITS, |x| x[0] ^ x[1]),
    unary("stablehlo.not", Kinds::BITS, |x| !x[0]),
    binary("stablehlo.shift_left", Kinds::INTEGERS, |x| unless_shifted_out(x[0] << x[1], x[1])),
    binary("stablehlo.shift_right_logical", Kinds::INTEGERS, |x| unless_shifted_out(x[0] >> x[1], x[1])),
    binary("stablehlo.shift_right_arithmetic", Kinds::INTEGERS, |x| arithmetic::shift_right_arithmetic(x[0], x[1])),
    unary("stablehlo.count_leading_zeros", Kinds::INTEGERS, |x| x[0].apply("math.ctlz")),
    unary("stablehlo.popcnt", Kinds::INTEGERS, |x| x[0].apply("math.ctpop")),

    unary("stablehlo.ceil", Kinds::FLOATS, |x| x[0].apply("math.ceil")),
    unary("stablehlo.floor", Kinds::FLOATS, |x| x[0].apply("math.floor")),
    unary("stablehlo.round_nearest_afz", Kinds::FLOATS, |x| x[0].apply("math.round")),
    unary("stablehlo.round_nearest_even", Kinds::FLOATS, |x| x[0].apply("math.roundeven")),
    unary("stablehlo.is_finite", Kinds::FLOATS, |x| single(x[0]).abs().is("lt", f64::INFINITY)).giving(Gives::Truth),

    binary("stablehlo.complex", Kinds::PARTS, |x| x[0].and_imaginary(x[1])).giving(Gives::Complex),
    unary("stablehlo.real", Kinds::INEXACT, |x| x[0].re()).giving(Gives::Part),
    unary("stablehlo.imag", Kinds::INEXACT, |x| x[0].im()).giving(Gives::Part),

    unary("stablehlo.sqrt", Kinds::INEXACT, |x| x[0].sqrt()),
    unary("stablehlo.rsqrt", Kinds::INEXACT, |x| either(x, "math.rsqrt", "complex.rsqrt")),
    unary("stablehlo.cbrt", Kinds::INEXACT, |x| arithmetic::cube_root(x[0])),
    unary("stablehlo.exponential", Kinds::INEXACT, |x| x[0].exp()),
    unary("stablehlo.exponential_minus_one", Kinds::INEXACT, |x| either(x, "math.expm1", "complex.expm1")),
    unary("stablehlo.log", Kinds::INEXACT, |x| x[0].log()),
    unary("stablehlo.log_plus_one", Kinds::INEXACT, |x| arithmetic::log_plus_one(x[0])),
    unary("stablehlo.logistic", Kinds::INEXACT, |x| widened(&Type::F32, x, |x| 1.0 / (1.0 + (-x[0]).exp()))),
    unary("stablehlo.sine", Kinds::INEXACT, |x| real_or(x, "math.sin", trigonometry::sin)),
    unary("stablehlo.cosine", Kinds::INEXACT, |x| real_or(x, "math.cos", trigonometry::cos)),
    unary("stablehlo.tan", Kinds::INEXACT, |x| either(x, "math.tan", "complex.tan")),
    unary("stablehlo.tanh", Kinds::INEXACT, |x| either(x, "math.tanh", "complex.tanh")),
    binary("stablehlo.atan2", Kinds::INEXACT, |x| either(x, "math.atan2", "complex.atan2")),

    unary("chlo.acos", Kinds::INEXACT, |x| real_or(x, "math.acos", trigonometry::acos)),
    unary("chlo.acosh", Kinds::INEXACT, |x| real_or(x, "math.acosh", trigonometry::acosh)),
    unary("chlo.asin", Kinds::INEXACT, |x| real_or(x, "math.asin", trigonometry::asin)),
    unary("chlo.asinh", Kinds::INEXACT, |x| real_or(x, "math.asinh", trigonometry::asinh)),
    unary("chlo.atan", Kinds::INEXACT, |x| real_or(x, "math.atan", trigonometry::atan)),
    unary("chlo.atanh", Kinds::INEXACT, |x| real_or(x, "math.atanh", trigonometry::atanh)),
    unary("chlo.cosh", Kinds::INEXACT, |x| real_or(x, "math.cosh", trigonometry::cosh)),
    unary("chlo.sinh", Kinds::INEXACT, |x| real_or(x, "math.sinh", trigonometry::sinh)),
    unary("chlo.tan", Kinds::INEXACT, |x| either(x, "math.tan", "complex.tan")),
    unary("chlo.conj", Kinds::INEXACT, |x| x[0].conjugate()),
    unary("chlo.square", Kinds::NUMBERS, |x| x[0] * x[0]),
    binary("chlo.mulhi", Kinds::INTEGERS, |x| arithmetic::multiply_high(x[0], x[1])),
    binary("chlo.next_after", Kinds::FLOATS, |x| arithmetic::next_after(x[0], x[1])),
    unary("chlo.is_inf", Kinds::FLOATS, |x| single(x[0]).abs().is("eq", f64::INFINITY)).giving(Gives::Truth),
    unary("chlo.is_pos_inf", Kinds::FLOATS, |x| single(x[0]).is("eq", f64::INFINITY)).giving(Gives::Truth),
    unary("chlo.is_neg_inf", Kinds::FLOATS, |x| single(x[0]).is("eq", f64::NEG_INFINITY)).giving(Gives::Truth),

    unary("chlo.erf", Kinds::FLOATS, |x| x[0].apply("math.erf")),
    unary("chlo.erfc", Kinds::FLOATS, |x| x[0].apply("math.erfc")),
    unary("chlo.erf_inv", Kinds::FLOATS, |x| widened(&Type::F32, x, |x| special::erf_inv(x[0]))),
    unary("chlo.lgamma", Kinds::FLOATS, |x| widened(&Type::F64, x, |x| special::lgamma(x[0]))),
    unary("chlo.digamma", Kinds::FLOATS, |x| widened(&Type::F64, x, |x| special::digamma(x[0]))),
    unary("chlo.bessel_i1e", Kinds::FLOATS, |x| widened(&Type::F64, x, |x| special::bessel_i1e(x[0]))),
    binary("chlo.zeta", Kinds::FLOATS, |x| widened(&Type::F64, x, |x| special::zeta(x[0], x[1]))),
    binary("chlo.polygamma", Kinds::FLOATS, |x| widened(&Type::F64, x, |x| special::polygamma(x[0], x[1]))),
];

/// The function whose name ends in `verb`. StableHLO and CHLO mean the same by a name that both have.
pub fn find(verb: &str) -> Option<&'static Function> {
    FUNCTIONS.iter().find(|function| function.name.split_once('.').is_some_and(|(_, own)| own == verb))
}

/// A float in at least 32 bits, since the smallest formats have no infinity.
pub fn single(x: Term<'_>) -> Term<'_> {
    if x.width() < 32 { x.to(&Type::F32) } else { x }
}

fn either<'t>(x: &[Term<'t>], real: &'static str, complex: &'static str) -> Term<'t> {
    let name = if x[0].is_complex() { complex } else { real };
    if let [x, y] = *x { x.with(name, y) } else { x[0].apply(name) }
}

fn real_or<'t>(x: &[Term<'t>], real: &'static str, complex: fn(Term<'_>) -> Term<'_>) -> Term<'t> {
    if x[0].is_complex() { widened(&Type::F64, x, |z| complex(z[0])) } else { x[0].apply(real) }
}
