//! Vectors in stack slots, where a loop or a dynamic position can reach their elements.
//!
//! Each lane takes whole bytes there, and rows follow each other with no gaps.

use super::grid::split_rows;
use crate::ir::Type;
use crate::lir::{Builder, Value, Values};
use crate::lower::{Cx, View};

pub(super) fn constants(b: &mut Builder, numbers: &[i64]) -> Values {
    numbers.iter().map(|&number| b.i64(number)).collect()
}

/// A row-major buffer of `shape` that starts with the elements of `rows`, and lasts for the current op.
pub(super) fn stage(cx: &mut Cx<'_>, element: &Type, shape: &[i64], rows: &[Value]) -> View {
    let (slot, sizes) = (store_in_slot(cx, rows), constants(&mut cx.b, shape));
    View::row_major(&mut cx.b, element, (slot, slot), &sizes)
}

/// The rows of a vector of `shape`, from the start of a staged buffer.
pub(super) fn unstage(cx: &mut Cx<'_>, view: &View, shape: &[i64]) -> Values {
    let (outer, lanes) = split_rows(shape);
    let row = cx.layouts.scalar(&view.element).times(lanes);
    cx.b.load_rows(view.aligned, row, outer.iter().product::<i64>() as usize)
}

pub(super) fn store_in_slot(cx: &mut Cx<'_>, rows: &[Value]) -> Value {
    let slot = cx.scratch_memory(cx.b.ty(rows[0]).bytes() * rows.len() as u32);
    cx.b.store_rows(slot, rows);
    slot
}

pub(super) fn read(cx: &mut Cx<'_>, view: &View, indices: &[Value]) -> Value {
    let from = cx.unchecked_access(view, indices);
    cx.b.load(cx.layouts.row(&view.element), from)
}

pub(super) fn write(cx: &mut Cx<'_>, view: &View, indices: &[Value], scalar: Value) {
    let to = cx.unchecked_access(view, indices);
    cx.b.store(scalar, to);
}
