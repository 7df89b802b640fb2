//! How a window moves along one dimension, in a convolution or in pooling.

use super::checks::{list, narrowed, steps};
use super::padding::Padding;
use crate::diagnostics::Result;
use crate::ir::{AffineExpr, Builder, Extent, OpRef, ValueId};

#[derive(Clone, Copy)]
pub struct Window<T = ValueId> {
    pub stride: i64,
    /// The step from one of its cells to the next.
    pub dilation: i64,
    /// That of the tensor which it moves over.
    pub padding: Padding<T>,
}

/// One window for each of `count` dimensions. Two attributes dilate the tensor and the window.
pub fn windows(op: OpRef<'_>, count: usize, of_tensor: &str, of_window: &str) -> Result<Vec<Window<i64>>> {
    let edges = if op.has_attr("padding") { list(op, "padding", 2 * count, i64::MIN)? } else { vec![0; 2 * count] };
    let (strides, dilations, gaps) =
        (steps(op, "window_strides", count)?, steps(op, of_window, count)?, steps(op, of_tensor, count)?);
    let window = |dim: usize| {
        let padding = Padding { low: edges[2 * dim], high: edges[2 * dim + 1], interior: gaps[dim] - 1 };
        Window { stride: strides[dim], dilation: dilations[dim], padding }
    };
    Ok((0..count).map(window).collect())
}

impl Window<i64> {
    /// How many places a window of `length` has in a dimension of `size`.
    pub fn static_count(self, op: OpRef<'_>, size: Extent, length: Extent) -> Result<Extent> {
        let Some((size, length)) = size.zip(length) else { return Ok(None) };
        let padded = narrowed(op, self.padding.static_size(size).max(0))?;
        let span = narrowed(op, (i128::from(length - 1) * i128::from(self.dilation) + 1).max(0))?;
        Ok(Some(if padded == 0 { 0 } else { (padded - span + self.stride).max(0) / self.stride }))
    }

    pub fn build(self, b: &mut Builder) -> Window {
        let Padding { low, high, interior } = self.padding;
        let padding = Padding { low: b.index(low), high: b.index(high), interior: b.index(interior) };
        Window { stride: self.stride, dilation: self.dilation, padding }
    }
}

impl Window {
    /// As `static_count`.
    pub fn count(self, b: &mut Builder, size: ValueId, length: ValueId) -> ValueId {
        let (padded, gaps) = (self.padding.size(b, size), b.minus(length, 1));
        let reach = b.times(gaps, self.dilation);
        let reach = b.max(reach, -1);
        let room = b.minus(padded, reach);
        let room = b.max(room, 0);
        let count = b.ceil_over(room, self.stride);
        if b.known(length).is_some_and(|length| length > 0) {
            return count;
        }
        let is_empty = b.compare("eq", padded, 0);
        b.select(is_empty, 0, count)
    }

    /// The subscript in the padded tensor, from the loops over the window's places and over its cells.
    pub fn subscript(self, place: usize, cell: usize) -> AffineExpr {
        AffineExpr::Dim(place).times(self.stride).plus(AffineExpr::Dim(cell).times(self.dilation))
    }
}
