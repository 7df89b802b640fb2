//! Functions and calls.

use super::OpDef;
use super::tensor::READS_ROW_MAJOR;
use crate::diagnostics::Result;
use crate::ir::{Attr, FunctionType, OpRef, Type, ValueRef};
use crate::lower::{Callee, Cx, Lower, is_marked, target_attr};
use crate::syntax::{Draft, Parser};

pub(super) const OPS: &[OpDef] = &[
    OpDef::new("func.func", parse_func, verify_func, Lower::Function).formerly(&["builtin.func"]).regions(1).isolated(),
    OpDef::terminator("func.return", verify_return).formerly(&["return"]),
    OpDef::custom("func.call", parse_call, verify_call, lower_call).formerly(&["call"]).on_tensors(READS_ROW_MAJOR),
    OpDef::custom("func.call_indirect", parse_call_indirect, verify_call_indirect, lower_call_indirect)
        .on_tensors(READS_ROW_MAJOR),
    OpDef::custom("func.constant", parse_constant, verify_constant, lower_constant),
];

pub(super) const VISIBILITIES: &[&str] = &["public", "private", "nested"];

fn parse_func(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let visibility = p.eat_any(VISIBILITIES);
    p.defined_symbol(draft)?;
    let arguments = p.signature(draft)?;
    p.function_body(draft, &arguments)?;
    // Before it had its own dialect, a declaration needed no visibility.
    let is_old_declaration = draft.old_name && p.is_empty_region(draft.regions[0]);
    if let Some(visibility) = visibility.or(is_old_declaration.then_some("private")) {
        draft.attrs.set("sym_visibility", Attr::string(visibility));
    }
    Ok(())
}

fn verify_func(op: OpRef<'_>) -> Result<()> {
    verify_function(op)?;
    op.require(!op.function_type()?.variadic, "cannot be variadic")?;
    let is_public = op.attr("sym_visibility").and_then(Attr::as_str).is_none_or(|visibility| visibility == "public");
    op.require(!is_public || op.region(0)?.entry().is_some(), "needs a body, or else `private`")
}

/// What holds for the functions of every dialect.
pub(super) fn verify_function(op: OpRef<'_>) -> Result<()> {
    verify_symbol(op)?;
    let ty = op.function_type()?;
    verify_convention(op, &ty.inputs, &ty.results)?;
    verify_features(op)?;
    op.region(0)?.entry().map_or(Ok(()), |entry| op.expect_types("argument", &entry.arguments(), &ty.inputs))
}

/// Refuses the attributes of a function or a call that ask for a convention that we do not have.
pub(super) fn verify_convention(op: OpRef<'_>, inputs: &[Type], results: &[Type]) -> Result<()> {
    const MOVED: [&str; 5] = ["llvm.byval", "llvm.inalloca", "llvm.preallocated", "llvm.nest", "llvm.alignstack"];
    if let Some(other) = op.attr("CConv").and_then(Attr::as_case).filter(|name| !["ccc", "fastcc"].contains(name)) {
        return Err(op.unsupported(format!("the calling convention `{other}`")));
    }
    if op.attr("TailCallKind").and_then(Attr::as_case) == Some("musttail") {
        return Err(op.unsupported("a `musttail` call"));
    }
    // Inside one object, the function that is called can make the copy.
    let is_copied = |name: &str| name == "llvm.byval" && op.name().starts_with("llvm.");
    for (number, input) in inputs.iter().enumerate() {
        let has = |name: &str| is_marked(op, "arg_attrs", number, name);
        if let Some(name) = MOVED.into_iter().find(|name| has(name) && !is_copied(name)) {
            return Err(op.unsupported(format!("an argument marked `{name}`")));
        }
        op.require(!has("llvm.byval") || matches!(input, Type::Pointer(_)), "needs a pointer for `llvm.byval`")?;
        if has("llvm.sret") {
            let is_allowed = matches!(input, Type::Pointer(_)) && number < 2 && results.is_empty();
            op.require(is_allowed, "needs no results, and a pointer among the first two arguments, for `llvm.sret`")?;
            if op.name() == "func.func" && op.has_attr("llvm.emit_c_interface") {
                return Err(op.unsupported("`llvm.sret` together with `llvm.emit_c_interface`"));
            }
        }
    }
    // On our targets `inreg` changes nothing else.
    if matches!(results, [Type::Struct(_) | Type::Array(_) | Type::Vector(_)])
        && is_marked(op, "res_attrs", 0, "llvm.inreg")
    {
        return Err(op.unsupported("a vector or aggregate result marked `llvm.inreg`"));
    }
    Ok(())
}

