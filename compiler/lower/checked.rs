//! `NAME_checked`, which tests each descriptor against its type. `entries` makes its failures return.

use super::calls::{CallTarget, packed_results};
use super::layout::take_parts;
use super::{Cx, View, returns_struct};
use crate::diagnostics::Result;
use crate::ir::{FunctionType, Layout, MemRefType, OpRef, Type};
use crate::limits;
use crate::lir::{self, Access, Builder, Function, IntCond, Op, Signature, Value, Values};

/// Whether a function of this type can have a `NAME_checked`.
pub(super) fn may_be_checked(ty: &FunctionType) -> bool {
    let is_plain = |ty: &Type| {
        ty.is_memref()
            || matches!(ty, Type::Index | Type::Int(_) | Type::Float(_) | Type::Complex(_) | Type::Pointer(_))
    };
    !ty.variadic && ty.inputs.iter().chain(&ty.results).all(is_plain)
}

impl Cx<'_> {
    pub(super) fn checked_entry(self, function: OpRef<'_>) -> Result<Function> {
        let (ty, prototype) = (function.function_type()?, self.signature_of(function)?);
        let (c_type, c_signature) = self.c_signature(function, false)?;
        // A scalar that no register holds has its pointer already.
        let has_pointer = returns_struct(ty) || c_signature.result_pointer;
        let mut signature = Signature { results: Vec::new(), result_pointer: false, ..c_signature };
        if !has_pointer && !ty.results.is_empty() {
            signature.params.insert(0, lir::Type::POINTER.into());
        }
        self.define_function(signature, &[], |cx, mut given| {
            let memory = if ty.results.is_empty() { None } else { given.split_off_first().copied() };
            memory.into_iter().for_each(|memory| cx.expect_address(memory, "the result"));
            let mut parts = Values::new();
            for (number, (input, c_input)) in ty.inputs.iter().zip(&c_type.inputs).enumerate() {
                let own = take_parts(&mut given, c_input);
                parts.extend(if input.is_memref() {
                    cx.tested_descriptor(function, number, own[0])?
                } else {
                    own.into()
                });
            }
            let results = cx.raw_call(CallTarget::Symbol(cx.symbol(function)?), prototype, ty, &parts);
            memory
                .into_iter()
                .for_each(|memory| cx.store(&packed_results(&ty.results), &results, &Access::raw(memory, 0)));
            Ok(Values::new())
        })
    }

    pub(super) fn expect_address(&mut self, address: Value, what: &str) {
        let exists = self.b.with(Op::Cmp(IntCond::Ne), address, 0);
        self.b.check(exists, &format!("{what} is null"), &[]);
    }

    /// The parts of argument `number`.
    fn tested_descriptor(&mut self, function: OpRef<'_>, number: usize, address: Value) -> Result<Values> {
        let (ty, stated) = (&function.function_type()?.inputs[number], &function.stated_type()?.inputs[number]);
        let (what, shown) = (format!("argument {number}"), Builder::quote(&stated.to_string()));
        self.expect_address(address, &what);
        let parts = self.load(ty, &Access::raw(address, 0));
        let Type::MemRef(memref) = ty else {
            let rank = self.widen_index(parts[0]);
            let is_possible = self.b.with(Op::Cmp(IntCond::BelowEq), rank, limits::RANK as i64);
            self.b.check(is_possible, &format!("{what} has a rank outside 0 to {}", limits::RANK), &[]);
            self.expect_address(parts[1], &format!("the descriptor of {what}"));
            return Ok(parts);
        };
        let mut view = self.view_of_parts(&memref.element, &parts);
        let (mut has_shape, mut is_empty) = (self.b.bool(true), self.b.bool(false));
        for (&size, stated) in view.sizes.iter().zip(memref.shape.iter()) {
            let fits = self.b.with(
                Op::Cmp(if stated.is_some() { IntCond::Eq } else { IntCond::Ge }),
                size,
                stated.unwrap_or(0),
            );
            has_shape = self.b.and(has_shape, fits);
        }
        self.b.check(has_shape, &format!("{what} does not have the sizes of `{shown}`"), &[]);
        for (size, stated) in view.sizes.iter_mut().zip(memref.shape.iter()) {
            *size = stated.map_or(*size, |stated| self.b.i64(stated));
            let is_zero = self.b.with(Op::Cmp(IntCond::Eq), *size, 0);
            is_empty = self.b.or(is_empty, is_zero);
        }
        let has_data = self.b.with(Op::Cmp(IntCond::Ne), view.aligned, 0);
        let has_layout = self.take_layout(memref, &mut view);
        for (holds, fault) in [
            (has_data, "has null for its data".into()),
            (has_layout, format!("does not have the strides or the offset of `{shown}`")),
        ] {
            let is_fine = self.b.or(is_empty, holds);
            self.b.check(is_fine, &format!("{what} {fault}"), &[]);
        }
        Ok(self.parts_of_view(&view))
    }

    /// Gives `view` the strides that the type states, and tells whether that changes no element's place.
    fn take_layout(&mut self, memref: &MemRefType, view: &mut View) -> Value {
        let Some(layout) = memref.strides() else { return self.b.bool(true) };
        let wanted: Values = match memref.layout {
            Layout::Identity => View::row_major_strides(&mut self.b, &view.sizes),
            _ => layout
                .strides
                .iter()
                .zip(&view.strides)
                .map(|(stated, &own)| stated.map_or(own, |it| self.b.i64(it)))
                .collect(),
        };
        let offset = layout.offset.map_or(view.offset, |stated| self.b.i64(stated));
        let mut is_same = self.b.cmp(IntCond::Eq, view.offset, offset);
        for ((&size, &given), &wanted) in view.sizes.iter().zip(&view.strides).zip(&wanted) {
            let (is_unused, agrees) =
                (self.b.with(Op::Cmp(IntCond::Eq), size, 1), self.b.cmp(IntCond::Eq, given, wanted));
            let is_fine = self.b.or(is_unused, agrees);
            is_same = self.b.and(is_same, is_fine);
        }
        view.strides = wanted;
        is_same
    }
}
