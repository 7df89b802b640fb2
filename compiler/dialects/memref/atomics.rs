//! Atomic updates of one cell.

use super::access::{Cell, lower_cell, parse_memref_type, verify_cell};
use crate::diagnostics::Result;
use crate::dialects::OpDef;
use crate::dialects::arith::combiner::{Combiner, KIND_NAMES};
use crate::dialects::families::{verify_block, verify_terminator};
use crate::ir::{Attr, OpRef, Type};
use crate::lir::{self, Access, AtomicOp, IntCond, Kind, Op, Value, Values};
use crate::lower::Cx;
use crate::syntax::{Draft, Parser};

pub(super) const OPS: &[OpDef] = &[
    OpDef::custom("memref.atomic_rmw", parse_rmw, verify_rmw, lower_rmw),
    OpDef::custom("memref.generic_atomic_rmw", parse_generic, verify_generic, lower_generic).regions(1),
    OpDef::terminator("memref.atomic_yield", |op| verify_terminator(op, &["memref.generic_atomic_rmw"])),
];

/// `kind %value, %memref[%i] {attributes} : (type, type) -> type`
fn parse_rmw(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    draft.attrs.set("kind", Attr::string(p.case(KIND_NAMES)?));
    let value = p.operand()?;
    p.expect(",")?;
    let cell = Cell::parse(p)?;
    p.attr_dict(draft)?;
    [":", "("].iter().try_for_each(|token| p.expect(token))?;
    let number = p.ty()?;
    p.expect(",")?;
    let memref = p.ty()?;
    p.expect(")")?;
    draft.results = p.arrow_types()?;
    p.push_operands(draft, &[value], &number)?;
    cell.push(p, draft, &memref)
}

fn combiner(op: OpRef<'_>) -> Result<Combiner> {
    Ok(Combiner::KINDS[op.case_attr("kind", KIND_NAMES)?])
}

/// Checks the cell from operand `first` on, and the result. Gives their type.
fn verify_update<'a>(op: OpRef<'a>, first: usize) -> Result<&'a Type> {
    let element = verify_cell(op, first)?;
    op.expect_result(element)?;
    op.result()?.expect_that(|ty| ty.is_signless() || ty.is_float(), "a signless integer or a float")?;
    Ok(element)
}

fn verify_rmw(op: OpRef<'_>) -> Result<()> {
    let (element, kind) = (verify_update(op, 1)?, KIND_NAMES[op.case_attr("kind", KIND_NAMES)?]);
    op.operand(0)?.expect(element)?;
    op.require(combiner(op)?.accepts(element), format_args!("cannot apply `{kind}` to `{element}`"))
}

fn lower_rmw(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let (combiner, operand, cell) = (combiner(op)?, cx.one(op.operand(0)?), lower_cell(cx, op, 1)?);
    let old = combine_into(cx, op, cell, combiner, operand)?;
    cx.define_results(op, &[old])
}

/// Updates the cell with one instruction if there is one. Gives the old value.
pub fn combine_into(cx: &mut Cx<'_>, op: OpRef<'_>, cell: Access, combiner: Combiner, operand: Value) -> Result<Value> {
    let (ty, word) = (cx.b.ty(operand), word_type(cx, op)?);
    Ok(match instruction(combiner).filter(|_| ty.as_int() == word) {
        Some(instruction) => {
            let bits = cx.b.bits_of(operand);
            let old = cx.b.push(Kind::Atomic(instruction, cell), &[bits], [word], Vec::new())[0];
            cx.b.convert(Op::Bitcast, old, ty.scalar)
        }
        None => retry(cx, op, cell, |cx, old| Ok(combiner.combine(&mut cx.b, old, operand)))?,
    })
}

