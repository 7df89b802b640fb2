//! The globals of ml_program, in which torch-mlir keeps state such as a random seed.

use std::sync::Arc;

use super::OpDef;
use super::func::{VISIBILITIES, verify_symbol};
use super::memref::globals::view_of_global;
use crate::bufferize::{Effect, OnTensors};
use crate::diagnostics::Result;
use crate::ir::{Attr, Builder, ElementData, Elements, MemRefType, OpId, OpRef, Type};
use crate::lower::{Cx, Lower};
use crate::syntax::{Draft, Parser};

pub(super) const OPS: &[OpDef] = &[
    OpDef::new("ml_program.global", parse_global, verify_global, Lower::Nothing)
        .on_tensors(OnTensors::Expands(expand_global)),
    OpDef::custom("ml_program.global_load", parse_load, verify_load, lower_load).on_tensors(LOADS),
    OpDef::custom("ml_program.global_load_const", parse_load, verify_load_const, lower_load).on_tensors(LOADS),
    OpDef::custom("ml_program.global_store", parse_store, verify_store, lower_store),
];

/// A store may come while the tensor is live, so that of a mutable global is a copy.
const LOADS: OnTensors =
    OnTensors::Has(|op| Ok(if is_mutable(op)? { Effect::Creates } else { Effect::Borrows { writable: false } }));

fn is_mutable(user: OpRef<'_>) -> Result<bool> {
    Ok(user.referenced("global")?.has_attr("is_mutable"))
}

/// `private mutable @name(value) : type {attributes}`
fn parse_global(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    draft.attrs.set("sym_visibility", Attr::string(p.case(VISIBILITIES)?));
    if p.eat("mutable") {
        draft.attrs.set("is_mutable", Attr::Unit);
    }
    p.defined_symbol(draft)?;
    if p.sees("(") {
        draft.attrs.set("value", p.between("(", ")", Parser::attr)?);
    }
    draft.attrs.set("type", Attr::Type(p.colon_type()?));
    p.attr_dict(draft)
}

fn verify_global(op: OpRef<'_>) -> Result<()> {
    verify_symbol(op)?;
    op.type_attr("type")?;
    op.require(op.has_attr("value") || op.has_attr("is_mutable"), "needs a value, or else `mutable`")
}

/// It becomes a `memref.global`, of rank 0 if it is no tensor.
fn expand_global(b: &mut Builder<'_, '_>, id: OpId) -> Result<()> {
    let op = b.op(id);
    let (ty, is_mutable) = (op.type_attr("type")?, op.has_attr("is_mutable"));
    let (shape, element) = if ty.is_tensor() { (ty.shape(), ty.scalar()) } else { (Some(Vec::new()), ty) };
    let shape = shape.filter(|shape| !shape.contains(&None));
    let shape = shape.ok_or_else(|| op.unsupported(format!("a global of type `{ty}`, whose shape is not static")))?;
    let number = |bits: u128| {
        let data = ElementData::Splat(bits.to_le_bytes()[..Elements::number_bytes(ty).min(16)].to_vec());
        Attr::Elements(Arc::new(Elements { ty: Type::tensor([], ty.clone()), count: 1, data }))
    };
    let value = match op.attr("value") {
        None => Some(Attr::Unit),
        Some(Attr::Dialect(attr)) if attr.name == "ml_program.extern" => None,
        Some(&Attr::Int(value, ref own)) if own == ty => Some(number(value as u128)),
        Some(&Attr::Float(bits, ref own)) if own == ty => Some(number(bits.into())),
        Some(value @ Attr::Elements(own)) if own.ty == *ty && ty.is_tensor() => Some(value.clone()),
        Some(_) => return Err(op.unsupported(format!("this value for a global of type `{ty}`"))),
    };
    let buffer = Attr::Type(MemRefType::row_major(shape, element.clone()).into());
    b.rename(id, "memref.global");
    if value.is_none() {
        // Another object has the value, and a private `memref.global` would be zeros.
        b.module.ops[id].attrs.set("sym_visibility", Attr::string("public"));
    }
    let attrs = [("type", Some(buffer)), ("initial_value", value), ("constant", (!is_mutable).then_some(Attr::Unit))];
    for (name, attr) in attrs {
        attr.into_iter().for_each(|attr| b.module.ops[id].attrs.set(name, attr));
    }
    Ok(())
}

/// The type of the global that `op` refers to.
fn global_type(op: OpRef<'_>) -> Result<&Type> {
    let global = op.referenced("global")?;
    let complaint = format_args!("needs an `ml_program.global`, found a `{}`", global.name());
    op.require(global.name() == "ml_program.global", complaint).and_then(|()| global.type_attr("type"))
}

/// `@name : type {attributes}`
fn parse_load(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    draft.attrs.set("global", p.symbol_ref()?);
    draft.results.push(p.colon_type()?);
    p.attr_dict(draft)
}

fn verify_load(op: OpRef<'_>) -> Result<()> {
    op.fixed_operands::<0>()?;
    op.expect_result(global_type(op)?)
}

fn verify_load_const(op: OpRef<'_>) -> Result<()> {
    verify_load(op)?;
    op.require(!is_mutable(op)?, "cannot load a mutable global")
}

fn lower_load(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let (result, global) = (op.result()?, view_of_global(cx, op.referenced("global")?)?);
    if *result.ty() == global.element {
        let parts = cx.read(&global, &[]);
        return cx.define_results(op, &parts);
    }
    if !is_mutable(op)? {
        return cx.define_view(result, &global);
    }
    let copy = cx.allocate(&global.element, &global.sizes, 1);
    cx.copy(&global, &copy).and_then(|()| cx.define_view(result, &copy))
}

/// `@name = %value : type {attributes}`
fn parse_store(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    draft.attrs.set("global", p.symbol_ref()?);
    p.expect("=")?;
    let (value, ty) = p.argument()?;
    p.push_operands(draft, &[value], &ty)?;
    p.attr_dict(draft)
}

fn verify_store(op: OpRef<'_>) -> Result<()> {
    op.expect_types("operand", &op.operands(), [global_type(op)?])?;
    op.expect_no_results()?;
    op.require(is_mutable(op)?, "needs a mutable global")
}

fn lower_store(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let (value, global) = (op.operand(0)?, view_of_global(cx, op.referenced("global")?)?);
    if *value.ty() != global.element {
        return cx.view(value).and_then(|view| cx.copy(&view, &global));
    }
    let parts = cx.lasting_parts(op, value)?;
    cx.write(&global, &[], &parts);
    Ok(())
}
