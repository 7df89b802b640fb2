//! Values that carry their builder, so that long formulas can be written with operators.

use std::cell::RefCell;
use std::ops::{Add, BitAnd, BitOr, Div, Mul, Neg, Not, Sub};

use super::{Builder, FloatCond, Op, Value};

/// A number, or a truth. The arithmetic operators are those of floats.
#[derive(Clone, Copy)]
pub(crate) struct Term<'t> {
    pub builder: &'t RefCell<&'t mut Builder>,
    pub value: Value,
}

/// A term, or a number that stands for a constant.
pub(crate) trait Operand {
    fn beside(self, other: Term<'_>) -> Value;
}

impl Operand for Term<'_> {
    fn beside(self, _: Term<'_>) -> Value {
        self.value
    }
}

impl Operand for f64 {
    fn beside(self, other: Term<'_>) -> Value {
        other.map(|b, model| b.float(b.ty(model), self)).value
    }
}

impl Operand for i64 {
    fn beside(self, other: Term<'_>) -> Value {
        other.map(|b, model| b.like(model, self)).value
    }
}

impl Term<'_> {
    pub fn map(self, build: impl FnOnce(&mut Builder, Value) -> Value) -> Self {
        Self { value: build(&mut self.builder.borrow_mut(), self.value), ..self }
    }

    pub fn with(self, op: Op, other: impl Operand) -> Self {
        let other = other.beside(self);
        self.map(|b, own| b.apply(op, &[own, other]))
    }

    /// `other`, in the type of this term.
    pub fn like(self, other: impl Operand) -> Self {
        Self { value: other.beside(self), ..self }
    }

    /// This term, but `other` where `condition` holds.
    pub fn unless(self, condition: Self, other: impl Operand) -> Self {
        let other = other.beside(self);
        self.map(|b, own| b.select(condition.value, other, own))
    }

    /// `size`, with the sign of this term.
    pub fn sign_times(self, size: impl Operand) -> Self {
        self.like(size).with(Op::CopySign, self)
    }

    pub fn libm(self, name: &'static &'static str) -> Self {
        self.map(|b, own| b.math(name, &[own]))
    }

    pub fn abs(self) -> Self {
        self.map(Builder::abs)
    }

    pub fn sqrt(self) -> Self {
        self.map(|b, own| b.apply(Op::Sqrt, &[own]))
    }

    pub fn equals(self, other: impl Operand) -> Self {
        self.with(Op::FCmp(FloatCond::Eq), other)
    }

    pub fn is_below(self, other: impl Operand) -> Self {
        self.with(Op::FCmp(FloatCond::Lt), other)
    }

    pub fn is_nan(self) -> Self {
        self.map(Builder::is_nan)
    }

    pub fn is_infinite(self) -> Self {
        self.abs().equals(f64::INFINITY)
    }

    pub fn is_finite(self) -> Self {
        self.abs().is_below(f64::INFINITY)
    }
}

macro_rules! operators {
    ($($operator:ident $method:ident $op:ident),+) => {$(
        impl<Other: Operand> $operator<Other> for Term<'_> {
            type Output = Self;

            fn $method(self, other: Other) -> Self {
                self.with(Op::$op, other)
            }
        }
    )+};
}

operators!(Add add FAdd, Sub sub FSub, Mul mul FMul, Div div FDiv, BitAnd bitand And, BitOr bitor Or);

impl Neg for Term<'_> {
    type Output = Self;

    fn neg(self) -> Self {
        self.map(Builder::neg)
    }
}

impl Not for Term<'_> {
    type Output = Self;

    fn not(self) -> Self {
        self.map(Builder::not)
    }
}
