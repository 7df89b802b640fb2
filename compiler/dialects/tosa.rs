//! The ops that MLIR's lowering of TOSA to linalg leaves behind. Each expands into arith.
//!
//! The parser reads a `!tosa.shape<N>` as a tensor of `N` indices.

use super::OpDef;
use super::build::Indexed;
use super::families::expect_shape;
use crate::diagnostics::Result;
use crate::ir::{Attr, Builder, Elements, OpId, OpRef, Type, ValueId};
use crate::syntax::{Draft, Parser};

pub(super) const OPS: &[OpDef] = &[
    OpDef::expanded("tosa.apply_scale", parse, verify_apply_scale, expand_apply_scale),
    OpDef::expanded("tosa.const", parse, verify_const, expand_const),
    OpDef::expanded("tosa.const_shape", parse, verify_const_shape, expand_const),
];

const ROUNDING_MODES: &[&str] = &["SINGLE_ROUND", "INEXACT_ROUND", "DOUBLE_ROUND"];

/// `%a, %b {attributes} : (types) -> type`. After MLIR 22, its own attributes are `name(value)` or `name<case>`.
fn parse(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let operands = p.operands()?;
    while let Some(name) = p.eat_any(&["values", "rounding_mode"]) {
        let value = if p.sees("<") { p.between("<", ">", parse_value)? } else { p.between("(", ")", parse_value)? };
        draft.attrs.set(name, value);
    }
    if p.sees("{") {
        let entry = |p: &mut Parser<'_>| {
            let name = p.word_or_string()?;
            Ok((name.into(), if p.eat("=") { parse_value(p)? } else { Attr::Unit }))
        };
        draft.attrs.0.extend(p.list("{", "}", entry)?);
    }
    p.attrs_and_functional_type(draft, &operands)
}

/// An attribute, or a bare rounding mode.
fn parse_value(p: &mut Parser<'_>) -> Result<Attr> {
    p.eat_any(ROUNDING_MODES).map_or_else(|| p.attr(), |mode| Ok(Attr::string(mode)))
}

/// `INEXACT_ROUND` allows a single rounding. Up to MLIR 20 a flag chose between the other two.
fn rounds_twice(op: OpRef<'_>) -> Result<bool> {
    if op.has_attr("double_round") && !op.has_attr("rounding_mode") {
        return Ok(op.int_attr("double_round")? != 0);
    }
    let mode = |attr: &Attr| ROUNDING_MODES.iter().find(|&&mode| attr.as_case() == Some(mode));
    Ok(*op.typed_attr("rounding_mode", "SINGLE_ROUND, INEXACT_ROUND or DOUBLE_ROUND", mode)? == "DOUBLE_ROUND")
}

fn verify_apply_scale(op: OpRef<'_>) -> Result<()> {
    let (operands @ [_, _, shift], result) = (op.fixed_operands()?, op.result()?);
    rounds_twice(op)?;
    shift.expect_that(|ty| *ty.scalar() == Type::I8, "`i8` as its shift")?;
    for value in operands.into_iter().chain([result]) {
        value.expect_that(|ty| ty.scalar().is_signless() || ty.scalar().is_unsigned(), "integers")?;
        if value.ty().scalar().bits() > Some(64) || matches!(value.ty(), Type::UnrankedTensor(_)) {
            return Err(op.unsupported(format!("`tosa.apply_scale` of `{}`", value.ty())));
        }
    }
    let shaped: Vec<_> = operands.into_iter().filter(|operand| !operand.ty().is_int()).collect();
    op.require(shaped.is_empty() == result.ty().is_int(), "gives a vector or a tensor if it takes one, and only then")?;
    shaped.into_iter().try_for_each(|operand| match result.ty() {
        Type::Tensor(_) => operand.expect_that(Type::is_tensor, "a tensor").and(expect_shape(operand, result)),
        vector => operand.expect(&vector.with_scalar(operand.ty().scalar().clone())),
    })
}

fn expand_apply_scale(b: &mut Builder, id: OpId) -> Result<Vec<ValueId>> {
    let op = b.op(id);
    let (twice, ty) = (rounds_twice(op)?, op.result()?.ty().clone());
    let operands = op.fixed_operands()?.map(|operand| operand.id);
    let tensors: Vec<_> = operands.into_iter().filter(|&operand| b.ty(operand).is_tensor()).collect();
    let Some(&model) = tensors.first() else { return Ok(vec![scaled(b, operands, twice, &ty)]) };
    let sizes = b.sizes(model);
    let inputs: Vec<_> = tensors.iter().map(|&tensor| Indexed::along(tensor, 0..sizes.len())).collect();
    let all = b.generate(&sizes, ty.scalar().clone(), &inputs, |b, cells| {
        let cell = |operand| tensors.iter().position(|&tensor| tensor == operand).map_or(operand, |at| cells[at]);
        Ok(scaled(b, operands.map(cell), twice, ty.scalar()))
    })?;
    Ok(vec![all])
}

