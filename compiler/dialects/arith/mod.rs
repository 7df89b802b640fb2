//! The arith dialect. Its formulas also serve the dialects that have the same operations.

pub(super) mod casts;
pub(super) mod combiner;
pub(super) mod compare;
pub(super) mod constant;
pub(super) mod extended;
pub(super) mod rounding;
mod scaling;

use super::OpDef;
use super::math::{formulas, libm};
use crate::diagnostics::Result;
use crate::ir::OpRef;
use crate::lir::{Builder, IntCond, Op, Value};
use crate::lower::Cx;
use crate::lower::Lower::{self, Apply, Custom, Formula};
use rounding::lower_rounded;

pub(super) const TABLES: &[&[OpDef]] = &[OPS, casts::OPS, compare::OPS, constant::OPS, extended::OPS, scaling::OPS];

const OPS: &[OpDef] = &[
    OpDef::int_binary("arith.addi", Apply(Op::Add)),
    OpDef::int_binary("arith.subi", Apply(Op::Sub)),
    OpDef::int_binary("arith.muli", Apply(Op::Mul)),
    OpDef::int_binary("arith.divsi", Apply(Op::DivS)).formerly(&["divi_signed"]),
    OpDef::int_binary("arith.divui", Apply(Op::DivU)).formerly(&["divi_unsigned"]),
    OpDef::int_binary("arith.remsi", Apply(Op::RemS)).formerly(&["remi_signed"]),
    OpDef::int_binary("arith.remui", Apply(Op::RemU)).formerly(&["remi_unsigned"]),
    OpDef::int_binary("arith.ceildivsi", CEIL_DIV_SIGNED).formerly(&["ceildivi_signed"]),
    OpDef::int_binary("arith.ceildivui", CEIL_DIV_UNSIGNED),
    OpDef::int_binary("arith.floordivsi", FLOOR_DIV_SIGNED).formerly(&["floordivi_signed"]),
    OpDef::int_binary("arith.andi", Apply(Op::And)).formerly(&["and"]),
    OpDef::int_binary("arith.ori", Apply(Op::Or)).formerly(&["or"]),
    OpDef::int_binary("arith.xori", Apply(Op::Xor)).formerly(&["xor"]),
    OpDef::int_binary("arith.shli", Apply(Op::Shl)).formerly(&["shift_left"]),
    OpDef::int_binary("arith.shrsi", Apply(Op::ShrS)).formerly(&["shift_right_signed"]),
    OpDef::int_binary("arith.shrui", Apply(Op::ShrU)).formerly(&["shift_right_unsigned"]),
    OpDef::int_binary("arith.minsi", Apply(Op::MinS)),
    OpDef::int_binary("arith.minui", Apply(Op::MinU)),
    OpDef::int_binary("arith.maxsi", Apply(Op::MaxS)),
    OpDef::int_binary("arith.maxui", Apply(Op::MaxU)),
    OpDef::rounded::<2>("arith.addf", |cx, op| lower_rounded(cx, op, Op::FAdd)),
    OpDef::rounded::<2>("arith.subf", |cx, op| lower_rounded(cx, op, Op::FSub)),
    OpDef::rounded::<2>("arith.mulf", |cx, op| lower_rounded(cx, op, Op::FMul)),
    OpDef::rounded::<2>("arith.divf", |cx, op| lower_rounded(cx, op, Op::FDiv)),
    OpDef::float_binary("arith.remf", libm(&"fmod")),
    OpDef::float_binary("arith.minimumf", Apply(Op::FMin)).formerly(&["arith.minf", "minf"]),
    OpDef::float_binary("arith.maximumf", Apply(Op::FMax)).formerly(&["arith.maxf", "maxf"]),
    OpDef::float_binary("arith.minnumf", Formula(|b, x| b.extreme_number(Op::FMin, x[0], x[1]))),
    OpDef::float_binary("arith.maxnumf", Formula(|b, x| b.extreme_number(Op::FMax, x[0], x[1]))),
    OpDef::float_binary("arith.minimumnumf", Formula(|b, x| b.extreme_number(Op::FMin, x[0], x[1]))),
    OpDef::float_binary("arith.maximumnumf", Formula(|b, x| b.extreme_number(Op::FMax, x[0], x[1]))),
    OpDef::float_unary("arith.negf", Apply(Op::FNeg)),
    OpDef::float_unary("arith.flush_denormals", Custom(lower_flush)),
];

pub(super) const CEIL_DIV_SIGNED: Lower = Custom(|cx, op| divide(cx, op, |b, x, y| b.rounded_quotient(x, y, true)));
pub(super) const FLOOR_DIV_SIGNED: Lower = Custom(|cx, op| divide(cx, op, |b, x, y| b.rounded_quotient(x, y, false)));
pub(super) const CEIL_DIV_UNSIGNED: Lower = Custom(|cx, op| divide(cx, op, ceil_div_unsigned));

fn divide(cx: &mut Cx<'_>, op: OpRef<'_>, quotient: fn(&mut Builder, Value, Value) -> Value) -> Result<()> {
    cx.lanewise(op, |cx, args| {
        cx.check_divisor(args[1]);
        Ok([quotient(&mut cx.b, args[0], args[1])])
    })
}

fn ceil_div_unsigned(b: &mut Builder, x: Value, y: Value) -> Value {
    let quotient = b.apply(Op::DivU, &[x, y]);
    let (product, raised) = (b.mul(quotient, y), b.with(Op::Add, quotient, 1));
    let exact = b.cmp(IntCond::Eq, product, x);
    b.select(exact, quotient, raised)
}

fn lower_flush(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    cx.lanewise(op, |cx, x| Ok([formulas::without_subnormal(&mut cx.b, x[0])]))
}
