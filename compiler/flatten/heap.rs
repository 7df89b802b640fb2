//! Allocations, as calls of `malloc`.

use std::sync::Arc;

use crate::diagnostics::Place;
use crate::lir::{
    Builder, Definition, IntCond, Item, ItemId, Kind, Linkage, OnFailure, Op, Program, Signature, Stmt, Symbol, Type,
    Value, Values,
};

/// What `malloc` is trusted to align a block to, if the block has this many bytes. C lets a smaller one have less.
const MALLOC_ALIGNMENT: u32 = 8;

/// Adds a `malloc` that stops the program when it fails, if any allocation needs one.
/// As a function, it costs each allocation no branch to compile.
pub(super) fn add_allocator(program: &mut Program) -> Option<ItemId> {
    let mut stops = |stmt: &Stmt| matches!(stmt.kind, Kind::Alloc { on_failure: OnFailure::Stop, .. });
    if !program.functions().flat_map(|(_, function)| &function.body.stmts).any(|stmt| stmt.any(&mut stops)) {
        return None;
    }
    let mut b = Builder::new(Place::default());
    let bytes = b.param(0, Type::I64);
    let block = malloc(&mut b, bytes);
    let found = b.with(Op::Cmp(IntCond::Ne), block, 0);
    b.check(found, "cannot allocate %lld bytes", &[bytes]);
    let definition = Definition::Function(b.finish(signature(), &[block]));
    let name = "memrefc.malloc".into();
    Some(program.items.push(Item { name, linkage: Linkage::Local, place: Place::default(), definition }))
}

/// The results of an `Alloc`, which calls `allocator` or else `malloc` itself.
pub(super) fn allocate(b: &mut Builder, bytes: Value, align: u32, allocator: Option<ItemId>) -> Values {
    let is_padded = align > MALLOC_ALIGNMENT;
    // Neither is zero, for which `malloc` may give null.
    let request = match is_padded {
        true => b.with(Op::Add, bytes, i64::from(align) - 1),
        false => b.with(Op::MaxU, bytes, align.into()),
    };
    let block = match allocator {
        Some(allocator) => b.call(Some(Symbol::Item(allocator)), signature(), &[request])[0],
        None => malloc(b, request),
    };
    let aligned = if is_padded { b.align_up(block, align) } else { block };
    Values::from_slice(&[block, aligned])
}

fn malloc(b: &mut Builder, bytes: Value) -> Value {
    b.call_c("malloc", &[bytes], None, Some(Type::POINTER))[0]
}

fn signature() -> Arc<Signature> {
    Arc::new(Signature::new([Type::I64], [Type::POINTER]))
}
