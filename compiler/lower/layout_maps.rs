//! Memrefs whose layout is a map that strides cannot express.
//!
//! The map's results are subscripts into a row-major *box*, which is large enough for all of them, as after upstream's
//! `--normalize-memrefs`. The descriptor has the memref's own sizes, and the map's symbols in place of strides.

use std::sync::Arc;

use super::{Cx, View};
use crate::ir::{AffineExpr, AffineMap, AffineOp, MemRefType};
use crate::lir::{Op, Value, Values};

#[derive(Clone)]
pub(crate) struct LayoutMap {
    pub map: Arc<AffineMap>,
    pub symbols: Values,
}

/// What keeps a memref from having `map` as its layout, as a clause.
pub(super) fn obstacle(memref: &MemRefType, map: &AffineMap) -> Option<&'static str> {
    let has_bad_divisor = |expr: &AffineExpr| match expr {
        AffineExpr::Binary(AffineOp::Mod | AffineOp::FloorDiv | AffineOp::CeilDiv, sides) => {
            sides[1].as_constant().is_some_and(|divisor| divisor <= 0)
        }
        _ => false,
    };
    if map.results.iter().any(|result| result.any(&has_bad_divisor)) {
        return Some("divides by a number that is not positive");
    }
    (map.symbols > memref.rank()).then_some("has more symbols than dimensions")
}

impl View {
    /// The view with its cells where `layout` puts them. It has no strides to speak of.
    pub fn under(self, cx: &mut Cx<'_>, layout: LayoutMap) -> Self {
        let zero = cx.b.i64(0);
        Self { offset: zero, strides: Values::from_elem(zero, self.rank()), layout_map: Some(layout), ..self }
    }
}

impl Cx<'_> {
    /// The first subscript and the size of each dimension of the box, for a memref of `sizes`.
    pub fn layout_box(&mut self, layout: &LayoutMap, sizes: &[Value]) -> (Values, Values) {
        let side = |result| {
            let [least, greatest] = self.range_of(result, sizes, &layout.symbols);
            let first = self.b.with(Op::MinS, least, 0);
            let steps = self.b.sub(greatest, first);
            let size = self.b.with(Op::Add, steps, 1);
            (first, self.b.with(Op::MaxS, size, 0))
        };
        layout.map.results.iter().map(side).unzip()
    }

    /// The strided view that holds the cells of `view`, and the subscripts in it of the one at `indices`.
    pub fn in_memory(&mut self, view: &View, indices: &[Value]) -> (View, Values) {
        let Some(layout) = &view.layout_map else { return (view.clone(), indices.into()) };
        let (firsts, sizes) = self.layout_box(layout, &view.sizes);
        let subscript = |(result, &first)| {
            let position = self.layout_expr(result, indices, &layout.symbols);
            self.b.sub(position, first)
        };
        let subscripts = layout.map.results.iter().zip(&firsts).map(subscript).collect();
        let whole = View::row_major(&mut self.b, &view.element, (view.allocated, view.aligned), &sizes);
        (View { always_exists: view.always_exists, ..whole }, subscripts)
    }

    fn layout_expr(&mut self, expr: &AffineExpr, dims: &[Value], symbols: &[Value]) -> Value {
        self.affine_expr(expr, dims, symbols).expect("a layout that divides by zero is refused")
    }

    /// Bounds on `expr`, where each dimension runs up to its size.
    fn range_of(&mut self, expr: &AffineExpr, sizes: &[Value], symbols: &[Value]) -> [Value; 2] {
        let (op, sides) = match expr {
            AffineExpr::Dim(dim) => return [self.b.i64(0), self.b.with(Op::Sub, sizes[*dim], 1)],
            AffineExpr::Binary(op, sides) if expr.has_dims() => (*op, sides),
            _ => return [self.layout_expr(expr, &[], symbols); 2],
        };
        let [left, right] = sides.each_ref().map(|side| self.range_of(side, sizes, symbols));
        match op {
            AffineOp::Add => [0, 1].map(|end| self.b.add(left[end], right[end])),
            // One side is a single number, of either sign.
            AffineOp::Mul => {
                let ends = [0, 1].map(|end| self.b.mul(left[end], right[end]));
                [Op::MinS, Op::MaxS].map(|extreme| self.b.apply(extreme, &ends))
            }
            AffineOp::Mod => [self.b.i64(0), self.b.with(Op::Sub, right[0], 1)],
            AffineOp::FloorDiv | AffineOp::CeilDiv => {
                self.check_divisor(right[0]);
                left.map(|end| self.b.rounded_quotient(end, right[0], op == AffineOp::CeilDiv))
            }
        }
    }
}
