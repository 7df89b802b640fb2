//! `affine.for` and `affine.if`.

use super::operands::{extreme, parse_applied_map, parse_inputs, verify_inputs};
use crate::diagnostics::{Fault, Result};
use crate::dialects::OpDef;
use crate::dialects::families::{verify_block, verify_terminator};
use crate::dialects::scf::branches::{lower_arms, parse_arms, verify_arms};
use crate::dialects::scf::loops::parse_carried;
use crate::dialects::tensor::{CHOOSES, COUNTS};
use crate::ir::{AffineExpr, AffineMap, Attr, IntegerSet, OpRef, Type, ValueRef, types_of};
use crate::lir::Op;
use crate::lower::Cx;
use crate::syntax::{Draft, Parser};

pub(super) const OPS: &[OpDef] = &[
    OpDef::custom("affine.for", parse_for, verify_for, lower_for).regions(1).on_tensors(COUNTS),
    OpDef::custom("affine.if", parse_if, verify_if, lower_if).regions(2).on_tensors(CHOOSES),
    OpDef::terminator("affine.yield", |op| verify_terminator(op, &["affine.for", "affine.if", "affine.parallel"])),
];

/// `%i = max #map(...) to min #map(...) step 2 iter_args(%a = %first) -> (types) { ... }`
fn parse_for(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let counter = p.operand()?;
    p.skip_location()?;
    p.expect("=")?;
    parse_bound(p, draft, "lowerBoundMap", "max")?;
    p.expect("to")?;
    parse_bound(p, draft, "upperBoundMap", "min")?;
    let step = if p.eat("step") { p.integer()? } else { 1 };
    draft.attrs.set("step", Attr::Int(step.into(), Type::Index));
    let (mut arguments, inits) = parse_carried(p, draft, "iter_args")?;
    p.push_typed_operands(draft, &inits, &draft.results.clone())?;
    arguments.insert(0, (counter, Type::Index));
    p.region_ending_in(draft, &arguments, "affine.yield")?;
    p.attr_dict(draft)
}

/// A number, a symbol, or a map. One of several results needs `choice` in front.
fn parse_bound(p: &mut Parser<'_>, draft: &mut Draft, name: &'static str, choice: &str) -> Result<()> {
    let (place, chooses) = (p.place(), p.eat(choice));
    let (symbols, bound) = if p.sees_operand() {
        let symbol = p.operand()?;
        p.push_operands(draft, &[symbol], &Type::Index)?;
        (1, AffineExpr::Symbol(0))
    } else if p.sees_number() {
        (0, AffineExpr::Constant(p.integer()?))
    } else if parse_applied_map(p, draft, name)? > 1 && !chooses {
        return Err(Fault::invalid(place, format!("a bound with several results needs `{choice}` in front")));
    } else {
        return Ok(());
    };
    draft.attrs.set(name, Attr::map(AffineMap { dims: 0, symbols, results: vec![bound] }));
    Ok(())
}

/// A bound's map, and its operands.
type Bound<'a> = (&'a AffineMap, Vec<ValueRef<'a>>);

/// The two bounds, and the first carried values.
fn for_operands<'a>(op: OpRef<'a>) -> Result<([Bound<'a>; 2], Vec<ValueRef<'a>>)> {
    let mut rest = op.operands();
    let mut bound = |name, former_name| {
        let map = op.map_attr(if op.has_attr(former_name) { former_name } else { name })?;
        Result::<_>::Ok((map, rest.drain(..map.inputs().min(rest.len())).collect()))
    };
    Ok(([bound("lowerBoundMap", "lower_bound")?, bound("upperBoundMap", "upper_bound")?], rest))
}

fn verify_for(op: OpRef<'_>) -> Result<()> {
    let ((bounds, inits), results) = (for_operands(op)?, types_of(&op.results()));
    for (map, inputs) in &bounds {
        op.require(!map.results.is_empty(), "needs a result in the map of each bound")?;
        verify_inputs(op, map, inputs)?;
    }
    op.require(op.int_attr("step")? > 0, "needs a positive step")?;
    op.expect_types("initial value", &inits, results.iter().copied())?;
    let arguments = std::iter::once(&Type::Index).chain(results.iter().copied());
    verify_block(op.body(0)?, arguments, "affine.yield", results.iter().copied())
}

fn lower_for(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let (([lower, upper], inits), body) = (for_operands(op)?, op.body(0)?);
    let [lower, upper] = [(lower, Op::MaxS), (upper, Op::MinS)].map(|((map, inputs), choice)| {
        let inputs = cx.indices(&inputs);
        cx.affine_map(map, &inputs).map(|candidates| extreme(cx, choice, &candidates))
    });
    let (bounds, inits) = ([lower?, upper?, cx.b.i64(op.int_attr("step")?)], cx.get_all(&inits));
    let results = cx.try_for(bounds, &inits, |cx, counter, carried| cx.loop_body(body, &[counter], carried))?;
    cx.define_results(op, &results)
}

fn as_set(attr: &Attr) -> Option<&IntegerSet> {
    if let Attr::Set(set) = attr { Some(set) } else { None }
}

/// `#set(%dimensions)[%symbols] -> (types) { ... } else { ... }`
fn parse_if(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let (place, attr) = (p.place(), p.attr()?);
    let set = as_set(&attr).ok_or_else(|| Fault::invalid(place, "expected an integer set"))?;
    parse_inputs(p, draft, &set.map)?;
    draft.attrs.set("condition", attr);
    parse_arms(p, draft, "affine.yield")
}

fn condition<'a>(op: OpRef<'a>) -> Result<&'a IntegerSet> {
    op.typed_attr("condition", "an integer set", as_set)
}

fn verify_if(op: OpRef<'_>) -> Result<()> {
    verify_inputs(op, &condition(op)?.map, &op.operands())?;
    verify_arms(op, "affine.yield")
}

fn lower_if(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let inputs = cx.indices(&op.operands());
    let inside = cx.affine_set(condition(op)?, &inputs)?;
    lower_arms(cx, op, inside)
}
