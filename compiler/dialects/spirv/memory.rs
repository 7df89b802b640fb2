//! Variables, and access to them.

use super::{is_integer, verify_types};
use crate::diagnostics::{Fault, Result};
use crate::dialects::OpDef;
use crate::dialects::llvm::addresses::{address_inside, step_into};
use crate::dialects::llvm::memory::{alignment, load, stack_memory, store};
use crate::dialects::llvm::pointee;
use crate::ir::{Attr, Family, Mixed, OpRef, PointerType, Type, ValueRef};
use crate::lir::Access;
use crate::lower::Cx;
use crate::syntax::{Draft, Parser};

pub(super) const OPS: &[OpDef] = &[
    OpDef::custom("spirv.Variable", parse_variable, verify_variable, lower_variable),
    OpDef::custom("spirv.Load", parse_load, verify_load, lower_load),
    OpDef::custom("spirv.Store", parse_store, verify_store, lower_store),
    OpDef::custom("spirv.AccessChain", parse_chain, verify_chain, lower_chain),
];

/// What a pointer points to, and its storage class.
pub(super) fn target<'t>(op: OpRef<'_>, ty: &'t Type) -> Result<(&'t Type, &'t str)> {
    match ty {
        Type::Pointer(pointer) if let (Family::Spirv, Some(pointee)) = (pointer.family, &pointer.pointee) => {
            Ok((pointee, &pointer.space))
        }
        _ => Err(op.invalid(format!("needs a `!spirv.ptr`, found `{ty}`"))),
    }
}

fn pointer_to(pointee: &Type, class: &str) -> Type {
    Type::Pointer(PointerType { family: Family::Spirv, pointee: Some(pointee.clone()), space: class.into() }.into())
}

/// `init(%value) {attributes} : type`
fn parse_variable(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let first = if p.eat("init") { Some(p.between("(", ")", Parser::operand)?) } else { None };
    let ty = p.attrs_and_type(draft)?;
    let held = pointee(&ty).ok_or_else(|| Fault::invalid(draft.place, "a variable's type is a `!spirv.ptr`"))?;
    p.push_operands(draft, first.as_slice(), held)?;
    draft.results.push(ty);
    Ok(())
}

fn verify_variable(op: OpRef<'_>) -> Result<()> {
    let (ty, class) = target(op, op.result()?.ty())?;
    op.require(class == "Function", "needs the storage class Function")?;
    let Ok(first) = op.operand(0) else { return Ok(()) };
    op.expect_types("operand", &op.operands(), [ty])?;
    let is_fixed = first.defining_op().is_some_and(|op| matches!(op.name(), "spirv.Constant" | "spirv.mlir.addressof"));
    op.require(is_fixed, "starts from a constant or from the address of a global")
}

fn lower_variable(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let (ty, one) = (target(op, op.result()?.ty())?.0, cx.b.i64(1));
    let address = stack_memory(cx, op, ty, one)?;
    if let Ok(first) = op.operand(0) {
        cx.store(ty, &cx.get(first), &Access::raw(address, 0));
    }
    cx.define_results(op, &[address])
}

/// `["Volatile|Aligned", 4] {attributes} : type`, where the attributes may also come last.
fn parse_access(p: &mut Parser<'_>, draft: &mut Draft) -> Result<Type> {
    if p.eat("[") {
        draft.attrs.set("memory_access", Attr::string(&p.string()?));
        if p.eat(",") {
            draft.attrs.set("alignment", Attr::i64(p.integer()?));
        }
        p.expect("]")?;
    }
    let ty = p.attrs_and_type(draft)?;
    p.attr_dict(draft).map(|()| ty)
}

/// `"Class" %address access : type`
fn parse_load(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let (class, address, ty) = (p.string()?, p.operand()?, parse_access(p, draft)?);
    p.push_operands(draft, &[address], &pointer_to(&ty, &class))?;
    draft.results.push(ty);
    Ok(())
}

/// `"Class" %address, %value access : type`
fn parse_store(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let (class, operands, ty) = (p.string()?, p.fixed_operands::<2>()?, parse_access(p, draft)?);
    p.push_typed_operands(draft, &operands, &[pointer_to(&ty, &class), ty])
}

/// Old generic files give the flags as a number, in which this one is worth `bit`.
fn has_flag(op: OpRef<'_>, flag: &str, bit: i64) -> bool {
    op.attr("memory_access")
        .is_some_and(|flags| flags.has_flag(flag) || flags.as_int().is_some_and(|set| set & bit != 0))
}

fn verify_access(op: OpRef<'_>, address: ValueRef<'_>, value: ValueRef<'_>) -> Result<()> {
    verify_types(op)?;
    value.expect(target(op, address.ty())?.0)?;
    alignment(op)?;
    op.require(op.has_attr("alignment") == has_flag(op, "Aligned", 2), "has an alignment exactly if it is Aligned")
}

fn verify_load(op: OpRef<'_>) -> Result<()> {
    let [address] = op.fixed_operands()?;
    verify_access(op, address, op.result()?)
}

fn verify_store(op: OpRef<'_>) -> Result<()> {
    let [address, value] = op.fixed_operands()?;
    op.expect_no_results()?;
    verify_access(op, address, value)
}

fn lower_load(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let parts = load(cx, op.result()?.ty(), cx.one(op.operand(0)?), has_flag(op, "Volatile", 1));
    cx.define_results(op, &parts)
}

fn lower_store(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    store(cx, op.operand(1)?, cx.one(op.operand(0)?), has_flag(op, "Volatile", 1));
    Ok(())
}

/// `%base[%i, %j] {attributes} : type, index types -> type`. Old files leave out the last types.
fn parse_chain(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let (base, indices, ty) = (p.operand()?, p.indices()?, p.attrs_and_type(draft)?);
    let index_types = if p.eat(",") { p.types()? } else { vec![Type::I32; indices.len()] };
    p.push_operands(draft, &[base], &ty)?;
    p.push_typed_operands(draft, &indices, &index_types)?;
    draft.results = p.arrow_types()?;
    if let (Type::Pointer(pointer), true) = (&ty, draft.results.is_empty()) {
        let inner = draft.operands[1..].iter().try_fold(pointer.pointee.as_ref(), |ty, &index| match ty? {
            Type::Struct(ty) => Some(ty.fields.get(p.constant_int(index)? as usize)),
            Type::Array(array) => Some(Some(&array.element)),
            other => Some(other.element()),
        });
        draft.results.extend(inner.flatten().map(|inner| pointer_to(inner, &pointer.space)));
    }
    Ok(())
}

/// A struct's field is named by a value too, which must be a constant.
fn indices<'a>(op: OpRef<'a>) -> Vec<Mixed<'a>> {
    op.operands_from(1)
        .into_iter()
        .map(|index| index.constant_int().map_or(Mixed::Dynamic(index), Mixed::Static))
        .collect()
}

fn verify_chain(op: OpRef<'_>) -> Result<()> {
    let (base, class) = target(op, op.operand(0)?.ty())?;
    op.operand(1)?;
    op.operands_from(1).iter().try_for_each(|index| index.expect_that(is_integer, "integers"))?;
    let inner = indices(op).into_iter().try_fold(base, |ty, index| step_into(op, ty, index))?;
    op.expect_result(&pointer_to(inner, class))
}

fn lower_chain(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let base = op.operand(0)?;
    let address = address_inside(cx, op, cx.one(base), target(op, base.ty())?.0, &indices(op))?;
    cx.define_results(op, &[address])
}
