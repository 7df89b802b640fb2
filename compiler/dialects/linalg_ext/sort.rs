//! `sort` and `topk`.

use super::operands::{Operands, copy_into, expand_on_tensors};
use super::{dimension, is_iree, verify_body};
use crate::diagnostics::Result;
use crate::dialects::algorithms;
use crate::dialects::families::{expect_shape, shapes_agree};
use crate::dialects::tensor::expect_element;
use crate::ir::{Builder, OpId, OpRef, Type};

/// The inits are sorted, unless there is an input for each, as in IREE's later releases.
pub(super) fn verify_sort(op: OpRef<'_>) -> Result<()> {
    let count = Operands::of(op)?.inits.len().max(1);
    let Operands { inputs, inits } = Operands::verified(op, &[0, if is_iree(op) { count } else { 0 }], count)?;
    dimension(op, inits[0].buffer_shape()?.len())?;
    for &operand in inputs.iter().chain(&inits) {
        operand.buffer_shape()?;
        expect_shape(operand, inits[0])?;
    }
    inputs.iter().zip(&inits).try_for_each(|(&input, &init)| expect_element(input, init))?;
    let elements = inits.iter().map(|init| init.element_type()).collect::<Result<Vec<_>>>()?;
    verify_body(op, elements.into_iter().flat_map(|element| [element; 2]), &Type::I1)
}

pub(super) fn expand_sort(b: &mut Builder<'_, '_>, id: OpId) -> Result<()> {
    let (dim, comparator) = (b.op(id).int_attr("dimension")? as usize, b.op(id).region(0)?.id);
    expand_on_tensors(b, id, |b, Operands { inputs, mut inits }| {
        for (input, init) in inputs.into_iter().zip(&mut inits) {
            *init = copy_into(b, input, *init)?;
        }
        algorithms::sort(b, &inits, dim, |b, first, second| Ok(algorithms::precedes_by(b, comparator, first, second)))
    })
}

/// The inputs are values and perhaps their indices. So are the inits, whose old contents compete too.
pub(super) fn verify_topk(op: OpRef<'_>) -> Result<()> {
    let Operands { inputs, inits } = Operands::verified(op, &[1, 2], 2)?;
    let (values, best, best_indices) = (inputs[0], inits[0], inits[1]);
    let mut shape = values.buffer_shape()?.to_vec();
    let dim = dimension(op, shape.len())?;
    shape[dim] = None;
    if !shapes_agree(best.buffer_shape()?, &shape) {
        return Err(best.mistyped(format_args!("inits of the input's shape, but for dimension {dim}")));
    }
    expect_element(best, values)?;
    expect_shape(best_indices, best)?;
    best_indices.expect_that(|ty| ty.element().is_some_and(Type::is_signless_or_index), "integers as indices")?;
    if let Some(&indices) = inputs.get(1) {
        indices.buffer_shape()?;
        expect_shape(indices, values)?;
        expect_element(indices, best_indices)?;
    }
    verify_body(op, [values.element_type()?; 2], &Type::I1)
}

pub(super) fn expand_topk(b: &mut Builder<'_, '_>, id: OpId) -> Result<()> {
    let (dim, comparator) = (b.op(id).int_attr("dimension")? as usize, b.op(id).region(0)?.id);
    expand_on_tensors(b, id, |b, Operands { inputs, inits }| {
        algorithms::top_k(b, inputs[0], inputs.get(1).copied(), &inits, dim, comparator)
    })
}
