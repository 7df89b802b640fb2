//! `[[0, 1], [2]]`, with which ops split and join the dimensions of a memref or of a tensor.

use std::ops::Range;

use super::families::parse_conversion;
use crate::diagnostics::Result;
use crate::ir::{Attr, Extent, OpRef, Type, multiply_extents};
use crate::lir::{Op, Value, Values};
use crate::lower::{Cx, View};
use crate::syntax::{Draft, Parser};

const OUTPUT_SHAPE: &str = "static_output_shape";

/// For each collapsed dimension, the expanded ones that make it up.
pub(super) type Groups = Vec<Range<usize>>;

/// `%source [[0, 1], [2]] output_shape [4, %n, 2] {attributes} : type into type`
///
/// Only an expansion has an `output_shape`, and none had before MLIR 19.
pub(super) fn parse_regrouping(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let source = p.operand()?;
    draft.attrs.set("reassociation", p.attr()?);
    let has_sizes = draft.syntax.name.ends_with("expand_shape") && p.eat("output_shape");
    let sizes = if has_sizes { p.mixed_list(draft, OUTPUT_SHAPE, ["[", "]"])? } else { Vec::new() };
    parse_conversion(p, draft, source, "into")?;
    p.push_operands(draft, &sizes, &Type::Index)
}

/// The groups of a `collapse_shape`, once its shapes are seen to fit them.
pub(super) fn collapsed_groups(op: OpRef<'_>) -> Result<Groups> {
    let [source] = op.fixed_operands()?;
    groups(op, source.buffer_shape()?, op.result()?.buffer_shape()?)
}

/// The groups of an `expand_shape`, once its shapes are seen to fit them.
pub(super) fn expanded_groups(op: OpRef<'_>) -> Result<Groups> {
    let (shape, dynamic) = (op.result()?.buffer_shape()?, op.operands_from(1));
    let groups = groups(op, shape, op.operand(0)?.buffer_shape()?)?;
    if !op.has_attr(OUTPUT_SHAPE) {
        let is_implied = |group: &Range<usize>| shape[group.clone()].iter().filter(|size| size.is_none()).count() <= 1;
        op.require(dynamic.is_empty() && groups.iter().all(is_implied), "needs an `output_shape`")?;
        return Ok(groups);
    }
    dynamic.iter().try_for_each(|size| size.expect(&Type::Index))?;
    let stated = op.mixed(OUTPUT_SHAPE, &dynamic)?;
    op.expect_count("output size", stated.len(), shape.len())?;
    let agrees = shape.iter().zip(&stated).all(|(size, stated)| size.is_none() || *size == stated.extent());
    op.require(agrees, "has an `output_shape` that is not its result's shape")?;
    Ok(groups)
}

fn groups(op: OpRef<'_>, expanded: &[Extent], collapsed: &[Extent]) -> Result<Groups> {
    let dimension = |attr: &Attr| attr.as_int().filter(|_| attr.ty() == Some(&Type::I64));
    let list = |attr: &Attr| attr.as_array()?.iter().map(dimension).collect::<Option<Vec<_>>>();
    let read = |attr: &Attr| attr.as_array()?.iter().map(list).collect::<Option<Vec<_>>>();
    let lists = op.typed_attr("reassociation", "lists of `i64` dimensions", read)?;
    op.expect_count("group", lists.len(), collapsed.len())?;
    if lists.is_empty() {
        op.require(expanded.iter().all(|&size| size == Some(1)), "needs sizes of 1 to match a rank of 0")?;
        return Ok(Groups::new());
    }
    let in_order = lists.concat().into_iter().eq(0..expanded.len() as i64) && !lists.iter().any(Vec::is_empty);
    op.require(in_order, format_args!("needs groups that list the dimensions below {} in order", expanded.len()))?;
    let groups: Groups = lists.iter().map(|list| list[0] as usize..list[0] as usize + list.len()).collect();
    for (number, (group, &size)) in groups.iter().zip(collapsed).enumerate() {
        let sizes = &expanded[group.clone()];
        let product = sizes.iter().copied().reduce(multiply_extents).flatten().filter(|_| !sizes.contains(&None));
        let [product_text, size_text] = [product, size].map(|size| size.map_or("?".into(), |size| size.to_string()));
        let complaint = format_args!("has sizes in group {number} that multiply to {product_text}, not {size_text}");
        op.require(product == size, complaint)?;
    }
    Ok(groups)
}

/// The result of an `expand_shape` of `source`.
pub(super) fn expand(cx: &mut Cx<'_>, op: OpRef<'_>, source: &View) -> Result<View> {
    let groups = expanded_groups(op)?;
    let sizes = match op.has_attr(OUTPUT_SHAPE) {
        true => cx.mixed(&op.mixed(OUTPUT_SHAPE, &op.operands_from(1))?),
        false => implied_sizes(cx, op.result()?.buffer_shape()?, &groups, &source.sizes),
    };
    let mut strides = Values::from_elem(cx.b.i64(1), sizes.len());
    for (number, group) in groups.into_iter().enumerate() {
        let mut inner = cx.b.i64(1);
        for dim in group.rev() {
            strides[dim] = cx.b.mul(source.strides[number], inner);
            inner = cx.b.mul(inner, sizes[dim]);
        }
        cx.check_same(format_args!("the size of dimension {number}"), source.sizes[number], inner);
    }
    Ok(View { sizes, strides, ..source.clone() })
}

/// `shape`, where the one dynamic size of a group is what the others leave of the `collapsed` size.
fn implied_sizes(cx: &mut Cx<'_>, shape: &[Extent], groups: &Groups, collapsed: &[Value]) -> Values {
    let mut sizes: Values = shape.iter().map(|size| cx.b.i64(size.unwrap_or(0))).collect();
    for (group, &whole) in groups.iter().zip(collapsed) {
        let known = shape[group.clone()].iter().flatten().fold(1, |product, size| size.saturating_mul(product));
        if let Some(dim) = group.clone().find(|&dim| shape[dim].is_none()) {
            sizes[dim] = cx.b.with(Op::DivU, whole, known.max(1));
        }
    }
    sizes
}
