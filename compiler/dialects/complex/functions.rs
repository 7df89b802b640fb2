//! Exponentials, roots and trigonometry, with the special values of upstream's lowering.

use std::f64::consts::FRAC_PI_4;

use super::algebra::{Complex, or_if_nan};
use crate::dialects::math::formulas::rsqrt;
use crate::lir::{MathFn, Op, Term};

const INFINITY: f64 = f64::INFINITY;
const POW: Op = Op::Math(MathFn(&"pow"));

fn cos_and_sin<'t>(angle: Term<'t>) -> [Term<'t>; 2] {
    [angle.libm(&"cos"), angle.libm(&"sin")]
}

/// As in upstream's lowering, a zero comes out positive.
fn expm1<'t>(x: Term<'t>) -> Term<'t> {
    x.libm(&"expm1") + 0.0
}

impl<'t> Complex<'t> {
    fn polar(size: Term<'t>, angle: Term<'t>) -> Self {
        let [re, im] = cos_and_sin(angle).map(|part| size * part);
        Self { re, im }
    }

    pub fn exp(self) -> Self {
        let (size, root) = (self.re.libm(&"exp"), (self.re * 0.5).libm(&"exp"));
        // The size may overflow where a part does not.
        let [re, im] = cos_and_sin(self.im).map(|part| (size * part).unless(size.equals(INFINITY), root * part * root));
        Self { re, im: im.unless(self.im.equals(0.0), 0.0) }
    }

    pub fn expm1(self) -> Self {
        let (growth, [cos, sin], half_sin) = (expm1(self.re), cos_and_sin(self.im), (self.im * 0.5).libm(&"sin"));
        // Near zero, subtracting one from the cosine would leave no digits.
        let drop = (cos - 1.0).unless(self.im.abs().is_below(FRAC_PI_4), half_sin * half_sin * -2.0 + 0.0);
        Self { re: growth * (drop + 1.0) + drop, im: ((growth + 1.0) * sin).unless(self.im.equals(0.0), 0.0) }
    }

    pub fn log(self) -> Self {
        Self { re: self.abs().libm(&"log"), im: self.angle() }
    }

    pub fn log1p(self) -> Self {
        let sum = Self { re: self.re + 1.0, ..self };
        let [small, large, squared] = sum.proportions();
        let excess = (large - 1.0).unless(self.im.abs().is_below(sum.re), self.re);
        Self { re: or_if_nan(squared.libm(&"log1p") * 0.5 + excess.libm(&"log1p"), small), im: sum.angle() }
    }

    pub fn sqrt(self) -> Self {
        let (Self { re: x, im: y }, [small, large, squared]) = (self, self.proportions());
        let size = or_if_nan(large.sqrt() * (squared + 1.0).with(POW, 0.25), small);
        let [cos, sin] = cos_and_sin(self.angle() * 0.5);
        let (far_left, far_right) = (x.equals(-INFINITY), x.equals(INFINITY));
        let re = (size * cos).unless(far_left & y.is_finite(), 0.0).unless(y.is_infinite() | far_right, INFINITY);
        let im = (size * sin).unless(sin.equals(0.0), 0.0).unless(size.is_nan(), f64::NAN);
        Self { re, im: im.unless(y.is_infinite() | far_left, y.sign_times(INFINITY)) }.unless(
            size.equals(0.0),
            0.0,
            0.0,
        )
    }

    pub fn rsqrt(self) -> Self {
        let (Self { re: x, im: y }, [small, large, squared]) = (self, self.proportions());
        let size = or_if_nan(large.map(rsqrt) * (squared + 1.0).map(rsqrt).sqrt(), small.map(rsqrt));
        Self::polar(size, self.angle() * -0.5)
            .unless(x.is_infinite() | (x.is_nan() & y.is_infinite()), x.sign_times(0.0), -y.sign_times(0.0))
            .unless(self.is_real(0.0), INFINITY, f64::NAN)
    }

    pub fn pow(self, exponent: Self) -> Self {
        let (Self { re: c, im: d }, size, angle) = (exponent, self.abs(), self.angle());
        let (is_real, rises, falls) = (d.equals(0.0), c.like(0.0).is_below(c), c.is_below(0.0));
        Self::polar(size.with(POW, c) * (-d * angle).libm(&"exp"), c * angle + d * size.libm(&"log"))
            .unless(size.equals(0.0) & is_real & rises, 0.0, 0.0)
            .unless(exponent.is_real(0.0) | self.is_real(1.0), 1.0, 0.0)
            .unless(self.is_real(INFINITY) & is_real & rises, INFINITY, 0.0)
            .unless(self.is_real(INFINITY) & is_real & falls, 0.0, 0.0)
    }

    /// Halves of `exp(im)` and of `exp(-im)`.
    fn hyperbolic_halves(self) -> [Term<'t>; 2] {
        let power = self.im.libm(&"exp");
        [power * 0.5, power.like(0.5) / power]
    }

    pub fn sin(self) -> Self {
        let ([up, down], [cos, sin]) = (self.hyperbolic_halves(), cos_and_sin(self.re));
        Self { re: (up + down) * sin, im: (up - down) * cos }
    }

    pub fn cos(self) -> Self {
        let ([up, down], [cos, sin]) = (self.hyperbolic_halves(), cos_and_sin(self.re));
        Self { re: (down + up) * cos, im: (down - up) * sin }
    }

    /// `tan(z) = -i tanh(iz)`
    pub fn tan(self) -> Self {
        let turned = Self { re: -self.im, im: self.re }.tanh();
        Self { re: turned.im, im: -turned.re }
    }

    pub fn tanh(self) -> Self {
        let Self { re: x, im: y } = self;
        let (up, down, [cos, sin]) = (expm1(x + x), expm1(-(x + x)), cos_and_sin(y));
        let (wave, scale) = (cos * sin * 4.0, up + down + cos * cos * 4.0);
        let re = ((up - down) / scale).unless((up + down).equals(INFINITY), x.sign_times(1.0));
        Self {
            re: re.unless(wave.is_nan() & !x.is_infinite(), f64::NAN),
            im: (wave / scale).unless(y.equals(0.0) | (wave.is_nan() & x.is_infinite()), 0.0),
        }
    }

    /// `atan2(y, x) = -i log((x + iy) / sqrt(x² + y²))`, where this is `y`.
    pub fn atan2(self, x: Self) -> Self {
        let radius = x.times(x).plus(self.times(self)).sqrt();
        let point = x.plus(self.like(0.0, 1.0).times(self));
        self.like(0.0, -1.0).times(point.over(radius).log())
    }
}
