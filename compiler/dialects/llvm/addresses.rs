//! `llvm.getelementptr` and `llvm.intr.ptrmask`.

use super::intrinsics::intrinsic;
use super::{expect_llvm_type, expect_storable, is_pointer, pointee, verify_types};
use crate::diagnostics::Result;
use crate::dialects::OpDef;
use crate::ir::{Attr, Mixed, OpRef, Type};
use crate::lir::{Op, Scalar, Value};
use crate::lower::{Cx, Lower};
use crate::syntax::{Draft, Parser};

pub(super) const OPS: &[OpDef] = &[
    OpDef::custom("llvm.getelementptr", parse_gep, verify_gep, lower_gep),
    intrinsic("llvm.intr.ptrmask", verify_mask, Lower::Formula(|b, x| b.and(x[0], x[1]))),
];

/// What stands for an operand among the constant indices.
const OPERAND: i64 = i32::MIN as i64;

/// `inbounds %base[%i, 1] {attributes} : (types) -> type, element`. A typed pointer implies the element.
fn parse_gep(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    while p.eat_any(&["inbounds", "nusw", "nuw", "none", "|"]).is_some() {}
    if p.eat("inrange") {
        p.skip_group()?;
    }
    let mut operands = vec![p.operand()?];
    let indices = p.list("[", "]", |p| match p.sees_operand() {
        true => p.operand().map(|index| operands.push(index)).map(|()| OPERAND),
        false => p.integer_of(&Type::I32).map(|index| index as i64),
    })?;
    draft.attrs.set("rawConstantIndices", Attr::ints(indices));
    p.attrs_and_functional_type(draft, &operands)?;
    if p.eat(",") {
        draft.attrs.set("elem_type", Attr::Type(p.ty()?));
    }
    Ok(())
}

fn element<'a>(op: OpRef<'a>) -> Result<&'a Type> {
    pointee(op.operand(0)?.ty().scalar()).map_or_else(|| op.type_attr("elem_type"), Ok)
}

/// In the time of typed pointers, an operand that is a constant could pick a struct's field.
fn indices<'a>(op: OpRef<'a>) -> Result<Vec<Mixed<'a>>> {
    let (mut operands, is_typed) = (op.operands_from(1).into_iter(), pointee(op.operand(0)?.ty().scalar()).is_some());
    let entries = match ["rawConstantIndices", "structIndices"].into_iter().find(|name| op.has_attr(name)) {
        Some(name) => op.ints_attr(name)?,
        None => vec![OPERAND; operands.len()],
    };
    let index = |entry| match entry {
        OPERAND => {
            let operand = operands.next()?;
            Some(operand.constant_int().filter(|_| is_typed).map_or(Mixed::Dynamic(operand), Mixed::Static))
        }
        _ => Some(Mixed::Static(entry)),
    };
    let indices: Option<Vec<_>> = entries.into_iter().map(index).collect();
    indices.filter(|_| operands.len() == 0).ok_or_else(|| op.invalid("needs one operand for each dynamic index"))
}

/// The type that `index` leads to from `ty`.
pub fn step_into<'t>(op: OpRef<'_>, ty: &'t Type, index: Mixed<'_>) -> Result<&'t Type> {
    match (ty, index) {
        (Type::Array(array), _) => Ok(&array.element),
        (Type::Vector(vector), _) => Ok(&vector.element),
        (Type::Struct(fields), Mixed::Static(number)) => {
            let field = usize::try_from(number).ok().and_then(|number| fields.fields.get(number));
            field.ok_or_else(|| op.invalid(format!("names field {number}, which `{ty}` does not have")))
        }
        (Type::Struct(_), _) => Err(op.invalid(format!("needs a constant as its index into `{ty}`"))),
        _ => Err(op.invalid(format!("cannot index into `{ty}`"))),
    }
}

fn verify_gep(op: OpRef<'_>) -> Result<()> {
    verify_types(op)?;
    let (base, result, element) = (op.operand(0)?, op.result()?, element(op)?);
    [base, result].iter().try_for_each(|value| value.expect_that(|ty| is_pointer(ty.scalar()), "pointers"))?;
    op.operands_from(1).iter().try_for_each(|index| index.expect_that(|ty| ty.scalar().is_int(), "integers"))?;
    let fits =
        op.operands().iter().all(|value| value.ty().shape().is_none() || value.ty().shape() == result.ty().shape());
    op.require(fits, "needs vectors of one length, and gives one if it takes any")?;
    expect_llvm_type(op, element)?;
    indices(op)?.into_iter().skip(1).try_fold(element, |ty, index| step_into(op, ty, index)).map(drop)
}

fn lower_gep(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let (element, indices, lanes) = (element(op)?, indices(op)?, cx.layouts.row(op.result()?.ty()).lanes());
    expect_storable(cx, op, element)?;
    let mut address = in_lanes(cx, cx.one(op.operand(0)?), lanes);
    if let Some((&first, rest)) = indices.split_first() {
        address = advance(cx, address, first, cx.layouts.size(element));
        address = address_inside(cx, op, address, element, rest)?;
    }
    cx.define_results(op, &[address])
}

/// Follows `indices` into the `ty` that lies at `address`.
pub fn address_inside(
    cx: &mut Cx<'_>,
    op: OpRef<'_>,
    mut address: Value,
    mut ty: &Type,
    indices: &[Mixed<'_>],
) -> Result<Value> {
    expect_storable(cx, op, ty)?;
    for &index in indices {
        let inner = step_into(op, ty, index)?;
        let (count, bytes) = match (ty, index) {
            (Type::Struct(ty), Mixed::Static(field)) => {
                (Mixed::Static(1), cx.layouts.field_offsets(ty)[field as usize])
            }
            (Type::Array(array), _) => (index, cx.layouts.array_step(array)),
            // A vector's lanes have no padding.
            _ => (index, cx.layouts.scalar(inner).bits().div_ceil(8).into()),
        };
        (address, ty) = (advance(cx, address, count, bytes), inner);
    }
    Ok(address)
}

/// `address` plus a signed `count` of steps.
fn advance(cx: &mut Cx<'_>, address: Value, count: Mixed<'_>, step: u64) -> Value {
    let lanes = cx.b.ty(address).lanes();
    let count = match count {
        Mixed::Static(count) => cx.b.i64(count),
        Mixed::Dynamic(count) => cx.b.resize(cx.one(count), Scalar::I64, true),
    };
    let bytes = cx.b.with(Op::Mul, count, step as i64);
    let bytes = in_lanes(cx, bytes, lanes);
    if lanes == 1 { cx.b.offset(address, bytes) } else { cx.b.add(address, bytes) }
}

fn in_lanes(cx: &mut Cx<'_>, value: Value, lanes: usize) -> Value {
    if cx.b.ty(value).is_vector() { value } else { cx.b.splat(value, lanes) }
}

fn verify_mask(op: OpRef<'_>) -> Result<()> {
    let [address, mask] = op.fixed_operands()?;
    verify_types(op).and(address.expect_that(|ty| is_pointer(ty.scalar()), "pointers"))?;
    mask.expect(&address.ty().with_scalar(Type::I64)).and(op.expect_result(address.ty()))
}