/// `value * multiplier >> shift` in 64 bits, with halves rounded up, as a number or a vector of type `ty`.
///
/// Rounding twice, first after a shift by 31, comes to the same as moving the product 2^30 away from zero.
fn scaled(b: &mut Builder, operands: [ValueId; 3], twice: bool, ty: &Type) -> ValueId {
    let wide = ty.with_scalar(Type::I64);
    let [value, multiplier, shift] = operands.map(|operand| widened(b, operand, &wide));
    let number = |b: &mut Builder, number: i64| {
        let scalar = b.constant(Attr::i64(number));
        b.cast("vector.broadcast", scalar, &wide)
    };
    let one = number(b, 1);
    let unit = b.shift_left(one, shift);
    let half = b.shift_right(unit, one);
    let product = b.times(value, multiplier);
    let mut sum = b.plus(product, half);
    if twice {
        let is_less = |b: &mut Builder, x, y| {
            b.compute("arith.cmpi", &[x, y], [("predicate", Attr::string("slt"))], ty.with_scalar(Type::I1))
        };
        let [zero, first_shift, up, down] = [0, 31, 1 << 30, -1 << 30].map(|constant| number(b, constant));
        let (is_negative, shifts_again) = (is_less(b, value, zero), is_less(b, first_shift, shift));
        let away = b.select(is_negative, down, up);
        let moved = b.plus(sum, away);
        sum = b.select(shifts_again, moved, sum);
    }
    let shifted = b.apply("arith.shrsi", &[sum, shift]);
    let narrow = b.cast("arith.trunci", shifted, &signless(ty));
    b.with_signedness(narrow, ty)
}

/// An integer or a vector of them, extended by its signedness and spread over the lanes of `wide`.
fn widened(b: &mut Builder, value: ValueId, wide: &Type) -> ValueId {
    let own = b.ty(value).clone();
    let extension = if own.scalar().is_unsigned() { "arith.extui" } else { "arith.extsi" };
    let bits = b.with_signedness(value, &signless(&own));
    let extended = b.cast(extension, bits, &own.with_scalar(Type::I64));
    b.cast("vector.broadcast", extended, wide)
}

fn signless(integers: &Type) -> Type {
    integers.with_scalar(Type::int(integers.scalar().bits().unwrap_or(64)))
}

/// Up to MLIR 20 they were its `value`.
fn values(op: OpRef<'_>) -> Result<&Elements> {
    let name = if op.has_attr("value") && !op.has_attr("values") { "value" } else { "values" };
    op.typed_attr(name, "`dense` numbers", |attr| if let Attr::Elements(all) = attr { Some(&**all) } else { None })
}

fn verify_const(op: OpRef<'_>) -> Result<()> {
    op.fixed_operands::<0>()?;
    let result = op.result()?;
    result.expect_that(Type::is_tensor, "a tensor")?;
    if let quantised @ Type::Other(_) = result.ty().scalar() {
        return Err(op.unsupported(format!("the type `{quantised}`")));
    }
    result.expect(&values(op)?.ty)
}

fn verify_const_shape(op: OpRef<'_>) -> Result<()> {
    op.fixed_operands::<0>()?;
    let sizes = values(op)?;
    op.require(
        *sizes.element() == Type::Index && sizes.ty.shape().is_some_and(|shape| shape.len() == 1),
        "needs a list of indices",
    )?;
    // The shape of rank 0 was once given one value.
    let is_scalar = sizes.count == 1 && *op.result()?.ty() == Type::tensor([Some(0)], Type::Index);
    op.require(
        is_scalar || *op.result()?.ty() == sizes.ty,
        format_args!("needs `!tosa.shape<{}>` as its type", sizes.count),
    )
}

fn expand_const(b: &mut Builder, id: OpId) -> Result<Vec<ValueId>> {
    let (values, ty) = (values(b.op(id))?.clone(), b.op(id).result()?.ty().clone());
    Ok(vec![match values.ty == ty {
        true => b.compute("arith.constant", &[], [("value", Attr::Elements(values.into()))], ty),
        false => b.compute("tensor.empty", &[], [], ty),
    }])
}
