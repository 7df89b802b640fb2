//! The llvm dialect: what programs mix with memrefs, and what upstream's own lowering leaves.
//!
//! The typed pointers of MLIR 17 and before work too. Flags that only allow poison are dropped.

pub(super) mod addresses;
pub(super) mod aggregates;
mod aliases;
pub(super) mod arithmetic;
pub(super) mod atomics;
pub(super) mod casts;
mod comdats;
pub(super) mod constants;
mod constructors;
mod control;
mod exponents;
mod functions;
mod globals;
mod hints;
pub(super) mod initializer;
pub(super) mod integers;
pub(super) mod intrinsics;
pub(super) mod memory;
mod named;
mod reductions;
mod relative;
mod scalable;
mod transfers;
pub(super) mod vectors;

use super::OpDef;
use crate::diagnostics::Result;
use crate::ir::{Family, OpRef, PointerType, Type, ValueRef};
use crate::lower::Cx;

pub(super) const TABLES: &[&[OpDef]] = &[
    addresses::OPS,
    aggregates::OPS,
    aliases::OPS,
    arithmetic::OPS,
    atomics::OPS,
    casts::OPS,
    comdats::OPS,
    constants::OPS,
    constructors::OPS,
    control::OPS,
    exponents::OPS,
    functions::OPS,
    globals::OPS,
    hints::OPS,
    integers::OPS,
    intrinsics::OPS,
    memory::OPS,
    named::OPS,
    reductions::OPS,
    scalable::OPS,
    transfers::OPS,
    vectors::OPS,
];

/// Whether LLVM itself has the type.
fn is_llvm_type(ty: &Type) -> bool {
    !ty.contains(&mut |inner| match inner {
        Type::Int(_) => !inner.is_signless(),
        Type::Float(_) => inner.is_small_float(),
        Type::OtherFloat(..) | Type::Other(_) => false,
        Type::Vector(vector) => vector.rank() != 1,
        Type::Pointer(pointer) => pointer.family != Family::Llvm,
        Type::Struct(ty) => ty.family != Family::Llvm,
        Type::Array(ty) => ty.family != Family::Llvm,
        _ => true,
    })
}

fn is_pointer(ty: &Type) -> bool {
    matches!(ty, Type::Pointer(_))
}

/// Checks that all operands and results are of types that LLVM has.
fn verify_types(op: OpRef<'_>) -> Result<()> {
    op.operands().iter().chain(&op.results()).try_for_each(|value| value.expect_that(is_llvm_type, "an LLVM type"))
}

fn expect_llvm_type(op: OpRef<'_>, ty: &Type) -> Result<()> {
    op.require(is_llvm_type(ty), format_args!("needs an LLVM type, found `{ty}`"))
}

fn expect_storable(cx: &Cx<'_>, op: OpRef<'_>, ty: &Type) -> Result<()> {
    cx.layouts.obstacle_to_room(ty).map_or(Ok(()), |what| Err(op.unsupported(what)))
}

fn pointer_type<'a>(value: ValueRef<'a>) -> Result<&'a PointerType> {
    match value.ty() {
        Type::Pointer(pointer) if pointer.family == Family::Llvm => Ok(pointer),
        _ => Err(value.mistyped("an `!llvm.ptr`")),
    }
}

/// What a typed pointer points to.
pub(super) fn pointee(ty: &Type) -> Option<&Type> {
    if let Type::Pointer(pointer) = ty { pointer.pointee.as_ref() } else { None }
}
