//! An executable's `main`, which calls the entry function.

use super::Cx;
use super::calls::CallTarget;
use crate::diagnostics::Result;
use crate::ir::{FunctionType, OpRef, Type};
use crate::lir::{self, Extension, Function, Op, Scalar, Signature, Symbol, Value, Values};

/// Whether it is a type that `mlir-runner` can call.
pub(crate) fn stands_alone(entry: &FunctionType) -> bool {
    let is_printed = |ty| [Type::I32, Type::I64, Type::Index, Type::F32].contains(ty);
    entry.inputs.is_empty() && entry.results.len() <= 1 && entry.results.iter().all(is_printed)
}

impl Cx<'_> {
    pub(super) fn main(self, entry: OpRef<'_>) -> Result<Function> {
        let (ty, signature, callee) = (entry.function_type()?, self.signature_of(entry)?, self.symbol(entry)?);
        if !stands_alone(ty) {
            let advice = "it can take nothing, and give an i32, i64 or f32. `memrefc run` can call any other";
            return Err(entry.unsupported(format!("starting an executable from a function of type `{ty}`: {advice}")));
        }
        let mut c_signature = Signature::new([lir::Type::I32, lir::Type::POINTER], [lir::Type::I32]);
        c_signature.results[0].extension = Extension::Sign;
        self.define_function(c_signature, &[Type::I32], |cx, _| {
            if let Some(&result) = cx.raw_call(CallTarget::Symbol(callee), signature, ty, &[]).first() {
                cx.print_as_mlir_runner(result);
            }
            Ok(Values::from_slice(&[cx.b.zero(lir::Type::I32)]))
        })
    }

    fn print_as_mlir_runner(&mut self, result: Value) {
        let (format, wide) = match self.b.ty(result) {
            lir::Type::F32 => ("%e\n", self.b.convert(Op::FloatToFloat, result, Scalar::F64)),
            _ => ("%lld\n", self.b.resize(result, Scalar::I64, true)),
        };
        let format = self.b.address(Symbol::text(format.as_bytes()));
        self.b.call_c("printf", &[format, wide], Some(1), Some(lir::Type::I32));
    }
}
