//! Functions and calls.

use super::aliases::address_of_alias;
use super::globals::{is_visible_outside, parse_linkage};
use super::{is_llvm_type, pointee, pointer_type, verify_types};
use crate::diagnostics::{Fault, Place, Result, join};
use crate::dialects::OpDef;
use crate::dialects::func::{verify_convention, verify_function};
use crate::ir::{Attr, FunctionType, OpRef, Type, ValueRef};
use crate::lower::{Callee, Cx, Lower, is_alias};
use crate::syntax::{Draft, Parser, Use};

pub(super) const OPS: &[OpDef] = &[
    OpDef::new("llvm.func", parse_func, verify_func, Lower::Function).regions(1).isolated(),
    OpDef::custom("llvm.call", parse_call, verify_call, lower_call),
];

/// Any word before a function's name that is no tail-call mark is a calling convention.
fn parse_convention(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    const TAIL_CALLS: &[&str] = &["none", "tail", "musttail", "notail"];
    if p.peek_word().is_some_and(|word| !TAIL_CALLS.contains(&word)) {
        draft.attrs.set("CConv", Attr::string(p.word()?));
    }
    if let Some(kind) = p.eat_any(TAIL_CALLS) {
        draft.attrs.set("TailCallKind", Attr::string(kind));
    }
    Ok(())
}

/// `linkage convention @name(%a: type, ...) -> type attributes {...} { body }`
fn parse_func(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    parse_linkage(p, draft)?;
    parse_convention(p, draft)?;
    p.defined_symbol(draft)?;
    let arguments = p.signature(draft)?;
    if p.eat("vscale_range") {
        let bound = |(name, bound)| format!("{name} = {bound} : i32");
        let bounds = ["minRange", "maxRange"].into_iter().zip(p.list("(", ")", Parser::integer)?).map(bound);
        draft.attrs.set("vscale_range", Attr::dialect("llvm.vscale_range", &join(bounds)));
    }
    if p.eat("comdat") {
        draft.attrs.set("comdat", p.between("(", ")", Parser::symbol_ref)?);
    }
    p.function_body(draft, &arguments)
}

fn verify_func(op: OpRef<'_>) -> Result<()> {
    verify_function(op)?;
    let ty = op.function_type()?;
    op.require(ty.results.len() <= 1, "can give one result at most")?;
    if let Some(other) = ty.inputs.iter().chain(&ty.results).find(|ty| !is_llvm_type(ty)) {
        return Err(op.invalid(format!("needs LLVM types, found `{other}`")));
    }
    op.require(op.region(0)?.entry().is_some() || is_visible_outside(op), "needs a body, or else external linkage")
}

/// `@f(%a) vararg(type) {attributes} : (types) -> type`, or `%f(%a) : !llvm.ptr, (types) -> type`.
fn parse_call(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    parse_convention(p, draft)?;
    let address = if p.sees_operand() { Some(p.operand()?) } else { None };
    if address.is_none() {
        draft.attrs.set("callee", p.symbol_ref()?);
    }
    let args = parse_arguments(p, draft)?;
    let pointer = if address.is_some() && !p.sees("(") { Some(p.ty()?) } else { None };
    if pointer.is_some() {
        p.expect(",")?;
    }
    // Unlike a function type, this may have attributes on its arguments.
    p.signature(draft)?;
    let Some(Attr::Type(Type::Function(ty))) = draft.attrs.get("function_type").cloned() else { return Ok(()) };
    if let Some(address) = address {
        // A typed pointer's type was implied.
        let pointer = pointer.unwrap_or_else(|| Type::llvm_pointer(Some(Type::Function(ty.clone()))));
        p.push_operands(draft, &[address], &pointer)?;
    }
    draft.results.clone_from(&ty.results);
    p.push_typed_operands(draft, &args, &ty.inputs)
}

/// `(%a, %b) vararg(type) [bundles] {attributes} :`
pub(super) fn parse_arguments<'s>(p: &mut Parser<'s>, draft: &mut Draft) -> Result<Vec<Use<'s>>> {
    let args = p.list("(", ")", Parser::operand)?;
    if p.eat("vararg") {
        draft.attrs.set("var_callee_type", Attr::Type(p.between("(", ")", Parser::ty)?));
    }
    if p.sees("[") {
        p.between("[", "]", |p| if p.sees("]") { Ok(()) } else { Err(bundles(draft.place)) })?;
    }
    p.attr_dict(draft)?;
    p.expect(":").map(|()| args)
}

pub(super) fn refuse_bundles(op: OpRef<'_>) -> Result<()> {
    let sizes = op.attr("op_bundle_sizes").and_then(Attr::as_ints).unwrap_or_default();
    if sizes.is_empty() { Ok(()) } else { Err(bundles(op.place())) }
}

fn bundles(place: Place) -> Fault {
    Fault::unsupported(place, "operand bundles")
}

fn arguments<'a>(op: OpRef<'a>) -> Vec<ValueRef<'a>> {
    op.operands_from((!op.has_attr("callee")).into())
}

/// The type of the function that is called.
fn callee_type(op: OpRef<'_>) -> Result<FunctionType> {
    if op.has_attr("callee") {
        let function = op.referenced("callee")?;
        if is_alias(function) {
            let Type::Function(ty) = function.type_attr("alias_type")? else {
                return Err(op.invalid("needs an alias of a function"));
            };
            return Ok((**ty).clone());
        }
        op.require(
            function.name() == "llvm.func",
            format_args!("needs an `llvm.func`, found a `{}`", function.name()),
        )?;
        return function.function_type().cloned();
    }
    let address = op.operand(0)?;
    pointer_type(address)?;
    let stated = ["var_callee_type", "callee_type"].iter().find_map(|name| op.attr(name)?.as_type());
    let types = |values: Vec<ValueRef<'_>>| values.iter().map(|value| value.ty().clone()).collect();
    Ok(match stated.or(pointee(address.ty())) {
        Some(Type::Function(ty)) => (**ty).clone(),
        _ => FunctionType { inputs: types(arguments(op)), results: types(op.results()), variadic: false },
    })
}

fn verify_call(op: OpRef<'_>) -> Result<()> {
    verify_types(op)?;
    refuse_bundles(op)?;
    let (ty, mut args) = (callee_type(op)?, arguments(op));
    let given: Vec<_> = args.iter().map(|arg| arg.ty().clone()).collect();
    if ty.variadic {
        args.truncate(ty.inputs.len());
    }
    op.expect_types("argument", &args, &ty.inputs)?;
    op.expect_types("result", &op.results(), &ty.results)?;
    verify_convention(op, &given, &ty.results)
}

fn lower_call(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let address = match op.has_attr("callee").then(|| op.referenced("callee")).transpose()? {
        Some(alias) if is_alias(alias) => address_of_alias(cx, op, alias)?,
        Some(function) => {
            let results = cx.call(op, Callee::Direct(function), &arguments(op))?;
            return cx.define_results(op, &results);
        }
        None => cx.one(op.operand(0)?),
    };
    let results = cx.call(op, Callee::Indirect(address, &callee_type(op)?), &arguments(op))?;
    cx.define_results(op, &results)
}
