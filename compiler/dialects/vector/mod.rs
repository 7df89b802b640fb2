//! The vector dialect.
//!
//! An n-D vector is a list of 1-D rows. Ops that only move elements describe their result as a `grid`,
//! those that combine them as a `fold`, and those that reach memory as a `tile`.

mod casts;
mod contract;
mod fold;
mod gather;
mod grid;
mod kinds;
mod masks;
mod memory;
mod positions;
mod print;
mod products;
mod reductions;
pub(super) mod scalable;
pub(super) mod shuffles;
mod slices;
mod staging;
mod tile;
mod transfer;
mod type_cast;

use super::OpDef;
use crate::diagnostics::{Fault, Result};
use crate::ir::{OpRef, Type, ValueRef, VectorDim, VectorType};
use crate::limits::VECTOR_ELEMENTS;
use crate::syntax::Draft;

pub(super) const TABLES: &[&[OpDef]] = &[
    casts::OPS,
    contract::OPS,
    gather::OPS,
    masks::OPS,
    memory::OPS,
    positions::OPS,
    print::OPS,
    products::OPS,
    reductions::OPS,
    scalable::OPS,
    shuffles::OPS,
    slices::OPS,
    transfer::OPS,
    type_cast::OPS,
];

/// A scalar has no dimensions.
fn shape_of(ty: &Type) -> &[i64] {
    if let Type::Vector(vector) = ty { &vector.shape } else { &[] }
}

/// The shape, with what is scalable in it.
fn dims_of(ty: &Type) -> Vec<VectorDim> {
    if let Type::Vector(vector) = ty { vector.dims() } else { Vec::new() }
}

/// A vector of `dims`, or without any the element itself.
fn vector_or_scalar(dims: &[VectorDim], element: &Type) -> Type {
    if dims.is_empty() { element.clone() } else { Type::vector_of(dims, element.clone()) }
}

/// The type of a result that the custom form does not spell, held to the limit of those that are.
fn derived_type(draft: &Draft, dims: &[VectorDim], element: &Type) -> Result<Type> {
    if dims.iter().map(|dim| dim.size).product::<i64>() > VECTOR_ELEMENTS {
        return Err(Fault::unsupported(draft.place, format!("a vector of over {VECTOR_ELEMENTS} elements")));
    }
    Ok(Type::vector_of(dims, element.clone()))
}

fn with_dimensions(value: ValueRef<'_>) -> Result<&VectorType> {
    Some(value.vector_type()?).filter(|ty| ty.rank() > 0).ok_or_else(|| value.mistyped("a vector with dimensions"))
}

fn expect_fixed(value: ValueRef<'_>) -> Result<()> {
    value.expect_that(|ty| !ty.is_scalable(), "a vector that is not scalable")
}

/// The operands that an op may leave out: none, or the one after the first `required`.
fn optional_operand(op: OpRef<'_>, required: usize) -> Result<Option<ValueRef<'_>>> {
    let found = op.data().operands.len();
    op.expect_count("operand", found, found.clamp(required, required + 1))?;
    Ok(op.operand(required).ok())
}

/// The name under which the op has an attribute that was renamed.
fn attr_name<'n>(op: OpRef<'_>, name: &'n str, former: &'n str) -> &'n str {
    if op.has_attr(former) && !op.has_attr(name) { former } else { name }
}
