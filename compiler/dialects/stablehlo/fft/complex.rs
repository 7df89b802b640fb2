//! Complex numbers with their parts apart, so that arithmetic on them vectorises, and roots of unity.

use std::f64::consts::TAU;

use crate::diagnostics::Result;
use crate::dialects::build::Indexed;
use crate::dialects::stablehlo::constants::table;
use crate::dialects::stablehlo::term::{Term, evaluate};
use crate::ir::{Builder, Type, ValueId};

/// The real parts and the imaginary parts, as two tensors or as two numbers.
pub type Planes = [ValueId; 2];

/// As `Builder::generate`, for both parts.
pub fn generate(
    b: &mut Builder,
    sizes: &[ValueId],
    element: &Type,
    inputs: &[Indexed],
    body: impl FnOnce(&mut Builder, &[ValueId]) -> Planes,
) -> Result<Planes> {
    let inits = [(); 2].map(|()| Indexed::along(b.empty(sizes, element.clone()), 0..sizes.len()));
    let planes = b.generic(sizes.len(), inputs, &inits, |b, cells| Ok(body(b, cells).into()))?;
    Ok([planes[0], planes[1]])
}

pub fn multiply(b: &mut Builder, first: Planes, second: Planes) -> Planes {
    evaluate(b, &[first, second].concat(), |x| Complex::of(x).times(Complex::of(&x[2..])).values())
}

#[derive(Clone, Copy)]
pub struct Complex<'t> {
    pub re: Term<'t>,
    pub im: Term<'t>,
}

impl<'t> Complex<'t> {
    /// From the first two of `parts`.
    pub fn of(parts: &[Term<'t>]) -> Self {
        Self { re: parts[0], im: parts[1] }
    }

    pub fn conjugate(self) -> Self {
        Self { im: -self.im, ..self }
    }

    pub fn times(self, other: Self) -> Self {
        Self { re: self.re * other.re - self.im * other.im, im: self.re * other.im + self.im * other.re }
    }

    pub fn plus(self, other: Self) -> Self {
        Self { re: self.re + other.re, im: self.im + other.im }
    }

    pub fn minus(self, other: Self) -> Self {
        Self { re: self.re - other.re, im: self.im - other.im }
    }

    pub fn scaled(self, factor: f64) -> Self {
        Self { re: self.re * factor, im: self.im * factor }
    }

    pub fn times_i(self) -> Self {
        Self { re: -self.im, im: self.re }
    }

    pub fn values(self) -> Planes {
        [self.re.value, self.im.value]
    }
}

/// The powers of a root of unity, as products from two constants of about √n numbers each.
pub struct Roots {
    fine_bits: u32,
    fine: Planes,
    coarse: Planes,
}

impl Roots {
    pub fn new(b: &mut Builder, order: i64) -> Self {
        let fine_bits = order.ilog2().div_ceil(2);
        let mut powers = |step: usize, end: i64| {
            let angles = || (0..end).step_by(step).map(|exponent| -TAU * exponent as f64 / order as f64);
            [table(b, angles().map(f64::cos)), table(b, angles().map(f64::sin))]
        };
        Self { fine_bits, fine: powers(1, 1 << fine_bits), coarse: powers(1 << fine_bits, order) }
    }

    /// A power for each point below `count`. Its exponent has to be below the order.
    pub fn table(
        &self,
        b: &mut Builder,
        count: ValueId,
        element: &Type,
        exponent: impl FnOnce(&mut Builder, ValueId) -> ValueId,
    ) -> Result<Planes> {
        generate(b, &[count], element, &[], |b, _| {
            let point = b.counter(0);
            let exponent = exponent(b, point);
            let (low, high) =
                (b.and(exponent, (1 << self.fine_bits) - 1), b.shift_right(exponent, i64::from(self.fine_bits)));
            let fine = self.fine.map(|plane| b.extract(plane, &[low]));
            let coarse = self.coarse.map(|plane| b.extract(plane, &[high]));
            multiply(b, fine, coarse).map(|part| b.cast("arith.truncf", part, element))
        })
    }
}
