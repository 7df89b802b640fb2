//! Ops that make a tensor from sizes, numbers or other tensors.

use super::{CREATES, allocate_result, allocate_shape, expect_element, parse_tensor_type, ranked, verify_sizes};
use crate::bufferize::{Effect, OnTensors};
use crate::diagnostics::Result;
use crate::dialects::OpDef;
use crate::dialects::families::{extents_agree, parse_conversion, verify_block, verify_terminator};
use crate::ir::{Attr, Mixed, OpRef, Type, add_extents};
use crate::lir::{Op, Value, Values};
use crate::lower::{Cx, View};
use crate::syntax::{Draft, Parser};

pub(super) const OPS: &[OpDef] = &[
    OpDef::custom("tensor.empty", parse_empty, |op| verify_sizes(op, &op.operands()), lower_empty)
        .formerly(&["linalg.init_tensor"])
        .on_tensors(OnTensors::Has(|_| Ok(Effect::Reserves))),
    OpDef::custom("tensor.splat", parse_splat, verify_splat, lower_splat).on_tensors(CREATES),
    OpDef::custom("tensor.from_elements", parse_from_elements, verify_from_elements, lower_from_elements)
        .on_tensors(CREATES),
    OpDef::custom("tensor.generate", parse_generate, verify_generate, lower_generate).regions(1).on_tensors(CREATES),
    OpDef::custom("tensor.pad", parse_pad, verify_pad, lower_pad)
        .formerly(&["linalg.pad_tensor"])
        .regions(1)
        .on_tensors(CREATES),
    OpDef::custom("tensor.concat", parse_concat, verify_concat, lower_concat).on_tensors(CREATES),
    OpDef::terminator("tensor.yield", |op| verify_terminator(op, &["tensor.generate", "tensor.pad"])),
];

/// `(%size) {attributes} : type`, or the older `[4, %size] : type`
fn parse_empty(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let sizes = match draft.old_name {
        true => p.mixed_list(draft, "static_sizes", ["[", "]"])?,
        false => p.list("(", ")", Parser::operand)?,
    };
    p.push_operands(draft, &sizes, &Type::Index)?;
    parse_result(p, draft).map(drop)
}

/// `{attributes} : type`. Gives the element type.
fn parse_result(p: &mut Parser<'_>, draft: &mut Draft) -> Result<Type> {
    let (ty, element) = parse_tensor_type(p, draft)?;
    draft.results.push(ty);
    Ok(element)
}

fn lower_empty(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    allocate_shape(cx, op, &op.operands()).map(drop)
}

/// `%value[%size] {attributes} : type`
fn parse_splat(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let (value, sizes) = (p.operand()?, if p.sees("[") { p.indices()? } else { Vec::new() });
    let element = parse_result(p, draft)?;
    p.push_operands(draft, &[value], &element)?;
    p.push_operands(draft, &sizes, &Type::Index)
}

fn verify_splat(op: OpRef<'_>) -> Result<()> {
    verify_sizes(op, &op.operands_from(1))?;
    op.operand(0)?.expect(op.result()?.element_type()?)
}

fn lower_splat(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let (view, value) = (allocate_shape(cx, op, &op.operands_from(1))?, cx.get(op.operand(0)?));
    cx.for_each(&view.sizes, |cx, indices| {
        cx.write(&view, indices, &value);
        Ok(())
    })
}

/// `%a, %b {attributes} : type`
fn parse_from_elements(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let (elements, element) = (p.operands()?, parse_result(p, draft)?);
    p.push_operands(draft, &elements, &element)
}

fn verify_from_elements(op: OpRef<'_>) -> Result<()> {
    let (result, elements) = (op.result()?, op.operands());
    let count = ranked(result)?.shape.iter().try_fold(1, |count: i64, size| Some(count.saturating_mul((*size)?)));
    op.expect_count("element", elements.len(), count.ok_or_else(|| result.mistyped("a static shape"))? as usize)?;
    elements.iter().try_for_each(|element| element.expect(result.element_type()?))
}

