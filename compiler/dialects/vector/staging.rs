//! Vectors in stack slots, where a loop or a dynamic position can reach their elements.
//!
//! Each lane takes whole bytes there, and rows follow each other with no gaps.

use super::grid::split_rows;
use crate::ir::Type;
use crate::lir::{self, Access, Builder, Value, Values};
use crate::lower::{Cx, View};
use crate::target::VECTOR_BYTES;

pub(super) fn constants(b: &mut Builder, numbers: &[i64]) -> Values {
    numbers.iter().map(|&number| b.i64(number)).collect()
}

/// A row-major buffer of `shape` that starts with the elements of `rows`.
pub(super) fn stage(cx: &mut Cx<'_>, element: &Type, shape: &[i64], rows: &[Value]) -> View {
    let (slot, sizes) = (store_in_slot(&mut cx.b, rows), constants(&mut cx.b, shape));
    View::row_major(&mut cx.b, element, (slot, slot), &sizes)
}

/// As `stage`, with no shape. It is filled where the rows are made, and not in every loop that reads it.
pub(super) fn read_only(cx: &mut Cx<'_>, element: &Type, rows: &[Value]) -> View {
    let depth = rows.iter().map(|&row| cx.b.depth_of(row)).max().unwrap_or_default().min(cx.b.depth());
    let slot = cx.b.at_depth(depth, |b| store_in_slot(b, rows));
    View::row_major(&mut cx.b, element, (slot, slot), &[])
}

/// The rows of a vector of `shape`, from the start of a staged buffer.
pub(super) fn unstage(cx: &mut Cx<'_>, view: &View, shape: &[i64]) -> Values {
    let (outer, lanes) = split_rows(shape);
    let row = cx.layouts.scalar(&view.element).times(lanes);
    load_rows(&mut cx.b, view.aligned, row, outer.iter().product::<i64>() as usize)
}

pub(super) fn store_in_slot(b: &mut Builder, rows: &[Value]) -> Value {
    let bytes = b.ty(rows[0]).bytes();
    let slot = b.slot(bytes * rows.len() as u32, VECTOR_BYTES);
    store_rows(b, slot, rows);
    slot
}

pub(super) fn store_rows(b: &mut Builder, address: Value, rows: &[Value]) {
    for (number, &row) in (0..).zip(rows) {
        b.store(row, Access::raw(address, number * b.ty(row).bytes() as i32));
    }
}

pub(super) fn load_rows(b: &mut Builder, address: Value, row: lir::Type, count: usize) -> Values {
    (0..count as i32).map(|number| b.load(row, Access::raw(address, number * row.bytes() as i32))).collect()
}

pub(super) fn read(cx: &mut Cx<'_>, view: &View, indices: &[Value]) -> Value {
    let from = cx.unchecked_access(view, indices);
    cx.b.load(cx.layouts.row(&view.element), from)
}

pub(super) fn write(cx: &mut Cx<'_>, view: &View, indices: &[Value], scalar: Value) {
    let to = cx.unchecked_access(view, indices);
    cx.b.store(scalar, to);
}
