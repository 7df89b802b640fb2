//! The ops that rearrange all of a tensor's elements, and those on its sizes.

use super::checks::{
    dimension, dimensions, expect_integers, expect_like, expect_tensor, integers, narrowed, pick, tensor,
};
use super::maps::{rearranged, refined, scalar, stated_sizes};
use super::padding::{Padding, pad};
use super::syntax::{parse_keyed, parse_plain};
use super::{leading, operands, result, row};
use crate::diagnostics::Result;
use crate::dialects::OpDef;
use crate::dialects::build::Indexed;
use crate::dialects::families::extents_agree;
use crate::ir::{AffineExpr, Attr, Builder, Extent, OpId, OpRef, Type, ValueId};
use crate::limits;
use crate::syntax::{Draft, Parser};

pub(super) const OPS: &[OpDef] = &[
    row("stablehlo.reshape", parse_plain, verify_reshape, expand_reshape),
    row("stablehlo.dynamic_reshape", parse_plain, verify_reshape, expand_reshape),
    row("stablehlo.broadcast", parse_leading, verify_leading, expand_leading),
    row("stablehlo.broadcast_in_dim", parse_broadcast, verify_broadcast, expand_broadcast),
    row("stablehlo.dynamic_broadcast_in_dim", parse_broadcast, verify_broadcast, expand_broadcast),
    row("stablehlo.transpose", parse_transpose, verify_transpose, expand_transpose),
    row("stablehlo.reverse", parse_reverse, verify_reverse, expand_reverse),
    row("stablehlo.concatenate", parse_dimension, verify_concatenate, expand_concatenate),
    row("stablehlo.get_dimension_size", parse_dimension, verify_get_size, expand_get_size),
    row("stablehlo.set_dimension_size", parse_dimension, verify_set_size, expand_set_size),
];

fn parse_broadcast(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    parse_keyed(p, draft, &[("dims", "broadcast_dimensions")])
}

fn parse_dimension(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    parse_keyed(p, draft, &[("dim", "dimension")])
}

/// Checks an op that gives its operand's elements in a shape which is static, or else its second operand.
/// Gives the two shapes.
fn verify_reshaping<'a>(op: OpRef<'a>) -> Result<[&'a [Extent]; 2]> {
    let (from, to) = (tensor(op.operand(0)?)?, tensor(op.result()?)?);
    expect_tensor(op.result()?, &to.shape, &from.element)?;
    if op.verb().starts_with("dynamic") {
        let [_, sizes] = op.fixed_operands()?;
        expect_integers(sizes, &[to.shape.len()])?;
    } else {
        op.fixed_operands::<1>()?;
        op.result()?.expect_that(|_| !to.shape.contains(&None), "a static shape as its result")?;
    }
    Ok([&from.shape, &to.shape])
}

fn result_sizes(b: &mut Builder, op: OpId) -> Vec<ValueId> {
    match b.module.ops[op].operands.get(1) {
        Some(&list) => stated_sizes(b, list, result(b, op)),
        None => b.sizes(result(b, op)),
    }
}

fn verify_counts(op: OpRef<'_>, shapes: [&[Extent]; 2]) -> Result<()> {
    let [from, to] =
        shapes.map(|shape| shape.iter().try_fold(1, |count: i64, size| Some(count.saturating_mul((*size)?))));
    op.require(extents_agree(from, to), "needs as many elements in its result as in its operand")
}

fn verify_reshape(op: OpRef<'_>) -> Result<()> {
    verify_counts(op, verify_reshaping(op)?)
}

fn expand_reshape(b: &mut Builder, op: OpId) -> Result<Vec<ValueId>> {
    let ([operand], sizes) = (leading(b, op), result_sizes(b, op));
    // The operand that gives the sizes may be a constant.
    let shape: Vec<_> = sizes.iter().map(|&size| b.known(size)).collect();
    verify_counts(b.op(op), [&b.shape(operand), &shape])?;
    Ok(vec![b.reshape(operand, &sizes)])
}

/// `stablehlo.broadcast` adds dimensions at the front.
fn parse_leading(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    parse_keyed(p, draft, &[("sizes", "broadcast_sizes")])
}

fn verify_leading(op: OpRef<'_>) -> Result<()> {
    let [operand] = op.fixed_operands()?;
    let (from, added) = (tensor(operand)?, integers(op, "broadcast_sizes")?);
    let shape: Vec<_> = added.into_iter().map(Some).chain(from.shape.iter().copied()).collect();
    op.require(shape.iter().flatten().all(|&size| size >= 0), "gives a negative size")?;
    expect_tensor(op.result()?, &shape, &from.element)
}

