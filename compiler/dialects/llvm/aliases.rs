//! `llvm.mlir.alias`, another name for an address. The module's own uses go straight to that address where they may.

use super::globals::{is_thread_local, parse_linkage};
use super::initializer::{data_of_block, expect_pure};
use crate::diagnostics::Result;
use crate::dialects::OpDef;
use crate::dialects::func::verify_symbol;
use crate::ir::{Attr, OpRef, Type};
use crate::limits;
use crate::lir::{Data, Linkage, Value};
use crate::lower::{Cx, Lower, declared_linkage, is_alias, stated_linkage};
use crate::syntax::{Draft, Parser};

pub(super) const OPS: &[OpDef] =
    &[OpDef::new("llvm.mlir.alias", parse, verify, Lower::Global { linkage, data }).regions(1).isolated()];

/// `linkage @name {attributes} : type { initializer }`
fn parse(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    parse_linkage(p, draft)?;
    p.defined_symbol(draft)?;
    let ty = p.attrs_and_type(draft)?;
    draft.attrs.set("alias_type", Attr::Type(ty));
    p.region(draft, &[]).map(drop)
}

fn verify(op: OpRef<'_>) -> Result<()> {
    verify_symbol(op)?;
    let is_function = matches!(op.type_attr("alias_type")?, Type::Function(_));
    let (body, linkage) = (op.body(0)?, stated_linkage(op));
    op.expect_count("block argument", body.arguments().len(), 0)?;
    body.terminator("llvm.return").and(expect_pure(body))?;
    let is_allowed = !matches!(linkage, "extern_weak" | "common" | "appending");
    op.require(is_allowed, format_args!("cannot have `{linkage}` linkage"))?;
    if is_thread_local(op) {
        return Err(op.unsupported("an alias that is local to a thread"));
    }
    // The optimiser takes two names for two buffers.
    if may_be_replaced(op) && !is_function {
        return Err(op.unsupported("a weak alias of anything but a function"));
    }
    let mut budget = limits::NESTING;
    op.require(follow(op, &mut budget)?, format_args!("leads to itself, or through over {} aliases", limits::NESTING))
}

/// Whether all aliases that `alias` leads to can be visited within the budget.
fn follow(alias: OpRef<'_>, budget: &mut usize) -> Result<bool> {
    let Some(left) = budget.checked_sub(1) else { return Ok(false) };
    *budget = left;
    for address in alias.body(0)?.ops().filter(|op| op.name() == "llvm.mlir.addressof") {
        let symbol = address.referenced("global_name")?;
        if is_alias(symbol) && !follow(symbol, budget)? {
            return Ok(false);
        }
    }
    Ok(true)
}

fn may_be_replaced(alias: OpRef<'_>) -> bool {
    matches!(stated_linkage(alias), "weak" | "linkonce")
}

fn linkage(op: OpRef<'_>) -> Option<Linkage> {
    Some(declared_linkage(op))
}

/// As a global that holds the address, it tells every pass that others can reach what lies there.
fn data(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<Data> {
    Ok(Data { constant: false, ..data_of_block(cx, op.body(0)?, &Type::llvm_pointer(None))? })
}

pub(super) fn address_of_alias(cx: &mut Cx<'_>, user: OpRef<'_>, alias: OpRef<'_>) -> Result<Value> {
    if may_be_replaced(alias) && cx.meets_other_objects() {
        return cx.address_of(user, alias);
    }
    let address = cx.block(alias.body(0)?, &[])?[0];
    cx.b.place = user.place();
    Ok(address)
}
