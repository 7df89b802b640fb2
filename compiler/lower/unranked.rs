//! Unranked memrefs: a rank, and the address of a descriptor that nothing overwrites while it is live.

use super::layout::{DESCRIPTOR_NUMBERS, part_count};
use super::{Cx, View};
use crate::diagnostics::Result;
use crate::ir::{MemRefType, OpRef, Type, ValueRef};
use crate::limits;
use crate::lir::{self, Access, Build, IntCond, Op, Value, Values};

/// The type that a view has in a descriptor.
fn descriptor_type(element: &Type, rank: usize) -> Type {
    MemRefType::row_major(vec![None; rank], element.clone()).into()
}

fn is_parameter(value: ValueRef<'_>) -> bool {
    value.owning_block().is_some_and(|block| block.number() == 0 && block.op.is_function())
}

/// Whether a load or a call could read what `store` stores, before its function returns.
fn may_be_read_back(store: OpRef<'_>) -> bool {
    let Some(function) = store.ancestors().find(|op| op.is_function()) else { return true };
    let is_in_body = |op: &OpRef<'_>| op.parent().is_some_and(|parent| parent.id == function.id);
    let outermost = store.ancestors().find(is_in_body).unwrap_or(store);
    let mut may_follow = function.regions().any(|body| body.blocks().len() > 1);
    let mut found = false;
    function.walk(&mut |op| {
        may_follow |= op.id == outermost.id;
        let holds_descriptor = |memory: &ValueRef<'_>| matches!(memory.ty().element(), Some(Type::UnrankedMemRef(_)));
        let takes_such_memory = op.operands().iter().any(holds_descriptor) && op.verb() != "store" && !op.is_return();
        found |= may_follow && (takes_such_memory || op.verb().starts_with("call") || op.verb() == "global_load");
    });
    found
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

    /// The parts of a value that goes into memory, from where it may be read until the function returns.
    pub fn lasting_parts(&mut self, value: ValueRef<'_>) -> Values {
        let mut parts = self.get(value);
        if self.has_own_descriptor(value) {
            self.change_descriptors([value.ty()], &mut parts, |cx, unranked| {
                cx.move_descriptor(unranked, |cx, _, bytes| cx.memory_of_scope(0, bytes, 8))
            });
        }
        parts
    }

    /// The parts of a call's arguments. The callee may store one, and the op that made that may run again.
    pub(super) fn argument_parts(&mut self, arguments: &[ValueRef<'_>]) -> Values {
        let parts = |&argument: &ValueRef<'_>| {
            let is_unranked = matches!(argument.ty(), Type::UnrankedMemRef(_));
            let is_stored = is_unranked && self.aliases(argument.op).is_stored(argument.id);
            if is_stored { self.lasting_parts(argument) } else { self.get(argument) }
        };
        arguments.iter().flat_map(parts).collect()
    }

    /// As `lasting_parts`, for the first operand of `store`. It is refused if any read would come too late.
    pub fn stored_parts(&mut self, store: OpRef<'_>) -> Result<Values> {
        let value = store.operand(0)?;
        if self.has_own_descriptor(value) && self.outlasts_function(store) && !may_be_read_back(store) {
            return Err(store.unsupported(
                "storing an unranked memref for use after its function returns, when its descriptor is gone. \
                 Store a ranked memref",
            ));
        }
        Ok(self.lasting_parts(value))
    }

    /// Whether `value` is an unranked memref whose descriptor may lie in this function's frame.
    fn has_own_descriptor(&mut self, value: ValueRef<'_>) -> bool {
        let makes_descriptor = |origin: ValueRef<'_>| match origin.owning_block() {
            Some(block) => !is_parameter(origin) && !block.op.name().starts_with("linalg."),
            None => {
                !origin.defining_op().is_some_and(|op| matches!(op.verb(), "load" | "global_load" | "select" | "if"))
            }
        };
        matches!(value.ty(), Type::UnrankedMemRef(_))
            && self
                .aliases(value.op)
                .origins(vec![value.id])
                .into_iter()
                .any(|id| makes_descriptor(ValueRef { id, ..value }))
    }

    /// Whether the memory that `store` writes does. That is its second operand, or else a global.
    fn outlasts_function(&mut self, store: OpRef<'_>) -> bool {
        let Ok(memory) = store.operand(1) else { return true };
        let aliases = self.aliases(store);
        aliases.origins(vec![memory.id]).into_iter().any(|id| {
            let origin = ValueRef { id, ..memory };
            let is_global = origin.defining_op().is_some_and(|op| op.verb() == "get_global");
            is_global || is_parameter(origin) || aliases.is_returned(id)
        })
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
