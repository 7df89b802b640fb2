//! Single elements and sizes.

use super::{MEASURES, UPDATES, expect_tensor, parse_tensor_type, ranked};
use crate::diagnostics::Result;
use crate::dialects::OpDef;
use crate::dialects::memref::{access, metadata};
use crate::ir::{OpRef, Type};
use crate::syntax::{Draft, Parser};

pub(super) const OPS: &[OpDef] = &[
    OpDef::custom("tensor.extract", parse_extract, verify_extract, access::lower_load).formerly(&["extract_element"]),
    OpDef::custom("tensor.insert", parse_insert, verify_insert, access::lower_store).on_tensors(UPDATES),
    OpDef::custom("tensor.dim", metadata::parse_dim, verify_dim, metadata::lower_dim).on_tensors(MEASURES),
    OpDef::custom("tensor.rank", metadata::parse_rank, verify_rank, metadata::lower_rank).on_tensors(MEASURES),
];

/// `%tensor[%i, %j] {attributes} : type`
fn parse_extract(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let (cell, (ty, element)) = (access::Cell::parse(p)?, parse_tensor_type(p, draft)?);
    draft.results.push(element);
    cell.push(p, draft, &ty)
}

/// Checks that operand `first` is a tensor and that the rest are its indices. Gives the element type.
fn verify_cell(op: OpRef<'_>, first: usize) -> Result<&Type> {
    let tensor = ranked(op.operand(first)?)?;
    op.expect_indices(&op.operands_from(first + 1), tensor.shape.len()).map(|()| &tensor.element)
}

fn verify_extract(op: OpRef<'_>) -> Result<()> {
    op.expect_result(verify_cell(op, 0)?)
}

/// `%value into %tensor[%i, %j] {attributes} : type`
fn parse_insert(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let value = p.operand()?;
    p.expect("into")?;
    let (cell, (ty, element)) = (access::Cell::parse(p)?, parse_tensor_type(p, draft)?);
    p.push_operands(draft, &[value], &element)?;
    draft.results.push(ty.clone());
    cell.push(p, draft, &ty)
}

fn verify_insert(op: OpRef<'_>) -> Result<()> {
    op.operand(0)?.expect(verify_cell(op, 1)?)?;
    op.expect_result(op.operand(1)?.ty())
}

fn verify_dim(op: OpRef<'_>) -> Result<()> {
    expect_tensor(op.operand(0)?).and_then(|()| metadata::verify_dimension(op))
}

fn verify_rank(op: OpRef<'_>) -> Result<()> {
    let [tensor] = op.fixed_operands()?;
    expect_tensor(tensor).and_then(|()| op.expect_result(&Type::Index))
}
