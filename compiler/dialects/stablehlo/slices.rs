//! The ops that take a slice out of a tensor, and put one in.

use super::checks::{expect_integers, expect_like, expect_tensor, list, tensor};
use super::maps::{clamped, entries, refined, scalar};
use super::syntax::{eat_key, parse_plain, parse_types, parse_value};
use super::{leading, operands, result, row};
use crate::diagnostics::Result;
use crate::dialects::OpDef;
use crate::ir::{Attr, Builder, Extent, OpId, OpRef, ValueId, ValueRef};
use crate::syntax::{Draft, Parser};

pub(super) const OPS: &[OpDef] = &[
    row("stablehlo.slice", parse_slice, verify_slice, expand_slice),
    row("stablehlo.real_dynamic_slice", parse_plain, verify_ranges, expand_slice),
    row("stablehlo.dynamic_slice", parse_dynamic_slice, verify_dynamic_slice, expand_dynamic_slice),
    row("stablehlo.dynamic_update_slice", parse_plain, verify_update, expand_update),
];

const RANGES: [&str; 3] = ["start_indices", "limit_indices", "strides"];

/// `%a [0:4, 1:9:2] {attributes} : types`
fn parse_slice(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let operand = p.operand()?;
    let ranges = p.list("[", "]", |p| {
        let start = p.integer()?;
        p.expect(":")?;
        Ok([start, p.integer()?, if p.eat(":") { p.integer()? } else { 1 }])
    })?;
    for (at, name) in RANGES.into_iter().enumerate() {
        draft.attrs.set(name, Attr::ints(ranges.iter().map(|range| range[at])));
    }
    parse_types(p, draft, &[operand])
}

fn verify_slice(op: OpRef<'_>) -> Result<()> {
    let [operand] = op.fixed_operands()?;
    let from = tensor(operand)?;
    let rank = from.shape.len();
    let (starts, limits, strides) =
        (list(op, RANGES[0], rank, 0)?, list(op, RANGES[1], rank, 0)?, list(op, RANGES[2], rank, 1)?);
    let mut shape = Vec::new();
    for (dim, size) in from.shape.iter().enumerate() {
        let (start, limit) = (starts[dim], limits[dim]);
        let is_inside = start <= limit && size.is_none_or(|size| limit <= size);
        op.require(is_inside, format_args!("cannot take {start}:{limit} from dimension {dim} of `{}`", operand.ty()))?;
        shape.push(Some((limit - start + strides[dim] - 1) / strides[dim]));
    }
    expect_tensor(op.result()?, &shape, &from.element)
}

fn verify_ranges(op: OpRef<'_>) -> Result<()> {
    let [operand, lists @ ..] = op.fixed_operands::<4>()?;
    let from = tensor(operand)?;
    lists.into_iter().try_for_each(|list| expect_integers(list, &[from.shape.len()]))?;
    expect_tensor(op.result()?, &vec![None; from.shape.len()], &from.element)
}

fn expand_slice(b: &mut Builder, op: OpId) -> Result<Vec<ValueId>> {
    let operands = operands(b, op);
    let rank = b.rank(operands[0]);
    let mut range = |at: usize| match operands.get(1 + at) {
        Some(&list) => Ok(entries(b, list, &[rank])),
        None => b.op(op).ints_attr(RANGES[at]).map(|numbers| b.indices(numbers)),
    };
    let (starts, limits, strides) = (range(0)?, range(1)?, range(2)?);
    let size = |dim: usize| {
        let span = b.minus(limits[dim], starts[dim]);
        b.ceil_over(span, strides[dim])
    };
    let sizes: Vec<_> = (0..rank).map(size).collect();
    let sizes = refined(b, &sizes, result(b, op));
    Ok(vec![slice(b, operands[0], [&starts, &sizes, &strides])])
}

/// As `Builder::extract_slice`, but a single cell becomes a number.
pub fn slice(b: &mut Builder, whole: ValueId, [offsets, sizes, strides]: [&[ValueId]; 3]) -> ValueId {
    let shape: Vec<_> = sizes.iter().map(|&size| b.known(size)).collect();
    if shape.contains(&Some(0)) {
        return b.empty(sizes, b.element(whole));
    }
    if shape.iter().all(|&size| size == Some(1)) || b.splat_value(whole).is_some() {
        let number = b.extract(whole, offsets);
        return b.splat(sizes, number);
    }
    if !shape.contains(&None) && shape == b.shape(whole) {
        return whole;
    }
    b.extract_slice(whole, [offsets, sizes, strides])
}

