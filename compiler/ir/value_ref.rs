//! The handle for reading a value.

use std::fmt::Display;

use super::{BlockRef, Extent, MemRefType, OpRef, Origin, Type, ValueId, VectorType};
use crate::diagnostics::{Fault, Result};

/// A value, seen from the op that takes the blame if it is of the wrong type.
#[derive(Clone, Copy)]
pub(crate) struct ValueRef<'a> {
    pub op: OpRef<'a>,
    pub id: ValueId,
}

/// An entry of a list such as `[4, %n]`.
#[derive(Clone, Copy)]
pub(crate) enum Mixed<'a> {
    Static(i64),
    Dynamic(ValueRef<'a>),
}

impl Mixed<'_> {
    pub fn extent(self) -> Extent {
        if let Self::Static(value) = self { Some(value) } else { None }
    }
}

pub(crate) fn types_of<'a>(values: &[ValueRef<'a>]) -> Vec<&'a Type> {
    values.iter().map(|value| value.ty()).collect()
}

impl<'a> ValueRef<'a> {
    pub fn ty(self) -> &'a Type {
        &self.op.module.values[self.id].ty
    }

    pub fn defining_op(self) -> Option<OpRef<'a>> {
        match self.op.module.values[self.id].origin {
            Origin::Result(id) => Some(self.op.module.op(id)),
            _ => None,
        }
    }

    /// The block whose argument this is.
    pub fn owning_block(self) -> Option<BlockRef<'a>> {
        match self.op.module.values[self.id].origin {
            Origin::Argument(id) => self.op.block_ref(id),
            _ => None,
        }
    }

    /// The block that defines the value.
    pub fn block(self) -> Option<BlockRef<'a>> {
        self.owning_block().or_else(|| self.defining_op()?.block())
    }

    /// Whether the value is defined directly in a function's body.
    pub fn is_at_top(self) -> bool {
        self.block().is_none_or(|block| block.op.is_function() || block.op.is_module())
    }

    /// The value of an integer constant.
    pub fn constant_int(self) -> Option<i64> {
        self.defining_op()
            .filter(|op| op.name().ends_with(".constant") || op.name() == "spirv.Constant")?
            .attr("value")?
            .as_int()
    }

    /// The refusal of this value where `wanted`, a noun phrase, belongs.
    pub fn mistyped(self, wanted: impl Display) -> Fault {
        self.op.invalid(format!("needs {wanted}, found `{}`", self.ty()))
    }

    pub fn expect(self, ty: &Type) -> Result<()> {
        if self.ty() == ty { Ok(()) } else { Err(self.mistyped(format!("`{ty}`"))) }
    }

    pub fn expect_that(self, holds: impl FnOnce(&Type) -> bool, wanted: &str) -> Result<()> {
        if holds(self.ty()) { Ok(()) } else { Err(self.mistyped(wanted)) }
    }

    pub fn memref_type(self) -> Result<&'a MemRefType> {
        if let Type::MemRef(memref) = self.ty() { Ok(memref) } else { Err(self.mistyped("a ranked memref")) }
    }

    pub fn vector_type(self) -> Result<&'a VectorType> {
        if let Type::Vector(vector) = self.ty() { Ok(vector) } else { Err(self.mistyped("a vector")) }
    }

    /// The element type of a vector, memref or tensor.
    pub fn element_type(self) -> Result<&'a Type> {
        self.ty().element().ok_or_else(|| self.mistyped("a shaped type"))
    }

    /// The shape of a ranked memref or tensor.
    pub fn buffer_shape(self) -> Result<&'a [Extent]> {
        match self.ty() {
            Type::MemRef(memref) => Ok(&memref.shape),
            Type::Tensor(tensor) => Ok(&tensor.shape),
            _ => Err(self.mistyped("a ranked memref or tensor")),
        }
    }
}
