//! The common functions of libm as straight code, which vectorises.
//!
//! The polynomials are minimax fits of the relative error. Nothing is fused unless the source allows it, so all targets
//! give the same bits. `docs/performance.md` has the errors.

mod exponentials;
mod logarithms;
mod powers;
mod trigonometry;

use std::cell::RefCell;
use std::f64::consts::LN_2;

use crate::float::FloatFormat;
use crate::lir::{Builder, Op, Operand, Relax, Scalar, Term, Value};

pub(crate) fn is_inlined(op: Op, scalar: Scalar) -> bool {
    formula(op, scalar).is_some()
}

/// If it `fuses`, products and sums become `Op::Fma`.
pub(super) fn inline(b: &mut Builder, op: Op, args: &[Value], fuses: bool) -> Option<Value> {
    let scalar = b.ty(args[0]).scalar;
    let formula = formula(op, scalar)?;
    b.relax = Relax::default();
    let builder = RefCell::new(b);
    // Halves are rounded only at the end.
    let working = if scalar == Scalar::F64 { scalar } else { Scalar::F32 };
    let operand = |at: usize| Term { builder: &builder, value: args[at] }.to_float(working);
    let result = match formula {
        Formula::Unary(formula) => formula(Arithmetic { fuses }, operand(0)),
        Formula::Binary(formula) => formula(Arithmetic { fuses }, operand(0), operand(1)),
    };
    Some(result.to_float(scalar).value)
}

enum Formula {
    Unary(for<'t> fn(Arithmetic, Term<'t>) -> Term<'t>),
    Binary(for<'t> fn(Arithmetic, Term<'t>, Term<'t>) -> Term<'t>),
}

fn formula(op: Op, scalar: Scalar) -> Option<Formula> {
    use Formula::{Binary, Unary};
    let Op::Math(function) = op else { return None };
    Some(match *function.0 {
        "exp" => Unary(exponentials::exp),
        "log" => Unary(logarithms::log),
        "tanh" if scalar == Scalar::F64 => Unary(exponentials::double_tanh),
        _ if scalar == Scalar::F64 => return None,
        "exp2" => Unary(exponentials::exp2),
        "expm1" => Unary(exponentials::expm1),
        "tanh" => Unary(exponentials::tanh),
        "erf" => Unary(exponentials::erf),
        "log2" => Unary(logarithms::log2),
        "log1p" => Unary(logarithms::log1p),
        "pow" => Binary(powers::pow),
        "sin" => Unary(trigonometry::sin),
        "cos" => Unary(trigonometry::cos),
        _ => return None,
    })
}

/// How products and sums are rounded.
#[derive(Clone, Copy)]
struct Arithmetic {
    fuses: bool,
}

impl Arithmetic {
    fn mul_add<'t>(self, x: Term<'t>, factor: impl Operand, addend: impl Operand) -> Term<'t> {
        if !self.fuses {
            return x * factor + addend;
        }
        let (factor, addend) = (x.like(factor), x.like(addend));
        x.map(|b, x| b.apply(Op::Fma, &[x, factor.value, addend.value]))
    }

    /// The constant comes first.
    fn polynomial<'t>(self, x: Term<'t>, coefficients: &[f64]) -> Term<'t> {
        if x.is_double() {
            return self.estrin(x, coefficients.iter().map(|&coefficient| x.like(coefficient)).collect());
        }
        let (&last, rest) = coefficients.split_last().expect("a polynomial has a coefficient");
        rest.iter().rev().fold(x.like(last), |sum, &coefficient| self.mul_add(sum, x, coefficient))
    }

    /// Estrin's scheme rounds more than Horner's, but the formulas in `f64` are so long that its short chains pay.
    fn estrin<'t>(self, x: Term<'t>, terms: Vec<Term<'t>>) -> Term<'t> {
        let join = |pair: &[Term<'t>]| if let [low, high] = *pair { self.mul_add(high, x, low) } else { pair[0] };
        let pairs: Vec<_> = terms.chunks(2).map(join).collect();
        if let [sum] = *pairs { sum } else { self.estrin(x * x, pairs) }
    }
}

/// What the formulas need to know of `f32` and of `f64`.
struct Precision {
    format: FloatFormat,
    bias: f64,
    smallest_normal: f64,
    /// A sum with this is rounded to an integer, which then stands in the low bits.
    rounder: f64,
    /// `ln(2)` as a sum. The first part has so few bits that its product with an exponent is exact.
    ln_2: [f64; 2],
}

const SINGLE: Precision = Precision {
    format: FloatFormat::F32,
    bias: 127.0,
    smallest_normal: f32::MIN_POSITIVE as f64,
    rounder: (3u64 << 22) as f64,
    ln_2: [355.0 / 512.0, LN_2 - 355.0 / 512.0],
};

const DOUBLE: Precision = Precision {
    format: FloatFormat::F64,
    bias: 1023.0,
    smallest_normal: f64::MIN_POSITIVE,
    rounder: (3u64 << 51) as f64,
    ln_2: [2_977_044_471.0 / (1u64 << 32) as f64, 1.9082149292705877e-10],
};

impl Precision {
    fn of(x: Term<'_>) -> &'static Self {
        if x.is_double() { &DOUBLE } else { &SINGLE }
    }

    fn fraction_bits(&self) -> i64 {
        self.format.fraction_bits().into()
    }

    fn bits_of(&self, number: f64) -> i64 {
        self.format.encode(number) as i64
    }

    fn with_bits<'t>(&self, bits: Term<'t>) -> Term<'t> {
        bits.map(|b, bits| b.convert(Op::Bitcast, bits, Scalar::Float(self.format)))
    }

    /// `biased` is an integer with the exponent's field in its low bits.
    fn power_of_two<'t>(&self, biased: Term<'t>) -> Term<'t> {
        self.with_bits(biased.with(Op::Shl, self.fraction_bits()))
    }
}

impl Term<'_> {
    fn is_double(self) -> bool {
        self.builder.borrow().ty(self.value).scalar == Scalar::F64
    }

    fn to_float(self, scalar: Scalar) -> Self {
        self.map(|b, own| b.convert(Op::FloatToFloat, own, scalar))
    }

    fn bits(self) -> Self {
        self.map(Builder::bits_of)
    }

    /// A NaN stays one.
    fn clamp(self, low: f64, high: f64) -> Self {
        self.with(Op::FMax, low).with(Op::FMin, high)
    }
}
