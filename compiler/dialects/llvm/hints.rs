//! Ops that compute nothing: metadata, hints, marks on the stack, and traps.

use super::arithmetic::{lower_identity, verify_identity};
use super::constants::{lower_zeros, parse_nullary, verify_nullary};
use super::intrinsics::intrinsic;
use super::{is_pointer, pointer_type, verify_types};
use crate::diagnostics::Result;
use crate::dialects::OpDef;
use crate::dialects::families::{parse_sole_operand, parse_terminator, parse_uniform};
use crate::ir::{Attr, OpRef, Type};
use crate::lower::{Cx, Lower};
use crate::syntax::{Draft, Parser};

pub(super) const OPS: &[OpDef] = &[
    OpDef::new("llvm.module_flags", |p, draft| parse_metadata(p, draft, "flags"), verify_flags, Lower::Nothing),
    OpDef::new("llvm.intr.dbg.declare", parse_variable, verify_pointer_hint, Lower::Nothing),
    OpDef::new("llvm.intr.dbg.value", parse_variable, verify_variable, Lower::Nothing),
    OpDef::new("llvm.intr.dbg.label", |p, draft| parse_metadata(p, draft, "label"), verify_bare, Lower::Nothing),
    OpDef::new(SCOPE, |p, draft| parse_metadata(p, draft, "scope"), verify_bare, Lower::Nothing),
    OpDef::custom("llvm.intr.expect.with.probability", parse_probability, verify_identity::<2>, lower_identity),
    OpDef::custom("llvm.intr.ssa.copy", parse_uniform::<1>, verify_annotated::<1>, lower_first),
    OpDef::custom("llvm.intr.launder.invariant.group", parse_uniform::<1>, verify_same_pointer, lower_first),
    OpDef::custom("llvm.intr.strip.invariant.group", parse_uniform::<1>, verify_same_pointer, lower_first),
    OpDef::custom("llvm.intr.invariant.start", parse_invariant_start, verify_invariant_start, lower_zeros),
    OpDef::new("llvm.intr.invariant.end", parse_invariant_end, verify_pointer_hint, Lower::Nothing),
    intrinsic("llvm.intr.annotation", verify_annotated::<4>, Lower::Custom(lower_first)),
    intrinsic("llvm.intr.ptr.annotation", verify_annotated::<5>, Lower::Custom(lower_first)),
    intrinsic("llvm.intr.var.annotation", verify_pointer_hint, Lower::Nothing),
    intrinsic("llvm.intr.is.constant", verify_is_constant, Lower::Custom(lower_is_constant)),
    OpDef::custom("llvm.intr.expect", parse_uniform::<2>, verify_identity::<2>, lower_identity),
    OpDef::new("llvm.intr.assume", parse_hint, verify_assume, Lower::Nothing),
    OpDef::new(
        "llvm.intr.fake.use",
        parse_terminator,
        |op| verify_types(op).and(op.expect_no_results()),
        Lower::Nothing,
    ),
    intrinsic("llvm.intr.prefetch", verify_pointer_hint, Lower::Nothing),
    OpDef::new("llvm.intr.lifetime.start", parse_hint, verify_pointer_hint, Lower::Nothing),
    OpDef::new("llvm.intr.lifetime.end", parse_hint, verify_pointer_hint, Lower::Nothing),
    OpDef::custom("llvm.intr.stacksave", parse_nullary, verify_stack_save, lower_stack_save),
    OpDef::custom("llvm.intr.stackrestore", parse_hint, verify_pointer_hint, lower_stack_restore),
    OpDef::custom("llvm.intr.trap", parse_trap, verify_bare, lower_trap),
    OpDef::custom("llvm.intr.debugtrap", parse_trap, verify_bare, lower_trap),
    OpDef::custom("llvm.intr.ubsantrap", parse_trap, verify_bare, lower_trap),
];

const SCOPE: &str = "llvm.intr.experimental.noalias.scope.decl";

/// `#metadata {attributes}`, stored as attribute `name`. One that is written out may be just its `<body>`.
fn parse_metadata(p: &mut Parser<'_>, draft: &mut Draft, name: &'static str) -> Result<()> {
    draft.attrs.set(name, if p.sees("<") { p.skip_group().map(|_| Attr::Ignored)? } else { p.attr()? });
    p.attr_dict(draft)
}

