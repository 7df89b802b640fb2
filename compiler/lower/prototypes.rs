//! How a function is called, from its type and its attributes, and whether LLVM's code would agree.

use super::bare::{bare_type, expect_bare_memrefs, is_bare};
use super::layout::part_count;
use super::small_floats::as_stored;
use super::{Cx, Role, declared_linkage};
use crate::abi;
use crate::diagnostics::Result;
use crate::ir::{Attr, FunctionType, OpRef, Type};
use crate::lir::{self, Extension, Linkage, Member, Piece, Signature};
use crate::target::Isa;

pub(super) struct Prototype {
    pub signature: Signature,
    /// Each memref is one pointer.
    pub is_bare: bool,
}

/// What is known of a call, or of all calls of a function.
#[derive(Clone, Copy)]
pub(super) struct Description<'a> {
    pub ty: &'a FunctionType,
    pub function: Option<OpRef<'a>>,
    pub call: Option<OpRef<'a>>,
    /// The types of the arguments for the `...`.
    pub extra: &'a [Type],
}

impl<'a> Description<'a> {
    pub fn of(function: OpRef<'a>) -> Result<Self> {
        Ok(Self { ty: function.function_type()?, function: Some(function), call: None, extra: &[] })
    }

    fn is_variadic(self) -> bool {
        let is_marked = |function: OpRef<'_>| function.attr("func.varargs").and_then(Attr::as_int) == Some(1);
        self.ty.variadic || self.function.is_some_and(is_marked)
    }

    fn is_fastcc(self) -> bool {
        self.function.or(self.call).and_then(|op| op.attr("CConv")?.as_case()) == Some("fastcc")
    }

    /// Whether the function or the call has the attribute `name` in entry `number` of `list`.
    fn marks(self, list: &str, number: usize, name: &str) -> bool {
        self.function.into_iter().chain(self.call).any(|op| is_marked(op, list, number, name))
    }

    fn extension(self, list: &str, number: usize) -> Extension {
        if self.marks(list, number, "llvm.signext") {
            Extension::Sign
        } else if self.marks(list, number, "llvm.zeroext") {
            Extension::Zero
        } else {
            Extension::None
        }
    }
}

/// Whether entry `number` of `list`, which is `arg_attrs` or `res_attrs`, has the attribute `name`.
pub(crate) fn is_marked(op: OpRef<'_>, list: &str, number: usize, name: &str) -> bool {
    op.mark(list, number, name).is_some()
}

/// The value of `target_cpu` or `target_features`, which older files have in `passthrough`.
pub(crate) fn target_attr<'a>(function: OpRef<'a>, name: &str) -> Option<&'a Attr> {
    let passed_through = function.attr("passthrough").and_then(Attr::as_array).unwrap_or_default();
    let value = |entry: &'a Attr| match entry.as_array()? {
        [key, value] if key.as_str()?.replace('-', "_") == name => Some(value),
        _ => None,
    };
    function.attr(name).or_else(|| passed_through.iter().find_map(value))
}

