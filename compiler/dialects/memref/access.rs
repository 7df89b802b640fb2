//! `memref.load`, `memref.store` and `memref.prefetch`.

use super::stated_alignment;
use crate::diagnostics::{Fault, Result};
use crate::dialects::OpDef;
use crate::ir::{Attr, OpRef, Type};
use crate::lir::Access;
use crate::lower::{Cx, Lower};
use crate::syntax::{Draft, Parser, Use};

pub(super) const OPS: &[OpDef] = &[
    OpDef::custom("memref.load", parse_load, verify_load, lower_load),
    OpDef::custom("memref.store", parse_store, verify_store, lower_store),
    OpDef::new("memref.prefetch", parse_prefetch, verify_prefetch, Lower::Nothing),
];

/// `%memref[%i, %j]`
pub struct Cell<'s>(Use<'s>, Vec<Use<'s>>);

impl<'s> Cell<'s> {
    pub fn parse(p: &mut Parser<'s>) -> Result<Self> {
        Ok(Self(p.operand()?, p.indices()?))
    }

    /// Appends the memref, of type `ty`, and the indices to the operands.
    pub fn push(&self, p: &mut Parser<'s>, draft: &mut Draft, ty: &Type) -> Result<()> {
        p.push_operands(draft, &[self.0], ty)?;
        p.push_operands(draft, &self.1, &Type::Index)
    }
}

/// `: type`, of a ranked memref. Gives it and its element type.
pub(super) fn parse_memref_type(p: &mut Parser<'_>) -> Result<(Type, Type)> {
    p.expect(":")?;
    let (place, ty) = (p.place(), p.ty()?);
    match &ty {
        Type::MemRef(memref) => Ok((ty.clone(), memref.element.clone())),
        _ => Err(Fault::invalid(place, format!("expected a ranked memref, found `{ty}`"))),
    }
}

/// Checks that operand `first` is a memref and that the rest are its indices. Gives the element type.
pub(super) fn verify_cell<'a>(op: OpRef<'a>, first: usize) -> Result<&'a Type> {
    let memref = op.operand(first)?.memref_type()?;
    op.expect_indices(&op.operands_from(first + 1), memref.rank())?;
    Ok(&memref.element)
}

pub(super) fn lower_cell(cx: &mut Cx<'_>, op: OpRef<'_>, first: usize) -> Result<Access> {
    let (view, indices) = (cx.any_view(op.operand(first)?)?, cx.indices(&op.operands_from(first + 1)));
    Ok(cx.access(&view, &indices))
}

/// `%memref[%i] alignment(4) {attributes} : type`
fn parse_load(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let cell = Cell::parse(p)?;
    p.spelled_properties(draft)?;
    p.attr_dict(draft)?;
    let (ty, element) = parse_memref_type(p)?;
    draft.results.push(element);
    cell.push(p, draft, &ty)
}

fn verify_load(op: OpRef<'_>) -> Result<()> {
    stated_alignment(op)?;
    op.expect_result(verify_cell(op, 0)?)
}

pub fn lower_load(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let indices = cx.indices(&op.operands_from(1));
    let parts = cx.read_element(op.operand(0)?, &indices)?;
    cx.define_results(op, &parts)
}

/// `%value, %memref[%i] alignment(4) {attributes} : type`
fn parse_store(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let value = p.operand()?;
    p.expect(",")?;
    let cell = Cell::parse(p)?;
    p.spelled_properties(draft)?;
    p.attr_dict(draft)?;
    let (ty, element) = parse_memref_type(p)?;
    p.push_operands(draft, &[value], &element)?;
    cell.push(p, draft, &ty)
}

fn verify_store(op: OpRef<'_>) -> Result<()> {
    stated_alignment(op)?;
    op.expect_no_results()?;
    op.operand(0)?.expect(verify_cell(op, 1)?)
}

pub fn lower_store(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let parts = cx.lasting_parts(op, op.operand(0)?)?;
    let indices = cx.indices(&op.operands_from(2));
    cx.write_element(op.operand(1)?, &indices, &parts)
}

/// `%memref[%i], read, locality<3>, data {attributes} : type`
fn parse_prefetch(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let cell = Cell::parse(p)?;
    parse_prefetch_hints(p, draft)?;
    let ty = p.attrs_and_type(draft)?;
    cell.push(p, draft, &ty)
}

/// `, read, locality<3>, data`
pub fn parse_prefetch_hints(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    p.expect(",")?;
    draft.attrs.set("isWrite", Attr::bool(p.case(&["read", "write"])? == "write"));
    [",", "locality"].iter().try_for_each(|token| p.expect(token))?;
    draft.attrs.set("localityHint", Attr::i64(p.between("<", ">", Parser::integer)?));
    p.expect(",")?;
    draft.attrs.set("isDataCache", Attr::bool(p.case(&["data", "instr"])? == "data"));
    Ok(())
}

fn verify_prefetch(op: OpRef<'_>) -> Result<()> {
    op.expect_no_results()?;
    op.int_attr("isWrite").and(op.int_attr("isDataCache"))?;
    op.require((0..=3).contains(&op.int_attr("localityHint")?), "needs a locality from 0 to 3")?;
    verify_cell(op, 0).map(drop)
}
