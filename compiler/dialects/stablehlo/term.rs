//! Numbers that carry their builder, so that formulas can be written with operators.

use std::cell::RefCell;
use std::ops::{Add, BitAnd, BitOr, BitXor, Div, Mul, Neg, Not, Rem, Shl, Shr, Sub};

use super::checks::{complex_type, is_complex, part_type};
use super::conversions::convert;
use crate::dialects::build::Operand;
use crate::ir::{Builder, IntType, Signedness, Type, ValueId};

#[derive(Clone, Copy)]
pub(super) struct Term<'t> {
    builder: &'t dyn Shared,
    pub value: ValueId,
}

/// Hides the builder's lifetimes.
trait Shared {
    fn build(&self, build: &mut dyn FnMut(&mut Builder) -> ValueId) -> ValueId;
    fn ty(&self, value: ValueId) -> Type;
}

impl Shared for RefCell<&mut Builder<'_, '_>> {
    fn build(&self, build: &mut dyn FnMut(&mut Builder) -> ValueId) -> ValueId {
        build(&mut self.borrow_mut())
    }

    fn ty(&self, value: ValueId) -> Type {
        self.borrow().ty(value).clone()
    }
}

/// Hands `formula` a term for each of `values`.
pub(super) fn evaluate<T>(b: &mut Builder, values: &[ValueId], formula: impl FnOnce(&[Term<'_>]) -> T) -> T {
    let builder = &RefCell::new(b);
    formula(&Vec::from_iter(values.iter().map(|&value| Term { builder, value })))
}

pub fn unsigned_type(bits: u32) -> Type {
    Type::Int(IntType { bits, signedness: Signedness::Unsigned })
}

impl Operand for Term<'_> {
    fn like(self, _: &mut Builder<'_, '_>, _: ValueId) -> ValueId {
        self.value
    }
}

impl Term<'_> {
    pub fn map(self, mut build: impl FnMut(&mut Builder, ValueId) -> ValueId) -> Self {
        Self { value: self.builder.build(&mut |b| build(b, self.value)), ..self }
    }

    pub fn ty(self) -> Type {
        self.builder.ty(self.value)
    }

    /// Of an integer or a float.
    pub fn width(self) -> u32 {
        self.ty().bits().unwrap_or(64)
    }

    pub fn is_complex(self) -> bool {
        is_complex(&self.ty())
    }

    /// `other`, in the type of this term.
    pub fn constant(self, other: impl Operand) -> Self {
        self.map(|b, own| other.like(b, own))
    }

    /// The result of an op on this term.
    pub fn apply(self, name: &'static str) -> Self {
        self.map(|b, own| b.apply(name, &[own]))
    }

    pub fn with(self, name: &'static str, other: impl Operand) -> Self {
        let other = self.constant(other).value;
        self.map(|b, own| b.apply(name, &[own, other]))
    }

    /// As `Builder::compare`.
    pub fn is(self, relation: &str, other: impl Operand) -> Self {
        self.map(|b, own| b.compare(relation, own, other))
    }

    /// This term, but `other` where `condition` holds.
    pub fn unless(self, condition: Self, other: impl Operand) -> Self {
        self.map(|b, own| b.select(condition.value, other, own))
    }

    /// As `stablehlo.convert`.
    pub fn to(self, ty: &Type) -> Self {
        self.map(|b, own| convert(b, own, ty))
    }

    /// The same bits in another integer or float type.
    pub fn bitcast(self, to: &Type) -> Self {
        self.map(|b, own| {
            let (bits, signless) =
                (b.signless(own), if to.is_int() { Type::int(to.bits().unwrap_or(0)) } else { to.clone() });
            let cast = b.cast("arith.bitcast", bits, &signless);
            b.with_signedness(cast, to)
        })
    }

    pub fn signed_bits(self) -> Self {
        self.bitcast(&Type::int(self.width()))
    }

    pub fn unsigned_bits(self) -> Self {
        self.bitcast(&unsigned_type(self.width()))
    }

    pub fn re(self) -> Self {
        self.map(|b, own| b.cast("complex.re", own, &part_type(b.ty(own))))
    }

    pub fn im(self) -> Self {
        if self.is_complex() {
            self.map(|b, own| b.cast("complex.im", own, &part_type(b.ty(own))))
        } else {
            self.constant(0)
        }
    }

    /// The complex number with this real part.
    pub fn and_imaginary(self, im: impl Operand) -> Self {
        let im = self.constant(im).value;
        self.map(|b, re| b.compute("complex.create", &[re, im], [], complex_type(b.ty(re))))
    }

    pub fn conjugate(self) -> Self {
        if self.is_complex() { self.apply("complex.conj") } else { self }
    }

    pub fn abs(self) -> Self {
        match self.ty() {
            Type::Complex(part) => self.map(|b, own| b.cast("complex.abs", own, &part)),
            ty => self.apply(if ty.is_float() { "math.absf" } else { "math.absi" }),
        }
    }

    pub fn sqrt(self) -> Self {
        self.apply(if self.is_complex() { "complex.sqrt" } else { "math.sqrt" })
    }

    pub fn exp(self) -> Self {
        self.apply(if self.is_complex() { "complex.exp" } else { "math.exp" })
    }

    pub fn log(self) -> Self {
        if !self.is_complex() {
            return self.apply("math.log");
        }
        let (scaled, is_halved) = self.halved_if_huge();
        let log = scaled.apply("complex.log");
        log.re().unless(is_halved, log.re() + std::f64::consts::LN_2).and_imaginary(log.im())
    }

    /// Half of a complex number whose size overflows, or else the number itself. Also gives which it is.
    pub fn halved_if_huge(self) -> (Self, Self) {
        let is_huge = self.abs().is("eq", f64::INFINITY);
        (self.unless(is_huge, (self.re() * 0.5).and_imaginary(self.im() * 0.5)), is_huge)
    }

    pub fn is_nan(self) -> Self {
        self.is("ne", self)
    }

    /// The polynomial with these coefficients, the constant one last.
    pub fn polynomial(self, coefficients: impl IntoIterator<Item = impl Operand>) -> Self {
        let terms = coefficients.into_iter().map(|coefficient| self.constant(coefficient));
        terms.reduce(|sum, coefficient| sum * self + coefficient).expect("a polynomial has a coefficient")
    }
}

macro_rules! operators {
    ($($operator:ident $method:ident $build:ident),+) => {$(
        impl<Other: Operand> $operator<Other> for Term<'_> {
            type Output = Self;

            fn $method(self, other: Other) -> Self {
                self.map(|b, own| b.$build(own, other))
            }
        }

        impl<'t> $operator<Term<'t>> for f64 {
            type Output = Term<'t>;

            fn $method(self, other: Term<'t>) -> Term<'t> {
                other.constant(self).$method(other)
            }
        }
    )+};
}

operators!(Add add plus, Sub sub minus, Mul mul times, Div div over, Rem rem remainder);
operators!(BitAnd bitand and, BitOr bitor or, BitXor bitxor xor, Shl shl shift_left, Shr shr shift_right);

impl Neg for Term<'_> {
    type Output = Self;

    fn neg(self) -> Self {
        match self.ty() {
            Type::Complex(_) => self.apply("complex.neg"),
            ty if ty.is_float() => self.apply("arith.negf"),
            _ => self.constant(0) - self,
        }
    }
}

impl Not for Term<'_> {
    type Output = Self;

    fn not(self) -> Self {
        self.map(|b, own| b.not(own))
    }
}
