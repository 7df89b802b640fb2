//! Branches between blocks, and `cf.assert`.

use super::OpDef;
use crate::diagnostics::Result;
use crate::ir::{Attr, OpRef, Type, ValueRef, types_of};
use crate::lir::Builder;
use crate::lower::{Cx, Edge, Jump, Lower, numbers_of};
use crate::syntax::{Draft, Parser};

pub(super) const OPS: &[OpDef] = &[
    OpDef::custom("cf.assert", parse_assert, verify_assert, lower_assert),
    OpDef::branch("cf.br"),
    OpDef::conditional_branch("cf.cond_br"),
    OpDef::new("cf.switch", parse_switch, verify_switch, Lower::Jump(lower_switch)),
];

/// Other dialects have the same branches.
impl OpDef {
    pub(super) const fn branch(name: &'static str) -> Self {
        Self::new(name, parse_br, verify_br, Lower::Jump(lower_br))
    }

    pub(super) const fn conditional_branch(name: &'static str) -> Self {
        Self::new(name, parse_cond_br, verify_cond_br, Lower::Jump(lower_cond_br))
    }
}

/// `%condition, "message"`
fn parse_assert(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let condition = p.operand()?;
    p.push_operands(draft, &[condition], &Type::I1)?;
    p.expect(",")?;
    draft.attrs.set("msg", Attr::String(p.string_bytes()?.into()));
    p.attr_dict(draft)
}

fn message(op: OpRef<'_>) -> Result<String> {
    let text =
        |attr: &Attr| if let Attr::String(bytes) = attr { Some(String::from_utf8_lossy(bytes).into()) } else { None };
    op.typed_attr("msg", "a string", text)
}

fn verify_assert(op: OpRef<'_>) -> Result<()> {
    message(op)?;
    op.expect_no_results()?;
    op.expect_types("operand", &op.operands(), [&Type::I1])
}

fn lower_assert(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    cx.check(cx.one(op.operand(0)?), &Builder::quote(&message(op)?), &[]);
    Ok(())
}

fn edge<'a>(cx: &Cx<'_>, op: OpRef<'a>, number: usize, args: &[ValueRef<'_>]) -> Result<Edge<'a>> {
    Ok(Edge { to: op.successor(number)?, args: cx.get_all(args) })
}

fn verify_edges(op: OpRef<'_>, passed: &[Vec<ValueRef<'_>>]) -> Result<()> {
    op.expect_no_results()?;
    op.expect_count("successor", op.successors().count(), passed.len())?;
    op.successors()
        .zip(passed)
        .try_for_each(|(to, args)| op.expect_types("block operand", args, types_of(&to.arguments())))
}

fn parse_br(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    p.branch_target(draft)?;
    parse_hints(p, draft)
}

/// `loop_annotation = <...> {attributes}`, with which a branch of llvm may end.
fn parse_hints(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    if p.eat("loop_annotation") {
        p.expect("=")?;
        if p.sees("<") { p.skip_group().map(drop) } else { p.attr().map(drop) }?;
    }
    p.attr_dict(draft)
}

fn verify_br(op: OpRef<'_>) -> Result<()> {
    verify_edges(op, &[op.operands()])
}

fn lower_br<'a>(cx: &mut Cx<'_>, op: OpRef<'a>) -> Result<Jump<'a>> {
    edge(cx, op, 0, &op.operands()).map(Jump::To)
}

/// `%condition weights([1, 2]), ^yes(...), ^no(...)`. spirv has the weights without their keyword.
fn parse_cond_br(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let condition = p.operand()?;
    p.push_operands(draft, &[condition], &Type::I1)?;
    if p.eat("weights") || p.sees("[") {
        p.skip_group()?;
    }
    let mut target = || p.expect(",").and_then(|()| p.branch_target(draft));
    let sizes = [1, target()?, target()?];
    draft.set_segments(sizes);
    parse_hints(p, draft)
}

