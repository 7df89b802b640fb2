//! Loops and branches. They carry a tensor of rank 0 as a number.

use super::checks::{expect_compatible, expect_tensor, returned};
use super::constants::expand_constant;
use super::maps::{argument_types, few_cells, scalar};
use super::syntax::generic_only;
use super::{is_ours, operands, pass_on, row};
use crate::diagnostics::Result;
use crate::dialects::build::Indexed;
use crate::dialects::{OpDef, func};
use crate::ir::{
    Attr, Builder, ElementData, Extent, OpId, OpRef, Origin, RegionId, Type, ValueId, ValueRef, little_endian,
};
use crate::syntax::{Draft, Parser};

pub(super) const OPS: &[OpDef] = &[
    row("stablehlo.if", generic_only, verify_if, expand_if).regions(2),
    row("stablehlo.case", generic_only, verify_case, expand_case).any_regions(),
    row("stablehlo.while", parse_while, verify_while, expand_while).regions(2),
    row("stablehlo.optimization_barrier", parse_barrier, verify_barrier, pass_on),
    OpDef { parse: parse_return, ..OpDef::terminator("stablehlo.return", verify_return) },
];

/// `%a, %b {attributes} : types`, or nothing.
fn parse_return(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let operands = p.operands()?;
    p.attr_dict(draft)?;
    let types = if p.eat(":") { p.types()? } else { Vec::new() };
    p.push_typed_operands(draft, &operands, &types)
}

/// JAX ends some functions with it too.
fn verify_return(op: OpRef<'_>) -> Result<()> {
    if op.parent().is_some_and(is_ours) { op.expect_no_results() } else { func::verify_return(op) }
}

/// `{attributes} %a, %b : types`, or `()`
fn parse_barrier(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    p.attr_dict(draft)?;
    if p.eat("(") {
        return p.expect(")");
    }
    p.typed_operands(draft).map(|types| draft.results = types)
}

pub fn verify_barrier(op: OpRef<'_>) -> Result<()> {
    expect_compatible(op, "result", &op.results(), &op.operands())
}

/// The type in which a value is carried.
fn carried_type(ty: &Type) -> Type {
    if ty.shape().is_some_and(|shape| shape.is_empty()) { ty.scalar().clone() } else { ty.clone() }
}

/// Takes a value to a type of the same kind, or between a number and its tensor.
fn coerce(b: &mut Builder, value: ValueId, to: &Type) -> ValueId {
    match (b.ty(value).is_tensor(), to.is_tensor()) {
        (true, false) => scalar(b, value),
        (false, true) => b.splat(&[], value),
        _ => b.cast("tensor.cast", value, to),
    }
}

fn coerce_all(b: &mut Builder, values: &[ValueId], types: &[Type]) -> Vec<ValueId> {
    values.iter().zip(types).map(|(&value, ty)| coerce(b, value, ty)).collect()
}

/// Adds the ops of a region, on `values` in whatever form they are carried.
fn call(b: &mut Builder, region: RegionId, values: &[ValueId]) -> Vec<ValueId> {
    let arguments = coerce_all(b, values, &argument_types(b, region));
    b.inline(region, &arguments)
}

fn result_types(b: &Builder, op: OpId) -> Vec<Type> {
    b.types(&b.module.ops[op].results)
}

fn verify_arms(op: OpRef<'_>, selector: &Type) -> Result<()> {
    let [operand] = op.fixed_operands()?;
    expect_tensor(operand, &[], selector)?;
    (0..op.regions().len().max(1)).try_for_each(|arm| {
        op.expect_count("block argument", op.body(arm)?.arguments().len(), 0)?;
        expect_compatible(op, "returned value", &returned(op.body(arm)?)?, &op.results())
    })
}

fn verify_if(op: OpRef<'_>) -> Result<()> {
    verify_arms(op, &Type::I1)
}

fn verify_case(op: OpRef<'_>) -> Result<()> {
    verify_arms(op, &Type::I32)
}

fn expand_if(b: &mut Builder, op: OpId) -> Result<Vec<ValueId>> {
    let (condition, arms) = (scalar(b, operands(b, op)[0]), b.module.ops[op].regions.clone());
    choose(b, op, "scf.if", condition, &arms)
}

