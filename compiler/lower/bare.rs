//! Functions with `llvm.bareptr`, which take and give each memref as one pointer.

use super::Cx;
use super::layout::take_parts;
use crate::diagnostics::Result;
use crate::ir::{FunctionType, MemRefType, OpRef, Type};
use crate::lir::{self, Build, IntCond, Value, Values};

pub(super) fn is_bare(function: OpRef<'_>) -> bool {
    function.has_attr("llvm.bareptr")
}

pub(super) fn bare_type(ty: &FunctionType) -> FunctionType {
    let bare = |ty: &Type| if ty.is_memref() { Type::llvm_pointer(None) } else { ty.clone() };
    let inputs = ty.inputs.iter().map(bare).collect();
    FunctionType { inputs, results: ty.results.iter().map(bare).collect(), variadic: ty.variadic }
}

pub(super) fn expect_bare_memrefs(function: OpRef<'_>) -> Result<()> {
    let ty = function.function_type()?;
    let is_static = |ty: &Type| matches!(ty, Type::MemRef(memref) if span(memref).is_some());
    match ty.inputs.iter().chain(&ty.results).find(|ty| ty.is_memref() && !is_static(ty)) {
        Some(ty) => Err(function.unsupported(format!("`{ty}` under `llvm.bareptr`, which passes no sizes or strides"))),
        None => Ok(()),
    }
}

/// The elements from the aligned pointer to the end of the last cell, if the type tells.
fn span(memref: &MemRefType) -> Option<i64> {
    let layout = memref.strides()?;
    let mut last = layout.offset?;
    for (&size, &stride) in memref.shape.iter().zip(&layout.strides) {
        last = last.saturating_add((size? - 1).saturating_mul(stride?).max(0));
    }
    Some(if memref.shape.contains(&Some(0)) { 0 } else { last.saturating_add(1) })
}

impl Cx<'_> {
    /// The parts of values of `types`, with only the aligned pointer for each memref.
    pub(super) fn strip_descriptors(types: &[Type], mut parts: &[Value]) -> Values {
        let bare = |ty: &Type| {
            let own = take_parts(&mut parts, ty);
            if ty.is_memref() { &own[1..2] } else { own }
        };
        types.iter().flat_map(bare).copied().collect()
    }

    /// The reverse of `strip_descriptors`. The one pointer is also the one to free.
    pub(super) fn restore_descriptors(&mut self, types: &[Type], mut bare: &[Value]) -> Values {
        let mut parts = Values::new();
        for ty in types {
            let Type::MemRef(memref) = ty else {
                parts.extend_from_slice(take_parts(&mut bare, ty));
                continue;
            };
            let mut fields = self.zeros(ty);
            fields[..2].fill(take_parts(&mut bare, &Type::I64)[0]);
            self.take_static_fields(memref, &mut fields);
            parts.extend(fields);
        }
        parts
    }

    /// Moves the contents of a new buffer to the start of its block, so that one pointer serves to read and to free.
    pub(super) fn move_to_block_start(&mut self, memref: &MemRefType, fields: &mut [Value]) {
        let (allocated, aligned) = (fields[0], fields[1]);
        let elements = span(memref).expect("a bare memref has a static layout");
        let bytes = self.b.i64(elements.saturating_mul(self.layouts.size(&memref.element) as i64));
        let is_padded = self.b.cmp(IntCond::Ne, allocated, aligned);
        self.b
            .when(is_padded, |b| _ = b.call_c("memmove", &[allocated, aligned, bytes], None, Some(lir::Type::POINTER)));
        fields[1] = allocated;
    }
}
