//! Reads what a function or global says to the linker, in the words of the llvm dialect.
//!
//! Upstream's lowering hands these attributes on from other dialects too, where some have the prefix `llvm.`.

use crate::diagnostics::Result;
use crate::ir::{Attr, OpRef};
use crate::limits;
use crate::lir::{Attributes, Comdat, Import, Keeping, Linkage, Selection, Visibility};

/// In the order of their numbers.
pub(crate) const SYMBOL_VISIBILITIES: &[&str] = &["default", "hidden", "protected"];
pub(crate) const COMDAT_SELECTIONS: &[&str] = &["any", "exactmatch", "largest", "nodeduplicate", "samesize"];

/// `prefixed` or its bare form, whichever `op` has.
fn spelling(op: OpRef<'_>, prefixed: &'static str) -> Option<&'static str> {
    [&prefixed["llvm.".len()..], prefixed].into_iter().find(|name| op.has_attr(name))
}

/// LLVM's word for it.
pub(crate) fn stated_linkage<'a>(op: OpRef<'a>) -> &'a str {
    let attr = spelling(op, "llvm.linkage").and_then(|name| op.attr(name));
    attr.and_then(Attr::as_case).map_or("external", |case| case.trim_matches('"'))
}

/// The linkage of a definition, but for what a comdat adds.
pub(crate) fn declared_linkage(op: OpRef<'_>) -> Linkage {
    let is_private = matches!(op.attr("sym_visibility").and_then(Attr::as_str), Some("private" | "nested"));
    match stated_linkage(op) {
        "private" | "internal" | "available_externally" | "appending" => Linkage::Local,
        "weak" | "weak_odr" | "linkonce" | "common" | "extern_weak" => Linkage::Weak,
        _ if is_private => Linkage::Local,
        "linkonce_odr" => Linkage::Weak,
        _ => Linkage::Export,
    }
}

pub(super) fn attributes(op: OpRef<'_>) -> Result<Attributes> {
    let is_common = stated_linkage(op) == "common";
    let attributes = Attributes {
        visibility: visibility(op)?,
        is_common,
        comdat: comdat(op)?,
        section: section(op)?.map(Into::into),
        align: if op.is_function() { function_alignment(op)? } else { None },
        keeping: keeping(op)?,
        is_alias: is_alias(op),
        ..Attributes::default()
    };
    if is_common {
        op.require(!op.is_function(), "cannot have `common` linkage")?;
        op.require(attributes.comdat.is_none(), "cannot have both `common` linkage and a comdat")?;
        if attributes.section.is_some() {
            return Err(op.unsupported("a `common` global with a section"));
        }
    }
    Ok(attributes)
}

pub(crate) fn is_alias(op: OpRef<'_>) -> bool {
    op.name() == "llvm.mlir.alias"
}

/// LLVM's lists of the symbols that must stay are kept as data, and so keep what they point to.
fn keeping(op: OpRef<'_>) -> Result<Keeping> {
    match (stated_linkage(op), op.str_attr("sym_name")?) {
        ("appending", "llvm.used") => Ok(Keeping::ByLinker),
        ("appending", "llvm.compiler.used") => Ok(Keeping::ByCompiler),
        ("appending", "llvm.global.annotations") => Ok(Keeping::IfUsed),
        ("appending", _) => Err(op.unsupported("`appending` linkage")),
        _ => Ok(Keeping::IfUsed),
    }
}

pub(super) fn import(op: OpRef<'_>) -> Result<Import> {
    Ok(Import { is_weak: stated_linkage(op) == "extern_weak", visibility: visibility(op)? })
}

fn visibility(op: OpRef<'_>) -> Result<Visibility> {
    let Some(name) = spelling(op, "llvm.visibility_") else { return Ok(Visibility::Default) };
    Ok(match SYMBOL_VISIBILITIES[op.case_attr(name, SYMBOL_VISIBILITIES)?] {
        "hidden" => Visibility::Hidden,
        "protected" => Visibility::Protected,
        _ => Visibility::Default,
    })
}

fn comdat(op: OpRef<'_>) -> Result<Option<Comdat>> {
    let Some(name) = spelling(op, "llvm.comdat") else { return Ok(None) };
    let selector = op.referenced(name)?;
    let complaint = format_args!("needs an `llvm.comdat_selector` as its comdat, found a `{}`", selector.name());
    op.require(selector.name() == "llvm.comdat_selector", complaint)?;
    let selection = match COMDAT_SELECTIONS[selector.case_attr("comdat", COMDAT_SELECTIONS)?] {
        "any" => Selection::Any,
        "exactmatch" => Selection::ExactMatch,
        "largest" => Selection::Largest,
        "samesize" => Selection::SameSize,
        // Every copy is kept, as without a comdat.
        _ => return Ok(None),
    };
    let is_weak = declared_linkage(op) == Linkage::Weak;
    Ok(Some(Comdat { name: selector.str_attr("sym_name")?.into(), selection, is_weak }))
}

fn section<'a>(op: OpRef<'a>) -> Result<Option<&'a str>> {
    let Some(name) = spelling(op, "llvm.section") else { return Ok(None) };
    match op.str_attr(name)? {
        "" | "llvm.metadata" => Ok(None),
        section if section.contains('\0') => Err(op.unsupported("a section whose name holds a NUL")),
        section => Ok(Some(section)),
    }
}

fn function_alignment(op: OpRef<'_>) -> Result<Option<u64>> {
    let Some(name) = spelling(op, "llvm.alignment") else { return Ok(None) };
    match u64::try_from(op.int_attr(name)?) {
        Ok(0) => Ok(None),
        Ok(bytes) if bytes > limits::ALIGNMENT => {
            Err(op.unsupported(format!("an alignment of over {} bytes", limits::ALIGNMENT)))
        }
        Ok(bytes) if bytes.is_power_of_two() => Ok(Some(bytes)),
        _ => Err(op.invalid(format!("needs a power of two as its `{name}`"))),
    }
}