/// An index that is out of range picks the last region.
fn expand_case(b: &mut Builder, op: OpId) -> Result<Vec<ValueId>> {
    let (index, mut arms) = (scalar(b, operands(b, op)[0]), b.module.ops[op].regions.clone());
    arms.rotate_right(1);
    if arms.len() == 2 {
        let is_last = b.compare("ne", index, 0);
        return choose(b, op, "scf.if", is_last, &arms);
    }
    let index = b.resize(index, &Type::Index);
    choose(b, op, "scf.index_switch", index, &arms)
}

fn choose(b: &mut Builder, op: OpId, name: &'static str, selector: ValueId, arms: &[RegionId]) -> Result<Vec<ValueId>> {
    let types = result_types(b, op);
    let carried: Vec<_> = types.iter().map(carried_type).collect();
    let cases = (name == "scf.index_switch").then(|| ("cases", Attr::ints(0..arms.len() as i64 - 1)));
    let choice = b.perform(name, &[selector], cases);
    for &arm in arms {
        b.attach_body(choice, Vec::new(), "scf.yield", |b, _| {
            let given = b.inline(arm, &[]);
            Ok(coerce_all(b, &given, &carried))
        })?;
    }
    let results = b.new_results(choice, carried);
    Ok(coerce_all(b, &results, &types))
}

/// `(%a = %first) : types attributes {...} cond { ... } do { ... }`
fn parse_while(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let (names, inits) = p.assignments()?;
    if p.eat(":") {
        draft.results = p.types()?;
    }
    p.push_typed_operands(draft, &inits, &draft.results.clone())?;
    p.keyword_attr_dict(draft)?;
    let arguments: Vec<_> = names.into_iter().zip(draft.results.clone()).collect();
    ["cond", "do"].iter().try_for_each(|keyword| p.expect(keyword).and_then(|()| p.region(draft, &arguments)).map(drop))
}

fn verify_while(op: OpRef<'_>) -> Result<()> {
    let (test, body, state) = (op.body(0)?, op.body(1)?, op.results());
    expect_compatible(op, "operand", &op.operands(), &state)?;
    expect_compatible(op, "block argument", &test.arguments(), &state)?;
    expect_compatible(op, "block argument", &body.arguments(), &state)?;
    expect_compatible(op, "returned value", &returned(body)?, &state)?;
    op.expect_types("condition", &returned(test)?, [&Type::tensor([], Type::I1)])
}

/// A value of a loop's state that goes up by one until it reaches a bound.
#[derive(Clone, Copy)]
struct Counter {
    slot: usize,
    bound: Bound,
}

#[derive(Clone, Copy)]
enum Bound {
    /// An op in the loop's test.
    Constant(OpId),
    /// A value from before the loop.
    Outer(ValueId),
}

impl Counter {
    fn of(op: OpRef<'_>, is_invariant: &[bool]) -> Option<Self> {
        let (test, body) = (op.body(0).ok()?, op.body(1).ok()?);
        let comparison = returned(test).ok()?[0].defining_op().filter(|op| op.name() == "stablehlo.compare")?;
        let is_only_test = test.ops().all(|op| op.id == comparison.id || matches!(op.verb(), "constant" | "return"));
        let is_less = comparison.attr("comparison_direction").and_then(Attr::as_case) == Some("LT");
        let slot_of = |value: ValueRef<'_>| test.arguments().iter().position(|argument| argument.id == value.id);
        let [counter, bound] = comparison.fixed_operands().ok()?;
        let is_signed = [Type::I32, Type::I64].contains(counter.ty().scalar());
        let slot = slot_of(counter).filter(|_| is_only_test && is_less && is_signed)?;

        let next = returned(body).ok()?[slot].defining_op().filter(|op| op.name() == "stablehlo.add")?;
        let [before, step] = next.fixed_operands().ok()?;
        let bound = match (slot_of(bound), bound.defining_op()) {
            (Some(slot), _) => Bound::Outer(is_invariant[slot].then_some(op.data().operands[slot])?),
            (_, Some(constant)) if constant.data().parent == Some(test.id) => {
                Bound::Constant(Some(constant.id).filter(|_| constant.name() == "stablehlo.constant")?)
            }
            _ => Bound::Outer(bound.id),
        };
        (before.id == body.arguments()[slot].id && is_one(step)).then_some(Self { slot, bound })
    }
}

fn is_one(value: ValueRef<'_>) -> bool {
    let constant = value.defining_op().filter(|op| op.name() == "stablehlo.constant");
    match constant.and_then(|op| op.attr("value")) {
        Some(Attr::Elements(elements)) => {
            matches!(&elements.data, ElementData::Splat(bytes) if little_endian(bytes) == 1)
        }
        _ => false,
    }
}

