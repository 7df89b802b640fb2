//! The tensor ops that no one memref op stands for, as an allocation and the loops or copies that fill it.

use super::memrefs::{allocate, convert};
use crate::bufferize::Cells;
use crate::diagnostics::Result;
use crate::dialects::linalg::pack::Tiling;
use crate::dialects::slices::LISTS;
use crate::dialects::tensor::new::padding;
use crate::ir::{Attr, Builder, DYNAMIC, Mixed, OpId, Type, ValueId};

pub(super) fn splat(b: &mut Builder, op: OpId) -> Result<()> {
    let operands = b.module.ops[op].operands.clone();
    let buffer = allocate(b, op, &operands[1..])?;
    each_cell(b, buffer, |b, indices| store(b, operands[0], buffer, indices))
}

pub(super) fn from_elements(b: &mut Builder, op: OpId) -> Result<()> {
    let buffer = allocate(b, op, &[])?;
    let shape = b.shape(buffer);
    for (mut rest, element) in (0..).zip(b.module.ops[op].operands.clone()) {
        let mut indices = Vec::new();
        for size in shape.iter().rev().flatten() {
            indices.insert(0, b.index(rest % size));
            rest /= size;
        }
        store(b, element, buffer, &indices)?;
    }
    Ok(())
}

pub(super) fn generate(b: &mut Builder, op: OpId) -> Result<()> {
    let buffer = allocate(b, op, &b.module.ops[op].operands.clone())?;
    fill_from_body(b, op, buffer)
}

/// Negative padding cuts cells off.
pub(super) fn pad(b: &mut Builder, op: OpId) -> Result<()> {
    let source = b.module.ops[op].operands[0];
    let entry = |amount| match amount {
        Mixed::Static(number) => Ok(number),
        Mixed::Dynamic(value) => Err(value.id),
    };
    let amounts = padding(b.op(op))?.map(|side| Vec::from_iter(side.into_iter().map(entry)));
    let mut value = |amount: Result<i64, ValueId>| amount.map_or_else(|value| value, |number| b.index(number));
    let [low, high] = amounts.map(|side| Vec::from_iter(side.into_iter().map(&mut value)));

    let [mut padded, mut skipped, mut kept, mut offsets] = [const { Vec::new() }; 4];
    for (dim, size) in b.sizes(source).into_iter().enumerate() {
        let end = b.plus(size, low[dim]);
        padded.push(b.plus(end, high[dim]));
        offsets.push(b.max(low[dim], 0));
        skipped.push(b.minus(offsets[dim], low[dim]));
        let end = b.min(end, padded[dim]);
        let size = b.minus(end, offsets[dim]);
        kept.push(b.max(size, 0));
    }
    let buffer = allocate_with_sizes(b, op, &padded)?;
    fill_from_body(b, op, buffer)?;
    let from = window(b, source, &skipped, &kept);
    let to = window(b, buffer, &offsets, &kept);
    b.perform("memref.copy", &[from, to], []);
    Ok(())
}

pub(super) fn concat(b: &mut Builder, op: OpId) -> Result<()> {
    let axis = b.op(op).int_attr("dim")? as usize;
    let inputs = b.module.ops[op].operands.clone();
    let mut sizes = b.sizes(inputs[0]);
    let mut starts = vec![b.index(0)];
    for &input in &inputs[1..] {
        starts.push(sizes[axis]);
        let size = b.size(input, axis);
        sizes[axis] = b.plus(sizes[axis], size);
    }
    let buffer = allocate_with_sizes(b, op, &sizes)?;
    let mut offsets = vec![starts[0]; sizes.len()];
    for (input, start) in inputs.into_iter().zip(starts) {
        offsets[axis] = start;
        sizes[axis] = b.size(input, axis);
        let to = window(b, buffer, &offsets, &sizes);
        b.perform("memref.copy", &[input, to], []);
    }
    Ok(())
}

pub(super) fn gather(b: &mut Builder, id: OpId) -> Result<()> {
    let op = b.op(id);
    let [whole, coordinates] = op.fixed_operands()?.map(|operand| operand.id);
    let dims = op.ints_attr("gather_dims")?;
    let rank = op.result()?.buffer_shape()?.len();

    let mut sizes = b.sizes(coordinates);
    sizes.pop();
    let keeps_dims = rank == sizes.len() + b.rank(whole);
    let own = (0..).zip(b.sizes(whole)).filter(|(dim, _)| keeps_dims || !dims.contains(dim));
    sizes.extend(own.map(|(_, size)| size));
    let slices = allocate_with_sizes(b, id, &sizes)?;
    each_cell(b, slices, |b, in_slices| {
        let in_whole = picked_cell(b, whole, coordinates, &dims, in_slices);
        let value = b.extract(whole, &in_whole);
        store(b, value, slices, in_slices)
    })
}

pub(super) fn scatter(b: &mut Builder, op: OpId) -> Result<()> {
    let [slices, whole, coordinates] = b.op(op).fixed_operands()?.map(|operand| operand.id);
    let dims = b.op(op).ints_attr("scatter_dims")?;
    each_cell(b, slices, |b, in_slices| {
        let in_whole = picked_cell(b, whole, coordinates, &dims, in_slices);
        let value = b.extract(slices, in_slices);
        store(b, value, whole, &in_whole)
    })
}

