//! `scf.if`, `scf.index_switch` and `scf.execute_region`.

use rustc_hash::FxHashSet;

use crate::diagnostics::Result;
use crate::dialects::OpDef;
use crate::dialects::families::verify_block;
use crate::dialects::tensor::CHOOSES;
use crate::ir::{Attr, BlockRef, OpRef, Type, types_of};
use crate::lir::{IntCond, Op, Value, Values};
use crate::lower::Cx;
use crate::syntax::{Draft, Parser};

pub(super) const OPS: &[OpDef] = &[
    OpDef::custom("scf.if", parse_if, verify_if, lower_if).regions(2).on_tensors(CHOOSES),
    OpDef::custom("scf.index_switch", parse_switch, verify_switch, lower_switch).any_regions().on_tensors(CHOOSES),
    OpDef::custom("scf.execute_region", parse_execute_region, verify_execute_region, lower_execute_region)
        .regions(1)
        .on_tensors(CHOOSES),
];

fn parse_if(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let condition = p.operand()?;
    p.push_operands(draft, &[condition], &Type::I1)?;
    parse_arms(p, draft, "scf.yield")
}

/// `-> (types) { ... } else { ... } {attributes}`
pub fn parse_arms(p: &mut Parser<'_>, draft: &mut Draft, terminator: &'static str) -> Result<()> {
    draft.results = p.arrow_types()?;
    p.region_ending_in(draft, &[], terminator)?;
    if p.eat("else") {
        p.region_ending_in(draft, &[], terminator)?;
    } else {
        p.empty_region(draft);
    }
    p.attr_dict(draft)
}

fn verify_if(op: OpRef<'_>) -> Result<()> {
    op.expect_types("operand", &op.operands(), [&Type::I1])?;
    verify_arms(op, "scf.yield")
}

pub fn verify_arms(op: OpRef<'_>, terminator: &str) -> Result<()> {
    let (results, has_else) = (types_of(&op.results()), op.region(1)?.entry().is_some());
    op.require(has_else || results.is_empty(), "needs an `else` to give its results")?;
    (0..=has_else.into()).try_for_each(|arm| verify_block(op.body(arm)?, [], terminator, results.iter().copied()))
}

fn lower_if(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    lower_arms(cx, op, cx.one(op.operand(0)?))
}

pub fn lower_arms(cx: &mut Cx<'_>, op: OpRef<'_>, condition: Value) -> Result<()> {
    let results = cx.try_branch(condition, |cx, taken| {
        op.region((!taken).into())?.entry().map_or(Ok(Values::new()), |arm| cx.block(arm, &[]))
    })?;
    cx.define_results(op, &results)
}

/// `%index -> types case 1 { ... } default { ... }`. The default is the first region.
fn parse_switch(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let index = p.operand()?;
    p.push_operands(draft, &[index], &Type::Index)?;
    p.attr_dict(draft)?;
    if p.eat("->") {
        draft.results = p.types()?;
    }
    let mut cases = Vec::new();
    while p.eat("case") {
        cases.push(p.integer()?);
        p.region_ending_in(draft, &[], "scf.yield")?;
    }
    draft.attrs.set("cases", Attr::ints(cases));
    p.expect("default")?;
    p.region_ending_in(draft, &[], "scf.yield")?;
    draft.regions.rotate_right(1);
    Ok(())
}

fn verify_switch(op: OpRef<'_>) -> Result<()> {
    op.expect_types("operand", &op.operands(), [&Type::Index])?;
    let (cases, mut seen) = (op.ints_attr("cases")?, FxHashSet::default());
    op.expect_count("region", op.regions().len(), cases.len() + 1)?;
    if let Some(case) = cases.iter().find(|&case| !seen.insert(case)) {
        return Err(op.invalid(format!("has case {case} twice")));
    }
    (0..=cases.len()).try_for_each(|arm| verify_block(op.body(arm)?, [], "scf.yield", types_of(&op.results())))
}

fn lower_switch(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let (index, mut chosen) = (cx.index(op.operand(0)?), cx.b.i64(0));
    for (number, case) in (1..).zip(op.ints_attr("cases")?) {
        let (matches, number) = (cx.b.with(Op::Cmp(IntCond::Eq), index, case), cx.b.i64(number));
        chosen = cx.b.select(matches, number, chosen);
    }
    let arms: Vec<_> = op.regions().map(|region| region.block(0)).collect();
    let results = lower_chosen(cx, chosen, 0, &arms)?;
    cx.define_results(op, &results)
}

/// A binary search for arm number `chosen` among `arms`, which start at number `first`.
fn lower_chosen(cx: &mut Cx<'_>, chosen: Value, first: usize, arms: &[BlockRef<'_>]) -> Result<Values> {
    if let [arm] = arms {
        return cx.block(*arm, &[]);
    }
    let (low, high) = arms.split_at(arms.len() / 2);
    let is_low = cx.b.with(Op::Cmp(IntCond::Lt), chosen, (first + low.len()) as i64);
    cx.try_branch(is_low, |cx, taken| {
        if taken { lower_chosen(cx, chosen, first, low) } else { lower_chosen(cx, chosen, first + low.len(), high) }
    })
}

/// `-> (types) no_inline { blocks } {attributes}`
fn parse_execute_region(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    draft.results = p.arrow_types()?;
    p.eat("no_inline");
    p.region(draft, &[])?;
    p.attr_dict(draft)
}

fn verify_execute_region(op: OpRef<'_>) -> Result<()> {
    op.fixed_operands::<0>()?;
    let region = op.region(0)?;
    op.require(
        region.entry().is_some_and(|entry| entry.arguments().is_empty()),
        "needs a first block with no arguments",
    )?;
    let mut exits = region.blocks().filter_map(BlockRef::last_op).filter(|last| last.name() == "scf.yield");
    exits.try_for_each(|exit| op.expect_types("yielded value", &exit.operands(), types_of(&op.results())))
}

fn lower_execute_region(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let results = cx.region(op.region(0)?, &[], cx.layouts.parts_of_all(types_of(&op.results())))?;
    cx.define_results(op, &results)
}
