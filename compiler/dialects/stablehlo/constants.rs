//! Tensors that are made from nothing but their shape.

use super::checks::{Kinds, dimension, expect_integers, expect_tensor, part_type, tensor};
use super::conversions::convert;
use super::maps::stated_sizes;
use super::syntax::{generic_only, parse_keyed, parse_plain};
use super::term::unsigned_type;
use super::{leading, result, row};
use crate::diagnostics::{Fault, Result};
use crate::dialects::OpDef;
use crate::ir::{Attr, Builder, ElementData, Elements, OpId, OpRef, Type, ValueId, little_endian};
use crate::syntax::{Draft, Parser};

pub(super) const OPS: &[OpDef] = &[
    row("stablehlo.constant", parse_constant, verify_constant, expand_constant),
    row("chlo.constant", parse_constant, verify_constant, expand_constant),
    row("chlo.constant_like", generic_only, |op| like_value(op).map(drop), expand_constant_like),
    row("stablehlo.iota", parse_iota, verify_iota, expand_iota),
    row("stablehlo.dynamic_iota", parse_iota, verify_iota, expand_iota),
    row("stablehlo.replica_id", parse_plain, verify_id, expand_id),
    row("stablehlo.partition_id", parse_plain, verify_id, expand_id),
];

/// `{attributes} dense<...> : type`
fn parse_constant(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    if p.eat("(") {
        p.expect(")")?;
        if p.sees("<") {
            p.between("<", ">", |p| p.attr_dict(draft))?;
        }
        return p.attrs_and_functional_type(draft, &[]);
    }
    p.attr_dict(draft)?;
    let value = p.attr()?;
    draft.results.push(value.ty().ok_or_else(|| Fault::invalid(draft.place, "a constant is `dense` numbers"))?.clone());
    draft.attrs.set("value", value);
    Ok(())
}

fn elements<'a>(op: OpRef<'a>) -> Result<&'a Elements> {
    op.typed_attr("value", "`dense` numbers", |attr| if let Attr::Elements(all) = attr { Some(&**all) } else { None })
}

fn verify_constant(op: OpRef<'_>) -> Result<()> {
    op.fixed_operands::<0>()?;
    tensor(op.result()?)?;
    op.expect_result(&elements(op)?.ty)
}

pub fn expand_constant(b: &mut Builder, op: OpId) -> Result<Vec<ValueId>> {
    let (elements, result) = (elements(b.op(op))?.clone(), result(b, op));
    let (sizes, element) = (b.sizes(result), b.element(result));
    Ok(vec![match &elements.data {
        _ if elements.count == 0 => b.empty(&sizes, element),
        ElementData::Splat(bytes) => splat_of(b, &sizes, bytes, &element),
        ElementData::Bytes(bytes) if elements.count == 1 => splat_of(b, &sizes, bytes, &element),
        _ => b.compute("arith.constant", &[], [("value", Attr::Elements(elements.into()))], b.ty(result).clone()),
    }])
}

fn splat_of(b: &mut Builder, sizes: &[ValueId], bytes: &[u8], element: &Type) -> ValueId {
    let part = part_type(element);
    let number = |bytes: &[u8]| match part.is_float() {
        true => b.constant(Attr::Float(little_endian(bytes) as u64, part.clone())),
        false if part == Type::Index => b.index(little_endian(bytes) as i64),
        false => b.integer(little_endian(bytes) as i128, &part),
    };
    let parts: Vec<_> = bytes.chunks(Elements::number_bytes(&part)).map(number).collect();
    let number =
        if let [number] = parts[..] { number } else { b.compute("complex.create", &parts, [], element.clone()) };
    b.splat(sizes, number)
}

/// A constant of rank 1.
pub fn table(b: &mut Builder, numbers: impl Iterator<Item = f64>) -> ValueId {
    let bytes: Vec<_> = numbers.flat_map(f64::to_le_bytes).collect();
    let count = bytes.len() / size_of::<f64>();
    let ty = Type::tensor([Some(count as i64)], Type::F64);
    let elements = Elements { ty: ty.clone(), count: count as u64, data: ElementData::Bytes(bytes.into()) };
    b.compute("arith.constant", &[], [("value", Attr::Elements(elements.into()))], ty)
}

fn like_value<'a>(op: OpRef<'a>) -> Result<&'a Attr> {
    let ([like], value) = (op.fixed_operands()?, op.typed_attr("value", "a number", Some)?);
    let (Attr::Int(_, element) | Attr::Float(_, element)) = value else {
        return Err(op.unsupported("a `chlo.constant_like` of anything but an integer or a float"));
    };
    expect_tensor(op.result()?, &tensor(like)?.shape, element).map(|()| value)
}

fn expand_constant_like(b: &mut Builder, op: OpId) -> Result<Vec<ValueId>> {
    let number = match like_value(b.op(op))?.clone() {
        Attr::Int(value, ty) => b.integer(value, &ty),
        float => b.constant(float),
    };
    let [like] = leading(b, op);
    let sizes = b.sizes(like);
    Ok(vec![b.splat(&sizes, number)])
}

fn parse_iota(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    parse_keyed(p, draft, &[("dim", "iota_dimension")])
}

fn verify_iota(op: OpRef<'_>) -> Result<()> {
    let shape = &Kinds::NUMBERS.expect(op.result()?)?.shape;
    dimension(op, "iota_dimension", shape.len())?;
    if op.verb() == "iota" {
        op.fixed_operands::<0>()?;
        return op.result()?.expect_that(|_| !shape.contains(&None), "a static shape");
    }
    let [sizes] = op.fixed_operands()?;
    expect_integers(sizes, &[shape.len()])
}

fn expand_iota(b: &mut Builder, op: OpId) -> Result<Vec<ValueId>> {
    let result = result(b, op);
    let sizes = match b.module.ops[op].operands.first() {
        Some(&list) => stated_sizes(b, list, result),
        None => b.sizes(result),
    };
    Ok(vec![iota(b, &sizes, b.op(op).int_attr("iota_dimension")? as usize, &b.element(result))?])
}

/// Each cell holds its position along `dim`.
pub fn iota(b: &mut Builder, sizes: &[ValueId], dim: usize, element: &Type) -> Result<ValueId> {
    let is_short = b.known(sizes[dim]).is_some_and(|size| i32::try_from(size).is_ok());
    b.generate(sizes, element.clone(), &[], |b, _| {
        let position = b.counter(dim);
        let position = b.resize(position, &if is_short { Type::I32 } else { Type::I64 });
        Ok(convert(b, position, element))
    })
}

fn verify_id(op: OpRef<'_>) -> Result<()> {
    op.fixed_operands::<0>()?;
    op.expect_result(&Type::tensor([], unsigned_type(32)))
}

/// There is one device.
fn expand_id(b: &mut Builder, _: OpId) -> Result<Vec<ValueId>> {
    let zero = b.integer(0, &unsigned_type(32));
    Ok(vec![b.splat(&[], zero)])
}
