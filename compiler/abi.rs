//! The calling convention of MLIR's LLVM lowering.
//!
//! LLVM takes all results apart and gives each piece a register of its own. If any piece gets
//! none, all go to memory through a hidden pointer. That is not how C returns a struct.

use crate::lir::{Piece, Scalar, Signature, Type};
use crate::target::{Format, Isa, Target, VECTOR_BYTES};

pub(crate) const SYSV_INTEGER_ARGUMENTS: usize = 6;
pub(crate) const SYSV_FLOAT_ARGUMENTS: usize = 8;
/// Scalar results after these many go on the x87 stack. Vectors have two registers more.
pub(crate) const SYSV_FLOAT_RESULTS: usize = 2;

pub(crate) fn signature(target: &Target, mut params: Vec<Piece>, mut results: Vec<Piece>) -> Signature {
    let result_pointer = !results_fit(target, &params, &results);
    if result_pointer {
        params.insert(0, Type::POINTER.into());
        results.clear();
    }
    Signature { params, results, result_pointer, fixed_params: None }
}

fn results_fit(target: &Target, params: &[Piece], results: &[Piece]) -> bool {
    let Registers { integers, floats, vectors, x87 } = Registers::count(target, results);
    let has_i128 = results.iter().any(|piece| piece.ty.scalar.container() == Scalar::I128);
    match target.isa {
        // Cranelift has fewer result registers here than LLVM.
        Isa::X86_64 if target.format == Format::Coff => integers <= 2 && floats + vectors + x87 <= 1,
        Isa::X86_64 if floats + vectors <= SYSV_FLOAT_RESULTS => integers <= 3 && x87 <= 2,
        Isa::X86_64 => {
            // Only Cranelift's convention for tail calls has xmm2 and xmm3. It is the same as C's
            // with no `i128` result, and no argument on the stack.
            let taken = Registers::count(target, params);
            let in_registers = taken.integers <= SYSV_INTEGER_ARGUMENTS
                && taken.floats + taken.vectors + taken.x87 <= SYSV_FLOAT_ARGUMENTS;
            in_registers && !has_i128 && integers <= 3 && floats <= 3 && floats + vectors <= 4 && x87 <= 2
        }
        Isa::Aarch64 => integers <= 8 && floats + vectors <= 8,
        Isa::Riscv64 => integers + floats <= 2,
        Isa::S390x => integers <= 4 && floats <= 4 && vectors <= 8 && !has_i128,
    }
}

/// How many registers of each kind some results need.
#[derive(Default)]
struct Registers {
    integers: usize,
    floats: usize,
    vectors: usize,
    x87: usize,
}

impl Registers {
    fn count(target: &Target, pieces: &[Piece]) -> Self {
        let mut needed = Self::default();
        for register in pieces.iter().flat_map(|piece| passed_in(target, piece.ty)) {
            let has_no_xmm = target.isa == Isa::X86_64 && needed.floats + needed.vectors >= SYSV_FLOAT_RESULTS;
            match register.scalar {
                _ if register.is_vector() => needed.vectors += 1,
                Scalar::Int(bits) => needed.integers += usize::from(bits).div_ceil(64),
                Scalar::F32 | Scalar::F64 if has_no_xmm => needed.x87 += 1,
                Scalar::Float(_) => needed.floats += 1,
            }
        }
        needed
    }
}

/// The registers that a value of type `ty` is passed in: whole vector registers, or one for each lane.
pub(crate) fn passed_in(target: &Target, ty: Type) -> std::iter::RepeatN<Type> {
    let register = vector_register(target, ty).unwrap_or(ty.scalar.into());
    std::iter::repeat_n(register, ty.lanes().div_ceil(register.lanes()))
}

fn vector_register(target: &Target, ty: Type) -> Option<Type> {
    let register =
        Some(target.register_for(ty)).filter(|register| register.is_vector() && target.isa != Isa::Riscv64)?;
    let (lanes, is_mask) = (ty.lanes().next_power_of_two(), ty.scalar == Scalar::BOOL);
    let (bytes, smallest) =
        (lanes as u32 * ty.scalar.bytes(), if target.isa == Isa::Aarch64 { 8 } else { VECTOR_BYTES });
    if lanes != ty.lanes() {
        // LLVM pads the lanes to a power of two, but only to make one register.
        let fits = bytes <= VECTOR_BYTES && (bytes >= smallest || ty.scalar.is_float());
        return Some(register).filter(|_| fits && !is_mask);
    }
    if target.isa == Isa::Aarch64 && bytes <= smallest && !ty.scalar.is_float() {
        // Integer lanes grow until they fill half a register.
        return Some(Scalar::int(smallest * 8 / lanes as u32).times(2 * lanes));
    }
    Some(register).filter(|_| !is_mask || lanes <= register.lanes())
}

/// Whether LLVM would pass `ty` in a register that Cranelift does not have.
pub(crate) fn needs_wide_register(target: &Target, ty: Type) -> bool {
    ty.is_vector() && ty.bytes() > VECTOR_BYTES && target.widest_register > VECTOR_BYTES
}
