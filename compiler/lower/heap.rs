//! Buffers from `malloc`, and their sizes.

use super::{Cx, View};
use crate::ir::Type;
use crate::lir::{Expr, IntCond, OnFailure, Op, Value, Values};

impl Cx<'_> {
    /// A new row-major buffer on the heap.
    pub fn allocate(&mut self, element: &Type, sizes: &[Value], align: u32) -> View {
        let bytes = self.byte_count(element, sizes);
        let pointers = self.fresh_memory(OnFailure::Stop, bytes, align.max(self.layouts.align(element) as u32));
        View::row_major(&mut self.b, element, pointers, sizes)
    }

    /// As `heap_memory`, for a block that the program is to own.
    pub fn fresh_memory(&mut self, on_failure: OnFailure, bytes: Value, align: u32) -> (Value, Value) {
        let pointers = self.heap_memory_or(on_failure, bytes, align);
        self.fresh.insert(pointers.0);
        self.allocations.insert(pointers.1);
        self.note_capacity(pointers.1, bytes);
        pointers
    }

    /// Gives the block to free and the aligned address, or stops the program.
    pub fn heap_memory(&mut self, bytes: Value, align: u32) -> (Value, Value) {
        self.heap_memory_or(OnFailure::Stop, bytes, align)
    }

    /// Under `check_bounds` any failure stops the program, with the op's place.
    fn heap_memory_or(&mut self, on_failure: OnFailure, bytes: Value, align: u32) -> (Value, Value) {
        if !self.settings.check_bounds {
            return self.b.alloc_or(on_failure, bytes, align);
        }
        let (block, aligned) = self.b.alloc_or(OnFailure::Null, bytes, align);
        let found = self.b.with(Op::Cmp(IntCond::Ne), block, 0);
        self.check(found, "cannot allocate %lld bytes", &[bytes]);
        (block, aligned)
    }

    /// Whether it is certain that the `bytes` from two addresses on do not overlap.
    pub fn are_apart(&self, one: Value, other: Value, bytes: Value) -> bool {
        let roots = [one, other].map(|address| self.b.root(address));
        if roots[0] == roots[1] {
            let distance = self.b.constant_offset(one).zip(self.b.constant_offset(other)).map(|(a, b)| a.abs_diff(b));
            return distance.zip(self.b.signed(bytes)).is_some_and(|(distance, bytes)| distance >= bytes as u64);
        }
        // Values are numbered in the order of their definitions, and no pointer leads into a later allocation.
        let (older, newer) = (roots[0].min(roots[1]), roots[0].max(roots[1]));
        let is_global = |root| matches!(self.b.expr(root), Some(Expr::Address(_)));
        self.allocations.contains(&newer) || is_global(newer) && (is_global(older) || self.allocations.contains(&older))
    }

    /// Bytes in `sizes` elements. A product that overflows becomes a size that no allocation can have.
    pub fn byte_count(&mut self, element: &Type, sizes: &[Value]) -> Value {
        const TOO_MANY: i64 = 1 << 62;
        let (mut fixed, dynamic): (Values, Values) = sizes.iter().copied().partition(|&size| self.b.is_constant(size));
        fixed.extend(dynamic);
        let (mut bytes, too_many) = (self.b.i64(self.layouts.size(element) as i64), self.b.i64(TOO_MANY));
        for size in fixed {
            bytes = match self.b.signed(bytes) {
                Some(known) => {
                    let capped = self.b.with(Op::MinU, size, TOO_MANY / known.max(1));
                    self.b.mul(capped, bytes)
                }
                None => {
                    let [low, high] = [Op::Mul, Op::MulHighU].map(|op| self.b.apply(op, &[bytes, size]));
                    let (capped, fits) =
                        (self.b.with(Op::MinU, low, TOO_MANY), self.b.with(Op::Cmp(IntCond::Eq), high, 0));
                    self.b.select(fits, capped, too_many)
                }
            };
        }
        bytes
    }
}