fn expand_leading(b: &mut Builder, op: OpId) -> Result<Vec<ValueId>> {
    let ([operand], added) = (leading(b, op), integers(b.op(op), "broadcast_sizes")?);
    let (first, sizes) = (added.len(), [b.indices(added), b.sizes(operand)].concat());
    Ok(vec![rearranged(b, Indexed::along(operand, first..sizes.len()), &sizes)?])
}

fn verify_broadcast(op: OpRef<'_>) -> Result<()> {
    let [from, to] = verify_reshaping(op)?;
    let dims = dimensions(op, "broadcast_dimensions", to.len())?;
    op.expect_count("broadcast dimension", dims.len(), from.len())?;
    match from.iter().zip(dims).find(|&(&size, dim)| size != Some(1) && !extents_agree(size, to[dim])) {
        Some((_, dim)) => Err(op.invalid(format!("needs size 1, or that of its result, for dimension {dim}"))),
        None => Ok(()),
    }
}

fn expand_broadcast(b: &mut Builder, op: OpId) -> Result<Vec<ValueId>> {
    let ([operand], sizes) = (leading(b, op), result_sizes(b, op));
    let dims = dimensions(b.op(op), "broadcast_dimensions", sizes.len())?;
    Ok(vec![broadcast(b, operand, &dims, &sizes)?])
}

/// A tensor of `sizes`, among which `dims` are the operand's. Any of those that has size 1 is repeated.
pub fn broadcast(b: &mut Builder, mut operand: ValueId, dims: &[usize], sizes: &[ValueId]) -> Result<ValueId> {
    let (from, to) = (b.shape(operand), Vec::from_iter(sizes.iter().map(|&size| b.known(size))));
    let adds_only_ones = || (0..to.len()).all(|dim| dims.contains(&dim) || to[dim] == Some(1));
    if dims.is_sorted() && !from.contains(&None) && from == pick(&to, dims) && adds_only_ones() {
        return Ok(b.reshape(operand, sizes));
    }
    if from.contains(&None) && b.splat_value(operand).is_none() {
        // Only the program can tell whether such a size is 1. A stride of 0 then repeats the cell.
        let (mut lengths, mut strides) = (b.sizes(operand), b.indices(vec![1; from.len()]));
        for dim in (0..from.len()).filter(|&dim| from[dim].is_none()) {
            let repeats = b.compare("ne", lengths[dim], sizes[dims[dim]]);
            strides[dim] = b.select(repeats, 0, strides[dim]);
            lengths[dim] = sizes[dims[dim]];
        }
        let zeros = b.indices(vec![0; from.len()]);
        operand = b.extract_slice(operand, [&zeros, &lengths, &strides]);
    }
    let subscript =
        |(size, &dim): (Extent, &usize)| if size == Some(1) { AffineExpr::Constant(0) } else { AffineExpr::Dim(dim) };
    rearranged(b, Indexed { tensor: operand, subscripts: from.into_iter().zip(dims).map(subscript).collect() }, sizes)
}

fn parse_transpose(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    parse_keyed(p, draft, &[("dims", "permutation")])
}

fn verify_transpose(op: OpRef<'_>) -> Result<()> {
    let [operand] = op.fixed_operands()?;
    let from = tensor(operand)?;
    let order = dimensions(op, "permutation", from.shape.len())?;
    op.expect_count("dimension", order.len(), from.shape.len())?;
    expect_tensor(op.result()?, &pick(&from.shape, &order), &from.element)
}

fn expand_transpose(b: &mut Builder, op: OpId) -> Result<Vec<ValueId>> {
    let [operand] = leading(b, op);
    let order = dimensions(b.op(op), "permutation", b.rank(operand))?;
    Ok(vec![transpose(b, operand, &order)?])
}

/// `order` has the operand's dimension for each of the result's.
pub fn transpose(b: &mut Builder, operand: ValueId, order: &[usize]) -> Result<ValueId> {
    if order.is_sorted() {
        return Ok(operand);
    }
    let (shape, sizes) = (b.shape(operand), pick(&b.sizes(operand), order));
    if order.iter().filter(|&&dim| shape[dim] != Some(1)).is_sorted() {
        return Ok(b.reshape(operand, &sizes));
    }
    rearranged(b, Indexed::along(operand, inverse(order)), &sizes)
}

fn inverse(order: &[usize]) -> Vec<usize> {
    let mut positions: Vec<_> = (0..order.len()).collect();
    positions.sort_by_key(|&at| order[at]);
    positions
}

fn parse_reverse(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    parse_keyed(p, draft, &[("dims", "dimensions")])
}

