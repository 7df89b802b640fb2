//! Fourier transforms along the last dimensions of a tensor, one dimension at a time.

mod complex;
mod plan;
mod strips;

use super::checks::{Kinds, complex_type, expect_tensor, integers, is_complex, part_type, tensor};
use super::syntax::parse_keyed;
use super::{leading, row};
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

/// Only the last dimension is real, so it comes first on the way from real numbers, and last on the way to them.
fn expand(b: &mut Builder, op: OpId) -> Result<Vec<ValueId>> {
    let ([mut tensor], kind, lengths) = (leading(b, op), kind(b.op(op))?, integers(b.op(op), "fft_length")?);
    let (rank, is_inverse) = (b.rank(tensor), matches!(kind, Kind::Inverse | Kind::ToReal));
    let mut steps: Vec<_> = (rank - lengths.len()..rank).zip(lengths).collect();
    if !is_inverse {
        steps.reverse();
    }
    for (dim, length) in steps {
        let complex = if is_inverse { Kind::Inverse } else { Kind::Forward };
        tensor = strips::transform(b, tensor, dim, length, if dim == rank - 1 { kind } else { complex })?;
    }
    Ok(vec![tensor])
}
