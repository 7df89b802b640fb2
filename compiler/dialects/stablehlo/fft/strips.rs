//! The transform along one dimension. It takes a few signals at a time, as the columns of a matrix that stays in the
//! cache, with the real and the imaginary parts apart.
//!
//! The inverse is the forward transform with the parts exchanged before and after it.

use super::complex::{Complex, Planes, Roots, generate};
use super::plan::Plan;
use super::{Kind, half};
use crate::diagnostics::Result;
use crate::dialects::stablehlo::checks::{complex_type, part_type};
use crate::dialects::stablehlo::maps::product;
use crate::dialects::stablehlo::term::evaluate;
use crate::ir::{Builder, ValueId};

/// Signals in a strip: the lanes of the widest vector of `f32`.
const WIDTH: i64 = 16;

pub fn transform(b: &mut Builder, tensor: ValueId, dim: usize, length: i64, kind: Kind) -> Result<ValueId> {
    let (mut sizes, part) = (b.sizes(tensor), part_type(&b.element(tensor)));
    let [outer, given, inner] = [product(b, &sizes[..dim]), sizes[dim], product(b, &sizes[dim + 1..])];
    let element = if kind == Kind::ToReal { part.clone() } else { complex_type(&part) };
    sizes[dim] = b.index(if kind == Kind::FromReal { half(length) } else { length });
    if sizes.iter().any(|&size| b.known(size) == Some(0)) {
        return Ok(b.empty(&sizes, element));
    }
    let source = b.reshape(tensor, &[outer, given, inner]);
    let is_packed = kind == Kind::FromReal && length % 2 == 0;
    let twiddles =
        is_packed.then(|| Roots::new(b, length).table(b, sizes[dim], &part, |_, point| point)).transpose()?;
    let (signal, points) = (Signal { kind, length, twiddles }, if is_packed { length / 2 } else { length });
    let (plan, points) = (Plan::new(b, points, &part)?, b.index(points));

    let width = b.index(WIDTH);
    let across = Strips::new(b, inner, width);
    let rows = b.ceil_over(width, across.step);
    let down = Strips::new(b, outer, rows);
    let (strip, columns) = ([points, down.size, across.size], b.times(down.size, across.size));
    let result = b.empty(&[outer, sizes[dim], inner], element);
    let result = b.nest(&[down.count, across.count], &[result], |b, numbers, result| {
        let corner = [down.start(b, numbers[0]), across.start(b, numbers[1])];
        let cell = |b: &mut Builder, [row, point, column]: [ValueId; 3]| {
            [b.plus(corner[0], row), point, b.plus(corner[1], column)]
        };
        let planes = generate(b, &strip, &part, &[], |b, _| {
            let (point, row, column) = (b.counter(0), b.counter(1), b.counter(2));
            signal.load(b, point, |b, point| {
                let cell = cell(b, [row, point, column]);
                b.extract(source, &cell)
            })
        })?;
        let planes = planes.map(|plane| b.reshape(plane, &[points, columns]));
        let planes = plan.run(b, planes)?.map(|plane| b.reshape(plane, &strip));
        b.nest(&[sizes[dim], down.size, across.size], result, |b, counters, result| {
            let [point, row, column] = std::array::from_fn(|at| counters[at]);
            let number =
                signal.finish(b, point, |b, point| planes.map(|plane| b.extract(plane, &[point, row, column])));
            let cell = cell(b, [row, point, column]);
            Ok(vec![b.insert(number, result[0], &cell)])
        })
    })?;
    Ok(b.reshape(result[0], &sizes))
}

/// Pieces of one size that cover a dimension. The last may overlap the one before it.
struct Strips {
    size: ValueId,
    /// The size, but never 0.
    step: ValueId,
    count: ValueId,
    last: ValueId,
}

impl Strips {
    fn new(b: &mut Builder, whole: ValueId, most: ValueId) -> Self {
        let size = b.min(whole, most);
        let step = b.max(size, 1);
        Self { size, step, count: b.ceil_over(whole, step), last: b.minus(whole, size) }
    }

    fn start(&self, b: &mut Builder, number: ValueId) -> ValueId {
        let start = b.times(number, self.step);
        if b.known(self.last) == Some(0) { self.last } else { b.min(start, self.last) }
    }
}

/// The way into the complex forward transform, and out of it.
struct Signal {
    kind: Kind,
    length: i64,
    /// A real signal of even length is packed into a complex one of half that: its even points, plus i times its odd
    /// ones. These join the transforms of the two.
    twiddles: Option<Planes>,
}

impl Signal {
    /// `read` gives the operand's number at a point.
    fn load(&self, b: &mut Builder, point: ValueId, read: impl Fn(&mut Builder, ValueId) -> ValueId) -> Planes {
        if self.twiddles.is_some() {
            let even = b.times(point, 2);
            return [even, b.plus(even, 1)].map(|point| read(b, point));
        }
        if self.kind != Kind::ToReal {
            let number = read(b, point);
            let [re, im] = evaluate(b, &[number], |z| [z[0].re().value, z[0].im().value]);
            return if self.kind == Kind::Inverse { [im, re] } else { [re, im] };
        }
        // The second half of the spectrum is the conjugate of the first, backwards.
        let opposite = evaluate(b, &[point], |x| (-x[0] + self.length).value);
        let (is_mirrored, kept) = (b.compare("lt", opposite, point), b.min(point, opposite));
        let number = read(b, kept);
        evaluate(b, &[number, is_mirrored], |x| [x[0].im().unless(x[1], -x[0].im()).value, x[0].re().value])
    }

    /// The result's number at a point. `read` gives that of the transform.
    fn finish(&self, b: &mut Builder, point: ValueId, read: impl Fn(&mut Builder, ValueId) -> Planes) -> ValueId {
        let Some(twiddles) = self.twiddles else {
            let (parts, scale) = (read(b, point), 1.0 / self.length as f64);
            return evaluate(b, &parts, |x| match self.kind {
                Kind::Forward | Kind::FromReal => x[0].and_imaginary(x[1]).value,
                Kind::Inverse => (x[1] * scale).and_imaginary(x[0] * scale).value,
                Kind::ToReal => (x[1] * scale).value,
            });
        };
        let period = self.length / 2;
        let points =
            evaluate(b, &[point], |x| [x[0], -x[0] + period].map(|at| at.unless(at.is("eq", period), 0).value));
        let parts = [read(b, points[0]), read(b, points[1]), twiddles.map(|plane| b.extract(plane, &[point]))];
        evaluate(b, &parts.concat(), |x| {
            let [own, opposite, twiddle] = [0, 2, 4].map(|at| Complex::of(&x[at..]));
            let (even, odd) = (own.plus(opposite.conjugate()), own.minus(opposite.conjugate()));
            let joined = even.minus(odd.times(twiddle).times_i()).scaled(0.5);
            joined.re.and_imaginary(joined.im).value
        })
    }
}
