//! The forward transform of each column of a matrix, in time n log n for any n.
//!
//! Stockham's algorithm makes one pass for each factor of n, and needs no reordering. If n has a large prime factor,
//! Bluestein's turns the transform into a convolution whose length is a power of two.

use std::f64::consts::TAU;

use super::complex::{Complex, Planes, Roots, generate, multiply};
use crate::diagnostics::Result;
use crate::dialects::build::Indexed;
use crate::dialects::stablehlo::padding::{Padding, pad};
use crate::dialects::stablehlo::slices::slice_along;
use crate::dialects::stablehlo::term::evaluate;
use crate::ir::{Builder, Type, ValueId};

/// The code of a pass grows with the square of an odd factor.
const RADICES: [i64; 7] = [4, 2, 3, 5, 7, 11, 13];

/// What depends only on the length.
pub enum Plan {
    Stockham(Vec<Pass>),
    Bluestein { chirp: Planes, filter: Planes, longer: Box<Plan> },
}

/// Joins transforms of `done` points, `radix` at a time. That gives `left` transforms in each column.
pub struct Pass {
    done: i64,
    radix: i64,
    left: i64,
    /// For each part but the first, a factor for each of its points. The first pass has none.
    twiddles: Vec<Planes>,
}

impl Plan {
    pub fn new(b: &mut Builder, length: i64, element: &Type) -> Result<Self> {
        let (mut done, mut passes) = (1, Vec::new());
        while let Some(radix) = RADICES.into_iter().find(|radix| length / done % radix == 0) {
            passes.push(Pass { done, radix, left: length / (done * radix), twiddles: Vec::new() });
            done *= radix;
        }
        if done < length {
            return Self::bluestein(b, length, element);
        }
        let roots = Roots::new(b, length);
        for pass in passes.iter_mut().skip(1) {
            let points = b.index(pass.done);
            let twiddles = |part| roots.table(b, points, element, |b, point| b.times(point, part * pass.left));
            pass.twiddles = (1..pass.radix).map(twiddles).collect::<Result<_>>()?;
        }
        Ok(Self::Stockham(passes))
    }

    /// Since 2jk = j² + k² - (k - j)², the transform is a chirp times the convolution of the signal times that chirp
    /// with the chirp's conjugate.
    fn bluestein(b: &mut Builder, length: i64, element: &Type) -> Result<Self> {
        let long = (2 * length as u64 - 1).next_power_of_two() as i64;
        let (roots, longer) = (Roots::new(b, 2 * length), Box::new(Self::new(b, long, element)?));
        let (one, points) = (b.index(1), b.index(long));
        // It is mirrored about the middle. Points further apart than `length` never meet.
        let chirp = roots.table(b, points, element, |b, point| {
            let opposite = b.minus(points, point);
            let distance = b.min(point, opposite);
            evaluate(b, &[distance], |x| {
                (x[0].to(&Type::I64) * x[0].to(&Type::I64) % (2 * length)).to(&Type::Index).value
            })
        })?;
        // It has the scale of the inverse transform too.
        let filter =
            generate(b, &[points, one], element, &chirp.map(|plane| Indexed::along(plane, 0..1)), |b, cells| {
                evaluate(b, cells, |x| Complex::of(x).conjugate().scaled(1.0 / long as f64).values())
            })?;
        let filter = longer.run(b, filter)?.map(|plane| b.reshape(plane, &[points]));
        let (zero, short) = (b.index(0), b.index(length));
        Ok(Self::Bluestein { chirp: chirp.map(|plane| slice_along(b, plane, 0, zero, short)), filter, longer })
    }

    pub fn run(&self, b: &mut Builder, planes: Planes) -> Result<Planes> {
        let sizes = b.sizes(planes[0]);
        match self {
            Self::Stockham(passes) => {
                let planes = passes.iter().try_fold(planes, |planes, pass| pass.run(b, planes, sizes[1]))?;
                Ok(planes.map(|plane| b.reshape(plane, &sizes)))
            }
            &Self::Bluestein { chirp, filter, ref longer } => {
                let (none, filler, long) =
                    (Padding::none(b), b.integer(0, &b.element(planes[0])), b.size(filter[0], 0));
                let padding = [Padding { high: b.minus(long, sizes[0]), ..none }, none];
                let signal = scale_rows(b, planes, chirp)?.map(|plane| pad(b, plane, filler, &padding));
                let spectrum = longer.run(b, signal)?;
                let [re, im] = scale_rows(b, spectrum, filter)?;
                let [im, re] = longer.run(b, [im, re])?.map(|plane| slice_along(b, plane, 0, none.low, sizes[0]));
                scale_rows(b, [re, im], chirp)
            }
        }
    }
}

fn scale_rows(b: &mut Builder, matrix: Planes, factors: Planes) -> Result<Planes> {
    let inputs =
        [matrix.map(|plane| Indexed::along(plane, 0..2)), factors.map(|plane| Indexed::along(plane, 0..1))].concat();
    let sizes = b.sizes(matrix[0]);
    generate(b, &sizes, &b.element(matrix[0]), &inputs, |b, x| multiply(b, [x[0], x[1]], [x[2], x[3]]))
}

impl Pass {
    fn run(&self, b: &mut Builder, planes: Planes, columns: ValueId) -> Result<Planes> {
        let (points, parts, width) = (b.index(self.done), b.index(self.radix), b.times(columns, self.left));
        let from = planes.map(|plane| b.reshape(plane, &[points, parts, width]));
        let to = planes.map(|plane| b.empty(&[parts, points, width], b.element(plane)));
        let to = b.nest(&[points, width], &to, |b, counters, to| {
            let (point, column, parts) = (counters[0], counters[1], b.indices(0..self.radix));
            let mut numbers =
                Vec::from_iter(parts.iter().map(|&part| from.map(|plane| b.extract(plane, &[point, part, column]))));
            for (number, twiddles) in numbers[1..].iter_mut().zip(&self.twiddles) {
                let twiddle = twiddles.map(|plane| b.extract(plane, &[point]));
                *number = multiply(b, *number, twiddle);
            }
            let results = evaluate(b, &numbers.concat(), |x| {
                Vec::from_iter(
                    butterfly(&Vec::from_iter(x.chunks(2).map(Complex::of))).into_iter().map(Complex::values),
                )
            });
            let mut to = to.to_vec();
            for (part, result) in parts.into_iter().zip(results) {
                to.iter_mut()
                    .zip(result)
                    .for_each(|(plane, number)| *plane = b.insert(number, *plane, &[part, point, column]));
            }
            Ok(to)
        })?;
        Ok([to[0], to[1]])
    }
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
