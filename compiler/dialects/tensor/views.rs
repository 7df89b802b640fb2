//! The ops that give all of a tensor's elements under another type.

use super::{expect_element, expect_tensor, ranked};
use crate::bufferize::{Cells, Effect, OnTensors};
use crate::diagnostics::Result;
use crate::dialects::OpDef;
use crate::dialects::families::{expect_shape, parse_cast};
use crate::dialects::memref::casts::lower_cast;
use crate::dialects::memref::reshapes::{lower_collapse, lower_expand, lower_reshape, parse_reshape};
use crate::dialects::reassociation::{collapsed_groups, expanded_groups, parse_regrouping};
use crate::ir::{Extent, OpRef, Type, ValueRef};

pub(super) const OPS: &[OpDef] = &[
    OpDef::custom("tensor.cast", parse_cast, verify_cast, lower_cast).formerly(&["tensor_cast"]).on_tensors(VIEWS),
    OpDef::custom("tensor.bitcast", parse_cast, verify_bitcast, lower_cast).on_tensors(VIEWS),
    OpDef::custom("tensor.expand_shape", parse_regrouping, verify_expand, lower_expand)
        .formerly(&["linalg.tensor_expand_shape"])
        .on_tensors(VIEWS),
    OpDef::custom("tensor.collapse_shape", parse_regrouping, verify_collapse, lower_collapse)
        .formerly(&["linalg.tensor_collapse_shape"])
        .on_tensors(OnTensors::Has(collapse_effect)),
    OpDef::custom("tensor.reshape", parse_reshape, verify_reshape, lower_reshape)
        .on_tensors(OnTensors::Has(|_| Ok(Effect::Views { needs: Cells::RowMajor }))),
];

const VIEWS: OnTensors = OnTensors::Has(|_| Ok(Effect::Views { needs: Cells::Overlapping }));

/// The only operand and the result, once they are seen to be tensors of one shape.
fn cast_sides(op: OpRef<'_>) -> Result<[ValueRef<'_>; 2]> {
    let ([source], result) = (op.fixed_operands()?, op.result()?);
    [source, result].into_iter().try_for_each(expect_tensor)?;
    expect_shape(result, source).map(|()| [source, result])
}

fn verify_cast(op: OpRef<'_>) -> Result<()> {
    cast_sides(op).and_then(|[source, result]| expect_element(result, source))
}

fn verify_bitcast(op: OpRef<'_>) -> Result<()> {
    let [from, to] = cast_sides(op)?.map(|side| side.ty().scalar());
    let complaint = format_args!("takes integers or floats to others of the same width, not `{from}` to `{to}`");
    op.require(from.bits().is_some() && from.bits() == to.bits(), complaint)
}

fn verify_regrouping(op: OpRef<'_>) -> Result<()> {
    let (source, result) = (op.operand(0)?, op.result()?);
    ranked(source).and(ranked(result)).and_then(|_| expect_element(result, source))
}

fn verify_expand(op: OpRef<'_>) -> Result<()> {
    verify_regrouping(op).and_then(|()| expanded_groups(op)).map(drop)
}

fn verify_collapse(op: OpRef<'_>) -> Result<()> {
    verify_regrouping(op).and_then(|()| collapsed_groups(op)).map(drop)
}

/// Dimensions of size 1 join any other, wherever their cells lie.
fn collapse_effect(op: OpRef<'_>) -> Result<Effect> {
    let shape = op.operand(0)?.buffer_shape()?;
    let is_plain = |group: std::ops::Range<usize>| shape[group].iter().filter(|&&size| size != Some(1)).count() <= 1;
    let needs = if collapsed_groups(op)?.into_iter().all(is_plain) { Cells::Overlapping } else { Cells::Contiguous };
    Ok(Effect::Views { needs })
}

fn verify_reshape(op: OpRef<'_>) -> Result<()> {
    let ([source, shape], result) = (op.fixed_operands()?, op.result()?);
    [source, result].into_iter().try_for_each(expect_tensor)?;
    expect_element(result, source)?;
    let list = ranked(shape)?;
    let is_list = list.shape.len() == 1 && list.element.is_signless_or_index();
    shape.expect_that(|_| is_list, "a list of integers as its shape")?;
    let Type::Tensor(to) = result.ty() else { return Ok(()) };
    let rank = to.shape.len();
    shape.expect_that(|_| list.shape[0] == Some(rank as i64), &format!("a shape of length {rank}"))?;
    let count = |shape: &[Extent]| shape.iter().try_fold(1, |count: i64, size| count.checked_mul((*size)?));
    let counts = source.ty().shape().and_then(|from| count(&from)).zip(count(&to.shape));
    op.require(counts.is_none_or(|(from, to)| from == to), "needs as many elements in its result as in its source")
}
