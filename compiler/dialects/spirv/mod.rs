//! The spirv dialect, as far as it means something on a CPU: what upstream converts to LLVM.
//!
//! An op decides whether it reads an integer as signed. The integer's type does not.

mod arithmetic;
mod bits;
mod casts;
mod compare;
mod composites;
mod control;
mod memory;
mod structure;

use super::OpDef;
use crate::diagnostics::Result;
use crate::ir::{Family, OpRef, Type};

pub(super) const TABLES: &[&[OpDef]] =
    &[arithmetic::OPS, bits::OPS, casts::OPS, compare::OPS, composites::OPS, control::OPS, memory::OPS, structure::OPS];

/// Whether SPIR-V itself has the type.
fn is_spirv_type(ty: &Type) -> bool {
    !ty.contains(&mut |inner| match inner {
        Type::Int(int) => ![1, 8, 16, 32, 64].contains(&int.bits),
        Type::Float(_) | Type::Other(_) => false,
        Type::Vector(vector) => !matches!(vector.shape[..], [2 | 3 | 4 | 8 | 16]),
        Type::Pointer(pointer) => pointer.family != Family::Spirv,
        Type::Struct(ty) => ty.family != Family::Spirv,
        Type::Array(ty) => ty.family != Family::Spirv,
        _ => true,
    })
}

/// Checks that all operands and results are of types that SPIR-V has.
fn verify_types(op: OpRef<'_>) -> Result<()> {
    op.operands().iter().chain(&op.results()).try_for_each(|value| value.expect_that(is_spirv_type, "a SPIR-V type"))
}

/// A truth is no integer here.
fn is_integer(ty: &Type) -> bool {
    ty.is_int() && !is_truth(ty)
}

fn is_truth(ty: &Type) -> bool {
    *ty == Type::I1
}
