//! The calling convention of MLIR's LLVM lowering.
//!
//! LLVM takes all results apart and gives each piece a register of its own. If any piece gets
//! none, all go to memory through a hidden pointer. That is not how C returns a struct.

use crate::lir::{Piece, Scalar, Signature, Type};
use crate::target::{Format, Isa, Target, VECTOR_BYTES};

pub(crate) fn signature(target: &Target, mut params: Vec<Piece>, mut results: Vec<Piece>) -> Signature {
    let result_pointer = !fit_in_registers(target, &results);
    if result_pointer {
        params.insert(0, Type::POINTER.into());
        results.clear();
    }
    Signature { params, results, result_pointer, fixed_params: None }
}

fn fit_in_registers(target: &Target, results: &[Piece]) -> bool {
    let (mut integers, mut floats, mut vectors) = (0, 0, 0);
    // x86-64 has the x87 stack for a third and a fourth float, if they are `f32` or `f64`.
    let mut x87 = 0;
    for piece in results {
        let register = passed_in(target, piece.ty);
        let count = piece.ty.lanes().div_ceil(register.lanes());
        if register.is_vector() {
            vectors += count;
        } else if !piece.ty.scalar.is_float() {
            integers += count * if register.scalar.container() == Scalar::I128 { 2 } else { 1 };
        } else if target.isa == Isa::X86_64 && floats + vectors >= 2 && register.scalar.bits() >= 32 {
            x87 += count;
        } else {
            floats += count;
        }
    }
    let has_i128 = results.iter().any(|piece| piece.ty.scalar.container() == Scalar::I128);
    match target.isa {
        // Cranelift has fewer result registers here than LLVM.
        Isa::X86_64 if target.format == Format::Coff => integers <= 2 && floats + vectors + x87 <= 1,
        Isa::X86_64 => integers <= 3 && floats + vectors <= 2 && x87 <= 2,
        Isa::Aarch64 => integers <= 8 && floats + vectors <= 8,
        Isa::Riscv64 => integers + floats <= 2 && vectors == 0,
        Isa::S390x => integers <= 4 && floats <= 4 && vectors <= 8 && !has_i128,
    }
}

/// The type of each register that a value of type `ty` is passed in: a whole vector register, or one lane.
pub(crate) fn passed_in(target: &Target, ty: Type) -> Type {
    let register = target.register_for(ty);
    // LLVM pads a vector to one register, but cuts only a power of two into several.
    let is_ragged = ty.lanes() > register.lanes() && !ty.lanes().is_power_of_two();
    if register.is_vector() && !is_ragged && target.isa != Isa::Riscv64 { register } else { ty.scalar.into() }
}

/// Whether LLVM would pass `ty` in a register that Cranelift does not have.
pub(crate) fn needs_wide_register(target: &Target, ty: Type) -> bool {
    ty.is_vector() && ty.bytes() > VECTOR_BYTES && target.widest_register > VECTOR_BYTES
}