impl Cx<'_> {
    pub(super) fn signature_of(&self, function: OpRef<'_>) -> Result<Prototype> {
        self.prototype(Description::of(function)?)
    }

    pub(super) fn prototype(&self, description: Description<'_>) -> Result<Prototype> {
        let ty = description.ty;
        if let Some(function) = description.function {
            ty.inputs.iter().chain(&ty.results).try_for_each(|ty| self.expect_supported(function, ty))?;
            if is_bare(function) {
                expect_bare_memrefs(function)?;
                let signature = self.signature(Description { ty: &bare_type(ty), ..description });
                return Ok(Prototype { signature, is_bare: true });
            }
        }
        Ok(Prototype { signature: self.signature(description), is_bare: false })
    }

    pub(super) fn signature(&self, description: Description<'_>) -> Signature {
        let Description { ty, extra, .. } = description;
        let arguments = ty.inputs.iter().chain(extra).enumerate();
        let params = arguments.flat_map(|(at, ty)| self.pieces(ty, description.extension("arg_attrs", at)));
        let results = ty.results.iter().enumerate();
        let results = results.flat_map(|(at, ty)| self.pieces(ty, description.extension("res_attrs", at)));
        let mut signature = abi::signature(&self.layouts.0, params.collect(), results.collect());

        let count = |types: &[Type]| types.iter().map(part_count).sum::<u64>() as usize;
        let sret = (0..ty.inputs.len()).find(|&at| description.marks("arg_attrs", at, "llvm.sret"));
        signature.marked_result_pointer = sret.map(|at| count(&ty.inputs[..at]));
        signature.fixed_params = description.is_variadic().then(|| signature.params.len() - count(extra));
        signature
    }

    fn pieces(&self, ty: &Type, extension: Extension) -> Vec<Piece> {
        let mut pieces = Vec::new();
        self.add_pieces(ty, &mut pieces);
        pieces.iter_mut().for_each(|piece| piece.ty = as_stored(piece.ty));
        let is_array = match ty {
            Type::Vector(vector) => vector.shape.len() > 1,
            other => matches!(other, Type::Array(_)),
        };
        if is_array || matches!(ty, Type::Struct(_) | Type::Complex(_)) {
            let of_array = is_array && pieces.iter().all(|piece| *piece == pieces[0]);
            let count = pieces.len();
            for (at, piece) in pieces.iter_mut().enumerate() {
                piece.member = Some(Member { of_array, is_last: at + 1 == count });
            }
        } else if matches!(ty, Type::Int(_) | Type::Index) {
            pieces[0].extension = if extension == Extension::None { self.extension_in_c(ty) } else { extension };
        }
        pieces
    }

    /// LLVM leaves the upper bits of an unmarked integer to chance, but C relies on them.
    fn extension_in_c(&self, ty: &Type) -> Extension {
        let is_signed_anyway = ty.bits() == Some(32) && self.layouts.0.isa == Isa::Riscv64;
        if ty.is_unsigned() && !is_signed_anyway || ty.bits() == Some(1) { Extension::Zero } else { Extension::Sign }
    }

    fn add_pieces(&self, ty: &Type, pieces: &mut Vec<Piece>) {
        match ty {
            _ if part_count(ty) == 0 => {}
            Type::Struct(ty) => ty.fields.iter().for_each(|field| self.add_pieces(field, pieces)),
            Type::Array(array) => (0..array.length).for_each(|_| self.add_pieces(&array.element, pieces)),
            _ => {
                let piece = |part: lir::Type| Piece { is_vector: matches!(ty, Type::Vector(_)), ..part.into() };
                pieces.extend(self.layouts.parts(ty).into_iter().map(piece));
            }
        }
    }

    /// Whether code from elsewhere can call the function `definition` by name.
    pub(super) fn is_exported(&self, definition: OpRef<'_>) -> bool {
        self.meets_other_objects() && declared_linkage(definition) != Linkage::Local
    }

    /// An executable meets only the C library, and only through the functions that it imports.
    pub fn meets_other_objects(&self) -> bool {
        self.settings.role == Role::Object
    }

    /// Refuses `op` if LLVM's code, on the other side of the call, would not find the values where we put them.
    pub(super) fn expect_as_llvm(
        &self,
        op: OpRef<'_>,
        description: Description<'_>,
        signature: &Signature,
    ) -> Result<()> {
        let target = &self.layouts.0;
        // LLVM takes the registers of a call from the features of the function that makes it.
        let ours = match description.call {
            Some(call) => call.ancestors().find(|outer| outer.is_function()),
            None => description.function,
        };
        let names_cpu = ours.is_some_and(|function| {
            ["target_cpu", "target_features"].iter().any(|name| target_attr(function, name).is_some())
        });
        let Description { ty, extra, .. } = description;
        for ty in ty.inputs.iter().chain(extra).chain(&ty.results) {
            if matches!(target.isa, Isa::Aarch64 | Isa::Riscv64) && ty.contains(&mut Type::is_scalable) {
                return Err(
                    op.unsupported(format!("passing `{ty}` to or from another object, whose `vscale` is the CPU's"))
                );
            }
            for piece in self.pieces(ty, Extension::None) {
                let why = if abi::needs_wide_register(target, &piece) {
                    "on this CPU takes a register of over 128 bits"
                } else if names_cpu && abi::depends_on_cpu(target, &piece) {
                    "may take other registers under the function's own target CPU or features"
                } else {
                    continue;
                };
                return Err(op.unsupported(format!("passing `{ty}` to or from another object, which {why}")));
            }
        }
        if (0..ty.inputs.len() + extra.len()).any(|at| description.marks("arg_attrs", at, "llvm.byval")) {
            return Err(op.unsupported("passing an argument marked `llvm.byval` to or from another object"));
        }
        let results: Vec<_> = ty.results.iter().flat_map(|ty| self.pieces(ty, Extension::None)).collect();
        let differs = description.is_fastcc() && !abi::is_same_under_fastcc(target, signature, &results);
        let fastcc = differs.then_some("more values than fit C's registers under `fastcc`");
        match abi::place_arguments(target, signature).mismatch.or(fastcc) {
            Some(what) => Err(op.unsupported(format!("passing {what} to or from another object"))),
            None => Ok(()),
        }
    }
}
