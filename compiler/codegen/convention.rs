//! A signature in Cranelift's terms, with the corrections that make it each platform's.

use cranelift_codegen::ir::{self as clif, AbiParam, ArgumentPurpose, types};
use cranelift_codegen::isa::CallConv;

use super::{Machine, clif_type};
use crate::abi::{SYSV_FLOAT_ARGUMENTS, SYSV_FLOAT_RESULTS, SYSV_INTEGER_ARGUMENTS};
use crate::lir::{Extension, Piece, Scalar, Signature};
use crate::target::{Format, Isa, Target};

pub(super) struct Convention {
    pub signature: clif::Signature,
    /// For each parameter of `signature`, its position in the `lir` signature. `None` only uses up a register.
    pub params: Vec<Option<usize>>,
    /// As `params`.
    pub results: Vec<Option<usize>>,
    /// The results that travel on the x87 stack, which `signature` omits. The first is on top.
    pub x87: Vec<usize>,
    /// For a call that must set `al`, the stack offset of one more argument: the callee's address.
    pub callee_at: Option<u32>,
}

/// Of each kind.
const RISCV_ARGUMENTS: usize = 8;
const APPLE_INTEGER_ARGUMENTS: usize = 8;
/// The convention for tail calls has `rcx` before `rdx`.
const TAIL_INTEGER_RESULTS: &[usize] = &[0, 2, 1];
/// Cranelift takes `v24` to `v31` in order, where the platform takes the even ones first.
const S390X_VECTORS: &[usize] = &[0, 2, 4, 6, 1, 3, 5, 7];

impl Convention {
    pub fn new(machine: &Machine, signature: &Signature) -> Self {
        let target = &machine.target;
        let empty = clif::Signature::new(machine.isa().default_call_conv());
        let (params, results, x87) = Default::default();
        let mut convention = Self { signature: empty, params, results, x87, callee_at: None };
        convention.add_params(target, signature);
        convention.add_results(target, &signature.results);
        if target.isa == Isa::S390x {
            let Self { signature, params, results, .. } = &mut convention;
            renumber(&mut signature.params, params, types::I8X16, S390X_VECTORS);
            renumber(&mut signature.returns, results, types::I8X16, S390X_VECTORS);
        }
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
            if ty == types::I128 && target.isa == Isa::Riscv64 {
                // On the stack, and as a variadic argument, it is aligned to its size.
                let used = self.integers_used();
                if used >= RISCV_ARGUMENTS || at >= fixed {
                    self.use_up_integer_registers(used.next_multiple_of(2));
                }
            }
            floats += usize::from(ty.is_float());
            let is_spare_float = ty.is_float() && target.isa == Isa::Riscv64 && floats > RISCV_ARGUMENTS;
            let is_narrow = ty.is_float() || variadics_on_stack && ty.bits() < 64;
            if is_spare_float || at >= fixed && variadics_as_integers && is_narrow {
                param = AbiParam::new(types::I64);
            }
            if at == 0 && signature.result_pointer {
                param.purpose = ArgumentPurpose::StructReturn;
            }
            self.signature.params.push(param);
            self.params.push(Some(at));
        }
        if is_sysv_x86(target) {
            self.fill_last_register();
        }
        if signature.fixed_params.is_some() && is_sysv_x86(target) {
            self.use_up_integer_registers(SYSV_INTEGER_ARGUMENTS);
            self.callee_at = Some(sysv_stack_bytes(&self.signature.params));
            self.signature.params.push(AbiParam::new(types::I64));
        }
    }

    fn integers_used(&self) -> usize {
        self.signature.params.iter().map(|param| integer_registers(param.value_type)).sum()
    }

    fn use_up_integer_registers(&mut self, registers: usize) {
        let (used, params) = (self.integers_used(), &mut self.signature.params);
        params.resize(params.len() + registers.saturating_sub(used), AbiParam::new(types::I64));
        self.params.resize(params.len(), None);
    }

    /// If an `i128` finds one register left, a later integer gets that. Cranelift would leave it unused.
    fn fill_last_register(&mut self) {
        let (params, mut used) = (&mut self.signature.params, 0);
        let fills_all = |param: &AbiParam| {
            used += integer_registers(param.value_type);
            used >= SYSV_INTEGER_ARGUMENTS
        };
        if let Some(last) = params.iter().position(fills_all).filter(|_| used > SYSV_INTEGER_ARGUMENTS)
            && let Some(later) = params[last..].iter().position(|param| integer_registers(param.value_type) == 1)
        {
            params[last..=last + later].rotate_right(1);
            self.params[last..=last + later].rotate_right(1);
        }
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
                // It has more result registers, and `abi` has seen to it that the arguments are the same.
                self.signature.call_conv = CallConv::Tail;
            }
            floats += usize::from(!result.value_type.is_int());
            self.signature.returns.push(result);
            self.results.push(Some(at));
        }
        if self.signature.call_conv == CallConv::Tail {
            renumber(&mut self.signature.returns, &mut self.results, types::I64, TAIL_INTEGER_RESULTS);
        }
    }
}

/// Makes the `n`th register of `kind` the one that Cranelift counts as `numbers[n]`.
fn renumber(passed: &mut Vec<AbiParam>, origins: &mut Vec<Option<usize>>, kind: clif::Type, numbers: &[usize]) {
    let is_of_kind = |ty: clif::Type| if kind.is_vector() { ty.is_vector() } else { ty.is_int() };
    let found: Vec<_> = (0..passed.len()).filter(|&at| is_of_kind(passed[at].value_type)).take(numbers.len()).collect();
    let Some(&last) = numbers[..found.len()].iter().max() else { return };
    let mut run = vec![(AbiParam::new(kind), None); last + 1];
    for (&at, &number) in found.iter().zip(numbers).rev() {
        run[number] = (passed.remove(at), origins.remove(at));
    }
    passed.splice(found[0]..found[0], run.iter().map(|entry| entry.0));
    origins.splice(found[0]..found[0], run.iter().map(|entry| entry.1));
}

fn is_sysv_x86(target: &Target) -> bool {
    target.isa == Isa::X86_64 && target.format != Format::Coff
}

/// LLVM extends only what is marked. Where C expects every integer extended, it does no harm to.
fn extended(target: &Target, piece: &Piece) -> AbiParam {
    let param = AbiParam::new(clif_type(piece.ty));
    match piece.extension {
        _ if !param.value_type.is_int() || param.value_type.bits() >= 64 => param,
        // There Cranelift ignores the request, since C has no need of it.
        Extension::Sign | Extension::Zero if (target.isa, target.format) == (Isa::Aarch64, Format::Elf) => {
            AbiParam::new(types::I64)
        }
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
