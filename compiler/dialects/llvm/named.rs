//! `llvm.call_intrinsic`, which names an intrinsic as LLVM does. Most that have no op of their own come this way.

use super::exponents::{self, as_float};
use super::functions::{parse_arguments, refuse_bundles};
use super::hints::verify_bare;
use super::intrinsics::{self, expect_pair, floats, intrinsic, verify_to_integer};
use super::{integers, pointer_type, relative, verify_types};
use crate::diagnostics::Result;
use crate::dialects::OpDef;
use crate::ir::{Attr, OpRef, Type};
use crate::lir::{FloatCond, IntCond, Op, Scalar};
use crate::lower::Cx;
use crate::lower::Lower::{Custom, Formula, Nothing};
use crate::syntax::{Draft, Parser};

pub(super) const OPS: &[OpDef] = &[OpDef::custom("llvm.call_intrinsic", parse, verify, lower)];

/// Under the names that they would have as ops.
const WITHOUT_OPS: &[OpDef] = &[
    intrinsic("llvm.intr.fptosi.sat", verify_to_integer, Custom(lower_saturating::<true>)),
    intrinsic("llvm.intr.fptoui.sat", verify_to_integer, Custom(lower_saturating::<false>)),
    intrinsic("llvm.intr.modf", verify_modf, Custom(lower_modf)),
    floats::<1>("llvm.intr.canonicalize", Formula(|b, x| b.apply(Op::FMax, &[x[0], x[0]]))),
    floats::<2>("llvm.intr.maximumnum", Formula(|b, x| b.extreme_number(Op::FMax, x[0], x[1]))),
    floats::<2>("llvm.intr.minimumnum", Formula(|b, x| b.extreme_number(Op::FMin, x[0], x[1]))),
    intrinsic("llvm.intr.objectsize", verify_object_size, Custom(lower_object_size)),
    intrinsic("llvm.intr.load.relative", relative::verify_load, Custom(relative::lower_load)),
    intrinsic("llvm.intr.donothing", verify_bare, Nothing),
    intrinsic("llvm.intr.sideeffect", verify_bare, Nothing),
];

/// `"llvm.name"(%a, %b) {attributes} : (types) -> type`
fn parse(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    draft.attrs.set("intrin", Attr::string(&p.string()?));
    let args = parse_arguments(p, draft)?;
    p.signature(draft)?;
    let Some(Attr::Type(Type::Function(ty))) = draft.attrs.get("function_type").cloned() else { return Ok(()) };
    draft.results.clone_from(&ty.results);
    p.push_typed_operands(draft, &args, &ty.inputs)
}

fn row(op: OpRef<'_>) -> Result<&'static OpDef> {
    let full = op.str_attr("intrin")?;
    let mut name = full.strip_prefix("llvm.").ok_or_else(|| op.invalid("needs a name that starts with `llvm.`"))?;
    while let Some((stem, _)) = name.rsplit_once('.').filter(|(_, suffix)| is_type(suffix)) {
        name = stem;
    }
    let mut rows = [WITHOUT_OPS, exponents::OPS, integers::OPS, intrinsics::OPS].into_iter().flatten();
    // The op has as an attribute what a call has as an operand.
    let found = rows.find(|row| row.name.strip_prefix("llvm.intr.") == Some(name)).filter(|_| name != "is.fpclass");
    found.ok_or_else(|| op.unsupported(format!("the intrinsic `{}`", full.escape_debug())))
}

/// `i32`, `v4f32` and so on, which tell overloads apart.
fn is_type(suffix: &str) -> bool {
    let letters = suffix.split_once(|letter: char| letter.is_ascii_digit()).map(|(letters, _)| letters);
    matches!(letters, Some("i" | "f" | "bf" | "p" | "v" | "nxv"))
}

fn verify(op: OpRef<'_>) -> Result<()> {
    refuse_bundles(op)?;
    (row(op)?.verify)(op)
}

fn lower(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    cx.op_as(op, row(op)?.lower)
}

/// A float that is out of range gives the nearest integer, and a NaN gives 0.
fn lower_saturating<const SIGNED: bool>(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let to = cx.layouts.row(op.result()?.ty());
    let (value, b) = (cx.one(op.operand(0)?), &mut cx.b);
    // The bounds are powers of two, which the short floats may not reach.
    let value = if b.ty(value).scalar.bits() < 32 { as_float(b, value, Scalar::F32) } else { value };
    let digits = to.scalar.bits() - u32::from(SIGNED);
    let (beyond, largest) = (f64::from(digits).exp2(), u128::MAX.unbounded_shr(128 - digits));
    let (lowest, least) = if SIGNED { (-beyond, 1 << digits) } else { (0.0, 0) };
    let mut result = b.convert(if SIGNED { Op::FloatToSigned } else { Op::FloatToUnsigned }, value, to.scalar);
    let [lowest, beyond] = [lowest, beyond].map(|bound| b.float(b.ty(value), bound));
    for (less, more, limit) in [(value, lowest, least), (beyond, value, largest)] {
        let (is_outside, limit) = (b.fcmp(FloatCond::Le, less, more), b.constant(to, limit));
        result = b.select(is_outside, limit, result);
    }
    let (is_nan, zero) = (b.is_nan(value), b.zero(to));
    let result = b.select(is_nan, zero, result);
    cx.define_results(op, &[result])
}

fn verify_modf(op: OpRef<'_>) -> Result<()> {
    verify_types(op)?;
    let [value] = op.fixed_operands()?;
    value.expect_that(|ty| ty.scalar().is_float(), "floats")?;
    expect_pair(op, value.ty(), value.ty())
}

/// The fraction and the whole part, both with the sign of the value. An infinity has no fraction.
fn lower_modf(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let (value, b) = (cx.one(op.operand(0)?), &mut cx.b);
    let whole = b.apply(Op::Trunc, &[value]);
    let (rest, zero, is_whole) = (b.sub(value, whole), b.like(value, 0), b.fcmp(FloatCond::Eq, value, whole));
    let size = b.select(is_whole, zero, rest);
    let fraction = b.apply(Op::CopySign, &[size, value]);
    cx.define_results(op, &[fraction, whole])
}

fn verify_object_size(op: OpRef<'_>) -> Result<()> {
    verify_types(op).and(pointer_type(op.operand(0)?))?;
    op.expect_types("flag", &op.operands_from(1), [&Type::I1; 3])?;
    op.result()?.expect_that(Type::is_int, "an integer")
}

/// No size is known, so it gives the least or the greatest, as the first flag asks.
fn lower_object_size(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let wants_greatest = cx.b.with(Op::Cmp(IntCond::Eq), cx.one(op.operand(1)?), 0);
    let size = cx.b.resize(wants_greatest, cx.layouts.scalar(op.result()?.ty()), true);
    cx.define_results(op, &[size])
}