/// The loop carries only what changes. With a counter it is an `scf.for`.
fn expand_while(b: &mut Builder, op: OpId) -> Result<Vec<ValueId>> {
    let body = b.op(op).body(1)?;
    let is_invariant: Vec<_> =
        body.arguments().iter().zip(returned(body)?).map(|(got, given)| got.id == given.id).collect();
    let (counter, types) = (Counter::of(b.op(op), &is_invariant), result_types(b, op));
    let (test, body, inits) = (b.module.ops[op].regions[0], b.module.ops[op].regions[1], operands(b, op));
    let is_carried = |slot: &usize| !is_invariant[*slot] && counter.is_none_or(|counter| counter.slot != *slot);
    let slots: Vec<_> = (0..inits.len()).filter(is_carried).collect();
    let carry = |b: &mut Builder, state: &[ValueId]| {
        Vec::from_iter(slots.iter().map(|&slot| coerce(b, state[slot], &carried_type(&types[slot]))))
    };
    let state_with = |carried: &[ValueId]| {
        let mut state = inits.clone();
        slots.iter().zip(carried).for_each(|(&slot, &value)| state[slot] = value);
        state
    };
    let step = |b: &mut Builder, state: &[ValueId]| {
        let mut next = call(b, body, state);
        for &slot in &slots {
            next[slot] = written_over(b, next[slot], state[slot])?;
        }
        Ok(carry(b, &next))
    };

    let firsts = carry(b, &inits);
    let Some(Counter { slot, bound }) = counter else {
        let holds = |b: &mut Builder, carried: &[ValueId]| {
            let condition = call(b, test, &state_with(carried))[0];
            Ok(scalar(b, condition))
        };
        let lasts = b.while_loop(&firsts, holds, |b, carried| step(b, &state_with(carried)))?;
        return Ok(coerce_all(b, &state_with(&lasts), &types));
    };
    let bound = match bound {
        Bound::Constant(constant) => expand_constant(b, constant)?[0],
        Bound::Outer(value) => b.current(value),
    };
    let (first, bound, ty) = (scalar(b, inits[slot]), scalar(b, bound), types[slot].scalar());
    // An index may have only 32 bits.
    let fits = *ty == Type::I32
        || [first, bound].iter().all(|&end| b.known(end).is_some_and(|end| i32::try_from(end).is_ok()));
    let counted_in = if fits { &Type::Index } else { ty };
    let bounds = [b.resize(first, counted_in), b.resize(bound, counted_in), b.integer(1, counted_in)];
    let lasts = b.for_loop(bounds, &firsts, |b, counter, carried| {
        let mut state = state_with(carried);
        state[slot] = b.resize(counter, ty);
        step(b, &state)
    })?;
    let mut state = state_with(&lasts);
    state[slot] = b.max(first, bound);
    Ok(coerce_all(b, &state, &types))
}

/// A small tensor that an iteration makes anew is copied over the one before it. That costs less than to allocate it,
/// and the optimiser then knows where it lies.
fn written_over(b: &mut Builder, new: ValueId, old: ValueId) -> Result<ValueId> {
    const MOST_CELLS: i64 = 16_384;
    const UPDATES: [&str; 6] = ["dynamic_update_slice", "scatter", "while", "if", "case", "optimization_barrier"];
    let Origin::Result(op) = b.module.values[new].origin else { return Ok(new) };
    let (shape, is_update) = (b.shape(old), UPDATES.contains(&b.op(op).verb()));
    let is_small = shape.iter().copied().product::<Extent>().is_some_and(|cells| cells <= MOST_CELLS);
    if is_update || shape.is_empty() || !is_small {
        return Ok(new);
    }
    if let Some(cells) = few_cells(b, &b.ty(old).clone()) {
        let numbers: Vec<_> = cells.iter().map(|cell| b.extract(new, cell)).collect();
        return Ok(cells.iter().zip(numbers).fold(old, |tensor, (cell, number)| b.insert(number, tensor, cell)));
    }
    let [from, to] = [new, old].map(|tensor| [Indexed::along(tensor, 0..shape.len())]);
    Ok(b.generic(shape.len(), &from, &to, |_, cells| Ok(vec![cells[0]]))?[0])
}
