//! Complex arithmetic. Rounding, infinities and NaNs come out as in upstream's lowering.

use crate::lir::{MathFn, Op, Operand, Term};

#[derive(Clone, Copy)]
pub(super) struct Complex<'t> {
    pub re: Term<'t>,
    pub im: Term<'t>,
}

impl<'t> Complex<'t> {
    /// The number with these parts, in the type of this one.
    pub fn like(self, re: impl Operand, im: impl Operand) -> Self {
        Self { re: self.re.like(re), im: self.im.like(im) }
    }

    /// This number, but the one with these parts where `condition` holds.
    pub fn unless(self, condition: Term<'t>, re: impl Operand, im: impl Operand) -> Self {
        Self { re: self.re.unless(condition, re), im: self.im.unless(condition, im) }
    }

    /// Whether this is the real number `value`.
    pub fn is_real(self, value: f64) -> Term<'t> {
        self.re.equals(value) & self.im.equals(0.0)
    }

    pub fn equals(self, other: Self) -> Term<'t> {
        self.re.equals(other.re) & self.im.equals(other.im)
    }

    pub fn plus(self, other: Self) -> Self {
        Self { re: self.re + other.re, im: self.im + other.im }
    }

    pub fn times(self, other: Self) -> Self {
        Self { re: self.re * other.re - self.im * other.im, im: self.im * other.re + self.re * other.im }
    }

    /// Smith's division. Where that gives two NaNs, the rules of C's Annex G apply.
    pub fn over(self, divisor: Self) -> Self {
        let (Self { re: a, im: b }, Self { re: c, im: d }) = (self, divisor);
        let is_steep = c.abs().is_below(d.abs());
        let (small, large) = (d.unless(is_steep, c), c.unless(is_steep, d));
        let ratio = small / large;
        let scale = large + ratio * small;
        let sums = self.like(a + b * ratio, b - a * ratio).unless(is_steep, a * ratio + b, b * ratio - a);
        let quotient = self.like(sums.re / scale, sums.im / scale);

        let failed = quotient.re.is_nan() & quotient.im.is_nan();
        let by_infinity = failed & self.is_finite() & divisor.is_infinite();
        let of_infinity = failed & self.is_infinite() & divisor.is_finite();
        let by_zero = failed & divisor.is_real(0.0) & !(a.is_nan() & b.is_nan());
        let (tiny, huge) = (self.times(divisor.direction().conjugate()), self.direction().times(divisor.conjugate()));
        let infinity = c.sign_times(f64::INFINITY);
        quotient
            .unless(by_infinity, tiny.re * 0.0, tiny.im * 0.0)
            .unless(of_infinity, huge.re * f64::INFINITY, huge.im * f64::INFINITY)
            .unless(by_zero, infinity * a, infinity * b)
    }

    pub fn conjugate(self) -> Self {
        Self { im: -self.im, ..self }
    }

    fn is_finite(self) -> Term<'t> {
        self.re.is_finite() & self.im.is_finite()
    }

    fn is_infinite(self) -> Term<'t> {
        self.re.is_infinite() | self.im.is_infinite()
    }

    /// One for each infinite part and zero for any other, with their signs.
    fn direction(self) -> Self {
        let [re, im] = [self.re, self.im].map(|part| part.sign_times(part.like(0.0).unless(part.is_infinite(), 1.0)));
        Self { re, im }
    }

    /// The sizes of the smaller part and of the larger, and their squared ratio. No square of a
    /// part is formed, since it could overflow.
    pub fn proportions(self) -> [Term<'t>; 3] {
        let [small, large] = [Op::FMin, Op::FMax].map(|op| self.re.abs().with(op, self.im.abs()));
        let ratio = small / large;
        [small, large, ratio * ratio]
    }

    pub fn abs(self) -> Term<'t> {
        let [small, large, squared] = self.proportions();
        or_if_nan(large * (squared + 1.0).sqrt(), small)
    }

    pub fn angle(self) -> Term<'t> {
        self.im.with(Op::Math(MathFn(&"atan2")), self.re)
    }

    pub fn sign(self) -> Self {
        self.like(self.re / self.abs(), self.im / self.abs()).unless(self.is_real(0.0), self.re, self.im)
    }
}

/// The ratio of two zeros or two infinities is NaN, and then either part tells the size.
pub(super) fn or_if_nan<'t>(value: Term<'t>, fallback: Term<'t>) -> Term<'t> {
    value.unless(value.is_nan(), fallback)
}
