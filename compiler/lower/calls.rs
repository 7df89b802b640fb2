//! Functions and calls, in the convention of MLIR's LLVM lowering.

use std::sync::Arc;

use super::layout::take_parts;
use super::{Cx, GLOBAL_ALLOCATION, Ownership, declared_linkage};
use crate::abi;
use crate::diagnostics::Result;
use crate::ir::{Attr, FunctionType, OpRef, Type, ValueRef};
use crate::lir::{self, Access, Extension, Function, Linkage, Piece, Signature, Symbol, Value, Values};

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
    /// Gives the parts of the results.
    pub fn call(&mut self, callee: Callee<'_>, args: &[ValueRef<'_>]) -> Result<Values> {
        let (ty, signature, target) = match callee {
            Callee::Direct(function) => {
                (function.function_type()?, self.signature_of(function)?, CallTarget::Symbol(self.symbol(function)?))
            }
            Callee::Indirect(address, ty) => {
                // With no declaration, the call's own attributes say which arguments to extend.
                (ty, self.signature(ty, args.first().map(|arg| arg.op)), CallTarget::Address(address))
            }
        };
        let parts = self.get_all(args);
        parts.iter().for_each(|part| _ = self.fresh.remove(part));
        let mut results = self.raw_call(target, signature, ty, &parts);
        self.change_descriptors(&ty.results, &mut results, |cx, unranked| {
            let own = cx.move_descriptor(unranked, |cx, rank, _| cx.descriptor_slot(rank));
            cx.b.free(unranked[1]);
            own
        });
        Ok(results)
    }

    /// Leaves the descriptors of unranked results on the heap.
    pub(super) fn raw_call(
        &mut self,
        target: CallTarget,
        mut signature: Signature,
        ty: &FunctionType,
        parts: &[Value],
    ) -> Values {
        let packed = signature.result_pointer.then(|| packed_results(&ty.results));
        let memory = packed.map(|packed| (self.slot_for(&packed), packed));
        let mut args: Vec<_> = memory.iter().map(|(slot, _)| *slot).chain(parts.iter().copied()).collect();
        if ty.variadic {
            let fixed = signature.params.len();
            let piece = |&arg: &Value| Piece { ty: self.b.ty(arg), extension: Extension::Sign };
            signature.params.extend(args[fixed..].iter().map(piece));
            signature.fixed_params = Some(fixed);
        }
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

    /// The signature of a function op, if it has one that we can follow.
    pub(super) fn signature_of(&self, function: OpRef<'_>) -> Result<Signature> {
        let ty = function.function_type()?;
        ty.inputs.iter().chain(&ty.results).try_for_each(|ty| self.expect_supported(function, ty))?;
        let is_definition = function.region(0)?.entry().is_some();
        let is_local = matches!(self.symbol(function)?, Symbol::Item(_))
            && (!is_definition
                || declared_linkage(function) == Linkage::Local
                || self.settings.role != super::Role::Object);
        let is_wide =
            |ty: &&Type| self.layouts.parts(ty).iter().any(|&part| abi::needs_wide_register(&self.layouts.0, part));
        match ty.inputs.iter().chain(&ty.results).filter(|_| !is_local).find(is_wide) {
            Some(wide) => Err(function.unsupported(format!(
                "passing `{wide}` to or from another object, which on this CPU takes a register of over 128 bits"
            ))),
            None => Ok(self.signature(ty, Some(function))),
        }
    }

    pub(super) fn signature(&self, ty: &FunctionType, function: Option<OpRef<'_>>) -> Signature {
        let pieces = |types: &[Type], name: &str| {
            let lists = function.and_then(|function| function.attr(name)?.as_array()).unwrap_or_default();
            let pieces_of = |(number, ty): (usize, &Type)| {
                let extension = match lists.get(number) {
                    Some(Attr::Dictionary(attrs)) if attrs.get("llvm.signext").is_some() => Extension::Sign,
                    Some(Attr::Dictionary(attrs)) if attrs.get("llvm.zeroext").is_some() => Extension::Zero,
                    _ => Extension::None,
                };
                self.layouts.parts(ty).into_iter().map(move |ty| Piece { ty, extension })
            };
            types.iter().enumerate().flat_map(pieces_of).collect()
        };
        abi::signature(&self.layouts.0, pieces(&ty.inputs, "arg_attrs"), pieces(&ty.results, "res_attrs"))
    }

    pub(super) fn function(mut self, op: OpRef<'_>) -> Result<(Function, Vec<Ownership>)> {
        self.enter(op)?;
        let (ty, signature, mut ownership) = (op.function_type()?, self.signature_of(op)?, Vec::new());
        let function = self.define_function(signature, &ty.results, |cx, arguments| {
            cx.allocation_scope(|cx| {
                let mut results = cx.region(op.region(0)?, arguments, cx.layouts.parts_of_all(&ty.results))?;
                ownership = cx.ownership(&ty.results, &results, arguments);
                cx.change_descriptors(&ty.results, &mut results, |cx, unranked| {
                    cx.move_descriptor(unranked, |cx, _, bytes| cx.heap_memory(bytes, 8).0)
                });
                Ok(results)
            })
        })?;
        Ok((function, ownership))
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
