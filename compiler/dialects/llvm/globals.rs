//! Globals, and the addresses of symbols.

use std::sync::Arc;

use super::aliases::address_of_alias;
use super::constants::{parse_nullary, verify_value};
use super::initializer::{data_of_addresses, data_of_attr, data_of_block};
use super::memory::alignment;
use super::{expect_llvm_type, pointer_type, relative};
use crate::diagnostics::{Fault, Result};
use crate::dialects::OpDef;
use crate::dialects::func::verify_symbol;
use crate::ir::{ArrayType, Attr, Family, OpRef, Type};
use crate::lir::{Data, Linkage};
use crate::lower::{Cx, Lower, SYMBOL_VISIBILITIES, declared_linkage, is_alias, stated_linkage};
use crate::syntax::{Draft, Parser};

pub(super) const OPS: &[OpDef] = &[
    OpDef::new("llvm.mlir.global", parse_global, verify_global, Lower::Global { linkage, data }).regions(1).isolated(),
    OpDef::custom("llvm.mlir.addressof", parse_addressof, verify_addressof, lower_addressof),
];

const LINKAGES: &[&str] = &[
    "external",
    "extern_weak",
    "private",
    "internal",
    "available_externally",
    "linkonce",
    "linkonce_odr",
    "weak",
    "weak_odr",
    "common",
    "appending",
];

/// The linkage, and the words that may follow it.
pub(super) fn parse_linkage(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    if let Some(linkage) = p.eat_any(LINKAGES) {
        draft.attrs.set("linkage", Attr::string(linkage));
    }
    if let Some(visibility) = p.eat_any(SYMBOL_VISIBILITIES) {
        draft.attrs.set("visibility_", Attr::string(visibility));
    }
    // The other two only allow equal constants to share an address.
    while let Some(word) = p.eat_any(&["thread_local", "unnamed_addr", "local_unnamed_addr"]) {
        if word == "thread_local" {
            draft.attrs.set("thread_local_", Attr::Unit);
            if p.sees("(") {
                p.skip_group()?;
            }
        }
    }
    Ok(())
}

/// Whether the linkage allows a definition in another object.
pub(super) fn is_visible_outside(op: OpRef<'_>) -> bool {
    matches!(stated_linkage(op), "external" | "extern_weak")
}

/// `linkage constant @name(value) {attributes} : type { initializer }`. A string implies its type.
fn parse_global(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    parse_linkage(p, draft)?;
    if p.eat("constant") {
        draft.attrs.set("constant", Attr::Unit);
    }
    p.defined_symbol(draft)?;
    let value = p.between("(", ")", |p| if p.sees(")") { Ok(None) } else { p.attr().map(Some) })?;
    if p.eat("comdat") {
        draft.attrs.set("comdat", p.between("(", ")", Parser::symbol_ref)?);
    }
    p.attr_dict(draft)?;
    let ty = match &value {
        _ if p.eat(":") => p.ty()?,
        Some(Attr::String(text)) => {
            let length = text.len() as u64;
            Type::Array(Arc::new(ArrayType { family: Family::Llvm, length, element: Type::I8, stride: None }))
        }
        _ => return Err(Fault::invalid(draft.place, "a global needs a type, unless it is a string")),
    };
    draft.attrs.set("global_type", Attr::Type(ty));
    if let Some(value) = value {
        draft.attrs.set("value", value);
    }
    if p.sees("{") {
        p.region(draft, &[])?
    } else {
        p.empty_region(draft)
    };
    Ok(())
}

pub(super) fn global_type<'a>(op: OpRef<'a>) -> Result<&'a Type> {
    op.type_attr(if op.has_attr("type") { "type" } else { "global_type" })
}

fn verify_global(op: OpRef<'_>) -> Result<()> {
    verify_symbol(op)?;
    alignment(op)?;
    let ty = global_type(op)?;
    expect_llvm_type(op, ty)?;
    if op.region(0)?.entry().is_some() {
        op.require(!op.has_attr("value"), "cannot have both a value and an initializer")?;
        op.expect_count("block argument", op.body(0)?.arguments().len(), 0)?;
        op.body(0)?.terminator("llvm.return")?;
    }
    op.attr("value").map_or(Ok(()), |value| verify_value(op, value, ty))?;
    if is_thread_local(op) {
        return Err(op.unsupported("a global that is local to a thread"));
    }
    Ok(())
}

fn linkage(op: OpRef<'_>) -> Option<Linkage> {
    let has_contents = op.has_attr("value") || op.regions().any(|region| region.entry().is_some());
    let is_elsewhere = match stated_linkage(op) {
        "available_externally" | "extern_weak" => true,
        "external" => !has_contents,
        _ => false,
    };
    (!is_elsewhere).then(|| declared_linkage(op))
}

fn data(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<Data> {
    let ty = global_type(op)?;
    let data = match op.region(0)?.entry() {
        Some(block) if let Some(targets) = relative::targets(op) => {
            return data_of_addresses(cx, block, &targets);
        }
        Some(block) => data_of_block(cx, block, ty)?,
        None => data_of_attr(cx, op, op.attr("value"), ty)?,
    };
    // LLVM gives a large global the alignment of a vector register, and its code may rely on that.
    let natural = data.align.max(if data.bytes > 16 { 16 } else { 1 });
    // Something outside the program may store another value before it starts.
    let constant = op.has_attr("constant") && !op.has_attr("externally_initialized");
    Ok(Data { align: alignment(op)?.map_or(natural, u64::from), constant, ..data })
}

/// `@name {attributes} : type`
fn parse_addressof(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    draft.attrs.set("global_name", p.symbol_ref()?);
    parse_nullary(p, draft)
}

fn verify_addressof(op: OpRef<'_>) -> Result<()> {
    op.fixed_operands::<0>()?;
    let (pointer, symbol) = (pointer_type(op.result()?)?, op.referenced("global_name")?);
    let complaint = format_args!("needs an `llvm.mlir.global` or an `llvm.func`, found a `{}`", symbol.name());
    op.require(matches!(symbol.name(), "llvm.mlir.global" | "llvm.func" | "llvm.mlir.alias"), complaint)?;
    if is_alias(symbol) {
        return Ok(());
    }
    let space = symbol.attr("addr_space").and_then(Attr::as_int).unwrap_or(0);
    op.require(pointer.space.parse().unwrap_or(0) == space, format_args!("needs a pointer to address space {space}"))
}

fn lower_addressof(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let definition = op.referenced("global_name")?;
    relative::refuse_other_readers(op.result()?)?;
    let address = match cx.original_of(definition)? {
        Some(original) => cx.b.address(original),
        None if is_alias(definition) => address_of_alias(cx, op, definition)?,
        None => cx.address_of(op, definition)?,
    };
    cx.define_results(op, &[address])
}

/// After MLIR 22 a mode says so.
pub(super) fn is_thread_local(op: OpRef<'_>) -> bool {
    op.has_attr("thread_local_") || op.attr("tls_mode").is_some_and(|mode| mode.as_int() != Some(0))
}
