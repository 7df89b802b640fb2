//! The calling convention of MLIR's LLVM lowering.
//!
//! LLVM cuts each argument and result into parts of a register's size, and gives each part a location.
//! If any part of a result gets no register, all results go to memory through a hidden pointer. That is
//! not how C returns a struct.

mod arguments;
mod cuts;
mod groups;
mod results;

pub(crate) use cuts::{Class, Cut, Form, cut};
pub(crate) use groups::Group;

use crate::lir::{Piece, Signature, Type};
use crate::target::{Format, Isa, Target};

/// The size of the vector registers that we pass values in, whatever wider ones the CPU has.
pub(crate) const REGISTER_BYTES: u32 = 16;

/// Where the arguments of a call are, or its results.
#[derive(Default)]
pub(crate) struct Placement {
    pub parts: Vec<Part>,
    /// Copies that the caller makes, and passes the addresses of.
    pub buffers: Vec<Buffer>,
    pub groups: Vec<Group>,
    /// What LLVM passes in a way that we cannot follow, as a noun phrase. Our own code still agrees with itself.
    pub mismatch: Option<&'static str>,
}

#[derive(Clone, Copy)]
pub(crate) struct Part {
    /// A position among the values that the pieces are cut into.
    pub value: usize,
    /// For an integer of two words.
    pub half: Option<Half>,
    pub class: Class,
    pub location: Location,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Half {
    Low,
    High,
}

/// Registers are numbered in the order in which the platform uses them.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Location {
    Integer(usize),
    /// Vectors too, except on s390x.
    Float(usize),
    Vector(usize),
    /// The first such result is on top.
    X87,
    /// `x8` on aarch64.
    ResultPointer,
    /// The offset counts from the first argument on the stack.
    Stack {
        offset: u32,
        bytes: u32,
    },
    Buffer {
        number: usize,
        offset: u32,
    },
    /// In one of the `groups`. The offset counts from `v0`, with `REGISTER_BYTES` for each register.
    Group {
        offset: u32,
    },
}

#[derive(Clone, Copy)]
pub(crate) struct Buffer {
    pub bytes: u32,
    pub address: Location,
}

pub(crate) fn signature(target: &Target, mut params: Vec<Piece>, mut results: Vec<Piece>) -> Signature {
    let result_pointer = results::place(target, &results).is_none();
    if result_pointer {
        params.insert(0, Type::POINTER.into());
        results.clear();
    }
    Signature { params, results, result_pointer, ..Signature::default() }
}

pub(crate) fn place_arguments(target: &Target, signature: &Signature) -> Placement {
    arguments::place(target, signature)
}

pub(crate) fn place_results(target: &Target, signature: &Signature) -> Placement {
    results::place(target, &signature.results).expect("results that do not fit have a hidden pointer")
}

/// How many arguments go in integer registers. On Windows each float uses one up too.
pub(crate) fn integer_arguments(target: &Target) -> usize {
    match target.isa {
        Isa::X86_64 if target.format == Format::Coff => 4,
        Isa::X86_64 => 6,
        Isa::Aarch64 | Isa::Riscv64 => 8,
        Isa::S390x => 5,
    }
}

/// Whether LLVM would pass `piece` in a register that Cranelift does not have.
pub(crate) fn needs_wide_register(target: &Target, piece: &Piece) -> bool {
    piece.is_vector && piece.ty.bytes() > REGISTER_BYTES && target.widest_register > REGISTER_BYTES
}

/// Whether CPUs of one instruction set differ in how LLVM passes `piece`.
pub(crate) fn depends_on_cpu(target: &Target, piece: &Piece) -> bool {
    match target.isa {
        Isa::X86_64 => piece.is_vector && piece.ty.bytes() > REGISTER_BYTES,
        Isa::Aarch64 => false,
        Isa::Riscv64 | Isa::S390x => piece.is_vector,
    }
}

/// Whether LLVM's `fastcc`, which has more registers, puts everything where C's convention does.
/// The `results` are those of the source, which `signature` may have moved to memory.
pub(crate) fn is_same_under_fastcc(target: &Target, signature: &Signature, results: &[Piece]) -> bool {
    match target.isa {
        Isa::X86_64 => !results::may_use_xmm2_under_fastcc(target, results),
        Isa::Riscv64 => arguments::fit_own_registers(target, signature),
        Isa::Aarch64 | Isa::S390x => true,
    }
}