/// The cells from `start` on along `dim`, `size` of them.
pub fn slice_along(b: &mut Builder, whole: ValueId, dim: usize, start: ValueId, size: ValueId) -> ValueId {
    let mut sizes = b.sizes(whole);
    let (mut offsets, ones) = (b.indices(vec![0; sizes.len()]), b.indices(vec![1; sizes.len()]));
    offsets[dim] = start;
    sizes[dim] = size;
    slice(b, whole, [&offsets, &sizes, &ones])
}

/// `%a, %i, %j, sizes = [1, 2] {attributes} : types`. Where there are no starts, both commas are still printed.
fn parse_dynamic_slice(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let operands = p.operands()?;
    p.eat(",");
    if eat_key(p, "sizes")? {
        draft.attrs.set("slice_sizes", parse_value(p)?);
    }
    parse_types(p, draft, &operands)
}

/// Checks that `part` fits into `whole`, and the start of each dimension.
fn verify_part(whole: ValueRef<'_>, part: &[Extent], starts: &[ValueRef<'_>]) -> Result<()> {
    let (op, shape) = (whole.op, &tensor(whole)?.shape);
    op.expect_count("start index", starts.len(), shape.len())?;
    starts.iter().try_for_each(|&start| expect_integers(start, &[]).and_then(|()| start.expect(starts[0].ty())))?;
    let fits = |(part, whole): (&Extent, &Extent)| part.zip(*whole).is_none_or(|(part, whole)| part <= whole);
    op.require(part.iter().zip(shape).all(fits), format_args!("needs a slice that fits into `{}`", whole.ty()))
}

fn verify_dynamic_slice(op: OpRef<'_>) -> Result<()> {
    let from = tensor(op.operand(0)?)?;
    let shape: Vec<_> = list(op, "slice_sizes", from.shape.len(), 0)?.into_iter().map(Some).collect();
    verify_part(op.operand(0)?, &shape, &op.operands_from(1))?;
    expect_tensor(op.result()?, &shape, &from.element)
}

/// The starts, moved so that a slice of `sizes` lies inside `whole`.
fn clamped_starts(b: &mut Builder, whole: ValueId, sizes: &[ValueId], starts: &[ValueId]) -> Vec<ValueId> {
    let zero = b.index(0);
    let start = |dim: usize| {
        let (start, size) = (scalar(b, starts[dim]), b.size(whole, dim));
        let last = b.minus(size, sizes[dim]);
        clamped(b, start, zero, last)
    };
    (0..sizes.len()).map(start).collect()
}

fn expand_dynamic_slice(b: &mut Builder, op: OpId) -> Result<Vec<ValueId>> {
    let ([whole], sizes) = (leading(b, op), b.op(op).ints_attr("slice_sizes")?);
    let (sizes, rank) = (b.indices(sizes), b.rank(whole));
    let (starts, ones) = (clamped_starts(b, whole, &sizes, &operands(b, op)[1..]), b.indices(vec![1; rank]));
    let part = slice(b, whole, [&starts, &sizes, &ones]);
    if b.producer(part, "tensor.extract_slice").is_none() || !may_be_updated(ValueRef { op: b.op(op), id: whole }) {
        return Ok(vec![part]);
    }
    // While a view of it is in use, an update would have to copy the whole.
    let (copy, zeros) = (b.empty(&sizes, b.element(whole)), b.indices(vec![0; rank]));
    Ok(vec![b.insert_slice(part, copy, &zeros, &ones)])
}

/// Whether the tensor is the state of a loop, or an update of something.
fn may_be_updated(tensor: ValueRef<'_>) -> bool {
    match tensor.defining_op() {
        Some(op) => {
            matches!(op.name(), "tensor.insert_slice" | "tensor.insert" | "scf.for" | "scf.if")
                && op.data().parent.is_none_or(|block| Some(block) == tensor.op.data().parent)
        }
        None => !tensor.is_at_top(),
    }
}

fn verify_update(op: OpRef<'_>) -> Result<()> {
    let (whole, part) = (tensor(op.operand(0)?)?, op.operand(1)?);
    expect_tensor(part, &vec![None; whole.shape.len()], &whole.element)?;
    verify_part(op.operand(0)?, &tensor(part)?.shape, &op.operands_from(2))?;
    expect_like(op.result()?, whole)
}

fn expand_update(b: &mut Builder, op: OpId) -> Result<Vec<ValueId>> {
    let [whole, part] = leading(b, op);
    let (shape, sizes) = (b.shape(part), b.sizes(part));
    let (starts, ones) = (clamped_starts(b, whole, &sizes, &operands(b, op)[2..]), b.indices(vec![1; sizes.len()]));
    Ok(vec![match b.splat_value(part) {
        _ if shape.contains(&Some(0)) => whole,
        Some(number) if shape.iter().all(|&size| size == Some(1)) => b.insert(number, whole, &starts),
        _ => b.insert_slice(part, whole, &starts, &ones),
    }])
}