fn lower_from_elements(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let (view, shape) = (allocate_shape(cx, op, &[])?, op.result()?.buffer_shape()?);
    for (mut rest, element) in (0..).zip(op.operands()) {
        let mut indices = Values::new();
        for size in shape.iter().rev().flatten() {
            indices.insert(0, cx.b.i64(rest % size));
            rest /= size;
        }
        cx.write(&view, &indices, &cx.get(element));
    }
    Ok(())
}

/// `%size { body } {attributes} : type`
fn parse_generate(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let sizes = p.operands()?;
    p.push_operands(draft, &sizes, &Type::Index)?;
    p.region(draft, &[])?;
    parse_result(p, draft).map(drop)
}

fn verify_generate(op: OpRef<'_>) -> Result<()> {
    verify_sizes(op, &op.operands()).and_then(|()| verify_body(op))
}

fn verify_body(op: OpRef<'_>) -> Result<()> {
    let (result, body) = (ranked(op.result()?)?, op.body(0)?);
    // Padding was linalg's until MLIR 14.
    let terminator = body.terminator("linalg.yield").map_or("tensor.yield", OpRef::name);
    verify_block(body, result.shape.iter().map(|_| &Type::Index), terminator, [&result.element])
}

fn lower_generate(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let view = allocate_shape(cx, op, &op.operands())?;
    fill_from_body(cx, op, &view)
}

fn fill_from_body(cx: &mut Cx<'_>, op: OpRef<'_>, view: &View) -> Result<()> {
    cx.for_each(&view.sizes, |cx, indices| {
        let value = cx.loop_body(op.body(0)?, indices, &[])?;
        cx.write(view, indices, &value);
        Ok(())
    })
}

/// `%source nofold low[1, %n] high[1, 1] { body } {attributes} : type to type`
fn parse_pad(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let source = p.operand()?;
    p.eat("nofold");
    let mut side = |keyword, name| p.expect(keyword).and_then(|()| p.mixed_list(draft, name, ["[", "]"]));
    let (low, high) = (side("low", "static_low")?, side("high", "static_high")?);
    draft.set_segments([1, low.len(), high.len()]);
    p.region(draft, &[])?;
    parse_conversion(p, draft, source, "to")?;
    p.push_operands(draft, &[low, high].concat(), &Type::Index)
}

/// The padding before and after each dimension.
pub fn padding(op: OpRef<'_>) -> Result<[Vec<Mixed<'_>>; 2]> {
    let [source, low, high] = op.segments()?;
    op.expect_count("source", source.len(), 1)?;
    Ok([op.mixed("static_low", &low)?, op.mixed("static_high", &high)?])
}

fn verify_pad(op: OpRef<'_>) -> Result<()> {
    let (source, result, [low, high]) = (op.operand(0)?, op.result()?, padding(op)?);
    let (from, to, amounts) = (&ranked(source)?.shape, &ranked(result)?.shape, op.operands_from(1));
    op.expect_indices(&amounts, amounts.len())?;
    expect_element(result, source)?;
    let has_rank = [low.len(), high.len(), to.len()].iter().all(|&rank| rank == from.len());
    op.require(has_rank, format_args!("needs rank {} in `low`, `high` and its result", from.len()))?;
    for (dim, &size) in from.iter().enumerate() {
        let sum = add_extents(size, add_extents(low[dim].extent(), high[dim].extent()));
        if let Some(sum) = sum.filter(|_| sum != to[dim]) {
            return Err(result.mistyped(format!("size {sum} in dimension {dim} of its result")));
        }
    }
    verify_body(op)
}

fn lower_pad(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let (source, [low, high]) = (cx.view(op.operand(0)?)?, padding(op)?.map(|side| cx.mixed(&side)));
    let size = |dim: usize| [low[dim], high[dim]].into_iter().fold(source.sizes[dim], |sum, more| cx.b.add(sum, more));
    let sizes: Values = (0..source.rank()).map(size).collect();
    let padded = allocate_result(cx, op, &sizes)?;
    fill_from_body(cx, op, &padded)?;
    let kept = crop(cx, &source, &padded, &low, &high);
    let offsets: Values = low.iter().map(|&amount| cx.b.with(Op::MaxS, amount, 0)).collect();
    copy_into(cx, &kept, &padded, &offsets)
}

