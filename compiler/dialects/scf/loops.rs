//! `scf.for` and `scf.while`.

use crate::bufferize::{Effect, OnTensors};
use crate::diagnostics::{Fault, Result, count};
use crate::dialects::families::{parse_terminator, verify_block, verify_terminator};
use crate::dialects::tensor::COUNTS;
use crate::dialects::{OpDef, Position};
use crate::ir::{Attr, OpRef, Type, types_of};
use crate::lir::{IntCond, Value, Values};
use crate::lower::{Cx, Lower};
use crate::syntax::{Argument, Draft, Parser, Use};

pub(super) const OPS: &[OpDef] = &[
    OpDef::custom("scf.for", parse_for, verify_for, lower_for).regions(1).on_tensors(COUNTS),
    OpDef::custom("scf.while", parse_while, verify_while, lower_while)
        .regions(2)
        .on_tensors(OnTensors::Has(|_| Ok(Effect::Loops { bounds: 0, counters: 0, tests: true }))),
    OpDef::new("scf.condition", parse_condition, |op| verify_terminator(op, &["scf.while"]), Lower::Nothing)
        .at(Position::Last),
];

/// `unsigned %i = %lower to %upper step %step iter_args(%a = %first) -> (types) : type { ... }`
fn parse_for(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    if p.eat("unsigned") {
        draft.attrs.set("unsignedCmp", Attr::Unit);
    }
    let counter = p.operand()?;
    p.skip_location()?;
    let mut bound = |keyword| p.expect(keyword).and_then(|()| p.operand());
    let bounds = [bound("=")?, bound("to")?, bound("step")?];
    let (mut arguments, inits) = parse_carried(p, draft, "iter_args")?;
    let ty = if p.sees(":") { p.colon_type()? } else { Type::Index };
    p.push_operands(draft, &bounds, &ty)?;
    p.push_typed_operands(draft, &inits, &draft.results.clone())?;
    arguments.insert(0, (counter, ty));
    p.region_ending_in(draft, &arguments, "scf.yield")?;
    p.attr_dict(draft)
}

/// `keyword(%a = %first) -> (types)`, or nothing. Sets the results, and gives the block's
/// arguments and their first values.
pub fn parse_carried<'s>(
    p: &mut Parser<'s>,
    draft: &mut Draft,
    keyword: &str,
) -> Result<(Vec<Argument<'s>>, Vec<Use<'s>>)> {
    let (names, inits) = if p.eat(keyword) { p.assignments()? } else { Default::default() };
    draft.results = p.arrow_types()?;
    if names.len() != draft.results.len() {
        let (values, types) = (count(names.len(), "value"), count(draft.results.len(), "result"));
        return Err(Fault::invalid(draft.place, format!("this loop carries {values} but has {types}")));
    }
    Ok((names.into_iter().zip(draft.results.iter().cloned()).collect(), inits))
}

fn verify_for(op: OpRef<'_>) -> Result<()> {
    let (lower, results) = (op.operand(0)?, types_of(&op.results()));
    lower.expect_that(Type::is_signless_or_index, "an index or a signless integer as its bound")?;
    let with_counters = |counters| std::iter::repeat_n(lower.ty(), counters).chain(results.iter().copied());
    op.expect_types("operand", &op.operands(), with_counters(3))?;
    verify_block(op.body(0)?, with_counters(1), "scf.yield", with_counters(0))
}

fn lower_for(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let (operands, body) = (op.operands(), op.body(0)?);
    let (bounds, inits) = ([0, 1, 2].map(|at| operands[at]), cx.get_all(&operands[3..]));
    let results = if op.has_attr("unsignedCmp") || bounds[0].ty().bits() > Some(64) {
        lower_unusual_for(cx, op, bounds.map(|bound| cx.one(bound)), &inits)?
    } else {
        let bounds = bounds.map(|bound| cx.index(bound));
        cx.try_for(bounds, &inits, |cx, counter, carried| cx.loop_body(body, &[counter], carried))?
    };
    cx.define_results(op, &results)
}

/// A loop whose counter a signed `i64` cannot hold.
fn lower_unusual_for(
    cx: &mut Cx<'_>,
    op: OpRef<'_>,
    [lower, upper, step]: [Value; 3],
    inits: &[Value],
) -> Result<Values> {
    let cond = if op.has_attr("unsignedCmp") { IntCond::Below } else { IntCond::Lt };
    let test = |cx: &mut Cx<'_>, state: &[Value]| Ok([&[cx.b.cmp(cond, state[0], upper)], state].concat().into());
    let last = cx.while_loop(&[&[lower], inits].concat(), test, |cx, state| {
        let mut next = cx.yielding_scope(op, |cx| cx.repeated_block(op.body(0)?, state))?;
        next.insert(0, cx.b.add(state[0], step));
        Ok(next)
    })?;
    Ok(last[1..].into())
}

/// `(%a = %first) : (types) -> types { ... } do { ... } attributes {...}`
fn parse_while(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let (names, inits) = if p.sees("(") { p.assignments()? } else { Default::default() };
    p.expect(":")?;
    let ty = p.function_type()?;
    p.push_typed_operands(draft, &inits, &ty.inputs)?;
    draft.results = ty.results;
    p.region(draft, &names.into_iter().zip(ty.inputs).collect::<Vec<_>>())?;
    p.expect("do")?;
    p.region(draft, &[])?;
    p.keyword_attr_dict(draft)
}

fn verify_while(op: OpRef<'_>) -> Result<()> {
    let (inits, results) = (types_of(&op.operands()), types_of(&op.results()));
    let condition = Type::I1;
    let tested = std::iter::once(&condition).chain(results.iter().copied());
    verify_block(op.body(0)?, inits.iter().copied(), "scf.condition", tested)?;
    verify_block(op.body(1)?, results, "scf.yield", inits)
}

fn lower_while(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let (before, after, inits) = (op.body(0)?, op.body(1)?, cx.get_all(&op.operands()));
    let results = cx.cycle(|cx| {
        cx.while_loop(&inits, |cx, state| cx.repeated_block(before, state), |cx, state| cx.block(after, state))
    })?;
    cx.define_results(op, &results)
}

/// `(%condition) {attributes} %a : type`
fn parse_condition(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let condition = p.between("(", ")", Parser::operand)?;
    p.push_operands(draft, &[condition], &Type::I1)?;
    parse_terminator(p, draft)
}
