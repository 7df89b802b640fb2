//! Padding, which windows and convolutions use too.

use super::checks::{expect_integers, expect_tensor, list, narrowed, tensor};
use super::maps::{entries, scalar};
use super::slices::slice;
use super::syntax::{parse_keyed, parse_plain};
use super::{operands, row};
use crate::diagnostics::Result;
use crate::dialects::OpDef;
use crate::ir::{Builder, Extent, OpId, OpRef, ValueId};
use crate::syntax::{Draft, Parser};

pub(super) const OPS: &[OpDef] = &[
    row("stablehlo.pad", parse_pad, verify_pad, expand_pad),
    row("stablehlo.dynamic_pad", parse_plain, verify_dynamic_pad, expand_pad),
];

const AMOUNTS: [&str; 3] = ["edge_padding_low", "edge_padding_high", "interior_padding"];

/// The cells to add along one dimension. A negative number at an edge cuts cells off.
#[derive(Clone, Copy)]
pub struct Padding<T = ValueId> {
    pub low: T,
    pub high: T,
    /// Between each two.
    pub interior: T,
}

impl Padding<i64> {
    /// It may be negative.
    pub fn static_size(self, size: i64) -> i128 {
        i128::from(size) + i128::from((size - 1).max(0)) * i128::from(self.interior) + i128::from(self.low + self.high)
    }
}

impl Padding {
    pub fn none(b: &mut Builder) -> Self {
        let zero = b.index(0);
        Self { low: zero, high: zero, interior: zero }
    }

    pub fn is_none(self, b: &Builder) -> bool {
        [self.low, self.high, self.interior].iter().all(|&amount| b.known(amount) == Some(0))
    }

    pub fn size(self, b: &mut Builder, size: ValueId) -> ValueId {
        let gaps = b.minus(size, 1);
        let gaps = b.max(gaps, 0);
        let between = b.times(gaps, self.interior);
        let padded = [between, self.low, self.high].into_iter().fold(size, |sum, more| b.plus(sum, more));
        if self.is_none(b) { size } else { b.max(padded, 0) }
    }
}

fn parse_pad(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    parse_keyed(p, draft, &[("low", AMOUNTS[0]), ("high", AMOUNTS[1]), ("interior", AMOUNTS[2])])
}

fn verify_pad(op: OpRef<'_>) -> Result<()> {
    let [operand, filler] = op.fixed_operands()?;
    let from = tensor(operand)?;
    expect_tensor(filler, &[], &from.element)?;
    let amounts = |at: usize, least| list(op, AMOUNTS[at], from.shape.len(), least);
    let (low, high, interior) = (amounts(0, i64::MIN)?, amounts(1, i64::MIN)?, amounts(2, 0)?);
    let size = |(dim, size): (usize, &Extent)| {
        let padding = Padding { low: low[dim], high: high[dim], interior: interior[dim] };
        size.map(|size| narrowed(op, padding.static_size(size))).transpose()
    };
    expect_tensor(op.result()?, &from.shape.iter().enumerate().map(size).collect::<Result<Vec<_>>>()?, &from.element)
}

fn verify_dynamic_pad(op: OpRef<'_>) -> Result<()> {
    let [operand, filler, lists @ ..] = op.fixed_operands::<5>()?;
    let from = tensor(operand)?;
    expect_tensor(filler, &[], &from.element)?;
    lists.into_iter().try_for_each(|list| expect_integers(list, &[from.shape.len()]))?;
    expect_tensor(op.result()?, &vec![None; from.shape.len()], &from.element)
}

fn expand_pad(b: &mut Builder, op: OpId) -> Result<Vec<ValueId>> {
    let operands = operands(b, op);
    let (rank, filler) = (b.rank(operands[0]), scalar(b, operands[1]));
    let mut amounts = |at: usize| match operands.get(2 + at) {
        Some(&list) => Ok(entries(b, list, &[rank])),
        None => b.op(op).ints_attr(AMOUNTS[at]).map(|numbers| b.indices(numbers)),
    };
    let (low, high, interior) = (amounts(0)?, amounts(1)?, amounts(2)?);
    let padding: Vec<_> =
        (0..rank).map(|dim| Padding { low: low[dim], high: high[dim], interior: interior[dim] }).collect();
    Ok(vec![pad(b, operands[0], filler, &padding)])
}

/// Fills the result, and copies into it the cells of the operand that are not cut off.
pub fn pad(b: &mut Builder, operand: ValueId, filler: ValueId, padding: &[Padding]) -> ValueId {
    if padding.iter().all(|padding| padding.is_none(b)) {
        return operand;
    }
    let [mut sizes, mut skipped, mut kept, mut offsets, mut strides] = [const { Vec::new() }; 5];
    for (own, padding) in b.sizes(operand).into_iter().zip(padding) {
        let (size, stride, zero) = (padding.size(b, own), b.plus(padding.interior, 1), b.index(0));
        // How many of the operand's cells come before a position in the result.
        let mut cells_before = |position: ValueId| {
            let distance = b.minus(position, padding.low);
            let distance = b.max(distance, 0);
            b.ceil_over(distance, stride)
        };
        let (first, end) = (cells_before(zero), cells_before(size));
        let end = if b.known(padding.high).is_some_and(|high| high >= 0) { own } else { b.min(end, own) };
        let (count, cut) = (b.minus(end, first), b.times(first, stride));
        kept.push(if count == own { own } else { b.max(count, 0) });
        offsets.push(b.plus(padding.low, cut));
        skipped.push(first);
        sizes.push(size);
        strides.push(stride);
    }
    let filled = b.splat(&sizes, filler);
    if kept.iter().any(|&count| b.known(count) == Some(0)) {
        return filled;
    }
    let ones = b.indices(vec![1; sizes.len()]);
    let part = slice(b, operand, [&skipped, &kept, &ones]);
    let is_all =
        kept.iter().zip(&sizes).all(|(&count, &size)| b.known(count).is_some() && b.known(count) == b.known(size));
    if is_all { part } else { b.insert_slice(part, filled, &offsets, &strides) }
}