fn verify_flags(op: OpRef<'_>) -> Result<()> {
    verify_bare(op)?;
    op.require(op.parent().is_none_or(OpRef::is_module), "belongs directly in a module")
}

/// `#variable #expression = %value : type {attributes}`
fn parse_variable(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    draft.attrs.set("varInfo", p.attr()?);
    if !p.sees("=") {
        draft.attrs.set("locationExpr", p.attr()?);
    }
    p.expect("=")?;
    parse_sole_operand(p, draft)?;
    p.attr_dict(draft)
}

fn verify_variable(op: OpRef<'_>) -> Result<()> {
    op.fixed_operands::<1>()?;
    op.expect_no_results()
}

/// `%value, %expected, 0.9 {attributes} : type`
fn parse_probability(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let operands = p.fixed_operands::<2>()?;
    p.expect(",")?;
    draft.attrs.set("prob", p.float_attr(Type::F64)?);
    let ty = p.attrs_and_type(draft)?;
    p.push_operands(draft, &operands, &ty)?;
    draft.results.push(ty);
    Ok(())
}

/// Checks an op that gives the first of its `N` operands.
fn verify_annotated<const N: usize>(op: OpRef<'_>) -> Result<()> {
    verify_types(op)?;
    op.expect_result(op.fixed_operands::<N>()?[0].ty())
}

fn verify_same_pointer(op: OpRef<'_>) -> Result<()> {
    verify_annotated::<1>(op)?;
    op.result()?.expect_that(is_pointer, "a pointer")
}

fn lower_first(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    cx.define_results(op, &cx.get(op.operand(0)?))
}

/// `size, %pointer {attributes} : type`
fn parse_invariant_start(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    draft.results.push(Type::llvm_pointer(None));
    parse_hint(p, draft)
}

fn verify_invariant_start(op: OpRef<'_>) -> Result<()> {
    let [pointer] = op.fixed_operands()?;
    pointer_type(pointer).and(pointer_type(op.result()?)).map(drop)
}

/// `%start, size, %pointer {attributes} : type`
fn parse_invariant_end(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let start = p.operand()?;
    p.push_operands(draft, &[start], &Type::llvm_pointer(None))?;
    p.expect(",")?;
    parse_hint(p, draft)
}

fn verify_is_constant(op: OpRef<'_>) -> Result<()> {
    op.fixed_operands::<1>()?;
    verify_types(op).and(op.expect_result(&Type::I1))
}

fn lower_is_constant(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let is_known = cx.get(op.operand(0)?).iter().all(|&part| cx.b.is_constant(part));
    let answer = cx.b.bool(is_known);
    cx.define_results(op, &[answer])
}

/// `size, %value [bundles] {attributes} : type`, where only the value and its type need be there.
fn parse_hint(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    if p.sees_number() {
        p.integer()?;
        p.expect(",")?;
    }
    let operand = p.operand()?;
    if p.sees("[") {
        p.skip_group()?;
    }
    let ty = p.attrs_and_type(draft)?;
    p.push_operands(draft, &[operand], &ty)?;
    p.attr_dict(draft)
}

fn verify_assume(op: OpRef<'_>) -> Result<()> {
    op.operand(0)?.expect(&Type::I1)?;
    op.expect_no_results()
}

fn verify_pointer_hint(op: OpRef<'_>) -> Result<()> {
    pointer_type(op.operand(0)?)?;
    op.expect_no_results()
}

fn verify_stack_save(op: OpRef<'_>) -> Result<()> {
    verify_nullary(op)?;
    pointer_type(op.result()?).map(drop)
}

fn lower_stack_save(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let mark = cx.save_stack(op.result()?);
    cx.define_results(op, &[mark])
}

fn lower_stack_restore(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    cx.restore_stack(cx.one(op.operand(0)?));
    Ok(())
}

/// `properties {attributes}`
fn parse_trap(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    p.spelled_properties(draft)?;
    p.attr_dict(draft)
}

pub(super) fn verify_bare(op: OpRef<'_>) -> Result<()> {
    op.fixed_operands::<0>()?;
    op.expect_no_results()
}

fn lower_trap(cx: &mut Cx<'_>, _: OpRef<'_>) -> Result<()> {
    let never = cx.b.bool(false);
    cx.check(never, "reached a trap", &[]);
    Ok(())
}
