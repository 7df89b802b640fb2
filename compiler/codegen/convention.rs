//! A signature in Cranelift's terms, with the corrections that make it each platform's.

use cranelift_codegen::ir::{self as clif, AbiParam, ArgumentPurpose, types};

use cranelift_codegen::isa::CallConv;

use super::{Machine, clif_type};
use crate::abi::{SYSV_FLOAT_ARGUMENTS, SYSV_FLOAT_RESULTS, SYSV_INTEGER_ARGUMENTS};
use crate::lir::{Extension, Piece, Scalar, Signature};
use crate::target::{Format, Isa, Target};

pub(super) struct Convention {
    /// It may have parameters that the `lir` signature lacks, which `padding` tells of.
    pub signature: clif::Signature,
    /// The positions of parameters that only use up a register.
    pub padding: std::ops::Range<usize>,
    /// The results that travel on the x87 stack, which `signature` omits. The first is on top.
    pub x87: Vec<usize>,
    /// For a call that must set `al`, the stack offset of one more argument: the callee's address.
    pub callee_at: Option<u32>,
}

const RISCV_FLOAT_ARGUMENTS: usize = 8;
const APPLE_INTEGER_ARGUMENTS: usize = 8;

impl Convention {
    pub fn new(machine: &Machine, signature: &Signature) -> Self {
        let target = &machine.target;
        let empty = clif::Signature::new(machine.isa().default_call_conv());
        let mut convention = Self { signature: empty, padding: 0..0, x87: Vec::new(), callee_at: None };
        convention.add_params(target, signature);
        convention.add_results(target, &signature.results);
        convention
    }

    fn add_params(&mut self, target: &Target, signature: &Signature) {
        let fixed = signature.fixed_params.unwrap_or(signature.params.len());
        let variadics_on_stack = (target.isa, target.format) == (Isa::Aarch64, Format::MachO);
        let variadics_as_integers = variadics_on_stack || target.isa == Isa::Riscv64 || target.format == Format::Coff;
        let mut floats = 0;
        for (at, piece) in signature.params.iter().enumerate() {
            if at == fixed && variadics_on_stack {
                // The hidden pointer has a register of its own.
                self.use_up_integer_registers(APPLE_INTEGER_ARGUMENTS + usize::from(signature.result_pointer));
            }
            let mut param = extended(target, piece);
            let ty = param.value_type;
            floats += usize::from(ty.is_float());
            let is_spare_float = ty.is_float() && target.isa == Isa::Riscv64 && floats > RISCV_FLOAT_ARGUMENTS;
            let is_narrow = ty.is_float() || variadics_on_stack && ty.bits() < 64;
            if is_spare_float || at >= fixed && variadics_as_integers && is_narrow {
                param = AbiParam::new(types::I64);
            }
            if at == 0 && signature.result_pointer {
                param.purpose = ArgumentPurpose::StructReturn;
            }
            self.signature.params.push(param);
        }
        if signature.fixed_params.is_some() && is_sysv_x86(target) {
            self.use_up_integer_registers(SYSV_INTEGER_ARGUMENTS);
            self.callee_at = Some(sysv_stack_bytes(&self.signature.params));
            self.signature.params.push(AbiParam::new(types::I64));
        }
    }

    fn use_up_integer_registers(&mut self, registers: usize) {
        let params = &mut self.signature.params;
        let used = params.iter().map(|param| integer_registers(param.value_type)).sum();
        self.padding = params.len()..params.len() + registers.saturating_sub(used);
        params.resize(self.padding.end, AbiParam::new(types::I64));
    }

    fn add_results(&mut self, target: &Target, results: &[Piece]) {
        let mut floats = 0;
        for (at, piece) in results.iter().enumerate() {
            let result = extended(target, piece);
            if is_sysv_x86(target) && !result.value_type.is_int() && floats >= SYSV_FLOAT_RESULTS {
                if matches!(result.value_type, types::F32 | types::F64) {
                    self.x87.push(at);
                    continue;
                }
                // It has more result registers, and `abi` has seen to it that nothing else differs.
                self.signature.call_conv = CallConv::Tail;
            }
            floats += usize::from(!result.value_type.is_int());
            self.signature.returns.push(result);
        }
    }
}

fn is_sysv_x86(target: &Target) -> bool {
    target.isa == Isa::X86_64 && target.format != Format::Coff
}

/// LLVM extends only what is marked. Where C expects every integer extended, it does no harm to.
fn extended(target: &Target, piece: &Piece) -> AbiParam {
    let param = AbiParam::new(clif_type(piece.ty));
    match piece.extension {
        _ if !param.value_type.is_int() || param.value_type.bits() >= 64 => param,
        Extension::Sign => param.sext(),
        Extension::Zero => param.uext(),
        Extension::None if piece.ty.scalar == Scalar::BOOL => param.uext(),
        Extension::None if matches!(target.isa, Isa::Riscv64 | Isa::S390x) => param.sext(),
        Extension::None => param,
    }
}

fn integer_registers(ty: clif::Type) -> usize {
    if ty.is_int() { ty.bytes().div_ceil(8) as usize } else { 0 }
}

fn sysv_stack_bytes(params: &[AbiParam]) -> u32 {
    let (mut integers, mut floats, mut bytes) = (0, 0, 0u32);
    for ty in params.iter().map(|param| param.value_type) {
        integers += integer_registers(ty);
        floats += usize::from(!ty.is_int());
        let is_on_stack = if ty.is_int() { integers > SYSV_INTEGER_ARGUMENTS } else { floats > SYSV_FLOAT_ARGUMENTS };
        if is_on_stack {
            let size = ty.bytes().max(8);
            bytes = bytes.next_multiple_of(size) + size;
        }
    }
    bytes
}
