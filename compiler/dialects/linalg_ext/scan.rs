//! `scan`. Its second init has a cell for each row, which starts an exclusive scan and gets the row's last result.

use super::operands::{Operands, copy_into, expand_on_tensors};
use super::{dimension, verify_body};
use crate::diagnostics::Result;
use crate::dialects::algorithms;
use crate::dialects::build::Indexed;
use crate::dialects::families::{expect_shape, shapes_agree};
use crate::dialects::tensor::expect_element;
use crate::ir::{Attr, Builder, OpId, OpRef, ValueId};

fn is_inclusive(op: OpRef<'_>) -> Result<bool> {
    Ok(op.typed_attr("inclusive", "`true` or `false`", Attr::as_int)? != 0)
}

pub(super) fn verify(op: OpRef<'_>) -> Result<()> {
    let Operands { inputs, inits } = Operands::verified(op, &[1], 2)?;
    let (input, output, accumulator) = (inputs[0], inits[0], inits[1]);
    let mut rows = input.buffer_shape()?.to_vec();
    rows.remove(dimension(op, rows.len())?);
    is_inclusive(op)?;
    expect_shape(output, input)?;
    if !shapes_agree(accumulator.buffer_shape()?, &rows) {
        return Err(accumulator.mistyped("an accumulator of the input's shape, less the dimension of the scan"));
    }
    inits.iter().try_for_each(|&init| expect_element(init, input))?;
    let element = input.element_type()?;
    verify_body(op, [element; 2], element)
}

pub(super) fn expand(b: &mut Builder<'_, '_>, id: OpId) -> Result<()> {
    let op = b.op(id);
    let (dim, is_inclusive, body) = (op.int_attr("dimension")? as usize, is_inclusive(op)?, op.region(0)?.id);
    expand_on_tensors(b, id, |b, Operands { inputs, inits }| {
        let (input, output, accumulator) = (inputs[0], inits[0], inits[1]);
        let terms =
            if is_inclusive { copy_into(b, input, output)? } else { shift(b, input, accumulator, output, dim)? };
        let combine = |b: &mut Builder<'_, '_>, so_far: &[ValueId], term: &[ValueId]| {
            Ok(b.inline(body, &[so_far, term].concat()))
        };
        let output = algorithms::scan(b, &[terms], dim, false, combine)?[0];
        Ok(vec![output, accumulate(b, output, accumulator, dim)?])
    })
}

/// `output`, with each row of `input` moved on by one, behind its cell of `firsts`.
fn shift(b: &mut Builder<'_, '_>, input: ValueId, firsts: ValueId, output: ValueId, dim: usize) -> Result<ValueId> {
    let rank = b.rank(output);
    let firsts = Indexed::along(firsts, (0..rank).filter(|&other| other != dim));
    let shifted = b.generic(rank, &[firsts], &[Indexed::along(output, 0..rank)], |b, cells| {
        let mut indices = b.counters(rank);
        let is_first = b.compare("eq", indices[dim], 0);
        let before = b.minus(indices[dim], 1);
        indices[dim] = b.max(before, 0);
        let term = b.extract(input, &indices);
        Ok(vec![b.select(is_first, cells[0], term)])
    })?;
    Ok(shifted[0])
}

/// As upstream has it, the accumulator gets only what the region has yielded: a row of one cell leaves it alone.
fn accumulate(b: &mut Builder<'_, '_>, output: ValueId, accumulator: ValueId, dim: usize) -> Result<ValueId> {
    let (length, rank) = (b.size(output, dim), b.rank(accumulator));
    let last = b.minus(length, 1);
    let has_combined = b.compare("gt", last, 0);
    let take_last = |b: &mut Builder<'_, '_>| {
        b.generic(rank, &[], &[Indexed::along(accumulator, 0..rank)], |b, _| {
            let mut indices = b.counters(rank);
            indices.insert(dim, last);
            Ok(vec![b.extract(output, &indices)])
        })
    };
    Ok(b.branch(has_combined, take_last, |_| Ok(vec![accumulator]))?[0])
}