fn instruction(combiner: Combiner) -> Option<AtomicOp> {
    Some(match combiner {
        Combiner::Assign => AtomicOp::Swap,
        Combiner::Plain(Op::Add) => AtomicOp::Add,
        Combiner::Plain(Op::And) => AtomicOp::And,
        Combiner::Plain(Op::Or) => AtomicOp::Or,
        Combiner::Plain(Op::Xor) => AtomicOp::Xor,
        Combiner::Plain(Op::MinS) => AtomicOp::MinS,
        Combiner::Plain(Op::MinU) => AtomicOp::MinU,
        Combiner::Plain(Op::MaxS) => AtomicOp::MaxS,
        Combiner::Plain(Op::MaxU) => AtomicOp::MaxU,
        _ => return None,
    })
}

/// The integer that the machine exchanges for the op's cell.
fn word_type(cx: &Cx<'_>, op: OpRef<'_>) -> Result<lir::Type> {
    let ty = op.result()?.ty();
    match cx.layouts.scalar(ty).bits().div_ceil(8) {
        bytes @ (1 | 2 | 4 | 8) => Ok(lir::Scalar::int(bytes * 8).into()),
        _ => Err(op.unsupported(format!("an atomic update of `{ty}`, which does not take 1, 2, 4 or 8 bytes"))),
    }
}

/// Stores what `update` makes of the cell, as soon as nobody else has changed it meanwhile. Gives the old value.
pub fn retry(
    cx: &mut Cx<'_>,
    op: OpRef<'_>,
    cell: Access,
    update: impl FnOnce(&mut Cx<'_>, Value) -> Result<Value>,
) -> Result<Value> {
    let (ty, word) = (cx.layouts.row(op.result()?.ty()), word_type(cx, op)?);
    let number = |cx: &mut Cx<'_>, bits: Value| {
        let narrow = cx.b.resize(bits, ty.as_int().scalar, false);
        cx.b.convert(Op::Bitcast, narrow, ty.scalar)
    };
    let first = cx.b.load(word, cell.clone());
    let attempt = |cx: &mut Cx<'_>, expected: &[Value]| {
        let old = number(cx, expected[0]);
        let new = update(cx, old)?;
        let bits = cx.b.bits_of(new);
        let bits = cx.b.resize(bits, word.scalar, false);
        let found = cx.b.push(Kind::CompareSwap(cell), &[expected[0], bits], [word], Vec::new())[0];
        Ok(Values::from_slice(&[cx.b.cmp(IntCond::Ne, found, expected[0]), found]))
    };
    let old = cx.while_loop(&[first], attempt, |_, found| Ok(found.into()))?;
    Ok(number(cx, old[0]))
}

/// `%memref[%i] : type { ... } {attributes}`
fn parse_generic(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let (cell, (ty, element)) = (Cell::parse(p)?, parse_memref_type(p)?);
    cell.push(p, draft, &ty)?;
    draft.results.push(element);
    p.region(draft, &[])?;
    p.attr_dict(draft)
}

fn verify_generic(op: OpRef<'_>) -> Result<()> {
    let element = verify_update(op, 0)?;
    verify_block(op.body(0)?, [element], "memref.atomic_yield", [element])?;
    let mut effect = None;
    op.walk(&mut |inner| effect = effect.or(Some(inner).filter(|&inner| has_effect(inner))));
    effect.map_or(Ok(()), |inner| Err(inner.invalid("has side effects, so it cannot be part of an atomic update")))
}

/// Ops have effects under the same few names in every dialect.
fn has_effect(op: OpRef<'_>) -> bool {
    const VERBS: &[&str] =
        &["load", "store", "alloc", "copy", "call", "print", "assert", "rmw", "transfer", "prefetch"];
    VERBS.iter().any(|verb| op.name().contains(verb)) && !op.name().ends_with("copysign")
}

/// The result is the value from before the update, as that of `memref.atomic_rmw` is.
fn lower_generic(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let cell = lower_cell(cx, op, 0)?;
    let old = retry(cx, op, cell, |cx, old| Ok(cx.block(op.body(0)?, &[old])?[0]))?;
    cx.define_results(op, &[old])
}
