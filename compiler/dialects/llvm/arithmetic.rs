//! Arithmetic, comparisons and selects.

use super::{is_pointer, verify_types};
use crate::diagnostics::Result;
use crate::dialects::OpDef;
use crate::dialects::arith::compare::{
    FLOAT_PREDICATES, INT_PREDICATES, compare_floats, lower_cmpi, lower_select, parse_select, verify_compare,
    verify_select,
};
use crate::dialects::families::{parse_test, parse_uniform, verify_floats, verify_ints, verify_uniform};
use crate::ir::{Attr, OpRef, Type};
use crate::lir::{MathFn, Op};
use crate::lower::Cx;
use crate::lower::Lower::{self, Apply};
use crate::syntax::{Draft, Parser};

pub(super) const OPS: &[OpDef] = &[
    integers("llvm.add", Op::Add),
    integers("llvm.sub", Op::Sub),
    integers("llvm.mul", Op::Mul),
    integers("llvm.sdiv", Op::DivS),
    integers("llvm.udiv", Op::DivU),
    integers("llvm.srem", Op::RemS),
    integers("llvm.urem", Op::RemU),
    integers("llvm.and", Op::And),
    integers("llvm.or", Op::Or),
    integers("llvm.xor", Op::Xor),
    integers("llvm.shl", Op::Shl),
    integers("llvm.ashr", Op::ShrS),
    integers("llvm.lshr", Op::ShrU),
    floats::<2>("llvm.fadd", Apply(Op::FAdd)),
    floats::<2>("llvm.fsub", Apply(Op::FSub)),
    floats::<2>("llvm.fmul", Apply(Op::FMul)),
    floats::<2>("llvm.fdiv", Apply(Op::FDiv)),
    floats::<2>("llvm.frem", Apply(Op::Math(MathFn(&"fmod")))),
    floats::<1>("llvm.fneg", Apply(Op::FNeg)),
    OpDef::custom("llvm.icmp", |p, draft| parse_compare(p, draft, INT_PREDICATES), verify_icmp, lower_cmpi),
    OpDef::custom("llvm.fcmp", |p, draft| parse_compare(p, draft, FCMP_PREDICATES), verify_fcmp, lower_fcmp),
    OpDef::custom("llvm.select", parse_select, |op| verify_types(op).and(verify_select(op)), lower_select),
    OpDef::custom("llvm.freeze", parse_uniform::<1>, verify_identity::<1>, lower_identity),
];

const fn integers(name: &'static str, op: Op) -> OpDef {
    OpDef::new(name, parse_integers, |op| verify_types(op).and(verify_ints::<2>(op)), Apply(op))
}

const fn floats<const N: usize>(name: &'static str, lower: Lower) -> OpDef {
    OpDef::new(name, parse_uniform::<N>, |op| verify_types(op).and(verify_floats::<N>(op)), lower)
}

fn parse_integers(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    p.eat_any(&["exact", "disjoint"]);
    parse_uniform::<2>(p, draft)
}

/// As arith's, in the same order.
pub const FCMP_PREDICATES: &[&str] = &[
    "_false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "ueq", "ugt", "uge", "ult", "ule", "une", "uno", "_true",
];

/// `"predicate" %a, %b {attributes} : type`
fn parse_compare(p: &mut Parser<'_>, draft: &mut Draft, predicates: &[&str]) -> Result<()> {
    draft.attrs.set("predicate", Attr::string(p.case(predicates)?));
    parse_test::<2>(p, draft)
}

fn verify_icmp(op: OpRef<'_>) -> Result<()> {
    verify_types(op)?;
    op.case_attr("predicate", INT_PREDICATES)?;
    verify_compare(op, |ty| ty.is_int() || is_pointer(ty), "integers or pointers")
}

fn verify_fcmp(op: OpRef<'_>) -> Result<()> {
    verify_types(op)?;
    op.case_attr("predicate", FCMP_PREDICATES)?;
    verify_compare(op, Type::is_float, "floats")
}

fn lower_fcmp(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let predicate = FLOAT_PREDICATES[op.case_attr("predicate", FCMP_PREDICATES)?];
    cx.lanewise(op, |cx, args| Ok([compare_floats(&mut cx.b, predicate, args[0], args[1])]))
}

pub(super) fn verify_identity<const N: usize>(op: OpRef<'_>) -> Result<()> {
    verify_types(op)?;
    verify_uniform::<N>(op, |_| true, "")
}

/// The result is the first operand.
pub(super) fn lower_identity(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    cx.define_results(op, &cx.get(op.operand(0)?))
}
