//! Functions and calls, in the convention of MLIR's LLVM lowering.

use std::sync::Arc;

use super::bare::{bare_type, is_bare};
use super::layout::{part_count, take_parts};
use super::prototypes::{Description, Prototype};
use super::{Cx, GLOBAL_ALLOCATION, Ownership};
use crate::diagnostics::Result;
use crate::ir::{Attr, FunctionType, OpRef, Type, ValueRef};
use crate::limits;
use crate::lir::{self, Access, Function, Signature, Symbol, Value, Values};

/// What a call goes to.
#[derive(Clone, Copy)]
pub(crate) enum Callee<'a> {
    Direct(OpRef<'a>),
    /// An address, and the function's type.
    Indirect(Value, &'a FunctionType),
}

pub(super) enum CallTarget {
    Symbol(Symbol),
    Address(Value),
}

/// The struct that holds all results in memory.
pub(super) fn packed_results(results: &[Type]) -> Type {
    Type::llvm_struct(results.to_vec())
}

impl Cx<'_> {
    /// Gives the parts of the results of `op`.
    pub fn call(&mut self, op: OpRef<'_>, callee: Callee<'_>, args: &[ValueRef<'_>]) -> Result<Values> {
        let (ty, function, target) = match callee {
            Callee::Direct(function) => {
                (function.function_type()?, Some(function), CallTarget::Symbol(self.symbol(function)?))
            }
            Callee::Indirect(address, ty) => (ty, None, CallTarget::Address(address)),
        };
        let extra: Vec<_> = args[ty.inputs.len()..].iter().map(|arg| arg.ty().clone()).collect();
        let description = Description { ty, function, call: Some(op), extra: &extra };
        let prototype = self.prototype(description)?;
        let may_be_foreign = match &target {
            CallTarget::Symbol(symbol) => !matches!(symbol, Symbol::Item(_)),
            CallTarget::Address(_) => self.meets_other_objects(),
        };
        if may_be_foreign {
            self.expect_as_llvm(function.unwrap_or(op), description, &prototype.signature)?;
        }
        let parts = self.argument_parts(op, args)?;
        parts.iter().for_each(|part| _ = self.fresh.remove(part));
        let mut results = self.raw_call(target, prototype, ty, &parts);
        self.change_descriptors(&ty.results, &mut results, |cx, unranked| {
            let own = cx.move_descriptor(unranked, |cx, rank, _| cx.descriptor_slot(rank));
            cx.b.free(unranked[1]);
            own
        });
        Ok(results)
    }

    /// The address of the function or global `definition`, which `op` takes.
    pub fn address_of(&mut self, op: OpRef<'_>, definition: OpRef<'_>) -> Result<Value> {
        let symbol = self.symbol(definition)?;
        if definition.is_function() {
            let ty = definition.function_type()?;
            if is_bare(definition) && bare_type(ty) != *ty {
                return Err(
                    op.unsupported("the address of a function with `llvm.bareptr`, whose type does not show it")
                );
            }
            // The address may be handed to anyone.
            if matches!(symbol, Symbol::Item(_)) && self.meets_other_objects() {
                self.expect_as_llvm(op, Description::of(definition)?, &self.signature_of(definition)?.signature)?;
            }
        }
        Ok(self.b.address(symbol))
    }

    /// Leaves the descriptors of unranked results on the heap.
    pub(super) fn raw_call(
        &mut self,
        target: CallTarget,
        prototype: Prototype,
        ty: &FunctionType,
        parts: &[Value],
    ) -> Values {
        if prototype.is_bare {
            let bare = Self::strip_descriptors(&ty.inputs, parts);
            let results = self.call_as(target, prototype.signature, &bare_type(ty).results, &bare);
            return self.restore_descriptors(&ty.results, &results);
        }
        self.call_as(target, prototype.signature, &ty.results, parts)
    }

    pub(super) fn call_as(
        &mut self,
        target: CallTarget,
        signature: Signature,
        results: &[Type],
        parts: &[Value],
    ) -> Values {
        let packed = signature.result_pointer.then(|| packed_results(results));
        let memory = packed.map(|packed| (self.slot_for(&packed), packed));
        let mut args: Vec<_> = memory.iter().map(|(slot, _)| *slot).chain(parts.iter().copied()).collect();
        let symbol = match target {
            CallTarget::Symbol(symbol) => Some(symbol),
            CallTarget::Address(address) => {
                args.push(address);
                None
            }
        };
        let results = self.b.call(symbol, Arc::new(signature), &args);
        memory.map_or(results, |(slot, packed)| self.load(&packed, &Access::raw(slot, 0)))
    }

    pub(super) fn slot_for(&mut self, ty: &Type) -> Value {
        self.b.slot(self.layouts.size(ty) as u32, self.layouts.align(ty) as u32)
    }

    pub(super) fn function(mut self, op: OpRef<'_>) -> Result<(Function, Vec<Ownership>)> {
        self.enter(op)?;
        let (ty, prototype) = (op.function_type()?, self.signature_of(op)?);
        if self.is_exported(op) {
            self.expect_as_llvm(op, Description::of(op)?, &prototype.signature)?;
        }
        let mut ownership = Vec::new();
        let function = self.define_with_prototype(prototype, ty, |cx, arguments| {
            cx.allocation_scope(|cx| {
                let arguments = &cx.copy_by_value(op, arguments)?;
                let mut results = cx.region(op.region(0)?, arguments, cx.layouts.parts_of_all(&ty.results))?;
                ownership = cx.ownership(&ty.results, &results, arguments);
                if is_bare(op) {
                    cx.unpad_new_buffers(op, &ownership, &mut results)?;
                }
                cx.change_descriptors(&ty.results, &mut results, |cx, unranked| {
                    cx.move_descriptor(unranked, |cx, _, bytes| cx.heap_memory(bytes, 8).0)
                });
                Ok(results)
            })
        })?;
        Ok((function, ownership))
    }

    /// The parts of the arguments, where each that is marked `llvm.byval` points to a copy.
    fn copy_by_value(&mut self, function: OpRef<'_>, parts: &[Value]) -> Result<Values> {
        let (mut parts, mut first) = (Values::from_slice(parts), 0);
        let arguments = function.region(0)?.entry().map(|entry| entry.arguments()).unwrap_or_default();
        for (number, argument) in arguments.into_iter().enumerate() {
            if let Some(stated) = function.mark("arg_attrs", number, "llvm.byval") {
                let ty = stated.as_type().ok_or_else(|| function.invalid("needs a type as its `llvm.byval`"))?;
                let align = function.mark("arg_attrs", number, "llvm.align").and_then(Attr::as_int).unwrap_or(1) as u64;
                function.require(align.is_power_of_two(), "needs a power of two as its `llvm.align`")?;
                let bytes = self.layouts.static_bytes(ty, []).filter(|_| self.layouts.obstacle_to_room(ty).is_none());
                let Some(bytes) = bytes.filter(|_| align <= limits::ALIGNMENT) else {
                    return Err(function.unsupported(format!("a copy of `{ty}`, aligned to {align}, for `llvm.byval`")));
                };
                let bytes = self.b.i64(bytes as i64);
                let copy = self.stack_memory(argument, bytes, align.max(self.layouts.align(ty)) as u32);
                self.b.call_c("memcpy", &[copy, parts[first], bytes], None, None);
                parts[first] = copy;
            }
            first += part_count(argument.ty()) as usize;
        }
        Ok(parts)
    }

    fn unpad_new_buffers(&mut self, function: OpRef<'_>, ownership: &[Ownership], results: &mut [Value]) -> Result<()> {
        let (ty, stated) = (function.function_type()?, function.stated_type()?);
        let mut first = 0;
        for (number, result) in ty.results.iter().enumerate() {
            let is_new = ownership[number] == Ownership::Fresh || stated.results[number].is_tensor();
            if let (Type::MemRef(memref), true) = (result, is_new) {
                self.move_to_block_start(memref, &mut results[first..]);
            }
            first += part_count(result) as usize;
        }
        Ok(())
    }

    /// As `define_function`, with whole descriptors for `body` under any convention.
    pub(super) fn define_with_prototype(
        self,
        prototype: Prototype,
        ty: &FunctionType,
        body: impl FnOnce(&mut Self, &[Value]) -> Result<Values>,
    ) -> Result<Function> {
        let signature = Signature { fixed_params: None, ..prototype.signature };
        if !prototype.is_bare {
            return self.define_function(signature, &ty.results, body);
        }
        self.define_function(signature, &bare_type(ty).results, |cx, bare| {
            let arguments = cx.restore_descriptors(&ty.inputs, bare);
            Ok(Self::strip_descriptors(&ty.results, &body(cx, &arguments)?))
        })
    }

    /// Builds the function whose `body` takes the parts of the arguments and gives those of `results`.
    pub(super) fn define_function(
        mut self,
        signature: Signature,
        results: &[Type],
        body: impl FnOnce(&mut Self, &[Value]) -> Result<Values>,
    ) -> Result<Function> {
        let params: Vec<_> = signature.params.iter().map(|piece| self.b.param(0, piece.ty)).collect();
        let mut parts = body(&mut self, &params[signature.result_pointer.into()..])?;
        if signature.result_pointer {
            self.store(&packed_results(results), &std::mem::take(&mut parts), &Access::raw(params[0], 0));
        }
        Ok(self.b.finish(Arc::new(signature), &parts))
    }

    fn ownership(&mut self, types: &[Type], results: &[Value], arguments: &[Value]) -> Vec<Ownership> {
        let global = self.b.number(lir::Type::POINTER, GLOBAL_ALLOCATION);
        let mut rest = results;
        let of_result = |ty: &Type| {
            let parts = take_parts(&mut rest, ty);
            match parts.first().filter(|_| matches!(ty, Type::MemRef(_))) {
                Some(block) if *block == global || arguments.contains(block) => Ownership::Borrowed,
                Some(block)
                    if self.fresh.contains(block) && results.iter().filter(|&part| part == block).count() == 1 =>
                {
                    Ownership::Fresh
                }
                _ => Ownership::Unknown,
            }
        };
        types.iter().map(of_result).collect()
    }
}