fn verify_cond_br(op: OpRef<'_>) -> Result<()> {
    let [condition, yes, no] = op.segments()?;
    op.expect_types("condition", &condition, [&Type::I1])?;
    verify_edges(op, &[yes, no])
}

fn lower_cond_br<'a>(cx: &mut Cx<'_>, op: OpRef<'a>) -> Result<Jump<'a>> {
    let [condition, yes, no] = op.segments()?;
    Ok(Jump::Branch(cx.one(condition[0]), edge(cx, op, 0, &yes)?, edge(cx, op, 1, &no)?))
}

/// `%flag : i32, [default: ^a(...), 1: ^b(...)]`
fn parse_switch(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let (flag, ty) = (p.operand()?, p.colon_type()?);
    p.push_operands(draft, &[flag], &ty)?;
    [",", "[", "default", ":"].iter().try_for_each(|token| p.expect(token))?;
    let default = p.branch_target(draft)?;
    p.eat(",");
    parse_cases(p, draft, &ty, default)
}

/// `1: ^b(...), 2: ^c(...)] {attributes}`, after a default with `default` operands.
pub(super) fn parse_cases(p: &mut Parser<'_>, draft: &mut Draft, ty: &Type, default: usize) -> Result<()> {
    let case = |p: &mut Parser<'_>| {
        let value = Attr::Int(p.integer_of(ty)?, ty.clone());
        p.expect(":")?;
        Ok((value, p.branch_target(draft)? as i64))
    };
    let (values, sizes): (Vec<_>, Vec<_>) =
        if p.sees("]") { Vec::new() } else { p.separated(case)? }.into_iter().unzip();
    p.expect("]")?;
    draft.set_segments([1, default, sizes.iter().sum::<i64>() as usize]);
    draft.attrs.set("case_values", Attr::Array(values.into()));
    draft.attrs.set("case_operand_segments", Attr::ints(sizes));
    p.attr_dict(draft)
}

/// The bits of each case, at the flag's width, and the operands for each successor.
fn cases<'a>(op: OpRef<'a>) -> Result<(Vec<u128>, Vec<Vec<ValueRef<'a>>>)> {
    let [flag, default, others] = op.segments()?;
    op.expect_count("flag", flag.len(), 1)?;
    let passed = [vec![default], op.split(&others, "case_operand_segments")?].concat();
    let number = |attr: &Attr| if let Attr::Int(value, _) = attr { Some(*value as u128) } else { None };
    let values = match op.attr("case_values") {
        None => Some(Vec::new()),
        Some(Attr::Array(values)) => values.iter().map(number).collect(),
        Some(Attr::Elements(list)) if list.element() == flag[0].ty() && list.count < passed.len() as u64 => {
            Some(numbers_of(op, list)?)
        }
        _ => None,
    };
    let values = values.filter(|values| values.len() + 1 == passed.len());
    let values = values.ok_or_else(|| op.invalid("needs one value of the flag's type for each case"))?;
    let mask = u128::MAX >> (128 - flag[0].ty().bits().unwrap_or(128).clamp(1, 128));
    Ok((values.into_iter().map(|bits| bits & mask).collect(), passed))
}

pub(super) fn verify_switch(op: OpRef<'_>) -> Result<()> {
    op.operand(0)?.expect_that(Type::is_int, "an integer")?;
    verify_edges(op, &cases(op)?.1)
}

pub(super) fn lower_switch<'a>(cx: &mut Cx<'_>, op: OpRef<'a>) -> Result<Jump<'a>> {
    let (values, passed) = cases(op)?;
    let mut edges = op.successors().zip(&passed).map(|(to, args)| Edge { to, args: cx.get_all(args) });
    let default = edges.next().ok_or_else(|| op.invalid("needs a default"))?;
    Ok(Jump::Switch(cx.one(op.operand(0)?), values.into_iter().zip(edges).collect(), default))
}