/// Further features only allow more instructions. These take away registers that our code uses.
fn verify_features(function: OpRef<'_>) -> Result<()> {
    const FEWER: [&str; 7] = ["+soft-float", "-sse", "-sse2", "-x87", "-neon", "-fp-armv8", "+general-regs-only"];
    let Some(features) = target_attr(function, "target_features").and_then(Attr::as_case) else { return Ok(()) };
    let is_reserved = |name: &str| name.starts_with("+reserve-") && name != "+reserve-x18";
    let takes_registers = |name: &&str| FEWER.contains(name) || is_reserved(name) || name.starts_with("+call-saved-");
    match features.split(['[', ']', '"', ',', ' ']).find(takes_registers) {
        Some(name) if function.region(0)?.entry().is_some() => {
            Err(function.unsupported(format!("the target feature `{name}`")))
        }
        _ => Ok(()),
    }
}

/// What holds for every function and global.
pub(super) fn verify_symbol(op: OpRef<'_>) -> Result<()> {
    op.fixed_operands::<0>()?;
    op.expect_no_results()?;
    op.str_attr("sym_name")?;
    if op.has_attr("sym_visibility") {
        op.case_attr("sym_visibility", VISIBILITIES)?;
    }
    op.require(op.parent().is_none_or(OpRef::is_module), "belongs directly in a module")
}

pub(super) fn verify_return(op: OpRef<'_>) -> Result<()> {
    op.expect_no_results()?;
    op.expect_types("operand", &op.operands(), &op.expect_parent(&["func.func"])?.function_type()?.results)
}

/// `@f(%a) {attributes} : (types) -> types`
pub(super) fn parse_call(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    draft.attrs.set("callee", p.symbol_ref()?);
    let args = p.list("(", ")", Parser::operand)?;
    p.attrs_and_functional_type(draft, &args)
}

/// The function that attribute `name` refers to.
fn function<'a>(op: OpRef<'a>, name: &str) -> Result<OpRef<'a>> {
    let function = op.referenced(name)?;
    op.require(function.name() == "func.func", format_args!("needs a `func.func`, found a `{}`", function.name()))?;
    Ok(function)
}

pub(super) fn verify_against(op: OpRef<'_>, args: &[ValueRef<'_>], ty: &FunctionType) -> Result<()> {
    op.expect_types("argument", args, &ty.inputs)?;
    op.expect_types("result", &op.results(), &ty.results)?;
    verify_convention(op, &ty.inputs, &ty.results)
}

fn verify_call(op: OpRef<'_>) -> Result<()> {
    verify_against(op, &op.operands(), function(op, "callee")?.function_type()?)
}

pub(super) fn lower_call(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let results = cx.call(op, Callee::Direct(op.referenced("callee")?), &op.operands())?;
    cx.define_results(op, &results)
}

/// `%f(%a) {attributes} : (types) -> types`
fn parse_call_indirect(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let (callee, args) = (p.operand()?, p.list("(", ")", Parser::operand)?);
    p.attr_dict(draft)?;
    p.expect(":")?;
    let FunctionType { inputs, results, .. } = p.function_type()?;
    p.push_operands(draft, &[callee], &Type::function(inputs.clone(), results.clone()))?;
    draft.results = results;
    p.push_typed_operands(draft, &args, &inputs)
}

fn indirect_type<'a>(op: OpRef<'a>) -> Result<&'a FunctionType> {
    let callee = op.operand(0)?;
    match callee.ty() {
        Type::Function(ty) if !ty.variadic => Ok(ty),
        _ => Err(callee.mistyped("a function")),
    }
}

fn verify_call_indirect(op: OpRef<'_>) -> Result<()> {
    verify_against(op, &op.operands_from(1), indirect_type(op)?)
}

fn lower_call_indirect(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let results = cx.call(op, Callee::Indirect(cx.one(op.operand(0)?), indirect_type(op)?), &op.operands_from(1))?;
    cx.define_results(op, &results)
}

/// `{attributes} @f : type`
pub(super) fn parse_constant(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    p.attr_dict(draft)?;
    draft.attrs.set("value", p.symbol_ref()?);
    draft.results.push(p.colon_type()?);
    Ok(())
}

fn verify_constant(op: OpRef<'_>) -> Result<()> {
    op.fixed_operands::<0>()?;
    let ty = function(op, "value")?.function_type()?;
    op.expect_result(&Type::function(ty.inputs.clone(), ty.results.clone()))
}

fn lower_constant(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let address = cx.address_of(op, op.referenced("value")?)?;
    cx.define_results(op, &[address])
}