fn verify_reverse(op: OpRef<'_>) -> Result<()> {
    let [operand] = op.fixed_operands()?;
    dimensions(op, "dimensions", tensor(operand)?.shape.len())?;
    expect_like(op.result()?, tensor(operand)?)
}

fn expand_reverse(b: &mut Builder, op: OpId) -> Result<Vec<ValueId>> {
    let [operand] = leading(b, op);
    let dims = dimensions(b.op(op), "dimensions", b.rank(operand))?;
    Ok(vec![reverse(b, operand, &dims)?])
}

pub fn reverse(b: &mut Builder, operand: ValueId, dims: &[usize]) -> Result<ValueId> {
    if dims.iter().all(|&dim| b.shape(operand)[dim] == Some(1)) {
        return Ok(operand);
    }
    let sizes = b.sizes(operand);
    b.generate(&sizes, b.element(operand), &[], |b, _| {
        let mut indices = b.counters(sizes.len());
        for &dim in dims {
            let last = b.minus(sizes[dim], 1);
            indices[dim] = b.minus(last, indices[dim]);
        }
        Ok(b.extract(operand, &indices))
    })
}

/// The result's shape, as far as the operands state it.
fn concatenated_shape(op: OpRef<'_>) -> Result<Vec<Extent>> {
    let first = tensor(op.operand(0)?)?;
    let (dim, mut shape, mut total) = (dimension(op, "dimension", first.shape.len())?, first.shape.clone(), Some(0));
    for operand in op.operands() {
        shape[dim] = None;
        expect_tensor(operand, &shape, &first.element)?;
        let own = &tensor(operand)?.shape;
        shape.iter_mut().zip(own).for_each(|(size, own)| *size = size.or(*own));
        total = total.zip(own[dim]).map(|(total, size)| total + i128::from(size));
    }
    shape[dim] = total.map(|total| narrowed(op, total)).transpose()?;
    Ok(shape)
}

fn verify_concatenate(op: OpRef<'_>) -> Result<()> {
    expect_tensor(op.result()?, &concatenated_shape(op)?, &tensor(op.operand(0)?)?.element)
}

fn expand_concatenate(b: &mut Builder, op: OpId) -> Result<Vec<ValueId>> {
    let (parts, dim) = (operands(b, op), b.op(op).int_attr("dimension")?);
    let ty = Type::tensor(concatenated_shape(b.op(op))?, b.element(parts[0]));
    // Sizes and subscripts are gathered so, and stay numbers.
    let numbers = parts.iter().map(|&part| b.listed(part)).collect::<Option<Vec<_>>>().map(|lists| lists.concat());
    let is_in_order = b.shape(parts[0])[..dim as usize].iter().all(|&size| size == Some(1));
    Ok(vec![match numbers {
        Some(numbers) if is_in_order && numbers.len() <= limits::RANK => {
            b.compute("tensor.from_elements", &numbers, [], ty)
        }
        _ => b.compute("tensor.concat", &parts, [("dim", Attr::i64(dim))], ty),
    }])
}

fn verify_get_size(op: OpRef<'_>) -> Result<()> {
    let [operand] = op.fixed_operands()?;
    dimension(op, "dimension", tensor(operand)?.shape.len())?;
    expect_tensor(op.result()?, &[], &Type::I32)
}

fn expand_get_size(b: &mut Builder, op: OpId) -> Result<Vec<ValueId>> {
    let [operand] = leading(b, op);
    let size = b.size(operand, b.op(op).int_attr("dimension")? as usize);
    let size = b.resize(size, &Type::I32);
    Ok(vec![b.splat(&[], size)])
}

fn verify_set_size(op: OpRef<'_>) -> Result<()> {
    let [operand, size] = op.fixed_operands()?;
    let (from, mut shape) = (tensor(operand)?, tensor(operand)?.shape.clone());
    shape[dimension(op, "dimension", from.shape.len())?] = None;
    expect_tensor(size, &[], &Type::I32)?;
    expect_tensor(op.result()?, &shape, &from.element)
}

/// Cells that the operand lacks are zero.
fn expand_set_size(b: &mut Builder, op: OpId) -> Result<Vec<ValueId>> {
    let ([operand, size], dim) = (leading(b, op), b.op(op).int_attr("dimension")? as usize);
    let (size, before) = (scalar(b, size), b.sizes(operand));
    let mut after = before.clone();
    after[dim] = b.resize(size, &Type::Index);
    let mut padding = vec![Padding::none(b); before.len()];
    let size = refined(b, &after, result(b, op))[dim];
    padding[dim].high = b.minus(size, before[dim]);
    let zero = b.integer(0, &b.element(operand));
    Ok(vec![pad(b, operand, zero, &padding)])
}