/// The subscripts in `whole` that belong to those of a cell of the slices.
fn picked_cell(
    b: &mut Builder,
    whole: ValueId,
    coordinates: ValueId,
    dims: &[i64],
    in_slices: &[ValueId],
) -> Vec<ValueId> {
    let (tuple, inside) = in_slices.split_at(b.rank(coordinates) - 1);
    let mut in_whole = inside.to_vec();
    for (number, &dim) in (0..).zip(dims) {
        let number = b.index(number);
        let mut coordinate = b.extract(coordinates, &[tuple, &[number]].concat());
        if *b.ty(coordinate) != Type::Index {
            coordinate = b.resize(coordinate, &Type::Index);
        }
        if inside.len() == b.rank(whole) {
            in_whole[dim as usize] = coordinate;
        } else {
            in_whole.insert(dim as usize, coordinate);
        }
    }
    in_whole
}

pub(super) fn pack(b: &mut Builder, op: OpId) -> Result<()> {
    let (plain, packed) = (b.op(op).operand(0)?.id, b.op(op).operand(1)?.id);
    let padding = Tiling::of(b.op(op), b.rank(plain))?.padding.map(|padding| padding.id);
    each_tiled_cell(b, op, plain, packed, |b, in_plain, in_packed, is_inside| {
        let value = match padding {
            Some(padding) => b.branch(is_inside, |b| Ok(vec![b.extract(plain, in_plain)]), |_| Ok(vec![padding]))?[0],
            None => b.extract(plain, in_plain),
        };
        store(b, value, packed, in_packed)
    })
}

pub(super) fn unpack(b: &mut Builder, op: OpId) -> Result<()> {
    let (packed, plain) = (b.op(op).operand(0)?.id, b.op(op).operand(1)?.id);
    each_tiled_cell(b, op, plain, packed, |b, in_plain, in_packed, is_inside| {
        let copy = |b: &mut Builder| {
            let value = b.extract(packed, in_packed);
            store(b, value, plain, in_plain).map(|()| Vec::new())
        };
        b.branch(is_inside, copy, |_| Ok(Vec::new())).map(drop)
    })
}

/// Calls `visit` on each cell of `packed`, with its subscripts in `plain`, its own, and whether `plain` has it.
fn each_tiled_cell(
    b: &mut Builder,
    op: OpId,
    plain: ValueId,
    packed: ValueId,
    mut visit: impl FnMut(&mut Builder, &[ValueId], &[ValueId], ValueId) -> Result<()>,
) -> Result<()> {
    let rank = b.rank(plain);
    let Tiling { outer, inner, .. } = Tiling::of(b.op(op), rank)?;
    each_cell(b, packed, |b, in_packed| {
        let mut in_plain = in_packed[..rank].to_vec();
        outer.iter().zip(in_packed).for_each(|(&dim, &counter)| in_plain[dim] = counter);
        let mut is_inside = b.constant(Attr::bool(true));
        for (at, &dim) in (rank..).zip(&inner) {
            let tile = b.size(packed, at);
            let start = b.times(in_plain[dim], tile);
            in_plain[dim] = b.plus(start, in_packed[at]);
            let size = b.size(plain, dim);
            let is_below = b.compare("lt", in_plain[dim], size);
            is_inside = b.and(is_inside, is_below);
        }
        visit(b, &in_plain, in_packed, is_inside)
    })
}

/// `sizes` has the static ones too.
fn allocate_with_sizes(b: &mut Builder, op: OpId, sizes: &[ValueId]) -> Result<ValueId> {
    let shape = b.op(op).result()?.buffer_shape()?;
    let dynamic: Vec<_> =
        sizes.iter().zip(shape).filter(|(_, extent)| extent.is_none()).map(|(&size, _)| size).collect();
    allocate(b, op, &dynamic)
}

fn each_cell(
    b: &mut Builder,
    buffer: ValueId,
    mut visit: impl FnMut(&mut Builder, &[ValueId]) -> Result<()>,
) -> Result<()> {
    let sizes = b.sizes(buffer);
    b.nest(&sizes, &[], |b, indices, _| visit(b, indices).map(|()| Vec::new())).map(drop)
}

fn store(b: &mut Builder, value: ValueId, buffer: ValueId, indices: &[ValueId]) -> Result<()> {
    b.perform("memref.store", &[&[value, buffer], indices].concat(), []);
    Ok(())
}

/// Moves the ops of the body, which yields the value of a cell, into loops over the buffer.
fn fill_from_body(b: &mut Builder, op: OpId, buffer: ValueId) -> Result<()> {
    let body = b.op(op).body(0)?.id;
    each_cell(b, buffer, |b, indices| {
        let block = &b.module.blocks[body];
        let (&terminator, ops) = block.ops.split_last().expect("the verifier has seen the terminator");
        b.substitutes.extend(block.arguments.iter().copied().zip(indices.iter().copied()));
        b.added.extend(ops);
        store(b, b.module.ops[terminator].operands[0], buffer, indices)
    })
}

/// A subview whose type tells nothing, so that it may be empty and lie anywhere.
fn window(b: &mut Builder, buffer: ValueId, offsets: &[ValueId], sizes: &[ValueId]) -> ValueId {
    let rank = sizes.len();
    let steps = vec![b.index(1); rank];
    let lists = LISTS.map(|name| (name, Attr::ints(vec![DYNAMIC; rank])));
    let segments = ("operandSegmentSizes", Attr::ints([1, rank as i64, rank as i64, rank as i64]));
    let ty = Cells::Strided.memref_like(&Type::tensor(vec![None; rank], b.element(buffer)));
    let buffer = convert(b, buffer, &Cells::Strided.memref_like(b.ty(buffer)));
    b.compute("memref.subview", &[&[buffer], offsets, sizes, &steps].concat(), lists.into_iter().chain([segments]), ty)
}
