//! Fourier transforms along the last dimensions of a tensor, one dimension at a time.

mod columns;

use columns::{Planes, transform_columns};

use super::checks::{Kinds, complex_type, expect_tensor, integers, is_complex, part_type, tensor};
use super::maps::{map, product};
use super::shapes::{inverse, transpose};
use super::slices::slice_along;
use super::syntax::parse_keyed;
use super::term::evaluate;
use super::{leading, result, row};
use crate::diagnostics::Result;
use crate::dialects::OpDef;
use crate::dialects::families::extents_agree;
use crate::ir::{Builder, OpId, OpRef, ValueId};
use crate::limits;

pub(super) const OPS: &[OpDef] = &[row(
    "stablehlo.fft",
    |p, draft| parse_keyed(p, draft, &[("type", "fft_type"), ("length", "fft_length")]),
    verify,
    expand,
)];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Forward,
    Inverse,
    FromReal,
    ToReal,
}

fn kind(op: OpRef<'_>) -> Result<Kind> {
    Ok([Kind::Forward, Kind::Inverse, Kind::FromReal, Kind::ToReal]
        [op.case_attr("fft_type", &["FFT", "IFFT", "RFFT", "IRFFT"])?])
}

/// How many frequencies of a real signal are kept. The others are their conjugates.
fn half(length: i64) -> i64 {
    if length == 0 { 0 } else { length / 2 + 1 }
}

fn verify(op: OpRef<'_>) -> Result<()> {
    let ([operand], kind, lengths) = (op.fixed_operands()?, kind(op)?, integers(op, "fft_length")?);
    let input = if kind == Kind::FromReal { Kinds::PARTS.expect(operand)? } else { tensor(operand)? };
    operand.expect_that(|_| kind == Kind::FromReal || is_complex(&input.element), "a tensor of complex numbers")?;
    let batch = input.shape.len().checked_sub(lengths.len()).filter(|_| (1..=3).contains(&lengths.len()));
    let batch = batch.ok_or_else(|| op.invalid("needs 1 to 3 lengths, and a dimension for each"))?;
    if lengths.iter().any(|&length| length > limits::FFT_LENGTH) {
        return Err(op.unsupported(format!("an FFT of over {} points", limits::FFT_LENGTH)));
    }
    let mut spectrum = lengths.clone();
    if matches!(kind, Kind::FromReal | Kind::ToReal) {
        spectrum[lengths.len() - 1] = half(lengths[lengths.len() - 1]);
    }
    let (from, to) = if kind == Kind::ToReal { (spectrum, lengths) } else { (lengths, spectrum) };
    let agree =
        input.shape[batch..].iter().zip(from).all(|(&size, length)| length >= 0 && extents_agree(size, Some(length)));
    op.require(agree && to.iter().all(|&size| size >= 0), "has an `fft_length` that does not fit its operand")?;
    let shape: Vec<_> = input.shape[..batch].iter().copied().chain(to.into_iter().map(Some)).collect();
    let part = part_type(&input.element);
    expect_tensor(op.result()?, &shape, &if kind == Kind::ToReal { part } else { complex_type(&part) })
}

/// The inverse is the forward transform with the parts exchanged before and after it.
fn expand(b: &mut Builder, op: OpId) -> Result<Vec<ValueId>> {
    let ([operand], kind, lengths) = (leading(b, op), kind(b.op(op))?, integers(b.op(op), "fft_length")?);
    let (element, part, last) = (b.element(result(b, op)), part_type(&b.element(operand)), b.rank(operand) - 1);
    let (batch, length) = (last + 1 - lengths.len(), lengths[lengths.len() - 1]);
    if lengths.contains(&0) || b.shape(operand).contains(&Some(0)) {
        let mut sizes = b.sizes(operand);
        sizes[last] = b.index(if kind == Kind::FromReal { half(length) } else { length });
        return Ok(vec![b.empty(&sizes, element)]);
    }
    let is_inverse = matches!(kind, Kind::Inverse | Kind::ToReal);
    let re = map(b, &[operand], &part, |b, cells| Ok(evaluate(b, cells, |z| z[0].re().value)))?;
    let im = map(b, &[operand], &part, |b, cells| Ok(evaluate(b, cells, |z| z[0].im().value)))?;
    let mut planes = if is_inverse { [im, re] } else { [re, im] };

    if kind != Kind::ToReal {
        planes = transform(b, planes, last, length)?;
    }
    if kind == Kind::FromReal {
        let (zero, kept) = (b.index(0), b.index(half(length)));
        planes = planes.map(|plane| slice_along(b, plane, last, zero, kept));
    }
    for dim in batch..last {
        planes = transform(b, planes, dim, lengths[dim - batch])?;
    }
    if kind == Kind::ToReal {
        planes = [mirrored(b, planes[0], length, true)?, mirrored(b, planes[1], length, false)?];
        planes = transform(b, planes, last, length)?;
    }

    let scale = 1.0 / lengths.iter().map(|&length| length as f64).product::<f64>();
    let joined = map(b, &planes, &element, |b, cells| {
        Ok(evaluate(b, cells, |x| match kind {
            Kind::Forward | Kind::FromReal => x[0].and_imaginary(x[1]).value,
            Kind::Inverse => (x[1] * scale).and_imaginary(x[0] * scale).value,
            Kind::ToReal => (x[1] * scale).value,
        }))
    })?;
    Ok(vec![joined])
}

/// Brings `dim` to the front, so that the other dimensions lie along the lanes of vectors.
fn transform(b: &mut Builder, mut planes: Planes, dim: usize, length: i64) -> Result<Planes> {
    let order: Vec<_> = std::iter::once(dim).chain((0..b.rank(planes[0])).filter(|&other| other != dim)).collect();
    let mut sizes = super::checks::pick(&b.sizes(planes[0]), &order);
    sizes[0] = b.index(length);
    let columns = product(b, &sizes[1..]);
    for plane in &mut planes {
        let turned = transpose(b, *plane, &order)?;
        *plane = b.reshape(turned, &[sizes[0], columns]);
    }
    planes = transform_columns(b, planes, length)?;
    for plane in &mut planes {
        let turned = b.reshape(*plane, &sizes);
        *plane = transpose(b, turned, &inverse(&order))?;
    }
    Ok(planes)
}

/// One part of the whole spectrum of a real signal, from its first half.
fn mirrored(b: &mut Builder, plane: ValueId, length: i64, is_imaginary: bool) -> Result<ValueId> {
    let mut sizes = b.sizes(plane);
    let (last, whole) = (sizes.len() - 1, b.index(length));
    sizes[last] = whole;
    b.generate(&sizes, b.element(plane), &[], |b, _| {
        let mut indices = b.counters(last + 1);
        let (is_mirrored, opposite) = (b.compare("ge", indices[last], half(length)), b.minus(whole, indices[last]));
        indices[last] = b.min(indices[last], opposite);
        let number = b.extract(plane, &indices);
        Ok(if is_imaginary { evaluate(b, &[number, is_mirrored], |x| x[0].unless(x[1], -x[0]).value) } else { number })
    })
}
