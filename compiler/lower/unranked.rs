//! Unranked memrefs: a rank, and the address of a descriptor that nothing overwrites while it is live.

use super::layout::{DESCRIPTOR_NUMBERS, part_count};
use super::{Cx, View};
use crate::diagnostics::Result;
use crate::ir::{MemRefType, Type, ValueRef};
use crate::limits;
use crate::lir::{self, Access, Build, IntCond, Op, Value, Values};

/// The type that a view has in a descriptor.
fn descriptor_type(element: &Type, rank: usize) -> Type {
    MemRefType::row_major(vec![None; rank], element.clone()).into()
}

impl Cx<'_> {
    pub fn erase_rank(&mut self, view: &View) -> Values {
        let descriptor = self.b.slot(self.layouts.descriptor_size(view.rank()) as u32, 8);
        let (parts, rank) = (self.parts_of_view(view), self.b.i64(view.rank() as i64));
        self.store(&descriptor_type(&view.element, view.rank()), &parts, &Access::raw(descriptor, 0));
        Values::from_slice(&[self.narrow_index(rank), descriptor])
    }

    /// As `define_view`, for a memref that may be unranked.
    pub fn define_memref(&mut self, value: ValueRef<'_>, view: &View) -> Result<()> {
        if let Type::MemRef(_) = value.ty() {
            return self.define_view(value, view);
        }
        let parts = self.erase_rank(view);
        self.define(value, &parts);
        Ok(())
    }

    /// A descriptor with the `size` of each dimension and row-major strides, and the number of its elements.
    pub fn row_major_descriptor(&mut self, rank: Value, size: impl Fn(&mut Self, Value) -> Value) -> (Value, Value) {
        let (descriptor, zero, one) = (self.descriptor_slot(rank), self.b.i64(0), self.b.i64(1));
        let last = self.b.sub(rank, one);
        let count = self.for_loop([zero, rank, one], &[one], |cx, inner_dims, stride| {
            let dim = cx.b.sub(last, inner_dims);
            let size = size(cx, dim);
            for (number, field) in [(dim, size), (cx.b.add(rank, dim), stride[0])] {
                let (field, to) = (cx.narrow_index(field), cx.descriptor_field(descriptor, number));
                cx.b.store(field, to);
            }
            Values::from_elem(cx.b.mul(stride[0], size), 1)
        });
        (descriptor, count[0])
    }

    /// Gives a descriptor the pointers and the offset of `view`.
    pub fn point_descriptor(&mut self, descriptor: Value, view: &View) {
        let start = self.parts_of_view(&view.select_dims([]));
        self.store(&descriptor_type(&view.element, 0), &start, &Access::raw(descriptor, 0));
    }

    /// The first `rank` dimensions' worth of a descriptor. With 0, that is its pointers and offset.
    pub fn assume_rank(&mut self, element: &Type, unranked: &[Value], rank: usize) -> View {
        let parts = self.load(&descriptor_type(element, rank), &Access::raw(unranked[1], 0));
        self.view_of_parts(element, &parts)
    }

    /// Where a descriptor has the size of dimension `number`. Strides follow, from `rank` on.
    pub fn descriptor_field(&mut self, descriptor: Value, number: Value) -> Access {
        let bytes = self.layouts.0.index().bytes();
        let skipped = self.b.with(Op::Mul, number, bytes.into());
        Access::raw(self.b.offset(descriptor, skipped), DESCRIPTOR_NUMBERS as i32 + bytes as i32)
    }

    /// The field that `descriptor_field` names, as an `i64`.
    pub fn load_descriptor_field(&mut self, descriptor: Value, number: Value) -> Value {
        let from = self.descriptor_field(descriptor, number);
        let field = self.b.load(self.layouts.0.index().into(), from);
        self.widen_index(field)
    }

    /// Room for a descriptor of `rank`, an `i64`, which is the same on each execution.
    pub fn descriptor_slot(&mut self, rank: Value) -> Value {
        let fits = self.b.with(Op::Cmp(IntCond::BelowEq), rank, limits::RANK as i64);
        self.check(fits, &format!("a memref has rank %lld, and the limit is {}", limits::RANK), &[rank]);
        self.b.slot(self.layouts.descriptor_size(limits::RANK) as u32, 8)
    }

    /// The same memref, with its descriptor in the memory that `place` finds for a rank and a size.
    pub fn move_descriptor(
        &mut self,
        unranked: &[Value],
        place: impl FnOnce(&mut Self, Value, Value) -> Value,
    ) -> Value {
        let (rank, field) = (self.widen_index(unranked[0]), i64::from(self.layouts.0.index().bytes()));
        let dims = self.b.with(Op::Mul, rank, 2 * field);
        let bytes = self.b.with(Op::Add, dims, DESCRIPTOR_NUMBERS + field);
        let copy = place(self, rank, bytes);
        self.b.call_c("memmove", &[copy, unranked[1], bytes], None, Some(lir::Type::POINTER));
        copy
    }

    /// Calls `change` on the two parts of each unranked memref among `types`, for a new address.
    pub(super) fn change_descriptors<'t>(
        &mut self,
        types: impl IntoIterator<Item = &'t Type>,
        parts: &mut [Value],
        mut change: impl FnMut(&mut Self, &[Value]) -> Value,
    ) {
        let mut at = 0;
        for ty in types {
            if matches!(ty, Type::UnrankedMemRef(_)) {
                parts[at + 1] = change(self, &parts[at..at + 2]);
            }
            at += part_count(ty) as usize;
        }
    }

    /// Gives the unranked arguments of a block descriptors of their own, since the ops that made
    /// them may run again. Arguments can swap places, so all are read before any is written.
    pub fn own_descriptors(&mut self, arguments: &[ValueRef<'_>], parts: &[Value]) -> Values {
        let mut parts = Values::from_slice(parts);
        let unranked = arguments.iter().filter(|argument| matches!(argument.ty(), Type::UnrankedMemRef(_)));
        for _ in 0..unranked.count().min(2) {
            self.change_descriptors(arguments.iter().map(|argument| argument.ty()), &mut parts, |cx, unranked| {
                cx.move_descriptor(unranked, |cx, rank, _| cx.descriptor_slot(rank))
            });
        }
        parts
    }
}
