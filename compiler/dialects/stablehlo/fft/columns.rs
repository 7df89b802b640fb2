//! The forward transform of each column of a matrix, in time n log n for any n.
//!
//! Stockham's algorithm makes one pass for each factor of n, and needs no reordering. If n has a large prime factor,
//! Bluestein's turns the transform into a convolution whose length is a power of two.

use std::f64::consts::TAU;

use crate::diagnostics::Result;
use crate::dialects::build::Indexed;
use crate::dialects::stablehlo::constants::table;
use crate::dialects::stablehlo::padding::{Padding, pad};
use crate::dialects::stablehlo::slices::slice_along;
use crate::dialects::stablehlo::term::{Term, evaluate};
use crate::ir::{Builder, Type, ValueId};

/// The real parts and the imaginary parts, as two tensors or as two numbers.
pub type Planes = [ValueId; 2];

/// The code of a pass grows with the square of an odd factor.
const RADICES: [i64; 7] = [4, 2, 3, 5, 7, 11, 13];

pub fn transform_columns(b: &mut Builder, mut planes: Planes, length: i64) -> Result<Planes> {
    let (mut rest, mut factors) = (length, Vec::new());
    while let Some(radix) = RADICES.into_iter().find(|radix| rest % radix == 0) {
        factors.push(radix);
        rest /= radix;
    }
    if rest > 1 {
        return bluestein(b, planes, length);
    }
    let (sizes, roots, mut done) = (b.sizes(planes[0]), Roots::new(b, length), 1);
    for radix in factors {
        let width = b.times(sizes[1], length / (done * radix));
        planes = pass(b, planes, &roots, [done, radix], width)?;
        done *= radix;
    }
    Ok(planes.map(|plane| b.reshape(plane, &sizes)))
}

/// Joins transforms of `done` points, `radix` at a time. There are `width` of the results, side by side.
fn pass(b: &mut Builder, planes: Planes, roots: &Roots, [done, radix]: [i64; 2], width: ValueId) -> Result<Planes> {
    let (element, points, parts) = (b.element(planes[0]), b.index(done), b.index(radix));
    let from = planes.map(|plane| b.reshape(plane, &[points, parts, width]));
    let twiddles = generate(b, &[parts, points], &element, &[], |b, _| {
        let (part, point) = (b.counter(0), b.counter(1));
        let exponent = evaluate(b, &[part, point], |x| (x[0] * x[1] * (roots.order / (done * radix))).value);
        roots.power(b, exponent, &element)
    })?;
    let to = [(); 2].map(|()| b.empty(&[parts, points, width], element.clone()));
    let to = b.nest(&[points, width], &to, |b, counters, to| {
        let (point, column, mut numbers) = (counters[0], counters[1], Vec::new());
        for part in b.indices(0..radix) {
            let mut number = from.map(|plane| b.extract(plane, &[point, part, column]));
            if done > 1 && !numbers.is_empty() {
                let twiddle = twiddles.map(|plane| b.extract(plane, &[part, point]));
                number = multiply(b, number, twiddle);
            }
            numbers.extend(number);
        }
        let results = evaluate(b, &numbers, |x| {
            let numbers: Vec<_> = x.chunks(2).map(|pair| Complex { re: pair[0], im: pair[1] }).collect();
            Vec::from_iter(butterfly(&numbers).into_iter().map(Complex::values))
        });
        let mut to = to.to_vec();
        for (part, result) in b.indices(0..radix).into_iter().zip(results) {
            to.iter_mut()
                .zip(result)
                .for_each(|(plane, number)| *plane = b.insert(number, *plane, &[part, point, column]));
        }
        Ok(to)
    })?;
    Ok([to[0], to[1]])
}

/// The transform of 2 or 4 numbers, or of an odd count.
fn butterfly<'t>(x: &[Complex<'t>]) -> Vec<Complex<'t>> {
    match *x {
        [first, second] => return vec![first.plus(second), first.minus(second)],
        [first, second, third, fourth] => {
            let (even, odd) = (butterfly(&[first, third]), butterfly(&[second, fourth]));
            return vec![
                even[0].plus(odd[0]),
                even[1].minus(odd[1].times_i()),
                even[0].minus(odd[0]),
                even[1].plus(odd[1].times_i()),
            ];
        }
        _ => {}
    }
    // Opposite points share their cosines, and have opposite sines.
    let (count, pairs) = (x.len(), 1..=x.len() / 2);
    let mut results = vec![x[1..].iter().fold(x[0], |sum, &number| sum.plus(number)); count];
    for frequency in pairs.clone() {
        let angle = |point: usize| TAU * (point * frequency % count) as f64 / count as f64;
        let cosines = pairs.clone().map(|point| x[point].plus(x[count - point]).scaled(angle(point).cos()));
        let sines = pairs.clone().map(|point| x[point].minus(x[count - point]).scaled(angle(point).sin()));
        let (even, odd) =
            (cosines.fold(x[0], Complex::plus), sines.reduce(Complex::plus).expect("there is a pair").times_i());
        results[frequency] = even.minus(odd);
        results[count - frequency] = even.plus(odd);
    }
    results
}

