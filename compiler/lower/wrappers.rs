//! Functions that stand between ours and C: the `_mlir_ciface_` wrappers.

use super::Cx;
use super::calls::{CallTarget, packed_results};
use super::layout::take_parts;
use super::prototypes::Description;
use crate::diagnostics::Result;
use crate::ir::{FunctionType, OpRef, Type};
use crate::lir::{self, Access, Function, Signature, Symbol, Values};

/// Whether the C form of a function gives its results through a pointer, its first argument.
pub(crate) fn returns_struct(ty: &FunctionType) -> bool {
    match &ty.results[..] {
        [] => false,
        [one] => one.is_memref() || matches!(one, Type::Struct(_) | Type::Complex(_)),
        _ => true,
    }
}

impl Cx<'_> {
    /// The C form takes each memref as the address of its descriptor.
    pub(super) fn c_signature(&self, function: OpRef<'_>, is_foreign: bool) -> Result<(FunctionType, Signature)> {
        let mut ty = function.function_type()?.clone();
        ty.inputs.iter_mut().filter(|input| input.is_memref()).for_each(|input| *input = Type::I64);
        let has_result_pointer = returns_struct(&ty);
        if has_result_pointer {
            ty.results.clear();
        }
        let description = Description { ty: &ty, ..Description::of(function)? };
        let mut signature =
            Signature { fixed_params: None, marked_result_pointer: None, ..self.signature(description) };
        if has_result_pointer {
            signature.params.insert(0, lir::Type::POINTER.into());
        }
        if is_foreign {
            self.expect_as_llvm(function, description, &signature)?;
        }
        Ok((ty, signature))
    }

    pub(super) fn wrapper_for_c(self, function: OpRef<'_>) -> Result<Function> {
        let (ty, prototype) = (function.function_type()?, self.signature_of(function)?);
        let (c_type, c_signature) = self.c_signature(function, self.meets_other_objects())?;
        self.define_function(c_signature, &c_type.results, |cx, mut given| {
            let memory = if returns_struct(ty) { given.split_off_first() } else { None };
            let mut parts = Values::new();
            for (input, c_input) in ty.inputs.iter().zip(&c_type.inputs) {
                let own = take_parts(&mut given, c_input);
                parts.extend(if input.is_memref() { cx.load(input, &Access::raw(own[0], 0)) } else { own.into() });
            }
            let results = cx.raw_call(CallTarget::Symbol(cx.symbol(function)?), prototype, ty, &parts);
            let Some(&memory) = memory else { return Ok(results) };
            cx.store(&packed_results(&ty.results), &results, &Access::raw(memory, 0));
            Ok(Values::new())
        })
    }

    pub(super) fn wrapper_of_c(self, function: OpRef<'_>, wrapper: &Symbol) -> Result<Function> {
        let (ty, prototype) = (function.function_type()?, self.signature_of(function)?);
        let (c_type, c_signature) = self.c_signature(function, !matches!(wrapper, Symbol::Item(_)))?;
        self.define_with_prototype(prototype, ty, |cx, mut given| {
            let packed = packed_results(&ty.results);
            let memory = returns_struct(ty).then(|| cx.slot_for(&packed));
            let mut parts = Values::from_iter(memory);
            for input in &ty.inputs {
                let own = take_parts(&mut given, input);
                if input.is_memref() {
                    let descriptor = cx.slot_for(input);
                    cx.store(input, own, &Access::raw(descriptor, 0));
                    parts.push(descriptor);
                } else {
                    parts.extend_from_slice(own);
                }
            }
            let results = cx.call_as(CallTarget::Symbol(wrapper.clone()), c_signature, &c_type.results, &parts);
            Ok(memory.map_or(results, |memory| cx.load(&packed, &Access::raw(memory, 0))))
        })
    }
}
