//! Modules, functions and globals. All modules of a file go into one object.

use super::memory::target;
use crate::diagnostics::Result;
use crate::dialects::OpDef;
use crate::dialects::builtin::verify_module;
use crate::dialects::func::{lower_call, parse_call, verify_against, verify_function, verify_symbol};
use crate::dialects::llvm::constants::parse_nullary;
use crate::dialects::llvm::initializer::data_of_attr;
use crate::ir::{Attr, OpRef};
use crate::lir::{Data, Linkage};
use crate::lower::{Cx, Lower};
use crate::syntax::{Draft, Parser};

pub(super) const OPS: &[OpDef] = &[
    OpDef::new("spirv.module", parse_module, verify_module, Lower::Module).regions(1).isolated().open_ended(),
    OpDef::new("spirv.func", parse_func, verify_func, Lower::Function).regions(1).isolated(),
    OpDef::custom("spirv.FunctionCall", parse_call, verify_call, lower_call),
    OpDef::new("spirv.GlobalVariable", parse_global, verify_global, Lower::Global { linkage, data })
        .formerly(&["spv.globalVariable"]),
    OpDef::custom("spirv.mlir.addressof", parse_addressof, verify_addressof, lower_addressof)
        .formerly(&["spv._address_of"]),
    // These two tell a GPU's driver how to start a function.
    OpDef::new("spirv.EntryPoint", parse_entry_point, verify_launch, Lower::Nothing),
    OpDef::new("spirv.ExecutionMode", parse_execution_mode, verify_launch, Lower::Nothing),
];

/// `@name Logical GLSL450 requires #spirv.vce<...> attributes {...} { ops }`
fn parse_module(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    if p.sees_symbol() {
        p.defined_symbol(draft)?;
    }
    let addressing = p.case(&["Logical", "Physical32", "Physical64", "PhysicalStorageBuffer64"])?;
    draft.attrs.set("addressing_model", Attr::string(addressing));
    draft.attrs.set("memory_model", Attr::string(p.case(&["Simple", "GLSL450", "OpenCL", "Vulkan"])?));
    if p.eat("requires") {
        p.attr()?;
    }
    p.keyword_attr_dict(draft)?;
    p.region(draft, &[]).map(drop)
}

/// `@name(%a: type) -> type "control" attributes {...} { body }`
fn parse_func(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    p.defined_symbol(draft)?;
    let arguments = p.signature(draft)?;
    p.string()?;
    p.function_body(draft, &arguments)
}

fn verify_func(op: OpRef<'_>) -> Result<()> {
    verify_function(op)?;
    op.require(!op.function_type()?.variadic, "cannot be variadic")?;
    op.require(op.function_type()?.results.len() <= 1, "can give one result at most")
}

/// The `wanted` op that attribute `name` refers to.
fn referenced<'a>(op: OpRef<'a>, name: &str, wanted: &str) -> Result<OpRef<'a>> {
    let found = op.referenced(name)?;
    op.require(found.name() == wanted, format_args!("needs a `{wanted}`, found a `{}`", found.name())).map(|()| found)
}

fn verify_call(op: OpRef<'_>) -> Result<()> {
    verify_against(op, &op.operands(), referenced(op, "callee", "spirv.func")?.function_type()?)
}

/// `@name initializer(@other) bind(0, 1) built_in("name") {attributes} : type`
fn parse_global(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    p.defined_symbol(draft)?;
    if p.eat("initializer") {
        draft.attrs.set("initializer", p.between("(", ")", Parser::symbol_ref)?);
    }
    while p.eat_any(&["bind", "built_in"]).is_some() {
        p.skip_group()?;
    }
    let ty = p.attrs_and_type(draft)?;
    draft.attrs.set("type", Attr::Type(ty));
    Ok(())
}

fn verify_global(op: OpRef<'_>) -> Result<()> {
    verify_symbol(op)?;
    match target(op, op.type_attr("type")?)?.1 {
        class @ ("Function" | "Generic") => Err(op.invalid(format!("cannot have the storage class {class}"))),
        _ if op.has_attr("initializer") => Err(op.unsupported("a `spirv.GlobalVariable` with an initializer")),
        "Private" | "Input" | "Output" | "StorageBuffer" | "Uniform" | "UniformConstant" | "PushConstant" => Ok(()),
        class => Err(op.unsupported(format!("a global of the storage class {class}"))),
    }
}

/// The host defines all but the private ones.
fn linkage(op: OpRef<'_>) -> Option<Linkage> {
    (target(op, op.type_attr("type").ok()?).ok()?.1 == "Private").then_some(Linkage::Local)
}

fn data(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<Data> {
    Ok(Data { constant: false, ..data_of_attr(cx, op, None, target(op, op.type_attr("type")?)?.0)? })
}

/// `@name {attributes} : type`
fn parse_addressof(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    draft.attrs.set("variable", p.symbol_ref()?);
    parse_nullary(p, draft)
}

fn verify_addressof(op: OpRef<'_>) -> Result<()> {
    op.fixed_operands::<0>()?;
    op.expect_result(referenced(op, "variable", "spirv.GlobalVariable")?.type_attr("type")?)
}

fn lower_addressof(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let address = cx.b.address(cx.symbol(op.referenced("variable")?)?);
    cx.define_results(op, &[address])
}

/// `"GLCompute" @function, @global, ...`
fn parse_entry_point(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    draft.attrs.set("execution_model", Attr::string(&p.string()?));
    let mut symbols = p.separated(Parser::symbol_ref)?;
    draft.attrs.set("fn", symbols.remove(0));
    draft.attrs.set("interface", Attr::Array(symbols.into()));
    Ok(())
}

/// `@function "LocalSize", 1, 1, 1`
fn parse_execution_mode(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    draft.attrs.set("fn", p.symbol_ref()?);
    let mut values = p.separated(Parser::attr)?;
    draft.attrs.set("execution_mode", values.remove(0));
    draft.attrs.set("values", Attr::Array(values.into()));
    Ok(())
}

fn verify_launch(op: OpRef<'_>) -> Result<()> {
    op.fixed_operands::<0>()?;
    op.expect_no_results()?;
    referenced(op, "fn", "spirv.func").map(drop)
}