/// Since 2jk = j² + k² - (k - j)², the transform is a chirp times the convolution of the signal times that chirp with
/// the chirp's conjugate.
fn bluestein(b: &mut Builder, planes: Planes, length: i64) -> Result<Planes> {
    let long = (2 * length as u64 - 1).next_power_of_two() as i64;
    let (element, roots, points) = (b.element(planes[0]), Roots::new(b, 2 * length), b.index(long));
    let (zero, one, short) = (b.index(0), b.index(1), b.index(length));
    let chirp_at = |b: &mut Builder, point: ValueId| {
        let exponent = evaluate(b, &[point], |x| {
            (x[0].to(&Type::I64) * x[0].to(&Type::I64) % (2 * length)).to(&Type::Index).value
        });
        roots.power(b, exponent, &element)
    };
    let chirp = generate(b, &[short], &element, &[], |b, _| {
        let point = b.counter(0);
        chirp_at(b, point)
    })?;
    // It has the scale of the inverse transform too. Points further apart than `length` never meet.
    let filter = generate(b, &[points, one], &element, &[], |b, _| {
        let point = b.counter(0);
        let opposite = b.minus(points, point);
        let distance = b.min(point, opposite);
        let [re, im] = chirp_at(b, distance);
        [b.over(re, long as f64), b.over(im, -long as f64)]
    })?;
    let filter = transform_columns(b, filter, long)?.map(|plane| b.reshape(plane, &[points]));

    let (none, filler) = (Padding::none(b), b.integer(0, &element));
    let padding = [Padding { high: b.index(long - length), ..none }, none];
    let signal = scale_rows(b, planes, chirp)?.map(|plane| pad(b, plane, filler, &padding));
    let spectrum = transform_columns(b, signal, long)?;
    let [re, im] = scale_rows(b, spectrum, filter)?;
    let [im, re] = transform_columns(b, [im, re], long)?.map(|plane| slice_along(b, plane, 0, zero, short));
    scale_rows(b, [re, im], chirp)
}

fn scale_rows(b: &mut Builder, matrix: Planes, factors: Planes) -> Result<Planes> {
    let inputs =
        [matrix.map(|plane| Indexed::along(plane, 0..2)), factors.map(|plane| Indexed::along(plane, 0..1))].concat();
    let sizes = b.sizes(matrix[0]);
    generate(b, &sizes, &b.element(matrix[0]), &inputs, |b, x| multiply(b, [x[0], x[1]], [x[2], x[3]]))
}

/// As `Builder::generate`, for both parts.
fn generate(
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

fn multiply(b: &mut Builder, first: Planes, second: Planes) -> Planes {
    evaluate(b, &[first, second].concat(), |x| [(x[0] * x[2] - x[1] * x[3]).value, (x[0] * x[3] + x[1] * x[2]).value])
}

/// The powers of a root of unity, as products from two tables of about √n numbers each.
struct Roots {
    order: i64,
    fine_bits: u32,
    fine: Planes,
    coarse: Planes,
}

impl Roots {
    fn new(b: &mut Builder, order: i64) -> Self {
        let fine_bits = order.ilog2().div_ceil(2);
        let mut powers = |step: usize, end: i64| {
            let angles = || (0..end).step_by(step).map(|exponent| -TAU * exponent as f64 / order as f64);
            [table(b, angles().map(f64::cos)), table(b, angles().map(f64::sin))]
        };
        Self { order, fine_bits, fine: powers(1, 1 << fine_bits), coarse: powers(1 << fine_bits, order) }
    }

    /// The exponent is below the order.
    fn power(&self, b: &mut Builder, exponent: ValueId, element: &Type) -> Planes {
        let (low, high) =
            (b.and(exponent, (1 << self.fine_bits) - 1), b.shift_right(exponent, i64::from(self.fine_bits)));
        let [fine, coarse] =
            [(self.fine, low), (self.coarse, high)].map(|(table, at)| table.map(|plane| b.extract(plane, &[at])));
        multiply(b, fine, coarse).map(|part| b.cast("arith.truncf", part, element))
    }
}

#[derive(Clone, Copy)]
struct Complex<'t> {
    re: Term<'t>,
    im: Term<'t>,
}

impl Complex<'_> {
    fn plus(self, other: Self) -> Self {
        Self { re: self.re + other.re, im: self.im + other.im }
    }

    fn minus(self, other: Self) -> Self {
        Self { re: self.re - other.re, im: self.im - other.im }
    }

    fn scaled(self, factor: f64) -> Self {
        Self { re: self.re * factor, im: self.im * factor }
    }

    fn times_i(self) -> Self {
        Self { re: -self.im, im: self.re }
    }

    fn values(self) -> Planes {
        [self.re.value, self.im.value]
    }
}
