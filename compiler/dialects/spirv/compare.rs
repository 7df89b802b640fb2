//! Comparisons, and `spirv.Select`.

use super::{is_integer, verify_types};
use crate::diagnostics::Result;
use crate::dialects::OpDef;
use crate::dialects::arith::compare::{compare_floats, lower_select, parse_select, verify_compare, verify_select};
use crate::dialects::families::parse_test;
use crate::ir::Type;
use crate::lir::{Builder, IntCond, Op, Value};
use crate::lower::Lower::{Apply, Formula};
use crate::syntax::{Draft, Parser};

pub(super) const OPS: &[OpDef] = &[
    integers("spirv.IEqual", IntCond::Eq),
    integers("spirv.INotEqual", IntCond::Ne),
    integers("spirv.SLessThan", IntCond::Lt),
    integers("spirv.SLessThanEqual", IntCond::Le),
    integers("spirv.SGreaterThan", IntCond::Gt),
    integers("spirv.SGreaterThanEqual", IntCond::Ge),
    integers("spirv.ULessThan", IntCond::Below),
    integers("spirv.ULessThanEqual", IntCond::BelowEq),
    integers("spirv.UGreaterThan", IntCond::Above),
    integers("spirv.UGreaterThanEqual", IntCond::AboveEq),
    floats("spirv.FOrdEqual", |b, x| compare_floats(b, "oeq", x[0], x[1])),
    floats("spirv.FOrdNotEqual", |b, x| compare_floats(b, "one", x[0], x[1])),
    floats("spirv.FOrdLessThan", |b, x| compare_floats(b, "olt", x[0], x[1])),
    floats("spirv.FOrdLessThanEqual", |b, x| compare_floats(b, "ole", x[0], x[1])),
    floats("spirv.FOrdGreaterThan", |b, x| compare_floats(b, "ogt", x[0], x[1])),
    floats("spirv.FOrdGreaterThanEqual", |b, x| compare_floats(b, "oge", x[0], x[1])),
    floats("spirv.FUnordEqual", |b, x| compare_floats(b, "ueq", x[0], x[1])),
    floats("spirv.FUnordNotEqual", |b, x| compare_floats(b, "une", x[0], x[1])),
    floats("spirv.FUnordLessThan", |b, x| compare_floats(b, "ult", x[0], x[1])),
    floats("spirv.FUnordLessThanEqual", |b, x| compare_floats(b, "ule", x[0], x[1])),
    floats("spirv.FUnordGreaterThan", |b, x| compare_floats(b, "ugt", x[0], x[1])),
    floats("spirv.FUnordGreaterThanEqual", |b, x| compare_floats(b, "uge", x[0], x[1])),
    floats("spirv.Ordered", |b, x| compare_floats(b, "ord", x[0], x[1])),
    floats("spirv.Unordered", |b, x| compare_floats(b, "uno", x[0], x[1])),
    OpDef::custom("spirv.Select", parse_select, |op| verify_types(op).and(verify_select(op)), lower_select),
];

const fn integers(name: &'static str, cond: IntCond) -> OpDef {
    OpDef::new(name, parse, |op| verify_types(op).and(verify_compare(op, is_integer, "integers")), Apply(Op::Cmp(cond)))
}

const fn floats(name: &'static str, test: fn(&mut Builder, &[Value]) -> Value) -> OpDef {
    OpDef::new(name, parse, |op| verify_types(op).and(verify_compare(op, Type::is_float, "floats")), Formula(test))
}

/// `%a, %b : type {attributes}`
fn parse(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    parse_test::<2>(p, draft)?;
    p.attr_dict(draft)
}
