//! Functions that stand between ours and C: `_mlir_ciface_` wrappers, and an executable's `main`.

use std::sync::Arc;

use super::Cx;
use super::calls::packed_results;
use super::layout::part_count;
use crate::diagnostics::Result;
use crate::ir::{FunctionType, OpRef, Type};
use crate::lir::{self, Access, Extension, Function, Op, Scalar, Signature, Symbol, Values};

/// Whether the C form of a function gives its results through a pointer, its first argument.
fn returns_struct(ty: &FunctionType) -> bool {
    match &ty.results[..] {
        [] => false,
        [one] => one.is_memref() || matches!(one, Type::Struct(_) | Type::Complex(_)),
        _ => true,
    }
}

impl Cx<'_> {
    /// The C form takes each memref as the address of its descriptor.
    fn c_signature(&self, function: OpRef<'_>) -> Result<(FunctionType, Signature)> {
        let mut ty = function.function_type()?.clone();
        ty.inputs.iter_mut().filter(|input| input.is_memref()).for_each(|input| *input = Type::I64);
        let has_result_pointer = returns_struct(&ty);
        if has_result_pointer {
            ty.results.clear();
        }
        let mut signature = self.signature(&ty, Some(function));
        if has_result_pointer {
            signature.params.insert(0, lir::Type::POINTER.into());
        }
        Ok((ty, signature))
    }

    pub(super) fn wrapper_for_c(self, function: OpRef<'_>) -> Result<Function> {
        let (ty, signature) = (function.function_type()?, self.signature_of(function)?);
        let (c_type, c_signature) = self.c_signature(function)?;
        self.define_function(c_signature, &c_type.results, |cx, mut given| {
            let memory = if returns_struct(ty) { given.split_off_first() } else { None };
            let mut parts = Values::new();
            for (input, c_input) in ty.inputs.iter().zip(&c_type.inputs) {
                let own = given.split_off(..part_count(c_input) as usize).unwrap_or_default();
                parts.extend(if input.is_memref() { cx.load(input, &Access::raw(own[0], 0)) } else { own.into() });
            }
            let results = cx.raw_call(Ok(cx.symbol(function)?), signature, ty, &parts);
            let Some(&memory) = memory else { return Ok(results) };
            cx.store(&packed_results(&ty.results), &results, &Access::raw(memory, 0));
            Ok(Values::new())
        })
    }

    pub(super) fn wrapper_of_c(self, function: OpRef<'_>, name: &Arc<str>) -> Result<Function> {
        let (ty, signature) = (function.function_type()?, self.signature_of(function)?);
        let (c_type, c_signature) = self.c_signature(function)?;
        self.define_function(signature, &ty.results, |cx, mut given| {
            let packed = packed_results(&ty.results);
            let memory = returns_struct(ty).then(|| cx.slot_for(&packed));
            let mut parts = Values::from_iter(memory);
            for input in &ty.inputs {
                let own = given.split_off(..part_count(input) as usize).unwrap_or_default();
                if input.is_memref() {
                    let descriptor = cx.slot_for(input);
                    cx.store(input, own, &Access::raw(descriptor, 0));
                    parts.push(descriptor);
                } else {
                    parts.extend_from_slice(own);
                }
            }
            let results = cx.raw_call(Ok(Symbol::Import(name.clone())), c_signature, &c_type, &parts);
            Ok(memory.map_or(results, |memory| cx.load(&packed, &Access::raw(memory, 0))))
        })
    }

    /// Calls `entry`, prints its result as `mlir-runner` does, and returns 0.
    pub(super) fn main(self, entry: OpRef<'_>) -> Result<Function> {
        let (ty, signature) = (entry.function_type()?, self.signature_of(entry)?);
        let printable = matches!(&ty.results[..], [] | [Type::Index])
            || [Type::I32, Type::I64, Type::F32].iter().any(|one| ty.results == [one.clone()]);
        if !ty.inputs.is_empty() || !printable {
            let what =
                format!("starting from a function of type `{ty}`: it can take nothing, and give an i32, i64 or f32");
            return Err(entry.unsupported(what));
        }
        let mut c_signature = Signature::new([], [lir::Type::I32]);
        c_signature.results[0].extension = Extension::Sign;
        self.define_function(c_signature, &[Type::I32], |cx, _| {
            if let Some(&result) = cx.raw_call(Ok(cx.symbol(entry)?), signature, ty, &[]).first() {
                let (format, wide) = match cx.b.ty(result) {
                    lir::Type::F32 => ("%e\n", cx.b.convert(Op::FloatToFloat, result, Scalar::F64)),
                    _ => ("%lld\n", cx.b.resize(result, Scalar::I64, true)),
                };
                let format = cx.b.address(Symbol::text(format.as_bytes()));
                cx.b.call_c("printf", &[format, wide], Some(1), Some(lir::Type::I32));
            }
            Ok(Values::from_slice(&[cx.b.zero(lir::Type::I32)]))
        })
    }
}
