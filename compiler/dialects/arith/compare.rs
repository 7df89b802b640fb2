//! Comparisons, and `arith.select`.

use crate::bufferize::OnTensors;
use crate::diagnostics::Result;
use crate::dialects::OpDef;
use crate::dialects::families::{parse_flags, parse_test};
use crate::dialects::tensor::expansions;
use crate::ir::{Attr, OpRef, Type};
use crate::lir::{Builder, FloatCond, IntCond, Value, Values};
use crate::lower::Cx;
use crate::syntax::{Draft, Parser};

pub(super) const OPS: &[OpDef] = &[
    OpDef::custom("arith.cmpi", |p, draft| parse_compare(p, draft, INT_PREDICATES), verify_cmpi, lower_cmpi),
    OpDef::custom("arith.cmpf", |p, draft| parse_compare(p, draft, FLOAT_PREDICATES), verify_cmpf, lower_cmpf),
    OpDef::custom("arith.select", parse_select, verify_select, lower_select)
        .on_tensors(OnTensors::Expands(expansions::select)),
];

/// In the order of their numbers, as is `INT_CONDS`.
pub const INT_PREDICATES: &[&str] = &["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"];

pub const INT_CONDS: [IntCond; 10] = {
    use IntCond::*;
    [Eq, Ne, Lt, Le, Gt, Ge, Below, BelowEq, Above, AboveEq]
};

/// In the order of their numbers.
pub const FLOAT_PREDICATES: &[&str] = &[
    "false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "ueq", "ugt", "uge", "ult", "ule", "une", "uno", "true",
];

/// `predicate, %a, %b flags {attributes} : type`
fn parse_compare(p: &mut Parser<'_>, draft: &mut Draft, predicates: &[&str]) -> Result<()> {
    draft.attrs.set("predicate", Attr::string(p.case(predicates)?));
    p.expect(",")?;
    parse_test::<2>(p, draft)
}

/// Checks two operands of one type, whose numbers pass `test`, and a truth for each.
pub fn verify_compare(op: OpRef<'_>, test: fn(&Type) -> bool, wanted: &str) -> Result<()> {
    let [left, right] = op.fixed_operands()?;
    left.expect_that(|ty| test(ty.scalar()), wanted)?;
    right.expect(left.ty())?;
    op.expect_result(&left.ty().with_scalar(Type::I1))
}

fn verify_cmpi(op: OpRef<'_>) -> Result<()> {
    op.case_attr("predicate", INT_PREDICATES)?;
    verify_compare(op, Type::is_signless_or_index, "signless integers")
}

fn verify_cmpf(op: OpRef<'_>) -> Result<()> {
    op.case_attr("predicate", FLOAT_PREDICATES)?;
    verify_compare(op, Type::is_float, "floats")
}

pub fn lower_cmpi(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let cond = INT_CONDS[op.case_attr("predicate", INT_PREDICATES)?];
    cx.lanewise(op, |cx, args| Ok([cx.b.cmp(cond, args[0], args[1])]))
}

fn lower_cmpf(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let predicate = FLOAT_PREDICATES[op.case_attr("predicate", FLOAT_PREDICATES)?];
    cx.lanewise(op, |cx, args| Ok([compare_floats(&mut cx.b, predicate, args[0], args[1])]))
}

/// `predicate` is one of `FLOAT_PREDICATES`.
pub fn compare_floats(b: &mut Builder, predicate: &str, x: Value, y: Value) -> Value {
    let opposite = match predicate {
        "false" => return b.zero(b.ty(x).with_scalar(crate::lir::Scalar::BOOL)),
        "oeq" => return b.fcmp(FloatCond::Eq, x, y),
        "ogt" => return b.fcmp(FloatCond::Lt, y, x),
        "oge" => return b.fcmp(FloatCond::Le, y, x),
        "olt" => return b.fcmp(FloatCond::Lt, x, y),
        "ole" => return b.fcmp(FloatCond::Le, x, y),
        "one" => {
            let (less, greater) = (b.fcmp(FloatCond::Lt, x, y), b.fcmp(FloatCond::Lt, y, x));
            return b.or(less, greater);
        }
        "ord" => {
            let (first, second) = (b.fcmp(FloatCond::Eq, x, x), b.fcmp(FloatCond::Eq, y, y));
            return b.and(first, second);
        }
        "ueq" => "one",
        "ugt" => "ole",
        "uge" => "olt",
        "ult" => "oge",
        "ule" => "ogt",
        "une" => "oeq",
        "uno" => "ord",
        _ => "false",
    };
    let holds = compare_floats(b, opposite, x, y);
    b.not(holds)
}

/// `%condition, %yes, %no {attributes} : condition type, type`, where `i1` may be left out.
pub fn parse_select(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let [condition, yes, no] = p.fixed_operands()?;
    parse_flags(p, draft)?;
    let first = p.attrs_and_type(draft)?;
    let (condition_type, ty) = if p.eat(",") { (first, p.ty()?) } else { (Type::I1, first) };
    p.push_operands(draft, &[condition], &condition_type)?;
    p.push_operands(draft, &[yes, no], &ty)?;
    draft.results.push(ty);
    Ok(())
}

pub fn verify_select(op: OpRef<'_>) -> Result<()> {
    let ([condition, yes, no], ty) = (op.fixed_operands()?, op.result()?.ty());
    if *condition.ty() != Type::I1 {
        condition.expect(&ty.with_scalar(Type::I1))?;
    }
    yes.expect(ty).and_then(|()| no.expect(ty))
}

pub fn lower_select(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let [condition, yes, no] = op.fixed_operands()?;
    if *condition.ty() != Type::I1 {
        return cx.lanewise(op, |cx, args| Ok([cx.b.select(args[0], args[1], args[2])]));
    }
    let (condition, pairs) = (cx.one(condition), cx.get(yes).into_iter().zip(cx.get(no)));
    let parts: Values = pairs.map(|(yes, no)| cx.b.select(condition, yes, no)).collect();
    cx.define_results(op, &parts)
}
