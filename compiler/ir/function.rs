//! What a function's attributes say of its signature.

use super::{Attr, FunctionType, OpRef, TYPE_ON_TENSORS, Type};
use crate::diagnostics::Result;

/// Each says, unless it is false, that the caller may give the argument up.
const DONATIONS: [&str; 3] = ["bufferization.writable", "linalg.inplaceable", "jax.buffer_donor"];

impl<'a> OpRef<'a> {
    /// The function's type as the source has it, perhaps with tensors.
    pub fn stated_type(self) -> Result<&'a FunctionType> {
        match self.attr(TYPE_ON_TENSORS).and_then(Attr::as_type) {
            Some(Type::Function(stated)) => Ok(stated),
            _ => self.function_type(),
        }
    }

    /// The attribute `name` in entry `number` of `list`, which is `arg_attrs` or `res_attrs`.
    pub fn mark(self, list: &str, number: usize, name: &str) -> Option<&'a Attr> {
        if let Attr::Dictionary(attrs) = self.attr(list)?.as_array()?.get(number)? { attrs.get(name) } else { None }
    }

    /// The numbers of the tensors that are marked as donated or writable, if all shapes are static and all shaped
    /// results are tensors.
    pub fn donated_arguments(self) -> Vec<usize> {
        let is_dynamic = |ty: &Type| ty.is_tensor() && ty.shape().is_none_or(|shape| shape.contains(&None));
        let is_simple = |ty: &&FunctionType| {
            !ty.inputs.iter().chain(&ty.results).any(is_dynamic) && !ty.results.iter().any(Type::is_memref)
        };
        let Some(ty) = self.stated_type().ok().filter(is_simple) else { return Vec::new() };
        let is_donated = |&number: &usize| {
            let says = |name| self.mark("arg_attrs", number, name).is_some_and(|attr| attr.as_int() != Some(0));
            let names_result = self.mark("arg_attrs", number, "tf.aliasing_output").is_some();
            ty.inputs[number].is_tensor() && (names_result || DONATIONS.into_iter().any(says))
        };
        (0..ty.inputs.len()).filter(is_donated).collect()
    }
}
