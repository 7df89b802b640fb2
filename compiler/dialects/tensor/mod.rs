//! The tensor dialect. By the time that its ops are lowered, `bufferize` has made their tensors memrefs.

mod elements;
pub(super) mod expansions;
mod gather;
pub(super) mod new;
mod slices;
mod views;

pub(super) use new::padding;

use super::OpDef;
use super::memref::allocation::too_large;
use crate::bufferize::{Destination, Effect, OnTensors};
use crate::diagnostics::{Fault, Result};
use crate::ir::{OpRef, TensorType, Type, ValueRef};
use crate::lir::Value;
use crate::lower::{Cx, View};
use crate::syntax::{Draft, Parser};

pub(super) const TABLES: &[&[OpDef]] = &[elements::OPS, gather::OPS, new::OPS, slices::OPS, views::OPS];

pub(super) const CHOOSES: OnTensors = OnTensors::Has(|_| Ok(Effect::Chooses));
/// A loop with counters, which carries one value for each result.
pub(super) const COUNTS: OnTensors = OnTensors::Has(|op| {
    let carried = op.results().len();
    let (bounds, counters) = (op.operands().len() - carried, op.body(0)?.arguments().len() - carried);
    Ok(Effect::Loops { bounds, counters, tests: false })
});
const CREATES: OnTensors = OnTensors::Has(|_| Ok(Effect::Creates));
pub(super) const MEASURES: OnTensors = OnTensors::Has(|_| Ok(Effect::Measures));
pub(super) const READS_ROW_MAJOR: OnTensors = OnTensors::Has(|_| Ok(Effect::ReadsRowMajor));
/// Operand 1 is changed in part.
pub(super) const UPDATES: OnTensors = OnTensors::Has(|op| Ok(Effect::writes(op, Destination::updated(1))));

/// `{attributes} : type`, of a tensor. Gives it and its element type.
fn parse_tensor_type(p: &mut Parser<'_>, draft: &mut Draft) -> Result<(Type, Type)> {
    match p.attrs_and_type(draft)? {
        ty if ty.is_tensor() => Ok((ty.clone(), ty.scalar().clone())),
        ty => Err(Fault::invalid(draft.place, format!("`{}` needs a tensor, found `{ty}`", draft.syntax.name))),
    }
}

pub(super) fn ranked(value: ValueRef<'_>) -> Result<&TensorType> {
    if let Type::Tensor(tensor) = value.ty() { Ok(tensor) } else { Err(value.mistyped("a ranked tensor")) }
}

pub(super) fn expect_tensor(value: ValueRef<'_>) -> Result<()> {
    value.expect_that(Type::is_tensor, "a tensor")
}

/// Checks that `value` has the element type of `like`.
pub(super) fn expect_element(value: ValueRef<'_>, like: ValueRef<'_>) -> Result<()> {
    let element = like.element_type()?;
    if value.element_type()? == element { Ok(()) } else { Err(value.mistyped(format!("elements of `{element}`"))) }
}

/// Checks that there is one of `sizes` for each `?` in the result's shape.
pub(super) fn verify_sizes(op: OpRef<'_>, sizes: &[ValueRef<'_>]) -> Result<()> {
    let dynamic = ranked(op.result()?)?.shape.iter().filter(|size| size.is_none()).count();
    op.expect_count("size", sizes.len(), dynamic)?;
    op.expect_indices(sizes, dynamic)
}

/// Defines the op's result as a new buffer of `sizes`, unless its type knows better.
pub(super) fn allocate_result(cx: &mut Cx<'_>, op: OpRef<'_>, sizes: &[Value]) -> Result<View> {
    let result = op.result()?;
    cx.layouts
        .static_bytes(result.element_type()?, result.buffer_shape()?.iter().copied())
        .ok_or_else(|| too_large(op))?;
    let size = |(known, &size): (&Option<i64>, &Value)| known.map_or(size, |known| cx.b.i64(known));
    let sizes: Vec<_> = result.buffer_shape()?.iter().zip(sizes).map(size).collect();
    let view = cx.allocate(result.element_type()?, &sizes, 1);
    cx.define_view(result, &view).map(|()| view)
}

/// As `allocate_result`, with one of `dynamic` for each `?`.
pub(super) fn allocate_shape(cx: &mut Cx<'_>, op: OpRef<'_>, dynamic: &[ValueRef<'_>]) -> Result<View> {
    let sizes = cx.sizes(op.result()?.buffer_shape()?, dynamic);
    allocate_result(cx, op, &sizes)
}