/// The part of `source` that lies inside `padded`. Negative padding cuts cells off.
fn crop(cx: &mut Cx<'_>, source: &View, padded: &View, low: &[Value], high: &[Value]) -> View {
    let (b, mut sizes) = (&mut cx.b, source.sizes.clone());
    let mut skipped = Values::from_elem(b.i64(0), source.rank());
    for dim in 0..source.rank() {
        if [low[dim], high[dim]].iter().all(|&amount| b.signed(amount).is_some_and(|amount| amount >= 0)) {
            continue;
        }
        let start = b.neg(low[dim]);
        let end = b.add(start, padded.sizes[dim]);
        let end = b.apply(Op::MinS, &[end, source.sizes[dim]]);
        skipped[dim] = b.with(Op::MaxS, start, 0);
        let size = b.sub(end, skipped[dim]);
        sizes[dim] = b.with(Op::MaxS, size, 0);
    }
    if sizes == source.sizes && skipped.iter().all(|&cells| b.signed(cells) == Some(0)) {
        return source.clone();
    }
    let steps = Values::from_elem(b.i64(1), source.rank());
    source.slice(b, &skipped, &sizes, &steps)
}

fn copy_into(cx: &mut Cx<'_>, part: &View, whole: &View, offsets: &[Value]) -> Result<()> {
    let steps = Values::from_elem(cx.b.i64(1), part.rank());
    let place = whole.slice(&mut cx.b, offsets, &part.sizes, &steps);
    cx.copy(part, &place)
}

/// `dim(0) %a, %b {attributes} : (types) -> type`
fn parse_concat(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    p.expect("dim")?;
    draft.attrs.set("dim", Attr::i64(p.between("(", ")", Parser::integer)?));
    let inputs = p.operands()?;
    p.attrs_and_functional_type(draft, &inputs)
}

fn verify_concat(op: OpRef<'_>) -> Result<()> {
    let (result, axis) = (op.result()?, op.int_attr("dim")?);
    let (mut shape, mut total) = (ranked(result)?.shape.clone(), Some(0));
    op.operand(0)?;
    let axis = usize::try_from(axis).ok().filter(|&axis| axis < shape.len());
    let axis = axis.ok_or_else(|| op.invalid(format!("needs a `dim` below {}", shape.len())))?;
    for input in op.operands() {
        let own = &ranked(input)?.shape;
        expect_element(input, result)?;
        let agrees = |dim: usize| dim == axis || extents_agree(own[dim], shape[dim]);
        if own.len() != shape.len() || !(0..own.len()).all(agrees) {
            return Err(input.mistyped(format!("shapes that differ only in dimension {axis}")));
        }
        (0..own.len()).filter(|&dim| dim != axis).for_each(|dim| shape[dim] = shape[dim].or(own[dim]));
        total = add_extents(total, own[axis]);
    }
    match total.filter(|_| !extents_agree(total, shape[axis])) {
        Some(total) => Err(result.mistyped(format!("size {total} in dimension {axis} of its result"))),
        None => Ok(()),
    }
}

fn lower_concat(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let inputs = op.operands().into_iter().map(|input| cx.view(input)).collect::<Result<Vec<_>>>()?;
    let (axis, zero, mut sizes) = (op.int_attr("dim")? as usize, cx.b.i64(0), inputs[0].sizes.clone());
    sizes[axis] = inputs.iter().fold(zero, |sum, input| cx.b.add(sum, input.sizes[axis]));
    let (whole, mut offsets) = (allocate_result(cx, op, &sizes)?, Values::from_elem(zero, sizes.len()));
    for input in &inputs {
        copy_into(cx, input, &whole, &offsets)?;
        offsets[axis] = cx.b.add(offsets[axis], input.sizes[axis]);
    }
    Ok(())
}
